/* Commits whose stale changes are merged with what others did meanwhile. */
#include "commits/commit.h"
#include "commits/merge_checks.h"
#include "project/renames.h"
#include "project/versions.h"
#include "support/meter.h"

#include <string.h>

/* A file's mutex keeps its merges apart, so a merge is repeated only when a plain write gets in first. */
enum { MOST_ATTEMPTS = 32 };

_Static_assert(BL_FILE_MUTEXES <= 64, "The mutexes that a commit needs are the bits of one integer.");

int bl_file_mutex_index(int64_t project, const char *path) {
    size_t hash = (size_t)project;
    for (; *path; path++)
        hash = hash * 31 + (unsigned char)*path;
    return (int)(hash % BL_FILE_MUTEXES);
}

bl_change bl_change_to(const char *path, const bl_stored_file *wanted, int64_t if_revision) {
    return (bl_change){path,
                       .deletes = !wanted->revision,
                       .content = wanted->content,
                       .if_revision = if_revision,
                       .may_be_invalid = wanted->is_invalid,
                       .may_be_gone = true,
                       .allows_secret = !wanted->is_invalid,
                       .allows_unreadable = !wanted->is_invalid};
}

void bl_commit_note_conflicts(bl_commit_request *request, const bl_merge *merge) {
    for (int i = 0; i < merge->conflict_count; i++) {
        bl_conflict *all = bl_arena_grow(request->arena, request->conflicts, request->conflict_count, sizeof *all);
        if (!all)
            return;
        all[request->conflict_count++] = merge->conflicts[i];
        request->conflicts = all;
    }
}

bl_commit_outcome bl_commit_refuse_conflicts(bl_commit_request *request) {
    request->reason =
        bl_arena_print(request->arena, "Nothing was stored. %s: %s Settle each of \"conflicts\" with ?resolve=.",
                       request->conflicts->path, request->conflicts->message);
    return BL_COMMIT_CONFLICT;
}

/** Returns false when its base is not in history. With a `fault`, the merge is a conflict for that reason. */
static bool merge_change(bl_committer *committer, bl_db *db, bl_commit_request *request, bl_change *change,
                         const char *fault) {
    bl_arena *arena = request->arena;
    const char *path = change->path;
    bl_stored_file base, *theirs = &change->before;
    bl_content mine = change->deletes ? (bl_content){0} : change->content;
    bl_db_find_file(db, (bl_project_state){request->project, .is_head = true}, path, arena, theirs);
    if (change->if_revision == BL_ANY_REVISION || (change->if_revision == theirs->revision && !fault))
        return true;
    if (!bl_base_find(db, request->project, path, change->if_revision, arena, &base)) {
        request->reason = bl_arena_print(arena, "\"%.200s\" has no revision %lld to merge from. Read it again.", path,
                                         (long long)change->if_revision);
        return false;
    }
    /* Content that was never uploaded is left for the commit to refuse. */
    change->if_revision = theirs->revision;
    if (!change->deletes && !mine.bytes && !mine.file && !bl_db_find_content(db, request->project, &mine))
        return true;
    const bl_limits *limits = &committer->projects->limits;
    bl_merge_options options = {
        path, change->kind ? change->kind : bl_kind_named(theirs->kind), *limits, request->resolve, request->prefer,
        fault};
    bl_merge merge;
    if (!bl_merge_versions(arena, bl_version_load(db, arena, limits, path, &base.content),
                           bl_version_load(db, arena, limits, path, &mine),
                           bl_version_load(db, arena, limits, path, &theirs->content), &options, &merge))
        return true;
    bl_commit_note_conflicts(request, &merge);
    if (merge.whole != BL_MINE)
        change->content = merge.whole ? theirs->content : bl_content_of(merge.result.bytes, merge.result.size);
    change->deletes = !bl_version_exists(merge.result);
    change->may_be_gone = true;
    change->may_be_invalid |= merge.whole == BL_THEIRS && theirs->is_invalid;
    change->was_merged = strcmp(change->deletes ? "" : change->content.digest.hex, mine.digest.hex) != 0;
    return true;
}

bool bl_changes_merge(bl_committer *committer, bl_db *db, bl_commit_request *request) {
    int count = request->change_count;
    bl_change *as_sent = bl_arena_take(request->arena, (size_t)count, sizeof *as_sent);
    for (int i = 0; as_sent && i < count; i++) {
        as_sent[i] = request->changes[i];
        if (!merge_change(committer, db, request, &request->changes[i], NULL))
            return false;
    }
    const char **faults =
        as_sent && !request->conflict_count ? bl_merge_check(committer->projects, db, request, as_sent) : NULL;
    for (int i = 0; faults && i < count; i++) {
        if (faults[i]) {
            request->changes[i] = as_sent[i];
            merge_change(committer, db, request, &request->changes[i], faults[i]);
        }
    }
    return true;
}

static bl_commit_outcome merge_all(bl_committer *committer, bl_commit_request *request) {
    bl_db *db = bl_store_begin_read(committer->store);
    bool has_bases = bl_changes_merge(committer, db, request);
    if (!bl_store_end_read(db, &request->fault))
        return BL_COMMIT_FAILED;
    if (request->arena->failed) {
        request->fault = (bl_store_fault){.happened = true, .message = "out of memory"};
        return BL_COMMIT_FAILED;
    }
    if (!has_bases)
        return BL_COMMIT_STALE;
    return request->conflict_count ? bl_commit_refuse_conflicts(request) : BL_COMMITTED;
}

static bl_commit_outcome merge_and_commit(bl_committer *committer, bl_commit_request *request) {
    size_t size = (size_t)request->change_count * sizeof *request->changes;
    const char *as_sent = bl_arena_copy(request->arena, request->changes, size);
    for (int tries = 1;; tries++) {
        bl_commit_outcome outcome = merge_all(committer, request);
        if (outcome != BL_COMMITTED)
            return outcome;
        outcome = bl_commit_changes(committer, request);
        if (outcome != BL_COMMIT_STALE || tries == MOST_ATTEMPTS)
            return outcome;
        memcpy(request->changes, as_sent, size);
    }
}

bl_commit_outcome bl_commit_merging(bl_committer *committer, bl_commit_request *request) {
    bl_db *read = request->read;
    request->read = NULL;
    if (read && !bl_store_end_read(read, &request->fault))
        return BL_COMMIT_FAILED;
    uint64_t mutexes = 0;
    for (int i = 0; i < request->change_count && !request->holds_file_mutex; i++)
        mutexes |= (uint64_t)1 << bl_file_mutex_index(request->project, request->changes[i].path);
    for (int i = 0; i < BL_FILE_MUTEXES; i++)
        if (mutexes >> i & 1)
            bl_meter_lock(&committer->file_mutexes[i]);
    bl_commit_outcome outcome = merge_and_commit(committer, request);
    for (int i = 0; i < BL_FILE_MUTEXES; i++)
        if (mutexes >> i & 1)
            pthread_mutex_unlock(&committer->file_mutexes[i]);
    return outcome;
}
