#include "base/table.h"

#include "base/hash.h"

#include <string.h>

/* In a table that is half empty, chance takes a key this far from its place less than once in 10^10 times. */
enum { LONGEST_PROBE = 128 };

/** Mixes at every byte. In the usual hash a salt would move all keys of one length alike, and they would still collide.
 */
static uint32_t salted_hash_of(uint64_t hash, const char *key) {
    for (; *key; key++)
        hash = bl_hash_combine(hash, (unsigned char)*key);
    return (uint32_t)(hash >> 32);
}

static inline uint32_t hash_of(const bl_table *table, const char *key) {
    if (table->salt)
        return salted_hash_of(table->salt, key);
    uint64_t hash = 0xcbf29ce484222325U;
    for (; *key; key++)
        hash = (hash ^ (unsigned char)*key) * 0x100000001b3U;
    return (uint32_t)((hash * 0x9e3779b97f4a7c15U) >> 32);
}

/** The entry that holds `key`, or the empty one where it belongs. */
static bl_table_entry *locate(const bl_table *table, const char *key, uint32_t hash) {
    size_t mask = table->capacity - 1;
    for (size_t i = hash & mask;; i = (i + 1) & mask) {
        bl_table_entry *entry = &table->entries[i];
        if (!entry->key || (entry->hash == hash && strcmp(entry->key, key) == 0))
            return entry;
    }
}

static bool rebuild(bl_table *table, size_t capacity, uint64_t salt) {
    bl_table built = *table;
    built.capacity = capacity;
    built.salt = salt;
    built.entries = table->arena ? bl_arena_take(table->arena, capacity, sizeof *built.entries)
                                 : bl_allocate(&table->allocator, capacity, sizeof *built.entries);
    if (!built.entries)
        return false;
    for (size_t i = 0; i < table->capacity; i++) {
        bl_table_entry entry = table->entries[i];
        if (entry.key && salt != table->salt)
            entry.hash = hash_of(&built, entry.key);
        if (entry.key)
            *locate(&built, entry.key, entry.hash) = entry;
    }
    bl_table_free(table);
    *table = built;
    return true;
}

void *bl_table_get(const bl_table *table, const char *key) {
    return table->count ? locate(table, key, hash_of(table, key))->value : NULL;
}

bool bl_table_put(bl_table *table, const char *key, const void *value) {
    if (table->count * 2 >= table->capacity && !rebuild(table, table->capacity ? table->capacity * 2 : 16, table->salt))
        return false;
    uint32_t hash = hash_of(table, key);
    bl_table_entry *entry = locate(table, key, hash);
    /* Keys that are made to collide would take quadratic time. Their sender does not know where the table lies. */
    if ((((size_t)(entry - table->entries) - hash) & (table->capacity - 1)) > LONGEST_PROBE && !table->salt)
        return rebuild(table, table->capacity, (uintptr_t)table->entries) && bl_table_put(table, key, value);
    table->count += !entry->key;
    *entry = (bl_table_entry){key, (void *)value, hash};
    return true;
}

void *bl_table_claim(bl_table *table, const char *key, const void *value) {
    void *holder = bl_table_get(table, key);
    if (!holder)
        bl_table_put(table, key, value);
    return holder;
}

void *bl_table_remove(bl_table *table, const char *key) {
    bl_table_entry *entry = table->count ? locate(table, key, hash_of(table, key)) : NULL;
    if (!entry || !entry->key)
        return NULL;
    void *value = entry->value;
    *entry = (bl_table_entry){0};
    table->count--;
    /* The entries that follow may have stepped over this one, so each is placed again. */
    size_t mask = table->capacity - 1;
    for (size_t i = ((size_t)(entry - table->entries) + 1) & mask; table->entries[i].key; i = (i + 1) & mask) {
        bl_table_entry moved = table->entries[i];
        table->entries[i] = (bl_table_entry){0};
        *locate(table, moved.key, moved.hash) = moved;
    }
    return value;
}

void *bl_table_next(const bl_table *table, size_t *cursor) {
    while (*cursor < table->capacity) {
        const bl_table_entry *entry = &table->entries[(*cursor)++];
        if (entry->key)
            return entry->value;
    }
    return NULL;
}

void bl_table_free(bl_table *table) {
    if (!table->arena)
        bl_free(&table->allocator, table->entries);
    table->entries = NULL;
    table->capacity = table->count = 0;
}
