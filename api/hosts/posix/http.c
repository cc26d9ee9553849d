#include "hosts/http.h"

#include "hosts/platform.h"
#include "hosts/posix/curl.h"
#include "wire/retry.h"

#include <string.h>

static const double CANCEL_INTERVAL = 0.05;

typedef struct call {
    bl_client *client;
    bl_exchange *exchange;
    size_t sent;
} call;

static size_t take_data(char *bytes, size_t size, size_t count, void *context) {
    const call *current = context;
    bl_exchange *exchange = current->exchange;
    long status = 0;
    curl_easy_getinfo(current->client->handle, CURLINFO_RESPONSE_CODE, &status);
    if (exchange->on_data && bl_http_is_success(status))
        return exchange->on_data(exchange->context, bytes, size * count) ? size * count : 0;
    bl_buffer_append(&exchange->reply, bytes, size * count);
    return exchange->reply.failed ? 0 : size * count;
}

static size_t give_data(char *bytes, size_t size, size_t count, void *context) {
    call *current = context;
    const bl_exchange *exchange = current->exchange;
    size_t left = exchange->body_size - current->sent, part = left < size * count ? left : size * count;
    if (part && exchange->body_stream && fread(bytes, 1, part, exchange->body_stream) != part)
        return CURL_READFUNC_ABORT;
    if (part && !exchange->body_stream)
        memcpy(bytes, (const char *)exchange->body + current->sent, part);
    current->sent += part;
    return part;
}

/** libcurl sends a request again when it finds that the kept connection had closed. */
static int seek_data(void *context, curl_off_t offset, int origin) {
    call *current = context;
    FILE *stream = current->exchange->body_stream;
    current->sent = (size_t)offset;
    return origin == SEEK_SET && (!stream || fseek(stream, (long)offset, SEEK_SET) == 0) ? CURL_SEEKFUNC_OK
                                                                                         : CURL_SEEKFUNC_FAIL;
}

static bool is_cancelled(const bl_client *client) {
    return client->is_cancelled && client->is_cancelled(client->context);
}

static int check_progress(void *context, curl_off_t to_get, curl_off_t got, curl_off_t to_send, curl_off_t sent) {
    (void)to_get, (void)to_send;
    const bl_client *client = context;
    if (client->on_progress)
        client->on_progress(client->context, (size_t)(got + sent));
    return is_cancelled(client);
}

static void set_options(CURL *curl, call *current) {
    const bl_exchange *exchange = current->exchange;
    bl_curl_configure(curl, current->client->address);
    if (!exchange->is_patient)
        bl_curl_limit_silence(curl);
    curl_easy_setopt(curl, CURLOPT_NOPROGRESS, 0L);
    curl_easy_setopt(curl, CURLOPT_XFERINFOFUNCTION, check_progress);
    curl_easy_setopt(curl, CURLOPT_XFERINFODATA, current->client);
    curl_easy_setopt(curl, CURLOPT_WRITEFUNCTION, take_data);
    curl_easy_setopt(curl, CURLOPT_WRITEDATA, current);
    curl_easy_setopt(curl, CURLOPT_CUSTOMREQUEST, exchange->method);
    if (!exchange->method)
        return;
    curl_easy_setopt(curl, CURLOPT_UPLOAD, 1L);
    curl_easy_setopt(curl, CURLOPT_INFILESIZE_LARGE, (curl_off_t)exchange->body_size);
    curl_easy_setopt(curl, CURLOPT_READFUNCTION, give_data);
    curl_easy_setopt(curl, CURLOPT_READDATA, current);
    curl_easy_setopt(curl, CURLOPT_SEEKFUNCTION, seek_data);
    curl_easy_setopt(curl, CURLOPT_SEEKDATA, current);
}

/** `retry_after` gets the seconds that the answer asks for, or 0. */
static CURLcode perform(bl_client *client, bl_exchange *exchange, bl_arena *arena, curl_off_t *retry_after) {
    exchange->status = 0;
    bl_buffer_clear(&exchange->reply);
    if (!client->handle)
        client->handle = curl_easy_init();
    struct curl_slist *headers = bl_curl_headers(arena, client->address, exchange->content_type, exchange->body_size);
    bl_curl_add_header(arena, &headers, "", exchange->header);
    const char *url = bl_arena_print(arena, "%s/api/v1%s", client->address->url, exchange->target);
    call current = {client, exchange};
    CURLcode result = !client->handle || arena->failed                       ? CURLE_OUT_OF_MEMORY
                      : seek_data(&current, 0, SEEK_SET) != CURL_SEEKFUNC_OK ? CURLE_READ_ERROR
                                                                             : CURLE_OK;
    if (result == CURLE_OK) {
        long status = 0;
        set_options(client->handle, &current);
        curl_easy_setopt(client->handle, CURLOPT_URL, url);
        curl_easy_setopt(client->handle, CURLOPT_HTTPHEADER, headers);
        result = curl_easy_perform(client->handle);
        curl_easy_getinfo(client->handle, CURLINFO_RESPONSE_CODE, &status);
        curl_easy_getinfo(client->handle, CURLINFO_RETRY_AFTER, retry_after);
        exchange->status = result == CURLE_OK ? (int)status : 0;
    }
    if (result != CURLE_OK)
        bl_curl_describe(client->handle, result, client->address, exchange->fault, sizeof exchange->fault);
    if (client->handle)
        curl_easy_reset(client->handle);
    curl_slist_free_all(headers);
    return result;
}

/** Returns false when the call is cancelled meanwhile. */
static bool wait_to_retry(const bl_client *client, double seconds) {
    double end = bl_clock() + seconds;
    while (!is_cancelled(client)) {
        if (bl_clock() >= end)
            return true;
        bl_sleep(CANCEL_INTERVAL);
    }
    return false;
}

static CURLcode perform_with_retries(bl_client *client, bl_exchange *exchange, bl_arena *arena) {
    for (int retries = 0;; retries++) {
        curl_off_t retry_after = 0;
        CURLcode result = perform(client, exchange, arena, &retry_after);
        double delay = bl_retry_delay(exchange->status, (double)retry_after, retries);
        if (delay < 0 || !wait_to_retry(client, delay))
            return result;
    }
}

bool bl_client_write_to_stream(void *stream, const void *bytes, size_t size) {
    return fwrite(bytes, 1, size, stream) == size;
}

bool bl_client_send(bl_client *client, bl_exchange *exchange) {
    bl_arena arena = {.allocator = exchange->reply.allocator};
    exchange->fault[0] = '\0';
    CURLcode result = perform_with_retries(client, exchange, &arena);
    if (exchange->reply.failed)
        snprintf(exchange->fault, sizeof exchange->fault, "The server's answer is too large to hold.");
    else if (result == CURLE_OK && !bl_http_is_success(exchange->status))
        bl_refusal_describe(client->address->url, exchange->status, &exchange->reply, exchange->fault,
                            sizeof exchange->fault);
    bl_arena_free(&arena);
    return bl_http_is_success(exchange->status);
}

void bl_client_close(bl_client *client) {
    curl_easy_cleanup(client->handle);
    client->handle = NULL;
}
