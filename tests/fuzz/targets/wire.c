/* Targets for the live protocol. */
#include "targets.h"

#include "hosts/posix/handshake.h"
#include "net/frame_reader.h"
#include "wire/frame.h"
#include "wire/pointer.h"
#include "json/writer.h"

#include <string.h>

/** The nonce is that of the example in RFC 6455, so its answer there is accepted. */
bool fuzz_handshake(const fuzz_run *run) {
    bl_buffer request = {0};
    bl_address address = {.authority = "a", .prefix = "", .token = ""};
    bl_handshake handshake = bl_handshake_write(&request, &address, (const unsigned char *)"the sample nonce");
    bl_buffer_free(&request);
    bool is_whole = bl_handshake_read(&handshake, run->parts[0].bytes, run->parts[0].size);
    REQUIRE(handshake.size <= run->parts[0].size && (is_whole || !handshake.is_accepted));
    return handshake.is_accepted;
}

/** Notes each whole message and control frame, of a stream that comes `step` bytes at a time. False at a fault. */
static bool read_frames(fuzz_part stream, size_t step, bl_buffer *heard) {
    bl_frame_reader reader;
    bl_buffer message = {0};
    bl_frame_event event = {BL_FRAME_NONE};
    REQUIRE(bl_frame_reader_start(&reader));
    for (size_t at = 0; at < stream.size && event.type != BL_FRAME_FAULT; at += step) {
        reader.input = stream.bytes + at;
        reader.input_size = stream.size - at < step ? stream.size - at : step;
        while ((event = bl_frame_reader_next(&reader)).type != BL_FRAME_NONE && event.type != BL_FRAME_FAULT) {
            bl_buffer_append(event.type == BL_FRAME_PART ? &message : heard, event.bytes, event.size);
            if (event.is_last) {
                bl_buffer_append(heard, bl_buffer_text(&message), message.size);
                bl_buffer_clear(&message);
            }
            if (event.is_last || event.type != BL_FRAME_PART)
                bl_buffer_print(heard, " %d %d %d\n", (int)event.type, event.is_binary, event.close_code);
        }
    }
    bl_buffer_free(&message);
    bl_frame_reader_free(&reader);
    return event.type != BL_FRAME_FAULT;
}

/** What a client sends after its handshake. It says the same however the network cuts it. */
bool fuzz_websocket(const fuzz_run *run) {
    fuzz_part stream = run->parts[0];
    bl_buffer whole = {0}, cut = {0};
    bool is_sound = read_frames(stream, stream.size, &whole);
    REQUIRE(read_frames(stream, 1 + stream.size % 7, &cut) == is_sound);
    REQUIRE(whole.size == cut.size && memcmp(bl_buffer_text(&whole), bl_buffer_text(&cut), cut.size) == 0);
    bl_buffer_free(&whole);
    bl_buffer_free(&cut);
    return is_sound;
}

/** A published channel's pointer. Written again, it says the same. */
bool fuzz_pointer(const fuzz_run *run) {
    bl_pointer pointer, again;
    bl_buffer written = {0};
    fuzz_part text = run->parts[0];
    if (!bl_pointer_read(run->arena, bl_arena_copy(run->arena, text.bytes, text.size), text.size, &pointer))
        return false;
    REQUIRE(pointer.poll_seconds >= 1 && pointer.poll_seconds <= BL_MOST_POLL_SECONDS && !pointer.is_later);
    bl_pointer_write(&written, &pointer);
    REQUIRE(bl_pointer_read(run->arena, written.bytes, written.size, &again));
    REQUIRE(strcmp(again.manifest, pointer.manifest) == 0 && strcmp(again.project, pointer.project) == 0);
    bl_buffer_free(&written);
    return true;
}

bool fuzz_message(const fuzz_run *run) {
    bl_json json = {.arena = run->arena};
    bl_message message;
    fuzz_part text = run->parts[0];
    if (bl_message_read(&json, bl_arena_copy(run->arena, text.bytes, text.size), text.size, &message))
        return false;
    bl_features_of(&message);
    return true;
}

static bool spell(const fuzz_run *run, fuzz_part bytes, const bl_layout *layout, bl_packed_frame *frame,
                  bl_buffer *out) {
    if (bl_frame_open(frame, bytes.bytes, bytes.size) || bl_frame_unpack(frame, layout, run->arena))
        return false;
    bl_write_object(out, NULL);
    bl_frame_spell(out, frame, true);
    bl_write_object_end(out);
    return true;
}

/** A layout, then a binary frame. Passed on under another stream, the frame says the same. */
bool fuzz_frame(const fuzz_run *run) {
    bl_json json;
    bl_layout layout = {0};
    bl_packed_frame frame, passed;
    bl_buffer first = {0}, second = {0}, bytes = {0};
    if (!fuzz_read_json(run, 0, &json))
        return false;
    bl_read_object(&(bl_reader){.json = &json}, json.root, &bl_layout_shape, &layout);
    if (json.error_count || !spell(run, run->parts[1], &layout, &frame, &first))
        return false;
    bl_frame_repack(&bytes, &frame, 300, true);
    REQUIRE(spell(run, (fuzz_part){bytes.bytes, bytes.size}, &layout, &passed, &second));
    REQUIRE(strcmp(bl_buffer_text(&first), bl_buffer_text(&second)) == 0);
    fuzz_require_json(run, &first);
    bl_buffer_free(&second);
    bl_buffer_free(&bytes);
    return true;
}
