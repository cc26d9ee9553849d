#include "data/merge/folding.h"

#include "data/merge/compare.h"

#include <stdio.h>
#include <string.h>

enum { FEWEST_FOLDED = 64, MOST_SCRATCH = 64 << 10 };

/** The `]` that ends a long list of what may be numbers, or NULL. */
static const char *find_end(const char *opening, const char *end) {
    int commas = 0;
    const char *at = opening + 1;
    for (; at < end && (bl_is_digit(*at) || bl_is_space(*at) || (*at && strchr(",.-+eE", *at))); at++)
        commas += *at == ',';
    return at < end && *at == ']' && commas + 1 >= FEWEST_FOLDED ? at : NULL;
}

/** Returns false when an item is no number, which is for the reading of the whole text to report. */
static bool hash_numbers(bl_arena *arena, const char *opening, const char *closing, uint64_t *hash) {
    bl_arena scratch = {.allocator = arena->allocator};
    bool are_numbers = true;
    *hash = 0;
    for (const char *at = opening + 1, *comma; are_numbers && at <= closing; at = comma + 1) {
        comma = memchr(at, ',', (size_t)(closing - at));
        comma = comma ? comma : closing;
        bl_json item = {.arena = &scratch};
        are_numbers = bl_json_read(&item, at, (size_t)(comma - at), 1);
        *hash = are_numbers ? bl_hash_combine(*hash, bl_value_hash((bl_value){&item, item.root})) : 0;
        arena->failed |= scratch.failed;
        if (scratch.size > MOST_SCRATCH)
            bl_arena_free(&scratch);
    }
    bl_arena_free(&scratch);
    return are_numbers;
}

bl_version bl_version_fold(bl_arena *arena, bl_version version) {
    if (!version.bytes)
        return version;
    const char *text = version.bytes, *end = text + version.size;
    char *folded = NULL;
    bool is_in_string = false;
    for (const char *at = text; at < end; at++) {
        if (is_in_string && *at == '\\' && at + 1 < end)
            at++;
        else if (*at == '"')
            is_in_string = !is_in_string;
        const char *closing = !is_in_string && *at == '[' ? find_end(at, end) : NULL;
        uint64_t hash;
        if (!closing || !hash_numbers(arena, at, closing, &hash))
            continue;
        if (!folded && (folded = bl_arena_copy(arena, text, version.size)) == NULL)
            return version;
        char *inside = folded + (at + 1 - text);
        size_t room = (size_t)(closing - at - 1);
        size_t size =
            (size_t)snprintf(inside, room, "%lu,%lu", (unsigned long)(hash >> 32), (unsigned long)(uint32_t)hash);
        memset(inside + size, ' ', room - size);
        at = closing;
    }
    version.bytes = folded ? folded : text;
    return version;
}
