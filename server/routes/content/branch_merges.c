/* Taking an ancestor's changes into a branch, merging a branch, and showing what a merge would do. */
#include "routes/content/branches.h"
#include "routes/content/proposals.h"
#include "routes/content/writes.h"
#include "json/writer.h"

#include <string.h>

/* A merge is planned again when one of its files, or the merge's base, changes before it is written. */
enum { MOST_ATTEMPTS = 16 };

/** Fills in the two branches. `ancestor` may be NULL for main. */
static bool find_merge(bl_request *request, const char *branch, const char *ancestor, bl_branch_merge *merge) {
    bl_db *db = bl_request_db(request);
    if (!bl_request_find_branch(request, db, branch, &merge->branch) ||
        !bl_request_find_branch(request, db, ancestor ? ancestor : BL_MAIN, &merge->ancestor))
        return false;
    return bl_db_descends_from(db, merge->branch.id, merge->ancestor.id) ||
           bl_reply_problem(
               request, 409, "wrong-branch",
               "\"%s\" was not made from \"%s\". Changes go between a branch and those that it descends from.",
               merge->branch.branch, merge->ancestor.branch);
}

static bl_project *source_of(bl_branch_merge *merge) {
    return merge->is_update ? &merge->ancestor : &merge->branch;
}

static bl_project *target_of(bl_branch_merge *merge) {
    return merge->is_update ? &merge->branch : &merge->ancestor;
}

static bl_commit_outcome check_head(bl_branch_merge *merge, bl_db *db) {
    const bl_project *source = source_of(merge);
    bl_commit_id head = bl_db_commit_id(db, source->id, bl_db_project_seq(db, source->id));
    if (!merge->head || strcmp(merge->head, head.text) == 0)
        return BL_COMMITTED;
    merge->commit.reason = bl_arena_print(&merge->request->arena, "\"%s\" is now at commit %s. Look at it again.",
                                          source->branch, head.text);
    return BL_COMMIT_BRANCH_MOVED;
}

static bl_commit_outcome finish(bl_commit_request *commit, bl_db *db) {
    bl_branch_merge *merge = commit->context;
    bl_commit_outcome outcome = bl_merge_plan_record(&merge->plan, db, commit);
    if (outcome == BL_COMMITTED)
        outcome = check_head(merge, db);
    if (outcome == BL_COMMITTED && merge->finish)
        outcome = merge->finish(commit, db);
    if (outcome != BL_COMMITTED)
        return outcome;
    bool is_into_main = !merge->is_update && merge->ancestor.id == merge->ancestor.main;
    target_of(merge)->seq = commit->seq;
    if (!bl_request_report_branch(merge->request, db, merge->is_update ? "updated" : "merged", &merge->branch,
                                  merge->ancestor.branch) ||
        (is_into_main && !bl_request_end_proposal(merge->request, db, merge->branch.id, commit->seq))) {
        commit->fault = (bl_store_fault){.happened = true, .message = "out of memory"};
        return BL_COMMIT_FAILED;
    }
    return BL_COMMITTED;
}

static bool refuse(bl_branch_merge *merge, bl_commit_outcome outcome) {
    bl_reply_refused_commit(merge->request, &merge->commit, outcome);
    return false;
}

bool bl_request_plan_merge(bl_request *request, bl_branch_merge *merge) {
    bl_db *db = bl_request_db(request);
    bl_commit_request *commit = &merge->commit;
    merge->request = request;
    *commit = (bl_commit_request){&request->arena, target_of(merge)->id, .is_proposed = merge->is_proposed,
                                  .finish = finish, .context = merge};
    if (!bl_request_read_choices(request, commit))
        return refuse(merge, BL_COMMIT_BAD_REQUEST);
    if (!bl_db_read_branch(db, merge->branch.id, &merge->branch) ||
        !bl_db_read_branch(db, merge->ancestor.id, &merge->ancestor)) {
        commit->reason = "The branch was just deleted.";
        return refuse(merge, BL_COMMIT_NO_BRANCH);
    }
    if (check_head(merge, db) != BL_COMMITTED)
        return refuse(merge, BL_COMMIT_BRANCH_MOVED);
    merge->plan = bl_merge_plan_make(&request->server->projects, db, source_of(merge)->id, commit);
    return !request->arena.failed || bl_reply_no_memory(request);
}

bool bl_request_merge(bl_request *request, bl_branch_merge *merge) {
    bl_commit_request *commit = &merge->commit;
    bl_commit_outcome outcome = BL_COMMIT_STALE;
    request->project = *target_of(merge);
    for (int tries = 0; outcome == BL_COMMIT_STALE && tries < MOST_ATTEMPTS; tries++) {
        if (!bl_request_plan_merge(request, merge))
            return false;
        commit->message = merge->message ? merge->message
                                         : bl_arena_print(&request->arena, "Merge %s into %s", source_of(merge)->branch,
                                                          target_of(merge)->branch);
        outcome = commit->conflict_count ? bl_commit_refuse_conflicts(commit) : bl_request_commit(request, commit);
    }
    return outcome == BL_COMMITTED || refuse(merge, outcome);
}

static void merge_and_reply(bl_request *request, bool is_update) {
    bl_branch_merge merge = {.is_update = is_update,
                             .head = bl_request_query(request, "head"),
                             .message = bl_request_query(request, "message")};
    if (find_merge(request, request->name, bl_request_query(request, is_update ? "from" : "into"), &merge) &&
        bl_request_merge(request, &merge))
        bl_reply_committed(request, &merge.commit);
}

void bl_update_branch(bl_request *request) {
    merge_and_reply(request, true);
}

void bl_merge_branch(bl_request *request) {
    merge_and_reply(request, false);
}

/** A file with an open conflict may have nothing to show but that. */
bl_file_pairs bl_merge_pairs(const bl_branch_merge *merge) {
    const bl_commit_request *commit = &merge->commit;
    bl_file_pairs pairs = {bl_arena_take(commit->arena, (size_t)commit->change_count, sizeof *pairs.items)};
    for (int i = 0; pairs.items && i < commit->change_count; i++) {
        const bl_compared_file *file = &merge->plan.files.items[i];
        bl_file_pair pair = {file->path, file->target, commit->changes[i].deletes ? (bl_stored_file){0} : file->source};
        pair.newer.content = commit->changes[i].content;
        if (!bl_stored_files_equal(&pair.older, &pair.newer))
            pairs.items[pairs.count++] = pair;
    }
    return pairs;
}

void bl_get_branch_changes(bl_request *request) {
    bl_branch_merge merge = {0};
    bl_page page;
    if (!find_merge(request, request->name, bl_request_query(request, "into"), &merge) ||
        !bl_request_plan_merge(request, &merge) || !bl_page_start(request, &page, false))
        return;
    bl_page_add_diffs(&page, bl_merge_pairs(&merge));
    bl_page_end(&page);
    bl_write_text(page.out, "head", bl_db_commit_id(bl_request_db(request), merge.branch.id, merge.branch.seq).text);
    bl_write_array(page.out, "conflicts");
    bl_conflicts_write(page.out, merge.commit.conflicts, merge.commit.conflict_count);
    bl_write_array_end(page.out);
    bl_write_object_end(page.out);
}
