/* Runs a player's scripted actions, and gives all that a firing range draws. */
#include "base/number.h"
#include "kinds/arsenals/arsenal.h"
#include "kinds/arsenals/report.h"

#include <math.h>
#include <stdlib.h>

enum { EQUIP, ATTACK, RELOAD, MOVE, AIM };
enum { FARTHEST = 1000000 };

static const char FEWER_TICKS[] = "Ask for fewer ticks.";

typedef struct action {
    const bl_json_value *source;
    int verb;
    int tick;
    const char *slot;
    const bl_json_value *place;
    int ticks;
    bl_point at;
} action;

typedef struct target_form {
    const bl_json_value *source;
    const char *id;
    const bl_json_value *place;
    double radius, health;
} target_form;

typedef struct simulation {
    const bl_json_value *source;
    int ticks;
    double seed;
    const bl_json_value *loadout;
    target_form *targets;
    int target_count;
    action *actions;
    int action_count;
} simulation;

static const char *const verbs[] = {"equip", "attack", "reload", "move", "aim", NULL};
static const bl_field action_fields[] = {
    {"do", BL_CHOICE, BL_AT(action, verb), .rules = BL_REQUIRED, .choices = verbs},
    {"tick", BL_INTEGER, BL_AT(action, tick), .rules = BL_REQUIRED | BL_NOT_NEGATIVE},
    {"slot", BL_TEXT, BL_AT(action, slot), .rules = BL_REQUIRED, .only = 1U << EQUIP},
    {"at", BL_ANY, BL_AT(action, place), .only = 1U << ATTACK},
    {"at", BL_ANY, BL_AT(action, place), .rules = BL_REQUIRED, .only = 1U << AIM},
    {"to", BL_ANY, BL_AT(action, place), .rules = BL_REQUIRED, .only = 1U << MOVE, .alias = "at"},
    {"ticks", BL_INTEGER, BL_AT(action, ticks), .rules = BL_NOT_NEGATIVE, .only = 1U << MOVE},
};
static const bl_shape action_shape = {"action", BL_FIELDS(action, action_fields), .tagged = true};

static const bl_field target_fields[] = {
    {"id", BL_TEXT, BL_AT(target_form, id)},
    {"at", BL_ANY, BL_AT(target_form, place), .rules = BL_REQUIRED},
    {"radius", BL_NUMBER, BL_AT(target_form, radius), .rules = BL_NOT_NEGATIVE, .fallback = 0.5},
    {"health", BL_NUMBER, BL_AT(target_form, health), .rules = BL_POSITIVE, .fallback = 100},
};
static const bl_shape target_shape = {"target", BL_FIELDS(target_form, target_fields)};

static const bl_field simulation_fields[] = {
    {"ticks", BL_INTEGER, BL_AT(simulation, ticks), .rules = BL_REQUIRED | BL_NOT_NEGATIVE},
    {"seed", BL_NUMBER, BL_AT(simulation, seed), .rules = BL_NOT_NEGATIVE},
    {"loadout", BL_OPEN, BL_AT(simulation, loadout)},
    {"targets", BL_LIST, BL_LIST_AT(simulation, targets, target_count), .shape = &target_shape},
    {"actions", BL_LIST, BL_LIST_AT(simulation, actions, action_count), .shape = &action_shape},
};
static const bl_shape simulation_shape = {"simulation", BL_FIELDS(simulation, simulation_fields)};

static bl_point read_point(bl_reader *reader, const bl_json_value *value) {
    const bl_json_value *x = bl_json_is(value, BL_JSON_ARRAY) ? value->first : NULL, *y = x ? x->next : NULL;
    if (y && !y->next && x->type == BL_JSON_NUMBER && y->type == BL_JSON_NUMBER && fabs(x->number) <= FARTHEST &&
        fabs(y->number) <= FARTHEST)
        return (bl_point){x->number, y->number};
    if (value)
        bl_fault(reader, "wrong-type", value, "\"%s\" must be [x, y], each within a million of 0.", value->key);
    return (bl_point){0};
}

