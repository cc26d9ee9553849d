#include "kinds/data/links.h"

#include "data/documents/document.h"
#include "kinds/data/tables.h"

#include <string.h>

/** One of the schema's links. A table's rows name the same few things again and again, so each is looked up once. */
typedef struct link {
    bl_schema_place place;
    bl_table followed; /**< By text: the reference that it gave. */
    bool is_opened;
    const bl_table_keys *table;
} link;

static void follow_to_row(bl_reader *reader, link *l, const bl_json_value *value, const char *key) {
    bl_arena *arena = reader->json->arena;
    if (!l->is_opened) {
        const char *fault;
        l->table = bl_table_open(reader->files, l->place, reader->path, reader->json->root, &fault);
        l->is_opened = true;
        if (!l->table)
            bl_report(reader->json, BL_WARNING, "missing-file", value, "The table \"%.200s\" can't be used. %s",
                      bl_json_text(l->place.value, "table"), fault);
    }
    const bl_json_value *row = l->table ? bl_table_get(&l->table->rows, key) : NULL;
    if (row)
        bl_refer_as(reader,
                    (bl_reference){reader->json, value, "", l->table->path, BL_BY_PART,
                                   .part = bl_json_pointer(arena, bl_row_key_holder(row, l->table->key_field))});
    else if (l->table)
        bl_report(reader->json, BL_WARNING, "unknown-row", value, "\"%s\" has no row \"%.80s\".", l->table->path, key);
}

static void follow_to_file(bl_reader *reader, const char *noun, const bl_json_value *value) {
    const bl_kind *kind = bl_kind_named(strcmp(noun, "weapon") == 0  ? "weapons"
                                        : strcmp(noun, "graph") == 0 ? "graphs"
                                                                     : "");
    if (kind && value->text && !bl_text_ends_with_ignoring_case(value->text, kind->extension))
        bl_refer_to_document(reader, value, kind);
    else
        bl_refer_to_path(reader, value, noun);
}

/** A text in the place of a member's key, for the functions that follow a value. */
static const bl_json_value *key_as_value(bl_arena *arena, const bl_json_value *member) {
    bl_json_value *key = bl_arena_take(arena, 1, sizeof *key);
    if (key)
        *key = (bl_json_value){.key = member->key,
                               .text = member->key,
                               .parent = member->parent,
                               .type = BL_JSON_STRING,
                               .key_start = member->key_start,
                               .start = member->key_start,
                               .end = member->start};
    return key;
}

static void follow(bl_reader *reader, link *l, bl_linked_value linked) {
    bl_document *document = reader->document;
    bl_arena *arena = &document->arena;
    const bl_json_value *value = linked.is_key ? key_as_value(arena, linked.value) : linked.value;
    const char *text = bl_key_text(arena, value);
    if (bl_text_is_blank(text))
        return;
    const bl_reference *known = bl_table_get(&l->followed, text);
    int count = document->reference_count, diagnostic_count = reader->json->diagnostic_count;
    if (known)
        bl_refer_as(reader, *known);
    else if (l->place.value->type == BL_JSON_OBJECT)
        follow_to_row(reader, l, value, text);
    else
        follow_to_file(reader, l->place.value->text, value);
    if (document->reference_count == count)
        return;
    bl_reference *reference = &document->references[count];
    reference->value = linked.value;
    reference->is_key = linked.is_key;
    /* The arena keeps an array that has been outgrown, so this pointer lasts. */
    if (!known && reader->json->diagnostic_count == diagnostic_count)
        bl_table_put(&l->followed, text, reference);
}

void bl_data_follow_links(bl_reader *reader, const bl_schema *schema, const bl_validation *validation) {
    bl_arena *arena = reader->json->arena;
    link *links = bl_reader_take(reader, schema->link_count, sizeof *links);
    for (int i = 0; links && i < schema->link_count; i++)
        links[i] = (link){schema->links[i], {arena}};
    for (int i = 0; links && !arena->failed && i < validation->linked_count; i++)
        follow(reader, &links[validation->linked[i].link], validation->linked[i]);
}
