/* The fields of a snapshot, and writing one. */
#include "animation/replay/snapshot.h"

#include "animation/animator/node.h"
#include "base/maths.h"
#include "json/writer.h"

#include <stdio.h>

static const bl_field input_fields[] = {
    {"value", BL_SCALAR, BL_AT(bl_saved_input, value), .help = "As the last update saw it."},
    {"wanted", BL_SCALAR, BL_AT(bl_saved_input, wanted), .help = "As the game set it."},
    {"wait", BL_NUMBER, BL_AT(bl_saved_input, wait), "Of a trigger: the seconds for which its press still holds.",
     BL_NOT_NEGATIVE},
};
static const bl_shape input_shape = {"saved input", BL_FIELDS(bl_saved_input, input_fields)};

static const bl_field reach_fields[] = {
    {"target", BL_VECTOR, BL_AT(bl_saved_reach, target), "In model space.", BL_REQUIRED},
    {"weight", BL_NUMBER, BL_AT(bl_saved_reach, weight), "0 lets go.", .fallback = 1},
    {"pole", BL_VECTOR, BL_AT(bl_saved_reach, pole), "What its bend points at; for a foot, the ground's normal.",
     BL_NO_DEFAULT},
    {"rotation", BL_ANY, BL_AT(bl_saved_reach, rotation), .help = "Of its last joint, as [x, y, z, w]."},
};
const bl_shape bl_saved_reach_shape = {"IK target", BL_FIELDS(bl_saved_reach, reach_fields)};

static const bl_field clip_fields[] = {
    {"slot", BL_TEXT, BL_AT(bl_saved_clip, slot), "What it plays.", BL_REQUIRED},
    {"index", BL_INTEGER, BL_AT(bl_saved_clip, index), "Among the node's animations.", BL_NOT_NEGATIVE},
    {"weight", BL_NUMBER, BL_AT(bl_saved_clip, weight), .help = "Its part of the mix."},
};
static const bl_shape clip_shape = {"saved clip", BL_FIELDS(bl_saved_clip, clip_fields)};

static const bl_field cell_fields[] = {
    {"path", BL_TEXT, BL_AT(bl_saved_cell, path), "Of a node that was playing.", BL_REQUIRED},
    {"weight", BL_NUMBER, BL_AT(bl_saved_cell, weight), .help = "Its part of the frozen pose."},
    {"phase", BL_NUMBER, BL_AT(bl_saved_cell, phase), .help = "Where it stopped."},
    {"clips", BL_LIST, BL_LIST_AT(bl_saved_cell, clips, clip_count), "What it played.", .shape = &clip_shape},
};
static const bl_shape cell_shape = {"frozen node", BL_FIELDS(bl_saved_cell, cell_fields)};

static const bl_field press_fields[] = {
    {"input", BL_TEXT, BL_AT(bl_saved_press, input), "The trigger.", BL_REQUIRED},
    {"transition", BL_INTEGER, BL_AT(bl_saved_press, transition), "The index of the one that waits.", BL_NOT_NEGATIVE},
};
static const bl_shape press_shape = {"saved press", BL_FIELDS(bl_saved_press, press_fields)};

static const bl_field curve_fields[] = {
    {"value", BL_NUMBER, BL_AT(bl_saved_curve, value), .help = "As it was mixed."},
    {"used", BL_NUMBER, BL_AT(bl_saved_curve, used), .help = "In a frozen pose: the weight of the clips that have it."},
};
static const bl_shape curve_shape = {"saved curve", BL_FIELDS(bl_saved_curve, curve_fields)};

#define AT(member) BL_AT(bl_saved_node, playing.member)