static bool check_slot(bl_reader *reader, const bl_arsenal *arsenal, const bl_json_value *place, const char *name) {
    if (bl_arsenal_find_slot(arsenal, name) >= 0)
        return true;
    bl_fault(reader, "unknown-slot", place, "The arsenal has no slot \"%.80s\".%s", name,
             bl_suggest(reader->json, BL_NAMES(arsenal->slots, arsenal->slot_count, name), name));
    return false;
}

static void give(bl_reader *reader, bl_combat *combat, const bl_json_value *entry) {
    const bl_arsenal *arsenal = combat->arsenal;
    const char *key = entry->text;
    if (!check_slot(reader, arsenal, entry, entry->key) || entry->type == BL_JSON_NULL)
        return;
    if (entry->type != BL_JSON_STRING)
        bl_fault(reader, "wrong-type", entry, "A slot takes a weapon's key or null, not %s.", bl_json_type_name(entry));
    else if (!bl_arsenal_find(arsenal, key))
        bl_fault(reader, "unknown-weapon", entry, "The arsenal has no weapon \"%.80s\".%s", key,
                 bl_suggest(reader->json, BL_NAMES(arsenal->weapons, arsenal->weapon_count, key), key));
    else if (!bl_combat_give(combat, entry->key, key))
        bl_fault(reader, "wrong-slot", entry, "\"%.80s\" belongs in the slot \"%.80s\", as its \"slotType\" says.", key,
                 bl_arsenal_find(arsenal, key)->slot);
}

static int by_tick(const void *left, const void *right) {
    const action *a = left, *b = right;
    if (a->tick != b->tick)
        return a->tick < b->tick ? -1 : 1;
    return (int)a->source->index - (int)b->source->index;
}

static void place_targets(bl_reader *reader, const simulation *plan, bl_combat *combat, bl_combat_report *report) {
    bl_arena *arena = reader->json->arena;
    bl_target *targets = bl_reader_take(reader, plan->target_count, sizeof *targets);
    const char **names = bl_reader_take(reader, plan->target_count, sizeof *names);
    bl_table taken = {.arena = arena};
    for (int i = 0; i < plan->target_count && !arena->failed; i++) {
        const target_form *form = &plan->targets[i];
        targets[i] = (bl_target){i, read_point(reader, form->place), form->radius, form->health};
        names[i] = form->id ? form->id : bl_arena_print(arena, "%d", i);
        if (bl_table_claim(&taken, names[i], form))
            bl_fault(reader, "repeated-name", bl_field_place(form->source, "id"), "Two targets have the id \"%.80s\".",
                     names[i]);
    }
    report->targets = targets;
    report->target_names = names;
    bl_combat_set_targets(combat, targets, plan->target_count);
}

static void prepare(bl_reader *reader, simulation *plan, bl_combat *combat) {
    for (int i = 0; plan->loadout && i < combat->arsenal->slot_count; i++)
        combat->slots[i].weapon = NULL;
    BL_JSON_EACH (entry, plan->loadout)
        give(reader, combat, entry);
    for (int i = 0; i < plan->action_count; i++) {
        action *a = &plan->actions[i];
        a->at = read_point(reader, a->place);
        if (a->slot)
            check_slot(reader, combat->arsenal, bl_field_place(a->source, "slot"), a->slot);
    }
    if (plan->action_count)
        qsort(plan->actions, (size_t)plan->action_count, sizeof *plan->actions, by_tick);
}

bl_outcome bl_arsenal_check_work(bl_call *call, uint64_t work) {
    size_t limit = call->request->limits.simulation;
    if (work <= limit)
        return call->is_cancelled && call->is_cancelled(call->context) ? BL_CANCELLED : BL_DONE;
    call->failure = bl_arena_print(
        call->request->json->arena,
        "This is over the simulation limit of %.0f ticks times entities and targets (max-simulation).", (double)limit);
    return BL_OVER_LIMIT;
}

