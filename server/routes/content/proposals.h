/** The routes of proposals. Functions that take a request and return false have replied. */
#ifndef BL_ROUTES_CONTENT_PROPOSALS_H
#define BL_ROUTES_CONTENT_PROPOSALS_H

#include "routes/request/request.h"
#include "store/proposals.h"

/* proposals.c */
void bl_list_proposals(bl_request *request);
void bl_post_proposal(bl_request *request);
void bl_get_proposal(bl_request *request);
void bl_patch_proposal(bl_request *request);

/** Finds the one that the route names. */
bool bl_request_find_proposal(bl_request *request, bl_db *db, bl_proposal *proposal);
bool bl_request_find_open_proposal(bl_request *request, bl_db *db, bl_proposal *proposal);

void bl_reply_proposal(bl_request *request, bl_db *db, int status, const bl_proposal *proposal);

/** Tells the audit log and the webhooks, in the write `db`. `comment` may be NULL. */
bool bl_request_report_proposal(bl_request *request, bl_db *db, const char *action, const bl_proposal *proposal,
                                const char *comment);

/** Ends a branch's open proposal, if it has one: as merged by main's commit `merge_seq`, or with 0 as closed. */
bool bl_request_end_proposal(bl_request *request, bl_db *db, int64_t branch, int64_t merge_seq);

/* proposal_reviews.c */
void bl_list_comments(bl_request *request);
void bl_post_comment(bl_request *request);
void bl_put_approval(bl_request *request);
void bl_delete_approval(bl_request *request);

/** How many more approvals an open proposal needs before it may be merged. */
int bl_count_missing_approvals(bl_db *db, bl_arena *arena, const bl_proposal *proposal);

/* proposal_merges.c */
void bl_get_proposal_changes(bl_request *request);
void bl_get_proposal_checks(bl_request *request);
void bl_merge_proposal(bl_request *request);

#endif
