/* The route `outline`: a data file's schema as an editor needs it, with every reference followed. */
#include "schema/outline.h"
#include "data/documents/document.h"
#include "kinds/data/kind.h"
#include "kinds/data/tables.h"
#include "schema/values.h"
#include "json/writer.h"

#include <math.h>
#include <stdio.h>

/* A value beyond these is edited as plain JSON. */
enum { MOST_NODES = 5000 };

typedef struct outlining {
    bl_arena *arena;
    bl_buffer *out;
    const bl_schema_node **nodes; /**< Those that have been given an index. */
    int count;
    bl_table places; /**< By a node's address: its place in `nodes`. */
    int budget;
} outlining;

/** Writes the node's index, and has the node itself written later. */
static void write_index(outlining *o, const char *key, const bl_schema_node *node) {
    char address[32];
    snprintf(address, sizeof address, "%p", (const void *)node);
    const bl_schema_node **place = bl_table_get(&o->places, address);
    if (!place && node && o->count < MOST_NODES) {
        *(place = &o->nodes[o->count++]) = node;
        bl_table_put(&o->places, bl_arena_copy_text(o->arena, address), place);
    }
    if (place)
        bl_write_integer(o->out, key, place - o->nodes);
}

static void write_bound(bl_buffer *out, const char *key, double bound) {
    if (isfinite(bound))
        bl_write_number(out, key, bound);
}

static void write_node(outlining *o, const bl_schema_node *node) {
    bl_outline outline = bl_outline_of(o->arena, node, &o->budget);
    bl_buffer *out = o->out;
    bl_write_object(out, NULL);
    bl_write_array(out, "types");
    for (const bl_schema_type *type = bl_schema_types; type->name; type++)
        if (outline.types & type->bits)
            bl_write_text(out, NULL, type->name);
    bl_write_array_end(out);
    bl_write_optional_text(out, "title", bl_json_as_text(outline.title));
    bl_write_optional_text(out, "description", bl_json_as_text(outline.description));
    if (outline.fallback)
        bl_json_write_plain(out, "default", outline.fallback);
    bl_write_array(out, "choices");
    for (int i = 0; i < outline.choice_count; i++)
        bl_json_write_plain(out, NULL, outline.choices[i]);
    bl_write_array_end(out);
    write_bound(out, "minimum", outline.number.least);
    write_bound(out, "maximum", outline.number.most);
    write_bound(out, "exclusiveMinimum", outline.open_number.least);
    write_bound(out, "exclusiveMaximum", outline.open_number.most);
    bl_write_array(out, "properties");
    for (int i = 0; i < outline.properties.count; i++) {
        bl_write_object(out, NULL);
        bl_write_text(out, "key", outline.properties.items[i].key);
        bl_write_flag(out, "required", outline.properties.items[i].is_required);
        write_index(o, "node", outline.properties.items[i].node);
        bl_write_object_end(out);
    }
    bl_write_array_end(out);
    write_index(o, "items", outline.items);
    write_index(o, "others", outline.others);
    write_index(o, "keys", outline.keys);
    if (outline.link >= 0)
        bl_write_integer(out, "link", outline.link);
    bl_write_object_end(out);
}

static void write_link(bl_call *call, bl_files *files, bl_schema_place link) {
    bl_buffer *out = call->reply;
    const char *fault;
    const bl_table_keys *table = link.value->text || !files->source ? NULL
                                                                    : bl_table_open(files, link, call->document->path,
                                                                                    call->document->json.root, &fault);
    bl_write_object(out, NULL);
    bl_write_text(out, "to", link.value->text ? link.value->text : "row");
    bl_write_optional_text(out, "table", table ? table->path : NULL);
    bl_write_array(out, "keys");
    BL_JSON_EACH (row, table ? table->container : NULL)
        bl_write_optional_text(out, NULL, bl_is_row(row) ? bl_row_key(files->arena, row, table->key_field) : NULL);
    bl_write_array_end(out);
    bl_write_object_end(out);
}

bl_outcome bl_data_get_outline(bl_call *call) {
    bl_arena *arena = call->request->json->arena;
    bl_buffer *out = call->reply;
    const bl_data *data = call->document->reading.content;
    bl_rows rows = bl_rows_find(arena, data->root, data->schema);
    outlining o = {arena, out, bl_arena_take(arena, MOST_NODES, sizeof(bl_schema_node *)), .places = {arena},
                   .budget = BL_OUTLINE_BUDGET};
    bl_files files = {call->source, arena, call->request->limits};
    out->limit = call->request->limits.reply;
    bl_write_object(out, NULL);
    bl_write_text(out, "schema", data->schema_path);
    bl_write_text(out, "rows", rows.container ? bl_json_pointer(arena, rows.container) : NULL);
    bl_write_text(out, "key", rows.key_field);
    if (o.nodes && data->schema) {
        write_index(&o, "root", data->schema->root);
        write_index(&o, "row", rows.row);
    }
    bl_write_array(out, "nodes");
    for (int i = 0; i < o.count && !out->failed; i++)
        write_node(&o, o.nodes[i]);
    bl_write_array_end(out);
    bl_write_array(out, "links");
    for (int i = 0; data->schema && i < data->schema->link_count && !out->failed; i++)
        write_link(call, &files, data->schema->links[i]);
    bl_write_array_end(out);
    bl_write_object_end(out);
    bl_files_let_go(&files);
    out->failed |= arena->failed;
    return bl_call_end(call, "Split the schema.");
}
