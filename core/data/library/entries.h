/** What a library is made of, for the files of this folder. */
#ifndef BL_DATA_LIBRARY_ENTRIES_H
#define BL_DATA_LIBRARY_ENTRIES_H

#include "base/table.h"
#include "data/documents/document.h"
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

/**
 * Gives each of `newer` that is one of `older` under another path the lineage of that. `moves` holds the
 * bl_library_move of each path that has one. Returns false when out of memory.
 */
bool bl_library_trace_renames(bl_library_assets older, bl_library_assets newer, const bl_table *moves,
                              bl_allocator allocator);

#endif
