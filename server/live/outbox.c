#include "live/outbox.h"

#include <string.h>

/* RFC 6455, section 5.2. */
enum {
    FINAL_TEXT = 0x81,
    FINAL_BINARY = 0x82,
    FINAL_CLOSE = 0x88,
    FINAL_PING = 0x89,
    FINAL_PONG = 0x8a,
    TWO_BYTE_LENGTH = 126,
    EIGHT_BYTE_LENGTH = 127,
    KEPT_WHEN_IDLE = 4096
};

bool bl_websocket_frame_write(bl_buffer *out, const char *bytes, size_t size, bool is_binary) {
    size_t length_bytes = size < TWO_BYTE_LENGTH ? 0 : size <= UINT16_MAX ? 2 : 8;
    unsigned char *frame = (unsigned char *)bl_buffer_extend(out, 2 + length_bytes + size);
    if (!frame)
        return false;
    frame[0] = is_binary ? FINAL_BINARY : FINAL_TEXT;
    frame[1] = length_bytes == 0 ? (unsigned char)size : length_bytes == 2 ? TWO_BYTE_LENGTH : EIGHT_BYTE_LENGTH;
    for (size_t i = 0; i < length_bytes; i++)
        frame[2 + i] = (unsigned char)((uint64_t)size >> (8 * (length_bytes - 1 - i)));
    memcpy(frame + 2 + length_bytes, bytes, size);
    return true;
}

bool bl_outbox_copy_borrowed(bl_outbox *outbox) {
    if (outbox->borrowed_size)
        bl_buffer_append(&outbox->frames, outbox->shared->bytes + outbox->borrowed_start, outbox->borrowed_size);
    outbox->borrowed_size = 0;
    return !outbox->frames.failed;
}

bool bl_outbox_add(bl_outbox *outbox, const char *bytes, size_t size, bool is_binary) {
    return bl_outbox_copy_borrowed(outbox) && bl_websocket_frame_write(&outbox->frames, bytes, size, is_binary);
}

bool bl_outbox_borrow(bl_outbox *outbox, const bl_buffer *shared, size_t start) {
    if (!outbox->borrowed_size || outbox->shared != shared || outbox->borrowed_start + outbox->borrowed_size != start) {
        if (!bl_outbox_copy_borrowed(outbox))
            return false;
        outbox->shared = shared;
        outbox->borrowed_start = start;
    }
    outbox->borrowed_size = shared->size - outbox->borrowed_start;
    return true;
}

static size_t frame_size(const unsigned char *frame) {
    if (frame[1] < TWO_BYTE_LENGTH)
        return 2 + (size_t)frame[1];
    size_t length_bytes = frame[1] == TWO_BYTE_LENGTH ? 2 : 8, size = 0;
    for (size_t i = 0; i < length_bytes; i++)
        size = size << 8 | frame[2 + i];
    return 2 + length_bytes + size;
}

void bl_outbox_take(bl_outbox *outbox, bl_buffer *out, size_t most) {
    if (outbox->borrowed_size == bl_outbox_size(outbox) && outbox->borrowed_size <= 3 * most) {
        bl_buffer_append(out, outbox->shared->bytes + outbox->borrowed_start, outbox->borrowed_size);
        outbox->borrowed_size = 0;
        return;
    }
    if (!bl_outbox_copy_borrowed(outbox)) {
        out->failed = true;
        return;
    }
    const char *start = outbox->frames.bytes + outbox->sent;
    size_t waiting = bl_outbox_size(outbox), size = waiting <= most ? waiting : 0;
    while (size < waiting && size < most)
        size += frame_size((const unsigned char *)start + size);
    bl_buffer_append(out, start, size);
    outbox->sent += size;
    if (outbox->sent * 2 < outbox->frames.size)
        return;
    bl_buffer_consume(&outbox->frames, outbox->sent);
    outbox->sent = 0;
    if (outbox->frames.size == 0 && outbox->frames.capacity > KEPT_WHEN_IDLE)
        bl_buffer_free(&outbox->frames);
}

void bl_ping_frame_write(bl_buffer *out) {
    const unsigned char frame[] = {FINAL_PING, 0};
    bl_buffer_append(out, frame, sizeof frame);
}

void bl_pong_frame_write(bl_buffer *out, const char *bytes, size_t size) {
    const unsigned char head[] = {FINAL_PONG, (unsigned char)size};
    bl_buffer_append(out, head, sizeof head);
    bl_buffer_append(out, bytes, size);
}

void bl_close_frame_write(bl_buffer *out, int code, const char *reason) {
    const unsigned char head[] = {FINAL_CLOSE, code ? (unsigned char)(2 + strlen(reason)) : 0,
                                  (unsigned char)(code >> 8), (unsigned char)code};
    bl_buffer_append(out, head, code ? sizeof head : 2);
    bl_buffer_add(out, reason);
}
