/**
 * Keeping a folder and a project in step. See docs/folders.md.
 *
 * A pass compares three versions of each path: the folder's, the project's, and the base that they last had in common.
 * A base is updated only after the step that it records, and the next pass recognises a step that was done but not
 * recorded. So a pass may be killed at any point.
 */
#ifndef BL_CLI_SYNC_SYNC_H
#define BL_CLI_SYNC_SYNC_H

#include "cli/remote.h"
#include "cli/sync/ignore.h"
#include "cli/sync/state.h"
#include "data/merge/merge.h"

typedef struct bl_sync_options {
    const char *folder, *message;
    const char *branch; /**< With neither of these, the folder stays with what it remembers. */
    bool follows_git;
    bool pulls, pushes;
    bool is_dry, is_status, prints_json;
    bool is_forced; /**< --force, which only `push` and `pull` take. */
    bool allows_deletions;
    bool allows_unreadable;
    bl_merge_options merge;
} bl_sync_options;

/** In seconds. A younger file could be written again without its times changing: FAT stores them to two seconds. */
#define BL_TRUSTED_AGE 2.5

typedef struct bl_sync_cache bl_sync_cache;

/** What one pass of a watch hands to the next. */
typedef struct bl_sync_memory {
    bl_arena arena;
    bl_table printed;   /**< The warnings of the pass, so that the next one does not repeat them. */
    bl_table missing;   /**< By path: the bl_clock() at which a file was first found deleted, as a double. */
    double due;         /**< When another pass is needed although nothing changes; 0 for never. */
    const char *branch; /**< As in bl_branch_choice. */
    bl_sync_cache *cache;
    bool was_whole;       /**< The pass was no partial one. */
    bool has_kept_choice; /**< The folder now remembers what the options say of its branch. */
} bl_sync_memory;

typedef struct bl_sync_file {
    const char *path;
    bl_base base;
    bl_digest local;   /**< Of the folder's version, with `base.endings` applied; "" when the folder has none. */
    bl_digest flipped; /**< Of the folder's text with the other line endings, `flipped_endings`; else "". */
    bl_line_endings flipped_endings;
    bl_path_history history; /**< Read as far as it has been needed. */
    const bl_found *found;
    const bl_listed_file *listed; /**< NULL when the project has none. */
    const char *obstacle;         /**< Why the folder's version can't be read, as a sentence; else NULL. */
    const char *held_because;     /**< Why its deletion is not pushed, as a sentence; else NULL. */
    /** The two ends of a rename on one side point at each other. */
    struct bl_sync_file *renamed_to, *renamed_from;
    bool allows_secret;  /**< The ignore file says that it is none. */
    bool is_unused;      /**< git ignores it, and nothing refers to it. */
    bool is_passed_over; /**< Nothing more is done to it in this pass. */
    bool is_simulated;   /**< A dry run has changed `local`, and not the disk. */
} bl_sync_file;

typedef enum bl_direction { BL_PULL, BL_PUSH } bl_direction;

typedef struct bl_progress {
    int columns; /**< 0 when nothing is drawn. */
    const char *verb;
    int count, done_count;
    double size, done_size, current_size, drawn_at;
    bool is_drawn;
} bl_progress;

/** The last time that git put other files into the work tree: a checkout, a reset, a stash or a rebase. */
typedef struct bl_git_move {
    const char *id; /**< Starts with its time, in seconds since 1970. NULL when there has been none. */
    double age;     /**< A file that git wrote then is at least this many seconds old. */
    bool is_busy;   /**< git is writing the work tree now, and logs that only when it has finished. */
} bl_git_move;

/** Whether the project still has the commit that the folder last saw. */
typedef enum bl_continuity { BL_SAME_HISTORY, BL_UNVERIFIED_HISTORY, BL_OTHER_HISTORY } bl_continuity;

typedef struct bl_branch_choice {
    const char *name; /**< NULL when none was ever named. */
    bool follows_git;
    bool is_new;       /**< It comes from the options. */
    const char *fault; /**< Why there is no telling. */
} bl_branch_choice;

typedef struct bl_sync {
    const bl_sync_options *options;
    bl_remote *remote;
    bl_arena *arena;
    const bl_sync_memory *before; /**< Both NULL unless it watches. */
    bl_sync_memory *after;
    bl_table *printed;    /**< The warnings so far, also those of attempts before this one. */
    bl_sync_cache *cache; /**< NULL unless it watches. */
    bool is_partial;      /**< `files`, the manifest and the state have only the cache's pending files. */
    bool keeps_state;

    bl_folder_state state;
    bl_manifest manifest;
    bl_remote_project project;
    bl_continuity continuity;
    bl_branch_choice branch;
    bool is_switching;        /**< Its state is that of another branch, */
    bool has_lost_old_branch; /**< which the server can no longer give files back from. */
    bl_git_move git;
    bool was_empty; /**< The folder had no files when the pass began. */
    bl_ignore ignore;
    bl_sync_file *files; /**< Sorted by path. */
    int count;
    bl_table by_path;

    const char *fault;          /**< Why the pass ended, when that is not the remote's fault. */
    bool waits;                 /**< That fault may pass, so a watch goes on. */
    bool needs_another_attempt; /**< The server has rewritten files or the branch has changed, so the plan is out of
                                   date. */
    bool is_naming_unused;      /**< While it is, warnings go into `unused_lines` too. */
    int moved_count[2], unchanged_count, left_out_count, kept_count;
    int64_t pushed_seq;
    const char *pushed_commit;
    bl_table unused_lines;
    bl_progress progress;
    bl_buffer items; /**< For --json. */
} bl_sync;

