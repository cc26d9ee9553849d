#include "data/documents/fields.h"

#include "base/number.h"

#include <limits.h>
#include <math.h>
#include <string.h>

void bl_fault(bl_reader *reader, const char *code, const bl_json_value *node, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const char *message = bl_arena_print_list(reader->json->arena, format, arguments);
    va_end(arguments);
    if (reader->part) {
        reader->part_faults++;
        bl_report(reader->json, BL_WARNING, code, node, "The %s %.80s is left out. %s", reader->part_noun, reader->part,
                  message);
        bl_mark_left_out(reader->json);
    } else {
        bl_report(reader->json, BL_ERROR, code, node, "%s", message);
    }
}

void *bl_reader_take(bl_reader *reader, int count, size_t size) {
    return bl_arena_take(reader->json->arena, (size_t)count, size);
}

void bl_check_schema_version(bl_reader *reader, const char *version, bl_severity severity) {
    if (version && strcmp(version, "1") != 0 && !bl_text_starts_with(version, "1."))
        bl_report(reader->json, severity, "schema-version", bl_field_place(reader->json->root, "schemaVersion"),
                  "This Backlot knows schema version 1.0, not \"%.40s\". Upgrade Backlot if the file is newer.",
                  version);
}

bool bl_refuse_newer(bl_reader *reader) {
    int errors = reader->json->error_count;
    bl_check_schema_version(reader, bl_json_text(reader->json->root, "schemaVersion"), BL_ERROR);
    return reader->json->error_count > errors;
}

static bl_syntax syntax_of(const bl_reader *reader) {
    return reader->json->syntax ? *reader->json->syntax : (bl_syntax){0};
}

static bool wrong_type(bl_reader *reader, const bl_field *field, const bl_json_value *node, const char *wanted) {
    if (node->type != BL_JSON_INVALID)
        bl_fault(reader, "wrong-type", node, "%s\"%s\" must be %s, not %s.", node->key ? "" : "Each item of ",
                 field->name, wanted, bl_json_type_name(node));
    return false;
}

static bool read_quoted_number(bl_reader *reader, const bl_field *field, const bl_json_value *node, double *value) {
    const char *text = node->text + strspn(node->text, " ");
    size_t size = bl_number_scan(text, strlen(text), value);
    if (size && text[size] == ',' && bl_is_digit(text[size + 1])) {
        bl_fault(reader, "decimal-comma", node, "\"%s\" has a decimal comma. Write a point and no quotes, as in 0.5.",
                 field->name);
        return false;
    }
    if (!size || !bl_text_is_blank(text + size) || !isfinite(*value))
        return wrong_type(reader, field, node, "a number");
    if (reader->part || reader->strict)
        return wrong_type(reader, field, node, "a number without quotes");
    bl_report(reader->json, BL_WARNING, "quoted-number", node, "\"%s\" is a number in quotes. Remove the quotes.",
              field->name);
    return true;
}

static bool read_number(bl_reader *reader, const bl_field *field, const bl_json_value *node, double *out) {
    double value = node->number;
    if (node->type == BL_JSON_STRING ? !read_quoted_number(reader, field, node, &value)
                                     : node->type != BL_JSON_NUMBER && !wrong_type(reader, field, node, "a number"))
        return false;
    if ((field->rules & BL_TRUNCATED) && value != trunc(value)) {
        bl_report(reader->json, BL_WARNING, "fraction", node, "The game drops the fraction of \"%s\", so %g is %g.",
                  field->name, value, trunc(value) + 0);
        value = trunc(value) + 0;
    }
    const char *range = NULL;
    if ((field->rules & BL_POSITIVE) && value <= 0)
        range = "greater than 0";
    else if ((field->rules & BL_NOT_NEGATIVE) && value < 0)
        range = "0 or more";
    else if ((field->rules & BL_FRACTION) && (value < 0 || value > 1))
        range = "from 0 to 1";
    else if (field->type == BL_INTEGER && (value != floor(value) || fabs(value) > INT_MAX))
        range = "a whole number of at most 2147483647";
    if (range) {
        bl_fault(reader, "out-of-range", node, "\"%s\" must be %s, not %g.", field->name, range, value);
        return false;
    }
    *out = value;
    return true;
}

