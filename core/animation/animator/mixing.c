/* Turns the tree of what plays into a mix of clips. */
#include "animation/animator/pose.h"

#include <string.h>

/* Layers are linked from the bottom up, and mixed from the top down. */
enum { LAYERS_AT_ONCE = 64 };

typedef struct mixing {
    const bl_animator *animator;
    const bl_kernels *kernels;
    const bl_mixer *mixer;
} mixing;

static void mix(const mixing *m, const bl_playing *playing, bl_portion portion);

static bl_portion part_of(bl_portion portion, double share) {
    return (bl_portion){(float)(portion.weight * share), portion.shares};
}

static void mix_clip(const mixing *m, const bl_playing *leaf, int animation, bl_portion portion) {
    bool is_additive = leaf->node->animations[animation].additive;
    const bl_slot_clip *slot = bl_leaf_clip(m->animator, leaf, animation);
    const bl_baked_clip *clip = is_additive ? slot->additive : slot->baked;
    if (!clip || !(portion.weight > 0))
        return;
    float time = (float)(bl_phase_of(bl_leaf_clip_stretch(m->animator, leaf, animation)) * clip->length);
    (is_additive ? m->kernels->add_additive : m->kernels->add_clip)(m->mixer, clip, time, portion);
}

static void count_cover(const bl_mixer *mixer, const bl_baked_clip *clip, float weight, bl_weights *totals) {
    for (int i = 0; clip && i < clip->group_count; i++) {
        int index = clip->groups[i].group - mixer->first;
        for (int part = 0; index >= 0 && index < mixer->count && part < BL_PART_COUNT; part++)
            for (int lane = 0; lane < BL_LANES; lane++)
                totals[index].part[part].lane[lane] += clip->groups[i].covers[part] >> lane & 1 ? weight : 0;
    }
}

/**
 * Where the weights of a `direct` node's clips come to more than 1, a joint takes their mean. Morph targets add up
 * instead, since a clip for one of a mesh's targets also holds all the others at 0.
 */
static void mix_crowded(const mixing *m, const bl_playing *leaf, bl_portion portion) {
    const bl_node *node = leaf->node;
    const bl_mixer *mixer = m->mixer;
    bl_weights totals[BL_SPAN_GROUPS] = {0}, shares[BL_SPAN_GROUPS];
    for (int i = 0; i < node->animation_count; i++)
        if (!node->animations[i].additive)
            count_cover(mixer, bl_leaf_clip(m->animator, leaf, i)->baked,
                        (float)bl_direct_weight(m->animator, &node->animations[i]), totals);
    for (int index = 0; index < mixer->count; index++) {
        bool is_morph = mixer->first + index >= mixer->skeleton->joint_groups;
        for (int part = 0; part < BL_PART_COUNT; part++) {
            for (int lane = 0; lane < BL_LANES; lane++) {
                float share = portion.shares ? portion.shares[index].part[part].lane[lane] : 1;
                float total = totals[index].part[part].lane[lane];
                total = total > 1 ? total : 1;
                shares[index].part[part].lane[lane] = is_morph ? share : share / total;
                /* However much they add, they hide no more than all of what is below. */
                mixer->sums[index].used.part[part].lane[lane] -= is_morph ? portion.weight * share * (total - 1) : 0;
            }
        }
    }
    for (int i = 0; i < node->animation_count; i++)
        mix_clip(m, leaf, i,
                 part_of((bl_portion){portion.weight, node->animations[i].additive ? portion.shares : shares},
                         bl_direct_weight(m->animator, &node->animations[i])));
}

static void mix_direct(const mixing *m, const bl_playing *leaf, bl_portion portion) {
    const bl_node *node = leaf->node;
    double total = 0;
    for (int i = 0; i < node->animation_count; i++)
        total += node->animations[i].additive ? 0 : bl_direct_weight(m->animator, &node->animations[i]);
    if (total > 1) {
        mix_crowded(m, leaf, portion);
        return;
    }
    for (int i = 0; i < node->animation_count; i++)
        mix_clip(m, leaf, i, part_of(portion, bl_direct_weight(m->animator, &node->animations[i])));
}

/** True for what most layers are most of the time. */
static bool is_idle(const bl_playing *playing) {
    while (playing->node->type == BL_NODE_MACHINE && playing->first && playing->fade_length == 0)
        playing = playing->first;
    return playing->node->type == BL_NODE_EMPTY;
}

/** Counts the layers below `above` that are not idle. The topmost stay in `ring`, each at its number's remainder. */
static int gather_layers(const bl_playing *layers, const bl_playing *above, const bl_playing **ring) {
    int count = 0;
    for (const bl_playing *layer = layers->first; layer != above; layer = layer->next)
        if (!is_idle(layer))
            ring[count++ % LAYERS_AT_ONCE] = layer;
    return count;
}

