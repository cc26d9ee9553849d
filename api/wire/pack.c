/* Writing layouts and binary frames. */
#include "wire/frame.h"

#include "animation/animator/animator.h"
#include "base/bytes.h"
#include "base/maths.h"
#include "base/number.h"
#include "json/writer.h"

#include <backlot/pose.h>

#include <float.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

static const char *const input_types[] = {"float", "int", "bool", "trigger", NULL};

static const bl_field input_fields[] = {
    {"name", BL_TEXT, BL_AT(bl_input, name), .rules = BL_REQUIRED},
    {"type", BL_CHOICE, BL_AT(bl_input, type), .rules = BL_REQUIRED, .choices = input_types},
};
static const bl_shape input_shape = {"input", BL_FIELDS(bl_input, input_fields), .open = true};

static const bl_field node_fields[] = {
    {"path", BL_TEXT, BL_AT(bl_layout_node, path), .rules = BL_REQUIRED},
    {"slots", BL_TEXTS, BL_LIST_AT(bl_layout_node, slots, slot_count)},
    {"layer", BL_TEXT, BL_AT(bl_layout_node, layer)},
};
static const bl_shape node_shape = {"node", BL_FIELDS(bl_layout_node, node_fields), .open = true};

static const bl_field layout_fields[] = {
    {"inputs", BL_LIST, BL_LIST_AT(bl_layout, inputs, input_count), .shape = &input_shape},
    {"nodes", BL_LIST, BL_LIST_AT(bl_layout, nodes, node_count), .shape = &node_shape},
    {"sets", BL_TEXTS, BL_LIST_AT(bl_layout, sets, set_count)},
    {"joints", BL_TEXTS, BL_LIST_AT(bl_layout, joints, joint_count)},
    {"morphs", BL_TEXTS, BL_LIST_AT(bl_layout, morphs, morph_count)},
};
const bl_shape bl_layout_shape = {"layout", BL_FIELDS(bl_layout, layout_fields), .open = true};

/** A set with no name goes by its index, as in a control. */
static void write_set(bl_buffer *out, const bl_set *set, int index) {
    char digits[12];
    snprintf(digits, sizeof digits, "%d", index);
    bl_write_text(out, NULL, bl_text_is_blank(set->name) ? digits : set->name);
}

void bl_layout_write(bl_buffer *out, const bl_graph *graph) {
    bl_write_array(out, "inputs");
    for (int i = 0; i < graph->input_count; i++) {
        bl_write_object(out, NULL);
        bl_write_text(out, "name", graph->inputs[i].name);
        bl_write_text(out, "type", input_types[graph->inputs[i].type]);
        bl_write_object_end(out);
    }
    bl_write_array_end(out);
    bl_write_array(out, "nodes");
    for (int i = 0; i < graph->leaf_count; i++) {
        const bl_node *leaf = graph->leaves[i];
        bl_write_object(out, NULL);
        bl_write_text(out, "path", leaf->path);
        bl_write_optional_text(out, "layer", leaf->layer);
        bl_write_array(out, "slots");
        for (int k = 0; k < leaf->animation_count; k++)
            bl_write_text(out, NULL, leaf->animations[k].slot_name);
        bl_write_array_end(out);
        bl_write_object_end(out);
    }
    bl_write_array_end(out);
    bl_write_array(out, "sets");
    if (graph->set_count > 1 || graph->sets->name)
        for (int i = 0; i < graph->set_count; i++)
            write_set(out, &graph->sets[i], i);
    bl_write_array_end(out);
    bl_skeleton_write(out, graph);
}

static void put_count(bl_buffer *out, uint64_t count) {
    for (; count >= 0x80; count >>= 7)
        bl_buffer_add_byte(out, (char)(count | 0x80));
    bl_buffer_add_byte(out, (char)count);
}

static void put_bits(bl_buffer *out, uint64_t bits, size_t size) {
    bl_put_little_endian(bl_buffer_extend(out, size), size, bits);
}

static void put_float(bl_buffer *out, double value) {
    float narrow = isnan(value) ? 0 : (float)bl_clamp(value, -FLT_MAX, FLT_MAX);
    uint32_t bits;
    memcpy(&bits, &narrow, sizeof bits);
    put_bits(out, bits, sizeof bits);
}

static void put_floats(bl_buffer *out, const float *values, int count) {
    for (int i = 0; i < count; i++)
        put_float(out, values[i]);
}

static void put_share(bl_buffer *out, double share) {
    put_count(out, share > 0 ? (uint64_t)fmin(share * 1e6 + 0.5, BL_LARGEST_INTEGER) : 0);
}

static void put_text(bl_buffer *out, const char *text) {
    put_count(out, strlen(text));
    bl_buffer_add(out, text);
}

static void put_head(bl_buffer *out, uint64_t stream, unsigned flags) {
    put_count(out, BL_FRAME_FORMAT);
    put_count(out, stream);
    put_count(out, flags);
}

