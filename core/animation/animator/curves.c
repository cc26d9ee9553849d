/* Curves blend as the pose does: by weight in a blend or a fade, and each layer over those below it. */
#include "animation/animator/node.h"

void bl_curves_add_clip(const bl_slot_clip *clip, double phase, double weight, bool is_additive, bl_curve_sum *sums) {
    for (const bl_curve *curve = clip->curves; curve < clip->curves + clip->curve_count; curve++) {
        sums[curve->index].value += weight * bl_curve_at(curve, phase);
        sums[curve->index].used += is_additive ? 0 : weight;
    }
}

static void add_node(const bl_animator *animator, const bl_playing *playing, double weight, bl_curve_sum *sums);

static void add_entries(const bl_animator *animator, const bl_playing *entry, double weight, bl_curve_sum *sums) {
    for (; entry; entry = entry->next)
        add_node(animator, entry, weight * entry->share, sums);
}

static void add_frozen(const bl_animator *animator, const bl_playing *machine, double weight, bl_curve_sum *sums) {
    const bl_cell *frozen = bl_frozen_curves(animator, machine->node);
    for (int i = 0; machine->holds_frozen && i < animator->graph->curves.count; i++) {
        sums[i].value += weight * frozen[i].phase;
        sums[i].used += weight * frozen[i].weight;
    }
}

static void add_machine(const bl_animator *animator, const bl_playing *machine, double weight, bl_curve_sum *sums) {
    double progress = bl_fade_progress(machine), fading = weight * (1 - progress);
    add_frozen(animator, machine, fading * machine->frozen_share, sums);
    add_entries(animator, machine->first->next, fading, sums);
    add_node(animator, machine->first, weight * progress, sums);
}

static void add_layers(const bl_animator *animator, const bl_playing *layers, double weight, bl_curve_sum *sums) {
    int count = animator->graph->curves.count;
    bl_curve_sum below[BL_MOST_SIGNALS], own[BL_MOST_SIGNALS];
    memset(below, 0, (size_t)count * sizeof *below);
    for (const bl_playing *layer = layers->first; layer; layer = layer->next) {
        memset(own, 0, (size_t)count * sizeof *own);
        add_node(animator, layer, layer->share, own);
        for (int i = 0; i < count; i++) {
            double left = bl_larger(1 - own[i].used, 0);
            below[i] = (bl_curve_sum){own[i].value + below[i].value * left, own[i].used + below[i].used * left};
        }
    }
    for (int i = 0; i < count; i++) {
        sums[i].value += weight * below[i].value;
        sums[i].used += weight * below[i].used;
    }
}

static void add_node(const bl_animator *animator, const bl_playing *playing, double weight, bl_curve_sum *sums) {
    const bl_node_type *type = playing->node->type;
    if (!(weight > 0))
        return;
    if (type->curves)
        type->curves(animator, playing, weight, sums);
    else if (type->has_states && playing->first)
        add_machine(animator, playing, weight, sums);
    else if (type->has_layers)
        add_layers(animator, playing, weight, sums);
    else
        add_entries(animator, playing->first, weight, sums);
}

void bl_curves_update(bl_animator *animator) {
    bl_curve_sum sums[BL_MOST_SIGNALS];
    memset(sums, 0, (size_t)animator->graph->curves.count * sizeof *sums);
    add_node(animator, animator->root, 1, sums);
    for (int i = 0; i < animator->graph->curves.count; i++)
        animator->curves[i] = sums[i].value;
}

void bl_curves_freeze(bl_animator *animator, const bl_playing *machine, const bl_playing *entries, double kept) {
    bl_curve_sum sums[BL_MOST_SIGNALS];
    if (!animator->graph->curves.count)
        return;
    memset(sums, 0, sizeof sums);
    add_frozen(animator, machine, kept, sums);
    add_entries(animator, entries, 1, sums);
    for (int i = 0; i < animator->graph->curves.count; i++)
        bl_frozen_curves(animator, machine->node)[i] = (bl_cell){sums[i].used, sums[i].value};
}

double bl_animator_curve(const bl_animator *animator, const char *name) {
    int index = bl_signal_index(&animator->graph->curves, name);
    return index < 0 ? 0 : animator->curves[index];
}
