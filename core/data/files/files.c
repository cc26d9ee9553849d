#include "data/files/files.h"

#include "base/accents.h"
#include "base/path.h"
#include "base/text.h"
#include "data/files/conversions.h"
#include "json/encoding.h"

#include <stdlib.h>
#include <string.h>

typedef struct lookup {
    bl_arena *arena;
    bl_listing *items;
    int count;
    uint64_t fingerprint;
    bool is_done; /**< False for a key that was only inherited. */
} lookup;

static void add_listing(void *visitor, const bl_listing *file) {
    lookup *found = visitor;
    bl_listing *items = bl_arena_grow(found->arena, found->items, found->count, sizeof *items);
    if (!items)
        return;
    found->items = items;
    found->fingerprint += bl_listing_fingerprint(file);
    items[found->count++] =
        (bl_listing){bl_arena_print(found->arena, "%s", file->path),
                     file->name ? bl_arena_print(found->arena, "%s", file->name) : NULL, file->size, file->version};
}

static int by_path(const void *left, const void *right) {
    return strcmp(((const bl_listing *)left)->path, ((const bl_listing *)right)->path);
}

static lookup *add_need(bl_files *files, const char *key, uint64_t fingerprint) {
    lookup *added = bl_arena_take(files->arena, 1, sizeof *added);
    bl_need *needs = bl_arena_grow(files->arena, files->needs.items, files->needs.count, sizeof *needs);
    files->lookups.arena = files->arena;
    if (!added || !needs || !bl_table_put(&files->lookups, key, added))
        return NULL;
    added->fingerprint = fingerprint;
    needs[files->needs.count++] = (bl_need){key, fingerprint};
    files->needs.items = needs;
    return added;
}

void bl_files_inherit(bl_files *files, bl_needs needs) {
    for (int i = 0; i < needs.count; i++)
        if (!bl_table_get(&files->lookups, needs.items[i].key))
            add_need(files, bl_arena_print(files->arena, "%s", needs.items[i].key), needs.items[i].fingerprint);
}

bool bl_files_agree(const bl_files *files, bl_needs needs) {
    for (int i = 0; i < needs.count; i++) {
        const lookup *known = bl_table_get(&files->lookups, needs.items[i].key);
        if (known ? known->fingerprint != needs.items[i].fingerprint
                  : !bl_needs_hold((bl_needs){&needs.items[i], 1}, files->source))
            return false;
    }
    return true;
}

bl_listings bl_files_find(bl_files *files, const char *word) {
    if (!files || !files->source)
        return (bl_listings){0};
    const char *key = bl_text_folded(files->arena, word);
    lookup *known = bl_table_get(&files->lookups, key), found = {files->arena, .is_done = true};
    if (known && known->is_done)
        return (bl_listings){known->items, known->count};
    files->source->find(files->source->context, key, add_listing, &found);
    if (found.count)
        qsort(found.items, (size_t)found.count, sizeof *found.items, by_path);
    known = known ? known : add_need(files, key, found.fingerprint);
    if (known)
        *known = found;
    return (bl_listings){found.items, found.count};
}

static const bl_listing *pick(bl_listings found, const char *path) {
    for (int i = 0; path && i < found.count; i++)
        if (strcmp(found.items[i].path, path) == 0)
            return &found.items[i];
    return NULL;
}

const bl_listing *bl_files_at(bl_files *files, const char *path) {
    return files && files->source ? pick(bl_files_find(files, bl_path_stem(files->arena, path)), path) : NULL;
}

/** Follows `written` from the first `base` bytes of `from`, into `out`. Returns NULL for a path that leaves the
 * project. */
static const char *join(char *out, const char *from, size_t base, const char *written) {
    size_t size = base;
    memcpy(out, from, base);
    for (size_t part; *written; written += part + (written[part] != '\0')) {
        part = strcspn(written, "/\\");
        if (part == 2 && written[0] == '.' && written[1] == '.') {
            if (size == 0)
                return NULL;
            for (size--; size && out[size - 1] != '/';)
                size--;
        } else if (part > 1 || (part == 1 && written[0] != '.')) {
            memcpy(out + size, written, part);
            size += part;
            out[size++] = '/';
        }
    }
    out[size ? size - 1 : 0] = '\0';
    return out;
}

