/*
 * Reading files and their history. A state is read in layers: a branch's own revisions, over those of its parent at the
 * fork, and so on. The first layer that has a revision of a path, a deletion too, says what the path holds.
 */
#include "base/text.h"
#include "store/db.h"

#include <stdio.h>
#include <string.h>

#define COLUMNS "SELECT own.path, own.seq, blob, sha256, size, own.kind, name, stem, summary, converted, stand_in"
#define CONTENT " LEFT JOIN blobs ON blobs.id = blob WHERE "
#define HISTORY " FROM revisions own INDEXED BY revisions_by_path" CONTENT "project = ?1 AND "
#define NEWEST "path = ?3 AND seq <= ?2 ORDER BY seq DESC LIMIT 1"

/* The paths in a table, as they were after the commit ?2. */
#define FILES(table, index)                                                                                            \
    " FROM " table " listed" index " CROSS JOIN revisions own ON own.rowid = (SELECT rowid FROM revisions INDEXED BY " \
    "revisions_by_path WHERE project = ?1 AND path = listed.path AND seq <= ?2 ORDER BY seq DESC LIMIT 1)" CONTENT     \
    "listed.project = ?1 AND blob IS NOT NULL AND "

/* ?2 is then the release. */
#define RELEASED(index)                                                                                                \
    " FROM release_files listed" index " CROSS JOIN revisions own USING (project, seq, path)" CONTENT                  \
    "project = ?1 AND release = ?2 AND "

/* The same for the kind ?5, without reading the other files. */
#define RELEASED_OF_KIND                                                                                               \
    " FROM path_kinds listed CROSS JOIN release_files USING (project, path) CROSS JOIN revisions own "                 \
    "USING (project, seq, path)" CONTENT "project = ?1 AND release = ?2 AND listed.kind = ?5 AND "

/** Each has what ?1 and ?2 stand for. A head's `seq` is the largest integer. */
static bl_points layers_of(bl_db *db, bl_project_state at) {
    if (at.release)
        return (bl_points){{{bl_db_main_of(db, at.project), at.release}}, 1};
    return bl_db_lineage(db, (bl_point){at.project, at.is_head ? INT64_MAX : at.seq});
}

static void read_file(sqlite3_stmt *query, bl_stored_file *file) {
    *file = (bl_stored_file){
        .path = bl_column_text(query, 0),
        .revision = sqlite3_column_int64(query, 1),
        .content = {.blob = sqlite3_column_int64(query, 2), .size = (size_t)sqlite3_column_int64(query, 4)},
        .kind = bl_column_text(query, 5),
        .name = bl_column_text(query, 6),
        .stem = bl_column_text(query, 7),
        .summary = bl_column_text(query, 8),
        .is_converted = sqlite3_column_int(query, 9),
        .is_invalid = sqlite3_column_type(query, 10) != SQLITE_NULL,
        .last_valid = sqlite3_column_int64(query, 10),
    };
    if (file->content.blob)
        snprintf(file->content.digest.hex, sizeof file->content.digest.hex, "%s", bl_column_text(query, 3));
}

static bool next_file(bl_db *db, sqlite3_stmt *query, bl_stored_file *file) {
    if (!bl_db_next(db, query))
        return false;
    read_file(query, file);
    return true;
}

static void keep_texts(bl_stored_file *file, bl_arena *arena) {
    const char **texts[] = {&file->path, &file->kind, &file->name, &file->stem, &file->summary};
    for (int i = 0; i < BL_COUNT(texts); i++)
        *texts[i] = bl_arena_copy_text(arena, *texts[i]);
}

/** If the state hides invalid revisions, replaces one by the last valid revision. Returns false when there is none. */
static bool show(bl_db *db, bl_project_state at, bl_stored_file *file) {
    /* A release has an invalid revision only where an upgrade found a secret in it. */
    if (!(at.hides_invalid || at.release) || !file->is_invalid)
        return true;
    return next_file(db,
                     bl_db_query(db, COLUMNS HISTORY "path = ?3 AND seq = ?2", "iit",
                                 bl_db_owner_of(db, at.project, file->last_valid), file->last_valid, file->path),
                     file);
}

/** One layer's part of a list. */
typedef struct cursor {
    sqlite3_stmt *files; /**< In the order of paths. */
    const char *path;    /**< Of the row that `files` is on, or NULL after its last. */
    const char *changed; /**< The layer has no revision from the last path that was asked about up to this one. */
} cursor;

typedef struct listing {
    bl_db *db;
    bl_project_state at;
    bl_points layers;
    cursor cursors[BL_LONGEST_LINEAGE];
    bl_arena arena; /**< For texts from the queries that a visitor may run again, by making another sort of list. */
} listing;

static void advance(bl_db *db, cursor *c) {
    c->path = bl_db_next(db, c->files) ? bl_column_text(c->files, 0) : NULL;
}

