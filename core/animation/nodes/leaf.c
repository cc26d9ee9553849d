#include "animation/nodes/leaf.h"

#include "animation/nodes/sync.h"
#include "json/writer.h"

void bl_clock_start(const bl_animator *animator, bl_playing *leaf, double phase, bool is_reversed) {
    leaf->began_backwards = bl_steer_value(animator, &leaf->node->time_multiplier, leaf) < 0;
    bool backwards = leaf->began_backwards != is_reversed;
    bool loops = leaf->phase.loops = leaf->node->loop;
    if (loops && phase >= 1) {
        phase = 0;
    } else if (backwards) {
        leaf->played = phase > 0 ? 1 - phase : 0;
        phase = phase > 0 || loops ? phase : 1;
    } else {
        leaf->played = phase;
    }
    leaf->phase.from = leaf->phase.to = phase;
    leaf->played_before = leaf->played;
}

static inline bl_stretch clip_stretch(const bl_animator *animator, const bl_playing *leaf, int animation) {
    const bl_sync *sync = bl_sync_of(animator, leaf->node);
    if (sync)
        return bl_sync_stretch(sync, leaf, animation);
    bl_stretch stretch = leaf->phase;
    if (bl_leaf_clip(animator, leaf, animation)->speed < 0) {
        stretch.from = 1 - stretch.from;
        stretch.to = 1 - stretch.to;
    }
    return stretch;
}

/** The same for those who read only where it ends. */
static inline bl_stretch clip_end(const bl_animator *animator, const bl_playing *leaf, int animation) {
    const bl_sync *sync = bl_sync_of(animator, leaf->node);
    return sync ? (bl_stretch){.to = bl_sync_phase(sync, leaf, animation), .loops = leaf->phase.loops}
                : clip_stretch(animator, leaf, animation);
}

void bl_leaf_fire_mix(bl_animator *animator, bl_playing *leaf, double weight) {
    if (!leaf->mix.count)
        return;
    int heaviest = 0;
    for (int i = 1; i < leaf->mix.count; i++)
        heaviest = leaf->mix.weights[i] > leaf->mix.weights[heaviest] ? i : heaviest;
    int animation = leaf->mix.animations[heaviest];
    const bl_sync *sync = bl_sync_of(animator, leaf->node);
    const bl_sync_member *member = sync ? &sync->members[leaf->node->first_member + animation] : NULL;
    if (!member)
        bl_leaf_fire_clip(animator, leaf, animation, clip_stretch(animator, leaf, animation), weight);
    else if (member->event_count)
        bl_fire_crossed(animator, leaf, member->events, member->event_count, bl_sync_stretch(sync, leaf, animation),
                        weight);
}

/** In the order of its animations, each clip turns a joint by its share of its own turn from rest. */
static void pose_in_order(const bl_mixing *m, const bl_playing *leaf, bl_portion portion) {
    static const bl_pose_change none[BL_SPAN_GROUPS] = {0};
    bl_sum sums[BL_SPAN_GROUPS], turns[BL_SPAN_GROUPS];
    bl_mixer summing = *m->mixer, turning = summing;
    summing.sums = sums;
    turning.sums = turns;
    turning.has_additive = true;
    m->kernels->clear(&summing);
    m->kernels->clear(&turning);
    for (int animation = 0; animation < leaf->node->animation_count; animation++) {
        for (int i = 0; i < leaf->mix.count; i++) {
            const bl_baked_clip *clip =
                leaf->mix.animations[i] == animation ? bl_leaf_clip(m->animator, leaf, animation)->baked : NULL;
            if (!clip)
                continue;
            float time = (float)(bl_phase_to_mix(m, clip_stretch(m->animator, leaf, animation)) * clip->length);
            bl_portion share = {(float)leaf->mix.weights[i]};
            m->kernels->add_clip(&summing, clip, time, share);
            m->kernels->add_additive(&turning, clip, NULL, time, share);
            m->kernels->apply(&turning, none);
        }
    }
    for (int i = 0; i < summing.count; i++) {
        memcpy(sums[i].value.rotation, turns[i].value.rotation, sizeof sums[i].value.rotation);
        sums[i].used.part[BL_PART_ROTATION] = turns[i].used.part[BL_PART_ROTATION];
    }
    m->kernels->add_mix(m->mixer, sums, portion);
}

