/** Proposals, with their comments and approvals. What is found is copied into `arena`; a visitor's strings last only
 * for its call. */
#ifndef BL_STORE_PROPOSALS_H
#define BL_STORE_PROPOSALS_H

#include "store/branches.h"
#include "store/history.h"
#include "store/people.h"

typedef enum bl_proposal_state { BL_PROPOSAL_OPEN, BL_PROPOSAL_CLOSED, BL_PROPOSAL_MERGED } bl_proposal_state;

/** Indexed by bl_proposal_state, and ends with NULL. */
extern const char *const bl_proposal_states[];

typedef struct bl_proposal {
    int64_t id;
    int64_t number; /**< What users know it by. */
    int64_t branch; /**< It may have been deleted, unless the proposal is open. */
    const char *branch_name, *title, *description, *author;
    int64_t created;
    bl_proposal_state state;
    const char *ended_by; /**< NULL while it is open. */
    int64_t ended;
    int64_t merge_seq; /**< The commit that it made on main, or 0. */
    bl_commit_id head; /**< The branch's newest commit: now, or when the proposal ended. */
} bl_proposal;

bool bl_db_find_proposal(bl_db *db, int64_t project, int64_t number, bl_arena *arena, bl_proposal *proposal);

/** A branch has at most one. */
bool bl_db_find_open_proposal(bl_db *db, int64_t branch, bl_arena *arena, bl_proposal *proposal);

/** From the number `newest` back. `state` is the name of the only one wanted, or NULL. */
void bl_db_list_proposals(bl_db *db, int64_t project, int64_t newest, const char *state,
                          bool (*visit)(void *context, const bl_proposal *proposal), void *context);

/** Adds an open one, and returns its number. */
int64_t bl_db_add_proposal(bl_db *db, const bl_proposal *proposal);

/** Stores its title, its description, its state and how it ended. */
void bl_db_update_proposal(bl_db *db, const bl_proposal *proposal);

/** Visits, by name, the proposal's author and whoever made a commit that main lacks. Taking in main's changes does not
 * count. */
void bl_db_list_contributors(bl_db *db, const bl_proposal *proposal, void (*visit)(void *context, const char *name),
                             void *context);

/** Notes whose work the commit `at` takes in from `source`, so that this outlasts that branch. Call it before
 * bl_db_add_ancestry(). */
void bl_db_add_contributors(bl_db *db, bl_point at, bl_point source);

typedef struct bl_comment {
    int64_t id;
    const char *author;
    int64_t time;
    const char *text;
} bl_comment;

/** Fills in the id. */
void bl_db_add_comment(bl_db *db, int64_t proposal, bl_comment *comment);
int64_t bl_db_count_comments(bl_db *db, int64_t proposal);
void bl_db_list_comments(bl_db *db, int64_t proposal, int64_t from,
                         bool (*visit)(void *context, const bl_comment *comment), void *context);

typedef struct bl_approval {
    const char *name;
    int64_t time;
    const char *head; /**< The id of the commit that was approved. */
} bl_approval;

/** It replaces that owner's earlier one. */
void bl_db_put_approval(bl_db *db, int64_t proposal, bl_owner_id owner, const bl_approval *approval);
bool bl_db_remove_approval(bl_db *db, int64_t proposal, bl_owner_id owner);

/** Oldest first, whichever commit they are of. */
void bl_db_list_approvals(bl_db *db, int64_t proposal, void (*visit)(void *context, const bl_approval *approval),
                          void *context);

#endif
