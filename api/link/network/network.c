/* The network's life, and where the loader gets its time: in the host's jobs, or in slices of the poll. */
#include "base/url.h"
#include "link/network/connection.h"
#include "link/network/loader.h"

#include <string.h>

enum { ROOM_FOR_MESSAGES = 16 << 20, ROOM_FOR_NOTES = 64 << 10 };

/* In seconds. */
static const double SLICE = 0.002, TIMER_INTERVAL = 0.02;
/* A link that follows a published channel waits for a time all its life. */
static const double PUBLISHED_TIMER_INTERVAL = 0.25;

/** Each project, channel and branch has a folder of its own. */
static const char *name_cache(bl_network *network) {
    bl_buffer name = {.allocator = network->allocator};
    bl_percent_encode(&name, network->project);
    bl_buffer_add_byte(&name, '@');
    bl_percent_encode(&name, network->channel ? network->channel : "head");
    if (network->branch) {
        size_t start = name.size;
        bl_buffer_add_byte(&name, '@');
        bl_percent_encode(&name, network->branch);
        for (size_t i = start; i < name.size; i++)
            if (name.bytes[i] == '/')
                name.bytes[i] = '+';
    }
    return bl_buffer_keep(&name, &network->arena);
}

static void free_network(bl_network *network) {
    bl_allocator allocator = network->allocator;
    bl_loader_destroy(network->loader);
    bl_mailbox *boxes[] = {&network->messages, &network->notes, &network->commits, &network->wanted_files};
    for (int i = 0; i < BL_COUNT(boxes); i++)
        bl_mailbox_clear(boxes[i]);
    bl_network_discard_trial(network, atomic_load(&network->trial));
    bl_network_discard_trial(network, atomic_load(&network->next_loan));
    bl_network_discard_trial(network, network->loan);
    bl_arena_free(&network->arena);
    bl_free(&allocator, network);
}

bl_network *bl_network_create(const bl_link_options *options, const bl_host *host) {
    bl_allocator allocator = options->allocator;
    bl_network *network = bl_allocate(&allocator, 1, sizeof *network);
    if (!network)
        return NULL;
    bl_arena *arena = &network->arena;
    *network = (bl_network){.arena.allocator = allocator,
                            .allocator = allocator,
                            .host = *host,
                            .library_options = {options->limits, allocator, options->hull_volume},
                            .refuses_control = options->refuses_control,
                            .is_published = options->published != NULL,
                            .socket = {network, .heard_seq = -1},
                            .job = {network},
                            .messages = {allocator, ROOM_FOR_MESSAGES},
                            .notes = {allocator, ROOM_FOR_NOTES},
                            .commits = {allocator, ROOM_FOR_MESSAGES},
                            .wanted_files = {allocator, ROOM_FOR_MESSAGES}};
    network->host.url = bl_arena_copy_text(arena, host->url ? host->url : "the server");
    network->project = bl_arena_copy_text(arena, options->project);
    network->name = bl_arena_copy_text(arena, options->name);
    network->branch = options->branch && *options->branch ? bl_arena_copy_text(arena, options->branch) : NULL;
    network->channel = bl_arena_copy_text(arena, options->channel);
    if (network->is_published) {
        network->branch = NULL;
        network->channel = network->channel && *network->channel ? network->channel : "live";
    }
    network->cache = host->read_cache ? name_cache(network) : NULL;
    network->no_trial = bl_arena_take(arena, 1, sizeof(bl_mail));
    network->loader = host->start_request ? bl_loader_create(network) : NULL;
    if (arena->failed || (host->start_request && !network->loader)) {
        free_network(network);
        return NULL;
    }
    bl_network_wake_loader(network);
    if (!network->is_published)
        bl_connection_poll(network, &(bl_news){0});
    return network;
}

void bl_network_destroy(bl_network *network) {
    atomic_store(&network->is_stopping, true);
    if (network->host.stop)
        network->host.stop(network->host.context);
    free_network(network);
}

void bl_host_job_run(bl_host_job *job) {
    bl_network *network = job->network;
    /* A wake that comes during the steps starts no job of its own, so they are done again for it. */
    for (int wakes = atomic_load(&job->wakes); wakes > 0; wakes = atomic_fetch_sub(&job->wakes, wakes) - wakes)
        while (!atomic_load(&network->is_stopping) && bl_loader_step(network->loader))
            continue;
}

bool bl_network_is_busy(bl_network *network) {
    return !network->host.start_job && atomic_load(&network->job.wakes) > 0;
}

static void run_slice(bl_network *network) {
    const bl_host *host = &network->host;
    double end = host->clock(host->context) + SLICE;
    while (atomic_exchange(&network->job.wakes, 0) > 0 && bl_loader_step(network->loader)) {
        bl_network_wake_loader(network);
        if (host->clock(host->context) >= end)
            return;
    }
}

static void run_timer(bl_network *network) {
    double now = network->host.clock(network->host.context);
    if (now < network->next_timer)
        return;
    network->next_timer = now + (network->is_published ? PUBLISHED_TIMER_INTERVAL : TIMER_INTERVAL);
    atomic_store(&network->needs_timer, false);
    bl_network_wake_loader(network);
}

bl_news bl_network_poll(bl_network *network) {
    bl_news news = {0};
    if (atomic_load(&network->needs_timer))
        run_timer(network);
    if (bl_network_is_busy(network))
        run_slice(network);
    /* Read before the revision, since the cache's is offered before the first attempt can fail. */
    news.is_away = atomic_load(&network->lacks_release);
    /* The revision is taken first, so that the welcome which led to it is known by the time that it is applied. */
    if (atomic_load(&network->offered))
        news.revision = atomic_exchange(&network->offered, NULL);
    if (!network->is_published)
        bl_connection_poll(network, &news);
    news.notes = bl_mailbox_take(&network->notes);
    return news;
}

void bl_network_settle(bl_network *network) {
    bl_network_wake_loader(network);
}

bool bl_network_want_file(bl_network *network, const char *path) {
    bool is_posted = bl_mailbox_post(&network->wanted_files, path, strlen(path));
    bl_network_wake_loader(network);
    return is_posted;
}

void bl_network_want_graphs(bl_network *network) {
    atomic_store(&network->wants_graphs, true);
    bl_network_wake_loader(network);
}
