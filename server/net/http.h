/** HTTP on a listening socket. Only the transport files see libmicrohttpd. */
#ifndef BL_NET_HTTP_H
#define BL_NET_HTTP_H

#include "routes/request/server.h"

typedef struct bl_http bl_http;

/** Takes over `listener`, and serves on threads of its own, with as many connections as `descriptors` allow. Returns
 * NULL when it can't. */
bl_http *bl_http_start(bl_server *server, int listener, unsigned descriptors);

/** Takes no more connections, and answers the requests that have begun their work. */
void bl_http_drain(bl_http *http);

/** Call it once every live connection is closed. */
void bl_http_stop(bl_http *http);

#endif
