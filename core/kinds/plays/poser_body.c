/* An actor's clips, blended layer over layer. */
#include "base/maths.h"
#include "kinds/plays/poser.h"

#include <string.h>

static float *property_of(bl_local_transform *local, bl_property property) {
    return property == BL_PROPERTY_TRANSLATION ? local->translation
           : property == BL_PROPERTY_ROTATION  ? local->rotation
                                               : local->scale;
}

/** Moves `from` a share of the way to `to`, as between two keys of a clip. */
static void mix(bl_local_transform *from, bl_local_transform *to, double share) {
    for (bl_property property = 0; property < BL_PROPERTY_WEIGHT; property++) {
        int width = property == BL_PROPERTY_ROTATION ? 4 : 3;
        float *value = property_of(from, property), ends[8], times[] = {0, 1};
        memcpy(ends, value, (size_t)width * sizeof *ends);
        memcpy(ends + width, property_of(to, property), (size_t)width * sizeof *ends);
        bl_clip_channel_sample(&(bl_clip_channel){property, 0, BL_KEYS_LINEAR, width, 2, times, ends}, share, value);
    }
}

/** `motion` is an x, a z and a heading in the play's space, which mirrors the rig's x and its turns. */
static void take_out_motion(const bl_rig *rig, bl_local_transform *pose, int joint, const double *motion) {
    bl_affine parent = BL_AFFINE_IDENTITY;
    for (int above = rig->joints[joint].parent; above >= 0; above = rig->joints[above].parent) {
        bl_affine outer = bl_affine_compose(&pose[above]);
        parent = bl_affine_product(&outer, &parent);
    }
    bl_local_transform *hips = &pose[joint];
    double forwards = rig->faces_back ? -1 : 1, angle = motion[2] * (BL_PI / 180);
    bl_vector moved = bl_plus(bl_affine_point(&parent, bl_vector_at(hips->translation)),
                              (bl_vector){motion[0] * forwards, 0, -motion[1] * forwards});
    bl_vector turned = {moved.x * bl_cos(angle) + moved.z * bl_sin(angle), moved.y,
                        moved.z * bl_cos(angle) - moved.x * bl_sin(angle)};
    bl_vector_put_finite(hips->translation, bl_affine_local_direction(&parent, bl_minus(turned, parent.column[3])));
    bl_rotation outer = bl_affine_rotation(&parent), turn = {{0, bl_sin(angle / 2), 0}, bl_cos(angle / 2)};
    bl_rotation in_parent = bl_rotation_product(bl_rotation_inverse(outer), bl_rotation_product(turn, outer));
    bl_rotation_put(hips->rotation, bl_rotation_product(in_parent, bl_rotation_at(hips->rotation)));
}

/** Fills `sampled` with one clip over the layers below, and adds its morph weights to the layer's. */
static void sample(bl_actor_poser *poser, const bl_fitted_clip *clip, const bl_shown_clip *shown) {
    bl_play_layer layer = shown->span->layer;
    memcpy(poser->sampled, poser->under, (size_t)poser->rig->joint_count * sizeof *poser->sampled);
    for (int i = 0; i < clip->keys->channel_count; i++) {
        const bl_clip_channel *channel = &clip->keys->channels[i];
        int target = channel->target;
        if (channel->property == BL_PROPERTY_WEIGHT) {
            float weight;
            bl_clip_channel_sample(channel, shown->time, &weight);
            if (layer != BL_LAYER_ROOT)
                bl_morph_sum_add(&poser->layer_sums[target], weight * shown->weight);
        } else if (layer == BL_LAYER_ROOT ? bl_rig_is_within(poser->rig, clip->hips, target)
                                          : layer == BL_LAYER_BODY || poser->is_of_face[target]) {
            bl_clip_channel_sample(channel, shown->time, property_of(&poser->sampled[target], channel->property));
        }
    }
    if (shown->span->motion >= 0 && clip->hips >= 0) {
        double motion[3];
        bl_play_track_sample(&poser->performance->motions[shown->span->motion], shown->time, motion);
        take_out_motion(poser->rig, poser->sampled, clip->hips, motion);
    }
}

/** NULL when it doesn't show in this layer. */
static const bl_fitted_clip *clip_of(const bl_actor_poser *poser, const bl_shown_clip *shown, bl_play_layer layer) {
    return shown->span->layer == layer && shown->weight > 0
               ? poser->clips[layer][shown->span - poser->performer->layers[layer].items]
               : NULL;
}

/** The layers below keep the weight that this one's clips leave. */
static void add_layer(bl_actor_poser *poser, bl_play_layer layer, int shown_count) {
    const bl_rig *rig = poser->rig;
    double left = 1;
    for (int i = 0; i < shown_count; i++)
        left -= clip_of(poser, &poser->shown[i], layer) ? poser->shown[i].weight : 0;
    double total = left = fmax(left, 0);
    memcpy(poser->under, poser->local, (size_t)rig->joint_count * sizeof *poser->under);
    bl_morph_sums_clear(poser->layer_sums, rig->morph_count);
    for (const bl_shown_clip *shown = poser->shown; shown < poser->shown + shown_count; shown++) {
        const bl_fitted_clip *clip = clip_of(poser, shown, layer);
        if (!clip)
            continue;
        sample(poser, clip, shown);
        total += shown->weight;
        for (int joint = 0; joint < rig->joint_count; joint++)
            mix(&poser->local[joint], &poser->sampled[joint], shown->weight / total);
    }
    for (int morph = 0; morph < rig->morph_count; morph++) {
        if (isnan(poser->layer_sums[morph]))
            continue;
        poser->morph_sums[morph] *= left;
        bl_morph_sum_add(&poser->morph_sums[morph], poser->layer_sums[morph]);
    }
}

const bl_actor_pose *bl_actor_poser_at(bl_actor_poser *poser, double time) {
    const bl_rig *rig = poser->rig;
    time = isfinite(time) ? time : 0;
    for (int joint = 0; joint < rig->joint_count; joint++)
        poser->local[joint] = rig->joints[joint].rest;
    bl_morph_sums_clear(poser->morph_sums, rig->morph_count);
    int shown_count = bl_performer_clips(poser->performer, time, poser->shown, poser->shown_room);
    for (bl_play_layer layer = 0; layer < BL_LAYER_COUNT; layer++)
        add_layer(poser, layer, shown_count);
    for (int joint = 0; joint < rig->joint_count; joint++) {
        int parent = rig->joints[joint].parent;
        bl_affine outer = parent < 0 ? BL_AFFINE_IDENTITY : bl_affine_of(&poser->model[parent]),
                  inner = bl_affine_compose(&poser->local[joint]), whole = bl_affine_product(&outer, &inner);
        poser->model[joint] = bl_matrix_of(&whole);
    }
    bl_actor_poser_add_face(poser, time);
    return &poser->pose;
}
