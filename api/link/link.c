/* The link's life, and its poll. */
#include "link/link.h"

#include "data/library/library.h"
#include "kinds/kinds.h"

#include <math.h>
#include <string.h>

/* With more than this waiting to be sent, the link starts over. */
enum { ROOM_FOR_ALL = 64 << 20 };

/* bl_link_wait() polls at least this often, in seconds, since polls are what keep the link's time. */
static const double LONGEST_WAIT = 0.02;

static const char NO_MEMORY[] = "There is not enough memory for the link.";

static const char *find_misuse(const bl_link_options *options, const bl_host *host) {
    int cache_hooks = !!host->read_cache + !!host->write_cache + !!host->remove_from_cache + !!host->list_cache;
    if (options->folder || options->bundle)
        return "A link on a host of your own reads no file. In place of \"folder\" or \"bundle\", set \"library\".";
    if (options->published && !options->project)
        return "A link that follows a published channel needs \"project\" too.";
    if (!host->clock || (host->open_socket && (!host->send || !host->close_socket)) || cache_hooks % 4)
        return "The host needs a clock, and either all or none of the hooks of the socket and of the cache.";
    return NULL;
}

static bl_status start(bl_link *link, const bl_link_options *options) {
    const char *misuse = find_misuse(options, &link->host);
    if (misuse)
        return bl_error_set(&link->error, BL_STATUS_INVALID, "%s", misuse);
    link->options.name = bl_arena_copy_text(&link->arena, options->name);
    link->options.project = bl_arena_copy_text(&link->arena, options->project);
    if (!link->own_library)
        link->own_library =
            bl_library_create(&(bl_library_options){options->limits, options->allocator, options->hull_volume});
    link->library = link->own_library;
    if (link->library && bl_library_error(link->library))
        return bl_error_set(&link->error, BL_STATUS_INVALID, "%s", bl_library_error(link->library));
    if (link->library)
        bl_link_log_omissions(link, link->library, NULL);
    bool has_server = options->project && (options->published ? !!link->host.start_request : !!link->host.open_socket);
    /* Nobody could ever see a history. */
    if (!has_server && !link->host.write_cache && options->history == 0)
        link->options.history = -1;
    if (!link->library || link->arena.failed ||
        (has_server && (link->network = bl_network_create(options, &link->host)) == NULL))
        return bl_error_set(&link->error, BL_STATUS_NO_MEMORY, NO_MEMORY);
    return BL_STATUS_OK;
}

static void end_host(const bl_host *host, bl_network *network) {
    if (network)
        bl_network_destroy(network);
    else if (host->stop)
        host->stop(host->context);
    if (host->destroy)
        host->destroy(host->context);
}

bl_link *bl_link_abandon_creation(const bl_link_options *options, const bl_host *host, const bl_error *error) {
    bl_link_report_failure(options, error);
    end_host(host, NULL);
    bl_library_destroy(options->library);
    return NULL;
}

bl_link *bl_link_create_with_host(const bl_link_options *options, const bl_host *host) {
    bl_allocator allocator = options->allocator;
    bl_link *link = bl_allocate(&allocator, 1, sizeof *link);
    if (!link) {
        bl_error error;
        bl_error_set(&error, BL_STATUS_NO_MEMORY, NO_MEMORY);
        return bl_link_abandon_creation(options, host, &error);
    }
    link->options = (bl_link_options){.check_edit = options->check_edit,
                                      .on_edit = options->on_edit,
                                      .on_log = options->on_log,
                                      .context = options->context,
                                      .limits = options->limits,
                                      .allocator = allocator,
                                      .history = options->history,
                                      .refuses_control = options->refuses_control};
    link->host = *host;
    link->is_published = options->published != NULL;
    link->own_library = options->library;
    link->arena.allocator = link->asked_arena.allocator = link->characters.allocator = allocator;
    link->asked_files.arena = &link->asked_arena;
    link->outbox = (bl_buffer){.limit = ROOM_FOR_ALL, .allocator = allocator};
    link->seq = link->rejected_seq = -1;
    if (start(link, options) == BL_STATUS_OK)
        return link;
    bl_link_report_failure(options, &link->error);
    bl_link_destroy(link);
    return NULL;
}

void bl_link_destroy(bl_link *link) {
    if (!link)
        return;
    bl_allocator allocator = link->options.allocator;
    link->is_connected = false;
    while (link->first)
        bl_character_destroy(link->first);
    end_host(&link->host, link->network);
    bl_library_destroy(link->own_library);
    bl_table_free(&link->characters);
    bl_script_destroy(link->script);
    bl_arena_free(&link->arena);
    bl_arena_free(&link->asked_arena);
    bl_buffer_free(&link->outbox);
    bl_free(&allocator, link->last_note);
    bl_free(&allocator, link);
}

