#include "kinds/data/kind.h"

#include "base/path.h"
#include "data/documents/document.h"
#include "data/sheets/sheet.h"
#include "kinds/data/rows.h"
#include "schema/uri.h"

#include <backlot/data.h>

#include <string.h>

static const bl_checker *checker_of(const bl_reader *reader) {
    return reader->files ? reader->files->source->checker : NULL;
}

/** A tool's own settings often name a schema in its installed package, which no project has. */
const bl_json_value *bl_data_declaration(const bl_json_value *root) {
    const bl_json_value *declaration = bl_json_member(root, "$schema");
    const char *path = bl_json_as_text(declaration);
    return !bl_text_is_blank(path) && *path != '/' && !bl_uri_has_scheme(path) && !strstr(path, "node_modules/")
               ? declaration
               : NULL;
}

static bool is_data(const char *path, const bl_json_value *root) {
    return bl_data_declaration(root) && !bl_text_ends_with_ignoring_case(path, BL_SCHEMA_ENDING);
}

static bl_reading read_data(bl_reader *reader) {
    bl_data *data = bl_reader_take(reader, 1, sizeof *data);
    if (!data)
        return (bl_reading){0};
    data->root = reader->json->root;
    if (checker_of(reader) && reader->document->is_json)
        checker_of(reader)->check_data(reader, data);
    bl_rows rows = bl_rows_find(reader->json->arena, data->root, data->schema);
    return (bl_reading){data, NULL,
                        bl_counted(reader->json->arena, bl_rows_count(rows.container ? rows.container : data->root),
                                   rows.container ? "row" : "value")};
}

const bl_json_value *bl_document_data(const bl_document *document) {
    const bl_data *data = bl_document_content(document, &bl_data_kind);
    return data ? data->root : NULL;
}

static const bl_operation operations[] = {
    {"GET", "outline", BL_FOR_TOOLS(bl_data_get_outline), .reads_files = true, .takes_invalid = true},
    {"GET", "csv", BL_FOR_TOOLS(bl_data_export_sheet), .media_type = BL_CSV_TYPE},
};

static const bl_operation edits[] = {
    {"PATCH", "csv", bl_data_update_from_sheet, .media_type = BL_CSV_TYPE},
    {"PUT", "csv", bl_data_replace_from_sheet, .media_type = BL_CSV_TYPE},
};

static const bl_merge_rule merge_rules[] = {{BL_ANY_KEY, .identities = {"id", "key", "name"}}, {0}};

const bl_kind bl_data_kind = {
    .name = "data",
    .noun = "data file",
    .extension = ".json",
    .folder = "data",
    .merge_rules = merge_rules,
    .recognises = is_data,
    .read = read_data,
    .operations = operations,
    .operation_count = BL_COUNT(operations),
    .edits = BL_FOR_TOOLS(edits),
    .edit_count = BL_COUNT(edits),
    .is_declared = true,
};

static bool is_schema(const char *path, const bl_json_value *root) {
    const bl_json_value *draft = bl_json_member(root, "$schema");
    return draft ? bl_draft_named(bl_json_as_text(draft)) != BL_UNKNOWN_DRAFT
                 : bl_text_ends_with_ignoring_case(path, BL_SCHEMA_ENDING);
}

static bl_reading read_schema(bl_reader *reader) {
    if (checker_of(reader) && reader->document->is_json)
        checker_of(reader)->check_schema(reader);
    const char *title = bl_json_text(reader->json->root, "title");
    return (bl_reading){reader->json->root, NULL, title && strlen(title) <= 80 ? title : "JSON Schema"};
}

const bl_kind bl_schemas_kind = {
    .name = "schemas",
    .noun = "schema",
    .extension = ".json",
    .folder = "schemas",
    .recognises = is_schema,
    .read = read_schema,
    .is_for_tools = true,
    .is_declared = true,
    .governs_others = true,
};
