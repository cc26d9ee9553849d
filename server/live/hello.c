/*
 * A peer's hello. The reader thread looks up its project, rights, branch and channel, and the commits that it missed.
 * Its socket is not read meanwhile, so what it sent after the hello is handled after the welcome.
 */
#include "live/commits.h"
#include "live/reads.h"
#include "store/branches.h"
#include "json/writer.h"

#include <stdlib.h>
#include <string.h>

enum { LONGEST_NAME = 256 };

typedef struct hello_read {
    bl_peer_read base;
    bl_identity identity; /**< The read sets its role in the project. */
    bl_arena arena;
    const char *project_name, *name, *branch_name, *channel_name;
    const char *known, *epoch; /**< Either shows which history `since` is in. NULL when not given. */
    bl_live_role role;         /**< As asked for, and after the read as granted. */
    int64_t since;             /**< Negative for none. */
    bool takes_binary;
    unsigned features;
    uint64_t announcements; /**< The hub's count when the read was queued. */

    /* Results. */
    bool is_current, has_project;
    bl_project project; /**< The branch. */
    const char *unknown_branch;
    bool is_wrong_branch;
    const char *unknown_channel;
    bl_channel_state channel;
    bl_commit_id head; /**< The newest commit of what the peer follows. */
    bool needs_reset;
    bl_backlog backlog;
} hello_read;

const char *bl_live_role_name(bl_live_role role) {
    return role == BL_LIVE_GAME ? "game" : "editor";
}

/** A game's token fixes the branch. Returns false when the peer can't follow the one that it means. */
static bool read_branch(hello_read *hello, bl_db *db) {
    const char *own = hello->identity.branch[0] ? hello->identity.branch : BL_MAIN;
    const char *name = hello->branch_name ? hello->branch_name : own;
    hello->is_wrong_branch = hello->identity.role == BL_ROLE_GAME && strcmp(name, own) != 0;
    if (!hello->is_wrong_branch && !bl_db_find_branch(db, &hello->project, name, &hello->project))
        hello->unknown_branch = name;
    return !hello->is_wrong_branch && !hello->unknown_branch;
}

/** A game's token fixes the channel. An editor may name one, which must exist, but always follows the head. */
static void read_channel(hello_read *hello, bl_db *db) {
    const char *name = hello->identity.role == BL_ROLE_GAME ? hello->identity.channel : hello->channel_name;
    if (!name || !*name || strcmp(name, "head") == 0)
        return;
    bl_channel_state channel = bl_channel_state_read(db, hello->project.id, name);
    if (!channel.release)
        hello->unknown_channel = name;
    else if (hello->role == BL_LIVE_GAME && hello->project.id != hello->project.main)
        hello->is_wrong_branch = true;
    else if (hello->role == BL_LIVE_GAME)
        hello->channel = channel;
}

/** False when the client holds something that the commits after `since` would not put right. */
static bool can_resume(const hello_read *hello, bl_db *db) {
    /* Two releases can have the same seq, so on a channel no `since` proves that a game is up to date. */
    if (hello->channel.release && hello->since >= 0)
        return false;
    if (hello->known)
        return bl_db_has_commit(db, hello->project.id, hello->known);
    return hello->epoch ? bl_db_run_has_commit(db, hello->project.id, hello->epoch, hello->since)
                        : hello->since <= hello->project.seq;
}

static void read_hello(bl_peer_read *read, bl_db *db) {
    hello_read *hello = (hello_read *)read;
    /* A revocation that came during the handshake found no peer to close. */
    hello->is_current = bl_identity_is_current(db, &hello->identity);
    hello->has_project = bl_db_find_project(db, hello->project_name, &hello->project);
    bl_role role =
        bl_identity_role_in(db, &hello->identity, hello->has_project ? hello->project.id : BL_UNKNOWN_PROJECT);
    hello->identity.role = role;
    hello->role = role == BL_ROLE_GAME ? BL_LIVE_GAME : role == BL_ROLE_VIEWER ? BL_LIVE_EDITOR : hello->role;
    if (!hello->is_current || !hello->has_project || role == BL_ROLE_NONE || !read_branch(hello, db))
        return;
    read_channel(hello, db);
    hello->backlog = (bl_backlog){hello->project.id, hello->since, hello->role};
    hello->head =
        hello->channel.release ? hello->channel.commit : bl_db_commit_id(db, hello->project.id, hello->project.seq);
    hello->needs_reset = !can_resume(hello, db);
    if (hello->since >= 0 && !hello->needs_reset && !hello->unknown_channel)
        bl_backlog_read(&hello->backlog, db, &read->hub->limits);
}

