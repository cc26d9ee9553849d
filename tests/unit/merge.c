/* Merges and diffs of each kind, case by case. */
#include "data/merge/diff.h"
#include "support/allocator.h"
#include "support/documents.h"

static const char weapon[] = "{\r\n"
                             "\t'id': 'sword',\r\n"
                             "\t'postures': [\r\n"
                             "\t\t{'id': 'ready', 'name': 'Ready', 'transform': {'offsetX': 0.10, 'rotationZ': 0}},\r\n"
                             "\t\t{'id': 'aim', 'name': 'Aim', 'transform': {'offsetX': 1e0}},\r\n"
                             "\t\t{'id': 'back', 'name': 'Back'}\r\n"
                             "\t],\r\n"
                             "\t'custom': 9007199254740993\r\n"
                             "}\r\n";

#define STATE(name, more) "{'type': 'empty', 'name': '" name "'" more "}"
#define MACHINE(states) "{'root': {'type': 'stateMachine', 'children': [" states "]}}"
#define PLAY(cues) "{'actors': [{'id': 'al'}], 'timeline': [" cues "]}"
#define CUE(start, clip, more) "{'action': 'animate', 'actor': 'al', 'start': " #start ", 'clip': '" clip "'" more "}"

static bl_version version_of(const char *text) {
    return (bl_version){text ? quoted(text) : NULL, text ? strlen(text) : 0};
}

static bl_merge merged_with(bl_merge_options options, const char *base, const char *mine, const char *theirs) {
    bl_merge merge;
    assert_true(bl_merge_versions(scratch(), version_of(base), version_of(mine), version_of(theirs), &options, &merge));
    return merge;
}

static bl_merge merged(const char *path, const char *base, const char *mine, const char *theirs) {
    return merged_with((bl_merge_options){path}, base, mine, theirs);
}

static void assert_clean(bl_merge merge, const char *expected) {
    if (merge.conflict_count)
        fail_msg("%s", merge.conflicts[0].message);
    assert_string_equal(merge.result.bytes, quoted(expected));
}

static const bl_conflict *one_conflict(bl_merge merge, const char *reason, const char *label) {
    assert_int_equal(merge.conflict_count, 1);
    assert_string_equal(merge.conflicts->reason, reason);
    assert_string_equal(merge.conflicts->label, label);
    return merge.conflicts;
}

TEST(keeps_both_edits_and_every_other_byte) {
    const char *mine = replaced(weapon, "'rotationZ': 0", "'rotationZ': 35.0");
    assert_clean(merged("a.smweapon", weapon, mine, replaced(weapon, "0.10", "0.250")),
                 replaced(mine, "0.10", "0.250"));
    mine = replaced(weapon, "740993", "740992");
    assert_clean(merged("a.smweapon", weapon, mine, replaced(weapon, "0.10", "1")), replaced(mine, "0.10", "1"));
}

TEST(follows_a_posture_that_was_moved_or_renamed) {
    const char *theirs =
        replaced(weapon, "\t\t{'id': 'ready'", "\t\t{'id': 'new', 'name': 'New'},\r\n\t\t{'id': 'held'");
    assert_clean(merged("a.smweapon", weapon, replaced(weapon, "0.10", "7"), theirs), replaced(theirs, "0.10", "7"));
}

