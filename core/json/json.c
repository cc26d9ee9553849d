#include "json/json.h"

#include "base/table.h"

#include <stdio.h>
#include <string.h>

size_t bl_json_mark_size(const char *text, size_t size) {
    return size >= 3 && memcmp(text, "\xef\xbb\xbf", 3) == 0 ? 3 : 0;
}

int bl_json_count(const cJSON *container) {
    const cJSON *first = bl_json_first(container);
    return first ? (int)bl_json_place_of(first->prev)->index + 1 : 0;
}

const cJSON *bl_json_member(const cJSON *object, const char *key) {
    if (!bl_json_is(object, cJSON_Object))
        return NULL;
    if (object->child && bl_json_place_of(object)->members)
        return bl_table_get(bl_json_place_of(object)->members, key);
    BL_JSON_EACH (member, object)
        if (member->string[0] == key[0] && strcmp(member->string, key) == 0)
            return member;
    return NULL;
}

const cJSON *bl_json_given(const cJSON *object, const char *key) {
    const cJSON *member = bl_json_member(object, key);
    return bl_json_is(member, cJSON_NULL) ? NULL : member;
}

const char *bl_json_text(const cJSON *object, const char *key) {
    const cJSON *member = bl_json_member(object, key);
    return bl_json_is(member, cJSON_String) ? member->valuestring : NULL;
}

double bl_json_number(const cJSON *object, const char *key, double fallback) {
    const cJSON *member = bl_json_member(object, key);
    return bl_json_is(member, cJSON_Number) ? member->valuedouble : fallback;
}

const char *bl_json_type_name(const cJSON *node) {
    switch (node->type) {
    case cJSON_Object:
        return "an object";
    case cJSON_Array:
        return "a list";
    case cJSON_String:
        return "text";
    case cJSON_Number:
        return "a number";
    case cJSON_True:
        return "true";
    case cJSON_False:
        return "false";
    default:
        return "null";
    }
}

void bl_pointer_add_key(bl_buffer *pointer, const char *key) {
    bl_buffer_add_byte(pointer, '/');
    for (; *key; key++) {
        if (*key == '~' || *key == '/')
            bl_buffer_add(pointer, *key == '~' ? "~0" : "~1");
        else
            bl_buffer_add_byte(pointer, *key);
    }
}

static void add_pointer(bl_buffer *out, const cJSON *node) {
    const bl_json_place *place = bl_json_place_of(node);
    if (!place->parent)
        return;
    add_pointer(out, place->parent);
    if (node->string)
        bl_pointer_add_key(out, node->string);
    else
        bl_buffer_print(out, "/%u", (unsigned)place->index);
}

const char *bl_json_pointer(bl_arena *arena, const cJSON *node) {
    bl_buffer out = {.allocator = arena->allocator};
    if (node)
        add_pointer(&out, node);
    return bl_buffer_keep(&out, arena);
}

size_t bl_json_offset_in_string(const bl_json *json, const cJSON *string, size_t index) {
    const bl_json_place *place = bl_json_place_of(string);
    size_t at = place->start + 1, last = place->end - 1;
    for (size_t read = 0; read < index && at < last;) {
        if (json->text[at] != '\\' || json->text[at + 1] != 'u') {
            at += json->text[at] == '\\' ? 2 : 1;
            read++;
            continue;
        }
        uint32_t character = 0;
        int length = bl_utf8_read(string->valuestring + read, 4, &character);
        if (!character)
            break;
        at += length == 4 ? 12 : 6;
        read += (size_t)length;
    }
    return at < last ? at : last;
}
