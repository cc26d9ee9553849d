#include "json/comments.h"

#include "base/hash.h"
#include "base/table.h"
#include "json/gaps.h"

#include <string.h>

enum { MERGED, BASE, OTHER, VERSIONS };

/** One value in each version, or NULL where a version lacks it. */
typedef struct counterparts {
    const bl_json_value *in[VERSIONS];
} counterparts;

typedef struct merging {
    const bl_json *versions[VERSIONS];
    bl_arena *arena;
    bl_buffer *out;
    const char *copied; /**< How far the merged text is in `out`. */
    const char *line_end;
} merging;

static void copy_up_to(merging *m, const char *end) {
    bl_buffer_append(m->out, m->copied, (size_t)(end - m->copied));
    m->copied = end;
}

static bl_span trimmed(bl_span span) {
    for (; span.size && bl_is_space(*span.start); span.size--)
        span.start++;
    while (span.size && bl_is_space(span.start[span.size - 1]))
        span.size--;
    return span;
}

/** Indentation and line ends don't count. */
static bool says_the_same(bl_span a, bl_span b) {
    for (size_t i = 0, j = 0;; i++, j++) {
        while (i < a.size && bl_is_space(a.start[i]))
            i++;
        while (j < b.size && bl_is_space(b.start[j]))
            j++;
        if (i == a.size || j == b.size || a.start[i] != b.start[j])
            return i == a.size && j == b.size;
    }
}

static void add(merging *m, bl_span span) {
    if (span.size)
        bl_buffer_append(m->out, span.start, span.size);
}

/** Copies up to the end of the merged text's own comment, or drops that. False when `other` brings no change. */
static bool make_way(merging *m, bl_span own, bl_span base, bl_span other) {
    if (says_the_same(other, base) || says_the_same(other, own))
        return false;
    copy_up_to(m, says_the_same(own, base) ? own.start : own.start + own.size);
    m->copied = own.start + own.size;
    return true;
}

static void merge_note(merging *m, const bl_gap *gaps) {
    if (!make_way(m, gaps[MERGED].note, gaps[BASE].note, gaps[OTHER].note))
        return;
    add(m, gaps[OTHER].note);
    bl_span space = gaps[MERGED].space;
    if (gaps[OTHER].note.size && !bl_span_has_line_end(space))
        bl_buffer_add(m->out, m->line_end);
}

static void merge_remarks(merging *m, const bl_gap *gaps) {
    if (make_way(m, gaps[MERGED].remarks, gaps[BASE].remarks, gaps[OTHER].remarks))
        add(m, gaps[OTHER].remarks);
}

typedef bl_gap gap_of(const bl_json *json, const bl_json_value *value);

static void merge_gap(merging *m, counterparts values, gap_of *find, void (*merge)(merging *m, const bl_gap *gaps)) {
    bl_gap gaps[VERSIONS] = {0};
    for (int i = 0; i < VERSIONS; i++)
        if (values.in[i])
            gaps[i] = find(m->versions[i], values.in[i]);
    merge(m, gaps);
}

static uint64_t hash_of(const bl_json_value *value) {
    uint64_t hash = value->text ? bl_hash_bytes(0, value->text, strlen(value->text))
                                : bl_hash_bytes((uint64_t)value->type, &value->number, sizeof value->number);
    BL_JSON_EACH (item, value)
        hash = bl_hash_combine(hash, hash_of(item));
    return hash;
}

/** What an item is known by in each version: its key, else its id or name, else its value. */
static const char *identity_of(bl_arena *arena, const bl_json_value *item) {
    const bl_json_value *id = bl_json_member(item, "id"), *name = id ? id : bl_json_member(item, "name");
    return item->key ? item->key : bl_arena_print(arena, "%llx", (unsigned long long)hash_of(name ? name : item));
}

/** The container's items by identity. Those that share one are told apart by their order. */
static bl_table index_items(bl_arena *arena, const bl_json_value *container, const char **identities) {
    bl_table items = {.arena = arena}, newest = {.arena = arena};
    BL_JSON_EACH (item, container) {
        const char *shared = identity_of(arena, item), *before = bl_table_get(&newest, shared);
        const char *own =
            before ? bl_arena_print(arena, "\1%llx", (unsigned long long)bl_hash_bytes(0, before, strlen(before)))
                   : shared;
        bl_table_put(&newest, shared, own);
        bl_table_put(&items, own, item);
        if (identities)
            identities[item->index] = own;
    }
    return items;
}

static void keep_new(merging *m, bl_span other, bl_span base) {
    if (other.size && !says_the_same(other, base)) {
        add(m, trimmed(other));
        bl_buffer_add(m->out, m->line_end);
    }
}

