#include "data/documents/describe.h"

#include "json/writer.h"

#include <string.h>

enum { MOST_SHAPES = 32 };

/** A kind's shapes, each once, outermost first, with the tag that governs each. */
typedef struct shape_list {
    const bl_shape *shapes[MOST_SHAPES];
    const bl_field *tags[MOST_SHAPES];
    int count;
} shape_list;

static void collect(shape_list *list, const bl_shape *shape, const bl_field *tag) {
    for (int i = 0; i < list->count; i++)
        if (list->shapes[i] == shape)
            return;
    if (list->count == MOST_SHAPES)
        return;
    tag = shape->tagged ? &shape->fields[0] : tag;
    list->tags[list->count] = tag;
    list->shapes[list->count++] = shape;
    for (int i = 0; i < shape->field_count; i++)
        if (shape->fields[i].shape)
            collect(list, shape->fields[i].shape, tag);
}

/** Writes the field's default as a JSON value under `key`, when it has one. */
static void write_default(bl_buffer *out, const char *key, const bl_field *field) {
    if (field->rules & (BL_REQUIRED | BL_NO_DEFAULT | BL_RETIRED))
        return;
    if (field->type == BL_TEXT)
        bl_write_optional_text(out, key, field->fallback_text);
    else if (field->type == BL_NUMBER || field->type == BL_INTEGER || field->type == BL_SCALAR ||
             field->type == BL_FORMULA)
        bl_write_number(out, key, field->fallback);
    else if (field->type == BL_FLAG)
        bl_write_flag(out, key, field->fallback != 0);
    else if (field->type == BL_CHOICE)
        bl_write_text(out, key, field->choices[(int)field->fallback]);
}

static void add_members(bl_buffer *out, const char *members) {
    bl_write_raw(out, NULL, members, strlen(members));
}

static void write_link(bl_buffer *out, const char *key, const bl_shape *shape) {
    bl_write_object(out, key);
    bl_buffer_add(out, "\"$ref\":\"#/definitions/");
    for (const char *at = shape->noun; *at; at++)
        bl_buffer_add_byte(out, (char)(*at == ' ' ? '-' : *at));
    bl_buffer_add(out, "\"}");
}

static void write_range(bl_buffer *out, const bl_field *field) {
    if (field->rules & BL_POSITIVE)
        add_members(out, "\"exclusiveMinimum\":0");
    if (field->rules & (BL_NOT_NEGATIVE | BL_FRACTION))
        add_members(out, "\"minimum\":0");
    if (field->rules & BL_FRACTION)
        add_members(out, "\"maximum\":1");
}

static void write_property(bl_buffer *out, const char *name, const bl_field *field) {
    static const char *const types[] = {
        [BL_TEXT] = "\"type\":\"string\"",
        [BL_NUMBER] = "\"type\":\"number\"",
        [BL_INTEGER] = "\"type\":\"integer\"",
        [BL_FLAG] = "\"type\":\"boolean\"",
        [BL_SCALAR] = "\"type\":[\"number\",\"boolean\"]",
        [BL_FORMULA] = "\"type\":[\"number\",\"string\"]",
        [BL_CHOICE] = "",
        [BL_VECTOR] = "\"type\":\"array\",\"minItems\":3,\"maxItems\":3",
        [BL_TEXTS] = "\"type\":\"array\",\"items\":{\"type\":\"string\",\"pattern\":\"\\\\S\"}",
        [BL_OBJECT] = "",
        [BL_LIST] = "\"type\":\"array\"",
        [BL_MAP] = "\"type\":\"object\"",
        [BL_OPEN] = "\"type\":\"object\"",
        [BL_ANY] = "",
    };
    bl_write_object(out, name);
    bl_write_text(out, "description", field->help);
    add_members(out, types[field->type]);
    if (field->type == BL_VECTOR) {
        bl_write_object(out, "items");
        add_members(out, types[BL_NUMBER]);
        write_range(out, field);
        bl_write_object_end(out);
    } else {
        write_range(out, field);
    }
    if (field->type == BL_CHOICE)
        bl_write_texts(out, "enum", field->choices, bl_names_of(field->choices).count);
    if (field->type == BL_OBJECT) {
        bl_write_array(out, "allOf");
        write_link(out, NULL, field->shape);
        bl_write_array_end(out);
    } else if (field->shape) {
        write_link(out, field->type == BL_LIST ? "items" : "additionalProperties", field->shape);
    }
    if (field->rules & BL_REQUIRED)
        add_members(out, field->type == BL_TEXT || field->type == BL_FORMULA ? "\"pattern\":\"\\\\S\""
                         : field->type == BL_LIST                            ? "\"minItems\":1"
                                                                             : "");
    write_default(out, "default", field);
    bl_write_object_end(out);
}

/** Lists the required fields of one choice of the tag or, for -1, those of every choice. */
static void write_required(bl_buffer *out, const bl_shape *shape, int choice) {
    bl_write_array(out, "required");
    for (const bl_field *field = shape->fields; field < shape->fields + shape->field_count; field++)
        if ((field->rules & BL_REQUIRED) && (choice < 0 ? !field->only : (field->only >> choice) & 1U))
            bl_write_text(out, NULL, field->name);
    bl_write_array_end(out);
}

static void write_choices(bl_buffer *out, const bl_shape *shape) {
    const bl_field *tag = &shape->fields[0];
    bl_write_array(out, "allOf");
    for (int choice = 0; tag->choices[choice]; choice++) {
        bl_write_object(out, NULL);
        bl_buffer_print(out, "\"if\":{\"required\":[\"%s\"],\"properties\":{\"%s\":{\"const\":\"%s\"}}}", tag->name,
                        tag->name, tag->choices[choice]);
        bl_write_object(out, "then");
        write_required(out, shape, choice);
        bl_write_object_end(out);
        bl_write_object_end(out);
    }
    bl_write_array_end(out);
}

