#include "animation/replay/controls.h"

#include "animation/animator/node.h"
#include "animation/replay/snapshot.h"
#include "base/limits.h"
#include "base/number.h"
#include "json/writer.h"

#include <float.h>
#include <math.h>
#include <string.h>

static const char NO_MEMORY[] = "There is not enough memory.";

const char *const bl_control_actions[] = {"pause", "resume",       "step",         "timeScale", "input", "state", "set",
                                          "ik",    "breakOnState", "breakOnEvent", "breakWhen", "reset", NULL};

static const bl_field control_fields[] = {
    {"action", BL_CHOICE, BL_AT(bl_control, action), "What to do.", BL_REQUIRED, .choices = bl_control_actions},
    {"name", BL_TEXT, BL_AT(bl_control, name),
     .help = "An input, a state's path, a set, a chain, an event or a condition."},
    {"value", BL_SCALAR, BL_AT(bl_control, value),
     "A count of steps, a time scale, an input's value or a chain's weight.", BL_NO_DEFAULT, .fallback = NAN},
    {"target", BL_VECTOR, BL_AT(bl_control, target), .help = "Where a chain reaches, in model space."},
    {"pole", BL_VECTOR, BL_AT(bl_control, pole), .help = "What its bend points at; for a foot, the ground's normal."},
    {"rotation", BL_ANY, BL_AT(bl_control, rotation), .help = "Of its last joint, as [x, y, z, w]."},
    {"clear", BL_FLAG, BL_AT(bl_control, clear), .help = "Takes the control away; with no name, all of this action's."},
};
const bl_shape bl_control_shape = {"control", BL_FIELDS(bl_control, control_fields), .open = true};

static const char *no_such(bl_arena *scratch, const char *noun, const char *name, bl_names names) {
    bl_json json = {.arena = scratch};
    return bl_arena_print(scratch, "The graph has no %s \"%.200s\".%s", noun, name, bl_suggest(&json, names, name));
}

static const char *no_such_node(const bl_graph *graph, const char *path, const bl_node *nearest, bl_arena *scratch) {
    const bl_node *nodes = nearest ? nearest->children : &graph->root;
    const char *whole = bl_arena_print(scratch, "%s/%s", graph->root.path, path);
    if (!nearest && bl_graph_find_node(graph, whole, NULL))
        return bl_arena_print(scratch, "A path starts with the root's name. Did you mean \"%.200s\"?", whole);
    return no_such(scratch, "node", path, BL_NAMES(nodes, nearest ? nearest->child_count : 1, path));
}

const bl_node *bl_find_state(const bl_graph *graph, const char *path, const bl_node **machine, const char **fault,
                             bl_arena *scratch) {
    const bl_node *parent, *node = bl_graph_find_node(graph, path, &parent);
    if (machine)
        *machine = parent;
    if (node && parent && parent->type->has_states)
        return node;
    *fault = node ? bl_arena_print(scratch, "\"%.200s\" is not a state of a machine.", path)
                  : no_such_node(graph, path, parent, scratch);
    return NULL;
}

/** Compiling writes to the scope's symbols, and threads share the graph, so this works on a copy of the scope. */
static const char *compile(bl_held_control *held, const bl_graph *graph, bl_arena *arena, bl_arena *scratch) {
    bl_scope scope = {bl_arena_take(arena, (size_t)graph->scope.count, sizeof(bl_symbol)),
                      graph->scope.count,
                      {.arena = arena},
                      &graph->windows,
                      &graph->curves};
    for (int i = 0; scope.symbols && i < scope.count; i++) {
        scope.symbols[i] = graph->scope.symbols[i];
        scope.symbols[i].is_adopted = false;
        bl_table_put(&scope.by_name, scope.symbols[i].name, &scope.symbols[i]);
    }
    bl_buffer quoted = {.allocator = arena->allocator};
    bl_write_text(&quoted, NULL, held->control.name);
    const char *text = bl_arena_copy(arena, quoted.bytes, quoted.size);
    bl_json json = {.arena = arena};
    bl_reader reader = {&json, bl_limits_resolve(NULL)};
    arena->failed |= quoted.failed;
    if (!arena->failed && bl_json_read(&json, text, quoted.size, 0))
        held->condition = bl_condition_compile(&reader, &scope, json.root);
    bl_buffer_free(&quoted);
    const bl_diagnostic *error = bl_diagnostics_first(&json, BL_ERROR);
    return arena->failed ? NO_MEMORY : error ? bl_arena_print(scratch, "%s", error->message) : NULL;
}

