/* `empty`: plays nothing, so that what lies below its layer shows. */
#include "animation/nodes/leaf.h"

static void lint(bl_reader *reader, const bl_node *node) {
    if (node->event_count)
        bl_report(reader->json, BL_WARNING, "unused-key", bl_field_place(node->source, "events"),
                  "An empty node has no phase, so these never fire. Use \"entryEvents\".");
}

static void enter(bl_animator *animator, bl_playing *leaf, double weight, double phase) {
    (void)animator, (void)weight, (void)phase;
    leaf->has_ended = true;
}

static void update(bl_animator *animator, bl_playing *leaf, double seconds, double weight, bool is_current) {
    (void)animator, (void)seconds, (void)weight, (void)is_current;
    bl_leaf_begin_update(leaf);
    /* Otherwise an event at time 0 would count as crossed. */
    leaf->phase.is_first = false;
}

const bl_node_type bl_empty_node = {
    .is_leaf = true,
    .lint = lint,
    .enter = enter,
    .update = update,
    .motion = bl_leaf_motion,
    .describe = bl_leaf_describe,
    .restore = bl_leaf_restore,
};

/** A `graph` node is replaced by the root of its file. This is what stays when that can't be read. */
const bl_node_type bl_unread_graph_node = {
    .is_leaf = true,
    .enter = enter,
    .update = update,
    .motion = bl_leaf_motion,
    .describe = bl_leaf_describe,
    .restore = bl_leaf_restore,
};
