#include "link/network/follower.h"

#include "base/limits.h"
#include "base/maths.h"
#include "link/network/cache.h"
#include "wire/pointer.h"

#include <math.h>
#include <string.h>

/* A web server's ETag may be only a file's size and its time in seconds, which two pointers can share. */
enum { POLLS_FOR_EACH_UNCONDITIONAL = 16 };

static const char CACHED_RELEASE[] = "published-1.json";

/** Games that started together drift apart. The clock's last digits give each its own sequence. */
static void poll_after(bl_follower *follower, double seconds) {
    const bl_host *host = &follower->network->host;
    double now = host->clock(host->context);
    follower->random ^= (uint64_t)(bl_clamp(now, 0, 1e10) * 1e9);
    follower->next_poll = now + seconds * (0.75 + bl_random(&follower->random) / 2);
}

void bl_follower_end_round(bl_follower *follower, bool has_failed) {
    double longest = follower->interval > 0 ? follower->interval : BL_USUAL_POLL_SECONDS;
    follower->pause = has_failed ? bl_clamp(follower->pause * 2, 1, longest) : 0;
    if (has_failed)
        poll_after(follower, follower->pause);
    atomic_store(&follower->network->lacks_release, has_failed);
}

static bl_follower_news fail(bl_follower *follower) {
    bl_request_clear(&follower->download.request);
    follower->stage = BL_FOLLOWER_RESTING;
    bl_follower_end_round(follower, true);
    return BL_FOLLOWER_WORKING;
}

static void ask_for_manifest(bl_follower *follower, bool asks_cache) {
    bl_network *network = follower->network;
    bl_download *download = &follower->download;
    follower->stage = BL_FOLLOWER_GETTING_MANIFEST;
    download->is_from_cache = asks_cache;
    download->hash = (bl_sha256){0};
    if (asks_cache)
        bl_request_read_cache(&download->request, network, network->cache, CACHED_RELEASE, follower->wanted_size + 1);
    else
        bl_request_get_content(&download->request, network, &follower->wanted, follower->wanted_size);
}

/** Returns false, having told the game why, when the pointer is of no use to it. */
static bool read_pointer(bl_follower *follower) {
    bl_network *network = follower->network;
    const bl_host_request *request = &follower->download.request;
    const char *url = network->host.url, *path = request->target.bytes;
    bl_arena arena = {.allocator = network->allocator};
    bl_pointer pointer;
    bool is_read = bl_pointer_read(&arena, bl_buffer_text(&request->reply), request->reply.size, &pointer);
    bool is_ours = is_read && strcmp(pointer.project, network->project) == 0;
    if (is_ours) {
        memcpy(follower->wanted.hex, pointer.manifest, sizeof follower->wanted.hex);
        follower->wanted_size =
            (size_t)fmin(pointer.size, (double)bl_limits_resolve(&network->library_options.limits).file);
        follower->interval = pointer.poll_seconds;
    } else if (is_read) {
        bl_network_note(network, "%.200s%.100s is of the project \"%.100s\", not \"%.100s\".", url, path,
                        pointer.project, network->project);
    } else {
        bl_network_note(network, "%.200s%.100s %s.", url, path,
                        pointer.is_later ? "is from a later Backlot, so this game can't follow it"
                                         : "is not a whole pointer, as `backlot publish` writes one");
    }
    follower->etag = is_ours ? request->etag : (bl_etag){""};
    bl_arena_free(&arena);
    return is_ours;
}

static bl_follower_news take_pointer(bl_follower *follower) {
    bl_host_request *request = &follower->download.request;
    bool is_unchanged = request->status == BL_NOT_MODIFIED && request->condition.text[0];
    if (!is_unchanged && !bl_http_is_success(request->status)) {
        bl_network_note(follower->network, "%s", request->fault);
        return fail(follower);
    }
    if (!is_unchanged && !read_pointer(follower))
        return fail(follower);
    poll_after(follower, follower->interval);
    follower->stage = BL_FOLLOWER_RESTING;
    if (strcmp(follower->wanted.hex, follower->taken.hex) == 0)
        return BL_FOLLOWER_SAME;
    ask_for_manifest(follower, follower->network->cache != NULL);
    return BL_FOLLOWER_WORKING;
}

static bl_follower_news take_manifest(bl_follower *follower) {
    bl_network *network = follower->network;
    bl_download *download = &follower->download;
    bl_digest digest = {""};
    if (bl_http_is_success(download->request.status) && !bl_download_hash(download, &digest))
        return BL_FOLLOWER_WORKING;
    if (strcmp(digest.hex, follower->wanted.hex) == 0) {
        if (network->cache && !download->is_from_cache)
            bl_cache_write(network, CACHED_RELEASE, &download->request.reply);
        follower->taken = digest;
        follower->stage = BL_FOLLOWER_RESTING;
        return BL_FOLLOWER_NEW;
    }
    if (download->is_from_cache) {
        ask_for_manifest(follower, false);
        return BL_FOLLOWER_WORKING;
    }
    bl_download_note_missing(download, "its manifest");
    return fail(follower);
}

bl_follower_news bl_follower_step(bl_follower *follower) {
    bl_host_request *request = &follower->download.request;
    if (follower->stage != BL_FOLLOWER_RESTING) {
        if (!bl_request_is_over(request))
            return BL_FOLLOWER_WAITING;
        return follower->stage == BL_FOLLOWER_GETTING_POINTER ? take_pointer(follower) : take_manifest(follower);
    }
    if (!bl_network_time_has_come(follower->network, follower->next_poll))
        return BL_FOLLOWER_WAITING;
    bool is_conditional = follower->poll_count++ % POLLS_FOR_EACH_UNCONDITIONAL != 0;
    follower->stage = BL_FOLLOWER_GETTING_POINTER;
    bl_request_get_pointer(request, follower->network, is_conditional ? &follower->etag : &(bl_etag){""});
    return BL_FOLLOWER_WORKING;
}