/** The files whose key is that of `word` with its accents encoded in either way. */
static bl_listings find_any_spelling(bl_files *files, const char *word) {
    bl_listings found = bl_files_find(files, word);
    if (!files || bl_text_is_ascii(word))
        return found;
    const char *spellings[] = {bl_text_composed(files->arena, word), bl_text_decomposed(files->arena, word)};
    for (int i = 0; i < BL_COUNT(spellings); i++) {
        bl_listings more = strcmp(spellings[i], word) != 0 ? bl_files_find(files, spellings[i]) : (bl_listings){0};
        bl_listing *both =
            more.count ? bl_arena_take(files->arena, (size_t)found.count + (size_t)more.count, sizeof *both) : NULL;
        for (int k = 0; both && k < found.count + more.count; k++)
            both[k] = k < found.count ? found.items[k] : more.items[k - found.count];
        found = both ? (bl_listings){both, found.count + more.count} : found;
    }
    return found;
}

static bool is_same_name(bl_files *files, const char *a, const char *b) {
    return bl_text_equal_ignoring_case(a, b) ||
           (!bl_text_is_ascii(a) && !bl_text_is_ascii(b) &&
            bl_text_equal_ignoring_case(bl_text_composed(files->arena, a), bl_text_composed(files->arena, b)));
}

static const bl_listing *pick_loosely(bl_files *files, bl_listings found, const char *path) {
    for (int i = 0; path && i < found.count; i++)
        if (is_same_name(files, found.items[i].path, path))
            return &found.items[i];
    return NULL;
}

static const bl_listing *resolve(bl_files *files, const char *from, const char *written, bool climbs, bool *is_loose) {
    char *room = files && files->source ? bl_arena_take(files->arena, strlen(from) + strlen(written) + 2, 1) : NULL;
    size_t folder = (size_t)(bl_path_name(from) - from);
    if (!room || !join(room, from, folder, written))
        return NULL;
    bl_listings found = find_any_spelling(files, bl_path_stem(files->arena, room));
    for (int is_exact = 1; is_exact >= 0 && found.count; is_exact--) {
        for (size_t base = folder + 1; base-- > (climbs ? 0 : folder);) {
            const char *path = base == 0 || from[base - 1] == '/' ? join(room, from, base, written) : NULL;
            const bl_listing *file = is_exact ? pick(found, path) : pick_loosely(files, found, path);
            if (file && is_loose)
                *is_loose = !is_exact || strchr(written, '\\');
            if (file)
                return file;
        }
    }
    return NULL;
}

const bl_listing *bl_files_resolve(bl_files *files, const char *from, const char *written, bool *is_loose) {
    return resolve(files, from, written, true, is_loose);
}

const bl_listing *bl_files_beside(bl_files *files, const char *from, const char *written) {
    return resolve(files, from, written, false, NULL);
}

static int count_shared_folders(const char *a, const char *b) {
    int count = 0;
    for (; *a && *a == *b; a++, b++)
        count += *a == '/';
    return count;
}

const bl_listing *bl_files_by_stem(bl_files *files, const char *from, const char *stem, const char *const *extensions) {
    bl_listings found = find_any_spelling(files, stem);
    const bl_listing *best = NULL;
    int best_score = 0;
    for (int i = 0; i < found.count; i++) {
        const char *path = found.items[i].path, *own_stem = bl_path_stem(files->arena, path);
        int rank = 0;
        while (extensions[rank] && !bl_text_ends_with_ignoring_case(path, extensions[rank]))
            rank++;
        if (!extensions[rank] || !is_same_name(files, own_stem, stem))
            continue;
        int score = (!bl_path_is_converted(path) << 21) + (bl_text_equal(own_stem, stem) << 20) +
                    (count_shared_folders(from, path) << 8) + 255 - rank;
        best = score > best_score ? &found.items[i] : best;
        best_score = score > best_score ? score : best_score;
    }
    return best;
}

bool bl_files_read(bl_files *files, const bl_listing *file, size_t offset, size_t size, void *out) {
    if (!files->source || offset > file->size || size > file->size - offset)
        return false;
    bool is_read = size == 0 || files->source->read(files->source->context, file, offset, size, out);
    files->is_incomplete |= !is_read;
    return is_read;
}

bool bl_files_keep(bl_files *files, const bl_listing *file) {
    bool is_kept = !file || files->source->keep(files->source->context, file);
    files->is_incomplete |= !is_kept;
    return is_kept;
}

const char *bl_files_read_all(bl_files *files, const bl_listing *file, bl_arena *arena) {
    char *bytes = bl_arena_take(arena, file->size + 1, 1);
    return bytes && bl_files_read(files, file, 0, file->size, bytes) ? bytes : NULL;
}

bool bl_files_read_json(bl_files *files, const bl_listing *file, bl_json *json) {
    bl_arena scratch = {.allocator = json->arena->allocator};
    const char *text = bl_files_read_all(files, file, &scratch);
    size_t size = file->size;
    if (text)
        bl_encoding_keep(json->arena, &text, &size);
    json->arena->failed |= scratch.failed;
    bl_arena_free(&scratch);
    return text && bl_json_read_within(json, text, size, &files->limits);
}
