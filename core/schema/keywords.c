/* Reading the keywords of one subschema. Those that are not known are annotations, as both drafts say. */
#include "schema/compiler.h"

#include <math.h>
#include <string.h>

enum { MOST_PATTERNS = 2000 };

const bl_schema_type bl_schema_types[] = {
    {"object", BL_JSON_OBJECT, "an object"},
    {"array", BL_JSON_ARRAY, "a list"},
    {"string", BL_JSON_STRING, "text"},
    {"number", BL_JSON_NUMBER, "a number"},
    {"integer", BL_TYPE_INTEGER, "a whole number"},
    {"boolean", BL_TYPE_BOOLEAN, "true or false"},
    {"null", BL_JSON_NULL, "null"},
    {0},
};

typedef struct reading {
    bl_schema_compiler *compiler;
    bl_schema_node *node;
    bool has_old, has_new; /**< The keywords that only draft 7 has, and only 2020-12. */
} reading;

static void *refuse(const reading *r, const bl_json_value *value, const char *keyword, const char *wanted) {
    return bl_schema_fail(r->compiler, r->node->resource, "bad-schema", value, "\"%.80s\" must be %s.", keyword,
                          wanted);
}

/** NULL when it is missing, and also, with a fault, when it is of none of `types`. */
static const bl_json_value *take(const reading *r, const char *keyword, int types, const char *wanted) {
    const bl_json_value *value = bl_json_member(r->node->source, keyword);
    return !value || bl_json_is(value, types) ? value : refuse(r, value, keyword, wanted);
}

static double take_number(const reading *r, const char *keyword, double fallback) {
    return bl_json_as_number(take(r, keyword, BL_JSON_NUMBER, "a number"), fallback);
}

static void take_counts(const reading *r, const char *least, const char *most, bl_schema_range *range) {
    const char *keywords[] = {least, most};
    double *ends[] = {&range->least, &range->most};
    for (int i = 0; i < 2; i++) {
        const bl_json_value *value = take(r, keywords[i], BL_JSON_NUMBER, "a whole number");
        if (value && (value->number < 0 || value->number != floor(value->number)))
            refuse(r, value, keywords[i], "a whole number of 0 or more");
        *ends[i] = bl_json_as_number(value, *ends[i]);
    }
}

static bl_schema_node *node_of(const reading *r, const bl_json_value *value) {
    return bl_schema_node_of(r->compiler, r->node->resource, value);
}

static bl_schema_node *take_node(const reading *r, const char *keyword) {
    return node_of(r, bl_json_member(r->node->source, keyword));
}

static bl_schema_nodes take_nodes(const reading *r, const char *keyword) {
    const bl_json_value *list = take(r, keyword, BL_JSON_ARRAY, "a list of schemas");
    bl_schema_nodes nodes = {0};
    if (list && !list->first)
        refuse(r, list, keyword, "a list of one schema or more");
    else if (list)
        nodes.items = bl_arena_take(r->compiler->arena, (size_t)bl_json_count(list), sizeof(bl_schema_node *));
    BL_JSON_EACH (item, nodes.items ? list : NULL)
        nodes.items[nodes.count++] = node_of(r, item);
    return nodes;
}

static const bl_json_value *check_keys(const reading *r, const bl_json_value *list, const char *keyword) {
    if (list && list->type != BL_JSON_ARRAY)
        return refuse(r, list, keyword, "a list of keys");
    BL_JSON_EACH (item, list)
        if (item->type != BL_JSON_STRING)
            return refuse(r, item, keyword, "a list of keys");
    return list;
}

/** `types` says what each member may be: a schema, or a list of keys. */
static void take_members(const reading *r, const char *keyword, int types, bl_schema_members *members) {
    BL_JSON_EACH (member, take(r, keyword, BL_JSON_OBJECT, "an object")) {
        bl_schema_member *items =
            member->repeated ? NULL : bl_arena_grow(r->compiler->arena, members->items, members->count, sizeof *items);
        if (!items)
            continue;
        members->items = items;
        bool is_list = types == BL_JSON_ARRAY || bl_json_is(member, types & BL_JSON_ARRAY);
        items[members->count++] = is_list
                                      ? (bl_schema_member){member->key, .needed = check_keys(r, member, member->key)}
                                      : (bl_schema_member){member->key, node_of(r, member)};
    }
}

