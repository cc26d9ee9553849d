/* Seeded merges, against a model in which every item and field is known for certain. */
#include "data/merge/diff.h"
#include "support/unit.h"

#include <cjson/cJSON.h>
#include <stdlib.h>

enum { ITEMS = 8, FIELDS = 3, ROUNDS = 1500 };

/** A field of 0 is left out. */
typedef struct model {
    bool has[ITEMS];
    int fields[ITEMS][FIELDS];
    int order[ITEMS];
} model;

/** How a kind spells the model. `#` stands for an item's number, and `@` for its fields or the items. */
typedef struct spelling {
    const char *path, *frame, *item;
    const char *fields[FIELDS];
} spelling;

static const spelling spellings[] = {
    {"a.smweapon",
     "{'id': 'w', 'postures': [{'id': 'first', 'name': 'First'}@]}",
     "{'id': 'p#', 'name': 'P#', 'transform': {'scaleX': 1@}}",
     {"offsetX", "offsetY", "rotationZ"}},
    {"a.graph",
     "{'root': {'type': 'stateMachine', 'children': [{'type': 'empty', 'name': 'First'}@]}}",
     "{'type': 'empty', 'id': 'n#', 'name': 'N#'@}",
     {"a", "b", "c"}},
    {"play.json",
     "{'actors': [{'id': 'al'}], 'timeline': [{'action': 'stop', 'actor': 'al'}@]}",
     "{'action': 'animate', 'actor': 'al', 'start': #, 'clip': 'c#'@}",
     {"duration", "a", "b"}},
    {"models.json", "{'100': {'mass': 1}@}", "'#': {'name': 'M#'@}", {"mass", "friction", "drag"}},
    {"weapons.json",
     "{'first': {'slotType': 'melee'}@}",
     "'w#': {'name': 'W#', 'slotType': 'melee'@}",
     {"damage", "health", "ammoUse"}},
};

static void add_filled(bl_buffer *out, const char *pattern, int number, const char *inside) {
    for (; *pattern; pattern++) {
        if (*pattern == '#')
            bl_buffer_print(out, "%d", number);
        else if (*pattern == '@')
            bl_buffer_add(out, inside);
        else
            bl_buffer_add_byte(out, *pattern == '\'' ? '"' : *pattern);
    }
}

static bl_version spell(const spelling *s, const model *m, uint64_t *seed) {
    static const char *const spaces[] = {"", " ", "\n  ", "\r\n\t"}, *const endings[] = {"", "", ".0", "e0"};
    bl_buffer items = {0}, out = {0};
    for (int i = 0; i < ITEMS; i++) {
        int item = m->order[i];
        bl_buffer fields = {0};
        for (int f = 0; f < FIELDS; f++)
            if (m->fields[item][f]) {
                bl_buffer_print(&fields, ",%s\"%s\": %d", CHOOSE(seed, spaces), s->fields[f], m->fields[item][f]);
                bl_buffer_add(&fields, CHOOSE(seed, endings));
            }
        if (m->has[item]) {
            bl_buffer_print(&items, ",%s", CHOOSE(seed, spaces));
            add_filled(&items, s->item, item, bl_buffer_text(&fields));
        }
        bl_buffer_free(&fields);
    }
    add_filled(&out, s->frame, 0, take_text(&items));
    const char *text = take_text(&out);
    return (bl_version){text, strlen(text)};
}

static model random_model(uint64_t *seed) {
    model m;
    for (int i = 0; i < ITEMS; i++) {
        m.has[i] = choose(seed, 3);
        m.order[i] = i;
        for (int f = 0; f < FIELDS; f++)
            m.fields[i][f] = m.has[i] ? choose(seed, 3) : 0;
    }
    return m;
}

