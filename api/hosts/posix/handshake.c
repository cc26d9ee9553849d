#include "hosts/posix/handshake.h"

#include "base/text.h"

#include <backlot/host.h>

#include <openssl/evp.h>
#include <openssl/sha.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { LARGEST_HEAD = 16 << 10 };

bl_handshake bl_handshake_write(bl_buffer *out, const bl_address *address, const unsigned char *nonce) {
    char key[25], salted[64];
    unsigned char hash[SHA_DIGEST_LENGTH] = {0};
    bl_handshake handshake = {""};
    EVP_EncodeBlock((unsigned char *)key, nonce, BL_HANDSHAKE_NONCE_SIZE);
    snprintf(salted, sizeof salted, "%s258EAFA5-E914-47DA-95CA-C5AB0DC85B11", key);
    SHA1((const unsigned char *)salted, strlen(salted), hash);
    EVP_EncodeBlock((unsigned char *)handshake.accept, hash, sizeof hash);
    bl_buffer_print(out,
                    "GET %s" BL_LIVE_PATH " HTTP/1.1\r\nHost: %s\r\nUser-Agent: Backlot/" BL_VERSION "\r\n"
                    "Upgrade: websocket\r\nConnection: Upgrade\r\nSec-WebSocket-Version: 13\r\n"
                    "Sec-WebSocket-Protocol: " BL_LIVE_PROTOCOL "\r\nSec-WebSocket-Key: %s\r\n",
                    address->prefix, address->authority, key);
    if (*address->token)
        bl_buffer_print(out, "Authorization: Bearer %s\r\n", address->token);
    bl_buffer_add(out, "\r\n");
    return handshake;
}

bool bl_handshake_read(bl_handshake *handshake, const char *bytes, size_t size) {
    static const char field[] = "\r\nSec-WebSocket-Accept:";
    const char *end = memmem(bytes, size < LARGEST_HEAD ? size : LARGEST_HEAD, "\r\n\r\n", 4);
    if (!end)
        return size >= LARGEST_HEAD;
    char head[LARGEST_HEAD + 1], digits[4] = "", accept[32] = "";
    handshake->size = (size_t)(end - bytes) + 4;
    memcpy(head, bytes, handshake->size);
    head[handshake->size] = '\0';
    const char *value = strcasestr(head, field);
    if (sscanf(head, "HTTP/1.%*1[01] %3[0-9]", digits) == 1)
        handshake->status = (int)strtol(digits, NULL, 10);
    handshake->is_accepted = handshake->status == 101 && value &&
                             sscanf(value + sizeof field - 1, "%31s", accept) == 1 &&
                             bl_text_equal(accept, handshake->accept);
    return true;
}