/* Each number and flag here is written from this table too. */
static const bl_field node_fields[] = {
    {"path", BL_TEXT, BL_AT(bl_saved_node, path), "Where the node is in the graph.", BL_REQUIRED},
    {"id", BL_TEXT, BL_AT(bl_saved_node, id), .help = "Finds it after a rename."},
    {"share", BL_NUMBER, AT(share),
     .help = "Of a state that is fading out: its part of all that are. Of a layer: its weight."},
    {"age", BL_NUMBER, AT(age), .help = "Seconds since it was entered."},
    {"from", BL_NUMBER, AT(phase.from), .help = "Its phase before the last update, counting through loops."},
    {"to", BL_NUMBER, AT(phase.to), .help = "Its phase after it."},
    {"first", BL_FLAG, AT(phase.is_first), .help = "That update was its first."},
    {"loops", BL_FLAG, AT(phase.loops), .help = "It loops."},
    {"playedBefore", BL_NUMBER, AT(played_before), .help = "Lengths played before the last update."},
    {"played", BL_NUMBER, AT(played), .help = "Lengths played after it."},
    {"secondsBefore", BL_NUMBER, AT(seconds_before),
     .help = "For clips that keep their own time: that, before the last update."},
    {"seconds", BL_NUMBER, AT(seconds), .help = "The same after it."},
    {"advanced", BL_FLAG, AT(has_advanced), .help = "It has had an update."},
    {"ended", BL_FLAG, AT(has_ended), .help = "It has ended."},
    {"backwards", BL_FLAG, AT(began_backwards), .help = "Its `timeMultiplier` was negative on entry."},
    {"clips", BL_LIST, BL_LIST_AT(bl_saved_node, clips, clip_count), "Its mix.", .shape = &clip_shape},
    {"faded", BL_NUMBER, AT(faded), "Of a machine: seconds into its fade.", BL_NOT_NEGATIVE},
    {"fadeLength", BL_NUMBER, AT(fade_length), "Of a machine: the seconds of that fade.", BL_NOT_NEGATIVE},
    {"easing", BL_CHOICE, AT(easing), "Of a machine: that of its fade.", .choices = bl_easing_names},
    {"donePass", BL_NUMBER, AT(done_pass), "Of a machine: the loop in which its state became done.", .fallback = -1},
    {"frozenShare", BL_NUMBER, AT(frozen_share), .help = "Of a machine: its frozen pose's part of what fades out."},
    {"frozen", BL_LIST, BL_LIST_AT(bl_saved_node, frozen, frozen_count), "Of a machine: its frozen pose.",
     .shape = &cell_shape},
    {"curves", BL_MAP, BL_LIST_AT(bl_saved_node, curves, curve_count), "Of a machine: those of its frozen pose.",
     .shape = &curve_shape},
    {"onBeat", BL_FLAG, AT(has_beat), .help = "Of a blend: it follows sync markers."},
    {"beatBefore", BL_NUMBER, AT(beat_before), .help = "Its place among them before the last update, in cycles."},
    {"beat", BL_NUMBER, AT(beat), .help = "Its place after it."},
    {"byPress", BL_FLAG, AT(is_by_press), .help = "Of a state: a trigger in its condition entered it."},
    {"passEnd", BL_NUMBER, AT(pass_end),
     .help = "Of a state that an exit time left: the `played` up to which it fires events."},
    {"passedPhase", BL_FLAG, AT(passed_phase), .help = "Of such a state: it was left with `keepPhase`."},
    {"presses", BL_LIST, BL_LIST_AT(bl_saved_node, presses, press_count),
     "Of a state: what it keeps for its exit times.", .shape = &press_shape},
    {"windows", BL_TEXTS, BL_LIST_AT(bl_saved_node, windows, window_count), .help = "Those that it has open."},
};
static const bl_shape node_shape = {"saved node", BL_FIELDS(bl_saved_node, node_fields)};

static const bl_field event_fields[] = {
    {"name", BL_TEXT, BL_AT(bl_saved_event, name), "What the game is told.", BL_REQUIRED},
    {"path", BL_TEXT, BL_AT(bl_saved_event, path), "Of the node that is gone.", BL_REQUIRED},
    {"closes", BL_FLAG, BL_AT(bl_saved_event, closes), .help = "It closes a window."},
};
static const bl_shape event_shape = {"owed event", BL_FIELDS(bl_saved_event, event_fields)};

