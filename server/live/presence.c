/* What editors tell each other: who has which paths of their branch open, and live faces. */
#include "live/games.h"
#include "json/writer.h"

enum { MOST_OPEN_PATHS = 256, LARGEST_PRESENCE = 64 << 10 };

static const bl_buffer *describe(bl_peer *editor, const bl_message *said) {
    bl_buffer *out = &editor->hub->scratch;
    bl_message_start(out, BL_MESSAGE_PRESENCE);
    bl_write_text(out, "editor", editor->id);
    bl_write_text(out, "name", editor->name);
    bl_write_texts(out, "paths", said ? said->paths : NULL, said ? said->path_count : 0);
    if (!said)
        bl_write_flag(out, "left", true);
    bl_write_object_end(out);
    return out;
}

static void tell_editors(const bl_peer *sender, const bl_buffer *message) {
    bl_peer *editor;
    TAILQ_FOREACH (editor, &sender->room->peers[BL_LIVE_EDITOR], room_link)
        if (editor->branch.id == sender->branch.id)
            bl_peer_send(editor, message);
}

static void remember(bl_peer *editor, const char *presence) {
    bool was_present = editor->presence != NULL, is_present = bl_peer_remember(editor, &editor->presence, presence);
    if (is_present && !was_present)
        TAILQ_INSERT_TAIL(&editor->room->present, editor, presence_link);
    else if (was_present && !is_present)
        TAILQ_REMOVE(&editor->room->present, editor, presence_link);
}

void bl_editor_report_presence(bl_peer *editor, const bl_message *message) {
    const bl_buffer *described = describe(editor, message);
    if (message->path_count > MOST_OPEN_PATHS || described->size > LARGEST_PRESENCE) {
        bl_peer_send_error(editor, "limit", "An editor may have at most %d paths open, in 64 KiB.", MOST_OPEN_PATHS);
    } else if (!bl_text_equal(editor->presence, described->bytes)) {
        remember(editor, described->bytes);
        tell_editors(editor, described);
    }
}

void bl_editor_learn_presence(bl_peer *editor) {
    const bl_peer *other;
    TAILQ_FOREACH (other, &editor->room->present, presence_link)
        if (other->branch.id == editor->branch.id)
            bl_peer_send_text(editor, other->presence);
}

void bl_editor_end_presence(bl_peer *editor) {
    if (editor->presence)
        tell_editors(editor, describe(editor, NULL));
    remember(editor, NULL);
}

void bl_peer_report_face(bl_peer *sender, const bl_message *message) {
    BL_JSON_EACH (weight, message->weights) {
        if (!bl_json_is(weight, BL_JSON_NUMBER)) {
            bl_peer_send_error(sender, "bad-message", "The weight \"%.200s\" is not a number.", weight->key);
            return;
        }
    }
    bl_buffer *out = &sender->hub->scratch;
    bl_message_copy(out, message, (const char *const[]){"sender", NULL});
    bl_write_text(out, "sender", sender->id);
    bl_write_object_end(out);
    bl_peer *editor;
    TAILQ_FOREACH (editor, &sender->room->peers[BL_LIVE_EDITOR], room_link)
        if (editor != sender && bl_peer_admit_frame(editor, false))
            bl_peer_send(editor, out);
}
