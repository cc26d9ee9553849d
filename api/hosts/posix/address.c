#include "hosts/address.h"

#include "base/number.h"
#include "base/text.h"

#include <curl/curl.h>
#include <stdlib.h>
#include <string.h>

/** "" for a part that the URL doesn't have. */
static const char *part_of(bl_arena *arena, CURLU *url, CURLUPart part) {
    char *text = NULL;
    const char *copy = curl_url_get(url, part, &text, 0) == CURLUE_OK ? bl_arena_print(arena, "%s", text) : "";
    curl_free(text);
    return copy;
}

static bool read_parts(bl_arena *arena, CURLU *url, bl_address *address) {
    static const char *const schemes[] = {"http", "https", "ws", "wss", NULL};
    int scheme = bl_names_find(bl_names_of(schemes), part_of(arena, url, CURLUPART_SCHEME));
    const char *host = part_of(arena, url, CURLUPART_HOST), *port = part_of(arena, url, CURLUPART_PORT);
    const char *path = part_of(arena, url, CURLUPART_PATH);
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
    return scheme >= 0 && *host;
}

const char *bl_address_read(bl_arena *arena, const char *url, const char *token, bl_address *address) {
    *address = (bl_address){.token = bl_arena_print(arena, "%s", token ? token : "")};
    const char *ca_file = getenv("BACKLOT_CA_FILE");
    address->ca_file = ca_file && *ca_file ? bl_arena_print(arena, "%s", ca_file) : NULL;
    for (const char *c = address->token; *c; c++)
        if ((unsigned char)*c < ' ' || *c == 0x7f)
            return "The token has a line end or another control character in it.";
    const char *whole = strstr(url, "://") ? url : bl_arena_print(arena, "http://%s", url);
    CURLU *parts = curl_url();
    bool is_read = parts && curl_url_set(parts, CURLUPART_URL, whole, CURLU_NON_SUPPORT_SCHEME) == CURLUE_OK &&
                   read_parts(arena, parts, address);
    curl_url_cleanup(parts);
    if (!is_read && parts && !arena->failed)
        return bl_arena_print(arena, "\"%.200s\" is not a server's address. One looks like " BL_DEFAULT_URL ".", url);
    return is_read && !arena->failed ? NULL : "There is not enough memory.";
}
