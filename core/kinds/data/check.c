/* Checking a data file against its schema, and a schema by itself. */
#include "data/documents/document.h"
#include "kinds/data/kind.h"
#include "kinds/data/links.h"
#include "kinds/data/rows.h"
#include "kinds/settings/kind.h"

#include <string.h>

static const bl_json_value *load_file(void *context, const char *path) {
    bl_files *files = context;
    const bl_listing *file = bl_files_at(files, path);
    bl_json json = {files->arena, .syntax = &bl_commented_json};
    return file && file->size <= files->limits.document && bl_files_read_json(files, file, &json) ? json.root : NULL;
}

static const bl_schema *compile(bl_files *files, const char *path, const bl_json_value *root) {
    return bl_schema_compile(files->arena, &(bl_schema_options){path, root, BL_EITHER_DRAFT,
                                                                files->source->checker->regex, load_file, files});
}

static const void *read_schema(bl_opening *opening) {
    const bl_json_value *root = load_file(opening->files, opening->file->path);
    return root ? compile(opening->files, opening->file->path, root) : bl_opening_fail(opening, "It is not JSON.");
}

static void release_schema(const void *schema) {
    bl_schema_release(schema);
}

static const bl_format schema_format = {"schema", read_schema, release_schema};

/** A file that is missing may yet come, and one of another draft may be some other tool's. Neither refuses a write. */
static void report_fault(bl_reader *reader, const bl_schema *schema, const bl_json_value *place) {
    bool is_missing = strcmp(schema->fault.code, "missing-file") == 0;
    bool is_own = strcmp(schema->fault.place.path, reader->path) == 0;
    bool is_mild = is_missing || (!is_own && strcmp(schema->fault.code, "unknown-draft") == 0);
    const char *code = is_mild && !is_missing ? "unusable-file" : schema->fault.code;
    if (is_own)
        bl_report(reader->json, is_mild ? BL_WARNING : BL_ERROR, code, schema->fault.place.value, "%s",
                  schema->fault.message);
    else
        bl_report(reader->json, is_mild ? BL_WARNING : BL_ERROR, code, place, "The schema \"%s#%s\" can't be used. %s",
                  schema->fault.place.path, bl_json_pointer(reader->json->arena, schema->fault.place.value),
                  schema->fault.message);
}

/** The settings come first, and then the file's own `$schema`. */
static const bl_listing *find_schema(bl_reader *reader, const bl_json_value *declaration) {
    const bl_settings *settings = bl_settings_open(reader->files);
    const bl_json_value *given = settings ? bl_path_map_find(&settings->schemas, reader->path) : NULL;
    if (!given)
        return bl_refer_to_uri(reader, declaration);
    const bl_listing *file = bl_files_resolve(reader->files, "", given->text, NULL);
    if (file)
        bl_refer(reader, reader->json->root, file->path, BL_BY_SETTINGS);
    else
        bl_report(reader->json, BL_WARNING, "missing-file", NULL, "The schema \"%.200s\" is not in the project.",
                  given->text);
    return file;
}

/** Games disagree on which of two equal keys counts, so the value that was checked might not be the one that is used.
 */
static void refuse_repeated_keys(bl_json *json) {
    for (int i = 0; i < json->diagnostic_count; i++) {
        bl_diagnostic *diagnostic = &json->diagnostics[i];
        if (diagnostic->severity == BL_ERROR || strcmp(diagnostic->code, "repeated-key") != 0)
            continue;
        diagnostic->severity = BL_ERROR;
        diagnostic->message = "This key is given twice, and games differ in which one counts. Remove one.";
        json->error_count++;
    }
}

/** Merges, sheets and references know a row by its key. A name is left alone, since it is often only a label. */
static void warn_of_repeated_rows(bl_json *json, bl_rows rows) {
    if (!rows.key_field || strcmp(rows.key_field, "name") == 0)
        return;
    bl_arena scratch = {.allocator = json->arena->allocator};
    bl_table seen = {&scratch};
    BL_JSON_EACH (row, rows.container) {
        const char *key = bl_row_key(&scratch, row, rows.key_field);
        if (key && bl_table_claim(&seen, key, row))
            bl_report(json, BL_WARNING, "repeated-key", bl_row_key_holder(row, rows.key_field),
                      "An earlier row has the %s \"%.80s\" too.", rows.key_field, key);
    }
    json->arena->failed |= scratch.failed;
    bl_arena_free(&scratch);
}

void bl_data_check(bl_reader *reader, bl_data *data) {
    bl_json *json = reader->json;
    bl_validation validation = {bl_data_declaration(data->root)};
    refuse_repeated_keys(json);
    const bl_listing *file = find_schema(reader, validation.ignored);
    const bl_schema *schema = bl_reader_open(reader, validation.ignored, file, &schema_format, NULL);
    if (schema && !schema->root)
        report_fault(reader, schema, validation.ignored);
    if (!schema || !schema->root)
        return;
    data->schema = schema;
    data->schema_path = file->path;
    bl_schema_validate(schema, json, data->root, &validation);
    if (validation.skipped_patterns)
        bl_report(json, BL_INFO, "unchecked-pattern", NULL,
                  "The schema's patterns are not checked on this system. The server checks them.");
    bl_data_follow_links(reader, schema, &validation);
    warn_of_repeated_rows(json, bl_rows_find(json->arena, data->root, schema));
}

void bl_schema_file_check(bl_reader *reader) {
    const bl_schema *schema = compile(reader->files, reader->path, reader->json->root);
    if (!schema)
        return;
    if (!schema->root)
        report_fault(reader, schema, NULL);
    for (const bl_schema_use *use = schema->uses; use && use < schema->uses + schema->use_count; use++) {
        const char *text = use->place.value->text;
        if (strcmp(use->place.path, reader->path) == 0)
            bl_refer_as(reader, (bl_reference){reader->json, use->place.value, text + strcspn(text, "#"), use->target,
                                               BL_BY_URI});
    }
    for (int i = 0; i < schema->link_count; i++) {
        const bl_json_value *table = bl_json_member(schema->links[i].value, "table");
        const char *fragment;
        if (table && *table->text != '#' && strcmp(schema->links[i].path, reader->path) == 0)
            bl_refer_to_fragment(reader, table, "table", &fragment);
    }
    bl_schema_release(schema);
}
