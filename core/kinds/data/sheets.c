/* A data file to and from CSV. The sheets of core/data work on its flat table, and their patch is carried over. */
#include "base/number.h"
#include "data/sheets/sheet.h"
#include "kinds/data/flat_table.h"
#include "kinds/data/kind.h"
#include "schema/node.h"
#include "schema/values.h"
#include "json/writer.h"

#include <string.h>

static bl_outcome run_flat(bl_call *call, const bl_flat_table *table, bl_outcome (*run)(bl_call *), bl_buffer *reply) {
    bl_call flat = *call;
    flat.document = &table->document;
    flat.reply = reply;
    bl_outcome outcome = run(&flat);
    call->failure = flat.failure;
    return outcome;
}

bl_outcome bl_data_export_sheet(bl_call *call) {
    const bl_flat_table *table = bl_flat_table_make(call);
    return table ? run_flat(call, table, bl_sheet_export, call->reply) : BL_REFUSED;
}

typedef struct carrying {
    bl_arena *arena;
    const bl_flat_table *table;
    bl_buffer *out;
    bl_table made; /**< The pointers of the objects that the patch has added so far. */
    const bl_json_value **removed;
    int removed_count;
} carrying;

/** A cell's text is JSON, unless its column takes text and it is no JSON of another type that the column takes. */
static void write_cell(carrying *c, const char *key, const bl_flat_column *column, const bl_json_value *cell) {
    bl_arena scratch = {.allocator = c->arena->allocator};
    bl_json json = {&scratch};
    bool may_be_json = cell->text && (column->types & ~(unsigned)(BL_JSON_STRING | BL_JSON_NULL));
    unsigned others =
        (column->types & BL_TYPE_INTEGER ? column->types | BL_JSON_NUMBER : column->types) & ~(unsigned)BL_JSON_STRING;
    bool is_json = may_be_json && bl_json_read(&json, cell->text, strlen(cell->text), 0) && (json.root->type & others);
    bl_json_write_plain(c->out, key, is_json ? json.root : cell);
    c->out->failed |= scratch.failed;
    bl_arena_free(&scratch);
}

static const char *pointer_to(const carrying *c, const char *start, const char *const *keys, int count) {
    bl_buffer pointer = {.allocator = c->arena->allocator};
    bl_buffer_add(&pointer, start);
    for (int i = 0; i < count; i++)
        bl_pointer_add_key(&pointer, keys[i]);
    return bl_buffer_keep(&pointer, c->arena);
}

static void add_row(carrying *c, const char *key, const bl_json_value *cells) {
    const bl_flat_table *table = c->table;
    const char *last = table->rows.container->type == BL_JSON_ARRAY ? "-" : key;
    bl_write_operation(c->out, "add", pointer_to(c, bl_json_pointer(c->arena, table->rows.container), &last, 1));
    bl_write_object(c->out, "value");
    double number;
    if (table->rows.key_field && table->has_numeric_keys && bl_number_parse(key, &number))
        bl_write_number(c->out, table->rows.key_field, number);
    else if (table->rows.key_field)
        bl_write_text(c->out, table->rows.key_field, key);
    const bl_flat_column *previous = NULL;
    int open = 0;
    for (int i = 0; i < table->shape.field_count; i++) {
        const bl_flat_column *column = &table->columns[i];
        const bl_json_value *cell = bl_json_member(cells, table->shape.fields[i].name);
        if (!cell)
            continue;
        int shared = 0;
        while (previous && shared < open && shared < column->depth - 1 &&
               strcmp(previous->keys[shared], column->keys[shared]) == 0)
            shared++;
        for (; open > shared; open--)
            bl_write_object_end(c->out);
        for (; open < column->depth - 1; open++)
            bl_write_object(c->out, column->keys[open]);
        write_cell(c, column->keys[open], column, cell);
        previous = column;
    }
    for (open += 2; open > 0; open--)
        bl_write_object_end(c->out);
}

