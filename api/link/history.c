/* A watched character's past frames. They are replayed a slice in each poll, one history after another. */
#include "link/link.h"

#include "animation/animator/animator.h"
#include "wire/frame.h"
#include "json/writer.h"

#include <string.h>

enum {
    ROOM_FOR_HISTORY = 32 << 20, /**< With more than this waiting to be sent, past frames are left out. */
    /* A slice is measured in work and not in time, so that it is the same on every machine. A unit is about 50 ns. */
    WORK_A_POLL = 24000,
    WORK_A_FRAME = 12,
    WORK_A_NODE = 2,
    WORK_A_JOINT = 1
};

void bl_character_queue_history(bl_character *character, const bl_message *request) {
    bl_link *link = character->link;
    bl_telling **place = &link->telling;
    while (*place &&
           ((*place)->has_begun || (*place)->character != character || strcmp((*place)->editor, request->editor) != 0))
        place = &(*place)->next;
    size_t size = strlen(request->editor) + 1;
    if (!*place)
        *place = bl_allocate(&link->options.allocator, 1, sizeof **place + size);
    link->outbox.failed |= !*place;
    if (!*place)
        return;
    (*place)->character = character;
    (*place)->has_pose = request->pose;
    memcpy((*place)->editor, request->editor, size);
}

static void forget(bl_link *link, bl_telling **place) {
    bl_telling *done = *place;
    *place = done->next;
    bl_free(&link->options.allocator, done);
}

void bl_character_drop_histories(bl_character *character) {
    for (bl_telling **place = &character->link->telling; *place;) {
        if ((*place)->character == character)
            forget(character->link, place);
        else
            place = &(*place)->next;
    }
}

static bl_buffer *start_message(const bl_telling *history, bl_message_type type) {
    bl_buffer *out = bl_character_start_message(history->character, &history->character->link->outbox, type);
    bl_write_text(out, "editor", history->editor);
    return out;
}

static void begin(bl_telling *history) {
    bl_character *character = history->character;
    bl_link_gather(character->link);
    history->has_begun = true;
    history->steps = bl_session_history(character->session);
    /* The history may end on another graph's layout, so the live frames that follow bring their own. */
    character->described = NULL;
    bl_buffer *out = start_message(history, BL_MESSAGE_HISTORY);
    bl_write_integer(out, "first", history->steps.first);
    bl_write_integer(out, "last", history->steps.last);
    bl_write_array(out, "weapons");
    for (bl_queued change = {0}; bl_queue_next(&character->weapon_changes, &change);)
        bl_write_raw(out, NULL, change.bytes, change.size);
    bl_write_array_end(out);
    bl_queue_end(out);
}

typedef struct slice {
    bl_telling *history;
    int work_left;
    const bl_graph *described;
    bool is_cut_short; /**< By its work, so the history goes on in the next poll. */
} slice;

static bool write_past_frame(void *context, bl_animator *animator) {
    slice *own = context;
    bl_telling *history = own->history;
    bl_buffer *out = &history->character->link->outbox;
    unsigned flags = BL_FRAME_IS_PAST | (history->has_pose ? BL_FRAME_HAS_POSE : 0U);
    if (out->size >= ROOM_FOR_HISTORY ||
        !bl_character_pack_frame(history->character, out, animator, flags, &own->described))
        return false;
    history->steps.first = animator->updates;
    own->work_left -= WORK_A_FRAME + WORK_A_NODE * animator->graph->root.live_nodes +
                      (history->has_pose ? WORK_A_JOINT * bl_graph_joint_count(animator->graph) : 0);
    own->is_cut_short = own->work_left <= 0 && history->steps.first <= history->steps.last;
    return !own->is_cut_short;
}

void bl_link_tell_history(bl_link *link) {
    bl_telling *history = link->telling;
    if (!history)
        return;
    if (!history->has_begun)
        begin(history);
    slice own = {history, WORK_A_POLL};
    bl_session_replay(history->character->session, history->steps, write_past_frame, &own);
    if (own.is_cut_short)
        return;
    bl_queue_end(start_message(history, BL_MESSAGE_HISTORY_END));
    forget(link, &link->telling);
    bl_link_gather(link);
}