static bool has_timed_event(const bl_timed_event *events, int count, const char *name) {
    return bl_names_find(BL_NAMES(events, count, name), name) >= 0;
}

static bool node_has_event(const bl_node *node, const char *name) {
    bool has = has_timed_event(node->events, node->event_count, name) ||
               bl_names_find((bl_names){node->entry_events, node->entry_event_count, sizeof name}, name) >= 0 ||
               bl_names_find((bl_names){node->exit_events, node->exit_event_count, sizeof name}, name) >= 0;
    for (int i = 0; !has && i < node->child_count; i++)
        has = node_has_event(&node->children[i], name);
    return has;
}

static bool has_event(const bl_graph *graph, const char *name) {
    for (const bl_set *set = graph->sets; set < graph->sets + graph->set_count; set++)
        for (int i = 0; i < set->clip_count; i++)
            if (has_timed_event(set->clips[i].events, set->clips[i].event_count, name))
                return true;
    return node_has_event(&graph->root, name);
}

static int find_set(const bl_graph *graph, const char *name) {
    int64_t index = bl_graph_find_set(graph, name);
    return index >= 0 || (bl_integer_parse(name, &index) && index >= 0 && index < graph->set_count) ? (int)index : -1;
}

/** Returns NULL, or why the graph can't have this control. */
static const char *bind(bl_held_control *held, const bl_graph *graph, bl_arena *arena, bl_arena *scratch) {
    const char *name = held->control.name, *fault = NULL;
    const bl_node *nearest;
    switch (held->control.action) {
    case BL_CONTROL_INPUT:
        held->index = bl_graph_find_input(graph, name);
        return held->index < 0 ? no_such(scratch, "input", name, BL_NAMES(graph->inputs, graph->input_count, name))
                               : NULL;
    case BL_CONTROL_SET:
        held->index = find_set(graph, name);
        return held->index < 0 ? no_such(scratch, "set", name, BL_NAMES(graph->sets, graph->set_count, name)) : NULL;
    case BL_CONTROL_IK:
        held->index = bl_graph_find_chain(graph, name);
        return held->index < 0 ? no_such(scratch, "IK chain", name, BL_NAMES(graph->chains, graph->chain_count, name))
                               : NULL;
    case BL_CONTROL_STATE:
        held->node = bl_find_state(graph, name, NULL, &fault, scratch);
        return fault;
    case BL_CONTROL_BREAK_STATE:
        held->node = bl_graph_find_node(graph, name, &nearest);
        return held->node ? NULL : no_such_node(graph, name, nearest, scratch);
    case BL_CONTROL_BREAK_EVENT:
        return has_event(graph, name) ? NULL : no_such(scratch, "event", name, (bl_names){0});
    default:
        return compile(held, graph, arena, scratch);
    }
}

static const char *check(const bl_control *control, bl_arena *scratch) {
    if (bl_text_is_blank(control->name))
        return bl_arena_print(scratch, "\"%s\" needs a \"name\".", bl_control_actions[control->action]);
    if (control->action == BL_CONTROL_INPUT && !isfinite(control->value))
        return "\"input\" needs a \"value\": a number, true or false.";
    if (control->action != BL_CONTROL_IK)
        return NULL;
    if (control->source && !bl_json_given(control->source, "target"))
        return "\"ik\" needs a \"target\": [x, y, z].";
    for (int i = 0; i < 3; i++)
        if (!(fabs(control->target[i]) <= FLT_MAX) || !(fabs(control->pole[i]) <= FLT_MAX))
            return fabs(control->pole[i]) <= FLT_MAX ? "The \"target\" is too far away."
                                                     : "The \"pole\" is too far away.";
    if (bl_json_given(control->source, "rotation") && !bl_read_rotation(control->rotation, (float[4]){0}))
        return "A \"rotation\" is a quaternion: [x, y, z, w].";
    return control->value < 0 || control->value > 1 ? "A chain's weight, \"value\", must be from 0 to 1." : NULL;
}

