/** Calls to the REST API over one kept-alive connection. They block. One thread uses a client at a time. */
#ifndef BL_HOSTS_HTTP_H
#define BL_HOSTS_HTTP_H

#include "base/buffer.h"
#include "hosts/address.h"

#include <stdio.h>

/** Start from all zero, with `address` set, and end with bl_client_close(). */
typedef struct bl_client {
    const bl_address *address;
    /** Asked now and then during a call, at least once a second. May be NULL. */
    bool (*is_cancelled)(void *context);
    void *context;
    void *handle;
    /** Told as often how many bytes the call has sent and received. May be NULL. */
    void (*on_progress)(void *context, size_t size);
} bl_client;

/** One request and its answer. Free `reply` afterwards. */
typedef struct bl_exchange {
    const char *method; /**< NULL for GET. */
    const char *target; /**< What follows /api/v1, percent-encoded. */
    const char *content_type;
    const char *header; /**< One more, such as "If-Match: *". */
    const void *body;
    FILE *body_stream; /**< In place of `body`. It is read from its start. */
    size_t body_size;
    /** When set, it takes a successful answer's body in parts, in place of `reply`. False ends the call. */
    bool (*on_data)(void *context, const void *bytes, size_t size);
    void *context;
    bool is_patient; /**< The server may be silent for any length of time. */
#ifdef _WIN32
    /* There a link's requests are exchanges too. */
    bool is_outside_api; /**< `target` follows the address itself. */
    const char *etag;    /**< The answer's, in the attempt's arena; or NULL. */
#endif

    /* Results. */
    bl_buffer reply; /**< Its limit and its allocator may be set beforehand. */
    int status;      /**< 0 when no whole answer came. */
    char fault[640]; /**< For people: the server's own words, or why it could not be reached. */
} bl_exchange;

/** An `on_data` whose context is a FILE. */
bool bl_client_write_to_stream(void *stream, const void *bytes, size_t size);

/** True for a status of 2xx. After a 429 it waits as Retry-After says and tries again, a few times. */
bool bl_client_send(bl_client *client, bl_exchange *exchange);

void bl_client_close(bl_client *client);

/* For a platform, which also provides bl_client_close(). */

/** Makes one attempt, and sets `status` or else `fault`. Returns the seconds in Retry-After, or 0. */
double bl_client_send_once(bl_client *client, bl_exchange *exchange, bl_arena *arena);

bool bl_client_is_cancelled(const bl_client *client);

/** Copies up to `*size` bytes of the body, of which `sent` have gone, and sets `*size`. False when it can't be read. */
bool bl_exchange_give(const bl_exchange *exchange, size_t sent, void *out, size_t *size);

/** Passes on a part of the answer's body. False ends the call. */
bool bl_exchange_take(bl_exchange *exchange, long status, const void *bytes, size_t size);

#endif
