#include "commits/branch_merges.h"

#include "base/path.h"
#include "commits/merge_checks.h"
#include "data/files/conversions.h"
#include "project/versions.h"
#include "store/proposals.h"

typedef struct planning {
    bl_project_context *projects;
    bl_db *db;
    bl_commit_request *request;
    bl_merge_plan plan;
} planning;

static bl_change take_whole(const bl_compared_file *file, const bl_stored_file *wanted) {
    return bl_change_to(file->path, wanted, file->target.revision);
}

static bool has_target_changed(const bl_compared_file *file) {
    return file->has_no_base || !bl_stored_files_equal(&file->base, &file->target);
}

static bl_version load(const planning *p, const char *path, const bl_stored_file *file) {
    return bl_version_load(p->db, p->request->arena, &p->projects->limits, path, &file->content);
}

/** True when neither side's file is the team's own work, so the commit makes it again from the merged source. */
static bool is_made_from_source(const planning *p, const bl_compared_file *file) {
    return bl_source_path(p->request->arena, file->path) &&
           (!file->source.revision || bl_stored_conversion_source(p->db, &file->source.content).hex[0]) &&
           (!file->target.revision || bl_stored_conversion_source(p->db, &file->target.content).hex[0]);
}

/** With a `fault`, the merge is a conflict for that reason. */
static bl_change merge_file(const planning *p, const bl_compared_file *file, const char *fault) {
    if (bl_stored_files_equal(&file->source, &file->target))
        return take_whole(file, &file->target);
    if (!fault && !has_target_changed(file))
        return take_whole(file, &file->source);
    if (is_made_from_source(p, file))
        return take_whole(file, &file->target);
    bl_commit_request *request = p->request;
    const bl_stored_file *mine = p->plan.is_update ? &file->target : &file->source;
    const bl_stored_file *theirs = p->plan.is_update ? &file->source : &file->target;
    bl_merge_options options = {
        file->path, bl_kind_named(theirs->kind), p->projects->limits, request->resolve, request->prefer, fault};
    bl_version base = file->has_no_base ? (bl_version){.digest = "0"} : load(p, file->path, &file->base);
    bl_merge merge;
    if (!bl_merge_versions(request->arena, base, load(p, file->path, mine), load(p, file->path, theirs), &options,
                           &merge))
        return take_whole(file, &file->target);
    bl_commit_note_conflicts(request, &merge);
    if (merge.whole)
        return take_whole(file, merge.whole == BL_MINE ? mine : theirs);
    return (bl_change){file->path, .content = bl_content_of(merge.result.bytes, merge.result.size),
                       .if_revision = file->target.revision, .was_merged = true};
}

/** True when the target has changed the file, or the other half of the pair that it makes with its side file. */
static bool have_both_changed(const planning *p, const bl_compared_file *file, bl_table *target_pairs) {
    return bl_path_may_merge(file->path) && bl_table_get(target_pairs, bl_pair_key(p->request->arena, file->path));
}

/** Makes a conflict of each document that both changed, and that would get a fault which neither side has. */
static void check_among_others(const planning *p) {
    bl_commit_request *request = p->request;
    bl_arena *arena = request->arena;
    bl_compared_files others = bl_branches_compare(p->db, arena, p->plan.target, p->plan.source);
    bl_table pairs = {arena};
    for (int i = 0; i < others.count; i++)
        bl_table_claim(&pairs, bl_pair_key(arena, others.items[i].path), &others.items[i]);
    bl_view merged, source, target;
    bl_view_start(&merged, p->projects, p->db, bl_state_at(p->plan.target), arena);
    bl_view_start(&source, p->projects, p->db, bl_state_at(p->plan.source), arena);
    bl_view_start(&target, p->projects, p->db, bl_state_at(p->plan.target), arena);
    for (int i = 0; i < request->change_count; i++) {
        const bl_compared_file *file = &p->plan.files.items[i];
        bl_change *change = &request->changes[i];
        if (change->deletes || !have_both_changed(p, file, &pairs) ||
            bl_text_equal(change->content.digest.hex, file->target.content.digest.hex))
            continue;
        if (!merged.changed.count)
            bl_view_lay_over(&merged, request->changes, request->change_count);
        const char *fault = bl_merge_check_file(&merged, &source, &target, file->path);
        if (fault)
            *change = merge_file(p, file, fault);
    }
}

bl_merge_plan bl_merge_plan_make(bl_project_context *projects, bl_db *db, int64_t source, bl_commit_request *request) {
    planning p = {projects, db, request};
    bl_merge_plan *plan = &p.plan;
    plan->source = (bl_point){source, bl_db_project_seq(db, source)};
    plan->target = (bl_point){request->project, bl_db_project_seq(db, request->project)};
    plan->is_update = bl_db_descends_from(db, request->project, source);
    plan->contained = bl_db_newest_contained(db, plan->target, source);
    plan->files = bl_branches_compare(db, request->arena, plan->source, plan->target);
    request->changes = bl_arena_take(request->arena, (size_t)plan->files.count, sizeof *request->changes);
    request->change_count = request->changes ? plan->files.count : 0;
    request->conflict_count = 0;
    request->conflicts = NULL;
    for (int i = 0; i < request->change_count; i++)
        request->changes[i] = merge_file(&p, &plan->files.items[i], NULL);
    if (request->change_count && !request->conflict_count)
        check_among_others(&p);
    request->is_restore = true;
    /* Also a merge that keeps every file of the target is recorded, so that its clashes don't come again. */
    request->may_be_empty = request->change_count > 0;
    /* An update edits nothing, and a lock that stopped it would only leave the branch to clash later. */
    request->passes_locks = plan->is_update;
    return *plan;
}

bl_commit_outcome bl_merge_plan_record(const bl_merge_plan *plan, bl_db *db, bl_commit_request *request) {
    bl_point made = {request->project, request->seq};
    if (bl_db_project_seq(db, plan->source.project) < 0) {
        request->reason = "The branch was just deleted.";
        return BL_COMMIT_NO_BRANCH;
    }
    if (bl_db_newest_contained(db, made, plan->source.project) != plan->contained ||
        !bl_db_is_whole(db, plan->source)) {
        request->reason = "Others keep changing these branches. Try again.";
        return BL_COMMIT_STALE;
    }
    bl_db_add_contributors(db, made, plan->source);
    bl_db_add_ancestry(db, made, plan->source);
    return BL_COMMITTED;
}
