#include "project/comparison.h"

#include "base/table.h"

#include <stdlib.h>
#include <string.h>

typedef struct comparison {
    bl_db *db;
    bl_arena *arena;
    bl_point source, target;
    bl_points bases;
    bl_point older; /**< Of two bases, their own base. Its project is 0 when there is no one such. */
    bl_table seen;
    bl_compared_files files;
} comparison;

bool bl_stored_files_equal(const bl_stored_file *a, const bl_stored_file *b) {
    return strcmp(a->content.digest.hex, b->content.digest.hex) == 0;
}

static bl_stored_file file_at(const comparison *c, bl_point at, const char *path) {
    bl_stored_file file;
    bl_db_find_file(c->db, bl_state_at(at), path, c->arena, &file);
    return file;
}

/** Where two bases differ, the one that changed the file counts. Returns false when that can't be told. */
static bool find_base(const comparison *c, const char *path, bl_stored_file *base) {
    *base = file_at(c, c->bases.items[0], path);
    for (int i = 1; i < c->bases.count; i++) {
        bl_stored_file other = file_at(c, c->bases.items[i], path);
        if (bl_stored_files_equal(base, &other))
            continue;
        if (!c->older.project)
            return false;
        bl_stored_file older = file_at(c, c->older, path);
        if (bl_stored_files_equal(base, &older))
            *base = other;
        else if (!bl_stored_files_equal(&other, &older))
            return false;
    }
    return true;
}

static void compare_path(void *context, const char *path) {
    comparison *c = context;
    if (c->arena->failed || bl_table_get(&c->seen, path))
        return;
    bl_compared_file file = {bl_arena_print(c->arena, "%s", path), .source = file_at(c, c->source, path)};
    bl_table_put(&c->seen, file.path, file.path);
    file.has_no_base = !find_base(c, path, &file.base);
    if (!file.has_no_base && bl_stored_files_equal(&file.base, &file.source))
        return;
    file.target = file_at(c, c->target, path);
    bl_compared_file *items = bl_arena_grow(c->arena, c->files.items, c->files.count, sizeof file);
    if (items) {
        items[c->files.count++] = file;
        c->files.items = items;
    }
}

static int by_path(const void *a, const void *b) {
    return strcmp(((const bl_compared_file *)a)->path, ((const bl_compared_file *)b)->path);
}

bl_compared_files bl_branches_compare(bl_db *db, bl_arena *arena, bl_point source, bl_point target) {
    comparison c = {db, arena, source, target, bl_db_merge_bases(db, source, target), .seen = {arena}};
    bl_points older = c.bases.count == 2 ? bl_db_merge_bases(db, c.bases.items[0], c.bases.items[1]) : (bl_points){0};
    if (older.count == 1 && bl_db_is_whole(db, older.items[0]))
        c.older = older.items[0];
    for (int i = 0; i < c.bases.count; i++)
        bl_db_list_diverged(db, c.bases.items[i], source, compare_path, &c);
    if (c.files.count && !arena->failed)
        qsort(c.files.items, (size_t)c.files.count, sizeof *c.files.items, by_path);
    return arena->failed ? (bl_compared_files){0} : c.files;
}

int bl_compared_count_new(bl_compared_files files) {
    int count = 0;
    for (int i = 0; i < files.count; i++)
        count += !bl_stored_files_equal(&files.items[i].source, &files.items[i].target);
    return count;
}