TEST(gives_both_values_of_a_clash_and_settles_it) {
    const char *mine = replaced(replaced(weapon, "Z': 0", "Z': 35"), "1e0", "2"),
               *theirs = replaced(weapon, "Z': 0", "Z': 20");
    bl_merge merge = merged("a.smweapon", weapon, mine, theirs);
    const bl_conflict *conflict = one_conflict(merge, "changed", "posture ready: rotationZ");
    assert_string_equal(conflict->pointer, "/postures/0/transform/rotationZ");
    assert_string_equal(text_of("%s %s %s", conflict->base, conflict->mine, conflict->theirs), "0 35 20");
    assert_string_equal(merge.result.bytes, quoted(replaced(theirs, "1e0", "2")));

    bl_merge_options options = {"a.smweapon", .resolve = text_of("0:theirs,%s:mine", conflict->id),
                                .prefer = BL_THEIRS};
    assert_clean(merged_with(options, weapon, mine, theirs), mine);
    options.prefer = BL_NEITHER_SIDE;
    one_conflict(merged_with(options, weapon, mine, replaced(weapon, "Z': 0", "Z': 21")), "changed", conflict->label);
    assert_true(bl_resolve_is_valid(options.resolve));
    assert_false(bl_resolve_is_valid("abc") || bl_resolve_is_valid("abc:ours") || bl_resolve_is_valid(":mine"));
}

TEST(lets_two_people_each_add_a_state) {
    assert_clean(merged("a.graph", MACHINE(STATE("A", "")), MACHINE(STATE("A", "") ", " STATE("Mine", "")),
                        MACHINE(STATE("A", "") ", " STATE("Theirs", ""))),
                 MACHINE(STATE("A", "") ", " STATE("Theirs", "") ", " STATE("Mine", "")));
}

TEST(knows_a_node_by_its_id_before_its_name) {
    const char *base = MACHINE(STATE("A", ", 'id': 'x'") ", " STATE("B", ", 'id': 'y'"));
    const char *swapped = MACHINE(STATE("B", ", 'id': 'x'") ", " STATE("A", ", 'id': 'y'"));
    const char *edited = replaced(base, "'x'", "'x', 'interrupt': true");
    assert_clean(merged("a.graph", base, edited, swapped), replaced(swapped, "'x'", "'x', 'interrupt': true"));
    one_conflict(merged("a.graph", base, edited, replaced(base, "'x'", "'z'")), "deleted", "node A");
    assert_clean(merged("a.graph", MACHINE(STATE("A", "")), MACHINE(STATE("A", ", 'id': 'x', 'interrupt': true")),
                        MACHINE(STATE("A", ", 'id': 'y'"))),
                 MACHINE(STATE("A", ", 'id': 'y', 'interrupt': true")));
}

TEST(never_clashes_over_a_place_on_the_canvas) {
    const char *base = MACHINE(STATE("A", "") ", " STATE("B", ", 'editor': {'at': [1, 1], 'note': 'old'}"));
    const char *moved = replaced(base, "[1, 1]", "[2, 2]"), *deleted = MACHINE(STATE("A", ""));
    assert_clean(merged("a.graph", base, moved, replaced(base, "[1, 1]", "[3, 3]")), moved);
    assert_clean(merged("a.graph", base, moved, deleted), deleted);
    assert_clean(merged("a.graph", base, deleted, moved), deleted);
    one_conflict(merged("a.graph", base, replaced(base, "old", "a"), replaced(base, "old", "b")), "changed",
                 "node B: editor.note");
}

TEST(calls_an_invalid_result_a_conflict) {
    const char *base = MACHINE(STATE("A", "") ", " STATE("B", "")), *theirs = MACHINE(STATE("A", ""));
    const char *mine = replaced(base, "'A'", "'A', 'transitions': [{'to': 'B'}]");
    bl_merge merge = merged("a.graph", base, mine, theirs);
    assert_contains(one_conflict(merge, "invalid", "a.graph")->message, "\"B\"");
    assert_string_equal(merge.result.bytes, quoted(theirs));
}

TEST(knows_a_model_by_its_id) {
    const char *base = "{'1': {'shape': 'sphere', 'mass': 1}, '2': {'mass': 1}}";
    const char *mine = replaced(base, "'sphere'", "'sphere', 'radius': 2");
    assert_clean(merged("m.json", base, mine, replaced(base, "1}}", "5}}")), replaced(mine, "1}}", "5}}"));
    one_conflict(merged("m.json", base, mine, "{'2': {'mass': 1}}"), "deleted", "model 1");
}

