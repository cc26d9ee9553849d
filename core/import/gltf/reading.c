/** Faults, and checked access to the JSON. */
#include "import/gltf/reading.h"

#include "base/limits.h"
#include "data/files/conversions.h"

#include <float.h>
#include <math.h>
#include <string.h>

/** A conversion may arrive later than its source, so the lookup counts as a need even when it finds nothing. */
static void use_conversion(bl_gltf_reading *reading) {
    const char *path = bl_gltf_path(&reading->scratch, reading->file->path);
    const bl_listing *conversion = bl_files_at(reading->opening->files, path);
    if (conversion)
        reading->file = conversion;
    else
        bl_gltf_fail(
            reading,
            "It has not been converted: there is no \"%s\". Send it to the server, or run backlot-convert on it.",
            path);
}

void bl_gltf_begin(bl_gltf_reading *reading, bl_opening *opening, const bl_listing *file, bl_arena *arena) {
    *reading = (bl_gltf_reading){opening, file, arena ? arena : &reading->scratch};
    reading->scratch.allocator = opening->arena->allocator;
    reading->budget = bl_import_budget(opening);
    if (bl_path_is_converted(file->path))
        use_conversion(reading);
}

bool bl_gltf_is_ok(const bl_gltf_reading *reading) {
    return !reading->failed && !reading->scratch.failed && !reading->arena->failed && !reading->opening->arena->failed;
}

bool bl_gltf_end(bl_gltf_reading *reading) {
    bool is_ok = bl_gltf_is_ok(reading);
    reading->opening->arena->failed |= reading->scratch.failed || reading->arena->failed;
    if (!is_ok)
        bl_opening_fail(reading->opening, "There is not enough memory to read it.");
    bl_arena_free(&reading->scratch);
    return is_ok;
}

bool bl_gltf_fail(bl_gltf_reading *reading, const char *format, ...) {
    va_list values;
    va_start(values, format);
    if (bl_gltf_is_ok(reading))
        bl_opening_fail(reading->opening, "%s", bl_arena_print_list(&reading->scratch, format, values));
    va_end(values);
    reading->failed = true;
    return false;
}

bool bl_gltf_damaged(bl_gltf_reading *reading, const bl_json_value *value, const char *what) {
    if (!bl_gltf_is_ok(reading))
        return false;
    const char *pointer = bl_gltf_name(&reading->scratch, bl_json_pointer(&reading->scratch, value));
    return bl_gltf_fail(reading, "It is damaged: %s %s. Export it again.", pointer ? pointer : "its JSON", what);
}

bool bl_gltf_spend(bl_gltf_reading *reading, size_t count, size_t size) {
    if (bl_budget_spend(&reading->budget, count, size))
        return true;
    if (bl_gltf_is_ok(reading))
        bl_import_over_budget(reading->opening);
    reading->failed = true;
    return false;
}

const bl_json_value *bl_gltf_member(bl_gltf_reading *reading, const bl_json_value *object, const char *key, int type) {
    const bl_json_value *value = bl_json_given(object, key);
    if (!value || bl_json_is(value, type))
        return value;
    bl_gltf_damaged(reading, value,
                    type == BL_JSON_ARRAY    ? "must be an array"
                    : type == BL_JSON_OBJECT ? "must be an object"
                                             : "must be a string");
    return NULL;
}

bl_gltf_list bl_gltf_list_of(bl_gltf_reading *reading, const bl_json_value *object, const char *key) {
    const bl_json_value *array = bl_gltf_member(reading, object, key, BL_JSON_ARRAY);
    bl_gltf_list list = {bl_arena_take(&reading->scratch, (size_t)bl_json_count(array), sizeof(const bl_json_value *))};
    BL_JSON_EACH (item, list.items ? array : NULL) {
        if (!bl_json_is(item, BL_JSON_OBJECT))
            bl_gltf_damaged(reading, item, "must be an object");
        list.items[list.count++] = item;
    }
    return list;
}

static bool is_whole_below(const bl_json_value *value, double end) {
    return bl_json_is(value, BL_JSON_NUMBER) && value->number >= 0 && value->number < end &&
           value->number == floor(value->number);
}

int bl_gltf_pick(bl_gltf_reading *reading, const bl_json_value *value, int count) {
    if (value && is_whole_below(value, count))
        return (int)value->number;
    if (value)
        bl_gltf_damaged(reading, value, "refers to something that the file does not have");
    return -1;
}

int bl_gltf_require(bl_gltf_reading *reading, const bl_json_value *object, const char *key, int count) {
    const bl_json_value *value = bl_json_given(object, key);
    if (!value && bl_gltf_is_ok(reading))
        bl_gltf_damaged(reading, object, bl_arena_print(&reading->scratch, "has no \"%s\"", key));
    return bl_gltf_pick(reading, value, count);
}

size_t bl_gltf_size(bl_gltf_reading *reading, const bl_json_value *object, const char *key) {
    const bl_json_value *value = bl_json_given(object, key);
    if (value && is_whole_below(value, UINT32_MAX))
        return (size_t)value->number;
    if (value)
        bl_gltf_damaged(reading, value, "must be a whole number from 0 to 4294967294");
    return 0;
}

bool bl_gltf_numbers(bl_gltf_reading *reading, const bl_json_value *object, const char *key, int count, float *out) {
    const bl_json_value *array = bl_gltf_member(reading, object, key, BL_JSON_ARRAY);
    int taken = 0;
    BL_JSON_EACH (item, array) {
        if (taken == count || !bl_json_is(item, BL_JSON_NUMBER) || !(fabs(item->number) <= FLT_MAX)) {
            taken = -1;
            break;
        }
        out[taken++] = (float)item->number;
    }
    if (array && taken != count && bl_gltf_is_ok(reading))
        bl_gltf_damaged(reading, array, bl_arena_print(&reading->scratch, "must be %d finite numbers", count));
    return array && taken == count;
}

const char *bl_gltf_name(bl_arena *arena, const char *name) {
    enum { LONGEST_NAME = 255 };
    size_t size = 0;
    while (name && size < LONGEST_NAME && name[size])
        size++;
    char *copy = size ? bl_arena_copy(arena, name, size) : NULL;
    if (copy)
        bl_utf8_drop_invalid(copy);
    return bl_text_is_blank(copy) ? NULL : copy;
}

void bl_gltf_name_apart(bl_gltf_reading *reading, bl_table *table, void *items, int count, size_t size,
                        const char *const *fallbacks) {
    bl_table last_suffixes = {&reading->scratch};
    table->arena = reading->arena;
    for (int i = 0; i < count; i++) {
        const char **name = (const char **)((char *)items + (size_t)i * size);
        if (*name)
            bl_table_claim(table, *name, name);
    }
    for (int i = 0; i < count && bl_gltf_is_ok(reading); i++) {
        const char **name = (const char **)((char *)items + (size_t)i * size);
        if (*name && bl_table_get(table, *name) == name)
            continue;
        const char *stem = *name ? *name : bl_arena_print(reading->arena, "%s", fallbacks[i]);
        uintptr_t suffix = (uintptr_t)bl_table_get(&last_suffixes, stem);
        for (*name = stem; bl_table_claim(table, *name, name) && bl_gltf_is_ok(reading);)
            *name = bl_arena_print(reading->arena, "%s_%u", stem, (unsigned)++suffix);
        if (suffix)
            bl_table_put(&last_suffixes, stem, (void *)suffix);
    }
}
