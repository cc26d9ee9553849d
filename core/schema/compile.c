/* Giving subschemas their URIs, following references, and refusing a schema that loops or explodes. */
#include "base/url.h"
#include "schema/compiler.h"
#include "schema/uri.h"
#include "json/patch.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

/* A project's files have URIs of this scheme, so that they are resolved like any other. */
#define PROJECT_ROOT "project:/"

enum { MOST_NODES = 100000, MOST_WEIGHT = 100000, LONGEST_CHAIN = 100, LONGEST_URI = 2000 };

bl_draft bl_draft_named(const char *uri) {
    const char *rest = uri && bl_text_starts_with(uri, "http") ? strstr(uri, "://json-schema.org/") : NULL;
    if (!rest)
        return BL_UNKNOWN_DRAFT;
    rest += strlen("://json-schema.org/");
    if (bl_text_starts_with(rest, "draft-07/schema") || bl_text_starts_with(rest, "draft-06/schema"))
        return BL_DRAFT_7;
    return bl_text_starts_with(rest, "draft/2020-12/schema") ? BL_DRAFT_2020 : BL_UNKNOWN_DRAFT;
}

void *bl_schema_fail(bl_schema_compiler *compiler, const bl_schema_resource *resource, const char *code,
                     const bl_json_value *value, const char *format, ...) {
    bl_schema *schema = compiler->schema;
    if (schema->fault.code)
        return NULL;
    va_list values;
    va_start(values, format);
    schema->fault.message = bl_arena_print_list(compiler->arena, format, values);
    va_end(values);
    schema->fault.code = code;
    schema->fault.place = (bl_schema_place){resource->path, value};
    return NULL;
}

static bool has_stopped(const bl_schema_compiler *c) {
    return c->schema->fault.code || c->arena->failed;
}

static bl_schema_resource *add_resource(bl_schema_compiler *c, bl_schema_resource made) {
    bl_schema_resource *resource = bl_arena_take(c->arena, 1, sizeof *resource);
    if (!resource)
        return NULL;
    *resource = made;
    resource->anchors = resource->dynamic_anchors = (bl_table){c->arena};
    const bl_json_value *named = bl_json_member(made.root, "$schema");
    if (named && (resource->draft = bl_draft_named(bl_json_as_text(named))) == BL_UNKNOWN_DRAFT)
        return bl_schema_fail(
            c, resource, "unknown-draft", named,
            "Backlot reads drafts 7 and 2020-12. Write \"https://json-schema.org/draft/2020-12/schema\".");
    bl_table_claim(&c->resources, made.uri, resource);
    return resource;
}

/** Applies the node's `$id` and its anchors. */
static void identify(bl_schema_compiler *c, bl_schema_node *node) {
    const bl_json_value *source = node->source;
    bl_schema_resource *resource = node->resource;
    const char *id =
        resource->draft == BL_DRAFT_7 && bl_json_member(source, "$ref") ? NULL : bl_json_text(source, "$id");
    if (id && *id && *id != '#') {
        const char *uri = bl_uri_resolve(c->arena, resource->uri, id);
        if (!uri || strlen(uri) > LONGEST_URI) {
            bl_schema_fail(c, resource, "bad-schema", bl_json_member(source, "$id"),
                           "This \"$id\" leaves the project, or is too long.");
            return;
        }
        if (source == resource->root) {
            resource->uri = uri;
            bl_table_claim(&c->resources, uri, resource);
        } else if ((resource = add_resource(c, (bl_schema_resource){uri, resource->path, source, resource->draft})) ==
                   NULL) {
            return;
        }
        node->resource = resource;
    }
    const char *fragment = id ? strchr(id, '#') : NULL, *dynamic = bl_json_text(source, "$dynamicAnchor");
    const char *names[] = {fragment ? fragment + 1 : NULL, bl_json_text(source, "$anchor"), dynamic};
    for (int i = 0; i < BL_COUNT(names); i++)
        if (names[i])
            bl_table_claim(&resource->anchors, names[i], node);
    if (dynamic)
        bl_table_claim(&resource->dynamic_anchors, dynamic, node);
}