TEST(takes_one_sides_order_and_clashes_over_two) {
    const char *base = MACHINE(STATE("A", "") ", " STATE("B", "") ", " STATE("C", ""));
    const char *mine = MACHINE(STATE("C", "") ", " STATE("A", "") ", " STATE("B", ""));
    assert_clean(merged("a.graph", base, mine, replaced(base, "'B'", "'B', 'interrupt': true")),
                 replaced(mine, "'B'", "'B', 'interrupt': true"));
    bl_merge merge = merged("a.graph", base, mine, MACHINE(STATE("B", "") ", " STATE("A", "") ", " STATE("C", "")));
    assert_string_equal(one_conflict(merge, "order", "root.children")->mine, quoted("['C','A','B']"));
}

TEST(knows_a_cue_that_was_moved_in_time) {
    const char *base = PLAY(CUE(1, "wave", "") ", " CUE(2, "bow", ""));
    assert_clean(merged("p.json", base, PLAY(CUE(2, "bow", "") ", " CUE(5, "wave", ", 'duration': 2")),
                        PLAY(CUE(1, "wave", ", 'loop': true") ", " CUE(2, "bow", ""))),
                 PLAY(CUE(2, "bow", "") ", " CUE(5, "wave", ", 'loop': true, 'duration': 2")));
    one_conflict(merged("p.json", base, replaced(base, "1,", "3,"), replaced(base, "1,", "4,")), "changed",
                 "cue animate al 3: start");
}

#define LINE(start, text, more) "{'action': 'speak', 'actor': 'al', 'start': " #start ", 'text': '" text "'" more "}"
#define THREE(item, a, b, c, second) PLAY(item(a, "x", "") ", " item(b, "y", second) ", " item(c, "z", ""))
#define WAVE(start, unused, more) CUE(start, "wave", more)

TEST(follows_lines_that_were_shifted_onto_each_others_times) {
    const char *base = THREE(LINE, 0, 2, 4, ""), *shifted = THREE(LINE, 2, 4, 6, "");
    const char *longer = THREE(LINE, 0, 2, 4, ", 'duration': 1.5"), *both = THREE(LINE, 2, 4, 6, ", 'duration': 1.5");
    assert_clean(merged("p.json", base, shifted, longer), both);
    assert_clean(merged("p.json", base, longer, shifted), both);
}

TEST(follows_a_line_that_was_corrected_but_not_one_that_was_replaced) {
    const char *base = PLAY(LINE(1, "Open teh gate number 1", "")), *later = replaced(base, "1,", "5,");
    assert_clean(merged("p.json", base, replaced(base, "teh", "the"), later), replaced(later, "teh", "the"));
    assert_clean(merged("p.json", base, replaced(base, "Open", "I say it again, and louder: Open"), later),
                 replaced(later, "Open", "I say it again, and louder: Open"));
    one_conflict(merged("p.json", base, replaced(base, "number 1", "number 4"), later), "changed", "cue speak al 1");
    one_conflict(merged("p.json", base, replaced(base, "teh gate number 1", "fire"), later), "changed",
                 "cue speak al 1");
}

TEST(tells_cues_of_one_clip_apart_only_when_times_and_order_agree) {
    const char *base = THREE(WAVE, 0, 2, 4, ""), *longer = THREE(WAVE, 0, 2, 4, ", 'duration': 1");
    assert_clean(merged("p.json", base, THREE(WAVE, 1, 3, 5, ""), longer), THREE(WAVE, 1, 3, 5, ", 'duration': 1"));
    assert_clean(merged("p.json", base, THREE(WAVE, 0, 3, 4, ""), longer), THREE(WAVE, 0, 3, 4, ", 'duration': 1"));
    assert_contains(
        one_conflict(merged("p.json", base, THREE(WAVE, 2, 4, 6, ""), longer), "changed", "cue animate al 2")->message,
        "is changed in their version, and may have been moved, renamed or replaced in yours");
}

