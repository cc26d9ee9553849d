#include "schema/validator.h"
#include "json/diagnostics.h"

#include <string.h>

/* The work that a text may take grows with its size, so a schema that multiplies its checks is stopped soon. */
enum { LEAST_STEPS = 2000000, STEPS_A_BYTE = 32, STEPS_A_FAULT = 20, DEEPEST = 600 };

static const char *name_of(const bl_validator *v, const bl_json_value *value) {
    bl_arena *arena = v->json->arena;
    if (v->key_of)
        return bl_arena_print(arena, "The key \"%.80s\"", v->key_of->key);
    if (value->key || !value->parent)
        return value->key ? bl_arena_print(arena, "\"%.80s\"", value->key) : "The document";
    const char *list = value->parent->key;
    return bl_arena_print(arena, "Item %d%s%.80s%s", (int)value->index + 1, list ? " of \"" : "", list ? list : "",
                          list ? "\"" : "");
}

bool bl_validator_fail(bl_validator *v, const char *code, const bl_json_value *value, const char *format, ...) {
    if (v->is_quiet || v->budget <= 0)
        return false;
    v->budget -= STEPS_A_FAULT;
    /* Past the cap on diagnostics they are only counted. */
    const char *name = "", *rest = "";
    if (!v->json->omitted[BL_ERROR]) {
        va_list values;
        va_start(values, format);
        name = name_of(v, value);
        rest = bl_arena_print_list(v->json->arena, format, values);
        va_end(values);
    }
    const bl_json_value *place = v->key_of ? v->key_of : value;
    bool is_about_key = v->key_of || strcmp(code, "unknown-key") == 0;
    bl_report_at(v->json, BL_ERROR, code, place, is_about_key ? place->key_start : place->start, "%s %s", name, rest);
    return false;
}

static void note_link(bl_validator *v, const bl_schema_node *node, const bl_json_value *value) {
    bl_validation *result = v->result;
    if (!bl_json_is(value, BL_JSON_STRING | BL_JSON_NUMBER))
        return;
    if (result->linked_count == v->linked_room) {
        int room = v->linked_room ? 2 * v->linked_room : 16;
        bl_linked_value *all = bl_arena_take(v->json->arena, (size_t)room, sizeof *all);
        if (!all)
            return;
        result->linked =
            result->linked_count ? memcpy(all, result->linked, (size_t)result->linked_count * sizeof *all) : all;
        v->linked_room = room;
    }
    v->budget -= STEPS_A_FAULT;
    result->linked[result->linked_count++] =
        (bl_linked_value){v->key_of ? v->key_of : value, v->key_of != NULL, node->link};
}

/** Fresh marks for the items or members of `value`. NULL, with the validator stopped, when out of memory. */
static bl_evaluated take_marks(bl_validator *v, const bl_json_value *value) {
    bl_evaluated marks = bl_allocate(&v->json->arena->allocator, (size_t)bl_json_count(value) + 1, sizeof *marks);
    v->json->arena->failed |= !marks;
    v->budget = marks ? v->budget - 4 - bl_json_count(value) / 8 : 0;
    return marks;
}

/** Frees `marks`, having added them to `outer` unless that is NULL. */
static void give_marks(bl_validator *v, const bl_json_value *value, bl_evaluated marks, bl_evaluated outer) {
    for (int i = 0, count = marks && outer ? bl_json_count(value) : 0; i < count; i++)
        outer[i] |= marks[i];
    bl_free(&v->json->arena->allocator, marks);
}

static bool validate_within(bl_validator *v, const bl_schema_node *node, const bl_json_value *value,
                            bl_evaluated outer) {
    bool is_list = value->type == BL_JSON_ARRAY, is_object = value->type == BL_JSON_OBJECT, is_valid = true;
    const bl_schema_node *rest = is_list ? node->unevaluated_items : is_object ? node->unevaluated_members : NULL;
    bl_evaluated evaluated = rest ? take_marks(v, value) : outer;
    bl_schema_scope scope = {node->resource, v->scope};
    if (!v->scope || v->scope->resource != node->resource)
        v->scope = &scope;
    if (++v->depth > DEEPEST)
        v->budget = 0;
    if (is_list || is_object)
        is_valid = (is_list ? bl_validate_list : bl_validate_object)(v, node, value, evaluated);
    if (node->has_applicators && bl_validator_goes_on(v, is_valid))
        is_valid &= bl_validate_branches(v, node, value, evaluated);
    if (rest && bl_validator_goes_on(v, is_valid))
        is_valid &= bl_validate_rest(v, rest, value, evaluated);
    if (rest)
        give_marks(v, value, evaluated, outer);
    v->depth--;
    v->scope = scope.outer;
    return is_valid;
}

bool bl_validate(bl_validator *v, const bl_schema_node *node, const bl_json_value *value, bl_evaluated evaluated) {
    bool is_valid = --v->budget > 0;
    if (is_valid && !(node->types & value->type) && !bl_has_schema_type(value, node->types))
        return bl_validator_fail_type(v, node->types, value);
    if (is_valid && (node->constant || node->choices) && !bl_validate_choice(v, node, value))
        return false;
    if (is_valid && value->type == BL_JSON_NUMBER)
        is_valid = bl_validate_number(v, node, value);
    else if (is_valid && value->type == BL_JSON_STRING)
        is_valid = bl_validate_text(v, node, value);
    if ((node->has_applicators || value->type >= BL_JSON_ARRAY) && bl_validator_goes_on(v, is_valid))
        is_valid &= validate_within(v, node, value, evaluated);
    if (node->link >= 0 && is_valid)
        note_link(v, node, value);
    if (v->budget <= 0 && !v->stuck_at)
        v->stuck_at = v->key_of ? v->key_of : value;
    return is_valid && v->budget > 0;
}

bool bl_validate_quietly(bl_validator *v, const bl_schema_node *node, const bl_json_value *value,
                         bl_evaluated evaluated) {
    bool was_quiet = v->is_quiet;
    int linked_count = v->result->linked_count;
    bl_evaluated marks = evaluated ? take_marks(v, value) : NULL;
    v->is_quiet = true;
    bool is_valid = bl_validate(v, node, value, marks);
    v->is_quiet = was_quiet;
    if (!is_valid)
        v->result->linked_count = linked_count;
    if (marks)
        give_marks(v, value, marks, is_valid ? evaluated : NULL);
    return is_valid;
}

bool bl_schema_validate(const bl_schema *schema, bl_json *json, const bl_json_value *value, bl_validation *validation) {
    bl_validator v = {schema, json, validation, LEAST_STEPS + (int64_t)STEPS_A_BYTE * (value->end - value->start)};
    bool is_valid = bl_validate(&v, schema->root, value, NULL);
    if (v.stuck_pattern)
        bl_report(json, BL_ERROR, "limit", v.stuck_at,
                  "The schema's pattern \"%.80s\" takes too long on this. Rewrite it with no repeat inside a repeat.",
                  v.stuck_pattern);
    else if (v.budget <= 0)
        bl_report(json, BL_ERROR, "limit", v.stuck_at,
                  "The check was stopped here, since the schema's references loop or multiply its work. Simplify the "
                  "schema.");
    if (v.scratch)
        schema->regex->free_scratch(v.scratch);
    validation->skipped_patterns = v.guesses > 0;
    return is_valid;
}
