#include "link/network/request.h"

#include "base/limits.h"
#include "base/url.h"
#include "wire/pointer.h"

#include <stdio.h>
#include <string.h>

enum { ROOM_FOR_A_POSTS_REPLY = 16 << 20, ROOM_FOR_AN_ERROR_PAGE = 256 << 10 };

const char *bl_host_request_condition(const bl_host_request *request) {
    return request->condition.text[0] ? request->condition.text : NULL;
}

/* It goes back into a header, so one that could break that is not kept. */
void bl_host_request_set_etag(bl_host_request *request, const char *etag, size_t size) {
    for (; size > 0 && (unsigned char)etag[size - 1] <= ' '; size--)
        continue;
    for (; size > 0 && (unsigned char)*etag <= ' '; size--)
        etag++;
    request->etag = (bl_etag){""};
    for (size_t i = 0; i < size; i++)
        if (etag[i] < ' ' || etag[i] > '~')
            return;
    if (size > 0 && size < sizeof request->etag.text)
        memcpy(request->etag.text, etag, size);
}

bool bl_host_request_receive(bl_host_request *request, const void *bytes, size_t size) {
    bl_buffer_append(&request->reply, bytes, size);
    return !request->reply.failed;
}

void bl_host_request_finish(bl_host_request *request, int status, double retry_after, const char *fault) {
    bl_network *network = request->network;
    char *words = request->fault;
    request->status = request->reply.failed ? 0 : status;
    request->retry_after = retry_after;
    if (request->reply.failed)
        snprintf(words, sizeof request->fault, "The server's answer is too large to hold.");
    else if (status == 0 && fault)
        snprintf(words, sizeof request->fault, "%s", fault);
    else if (status == 0)
        snprintf(words, sizeof request->fault, "No server answers at %.200s.", network->host.url);
    /* The loader may use the request for something else from here on. */
    atomic_store(&request->is_finished, true);
    bl_network_wake_loader(network);
}

void bl_request_clear(bl_host_request *request) {
    bl_buffer_free(&request->target);
    bl_buffer_free(&request->body);
    bl_buffer_free(&request->reply);
}

static void prepare(bl_host_request *request, bl_network *network, size_t limit) {
    bl_request_clear(request);
    request->network = network;
    request->target = (bl_buffer){.allocator = network->allocator};
    request->reply = (bl_buffer){.limit = limit, .allocator = network->allocator};
    request->condition = (bl_etag){""};
    request->retries = 0;
}

/** Returns false, having finished the request, when its target could not be written. */
static bool begin(bl_host_request *request) {
    bl_buffer_clear(&request->reply);
    request->etag = (bl_etag){""};
    request->retry_time = 0;
    atomic_store(&request->is_finished, false);
    if (request->target.failed)
        bl_host_request_finish(request, 0, 0, "There is not enough memory for a request.");
    return !request->target.failed;
}

static void send_to_server(bl_host_request *request) {
    const bl_host *host = &request->network->host;
    if (begin(request))
        host->start_request(host->context, request, request->body.size ? "POST" : "GET", request->target.bytes,
                            request->body.bytes, request->body.size);
}

static void write_route(bl_host_request *request, const char *route) {
    bl_buffer_add(&request->target, "/api/v1/projects/");
    bl_percent_encode(&request->target, request->network->project);
    bl_buffer_add(&request->target, route);
}

void bl_request_get(bl_host_request *request, bl_network *network, const char *route, const char *path, size_t limit) {
    prepare(request, network, limit);
    write_route(request, route);
    bl_percent_encode(&request->target, path);
    if (network->loan) {
        bl_buffer_add(&request->target, network->loan->text);
    } else {
        bl_buffer_add(&request->target, "?channel=");
        bl_percent_encode(&request->target, network->channel ? network->channel : "head");
        bl_buffer_add(&request->target, network->branch ? "&branch=" : "");
        bl_percent_encode(&request->target, network->branch ? network->branch : "");
    }
    send_to_server(request);
}

void bl_request_get_pointer(bl_host_request *request, bl_network *network, const bl_etag *condition) {
    prepare(request, network, BL_LARGEST_POINTER + ROOM_FOR_AN_ERROR_PAGE);
    request->condition = *condition;
    bl_buffer_add_byte(&request->target, '/');
    bl_pointer_write_path(&request->target, network->channel);
    send_to_server(request);
}

void bl_request_get_content(bl_host_request *request, bl_network *network, const bl_digest *digest, size_t size) {
    size_t largest = bl_limits_resolve(&network->library_options.limits).file;
    prepare(request, network, size < largest ? size + ROOM_FOR_AN_ERROR_PAGE : largest);
    bl_buffer_print(&request->target, "/" BL_PUBLISHED_CONTENT "%s", digest->hex);
    send_to_server(request);
}

void bl_request_post(bl_host_request *request, bl_network *network, const char *route, bl_buffer *body) {
    bl_buffer taken = *body;
    *body = (bl_buffer){0};
    prepare(request, network, ROOM_FOR_A_POSTS_REPLY);
    request->body = taken;
    write_route(request, route);
    send_to_server(request);
}

void bl_request_read_cache(bl_host_request *request, bl_network *network, const char *folder, const char *name,
                           size_t limit) {
    prepare(request, network, limit);
    bl_buffer_print(&request->target, "%s/%s", folder, name);
    if (begin(request))
        network->host.read_cache(network->host.context, request, request->target.bytes);
}

bool bl_request_is_over(bl_host_request *request) {
    bl_network *network = request->network;
    if (!atomic_load(&request->is_finished))
        return false;
    if (request->status == 0 || bl_http_is_success(request->status))
        return true;
    double delay = bl_retry_delay(request->status, request->retry_after, request->retries);
    if (delay < 0 && network->is_published)
        snprintf(request->fault, sizeof request->fault, "%.200s%.200s answered with status %d.", network->host.url,
                 request->target.bytes, request->status);
    else if (delay < 0)
        bl_refusal_describe(network->host.url, request->status, &request->reply, request->fault, sizeof request->fault);
    if (delay < 0)
        return true;
    if (request->retry_time == 0)
        request->retry_time = network->host.clock(network->host.context) + delay;
    if (bl_network_time_has_come(network, request->retry_time)) {
        request->retries++;
        send_to_server(request);
    }
    return false;
}
