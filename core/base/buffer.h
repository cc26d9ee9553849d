/** More ways to fill a bl_buffer. */
#ifndef BL_BASE_BUFFER_H
#define BL_BASE_BUFFER_H

#include "base/memory.h"

/** Adds `size` bytes for the caller to fill. Returns NULL when they don't fit. */
char *bl_buffer_extend(bl_buffer *buffer, size_t size);

void bl_buffer_add(bl_buffer *buffer, const char *text);
void bl_buffer_add_byte(bl_buffer *buffer, char byte);
void bl_buffer_print(bl_buffer *buffer, const char *format, ...) BL_PRINTF(2, 3);

/** Keeps the first `size` bytes, and forgets a failure. */
void bl_buffer_cut(bl_buffer *buffer, size_t size);

/** Removes the first `size` bytes. */
void bl_buffer_consume(bl_buffer *buffer, size_t size);

/** The contents as a string, also when nothing was written. */
const char *bl_buffer_text(const bl_buffer *buffer);

/** Moves the text into `arena`, which takes over a failure too, and frees the buffer. Gives "" when out of memory. */
const char *bl_buffer_keep(bl_buffer *buffer, bl_arena *arena);

#endif
