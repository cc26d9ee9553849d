/**
 * A project's files as core sees them, be they in a library, a folder or the server's store.
 *
 * Every file is found by a key: its stem in lower case, and for a document that names itself also that name. What was
 * looked up while a document was read is therefore a short list of keys, and only a change to a file with one of those
 * keys can change the result.
 */
#ifndef BL_DATA_FILES_SOURCE_H
#define BL_DATA_FILES_SOURCE_H

#include "base/table.h"

typedef struct bl_listing {
    const char *path;
    const char *name; /**< What a document calls itself, such as a weapon's id. May be NULL. */
    size_t size;
    uint64_t version; /**< Differs when the content does. */
} bl_listing;

/** The listing lasts only for the call. */
typedef void (*bl_listing_visitor)(void *visitor, const bl_listing *file);

typedef struct bl_source {
    /** Visits the files that have `key`, in any order. */
    void (*find)(void *context, const char *key, bl_listing_visitor visit, void *visitor);
    /** Fills `out` with bytes that lie within the file. Returns false when they can't be had just now. */
    bool (*read)(void *context, const bl_listing *file, size_t offset, size_t size, void *out);
    void *context;
    struct bl_cache *cache;           /**< May be NULL. */
    bl_hull_measure hull_volume;      /**< May be NULL. */
    const struct bl_checker *checker; /**< Checks data against its schema. NULL in a game. */
    /** The path of a document that is wanted only for its diagnostics and references, and can't be run. May be NULL. */
    const char *only_checked;
    /**
     * When set, a graph is read only as a stub, and this sees to it that the file's bytes can be had later. Returns
     * false as `read` does.
     */
    bool (*keep)(void *context, const bl_listing *file);
    /** When set, a graph's reading bakes no more clips once `cache` has had this many misses, and gives a stub. */
    size_t most_misses;
} bl_source;

/** The key of a path's stem. Gives "" when out of memory. */
const char *bl_path_key(bl_arena *arena, const char *path);

/** A key that was looked up, and a hash of what it gave. */
typedef struct bl_need {
    const char *key;
    uint64_t fingerprint;
} bl_need;

typedef struct bl_needs {
    bl_need *items;
    int count;
} bl_needs;

/** A key's fingerprint is the sum of these. */
uint64_t bl_listing_fingerprint(const bl_listing *file);

/** True when each key still gives what it gave. */
bool bl_needs_hold(bl_needs needs, const bl_source *source);

#endif
