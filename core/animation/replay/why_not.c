/*
 * The animator's own decision says which way was taken, so an answer's outcome can't disagree with the frame. What is
 * worked out here is only the reason for each of the others.
 */
#include "animation/replay/why_not.h"

#include "animation/nodes/state_machine.h"
#include "animation/replay/controls.h"
#include "animation/replay/explain.h"
#include "json/writer.h"

#include <math.h>

typedef enum way_kind { NO_WAY, INTERRUPT, TRANSITION, SELECTION } way_kind;

static const char *const way_names[] = {NULL, "interrupt", "transition", "selectable"};

typedef struct way {
    way_kind kind;
    const bl_node *from, *to;
    const bl_transition *transition;
} way;

/** A machine as it was when it decided whether to switch. */
typedef struct machine_record {
    const bl_node *machine, *current;
    const bl_node *forced;
    const bl_node *interrupter; /**< The first interrupting state whose condition was true, or NULL. */
    bl_playing clock;
    bl_facts facts;
    uint64_t presses;
    bool is_by_press;
    bool is_done;
    way taken;
    struct machine_record *next;
} machine_record;

typedef struct question {
    bl_animator *animator;
    bl_buffer *out;
    bl_arena *scratch;
    machine_record *first, **last;
    bl_sight sight; /**< For the way that is being judged. */
} question;

typedef struct verdict {
    const char *reason, *sentence;
} verdict;

static bool holds(const question *q, const bl_expression *condition) {
    return bl_holds_in(condition, &q->sight);
}

static double *copy_of(bl_arena *scratch, const double *values, int count) {
    double *copy = bl_arena_take(scratch, (size_t)count, sizeof *copy);
    return copy ? memcpy(copy, values, (size_t)count * sizeof *copy) : NULL;
}

static void note_decision(void *context, bl_animator *animator, bl_playing *machine, bl_switch decision) {
    question *q = context;
    const bl_node *node = machine->node, *current = machine->first->node;
    machine_record *m = bl_arena_take(q->scratch, 1, sizeof *m);
    if (!m)
        return;
    *m = (machine_record){node, current, bl_machine_forced_state(animator, node), .clock = *bl_clock_of(machine),
                          .is_done = bl_machine_state_is_done(animator, machine)};
    m->facts = bl_facts_of(animator, machine, true);
    m->facts.curves = copy_of(q->scratch, animator->curves, animator->graph->curves.count);
    if (!m->facts.curves)
        return;
    m->presses = machine->first->presses;
    m->is_by_press = machine->first->is_by_press;
    for (int i = 0; !m->interrupter && i < node->interrupt_count; i++)
        m->interrupter = bl_holds(animator, &node->interrupts[i]->condition, machine) ? node->interrupts[i] : NULL;
    way_kind kind = !decision.target || m->forced       ? NO_WAY
                    : decision.transition               ? TRANSITION
                    : decision.target == m->interrupter ? INTERRUPT
                                                        : SELECTION;
    m->taken = (way){kind, current, decision.target, decision.transition};
    *q->last = m;
    q->last = &m->next;
}

static verdict because(const question *q, const char *reason, const bl_expression *condition) {
    return (verdict){reason, bl_arena_print(q->scratch, "%s.", bl_explain(condition, &q->sight, q->scratch))};
}

static verdict not_done(const question *q, const machine_record *m) {
    const bl_node *state = m->current;
    const char *why;
    if (m->is_by_press && !m->clock.phase.loops && !m->clock.has_ended)
        why = bl_arena_print(q->scratch, "a trigger entered it, so it plays to its end, and was at phase %s",
                             bl_spell_number(q->scratch, bl_phase_of(m->clock.phase)));
    else if (state->selectable && state->condition.count)
        why = bl_explain(&state->condition, &q->sight, q->scratch);
    else if (state->selectable)
        why = "it is selectable and has no condition, so it never is";
    else if (m->clock.phase.loops && !m->clock.has_ended)
        why = "it loops and has transitions, so it waits for one of them";
    else if (m->clock.has_ended)
        why = "a machine inside it was moving on";
    else
        why = bl_arena_print(q->scratch, "it plays to its end, and was at phase %s",
                             bl_spell_number(q->scratch, bl_phase_of(m->clock.phase)));
    return (verdict){"notDone", bl_arena_print(q->scratch, "`%s` was not done: %s.", state->name, why)};
}

static verdict not_reached(const question *q, const machine_record *m, double exit_time) {
    bool in_each_loop = m->clock.phase.loops && exit_time <= 1;
    double played = m->clock.played;
    const char *time = bl_spell_number(q->scratch, exit_time);
    const char *now = bl_spell_number(q->scratch, in_each_loop ? played - floor(played + BL_PHASE_SLACK) : played);
    return (verdict){"exitTime", bl_arena_print(q->scratch, "The exit time, %s, %s: `%s` was at %s.", time,
                                                !in_each_loop && played > exit_time ? "had passed, and counts only once"
                                                                                    : "was not crossed in this step",
                                                m->current->name, now)};
}

