#include "base/memory.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { ALIGNMENT = 8, FIRST_BLOCK = 4096, LARGEST_BLOCK = 1 << 20, FIRST_ITEMS = 8 };

typedef struct bl_arena_block {
    struct bl_arena_block *next;
    double start[];
} bl_arena_block;

void *bl_reallocate(const bl_allocator *allocator, void *memory, size_t size) {
    size = size ? size : 1;
    if (allocator && allocator->resize)
        return allocator->resize(allocator->context, memory, size);
    return realloc(memory, size);
}

void *bl_allocate(const bl_allocator *allocator, size_t count, size_t size) {
    if (size && count > SIZE_MAX / size)
        return NULL;
    void *memory = bl_reallocate(allocator, NULL, count * size);
    if (memory)
        memset(memory, 0, count * size);
    return memory;
}

void bl_free(const bl_allocator *allocator, void *memory) {
    if (!memory)
        return;
    if (allocator && allocator->resize)
        allocator->resize(allocator->context, memory, 0);
    else
        free(memory);
}

char *bl_duplicate(const bl_allocator *allocator, const char *text) {
    size_t size = strlen(text) + 1;
    char *copy = bl_reallocate(allocator, NULL, size);
    if (copy)
        memcpy(copy, text, size);
    return copy;
}

static void *add_block(bl_arena *arena, size_t size) {
    bl_arena_block *block = bl_reallocate(&arena->allocator, NULL, sizeof *block + size);
    if (!block) {
        arena->failed = true;
        return NULL;
    }
    block->next = arena->blocks;
    arena->blocks = block;
    arena->size += size;
    return block->start;
}

static void *reserve(bl_arena *arena, size_t size) {
#ifdef BL_EXACT_ARENAS
    return add_block(arena, size);
#endif
    size = size ? (size + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT : ALIGNMENT;
    if (size > arena->free_size) {
        size_t block_size = arena->next_block_size ? arena->next_block_size : FIRST_BLOCK;
        if (size > block_size / 4)
            return add_block(arena, size);
        char *space = add_block(arena, block_size);
        if (!space)
            return NULL;
        arena->free_space = space;
        arena->free_size = block_size;
        arena->next_block_size = block_size < LARGEST_BLOCK ? block_size * 2 : block_size;
    }
    void *memory = arena->free_space;
    arena->free_space += size;
    arena->free_size -= size;
    return memory;
}

void *bl_arena_take_uncleared(bl_arena *arena, size_t count, size_t size) {
    if (count > 1 && size > SIZE_MAX / 2 / count) {
        arena->failed = true;
        return NULL;
    }
    return reserve(arena, count * size);
}

void *bl_arena_take(bl_arena *arena, size_t count, size_t size) {
    void *memory = bl_arena_take_uncleared(arena, count, size);
    if (memory)
        memset(memory, 0, count * size);
    return memory;
}

char *bl_arena_copy(bl_arena *arena, const void *bytes, size_t size) {
    char *copy = reserve(arena, size + 1);
    if (!copy)
        return NULL;
    if (size)
        memcpy(copy, bytes, size);
    copy[size] = '\0';
    return copy;
}

const char *bl_arena_print_list(bl_arena *arena, const char *format, va_list arguments) {
    va_list measured;
    va_copy(measured, arguments);
    int length = vsnprintf(NULL, 0, format, measured);
    va_end(measured);
    char *text = length < 0 ? NULL : reserve(arena, (size_t)length + 1);
    if (!text)
        return "";
    vsnprintf(text, (size_t)length + 1, format, arguments);
    return text;
}

const char *bl_arena_print(bl_arena *arena, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const char *text = bl_arena_print_list(arena, format, arguments);
    va_end(arguments);
    return text;
}

const char *bl_arena_copy_text(bl_arena *arena, const char *text) {
    const char *copy = text ? bl_arena_copy(arena, text, strlen(text)) : NULL;
    return text && !copy ? "" : copy;
}

void *bl_arena_grow(bl_arena *arena, void *items, int count, size_t size) {
    if (count == 0)
        return bl_arena_take(arena, FIRST_ITEMS, size);
    bool at_capacity = count >= FIRST_ITEMS && (count & (count - 1)) == 0;
    if (!at_capacity)
        return items;
    void *larger = bl_arena_take(arena, (size_t)count * 2, size);
    if (larger)
        memcpy(larger, items, (size_t)count * size);
    return larger;
}

void bl_arena_free(bl_arena *arena) {
    bl_arena freed = *arena;
    *arena = (bl_arena){.allocator = freed.allocator};
    while (freed.blocks) {
        bl_arena_block *next = freed.blocks->next;
        bl_free(&freed.allocator, freed.blocks);
        freed.blocks = next;
    }
}
