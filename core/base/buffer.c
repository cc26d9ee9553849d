#include "base/buffer.h"

#include <stdio.h>
#include <string.h>

char *bl_buffer_extend(bl_buffer *buffer, size_t size) {
    if (buffer->failed)
        return NULL;
    size_t limit = buffer->limit ? buffer->limit : SIZE_MAX / 4;
    if (size > limit || buffer->size + size > limit) {
        buffer->failed = buffer->full = true;
        return NULL;
    }
    if (buffer->size + size >= buffer->capacity) {
        size_t capacity = buffer->capacity ? buffer->capacity * 2 : 256;
        if (capacity <= buffer->size + size)
            capacity = buffer->size + size + 1;
        char *bytes = bl_reallocate(&buffer->allocator, buffer->bytes, capacity);
        if (!bytes) {
            buffer->failed = true;
            return NULL;
        }
        buffer->bytes = bytes;
        buffer->capacity = capacity;
    }
    char *added = buffer->bytes + buffer->size;
    buffer->size += size;
    buffer->bytes[buffer->size] = '\0';
    return added;
}

void bl_buffer_append(bl_buffer *buffer, const void *bytes, size_t size) {
    char *added = bl_buffer_extend(buffer, size);
    if (added && size)
        memcpy(added, bytes, size);
}

void bl_buffer_add(bl_buffer *buffer, const char *text) {
    bl_buffer_append(buffer, text, strlen(text));
}

void bl_buffer_add_byte(bl_buffer *buffer, char byte) {
    char *added = bl_buffer_extend(buffer, 1);
    if (added)
        *added = byte;
}

void bl_buffer_print(bl_buffer *buffer, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    int length = vsnprintf(NULL, 0, format, arguments);
    va_end(arguments);
    char *added = length < 0 ? NULL : bl_buffer_extend(buffer, (size_t)length);
    if (!added)
        return;
    va_start(arguments, format);
    vsnprintf(added, (size_t)length + 1, format, arguments);
    va_end(arguments);
}

void bl_buffer_cut(bl_buffer *buffer, size_t size) {
    buffer->size = size;
    buffer->failed = buffer->full = false;
    if (buffer->bytes)
        buffer->bytes[size] = '\0';
}

void bl_buffer_consume(bl_buffer *buffer, size_t size) {
    if (!size)
        return;
    buffer->size -= size;
    memmove(buffer->bytes, buffer->bytes + size, buffer->size + 1);
}

void bl_buffer_clear(bl_buffer *buffer) {
    bl_buffer_cut(buffer, 0);
}

const char *bl_buffer_text(const bl_buffer *buffer) {
    return buffer->bytes ? buffer->bytes : "";
}

const char *bl_buffer_keep(bl_buffer *buffer, bl_arena *arena) {
    arena->failed |= buffer->failed;
    const char *kept = bl_arena_copy(arena, buffer->bytes, buffer->size);
    bl_buffer_free(buffer);
    return kept ? kept : "";
}

void bl_buffer_free(bl_buffer *buffer) {
    bl_free(&buffer->allocator, buffer->bytes);
    *buffer = (bl_buffer){.allocator = buffer->allocator, .limit = buffer->limit};
}