void bl_leaf_pose(const bl_mixing *m, const bl_playing *leaf, bl_portion portion) {
    if (leaf->node->is_in_order && leaf->mix.count > 1 && !leaf->node->animations[0].additive) {
        pose_in_order(m, leaf, portion);
        return;
    }
    for (int i = 0; i < leaf->mix.count; i++) {
        int animation = leaf->mix.animations[i];
        bl_leaf_pose_clip(m, leaf, animation,
                          m->moment == BL_NOW ? clip_end(m->animator, leaf, animation)
                                              : clip_stretch(m->animator, leaf, animation),
                          bl_part_of(portion, leaf->mix.weights[i]));
    }
}

bl_mixed_motion bl_leaf_motion(const bl_animator *animator, const bl_playing *leaf) {
    bl_mixed_motion sum = {0};
    for (int i = 0; i < leaf->mix.count; i++) {
        int animation = leaf->mix.animations[i];
        bl_motion_add(&sum, bl_leaf_clip_motion(animator, leaf, animation, clip_stretch(animator, leaf, animation)),
                      leaf->mix.weights[i]);
    }
    return sum;
}

void bl_leaf_curves(const bl_animator *animator, const bl_playing *leaf, double weight, bl_curve_sum *sums) {
    for (int i = 0; i < leaf->mix.count; i++) {
        int animation = leaf->mix.animations[i];
        const bl_slot_clip *clip = bl_leaf_clip(animator, leaf, animation);
        if (clip->curve_count)
            bl_curves_add_clip(clip, bl_phase_of(clip_end(animator, leaf, animation)), weight * leaf->mix.weights[i],
                               leaf->node->animations[animation].additive, sums);
    }
}

void bl_leaf_describe(const bl_animator *animator, const bl_playing *leaf, double weight, bl_cell *cells) {
    (void)animator;
    bl_cell_add(cells, weight, bl_phase_of(leaf->phase));
    for (int i = 0; i < leaf->mix.count; i++)
        bl_cell_add(&cells[1 + leaf->mix.animations[i]], weight * leaf->mix.weights[i], 0);
}

void bl_leaf_save_clip(bl_buffer *out, const bl_node *node, int index, double weight) {
    bl_write_object(out, NULL);
    bl_write_text(out, "slot", node->animations[index].slot_name);
    bl_write_integer(out, "index", index);
    bl_write_exact(out, "weight", weight);
    bl_write_object_end(out);
}

void bl_leaf_save(const bl_animator *animator, const bl_playing *leaf, bl_buffer *out) {
    (void)animator;
    if (!leaf->mix.count)
        return;
    bl_write_array(out, "clips");
    for (int i = 0; i < leaf->mix.count; i++)
        bl_leaf_save_clip(out, leaf->node, leaf->mix.animations[i], leaf->mix.weights[i]);
    bl_write_array_end(out);
}

bool bl_leaf_restore(bl_restorer *restorer, const bl_playing *old, bl_playing *leaf, bool is_current) {
    (void)is_current;
    const bl_playing *clock = old->node ? bl_clock_of(old) : old;
    leaf->node->type->enter(restorer->animator, leaf, 0, bl_clamp(bl_phase_of(clock->phase), 0, 1));
    bl_clock_restore(restorer, old, leaf);
    return true;
}

void bl_clock_restore(const bl_restorer *restorer, const bl_playing *old, bl_playing *leaf) {
    leaf->has_advanced = old->has_advanced;
    if (bl_type_has_changed(old, leaf->node) || old->phase.loops != leaf->phase.loops)
        return;
    leaf->began_backwards = old->began_backwards;
    leaf->phase = old->phase;
    leaf->phase.from = old->phase.loops ? bl_clamp_count(old->phase.from) : bl_clamp(old->phase.from, 0, 1);
    leaf->phase.to = old->phase.loops ? bl_clamp_count(old->phase.to) : bl_clamp(old->phase.to, 0, 1);
    leaf->played_before = bl_clamp_count(old->played_before);
    leaf->played = bl_clamp_count(old->played);
    leaf->has_ended |= old->has_ended && !old->phase.loops;
    leaf->has_beat = old->has_beat && leaf->node->syncs;
    leaf->beat_before = bl_clamp_count(old->beat_before);
    leaf->beat = bl_clamp_count(old->beat);
    /* A clip that has only now come to keep its own time goes on from the phase that it started with. */
    if (leaf->node->syncs && (old->node ? !old->node->syncs : restorer->lacks_own_times))
        return;
    leaf->seconds_before = bl_clamp_count(old->seconds_before);
    leaf->seconds = bl_clamp_count(old->seconds);
}
