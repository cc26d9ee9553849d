/* Runs a graph on scripted inputs, and gives the frames that a game would stream. */
#include "kinds/graphs/graphs.h"

#include "animation/animator/animator.h"
#include "base/limits.h"
#include "base/number.h"
#include "json/writer.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>

/* No frame is shorter than {"step":0,"time":0,"inputs":{},"active":[],"events":[]}. */
enum { SHORTEST_FRAME = 55, STEPS_BETWEEN_CHECKS = 64 };

typedef struct input_change {
    const bl_json_value *source;
    int step;
    const bl_json_value *values;
} input_change;

typedef struct reach_change {
    const bl_json_value *source;
    int step;
    const char *chain_name;
    double target[3];
    double weight;
    double pole[3];
    const bl_json_value *rotation;
    int chain;
} reach_change;

typedef struct set_change {
    const bl_json_value *source;
    int step;
    const bl_json_value *set;
    int index;
} set_change;

typedef struct simulation {
    const bl_json_value *source;
    double steps;
    double seconds;
    double seed;
    const bl_json_value *set;
    input_change *changes;
    int change_count;
    reach_change *reaches;
    int reach_count;
    set_change *sets;
    int set_count;
    const char **bones;
    int bone_count;
    bool wants_pose;
    int *joints; /**< Those of `bones`, each once. */
    int joint_count;
} simulation;

static const bl_field change_fields[] = {
    {"step", BL_INTEGER, BL_AT(input_change, step), .rules = BL_REQUIRED | BL_NOT_NEGATIVE},
    {"set", BL_OPEN, BL_AT(input_change, values), .rules = BL_REQUIRED},
};
static const bl_shape change_shape = {"change of inputs", BL_FIELDS(input_change, change_fields)};

static const bl_field reach_fields[] = {
    {"chain", BL_TEXT, BL_AT(reach_change, chain_name), .rules = BL_REQUIRED},
    {"target", BL_VECTOR, BL_AT(reach_change, target), .rules = BL_REQUIRED},
    {"weight", BL_NUMBER, BL_AT(reach_change, weight), .rules = BL_FRACTION, .fallback = 1},
    {"pole", BL_VECTOR, BL_AT(reach_change, pole)},
    {"rotation", BL_ANY, BL_AT(reach_change, rotation)},
    {"step", BL_INTEGER, BL_AT(reach_change, step), .rules = BL_NOT_NEGATIVE},
};
static const bl_shape reach_shape = {"IK target", BL_FIELDS(reach_change, reach_fields)};

static const bl_field set_fields[] = {
    {"step", BL_INTEGER, BL_AT(set_change, step), .rules = BL_REQUIRED | BL_NOT_NEGATIVE},
    {"set", BL_ANY, BL_AT(set_change, set), .rules = BL_REQUIRED},
};
static const bl_shape set_shape = {"change of set", BL_FIELDS(set_change, set_fields)};

static const bl_field simulation_fields[] = {
    {"steps", BL_NUMBER, BL_AT(simulation, steps), .rules = BL_REQUIRED | BL_NOT_NEGATIVE},
    {"dt", BL_NUMBER, BL_AT(simulation, seconds), .rules = BL_REQUIRED},
    {"seed", BL_NUMBER, BL_AT(simulation, seed), .rules = BL_NOT_NEGATIVE},
    {"set", BL_ANY, BL_AT(simulation, set)},
    {"sets", BL_LIST, BL_LIST_AT(simulation, sets, set_count), .shape = &set_shape},
    {"inputs", BL_LIST, BL_LIST_AT(simulation, changes, change_count), .shape = &change_shape},
    {"ik", BL_LIST, BL_LIST_AT(simulation, reaches, reach_count), .shape = &reach_shape},
    {"bones", BL_TEXTS, BL_LIST_AT(simulation, bones, bone_count)},
    {"pose", BL_FLAG, BL_AT(simulation, wants_pose)},
};
static const bl_shape simulation_shape = {"simulation", BL_FIELDS(simulation, simulation_fields)};

static void check_value(bl_reader *reader, const bl_graph *graph, const bl_json_value *value) {
    int index = bl_graph_find_input(graph, value->key);
    if (index < 0) {
        bl_fault(reader, "unknown-input", value, "No input is called \"%.80s\".%s", value->key,
                 bl_suggest(reader->json, BL_NAMES(graph->inputs, graph->input_count, name), value->key));
        return;
    }
    bl_input_type type = graph->inputs[index].type;
    bool is_number = bl_json_is(value, BL_JSON_NUMBER);
    double number = value->number;
    if (type >= BL_INPUT_BOOL
            ? !bl_json_is(value, BL_JSON_TRUE | BL_JSON_FALSE) && !(is_number && (number == 0 || number == 1))
            : !is_number || (type == BL_INPUT_INT && number != floor(number)))
        bl_fault(reader, "wrong-type", value, "\"%.80s\" must be %s.", value->key,
                 type == BL_INPUT_FLOAT ? "a number"
                 : type == BL_INPUT_INT ? "a whole number"
                                        : "true or false");
}