static void welcome(bl_peer *peer, const hello_read *hello) {
    /* Commits that were announced since the read follow once the outbox has drained. */
    int64_t head = bl_commit_id_seq(hello->head.text);
    bl_buffer *message = &peer->hub->scratch;
    bl_message_start(message, BL_MESSAGE_WELCOME);
    bl_write_text(message, "id", peer->id);
    bl_write_integer(message, "seq", head);
    bl_write_text(message, "commit", hello->head.text);
    bl_write_text(message, "epoch", bl_store_run(peer->hub->store));
    bl_write_text(message, "role", bl_live_role_name(peer->role));
    bl_write_text(message, "channel", peer->release ? peer->channel : "head");
    bl_followed_write(message, &peer->branch);
    bl_write_object_end(message);
    bl_peer_send(peer, message);
    if (hello->needs_reset) {
        bl_peer_send_reset(peer, &hello->head);
    } else {
        peer->seq = hello->since < 0 ? head : hello->since;
        bl_peer_send_backlog(peer, &hello->backlog);
    }
}

static void join(bl_peer *peer, const hello_read *hello) {
    peer->name = strndup(bl_text_is_blank(hello->name) ? peer->identity.name : hello->name, LONGEST_NAME);
    peer->room = peer->name ? bl_room_open(peer->hub, hello->project.main) : NULL;
    if (!peer->room) {
        bl_peer_close_for_memory(peer);
        return;
    }
    peer->identity.role = hello->identity.role;
    peer->role = hello->role;
    peer->branch = bl_followed_of(&hello->project);
    peer->newest = hello->project.seq;
    peer->may_be_behind = hello->announcements != peer->hub->announcements;
    peer->features = hello->features;
    peer->takes_binary = hello->takes_binary;
    peer->release = hello->channel.release;
    memcpy(peer->channel, hello->channel.name, sizeof peer->channel);
    TAILQ_INSERT_TAIL(&peer->room->peers[peer->role], peer, room_link);
    welcome(peer, hello);
    if (peer->role == BL_LIVE_GAME) {
        bl_game_joined(peer);
    } else {
        bl_editor_learn_games(peer);
        bl_editor_learn_presence(peer);
    }
}

static void answer(bl_peer *peer, const hello_read *hello) {
    const bl_message asked = {.type = BL_MESSAGE_HELLO};
    peer->answering = &asked;
    if (!hello->is_current)
        bl_peer_close(peer, BL_CLOSE_POLICY, BL_CREDENTIALS_ENDED);
    else if (hello->identity.role == BL_ROLE_NONE)
        bl_peer_send_error(peer, "wrong-project", "This token or account has no role in this project.");
    else if (!hello->has_project)
        bl_peer_send_error(peer, "unknown-project", "There is no project \"%.200s\".", hello->project_name);
    else if (hello->is_wrong_branch)
        bl_peer_send_error(peer, "wrong-branch",
                           hello->identity.role == BL_ROLE_GAME
                               ? "A game's token reads only its own branch."
                               : "A game follows a channel or a branch. Name one of the two.");
    else if (hello->unknown_branch)
        bl_peer_send_error(peer, "unknown-branch", "There is no branch \"%.100s\".", hello->unknown_branch);
    else if (hello->unknown_channel)
        bl_peer_send_error(peer, "unknown-channel", "There is no channel \"%.200s\".", hello->unknown_channel);
    else
        join(peer, hello);
    peer->answering = NULL;
}

static void free_hello(hello_read *hello) {
    bl_buffer_free(&hello->backlog.messages);
    bl_arena_free(&hello->arena);
    free(hello);
}

static void finish_hello(bl_peer_read *read, bl_peer *peer) {
    bl_hub *hub = read->hub;
    if (peer)
        answer(peer, (hello_read *)read);
    /* Also for a peer that is being closed, whose own close frame has yet to be read. */
    if (read->peer)
        hub->set_reading(read->peer, true);
    free_hello((hello_read *)read);
}

void bl_peer_hello(bl_peer *peer, const bl_message *message) {
    hello_read *hello = malloc(sizeof *hello);
    if (!hello) {
        bl_peer_close_for_memory(peer);
        return;
    }
    *hello = (hello_read){{read_hello, finish_hello},
                          peer->identity,
                          .role = message->role,
                          .since = message->known ? bl_commit_id_seq(message->known) : (int64_t)message->since,
                          .takes_binary = message->binary,
                          .features = bl_features_of(message),
                          .announcements = peer->hub->announcements};
    hello->project_name = bl_arena_copy_text(&hello->arena, message->project);
    hello->name = bl_arena_copy_text(&hello->arena, message->name);
    hello->branch_name = bl_arena_copy_text(&hello->arena, message->branch);
    hello->channel_name = bl_arena_copy_text(&hello->arena, message->channel);
    hello->known = bl_arena_copy_text(&hello->arena, message->known);
    hello->epoch = bl_arena_copy_text(&hello->arena, message->epoch);
    if (hello->arena.failed) {
        free_hello(hello);
        bl_peer_close_for_memory(peer);
        return;
    }
    peer->hub->set_reading(peer, false);
    bl_peer_start_read(peer, &hello->base);
}
