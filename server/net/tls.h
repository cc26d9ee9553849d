/**
 * TLS in front of the HTTP transport. Threads of its own relay each connection through a socket pair, whose other end
 * is served like any plain socket. libmicrohttpd's own TLS is not used: after an upgrade it sends records of four
 * bytes, adds over 100 ms to a round trip, and leaks descriptors.
 */
#ifndef BL_NET_TLS_H
#define BL_NET_TLS_H

#include "net/certificate.h"

#include <sys/socket.h>

typedef struct bl_tls bl_tls;

typedef struct bl_tls_options {
    bl_certificate *certificate;
    bl_metrics *metrics;
    int listener; /**< Stays the caller's. */
    int threads;
    unsigned most_connections;
    /** Takes over the plain end of a connection whose handshake is done. Called on one of the threads. */
    void (*serve)(void *context, int socket, const struct sockaddr *client, socklen_t client_size);
    void *context;
} bl_tls_options;

/** Returns NULL when it can't. */
bl_tls *bl_tls_start(const bl_tls_options *options);

/** Once this returns, `serve` is not called again. */
void bl_tls_quiesce(bl_tls *tls);

/** Call it once the plain ends are closed. Sends what is left for up to a second, and closes every connection. */
void bl_tls_stop(bl_tls *tls);

#endif
