/**
 * Three-way merges of a project's files. See docs/merging.md.
 *
 * A file that one side left alone is the other side's, byte for byte. Otherwise the result is the text of `theirs`
 * with the values that `mine` changed put in. Files that are not JSON documents are only ever taken whole.
 */
#ifndef BL_DATA_MERGE_MERGE_H
#define BL_DATA_MERGE_MERGE_H

#include "base/buffer.h"

#include <backlot/document.h>

/** One version of a file. All zero means that the file is not there. */
typedef struct bl_version {
    const char *bytes; /**< "" for an empty file. May be NULL when `digest` is given; the file is then taken whole. */
    size_t size;
    const char *digest; /**< Any hash of the bytes, in hexadecimal. Give it for every version or for none. */
} bl_version;

typedef enum bl_side { BL_NEITHER_SIDE, BL_MINE, BL_THEIRS } bl_side;

/** Zero means the default. */
typedef struct bl_merge_options {
    const char *path;
    const bl_kind *kind; /**< Else what the path and the content say. */
    bl_limits limits;
    const char *resolve; /**< Settles conflicts by their ids: "ID:mine,ID:theirs". */
    bl_side prefer;      /**< Settles all others. */
    /** What the caller found wrong with the result of this merge, among the project's other files. It then clashes. */
    const char *fault;
} bl_merge_options;

typedef struct bl_conflict {
    const char *id; /**< Changes when either side's value does. */
    const char *path;
    const char *pointer; /**< Into `mine`, or into `theirs` when only that has the value. */
    const char *label;   /**< Such as "posture ready: rotationZ". */
    const char *reason;  /**< "changed", "deleted", "order", "invalid" or "unmergeable". */
    const char *message;
    const char *base, *mine, *theirs; /**< As JSON; NULL where that version has no such value. */
} bl_conflict;

typedef struct bl_merge {
    /** It has `theirs` in each open conflict. It is one of the given versions, or else in the arena with no digest. */
    bl_version result;
    bl_side whole; /**< The side that `result` is, or BL_NEITHER_SIDE when it is a new text. */
    bl_conflict *conflicts;
    int conflict_count;
    bool is_unmergeable; /**< Both changed it, and a version is no document. */
} bl_merge;

/** All that it makes is in `arena`. Returns false when out of memory. */
bool bl_merge_versions(bl_arena *arena, bl_version base, bl_version mine, bl_version theirs,
                       const bl_merge_options *options, bl_merge *merge);

static inline bool bl_version_exists(bl_version version) {
    return version.bytes || version.digest;
}

/** False for a path whose files are only ever taken whole, and so need not be read. */
bool bl_path_may_merge(const char *path);

/** "mine" or "theirs" as a side; BL_NEITHER_SIDE for anything else, NULL too. */
bl_side bl_side_named(const char *name);

/** True when `resolve` has the form that bl_merge_options asks for. */
bool bl_resolve_is_valid(const char *resolve);

/** Writes each as an item of the JSON array that `out` has open. */
void bl_conflicts_write(bl_buffer *out, const bl_conflict *conflicts, int count);

#endif