/** A new comment on an item that the merge has no counterpart of is kept all the same, where the output has got to. */
static void keep_strays(merging *m, const bl_json_value *item, const bl_json_value *before) {
    const bl_json *other = m->versions[OTHER], *base = m->versions[BASE];
    bl_gap none = {0};
    keep_new(m, bl_gap_before(other, item).remarks, (before ? bl_gap_before(base, before) : none).remarks);
    if (bl_json_is(item, BL_JSON_OBJECT | BL_JSON_ARRAY)) {
        bool was_alike = before && before->type == item->type;
        const char **identities = bl_arena_take(m->arena, (size_t)bl_json_count(item), sizeof *identities);
        bl_table earlier = index_items(m->arena, was_alike ? before : NULL, NULL);
        index_items(m->arena, item, identities);
        keep_new(m, bl_gap_opening(other, item).note, (was_alike ? bl_gap_opening(base, before) : none).note);
        BL_JSON_EACH (inner, m->arena->failed ? NULL : item)
            keep_strays(m, inner, bl_table_get(&earlier, identities[inner->index]));
        keep_new(m, bl_gap_closing(other, item).remarks, (was_alike ? bl_gap_closing(base, before) : none).remarks);
    }
    keep_new(m, bl_gap_after(other, item).note, (before ? bl_gap_after(base, before) : none).note);
}

static void merge_item(merging *m, counterparts items);

/** An item of a list that was edited and has no name is the one in its place, if the list kept its length. */
static const bl_json_value *in_same_place(const bl_json_value *item, const bl_json_value *candidate,
                                          const bl_table *merged, const char *const *identities) {
    bool is_free = candidate && !item->key && bl_json_count(candidate->parent) == bl_json_count(item->parent) &&
                   !bl_table_get(merged, identities[candidate->index]);
    return is_free ? candidate : NULL;
}

static void merge_container(merging *m, counterparts containers) {
    bl_table items[VERSIONS];
    const char **identities[VERSIONS];
    for (int i = 0; i < VERSIONS; i++) {
        identities[i] = bl_arena_take(m->arena, (size_t)bl_json_count(containers.in[i]), sizeof *identities[i]);
        items[i] = index_items(m->arena, containers.in[i], identities[i]);
    }
    bool *is_met = bl_arena_take(m->arena, (size_t)bl_json_count(containers.in[OTHER]) + 1, sizeof *is_met);
    if (m->arena->failed)
        return;
    merge_gap(m, containers, bl_gap_opening, merge_note);
    counterparts level = {{NULL, bl_json_first(containers.in[BASE]), containers.in[OTHER]->first}};
    BL_JSON_EACH (item, containers.in[MERGED]) {
        counterparts found = {{item}};
        for (int i = BASE; i < VERSIONS; i++) {
            found.in[i] = bl_table_get(&items[i], identities[MERGED][item->index]);
            if (!found.in[i])
                found.in[i] = in_same_place(item, level.in[i], &items[MERGED], identities[i]);
            level.in[i] = level.in[i] ? level.in[i]->next : NULL;
        }
        if (found.in[OTHER]) {
            is_met[found.in[OTHER]->index] = true;
            merge_item(m, found);
        }
    }
    copy_up_to(m, bl_gap_closing(m->versions[MERGED], containers.in[MERGED]).remarks.start);
    BL_JSON_EACH (item, containers.in[OTHER])
        if (!is_met[item->index])
            keep_strays(m, item, bl_table_get(&items[BASE], identities[OTHER][item->index]));
    merge_gap(m, containers, bl_gap_closing, merge_remarks);
}

static void merge_item(merging *m, counterparts items) {
    merge_gap(m, items, bl_gap_before, merge_remarks);
    bl_json_type type = items.in[MERGED]->type;
    if (items.in[OTHER]->type == type && bl_json_is(items.in[OTHER], BL_JSON_OBJECT | BL_JSON_ARRAY))
        merge_container(m,
                        (counterparts){{items.in[MERGED], bl_json_is(items.in[BASE], (int)type) ? items.in[BASE] : NULL,
                                        items.in[OTHER]}});
    merge_gap(m, items, bl_gap_after, merge_note);
}

void bl_comments_merge(const bl_json *merged, const bl_json *base, const bl_json *other, bl_buffer *out) {
    bl_arena scratch = {.allocator = merged->arena->allocator};
    const char *line_end = memchr(merged->text, '\r', merged->size) ? "\r\n" : "\n";
    merging m = {{merged, base, other}, &scratch, out, merged->text, line_end};
    counterparts roots = {{merged->root, base->root, other->root}};
    merge_item(&m, roots);
    merge_gap(&m, roots, bl_gap_after, merge_remarks);
    copy_up_to(&m, merged->text + merged->size);
    out->failed |= scratch.failed;
    bl_arena_free(&scratch);
}
