#include "live/commits.h"

#include "live/reads.h"
#include "live/thread.h"
#include "project/changes.h"
#include "json/writer.h"

#include <stdlib.h>
#include <string.h>

enum {
    ROOM_FOR_COMMITS = 2 << 20, /* More than for frames, so that a flood of those can't starve them. */
    COMMITS_PER_READ = 256
};

/** A `commit` message as one role is sent it. */
typedef struct commit_message {
    bl_buffer text;
    bl_live_role role;
} commit_message;

static void write_head(bl_buffer *text, bl_message_type type, const bl_commit_id *id) {
    bl_message_start(text, type);
    bl_write_integer(text, "seq", bl_commit_id_seq(id->text));
    bl_write_text(text, "commit", id->text);
}

static void write_reset(bl_buffer *text, const bl_commit_id *id) {
    write_head(text, BL_MESSAGE_RESET, id);
    bl_write_object_end(text);
}

void bl_peer_send_reset(bl_peer *peer, const bl_commit_id *id) {
    bl_buffer message = {0};
    write_reset(&message, id);
    peer->seq = bl_commit_id_seq(id->text);
    bl_peer_send(peer, &message);
    bl_buffer_free(&message);
}

static void start_message(commit_message *message, const bl_commit_id *id, const bl_limits *limits) {
    message->text.limit = limits->message;
    write_head(&message->text, BL_MESSAGE_COMMIT, id);
    bl_write_array(&message->text, "changes");
}

/** A game is not told of a revision that has errors. */
static bool add_change(void *context, const bl_stored_file *file) {
    commit_message *message = context;
    if (!file->is_invalid || message->role != BL_LIVE_GAME)
        bl_change_write(&message->text, file);
    return !message->text.failed;
}

/** A commit that is too large for one message becomes a `reset`. */
static void end_message(commit_message *message, const bl_commit_id *id) {
    bl_buffer *text = &message->text;
    bl_write_array_end(text);
    bl_write_object_end(text);
    if (!text->full)
        return;
    text->limit = 0;
    write_reset(text, id);
}

static bool takes_commits(const bl_peer *peer) {
    return !peer->release && !peer->close_reason && !peer->awaits_memory &&
           bl_outbox_size(&peer->outbox) <= ROOM_FOR_COMMITS;
}

/** Every commit goes through here, so none is sent twice or out of order. Returns false when it is not sent. */
static bool send_if_next(bl_peer *peer, int64_t seq, const bl_buffer *message) {
    if (seq != peer->seq + 1 || !takes_commits(peer) || !bl_peer_affords_commit(peer, message->size))
        return false;
    peer->seq = seq;
    bl_peer_send(peer, message);
    return true;
}

/* Backlogs. */

void bl_backlog_read(bl_backlog *backlog, bl_db *db, const bl_limits *limits) {
    int64_t head = backlog->head = bl_db_project_seq(db, backlog->branch);
    if (backlog->after + 1 < bl_db_project_oldest(db, backlog->branch)) {
        backlog->reset_to = bl_db_commit_id(db, backlog->branch, head);
        return;
    }
    int64_t last = head - backlog->after > COMMITS_PER_READ ? backlog->after + COMMITS_PER_READ : head;
    commit_message message = {.role = backlog->role};
    for (int64_t seq = backlog->after + 1; seq <= last && backlog->messages.size <= ROOM_FOR_COMMITS; seq++) {
        bl_commit_id id = bl_db_commit_id(db, backlog->branch, seq);
        start_message(&message, &id, limits);
        bl_db_list_changes(db, backlog->branch, seq, NULL, add_change, &message);
        end_message(&message, &id);
        backlog->messages.failed |= message.text.failed;
        bl_buffer_append(&backlog->messages, bl_buffer_text(&message.text), message.text.size + 1);
    }
    bl_buffer_free(&message.text);
}

