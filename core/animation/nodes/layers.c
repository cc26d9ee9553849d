/* `layers`: plays all its children, each over those before it and within its mask. */
#include "animation/animator/restore.h"
#include "animation/nodes/compile.h"

/* Layers are linked from the bottom up, and mixed from the top down. */
enum { LAYERS_AT_ONCE = 64 };

static void enter(bl_animator *animator, bl_playing *layers, double weight, double phase) {
    const bl_node *node = layers->node;
    bl_playing **link = &layers->first;
    for (const bl_node *layer = node->children; layer < node->children + node->child_count; layer++) {
        if (*link && (*link)->node == layer) {
            bl_node_complete(animator, *link, weight, phase);
        } else {
            bl_playing *added = bl_node_enter(animator, layer, weight, phase);
            added->next = *link;
            *link = added;
        }
        link = &(*link)->next;
    }
}

static void update(bl_animator *animator, bl_playing *layers, double seconds, double weight, bool is_current) {
    for (bl_playing *layer = layers->first; layer; layer = layer->next)
        bl_node_update(animator, layer, seconds, weight, is_current);
}

static void decide(bl_animator *animator, bl_playing *layers, double weight) {
    for (bl_playing *layer = layers->first; layer; layer = layer->next)
        bl_node_decide(animator, layer, weight);
}

/** True when it adds nothing to the pose, as is so for most layers most of the time. */
static bool is_idle(const bl_playing *playing) {
    while (playing->node->type->has_states && playing->first && playing->fade_length == 0)
        playing = playing->first;
    return !playing->node->type->pose;
}

/** Counts the layers below `above` that are not idle. The topmost stay in `ring`, each at its number's remainder. */
static int gather_layers(const bl_playing *layers, const bl_playing *above, const bl_playing **ring) {
    int count = 0;
    for (const bl_playing *layer = layers->first; layer != above; layer = layer->next)
        if (!is_idle(layer))
            ring[count++ % LAYERS_AT_ONCE] = layer;
    return count;
}

static void pose(const bl_mixing *m, const bl_playing *layers, bl_portion portion) {
    const bl_playing *ring[LAYERS_AT_ONCE];
    bl_layering layering;
    bool has_begun = false;
    for (int number = gather_layers(layers, NULL, ring) - 1; number >= 0; number--) {
        const bl_playing *layer = ring[number % LAYERS_AT_ONCE];
        const bl_bone_list *mask = layer->node->mask;
        if (number % LAYERS_AT_ONCE == 0)
            gather_layers(layers, layer, ring);
        if (number == 0 && !mask) {
            bl_node_pose(m, layer, has_begun ? (bl_portion){1, layering.left} : portion);
            return;
        }
        if (!has_begun)
            m->kernels->begin_layers(m->mixer, &layering, portion);
        has_begun = true;
        m->kernels->begin_layer(m->mixer, &layering, mask ? mask->lanes : NULL);
        bl_node_pose(m, layer, (bl_portion){1, layering.shares});
        m->kernels->end_layer(m->mixer, &layering);
    }
}

static bool has_joint(const bl_bone_list *mask, int joint) {
    return !mask || mask->lanes[joint / BL_LANES] >> joint % BL_LANES & 1;
}

static bl_mixed_motion motion(const bl_animator *animator, const bl_playing *layers) {
    bl_mixed_motion sum = {0};
    for (const bl_playing *layer = layers->first; layer; layer = layer->next) {
        if (!has_joint(layer->node->mask, animator->graph->root_motion.rule.joint))
            continue;
        bl_mixed_motion below = sum;
        sum = bl_node_motion(animator, layer);
        bl_motion_add(&sum, below, 1 - sum.used);
    }
    return sum;
}

static void describe(const bl_animator *animator, const bl_playing *layers, double weight, bl_cell *cells) {
    for (const bl_playing *layer = layers->first; layer; layer = layer->next)
        bl_node_describe(animator, layer, weight, layers->node, cells);
}

const bl_node_type bl_layers_node = {
    .has_layers = true,
    .read = bl_compile_children,
    .enter = enter,
    .update = update,
    .decide = decide,
    .pose = pose,
    .motion = motion,
    .describe = describe,
    .restore = bl_restore_children,
};