static bool read_text(bl_reader *reader, const bl_field *field, const bl_json_value *node, const char **out) {
    bl_json *json = reader->json;
    if (syntax_of(reader).numbers_are_text && bl_json_is(node, BL_JSON_NUMBER | BL_JSON_TRUE | BL_JSON_FALSE)) {
        *out = bl_arena_print(json->arena, "%.*s", (int)(node->end - node->start), json->text + node->start);
        return true;
    }
    if (node->type != BL_JSON_STRING)
        return !(field->rules & BL_IGNORED) && wrong_type(reader, field, node, "text in quotes");
    if ((field->type == BL_TEXTS || (field->rules & BL_REQUIRED)) && bl_text_is_blank(node->text)) {
        bl_fault(reader, "blank", node, "%s\"%s\" is blank. Give it a value.",
                 field->type == BL_TEXTS ? "An item of " : "", field->name);
        return false;
    }
    *out = field->rules & BL_TRIMMED ? bl_text_trimmed(json->arena, node->text) : node->text;
    return true;
}

static bool read_formula(bl_reader *reader, const bl_field *field, const bl_json_value *node,
                         const bl_json_value **out) {
    double number;
    const char *text;
    bool is_read = node->type == BL_JSON_NUMBER   ? read_number(reader, field, node, &number)
                   : node->type == BL_JSON_STRING ? read_text(reader, field, node, &text)
                                                  : wrong_type(reader, field, node, "a number or an expression");
    *out = is_read ? node : NULL;
    return is_read;
}

static const char *list_choices(bl_reader *reader, bl_names choices) {
    const char *list = "";
    for (int i = 0; i < choices.count; i++)
        list = bl_arena_print(reader->json->arena, "%s%s\"%s\"", list,
                              i == 0                   ? ""
                              : i == choices.count - 1 ? " or "
                                                       : ", ",
                              bl_names_at(choices, i));
    return list;
}

static bool read_choice(bl_reader *reader, const bl_field *field, const bl_json_value *node, void *out) {
    bl_names choices = bl_names_of(field->choices);
    if (node->type != BL_JSON_STRING)
        return wrong_type(reader, field, node, list_choices(reader, choices));
    bl_arena *arena = reader->json->arena;
    bool is_loose = field->rules & BL_LOOSE;
    int index =
        bl_names_find(choices, is_loose ? bl_text_folded(arena, bl_text_trimmed(arena, node->text)) : node->text);
    if (index < 0 && is_loose) {
        bl_report(reader->json, BL_WARNING, "unknown-value", node, "The game takes \"%.80s\" for \"%s\". \"%s\" is %s.",
                  node->text, bl_names_at(choices, (int)field->fallback), field->name, list_choices(reader, choices));
        return false;
    }
    if (index < 0) {
        bl_fault(reader, "unknown-value", node, "\"%s\" must be %s, not \"%.80s\".%s", field->name,
                 list_choices(reader, choices), node->text, bl_suggest(reader->json, choices, node->text));
        return false;
    }
    memcpy(out, &index, sizeof index);
    return true;
}

static bool read_vector(bl_reader *reader, const bl_field *field, const bl_json_value *node, double *out) {
    if (node->type != BL_JSON_ARRAY)
        return wrong_type(reader, field, node, "a list of three numbers");
    int count = bl_json_count(node);
    if (count != 3) {
        bl_fault(reader, "wrong-type", node, "\"%s\" must have three numbers, not %d.%s", field->name, count,
                 count > 3 ? " If it has decimal commas, write points." : "");
        return false;
    }
    bool read = true;
    BL_JSON_EACH (item, node)
        read &= read_number(reader, field, item, out++);
    return read;
}

static void store_list(const bl_field *field, char *record, const void *items, int count) {
    if (field->offset) {
        memcpy(record + field->offset, &items, sizeof items);
        memcpy(record + field->count_offset, &count, sizeof count);
    }
}