/* Unless its comment says otherwise, false from a function means that the pass must end. */

static inline const char *bl_remote_digest(const bl_sync_file *file) {
    return file->listed ? file->listed->sha256 : "";
}

static inline bool bl_changed_here(const bl_sync_file *file) {
    return !bl_text_equal(file->local.hex, file->base.sha256);
}

static inline bool bl_changed_there(const bl_sync_file *file) {
    return !bl_text_equal(bl_remote_digest(file), file->base.sha256);
}

/** True before the folder's first pass with the project, and after its state was deleted. */
static inline bool bl_sync_is_first(const bl_sync *sync) {
    return !sync->state.epoch;
}

/** True when the folder only ever receives: it follows a channel, or has a game's token. */
static inline bool bl_sync_only_follows(const bl_sync *sync) {
    return sync->manifest.release || sync->project.is_game;
}

/* pass.c */

/** Runs one pass and gives its exit status. `is_fatal` says that it was cut short, and trying again won't help. */
int bl_sync_run(const bl_sync_options *options, bl_remote *remote, const bl_sync_memory *before, bl_sync_memory *after,
                bool *is_fatal);

/** Sets the fault. Returns false. */
bool bl_sync_fail(bl_sync *sync, const char *format, ...) BL_PRINTF(2, 3);

/** Has a watch make another pass within `seconds`. */
void bl_sync_schedule_pass(bl_sync *sync, double seconds);

/* plan.c */

/** Lists the files with their three versions, and pairs renames. */
bool bl_sync_plan(bl_sync *sync);

/* partial.c. A failure of the last two calls for a whole pass. */

/** Takes NULL. */
bool bl_partial_is_allowed(const bl_sync_cache *cache);

/** Sets the manifest and the state, in a folder that is locked. */
bool bl_partial_load(bl_sync *sync);

/** Stands in for the walk of the folder. */
const bl_found *bl_partial_find(bl_sync *sync, int *count);

/* branch.c */

/** "main" for NULL. */
const char *bl_branch_name(const char *branch);

/** What the options say, or else what the folder remembers. */
bl_branch_choice bl_branch_choose(bl_arena *arena, const bl_sync_options *options, const char *project);

/** Sets `branch`, and points the remote at it. */
bool bl_sync_choose_branch(bl_sync *sync);

/** False when git, or another command, has moved the folder since. */
bool bl_sync_is_on_chosen_branch(bl_sync *sync);

/** For a branch that the project lacks: makes the one that git is on, and reads its manifest; or else says what to do.
 */
bool bl_sync_meet_missing_branch(bl_sync *sync);

/** Sets `is_switching`, once the state is read. */
void bl_sync_note_switch(bl_sync *sync);

/** Makes a base from another branch one of this branch. */
bool bl_sync_carry_base(bl_sync *sync, bl_sync_file *file);

bool bl_sync_remember_branch(bl_sync *sync);

/* history.c */

/** Sets `project` and `continuity`. */
bool bl_sync_check_history(bl_sync *sync);

/** Corrects a base that the project may have lost in a restore. For a pass that is not on BL_SAME_HISTORY. */
bool bl_sync_repair_base(bl_sync *sync, bl_sync_file *file);

/** With many new files, reads the project's whole history once, to save asking for that of each. */
bool bl_sync_rule_out_new_paths(bl_sync *sync);

typedef enum bl_search_depth { BL_RECENT_REVISIONS, BL_ALL_REVISIONS } bl_search_depth;

/**
 * Gives the last revision at which the project had the folder's version at this path; or 0, also to a token that may
 * not read history. A revision that differs only in its line endings counts, and `local` then becomes its digest.
 */
bool bl_sync_find_local_revision(bl_sync *sync, bl_sync_file *file, bl_search_depth depth, int64_t *revision);

/** Says whether the folder's version could be fetched from the project's history after it is replaced. */
bool bl_sync_server_has_local(bl_sync *sync, bl_sync_file *file, bool *has_it);

/* git.c */

/** Reads the reflog of the git work tree that holds `folder`, if there is one. It does not need git itself. */
bl_git_move bl_git_find_last_move(bl_arena *arena, const char *folder);

/** The project's branch for the one that git is on: "main" for its trunk. NULL when it is on none. */
const char *bl_git_find_branch(bl_arena *arena, const char *folder);