static bool replaces(const bl_control *change, const bl_control *old) {
    bool is_single = change->action == BL_CONTROL_STATE || change->action == BL_CONTROL_SET;
    return change->action == old->action &&
           (!change->name || (is_single && !change->clear) || strcmp(change->name, old->name) == 0);
}

static bl_reach reach_of(const bl_control *control) {
    bl_reach reach = {.has_pole = bl_json_given(control->source, "pole") ? 1 : 0};
    for (int i = 0; control->action == BL_CONTROL_IK && i < 3; i++) {
        reach.target[i] = (float)control->target[i];
        reach.pole[i] = (float)control->pole[i];
    }
    bl_read_rotation(control->rotation, reach.rotation);
    return reach;
}

static void give_reach(bl_animator *animator, int chain, const bl_reach *reach, float weight) {
    bl_animator_reach(animator, chain, reach->target, weight);
    bl_animator_pole(animator, chain, reach->has_pole > 0 ? reach->pole : NULL);
    bl_animator_orient(animator, chain, reach->rotation);
}

static const char *add(bl_controls *made, const bl_control *control, bl_reach wanted, const bl_animator *animator,
                       bl_arena *scratch) {
    bl_held_control *held = &made->items[made->count++];
    held->control = *control;
    held->control.source = held->control.rotation = NULL;
    held->wanted = wanted;
    held->control.name = bl_arena_print(&made->arena, "%s", control->name);
    if (control->action == BL_CONTROL_IK && isnan(control->value))
        held->control.value = 1;
    const char *fault = bind(held, animator->graph, &made->arena, scratch);
    held->is_bound = !fault;
    if (!fault && control->action == BL_CONTROL_BREAK_WHEN)
        held->was_true = animator->updates > 0 && bl_holds(animator, &held->condition, animator->root);
    return fault;
}

const char *bl_controls_make(bl_controls *made, const bl_controls *old, const bl_control *change,
                             const bl_animator *animator, bl_arena *scratch) {
    bool adds = change && !change->clear;
    const char *fault = adds ? check(change, scratch) : NULL;
    *made = (bl_controls){.arena.allocator = animator->arena.allocator};
    if (fault || old->count + adds == 0)
        return fault;
    made->items = bl_arena_take(&made->arena, (size_t)old->count + adds, sizeof *made->items);
    for (int i = 0; made->items && i < old->count; i++)
        if (!old->items[i].is_spent && !(change && replaces(change, &old->items[i].control)))
            add(made, &old->items[i].control, old->items[i].wanted, animator, scratch);
    if (adds && made->items)
        fault = made->count < BL_MOST_CONTROLS
                    ? add(made, change, reach_of(change), animator, scratch)
                    : bl_arena_print(scratch, "An instance takes at most %d controls. Clear some.", BL_MOST_CONTROLS);
    fault = made->arena.failed || (fault && !*fault) ? NO_MEMORY : fault;
    if (fault)
        bl_controls_free(made);
    return fault;
}

void bl_controls_free(bl_controls *controls) {
    bl_arena_free(&controls->arena);
    *controls = (bl_controls){0};
}

static bool is_active(const bl_held_control *held, bl_control_action action) {
    return held->control.action == action && held->is_bound && !held->is_spent;
}

/** Remembers a target that the game has set, so that the chain returns to it when the control is cleared. */
static void note_own_reach(bl_held_control *held, const bl_animator *animator) {
    if (!held->is_reaching || !bl_same_reach(&held->reach, &animator->reaches[held->index]))
        held->own_reach = animator->reaches[held->index];
}

