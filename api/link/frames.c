/* A watched character's frames, live and past. */
#include "link/link.h"

#include "wire/frame.h"
#include "json/writer.h"

#include <string.h>

/* With more than the first waiting to be sent, live frames are left out. With more than the second, past ones are. */
enum { ROOM_FOR_FRAMES = 1 << 20, ROOM_FOR_HISTORY = 32 << 20 };

/** Returns false, having written nothing, when there is no room or memory. */
static bool write_frame(bl_character *character, bl_buffer *out, bl_animator *animator, unsigned flags) {
    if (out->failed)
        return false;
    size_t before = out->size;
    const bl_graph *graph = bl_animator_graph(animator);
    if (graph != character->described) {
        bl_write_integer(bl_character_start_message(character, out, BL_MESSAGE_LAYOUT), "stream", character->stream);
        bl_layout_write(out, graph);
        bl_queue_end(out);
    }
    size_t start = bl_queue_start_binary(out);
    bl_frame_pack(out, animator, (uint64_t)character->stream, flags);
    bl_queue_end_binary(out, start);
    bool is_written = !out->failed;
    if (is_written)
        character->described = graph;
    else
        bl_buffer_cut(out, before);
    return is_written;
}

void bl_character_write_frame(bl_character *character) {
    write_frame(character, &character->frames, character->animator, character->wants_pose ? BL_FRAME_HAS_POSE : 0);
}

void bl_link_gather(bl_link *link) {
    bl_link_gather_switches(link);
    for (bl_character *character = link->first_watched; character; character = character->next_watched) {
        if (link->outbox.size < ROOM_FOR_FRAMES)
            bl_buffer_append(&link->outbox, character->frames.bytes, character->frames.size);
        else
            character->described = NULL;
        bl_buffer_clear(&character->frames);
        if (character->controls_changed)
            bl_character_report_controls(character);
    }
}

typedef struct telling {
    bl_character *character;
    unsigned flags;
} telling;

static bool write_past_frame(void *context, bl_animator *animator) {
    const telling *history = context;
    bl_buffer *out = &history->character->link->outbox;
    return out->size < ROOM_FOR_HISTORY && write_frame(history->character, out, animator, history->flags);
}

void bl_character_tell_history(bl_character *character, const bl_message *request) {
    bl_buffer *out = &character->link->outbox;
    bl_step_range steps = bl_session_history(character->session);
    bl_write_text(bl_character_start_message(character, out, BL_MESSAGE_HISTORY), "editor", request->editor);
    bl_write_integer(out, "first", steps.first);
    bl_write_integer(out, "last", steps.last);
    bl_write_array(out, "weapons");
    for (bl_queued change = {0}; bl_queue_next(&character->weapon_changes, &change);)
        bl_write_raw(out, NULL, change.bytes, change.size);
    bl_write_array_end(out);
    bl_queue_end(out);
    bl_session_replay(character->session, steps, write_past_frame,
                      &(telling){character, BL_FRAME_IS_PAST | (request->pose ? BL_FRAME_HAS_POSE : 0U)});
    /* The last that was described may be an old graph, whose memory a new one could take. */
    character->described = NULL;
    bl_write_text(bl_character_start_message(character, out, BL_MESSAGE_HISTORY_END), "editor", request->editor);
    bl_queue_end(out);
}
