/* A watched character's live frames. */
#include "link/link.h"

#include "wire/frame.h"
#include "json/writer.h"

#include <string.h>

/* With more than this waiting to be sent, live frames are left out. */
enum { ROOM_FOR_FRAMES = 1 << 20 };

bool bl_character_pack_frame(const bl_character *character, bl_buffer *out, bl_animator *animator, unsigned flags,
                             const bl_graph **described) {
    if (out->failed)
        return false;
    size_t before = out->size;
    const bl_graph *graph = bl_animator_graph(animator);
    if (graph != *described) {
        bl_write_integer(bl_character_start_message(character, out, BL_MESSAGE_LAYOUT), "stream", character->stream);
        bl_layout_write(out, graph);
        bl_queue_end(out);
    }
    size_t start = bl_queue_start_binary(out);
    bl_frame_pack(out, animator, (uint64_t)character->stream, flags);
    bl_queue_end_binary(out, start);
    bool is_written = !out->failed;
    if (is_written)
        *described = graph;
    else
        bl_buffer_cut(out, before);
    return is_written;
}

void bl_character_write_frame(bl_character *character) {
    bl_character_pack_frame(character, &character->frames, character->animator,
                            character->wants_pose ? BL_FRAME_HAS_POSE : 0, &character->described);
}

void bl_link_gather(bl_link *link) {
    bl_link_gather_switches(link);
    for (bl_character *character = link->first_watched; character; character = character->next_watched) {
        /* Its live frames follow on from the history that is being told. */
        if (link->telling && link->telling->character == character && link->telling->has_begun)
            continue;
        if (link->outbox.size < ROOM_FOR_FRAMES)
            bl_buffer_append(&link->outbox, character->frames.bytes, character->frames.size);
        else
            character->described = NULL;
        bl_buffer_clear(&character->frames);
        if (character->controls_changed)
            bl_character_report_controls(character);
    }
}
