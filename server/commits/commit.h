/** The one path that every write takes once it is authorised: check, commit, announce. */
#ifndef BL_COMMITS_COMMIT_H
#define BL_COMMITS_COMMIT_H

#include "commits/conversions.h"
#include "data/merge/merge.h"
#include "live/live.h"
#include "project/context.h"
#include "store/history.h"
#include "store/locks.h"
#include "support/metrics.h"
#include "webhooks/webhooks.h"
#include "json/json.h"

#include <backlot/document.h>

enum { BL_FILE_MUTEXES = 64 };

/** The parts of the server that a commit goes through. */
typedef struct bl_committer {
    bl_store *store;
    bl_project_context *projects;
    bl_webhooks *webhooks;
    bl_live *live;
    bl_metrics *metrics;
    /** A patch or a merge locks the mutex of its file, so that it is not outrun by another and repeated. */
    pthread_mutex_t file_mutexes[BL_FILE_MUTEXES];
    bl_converters converters;
} bl_committer;

enum { BL_ANY_REVISION = -1, BL_NO_FILE = 0 };

typedef struct bl_change {
    const char *path;
    /** A digest alone names content that was uploaded to the project before. */
    bl_content content;
    /** Set by a kind's routes: the content must be of this kind, and is converted to the current format. */
    const bl_kind *kind;
    int64_t if_revision; /**< In a merge, the revision that was edited. */
    bool deletes;
    bool may_be_invalid; /**< With errors it is stored all the same, flagged. */
    bool may_be_gone;    /**< Deleting a missing file is no error. */
    /** Its author has confirmed what bl_change_check_content() would refuse. */
    bool allows_secret, allows_unreadable;
    bool is_moved;    /**< Its content is that of a stored file, which is being renamed. */
    bool is_rejudged; /**< The settings have changed, so the kind that it is stored as counts for nothing. */

    /* Results. */
    bl_stored_file before; /**< Its revision is 0 when there was no file. */
    bl_stored_file after;
    const char *conversion_fault; /**< Why an FBX or BVH file could not be converted. */
    bool is_needed;               /**< False when the change would leave the file as it is. */
    bool was_merged;              /**< The stored content is a merge with other people's edits. */
    bool has_own_conversion;      /**< The glTF beside it is not Backlot's, and so was left as it is. */
} bl_change;

typedef enum bl_commit_outcome {
    BL_COMMITTED, /**< Also when nothing had to change. */
    BL_COMMIT_BAD_REQUEST,
    BL_COMMIT_BAD_PATH,
    BL_COMMIT_INVALID,
    BL_COMMIT_STALE,
    BL_COMMIT_NO_FILE,
    BL_COMMIT_NO_CONTENT,
    BL_COMMIT_CLASH,
    BL_COMMIT_IN_USE,
    BL_COMMIT_CONFLICT,
    BL_COMMIT_LOCKED,
    BL_COMMIT_TOO_LARGE,
    BL_COMMIT_NO_BRANCH,
    BL_COMMIT_BRANCH_MOVED,
    BL_COMMIT_PROTECTED,
    BL_COMMIT_UNREVIEWED,
    BL_COMMIT_FAILED
} bl_commit_outcome;

typedef struct bl_commit_request {
    bl_arena *arena;
    int64_t project; /**< The branch. */
    const char *author;
    const char *message;
    bl_db *read; /**< NULL, or the caller's read of the store, which is used for the check and then ended. */
    bl_change *changes;
    int change_count;
    bool is_forced;        /**< It may delete files that others use. */
    bool is_restore;       /**< Its paths were all stored before, so Windows need not be able to hold them. */
    bool is_whole_state;   /**< It leaves the project as it once was, so its paths can't clash. */
    bool merges;           /**< Stale changes are to be merged, by bl_commit_merging(). */
    bool holds_file_mutex; /**< The caller has locked the mutex of its one file. */
    const char *resolve;   /**< These two settle conflicts. See bl_merge_options. */
    bl_side prefer;
    bl_owner_id author_id; /**< The author's own locks don't stop it. */
    bool passes_locks;     /**< Nor do anybody else's. */
    bool may_be_empty;     /**< It is made even when no file changes. */
    bool is_proposed;      /**< It merges a proposal, so a protected main takes it. */
    /** May be NULL. Runs last in the write that makes the commit, which any other outcome, with a `reason`, undoes. */
    bl_commit_outcome (*finish)(struct bl_commit_request *request, bl_db *db);
    void *context;

    /* Results. */
    int64_t seq;     /**< The new commit's, or else the project's. */
    bl_commit_id id; /**< Of that commit. */
    bool made_commit;
    const char *diagnostics; /**< Of every file, as a JSON array. */
    const char *reason;      /**< Says why it was refused. */
    const char **users;      /**< For BL_COMMIT_IN_USE. */
    int user_count;
    bl_conflict *conflicts; /**< For BL_COMMIT_CONFLICT. */
    int conflict_count;
    bl_lock lock; /**< For BL_COMMIT_LOCKED. */
    bl_store_fault fault;
} bl_commit_request;

/** Makes all the changes or none. It blocks, and must not be called inside a read. */
bl_commit_outcome bl_commit_changes(bl_committer *committer, bl_commit_request *request);

/** The same, without the changes that keep the conversions of FBX and BVH files up to date. Only that step calls it. */
bl_commit_outcome bl_commit_exactly(bl_committer *committer, bl_commit_request *request);

/**
 * Converts stored or staged content for a commit that is to come, which then doesn't wait for it. Only the arena,
 * project and fault of `request` are used. It sets `refusal` for content that can't be converted, and returns false on
 * a fault.
 */
bool bl_convert_ahead(bl_committer *committer, bl_commit_request *request, const char *path, bl_content content,
                      const char **refusal);

/** Gives each source on a main branch that has no conversion one, in a commit for each project. This blocks. */
void bl_convert_stored_sources(bl_committer *committer, bool (*must_stop)(void));

/** bl_commit_changes(), but a change that is stale is first merged with the file as it is now. */
bl_commit_outcome bl_commit_merging(bl_committer *committer, bl_commit_request *request);

/** Turns each change into its merge, and adds the conflicts to `request`. False when a base is not in history. */
bool bl_changes_merge(bl_committer *committer, bl_db *db, bl_commit_request *request);

void bl_commit_note_conflicts(bl_commit_request *request, const bl_merge *merge);

/** For a request that has conflicts: sets its `reason`. */
bl_commit_outcome bl_commit_refuse_conflicts(bl_commit_request *request);

/** A change that makes `path` the same as a revision which was checked when it was stored, or flagged then. */
bl_change bl_change_to(const char *path, const bl_stored_file *wanted, int64_t if_revision);

/** The hash of the file that this content was converted from, or "" when it is no conversion. */
bl_digest bl_stored_conversion_source(bl_db *db, const bl_content *conversion);

/** The index of a file's mutex in `file_mutexes`. */
int bl_file_mutex_index(int64_t project, const char *path);

/** Reports in `note` that `document` is stored in another form than it came in. */
void bl_note_conversion(bl_json *note, const bl_document *document);

#endif