TEST(follows_a_cue_with_no_name_that_keeps_its_time_or_its_numbers) {
    const char *base = PLAY("{'action': 'move', 'actor': 'al', 'start': 1, 'duration': 2, 'to': {'x': 3}}, "
                            "{'action': 'turn', 'actor': 'al', 'start': 4, 'duration': 5, 'heading': 90}");
    const char *mine = replaced(replaced(base, "3}", "30}"), "4,", "40,");
    const char *theirs = replaced(replaced(base, "1,", "10,"), "90", "180");
    assert_clean(merged("p.json", base, mine, theirs), replaced(replaced(mine, "1,", "10,"), "90", "180"));
}

TEST(does_not_take_a_new_item_for_the_one_it_replaced) {
    const char *base = "{'root': {'type': 'empty', 'events': [{'name': 'step', 'time': 0.25}]}}";
    const char *replacement = replaced(base, "step", "land");
    one_conflict(merged("a.graph", base, replacement, replaced(base, "0.25", "0.5")), "changed", "event land");
    one_conflict(merged("a.graph", base, replacement, "{'root': {'type': 'empty', 'events': []}}"), "deleted",
                 "event land");
    base = PLAY(CUE(1, "wave", ""));
    one_conflict(merged("p.json", base, PLAY(CUE(1, "bow", "")), PLAY(CUE(3, "wave", ""))), "changed",
                 "cue animate al 1");
}

#define PLAYS(name, slot, more) "{'type': 'simple', 'name': '" name "', 'animations': [{'slot': '" slot "'}]" more "}"

TEST(follows_a_rename_unless_a_new_item_has_taken_the_name) {
    const char *base = MACHINE(PLAYS("walk", "w", "")), *once = MACHINE(PLAYS("walk", "w", ", 'loop': false"));
    assert_clean(merged("a.graph", base, MACHINE(PLAYS("stroll", "w", "")), once),
                 MACHINE(PLAYS("stroll", "w", ", 'loop': false")));
    one_conflict(merged("a.graph", base, MACHINE(PLAYS("stroll", "w", "") ", " PLAYS("walk", "v", "")), once),
                 "changed", "node walk");
    one_conflict(merged("m.json", "{'1': {'mass': 5}, '2': {'mass': 1}}", "{'3': {'mass': 5}, '2': {'mass': 1}}",
                        "{'2': {'mass': 1}}"),
                 "deleted", "model 3");
}

#define GROUP(name, more) "{'type': 'stateMachine', 'name': '" name "', 'children': [" STATE(name "1", "") more "]}"

TEST(clashes_over_a_node_that_one_side_moves_and_the_other_deletes_or_moves_elsewhere) {
    const char *base = MACHINE(GROUP("A", ", " STATE("X", "")) ", " GROUP("B", "") ", " GROUP("C", ""));
    const char *in_b = MACHINE(GROUP("A", "") ", " GROUP("B", ", " STATE("X", "")) ", " GROUP("C", ""));
    const char *in_c = MACHINE(GROUP("A", "") ", " GROUP("B", "") ", " GROUP("C", ", " STATE("X", "")));
    const char *gone = MACHINE(GROUP("A", "") ", " GROUP("B", "") ", " GROUP("C", ""));
    assert_contains(one_conflict(merged("a.graph", base, in_b, gone), "invalid", "a.graph")->message, "deleted it");
    one_conflict(merged("a.graph", base, gone, in_b), "invalid", "a.graph");
    assert_contains(one_conflict(merged("a.graph", base, in_b, in_c), "invalid", "a.graph")->message, "elsewhere");
    assert_clean(merged("a.graph", base, in_b, replaced(base, "C1", "C2")), replaced(in_b, "C1", "C2"));
    assert_clean(merged("a.graph", base, replaced(base, "'A'", "'D'"), gone), replaced(gone, "'A'", "'D'"));
}