void bl_peer_send_backlog(bl_peer *peer, const bl_backlog *backlog) {
    if (backlog->messages.failed) {
        bl_peer_close_for_memory(peer);
        return;
    }
    peer->newest = backlog->head > peer->newest ? backlog->head : peer->newest;
    if (!peer->release && bl_commit_id_seq(backlog->reset_to.text) > peer->seq)
        bl_peer_send_reset(peer, &backlog->reset_to);
    int64_t seq = backlog->after;
    for (size_t at = 0; at < backlog->messages.size;) {
        bl_buffer message = {backlog->messages.bytes + at, strlen(backlog->messages.bytes + at)};
        send_if_next(peer, ++seq, &message);
        at += message.size + 1;
    }
    /* Otherwise bl_peer_next_output() asks for more, once the outbox has drained. */
    if (!bl_outbox_size(&peer->outbox))
        bl_peer_catch_up(peer);
}

typedef struct backlog_read {
    bl_peer_read base;
    bl_backlog backlog;
} backlog_read;

static void read_backlog(bl_peer_read *read, bl_db *db) {
    bl_backlog_read(&((backlog_read *)read)->backlog, db, &read->hub->limits);
}

static void finish_backlog(bl_peer_read *read, bl_peer *peer) {
    bl_backlog *backlog = &((backlog_read *)read)->backlog;
    if (peer && peer->branch.id == backlog->branch)
        bl_peer_send_backlog(peer, backlog);
    else if (peer)
        bl_peer_catch_up(peer);
    bl_buffer_free(&backlog->messages);
    free(read);
}

void bl_peer_catch_up(bl_peer *peer) {
    if (peer->read || (peer->seq >= peer->newest && !peer->may_be_behind) || !takes_commits(peer))
        return;
    backlog_read *read = malloc(sizeof *read);
    if (!read) {
        bl_peer_close_for_memory(peer);
        return;
    }
    peer->may_be_behind = false;
    *read = (backlog_read){{read_backlog, finish_backlog}, {peer->branch.id, peer->seq, peer->role}};
    bl_peer_start_read(peer, &read->base);
}

/* Announcements. */

typedef struct announcement {
    bl_job task;
    bl_hub *hub;
    int64_t project, branch, seq;
    commit_message messages[2]; /**< By bl_live_role. One that has `failed` is read from the store instead. */
} announcement;

static void free_announcement(announcement *news) {
    for (int role = 0; role < BL_COUNT(news->messages); role++)
        bl_buffer_free(&news->messages[role].text);
    free(news);
}

static void tell_peers(const announcement *news, bl_room *room, bl_live_role role) {
    const bl_buffer *message = &news->messages[role].text;
    bl_peer *peer;
    TAILQ_FOREACH (peer, &room->peers[role], room_link) {
        if (peer->branch.id != news->branch)
            continue;
        peer->newest = news->seq > peer->newest ? news->seq : peer->newest;
        if (message->failed || !send_if_next(peer, news->seq, message))
            bl_peer_catch_up(peer);
    }
}

static void announce(void *context) {
    announcement *news = context;
    bl_hub *hub = news->hub;
    hub->announcements++;
    bl_room *room = bl_room_find(hub, news->project);
    if (room) {
        tell_peers(news, room, BL_LIVE_GAME);
        tell_peers(news, room, BL_LIVE_EDITOR);
        bl_room_tell_change(hub, room, "branches", news->branch);
    }
    free_announcement(news);
}

void bl_live_announce(bl_live *live, const bl_project *branch, const bl_commit_id *id, const bl_stored_file *changes,
                      int count) {
    announcement *news = malloc(sizeof *news);
    if (!news)
        return;
    *news = (announcement){{announce, news}, &live->hub, branch->main, branch->id, bl_commit_id_seq(id->text)};
    for (int role = 0; role < BL_COUNT(news->messages); role++) {
        commit_message *message = &news->messages[role];
        message->role = (bl_live_role)role;
        start_message(message, id, &live->hub.limits);
        for (int i = 0; changes && i < count && add_change(message, &changes[i]); i++)
            continue;
        end_message(message, id);
        message->text.failed |= !changes;
    }
    if (!bl_live_post(live, &news->task))
        free_announcement(news);
}
