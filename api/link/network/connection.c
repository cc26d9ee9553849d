/* The live connection: it greets, resumes, sorts what arrives, and connects again. */
#include "link/network/connection.h"

#include "base/url.h"
#include "wire/queue.h"
#include "json/writer.h"

#include <stdio.h>
#include <string.h>

enum { ROOM_IN_SOCKET = 256 << 10 };

static const char STARTS_OVER[] = "The link fell too far behind or ran out of memory, and starts over.";

/** The next poll closes the socket. Until then, what arrives is ignored. */
static void drop(bl_network *network, const char *reason) {
    if (!atomic_load(&network->socket.must_close))
        bl_network_note(network, "%s", reason);
    atomic_store(&network->socket.must_close, true);
}

/* The host's answers. */

void bl_host_socket_opened(bl_host_socket *socket) {
    bl_network *network = socket->network;
    socket->was_open = true;
    bl_buffer hello = {.allocator = network->allocator};
    bl_message_start(&hello, BL_MESSAGE_HELLO);
    bl_write_text(&hello, "role", "game");
    bl_write_text(&hello, "project", network->project);
    bl_write_optional_text(&hello, "name", network->name);
    bl_write_optional_text(&hello, "branch", network->branch);
    bl_write_optional_text(&hello, "channel", network->channel);
    unsigned features = network->refuses_control ? BL_FEATURES_TO_WATCH : BL_ALL_FEATURES;
    bl_features_write(&hello, network->loader ? features : features & ~(unsigned)BL_FEATURES_FOR_FILES);
    if (socket->heard_seq >= 0) {
        bl_write_integer(&hello, "since", socket->heard_seq);
        bl_write_text(&hello, "epoch", socket->epoch);
        bl_write_optional_text(&hello, "known", *socket->heard_commit ? socket->heard_commit : NULL);
    }
    bl_write_object_end(&hello);
    if (hello.failed)
        drop(network, "There is not enough memory to greet the server.");
    else
        network->host.send(network->host.context, hello.bytes, hello.size, false);
    bl_buffer_free(&hello);
}

static void pass_trial(bl_network *network, bl_mail *trial) {
    network->socket.is_trying = trial != network->no_trial;
    bl_network_discard_trial(network, atomic_exchange(&network->trial, trial));
    bl_network_wake_loader(network);
}

/** The commits heard of so far are another branch's, so the loader starts from the manifest. */
static void pass_loan(bl_network *network, bl_mail *loan) {
    network->socket.has_loan = loan != network->no_trial;
    network->socket.heard_seq = -1;
    bl_network_discard_trial(network, atomic_exchange(&network->next_loan, loan));
    atomic_store(&network->needs_manifest, true);
    bl_network_wake_loader(network);
}

static void follow(bl_network *network, const bl_message *message) {
    if (!message->branch || !message->pass) {
        bl_network_note(network, "The game goes back to its own files.");
        pass_loan(network, network->no_trial);
        return;
    }
    bl_buffer query = {.allocator = network->allocator};
    bl_buffer_add(&query, "?channel=head&branch=");
    bl_percent_encode(&query, message->branch);
    bl_buffer_add(&query, "&pass=");
    bl_percent_encode(&query, message->pass);
    bl_mail *loan = query.failed ? NULL : bl_mail_create(&network->allocator, query.bytes, query.size);
    bl_buffer_free(&query);
    if (!loan) {
        drop(network, STARTS_OVER);
        return;
    }
    bl_network_note(network, "An editor has given the game the branch \"%.100s\".", message->branch);
    pass_loan(network, loan);
}

void bl_host_socket_closed(bl_host_socket *socket, bool is_refused, const char *reason) {
    bl_network *network = socket->network;
    if (reason)
        drop(network, reason);
    else if (!atomic_load(&socket->must_close))
        bl_network_note(network,
                        is_refused         ? "%.200s does not accept this token."
                        : socket->was_open ? "The connection to %.200s was lost."
                                           : "No server answers at %.200s.",
                        network->host.url);
    if (socket->is_trying)
        pass_trial(network, network->no_trial);
    if (socket->has_loan)
        pass_loan(network, network->no_trial);
    if (is_refused)
        atomic_store(&socket->is_refused, true);
    atomic_store(&socket->state, BL_SOCKET_ENDED);
}

/** Passes on a `commit`. After a `reset` or a `welcome`, the loader compares the manifest. */
static void tell_loader(bl_network *network, const bl_message *message, size_t size) {
    bl_host_socket *socket = &network->socket;
    socket->heard_seq = (int64_t)message->seq;
    snprintf(socket->heard_commit, sizeof socket->heard_commit, "%s", message->commit ? message->commit : "");
    if (!network->loader)
        return;
    if (message->type != BL_MESSAGE_COMMIT || !bl_mailbox_post(&network->commits, message->text, size))
        atomic_store(&network->needs_manifest, true);
    bl_network_wake_loader(network);
}

/** The project may yet be made, or the token's role changed, so the link goes on trying. */
static void note_refusal(bl_network *network, const char *reason) {
    drop(network, reason);
    atomic_store(&network->socket.is_refused, true);
}

