#include "link/network/downloads.h"

#include "base/limits.h"
#include "link/network/cache.h"

#include <string.h>

/* About a millisecond's work. */
enum { HASHED_IN_A_STEP = 256 << 10 };

void bl_downloads_start(bl_downloads *downloads, bool is_offline) {
    downloads->is_offline = is_offline;
    downloads->has_failed = false;
    downloads->cursor = 0;
}

static bl_mirrored *next_missing(bl_downloads *downloads) {
    bl_mirrored *file;
    while ((file = bl_table_next(&downloads->mirror->files, &downloads->cursor)) != NULL)
        if (!bl_mirrored_is_ready(file) && !file->is_ahead)
            break;
    return file;
}

static void ask(bl_downloads *downloads, bl_download *download, bool asks_cache) {
    bl_network *network = downloads->network;
    const bl_mirrored *file = download->file;
    download->is_from_cache = asks_cache;
    download->hash = (bl_sha256){0};
    if (asks_cache)
        bl_request_read_cache(&download->request, network, network->cache, file->wanted.hex, file->size + 1);
    else if (network->is_published)
        bl_request_get_content(&download->request, network, &file->wanted, file->size);
    else
        bl_request_get(&download->request, network, "/files/", file->path,
                       bl_limits_resolve(&network->library_options.limits).file);
}

bool bl_download_hash(bl_download *download, bl_digest *digest) {
    const bl_host *host = &download->request.network->host;
    const bl_buffer *reply = &download->request.reply;
    size_t done = (size_t)download->hash.size, left = reply->size - done;
    if (done == 0 && host->sha256 && host->sha256(host->context, bl_buffer_text(reply), reply->size, digest->hex))
        return true;
    bl_sha256_add(&download->hash, bl_buffer_text(reply) + done, left < HASHED_IN_A_STEP ? left : HASHED_IN_A_STEP);
    if (left > HASHED_IN_A_STEP)
        return false;
    *digest = bl_sha256_finish(&download->hash);
    return true;
}

void bl_download_note_missing(const bl_download *download, const char *what) {
    const bl_host_request *request = &download->request;
    bl_network *network = request->network;
    if (bl_http_is_success(request->status))
        bl_network_note(network, "The published release lacks %.200s. %.200s%s has the wrong hash.", what,
                        network->host.url, request->target.bytes);
    else
        bl_network_note(network, "The published release lacks %.200s. %s", what, request->fault);
}

/** The server is making progress, so a request that it has put off is not being refused for good. */
static void forget_retries(bl_downloads *downloads) {
    for (int i = 0; i < BL_PARALLEL_DOWNLOADS; i++)
        downloads->places[i].request.retries = 0;
}

static void take_answer(bl_downloads *downloads, bl_download *download) {
    bl_network *network = downloads->network;
    bl_host_request *request = &download->request;
    bl_mirrored *file = download->file;
    bl_digest digest = {""};
    bool has_come = bl_http_is_success(request->status);
    if (has_come && !bl_download_hash(download, &digest))
        return;
    if (download->is_from_cache && strcmp(digest.hex, file->wanted.hex) == 0) {
        bl_mirrored_receive(file, &request->reply, digest);
    } else if (download->is_from_cache && !downloads->is_offline) {
        ask(downloads, download, false);
        return;
    } else if (download->is_from_cache) {
        downloads->has_failed |= !bl_mirrored_do_without(file);
    } else if (network->is_published && strcmp(digest.hex, file->wanted.hex) != 0) {
        /* Published content never changes, so this is no later version, and no commit will explain it. */
        if (!downloads->has_failed)
            bl_download_note_missing(download, file->path);
        downloads->has_failed = true;
    } else if (has_come || request->status == 404) {
        bl_mirrored_receive(file, &request->reply, digest);
        bl_cache_keep(network, file);
        forget_retries(downloads);
    } else {
        bl_network_note(network, "%s", request->fault);
        downloads->has_failed = true;
    }
    bl_request_clear(request);
    download->file = NULL;
}

bl_downloads_progress bl_downloads_step(bl_downloads *downloads) {
    bool is_waiting = false;
    /* Asking comes first, so that the network is busy while replies are checked. */
    for (int i = 0; i < BL_PARALLEL_DOWNLOADS && !downloads->has_failed; i++) {
        bl_download *download = &downloads->places[i];
        if (!download->file && (download->file = next_missing(downloads)) != NULL) {
            ask(downloads, download, downloads->network->cache != NULL);
            return BL_DOWNLOADS_WORKING;
        }
    }
    for (int i = 0; i < BL_PARALLEL_DOWNLOADS; i++) {
        bl_download *download = &downloads->places[i];
        if (download->file && bl_request_is_over(&download->request)) {
            take_answer(downloads, download);
            return BL_DOWNLOADS_WORKING;
        }
        is_waiting |= download->file != NULL;
    }
    return is_waiting ? BL_DOWNLOADS_WAITING : BL_DOWNLOADS_OVER;
}

void bl_downloads_free(bl_downloads *downloads) {
    for (int i = 0; i < BL_PARALLEL_DOWNLOADS; i++)
        bl_request_clear(&downloads->places[i].request);
}