static void write_definition(bl_buffer *out, const bl_shape *shape) {
    char name[64] = {0};
    for (size_t i = 0; shape->noun[i] && i + 1 < sizeof name; i++)
        name[i] = (char)(shape->noun[i] == ' ' ? '-' : shape->noun[i]);
    bl_write_object(out, name);
    add_members(out, shape->shorthand ? "\"type\":[\"object\",\"string\"]" : "\"type\":\"object\"");
    bl_write_object(out, "properties");
    bl_names names = BL_NAMES(shape->fields, shape->field_count, name);
    for (int i = 0; i < shape->field_count; i++) {
        const bl_field *field = &shape->fields[i];
        if (bl_names_find(names, field->name) == i)
            write_property(out, field->name, field);
        if (field->alias)
            write_property(out, field->alias, field);
    }
    bl_write_object_end(out);
    write_required(out, shape, -1);
    bl_write_flag(out, "additionalProperties", shape->open);
    if (shape->tagged)
        write_choices(out, shape);
    bl_write_object_end(out);
}

void bl_kind_write_schema(const bl_kind *kind, bl_buffer *out) {
    shape_list list = {0};
    collect(&list, kind->shape, NULL);
    bl_write_object(out, NULL);
    bl_write_text(out, "$schema", "http://json-schema.org/draft-07/schema#");
    bl_buffer_print(out, ",\"title\":\"Backlot %s\"", kind->noun);
    if (kind->key_pattern) {
        add_members(out, "\"type\":\"object\"");
        bl_write_object(out, "propertyNames");
        bl_write_text(out, "pattern", kind->key_pattern);
        bl_write_object_end(out);
        write_link(out, "additionalProperties", kind->shape);
    } else {
        bl_write_array(out, "allOf");
        write_link(out, NULL, kind->shape);
        bl_write_array_end(out);
    }
    bl_write_object(out, "definitions");
    for (int i = 0; i < list.count; i++)
        write_definition(out, list.shapes[i]);
    bl_write_object_end(out);
    bl_write_object_end(out);
}

/** Appends the choices whose bits are set, or all of them for 0. */
static void add_choices(bl_buffer *out, const char *const *choices, unsigned bits) {
    const char *separator = "";
    for (int i = 0; choices[i]; i++) {
        if (!bits || (bits >> i) & 1U) {
            bl_buffer_print(out, "%s`%s`", separator, choices[i]);
            separator = ", ";
        }
    }
}

static void add_row(bl_buffer *out, const bl_field *field, const bl_field *tag) {
    static const char *const types[] = {
        [BL_TEXT] = "text",
        [BL_NUMBER] = "number",
        [BL_INTEGER] = "whole number",
        [BL_FLAG] = "true or false",
        [BL_VECTOR] = "[x, y, z]",
        [BL_SCALAR] = "number, true or false",
        [BL_TEXTS] = "list of text",
        [BL_CHOICE] = "",
        [BL_OBJECT] = "",
        [BL_LIST] = "list of ",
        [BL_MAP] = "object of ",
        [BL_OPEN] = "any object",
        [BL_ANY] = "any value",
        [BL_FORMULA] = "number or expression",
    };
    bl_buffer_print(out, "| `%s` | %s%s", field->name, types[field->type], field->shape ? field->shape->noun : "");
    if (field->choices)
        add_choices(out, field->choices, 0);
    bl_buffer_add(out, field->rules & BL_POSITIVE       ? ", above 0 | "
                       : field->rules & BL_NOT_NEGATIVE ? ", 0 or more | "
                       : field->rules & BL_FRACTION     ? ", 0 to 1 | "
                                                        : " | ");
    bl_buffer fallback = {.allocator = out->allocator};
    write_default(&fallback, NULL, field);
    if (fallback.size)
        bl_buffer_print(out, "`%s`", fallback.bytes);
    out->failed |= fallback.failed;
    bl_buffer_free(&fallback);
    bl_buffer_print(out, "%s | %s", field->rules & BL_REQUIRED ? "required" : "", field->help);
    if (field->rules & BL_TRUNCATED)
        bl_buffer_add(out, " The game drops a fraction.");
    if (field->rules & BL_RETIRED)
        bl_buffer_add(out, " Only the game's early versions take a file that has it.");
    if (field->alias)
        bl_buffer_print(out, " Also spelled `%s`.", field->alias);
    if (field->only && tag) {
        bl_buffer_add(out, " For ");
        add_choices(out, tag->choices, field->only);
        bl_buffer_add(out, ".");
    }
    bl_buffer_add(out, " |\n");
}

void bl_kind_write_reference(const bl_kind *kind, bl_buffer *out) {
    shape_list list = {0};
    collect(&list, kind->shape, NULL);
    for (int i = 0; i < list.count; i++) {
        const bl_shape *shape = list.shapes[i];
        bl_buffer_print(out, "### %c%s\n\n", shape->noun[0] - 'a' + 'A', shape->noun + 1);
        if (shape->shorthand)
            bl_buffer_print(out, "Bare text stands for `%s`.\n\n", shape->fields[0].name);
        bl_buffer_add(out, "| Field | Value | Default | Meaning |\n| --- | --- | --- | --- |\n");
        for (int f = 0; f < shape->field_count; f++)
            add_row(out, &shape->fields[f], list.tags[i]);
        bl_buffer_add(out, i + 1 < list.count ? "\n" : "");
    }
}

bl_kind bl_kind_side(const bl_kind *kind) {
    return (bl_kind){.name = kind->name, .noun = "side file", .shape = kind->side_shape};
}
