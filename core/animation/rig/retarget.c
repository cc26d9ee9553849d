/** Carries a VRMA's motion and expressions over to a humanoid of any build. Both are taken to rest in a T-pose. */
#include "import/gltf/reading.h"

#include "base/maths.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/** Keys a second for a weight that no single glTF channel can express. */
enum { BAKED_RATE = 120 };

static bl_affine world_of(const bl_gltf_model *model, int joint) {
    return joint < 0 ? BL_AFFINE_IDENTITY : bl_affine_of(&model->joints[joint].world);
}

static bl_rotation world_rotation(const bl_gltf_model *model, int joint) {
    bl_affine world = world_of(model, joint);
    return bl_affine_rotation(&world);
}

/**
 * With P and W the rest rotations of a bone's parent and of the bone in the scene, P q W⁻¹ is how far q turns the bone
 * from rest, whatever its own axes. The rig undoes that with its own P and W. It is linear in q, so tangents take it
 * too.
 */
static void carry_rotations(const bl_gltf_binding *binding, int from, bl_gltf_channel *channel) {
    const bl_gltf_model *source = binding->source, *rig = binding->rig;
    bl_rotation about_face = rig->flavour == BL_GLTF_VRM0 ? (bl_rotation){.v.y = 1} : (bl_rotation){.w = 1};
    bl_rotation before =
        bl_rotation_product(bl_rotation_inverse(world_rotation(rig, rig->joints[channel->target].parent)),
                            bl_rotation_product(about_face, world_rotation(source, source->joints[from].parent)));
    bl_rotation after =
        bl_rotation_product(bl_rotation_inverse(bl_rotation_product(about_face, world_rotation(source, from))),
                            world_rotation(rig, channel->target));
    for (size_t i = 0; i < bl_gltf_value_count(channel); i++) {
        float *value = channel->values + 4 * i;
        bl_rotation q = bl_rotation_product(before, bl_rotation_product(bl_rotation_at(value), after));
        bl_vector_put_finite(value, q.v);
        value[3] = bl_finite_float(q.w);
    }
}

/** Into the scene's space, scaled by the ratio of the hips' heights, and into the space of the rig's hips' parent. */
static void carry_translations(const bl_gltf_binding *binding, int from, bl_gltf_channel *channel) {
    const bl_gltf_joint *own = &binding->source->joints[from], *hips = &binding->rig->joints[channel->target];
    double ratio = own->world.m[13] > 1e-3 ? (double)hips->world.m[13] / own->world.m[13] : 1;
    double across = binding->rig->flavour == BL_GLTF_VRM0 ? -ratio : ratio;
    bl_affine fit = {{{across, 0, 0}, {0, ratio, 0}, {0, 0, across}}};
    bl_affine out_of = world_of(binding->source, own->parent), parent = world_of(binding->rig, hips->parent);
    bl_affine into = bl_affine_inverse(&parent), fitted = bl_affine_product(&fit, &out_of);
    bl_affine whole = bl_affine_product(&into, &fitted);
    for (size_t i = 0; i < bl_gltf_value_count(channel); i++) {
        bool is_tangent = channel->interpolation == BL_GLTF_CUBIC && i % 3 != 1;
        bl_vector value = bl_vector_at(channel->values + 3 * i);
        bl_vector_put_finite(channel->values + 3 * i,
                             is_tangent ? bl_affine_direction(&whole, value) : bl_affine_point(&whole, value));
    }
}

static void carry_bone(bl_gltf_binding *binding, const bl_gltf_track *track, int bone) {
    bool is_rotation = track->property == BL_GLTF_ROTATION;
    bl_gltf_channel channel;
    if (!is_rotation && (track->property != BL_GLTF_TRANSLATION || bone != BL_HUMANOID_HIPS))
        return;
    if (binding->rig->humanoid[bone] < 0) {
        bl_gltf_note_unbound(binding, bl_humanoid_bones[bone]);
    } else if (bl_gltf_decode_track(binding, binding->reading.arena, track, &channel)) {
        channel.target = binding->rig->humanoid[bone];
        (is_rotation ? carry_rotations : carry_translations)(binding, track->joint, &channel);
        bl_gltf_add_channel(binding, &channel);
    }
}

/** What one expression adds to one morph target. */
typedef struct share {
    const struct share *next;
    bl_gltf_channel keys; /**< Translations, whose x is the expression's weight. */
    float weight;
    bool is_binary;
} share;

