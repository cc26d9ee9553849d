#include "hosts/address.h"

#include "base/number.h"
#include "base/text.h"

#include <stdlib.h>
#include <string.h>

#ifdef _WIN32
#include <ws2tcpip.h>
#else
#include <arpa/inet.h>
#endif

static bool is_loopback(const char *host) {
    struct in_addr four;
    struct in6_addr six;
    if (inet_pton(AF_INET, host, &four) == 1)
        return ntohl(four.s_addr) >> 24 == 127;
    if (inet_pton(AF_INET6, host, &six) == 1)
        return IN6_IS_ADDR_LOOPBACK(&six);
    return bl_text_equal_ignoring_case(host, "localhost") || bl_text_ends_with_ignoring_case(host, ".localhost");
}

static bool read_parts(bl_arena *arena, const char *url, bl_address *address) {
    static const char *const schemes[] = {"http", "https", "ws", "wss", NULL};
    const char *mark = strstr(url, "://");
    const char *name = mark ? bl_text_folded(arena, bl_arena_print(arena, "%.*s", (int)(mark - url), url)) : "http";
    int scheme = bl_names_find(bl_names_of(schemes), name);
    bl_url_parts parts;
    if (scheme < 0 ||
        !bl_url_split(arena, bl_arena_print(arena, "%s://%s", schemes[scheme % 2], mark ? mark + 3 : url), &parts))
        return false;
    const char *host = parts.host, *port = parts.port, *path = parts.path;
    int path_size = (int)strlen(path);
    while (path_size > 0 && path[path_size - 1] == '/')
        path_size--;
    int64_t number;
    address->is_secure = scheme % 2 == 1;
    address->port = bl_integer_parse(port, &number) ? (int)number : address->is_secure ? 443 : 80;
    address->host = host[0] == '[' ? bl_arena_print(arena, "%.*s", (int)strlen(host) - 2, host + 1) : host;
    address->authority = bl_arena_print(arena, "%s%s%s", host, *port ? ":" : "", port);
    address->prefix = bl_arena_print(arena, "%.*s", path_size, path);
    address->url = bl_arena_print(arena, "%s://%s%s", schemes[address->is_secure], address->authority, address->prefix);
    address->is_loopback = is_loopback(address->host);
    return *host != '\0';
}

const char *bl_address_read(bl_arena *arena, const char *url, const char *token, bl_address *address) {
    *address = (bl_address){.token = bl_arena_print(arena, "%s", token ? token : "")};
    const char *ca_file = getenv("BACKLOT_CA_FILE");
    address->ca_file = ca_file && *ca_file ? bl_arena_print(arena, "%s", ca_file) : NULL;
    for (const char *c = address->token; *c; c++)
        if ((unsigned char)*c < ' ' || *c == 0x7f)
            return "The token has a line end or another control character in it.";
    bool is_read = read_parts(arena, url, address);
    if (!is_read && !arena->failed)
        return bl_arena_print(arena, "\"%.200s\" is not a server's address. One looks like " BL_DEFAULT_URL ".", url);
    return is_read && !arena->failed ? NULL : "There is not enough memory.";
}
