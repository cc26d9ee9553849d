#include "live/preview_host.h"

#include "hosts/platform.h"
#include "wire/queue.h"

static double read_clock(void *context) {
    (void)context;
    return bl_clock();
}

static void open_socket(void *context, bl_host_socket *socket) {
    static const char welcome[] = "{\"type\":\"welcome\",\"id\":\"preview\",\"seq\":0,\"role\":\"game\"}";
    ((bl_preview_host *)context)->socket = socket;
    bl_host_socket_opened(socket);
    bl_host_socket_received(socket, welcome, sizeof welcome - 1);
}

/** The first message is the hello, which the hub doesn't need: it made this peer itself. */
static void send_message(void *context, const void *bytes, size_t size, bool is_binary) {
    bl_preview_host *host = context;
    if (host->is_greeted)
        bl_queue_append(&host->outbox, bytes, size, is_binary);
    host->is_greeted = true;
}

static size_t measure_backlog(void *context) {
    const bl_preview_host *host = context;
    return host->takes_all ? 0 : host->outbox.size;
}

static void close_socket(void *context) {
    ((bl_preview_host *)context)->outbox.failed = true;
}

bl_link *bl_preview_host_create_link(bl_preview_host *host, bl_link_options options) {
    options.project = "preview";
    bl_link *link = bl_link_create_with_host(&options, &(bl_host){host, .clock = read_clock, .open_socket = open_socket,
                                                                  .send = send_message, .backlog = measure_backlog,
                                                                  .close_socket = close_socket});
    if (link)
        bl_link_poll(link);
    return link;
}

void bl_preview_host_flush(bl_preview_host *host, bl_link *link) {
    host->takes_all = true;
    bl_link_poll(link);
    host->takes_all = false;
}
