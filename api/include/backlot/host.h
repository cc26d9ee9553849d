/**
 * What a link needs from its surroundings: a WebSocket, HTTP requests, a cache and somewhere to run long jobs. The link
 * itself opens no socket, file or thread. A game that calls bl_link_create() gets the platform's host and needs none of
 * this; an engine's binding fills in a bl_host from what the engine has.
 *
 * The link asks through the bl_host, and the host answers through the bl_host_ functions below. It may answer on any
 * thread, and from inside the hook that asked. No hook but `wait`, `stop` and the cache's may block.
 */
#ifndef BACKLOT_HOST_H
#define BACKLOT_HOST_H

#include <backlot/link.h>

BL_BEGIN_API

/** What follows the server's address in the WebSocket's URL, and the subprotocol to ask for. */
#define BL_LIVE_PATH "/api/v1/live"
#define BL_LIVE_PROTOCOL "backlot.v1"

/** Handles that the link owns, and that a host gives back with its answers. */
typedef struct bl_host_socket bl_host_socket;
typedef struct bl_host_request bl_host_request;
typedef struct bl_host_job bl_host_job;

typedef void (*bl_host_name_visitor)(void *visitor, const char *name);

/**
 * Only `clock` is required. Leave out the whole of a group that the host lacks. With jobs, hooks are called from the
 * jobs' thread as well as the game's. The host knows the server's address and the token, and sends the token as
 * "Authorization: Bearer" with the WebSocket's handshake and each request. With the link's option `published`, that is
 * the host's address: it sends no token, and needs no socket.
 */
typedef struct bl_host {
    void *context;
    const char *url; /**< The server's address, for messages. It is copied. */

    /** Seconds from some fixed time. It never goes back. */
    double (*clock)(void *context);
    /** For bl_link_wait(): sleeps for at most `seconds`, and best only until the host has next answered or run a job.
     */
    void (*wait)(void *context, double seconds);
    /** The link is being destroyed. Abandon the socket, the requests and a job that has not begun, and return once no
     * call of a bl_host_ function is under way or will follow. Only the clock and the cache are used afterwards. */
    void (*stop)(void *context);
    /** The last call. */
    void (*destroy)(void *context);

    /* The WebSocket. There is one at a time, and the link decides when to try again. */

    /** Starts to connect. Answer with exactly one bl_host_socket_closed(), sooner or later. */
    void (*open_socket)(void *context, bl_host_socket *socket);
    /** Sends one message, which lasts only for the call. A NUL follows a text. If it can't, close the socket. */
    void (*send)(void *context, const void *bytes, size_t size, bool is_binary);
    /** The bytes that wait to be sent. While they are many, the link leaves out frames. May be NULL. */
    size_t (*backlog)(void *context);
    /** Does nothing for a socket that has closed already. */
    void (*close_socket)(void *context);

    /* Requests. Up to nine are under way at once. Without them, give the link its files by bl_link_use_library(). */

    /**
     * `target` follows the server's address, and is percent-encoded. It and a POST's `body`, which is JSON, last until
     * the request is finished. Follow no redirect: it would take the token elsewhere.
     */
    void (*start_request)(void *context, bl_host_request *request, const char *method, const char *target,
                          const void *body, size_t size);

    /* The cache: bytes by name, which outlast the game. A name is "FOLDER/FILE". */

    /** Answer as for a request, with the status 200 or 404. `name` lasts until then. */
    void (*read_cache)(void *context, bl_host_request *request, const char *name);
    /** A reader must see the old bytes or the new, never a part. Returns false, with `error` filled, when it can't. */
    bool (*write_cache)(void *context, const char *name, const void *bytes, size_t size, bl_error *error);
    void (*remove_from_cache)(void *context, const char *name);
    /** Visits the FILE part of each name in `folder`, in any order. The visitor may remove the one that it is given. */
    void (*list_cache)(void *context, const char *folder, bl_host_name_visitor visit, void *visitor);

    /* Long work: checking downloads, and reading documents, models and clips. */

    /**
     * Has bl_host_job_run() called once, soon, away from the game's thread. The next comes only as that call ends.
     * With NULL, each bl_link_poll() works for about 2 ms instead, or for as long as one document takes.
     */
    void (*start_job)(void *context, bl_host_job *job);
    /** Writes the SHA-256 of `bytes` as 64 lower-case digits and a NUL. With NULL or false, the link's own is used. */
    bool (*sha256)(void *context, const void *bytes, size_t size, char hex[65]);

    BL_RESERVED(16);
} bl_host;

/**
 * bl_link_create() on `host`, which is copied. The options `url`, `token`, `ca_file` and `cache` are for the platform's
 * host, and are ignored. In place of `folder` and `bundle`, set `library`. The host is destroyed with the link, also
 * when this fails.
 */
BL_API bl_link *bl_link_create_with_host(const bl_link_options *options, const bl_host *host);

/* A socket's answers come in order, from one thread at a time. */

BL_API void bl_host_socket_opened(bl_host_socket *socket);

/** A whole text message. The link has no use for binary ones. */
BL_API void bl_host_socket_received(bl_host_socket *socket, const char *text, size_t size);

/**
 * The connection ended, or could not be made. `is_refused` says that the server turned the token down, with 401 or 403.
 * `reason` is a sentence for people, or NULL for the link's own.
 */
BL_API void bl_host_socket_closed(bl_host_socket *socket, bool is_refused, const char *reason);

/**
 * For conditional requests, which a host may leave out. Send the first, unless it is NULL, as If-None-Match; it lasts
 * until the request is finished. Give the second the value of the reply's ETag header, before finishing.
 */
BL_API const char *bl_host_request_condition(const bl_host_request *request);
BL_API void bl_host_request_set_etag(bl_host_request *request, const char *etag, size_t size);

/** The next part of the reply's body, whatever its status. After false, when there is no room, finish the request. */
BL_API bool bl_host_request_receive(bl_host_request *request, const void *bytes, size_t size);

/**
 * The request's last answer. `status` is HTTP's, or 0 when no whole reply came, and then `fault` may say why, for
 * people. `retry_after` is that header's seconds, or 0.
 */
BL_API void bl_host_request_finish(bl_host_request *request, int status, double retry_after, const char *fault);

/** Returns when there is nothing left to do but wait. */
BL_API void bl_host_job_run(bl_host_job *job);

BL_END_API

#endif
