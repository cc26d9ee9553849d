/* The WebSocket handshake (RFC 6455, section 4.2). */
#include "routes/games/games.h"
#include "wire/message.h"

#include <openssl/evp.h>
#include <openssl/sha.h>
#include <string.h>
#include <strings.h>

static bool lists(const char *header, const char *word) {
    for (const char *at = header; at && *at;) {
        at += strspn(at, ", \t");
        size_t size = strcspn(at, ", \t");
        if (size == strlen(word) && strncasecmp(at, word, size) == 0)
            return true;
        at += size;
    }
    return false;
}

static const char *accept_value(bl_arena *arena, const char *key) {
    const char *joined = bl_arena_print(arena, "%s258EAFA5-E914-47DA-95CA-C5AB0DC85B11", key);
    unsigned char hash[SHA_DIGEST_LENGTH], *encoded = bl_arena_take(arena, SHA_DIGEST_LENGTH, 2);
    if (!encoded || !SHA1((const unsigned char *)joined, strlen(joined), hash))
        return "";
    EVP_EncodeBlock(encoded, hash, sizeof hash);
    return (const char *)encoded;
}

void bl_get_live(bl_request *request) {
    const char *key = bl_request_header(request, "Sec-WebSocket-Key");
    const char *protocols = bl_request_header(request, "Sec-WebSocket-Protocol");
    if (strcmp(request->method, "GET") != 0 || !lists(bl_request_header(request, "Upgrade"), "websocket") ||
        !lists(bl_request_header(request, "Connection"), "upgrade") ||
        !bl_text_equal(bl_request_header(request, "Sec-WebSocket-Version"), "13")) {
        bl_reply_problem(request, 426, "not-a-websocket",
                         "This route is a WebSocket, version 13. See /api/v1/asyncapi.yaml.");
        bl_reply_header(request, "Sec-WebSocket-Version", "13");
    } else if (!key || strlen(key) != 24) {
        bl_reply_problem(request, 400, "bad-handshake", "Sec-WebSocket-Key must be 16 bytes in base64.");
    } else if (protocols && !lists(protocols, BL_LIVE_PROTOCOL)) {
        bl_reply_problem(request, 400, "bad-handshake",
                         "Ask for the subprotocol \"" BL_LIVE_PROTOCOL "\", or for none.");
    } else {
        request->reply.status = 101;
        request->reply.upgrades = true;
        bl_reply_header(request, "Upgrade", "websocket");
        bl_reply_header(request, "Sec-WebSocket-Accept", accept_value(&request->arena, key));
        if (protocols)
            bl_reply_header(request, "Sec-WebSocket-Protocol", BL_LIVE_PROTOCOL);
    }
}