TEST(does_not_mix_two_items_that_were_added_under_one_name) {
    one_conflict(merged("a.graph", MACHINE(STATE("A", "")), MACHINE(STATE("A", "") ", " PLAYS("new", "jump", "")),
                        MACHINE(STATE("A", "") ", " PLAYS("new", "swim", ""))),
                 "changed", "node new");
}

TEST(clashes_over_a_name_that_one_side_removes_and_the_other_uses) {
    static const struct {
        const char *path, *base, *item, *before, *use, *name;
    } rows[] = {
        {"a.smweapon", "{'id': 'w', 'postures': [{'id': 'a', 'name': 'A'}, {'id': 'b', 'name': 'B'}]}",
         ", {'id': 'b', 'name': 'B'}", "'postures'", "'defaultPostureId': 'b', ", "b"},
        {"a.graph", "{'slots': ['a', 'b'], 'sets': [{'animations': {'a': 'x'}}], 'root': " PLAYS("r", "a", "") "}",
         ", 'b'", "'a': 'x'", "'b': 'y', ", "b"},
        {"a.graph", "{'sets': [{'animations': {'a': 'x', 'b': 'y'}}], 'root': " PLAYS("r", "a", "") "}", ", 'b': 'y'",
         "{'slot'", "{'slot': 'b'}, ", "b"},
        {"a.graph",
         "{'inputs': [{'name': 'a'}, {'name': 'b'}], 'root': {'type': 'stateMachine', 'children': [" STATE("A",
                                                                                                           "") "]}}",
         ", {'name': 'b'}", "'type': 'empty'", "'condition': 'b > 1', ", "b"},
        {"a.graph",
         "{'masks': [{'name': 'b', 'bones': ['x']}], 'root': {'type': 'layers', 'children': [" STATE(
             "A", "") ", " PLAYS("B", "s", "") "]}}",
         "{'name': 'b', 'bones': ['x']}", "'type': 'simple'", "'mask': 'b', ", "b"},
        {"p.json", "{'actors': [{'id': 'al'}, {'id': 'bo'}], 'timeline': [" CUE(1, "wave", "") "]}", ", {'id': 'bo'}",
         "{'action'", "{'action': 'stop', 'actor': 'bo'}, ", "bo"},
        {"w.backlot.json", "{'upgrades': [{'weapon': 'A'}, {'weapon': 'B'}]}", ", {'weapon': 'B'}", "'weapon': 'A'",
         "'after': 'B', ", "B"},
        {"m.backlot.json",
         "{'surfaces': {'OAK': 'Wood', 'TIN': 'Metal'}, 'catalogue': {'1': {'spheres': [{'radius': 1}]}}}",
         ", 'TIN': 'Metal'", "'radius'", "'surface': 'TIN', ", "TIN"},
    };
    EACH (row, rows) {
        const char *without = replaced(row->base, row->item, "");
        const char *using = replaced(row->base, row->before, text_of("%s%s", row->use, row->before));
        assert_contains(one_conflict(merged(row->path, row->base, without, using), "invalid", row->path)->message,
                        text_of("\"%s\"", row->name));
        one_conflict(merged(row->path, row->base, using, without), "invalid", row->path);
    }
    const char *dangling = replaced(weapon, "'postures'", "'defaultPostureId': 'later', 'postures'");
    assert_clean(merged("a.smweapon", weapon, dangling, replaced(weapon, "0.10", "7")),
                 replaced(replaced(dangling, "0.10", "7"), ", 'postures'", ",\r\n\t'postures'"));
}

