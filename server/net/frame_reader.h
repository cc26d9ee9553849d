/** Splits what a WebSocket client sends into parts of messages and control frames, and holds it to RFC 6455. */
#ifndef BL_NET_FRAME_READER_H
#define BL_NET_FRAME_READER_H

#include "base/buffer.h"

enum { BL_LONGEST_CONTROL_FRAME = 125, BL_CLOSE_PROTOCOL_ERROR = 1002, BL_CLOSE_BAD_TEXT = 1007 };

typedef struct bl_frame_reader {
    const char *input; /**< The caller sets these two, and the reader moves them on. */
    size_t input_size;

    struct wslay_frame_context *frames;
    uint64_t taken; /**< Of the current frame's payload. */
    bool is_in_message, is_binary;
    char control[BL_LONGEST_CONTROL_FRAME];
} bl_frame_reader;

typedef enum bl_frame_event_type {
    BL_FRAME_NONE, /**< The input is used up. */
    BL_FRAME_PART, /**< Of a message. The caller joins the parts, and checks that a text is UTF-8. */
    BL_FRAME_PING,
    BL_FRAME_PONG,
    BL_FRAME_CLOSE,
    BL_FRAME_FAULT /**< Nothing after it can be read. */
} bl_frame_event_type;

typedef struct bl_frame_event {
    bl_frame_event_type type;
    const char *bytes; /**< Until the next call. For a fault, a sentence that lasts. */
    size_t size;
    uint64_t remaining; /**< Of a part: how many more bytes its frame has announced. */
    bool is_last, is_binary;
    int close_code; /**< The client's, or 0 when it gave none; for a fault, the one to close with. */
} bl_frame_event;

/** The reader must not move afterwards. Returns false when out of memory. */
bool bl_frame_reader_start(bl_frame_reader *reader);

/** Call it until it gives BL_FRAME_NONE: the reader may hold whole frames when the input is empty. */
bl_frame_event bl_frame_reader_next(bl_frame_reader *reader);

/** Also for one that is all zero. */
void bl_frame_reader_free(bl_frame_reader *reader);

#endif
