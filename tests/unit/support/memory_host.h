/**
 * A link's host with no threads, sockets or files, and the server behind it: a project's files, a cache and a clock,
 * all in memory. Requests are answered only in memory_host_run(), so a test decides what happens between two polls.
 */
#ifndef BL_TESTS_MEMORY_HOST_H
#define BL_TESTS_MEMORY_HOST_H

#include "base/table.h"
#include "unit.h"
#include "wire/queue.h"

#include <backlot/host.h>

typedef struct memory_file {
    const char *path, *kind, *bytes;
    size_t size;
} memory_file;

typedef struct memory_request {
    bl_host_request *handle;
    const char *method, *target;
    const void *body;
    size_t size;
} memory_request;

/** Start from all zero, and end with memory_host_free(). It may serve one link after another. */
typedef struct memory_host {
    double now;
    double tick; /**< What each reading of the clock adds to it, as if work took time. */

    /* The server. */
    bool is_down;
    int64_t seq;
    bl_table files;
    int refusals; /**< So many of the next requests get 429. */
    const char *last_post;
    int request_count, most_at_once, connection_count;

    bl_table published;              /**< A published folder, by each file's target. */
    int poll_count, unchanged_count; /**< Requests for the pointer, and those of them that got 304. */

    bl_table cache;
    bl_host_socket *socket;
    bool is_open;
    size_t backlog;
    bl_buffer sent; /**< A queue of what the link has sent on this connection. */
    bl_queued read; /**< How far memory_host_next() has come in it. */
    memory_request requests[16];
    int waiting;
} memory_host;

bl_host memory_host_hooks(memory_host *host);
void memory_host_free(memory_host *host);

/** Stores a file, or deletes it for NULL bytes, and tells the link if it is connected. `kind` may be NULL. */
void memory_host_commit(memory_host *host, memory_file file);

/** The same for several files in one commit. */
void memory_host_commit_all(memory_host *host, const memory_file *files, size_t count);

/** Publishes the files as the channel `live`, all but the content of `lacking`, which may be NULL. */
void memory_host_publish(memory_host *host, const char *lacking);

/** Commits the demo's fighter, its model and its sword. */
void memory_host_add_demo(memory_host *host);

/** Gives the link a message, in which ' stands for ". */
void memory_host_tell(memory_host *host, const char *message);

/** Ends the connection, as a server that stops does, and fails every attempt until `is_down` is cleared. */
void memory_host_go_down(memory_host *host);

/** Lets a frame's time pass: answers the socket and the requests that wait, and polls. */
void memory_host_run(memory_host *host, bl_link *link, int frames);

/** The next JSON message of this type that the link has sent, or NULL. Those before it are passed over for good. */
const bl_json_value *memory_host_next(memory_host *host, const char *type);

#endif