TEST(takes_a_list_of_numbers_as_one_value_unless_they_are_axes) {
    one_conflict(merged("x.json", "{'q': [0, 0, 0, 1]}", "{'q': [1, 0, 0, 0]}", "{'q': [0, 1, 0, 0]}"), "changed", "q");
    one_conflict(merged("x.json", "{'q': [false, false]}", "{'q': [true, false]}", "{'q': [false, true]}"), "changed",
                 "q");
    one_conflict(merged("x.json", "{'q': {'x': 0, 'y': 0, 'z': 0, 'w': 1}}", "{'q': {'x': 1, 'y': 0, 'z': 0, 'w': 0}}",
                        "{'q': {'x': 0, 'y': 1, 'z': 0, 'w': 0}}"),
                 "changed", "q");
    const char *box = "{'1': {'shape': 'box', 'mass': 9, 'size': [1, 2, 3]}}", *wide = replaced(box, "[1", "[5");
    assert_clean(merged("m.json", box, wide, replaced(box, "3]", "6]")), replaced(wide, "3]", "6]"));
}

TEST(merges_other_json_by_ids) {
    one_conflict(merged("x.json", "{'v': [1, 1]}", "{'v': [2, 1]}", "{'v': [1, 1, 2]}"), "changed", "v");
    one_conflict(merged("x.json", "[{'a': 1}]", "[{'a': 2}]", "[{'a': 3}]"), "changed", "[0]");
    assert_clean(merged("m.backlot.json", "{'t': [{'name': 'a', 'n': 1, 'm': 1}]}",
                        "{'t': [{'name': 'a', 'n': 2, 'm': 2}]}",
                        "{'t': [{'name': 'b'}, {'name': 'a', 'n': 1, 'm': 1, 'k': 1}]}"),
                 "{'t': [{'name': 'b'}, {'name': 'a', 'n': 2, 'm': 2, 'k': 1}]}");
    assert_clean(merged("x.json", NULL, "{'a': 1}", "{'b': 2}"), "{'b': 2, 'a': 1}");
}

TEST(merges_a_legacy_weapon_with_one_that_was_converted) {
    const char *base = "{'id': 'w', 'attachmentTransform': {'offsetX': 1, 'offsetY': 2}}";
    const char *mine = replaced(base, "X': 1", "X': 5"), *theirs = replaced(base, "Y': 2", "Y': 6");
    assert_clean(merged("w.smweapon", base, mine, theirs), replaced(mine, "Y': 2", "Y': 6"));
    const char *converted = read_as("weapons", theirs)->current_text;
    assert_clean(merged("w.smweapon", base, mine, converted), replaced(converted, "X\": 1", "X\": 5"));
}

TEST(takes_other_files_only_whole) {
    one_conflict(merged("a.gltf", "{'a': 1}", "{'a': 2}", "{'a': 1, 'b': 1}"), "unmergeable", "a.gltf");
    one_conflict(merged("a.json", "{}", "{", "{'b': 1}"), "unmergeable", "a.json");
    one_conflict(merged("a.json", "{}", NULL, "{'b': 1}"), "deleted", "a.json");
    assert_false(bl_version_exists(merged("a.png", "x", NULL, "x").result));
    assert_clean(merged_with((bl_merge_options){"a.png", .prefer = BL_MINE}, "x", "y", "z"), "y");
}

static const char *told(const char *path, const char *older, const char *newer) {
    bl_diff diff;
    assert_true(bl_diff_versions(scratch(), version_of(older), version_of(newer), &(bl_merge_options){path}, &diff));
    const char *text = diff.summary;
    for (int i = 0; i < diff.count; i++)
        text = text_of("%s; %s", text, diff.differences[i].text);
    return text;
}

