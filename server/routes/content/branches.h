/** The routes of branches, and what other routes may build on. Those that return false have replied. */
#ifndef BL_ROUTES_CONTENT_BRANCHES_H
#define BL_ROUTES_CONTENT_BRANCHES_H

#include "commits/branch_merges.h"
#include "project/versions.h"
#include "routes/request/request.h"

/* branches.c */
void bl_list_branches(bl_request *request);
void bl_post_branch(bl_request *request);
void bl_get_branch(bl_request *request);
void bl_delete_branch(bl_request *request);

/** Tells the audit log and the webhooks, in the write `db`. `other` is where it was made or updated from, or merged
 * into; or NULL. `seq` is the branch's. */
bool bl_request_report_branch(bl_request *request, bl_db *db, const char *action, const bl_project *branch,
                              const char *other);

/* branch_merges.c */
void bl_get_branch_changes(bl_request *request);
void bl_update_branch(bl_request *request);
void bl_merge_branch(bl_request *request);

typedef struct bl_branch_merge {
    bl_project branch, ancestor;
    bool is_update;   /**< It takes the ancestor's changes into the branch. */
    bool is_proposed; /**< As in bl_commit_request. */
    const char *head; /**< NULL, or the id of the commit that the source must still be at when the merge is written. */
    const char *message; /**< NULL for the default. */
    /** May be NULL. As in bl_commit_request, whose `context` is this merge. It does not run when there is no commit. */
    bl_commit_outcome (*finish)(bl_commit_request *commit, bl_db *db);
    void *context;

    /* Results. */
    bl_request *request;
    bl_merge_plan plan;
    bl_commit_request commit;
} bl_branch_merge;

/** Fills in the plan, and the changes and conflicts of the commit, in the request's read. It stores nothing. */
bool bl_request_plan_merge(bl_request *request, bl_branch_merge *merge);

/** Plans and commits. On success, reply with bl_reply_committed(). The request's `project` becomes the target. */
bool bl_request_merge(bl_request *request, bl_branch_merge *merge);

/** Of a planned merge: each file that it would change, before and after. */
bl_file_pairs bl_merge_pairs(const bl_branch_merge *merge);

/* merges.c */

/** Adds the differences in words, as far as the page has room. */
void bl_page_add_diffs(bl_page *page, bl_file_pairs pairs);

#endif
