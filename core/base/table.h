/** A hash table from strings to pointers. It borrows its keys. */
#ifndef BL_BASE_TABLE_H
#define BL_BASE_TABLE_H

#include "base/memory.h"

typedef struct bl_table_entry {
    const char *key; /**< NULL in an empty entry. */
    void *value;
    uint32_t hash;
} bl_table_entry;

/** Start from all zero, with `arena` or `allocator` set. A table in an arena needs no bl_table_free(). */
typedef struct bl_table {
    bl_arena *arena;
    bl_allocator allocator;
    bl_table_entry *entries;
    size_t capacity;
    size_t count;
    /** 0 until keys collide so badly that they were chosen to. It may also be set while the table is empty. */
    uint64_t salt;
} bl_table;

void *bl_table_get(const bl_table *table, const char *key);

/** Adds or replaces. `value` is not NULL. Returns false when out of memory. */
bool bl_table_put(bl_table *table, const char *key, const void *value);

/** Adds `value` unless the key is taken. Returns the value that had it, or NULL. For tables in an arena. */
void *bl_table_claim(bl_table *table, const char *key, const void *value);

/** Returns the value that was removed, or NULL. */
void *bl_table_remove(bl_table *table, const char *key);

/** Walks the values in no order, from `*cursor` = 0. Returns NULL at the end. */
void *bl_table_next(const bl_table *table, size_t *cursor);

void bl_table_free(bl_table *table);

#endif