TEST(says_what_differs) {
    assert_string_equal(told("a.smweapon", weapon, replaced(weapon, "Z': 0", "Z': 35")),
                        "1 change; posture ready: rotationZ 0 → 35");
    assert_string_equal(told("a.smweapon", weapon, replaced(weapon, "'back', 'name': 'Back'", "'x', 'name': 'X'")),
                        "2 changes; posture back removed; posture x added");
    assert_string_equal(told("a.smweapon", weapon, replaced(weapon, "1e0", " 1.0")), "layout only");
    assert_string_equal(told("a.graph", MACHINE(STATE("A", "") ", " STATE("B", "")),
                             MACHINE(STATE("B", ", 'transitions': [{'to': 'A'}]") ", " STATE("A", ""))),
                        "2 changes; node B: transitions added; root.children reordered");
    assert_string_equal(
        told("a.graph", MACHINE(STATE("A", ", 'editor': {'x': 1}")), MACHINE(STATE("A", ", 'editor': {'x': 2}"))),
        "layout only; node A: editor.x 1 → 2");
    assert_string_equal(told("m.json", "{'7': {'mass': 1}}", "{'7': {'bounce': 0.5}}"),
                        "2 changes; model 7: mass removed, was 1; model 7: bounce added as 0.5");
    assert_string_equal(told("a.png", "ab", "abc"), "replaced, 2 → 3 bytes");
}

static bool merge_and_diff(bl_allocator allocator, const void *context) {
    const bl_version *v = context;
    bl_arena arena = {allocator};
    bl_merge_options options = {"a.smweapon"};
    bl_merge merge;
    bl_diff diff;
    bool succeeded = bl_merge_versions(&arena, v[0], v[1], v[2], &options, &merge) &&
                     bl_diff_versions(&arena, v[0], v[1], &options, &diff);
    bl_arena_free(&arena);
    return succeeded;
}

TEST(survives_each_failed_allocation) {
    const char *mine = replaced(replaced(weapon, "0.10", "1"), "'Back'}", "'Back'}, {'id': 'n', 'name': 'N'}");
    bl_version versions[] = {version_of(weapon), version_of(mine), version_of(replaced(weapon, "0.10", "2"))};
    fail_each_allocation(merge_and_diff, versions);
    versions[2] = version_of(replaced(weapon, "1e0", "2"));
    fail_each_allocation(merge_and_diff, versions);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(keeps_both_edits_and_every_other_byte),
        cmocka_unit_test(follows_a_posture_that_was_moved_or_renamed),
        cmocka_unit_test(gives_both_values_of_a_clash_and_settles_it),
        cmocka_unit_test(lets_two_people_each_add_a_state),
        cmocka_unit_test(knows_a_node_by_its_id_before_its_name),
        cmocka_unit_test(never_clashes_over_a_place_on_the_canvas),
        cmocka_unit_test(calls_an_invalid_result_a_conflict),
        cmocka_unit_test(knows_a_model_by_its_id),
        cmocka_unit_test(takes_one_sides_order_and_clashes_over_two),
        cmocka_unit_test(knows_a_cue_that_was_moved_in_time),
        cmocka_unit_test(follows_lines_that_were_shifted_onto_each_others_times),
        cmocka_unit_test(follows_a_line_that_was_corrected_but_not_one_that_was_replaced),
        cmocka_unit_test(tells_cues_of_one_clip_apart_only_when_times_and_order_agree),
        cmocka_unit_test(follows_a_cue_with_no_name_that_keeps_its_time_or_its_numbers),
        cmocka_unit_test(does_not_take_a_new_item_for_the_one_it_replaced),
        cmocka_unit_test(follows_a_rename_unless_a_new_item_has_taken_the_name),
        cmocka_unit_test(clashes_over_a_node_that_one_side_moves_and_the_other_deletes_or_moves_elsewhere),
        cmocka_unit_test(does_not_mix_two_items_that_were_added_under_one_name),
        cmocka_unit_test(clashes_over_a_name_that_one_side_removes_and_the_other_uses),
        cmocka_unit_test(takes_a_list_of_numbers_as_one_value_unless_they_are_axes),
        cmocka_unit_test(merges_other_json_by_ids),
        cmocka_unit_test(merges_a_legacy_weapon_with_one_that_was_converted),
        cmocka_unit_test(takes_other_files_only_whole),
        cmocka_unit_test(says_what_differs),
        cmocka_unit_test(survives_each_failed_allocation),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
