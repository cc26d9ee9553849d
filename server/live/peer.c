/* Sending to one peer, within bounds. A slow one loses frames first, and its connection last. */
#include "live/hub.h"
#include "json/writer.h"

#include <stdio.h>
#include <string.h>

enum {
    WRITE_SIZE = 64 << 10,
    ROOM_WHEN_SHORT = 256 << 10, /* In place of each of the next four, while the editors' budget is spent. */
    ROOM_FOR_FRAMES = 1 << 20,
    ROOM_FOR_REPORTS = 4 << 20,
    ROOM_FOR_WATCHED_REPORTS = 6 << 20,
    ROOM_FOR_HISTORY = 16 << 20,
    ROOM_FOR_ANSWERS = 6 << 20, /* These two are beyond the largest single thing that an editor can ask for. */
    ROOM_FOR_ALL = 8 << 20,
    SMALL_ANSWER = 2048
};

static size_t room_for(const bl_peer *peer, size_t usual) {
    return peer->hub->is_short_of_memory ? ROOM_WHEN_SHORT : usual;
}

/** A history, or a recording. */
static size_t largest_request(const bl_peer *peer) {
    return peer->hub->limits.document > ROOM_FOR_HISTORY ? peer->hub->limits.document : ROOM_FOR_HISTORY;
}

bool bl_peer_has_room_for_report(const bl_peer *editor, bool is_watching) {
    return bl_outbox_size(&editor->outbox) <=
           room_for(editor, is_watching ? ROOM_FOR_WATCHED_REPORTS : ROOM_FOR_REPORTS) + editor->history_allowance;
}

bool bl_peer_has_room_for_answer(const bl_peer *editor, size_t size) {
    return size <= SMALL_ANSWER || bl_outbox_size(&editor->outbox) + size <= largest_request(editor) + ROOM_FOR_ANSWERS;
}

void bl_peer_close(bl_peer *peer, int close_code, const char *close_reason) {
    if (peer->close_reason)
        return;
    peer->close_reason = close_reason;
    peer->close_code = close_code;
    if (peer->deliver)
        peer->hub->notify(peer->hub);
    else
        peer->hub->wake(peer);
}

void bl_peer_close_for_memory(bl_peer *peer) {
    bl_peer_close(peer, BL_CLOSE_INTERNAL, "The server is out of memory.");
}

static bool takes_more(bl_peer *peer) {
    size_t waiting = bl_outbox_size(&peer->outbox);
    if (waiting > ROOM_FOR_ALL && waiting - ROOM_FOR_ALL > largest_request(peer))
        bl_peer_close(peer, BL_CLOSE_POLICY, "Too far behind. Connect again with \"since\".");
    return !peer->close_reason;
}

void bl_peer_send(bl_peer *peer, const bl_buffer *message) {
    bool was_empty = !bl_outbox_size(&peer->outbox);
    if (!takes_more(peer))
        return;
    if (peer->deliver)
        peer->deliver(peer, message);
    else if (message->failed || !bl_outbox_add(&peer->outbox, message->bytes, message->size, false))
        bl_peer_close_for_memory(peer);
    else if (was_empty)
        peer->hub->wake(peer);
    bl_peer_recount(peer);
}

void bl_peer_send_shared(bl_peer *peer, const bl_buffer *shared, size_t start) {
    bool was_borrowing = peer->outbox.borrowed_size;
    if (!takes_more(peer))
        return;
    if (shared->failed || !bl_outbox_borrow(&peer->outbox, shared, start))
        bl_peer_close_for_memory(peer);
    else if (!was_borrowing)
        peer->hub->wake(peer);
}

void bl_peer_end_iteration(bl_peer *peer) {
    if (!bl_outbox_copy_borrowed(&peer->outbox))
        bl_peer_close_for_memory(peer);
    if (peer->outbox.frames.size)
        bl_peer_recount(peer);
}

void bl_peer_send_text(bl_peer *peer, const char *message) {
    if (message)
        bl_peer_send(peer, &(bl_buffer){(char *)message, strlen(message)});
}

static void send_number(bl_peer *peer, bl_message_type type, const char *key, int64_t number) {
    bl_buffer message = {0};
    bl_message_start(&message, type);
    bl_write_integer(&message, key, number);
    bl_write_object_end(&message);
    bl_peer_send(peer, &message);
    bl_buffer_free(&message);
}

static void report_dropped_frames(bl_peer *peer) {
    if (peer->dropped_frames)
        send_number(peer, BL_MESSAGE_FRAMES_DROPPED, "count", peer->dropped_frames);
    peer->dropped_frames = 0;
}

void bl_peer_count_dropped(bl_peer *peer) {
    peer->dropped_frames++;
    peer->hub->frames_dropped++;
}

bool bl_peer_admit_frame(bl_peer *peer, bool is_past) {
    size_t waiting = bl_outbox_size(&peer->outbox);
    peer->hub->frames_due++;
    /* A history comes all at once, and the live frames that queue up behind it are no sign of a slow reader. */
    if (is_past && waiting <= room_for(peer, ROOM_FOR_HISTORY)) {
        peer->history_allowance = waiting;
        return true;
    }
    /* Once it drops frames it goes on doing so until it has caught up, and is then told once. */
    bool has_room = !peer->dropped_frames && waiting <= room_for(peer, ROOM_FOR_FRAMES) + peer->history_allowance;
    if (!has_room)
        bl_peer_count_dropped(peer);
    return has_room;
}

void bl_peer_refuse(bl_peer *peer, const bl_message *message, const char *code, const char *reason) {
    bl_buffer *out = &peer->hub->scratch;
    bl_message_start(out, BL_MESSAGE_ERROR);
    bl_write_text(out, "code", code);
    bl_write_text(out, "message", reason);
    if (message && message->request && strlen(message->request) <= BL_LONGEST_REQUEST)
        bl_write_text(out, "request", message->request);
    if (message && message->type != BL_MESSAGE_UNKNOWN)
        bl_write_text(out, "for", bl_message_type_name(message->type));
    bl_write_object_end(out);
    bl_peer_send(peer, out);
}

void bl_peer_send_error(bl_peer *peer, const char *code, const char *format, ...) {
    char text[1024];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    bl_peer_refuse(peer, peer->answering, code, text);
}

bool bl_peer_next_output(bl_peer *peer, bl_buffer *out) {
    if (peer->is_owed_ping)
        bl_ping_frame_write(out);
    peer->is_owed_ping = false;
    if (bl_outbox_size(&peer->outbox))
        bl_outbox_take(&peer->outbox, out, WRITE_SIZE);
    if (bl_outbox_size(&peer->outbox) < WRITE_SIZE) {
        peer->history_allowance = 0;
        report_dropped_frames(peer);
        if (peer->room)
            bl_peer_catch_up(peer);
        if (!TAILQ_EMPTY(&peer->briefings_due))
            bl_editor_continue_briefings(peer);
    }
    return bl_outbox_size(&peer->outbox) > 0;
}

void bl_room_tell_editors(bl_room *room, const bl_buffer *message) {
    bl_peer *editor;
    TAILQ_FOREACH (editor, &room->peers[BL_LIVE_EDITOR], room_link)
        bl_peer_send(editor, message);
}
