#include "data/merge/diff.h"

#include "data/documents/kind.h"
#include "data/merge/compare.h"
#include "data/merge/folding.h"
#include "json/writer.h"

#include <string.h>

#define ARROW "\xe2\x86\x92"

typedef struct differ {
    bl_comparison comparison;
    bl_diff *diff;
    int cosmetic_count;
} differ;

static bl_difference *add_difference(differ *d, const char *op, bl_value place) {
    bl_arena *arena = d->comparison.arena;
    bl_diff *diff = d->diff;
    bl_difference *all =
        diff->total++ < BL_MOST_DIFFERENCES ? bl_arena_grow(arena, diff->differences, diff->count, sizeof *all) : NULL;
    if (!all)
        return NULL;
    diff->differences = all;
    all[diff->count] = (bl_difference){op, bl_json_pointer(arena, place.node), bl_label_of(&d->comparison, place)};
    return &all[diff->count++];
}

static const char *words_for(bl_arena *arena, bl_value older, bl_value newer) {
    if (older.node && newer.node)
        return bl_arena_print(arena, "%s " ARROW " %s", bl_value_brief(arena, older), bl_value_brief(arena, newer));
    bl_value value = newer.node ? newer : older;
    if (bl_json_is(value.node, BL_JSON_OBJECT | BL_JSON_ARRAY) && !bl_value_is_vector(value))
        return newer.node ? "added" : "removed";
    return bl_arena_print(arena, newer.node ? "added as %s" : "removed, was %s", bl_value_brief(arena, value));
}

static void note_value(differ *d, bl_value older, bl_value newer) {
    bl_arena *arena = d->comparison.arena;
    bool is_cosmetic = bl_value_meaning(&d->comparison, older) == bl_value_meaning(&d->comparison, newer);
    d->cosmetic_count += is_cosmetic;
    bl_difference *difference = add_difference(d,
                                               !older.node  ? "add"
                                               : newer.node ? "change"
                                                            : "remove",
                                               newer.node ? newer : older);
    if (!difference)
        return;
    difference->text = bl_arena_print(arena, "%s%s%s", difference->label, *difference->label ? " " : "",
                                      words_for(arena, older, newer));
    difference->is_cosmetic = is_cosmetic;
    difference->before = bl_value_text(arena, older);
    difference->after = bl_value_text(arena, newer);
}

static void note_order(differ *d, bl_value older, bl_value newer) {
    bl_difference *difference = add_difference(d, "reorder", newer);
    if (!difference)
        return;
    difference->text =
        bl_arena_print(d->comparison.arena, "%s%sreordered", difference->label, *difference->label ? " " : "");
    difference->before = bl_item_names(&d->comparison, older);
    difference->after = bl_item_names(&d->comparison, newer);
}

static void compare(differ *d, bl_value older, bl_value newer) {
    if (bl_values_equal(older, newer))
        return;
    if (!older.node || !bl_json_is(older.node, BL_JSON_OBJECT | BL_JSON_ARRAY) ||
        !bl_json_is(newer.node, (int)older.node->type) || bl_value_is_vector(older) || bl_value_is_vector(newer)) {
        note_value(d, older, newer);
        return;
    }
    /* The pairs are needed only until this container has been compared. */
    bl_arena *arena = d->comparison.arena, scratch = {.allocator = arena->allocator};
    bl_items before = bl_items_of(&scratch, older), after = bl_items_of(&scratch, newer);
    d->comparison.arena = &scratch;
    bl_items_pair(&d->comparison, bl_rule_of(&d->comparison, newer.node), before, after);
    d->comparison.arena = arena;
    /* Two objects that were paired by position alone are shown as a removal and an addition. */
    for (int i = 0; i < after.count; i++)
        if (after.at[i].is_guess && bl_json_is(after.at[i].value.node, BL_JSON_OBJECT))
            after.at[i].partner = before.at[after.at[i].partner].partner = BL_UNPAIRED;
    for (int i = 0; i < before.count; i++)
        if (before.at[i].partner < 0)
            note_value(d, before.at[i].value, (bl_value){0});
    bool is_reordered = false;
    for (int i = 0, last = -1; i < after.count; i++) {
        int partner = after.at[i].partner;
        compare(d, partner < 0 ? (bl_value){0} : before.at[partner].value, after.at[i].value);
        is_reordered |= partner >= 0 && partner < last;
        last = partner < 0 ? last : partner;
    }
    if (is_reordered && bl_json_is(newer.node, BL_JSON_ARRAY))
        note_order(d, older, newer);
    arena->failed |= scratch.failed;
    bl_arena_free(&scratch);
}