static model edited(model m, uint64_t *seed, bool may_reorder) {
    for (int edits = 1 + choose(seed, 4); edits > 0; edits--) {
        int item = choose(seed, ITEMS), other = choose(seed, ITEMS), what = choose(seed, 6);
        if (what == 0) {
            m.has[item] = !m.has[item];
        } else if (what == 1 && may_reorder) {
            int kept = m.order[item];
            m.order[item] = m.order[other];
            m.order[other] = kept;
        } else if (m.has[item]) {
            m.fields[item][choose(seed, FIELDS)] = choose(seed, 6);
        }
    }
    for (int i = 0; i < ITEMS; i++)
        if (!m.has[i])
            memset(m.fields[i], 0, sizeof m.fields[i]);
    return m;
}

/** Returns false for a true clash. */
static bool merge_models(const spelling *s, const model *base, const model *mine, const model *theirs, model *out) {
    *out = *mine;
    for (int i = 0; i < ITEMS; i++) {
        out->has[i] = mine->has[i] != base->has[i] ? mine->has[i] : theirs->has[i];
        const model *keeper = mine->has[i] ? mine : theirs;
        if (!out->has[i] && keeper->has[i] && memcmp(keeper->fields[i], base->fields[i], sizeof base->fields[i]) != 0)
            return false;
        /* What both add to a list must be the same. Under one key of an object, their fields are put together. */
        if (*s->item == '{' && !base->has[i] && mine->has[i] && theirs->has[i] &&
            memcmp(mine->fields[i], theirs->fields[i], sizeof base->fields[i]) != 0)
            return false;
        for (int f = 0; f < FIELDS && out->has[i]; f++) {
            int was = base->fields[i][f], my = mine->fields[i][f], their = theirs->fields[i][f];
            if (my != was && their != was && my != their)
                return false;
            out->fields[i][f] = my != was ? my : their;
        }
    }
    return true;
}

/** Equal as cJSON sees it, but for the order of lists. No list here has an item twice. */
static bool holds_the_same(const cJSON *a, const cJSON *b) {
    if (!b || a->type != b->type || cJSON_GetArraySize(a) != cJSON_GetArraySize(b))
        return false;
    for (const cJSON *item = a->child; item; item = item->next) {
        const cJSON *other = b->child;
        while (other && !((!item->string || strcmp(item->string, other->string) == 0) && holds_the_same(item, other)))
            other = other->next;
        if (!other)
            return false;
    }
    return a->child || cJSON_Compare(a, b, true);
}

static bool texts_agree(const char *a, const char *b, bool in_order) {
    cJSON *x = cJSON_Parse(a), *y = cJSON_Parse(b);
    bool agree = x && y && (in_order ? cJSON_Compare(x, y, true) : holds_the_same(x, y));
    cJSON_Delete(x);
    cJSON_Delete(y);
    return agree;
}

static bl_merge merged(bl_arena *arena, const spelling *s, bl_version base, bl_version mine, bl_version theirs) {
    bl_merge merge;
    assert_true(bl_merge_versions(arena, base, mine, theirs, &(bl_merge_options){s->path}, &merge));
    return merge;
}

TEST(gives_the_other_side_byte_for_byte_when_one_is_unchanged) {
    for (uint64_t round = 1; round <= ROUNDS; round++) {
        uint64_t seed = round;
        const spelling *s = &CHOOSE(&seed, spellings);
        model base = random_model(&seed), changed = edited(base, &seed, true);
        bl_version old = spell(s, &base, &seed), respelled = spell(s, &base, &seed), fresh = spell(s, &changed, &seed);
        bl_arena arena = {0};
        assert_string_equal(merged(&arena, s, old, fresh, old).result.bytes, fresh.bytes);
        assert_string_equal(merged(&arena, s, old, old, fresh).result.bytes, fresh.bytes);
        /* A side that was only laid out anew takes the long way, and must come to the same. */
        if (strcmp(old.bytes, fresh.bytes) != 0)
            assert_string_equal(merged(&arena, s, old, respelled, fresh).result.bytes, fresh.bytes);
        bl_merge merge = merged(&arena, s, old, fresh, respelled);
        if (merge.conflict_count || !texts_agree(merge.result.bytes, fresh.bytes, true))
            fail_msg("Round %d: %s\nbecame %s", (int)round, fresh.bytes, merge.result.bytes);
        bl_diff diff;
        assert_true(bl_diff_versions(&arena, old, fresh, &(bl_merge_options){s->path}, &diff));
        assert_int_equal(diff.total == 0, texts_agree(old.bytes, fresh.bytes, true));
        bl_arena_free(&arena);
    }
}

