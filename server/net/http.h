/** HTTP on a listening socket. Only http.c and http_forms.c see libmicrohttpd. */
#ifndef BL_NET_HTTP_H
#define BL_NET_HTTP_H

#include "net/certificate.h"
#include "routes/request/server.h"

typedef struct bl_http bl_http;

/** Takes over `listener`, and serves on threads of its own, with as many connections as `descriptors` allow.
 * `certificate` is NULL for plain HTTP. Returns NULL when it can't. */
bl_http *bl_http_start(bl_server *server, bl_certificate *certificate, int listener, unsigned descriptors);

/** Once the server `is_stopping`, and so takes no more connections: answers the requests that have begun their work. */
void bl_http_drain(bl_http *http);

/** Call it after the live thread has stopped, since TLS carries its last frames. */
void bl_http_stop(bl_http *http);

#endif