static int find_set(bl_reader *reader, const bl_graph *graph, const bl_json_value *set) {
    if (!set)
        return 0;
    double index = bl_json_is(set, BL_JSON_NUMBER) ? set->number : bl_graph_find_set(graph, set->text);
    if (index >= 0 && index < graph->set_count && index == floor(index))
        return (int)index;
    bl_fault(reader, "unknown-set", set, "\"set\" must be the name of a set, or an index from 0 to %d.%s",
             graph->set_count - 1,
             set->text ? bl_suggest(reader->json, BL_NAMES(graph->sets, graph->set_count, name), set->text) : "");
    return 0;
}

static int in_order(int step, const bl_json_value *source, int other_step, const bl_json_value *other) {
    if (step != other_step)
        return step < other_step ? -1 : 1;
    return (int)source->index - (int)other->index;
}

static int by_step(const void *left, const void *right) {
    const input_change *a = left, *b = right;
    return in_order(a->step, a->source, b->step, b->source);
}

static int by_reach_step(const void *left, const void *right) {
    const reach_change *a = left, *b = right;
    return in_order(a->step, a->source, b->step, b->source);
}

static int by_set_step(const void *left, const void *right) {
    const set_change *a = left, *b = right;
    return in_order(a->step, a->source, b->step, b->source);
}

static void check_place(bl_reader *reader, const reach_change *reach, const char *field, const double place[3]) {
    if (fabs(place[0]) + fabs(place[1]) + fabs(place[2]) > FLT_MAX)
        bl_fault(reader, "out-of-range", bl_field_place(reach->source, field), "This %s is too far away.", field);
}

/** False unless it is four numbers that a float holds, and not all 0. */
static bool read_quaternion(const bl_json_value *list, float quaternion[4]) {
    int count = 0;
    bool is_turn = false;
    BL_JSON_EACH (item, bl_json_is(list, BL_JSON_ARRAY) ? list : NULL) {
        if (count == 4 || !bl_json_is(item, BL_JSON_NUMBER) || fabs(item->number) > FLT_MAX)
            return false;
        quaternion[count] = (float)item->number;
        is_turn |= quaternion[count++] != 0;
    }
    return count == 4 && is_turn;
}

static void check_reaches(bl_reader *reader, const bl_graph *graph, simulation *plan) {
    for (reach_change *reach = plan->reaches; reach < plan->reaches + plan->reach_count; reach++) {
        reach->chain = bl_graph_find_chain(graph, reach->chain_name);
        if (reach->chain < 0 && reach->chain_name)
            bl_fault(reader, "unknown-chain", bl_field_place(reach->source, "chain"),
                     "No IK chain is called \"%.80s\".%s", reach->chain_name,
                     bl_suggest(reader->json, BL_NAMES(graph->chains, graph->chain_count, name), reach->chain_name));
        check_place(reader, reach, "target", reach->target);
        check_place(reader, reach, "pole", reach->pole);
        if (reach->rotation && !read_quaternion(reach->rotation, (float[4]){0}))
            bl_fault(reader, "wrong-type", reach->rotation, "\"rotation\" must be a quaternion, [x, y, z, w].");
    }
    if (plan->reach_count)
        qsort(plan->reaches, (size_t)plan->reach_count, sizeof *plan->reaches, by_reach_step);
}

static void check_bones(bl_reader *reader, const bl_graph *graph, simulation *plan) {
    if (!plan->bone_count && !plan->wants_pose)
        return;
    if (!graph->skeleton) {
        bl_fault(reader, "no-rig", bl_field_place(plan->source, plan->bone_count ? "bones" : "pose"),
                 graph->rig_path ? "The graph's rig is missing or can't be read, so it has no pose. See its warnings."
                                 : "The graph has no pose, as it has no \"rig\". Give it one.");
        return;
    }
    const bl_rig *rig = graph->skeleton->rig;
    bool *is_listed = bl_reader_take(reader, rig->joint_count, sizeof *is_listed);
    plan->joints = bl_reader_take(reader, rig->joint_count, sizeof *plan->joints);
    BL_JSON_EACH (bone, plan->bones ? bl_json_member(plan->source, "bones") : NULL) {
        int joint = bl_graph_find_joint(graph, bone->text);
        if (joint < 0 && bl_json_is(bone, BL_JSON_STRING))
            bl_fault(reader, "unknown-bone", bone, "The rig has no joint called \"%.80s\".%s", bone->text,
                     bl_suggest(reader->json, BL_NAMES(rig->joints, rig->joint_count, name), bone->text));
        if (joint >= 0 && is_listed && plan->joints && !is_listed[joint]) {
            is_listed[joint] = true;
            plan->joints[plan->joint_count++] = joint;
        }
    }
}

