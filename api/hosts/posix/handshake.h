/** The client's side of the WebSocket handshake (RFC 6455, section 4.1). */
#ifndef BL_HOSTS_POSIX_HANDSHAKE_H
#define BL_HOSTS_POSIX_HANDSHAKE_H

#include "base/buffer.h"
#include "hosts/address.h"

enum { BL_HANDSHAKE_NONCE_SIZE = 16 };

typedef struct bl_handshake {
    char accept[29]; /**< The Sec-WebSocket-Accept that must come back. */
    /* Of the reply. */
    size_t size;
    int status; /**< 0 for what is not HTTP. */
    bool is_accepted;
} bl_handshake;

/** Appends the request. `nonce` is random. */
bl_handshake bl_handshake_write(bl_buffer *out, const bl_address *address, const unsigned char *nonce);

/** Reads the head of the reply from all that has come. Returns false while there is more of it to come. */
bool bl_handshake_read(bl_handshake *handshake, const char *bytes, size_t size);

#endif
