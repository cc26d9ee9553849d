/** What waits to go to one peer, as WebSocket frames end to end: one write of many is far cheaper than one each. */
#ifndef BL_LIVE_OUTBOX_H
#define BL_LIVE_OUTBOX_H

#include "base/buffer.h"

typedef struct bl_outbox {
    bl_buffer frames;
    size_t sent;
} bl_outbox;

/** Returns false when out of memory. */
bool bl_outbox_add(bl_outbox *outbox, const char *bytes, size_t size, bool is_binary);

static inline size_t bl_outbox_size(const bl_outbox *outbox) {
    return outbox->frames.size - outbox->sent;
}

/** Moves whole frames to `out`: at least one, and more up to `most` bytes. */
void bl_outbox_take(bl_outbox *outbox, bl_buffer *out, size_t most);

/** Appends a close frame. `reason` has at most 123 bytes. */
void bl_close_frame_write(bl_buffer *out, int code, const char *reason);

#endif
