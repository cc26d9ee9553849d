/** The live connection, from a client's side. It connects again by itself, waiting longer after each failure. */
#ifndef BL_HOSTS_SOCKET_H
#define BL_HOSTS_SOCKET_H

#include "base/buffer.h"
#include "hosts/address.h"

typedef struct bl_socket bl_socket;

/** The callbacks run inside bl_socket_run(), and may send. */
typedef struct bl_socket_options {
    const bl_address *address; /**< It must outlive the socket. */
    void (*on_open)(void *context);
    /** A NUL follows `text`. */
    void (*on_message)(void *context, const char *text, size_t size);
    /** A connection ended or could not be made. `is_refused` says that the token was turned down. */
    void (*on_close)(void *context, const char *reason, bool is_refused);
    void *context;
    bl_allocator allocator;
    bool opens_on_request; /**< It connects only after each bl_socket_open(), and never by itself. */
} bl_socket_options;

/** Returns NULL when out of memory or descriptors. It first connects in bl_socket_run(). */
bl_socket *bl_socket_create(const bl_socket_options *options);

/** Runs no callback. */
void bl_socket_destroy(bl_socket *socket);

/** Starts an attempt to connect, unless there is a connection or an attempt. */
void bl_socket_open(bl_socket *socket);

/** Waits for something to happen, for at most `seconds`, and deals with it. */
void bl_socket_run(bl_socket *socket, double seconds);

/** Makes bl_socket_run() return. This alone may be called from another thread. */
void bl_socket_wake(bl_socket *socket);

/** Queues a text message. It is lost with the connection, and does nothing while there is none. */
void bl_socket_send(bl_socket *socket, const char *text, size_t size);
void bl_socket_send_binary(bl_socket *socket, const char *bytes, size_t size);

/** Writes what it can of the queue now, without waiting. */
void bl_socket_flush(bl_socket *socket);

/** The bytes that wait to be sent. */
size_t bl_socket_backlog(const bl_socket *socket);

/** Ends the connection, so that another is made. `on_close` gets a copy of `reason`. */
void bl_socket_drop(bl_socket *socket, const char *reason);

/** Ends it at once, and runs no callback. */
void bl_socket_abandon(bl_socket *socket);

#endif
