/**
 * What a watch knows of the folder, its state and the project, as of the last pass and the commits since.
 *
 * A file is settled when its three versions were the same, so that a pass has nothing to do for it. Any other is
 * pending, and so is one that either side is heard to have changed. A partial pass takes only the pending files.
 */
#ifndef BL_CLI_SYNC_CACHE_H
#define BL_CLI_SYNC_CACHE_H

#include "cli/sync/sync.h"

typedef struct bl_cached_file {
    bl_base base;          /**< Has the path. */
    bl_listed_file listed; /**< Its `sha256` is NULL when the project has none. */
    bool is_on_disk;
    uint64_t mark;   /**< bl_found_mark() of what the last pass found. */
    bool is_counted; /**< In `unchanged_count`. */
} bl_cached_file;

/** Start from all zero, which asks for a whole pass. */
struct bl_sync_cache {
    bl_arena arena;
    bool is_filled;        /**< The last pass ran to its end. */
    bool allows_partial;   /**< Nothing has happened since that only a whole pass can deal with. */
    double filled_at;      /**< bl_clock() of the last whole pass. */
    int change_count;      /**< Since then. */
    bl_table files;        /**< bl_cached_file by path. */
    bl_table pending;      /**< Some of those. */
    bl_table recent;       /**< Those whose bases are newer than state.json. */
    bl_table by_digest;    /**< A file that the project has had with that content. */
    bl_table names;        /**< The spelling of each file and folder, by its folded name. */
    int unchanged_count;   /**< Of the project's files that are not pending. */
    bool has_unused;       /**< Some file is left out until another refers to it. */
    bl_table unused_lines; /**< The warnings that said so. */
    bl_manifest manifest;  /**< Without its files. */
    bl_folder_state state; /**< Without its bases. */
};

void bl_cache_free(bl_sync_cache *cache);

/** Differs when a file has been written, or something else has taken its place. */
uint64_t bl_found_mark(const bl_found *found);

/** Makes a path pending. */
void bl_cache_note(bl_sync_cache *cache, const char *path);

/** Takes in a `commit` message. False when the cache has it already. */
bool bl_cache_note_commit(bl_sync_cache *cache, const bl_message *commit);

/** Compares a walk of the whole folder, and notes what differs. True when anything does. */
bool bl_cache_compare(bl_sync_cache *cache, const bl_found *found, int count);

/** Adds the names of a file and its folders. False when one is also spelled in another way, or is a file and a folder.
 */
bool bl_cache_claim_name(bl_sync_cache *cache, bl_arena *scratch, const char *path);

/** True when either side has had files beneath `path`. */
bool bl_cache_has_folder(const bl_sync_cache *cache, bl_arena *scratch, const char *path);

/** True when the project has a file with this content. */
bool bl_cache_has_content(const bl_sync_cache *cache, const char *sha256);

/** Takes in what a pass has left, and writes the recent bases. False with the cause in errno. */
bool bl_cache_store(bl_sync *sync);

#endif
