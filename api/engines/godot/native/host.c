#include "engines/godot/native/host.h"

#include "base/error.h"
#include "base/memory.h"

#include <string.h>

#define CALL(host, method, signature, ...)                                                                             \
    bl_godot_call(((bl_godot_host *)(host))->script, method, signature, (bl_godot_value[]){__VA_ARGS__})

static bl_godot_value text(const char *bytes) {
    return (bl_godot_value){.bytes = bytes, .size = strlen(bytes)};
}

static double read_clock(void *context) {
    (void)context;
    return bl_godot_seconds();
}

static void stop(void *context) {
    bl_godot_host *host = context;
    bl_free(NULL, host->requests);
    *host = (bl_godot_host){host->script};
    CALL(host, "stop", "", {0});
}

static void open_socket(void *context, bl_host_socket *socket) {
    ((bl_godot_host *)context)->socket = socket;
    CALL(context, "open_socket", "", {0});
}

static void send_message(void *context, const void *bytes, size_t size, bool is_binary) {
    CALL(context, "send", "bi", {.bytes = bytes, .size = size}, {is_binary});
}

static size_t backlog(void *context) {
    int64_t size = CALL(context, "backlog", "", {0});
    return size > 0 ? (size_t)size : 0;
}

static void close_socket(void *context) {
    CALL(context, "close_socket", "", {0});
}

/** Returns the request's number; or -1, having finished it, when out of memory. */
static int keep(bl_godot_host *host, bl_host_request *request) {
    int number = 0;
    while (number < host->request_count && host->requests[number])
        number++;
    if (number == host->request_count) {
        bl_host_request **requests = bl_reallocate(NULL, host->requests, ((size_t)number + 1) * sizeof(void *));
        if (!requests) {
            bl_host_request_finish(request, 0, 0, "There is not enough memory.");
            return -1;
        }
        host->requests = requests;
        host->request_count++;
    }
    host->requests[number] = request;
    return number;
}

static void start_request(void *context, bl_host_request *request, const char *method, const char *target,
                          const void *body, size_t size) {
    int number = keep(context, request);
    const char *condition = number >= 0 ? bl_host_request_condition(request) : NULL;
    if (number >= 0)
        CALL(context, "start_request", "ittbt", {number}, text(method), text(target), {.bytes = body, .size = size},
             text(condition ? condition : ""));
}

static void read_cache(void *context, bl_host_request *request, const char *name) {
    int number = keep(context, request);
    if (number >= 0)
        CALL(context, "read_cache", "it", {number}, text(name));
}

static bool write_cache(void *context, const char *name, const void *bytes, size_t size, bl_error *error) {
    int64_t fault = CALL(context, "write_cache", "tb", text(name), {.bytes = bytes, .size = size});
    if (fault)
        bl_error_set(error, BL_STATUS_IO, "%.200s can't be written to the cache: Godot's error %d.", name, (int)fault);
    return !fault;
}

static void remove_from_cache(void *context, const char *name) {
    CALL(context, "remove_from_cache", "t", text(name));
}

static void list_cache(void *context, const char *folder, bl_host_name_visitor visit, void *visitor) {
    bl_godot_host *host = context;
    host->visit = visit;
    host->visitor = visitor;
    CALL(host, "list_cache", "t", text(folder));
    host->visit = NULL;
}

bl_host bl_godot_host_hooks(bl_godot_host *host, const char *url) {
    if (!url)
        return (bl_host){.clock = read_clock};
    return (bl_host){.context = host,
                     .url = url,
                     .clock = read_clock,
                     .stop = stop,
                     .open_socket = open_socket,
                     .send = send_message,
                     .backlog = backlog,
                     .close_socket = close_socket,
                     .start_request = start_request,
                     .read_cache = read_cache,
                     .write_cache = write_cache,
                     .remove_from_cache = remove_from_cache,
                     .list_cache = list_cache};
}

bool bl_godot_host_opened(bl_godot_host *host) {
    if (host->socket)
        bl_host_socket_opened(host->socket);
    return host->socket != NULL;
}

bool bl_godot_host_received(bl_godot_host *host, const char *text, size_t size) {
    if (host->socket)
        bl_host_socket_received(host->socket, text, size);
    return host->socket != NULL;
}

bool bl_godot_host_closed(bl_godot_host *host, bool is_refused, const char *reason) {
    bl_host_socket *socket = host->socket;
    host->socket = NULL;
    if (socket)
        bl_host_socket_closed(socket, is_refused, reason);
    return socket != NULL;
}

static bl_host_request *find(const bl_godot_host *host, int64_t request) {
    return request >= 0 && request < host->request_count ? host->requests[request] : NULL;
}

bool bl_godot_host_receive(bl_godot_host *host, int64_t request, const void *bytes, size_t size) {
    bl_host_request *found = find(host, request);
    return found && bl_host_request_receive(found, bytes, size);
}

bool bl_godot_host_set_etag(bl_godot_host *host, int64_t request, const char *etag, size_t size) {
    bl_host_request *found = find(host, request);
    if (found)
        bl_host_request_set_etag(found, etag, size);
    return found != NULL;
}

bool bl_godot_host_finish(bl_godot_host *host, int64_t request, int status, double retry_after, const char *fault) {
    bl_host_request *found = find(host, request);
    if (!found)
        return false;
    host->requests[request] = NULL;
    bl_host_request_finish(found, status, retry_after, fault);
    return true;
}

bool bl_godot_host_visit(bl_godot_host *host, const char *name) {
    if (host->visit)
        host->visit(host->visitor, name);
    return host->visit != NULL;
}
