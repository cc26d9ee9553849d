/* What a proposal would change, its checks, and merging it. */
#include "project/review.h"
#include "routes/content/branches.h"
#include "routes/content/proposals.h"
#include "routes/content/writes.h"
#include "store/protection.h"
#include "json/writer.h"

/* The checks are run again when main moves between them and the merge. */
enum { MOST_ATTEMPTS = 8 };

/** What a proposal would do to main as that is now, or what a merged one did. */
typedef struct comparison {
    bl_proposal proposal;
    bl_branch_merge merge; /**< All zero for a merged one. */
    bl_project_state before;
    bl_file_pairs changes;
} comparison;

static bool compare(bl_request *request, comparison *c) {
    bl_db *db = bl_request_db(request);
    const bl_proposal *proposal = &c->proposal;
    if (!bl_request_find_branch(request, db, BL_MAIN, &request->project))
        return false;
    int64_t main = request->project.id;
    if (proposal->state == BL_PROPOSAL_MERGED) {
        c->before = (bl_project_state){main, proposal->merge_seq - 1};
        if (!bl_request_check_unpruned(request, db, c->before.seq))
            return false;
        c->changes =
            bl_states_compare(db, &request->arena, c->before, (bl_project_state){main, proposal->merge_seq}, NULL);
        return true;
    }
    /* A conflict is settled by a commit to the branch, so that reviewers see the outcome. */
    if (bl_request_query(request, "resolve") || bl_request_query(request, "prefer"))
        return bl_reply_problem(request, 400, "bad-parameter",
                                "A proposal is merged as it was reviewed. Settle conflicts as you update its branch.");
    c->merge.ancestor = request->project;
    if (!bl_db_read_branch(db, proposal->branch, &c->merge.branch))
        return bl_reply_problem(request, 404, "unknown-branch", "Its branch \"%s\" was deleted.",
                                proposal->branch_name);
    if (!bl_request_plan_merge(request, &c->merge))
        return false;
    c->before = (bl_project_state){main, c->merge.plan.target.seq, .is_head = true};
    c->changes = bl_merge_pairs(&c->merge);
    return true;
}

static bool find_and_compare(bl_request *request, comparison *c) {
    *c = (comparison){0};
    return bl_request_find_proposal(request, bl_request_db(request), &c->proposal) && compare(request, c);
}

/** The two commits that a reply is about. */
static void write_sides(bl_request *request, bl_buffer *out, const comparison *c) {
    const bl_project *branch = &c->merge.branch;
    bl_commit_id head =
        branch->id ? bl_db_commit_id(bl_request_db(request), branch->id, branch->seq) : c->proposal.head;
    bl_write_text(out, "head", head.text);
    bl_write_integer(out, "base", c->before.seq);
}

static void write_outcome(bl_buffer *out, bl_arena *arena, const bl_file_pair *pair) {
    const bl_content *content = &pair->newer.content;
    bl_write_object(out, NULL);
    bl_write_text(out, "path", pair->path);
    bl_write_text(out, "kind", pair->newer.kind ? pair->newer.kind : pair->older.kind);
    bl_write_text(out, "sha256", content->digest.hex[0] ? content->digest.hex : NULL);
    bl_write_integer(out, "size", (int64_t)content->size);
    if (content->bytes)
        bl_write_text(out, "text", bl_arena_copy(arena, content->bytes, content->size));
    bl_write_object_end(out);
}

void bl_get_proposal_changes(bl_request *request) {
    comparison c;
    bl_page page;
    if (!find_and_compare(request, &c) || !bl_page_start(request, &page, false))
        return;
    bl_page_add_diffs(&page, c.changes);
    bl_page_end(&page);
    write_sides(request, page.out, &c);
    bl_write_array(page.out, "conflicts");
    bl_conflicts_write(page.out, c.merge.commit.conflicts, c.merge.commit.conflict_count);
    bl_write_array_end(page.out);
    bl_write_array(page.out, "files");
    for (int i = 0; !*page.from && i < c.changes.count; i++)
        write_outcome(page.out, &request->arena, &c.changes.items[i]);
    bl_write_array_end(page.out);
    bl_write_object_end(page.out);
}

static bl_review review(bl_request *request, const comparison *c) {
    return bl_review_changes(&request->server->projects, bl_request_db(request), c->before, c->changes,
                             &request->arena);
}

