#include "project/versions.h"

#include "base/table.h"

#include <stdlib.h>
#include <string.h>

bl_version bl_version_load(bl_db *db, bl_arena *arena, const bl_limits *limits, const char *path,
                           const bl_content *content) {
    if (!content->digest.hex[0])
        return (bl_version){0};
    char *bytes = bl_path_may_merge(path) && content->size <= limits->document
                      ? bl_arena_take(arena, content->size + 1, 1)
                      : NULL;
    arena->failed |= bytes && !bl_db_read_part(db, content, 0, content->size, bytes);
    return (bl_version){bytes, content->size, bl_arena_print(arena, "%s", content->digest.hex)};
}

bool bl_revision_find(bl_db *db, int64_t project, const char *path, int64_t revision, bl_arena *arena,
                      bl_stored_file *file) {
    bl_db_find_file(db, (bl_project_state){project, revision}, path, arena, file);
    return file->revision == revision;
}

typedef struct comparison {
    bl_db *db;
    bl_arena *arena;
    bl_project_state older, newer;
    bl_table unseen; /**< The files of the older state, by path, that the newer has not shown yet. */
    bl_file_pairs pairs;
} comparison;

typedef struct noted_file {
    const char *path;
    bl_digest digest;
} noted_file;

static void compare_path(comparison *c, const char *path) {
    bl_file_pair pair;
    bl_db_find_file(c->db, c->older, path, c->arena, &pair.older);
    bl_db_find_file(c->db, c->newer, path, c->arena, &pair.newer);
    pair.path = pair.newer.path ? pair.newer.path : pair.older.path;
    if (strcmp(pair.older.content.digest.hex, pair.newer.content.digest.hex) == 0)
        return;
    bl_file_pair *items = bl_arena_grow(c->arena, c->pairs.items, c->pairs.count, sizeof pair);
    if (items) {
        items[c->pairs.count++] = pair;
        c->pairs.items = items;
    }
}

static bool note_older(void *context, const bl_stored_file *file) {
    comparison *c = context;
    noted_file *noted = bl_arena_take(c->arena, 1, sizeof *noted);
    if (noted)
        *noted = (noted_file){bl_arena_print(c->arena, "%s", file->path), file->content.digest};
    return noted && bl_table_put(&c->unseen, noted->path, noted);
}

static bool note_newer(void *context, const bl_stored_file *file) {
    comparison *c = context;
    const noted_file *older = bl_table_remove(&c->unseen, file->path);
    if (!older || strcmp(older->digest.hex, file->content.digest.hex) != 0)
        compare_path(c, file->path);
    return !c->arena->failed;
}

static int by_path(const void *a, const void *b) {
    return strcmp(((const bl_file_pair *)a)->path, ((const bl_file_pair *)b)->path);
}

static bool is_plain(bl_project_state at) {
    return !at.release && !at.hides_invalid;
}

bl_file_pairs bl_states_compare(bl_db *db, bl_arena *arena, bl_project_state older, bl_project_state newer,
                                const char *path) {
    comparison c = {db, arena, older, newer, {arena}};
    if (path) {
        compare_path(&c, path);
    } else if (is_plain(older) && is_plain(newer) && older.project == newer.project &&
               llabs(newer.seq - older.seq) == 1) {
        bl_db_list_changes(db, newer.project, newer.seq > older.seq ? newer.seq : older.seq, NULL, note_newer, &c);
    } else {
        bl_db_list_files(db, older, &(bl_file_filter){0}, note_older, &c);
        bl_db_list_files(db, newer, &(bl_file_filter){0}, note_newer, &c);
        size_t cursor = 0;
        for (const noted_file *gone; (gone = bl_table_next(&c.unseen, &cursor)) != NULL;)
            compare_path(&c, gone->path);
    }
    if (c.pairs.count && !arena->failed)
        qsort(c.pairs.items, (size_t)c.pairs.count, sizeof *c.pairs.items, by_path);
    return arena->failed ? (bl_file_pairs){0} : c.pairs;
}
