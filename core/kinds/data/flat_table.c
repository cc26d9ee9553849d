#include "kinds/data/flat_table.h"

#include "data/sheets/csv.h"
#include "kinds/data/kind.h"
#include "schema/outline.h"
#include "schema/values.h"
#include "json/writer.h"

#include <string.h>

enum { MOST_COLUMNS = 500 };

typedef struct flattening {
    bl_arena *arena;
    bl_flat_table *table;
    bl_field *fields;
    int budget;
} flattening;

static const char *const *choices_of(bl_arena *arena, const bl_outline *outline, unsigned types) {
    static const char *const flags[] = {"true", "false", NULL};
    if (types != BL_JSON_STRING || !outline->choice_count)
        return types == BL_TYPE_BOOLEAN ? flags : NULL;
    /* A sheet takes a choice in any letter case, which would confuse two that differ in no other way. */
    const char **texts =
        outline->choice_count <= 200 ? bl_arena_take(arena, (size_t)outline->choice_count + 1, sizeof *texts) : NULL;
    for (int i = 0, count = 0; texts && i < outline->choice_count; i++) {
        for (int k = 0; k < count && outline->choices[i]->text; k++)
            if (bl_csv_names_match(texts[k], outline->choices[i]->text))
                return NULL;
        if (outline->choices[i]->text)
            texts[count++] = outline->choices[i]->text;
    }
    return texts;
}

static void add_column(flattening *f, bl_flat_column column, const bl_outline *outline) {
    bl_shape *shape = &f->table->shape;
    const char *name = column.keys[0];
    for (int i = 1; i < column.depth; i++)
        name = bl_arena_print(f->arena, "%s.%s", name, column.keys[i]);
    bool is_taken = bl_names_find(BL_NAMES(f->fields, shape->field_count, name), name) >= 0;
    if (shape->field_count == MOST_COLUMNS || is_taken || !*name || *name == '#')
        return;
    unsigned types = column.types & ~(unsigned)BL_JSON_NULL;
    const char *const *choices = choices_of(f->arena, outline, types);
    bool is_numeric = types && !(types & ~(unsigned)(BL_JSON_NUMBER | BL_TYPE_INTEGER));
    f->fields[shape->field_count] = (bl_field){name,
                                               is_numeric ? BL_NUMBER
                                               : choices  ? BL_CHOICE
                                                          : BL_TEXT,
                                               .choices = choices};
    f->table->columns[shape->field_count++] = column;
}

/** The types that the rows have in a column, for one of which the schema doesn't say. */
static unsigned types_in_rows(const flattening *f, const bl_flat_column *column) {
    unsigned types = 0;
    BL_JSON_EACH (row, f->table->rows.container) {
        const bl_json_value *value = bl_json_follow(row, column->keys, column->depth);
        types |= bl_json_is(value, BL_TYPE_BOOLEAN) ? BL_TYPE_BOOLEAN : bl_json_type_of(value);
    }
    return types & ~(unsigned)BL_JSON_NULL ? types : BL_ANY_TYPE;
}

static void add_members(flattening *f, bl_flat_column outer, const bl_outline *outline);

static void add_member(flattening *f, bl_flat_column column, bl_schema_member member) {
    if (f->table->shape.field_count == MOST_COLUMNS || (f->budget -= 100) <= 0)
        return;
    bl_outline outline = bl_outline_of(f->arena, member.node, &f->budget);
    column.keys[column.depth++] = member.key;
    column.is_required = member.is_required;
    column.types = outline.types == BL_ANY_TYPE ? types_in_rows(f, &column) : outline.types;
    if (column.depth == 1 && bl_text_equal(member.key, f->table->rows.key_field))
        f->table->has_numeric_keys = !(column.types & BL_JSON_STRING);
    else if (column.types == BL_JSON_OBJECT && column.depth < BL_DEEPEST_FLAT_COLUMN && outline.properties.count)
        add_members(f, column, &outline);
    else if (column.types)
        add_column(f, column, &outline);
}

/** Those that the schema names, and then any others that the rows have. */
static void add_members(flattening *f, bl_flat_column outer, const bl_outline *outline) {
    bl_table seen = {f->arena};
    for (int i = 0; i < outline->properties.count; i++) {
        bl_table_put(&seen, outline->properties.items[i].key, f);
        add_member(f, outer, outline->properties.items[i]);
    }
    BL_JSON_EACH (row, f->table->rows.container) {
        const bl_json_value *object = bl_json_follow(row, outer.keys, outer.depth);
        BL_JSON_EACH (member, bl_json_is(object, BL_JSON_OBJECT) ? object : NULL)
            if (!bl_table_claim(&seen, member->key, f))
                add_member(f, outer, (bl_schema_member){member->key, (bl_schema_node *)outline->others});
    }
}