static bl_reading read_nothing(bl_reader *reader) {
    (void)reader;
    return (bl_reading){0};
}

/** Puts the real text back under a tree that was read from a folded one. False when the two no longer line up. */
static bool unfold(const bl_parsed_version *parsed, bl_version real, bl_version folded) {
    const bl_document *document = parsed->document;
    if (real.bytes == folded.bytes || !parsed->root.node)
        return true;
    if (document->encoding || document->is_legacy || document->json.is_relaxed || document->json.size != real.size)
        return false;
    memcpy((char *)document->json.text, real.bytes, real.size);
    return true;
}

/** Reads the newer and the older version in as little memory as it can, and returns their rules. */
static const bl_merge_rule *parse(bl_arena *arena, bl_merge_options options, const bl_version versions[2],
                                  bl_parsed_version parsed[2], bl_kind *unchecked) {
    /* A diff needs no check of a document, which can take more than its tree. Converting a legacy form does. */
    if (options.kind && !options.kind->upgrade) {
        *unchecked = *options.kind;
        unchecked->read = read_nothing;
        options.kind = unchecked;
    }
    bl_arena scratch = {.allocator = arena->allocator};
    bl_version folded[2] = {bl_version_fold(&scratch, versions[0]), bl_version_fold(&scratch, versions[1])};
    const bl_kind *kind = bl_versions_parse(arena, &options, folded, parsed, 2);
    bool is_unfolded = unfold(&parsed[0], versions[0], folded[0]) && unfold(&parsed[1], versions[1], folded[1]);
    arena->failed |= scratch.failed;
    bl_arena_free(&scratch);
    if (!is_unfolded) {
        bl_versions_free(parsed, 2);
        kind = bl_versions_parse(arena, &options, versions, parsed, 2);
    }
    return bl_rules_for(options.path, kind);
}

bool bl_diff_versions(bl_arena *arena, bl_version older, bl_version newer, const bl_merge_options *options,
                      bl_diff *diff) {
    *diff = (bl_diff){bl_versions_equal(older, newer) ? "no change"
                      : !bl_version_exists(older)     ? "added"
                      : !bl_version_exists(newer)     ? "removed"
                                                      : NULL};
    if (diff->summary)
        return true;
    bl_parsed_version parsed[2];
    bl_kind unchecked; /* The parsed versions may point to it. */
    differ d = {{arena, parse(arena, *options, (bl_version[]){newer, older}, parsed, &unchecked)}, diff};
    if (parsed[0].root.node && parsed[1].root.node) {
        compare(&d, parsed[1].root, parsed[0].root);
        diff->summary = diff->total > d.cosmetic_count ? bl_counted(arena, diff->total, "change") : "layout only";
    } else {
        diff->summary = bl_arena_print(arena, "replaced, %zu " ARROW " %zu bytes", older.size, newer.size);
    }
    bl_versions_free(parsed, 2);
    return !arena->failed;
}

void bl_diff_write(bl_buffer *out, const bl_diff *diff) {
    bl_write_text(out, "summary", diff->summary);
    bl_write_array(out, "differences");
    for (int i = 0; i < diff->count; i++) {
        const bl_difference *difference = &diff->differences[i];
        bl_write_object(out, NULL);
        bl_write_text(out, "op", difference->op);
        bl_write_text(out, "pointer", difference->pointer);
        bl_write_text(out, "label", difference->label);
        bl_write_text(out, "text", difference->text);
        if (difference->is_cosmetic)
            bl_write_flag(out, "cosmetic", true);
        if (difference->before)
            bl_write_raw(out, "before", difference->before, strlen(difference->before));
        if (difference->after)
            bl_write_raw(out, "after", difference->after, strlen(difference->after));
        bl_write_object_end(out);
    }
    bl_write_array_end(out);
    bl_write_integer(out, "differenceCount", diff->total);
}
