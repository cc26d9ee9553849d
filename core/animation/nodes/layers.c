/* `layers`: plays all its children, each over those before it by its weight and within its mask. */
#include "animation/animator/restore.h"
#include "animation/nodes/compile.h"

/* Layers are linked from the bottom up, and mixed from the top down. */
enum { LAYERS_AT_ONCE = 64 };

static void make_additive(bl_graph *graph, bl_node *node) {
    graph->has_additive = true;
    for (int i = 0; i < node->animation_count; i++)
        node->animations[i].additive = true;
    for (int i = 0; i < node->child_count; i++)
        make_additive(graph, &node->children[i]);
}

static void read_node(bl_compiler *c, bl_node *node) {
    bl_compile_children(c, node);
    for (bl_node *layer = node->children; layer < node->children + node->child_count; layer++) {
        bl_compile_steer(c, &layer->weight, 1);
        if (layer->additive)
            make_additive(c->graph, layer);
    }
}

/** A layer keeps this as its `share`. `layer` is NULL until it has been entered. */
static double weigh(const bl_animator *animator, const bl_node *node, const bl_playing *layer) {
    return bl_clamp(bl_steer_value(animator, &node->weight, layer), 0, 1);
}

static bool is_probing(const bl_steer *weight) {
    return weight->expression && weight->expression->is_probing;
}

static void enter(bl_animator *animator, bl_playing *layers, double weight, double phase) {
    const bl_node *node = layers->node;
    bl_playing **link = &layers->first;
    for (const bl_node *layer = node->children; layer < node->children + node->child_count; layer++) {
        if (*link && (*link)->node == layer) {
            bl_node_complete(animator, *link, weight * (*link)->share, phase);
        } else {
            double share = weigh(animator, layer, NULL);
            bl_playing *added = bl_node_enter(animator, layer, weight * share, phase);
            added->share = share;
            added->next = *link;
            *link = added;
        }
        link = &(*link)->next;
    }
}

static void update(bl_animator *animator, bl_playing *layers, double seconds, double weight, bool is_current) {
    for (bl_playing *layer = layers->first; layer; layer = layer->next) {
        const bl_steer *steer = &layer->node->weight;
        if (!bl_steer_is_constant(steer))
            layer->share = weigh(animator, layer->node, layer);
        bl_node_update(animator, layer, seconds, weight * layer->share, is_current);
        /* A weight that asks about the layer's own phase or time is wanted for where that now stands. */
        if (is_probing(steer))
            layer->share = weigh(animator, layer->node, layer);
    }
}

static void decide(bl_animator *animator, bl_playing *layers, double weight) {
    for (bl_playing *layer = layers->first; layer; layer = layer->next)
        bl_node_decide(animator, layer, weight * layer->share);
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
        if (layer->share > 0 && !is_idle(layer))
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
        /* It need not count what it takes when nothing lies below it, or when it only adds. */
        if (!mask && (number == 0 || layer->node->additive)) {
            bl_node_pose(m, layer, bl_part_of(has_begun ? (bl_portion){1, layering.left} : portion, layer->share));
            continue;
        }
        if (!has_begun)
            m->kernels->begin_layers(m->mixer, &layering, portion);
        has_begun = true;
        m->kernels->begin_layer(m->mixer, &layering, mask ? mask->shares : NULL);
        bl_node_pose(m, layer, (bl_portion){(float)layer->share, layering.shares});
        m->kernels->end_layer(m->mixer, &layering);
    }
}

static double share_of(const bl_bone_list *mask, int joint) {
    return mask ? mask->shares[joint / BL_LANES].lane[joint % BL_LANES] : 1;
}

static bl_mixed_motion motion(const bl_animator *animator, const bl_playing *layers) {
    bl_mixed_motion sum = {0};
    for (const bl_playing *layer = layers->first; layer; layer = layer->next) {
        double share = layer->share * share_of(layer->node->mask, animator->graph->root_motion.rule.joint);
        if (share == 0)
            continue;
        bl_mixed_motion below = sum;
        sum = (bl_mixed_motion){0};
        bl_motion_add(&sum, bl_node_motion(animator, layer), share);
        bl_motion_add(&sum, below, 1 - sum.used);
    }
    return sum;
}

static void describe(const bl_animator *animator, const bl_playing *layers, double weight, bl_cell *cells) {
    for (const bl_playing *layer = layers->first; layer; layer = layer->next)
        bl_node_describe(animator, layer, weight * layer->share, layers->node, cells);
}

/** A reload works the weights out anew, since they may have been edited; but not those that ask what is playing. */
static bool restore(bl_restorer *restorer, const bl_playing *old, bl_playing *layers, bool is_current) {
    bool is_whole = bl_restore_children(restorer, old, layers, is_current);
    for (bl_playing *layer = layers->first; layer; layer = layer->next) {
        const bl_steer *weight = &layer->node->weight;
        if (bl_steer_is_constant(weight) || (old->node && !is_probing(weight)))
            layer->share = weigh(restorer->animator, layer->node, layer);
    }
    return is_whole;
}

const bl_node_type bl_layers_node = {
    .has_layers = true,
    .read = read_node,
    .enter = enter,
    .update = update,
    .decide = decide,
    .pose = pose,
    .motion = motion,
    .describe = describe,
    .restore = restore,
};
