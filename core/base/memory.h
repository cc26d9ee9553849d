/** Allocation through the hooks, and arenas that are freed once. */
#ifndef BL_BASE_MEMORY_H
#define BL_BASE_MEMORY_H

#include <backlot/base.h>

#include <stdarg.h>

#define BL_COUNT(array) ((int)(sizeof(array) / sizeof((array)[0])))

/* Lets the compilers that can do so check a format string. */
#if defined(__GNUC__) && !defined(_WIN32)
#define BL_PRINTF(format_index, first_index) __attribute__((format(printf, format_index, first_index)))
#else
#define BL_PRINTF(format_index, first_index)
#endif

/** Returns zeroed memory, or NULL. `allocator` may be NULL in all four. */
void *bl_allocate(const bl_allocator *allocator, size_t count, size_t size);
void *bl_reallocate(const bl_allocator *allocator, void *memory, size_t size);
void bl_free(const bl_allocator *allocator, void *memory);
char *bl_duplicate(const bl_allocator *allocator, const char *text);

/** Start from all zero, or with an allocator set. */
typedef struct bl_arena {
    bl_allocator allocator;
    struct bl_arena_block *blocks;
    char *free_space;
    size_t free_size;
    size_t next_block_size;
    size_t size; /**< Of all its blocks. */
    bool failed; /**< An allocation failed, so whatever was built here is incomplete. */
} bl_arena;

/** Returns zeroed memory aligned for any scalar, or NULL. A count of 0 gives a valid pointer. */
void *bl_arena_take(bl_arena *arena, size_t count, size_t size);

/** The same, but the memory is not cleared, so what is never used costs no time. */
void *bl_arena_take_uncleared(bl_arena *arena, size_t count, size_t size);

/** Copies `size` bytes and adds a NUL. */
char *bl_arena_copy(bl_arena *arena, const void *bytes, size_t size);

/** These give "" when out of memory, so that a message can be built without a check at each step. */
const char *bl_arena_print(bl_arena *arena, const char *format, ...) BL_PRINTF(2, 3);
const char *bl_arena_print_list(bl_arena *arena, const char *format, va_list arguments) BL_PRINTF(2, 0);

/** A copy of `text`, on the same terms; NULL for NULL. */
const char *bl_arena_copy_text(bl_arena *arena, const char *text);

/** Makes room for item number `count` in an array that only this function has sized. Returns the array, or NULL. */
void *bl_arena_grow(bl_arena *arena, void *items, int count, size_t size);

void bl_arena_free(bl_arena *arena);

#endif