bl_schema_node *bl_schema_node_of(bl_schema_compiler *c, bl_schema_resource *resource, const bl_json_value *value) {
    if (!value || !resource || has_stopped(c))
        return NULL;
    char address[32];
    snprintf(address, sizeof address, "%p", (const void *)value);
    bl_schema_node *node = bl_table_get(&c->by_value, address);
    if (node)
        return node;
    if (!bl_json_is(value, BL_JSON_OBJECT | BL_TYPE_BOOLEAN))
        return bl_schema_fail(c, resource, "bad-schema", value, "A schema is an object, true or false, and this is %s.",
                              bl_json_type_name(value));
    if (c->nodes.count == MOST_NODES)
        return bl_schema_fail(c, resource, "limit", value, "This schema has more than %d parts.", MOST_NODES);
    node = bl_arena_take(c->arena, 1, sizeof *node);
    bl_schema_node **all = bl_arena_grow(c->arena, c->nodes.items, c->nodes.count, sizeof(bl_schema_node *));
    if (!node || !all)
        return NULL;
    all[c->nodes.count++] = node;
    c->nodes.items = all;
    bl_table_put(&c->by_value, bl_arena_copy_text(c->arena, address), node);
    bl_schema_range any = {-INFINITY, INFINITY};
    *node = (bl_schema_node){value,
                             resource,
                             value->type == BL_JSON_FALSE ? 0 : BL_ANY_TYPE,
                             -1,
                             .number = any,
                             .open_number = any,
                             .length = any,
                             .item_count = any,
                             .contained_count = {1, INFINITY},
                             .member_count = any};
    if (value->type == BL_JSON_OBJECT) {
        identify(c, node);
        bl_schema_read_keywords(c, node);
    }
    return node;
}

static const char *uri_of_file(bl_arena *arena, const char *path) {
    bl_buffer uri = {.allocator = arena->allocator};
    bl_buffer_add(&uri, PROJECT_ROOT);
    bl_percent_encode(&uri, path);
    return bl_buffer_keep(&uri, arena);
}

static bl_schema_resource *add_file(bl_schema_compiler *c, const char *path, const bl_json_value *root,
                                    bl_draft draft) {
    bl_schema_resource *resource =
        add_resource(c, (bl_schema_resource){uri_of_file(c->arena, path), path, root, draft});
    return bl_schema_node_of(c, resource, root) ? resource : NULL;
}

static bl_schema_resource *open_file(bl_schema_compiler *c, const bl_schema_resource *from, const bl_json_value *ref,
                                     const char *uri) {
    if (!uri || !bl_text_starts_with(uri, PROJECT_ROOT))
        return bl_schema_fail(c, from, "outside-project", ref,
                              "\"%.200s\" is outside the project, and nothing is fetched. Copy that schema in, and "
                              "refer to it by its path.",
                              ref->text);
    uri += strlen(PROJECT_ROOT);
    const char *path = bl_percent_decode(c->arena, uri, strlen(uri));
    bl_schema_resource *known = bl_table_get(&c->resources, uri_of_file(c->arena, path));
    const bl_json_value *root = !known && c->options->load ? c->options->load(c->options->context, path) : NULL;
    if (!known && !root)
        return bl_schema_fail(c, from, "missing-file", ref,
                              "The schema \"%.200s\" is not in the project, or is not JSON.", path);
    return known ? known : add_file(c, path, root, from->draft);
}

static bl_schema_resource *find_resource(bl_schema_compiler *c, bl_schema_resource *from, const bl_json_value *ref) {
    if (!strcspn(ref->text, "#"))
        return from;
    const char *uri = bl_uri_resolve(c->arena, from->uri, ref->text);
    bl_schema_resource *found = uri ? bl_table_get(&c->resources, uri) : NULL;
    /* Many a schema has an $id on the web, and still means the file beside it. */
    if (!found)
        found = open_file(c, from, ref, bl_uri_resolve(c->arena, uri_of_file(c->arena, from->path), ref->text));
    bl_schema *schema = c->schema;
    if (!found || bl_uri_has_scheme(ref->text) || strcmp(found->path, from->path) == 0)
        return found;
    bl_schema_use *uses = bl_arena_grow(c->arena, schema->uses, schema->use_count, sizeof *uses);
    if (uses) {
        uses[schema->use_count++] = (bl_schema_use){{from->path, ref}, found->path};
        schema->uses = uses;
    }
    return found;
}

