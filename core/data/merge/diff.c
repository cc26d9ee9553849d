#include "data/merge/diff.h"

#include "data/documents/kind.h"
#include "data/merge/compare.h"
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
        !bl_json_is(newer.node, older.node->type) || bl_value_is_vector(older) || bl_value_is_vector(newer)) {
        note_value(d, older, newer);
        return;
    }
    bl_items before = bl_items_of(d->comparison.arena, older), after = bl_items_of(d->comparison.arena, newer);
    bl_items_pair(&d->comparison, bl_rule_of(&d->comparison, newer.node), before, after);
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
    const bl_kind *kind = bl_versions_parse(arena, options, (bl_version[]){newer, older}, parsed, 2);
    differ d = {{arena, bl_rules_for(options->path, kind)}, diff};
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