static bool read_texts(bl_reader *reader, const bl_field *field, const bl_json_value *node, char *record) {
    if (node->type != BL_JSON_ARRAY)
        return wrong_type(reader, field, node, "a list");
    const char **texts = bl_reader_take(reader, bl_json_count(node), sizeof *texts);
    int count = 0;
    for (const bl_json_value *item = node->first; item && texts; item = item->next)
        count += read_text(reader, field, item, &texts[count]);
    store_list(field, record, texts, count);
    return true;
}

void *bl_read_items(bl_reader *reader, const bl_json_value *container, const bl_shape *shape, int *count) {
    char *items = bl_reader_take(reader, bl_json_count(container), shape->size);
    *count = 0;
    for (const bl_json_value *item = bl_json_first(container); item && items; item = item->next) {
        bool is_null_member = item->key && item->type == BL_JSON_NULL;
        if (!is_null_member && !item->repeated)
            *count += bl_read_object(reader, item, shape, items + (size_t)*count * shape->size);
    }
    return items;
}

static bool read_list(bl_reader *reader, const bl_field *field, const bl_json_value *node, char *record) {
    if (node->type != (field->type == BL_LIST ? BL_JSON_ARRAY : BL_JSON_OBJECT))
        return wrong_type(reader, field, node, field->type == BL_LIST ? "a list" : "an object");
    if (!node->first && (field->rules & BL_REQUIRED))
        bl_fault(reader, "empty", node, "\"%s\" is empty. Add at least one %s.", field->name, field->shape->noun);
    int count;
    const void *items = bl_read_items(reader, node, field->shape, &count);
    store_list(field, record, items, count);
    return true;
}

static bool read_apart(bl_reader *reader, const bl_field *field, const bl_json_value *node, void *out) {
    void *object = bl_reader_take(reader, 1, field->shape->size);
    if (!object || !bl_read_object(reader, node, field->shape, object))
        return false;
    memcpy(out, (const void *)&object, sizeof object);
    return true;
}

static bool read_field(bl_reader *reader, const bl_field *field, const bl_json_value *node, char *record) {
    double unkept[3], number;
    void *out = field->offset ? record + field->offset : (void *)unkept;
    switch (field->type) {
    case BL_TEXT:
        return read_text(reader, field, node, out);
    case BL_INTEGER:
        if (!read_number(reader, field, node, &number))
            return false;
        *(int *)out = (int)number;
        return true;
    case BL_FLAG:
        if (!bl_json_is(node, BL_JSON_TRUE | BL_JSON_FALSE))
            return wrong_type(reader, field, node, "true or false, without quotes");
        *(bool *)out = node->type == BL_JSON_TRUE;
        return true;
    case BL_SCALAR:
        if (!bl_json_is(node, BL_JSON_TRUE | BL_JSON_FALSE))
            return read_number(reader, field, node, out);
        *(double *)out = node->type == BL_JSON_TRUE;
        return true;
    case BL_NUMBER:
        return read_number(reader, field, node, out);
    case BL_FORMULA:
        return read_formula(reader, field, node, out);
    case BL_CHOICE:
        return read_choice(reader, field, node, out);
    case BL_VECTOR:
        return read_vector(reader, field, node, out);
    case BL_TEXTS:
        return read_texts(reader, field, node, record);
    case BL_OBJECT:
        if (field->rules & BL_BY_POINTER)
            return read_apart(reader, field, node, out);
        out = field->offset ? out : bl_reader_take(reader, 1, field->shape->size);
        return out && bl_read_object(reader, node, field->shape, out);
    case BL_LIST:
    case BL_MAP:
        return read_list(reader, field, node, record);
    case BL_OPEN:
    case BL_ANY:
        if (field->type == BL_OPEN && node->type != BL_JSON_OBJECT)
            return wrong_type(reader, field, node, "an object");
        *(const bl_json_value **)out = node;
        return true;
    }
    return false;
}