static const bl_field snapshot_fields[] = {
    {"type", BL_TEXT, BL_AT(bl_snapshot, type), "`BacklotSnapshot`.", BL_REQUIRED},
    {"schemaVersion", BL_TEXT, BL_AT(bl_snapshot, schema_version), "The format's version.", .fallback_text = "1.0"},
    {"step", BL_NUMBER, BL_AT(bl_snapshot, updates), "The number of the next update.", BL_NOT_NEGATIVE},
    {"time", BL_NUMBER, BL_AT(bl_snapshot, time), .help = "Seconds since the animator started."},
    {"random", BL_TEXT, BL_AT(bl_snapshot, random), "The state of weighted picks, in hexadecimal.",
     .fallback_text = "0"},
    {"set", BL_ANY, BL_AT(bl_snapshot, set), .help = "The animation set's name, or its index."},
    {"inputs", BL_MAP, BL_LIST_AT(bl_snapshot, inputs, input_count), "By name.", .shape = &input_shape},
    {"ik", BL_MAP, BL_LIST_AT(bl_snapshot, reaches, reach_count), "By chain.", .shape = &bl_saved_reach_shape},
    {"curves", BL_MAP, BL_LIST_AT(bl_snapshot, curves, curve_count), "By name.", .shape = &curve_shape},
    {"nodes", BL_LIST, BL_LIST_AT(bl_snapshot, nodes, node_count),
     "What plays, each node before those inside it. A machine's current state comes before those that fade out.",
     .shape = &node_shape},
    {"owed", BL_LIST, BL_LIST_AT(bl_snapshot, owed, owed_count),
     "Exit events of nodes that a reload took away, which the next update fires.", .shape = &event_shape},
    {"pose", BL_OBJECT, BL_AT(bl_snapshot, pose), "What only the pose depends on.", .shape = &bl_saved_pose_shape},
};
const bl_shape bl_snapshot_shape = {"snapshot", BL_FIELDS(bl_snapshot, snapshot_fields)};

static void write_numbers_and_flags(bl_buffer *out, const bl_playing *playing) {
    for (const bl_field *field = node_fields; field < node_fields + BL_COUNT(node_fields); field++) {
        if (field->type != BL_NUMBER && field->type != BL_FLAG)
            continue;
        const void *value = (const char *)playing + (field->offset - offsetof(bl_saved_node, playing));
        if (field->type == BL_FLAG && *(const bool *)value)
            bl_write_flag(out, field->name, true);
        else if (field->type == BL_NUMBER && !bl_same_bits(*(const double *)value, field->fallback))
            bl_write_exact(out, field->name, *(const double *)value);
    }
}

static void write_curves(bl_buffer *out, const bl_animator *animator, const bl_cell *frozen) {
    const bl_signals *curves = &animator->graph->curves;
    if (!curves->count)
        return;
    bl_write_object(out, "curves");
    for (int i = 0; i < curves->count; i++) {
        bl_write_object(out, curves->names[i]);
        bl_write_exact(out, "value", frozen ? frozen[i].phase : animator->curves[i]);
        if (frozen)
            bl_write_exact(out, "used", frozen[i].weight);
        bl_write_object_end(out);
    }
    bl_write_object_end(out);
}

static void write_pending(bl_buffer *out, const bl_graph *graph, const bl_playing *playing) {
    if (playing->windows) {
        bl_write_array(out, "windows");
        for (int i = 0; i < graph->windows.count; i++)
            if (playing->windows >> i & 1)
                bl_write_text(out, NULL, graph->windows.names[i]);
        bl_write_array_end(out);
    }
    if (!playing->presses)
        return;
    bl_write_array(out, "presses");
    for (int i = 0; i < playing->node->awaited_count; i++) {
        if (!(playing->presses >> i & 1))
            continue;
        bl_write_object(out, NULL);
        bl_write_text(out, "input", graph->inputs[playing->node->awaited[i].input].name);
        bl_write_integer(out, "transition", playing->node->awaited[i].transition);
        bl_write_object_end(out);
    }
    bl_write_array_end(out);
}

