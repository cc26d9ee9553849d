#include "hosts/transfers.h"

#include "hosts/platform.h"
#include "hosts/posix/curl.h"

#include <strings.h>
#include <sys/queue.h>

enum { LONGEST_SLEEP_MS = 60000 };

typedef struct transfer {
    bl_host_request *request;
    const char *method, *target;
    const void *body;
    size_t size;
    CURL *curl;
    struct curl_slist *headers;
    TAILQ_ENTRY(transfer) link;
} transfer;

TAILQ_HEAD(transfer_list, transfer);

struct bl_transfers {
    const bl_address *address;
    bl_allocator allocator;
    CURLM *multi;
    bl_thread thread;
    struct transfer_list running; /**< The thread's own. */

    /* Guarded by the monitor. */
    bl_monitor monitor;
    struct transfer_list waiting;
    bool is_stopping;
};

static size_t take_data(char *bytes, size_t size, size_t count, void *request) {
    return bl_host_request_receive(request, bytes, size * count) ? size * count : 0;
}

static size_t take_header(char *line, size_t size, size_t count, void *request) {
    enum { NAME_SIZE = sizeof "ETag:" - 1 };
    if (size * count > NAME_SIZE && strncasecmp(line, "ETag:", NAME_SIZE) == 0)
        bl_host_request_set_etag(request, line + NAME_SIZE, size * count - NAME_SIZE);
    return size * count;
}

static void discard(bl_transfers *transfers, struct transfer_list *list, transfer *call) {
    TAILQ_REMOVE(list, call, link);
    if (call->curl)
        curl_multi_remove_handle(transfers->multi, call->curl);
    curl_easy_cleanup(call->curl);
    curl_slist_free_all(call->headers);
    bl_free(&transfers->allocator, call);
}

static void discard_all(bl_transfers *transfers, struct transfer_list *list) {
    for (transfer *call = TAILQ_FIRST(list), *next; call; call = next) {
        next = TAILQ_NEXT(call, link);
        discard(transfers, list, call);
    }
}

static void finish(bl_transfers *transfers, transfer *call, CURLcode result) {
    long status = 0;
    curl_off_t retry_after = 0;
    char fault[640] = "";
    if (result == CURLE_OK) {
        curl_easy_getinfo(call->curl, CURLINFO_RESPONSE_CODE, &status);
        curl_easy_getinfo(call->curl, CURLINFO_RETRY_AFTER, &retry_after);
    } else {
        bl_curl_describe(call->curl, result, transfers->address, fault, sizeof fault);
    }
    bl_host_request *request = call->request;
    discard(transfers, &transfers->running, call);
    bl_host_request_finish(request, (int)status, (double)retry_after, fault);
}

static bool begin(bl_transfers *transfers, transfer *call) {
    CURL *curl = call->curl = curl_easy_init();
    if (!curl)
        return false;
    bl_arena arena = {.allocator = transfers->allocator};
    call->headers = bl_curl_headers(&arena, transfers->address, call->size ? "application/json" : NULL, call->size);
    bl_curl_add_header(&arena, &call->headers, "If-None-Match: ", bl_host_request_condition(call->request));
    bl_curl_configure(curl, transfers->address);
    bl_curl_limit_silence(curl);
    curl_easy_setopt(curl, CURLOPT_URL, bl_arena_print(&arena, "%s%s", transfers->address->url, call->target));
    curl_easy_setopt(curl, CURLOPT_HTTPHEADER, call->headers);
    curl_easy_setopt(curl, CURLOPT_PRIVATE, call);
    curl_easy_setopt(curl, CURLOPT_WRITEFUNCTION, take_data);
    curl_easy_setopt(curl, CURLOPT_WRITEDATA, call->request);
    curl_easy_setopt(curl, CURLOPT_HEADERFUNCTION, take_header);
    curl_easy_setopt(curl, CURLOPT_HEADERDATA, call->request);
    curl_easy_setopt(curl, CURLOPT_CUSTOMREQUEST, call->method);
    if (call->size) {
        curl_easy_setopt(curl, CURLOPT_POSTFIELDSIZE_LARGE, (curl_off_t)call->size);
        curl_easy_setopt(curl, CURLOPT_POSTFIELDS, call->body);
    }
    bool is_begun = !arena.failed && curl_multi_add_handle(transfers->multi, curl) == CURLM_OK;
    bl_arena_free(&arena);
    return is_begun;
}