static bl_outcome check_limits(bl_call *call, const bl_combat *combat, const bl_combat_report *report) {
    return bl_combat_report_is_full(report) ? bl_call_over_reply_limit(call, FEWER_TICKS)
                                            : bl_arsenal_check_work(call, combat->work);
}

/** A `move` that takes ticks. */
typedef struct walk {
    bl_point to;
    int ticks_left;
} walk;

static void walk_on(bl_combat *combat, walk *w) {
    bl_point at = combat->player.at;
    double share = 1.0 / w->ticks_left--;
    bl_combat_move(combat, w->ticks_left ? (bl_point){at.x + (w->to.x - at.x) * share, at.y + (w->to.y - at.y) * share}
                                         : w->to);
}

static void act(bl_combat *combat, bl_combat_report *report, const action *a, walk *w) {
    if (a->verb == EQUIP) {
        bl_combat_equip(combat, a->slot);
    } else if (a->verb == ATTACK) {
        bl_combat_report_attack(report, combat, a->place ? a->at : combat->player.cursor);
    } else if (a->verb == RELOAD) {
        bl_combat_report_reload(report, combat);
    } else if (a->verb == AIM) {
        bl_combat_aim(combat, a->at);
    } else {
        *w = (walk){a->at, a->ticks};
        if (!a->ticks)
            bl_combat_move(combat, a->at);
    }
}

static bl_outcome run(bl_call *call, const simulation *plan, bl_combat *combat, bl_combat_report *report) {
    bl_outcome outcome = bl_arsenal_check_work(call, (uint64_t)plan->ticks);
    walk w = {0};
    for (int next = 0; report->tick < plan->ticks && outcome == BL_DONE && !report->arena->failed; report->tick++) {
        if (w.ticks_left)
            walk_on(combat, &w);
        bl_combat_tick(combat);
        for (; next < plan->action_count && plan->actions[next].tick == report->tick && outcome == BL_DONE; next++) {
            act(combat, report, &plan->actions[next], &w);
            outcome = check_limits(call, combat, report);
        }
        bl_combat_report_tick(report, combat);
        outcome = check_limits(call, combat, report);
    }
    call->reply->failed |= combat->failed || report->arena->failed;
    if (outcome == BL_DONE && !call->reply->failed)
        bl_combat_report_write(report, combat, call->reply);
    return call->reply->full ? bl_call_over_reply_limit(call, FEWER_TICKS) : outcome;
}

bl_outcome bl_arsenal_simulate(bl_call *call) {
    bl_reader *reader = call->request;
    bl_arena *arena = reader->json->arena;
    simulation plan;
    if (!bl_read_object(reader, reader->json->root, &simulation_shape, &plan))
        return BL_REFUSED;
    if (plan.seed != floor(plan.seed) || plan.seed > BL_LARGEST_INTEGER) {
        bl_fault(reader, "out-of-range", bl_field_place(plan.source, "seed"),
                 "\"seed\" must be a whole number below 2^53.");
        plan.seed = 0;
    }
    bl_combat_report report = {arena, reader->limits.reply};
    bl_combat_report_start(&report, plan.action_count);
    bl_combat *combat = bl_combat_create(bl_document_arsenal(call->document),
                                         &(bl_combat_options){(uint64_t)plan.seed, .on_event = bl_combat_report_hear,
                                                              .context = &report, .allocator = arena->allocator});
    arena->failed |= !combat;
    if (combat) {
        prepare(reader, &plan, combat);
        place_targets(reader, &plan, combat, &report);
    }
    bool is_valid = combat && !reader->json->error_count && !arena->failed;
    bl_outcome outcome = is_valid ? run(call, &plan, combat, &report) : BL_REFUSED;
    bl_combat_destroy(combat);
    bl_combat_report_free(&report);
    return outcome;
}