static void check_simulation(bl_reader *reader, const bl_graph *graph, simulation *plan) {
    if (plan->steps != floor(plan->steps))
        bl_fault(reader, "out-of-range", bl_field_place(plan->source, "steps"), "\"steps\" must be a whole number.");
    if (plan->seed != floor(plan->seed) || plan->seed > BL_LARGEST_INTEGER)
        bl_fault(reader, "out-of-range", bl_field_place(plan->source, "seed"),
                 "\"seed\" must be a whole number below 2^53.");
    for (int i = 0; i < plan->change_count; i++)
        BL_JSON_EACH (value, plan->changes[i].values)
            check_value(reader, graph, value);
    if (plan->change_count)
        qsort(plan->changes, (size_t)plan->change_count, sizeof *plan->changes, by_step);
    for (int i = 0; i < plan->set_count; i++)
        plan->sets[i].index = find_set(reader, graph, plan->sets[i].set);
    if (plan->set_count)
        qsort(plan->sets, (size_t)plan->set_count, sizeof *plan->sets, by_set_step);
    check_reaches(reader, graph, plan);
    check_bones(reader, graph, plan);
}

const char *bl_simulation_over_limit(double steps, int nodes, const bl_limits *limits, bl_arena *scratch) {
    if (steps * nodes <= (double)limits->simulation)
        return NULL;
    return bl_arena_print(scratch,
                          "%.0f steps of %s are over the simulation limit of %.0f steps times nodes (max-simulation).",
                          steps, bl_counted(scratch, nodes, "node"), (double)limits->simulation);
}

static void write_poses(bl_buffer *out, const simulation *plan, bl_animator *animator) {
    if (plan->wants_pose)
        bl_pose_write(out, animator);
    if (!bl_json_given(plan->source, "bones"))
        return;
    const bl_matrix *model = bl_animator_model_pose(animator);
    bl_write_object(out, "bones");
    for (int i = 0; i < plan->joint_count; i++)
        bl_write_floats(out, bl_graph_joint_name(animator->graph, plan->joints[i]), model[plan->joints[i]].m + 12, 3);
    bl_write_object_end(out);
}

static void give_reach(bl_animator *animator, const reach_change *reach) {
    float target[3], pole[3], rotation[4];
    bl_vector_put(target, (bl_vector){reach->target[0], reach->target[1], reach->target[2]});
    bl_vector_put(pole, (bl_vector){reach->pole[0], reach->pole[1], reach->pole[2]});
    bl_animator_reach(animator, reach->chain, target, (float)reach->weight);
    bl_animator_pole(animator, reach->chain, bl_json_given(reach->source, "pole") ? pole : NULL);
    bl_animator_orient(animator, reach->chain, read_quaternion(reach->rotation, rotation) ? rotation : NULL);
}

static bl_outcome run(bl_call *call, const simulation *plan, bl_animator *animator) {
    bl_buffer *out = call->reply;
    const input_change *change = plan->changes, *end = plan->changes + plan->change_count;
    const reach_change *reach = plan->reaches;
    const set_change *set = plan->sets;
    out->limit = call->request->limits.reply;
    bl_write_object(out, NULL);
    bl_write_array(out, "frames");
    for (int64_t step = 0; step < (int64_t)plan->steps && !out->failed; step++) {
        if (step % STEPS_BETWEEN_CHECKS == 0 && call->is_cancelled && call->is_cancelled(call->context))
            return BL_CANCELLED;
        for (; change < end && change->step == step; change++)
            BL_JSON_EACH (value, change->values)
                if (!value->repeated)
                    bl_animator_set(animator, value->key, value->type == BL_JSON_TRUE ? 1 : value->number);
        for (; reach < plan->reaches + plan->reach_count && reach->step == step; reach++)
            give_reach(animator, reach);
        for (; set < plan->sets + plan->set_count && set->step == step; set++)
            bl_animator_use_set(animator, set->index);
        bl_animator_update(animator, plan->seconds);
        const bl_frame *frame = bl_animator_frame(animator);
        out->failed |= !frame;
        bl_write_object(out, NULL);
        if (frame)
            bl_frame_write(out, frame);
        write_poses(out, plan, animator);
        bl_write_object_end(out);
    }
    bl_write_array_end(out);
    bl_write_object_end(out);
    return out->full ? bl_call_over_reply_limit(call, "Ask for fewer steps.") : BL_DONE;
}

bl_outcome bl_graph_simulate(bl_call *call) {
    bl_reader *reader = call->request;
    bl_arena *arena = reader->json->arena;
    const bl_graph *graph = bl_document_graph(call->document);
    simulation plan = {0};
    if (!bl_read_object(reader, reader->json->root, &simulation_shape, &plan))
        return BL_REFUSED;
    check_simulation(reader, graph, &plan);
    int set = find_set(reader, graph, plan.set);
    if (reader->json->error_count || arena->failed)
        return BL_REFUSED;
    call->failure = bl_simulation_over_limit(plan.steps, graph->node_count, &reader->limits, arena);
    if (call->failure)
        return BL_OVER_LIMIT;
    if (plan.steps * SHORTEST_FRAME > (double)reader->limits.reply)
        return bl_call_over_reply_limit(call, "Ask for fewer steps.");
    bl_animator *animator = bl_animator_create(
        graph, &(bl_animator_options){(uint64_t)plan.seed, set, arena->allocator, .logic_only = !plan.joints});
    call->reply->failed |= !animator;
    bl_outcome outcome = animator ? run(call, &plan, animator) : BL_DONE;
    bl_animator_destroy(animator);
    return outcome;
}
