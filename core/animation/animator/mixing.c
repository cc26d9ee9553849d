/* The pose of a fade, and freezing its oldest part. */
#include "animation/animator/node.h"

#include <string.h>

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
    double progress = fading > 0 ? bl_fade_progress(machine) : 1;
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
