/*
 * Seeded merges of lists whose items have identities that the text does not show. A merge may clash, but one that does
 * not must have put each edit on the item that it was made to. MERGE_ROUNDS sets the rounds for each sort of list, and
 * then the counts are printed.
 */
#include "data/merge/merge.h"
#include "support/unit.h"

#include <cjson/cJSON.h>
#include <stdio.h>
#include <stdlib.h>

enum { NAME, TIME, SIZE, TRAIT, FIELDS, MOST_ITEMS = 16, ROUNDS = 400 };

/** A list of one kind. In `item`, #0 to #3 stand for the fields, and #i for an id. `@` stands for the items. */
typedef struct sort {
    const char *what, *path, *frame, *item;
    bool has_twins; /**< Items may have one name. */
} sort;

#define PLAY "{'actors': [{'id': 'al'}], 'timeline': [{'action': 'stop', 'actor': 'al', 'start': 999}@]}"
#define GRAPH(more, root) "{" more "'root': {'type': " root "}}"
#define STATES GRAPH("", "'stateMachine', 'children': [{'type': 'empty', 'name': 'first'}@]")

static const sort sorts[] = {
    {"lines", "p.json", PLAY, "{'action': 'speak', 'actor': 'al', 'text': 't#0', 'start': #1, 'duration': #2}"},
    {"clips", "p.json", PLAY, "{'action': 'animate', 'actor': 'al', 'clip': 'c#0', 'start': #1, 'duration': #2}", true},
    {"voices", "p.json", PLAY,
     "{'action': 'speak', 'actor': 'al', 'audio': 'a#3.wav', 'text': 't#0', 'start': #1, 'duration': #2}"},
    {"steps", "p.json", "{'actor': {'id': 'al'}, 'sequence': [{'clip': 'first'}@]}",
     "{'clip': 'c#0', 'from': #1, 'blend': #2}", true},
    {"events", "a.graph", GRAPH("", "'empty', 'events': [{'name': 'first'}@]"), "{'name': 'e#0', 'time': #1e-3}", true},
    {"inputs", "a.graph", GRAPH("'inputs': [{'name': 'first'}@], ", "'empty'"),
     "{'name': 'i#0', 'type': 'float', 'default': #1, 'damping': #2}"},
    {"states", "a.graph", STATES,
     "{'type': 'simple', 'name': 'n#0', 'timeMultiplier': #1, 'animations': [{'slot': 's#3', 'weight': #2}]}"},
    {"states with ids", "a.graph", STATES,
     "{'type': 'simple', 'id': 'x#i', 'name': 'n#0', 'timeMultiplier': #1, 'animations': [{'slot': 's', 'weight': "
     "#2}]}"},
    {"animations", "a.graph", GRAPH("", "'simple', 'animations': [{'slot': 'first'}@]"),
     "{'slot': 's#0', 'weight': #1}"},
    {"postures", "a.smweapon", "{'id': 'w', 'postures': [{'id': 'first', 'name': 'First'}@]}",
     "{'id': 'p#0', 'name': 'P#3', 'transform': {'offsetX': #1, 'scaleX': #2}}"},
    {"colliders", "a.smweapon",
     "{'id': 'w', 'postures': [{'id': 'p', 'name': 'P'}], 'colliders': [{'name': 'first'}@]}",
     "{'name': 'c#0', 'shape': 'box', 'transform': {'offsetX': #1, 'offsetY': #3, 'scaleX': #2}}"},
    {"weapons", "w.json", "{'first': {'slotType': 'melee'}@}",
     "'w#0': {'slotType': 'melee', 'name': 'W#3', 'damage': #1, 'health': #2}"},
    {"models", "m.json", "{'0': {'mass': 1}@}", "'#0': {'name': 'M#3', 'friction': #1, 'mass': #2}"},
    {"switches", "a.backlot.json", "{'events': [{'event': 'first', 'posture': 'p'}@]}",
     "{'event': 'e#0', 'posture': 'p#2'}"},
    {"upgrades", "w.backlot.json", "{'upgrades': [{'weapon': 'first'}@]}", "{'weapon': 'w#0', 'cost': #1}"},
    {"plain rows", "any.json", "[{'name': 'first'}@]", "{'name': 'r#0', 'at': #1, 'size': #2}"},
    {"nameless rows", "any.json", "[{'what': 'first'}@]", "{'what': 'r#0', 'at': #1, 'size': #2}", true},
};

typedef struct item {
    int identity;
    int fields[FIELDS];
} item;

typedef struct list {
    item items[MOST_ITEMS];
    int count;
} list;

typedef struct story {
    const sort *sort;
    uint64_t seed;
    int fresh; /**< The last number that was given out. Each is used once. */
    bool has_twins;
} story;

static bool shows(const sort *s, int field) {
    return strstr(s->item, (char[]){'#', (char)('0' + field), '\0'}) != NULL;
}

