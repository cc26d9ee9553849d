/* A library whose files stay in the page's own memory, and are downloaded only once a document needs them. */
#include "data/library/library.h"
#include "data/documents/document.h"
#include "engines/web/editor/editor.h"
#include "engines/web/flat/project.h"
#include "json/diagnostics.h"
#include "json/patch.h"

#include <string.h>

/** Returns false when the page has yet to download the file. It then does, and changes the library again. */
#ifdef __wasm__
__attribute__((import_module("host"), import_name("read_page_file")))
#endif
bool read_page_file(const char *path, size_t offset, size_t size, void *out);

enum { CACHE_BUDGET = 128 << 20 };

/** One handle stands for each version in turn. */
typedef struct page_library {
    bl_library *newest;
    bl_cache cache; /**< For recordings, which a library leaves unread. Their clips would be read for each question. */
} page_library;

static void destroy(void *object) {
    bl_library_destroy(((page_library *)object)->newest);
    bl_cache_clear(&((page_library *)object)->cache);
    bl_free(NULL, object);
}

static const bl_library *library_of(const void *object) {
    return ((const page_library *)object)->newest;
}

static const bl_flat_type page_library_type = {"library", destroy, library_of};

bool bl_page_read_json(bl_flat *flat, bl_json *json, const char *text) {
    if (bl_json_read(json, text, strlen(text), BL_PAGE_LIMITS.nesting))
        return true;
    const bl_diagnostic *error = bl_diagnostics_first(json, BL_ERROR);
    if (error)
        bl_flat_fail(flat, BL_STATUS_INVALID, "%s", error->message);
    else
        bl_flat_lack_memory(flat);
    return false;
}

BL_FLAT bl_handle bl_page_create_library(bl_flat *flat) {
    page_library *made = bl_allocate(NULL, 1, sizeof *made);
    if (made && (made->newest = bl_library_create(&(bl_library_options){BL_PAGE_LIMITS})) == NULL) {
        destroy(made);
        made = NULL;
    }
    return bl_flat_add(flat, &page_library_type, made);
}

static bool fetch(void *context, const char *path, size_t offset, size_t size, void *out) {
    (void)context;
    return read_page_file(path, offset, size, out);
}

static bl_library *change(const bl_library *old, const bl_json_value *list, bl_arena *arena) {
    bl_file *inside = bl_arena_take(arena, (size_t)bl_json_count(list), sizeof *inside);
    bl_outside_file *outside = bl_arena_take(arena, (size_t)bl_json_count(list), sizeof *outside);
    int inside_count = 0, outside_count = 0;
    BL_JSON_EACH (item, inside && outside ? list : NULL) {
        const char *path = bl_json_text(item, "path"), *kind = bl_json_text(item, "kind");
        double given = bl_json_number(item, "size", -1);
        size_t size = given > 0 ? (size_t)given : 0;
        char *bytes = kind ? bl_arena_take(arena, size + 1, 1) : NULL;
        if (bytes && read_page_file(path, 0, size, bytes))
            inside[inside_count++] = (bl_file){path, bytes, size, bl_kind_named(kind)};
        else if (given < 0)
            inside[inside_count++] = (bl_file){path};
        else
            outside[outside_count++] = (bl_outside_file){path, size, path, fetch};
    }
    return arena->failed ? NULL : bl_library_change_outside(old, inside, inside_count, outside, outside_count);
}

/**
 * `changes` is a list of `{path, size, kind}`. A file with no size is removed, and one with a kind is read as a
 * document now. Documents that lacked a file's bytes are read again.
 */
BL_FLAT int bl_page_change_library(bl_flat *flat, bl_handle handle, const char *changes) {
    page_library *library = bl_flat_get(flat, &page_library_type, handle);
    bl_arena arena = {0};
    bl_json json = {.arena = &arena};
    bool is_read = library && bl_page_read_json(flat, &json, changes);
    bl_library *changed = is_read ? change(library->newest, json.root, &arena) : NULL;
    bl_arena_free(&arena);
    if (!changed)
        return is_read ? bl_flat_lack_memory(flat) : bl_flat_failure(flat);
    bl_library_destroy(library->newest);
    library->newest = changed;
    return 0;
}

/** Returns NULL with the failure set. The caller destroys the result. */
static bl_document *open_document(bl_flat *flat, page_library *library, const char *path) {
    const bl_document *read = bl_library_document(library->newest, path);
    if (read)
        return bl_document_hold(read);
    bl_buffer bytes = {0};
    bl_error error;
    bl_source source = bl_library_source(library->newest);
    library->cache.budget = CACHE_BUDGET;
    source.cache = &library->cache;
    bl_document_options options = {path, .limits = BL_PAGE_LIMITS};
    bl_document *document = NULL;
    if (bl_library_read_file(library->newest, path, &bytes, &error) != BL_STATUS_OK)
        bl_flat_fail_with(flat, &error);
    else if ((document = bl_document_read_among(bl_buffer_text(&bytes), bytes.size, &options, &source)) == NULL)
        bl_flat_lack_memory(flat);
    bl_buffer_free(&bytes);
    return document;
}

/** bl_flat_run() on the document at `path`. For one with errors, it fails with the first. */
BL_FLAT int bl_page_ask(bl_flat *flat, bl_handle handle, const char *path, const char *route, const char *query,
                        const char *body) {
    page_library *library = bl_flat_get(flat, &page_library_type, handle);
    bl_document *document = library ? open_document(flat, library, path) : NULL;
    if (!document)
        return bl_flat_failure(flat);
    const bl_diagnostic *error = bl_diagnostics_first(&document->json, BL_ERROR);
    int result = document->kind && bl_document_is_valid(document)
                     ? bl_flat_run(flat, library->newest, document, route, query, body)
                     : bl_flat_fail(flat, BL_STATUS_INVALID, "Mend the document's errors first. %s",
                                    error ? error->message : "");
    bl_document_destroy(document);
    return result;
}

/** Replies with `text` after a JSON Patch, as the server would save it. */
BL_FLAT int bl_page_patch(bl_flat *flat, const char *text, const char *operations) {
    bl_arena arena = {0};
    bl_json document = {.arena = &arena}, patch = {.arena = &arena};
    int result;
    if (!bl_page_read_json(flat, &document, text) || !bl_page_read_json(flat, &patch, operations))
        result = bl_flat_failure(flat);
    else if (bl_patch_apply(&document, &patch, BL_JSON_PATCH, &BL_PAGE_LIMITS, bl_flat_start_reply(flat)) !=
             BL_PATCH_APPLIED)
        result = bl_flat_fail(flat, BL_STATUS_INVALID, "The edits don't fit the document's text.");
    else
        result = bl_flat_end_reply(flat);
    bl_arena_free(&arena);
    return result;
}
