#include "project/view.h"

#include "intake/checker.h"
#include "intake/secrets.h"

#include <backlot/hull.h>

#include <string.h>

typedef struct change {
    bl_listing listing;
    bl_content content;
    bool is_there;
} change;

typedef struct search {
    const bl_view *view;
    bl_listing_visitor visit;
    void *visitor;
} search;

static bl_listing listing_of(const char *path, const bl_content *content, const char *name) {
    bl_listing listing = {path, name, content->size};
    for (int i = 0; i < 16 && content->digest.hex[i]; i++)
        listing.version = listing.version << 4 | (uint64_t)bl_hex_value(content->digest.hex[i]);
    return listing;
}

static bool visit_stored(void *context, const bl_stored_file *file) {
    const search *s = context;
    bl_listing listing = listing_of(file->path, &file->content, file->name);
    if (!bl_table_get(&s->view->changed, file->path))
        s->visit(s->visitor, &listing);
    return true;
}

static void find_files(void *context, const char *key, bl_listing_visitor visit, void *visitor) {
    const bl_view *view = context;
    bl_db_list_keyed(view->db, view->at, key, visit_stored, &(search){view, visit, visitor});
    bl_index_find(&view->added, key, visit, visitor);
}

static bool find_content(const bl_view *view, const char *path, bl_content *content) {
    const change *changed = bl_table_get(&view->changed, path);
    bl_arena scratch = {0};
    bl_stored_file file = {0};
    bool is_there = changed ? changed->is_there : bl_db_find_file(view->db, view->at, path, &scratch, &file);
    *content = changed ? changed->content : file.content;
    bl_arena_free(&scratch);
    return is_there;
}

static bool read_file(void *context, const bl_listing *file, size_t offset, size_t size, void *out) {
    const bl_view *view = context;
    bl_content content;
    return find_content(view, file->path, &content) && bl_db_read_part(view->db, &content, offset, size, out);
}

void bl_view_start(bl_view *view, bl_project_context *projects, bl_db *db, bl_project_state at, bl_arena *arena) {
    *view = (bl_view){{find_files, read_file, view, &projects->cache, bl_hull_volume, &bl_data_checker},
                      db,
                      at,
                      arena,
                      projects->limits,
                      {arena},
                      {{arena}},
                      projects};
}

void bl_view_change(bl_view *view, const char *path, const bl_content *content, const char *name) {
    change *added = bl_arena_take(view->arena, 1, sizeof *added);
    if (!added || !bl_table_put(&view->changed, path, added) || !content)
        return;
    *added = (change){listing_of(path, content, name), *content, true};
    bl_index_add(&view->added, &added->listing);
}

bl_files bl_view_files(bl_view *view) {
    return (bl_files){&view->source, view->arena, view->limits};
}

bl_document *bl_view_read(bl_view *view, const char *path, const bl_kind *kind) {
    bl_content content;
    bl_buffer bytes = {0};
    bl_document *document = NULL;
    if (find_content(view, path, &content) && content.size <= view->limits.document &&
        bl_db_read_content(view->db, &content, &bytes))
        document = bl_document_read_among(bl_buffer_text(&bytes), bytes.size,
                                          &(bl_document_options){path, kind, view->limits}, &view->source);
    bl_buffer_free(&bytes);
    return document;
}

bl_examined bl_view_examine(bl_view *view, const char *path) {
    bl_arena scratch = {0};
    bl_stored_file file;
    bl_db_find_file(view->db, view->at, path, &scratch, &file);
    bl_document_options options = {path, file.kind ? bl_kind_named(file.kind) : NULL, view->limits};
    bl_arena_free(&scratch);
    return bl_examine(&view->source, &options);
}

bl_examined bl_view_check(bl_view *view, const char *path) {
    view->source.only_checked = path;
    bl_examined file = bl_view_examine(view, path);
    view->source.only_checked = NULL;
    return file;
}

const char *bl_view_find_secret(bl_view *view, const char *path, const bl_content *content) {
    char start[BL_SECRET_WINDOW];
    size_t size = content->size < sizeof start ? content->size : sizeof start;
    view->arena->failed |= !bl_db_read_part(view->db, content, 0, size, start);
    return view->arena->failed ? NULL : bl_secret_reason(path, start, size);
}

const char *bl_view_name_of(bl_view *view, const char *path, const bl_content *content) {
    bl_document_options options = {path, bl_kind_of_path(path), view->limits};
    if (!options.kind || !options.kind->names_itself || content->size > view->limits.document)
        return NULL;
    bl_buffer bytes = {0};
    bl_document *document =
        bl_db_read_content(view->db, content, &bytes) ? bl_document_read(bytes.bytes, bytes.size, &options) : NULL;
    const char *name = document ? bl_arena_print(view->arena, "%s", bl_document_name(document)) : NULL;
    bl_document_destroy(document);
    bl_buffer_free(&bytes);
    return name;
}
