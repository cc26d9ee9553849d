/* wslay decodes the frames. Its event layer is not used, since that can't be paused between two messages. */
#include "net/frame_reader.h"

#include "base/text.h"

#include <string.h>
#include <wslay/wslay.h>

static ssize_t take_input(uint8_t *out, size_t room, int flags, void *context) {
    (void)flags;
    bl_frame_reader *reader = context;
    size_t size = reader->input_size < room ? reader->input_size : room;
    if (!size)
        return -1;
    memcpy(out, reader->input, size);
    reader->input += size;
    reader->input_size -= size;
    return (ssize_t)size;
}

bool bl_frame_reader_start(bl_frame_reader *reader) {
    *reader = (bl_frame_reader){0};
    return !wslay_frame_context_init(&reader->frames, &(struct wslay_frame_callbacks){NULL, take_input, NULL}, reader);
}

void bl_frame_reader_free(bl_frame_reader *reader) {
    if (reader->frames)
        wslay_frame_context_free(reader->frames);
    reader->frames = NULL;
}

static bl_frame_event fault(int close_code, const char *reason) {
    return (bl_frame_event){BL_FRAME_FAULT, reason, .close_code = close_code};
}

/** Takes note of a frame's header. Returns NULL, or what is wrong with it. */
static const char *start_frame(bl_frame_reader *reader, const struct wslay_frame_iocb *frame) {
    if (!frame->mask)
        return "A client's frames must be masked.";
    if (frame->rsv)
        return "A reserved bit is set.";
    if (frame->opcode > (wslay_is_ctrl_frame(frame->opcode) ? WSLAY_PONG : WSLAY_BINARY_FRAME))
        return "The opcode is unknown.";
    if (wslay_is_ctrl_frame(frame->opcode))
        return NULL;
    if (reader->is_in_message != (frame->opcode == WSLAY_CONTINUATION_FRAME))
        return "The fragments of a message are out of order.";
    if (!reader->is_in_message)
        reader->is_binary = frame->opcode == WSLAY_BINARY_FRAME;
    reader->is_in_message = !frame->fin;
    return NULL;
}

static bl_frame_event read_close(const char *bytes, size_t size) {
    if (!size)
        return (bl_frame_event){BL_FRAME_CLOSE};
    int code = size < 2 ? 0 : (unsigned char)bytes[0] << 8 | (unsigned char)bytes[1];
    if (!(code >= 1000 && code <= 1003) && !(code >= 1007 && code <= 1014) && !(code >= 3000 && code <= 4999))
        return fault(BL_CLOSE_PROTOCOL_ERROR, "The close code is not one that may be sent.");
    return bl_utf8_is_valid(bytes + 2, size - 2) ? (bl_frame_event){BL_FRAME_CLOSE, .close_code = code}
                                                 : fault(BL_CLOSE_BAD_TEXT, "A close frame's reason must be UTF-8.");
}

bl_frame_event bl_frame_reader_next(bl_frame_reader *reader) {
    for (struct wslay_frame_iocb frame;;) {
        ssize_t result = wslay_frame_recv(reader->frames, &frame);
        if (result == WSLAY_ERR_WANT_READ && reader->input_size)
            continue;
        if (result == WSLAY_ERR_WANT_READ)
            return (bl_frame_event){BL_FRAME_NONE};
        /* This covers a control frame that is fragmented, or longer than `control`. */
        const char *reason = result < 0 ? "A frame is malformed." : reader->taken ? NULL : start_frame(reader, &frame);
        if (reason)
            return fault(BL_CLOSE_PROTOCOL_ERROR, reason);
        uint64_t before = reader->taken, remaining = frame.payload_length - before - frame.data_length;
        reader->taken = remaining ? before + frame.data_length : 0;
        if (!wslay_is_ctrl_frame(frame.opcode))
            return (bl_frame_event){BL_FRAME_PART, (const char *)frame.data, frame.data_length,
                                    remaining,     frame.fin && !remaining,  reader->is_binary};
        memcpy(reader->control + before, frame.data, frame.data_length);
        size_t size = (size_t)frame.payload_length;
        if (remaining)
            continue;
        if (frame.opcode == WSLAY_CONNECTION_CLOSE)
            return read_close(reader->control, size);
        return (bl_frame_event){frame.opcode == WSLAY_PING ? BL_FRAME_PING : BL_FRAME_PONG, reader->control, size};
    }
}