static void end_with_findings(bl_buffer *out, const bl_review *found) {
    bl_write_raw(out, "diagnostics", bl_buffer_text(&found->problems), found->problems.size);
    bl_write_raw(out, "recordings", bl_buffer_text(&found->recordings), found->recordings.size);
    bl_write_object_end(out);
}

void bl_get_proposal_checks(bl_request *request) {
    comparison c;
    if (!find_and_compare(request, &c))
        return;
    bl_review found = review(request, &c);
    bl_buffer *out = bl_reply_json(request, 200);
    bl_write_object(out, NULL);
    write_sides(request, out, &c);
    bl_write_flag(out, "passed", !found.fault_count);
    end_with_findings(out, &found);
    bl_review_free(&found);
}

/* Merging. */

typedef struct merging {
    comparison c;
    bool was_checked;
    bool must_check_again;
} merging;

static const char *missing_approvals(bl_request *request, bl_db *db, const bl_proposal *proposal) {
    int missing = bl_count_missing_approvals(db, &request->arena, proposal);
    return !missing ? NULL
                    : bl_arena_print(&request->arena,
                                     "Proposal %lld needs %s of commit %s, from somebody whose work it is not.",
                                     (long long)proposal->number, bl_counted(&request->arena, missing, "more approval"),
                                     proposal->head.text);
}

static bool pass_checks(bl_request *request, const comparison *c) {
    bl_review found = review(request, c);
    if (found.fault_count) {
        bl_reply_problem(request, 409, "checks-failed", "This would give main %s. The first is in %s",
                         bl_counted(&request->arena, found.fault_count, "new fault"), found.first_fault);
        end_with_findings(bl_problem_extend(request), &found);
    }
    bl_review_free(&found);
    /* Checks that could not be finished have not passed. */
    return !found.fault_count && bl_request_end_read(request) &&
           (!request->arena.failed || bl_reply_no_memory(request));
}

/** In the merge's own write, since anything that was read before may have changed. */
static bl_commit_outcome confirm(bl_commit_request *commit, bl_db *db) {
    const bl_branch_merge *merge = commit->context;
    merging *m = merge->context;
    bl_proposal now;
    if (!bl_db_find_open_proposal(db, merge->branch.id, commit->arena, &now) || now.id != m->c.proposal.id) {
        commit->reason = "The proposal was just closed.";
        return BL_COMMIT_UNREVIEWED;
    }
    commit->reason = missing_approvals(merge->request, db, &now);
    if (commit->reason)
        return BL_COMMIT_UNREVIEWED;
    m->must_check_again = bl_db_protection(db, commit->project).requires_checks &&
                          (!m->was_checked || commit->seq != m->c.before.seq + 1);
    commit->reason = "Main keeps changing while the checks run. Try again.";
    return m->must_check_again ? BL_COMMIT_BRANCH_MOVED : BL_COMMITTED;
}

static bool merge_once(bl_request *request, merging *m, const char *head) {
    bl_db *db = bl_request_db(request);
    bl_proposal *proposal = &m->c.proposal;
    bl_branch_merge *merge = &m->c.merge;
    *m = (merging){0};
    if (!bl_request_find_open_proposal(request, db, proposal))
        return false;
    *merge = (bl_branch_merge){
        .head = head ? head : proposal->head.text, .is_proposed = true, .finish = confirm, .context = m};
    merge->message =
        bl_arena_print(&request->arena, "%s (proposal %lld)", proposal->title, (long long)proposal->number);
    if (!compare(request, &m->c))
        return false;
    if (!merge->commit.change_count)
        return bl_reply_problem(request, 409, "nothing-to-merge", "\"%s\" has no change that main lacks.",
                                proposal->branch_name);
    const char *missing = missing_approvals(request, db, proposal);
    if (missing)
        return bl_reply_problem(request, 409, "unapproved", "%s", missing);
    m->was_checked = bl_db_protection(db, proposal->branch).requires_checks && !merge->commit.conflict_count;
    return (!m->was_checked || pass_checks(request, &m->c)) && bl_request_merge(request, merge);
}

void bl_merge_proposal(bl_request *request) {
    const char *head = bl_request_query(request, "head");
    merging m = {.must_check_again = true};
    for (int tries = 0; m.must_check_again && tries < MOST_ATTEMPTS; tries++) {
        if (merge_once(request, &m, head)) {
            bl_reply_committed(request, &m.c.merge.commit);
            return;
        }
        head = head ? head : bl_arena_print(&request->arena, "%s", m.c.proposal.head.text);
    }
}
