/* Requests on their way to a game, and replies on their way back. Each gets exactly one answer. */
#include "hosts/platform.h"
#include "live/games.h"
#include "json/writer.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Each call by REST holds a worker, and games that hang must not take those that writes need. */
enum { MOST_CALLS = 8 };

enum { MOST_AWAITED = 256, SECONDS_TO_ANSWER = 5, SECONDS_TO_LOAD = 30 };

struct bl_pending {
    char id[24]; /**< The `request` that the game is sent, and answers with. */
    bl_message_type type;
    bl_peer *game;
    bl_peer *asker;
    char request[BL_LONGEST_REQUEST + 1];
    bool has_request;
    double deadline;
    bl_buffer text; /**< The parts so far. */
    bl_trial *trial;
    TAILQ_ENTRY(bl_pending) link;
};

static void forget(bl_pending *pending) {
    TAILQ_REMOVE(&pending->game->hub->pending, pending, link);
    pending->asker->awaited--;
    bl_trial_free(pending->trial);
    pending->game->remembered_bytes -= pending->text.size;
    bl_peer_recount(pending->game);
    bl_buffer_free(&pending->text);
    free(pending);
}

static void fail(bl_pending *pending, const char *code, const char *reason) {
    bl_peer_refuse(pending->asker,
                   &(bl_message){.type = pending->type, .request = pending->has_request ? pending->request : NULL},
                   code, reason);
    forget(pending);
}

/** Fails a request that the game refused or did not answer. A game that was sent a trial goes back to the previous one.
 */
static void give_up(bl_pending *pending, const char *code, const char *reason) {
    bl_peer *game = pending->game;
    bool is_trial = pending->trial != NULL;
    fail(pending, code, reason);
    if (is_trial)
        bl_game_restate_trial(game);
}

void bl_peer_end_requests(bl_peer *peer) {
    for (bl_pending *pending = TAILQ_FIRST(&peer->hub->pending), *next; pending; pending = next) {
        next = TAILQ_NEXT(pending, link);
        if (pending->game == peer)
            fail(pending, "no-answer", "The game left before it answered.");
        else if (pending->asker == peer)
            give_up(pending, "no-answer", "The editor left.");
    }
}

void bl_hub_expire_requests(bl_hub *hub) {
    double now = bl_clock();
    for (bl_pending *pending = TAILQ_FIRST(&hub->pending), *next; pending; pending = next) {
        next = TAILQ_NEXT(pending, link);
        if (now > pending->deadline)
            give_up(pending, "no-answer", "The game did not answer in time. Is it still calling bl_link_poll()?");
    }
}

bool bl_game_is_asked(const bl_peer *game, bl_message_type type) {
    const bl_pending *pending;
    TAILQ_FOREACH (pending, &game->hub->pending, link)
        if (pending->game == game && pending->type == type)
            return true;
    return false;
}

/** A game that loads files skips to the newest that it was sent. */
static void supersede(bl_peer *game, bl_message_type type) {
    for (bl_pending *pending = TAILQ_FIRST(&game->hub->pending), *next; pending; pending = next) {
        next = TAILQ_NEXT(pending, link);
        if (pending->game == game && pending->type == type)
            fail(pending, "superseded", "Newer files were sent before the game had taken these.");
    }
}

static bool has_room(bl_peer *asker) {
    int calls = 0;
    const bl_pending *pending;
    for (pending = asker->deliver ? TAILQ_FIRST(&asker->hub->pending) : NULL; pending;
         pending = TAILQ_NEXT(pending, link))
        calls += pending->asker->deliver != NULL;
    if (calls >= MOST_CALLS)
        bl_peer_send_error(asker, "busy", "%d requests are waiting for games already. Try again.", MOST_CALLS);
    else if (asker->awaited >= MOST_AWAITED)
        bl_peer_send_error(asker, "limit", "An editor may await at most %d answers at once.", MOST_AWAITED);
    return calls < MOST_CALLS && asker->awaited < MOST_AWAITED;
}

bool bl_game_ask(bl_peer *game, bl_peer *asker, const bl_message *message, bl_trial *trial) {
    bl_hub *hub = game->hub;
    bool is_admitted = has_room(asker);
    bl_pending *pending = is_admitted ? calloc(1, sizeof *pending) : NULL;
    if (is_admitted && !pending)
        bl_peer_send_error(asker, "limit", "The server is out of memory.");
    if (!pending) {
        bl_trial_free(trial);
        return false;
    }
    bool loads = message->type == BL_MESSAGE_TRY || message->type == BL_MESSAGE_PREVIEW;
    if (loads)
        supersede(game, message->type);
    *pending = (bl_pending){.type = message->type,
                            .game = game,
                            .asker = asker,
                            .has_request = message->request != NULL,
                            .deadline = bl_clock() + (loads ? SECONDS_TO_LOAD : SECONDS_TO_ANSWER),
                            .text.limit = hub->limits.document,
                            .trial = trial};
    snprintf(pending->id, sizeof pending->id, "%llu", (unsigned long long)++hub->last_request);
    snprintf(pending->request, sizeof pending->request, "%s", message->request ? message->request : "");
    TAILQ_INSERT_TAIL(&hub->pending, pending, link);
    asker->awaited++;
    bl_message_copy(&hub->scratch, message, (const char *const[]){"game", "request", NULL});
    bl_write_text(&hub->scratch, "game", game->id);
    bl_write_text(&hub->scratch, "request", pending->id);
    bl_write_object_end(&hub->scratch);
    bl_peer_send(game, &hub->scratch);
    return true;
}