static void write_nodes(bl_buffer *out, const bl_animator *animator, const bl_playing *playing) {
    for (; playing; playing = playing->next) {
        const bl_node *node = playing->node;
        bl_write_object(out, NULL);
        bl_write_text(out, "path", node->path);
        bl_write_optional_text(out, "id", node->id);
        write_numbers_and_flags(out, playing);
        if (playing->easing)
            bl_write_text(out, "easing", bl_easing_names[playing->easing]);
        if (node->type->save)
            node->type->save(animator, playing, out);
        if (playing->holds_frozen)
            write_curves(out, animator, bl_frozen_curves(animator, node));
        write_pending(out, animator->graph, playing);
        bl_write_object_end(out);
        write_nodes(out, animator, playing->first);
    }
}

void bl_write_set_as(bl_buffer *out, const bl_graph *graph, const bl_set *set) {
    if (set->name)
        bl_write_text(out, "set", set->name);
    else
        bl_write_integer(out, "set", set - graph->sets);
}

void bl_write_set(bl_buffer *out, const bl_animator *animator) {
    bl_write_set_as(out, animator->graph, animator->own_set);
}

static void write_exact_floats(bl_buffer *out, const char *key, const float *values, int count) {
    bl_write_array(out, key);
    for (int i = 0; i < count; i++)
        bl_write_exact(out, NULL, values[i]);
    bl_write_array_end(out);
}

void bl_write_reach(bl_buffer *out, const bl_animator *animator, int chain) {
    const bl_reach *reach = &animator->reaches[chain];
    const float *rotation = reach->rotation;
    bl_write_object(out, animator->graph->chains[chain].name);
    write_exact_floats(out, "target", reach->target, 3);
    bl_write_exact(out, "weight", reach->weight);
    if (reach->has_pole != 0)
        write_exact_floats(out, "pole", reach->pole, 3);
    if (rotation[0] != 0 || rotation[1] != 0 || rotation[2] != 0 || rotation[3] != 0)
        write_exact_floats(out, "rotation", rotation, 4);
    bl_write_object_end(out);
}

static void write_inputs(bl_buffer *out, const bl_animator *animator) {
    const bl_graph *graph = animator->graph;
    bl_write_object(out, "inputs");
    for (int i = 0; i < graph->value_count; i++) {
        bl_write_object(out, graph->inputs[i].name);
        bl_write_exact(out, "value", animator->values[i]);
        bl_write_exact(out, "wanted", animator->wanted[i]);
        if (animator->presses[i].wait > 0)
            bl_write_exact(out, "wait", animator->presses[i].wait);
        bl_write_object_end(out);
    }
    bl_write_object_end(out);
    bl_write_object(out, "ik");
    for (int i = 0; i < graph->chain_count; i++)
        bl_write_reach(out, animator, i);
    bl_write_object_end(out);
}

void bl_snapshot_write(bl_buffer *out, const char *key, const bl_animator *animator) {
    char random[17];
    snprintf(random, sizeof random, "%llx", (unsigned long long)animator->random);
    bl_write_object(out, key);
    bl_write_text(out, "type", "BacklotSnapshot");
    bl_write_text(out, "schemaVersion", "1.1");
    bl_write_integer(out, "step", animator->updates);
    bl_write_exact(out, "time", animator->time);
    bl_write_text(out, "random", random);
    bl_write_set(out, animator);
    write_inputs(out, animator);
    write_curves(out, animator, NULL);
    bl_write_array(out, "nodes");
    write_nodes(out, animator, animator->root);
    bl_write_array_end(out);
    bl_write_array(out, "owed");
    for (int i = 0; i < animator->owed_count; i++) {
        bl_write_object(out, NULL);
        bl_write_text(out, "name", animator->owed[i].name);
        bl_write_text(out, "path", animator->owed[i].path);
        if (animator->owed[i].window)
            bl_write_flag(out, "closes", true);
        bl_write_object_end(out);
    }
    bl_write_array_end(out);
    bl_saved_pose_write(out, animator);
    bl_write_object_end(out);
}

void bl_animator_save(const bl_animator *animator, bl_buffer *out) {
    /* The writer would put a comma after whatever `out` holds already. */
    bl_buffer text = {.allocator = animator->arena.allocator};
    bl_snapshot_write(&text, NULL, animator);
    bl_buffer_append(out, bl_buffer_text(&text), text.size);
    out->failed |= text.failed;
    bl_buffer_free(&text);
}
