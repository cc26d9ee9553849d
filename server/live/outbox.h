/** What waits to go to one peer, as WebSocket frames end to end: one write of many is far cheaper than one each. */
#ifndef BL_LIVE_OUTBOX_H
#define BL_LIVE_OUTBOX_H

#include "base/buffer.h"

/** The last frames may still be in a buffer that many peers share, which spares each a copy of its own. */
typedef struct bl_outbox {
    bl_buffer frames;
    size_t sent;
    const bl_buffer *shared;
    size_t borrowed_start, borrowed_size;
} bl_outbox;

/** Appends one frame. Returns false when out of memory. */
bool bl_websocket_frame_write(bl_buffer *out, const char *bytes, size_t size, bool is_binary);

/** Returns false when out of memory. */
bool bl_outbox_add(bl_outbox *outbox, const char *bytes, size_t size, bool is_binary);

/** Adds the frame that runs from `start` to the end of `shared`. Call bl_outbox_copy_borrowed() before `shared` is
 * cleared. */
bool bl_outbox_borrow(bl_outbox *outbox, const bl_buffer *shared, size_t start);

/** Copies what it has borrowed. Returns false when out of memory. */
bool bl_outbox_copy_borrowed(bl_outbox *outbox);

static inline size_t bl_outbox_size(const bl_outbox *outbox) {
    return outbox->frames.size - outbox->sent + outbox->borrowed_size;
}

/** Moves whole frames to `out`: at least one, and more up to about `most` bytes. */
void bl_outbox_take(bl_outbox *outbox, bl_buffer *out, size_t most);

void bl_ping_frame_write(bl_buffer *out);

/** `bytes` are those of a ping, so at most 125. */
void bl_pong_frame_write(bl_buffer *out, const char *bytes, size_t size);

/** Appends a close frame. `reason` has at most 123 bytes, and is "" when `code` is 0, for none. */
void bl_close_frame_write(bl_buffer *out, int code, const char *reason);

#endif
