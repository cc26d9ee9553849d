/* The link's life, and its poll. */
#include "link/link.h"

#include "hosts/platform.h"
#include "json/writer.h"

#include <backlot/bundle.h>
#include <backlot/folder.h>

#include <errno.h>
#include <string.h>

/* With more than this waiting to be sent, the link starts over. */
enum { ROOM_FOR_ALL = 64 << 20 };

void bl_link_log(const bl_link_options *options, const char *format, ...) {
    char message[1024];
    va_list values;
    va_start(values, format);
    vsnprintf(message, sizeof message, format, values);
    va_end(values);
    if (options->on_log)
        options->on_log(options->context, message);
}

static bool load_bundle(bl_link *link, const bl_link_options *options) {
    bl_error error;
    link->first_library = bl_library_load_bundle(
        options->bundle, &(bl_library_options){options->limits, options->allocator, options->hull_volume, &error},
        NULL);
    link->library = link->first_library;
    const char *fault = link->library ? bl_library_error(link->library) : error.message;
    if (fault)
        bl_link_log(options, "%s", fault);
    return !fault;
}

static bool load_first_library(bl_link *link, const bl_link_options *options) {
    if (options->bundle)
        return load_bundle(link, options);
    bl_library_options settings = {options->limits, options->allocator, options->hull_volume};
    link->first_library = options->folder ? bl_library_load(options->folder, &settings) : bl_library_create(&settings);
    link->library = link->first_library;
    if (!link->library && options->folder)
        bl_link_log(options, "The folder \"%.400s\" can't be read: %s.", options->folder, strerror(errno));
    else if (!link->library)
        bl_link_log(options, "There is not enough memory for the link.");
    else if (bl_library_error(link->library))
        bl_link_log(options, "%s", bl_library_error(link->library));
    return link->library && !bl_library_error(link->library);
}

static bool start_network(bl_link *link, const bl_link_options *options) {
    bl_note fault = {""};
    bool is_started = bl_network_start(&link->network, options, &fault);
    if (!is_started)
        bl_link_log(options, "%s", fault.text);
    /* Nobody could ever see a history. */
    if (!link->network && !options->cache && options->history == 0)
        link->options.history = -1;
    return is_started;
}

bl_link *bl_link_create(const bl_link_options *options) {
    bl_link *link = bl_allocate(&options->allocator, 1, sizeof *link);
    if (!link) {
        bl_link_log(options, "There is not enough memory for the link.");
        return NULL;
    }
    link->options = (bl_link_options){.check_edit = options->check_edit,
                                      .on_edit = options->on_edit,
                                      .on_log = options->on_log,
                                      .context = options->context,
                                      .limits = options->limits,
                                      .allocator = options->allocator,
                                      .history = options->history,
                                      .refuses_control = options->refuses_control};
    link->arena.allocator = options->allocator;
    link->options.name = options->name ? bl_arena_print(&link->arena, "%s", options->name) : NULL;
    link->options.project = options->project ? bl_arena_print(&link->arena, "%s", options->project) : NULL;
    link->options.cache = options->cache ? bl_arena_print(&link->arena, "%s", options->cache) : NULL;
    link->outbox = (bl_buffer){.limit = ROOM_FOR_ALL, .allocator = options->allocator};
    link->news.messages.allocator = link->characters.allocator = options->allocator;
    link->rejected_seq = -1;
    if (link->arena.failed)
        bl_link_log(options, "There is not enough memory for the link.");
    else if (load_first_library(link, options) && start_network(link, options))
        return link;
    bl_link_destroy(link);
    return NULL;
}

void bl_link_destroy(bl_link *link) {
    if (!link)
        return;
    link->connection = 0;
    while (link->first)
        bl_character_destroy(link->first);
    bl_network_stop(link->network);
    bl_library_destroy(link->first_library);
    bl_table_free(&link->characters);
    bl_script_destroy(link->script);
    bl_arena_free(&link->arena);
    bl_buffer_free(&link->outbox);
    bl_buffer_free(&link->news.messages);
    bl_allocator allocator = link->options.allocator;
    bl_free(&allocator, link);
}

/** The server forgets a game with its connection, so each new one is told everything. */
static void change_connection(bl_link *link) {
    link->connection = link->news.connection;
    while (link->first_watched)
        bl_character_set_watched(link->first_watched, false);
    bl_buffer_clear(&link->outbox);
    bl_link_report_revision(link);
    for (bl_character *character = link->first; character; character = character->next)
        bl_character_introduce(character);
}

static void read_message(bl_link *link, const char *text) {
    bl_arena arena = {.allocator = link->options.allocator};
    bl_json json = {.arena = &arena};
    bl_message message;
    if (!bl_message_read(&json, text, strlen(text), &message))
        bl_link_hear(link, &message, &json);
    else /* A message that was lost would leave the two sides at odds. */
        link->outbox.failed = true;
    bl_arena_free(&arena);
}

static void read_news(bl_link *link) {
    bl_news *news = &link->news;
    for (int i = 0; i < news->note_count; i++)
        bl_link_log(&link->options, "%s", news->notes[i].text);
    if (news->connection != link->connection)
        change_connection(link);
    for (bl_queued message = {0}; bl_queue_next(&news->messages, &message);)
        read_message(link, message.bytes);
    bl_buffer_clear(&news->messages);
    if (news->revision)
        bl_link_take_revision(link, news->revision);
}

void bl_link_poll(bl_link *link) {
    if (!link->network)
        return;
    bl_link_gather(link);
    if (bl_network_take(link->network, &link->news))
        read_news(link);
    if (link->outbox.size || link->outbox.failed)
        bl_network_give(link->network, &link->outbox, link->connection);
}

bool bl_link_wait(bl_link *link, double seconds) {
    double deadline = bl_clock() + seconds;
    for (;;) {
        bl_link_poll(link);
        bool is_late = !(bl_clock() < deadline);
        if (!link->network || (link->revision && !link->revision->is_cached))
            return true;
        if (link->revision && !link->news.is_refused && (link->news.is_away || is_late))
            return true;
        if (link->news.is_refused || link->rejected_seq >= 0 || is_late)
            return false;
        bl_network_wait(link->network, deadline);
    }
}

const bl_library *bl_link_library(const bl_link *link) {
    return link->library;
}

int64_t bl_link_revision(const bl_link *link) {
    return link->revision ? link->revision->seq : -1;
}

bool bl_link_is_connected(const bl_link *link) {
    return link->connection != 0;
}
