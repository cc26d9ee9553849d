/* Reading a message, checking that its sender may send it, and calling its handler. */
#include "live/hub.h"

#include <string.h>

/* Who may send a message. What a viewer may do to a game depends on the game: see bl_editor_may_control(). */
enum { GAMES = 1, WRITERS = 2, VIEWERS = 4, EDITORS = WRITERS | VIEWERS };

enum { LARGE_TREE = 32 << 10, TREE_BYTES_FOR_A_BYTE = 8 };

static const struct {
    unsigned senders;
    unsigned weight; /**< For what a game sends to every editor: how many messages it counts as, against its rate. */
    void (*handle)(bl_peer *peer, const bl_message *message);
} handlers[BL_MESSAGE_TYPE_COUNT] = {
    [BL_MESSAGE_APPLIED] = {GAMES, 1, bl_game_report_revision},
    [BL_MESSAGE_REJECTED] = {GAMES, 4, bl_game_report_revision},
    [BL_MESSAGE_INSTANCE_ADDED] = {GAMES, 1, bl_game_add_instance},
    [BL_MESSAGE_INSTANCE_REMOVED] = {GAMES, 1, bl_game_remove_instance},
    [BL_MESSAGE_LAYOUT] = {GAMES, 0, bl_game_report_layout},
    [BL_MESSAGE_FRAME] = {GAMES, 0, bl_game_report_frame},
    [BL_MESSAGE_HISTORY] = {GAMES, 0, bl_game_report_history},
    [BL_MESSAGE_HISTORY_END] = {GAMES, 0, bl_game_report_history},
    [BL_MESSAGE_CONTROLS] = {GAMES, 1, bl_game_report_controls},
    [BL_MESSAGE_REPLY] = {GAMES, 0, bl_game_reply},
    [BL_MESSAGE_WEAPON_ATTACHED] = {GAMES, 1, bl_game_report_weapon},
    [BL_MESSAGE_WEAPON_DETACHED] = {GAMES, 1, bl_game_report_weapon},
    [BL_MESSAGE_WEAPON_FAILED] = {GAMES, 4, bl_game_report_weapon},
    [BL_MESSAGE_FACE] = {GAMES | WRITERS, 1, bl_peer_report_face},
    [BL_MESSAGE_PRESENCE] = {EDITORS, 0, bl_editor_report_presence},
    [BL_MESSAGE_ATTACH] = {EDITORS, 0, bl_editor_attach},
    [BL_MESSAGE_DETACH] = {EDITORS, 0, bl_editor_detach},
    [BL_MESSAGE_CONTROL] = {EDITORS, 0, bl_editor_ask},
    [BL_MESSAGE_WHY_NOT] = {EDITORS, 0, bl_editor_ask},
    [BL_MESSAGE_RECORD] = {EDITORS, 0, bl_editor_ask},
    [BL_MESSAGE_SCRIPT] = {EDITORS, 0, bl_editor_ask},
    [BL_MESSAGE_TRY] = {WRITERS, 0, bl_editor_try},
    [BL_MESSAGE_PREVIEW] = {EDITORS, 0, bl_editor_preview},
    [BL_MESSAGE_PREVIEW_STOP] = {EDITORS, 0, bl_editor_stop_preview},
};

static void dispatch(bl_peer *peer, const bl_message *message, size_t size) {
    const char *type = bl_message_type_name(message->type);
    unsigned sender = peer->role == BL_LIVE_GAME ? GAMES : peer->identity.role == BL_ROLE_VIEWER ? VIEWERS : WRITERS;
    if (message->type == BL_MESSAGE_HELLO && !peer->room && !peer->read)
        bl_peer_hello(peer, message);
    else if (message->type == BL_MESSAGE_HELLO)
        bl_peer_send_error(peer, "repeated-hello",
                           "This connection has said hello. Open another to change its project or role.");
    else if (!peer->room)
        bl_peer_send_error(peer, "no-hello", "Send \"hello\" before \"%s\".", type);
    else if (!(handlers[message->type].senders & sender))
        bl_peer_send_error(peer, "wrong-role", "This connection's role is \"%s\", which doesn't send \"%s\".",
                           sender == VIEWERS ? "viewer" : bl_live_role_name(peer->role), type);
    else if (!handlers[message->type].weight || bl_game_pay_for_report(peer, size, handlers[message->type].weight))
        handlers[message->type].handle(peer, message);
}

void bl_hub_receive(bl_peer *peer, const char *text, size_t size) {
    bl_arena arena = {0};
    bl_json json = {.arena = &arena};
    bl_message message;
    const char *fault = bl_message_read(&json, text, size, &message);
    if (!fault && message.request && strlen(message.request) > BL_LONGEST_REQUEST)
        fault = "\"request\" has at most 128 bytes.";
    peer->answering = &message;
    if (fault)
        bl_peer_send_error(peer, "bad-message", "%s", fault);
    else if (!peer->close_reason)
        dispatch(peer, &message, size);
    peer->answering = NULL;
    /* A text that is dense with values takes far longer to read than its size suggests. */
    if (peer->is_budgeted_game && arena.size > LARGE_TREE)
        bl_peer_pay_for_input(peer, arena.size / TREE_BYTES_FOR_A_BYTE);
    bl_arena_free(&arena);
}

void bl_call_send(bl_peer *caller, const void *request) {
    bl_hub_receive(caller, request, strlen(request));
}
