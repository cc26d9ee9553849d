/* Which new document is an old one under another path. When two could be, neither is. */
#include "data/library/entries.h"

#include "base/hash.h"
#include "base/path.h"

#include <stdlib.h>
#include <string.h>

/* Values that may be compared in one build. Past that, only the renames that the caller knows of are followed. */
enum { WORK_ALLOWED = 20000000 };

typedef struct candidate {
    bl_library_asset *asset;
    bl_library_move move;
    uint64_t *values; /**< Sorted hashes of its numbers and texts, each with the keys that lead to it. */
    size_t value_count;
    int match_count;
    struct candidate *match, *next;
} candidate;

/** Those of `assets` whose path `others` lacks. */
static candidate *list_candidates(bl_arena *arena, bl_library_assets assets, bl_library_assets others,
                                  const bl_table *moves) {
    candidate *first = NULL;
    for (int i = 0; i < assets.count; i++) {
        const bl_document *document = assets.at[i].document;
        if (!document || !document->kind->is_followed || bl_table_get(others.by_path, document->path))
            continue;
        const bl_library_move *move = bl_table_get(moves, document->path);
        candidate *added = bl_arena_take(arena, 1, sizeof *added);
        if (!added)
            return NULL;
        *added = (candidate){&assets.at[i], move ? *move : (bl_library_move){0}, .next = first};
        first = added;
    }
    return first;
}

static bool is_cosmetic(const bl_kind *kind, const char *key) {
    for (const bl_merge_rule *rule = kind->merge_rules; rule && rule->key; rule++)
        if (rule->is_cosmetic && bl_text_equal(rule->key, key))
            return true;
    return false;
}

/** With no `values` it only counts. A path's folders are left out, since a move rewrites those. */
static void add_values(candidate *c, const bl_json_value *node, uint64_t hash) {
    if (is_cosmetic(c->asset->document->kind, node->key))
        return;
    hash = node->key ? bl_hash_bytes(hash, node->key, strlen(node->key)) : hash;
    BL_JSON_EACH (item, node)
        add_values(c, item, hash);
    if (bl_json_is(node, BL_JSON_OBJECT | BL_JSON_ARRAY))
        return;
    const char *name = bl_json_is(node, BL_JSON_STRING) ? bl_path_name(node->text) : NULL;
    if (c->values)
        c->values[c->value_count] = name ? bl_hash_bytes(hash, name, strlen(name))
                                         : bl_hash_bytes(hash + node->type, &node->number, sizeof node->number);
    c->value_count++;
}

static int compare_hashes(const void *a, const void *b) {
    uint64_t x = *(const uint64_t *)a, y = *(const uint64_t *)b;
    return (x > y) - (x < y);
}

static void hash_values(bl_arena *arena, candidate *c, const bl_json_value *root) {
    add_values(c, root, 0);
    c->values = bl_arena_take(arena, c->value_count + 1, sizeof *c->values);
    c->value_count = 0;
    if (!c->values)
        return;
    add_values(c, root, 0);
    qsort(c->values, c->value_count, sizeof *c->values, compare_hashes);
}

static bool list_values(bl_arena *arena, candidate *c) {
    const bl_document *document = c->asset->document;
    const bl_library_entry *file = c->asset->file;
    if (!c->values && document->is_stub) {
        bl_document_options options = {document->path, document->kind, document->files.limits, arena->allocator};
        bl_document *alone = bl_document_read(file->bytes, file->listing.size, &options);
        arena->failed |= !alone;
        if (alone)
            hash_values(arena, c, alone->json.root);
        bl_document_destroy(alone);
    } else if (!c->values && document->json.root) {
        hash_values(arena, c, document->json.root);
    }
    return c->values != NULL;
}

/** One commit's rename may come with an edit of up to a quarter of the values. */
static bool is_same_document(const candidate *gone, const candidate *come) {
    size_t shared = 0, most = gone->value_count > come->value_count ? gone->value_count : come->value_count;
    for (size_t a = 0, b = 0; a < gone->value_count && b < come->value_count;) {
        uint64_t x = gone->values[a], y = come->values[b];
        shared += x == y;
        a += x <= y;
        b += y <= x;
    }
    return shared == most || (!come->move.spans_commits && shared * 4 >= most * 3);
}

/** Returns false when it could not compare them all. */
static bool find_matches(bl_arena *arena, candidate *all_gone, candidate *all_come) {
    size_t work = 0;
    for (candidate *come = all_come; come; come = come->next) {
        for (candidate *gone = come->move.origin ? NULL : all_gone; gone; gone = gone->next) {
            if (++work > WORK_ALLOWED)
                return false;
            if (gone->move.moment != come->move.moment || gone->asset->document->kind != come->asset->document->kind ||
                !list_values(arena, gone) || !list_values(arena, come))
                continue;
            work += gone->value_count + come->value_count;
            if (is_same_document(gone, come)) {
                gone->match_count++;
                come->match_count++;
                come->match = gone;
            }
        }
    }
    return true;
}

bool bl_library_trace_renames(bl_library_assets older, bl_library_assets newer, const bl_table *moves,
                              bl_allocator allocator) {
    bl_arena arena = {.allocator = allocator};
    candidate *all_gone = list_candidates(&arena, older, newer, moves);
    candidate *all_come = all_gone ? list_candidates(&arena, newer, older, moves) : NULL;
    bool has_compared = find_matches(&arena, all_gone, all_come);
    for (candidate *come = all_come; come; come = come->next) {
        const bl_library_asset *origin = come->move.origin ? bl_table_get(older.by_path, come->move.origin) : NULL;
        if (has_compared && come->match_count == 1 && come->match->match_count == 1)
            origin = come->match->asset;
        if (!origin || bl_table_get(newer.by_path, origin->file->listing.path))
            continue;
        come->asset->lineage = origin->lineage;
        if (bl_stub_is_used(origin->document))
            bl_stub_want(come->asset->document);
    }
    bool has_failed = arena.failed;
    bl_arena_free(&arena);
    return !has_failed;
}