/** Returns false when it is time to stop. */
static bool begin_waiting(bl_transfers *transfers) {
    bl_monitor_enter(&transfers->monitor);
    bool goes_on = !transfers->is_stopping;
    transfer *first = TAILQ_FIRST(&transfers->waiting);
    TAILQ_CONCAT(&transfers->running, &transfers->waiting, link);
    bl_monitor_leave(&transfers->monitor);
    for (transfer *call = first, *next; goes_on && call; call = next) {
        next = TAILQ_NEXT(call, link);
        if (!begin(transfers, call))
            finish(transfers, call, CURLE_OUT_OF_MEMORY);
    }
    return goes_on;
}

static void run(void *context) {
    bl_transfers *transfers = context;
    while (begin_waiting(transfers)) {
        int count;
        curl_multi_perform(transfers->multi, &count);
        for (const CURLMsg *done; (done = curl_multi_info_read(transfers->multi, &count)) != NULL;) {
            char *call = NULL;
            curl_easy_getinfo(done->easy_handle, CURLINFO_PRIVATE, &call);
            finish(transfers, (transfer *)call, done->data.result);
        }
        curl_multi_poll(transfers->multi, NULL, 0, LONGEST_SLEEP_MS, NULL);
    }
    /* Closing a TLS connection writes to it. This thread takes no SIGPIPE for that, and the game's would. */
    discard_all(transfers, &transfers->running);
    curl_multi_cleanup(transfers->multi);
}

bl_transfers *bl_transfers_create(const bl_address *address, bl_allocator allocator) {
    bl_transfers *transfers = bl_allocate(&allocator, 1, sizeof *transfers);
    if (!transfers)
        return NULL;
    *transfers = (bl_transfers){address, allocator, bl_curl_create_multi()};
    TAILQ_INIT(&transfers->running);
    TAILQ_INIT(&transfers->waiting);
    bl_monitor_start(&transfers->monitor);
    if (transfers->multi && bl_thread_start(&transfers->thread, run, transfers))
        return transfers;
    curl_multi_cleanup(transfers->multi);
    bl_transfers_destroy(transfers);
    return NULL;
}

void bl_transfers_start(bl_transfers *transfers, bl_host_request *request, const char *method, const char *target,
                        const void *body, size_t size) {
    transfer *call = bl_allocate(&transfers->allocator, 1, sizeof *call);
    if (!call) {
        bl_host_request_finish(request, 0, 0, "There is not enough memory for a request.");
        return;
    }
    *call = (transfer){request, method, target, body, size};
    bl_monitor_enter(&transfers->monitor);
    if (!transfers->is_stopping && TAILQ_EMPTY(&transfers->waiting))
        curl_multi_wakeup(transfers->multi);
    TAILQ_INSERT_TAIL(&transfers->waiting, call, link);
    bl_monitor_leave(&transfers->monitor);
}

void bl_transfers_stop(bl_transfers *transfers) {
    if (!transfers)
        return;
    bl_monitor_enter(&transfers->monitor);
    transfers->is_stopping = true;
    curl_multi_wakeup(transfers->multi);
    bl_monitor_leave(&transfers->monitor);
    bl_thread_join(&transfers->thread);
}

void bl_transfers_destroy(bl_transfers *transfers) {
    if (!transfers)
        return;
    bl_allocator allocator = transfers->allocator;
    discard_all(transfers, &transfers->waiting);
    bl_monitor_end(&transfers->monitor);
    bl_free(&allocator, transfers);
}