static void share_out(bl_gltf_binding *binding, const bl_gltf_track *track, const char *name, const share **shares) {
    bl_gltf_reading *reading = &binding->reading;
    const bl_gltf_expression *expression = bl_table_get(&binding->rig->index->expressions, name);
    bl_gltf_bind namesake = {bl_gltf_find_morph(binding->rig, name), 1};
    bl_gltf_expression stand_in = {name, &namesake, 1};
    bl_gltf_channel keys;
    if (!expression && namesake.morph < 0) {
        bl_gltf_note_unbound(binding, name);
        return;
    }
    expression = expression ? expression : &stand_in;
    if (!bl_gltf_spend(reading, (size_t)expression->bind_count, sizeof(share)) ||
        !bl_gltf_decode_track(binding, &reading->scratch, track, &keys))
        return;
    share *added = bl_arena_take(&reading->scratch, (size_t)expression->bind_count, sizeof *added);
    for (int i = 0; added && i < expression->bind_count; i++) {
        const bl_gltf_bind *bind = &expression->binds[i];
        added[i] = (share){shares[bind->morph], keys, bind->weight, expression->is_binary};
        shares[bind->morph] = &added[i];
    }
}

static float weight_at(const share *shares, double time) {
    double sum = 0;
    for (const share *item = shares; item; item = item->next) {
        float value[3];
        bl_gltf_sample(&item->keys, time, value);
        sum += item->weight * (item->is_binary ? value[0] > 0.5 : bl_clamp(value[0], 0, 1));
    }
    return bl_finite_float(sum);
}

static int by_time(const void *left, const void *right) {
    float a = *(const float *)left, b = *(const float *)right;
    return (a > b) - (a < b);
}

/** Sums the shares at each of their keys, and in between too unless the sum is a line or a step there. */
static void mix_shares(bl_gltf_binding *binding, int morph, const share *shares) {
    bl_gltf_reading *reading = &binding->reading;
    size_t count = 0, share_count = 0;
    bool is_linear = true, is_stepped = true;
    double end = 0;
    for (const share *item = shares; item; item = item->next, share_count++) {
        count += (size_t)item->keys.key_count;
        end = fmax(end, item->keys.times[item->keys.key_count - 1]);
        is_linear &= item->keys.interpolation == BL_GLTF_LINEAR && !item->is_binary;
        is_stepped &= item->keys.interpolation == BL_GLTF_STEP;
    }
    size_t baked = is_linear || is_stepped ? 0 : (size_t)fmin(end * BAKED_RATE, INT32_MAX);
    if (!bl_gltf_spend(reading, count + baked, 2 * sizeof(float) * share_count))
        return;
    bl_gltf_channel channel = {BL_GLTF_WEIGHT, morph, is_stepped ? BL_GLTF_STEP : BL_GLTF_LINEAR, 1};
    float *times = channel.times = bl_arena_take(reading->arena, count + baked, sizeof *times);
    channel.values = bl_arena_take(reading->arena, count + baked, sizeof *channel.values);
    if (!times || !channel.values)
        return;
    for (count = 0; count < baked; count++)
        times[count] = (float)((double)count / BAKED_RATE);
    for (const share *item = shares; item; item = item->next) {
        memcpy(times + count, item->keys.times, (size_t)item->keys.key_count * sizeof *times);
        count += (size_t)item->keys.key_count;
    }
    qsort(times, count, sizeof *times, by_time);
    for (size_t i = 0; i < count; i++) {
        if (i && times[i] == times[channel.key_count - 1])
            continue;
        channel.values[channel.key_count] = weight_at(shares, times[i]);
        times[channel.key_count++] = times[i];
    }
    bl_gltf_add_channel(binding, &channel);
}

/** The name of the expression that each joint of the source stands for, or NULL. */
static const char **name_expressions(bl_gltf_reading *reading, const bl_gltf_model *source) {
    const char **names = bl_arena_take(&reading->scratch, (size_t)source->joint_count, sizeof *names);
    if (!names || !bl_gltf_spend(reading, (size_t)source->expression_count, (size_t)source->joint_count))
        return NULL;
    for (int joint = 0; joint < source->joint_count; joint++)
        for (int i = 0; i < source->expression_count; i++)
            if (source->expressions[i].node == source->joints[joint].node)
                names[joint] = source->expressions[i].name;
    return names;
}

void bl_gltf_retarget(bl_gltf_binding *binding, bl_gltf_tracks tracks) {
    bl_gltf_reading *reading = &binding->reading;
    const char **expressions = name_expressions(reading, binding->source);
    const share **shares = bl_arena_take(&reading->scratch, (size_t)binding->rig->morph_count, sizeof(const share *));
    if (!expressions || !shares)
        return;
    for (int i = 0; i < tracks.count && bl_gltf_is_sound(reading); i++) {
        const bl_gltf_track *track = &tracks.items[i];
        for (int bone = 0; track->joint >= 0 && bone < BL_HUMANOID_BONE_COUNT; bone++)
            if (binding->source->humanoid[bone] == track->joint)
                carry_bone(binding, track, bone);
        if (track->property == BL_GLTF_TRANSLATION && expressions[track->joint]) {
            share_out(binding, track, expressions[track->joint], shares);
            expressions[track->joint] = NULL;
        }
    }
    for (int morph = 0; morph < binding->rig->morph_count && bl_gltf_is_sound(reading); morph++)
        if (shares[morph])
            mix_shares(binding, morph, shares[morph]);
}
