#include "hosts/http.h"

#include "hosts/connection.h"
#include "hosts/platform.h"
#include "hosts/windows/winhttp.h"

enum { CANCEL_MILLISECONDS = 20 };

typedef struct attempt {
    bl_client *client;
    bl_exchange *exchange;
    bl_winhttp_call *call;
    size_t sent, received;
} attempt;

static bool give_up(const attempt *current, DWORD error) {
    current->call->error = error;
    return false;
}

/** Waits for the step that was just started to set `has_ended`. False leaves the cause in the call. */
static bool await(const attempt *current, BOOL is_started, atomic_bool *has_ended) {
    const bl_client *client = current->client;
    double deadline = bl_clock() + BL_SILENT_SECONDS;
    bl_winhttp_check(current->call, is_started);
    for (; !current->call->error; WaitForSingleObject(current->call->signal, CANCEL_MILLISECONDS)) {
        if (client->on_progress)
            client->on_progress(client->context, current->sent + current->received);
        if (bl_client_is_cancelled(client))
            return give_up(current, ERROR_WINHTTP_OPERATION_CANCELLED);
        if (atomic_exchange(has_ended, false))
            return true;
        if (!current->exchange->is_patient && bl_clock() > deadline)
            return give_up(current, ERROR_WINHTTP_TIMEOUT);
    }
    return false;
}

static bool send_request(attempt *current) {
    const bl_exchange *exchange = current->exchange;
    bl_winhttp_call *call = current->call;
    if (exchange->body_stream && fseek(exchange->body_stream, 0, SEEK_SET) != 0)
        return give_up(current, ERROR_READ_FAULT);
    DWORD total = exchange->body_size > MAXDWORD ? WINHTTP_IGNORE_REQUEST_TOTAL_LENGTH : (DWORD)exchange->body_size;
    bool is_going =
        await(current, WinHttpSendRequest(call->handle, NULL, 0, NULL, 0, total, (DWORD_PTR)call), &call->has_written);
    for (size_t part; is_going && current->sent < exchange->body_size; current->sent += part) {
        part = sizeof call->block;
        is_going =
            (bl_exchange_give(exchange, current->sent, call->block, &part) || give_up(current, ERROR_READ_FAULT)) &&
            await(current, WinHttpWriteData(call->handle, call->block, (DWORD)part, NULL), &call->has_written);
    }
    return is_going;
}

/** The status, or 0 when no whole answer came. */
static int read_response(attempt *current) {
    bl_winhttp_call *call = current->call;
    if (!await(current, WinHttpReceiveResponse(call->handle, NULL), &call->has_read))
        return 0;
    int status = (int)bl_winhttp_number(call, WINHTTP_QUERY_STATUS_CODE);
    int64_t promised = status == 204 || status == 304 ? 0 : bl_winhttp_number(call, WINHTTP_QUERY_CONTENT_LENGTH);
    while (await(current, WinHttpReadData(call->handle, call->block, sizeof call->block, NULL), &call->has_read)) {
        DWORD size = call->read.dwBytesTransferred;
        /* WinHTTP takes a connection that closes early for the body's end. */
        if (size == 0)
            return (int64_t)current->received >= promised || give_up(current, ERROR_WINHTTP_CONNECTION_ERROR) ? status
                                                                                                              : 0;
        if (!bl_exchange_take(current->exchange, status, call->block, size))
            return give_up(current, ERROR_WRITE_FAULT);
        current->received += size;
    }
    return 0;
}

static const char *headers_of(bl_arena *arena, const bl_exchange *exchange) {
    return bl_arena_print(
        arena, "%s%s%s",
        exchange->content_type ? bl_arena_print(arena, "Content-Type: %s\r\n", exchange->content_type) : "",
        exchange->header && *exchange->header ? bl_arena_print(arena, "%s\r\n", exchange->header) : "",
        exchange->body_size > MAXDWORD ? bl_arena_print(arena, "Content-Length: %zu\r\n", exchange->body_size) : "");
}

double bl_client_send_once(bl_client *client, bl_exchange *exchange, bl_arena *arena) {
    const char *target = bl_arena_print(arena, "%s%s", exchange->is_outside_api ? "" : "/api/v1", exchange->target);
    const char *headers = headers_of(arena, exchange);
    DWORD error = ERROR_NOT_ENOUGH_MEMORY;
    attempt current = {client, exchange};
    if (!client->handle)
        client->handle = calloc(1, sizeof(bl_winhttp));
    if (client->handle && !arena->failed)
        current.call = bl_winhttp_open_call(client->handle, client->address,
                                            exchange->method ? exchange->method : "GET", target, headers, NULL, &error);
    if (current.call && send_request(&current))
        exchange->status = read_response(&current);
    int64_t retry_after = exchange->status ? bl_winhttp_number(current.call, WINHTTP_QUERY_RETRY_AFTER) : 0;
    wchar_t etag[256];
    DWORD size = sizeof etag;
    if (current.call && exchange->status &&
        WinHttpQueryHeaders(current.call->handle, WINHTTP_QUERY_ETAG, NULL, etag, &size, NULL))
        exchange->etag = bl_narrow(arena, etag, (int)(size / sizeof *etag));
    if (!exchange->status)
        bl_winhttp_describe(current.call, current.call ? current.call->error : error, client->address, exchange->fault,
                            sizeof exchange->fault);
    bl_winhttp_close_call(current.call);
    return retry_after > 0 ? (double)retry_after : 0;
}

void bl_client_close(bl_client *client) {
    if (client->handle)
        bl_winhttp_close(client->handle);
    free(client->handle);
    client->handle = NULL;
}