static const void *compile_pattern(const reading *r, const char *pattern, const bl_json_value *place) {
    bl_schema *schema = r->compiler->schema;
    if (!schema->regex || schema->fault.code)
        return NULL;
    if (schema->regex_count == MOST_PATTERNS)
        return bl_schema_fail(r->compiler, r->node->resource, "limit", place, "This schema has more than %d patterns.",
                              MOST_PATTERNS);
    void **all = bl_arena_grow(r->compiler->arena, schema->regexes, schema->regex_count, sizeof *all);
    const char *fault = "";
    void *regex = all ? schema->regex->compile(r->compiler->arena, pattern, &fault) : NULL;
    if (!regex)
        return bl_schema_fail(r->compiler, r->node->resource, "bad-schema", place,
                              "\"%.80s\" is no regular expression: %s.", pattern, fault);
    schema->regexes = all;
    return all[schema->regex_count++] = regex;
}

static unsigned bits_of_type(const reading *r, const bl_json_value *name) {
    for (const bl_schema_type *type = bl_schema_types; type->name; type++)
        if (bl_text_equal(type->name, bl_json_as_text(name)))
            return type->bits;
    refuse(r, name, "type", "object, array, string, number, integer, boolean or null, or a list of those");
    return 0;
}

static void read_value_keywords(const reading *r, bl_schema_node *node) {
    const bl_json_value *type = bl_json_member(node->source, "type");
    if (type)
        node->types = bl_json_is(type, BL_JSON_ARRAY) && type->first ? 0 : bits_of_type(r, type);
    BL_JSON_EACH (name, type)
        node->types |= bits_of_type(r, name);
    node->constant = bl_json_member(node->source, "const");
    node->choices = take(r, "enum", BL_JSON_ARRAY, "a list");
    node->choice_texts.arena = r->compiler->arena;
    BL_JSON_EACH (choice, node->choices)
        if (choice->type == BL_JSON_STRING)
            bl_table_claim(&node->choice_texts, choice->text, choice);

    node->number = (bl_schema_range){take_number(r, "minimum", -INFINITY), take_number(r, "maximum", INFINITY)};
    node->open_number =
        (bl_schema_range){take_number(r, "exclusiveMinimum", -INFINITY), take_number(r, "exclusiveMaximum", INFINITY)};
    const bl_json_value *multiple = take(r, "multipleOf", BL_JSON_NUMBER, "a number");
    node->multiple = bl_json_as_number(multiple, 0);
    if (multiple && node->multiple <= 0)
        refuse(r, multiple, "multipleOf", "more than 0");

    take_counts(r, "minLength", "maxLength", &node->length);
    const bl_json_value *pattern = take(r, "pattern", BL_JSON_STRING, "text");
    node->pattern = bl_json_as_text(pattern);
    node->regex = pattern ? compile_pattern(r, pattern->text, pattern) : NULL;
}

static void read_list_keywords(const reading *r, bl_schema_node *node) {
    take_counts(r, "minItems", "maxItems", &node->item_count);
    node->has_unique_items = bl_json_is(take(r, "uniqueItems", BL_TYPE_BOOLEAN, "true or false"), BL_JSON_TRUE);
    node->contains = take_node(r, "contains");
    bl_schema_node *additional = r->has_old ? take_node(r, "additionalItems") : NULL;
    bool is_old_tuple = r->has_old && bl_json_is(bl_json_member(node->source, "items"), BL_JSON_ARRAY);
    if (is_old_tuple || r->has_new)
        node->first_items = take_nodes(r, is_old_tuple ? "items" : "prefixItems");
    node->items = is_old_tuple ? additional : take_node(r, "items");
    if (r->has_new) {
        take_counts(r, "minContains", "maxContains", &node->contained_count);
        node->unevaluated_items = take_node(r, "unevaluatedItems");
    }
}

