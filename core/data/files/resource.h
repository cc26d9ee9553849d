/**
 * What is worked out from a file that documents refer to: a rig, a clip, an atlas, a sound's length. It never changes,
 * is shared by all who open it, and is kept for as long as the files that it came from stay the same.
 */
#ifndef BL_DATA_FILES_RESOURCE_H
#define BL_DATA_FILES_RESOURCE_H

#include "data/files/files.h"

#include <stdatomic.h>

/** The state of reading one resource. */
typedef struct bl_opening {
    bl_arena *arena; /**< Holds the result. A failed allocation here fails the whole reading. */
    bl_files *files; /**< For its bytes, and for any other file that it needs. */
    const bl_listing *file;
    const char *variant;
    const char *fault; /**< Why there is no result, as whole sentences. */
} bl_opening;

typedef struct bl_format {
    const char *name; /**< Differs from that of every other format. */
    /** Returns the result, or NULL with a fault. It depends on nothing but the files, the variant and the limits. */
    const void *(*read)(bl_opening *opening);
    /** For a result that owns more than its arena. May be NULL. */
    void (*destroy)(const void *content);
    /** The result is a short text, and all else that reading it took is freed. A cache then holds very many. */
    bool is_text;
} bl_format;

/** Sets the fault, unless there is one, and returns NULL. */
void *bl_opening_fail(bl_opening *opening, const char *format, ...) BL_PRINTF(2, 3);

/**
 * Reads `file` as `format`, or recalls that. `variant`, which may be NULL, tells apart several results from one file.
 * The result lasts until bl_files_let_go(), or else as long as the document or resource that `files` belongs to.
 * Returns NULL, with the reason in `*fault`, when it can't.
 */
const void *bl_files_open(bl_files *files, const bl_listing *file, const bl_format *format, const char *variant,
                          const char **fault);

/** Releases all that was opened. A resource that has copied what it needs calls this, so that the rest can be freed. */
void bl_files_let_go(bl_files *files);

/** Copies the needs of a finished reading into `arena`, and gives `to` all that `from` holds. */
void bl_files_move(bl_files *from, bl_files *to, bl_arena *arena);

typedef struct bl_resource {
    bl_arena arena;
    atomic_int holders;
    const char *name; /**< In a cache. */
    const bl_format *format;
    bl_files files;
    const void *content;
    const char *fault;
    struct bl_resource *older, *newer; /**< By last use, in a cache that has a budget. It is in one such at most. */
} bl_resource;

/** Start from all zero, with the table's allocator set. */
typedef struct bl_cache {
    bl_table resources;
    size_t size;
    size_t budget; /**< When its resources take more bytes than this, it drops the least recently used. 0 for no cap. */
    /** For a cache that threads share. May be NULL. */
    void (*lock)(void *context, bool is_locked);
    void *context;
    bl_resource *oldest, *newest;
    atomic_size_t misses;
} bl_cache;

/** Adds all that `files` holds, at any depth. Returns false when out of memory. */
bool bl_cache_adopt(bl_cache *cache, const bl_files *files);

void bl_cache_clear(bl_cache *cache);

#endif
