/* The host of a link in a browser or in Node. Its hooks are imports, which src/host.ts provides. */
#include "engines/web/flat/link.h"

#ifdef __wasm__
#define IMPORT(name) __attribute__((import_module("host"), import_name(#name)))
#else
#define IMPORT(name)
#endif

IMPORT(clock) double bl_web_clock(void *context);
IMPORT(open_socket) void bl_web_open_socket(void *context, bl_host_socket *socket);
IMPORT(send) void bl_web_send(void *context, const void *bytes, size_t size, bool is_binary);
IMPORT(backlog) size_t bl_web_backlog(void *context);
IMPORT(close_socket) void bl_web_close_socket(void *context);
IMPORT(start_request)
void bl_web_start_request(void *context, bl_host_request *request, const char *method, const char *target,
                          const void *body, size_t size);
IMPORT(read_cache) void bl_web_read_cache(void *context, bl_host_request *request, const char *name);
IMPORT(write_cache)
bool bl_web_write_cache(void *context, const char *name, const void *bytes, size_t size, bl_error *error);
IMPORT(remove_from_cache) void bl_web_remove_from_cache(void *context, const char *name);
IMPORT(list_cache) void bl_web_list_cache(void *context, const char *folder, bl_host_name_visitor visit, void *visitor);
IMPORT(check_edit) void bl_web_check_edit(bl_handle project, bl_error *refusal);

/** With NULL for `url` it has no server, and without `has_cache` no cache. */
BL_FLAT bl_handle bl_web_link_create(bl_flat *flat, const char *url, bool has_cache, bool has_check,
                                     const char *settings, bl_handle files, const void *bundle, size_t size) {
    bl_host host = {.url = url, .clock = bl_web_clock};
    if (url) {
        host.open_socket = bl_web_open_socket;
        host.send = bl_web_send;
        host.backlog = bl_web_backlog;
        host.close_socket = bl_web_close_socket;
        host.start_request = bl_web_start_request;
    }
    if (has_cache) {
        host.read_cache = bl_web_read_cache;
        host.write_cache = bl_web_write_cache;
        host.remove_from_cache = bl_web_remove_from_cache;
        host.list_cache = bl_web_list_cache;
    }
    return bl_flat_link_create(flat, &host, has_check ? bl_web_check_edit : NULL, settings, bundle, size, files);
}

BL_FLAT void bl_web_refuse(bl_error *refusal, const char *reason) {
    bl_error_set(refusal, BL_STATUS_REFUSED, "%s", reason);
}

BL_FLAT void bl_web_visit(bl_host_name_visitor visit, void *visitor, const char *name) {
    visit(visitor, name);
}

BL_FLAT void bl_web_socket_opened(bl_host_socket *socket) {
    bl_host_socket_opened(socket);
}

BL_FLAT void bl_web_socket_received(bl_host_socket *socket, const char *text, size_t size) {
    bl_host_socket_received(socket, text, size);
}

BL_FLAT void bl_web_socket_closed(bl_host_socket *socket, bool is_refused, const char *reason) {
    bl_host_socket_closed(socket, is_refused, reason);
}

BL_FLAT const char *bl_web_request_condition(const bl_host_request *request) {
    return bl_host_request_condition(request);
}

BL_FLAT void bl_web_request_set_etag(bl_host_request *request, const char *etag, size_t size) {
    bl_host_request_set_etag(request, etag, size);
}

BL_FLAT bool bl_web_request_receive(bl_host_request *request, const void *bytes, size_t size) {
    return bl_host_request_receive(request, bytes, size);
}

BL_FLAT void bl_web_request_finish(bl_host_request *request, int status, double retry_after, const char *fault) {
    bl_host_request_finish(request, status, retry_after, fault);
}