static bl_version spell(bl_arena *arena, const sort *s, const list *l) {
    bl_buffer out = {0};
    for (const char *frame = s->frame; *frame; frame++) {
        for (int i = 0; *frame == '@' && i < l->count; i++) {
            bl_buffer_add(&out, ",\n");
            for (const char *at = s->item; *at; at++) {
                if (*at == '#')
                    at++,
                        bl_buffer_print(&out, "%d", *at == 'i' ? l->items[i].identity : l->items[i].fields[*at - '0']);
                else
                    bl_buffer_add_byte(&out, *at == '\'' ? '"' : *at);
            }
        }
        if (*frame != '@')
            bl_buffer_add_byte(&out, *frame == '\'' ? '"' : *frame);
    }
    const char *text = bl_buffer_keep(&out, arena);
    return (bl_version){text, strlen(text)};
}

/** Times and sizes come from few values, so that items often share them. */
static item new_item(story *s, int time) {
    item made = {++s->fresh, {++s->fresh, time, 1 + choose(&s->seed, 2), ++s->fresh}};
    for (int field = 0; field < FIELDS; field++)
        made.fields[field] *= shows(s->sort, field);
    return made;
}

static void insert(list *l, int at, item added) {
    memmove(&l->items[at + 1], &l->items[at], (size_t)(l->count++ - at) * sizeof(item));
    l->items[at] = added;
}

static item take(list *l, int at) {
    item taken = l->items[at];
    memmove(&l->items[at], &l->items[at + 1], (size_t)(--l->count - at) * sizeof(item));
    return taken;
}

static void edit(story *s, list *l) {
    enum { SET, SET_AGAIN, SHIFT, DELETE, ADD, REPLACE, RENAME, MOVE, EDITS };
    int at = choose(&s->seed, l->count), what = choose(&s->seed, EDITS);
    item *chosen = &l->items[at];
    if (what <= SET_AGAIN) {
        int field = what == SET ? TIME : SIZE;
        chosen->fields[field] += shows(s->sort, field) * (1 + choose(&s->seed, 3));
    } else if (what == SHIFT) {
        for (int i = at; i < l->count; i++)
            l->items[i].fields[TIME] += 2 * shows(s->sort, TIME);
    } else if (what == DELETE) {
        take(l, at);
    } else if (what == ADD) {
        insert(l, choose(&s->seed, l->count + 1), new_item(s, 2 + 2 * choose(&s->seed, 8)));
    } else if (what == REPLACE) {
        *chosen = new_item(s, chosen->fields[TIME]);
    } else if (what == RENAME) {
        chosen->fields[NAME] = ++s->fresh;
    } else {
        item moved = take(l, at);
        insert(l, choose(&s->seed, l->count + 1), moved);
    }
}

/**
 * No text can tell twins that lost one and were edited from twins that lost another, nor two that changed places from
 * two that swapped their numbers. So a side makes one edit to a list that has twins, and up to three to any other.
 */
static list edited(story *s, list l) {
    for (int count = s->has_twins ? 1 : 1 + choose(&s->seed, 3); count > 0; count--)
        edit(s, &l);
    return l;
}

static const item *find(const list *l, int identity) {
    for (int i = 0; i < l->count; i++)
        if (l->items[i].identity == identity)
            return &l->items[i];
    return NULL;
}

/** The merge by hidden identities. Returns false for a true clash. */
static bool merge_lists(const list *base, const list *mine, const list *theirs, list *out) {
    out->count = 0;
    for (const item *old = base->items; old < base->items + base->count; old++) {
        const item *my = find(mine, old->identity), *their = find(theirs, old->identity), *kept = my ? my : their;
        if (!my || !their) {
            if (kept && memcmp(kept, old, sizeof *old) != 0)
                return false;
            continue;
        }
        item *merged = &out->items[out->count++];
        for (int f = 0; f < FIELDS; f++) {
            if (my->fields[f] != old->fields[f] && their->fields[f] != old->fields[f] &&
                my->fields[f] != their->fields[f])
                return false;
            merged->fields[f] = my->fields[f] != old->fields[f] ? my->fields[f] : their->fields[f];
        }
        merged->identity = old->identity;
    }
    for (const list *side = mine; side; side = side == mine ? theirs : NULL)
        for (int i = 0; i < side->count; i++)
            if (!find(base, side->items[i].identity))
                out->items[out->count++] = side->items[i];
    return true;
}

/** True when no item was changed or deleted by both. */
static bool touch_different_items(const list *base, const list *mine, const list *theirs) {
    for (const item *old = base->items; old < base->items + base->count; old++) {
        const item *my = find(mine, old->identity), *their = find(theirs, old->identity);
        if ((!my || memcmp(my, old, sizeof *old) != 0) && (!their || memcmp(their, old, sizeof *old) != 0))
            return false;
    }
    return true;
}