/** The server forgets a game with its connection, so each new one is told everything. */
static void change_connection(bl_link *link, bool is_connected) {
    link->is_connected = is_connected;
    while (link->first_watched)
        bl_character_set_watched(link->first_watched, false);
    bl_buffer_clear(&link->outbox);
    bl_link_report_revision(link);
    for (bl_character *character = link->first; character; character = character->next)
        bl_character_introduce(character);
}

static void log_notes(bl_link *link, bl_mail *notes) {
    for (bl_mail *note = notes; note; note = link->last_note->next) {
        if (!link->last_note || strcmp(note->text, link->last_note->text) != 0)
            bl_link_log(link, "%s", note->text);
        bl_free(&link->options.allocator, link->last_note);
        link->last_note = note;
    }
}

static void read_message(bl_link *link, const bl_mail *mail) {
    bl_arena arena = {.allocator = link->options.allocator};
    bl_json json = {.arena = &arena};
    bl_message message;
    if (!bl_message_read(&json, mail->text, mail->size, &message))
        bl_link_hear(link, &message, &json);
    else /* A message that was lost would leave the two sides at odds. */
        link->outbox.failed = true;
    bl_arena_free(&arena);
}

void bl_link_poll(bl_link *link) {
    if (!link->network)
        return;
    bl_link_gather(link);
    bl_news news = bl_network_poll(link->network);
    link->is_refused = news.is_refused;
    link->is_away = news.is_away;
    log_notes(link, news.notes);
    if (news.is_connected != link->is_connected)
        change_connection(link, news.is_connected);
    for (bl_mail *mail = news.messages; mail; mail = bl_mail_discard(&link->options.allocator, mail))
        read_message(link, mail);
    if (news.revision)
        bl_link_take_revision(link, news.revision);
    bl_link_tell_history(link);
    if (!link->is_connected)
        bl_buffer_clear(&link->outbox);
    else if (link->outbox.size || link->outbox.failed)
        bl_network_send(link->network, &link->outbox);
}

/** BL_STATUS_PENDING while the game may yet get files to start on. */
static bl_status loading_status(bl_link *link, bool is_late) {
    const bl_revision *revision = link->revision;
    if (!link->network || !link->host.start_request || (revision && !revision->is_cached))
        return BL_STATUS_OK;
    if (link->is_refused)
        return bl_error_set(&link->error, BL_STATUS_REFUSED, "%s",
                            link->last_note ? link->last_note->text : "The server turned the game away.");
    if (revision && (link->is_away || is_late))
        return BL_STATUS_OK;
    if (link->rejected_seq >= 0)
        return bl_error_set(&link->error, BL_STATUS_REFUSED, "%s", link->rejection.message);
    return BL_STATUS_PENDING;
}

bool bl_link_wait(bl_link *link, double seconds) {
    const bl_host *host = &link->host;
    double deadline = host->clock(host->context) + seconds;
    for (;;) {
        bl_link_poll(link);
        double left = deadline - host->clock(host->context);
        bl_status status = loading_status(link, !(left > 0));
        if (status != BL_STATUS_PENDING)
            return status == BL_STATUS_OK;
        if (!(left > 0) || !host->wait)
            break;
        if (!bl_network_is_busy(link->network))
            host->wait(host->context, fmin(left, LONGEST_WAIT));
    }
    bl_error_set(&link->error, BL_STATUS_PENDING, "The project's files have not come yet.");
    return false;
}

const bl_library *bl_link_library(const bl_link *link) {
    return link->library;
}

bl_status bl_link_read_file(bl_link *link, const char *path, bl_buffer *out) {
    bl_status status = bl_library_read_file(link->library, path, out, &link->error);
    if (status != BL_STATUS_PENDING || bl_table_get(&link->asked_files, path))
        return status;
    if (!bl_network_want_file(link->network, path))
        return bl_error_set(&link->error, BL_STATUS_NO_MEMORY, "There is not enough memory to ask for a file.");
    const char *kept = bl_arena_copy(&link->asked_arena, path, strlen(path));
    if (kept)
        bl_table_put(&link->asked_files, kept, kept);
    return status;
}

const bl_document *bl_link_find_graph(bl_link *link, const char *name) {
    const bl_document *document = bl_library_peek(link->library, &bl_graphs_kind, name);
    if (!document)
        bl_link_fail(link, BL_STATUS_NOT_FOUND, "There is no graph \"%.200s\".", name);
    return document;
}

bl_status bl_link_prepare_graph(bl_link *link, const char *graph) {
    const bl_document *document = bl_link_find_graph(link, graph);
    if (!document)
        return BL_STATUS_NOT_FOUND;
    if (!bl_stub_whole(document) && link->revision) {
        bl_stub_want(document);
        bl_network_want_graphs(link->network);
        return bl_error_set(&link->error, BL_STATUS_PENDING, "The graph \"%.200s\" is being baked.", graph);
    }
    return bl_library_bake(link->library, document, &link->error) ? BL_STATUS_OK : link->error.status;
}

int64_t bl_link_revision(const bl_link *link) {
    return link->seq;
}

bool bl_link_is_connected(const bl_link *link) {
    return link->is_connected;
}
