/* Starting and stopping the network's threads, and handing things between them and the game's. */
#include "link/network/shared.h"

#include "base/url.h"
#include "link/disk.h"

#include <stdlib.h>
#include <string.h>

enum { ROOM_FOR_MESSAGES = 16 << 20 };

static const char *setting(const char *given, const char *variable, const char *fallback) {
    const char *value = given ? given : getenv(variable);
    return value && *value ? value : fallback;
}

/** Each project and channel has a folder of its own. */
static void name_folders(bl_network *network, const char *cache) {
    bl_arena *arena = &network->arena;
    bl_buffer name = {.allocator = arena->allocator};
    bl_percent_encode(&name, network->project);
    bl_buffer_add_byte(&name, '@');
    bl_percent_encode(&name, network->channel ? network->channel : "head");
    network->cache = bl_arena_print(arena, "%s/%s", cache, bl_buffer_text(&name));
    network->captures = bl_arena_print(arena, "%s/" BL_CAPTURES_FOLDER, cache);
    arena->failed |= name.failed;
    bl_buffer_free(&name);
}

/** Returns NULL, or why it could not. */
static const char *start(bl_network *network, const bl_link_options *options) {
    bl_arena *arena = &network->arena;
    network->project = bl_arena_print(arena, "%s", options->project);
    network->name = options->name ? bl_arena_print(arena, "%s", options->name) : NULL;
    network->channel = options->channel ? bl_arena_print(arena, "%s", options->channel) : NULL;
    network->refuses_control = options->refuses_control;
    if (options->cache)
        name_folders(network, options->cache);
    const char *ca_file = options->ca_file ? bl_arena_print(arena, "%s", options->ca_file) : NULL;
    const char *fault = bl_address_read(arena, setting(options->url, "BACKLOT_URL", BL_DEFAULT_URL),
                                        setting(options->token, "BACKLOT_TOKEN", ""), &network->address);
    if (fault)
        return fault;
    network->address.ca_file = ca_file ? ca_file : network->address.ca_file;
    network->socket = bl_talker_create_socket(network);
    if (!network->socket || !bl_thread_start(&network->loader, bl_loader_run, network) ||
        !bl_thread_start(&network->talker, bl_talker_run, network))
        return "The link could not start its threads.";
    return NULL;
}

bool bl_network_start(bl_network **result, const bl_link_options *options, bl_note *fault) {
    if (!options->project)
        return true;
    bl_network *network = bl_allocate(&options->allocator, 1, sizeof *network);
    const char *reason = "There is not enough memory for the link.";
    if (network) {
        network->arena.allocator = network->outgoing.allocator = network->trial.allocator = options->allocator;
        network->commits = network->news.messages =
            (bl_buffer){.limit = ROOM_FOR_MESSAGES, .allocator = options->allocator};
        network->library_options = (bl_library_options){options->limits, options->allocator, options->hull_volume};
        network->heard_seq = -1;
        bl_monitor_start(&network->monitor);
        reason = start(network, options);
    }
    if (reason) {
        snprintf(fault->text, sizeof fault->text, "%s", reason);
        bl_network_stop(network);
        return false;
    }
    *result = network;
    return true;
}

void bl_network_stop(bl_network *network) {
    if (!network)
        return;
    bl_monitor_enter(&network->monitor);
    network->is_stopping = true;
    bl_monitor_notify(&network->monitor);
    bl_monitor_leave(&network->monitor);
    if (network->socket)
        bl_socket_wake(network->socket);
    bl_thread_join(&network->talker);
    bl_thread_join(&network->loader);
    bl_socket_destroy(network->socket);
    bl_monitor_end(&network->monitor);
    bl_buffer_free(&network->news.messages);
    bl_buffer_free(&network->outgoing);
    bl_buffer_free(&network->commits);
    bl_buffer_free(&network->trial);
    bl_allocator allocator = network->arena.allocator;
    bl_arena_free(&network->arena);
    bl_free(&allocator, network);
}

bool bl_network_is_stopping(void *context) {
    bl_network *network = context;
    bl_monitor_enter(&network->monitor);
    bool is_stopping = network->is_stopping;
    bl_monitor_leave(&network->monitor);
    return is_stopping;
}

void bl_network_note(bl_network *network, const char *format, ...) {
    bl_note note;
    va_list values;
    va_start(values, format);
    vsnprintf(note.text, sizeof note.text, format, values);
    va_end(values);
    bl_monitor_enter(&network->monitor);
    if (strcmp(note.text, network->last_note.text) != 0) {
        bl_news *news = &network->news;
        news->note_count += news->note_count < BL_MOST_NOTES;
        news->notes[news->note_count - 1] = network->last_note = note;
    }
    bl_monitor_notify(&network->monitor);
    bl_monitor_leave(&network->monitor);
}

bool bl_network_take(bl_network *network, bl_news *news) {
    if (!bl_monitor_try_enter(&network->monitor))
        return false;
    bl_news *fresh = &network->news;
    bl_buffer_swap(&news->messages, &fresh->messages);
    news->revision = fresh->revision;
    news->connection = fresh->connection;
    news->is_refused = fresh->is_refused;
    news->is_away = fresh->is_away;
    news->note_count = fresh->note_count;
    memcpy(news->notes, fresh->notes, (size_t)fresh->note_count * sizeof *fresh->notes);
    fresh->revision = NULL;
    fresh->note_count = 0;
    bl_monitor_leave(&network->monitor);
    return true;
}

void bl_network_give(bl_network *network, bl_buffer *messages, uint64_t connection) {
    if (!bl_monitor_try_enter(&network->monitor))
        return;
    bool is_current = connection && connection == network->news.connection && !network->must_reconnect;
    bool wakes = is_current && (messages->failed || network->outgoing.size == 0);
    if (wakes && messages->failed)
        network->must_reconnect = true;
    else if (wakes)
        bl_buffer_swap(messages, &network->outgoing);
    bl_monitor_leave(&network->monitor);
    if (wakes || !is_current)
        bl_buffer_clear(messages);
    if (wakes)
        bl_socket_wake(network->socket);
}

void bl_network_upload_captures(bl_network *network) {
    bl_monitor_enter(&network->monitor);
    network->has_captures = network->captures && network->news.connection;
    bl_monitor_notify(&network->monitor);
    bl_monitor_leave(&network->monitor);
}

void bl_network_wait(bl_network *network, double deadline) {
    double soon = bl_clock() + 0.05;
    bl_monitor_enter(&network->monitor);
    if (!network->news.revision && !network->news.note_count)
        bl_monitor_wait(&network->monitor, deadline < soon ? deadline : soon);
    bl_monitor_leave(&network->monitor);
}
