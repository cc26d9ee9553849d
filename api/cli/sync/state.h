/** What a folder remembers of one project, under BL_SYNC_FOLDER. docs/folders.md gives the format. */
#ifndef BL_CLI_SYNC_STATE_H
#define BL_CLI_SYNC_STATE_H

#include "base/table.h"
#include "hosts/hasher.h"
#include "json/json.h"

/** A base that no content matches, so that the file stays a conflict until the user settles it. */
#define BL_UNKNOWN_BASE "0000000000000000000000000000000000000000000000000000000000000000"

typedef enum bl_line_endings { BL_ENDINGS_AS_THEY_ARE, BL_ENDINGS_LF, BL_ENDINGS_CRLF } bl_line_endings;

/** A change that somebody else made to a file, as the digests of two bases. */
typedef struct bl_pull_step {
    bl_digest before, after;
} bl_pull_step;

/** The last version of a file that the folder and the project had in common. */
typedef struct bl_base {
    const bl_json_value *source;
    const char *path;
    const char *sha256;      /**< "" for none. With a revision, that records a deletion. */
    double revision;         /**< The revision that stored it, or a later one. */
    bool is_local_only;      /**< The server may never have stored these exact bytes, as when a push merged them. */
    const char *mark;        /**< When not "": the file has this content for as long as its bl_entry has this mark. */
    bl_line_endings endings; /**< The project's, when the folder's copy has been seen with the other sort. */

    bool is_deletion_held; /**< The file is gone from the folder, and waits for --allow-deletions. */

    /* These tell a local change that undoes other people's work from one that adds to it. */
    const char *earlier;     /**< The bases before it, newest first, each as "DIGEST-PREFIX@REVISION ". */
    double foreign_revision; /**< The last revision that this folder took in and did not push itself. */
    bool was_added_by_pull;
    bool was_undone;      /**< The file was found gone or back at an older version, and that is not settled yet. */
    const char *pulls;    /**< Its last few bl_pull_step, oldest first, each as "BEFORE>AFTER ". */
    const char *accepted; /**< A local version that a merge wrote or the user confirmed: a digest, "deleted" or "". */
} bl_base;

/** Deletions that were pushed in close succession, which count as one. */
typedef struct bl_deletion_run {
    int count;
    double time; /**< Of the last, in seconds since 1970. */
} bl_deletion_run;

/** Tells whether the state on disk is still as this process wrote it. */
typedef struct bl_stored_state {
    bl_digest whole, recent; /**< Of state.json and recent.json. */
    uint64_t mark;           /**< Of state.json. */
} bl_stored_state;

typedef struct bl_folder_state {
    bl_arena *arena;
    const char *folder, *project;

    const char *epoch;  /**< NULL before the folder's first pass with the project. */
    const char *branch; /**< The one that its commit and its revisions are in; NULL for main. */
    int64_t seq;
    const char *commit;   /**< The id of commit `seq`, or NULL when it is not known. */
    const char *git_move; /**< The id of the last bl_git_move that has been dealt with, or NULL. */
    bl_deletion_run deletions;
    bl_base *bases;
    int count;
    bool is_damaged; /**< The file could not be parsed, and was ignored. */

    const char *text;   /**< As it was read. */
    bl_table copies;    /**< The digests of the bases whose content is kept. */
    size_t copied_size; /**< Of those made since unused ones were last dropped. */
    bool is_partial;    /**< It has only some of the bases, and `copies` only some of the copies. */
    bl_stored_state stored;
} bl_folder_state;

/** Fills in a state that has its first three members. Returns NULL, or why the folder can't be used. */
const char *bl_state_read(bl_folder_state *state);

/** Stores it if it has changed, and drops the copies that no base needs. False with the cause in errno. */
bool bl_state_write(bl_folder_state *state);

/**
 * Stores `bases` as all that differ from those of the last bl_state_write(), which takes no longer in a large folder.
 * False with the cause in errno.
 */
bool bl_state_write_recent(bl_folder_state *state);

/** After that: false when another command has written the state since. */
bool bl_state_is_current(const bl_folder_state *state);

bool bl_state_has_copy(const bl_folder_state *state, const char *sha256);

/** Keeps a base's content for later merges. Failing only makes such a merge a conflict. */
void bl_state_keep_copy(bl_folder_state *state, const char *sha256, const char *bytes, size_t size);

/** The path of that copy, from the folder. */
const char *bl_state_copy_path(const bl_folder_state *state, const char *sha256);

/** The base of a path that the folder knows nothing of. */
bl_base bl_base_none(const char *path);

/** False when it says no more than that. */
bool bl_base_is_worth_keeping(const bl_base *base);

/** Makes `base` the same as `other`, with copies in `arena` of the texts that differ. False when it already is. */
bool bl_base_update(bl_arena *arena, bl_base *base, const bl_base *other);

/** Gives a base another content, or none for "". */
void bl_base_advance(bl_arena *arena, bl_base *base, const char *sha256, double revision);

/** The same for a version that somebody else made, which a later local change must not undo unasked. */
void bl_base_take_foreign(bl_arena *arena, bl_base *base, const char *sha256, double revision);

/** The revision at which an earlier base had this content: -1 when none had, and 0 when that was not recorded. */
double bl_base_find_earlier(const bl_base *base, const char *sha256);

int bl_base_pull_count(const bl_base *base);
bl_pull_step bl_base_pull_at(const bl_base *base, int index);

#endif
