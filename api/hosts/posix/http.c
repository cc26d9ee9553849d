#include "hosts/http.h"

#include "hosts/posix/curl.h"

typedef struct call {
    bl_client *client;
    bl_exchange *exchange;
    size_t sent;
} call;

static size_t take_data(char *bytes, size_t size, size_t count, void *context) {
    const call *current = context;
    long status = 0;
    curl_easy_getinfo(current->client->handle, CURLINFO_RESPONSE_CODE, &status);
    return bl_exchange_take(current->exchange, status, bytes, size * count) ? size * count : 0;
}

static size_t give_data(char *bytes, size_t size, size_t count, void *context) {
    call *current = context;
    size_t part = size * count;
    if (!bl_exchange_give(current->exchange, current->sent, bytes, &part))
        return CURL_READFUNC_ABORT;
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

static int check_progress(void *context, curl_off_t to_get, curl_off_t got, curl_off_t to_send, curl_off_t sent) {
    (void)to_get, (void)to_send;
    const bl_client *client = context;
    if (client->on_progress)
        client->on_progress(client->context, (size_t)(got + sent));
    return bl_client_is_cancelled(client);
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

double bl_client_send_once(bl_client *client, bl_exchange *exchange, bl_arena *arena) {
    curl_off_t retry_after = 0;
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
        curl_easy_getinfo(client->handle, CURLINFO_RETRY_AFTER, &retry_after);
        exchange->status = result == CURLE_OK ? (int)status : 0;
    }
    if (result != CURLE_OK)
        bl_curl_describe(client->handle, result, client->address, exchange->fault, sizeof exchange->fault);
    if (client->handle)
        curl_easy_reset(client->handle);
    curl_slist_free_all(headers);
    return (double)retry_after;
}

void bl_client_close(bl_client *client) {
    curl_easy_cleanup(client->handle);
    client->handle = NULL;
}
