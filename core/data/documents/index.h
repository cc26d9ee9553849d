/** The keys by which a source lists its files, and an index of them in memory. */
#ifndef BL_DATA_DOCUMENTS_INDEX_H
#define BL_DATA_DOCUMENTS_INDEX_H

#include "data/files/source.h"

/** Every file whose stem is a whole number has this key too, so that models can be found by id without naming them. */
#define BL_NUMBERED_KEY "/numbered"

/** A file's second key: that of its name, or BL_NUMBERED_KEY; NULL when it has no other than its path's. */
const char *bl_name_key(bl_arena *arena, const char *path, const char *name);

/** Listings by key, for a source that keeps its files in memory. Set the table's arena, which holds all of it. */
typedef struct bl_index {
    bl_table by_key;
} bl_index;

/** Borrows `file`. */
void bl_index_add(bl_index *index, const bl_listing *file);
void bl_index_find(const bl_index *index, const char *key, bl_listing_visitor visit, void *visitor);

#endif
