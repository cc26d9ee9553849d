/**
 * Keeping a folder and a project in step. See docs/folders.md.
 *
 * A pass compares three versions of each path: the folder's, the project's, and the base that they last had in common.
 * The base only ever moves after the step that it records, and the plan knows a step again whose record was lost, so a
 * pass may be cut off anywhere.
 */
#ifndef BL_CLI_SYNC_SYNC_H
#define BL_CLI_SYNC_SYNC_H

#include "cli/remote.h"
#include "cli/sync/ignore.h"
#include "cli/sync/state.h"
#include "data/merge/merge.h"

typedef struct bl_sync_options {
    const char *folder, *message;
    bool pulls, pushes;
    bool is_dry, is_status, prints_json;
    bool is_forced; /**< Only when it goes one way. */
    bool allows_deletions;
    bl_merge_options merge;
} bl_sync_options;

/** What one pass of a watch hands to the next. */
typedef struct bl_sync_memory {
    bl_arena arena;
    bl_table said;    /**< Complaints, so that they are not made again. */
    bl_table missing; /**< By path: since when, as a double. */
    double due;       /**< When another pass is needed although nothing changes; 0 for never. */
    uint64_t mark;    /**< bl_folder_mark() of what it found. */
    bool has_mark;    /**< False when it didn't get as far as the folder. */
} bl_sync_memory;

typedef struct bl_sync_file {
    const char *path;
    bl_base base;
    bl_digest local; /**< "" when the folder has none. */
    const bl_found *found;
    const bl_listed_file *listed; /**< NULL when the project has none. */
    const char *obstacle;         /**< Why what the folder has there can't be known. */
    /** The two ends of a rename on one side point at each other. */
    struct bl_sync_file *renamed_to, *renamed_from;
    bool is_passed_over; /**< Nothing more is done to it in this pass. */
    bool is_imagined;    /**< A dry run has changed `local`, and not the disk. */
} bl_sync_file;

typedef enum bl_direction { BL_PULL, BL_PUSH } bl_direction;

typedef struct bl_progress {
    int columns; /**< 0 when nothing is drawn. */
    const char *verb;
    int count, done_count;
    double size, done_size, current_size, drawn_at;
    bool is_drawn;
} bl_progress;

typedef struct bl_sync {
    const bl_sync_options *options;
    bl_remote *remote;
    bl_arena *arena;
    const bl_sync_memory *before; /**< Both NULL unless it watches. */
    bl_sync_memory *after;

    bool keeps_state;
    bl_folder_state state;
    bl_manifest manifest;
    bl_ignore ignore;
    bl_sync_file *files; /**< Sorted by path. */
    int count;
    bl_table by_path;

    const char *fault; /**< Why the pass ended, when that is not the remote's fault. */
    int moved_count[2], unchanged_count, left_out_count;
    int64_t pushed_seq;
    bl_progress progress;
    bl_buffer items; /**< For --json. */
} bl_sync;

/* Unless it says otherwise, a function that returns false has ended the pass. */

static inline const char *bl_remote_digest(const bl_sync_file *file) {
    return file->listed ? file->listed->sha256 : "";
}

static inline bool bl_changed_here(const bl_sync_file *file) {
    return !bl_text_equal(file->local.hex, file->base.sha256);
}

static inline bool bl_changed_there(const bl_sync_file *file) {
    return !bl_text_equal(bl_remote_digest(file), file->base.sha256);
}

/* pass.c */

/** Runs one pass and gives its exit status. `is_fatal` says that it was cut short, and trying again won't help. */
int bl_sync_run(const bl_sync_options *options, bl_remote *remote, const bl_sync_memory *before, bl_sync_memory *after,
                bool *is_fatal);

/** Sets the fault. Returns false. */
bool bl_sync_fail(bl_sync *sync, const char *format, ...) BL_PRINTF(2, 3);

/** Has a watch make another pass within `seconds`. */
void bl_sync_come_back(bl_sync *sync, double seconds);

/* plan.c */

/** Lists the files with their three versions, and pairs renames. */
bool bl_sync_plan(bl_sync *sync);

/** Differs when any of the files does. */
uint64_t bl_folder_mark(const bl_found *found, int count);

/* versions.c */

/** Reads the folder's version. False when that is no longer what the plan saw. */
bool bl_sync_read_local(bl_sync *sync, const bl_sync_file *file, bl_buffer *out);

/** Keeps the folder's version as a future base, if it is one that merges. */
void bl_sync_keep_local(bl_sync *sync, const bl_sync_file *file);

/** Merges the three versions, and keeps the project's as a future base. A conflict leaves the file out. */
bool bl_sync_merge(bl_sync *sync, bl_sync_file *file, bl_merge *merge);

/* incoming.c, outgoing.c and watch.c */

bool bl_sync_pull(bl_sync *sync);
bool bl_sync_push(bl_sync *sync);
int bl_sync_watch(const bl_sync_options *options, bl_remote *remote);

/* report.c */

/** Prints a line to stderr, unless the pass before this one did. */
void bl_sync_warn(bl_sync *sync, const char *format, ...) BL_PRINTF(2, 3);

/** `action` is "added", "changed", "merged", "deleted" or "renamed". */
void bl_sync_report(bl_sync *sync, bl_direction direction, const char *action, const bl_sync_file *file);

/** Says something of a path that is no failure. `action` is "skipped" or "locked". */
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
void bl_progress_hear(void *context, size_t size);

/** One more file is done. */
void bl_progress_step(bl_progress *progress, double size);

/** Takes the bar away until there is more progress, so that a line can be printed. */
void bl_progress_hide(bl_progress *progress);
void bl_progress_end(bl_progress *progress);

#endif
