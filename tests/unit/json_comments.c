/* Comments through patches and merges, on random texts whose every comment is different. */
#include "data/merge/merge.h"
#include "support/unit.h"
#include "json/patch.h"

#include <string.h>

enum { ROWS = 4, FIELDS = 3, ROUNDS = 2000 };

/** An arsenal. Each row and each field has a comment above it and one after it, and 0 is none. */
typedef struct sheet {
    int values[ROWS][FIELDS]; /**< 0 for a field that is left out. */
    int comments[ROWS][FIELDS + 1][2];
    bool has_row[ROWS];
} sheet;

static const char *const field_names[] = {"weaponSpeed", "damage", "health"};

static void add_comment(bl_buffer *out, int comment, const char *before, const char *after) {
    if (comment)
        bl_buffer_print(out, comment % 2 ? "%s// c%d.%s" : "%s/* c%d. */%s", before, comment, after);
}

/** `style` has a bit for commas, one for trailing commas and one for quotes. */
static const char *text_of_sheet(const sheet *s, int style) {
    const char *comma = style & 1 ? "," : "", *quote = style & 4 ? "\"" : "";
    bl_buffer out = {0};
    bl_buffer_add(&out, "{\n");
    for (int row = 0; row < ROWS; row++) {
        if (!s->has_row[row])
            continue;
        add_comment(&out, s->comments[row][FIELDS][0], "  ", "\n");
        bl_buffer_print(&out, "  %sW%d%s: {\n", quote, row, quote);
        for (int field = 0; field < FIELDS; field++) {
            if (!s->values[row][field])
                continue;
            add_comment(&out, s->comments[row][field][0], "    ", "\n");
            bl_buffer_print(&out, "    %s%s%s: %d%s", quote, field_names[field], quote, s->values[row][field], comma);
            add_comment(&out, s->comments[row][field][1], " ", "");
            bl_buffer_add(&out, "\n");
        }
        bl_buffer_print(&out, "    slotType: melee%s\n  }%s", style & 2 ? comma : "", comma);
        add_comment(&out, s->comments[row][FIELDS][1], " ", "");
        bl_buffer_add(&out, "\n");
    }
    bl_buffer_add(&out, "}\n");
    return take_text(&out);
}

static sheet random_sheet(uint64_t *seed, int *next) {
    sheet s = {0};
    for (int row = 0; row < ROWS; row++) {
        s.has_row[row] = row < 2 || choose(seed, 4);
        for (int field = 0; field <= FIELDS; field++) {
            if (field < FIELDS)
                s.values[row][field] = !field || choose(seed, 3) ? ++*next : 0;
            for (int side = 0; side < 2; side++)
                s.comments[row][field][side] = choose(seed, 3) ? 0 : ++*next;
        }
    }
    return s;
}

static bool has_comment(const char *text, int comment) {
    return strstr(text, text_of(" c%d.", comment)) != NULL;
}

/** The text has the sheet's values and all of its comments, and no comment that is gone from `before`. */
static void assert_holds(const char *text, const sheet *expected, const sheet *before) {
    bl_arena arena = {0};
    bl_json json = {&arena, .syntax = &bl_libgdx_json};
    if (!bl_json_read(&json, text, strlen(text), 0))
        fail_msg("This can't be read:\n%s", text);
    for (int row = 0; row < ROWS; row++) {
        const bl_json_value *weapon = bl_json_member(json.root, text_of("W%d", row));
        assert_int_equal(weapon != NULL, expected->has_row[row]);
        for (int field = 0; field <= FIELDS; field++) {
            bool is_there = weapon && (field == FIELDS || expected->values[row][field]);
            if (weapon && field < FIELDS)
                assert_int_equal((int)bl_json_number(weapon, field_names[field], 0), expected->values[row][field]);
            for (int side = 0; side < 2; side++) {
                int kept = is_there ? expected->comments[row][field][side] : 0,
                    old = before->comments[row][field][side];
                if ((kept && !has_comment(text, kept)) || (old && old != kept && has_comment(text, old)))
                    fail_msg("c%d should be there, and c%d should not:\n%s", kept, old, text);
            }
        }
    }
    bl_arena_free(&arena);
}

static void a_patch_keeps_the_comments_of_what_stays(void **state) {
    (void)state;
    for (uint64_t round = 1; round <= ROUNDS; round++) {
        uint64_t seed = round;
        int next = 0, row = choose(&seed, 2), field = 1 + choose(&seed, 2), gone = 2 + choose(&seed, 2);
        sheet before = random_sheet(&seed, &next), after = before;
        if (!before.values[row][field])
            memset(after.comments[row][field], 0, sizeof after.comments[row][field]);
        after.values[row][field] = choose(&seed, 2) ? ++next : 0;
        after.has_row[gone] = false;
        const char *text = text_of_sheet(&before, choose(&seed, 8));
        const char *change = text_of("{\"W%d\": {\"%s\": %s}, \"W%d\": null}", row, field_names[field],
                                     after.values[row][field] ? text_of("%d", next) : "null", gone);
        bl_arena arena = {0};
        bl_json document = {&arena, .syntax = &bl_libgdx_json}, patch = {&arena};
        bl_buffer out = {0};
        assert_true(bl_json_read(&document, text, strlen(text), 0) && bl_json_read(&patch, change, strlen(change), 0));
        assert_int_equal(bl_patch_apply(&document, &patch, BL_MERGE_PATCH, NULL, &out), BL_PATCH_APPLIED);
        assert_holds(take_text(&out), &after, &before);
        bl_arena_free(&arena);
    }
}

/** Changes one row of a side, and of the result. */
static void edit_row(uint64_t *seed, int *next, int row, sheet *side, sheet *both) {
    int field = choose(seed, FIELDS + 1), place = choose(seed, 2);
    bool was_there = side->has_row[row] && (field == FIELDS || side->values[row][field]);
    side->has_row[row] = true;
    if (field < FIELDS && (!was_there || choose(seed, 2)))
        side->values[row][field] = ++*next;
    side->comments[row][field][place] = choose(seed, 3) ? ++*next : 0;
    both->has_row[row] = true;
    memcpy(both->values[row], side->values[row], sizeof side->values[row]);
    memcpy(both->comments[row], side->comments[row], sizeof side->comments[row]);
}

static void a_merge_keeps_what_each_side_did_to_comments(void **state) {
    (void)state;
    for (uint64_t round = 1; round <= ROUNDS; round++) {
        uint64_t seed = round;
        int next = 0, style = choose(&seed, 8);
        sheet base = random_sheet(&seed, &next), sides[2] = {base, base}, both = base;
        for (int row = 0; row < ROWS; row++)
            edit_row(&seed, &next, row, &sides[((uint64_t)row + round) % 2], &both);
        const char *texts[] = {text_of_sheet(&base, style), text_of_sheet(&sides[0], style),
                               text_of_sheet(&sides[1], style)};
        bl_version versions[3];
        for (int i = 0; i < 3; i++)
            versions[i] = (bl_version){texts[i], strlen(texts[i])};
        bl_arena arena = {0};
        bl_merge merge;
        assert_true(bl_merge_versions(&arena, versions[0], versions[1], versions[2],
                                      &(bl_merge_options){"weapons.json"}, &merge));
        assert_int_equal(merge.conflict_count, 0);
        assert_holds(text_of("%.*s", (int)merge.result.size, merge.result.bytes), &both, &base);
        bl_arena_free(&arena);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_patch_keeps_the_comments_of_what_stays),
        cmocka_unit_test(a_merge_keeps_what_each_side_did_to_comments),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