static void read_object_keywords(const reading *r, bl_schema_node *node) {
    take_counts(r, "minProperties", "maxProperties", &node->member_count);
    take_members(r, "properties", BL_JSON_OBJECT, &node->properties);
    node->properties_by_key.arena = r->compiler->arena;
    for (int i = 0; i < node->properties.count; i++)
        bl_table_put(&node->properties_by_key, node->properties.items[i].key, &node->properties.items[i]);
    node->required = check_keys(r, bl_json_member(node->source, "required"), "required");
    BL_JSON_EACH (key, node->required) {
        bl_schema_member *property = bl_table_get(&node->properties_by_key, key->text);
        if (property)
            property->is_required = true;
    }
    take_members(r, "patternProperties", BL_JSON_OBJECT, &node->patterned);
    for (int i = 0; i < node->patterned.count; i++) {
        bl_schema_member *member = &node->patterned.items[i];
        member->regex = member->node ? compile_pattern(r, member->key, member->node->source) : NULL;
    }
    node->others = take_node(r, "additionalProperties");
    node->keys = take_node(r, "propertyNames");
    if (r->has_old)
        take_members(r, "dependencies", BL_JSON_OBJECT | BL_JSON_ARRAY, &node->dependents);
    if (r->has_new) {
        take_members(r, "dependentRequired", BL_JSON_ARRAY, &node->dependents);
        take_members(r, "dependentSchemas", BL_JSON_OBJECT, &node->dependents);
        node->unevaluated_members = take_node(r, "unevaluatedProperties");
    }
}

static void read_link(const reading *r, bl_schema_node *node) {
    static const char *const targets[] = {"file", "weapon", "graph", NULL};
    const bl_json_value *link = bl_json_member(node->source, BL_LINK_KEYWORD);
    bl_schema *schema = r->compiler->schema;
    if (!link)
        return;
    if (link->type == BL_JSON_STRING ? bl_names_find(bl_names_of(targets), link->text) < 0
                                     : bl_text_is_blank(bl_json_text(link, "table")) ||
                                           bl_json_count(link) != (bl_json_text(link, "key") ? 2 : 1)) {
        refuse(r, link, BL_LINK_KEYWORD,
               "\"file\", \"weapon\", \"graph\", or an object with a \"table\" and perhaps a \"key\"");
        return;
    }
    bl_schema_place *links = bl_arena_grow(r->compiler->arena, schema->links, schema->link_count, sizeof *links);
    if (links) {
        schema->links = links;
        links[node->link = schema->link_count++] = (bl_schema_place){node->resource->path, link};
    }
}

void bl_schema_read_keywords(bl_schema_compiler *compiler, bl_schema_node *node) {
    const reading r = {compiler, node, node->resource->draft != BL_DRAFT_2020, node->resource->draft != BL_DRAFT_7};
    /* These apply to nothing, and are read for the URIs and anchors in them. */
    take_members(&r, "$defs", BL_JSON_OBJECT, &(bl_schema_members){0});
    take_members(&r, "definitions", BL_JSON_OBJECT, &(bl_schema_members){0});
    read_link(&r, node);
    node->ref = take(&r, "$ref", BL_JSON_STRING, "text");
    if (node->ref && !r.has_new)
        return;
    node->dynamic_ref = r.has_new ? take(&r, "$dynamicRef", BL_JSON_STRING, "text") : NULL;
    read_value_keywords(&r, node);
    read_list_keywords(&r, node);
    read_object_keywords(&r, node);
    node->all_of = take_nodes(&r, "allOf");
    node->any_of = take_nodes(&r, "anyOf");
    node->one_of = take_nodes(&r, "oneOf");
    node->negated = take_node(&r, "not");
    node->condition = take_node(&r, "if");
    bl_schema_node *consequence = take_node(&r, "then"), *alternative = take_node(&r, "else");
    node->consequence = node->condition ? consequence : NULL;
    node->alternative = node->condition ? alternative : NULL;
}