static void note_welcome(bl_network *network, const bl_message *welcome) {
    bl_host_socket *socket = &network->socket;
    if (!bl_text_equal(bl_json_text(welcome->source, "role"), "game")) {
        note_refusal(network, "A viewer's token can't run a game. Use one with the role \"game\".");
        return;
    }
    bl_network_note(network, "Connected to the project \"%.200s\" at %.200s.", network->project, network->host.url);
    atomic_store(&socket->is_refused, false);
    atomic_store(&socket->state, BL_SOCKET_WELCOMED);
    const char *epoch = welcome->epoch ? welcome->epoch : "";
    /* The loader's manifest may be newer than any commit heard of, so `known` can't vouch for it in another run. */
    if (socket->heard_seq < 0 || strcmp(epoch, socket->epoch) != 0)
        tell_loader(network, welcome, 0);
    snprintf(socket->epoch, sizeof socket->epoch, "%s", epoch);
    bl_network_upload_captures(network);
}

static void sort_message(bl_network *network, const bl_message *message, size_t size) {
    bool is_welcomed = atomic_load(&network->socket.state) == BL_SOCKET_WELCOMED;
    if (message->type == BL_MESSAGE_WELCOME) {
        note_welcome(network, message);
    } else if (message->type == BL_MESSAGE_COMMIT || message->type == BL_MESSAGE_RESET) {
        tell_loader(network, message, size);
    } else if (message->type == BL_MESSAGE_FOLLOW && !network->refuses_control && network->loader) {
        follow(network, message);
    } else if (message->type == BL_MESSAGE_TRY && !network->refuses_control) {
        bl_mail *trial = bl_mail_create(&network->allocator, message->text, size);
        if (trial)
            pass_trial(network, trial);
        else
            drop(network, STARTS_OVER);
    } else if (message->type == BL_MESSAGE_ERROR && !is_welcomed) {
        note_refusal(network, message->message);
    } else if (message->type == BL_MESSAGE_ERROR) {
        bl_network_note(network, "The server refused a message (%.40s): %s", message->code, message->message);
    } else if (!bl_mailbox_post(&network->messages, message->text, size)) {
        drop(network, STARTS_OVER);
    }
}

void bl_host_socket_received(bl_host_socket *socket, const char *text, size_t size) {
    bl_network *network = socket->network;
    if (atomic_load(&socket->must_close))
        return;
    bl_arena arena = {.allocator = network->allocator};
    bl_message message = {0};
    const char *copy = bl_arena_copy(&arena, text, size);
    const char *fault = copy ? bl_message_read(&(bl_json){.arena = &arena}, copy, size, &message) : STARTS_OVER;
    /* A newer server may have types that this library doesn't know. Any other fault may hide a commit. */
    if (!fault)
        sort_message(network, &message, size);
    else if (message.type != BL_MESSAGE_UNKNOWN || arena.failed)
        drop(network, fault);
    bl_arena_free(&arena);
}

void bl_network_upload_captures(bl_network *network) {
    if (!network->cache || atomic_load(&network->socket.state) != BL_SOCKET_WELCOMED)
        return;
    atomic_store(&network->has_captures, true);
    bl_network_wake_loader(network);
}

/* The game's thread. Only it opens a socket, so what it writes for one connection can't go to the next. */

static void open_socket(bl_network *network, double now) {
    bl_host_socket *socket = &network->socket;
    bl_mailbox_clear(&network->messages);
    socket->backoff.tried_at = now;
    socket->was_open = socket->is_closing = false;
    atomic_store(&socket->must_close, false);
    atomic_store(&socket->state, BL_SOCKET_OPENING);
    network->host.open_socket(network->host.context, socket);
}

void bl_connection_poll(bl_network *network, bl_news *news) {
    bl_host_socket *socket = &network->socket;
    const bl_host *host = &network->host;
    /* In this order, no message that followed a welcome is seen before the welcome is. */
    bl_mail *messages = bl_mailbox_take(&network->messages);
    int state = atomic_load(&socket->state);
    bool must_close = atomic_load(&socket->must_close);
    if (state == BL_SOCKET_ENDED) {
        bl_backoff_end_attempt(&socket->backoff, host->clock(host->context), socket->was_open);
        socket->is_away = true;
        atomic_store(&socket->state, BL_SOCKET_CLOSED);
    } else if (state == BL_SOCKET_CLOSED) {
        double now = host->clock(host->context);
        if (now >= socket->backoff.next_try)
            open_socket(network, now);
    } else if (must_close && !socket->is_closing) {
        socket->is_closing = true;
        host->close_socket(host->context);
    }
    news->is_connected = state == BL_SOCKET_WELCOMED && !must_close;
    news->is_away = socket->is_away &= !news->is_connected;
    news->is_refused = atomic_load(&socket->is_refused);
    if (news->is_connected)
        news->messages = messages;
    else
        bl_mail_discard_all(&network->allocator, messages);
}

void bl_network_send(bl_network *network, bl_buffer *messages) {
    const bl_host *host = &network->host;
    if (messages->failed)
        drop(network, STARTS_OVER);
    else if (host->backlog && host->backlog(host->context) >= ROOM_IN_SOCKET)
        return;
    for (bl_queued message = {0}; !messages->failed && bl_queue_next(messages, &message);)
        host->send(host->context, message.bytes, message.size, message.is_binary);
    bl_buffer_clear(messages);
}