TEST(drops_no_change_and_clashes_only_where_the_model_does) {
    int clean = 0, clashes = 0;
    for (uint64_t round = 1; round <= 2 * ROUNDS; round++) {
        uint64_t seed = round;
        const spelling *s = &CHOOSE(&seed, spellings);
        bool mine_reorders = choose(&seed, 2);
        model base = random_model(&seed), mine = edited(base, &seed, mine_reorders);
        model theirs = edited(base, &seed, !mine_reorders), expected;
        bool is_clean = merge_models(s, &base, &mine, &theirs, &expected);
        bl_version old = spell(s, &base, &seed), my = spell(s, &mine, &seed), their = spell(s, &theirs, &seed);
        bl_arena arena = {0};
        bl_merge merge = merged(&arena, s, old, my, their);
        if (is_clean != !merge.conflict_count ||
            (is_clean && !texts_agree(merge.result.bytes, spell(s, &expected, &seed).bytes, false)))
            fail_msg("Round %d: %s\nmine %s\ntheirs %s\ngave %s\n%s", (int)round, old.bytes, my.bytes, their.bytes,
                     merge.result.bytes, merge.conflict_count ? merge.conflicts->message : "");
        ++*(is_clean ? &clean : &clashes);
        bl_arena_free(&arena);
    }
    assert_true(clean > ROUNDS && clashes > 50);
}

/** Any JSON at all: lists in lists, equal items, ids that repeat. Each `@` is a place for white space. */
static void add_random(bl_buffer *out, uint64_t *seed, int depth) {
    static const char *const scalars[] = {"1", "2", "3", "\"x\"", "\"y\"", "null"}, *const keys[] = {"id", "name", "a",
                                                                                                     "b"};
    int type = depth ? choose(seed, 4) : 0;
    bl_buffer_add(out, type == 0 ? CHOOSE(seed, scalars) : type == 1 ? "{@" : "[@");
    for (int i = 0, count = type ? choose(seed, 5) : 0, first = choose(seed, 4); i < count; i++) {
        bl_buffer_add(out, i ? ",@" : "");
        if (type == 1)
            bl_buffer_print(out, "\"%s\":", keys[(first + i) % 4]);
        add_random(out, seed, depth - 1);
    }
    bl_buffer_add(out, type == 0 ? "" : type == 1 ? "}" : "]");
}

static bl_version random_json(uint64_t seed, char space) {
    bl_buffer out = {0};
    bl_buffer_add(&out, "@");
    add_random(&out, &seed, 3);
    for (char *at = out.bytes; (at = strchr(at, '@')) != NULL;)
        *at = space;
    const char *text = take_text(&out);
    return (bl_version){text, strlen(text)};
}

TEST(carries_any_change_of_any_json_over_a_new_layout) {
    for (uint64_t round = 1; round <= ROUNDS; round++) {
        const spelling any = {"any.json"};
        bl_version base = random_json(round, ' '), mine = random_json(round + 1, '\t');
        bl_arena arena = {0};
        bl_merge merge = merged(&arena, &any, base, mine, random_json(round, '\n'));
        if (merge.conflict_count || !texts_agree(merge.result.bytes, mine.bytes, true))
            fail_msg("Round %d: %s\nmine %s\ngave %s", (int)round, base.bytes, mine.bytes, merge.result.bytes);
        bl_version theirs = random_json(round + 2, '\n');
        merge = merged(&arena, &any, base, mine, theirs);
        assert_true(texts_agree(merge.result.bytes, merge.result.bytes, true));
        assert_int_equal(!merge.conflict_count, !merged(&arena, &any, base, theirs, mine).conflict_count);
        bl_arena_free(&arena);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(gives_the_other_side_byte_for_byte_when_one_is_unchanged),
        cmocka_unit_test(drops_no_change_and_clashes_only_where_the_model_does),
        cmocka_unit_test(carries_any_change_of_any_json_over_a_new_layout),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
