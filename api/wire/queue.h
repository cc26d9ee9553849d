/** Messages end to end in one buffer, as threads hand them over: JSON with a NUL after it, or bytes with their size. */
#ifndef BL_WIRE_QUEUE_H
#define BL_WIRE_QUEUE_H

#include "wire/message.h"

/** Opens a JSON message in `queue`, after those that are there. */
void bl_queue_start(bl_buffer *queue, bl_message_type type);
void bl_queue_end(bl_buffer *queue);

/** The same for a binary message. The first returns what the second takes. */
size_t bl_queue_start_binary(bl_buffer *queue);
void bl_queue_end_binary(bl_buffer *queue, size_t start);

/** Adds a whole JSON message. Returns false, having added nothing, when there is no room. */
bool bl_queue_add(bl_buffer *queue, const char *text);

/** Adds a whole message of either sort. A lack of room shows in `queue->failed`. */
void bl_queue_append(bl_buffer *queue, const void *bytes, size_t size, bool is_binary);

/** Start from all zero. */
typedef struct bl_queued {
    const char *bytes;
    size_t size;
    bool is_binary;
    size_t next;
} bl_queued;

/** Moves on to the next message. Returns false after the last. */
bool bl_queue_next(const bl_buffer *queue, bl_queued *message);

/** Exchanges two buffers' contents. Each keeps its limit. */
void bl_buffer_swap(bl_buffer *a, bl_buffer *b);

#endif