static void set_defaults(const bl_shape *shape, char *record) {
    for (const bl_field *field = shape->fields; field < shape->fields + shape->field_count; field++) {
        void *out = record + field->offset;
        int whole = field->type == BL_NUMBER || field->type == BL_SCALAR ? 0 : (int)field->fallback;
        if (!field->offset)
            continue;
        if (field->type == BL_TEXT)
            *(const char **)out = field->fallback_text;
        else if (field->type == BL_NUMBER || field->type == BL_SCALAR)
            *(double *)out = field->fallback;
        else if (field->type == BL_INTEGER || field->type == BL_CHOICE)
            memcpy(out, &whole, sizeof whole);
        else if (field->type == BL_FLAG)
            *(bool *)out = whole;
        else if (field->type == BL_OBJECT && !(field->rules & BL_BY_POINTER))
            set_defaults(field->shape, out);
    }
}

static size_t size_of(const bl_field *field) {
    switch (field->type) {
    case BL_NUMBER:
    case BL_SCALAR:
        return sizeof(double);
    case BL_VECTOR:
        return 3 * sizeof(double);
    case BL_INTEGER:
    case BL_CHOICE:
        return sizeof(int);
    case BL_FLAG:
        return sizeof(bool);
    default:
        return field->type == BL_OBJECT && !(field->rules & BL_BY_POINTER) ? field->shape->size : sizeof(void *);
    }
}

void bl_copy_field(const bl_field *field, void *to, const void *from) {
    if (field->offset)
        memcpy((char *)to + field->offset, (const char *)from + field->offset, size_of(field));
    if (field->count_offset)
        memcpy((char *)to + field->count_offset, (const char *)from + field->count_offset, sizeof(int));
}

/** Whether `field` belongs to the tag's choice. While that is not known, `when_unknown` is the answer. */
static bool applies(const bl_reader *reader, const bl_field *field, bool when_unknown) {
    if (!field->only)
        return true;
    return !reader->tag || reader->choice < 0 ? when_unknown : (field->only >> reader->choice) & 1U;
}

/** Prefers the field that applies, since two choices of a tag may each have their own field of one name. */
static const bl_field *find_field(const bl_reader *reader, const bl_shape *shape, const char *key) {
    const bl_field *found = NULL;
    for (const bl_field *field = shape->fields; field < shape->fields + shape->field_count; field++) {
        if ((field->name[0] != key[0] || strcmp(field->name, key) != 0) &&
            (!field->alias || strcmp(field->alias, key) != 0))
            continue;
        if (applies(reader, field, true))
            return field;
        found = field;
    }
    return found;
}

static void report_unknown_key(bl_reader *reader, const bl_shape *shape, const bl_json_value *member) {
    bl_json *json = reader->json;
    const char *key = member->key, *code = "unknown-key";
    const char *hint = bl_suggest(json, BL_NAMES(shape->fields, shape->field_count, name), key);
    for (int i = 0; i < shape->field_count; i++) {
        if (bl_text_equal_ignoring_case(shape->fields[i].name, key)) {
            code = "key-case";
            hint = bl_arena_print(json->arena, " Letter case counts: write \"%s\".", shape->fields[i].name);
        }
    }
    size_t offset = member->key_start;
    if (syntax_of(reader).refuses_strangers) {
        const char *meant = *hint ? bl_names_nearest(BL_NAMES(shape->fields, shape->field_count, name), key) : NULL;
        const bl_field *field = meant ? find_field(reader, shape, meant) : NULL;
        bool can_rename = field && !(field->rules & BL_RETIRED) && !bl_json_member(member->parent, meant);
        bl_report_refusal(
            json, code, member,
            can_rename ? bl_mend_by_renaming(json->arena, member, meant) : bl_mend_by_removing(json->arena, member),
            "\"%.80s\" is not a field of this %s.%s", key, shape->noun, can_rename ? hint : " Remove it.");
    } else if (reader->part) {
        reader->part_faults++;
        bl_report_at(json, BL_WARNING, code, member, offset,
                     "The %s %.80s is left out. It has an unknown setting, \"%.80s\".%s", reader->part_noun,
                     reader->part, key, hint);
        bl_mark_left_out(json);
    } else {
        bl_report_at(json, reader->strict ? BL_ERROR : BL_WARNING, code, member, offset,
                     "\"%.80s\" is not a field of this %s%s.%s", key, shape->noun,
                     reader->strict ? "" : ", and is ignored", hint);
    }
}

