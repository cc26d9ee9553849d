/* What every platform's bl_client_send_once() does with a request's body and with its answer's. */
#include "hosts/http.h"

#include "wire/retry.h"

#include <string.h>

bool bl_client_is_cancelled(const bl_client *client) {
    return client->is_cancelled && client->is_cancelled(client->context);
}

bool bl_exchange_give(const bl_exchange *exchange, size_t sent, void *out, size_t *size) {
    if (*size > exchange->body_size - sent)
        *size = exchange->body_size - sent;
    if (exchange->body_stream)
        return fread(out, 1, *size, exchange->body_stream) == *size;
    if (*size)
        memcpy(out, (const char *)exchange->body + sent, *size);
    return true;
}

bool bl_exchange_take(bl_exchange *exchange, long status, const void *bytes, size_t size) {
    if (exchange->on_data && bl_http_is_success(status))
        return exchange->on_data(exchange->context, bytes, size);
    bl_buffer_append(&exchange->reply, bytes, size);
    return !exchange->reply.failed;
}
