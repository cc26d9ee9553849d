/** What a library is made of, for the files of this folder. */
#ifndef BL_DATA_LIBRARY_ENTRIES_H
#define BL_DATA_LIBRARY_ENTRIES_H

#include "base/table.h"
#include "data/documents/document.h"
#include "data/documents/index.h"
#include "data/files/resource.h"
#include "data/library/library.h"

/** A file, shared by each library that has it. Its arena holds it. */
typedef struct bl_library_entry {
    bl_listing listing;
    bl_arena arena;
    int holders;
    const char *bytes; /**< NULL for a file that must be fetched. */
    const bl_kind *kind;
    bool is_accepted;        /**< By a server. */
    bl_outside_file outside; /**< All zero for a file that may be a document. */
    /** The bytes of an outside file that a stub needs, which any thread may read. */
    _Atomic(bl_shared_bytes *) kept;
} bl_library_entry;

/** A file with its document, if it is one. A document is read again when a file that it needs changes. */
typedef struct bl_library_asset {
    bl_library_entry *file;
    bl_document *document;
    /** An accepted file that has errors here. `document` is then the last one at this path that had none, or NULL. */
    bl_document *unusable;
    uint64_t lineage;
    bool is_new;
} bl_library_asset;

/** The assets of one library. */
typedef struct bl_library_assets {
    bl_library_asset *at;
    int count;
    const bl_table *by_path;
} bl_library_assets;

struct bl_library {
    bl_arena arena;
    bl_limits limits;
    bl_hull_measure hull_volume;
    uint64_t generation;      /**< The version of the outside files that came with it, unless they had one. */
    bl_library_asset *assets; /**< Sorted by path. */
    int count;
    const bl_document **documents;
    int document_count;
    bl_table by_path, by_name;
    bl_index index;
    const char *error;
    bl_library_omission *omissions;
    int omission_count;
    bl_table omitted; /**< By message. */
};

static inline bl_library_entry *bl_library_entry_at(const bl_library *library, const char *path) {
    const bl_library_asset *found = bl_table_get(&library->by_path, path);
    return found ? found->file : NULL;
}

static inline const bl_document *bl_library_document_at(const bl_library *library, const char *path) {
    const bl_library_asset *found = bl_table_get(&library->by_path, path);
    return found ? found->document : NULL;
}

/* stubs.c */

/** A source's `keep`, for the library that is being built. */
bool bl_stub_keep_file(void *context, const bl_listing *listing);

/** Frees a document that was read as a stub, and gives the little that is kept of it. NULL when out of memory. */
bl_document *bl_stub_of(bl_document *document);

/** False for NULL, and for a stub that the game has not asked for. */
bool bl_stub_is_used(const bl_document *document);

/** Adds to `cache` what any document holds, and its whole. Returns false when out of memory. */
bool bl_stub_share(const bl_document *document, bl_cache *cache);

/**
 * Reads the whole from `file`, unless another thread is quicker, and gives it. NULL, with `error` set, on failure; and
 * with `error` left alone when the source's `most_misses` cut it short.
 */
const bl_document *bl_stub_fill(const bl_document *stub, const bl_library_entry *file, const bl_source *source,
                                bl_error *error);

/* renames.c */

/**
 * Gives each of `newer` that is one of `older` under another path the lineage of that. `moves` holds the
 * bl_library_move of each path that has one. Returns false when out of memory.
 */
bool bl_library_trace_renames(bl_library_assets older, bl_library_assets newer, const bl_table *moves,
                              bl_allocator allocator);

#endif