static void mix_layers(const mixing *m, const bl_playing *layers, bl_portion portion) {
    const bl_playing *ring[LAYERS_AT_ONCE];
    bl_layering layering;
    bool has_begun = false;
    for (int number = gather_layers(layers, NULL, ring) - 1; number >= 0; number--) {
        const bl_playing *layer = ring[number % LAYERS_AT_ONCE];
        const bl_bone_list *mask = layer->node->mask;
        if (number % LAYERS_AT_ONCE == 0)
            gather_layers(layers, layer, ring);
        if (number == 0 && !mask) {
            mix(m, layer, has_begun ? (bl_portion){1, layering.left} : portion);
            return;
        }
        if (!has_begun)
            m->kernels->begin_layers(m->mixer, &layering, portion);
        has_begun = true;
        m->kernels->begin_layer(m->mixer, &layering, mask ? mask->lanes : NULL);
        mix(m, layer, (bl_portion){1, layering.shares});
        m->kernels->end_layer(m->mixer, &layering);
    }
}

/** Oldest first, which is also the order in which they freeze. */
static void mix_older(const mixing *m, const bl_playing *entry, bl_portion portion) {
    if (!entry)
        return;
    mix_older(m, entry->next, portion);
    mix(m, entry, part_of(portion, entry->share));
}

static double known_frozen_share(const bl_animator *animator, const bl_playing *machine) {
    return machine->holds_frozen && animator->pose->frozen_is_known[machine->node->machine] ? machine->frozen_share : 0;
}

static double total_share(const bl_playing *entry) {
    double total = 0;
    for (; entry; entry = entry->next)
        total += entry->share;
    return total;
}

static void mix_fade(const mixing *m, const bl_playing *machine, bl_portion portion) {
    double frozen = known_frozen_share(m->animator, machine), fading = frozen + total_share(machine->first->next);
    double progress = fading > 0 ? bl_fade_progress(machine) : 1;
    if (frozen > 0)
        m->kernels->add_mix(m->mixer, bl_frozen_pose(m->animator, machine->node) + m->mixer->first,
                            part_of(portion, (1 - progress) * (frozen / fading)));
    /* Shares so small that their weights would overflow count as none. */
    if (fading > 1e-30)
        mix_older(m, machine->first->next, part_of(portion, (1 - progress) / fading));
    mix(m, machine->first, part_of(portion, progress));
}

static void mix(const mixing *m, const bl_playing *playing, bl_portion portion) {
    while (playing && playing->node->type == BL_NODE_MACHINE && playing->fade_length == 0)
        playing = playing->first;
    if (!playing || !(portion.weight > 0))
        return;
    if (playing->node->type == BL_NODE_MACHINE)
        mix_fade(m, playing, portion);
    else if (playing->node->type == BL_NODE_LAYERS)
        mix_layers(m, playing, portion);
    else if (playing->node->type == BL_NODE_DIRECT)
        mix_direct(m, playing, portion);
    else
        for (int i = 0; i < playing->mix.count; i++)
            mix_clip(m, playing, playing->mix.animations[i], part_of(portion, playing->mix.weights[i]));
}

void bl_mix_tree(const bl_animator *animator, const bl_mixer *mixer) {
    mix(&(mixing){animator, animator->pose->kernels, mixer}, animator->root, (bl_portion){1});
}

void bl_pose_freeze(bl_animator *animator, const bl_playing *machine, const bl_playing *entries) {
    if (!animator->pose)
        return;
    double kept = known_frozen_share(animator, machine), total = kept + total_share(entries);
    bl_sum *frozen = bl_frozen_pose(animator, machine->node), sums[BL_SPAN_GROUPS];
    for (int first = 0; total > 1e-30 && first < animator->graph->skeleton->group_count; first += BL_SPAN_GROUPS) {
        bl_mixer mixer = bl_mixer_for(animator->graph, sums, first);
        /* A reload may bring layers or additive clips. */
        mixer.is_layered = mixer.has_turns = true;
        mixing m = {animator, animator->pose->kernels, &mixer};
        m.kernels->clear(&mixer);
        if (kept > 0)
            m.kernels->add_mix(&mixer, frozen + first, (bl_portion){(float)(kept / total)});
        mix_older(&m, entries, (bl_portion){(float)(1 / total)});
        memcpy(frozen + first, sums, (size_t)mixer.count * sizeof *sums);
    }
    animator->pose->frozen_is_known[machine->node->machine] = total > 1e-30;
}