/** `*anchor` gets the fragment when that names a dynamic anchor. */
static bl_schema_node *follow(bl_schema_compiler *c, bl_schema_node *node, const bl_json_value *ref,
                              const char **anchor) {
    bl_schema_resource *resource = ref ? find_resource(c, node->resource, ref) : NULL;
    if (!resource)
        return NULL;
    const char *mark = strchr(ref->text, '#'),
               *fragment = mark ? bl_percent_decode(c->arena, mark + 1, strlen(mark + 1)) : "";
    bool is_pointer = !*fragment || *fragment == '/';
    bl_schema_node *found = is_pointer ? bl_schema_node_of(c, resource, bl_json_at(c->arena, resource->root, fragment))
                                       : bl_table_get(&resource->anchors, fragment);
    if (anchor && !is_pointer && bl_table_get(&resource->dynamic_anchors, fragment))
        *anchor = fragment;
    /* The other file may yet gain it. */
    const char *code = strcmp(resource->path, node->resource->path) == 0 ? "bad-schema" : "missing-file";
    return found ? found
                 : bl_schema_fail(c, node->resource, code, ref, "\"%.200s\" leads to nothing in \"%s\".", ref->text,
                                  resource->path);
}

/** Counts the nodes that apply to the same value as this one. A `$dynamicRef` is left to the validator's own limits. */
static int weigh(bl_schema_compiler *c, bl_schema_node *node, int depth) {
    if (!node || has_stopped(c) || node->weight > 0)
        return node && node->weight > 0 ? node->weight : 0;
    if (node->weight < 0 || depth > LONGEST_CHAIN) {
        bl_schema_fail(
            c, node->resource, node->weight ? "schema-loop" : "limit", node->source,
            node->weight
                ? "This schema refers to itself without going into a member or an item, so a check would never end."
                : "Too many references lead one to another here.");
        return 0;
    }
    node->weight = -1;
    bl_schema_node *single[] = {node->target,      node->dynamic_anchor ? NULL : node->dynamic_target,
                                node->negated,     node->condition,
                                node->consequence, node->alternative};
    const bl_schema_nodes lists[] = {{single, BL_COUNT(single)}, node->all_of, node->any_of, node->one_of};
    int weight = 1;
    for (int i = 0; i < BL_COUNT(lists); i++)
        for (int k = 0; k < lists[i].count && weight <= MOST_WEIGHT; k++)
            weight += weigh(c, lists[i].items[k], depth + 1);
    for (int i = 0; i < node->dependents.count && weight <= MOST_WEIGHT; i++)
        weight += weigh(c, node->dependents.items[i].node, depth + 1);
    if (weight > MOST_WEIGHT)
        bl_schema_fail(c, node->resource, "limit", node->source,
                       "This schema's references multiply into more than %d checks of one value.", MOST_WEIGHT);
    node->has_applicators = weight > 1 || node->dynamic_target || node->dependents.count;
    return node->weight = weight;
}

bl_schema *bl_schema_compile(bl_arena *arena, const bl_schema_options *options) {
    bl_schema *schema = bl_arena_take(arena, 1, sizeof *schema);
    if (!schema)
        return NULL;
    schema->regex = options->regex;
    bl_schema_compiler c = {arena, options, schema, {arena}, {arena}};
    add_file(&c, options->path, options->root, options->draft);
    /* Following a reference may add nodes. */
    for (int i = 0; i < c.nodes.count && !has_stopped(&c); i++) {
        bl_schema_node *node = c.nodes.items[i];
        node->target = follow(&c, node, node->ref, NULL);
        node->dynamic_target = follow(&c, node, node->dynamic_ref, &node->dynamic_anchor);
    }
    for (int i = 0; i < c.nodes.count; i++)
        weigh(&c, c.nodes.items[i], 0);
    if (arena->failed) {
        bl_schema_release(schema);
        return NULL;
    }
    schema->root = schema->fault.code ? NULL : c.nodes.items[0];
    return schema;
}

void bl_schema_release(const bl_schema *schema) {
    for (int i = 0; schema && i < schema->regex_count; i++)
        schema->regex->destroy(schema->regexes[i]);
}
