/* The thread that keeps the live connection: it greets, resumes, and sorts what arrives. */
#include "link/network/shared.h"

#include "wire/message.h"
#include "json/writer.h"

#include <string.h>

enum { ROOM_IN_SOCKET = 256 << 10 };

static void say_hello(void *context) {
    bl_network *network = context;
    bl_buffer hello = {.allocator = network->arena.allocator};
    bl_message_start(&hello, BL_MESSAGE_HELLO);
    bl_write_text(&hello, "role", "game");
    bl_write_text(&hello, "project", network->project);
    bl_write_optional_text(&hello, "name", network->name);
    bl_write_optional_text(&hello, "channel", network->channel);
    bl_features_write(&hello, network->refuses_control ? BL_FEATURES_TO_WATCH : BL_ALL_FEATURES);
    if (network->heard_seq >= 0) {
        bl_write_integer(&hello, "since", network->heard_seq);
        bl_write_text(&hello, "epoch", network->epoch);
    }
    bl_write_object_end(&hello);
    if (hello.failed)
        bl_socket_drop(network->socket, "There is not enough memory to greet the server.");
    else
        bl_socket_send(network->socket, hello.bytes, hello.size);
    bl_buffer_free(&hello);
}

/** With NULL, ends any trial. */
static void pass_trial(bl_network *network, const char *message) {
    network->is_trying = message != NULL;
    bl_monitor_enter(&network->monitor);
    bl_buffer_clear(&network->trial);
    network->must_reconnect |= message && !bl_queue_add(&network->trial, message);
    network->has_trial_news = true;
    bl_monitor_notify(&network->monitor);
    bl_monitor_leave(&network->monitor);
}

static void set_connection(bl_network *network, uint64_t connection, bool is_refused) {
    if (network->is_trying)
        pass_trial(network, NULL);
    bl_monitor_enter(&network->monitor);
    network->news.connection = connection;
    network->news.is_refused = is_refused;
    network->news.is_away = !connection;
    network->must_reconnect = false;
    bl_buffer_clear(&network->news.messages);
    bl_buffer_clear(&network->outgoing);
    bl_monitor_leave(&network->monitor);
}

static void note_close(void *context, const char *reason, bool is_refused) {
    bl_network *network = context;
    bl_network_note(network, "%s", reason);
    set_connection(network, 0, is_refused || network->news.is_refused);
}

/** With NULL for `commit`, has the loader compare the manifest. */
static void tell_loader(bl_network *network, const char *commit, double seq) {
    network->heard_seq = (int64_t)seq;
    bl_monitor_enter(&network->monitor);
    if (!commit || !bl_queue_add(&network->commits, commit)) {
        network->needs_manifest = true;
        bl_buffer_clear(&network->commits);
    }
    bl_monitor_notify(&network->monitor);
    bl_monitor_leave(&network->monitor);
}

static void tell_game(bl_network *network, const char *message) {
    bl_monitor_enter(&network->monitor);
    network->must_reconnect |= !bl_queue_add(&network->news.messages, message);
    bl_monitor_leave(&network->monitor);
}

static void note_welcome(bl_network *network, const bl_message *welcome) {
    const char *epoch = welcome->epoch ? welcome->epoch : "";
    if (network->heard_seq < 0 || strcmp(epoch, network->epoch) != 0)
        tell_loader(network, NULL, welcome->seq);
    snprintf(network->epoch, sizeof network->epoch, "%s", epoch);
    set_connection(network, ++network->connection_count, false);
    bl_network_upload_captures(network);
    bl_network_note(network, "Connected to the project \"%.200s\" at %.200s.", network->project, network->address.url);
}

static void note_error(bl_network *network, const char *code, const char *message) {
    if (!network->news.connection) {
        /* The hello was turned down. The project may yet be made, so the link goes on trying. */
        bl_network_note(network, "%s", message);
        set_connection(network, 0, true);
        bl_socket_drop(network->socket, message);
    } else {
        bl_network_note(network, "The server refused a message (%.40s): %s", code, message);
    }
}

static void sort_message(bl_network *network, const bl_message *message) {
    if (message->type == BL_MESSAGE_WELCOME && !bl_text_equal(bl_json_text(message->source, "role"), "game"))
        note_error(network, "wrong-role", "A viewer's token can't run a game. Use one with the role \"game\".");
    else if (message->type == BL_MESSAGE_WELCOME)
        note_welcome(network, message);
    else if (message->type == BL_MESSAGE_COMMIT || message->type == BL_MESSAGE_RESET)
        tell_loader(network, message->type == BL_MESSAGE_COMMIT ? message->text : NULL, message->seq);
    else if (message->type == BL_MESSAGE_TRY && !network->refuses_control)
        pass_trial(network, message->text);
    else if (message->type == BL_MESSAGE_ERROR)
        note_error(network, message->code, message->message);
    else
        tell_game(network, message->text);
}

static void read_message(void *context, const char *text, size_t size) {
    bl_network *network = context;
    bl_arena arena = {.allocator = network->arena.allocator};
    bl_message message;
    const char *fault = bl_message_read(&(bl_json){.arena = &arena}, text, size, &message);
    /* A newer server may have types that this library doesn't know. Any other fault may hide a commit. */
    if (!fault)
        sort_message(network, &message);
    else if (message.type != BL_MESSAGE_UNKNOWN || arena.failed)
        bl_socket_drop(network->socket, fault);
    bl_arena_free(&arena);
}

bl_socket *bl_talker_create_socket(bl_network *network) {
    return bl_socket_create(&(bl_socket_options){.address = &network->address,
                                                 .on_open = say_hello,
                                                 .on_message = read_message,
                                                 .on_close = note_close,
                                                 .context = network,
                                                 .allocator = network->arena.allocator});
}

void bl_talker_run(void *context) {
    bl_network *network = context;
    bl_buffer messages = {.allocator = network->arena.allocator};
    while (!bl_network_is_stopping(network)) {
        bl_monitor_enter(&network->monitor);
        bool must_reconnect = network->must_reconnect;
        if (bl_socket_backlog(network->socket) < ROOM_IN_SOCKET)
            bl_buffer_swap(&messages, &network->outgoing);
        bl_monitor_leave(&network->monitor);
        for (bl_queued message = {0}; bl_queue_next(&messages, &message);)
            (message.is_binary ? bl_socket_send_binary : bl_socket_send)(network->socket, message.bytes, message.size);
        bl_buffer_clear(&messages);
        if (must_reconnect)
            bl_socket_drop(network->socket, "The link fell too far behind or ran out of memory, and starts over.");
        bl_socket_run(network->socket, 60);
    }
    bl_buffer_free(&messages);
}