/** `cell` is NULL for one that was cleared. A value that the schema requires is then null or empty, where it may be. */
static void set_cell(carrying *c, const bl_json_value *row, const bl_flat_column *column, const bl_json_value *cell) {
    const char *start = bl_json_pointer(c->arena, row);
    for (int depth = 1; cell && depth < column->depth; depth++) {
        const char *pointer = pointer_to(c, start, column->keys, depth);
        if (bl_json_is(bl_json_follow(row, column->keys, depth), BL_JSON_OBJECT) ||
            bl_table_claim(&c->made, pointer, c))
            continue;
        bl_write_operation(c->out, "add", pointer);
        bl_write_raw(c->out, "value", "{}", 2);
        bl_write_object_end(c->out);
    }
    bool stays = column->is_required && (column->types & (BL_JSON_NULL | BL_JSON_STRING));
    bl_write_operation(c->out, cell || stays ? "add" : "remove", pointer_to(c, start, column->keys, column->depth));
    if (cell)
        write_cell(c, "value", column, cell);
    else if (stays)
        bl_write_text(c->out, "value", column->types & BL_JSON_NULL ? NULL : "");
    bl_write_object_end(c->out);
}

/** Takes one key from a JSON Pointer. */
static const char *next_key(bl_arena *arena, const char **pointer) {
    char *key = bl_arena_take(arena, strcspn(++*pointer, "/") + 1, 1);
    for (char *out = key; key && **pointer && **pointer != '/'; ++*pointer)
        *out++ = (char)(**pointer != '~' ? **pointer : *++*pointer == '0' ? '~' : '/');
    return key;
}

static void carry_over(carrying *c, const bl_json_value *operation) {
    const bl_flat_table *table = c->table;
    const char *pointer = bl_json_text(operation, "path"), *key = next_key(c->arena, &pointer);
    const char *name = key && *pointer ? next_key(c->arena, &pointer) : NULL;
    const bl_json_value *value = bl_json_member(operation, "value"),
                        *row = key ? bl_table_get(&table->by_key, key) : NULL;
    int index = name ? bl_names_find(BL_NAMES(table->shape.fields, table->shape.field_count, name), name) : -1;
    const bl_json_value **removed =
        row && !name ? bl_arena_grow(c->arena, c->removed, c->removed_count, sizeof(bl_json_value *)) : NULL;
    if (row && index >= 0)
        set_cell(c, row, &table->columns[index], value);
    else if (key && !row)
        add_row(c, key, value);
    else if (removed)
        (c->removed = removed)[c->removed_count++] = row;
}

static bl_outcome import_sheet(bl_call *call, bl_outcome (*run)(bl_call *)) {
    bl_arena *arena = call->request->json->arena;
    const bl_flat_table *table = bl_flat_table_make(call);
    bl_buffer flat_patch = {.allocator = arena->allocator};
    bl_outcome outcome = table ? run_flat(call, table, run, &flat_patch) : BL_REFUSED;
    bl_json patch = {arena};
    if (outcome == BL_DONE && bl_json_read(&patch, bl_buffer_text(&flat_patch), flat_patch.size, 0)) {
        carrying c = {arena, table, call->reply, {arena}};
        bl_write_array(c.out, NULL);
        BL_JSON_EACH (operation, patch.root)
            carry_over(&c, operation);
        /* They came in the file's order. From the last, no removal moves a row that another has yet to find. */
        while (c.removed_count--) {
            bl_write_operation(c.out, "remove", bl_json_pointer(arena, c.removed[c.removed_count]));
            bl_write_object_end(c.out);
        }
        bl_write_array_end(c.out);
    }
    call->reply->failed |= arena->failed || (outcome == BL_DONE && flat_patch.failed);
    bl_buffer_free(&flat_patch);
    return outcome;
}

bl_outcome bl_data_update_from_sheet(bl_call *call) {
    return import_sheet(call, bl_sheet_update);
}

bl_outcome bl_data_replace_from_sheet(bl_call *call) {
    return import_sheet(call, bl_sheet_replace);
}