static void warn_of_key(bl_reader *reader, const char *code, const bl_json_value *member, const char *message) {
    bl_report_at(reader->json, reader->strict ? BL_ERROR : BL_WARNING, code, member, member->key_start, "\"%s\" %s",
                 member->key, message);
}

/** What would make the format's own program refuse the file, in a field that Backlot knows. */
static void check_for_owner(bl_reader *reader, const bl_field *field, const bl_json_value *member) {
    bl_json *json = reader->json;
    if (field->rules & BL_RETIRED)
        bl_report_refusal(json, "retired-key", member, bl_mend_by_removing(json->arena, member),
                          "Only its early versions had \"%s\". Remove it.", field->name);
    else if (member->type == BL_JSON_NULL && (field->type == BL_NUMBER || field->type == BL_INTEGER) &&
             syntax_of(reader).refuses_strangers)
        bl_report_refusal(json, "null-number", member, bl_mend_by_removing(json->arena, member),
                          "\"%s\" can't be null. Remove it to have its default.", field->name);
}

static void read_members(bl_reader *reader, const bl_json_value *object, const bl_shape *shape, char *record) {
    bl_arena *arena = reader->json->arena;
    uint32_t present = 0, given = 0;
    BL_JSON_EACH (member, object) {
        const bl_field *field = find_field(reader, shape, member->key);
        /* A part is left out for a fault even in a value that a later one replaces. */
        if (member->repeated && field && reader->part)
            read_field(reader, field, member, record);
        if (member->repeated)
            continue;
        if (!field) {
            if (!shape->open)
                report_unknown_key(reader, shape, member);
            continue;
        }
        uint32_t bit = 1U << (field - shape->fields);
        check_for_owner(reader, field, member);
        if (member->type == BL_JSON_NULL && !reader->part)
            continue;
        if (!applies(reader, field, true)) {
            warn_of_key(reader, "unused-key", member,
                        bl_arena_print(arena, "has no effect where \"%s\" is \"%s\". Remove it.", reader->tag->name,
                                       reader->tag->choices[reader->choice]));
        } else if (field->alias && strcmp(member->key, field->alias) == 0 && bl_json_given(object, field->name)) {
            warn_of_key(reader, "repeated-key", member, "repeats a field under its other name, and is ignored.");
        } else {
            present |= bit;
            given |= read_field(reader, field, member, record) ? bit : 0;
        }
    }
    for (int i = 0; i < shape->field_count; i++) {
        const bl_field *field = &shape->fields[i];
        if ((field->rules & BL_REQUIRED) && !((present >> i) & 1U) && applies(reader, field, false))
            bl_fault(reader, "missing", bl_field_place(object, field->name), "This %s has no \"%s\". Add one.",
                     shape->noun, field->name);
    }
    if (shape->given_offset)
        memcpy(record + shape->given_offset, &given, sizeof given);
}

bool bl_read_object(bl_reader *reader, const bl_json_value *node, const bl_shape *shape, void *out) {
    memset(out, 0, shape->size);
    set_defaults(shape, out);
    if (!node) {
        bl_fault(reader, "missing", NULL, "There is no %s. Send one as the body.", shape->noun);
        return false;
    }
    if (shape->shorthand && node->type == BL_JSON_STRING) {
        *(const bl_json_value **)out = node;
        return read_field(reader, &shape->fields[0], node, out);
    }
    if (node->type != BL_JSON_OBJECT) {
        if (node->type != BL_JSON_INVALID)
            bl_fault(reader, "wrong-type", node, "This %s must be %san object, not %s.", shape->noun,
                     shape->shorthand ? "text or " : "", bl_json_type_name(node));
        return false;
    }
    *(const bl_json_value **)out = node;
    const bl_field *outer_tag = reader->tag;
    int outer_choice = reader->choice;
    if (shape->tagged) {
        reader->tag = &shape->fields[0];
        reader->choice = bl_names_find(bl_names_of(reader->tag->choices), bl_json_text(node, reader->tag->name));
    }
    read_members(reader, node, shape, out);
    reader->tag = outer_tag;
    reader->choice = outer_choice;
    return true;
}