static int count_equals(const cJSON *container, const cJSON *wanted) {
    int count = 0;
    for (const cJSON *each = container->child; each; each = each->next)
        count += cJSON_Compare(each, wanted, true);
    return count;
}

/** Equal as cJSON sees it, but for the order of the outermost lists. */
static bool holds_the_same(const cJSON *a, const cJSON *b) {
    if (!b || a->type != b->type || cJSON_GetArraySize(a) != cJSON_GetArraySize(b))
        return false;
    for (const cJSON *each = a->child; each; each = each->next)
        if (each->string ? !holds_the_same(each, cJSON_GetObjectItemCaseSensitive(b, each->string))
                         : count_equals(a, each) != count_equals(b, each))
            return false;
    return a->child || cJSON_Compare(a, b, true);
}

static bool texts_agree(bl_version a, bl_version b) {
    cJSON *x = cJSON_Parse(a.bytes), *y = cJSON_Parse(b.bytes);
    bool agree = x && y && holds_the_same(x, y);
    cJSON_Delete(x);
    cJSON_Delete(y);
    return agree;
}

typedef struct tally {
    int wrong;              /**< Merged, with an edit lost or on another item. */
    int kept;               /**< Merged, though one side deleted or renamed what the other renamed beyond knowing. */
    int could_merge, asked; /**< Had no true clash; and clashed all the same. */
    int apart, asked_apart; /**< The same for edits to different items. */
} tally;

/** True when the only true clashes are over items that no side has under their old names. */
static bool clash_only_over_lost_names(const list *base, const list *mine, const list *theirs) {
    list rest = *base, unused;
    for (int i = rest.count - 1; i >= 0; i--) {
        const item *old = &base->items[i], *my = find(mine, old->identity), *their = find(theirs, old->identity);
        if ((!my || my->fields[NAME] != old->fields[NAME]) && (!their || their->fields[NAME] != old->fields[NAME]))
            take(&rest, i);
    }
    return merge_lists(&rest, mine, theirs, &unused);
}

static void play_round(const sort *of, int round, tally *t) {
    story s = {of, (uint64_t)round, 10};
    s.has_twins = of->has_twins && choose(&s.seed, 2);
    list base = {.count = 4 + choose(&s.seed, 3)}, expected;
    for (int i = 0; i < base.count; i++) {
        base.items[i] = new_item(&s, 2 + 2 * i);
        if (s.has_twins)
            base.items[i].fields[NAME] = 1 + choose(&s.seed, 2);
    }
    list mine = edited(&s, base), theirs = edited(&s, base);
    bl_arena arena = {0};
    bl_version old = spell(&arena, of, &base), my = spell(&arena, of, &mine), their = spell(&arena, of, &theirs);
    bl_merge merge;
    assert_true(bl_merge_versions(&arena, old, my, their, &(bl_merge_options){of->path}, &merge));
    bool is_clean = merge_lists(&base, &mine, &theirs, &expected),
         is_apart = touch_different_items(&base, &mine, &theirs);
    /* The model knows nothing of order, over which two people may truly clash. */
    bool has_asked = merge.conflict_count >
                     (merge.conflict_count && strcmp(merge.conflicts[merge.conflict_count - 1].reason, "order") == 0);
    t->could_merge += is_clean;
    t->asked += is_clean && has_asked;
    t->apart += is_apart;
    t->asked_apart += is_apart && has_asked;
    if (!merge.conflict_count && !is_clean && clash_only_over_lost_names(&base, &mine, &theirs))
        t->kept++;
    else if (!merge.conflict_count && !(is_clean && texts_agree(merge.result, spell(&arena, of, &expected))) &&
             !t->wrong++)
        print_message("%s, round %d: %s\nmine %s\ntheirs %s\ngave %s\n", of->what, round, old.bytes, my.bytes,
                      their.bytes, merge.result.bytes);
    bl_arena_free(&arena);
}

TEST(puts_no_edit_on_another_item_and_seldom_asks_without_need) {
    const char *given = getenv("MERGE_ROUNDS");
    int rounds = given ? (int)strtol(given, NULL, 10) : ROUNDS, failures = 0;
    EACH (of, sorts) {
        tally t = {0};
        for (int round = 1; round <= rounds; round++)
            play_round(of, round, &t);
        bool fails = t.wrong || t.asked * 4 > t.could_merge || t.asked_apart * 20 > t.apart;
        failures += fails;
        if (given || fails)
            print_message(
                "%-16s %d wrong, %d kept; needless clashes: %d of %d, and of edits to different items %d of %d\n",
                of->what, t.wrong, t.kept, t.asked, t.could_merge, t.asked_apart, t.apart);
    }
    assert_int_equal(failures, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(puts_no_edit_on_another_item_and_seldom_asks_without_need),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