/** True when the layer has a revision of `path`. Paths are asked about in order, so few need a query. */
static bool has_changed(listing *list, int layer, const char *path) {
    static const char sql[] = "SELECT path FROM revisions INDEXED BY revisions_by_path WHERE project = ?1 AND "
                              "path >= ?3 AND seq <= ?2 ORDER BY path LIMIT 1";
    cursor *c = &list->cursors[layer];
    if (!c->changed || strcmp(c->changed, path) < 0) {
        bl_point at = list->layers.items[layer];
        sqlite3_stmt *query = bl_db_query_layer(list->db, layer, sql, "iit", at.project, at.seq, path);
        c->changed = bl_db_next(list->db, query) ? bl_column_keep(query, 0, &list->arena) : "\xff";
    }
    return c->changed && strcmp(c->changed, path) == 0;
}

bool bl_file_is_found_alike(const bl_stored_file *a, const bl_stored_file *b) {
    return bl_text_equal(a->kind, b->kind) && bl_text_equal(a->name, b->name) && bl_text_equal(a->stem, b->stem);
}

/** Puts an earlier layer's revision in place of `file`. False when that would not be in the same lists. */
static bool replace_from(const listing *list, int layer, bl_stored_file *file) {
    bl_point at = list->layers.items[layer];
    bl_stored_file hidden = *file;
    return next_file(list->db, bl_db_query(list->db, COLUMNS HISTORY NEWEST, "iit", at.project, at.seq, hidden.path),
                     file) &&
           file->content.blob && bl_file_is_found_alike(&hidden, file);
}

/**
 * Reads the file that a cursor is on, as the state has it. False when it is not in this list. A branch indexes a file
 * by kind and key only once those differ from its parent's, so a parent's row may stand for the branch's revision.
 */
static bool resolve(listing *list, const cursor *c, bl_stored_file *file) {
    int layer = 0;
    while (list->cursors + layer < c && !has_changed(list, layer, c->path))
        layer++;
    read_file(c->files, file);
    if ((list->cursors + layer < c && !replace_from(list, layer, file)) || !show(list->db, list->at, file))
        return false;
    if (file->path != c->path)
        keep_texts(file, &list->arena);
    return true;
}

/** Merges the layers' lists. */
static void visit_files(listing *list, bl_file_visitor visit, void *context) {
    cursor *cursors = list->cursors, *end = cursors + list->layers.count;
    for (cursor *c = cursors; c < end; c++)
        advance(list->db, c);
    for (;;) {
        cursor *first = NULL;
        for (cursor *c = cursors; c < end; c++)
            first = c->path && (!first || strcmp(c->path, first->path) < 0) ? c : first;
        if (!first)
            break;
        bl_stored_file file;
        bool is_listed = resolve(list, first, &file);
        for (cursor *c = first + 1; c < end; c++)
            if (bl_text_equal(c->path, first->path))
                advance(list->db, c);
        if (list->arena.failed || (is_listed && !visit(context, &file)))
            break;
        advance(list->db, first);
    }
    if (list->arena.failed)
        list->db->fault = (bl_store_fault){.happened = true, .message = "out of memory"};
    bl_arena_free(&list->arena);
}

bool bl_db_find_file(bl_db *db, bl_project_state at, const char *path, bl_arena *arena, bl_stored_file *file) {
    const char *sql = at.release ? COLUMNS RELEASED("") "path = ?3" : COLUMNS HISTORY NEWEST;
    bl_points layers = layers_of(db, at);
    bool is_found = false;
    for (const bl_point *layer = layers.items; layer < layers.items + layers.count && !is_found; layer++)
        is_found = next_file(db, bl_db_query(db, sql, "iit", layer->project, layer->seq, path), file);
    if (!is_found || !file->content.blob || !show(db, at, file)) {
        *file = (bl_stored_file){0};
        return false;
    }
    keep_texts(file, arena);
    return true;
}

/* No UTF-8 has the byte 0xff, so it sorts after every path with the prefix. */
#define FILTER                                                                                                         \
    "listed.path >= max(?3, ?4) AND listed.path < ?4 || x'ff' AND (?5 IS NULL OR own.kind = ?5) "                      \
    "AND (?6 IS NULL OR instr(fold(own.path), ?6) OR instr(fold(name), ?6)) ORDER BY listed.path"

/** Only main has indexes of all that is at its head. */
static const char *listing_sql(bool is_released, bool is_head, bool has_kind) {
    if (is_released)
        return has_kind ? COLUMNS RELEASED_OF_KIND FILTER : COLUMNS RELEASED("") FILTER;
    if (!is_head)
        return has_kind ? COLUMNS FILES("path_kinds", "") "listed.kind = ?5 AND " FILTER
                        : COLUMNS FILES("paths", "") FILTER;
    return has_kind ? COLUMNS FILES("paths", " INDEXED BY head_by_kind") "listed.kind = ?5 AND " FILTER
                    : COLUMNS FILES("paths", " INDEXED BY head_by_path") "folded_path IS NOT NULL AND " FILTER;
}