static verdict outranked(const question *q, const machine_record *m) {
    const way *taken = &m->taken;
    const char *how = taken->kind == INTERRUPT   ? "interrupted"
                      : taken->kind == SELECTION ? "was selected"
                                                 : bl_arena_print(q->scratch, "was entered by transition %d",
                                                                  (int)(taken->transition - m->current->transitions));
    return (verdict){"outranked",
                     bl_arena_print(q->scratch, "It was open, but `%s` comes first, and %s.", taken->to->name, how)};
}

static verdict as_taken(const question *q, const way *w) {
    const bl_expression *condition =
        w->transition && w->transition->condition.count ? &w->transition->condition : &w->to->condition;
    return (verdict){"taken",
                     bl_arena_print(q->scratch, "`%s` was entered%s%s.", w->to->name, condition->count ? ": " : "",
                                    condition->count ? bl_explain(condition, &q->sight, q->scratch) : "")};
}

static verdict as_forced(const question *q) {
    return (verdict){"forced",
                     bl_arena_print(q->scratch, "The debugger held the state `%s`.", q->animator->forced->path)};
}

/** Of several reasons, a false condition is given first, since that is what a game can change. */
static verdict judge(const question *q, const machine_record *m, const way *w) {
    const bl_transition *transition = w->transition;
    if (m->taken.to && w->kind == m->taken.kind && w->to == m->taken.to && transition == m->taken.transition)
        return as_taken(q, w);
    if (m->forced)
        return as_forced(q);
    if (w->from != m->current)
        return (verdict){"notCurrent", bl_arena_print(q->scratch, "It leads from `%s`, but the state was `%s`.",
                                                      w->from->name, m->current->name)};
    if (transition && !holds(q, &transition->condition))
        return because(q, "condition", &transition->condition);
    if (!holds(q, &w->to->condition))
        return because(q, "stateCondition", &w->to->condition);
    for (int i = 0; transition && i < transition->inner_count; i++)
        if (!holds(q, &transition->inner[i]->condition))
            return because(q, "stateCondition", &transition->inner[i]->condition);
    if (transition && transition->exit_time >= 0 && !bl_exit_time_is_reached(&m->clock, transition->exit_time))
        return not_reached(q, m, transition->exit_time);
    if (!m->is_done && (transition ? transition->exit_time < 0 && !transition->condition.count : w->kind == SELECTION))
        return not_done(q, m);
    if (w->kind == INTERRUPT && m->interrupter == m->current)
        return (verdict){"outranked",
                         bl_arena_print(q->scratch, "`%s` interrupts too, comes first, and its condition still held.",
                                        m->current->name)};
    if (m->taken.to)
        return outranked(q, m);
    return (verdict){"waiting",
                     bl_arena_print(q->scratch, "`%s` was done, but waits to the end of this pass for an exit time.",
                                    m->current->name)};
}

static void write_answer(const question *q, const way *w, const char *outcome, verdict v) {
    bl_buffer *out = q->out;
    bl_write_object(out, NULL);
    bl_write_text(out, "from", w->from ? w->from->path : NULL);
    bl_write_text(out, "to", w->to->path);
    bl_write_optional_text(out, "way", way_names[w->kind]);
    if (w->from && w->transition)
        bl_write_integer(out, "transition", w->transition - w->from->transitions);
    bl_write_text(out, "outcome", outcome);
    bl_write_text(out, "reason", v.reason);
    bl_write_text(out, "sentence", v.sentence);
    if (w->transition)
        bl_write_explained(out, "condition", &w->transition->condition, &q->sight, q->scratch);
    bl_write_explained(out, "stateCondition", &w->to->condition, &q->sight, q->scratch);
    bl_write_object_end(out);
}

/** Each answer has scratch space of its own, since a machine may have thousands. */
static void answer(const question *q, const machine_record *m, way w) {
    bl_arena scratch = {.allocator = q->scratch->allocator};
    question own = {q->animator, q->out, &scratch};
    double *values = q->out->failed ? NULL : copy_of(&scratch, q->animator->values, q->animator->graph->value_count);
    if (values) {
        if (w.transition && w.from == m->current)
            bl_recall_presses(w.from, m->presses & bl_presses_for(w.from, w.transition), values, 1);
        own.sight = (bl_sight){q->animator, values, m->facts};
        verdict v = judge(&own, m, &w);
        write_answer(&own, &w, bl_text_equal(v.reason, "taken") ? "taken" : "blocked", v);
    }
    q->scratch->failed |= scratch.failed;
    bl_arena_free(&scratch);
}

