#include "data/documents/examine.h"

#include "base/limits.h"
#include "base/path.h"
#include "data/documents/kind_table.h"

#include <string.h>

static bool is_gltf(const char *path) {
    return bl_text_ends_with_ignoring_case(path, ".gltf");
}

bool bl_path_is_examined(const char *path) {
    return bl_path_may_be_document(path) || is_gltf(path);
}

static bl_document *read_listed(bl_files *files, const bl_listing *file, const bl_kind *kind) {
    const char *bytes =
        file && file->size <= files->limits.document ? bl_files_read_all(files, file, files->arena) : NULL;
    bl_document_options options = {file ? file->path : NULL, kind, files->limits, files->arena->allocator};
    bl_document *document = bytes ? bl_document_read_among(bytes, file->size, &options, files->source) : NULL;
    if (document && is_gltf(file->path)) {
        const char *text = bl_arena_copy(&document->arena, bytes, file->size);
        if (text)
            bl_json_read_within(&document->json, text, file->size, &files->limits);
    }
    return document;
}

/** The buffers and pictures that lie outside a .gltf file. */
static void follow_uris(bl_document *document, const bl_source *source) {
    static const char *const lists[] = {"buffers", "images"};
    bl_reader reader = {&document->json, .path = document->path, .files = &document->files, .document = document};
    document->files.source = source;
    for (int i = 0; i < BL_COUNT(lists); i++)
        BL_JSON_EACH (item, bl_json_member(document->json.root, lists[i]))
            bl_refer_to_uri(&reader, bl_json_member(item, "uri"));
    document->files.source = NULL;
    /* A damaged model is stored all the same. The documents that use it report that they cannot. */
    for (int i = 0; i < document->json.diagnostic_count; i++)
        document->json.diagnostics[i].severity = BL_WARNING;
    document->json.error_count = 0;
}

static bl_examined examine(bl_files *files, const bl_document_options *options) {
    bool is_side = bl_path_is_side_file(options->path);
    const bl_listing *file = bl_files_at(files, options->path);
    bl_document *owner = file && is_side ? read_listed(files, bl_files_owner(files, options->path), NULL) : NULL;
    if (owner && owner->side_path)
        return (bl_examined){owner, &owner->side};
    bl_document *document = read_listed(files, file, options->kind);
    if (document && is_gltf(options->path))
        follow_uris(document, files->source);
    if (document && is_side && !(owner && owner->json.error_count) &&
        !bl_check_model_side_file(files, options->path, &document->json))
        bl_report(&document->json, BL_WARNING, "no-owner", NULL,
                  "No document or model beside this side file has its stem and uses one, so it does nothing.");
    bl_document_destroy(owner);
    return (bl_examined){document, document ? &document->json : NULL};
}

bl_examined bl_examine(const bl_source *source, const bl_document_options *options) {
    bl_arena scratch = {.allocator = options->allocator};
    bl_files files = {source, &scratch, bl_limits_resolve(&options->limits)};
    bl_examined result = examine(&files, options);
    if (result.document) {
        bl_files_inherit(&result.document->files, files.needs);
        bl_diagnostics_finish(&result.document->json);
    }
    if (result.document && (scratch.failed || result.document->arena.failed)) {
        bl_document_destroy(result.document);
        result = (bl_examined){0};
    }
    bl_arena_free(&scratch);
    return result;
}

bool bl_examined_uses(bl_examined file, const bl_reference *reference) {
    return reference->json == file.json && !reference->is_weak &&
           !bl_text_equal(reference->target, file.document->path);
}
