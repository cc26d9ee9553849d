#include "json/json.h"

#include "base/number.h"
#include "base/table.h"
#include "json/writer.h"

#include <stdio.h>
#include <string.h>

bl_json_type bl_json_type_of(const bl_json_value *value) {
    return value ? value->type : BL_JSON_INVALID;
}

const char *bl_json_as_text(const bl_json_value *value) {
    return bl_json_is(value, BL_JSON_STRING) ? value->text : NULL;
}

double bl_json_as_number(const bl_json_value *value, double fallback) {
    return bl_json_is(value, BL_JSON_NUMBER) ? value->number : fallback;
}

const bl_json_value *bl_json_first_item(const bl_json_value *container) {
    return bl_json_first(container);
}

const bl_json_value *bl_json_next_item(const bl_json_value *item) {
    return item ? item->next : NULL;
}

const char *bl_json_key(const bl_json_value *member) {
    return member ? member->key : NULL;
}

size_t bl_json_mark_size(const char *text, size_t size) {
    return size >= 3 && memcmp(text, "\xef\xbb\xbf", 3) == 0 ? 3 : 0;
}

int bl_json_count(const bl_json_value *container) {
    const bl_json_value *first = bl_json_first(container);
    return first ? (int)first->previous->index + 1 : 0;
}

const bl_json_value *bl_json_member(const bl_json_value *object, const char *key) {
    if (!bl_json_is(object, BL_JSON_OBJECT))
        return NULL;
    if (object->first && object->members)
        return bl_table_get(object->members, key);
    BL_JSON_EACH (member, object)
        if (member->key[0] == key[0] && strcmp(member->key, key) == 0 && !member->repeated)
            return member;
    return NULL;
}

const bl_json_value *bl_json_given(const bl_json_value *object, const char *key) {
    const bl_json_value *member = bl_json_member(object, key);
    return bl_json_is(member, BL_JSON_NULL) ? NULL : member;
}

void bl_json_make_count(const bl_json_value *member) {
    ((bl_json_value *)bl_json_member(member->parent, member->key))->repeated = 1;
    ((bl_json_value *)member)->repeated = 0;
    if (member->parent->members)
        bl_table_put((bl_table *)member->parent->members, member->key, member);
}

const char *bl_json_text(const bl_json_value *object, const char *key) {
    return bl_json_as_text(bl_json_member(object, key));
}

double bl_json_number(const bl_json_value *object, const char *key, double fallback) {
    return bl_json_as_number(bl_json_member(object, key), fallback);
}

const char *bl_json_type_name(const bl_json_value *node) {
    switch (node->type) {
    case BL_JSON_OBJECT:
        return "an object";
    case BL_JSON_ARRAY:
        return "a list";
    case BL_JSON_STRING:
        return "text";
    case BL_JSON_NUMBER:
        return "a number";
    case BL_JSON_TRUE:
        return "true";
    case BL_JSON_FALSE:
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

const bl_json_value *bl_json_follow(const bl_json_value *value, const char *const *keys, int depth) {
    for (int i = 0; i < depth; i++)
        value = bl_json_member(value, keys[i]);
    return value;
}

static void add_pointer(bl_buffer *out, const bl_json_value *node) {
    if (!node->parent || node->parent->type == BL_JSON_STRING)
        return;
    add_pointer(out, node->parent);
    if (node->key)
        bl_pointer_add_key(out, node->key);
    else
        bl_buffer_print(out, "/%u", (unsigned)node->index);
}

const char *bl_json_pointer(bl_arena *arena, const bl_json_value *node) {
    bl_buffer out = {.allocator = arena->allocator};
    if (node)
        add_pointer(&out, node);
    return bl_buffer_keep(&out, arena);
}

static void move_to(bl_json_value *value, const bl_json_value *host) {
    value->key_start = value->start = host->start;
    value->end = host->end;
    for (bl_json_value *item = value->first; item; item = item->next)
        move_to(item, host);
}

void bl_json_graft(const bl_json_value *root, const bl_json_value *host, const char *path, int tag) {
    bl_json_value *graft = (bl_json_value *)root;
    move_to(graft, host);
    graft->parent = host;
    graft->key = path;
    graft->number = tag;
}

const bl_json_value *bl_json_graft_of(const bl_json_value *value) {
    while (value && !bl_json_is(value->parent, BL_JSON_STRING))
        value = value->parent;
    return value;
}

static bool is_strict_text(const bl_json *json, const bl_json_value *value) {
    size_t size = value->end - value->start;
    double number;
    return !(json->is_relaxed || json->has_repeats) ||
           (value->type == BL_JSON_NUMBER && bl_number_scan(json->text + value->start, size, &number) == size);
}

void bl_json_write(bl_buffer *out, const char *key, const bl_json *json, const bl_json_value *value) {
    bool is_object = value->type == BL_JSON_OBJECT;
    if (json && is_strict_text(json, value)) {
        bl_write_raw(out, key, json->text + value->start, value->end - value->start);
    } else if (is_object || value->type == BL_JSON_ARRAY) {
        (is_object ? bl_write_object : bl_write_array)(out, key);
        BL_JSON_EACH (item, value)
            if (!item->repeated)
                bl_json_write(out, item->key, json, item);
        (is_object ? bl_write_object_end : bl_write_array_end)(out);
    } else if (value->type == BL_JSON_NUMBER) {
        bl_write_number(out, key, value->number);
    } else if (bl_json_is(value, BL_JSON_TRUE | BL_JSON_FALSE)) {
        bl_write_flag(out, key, value->type == BL_JSON_TRUE);
    } else {
        bl_write_text(out, key, bl_json_as_text(value));
    }
}

size_t bl_json_offset_in_string(const bl_json *json, const bl_json_value *string, size_t index) {
    size_t quotes = json->text[string->start] == '"' || json->text[string->start] == '\'';
    size_t at = string->start + quotes, last = string->end - 1;
    for (size_t read = 0; read < index && at < last;) {
        if (json->text[at] != '\\' || json->text[at + 1] != 'u') {
            at += json->text[at] == '\\' ? 2 : 1;
            read++;
            continue;
        }
        uint32_t character = 0;
        int length = bl_utf8_read(string->text + read, 4, &character);
        if (!character)
            break;
        at += length == 4 ? 12 : 6;
        read += (size_t)length;
    }
    return at < last ? at : last;
}