void bl_db_list_files(bl_db *db, bl_project_state at, const bl_file_filter *filter, bl_file_visitor visit,
                      void *context) {
    listing list = {db, at, layers_of(db, at)};
    for (int i = 0; i < list.layers.count; i++) {
        bl_point layer = list.layers.items[i];
        list.cursors[i].files =
            bl_db_query_layer(db, i, listing_sql(at.release, at.is_head && list.layers.count == 1, filter->kind),
                              "iitttt", layer.project, layer.seq, filter->from ? filter->from : "",
                              filter->prefix ? filter->prefix : "", filter->kind, filter->search);
    }
    visit_files(&list, visit, context);
}

/* The files that have the key ?3, and meet a condition. */
#define KEYED(condition)                                                                                               \
    COLUMNS FILES("path_keys", "") "listed.key = ?3 AND ?3 IN (own.key, name_key)" condition " ORDER BY listed.path"
#define RELEASED_BY(key) COLUMNS RELEASED(" INDEXED BY release_files_by_" key) "listed." key " = ?3"
#define KEYED_IN_RELEASE(condition)                                                                                    \
    RELEASED_BY("key") condition " UNION ALL " RELEASED_BY("name_key") condition " ORDER BY 1"
#define IS_NAMED " AND own.kind = ?4 AND ?5 IN (name, stem)"

void bl_db_list_named(bl_db *db, bl_project_state at, const char *kind, const char *name, bl_file_visitor visit,
                      void *context) {
    bl_buffer key = {0};
    bl_text_fold(&key, name);
    listing list = {db, at, layers_of(db, at)};
    for (int i = 0; i < list.layers.count; i++)
        list.cursors[i].files =
            bl_db_query_layer(db, i, at.release ? KEYED_IN_RELEASE(IS_NAMED) : KEYED(IS_NAMED), "iittt",
                              list.layers.items[i].project, list.layers.items[i].seq, bl_buffer_text(&key), kind, name);
    visit_files(&list, visit, context);
    bl_buffer_free(&key);
}

void bl_db_list_keyed(bl_db *db, bl_project_state at, const char *key, bl_file_visitor visit, void *context) {
    listing list = {db, at, layers_of(db, at)};
    for (int i = 0; i < list.layers.count; i++)
        list.cursors[i].files = bl_db_query_layer(db, i, at.release ? KEYED_IN_RELEASE("") : KEYED(""), "iit",
                                                  list.layers.items[i].project, list.layers.items[i].seq, key);
    visit_files(&list, visit, context);
}

#define COMMITS(table) "SELECT seq, author, time, message FROM " table " WHERE project = ?1 AND seq <= ?2"

void bl_db_list_commits(bl_db *db, int64_t project, int64_t newest, const char *path,
                        bool (*visit)(void *context, const bl_commit *commit), void *context) {
    static const char of_path[] = COMMITS(
        "revisions INDEXED BY revisions_by_path JOIN commits USING (project, seq)") " AND path = ?3 ORDER BY seq DESC";
    bl_points layers = bl_db_lineage(db, (bl_point){project, newest});
    for (const bl_point *layer = layers.items; layer < layers.items + layers.count; layer++) {
        sqlite3_stmt *query =
            path ? bl_db_query(db, of_path, "iit", layer->project, layer->seq, path)
                 : bl_db_query(db, COMMITS("commits") " ORDER BY seq DESC", "ii", layer->project, layer->seq);
        while (bl_db_next(db, query))
            if (!visit(context, &(bl_commit){sqlite3_column_int64(query, 0), bl_column_text(query, 1),
                                             sqlite3_column_int64(query, 2), bl_column_text(query, 3)}))
                return;
    }
}

int64_t bl_db_last_revision(bl_db *db, int64_t project, const char *path) {
    static const char sql[] =
        "SELECT seq" HISTORY "path = ?3 AND seq <= ?2 AND blob IS NOT NULL ORDER BY seq DESC LIMIT 1";
    bl_points layers = bl_db_lineage(db, (bl_point){project, INT64_MAX});
    int64_t seq = 0;
    for (const bl_point *layer = layers.items; layer < layers.items + layers.count && !seq; layer++)
        seq = bl_db_integer(db, bl_db_query(db, sql, "iit", layer->project, layer->seq, path));
    return seq;
}

void bl_db_list_changes(bl_db *db, int64_t project, int64_t seq, const char *path, bl_file_visitor visit,
                        void *context) {
    static const char sql[] = COLUMNS " FROM revisions own" CONTENT "project = ?1 AND seq = ?2 "
                                      "AND path BETWEEN ifnull(?3, '') AND ifnull(?3, x'ff') ORDER BY path";
    sqlite3_stmt *query = bl_db_query(db, sql, "iit", bl_db_owner_of(db, project, seq), seq, path);
    for (bl_stored_file file; next_file(db, query, &file) && visit(context, &file);)
        continue;
}
