#include "data/merge/faults.h"

#include <string.h>

static bool is_fault(const bl_diagnostic *diagnostic) {
    static const char *const starts[] = {"unknown-", "missing-", "repeated-", "broken-", "empty-", "posture-collision"};
    bool is_of_a_name = false;
    for (int i = 0; i < BL_COUNT(starts); i++)
        is_of_a_name |= bl_text_starts_with(diagnostic->code, starts[i]);
    return diagnostic->severity == BL_ERROR || diagnostic->leaves_out ||
           (diagnostic->severity == BL_WARNING && is_of_a_name);
}

/** A suggestion depends on what else the file holds, so it does not make a fault another. */
static const char *key_of(bl_arena *arena, const bl_diagnostic *fault) {
    const char *suggestion = strstr(fault->message, " Did you mean ");
    size_t size = suggestion ? (size_t)(suggestion - fault->message) : strlen(fault->message);
    return bl_arena_print(arena, "%s %.*s", fault->code, (int)size, fault->message);
}

const bl_diagnostic *bl_new_fault(bl_arena *arena, const bl_json *merged, const bl_json *mine, const bl_json *theirs) {
    bl_arena scratch = {.allocator = arena->allocator};
    bl_table known = {&scratch};
    const bl_json *sides[] = {mine, theirs};
    /* A side that had too many warnings to list may have had any. */
    bool knows_warnings = true;
    for (int side = 0; side < BL_COUNT(sides); side++) {
        const bl_json *json = sides[side];
        knows_warnings &= !json || !json->omitted[BL_WARNING];
        for (int i = 0; json && i < json->diagnostic_count; i++)
            if (is_fault(&json->diagnostics[i]))
                bl_table_claim(&known, key_of(&scratch, &json->diagnostics[i]), json);
    }
    const bl_diagnostic *found = NULL;
    for (int i = 0; i < merged->diagnostic_count && !found; i++) {
        const bl_diagnostic *fault = &merged->diagnostics[i];
        if (is_fault(fault) && (knows_warnings || fault->severity == BL_ERROR) &&
            !bl_table_get(&known, key_of(&scratch, fault)))
            found = fault;
    }
    arena->failed |= scratch.failed;
    bl_arena_free(&scratch);
    return found;
}

/** The names that one rule's items have in one version, and those that are referred to. */
typedef struct names {
    bl_table given, used;
} names;

static void gather(const bl_comparison *comparison, const bl_merge_rule *rule, const bl_json_value *node,
                   names *found) {
    if (bl_json_is(node, BL_JSON_STRING) && bl_text_equal(node->key, rule->referred_to_by))
        bl_table_claim(&found->used, node->text, node->text);
    bool is_the_list = bl_json_first(node) && bl_rule_of(comparison, node) == rule;
    BL_JSON_EACH (item, node) {
        const char *name = !is_the_list          ? NULL
                           : item->key           ? item->key
                           : rule->identities[0] ? bl_json_text(item, rule->identities[0])
                                                 : NULL;
        if (name)
            bl_table_claim(&found->given, name, name);
        gather(comparison, rule, item, found);
    }
}

static bool dangles(const names *version, const char *name) {
    return bl_table_get(&version->used, name) && !bl_table_get(&version->given, name);
}

const char *bl_new_dangling_name(const bl_comparison *comparison, const bl_json_value *merged,
                                 const bl_json_value *mine, const bl_json_value *theirs) {
    bl_arena *arena = comparison->arena;
    for (const bl_merge_rule *rule = comparison->rules; rule && rule->key; rule++) {
        if (!rule->referred_to_by)
            continue;
        const bl_json_value *roots[] = {merged, mine, theirs};
        names versions[BL_COUNT(roots)];
        for (int i = 0; i < BL_COUNT(roots); i++) {
            versions[i] = (names){{arena}, {arena}};
            gather(comparison, rule, roots[i], &versions[i]);
        }
        const char *name;
        for (size_t cursor = 0; (name = bl_table_next(&versions[0].used, &cursor)) != NULL;)
            if (dangles(&versions[0], name) && !dangles(&versions[1], name) && !dangles(&versions[2], name))
                return bl_arena_print(arena, "\"%s\" names the %s \"%.80s\", which is gone.", rule->referred_to_by,
                                      rule->noun, name);
    }
    return NULL;
}

/** Where the one item with a name is. */
typedef struct home {
    const char *name;
    const char *parent; /**< Its name; "" at the top. */
    bool is_ambiguous;
} home;

static void list_homes(const bl_comparison *comparison, const bl_merge_rule *rule, const bl_json_value *node,
                       const char *parent, bl_table *homes) {
    bool is_the_list = bl_json_is(node, BL_JSON_ARRAY) && bl_rule_of(comparison, node) == rule;
    BL_JSON_EACH (item, node) {
        const char *name = is_the_list ? bl_json_text(item, rule->identities[0]) : NULL;
        home *added = name ? bl_arena_take(comparison->arena, 1, sizeof *added) : NULL;
        if (added) {
            *added = (home){name, parent};
            home *first = bl_table_claim(homes, name, added);
            if (first)
                first->is_ambiguous = true;
        }
        list_homes(comparison, rule, item, name ? name : parent, homes);
    }
}

/** The item's new parent on this side, or NULL. A parent that is gone by its name may just have been renamed. */
static const char *moved_to(const home *old, const bl_table *side) {
    const home *now = bl_table_get(side, old->name);
    bool has_moved = now && !now->is_ambiguous && strcmp(now->parent, old->parent) != 0 &&
                     (!*old->parent || bl_table_get(side, old->parent));
    return has_moved ? now->parent : NULL;
}

const char *bl_contested_move(const bl_comparison *comparison, const bl_json_value *base, const bl_json_value *mine,
                              const bl_json_value *theirs) {
    const bl_merge_rule *rule = comparison->rules;
    while (rule && rule->key && !rule->is_tree)
        rule++;
    if (!rule || !rule->key)
        return NULL;
    bl_table before = {comparison->arena}, my_homes = before, their_homes = before;
    list_homes(comparison, rule, base, "", &before);
    list_homes(comparison, rule, mine, "", &my_homes);
    list_homes(comparison, rule, theirs, "", &their_homes);
    const home *old;
    for (size_t cursor = 0; (old = bl_table_next(&before, &cursor)) != NULL;) {
        const char *my = moved_to(old, &my_homes), *their = moved_to(old, &their_homes);
        bool is_deleted = !bl_table_get(my ? &their_homes : &my_homes, old->name);
        if (!old->is_ambiguous && (my && their ? strcmp(my, their) != 0 : (my || their) && is_deleted))
            return bl_arena_print(comparison->arena, "One side moved the %s \"%.80s\", and the other %s.", rule->noun,
                                  old->name, is_deleted ? "deleted it" : "moved it elsewhere");
    }
    return NULL;
}