static void write_cell(bl_buffer *out, const bl_field *field, const bl_json_value *value) {
    if (!value || value->type == BL_JSON_NULL)
        return;
    if (value->type == BL_JSON_STRING || (value->type == BL_JSON_NUMBER && field->type == BL_NUMBER)) {
        bl_json_write_plain(out, field->name, value);
        return;
    }
    bl_buffer text = {.allocator = out->allocator};
    bl_json_write_plain(&text, NULL, value);
    bl_write_text(out, field->name, bl_buffer_text(&text));
    out->failed |= text.failed;
    bl_buffer_free(&text);
}

/** Rows that can't be told apart by a key of their own go by their numbers, from 1. */
static void index_rows(bl_arena *arena, bl_flat_table *table) {
    table->by_key = (bl_table){arena};
    const char *field = table->rows.key_field;
    BL_JSON_EACH (row, table->rows.container) {
        const char *key =
            row->key || field ? bl_row_key(arena, row, field) : bl_arena_print(arena, "%d", (int)row->index + 1);
        if (!bl_is_row(row) || (key && !bl_table_claim(&table->by_key, key, row)) || !field)
            continue;
        table->rows.key_field = NULL;
        index_rows(arena, table);
        return;
    }
}

static const char *write_rows(bl_arena *arena, const bl_flat_table *table) {
    bl_buffer out = {.allocator = arena->allocator};
    bl_write_object(&out, NULL);
    BL_JSON_EACH (row, table->rows.container) {
        if (!bl_is_row(row))
            continue;
        const char *field = table->rows.key_field;
        bl_write_object(&out, row->key || field ? bl_row_key(arena, row, field)
                                                : bl_arena_print(arena, "%d", (int)row->index + 1));
        for (int i = 0; i < table->shape.field_count; i++)
            write_cell(&out, &table->shape.fields[i],
                       bl_json_follow(row, table->columns[i].keys, table->columns[i].depth));
        bl_write_object_end(&out);
    }
    bl_write_object_end(&out);
    return bl_buffer_keep(&out, arena);
}

static const char *key_heading(bl_arena *arena, const bl_flat_table *table) {
    const char *heading = table->rows.key_field                          ? table->rows.key_field
                          : table->rows.container->type == BL_JSON_ARRAY ? "row"
                                                                         : "key";
    for (int i = 0; i < table->shape.field_count && !table->rows.key_field; i++)
        if (bl_csv_names_match(heading, table->shape.fields[i].name))
            heading = bl_arena_print(arena, "%s of row", heading);
    return heading;
}

bl_flat_table *bl_flat_table_make(bl_call *call) {
    bl_arena *arena = call->request->json->arena;
    const bl_data *data = call->document->reading.content;
    flattening f = {arena, bl_arena_take(arena, 1, sizeof *f.table),
                    bl_arena_take(arena, MOST_COLUMNS, sizeof *f.fields), BL_OUTLINE_BUDGET};
    bl_flat_column *columns = bl_arena_take(arena, MOST_COLUMNS, sizeof *columns);
    bl_rows rows = bl_rows_find(arena, data->root, data->schema);
    bool is_table = rows.container;
    BL_JSON_EACH (row, rows.container)
        is_table &= row->type == BL_JSON_OBJECT || !bl_is_row(row);
    if (!is_table)
        call->failure = "This file is no table. A table is a list of objects or an object of objects, at the top or as "
                        "the only such member there.";
    if (!is_table || arena->failed)
        return NULL;
    bl_flat_table *table = f.table;
    table->rows = rows;
    table->columns = columns;
    table->shape = (bl_shape){"row", .fields = f.fields};
    index_rows(arena, table);
    bl_outline outline = bl_outline_of(arena, rows.row, &f.budget);
    add_members(&f, (bl_flat_column){0}, &outline);
    table->kind = (bl_kind){
        .name = bl_data_kind.name, .noun = "table", .shape = &table->shape, .sheet_key = key_heading(arena, table)};
    table->document.kind = &table->kind;
    table->document.path = call->document->path;
    table->document.json.arena = arena;
    const char *text = write_rows(arena, table);
    return bl_json_read(&table->document.json, text, strlen(text), 0) ? table : NULL;
}