bool bl_editor_may_control(const bl_peer *editor, const bl_peer *game) {
    return editor->identity.role != BL_ROLE_VIEWER || game->owner == editor;
}

bl_peer *bl_game_find_able(bl_peer *asker, const bl_message *message, unsigned feature) {
    bl_peer *game = bl_game_find(asker, message->game);
    const char *type = bl_message_type_name(message->type);
    if (game && !(feature & BL_FEATURES_TO_WATCH) && !bl_editor_may_control(asker, game))
        bl_peer_send_error(asker, "wrong-role", "A viewer may watch a game, but not send it \"%s\".", type);
    else if (game && !(game->features & feature))
        bl_peer_send_error(asker, "unsupported", "The game \"%.200s\" does not take \"%s\".", game->name, type);
    else
        return game;
    return NULL;
}

void bl_editor_ask(bl_peer *editor, const bl_message *message) {
    static const unsigned features[BL_MESSAGE_TYPE_COUNT] = {[BL_MESSAGE_CONTROL] = BL_FEATURE_CONTROL,
                                                             [BL_MESSAGE_WHY_NOT] = BL_FEATURE_WHY_NOT,
                                                             [BL_MESSAGE_RECORD] = BL_FEATURE_RECORD,
                                                             [BL_MESSAGE_SCRIPT] = BL_FEATURE_SCRIPT};
    bl_peer *game = bl_game_find_able(editor, message, features[message->type]);
    bl_instance *instance = game && message->instance ? bl_instance_find(editor, game, message->instance) : NULL;
    if (!game || (message->instance && !instance))
        return;
    bool is_control = instance && message->type == BL_MESSAGE_CONTROL;
    const bl_watch *watch = is_control ? bl_watch_find(editor, instance) : NULL;
    if (is_control && !watch) {
        bl_peer_send_error(editor, "not-attached", "Attach to \"%.200s\" before controlling it.", message->instance);
    } else if (bl_game_ask(game, editor, message, NULL) && is_control) {
        instance->is_controlled = true;
        bl_watch_claim_control(watch, message);
    }
}

static void pass_back(bl_pending *pending, const bl_message *reply) {
    bl_peer *game = pending->game;
    if (pending->trial)
        bl_game_set_trial(game, pending->trial);
    pending->trial = NULL;
    bl_buffer out = {0};
    bl_message_copy(&out, reply, (const char *const[]){"game", "request", "for", "text", "more", NULL});
    bl_write_optional_text(&out, "request", pending->has_request ? pending->request : NULL);
    bl_write_text(&out, "for", bl_message_type_name(pending->type));
    bl_write_text(&out, "game", game->id);
    bl_write_optional_text(&out, "text", pending->text.bytes);
    bl_write_object_end(&out);
    if (bl_peer_has_room_for_answer(pending->asker, out.size)) {
        bl_peer_send(pending->asker, &out);
        forget(pending);
    } else {
        fail(pending, "limit", "The game's answer does not fit behind what you have yet to read. Ask again.");
    }
    bl_buffer_free(&out);
}

static bool is_worth_passing_on(const bl_pending *pending, const char *refusal) {
    return !bl_text_is_blank(refusal) && bl_peer_has_room_for_answer(pending->asker, strlen(refusal));
}

/** A reply that nobody awaits is late, or answers the server's own request. */
void bl_game_reply(bl_peer *game, const bl_message *reply) {
    bl_pending *pending;
    TAILQ_FOREACH (pending, &game->hub->pending, link)
        if (pending->game == game && bl_text_equal(pending->id, reply->request))
            break;
    if (!pending)
        return;
    size_t before = pending->text.size;
    if (reply->body)
        bl_buffer_add(&pending->text, reply->body);
    game->remembered_bytes += pending->text.size - before;
    if (reply->refusal)
        give_up(pending, "refused",
                is_worth_passing_on(pending, reply->refusal) ? reply->refusal : "The game refused.");
    else if (pending->text.failed)
        give_up(pending, "limit", "The game's answer is larger than the document limit (max-document).");
    else if (!reply->more)
        pass_back(pending, reply);
    else if (!bl_game_has_room(game, 0))
        give_up(pending, "limit", "The game's token has no memory left for its answer (max-token-mib).");
}
