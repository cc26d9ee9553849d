#include "cli/local.h"

#include "base/path.h"
#include "cli/surroundings.h"
#include "data/documents/kind_table.h"
#include "hosts/files/files.h"
#include "intake/checker.h"

#include <errno.h>
#include <string.h>

enum { BLOCK_SIZE = 64 << 10 };

/** Puts every syntax error in place of the one warning that a file of no kind gets. */
static void report_syntax_errors(bl_document *document, const bl_limits *limits) {
    document->json = (bl_json){.arena = &document->arena, .syntax = bl_kind_syntax(NULL)};
    bl_json_read(&document->json, document->current_text, document->current_size, limits->nesting);
    bl_diagnostics_finish(&document->json);
}

/** Reads it alone, but as the kind that its project's settings give it. */
static bl_document *read_as_ruled(const bl_buffer *bytes, bl_document_options options) {
    if (bl_kind_of_path(options.path) || !bl_path_may_be_document(options.path))
        return bl_document_read(bl_buffer_text(bytes), bytes->size, &options);
    bl_arena arena = {0};
    bl_surroundings around;
    bl_surroundings_find(&around, &arena, options.path, 0);
    bl_files files = {&around.source, &arena, options.limits};
    bl_ruling ruling = bl_kind_ruling(&files, around.path);
    bl_files_let_go(&files);
    /* Only the settings themselves can tell the reader that a file has no kind. */
    bool has_none = ruling.is_given && !ruling.kind;
    options.kind = ruling.is_given ? ruling.kind : bl_kind_of_path(around.path);
    options.path = has_none ? around.path : options.path;
    bl_document *document =
        bl_document_read_among(bl_buffer_text(bytes), bytes->size, &options, has_none ? &around.source : NULL);
    bl_arena_free(&arena);
    return document;
}

bl_document *bl_local_read(const char *path, const bl_limits *limits, bool is_named) {
    /* Of a file over the limit, only enough is read to show that it is. */
    bl_buffer bytes = {.limit = limits->document + BLOCK_SIZE};
    bl_document_options options = {path, .limits = *limits};
    bl_document *document = NULL;
    if (bl_stream_read(bl_file_open(path), &bytes) || bytes.full)
        document = read_as_ruled(&bytes, options);
    if (document && document->resembles) {
        options.kind = document->resembles;
        bl_document_destroy(document);
        document = bl_document_read(bytes.bytes, bytes.size, &options);
    } else if (document && is_named && !document->kind && document->current_text && document->json.diagnostic_count) {
        report_syntax_errors(document, limits);
    }
    int cause = errno;
    bl_buffer_free(&bytes);
    errno = cause;
    return document;
}

bl_document *bl_local_check_data(const char *path, bl_document *document) {
    if (!document || !document->kind || !document->kind->is_declared || !document->is_json)
        return document;
    /* With no top marked, a project reaches at least as far up as its schemas do. */
    int climb = 0;
    for (const char *at = bl_json_as_text(bl_data_declaration(document->json.root));
         at && bl_text_starts_with(at, "../"); at += 3)
        climb++;
    bl_arena arena = {0};
    bl_surroundings around;
    bl_surroundings_find(&around, &arena, path, climb);
    around.source.checker = &bl_data_checker;
    bl_document_options options = {around.path, document->kind, document->files.limits};
    bl_document *checked = bl_document_read_among(document->json.text, document->json.size, &options, &around.source);
    if (checked)
        checked->encoding = document->encoding;
    bl_document_destroy(document);
    bl_arena_free(&arena);
    errno = ENOMEM;
    return checked;
}

const char *bl_local_folder(bl_arena *arena, const char *path) {
    const char *name = bl_path_name(path);
    return name == path ? "." : bl_arena_print(arena, "%.*s", (int)(name - path), path);
}

bool bl_local_write(const char *path, const void *bytes, size_t size) {
    bl_arena arena = {0};
    bool is_written = bl_file_write_beneath(bl_local_folder(&arena, path), bl_path_name(path), bytes, size, true);
    int cause = errno;
    bl_arena_free(&arena);
    errno = cause;
    return is_written;
}

bool bl_local_hash(FILE *stream, bl_digest *digest) {
    if (!stream)
        return false;
    char block[BLOCK_SIZE];
    bl_hasher hasher = {0};
    while (!feof(stream) && !ferror(stream))
        bl_hasher_add(&hasher, block, fread(block, 1, sizeof block, stream));
    int cause = ferror(stream) ? errno : ENOMEM;
    *digest = bl_hasher_finish(&hasher);
    bool is_whole = !ferror(stream) && digest->hex[0];
    fclose(stream);
    errno = cause;
    return is_whole;
}

const char *bl_path_set_add(bl_path_set *set, const char *path) {
    bl_arena *arena = set->files.arena;
    const char *fault = bl_path_fault(path), *folded = bl_text_folded(arena, path);
    if (fault)
        return bl_arena_print(arena, "Its path %s.", fault);
    const char *other = bl_table_get(&set->files, folded);
    if (other && strcmp(other, path) != 0)
        return bl_arena_print(arena, "It differs from \"%s\" only in letter case, and Windows can't hold both.", other);
    other = bl_table_get(&set->folders, folded);
    for (const char *slash = strchr(folded, '/'); slash && !other; slash = strchr(slash + 1, '/'))
        other = bl_table_get(&set->files, bl_arena_print(arena, "%.*s", (int)(slash - folded), folded));
    if (other)
        return bl_arena_print(arena, "It can't be beside \"%s\", as one's name is a folder of the other.", other);
    bl_table_claim(&set->files, folded, path);
    for (const char *slash = strchr(folded, '/'); slash; slash = strchr(slash + 1, '/'))
        bl_table_claim(&set->folders, bl_arena_print(arena, "%.*s", (int)(slash - folded), folded), path);
    return arena->failed ? "There is not enough memory." : NULL;
}