static void put_input(bl_buffer *out, bl_input_type type, double value) {
    if (type == BL_INPUT_FLOAT)
        put_float(out, value);
    else if (type == BL_INPUT_INT)
        put_count(out, (uint64_t)fmin(fabs(value), BL_LARGEST_INTEGER) * 2 - (value <= -1));
    else
        put_count(out, value != 0);
}

/** A frame lists nodes and clips in the graph's order, by the graph's own strings. */
static void put_active(bl_buffer *out, const bl_graph *graph, const bl_frame *frame) {
    put_count(out, (uint64_t)frame->active_count);
    int leaf = 0;
    for (const bl_active_node *node = frame->active; node < frame->active + frame->active_count; node++) {
        while (graph->leaves[leaf]->path != node->path)
            leaf++;
        put_count(out, (uint64_t)leaf);
        put_share(out, node->weight);
        put_share(out, node->phase);
        put_count(out, (uint64_t)node->clip_count);
        for (int i = 0, slot = 0; i < node->clip_count; i++) {
            while (graph->leaves[leaf]->animations[slot].slot_name != node->clips[i].slot)
                slot++;
            put_count(out, (uint64_t)slot);
            put_share(out, node->clips[i].weight);
        }
    }
}

static void put_pose(bl_buffer *out, bl_animator *animator, const bl_local_transform *joints) {
    for (int i = 0; i < bl_graph_joint_count(animator->graph); i++) {
        put_floats(out, joints[i].translation, 3);
        put_floats(out, joints[i].rotation, 4);
        put_floats(out, joints[i].scale, 3);
    }
    put_floats(out, bl_animator_morph_weights(animator), bl_graph_morph_count(animator->graph));
    bl_motion motion = bl_animator_root_motion(animator);
    for (int i = 0; i < 3; i++)
        put_float(out, motion.translation[i]);
    put_float(out, motion.turn);
}

static const char *data_of(const bl_frame *frame, int event) {
    return frame->event_data && frame->event_data[event] ? frame->event_data[event] : "";
}

static bool has_signals(const bl_frame *frame) {
    bool has = frame->window_count || frame->curve_count || frame->waiting_count;
    for (int i = 0; !has && i < frame->event_count; i++)
        has = frame->events[i].window || *data_of(frame, i);
    return has;
}

static void put_signals(bl_buffer *out, const bl_frame *frame) {
    for (int i = 0; i < frame->event_count; i++) {
        put_count(out, frame->events[i].window);
        put_text(out, data_of(frame, i));
    }
    put_count(out, (uint64_t)frame->window_count);
    for (int i = 0; i < frame->window_count; i++) {
        put_text(out, frame->windows[i].name);
        put_text(out, frame->windows[i].path);
    }
    put_count(out, (uint64_t)frame->curve_count);
    for (int i = 0; i < frame->curve_count; i++) {
        put_text(out, frame->curves[i].name);
        put_float(out, frame->curves[i].value);
    }
    put_count(out, (uint64_t)frame->waiting_count);
    for (int i = 0; i < frame->waiting_count; i++) {
        put_text(out, frame->waiting[i].name);
        put_text(out, frame->waiting[i].path ? frame->waiting[i].path : "");
        put_share(out, frame->waiting[i].seconds);
    }
}

void bl_frame_pack(bl_buffer *out, bl_animator *animator, uint64_t stream, unsigned flags) {
    const bl_frame *frame = bl_animator_frame(animator);
    if (!frame) {
        out->failed = true;
        return;
    }
    const bl_local_transform *joints = flags & BL_FRAME_HAS_POSE ? bl_animator_local_pose(animator) : NULL;
    uint64_t time;
    memcpy(&time, &frame->time, sizeof time);
    flags =
        (flags & BL_FRAME_IS_PAST) | (joints ? BL_FRAME_HAS_POSE : 0) | (has_signals(frame) ? BL_FRAME_HAS_SIGNALS : 0);
    put_head(out, stream, flags);
    put_count(out, (uint64_t)frame->step);
    put_bits(out, time, sizeof time);
    put_count(out, (uint64_t)(animator->set - animator->graph->sets));
    for (int i = 0; i < frame->input_count; i++)
        put_input(out, frame->inputs[i].type, frame->values[i]);
    put_active(out, animator->graph, frame);
    put_count(out, (uint64_t)frame->event_count);
    for (int i = 0; i < frame->event_count; i++) {
        put_text(out, frame->events[i].name);
        put_text(out, frame->events[i].path);
        put_share(out, frame->events[i].weight);
        put_count(out, (uint64_t)frame->events[i].count);
    }
    if (flags & BL_FRAME_HAS_SIGNALS)
        put_signals(out, frame);
    if (joints)
        put_pose(out, animator, joints);
}

void bl_frame_repack(bl_buffer *out, const bl_packed_frame *packed, uint64_t stream, bool with_pose) {
    put_head(out, stream, with_pose ? packed->flags : packed->flags & ~(unsigned)BL_FRAME_HAS_POSE);
    bl_buffer_append(out, packed->body, (size_t)((with_pose ? packed->end : packed->pose) - packed->body));
}
