#include "hosts/address.h"

#include <curl/curl.h>

/** "" for a part that the URL doesn't have. */
static const char *part_of(bl_arena *arena, CURLU *url, CURLUPart part) {
    char *text = NULL;
    const char *copy = curl_url_get(url, part, &text, 0) == CURLUE_OK ? bl_arena_print(arena, "%s", text) : "";
    curl_free(text);
    return copy;
}

bool bl_url_split(bl_arena *arena, const char *url, bl_url_parts *parts) {
    CURLU *parsed = curl_url();
    arena->failed |= !parsed;
    bool is_read = parsed && curl_url_set(parsed, CURLUPART_URL, url, 0) == CURLUE_OK;
    if (is_read)
        *parts = (bl_url_parts){part_of(arena, parsed, CURLUPART_HOST), part_of(arena, parsed, CURLUPART_PORT),
                                part_of(arena, parsed, CURLUPART_PATH)};
    curl_url_cleanup(parsed);
    return is_read;
}
