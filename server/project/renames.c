#include "project/renames.h"

#include "base/path.h"
#include "base/text.h"
#include "project/versions.h"

#include <string.h>

typedef struct search {
    bl_db *db;
    bl_project_state before;
    bl_arena *arena;
    bool says_rename;
    bool was_deleted; /**< Otherwise it was added. */
    bl_stored_file file;
    const char *best;
    size_t best_score;
    bool is_tied;
} search;

static size_t common_ending(const char *a, const char *b) {
    size_t a_size = strlen(a), b_size = strlen(b), size = 0;
    while (size < a_size && size < b_size && a[a_size - 1 - size] == b[b_size - 1 - size])
        size++;
    return size;
}

/** 0 when nothing suggests that they are one file. A rename rewrites references, so the bytes may differ. */
static size_t likeness(const search *s, const char *path, const bl_digest *digest) {
    enum { SAME_BYTES = 1 << 16 };
    if (bl_path_is_side_file(path) != bl_path_is_side_file(s->file.path))
        return 0;
    bool has_bytes = strcmp(digest->hex, s->file.content.digest.hex) == 0;
    bool has_name = strcmp(bl_path_name(path), bl_path_name(s->file.path)) == 0;
    if (!has_bytes && !has_name && !s->says_rename)
        return 0;
    return (has_bytes ? SAME_BYTES : 1U) + common_ending(path, s->file.path);
}

static bool consider(void *context, const bl_stored_file *change) {
    search *s = context;
    bl_arena scratch = {0};
    bl_stored_file old;
    bool is_put = change->content.blob != 0;
    if (is_put != s->was_deleted)
        return true;
    bool existed = bl_db_find_file(s->db, s->before, change->path, &scratch, &old);
    size_t score =
        is_put && existed ? 0 : likeness(s, change->path, is_put ? &change->content.digest : &old.content.digest);
    s->arena->failed |= scratch.failed;
    bl_arena_free(&scratch);
    if (score >= s->best_score)
        s->is_tied = score == s->best_score;
    if (score > s->best_score) {
        s->best = bl_arena_print(s->arena, "%s", change->path);
        s->best_score = score;
    }
    return !s->arena->failed;
}

/** The change of the commit that is most like the one to `path`, and goes the other way. NULL unless there is one. */
static const char *counterpart(bl_db *db, int64_t project, const bl_commit *commit, const char *path, bl_arena *arena,
                               bool *was_deleted) {
    search s = {db, {project, commit->seq - 1}, arena, bl_text_starts_with(commit->message, "Rename ")};
    bl_stored_file old, now;
    bool existed = bl_db_find_file(db, s.before, path, arena, &old);
    if (existed == bl_db_find_file(db, (bl_project_state){project, commit->seq}, path, arena, &now))
        return NULL;
    *was_deleted = s.was_deleted = existed;
    s.file = existed ? old : now;
    bl_db_list_changes(db, project, commit->seq, NULL, consider, &s);
    return s.is_tied || arena->failed ? NULL : s.best;
}

bl_rename bl_rename_in(bl_db *db, int64_t project, const bl_commit *commit, const char *path, bl_arena *arena) {
    bool was_deleted = false, other_was_deleted;
    const char *other = counterpart(db, project, commit, path, arena, &was_deleted);
    /* Each must be the other's best match, or a deleted file would pass for one that was renamed beside it. */
    if (!other || !bl_text_equal(counterpart(db, project, commit, other, arena, &other_was_deleted), path))
        return (bl_rename){0};
    return was_deleted ? (bl_rename){path, other} : (bl_rename){other, path};
}

typedef struct kept_commit {
    bl_arena *arena;
    bl_commit commit;
} kept_commit;

static bool keep_first(void *context, const bl_commit *commit) {
    kept_commit *kept = context;
    kept->commit = (bl_commit){commit->seq, bl_arena_print(kept->arena, "%s", commit->author), commit->time,
                               bl_arena_print(kept->arena, "%s", commit->message)};
    return false;
}

bl_commit bl_last_commit(bl_db *db, int64_t project, int64_t newest, const char *path, bl_arena *arena) {
    kept_commit kept = {arena};
    bl_db_list_commits(db, project, newest, path, keep_first, &kept);
    return arena->failed ? (bl_commit){0} : kept.commit;
}

bool bl_base_find(bl_db *db, int64_t project, const char *path, int64_t revision, bl_arena *arena,
                  bl_stored_file *file) {
    if (bl_revision_find(db, project, path, revision, arena, file))
        return true;
    for (bl_commit commit = bl_last_commit(db, project, INT64_MAX, path, arena); commit.seq > revision;
         commit = bl_last_commit(db, project, commit.seq - 1, path, arena)) {
        bl_rename rename = bl_rename_in(db, project, &commit, path, arena);
        path = rename.from ? rename.from : path;
    }
    return bl_revision_find(db, project, path, revision, arena, file);
}
