#include "wire/queue.h"

#include "json/writer.h"

#include <string.h>

enum { BINARY_MARK = 1, BINARY_HEAD = 1 + sizeof(size_t) };

void bl_queue_start(bl_buffer *queue, bl_message_type type) {
    bl_buffer_add_byte(queue, '{');
    bl_write_text(queue, "type", bl_message_type_name(type));
}

void bl_queue_end(bl_buffer *queue) {
    bl_write_object_end(queue);
    bl_buffer_add_byte(queue, '\0');
}

size_t bl_queue_start_binary(bl_buffer *queue) {
    size_t start = queue->size;
    bl_buffer_extend(queue, BINARY_HEAD);
    return start;
}

void bl_queue_end_binary(bl_buffer *queue, size_t start) {
    if (queue->failed)
        return;
    size_t size = queue->size - start - BINARY_HEAD;
    queue->bytes[start] = BINARY_MARK;
    memcpy(queue->bytes + start + 1, &size, sizeof size);
}

bool bl_queue_add(bl_buffer *queue, const char *text) {
    size_t before = queue->size;
    bl_buffer_append(queue, text, strlen(text) + 1);
    bool is_added = !queue->failed;
    if (!is_added)
        bl_buffer_cut(queue, before);
    return is_added;
}

void bl_queue_append(bl_buffer *queue, const void *bytes, size_t size, bool is_binary) {
    size_t start = is_binary ? bl_queue_start_binary(queue) : 0;
    bl_buffer_append(queue, bytes, size);
    if (is_binary)
        bl_queue_end_binary(queue, start);
    else
        bl_buffer_add_byte(queue, '\0');
}

bool bl_queue_next(const bl_buffer *queue, bl_queued *message) {
    if (message->next >= queue->size)
        return false;
    const char *start = queue->bytes + message->next;
    message->is_binary = *start == BINARY_MARK;
    if (message->is_binary)
        memcpy(&message->size, start + 1, sizeof message->size);
    else
        message->size = strlen(start);
    message->bytes = message->is_binary ? start + BINARY_HEAD : start;
    message->next += message->size + (message->is_binary ? BINARY_HEAD : 1);
    return true;
}

void bl_buffer_swap(bl_buffer *a, bl_buffer *b) {
    bl_buffer old_a = *a, old_b = *b;
    *a = old_b;
    *b = old_a;
    a->limit = old_a.limit;
    b->limit = old_b.limit;
}
