/* `blend1d`: blends the two clips on either side of an input's value. */
#include "animation/nodes/blend.h"

static void read_node(bl_compiler *c, bl_node *node) {
    bl_blend_read(c, node, 1);
}

const bl_node_type bl_blend_1d_node = {
    .is_leaf = true,
    .is_clocked = true,
    .read = read_node,
    .lint = bl_blend_lint,
    .enter = bl_blend_enter,
    .update = bl_blend_update,
    .pose = bl_leaf_pose,
    .motion = bl_leaf_motion,
    .curves = bl_leaf_curves,
    .describe = bl_leaf_describe,
    .save = bl_leaf_save,
    .restore = bl_blend_restore,
};
