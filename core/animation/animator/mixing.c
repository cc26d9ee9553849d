/* Mixing what no one type of node owns: the whole tree, spread blends, and fades with their frozen poses. */
#include "animation/animator/node.h"

#include "animation/pose/spread.h"

#include <string.h>

void bl_mix_tree(const bl_mixing *m) {
    m->kernels->clear(m->mixer);
    if (m->animator->root)
        bl_node_pose(m, m->animator->root, (bl_portion){1, m->detail});
}

/** About where a blend has a clip, whether or not that has any weight. */
static float time_in(const bl_playing *blend, const bl_slot_clip *clip) {
    bl_stretch stretch = blend->phase;
    if (blend->node->spread->has_rest)
        stretch.to = fmin(fmax(blend->seconds * clip->speed / clip->length, -1e9), 1e9);
    else if (clip->speed < 0)
        stretch.to = 1 - stretch.to;
    return (float)(bl_phase_of(stretch) * clip->baked->length);
}

static void find_pivot(const bl_mixing *m, const bl_playing *blend, int group, bl_group *pivot) {
    const bl_spread_blend *spread = blend->node->spread;
    bl_moments moments = {0};
    bl_sum sum;
    bl_mixer mixer = {m->mixer->skeleton, &sum, group, 1};
    for (int i = 0; i < spread->slot_count; i++) {
        const bl_slot_clip *clip = m->animator->set->by_slot[spread->slots[i]];
        if (!clip->baked)
            continue;
        m->kernels->clear(&mixer);
        m->kernels->add_clip(&mixer, clip->baked, time_in(blend, clip), (bl_portion){1});
        bl_moments_add(&moments, sum.value.rotation);
    }
    if (spread->has_rest)
        bl_moments_add(&moments, mixer.skeleton->rest[group].rotation);
    bl_moments_pivot(&moments, spread->lanes[group], pivot->rotation);
}

/** It is summed apart, so that it joins the rest of the mix as one rotation. */
void bl_mix_spread(const bl_mixing *m, const bl_playing *blend, bl_portion portion) {
    bl_sum sums[BL_SPAN_GROUPS];
    bl_group pivots[BL_SPAN_GROUPS];
    bl_mixer mixer = *m->mixer;
    mixer.sums = sums;
    mixer.pivots = pivots;
    for (int index = 0; index < mixer.count; index++) {
        memset(pivots[index].rotation, 0, sizeof pivots[index].rotation);
        if (blend->node->spread->lanes[mixer.first + index])
            find_pivot(m, blend, mixer.first + index, &pivots[index]);
    }
    m->kernels->clear(&mixer);
    blend->node->type->pose(&(bl_mixing){m->animator, m->kernels, &mixer, m->moment}, blend, (bl_portion){1});
    m->kernels->add_mix(m->mixer, sums, portion);
}

static double progress_to_mix(const bl_mixing *m, const bl_playing *machine) {
    double back = m->moment == BL_A_STEP_EARLIER ? fabs(m->animator->seconds) : 0;
    return bl_eased(machine->easing, fmax(machine->faded - back, 0) / machine->fade_length);
}

/** Oldest first, which is also the order in which they freeze. */
static void mix_older(const bl_mixing *m, const bl_playing *entry, bl_portion portion) {
    if (!entry)
        return;
    mix_older(m, entry->next, portion);
    bl_node_pose(m, entry, bl_part_of(portion, entry->share));
}

static double known_frozen_share(const bl_animator *animator, const bl_playing *machine) {
    return machine->holds_frozen && animator->pose->frozen_is_known[machine->node->frozen_pose] ? machine->frozen_share
                                                                                                : 0;
}

static double total_share(const bl_playing *entry) {
    double total = 0;
    for (; entry; entry = entry->next)
        total += entry->share;
    return total;
}

void bl_mix_fade(const bl_mixing *m, const bl_playing *machine, bl_portion portion) {
    double frozen = known_frozen_share(m->animator, machine), fading = frozen + total_share(machine->first->next);
    double progress = fading > 0 ? progress_to_mix(m, machine) : 1;
    if (frozen > 0)
        m->kernels->add_mix(m->mixer, bl_frozen_pose(m->animator, machine->node) + m->mixer->first,
                            bl_part_of(portion, (1 - progress) * (frozen / fading)));
    /* Shares so small that their weights would overflow count as none. */
    if (fading > 1e-30)
        mix_older(m, machine->first->next, bl_part_of(portion, (1 - progress) / fading));
    bl_node_pose(m, machine->first, bl_part_of(portion, progress));
}

void bl_pose_freeze(bl_animator *animator, const bl_playing *machine, const bl_playing *entries) {
    if (!animator->pose)
        return;
    double kept = known_frozen_share(animator, machine), total = kept + total_share(entries);
    bl_sum *frozen = bl_frozen_pose(animator, machine->node), sums[BL_SPAN_GROUPS];
    for (int first = 0; total > 1e-30 && first < animator->graph->skeleton->group_count; first += BL_SPAN_GROUPS) {
        bl_mixer mixer = bl_mixer_for(animator->graph, sums, first);
        /* A reload may bring layers or additive clips. */
        mixer.is_layered = mixer.has_additive = true;
        bl_mixing m = {animator, animator->pose->kernels, &mixer};
        m.kernels->clear(&mixer);
        if (kept > 0)
            m.kernels->add_mix(&mixer, frozen + first, (bl_portion){(float)(kept / total)});
        mix_older(&m, entries, (bl_portion){(float)(1 / total)});
        memcpy(frozen + first, sums, (size_t)mixer.count * sizeof *sums);
    }
    animator->pose->frozen_is_known[machine->node->frozen_pose] = total > 1e-30;
}
