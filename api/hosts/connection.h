/** What the platforms' connections to a server share: time limits, words for failures, and a socket's attempts. */
#ifndef BL_HOSTS_CONNECTION_H
#define BL_HOSTS_CONNECTION_H

#include "hosts/socket.h"
#include "wire/retry.h"

enum { BL_CONNECT_SECONDS = 10, BL_SILENT_SECONDS = 120, BL_PING_SECONDS = 15, BL_LARGEST_MESSAGE = 256 << 20 };

/* Formats that take the server's URL. The last two take a cause as well. */
#define BL_UNANSWERED "No server answers at %.200s."
#define BL_CALL_FAILED "A call to %.200s failed: %s."
#define BL_INSECURE "No secure connection could be made to %.200s: %s."

/* Causes for BL_INSECURE. */
#define BL_WRONG_NAME "its certificate is for another host name"
#define BL_UNTRUSTED "its certificate is out of date, or from an authority that is not trusted here. "
#define BL_NO_HANDSHAKE "the TLS handshake failed. It may speak only plain HTTP"

/** The start of a platform's own bl_socket. */
typedef struct bl_attempts {
    bl_socket_options options;
    bl_backoff backoff;

    /* One attempt, from its start until `on_close`. */
    enum { BL_SOCKET_CLOSED, BL_SOCKET_CONNECTING, BL_SOCKET_UPGRADING, BL_SOCKET_OPEN } phase;
    char reason[640]; /**< Why it must end, or "". */
    bool is_refused;
} bl_attempts;

/** These end the attempt, once control is back in bl_socket_run(). The first reason is the one that counts. */
void bl_socket_fail(bl_socket *socket, const char *format, ...) BL_PRINTF(2, 3);
void bl_socket_lose(bl_socket *socket);
void bl_socket_run_out_of_memory(bl_socket *socket);
void bl_socket_turn_down(bl_socket *socket, int status);
void bl_socket_take_goodbye(bl_socket *socket, const void *words, size_t size);

/* A platform provides these, and what client/socket.c leaves of socket.h. */

/** Makes a socket with what lasts from one attempt to the next, or gives NULL. */
bl_socket *bl_socket_allocate(const bl_socket_options *options);

/** Frees that, but not the socket itself. */
void bl_socket_release(bl_socket *socket);

/** Starts to connect. */
void bl_socket_begin(bl_socket *socket);

/** Waits for at most `seconds`, or until it is woken, and takes the attempt further if there is one. */
void bl_socket_work(bl_socket *socket, double seconds);

#endif