void bl_controls_hold(bl_controls *controls, bl_animator *animator) {
    for (int i = 0; i < controls->count; i++) {
        bl_held_control *held = &controls->items[i];
        if (is_active(held, BL_CONTROL_SET)) {
            animator->set = &animator->graph->sets[held->index];
            bl_pose_forget(animator);
        } else if (is_active(held, BL_CONTROL_STATE)) {
            animator->forced = held->node;
        } else if (is_active(held, BL_CONTROL_IK)) {
            note_own_reach(held, animator);
            give_reach(animator, held->index, &held->wanted, (float)held->control.value);
            held->reach = animator->reaches[held->index];
            held->is_reaching = true;
        }
    }
}

void bl_controls_let_go(bl_controls *controls, bl_animator *animator) {
    bl_animator_use_set(animator, (int)(animator->own_set - animator->graph->sets));
    animator->forced = NULL;
    for (int i = 0; i < controls->count; i++) {
        bl_held_control *held = &controls->items[i];
        if (held->is_reaching) {
            note_own_reach(held, animator);
            give_reach(animator, held->index, &held->own_reach, held->own_reach.weight);
            held->is_reaching = false;
        }
    }
}

static void note_entry(void *context, const bl_node *node) {
    const bl_controls *controls = context;
    for (int i = 0; i < controls->count; i++)
        if (is_active(&controls->items[i], BL_CONTROL_BREAK_STATE) && controls->items[i].node == node)
            controls->items[i].is_hit = true;
}

void bl_controls_before(bl_controls *controls, bl_animator *animator, bl_observer *observer) {
    *observer = (bl_observer){.entered = note_entry, .context = controls};
    animator->observer = observer;
    bl_controls_hold(controls, animator);
    for (bl_held_control *held = controls->items; held < controls->items + controls->count; held++) {
        held->is_hit = false;
        if (is_active(held, BL_CONTROL_INPUT)) {
            held->own_value = animator->wanted[held->index];
            bl_animator_set_at(animator, held->index, held->control.value);
        }
    }
}

const bl_control *bl_controls_after(bl_controls *controls, bl_animator *animator) {
    const bl_control *hit = NULL;
    animator->observer = NULL;
    for (bl_held_control *held = controls->items; held < controls->items + controls->count; held++) {
        if (is_active(held, BL_CONTROL_INPUT)) {
            bool is_trigger = animator->graph->inputs[held->index].type == BL_INPUT_TRIGGER;
            bl_animator_set_at(animator, held->index, is_trigger ? 0 : held->own_value);
            held->is_spent = is_trigger && held->control.value != 0;
        } else if (is_active(held, BL_CONTROL_BREAK_EVENT)) {
            held->is_hit =
                bl_names_find(BL_NAMES(animator->events, animator->event_count, name), held->control.name) >= 0;
        } else if (is_active(held, BL_CONTROL_BREAK_WHEN)) {
            bool is_true = bl_holds(animator, &held->condition, animator->root);
            held->is_hit = is_true && !held->was_true;
            held->was_true = is_true;
        }
        hit = !hit && held->is_hit ? &held->control : hit;
    }
    return hit;
}

static void write_reach(bl_buffer *out, const bl_control *control, const bl_reach *wanted) {
    const float *turn = wanted->rotation;
    bl_write_numbers(out, "target", control->target, 3);
    if (wanted->has_pole > 0)
        bl_write_numbers(out, "pole", control->pole, 3);
    if (turn[0] != 0 || turn[1] != 0 || turn[2] != 0 || turn[3] != 0)
        bl_write_numbers(out, "rotation", (double[]){turn[0], turn[1], turn[2], turn[3]}, 4);
}

void bl_controls_write(const bl_controls *controls, bl_buffer *out) {
    for (int i = 0; i < controls->count; i++) {
        const bl_control *control = &controls->items[i].control;
        if (controls->items[i].is_spent)
            continue;
        bl_write_object(out, NULL);
        bl_write_text(out, "action", bl_control_actions[control->action]);
        bl_write_text(out, "name", control->name);
        if (control->action == BL_CONTROL_INPUT || control->action == BL_CONTROL_IK)
            bl_write_number(out, "value", control->value);
        if (control->action == BL_CONTROL_IK)
            write_reach(out, control, &controls->items[i].wanted);
        if (!controls->items[i].is_bound)
            bl_write_flag(out, "unbound", true);
        bl_write_object_end(out);
    }
}
