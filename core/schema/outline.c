#include "schema/outline.h"

#include <math.h>
#include <string.h>

enum { DEEPEST = 64 };

typedef struct folding {
    bl_arena *arena;
    int *budget;
    int depth;
} folding;

static bl_outline anything(void) {
    return (bl_outline){BL_ANY_TYPE, .number = {-INFINITY, INFINITY}, .open_number = {-INFINITY, INFINITY}, .link = -1};
}

static void add_choice(folding *f, bl_outline *to, const bl_json_value *choice) {
    const bl_json_value **all =
        --*f->budget > 0 ? bl_arena_grow(f->arena, to->choices, to->choice_count, sizeof(bl_json_value *)) : NULL;
    if (all) {
        all[to->choice_count++] = choice;
        to->choices = all;
    }
}

/** A node for a member that two branches describe. */
static bl_schema_node *join(folding *f, bl_schema_node *a, bl_schema_node *b, bool is_either) {
    bl_schema_node *joined = bl_arena_take(f->arena, 1, sizeof *joined),
                   **both = bl_arena_take(f->arena, 2, sizeof(bl_schema_node *));
    if (!joined || !both)
        return a;
    both[0] = a;
    both[1] = b;
    *joined = (bl_schema_node){
        .types = BL_ANY_TYPE, .link = -1, .number = anything().number, .open_number = anything().number};
    *(is_either ? &joined->any_of : &joined->all_of) = (bl_schema_nodes){both, 2};
    *f->budget -= 10;
    return joined;
}

static void add_properties(folding *f, bl_outline *to, bl_schema_members added, bool is_either) {
    int known = to->properties.count;
    for (int i = 0; i < added.count && (*f->budget -= 1 + known / 16) > 0; i++) {
        bl_schema_member member = added.items[i];
        member.is_required &= !is_either;
        int index = bl_names_find(BL_NAMES(to->properties.items, known, key), member.key);
        bl_schema_member *all = index < 0
                                    ? bl_arena_grow(f->arena, to->properties.items, to->properties.count, sizeof member)
                                    : to->properties.items;
        if (!all)
            return;
        to->properties.items = all;
        if (index < 0)
            all[to->properties.count++] = member;
        else if (all[index].node != member.node)
            all[index] = (bl_schema_member){member.key, join(f, all[index].node, member.node, is_either),
                                            all[index].is_required || member.is_required};
    }
}

/** Takes from `from` what `to` has left unsaid. */
static void fill(bl_outline *to, const bl_outline *from) {
    to->title = to->title ? to->title : from->title;
    to->description = to->description ? to->description : from->description;
    to->fallback = to->fallback ? to->fallback : from->fallback;
    to->items = to->items ? to->items : from->items;
    to->others = to->others ? to->others : from->others;
    to->keys = to->keys ? to->keys : from->keys;
    to->link = to->link >= 0 ? to->link : from->link;
}

static unsigned with_integers(unsigned types) {
    return types & BL_JSON_NUMBER ? types | BL_TYPE_INTEGER : types;
}

/** Both must hold. */
static void narrow(folding *f, bl_outline *to, bl_outline from) {
    fill(to, &from);
    to->types = with_integers(to->types) & with_integers(from.types);
    to->number = (bl_schema_range){fmax(to->number.least, from.number.least), fmin(to->number.most, from.number.most)};
    to->open_number = (bl_schema_range){fmax(to->open_number.least, from.open_number.least),
                                        fmin(to->open_number.most, from.open_number.most)};
    if (!to->choice_count) {
        to->choices = from.choices;
        to->choice_count = from.choice_count;
    }
    add_properties(f, to, from.properties, false);
}

static bl_outline fold(folding *f, const bl_schema_node *node);

/** Any may hold. A branch for null alone only makes the others optional. */
static bl_outline widen(folding *f, bl_schema_nodes branches) {
    bl_outline any = anything(), last = any;
    unsigned types = 0;
    int count = 0, closed_count = 0;
    for (int i = 0; i<branches.count && * f->budget> 0; i++) {
        bl_outline one = fold(f, branches.items[i]);
        types |= one.types;
        if (one.types == BL_JSON_NULL)
            continue;
        last = one;
        count++;
        closed_count += one.choice_count > 0;
        for (int k = 0; k < one.choice_count; k++)
            add_choice(f, &any, one.choices[k]);
        add_properties(f, &any, one.properties, true);
    }
    any.choice_count = closed_count == count ? any.choice_count : 0;
    any = count == 1 ? last : any;
    any.types = *f->budget > 0 ? types : BL_ANY_TYPE;
    return any;
}

static bl_outline fold_own(folding *f, const bl_schema_node *node) {
    bl_outline own = {node->types,
                      bl_json_member(node->source, "title"),
                      bl_json_member(node->source, "description"),
                      bl_json_member(node->source, "default"),
                      .number = node->number,
                      .open_number = node->open_number,
                      .items = node->first_items.count ? NULL : node->items,
                      .others = node->patterned.count == 1 ? node->patterned.items[0].node
                                : node->others             ? node->others
                                                           : node->unevaluated_members,
                      .keys = node->keys,
                      .link = node->link};
    if (node->constant)
        add_choice(f, &own, node->constant);
    for (const bl_json_value *choice = node->constant ? NULL : bl_json_first(node->choices); choice && *f->budget > 0;
         choice = choice->next)
        add_choice(f, &own, choice);
    unsigned chosen = 0;
    for (int i = 0; i < own.choice_count; i++)
        chosen |= bl_json_is(own.choices[i], BL_TYPE_BOOLEAN) ? BL_TYPE_BOOLEAN : own.choices[i]->type;
    own.types = chosen ? with_integers(own.types) & with_integers(chosen) : own.types;
    add_properties(f, &own, node->properties, false);
    return own;
}

static bl_outline fold(folding *f, const bl_schema_node *node) {
    if (!node || --*f->budget <= 0 || f->depth == DEEPEST)
        return anything();
    f->depth++;
    bl_outline outline = fold_own(f, node);
    if (node->target || node->dynamic_target)
        narrow(f, &outline, fold(f, node->target ? node->target : node->dynamic_target));
    for (int i = 0; i<node->all_of.count && * f->budget> 0; i++)
        narrow(f, &outline, fold(f, node->all_of.items[i]));
    if (node->any_of.count)
        narrow(f, &outline, widen(f, node->any_of));
    if (node->one_of.count)
        narrow(f, &outline, widen(f, node->one_of));
    const bl_schema_node *conditional[] = {node->consequence, node->alternative};
    for (int i = 0; i < BL_COUNT(conditional); i++) {
        bl_schema_members members = fold(f, conditional[i]).properties;
        for (int k = 0; k < members.count && (*f->budget -= outline.properties.count / 16) > 0; k++)
            if (bl_names_find(BL_NAMES(outline.properties.items, outline.properties.count, key), members.items[k].key) <
                0)
                add_properties(f, &outline, (bl_schema_members){&members.items[k], 1}, true);
    }
    f->depth--;
    return outline;
}

bl_outline bl_outline_of(bl_arena *arena, const bl_schema_node *node, int *budget) {
    bl_outline outline = fold(&(folding){arena, budget}, node);
    if (outline.types & BL_JSON_NUMBER)
        outline.types &= ~(unsigned)BL_TYPE_INTEGER;
    return outline;
}

const bl_schema_node *bl_outline_member(const bl_outline *outline, const char *key) {
    int index = bl_names_find(BL_NAMES(outline->properties.items, outline->properties.count, key), key);
    return index >= 0 ? outline->properties.items[index].node : outline->others;
}