/** True when there is a move, and it came after the one with this id, which may be NULL. */
bool bl_git_move_is_after(const bl_git_move *move, const char *id);

/* undo.c */

/** Makes a conflict of each local change that takes back other people's work, unless the options settle it. */
bool bl_sync_check_undoing(bl_sync *sync);

/** Exempts the folder's version from that check. */
void bl_sync_accept_local(bl_sync *sync, bl_sync_file *file);

/* deletions.c */

/** Has a watch pass over deleted files until no more have gone for a while. */
void bl_sync_delay_deletions(bl_sync *sync);

/** Sets `held_because` on deletions that look like an accident, unless --allow-deletions is given. */
void bl_sync_guard_deletions(bl_sync *sync);

/** Tells that guard of a file that a push has deleted from the project. */
void bl_sync_count_deletion(bl_sync *sync);

/* renames.c */

/** Pairs each file that is gone from one side with the new file there that has its content. */
void bl_sync_pair_renames(bl_sync *sync);

/** Has the server make the folder's renames one by one, so that it rewrites the references to them. */
bool bl_sync_send_renames(bl_sync *sync);

/* endings.c */

/** False when there is a zero byte. */
bool bl_is_plain_text(const char *bytes, size_t size);

/** Gives plain text these line endings. Anything else stays as it is. */
void bl_convert_line_endings(bl_buffer *text, bl_line_endings endings);

/** Takes a `local` that is the digest of the bytes on disk, and applies or detects the project's line endings. */
void bl_sync_match_endings(bl_sync *sync, bl_sync_file *file);

/** Treats the folder's version as its `flipped` one from now on. */
void bl_sync_use_flipped(bl_sync_file *file);

/* versions.c */

/** Files over this size are only ever compared by their digests. */
size_t bl_sync_largest_text(const bl_sync *sync);

/** Reads the folder's version. False when that is no longer what the plan saw. */
bool bl_sync_read_local(bl_sync *sync, const bl_sync_file *file, bl_buffer *out);

/** Keeps the folder's version as a future base, if it is one that merges. */
void bl_sync_keep_local(bl_sync *sync, const bl_sync_file *file);

/** Keeps it also if it is other text, so that a later save can be compared with it. */
void bl_sync_keep_text(bl_sync *sync, const bl_sync_file *file);

/** Keeps it and the base, as a pull would have, for a colleague's change that came into the folder in another way. */
void bl_sync_keep_step(bl_sync *sync, const bl_sync_file *file);

/** These two give a version without bytes when it is too large, or no longer there. */
bl_version bl_sync_load_local(bl_sync *sync, const bl_sync_file *file);
bl_version bl_sync_load_copy(bl_sync *sync, const char *sha256);

/** Merges the three versions, and keeps the project's as a future base. A conflict leaves the file out. */
bool bl_sync_merge(bl_sync *sync, bl_sync_file *file, bl_merge *merge);

/* incoming.c, outgoing.c and watch.c */

bool bl_sync_pull(bl_sync *sync);
bool bl_sync_push(bl_sync *sync);
int bl_sync_watch(const bl_sync_options *options, bl_remote *remote);

/** Records that the project has stored the folder's version at `revision`, or with `was_merged` a merge of it. */
void bl_sync_note_sent(bl_sync *sync, bl_sync_file *file, int64_t revision, bool was_merged);

/* report.c */

/** Prints a line to stderr, unless this pass or the one before it has printed the same. */
void bl_sync_warn(bl_sync *sync, const char *format, ...) BL_PRINTF(2, 3);

/** `action` is "added", "changed", "merged", "deleted" or "renamed". */
void bl_sync_report(bl_sync *sync, bl_direction direction, const char *action, const bl_sync_file *file);

/** Reports on a path without failing the command. `action` is "skipped" or "locked". */
void bl_sync_remark(bl_sync *sync, const char *action, const char *path, const char *reason);

/** Passes over a file, and the other end of its rename, and makes the exit status 1. Returns true. */
bool bl_sync_leave_out(bl_sync *sync, bl_sync_file *file, const char *format, ...) BL_PRINTF(3, 4);

/** The same, for the cause in errno. `verb` is what can't be done to it, such as "read". */
bool bl_sync_leave_out_for_errno(bl_sync *sync, bl_sync_file *file, const char *verb);

void bl_sync_report_conflicts(bl_sync *sync, bl_sync_file *file, const bl_merge *merge);
void bl_sync_summarise(bl_sync *sync);

/* progress.c: a bar on stderr, when that is a terminal. */

void bl_progress_start(bl_progress *progress, const char *verb, int count, double size);

/** A client's `on_progress`, with the bl_progress as its context. */
void bl_progress_update(void *context, size_t size);

/** One more file is done. */
void bl_progress_step(bl_progress *progress, double size);

/** Takes the bar away until there is more progress, so that a line can be printed. */
void bl_progress_hide(bl_progress *progress);
void bl_progress_end(bl_progress *progress);

#endif