/** The ways out of the current state, in the order in which they are tried; with `to`, only those that lead there. */
static void answer_ways_out(const question *q, const machine_record *m, const bl_node *to) {
    const bl_node *machine = m->machine, *from = m->current;
    for (int i = 0; i < machine->interrupt_count; i++)
        if (machine->interrupts[i] != from && (!to || machine->interrupts[i] == to))
            answer(q, m, (way){INTERRUPT, from, machine->interrupts[i]});
    for (int i = 0; i < from->transition_count; i++)
        if (!to || from->transitions[i].target == to)
            answer(q, m, (way){TRANSITION, from, from->transitions[i].target, &from->transitions[i]});
    for (const bl_node *state = machine->children; state < machine->children + machine->child_count; state++) {
        bool is_answered = state->interrupt && m->interrupter != from;
        if (state->selectable && state != from && !is_answered && (!to || state == to))
            answer(q, m, (way){SELECTION, from, state});
    }
}

static void answer_ways_in(const question *q, const machine_record *m, const bl_node *to) {
    way none = {NO_WAY, m->current, to};
    question within = *q;
    within.sight.facts = m->facts;
    q = &within;
    size_t size = q->out->size;
    if (to == m->current)
        write_answer(q, &none, "current",
                     (verdict){"current", bl_arena_print(q->scratch, "`%s` was the state already.", to->name)});
    else if (to == m->forced)
        write_answer(q, &none, "taken", as_forced(q));
    answer_ways_out(q, m, to);
    if (q->out->size == size)
        write_answer(q, &none, "blocked",
                     (verdict){"noWay", bl_arena_print(q->scratch,
                                                       "No transition leads from `%s` to `%s`, which is not selectable "
                                                       "and does not interrupt.",
                                                       m->current->name, to->name)});
    for (const bl_node *from = m->machine->children; from < m->machine->children + m->machine->child_count; from++)
        for (int i = 0; from != m->current && to != m->current && i < from->transition_count; i++)
            if (from->transitions[i].target == to)
                answer(q, m, (way){TRANSITION, from, to, &from->transitions[i]});
}

/** The current state of `machine` after the update, or NULL when the machine is not current. */
static const bl_node *state_now(const bl_playing *playing, const bl_node *machine) {
    while (playing && playing->node != machine) {
        const bl_playing *child = playing->first;
        while (child && !bl_node_holds(child->node, machine))
            child = bl_next_current(playing->node->type, child);
        playing = child;
    }
    return playing ? playing->first->node : NULL;
}

/** For a machine that made no decision: it started in this update, or was not current, or was left. */
static void answer_outside(const question *q, const bl_node *machine, const bl_node *to) {
    const bl_node *state = state_now(q->animator->root, machine);
    verdict v = {"inactive", bl_arena_print(q->scratch, "Its machine, `%s`, was not current.", machine->path)};
    if (state)
        v = (verdict){"started", bl_arena_print(q->scratch, "Its machine, `%s`, was entered, and started in `%s`.",
                                                machine->path, state->name)};
    write_answer(q, &(way){NO_WAY, NULL, to}, state && state == to ? "taken" : "blocked", v);
    /* The cause lies with the nearest machine above that did decide. */
    const machine_record *nearest = NULL;
    for (const machine_record *m = q->first; m; m = m->next)
        nearest = bl_node_holds(m->machine, to) ? m : nearest;
    for (int i = 0; nearest && !state && i < nearest->machine->child_count; i++) {
        const bl_node *outer = &nearest->machine->children[i];
        if (bl_node_holds(outer, to) && outer == nearest->current)
            answer_ways_out(q, nearest, nearest->taken.to);
        else if (bl_node_holds(outer, to))
            answer_ways_in(q, nearest, outer);
    }
}

const char *bl_why_not(bl_animator *animator, double seconds, const char *to, bl_buffer *out, bl_arena *scratch) {
    const char *fault = NULL;
    const bl_node *machine = NULL, *target = to ? bl_find_state(animator->graph, to, &machine, &fault, scratch) : NULL;
    if (fault)
        return fault;
    question q = {animator, out, scratch, .last = &q.first};
    bl_observer observer = {note_decision, .context = &q};
    animator->observer = &observer;
    bl_animator_update(animator, seconds);
    animator->observer = NULL;

    q.sight = (bl_sight){animator, animator->values, bl_facts_of(animator, NULL, true)};
    bl_write_integer(out, "step", animator->updates - 1);
    bl_write_array(out, "answers");
    const machine_record *own = NULL;
    for (const machine_record *m = q.first; m; m = m->next) {
        own = machine && m->machine == machine ? m : own;
        if (!target)
            answer_ways_out(&q, m, NULL);
    }
    if (target && own)
        answer_ways_in(&q, own, target);
    else if (target && machine)
        answer_outside(&q, machine, target);
    bl_write_array_end(out);
    out->failed |= scratch->failed;
    return NULL;
}
