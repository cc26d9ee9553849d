/* Carries one humanoid's motion and expressions over to another, of any build. */
#include "animation/rig/retarget.h"

#include "base/limits.h"
#include "base/maths.h"

#include <string.h>

/** Keys a second for a weight that is neither a line nor a step between its keys. */
enum { BAKED_RATE = 120 };

/** What one expression adds to one morph target. */
typedef struct share {
    const struct share *next;
    const bl_clip_channel *keys; /**< Translations, whose x is the expression's weight. */
    float weight;
    bool is_binary;
} share;

typedef struct retargeting {
    bl_binding *binding;
    bl_clip_builder *out;
    bl_arena *scratch;
    const share **shares; /**< A list for each morph target. */
} retargeting;

/** `count` items in `arena`, charged to the budget at `cost` bytes each; or NULL. */
static void *take(const retargeting *job, bl_arena *arena, size_t count, size_t size, size_t cost) {
    bl_binding *binding = job->binding;
    binding->is_over_budget = binding->is_over_budget || !bl_budget_spend(&binding->budget, count, cost);
    return binding->is_over_budget ? NULL : bl_arena_take(arena, count, size);
}

static bl_rotation rest_rotation(const bl_rig *rig, int joint) {
    bl_affine world = bl_rig_rest_transform(rig, joint);
    return bl_affine_rotation(&world);
}

static bool face_apart(const bl_binding *binding) {
    return binding->from->faces_back != binding->to->faces_back;
}

/**
 * With P and W the rest rotations of a bone's parent and of the bone in the rig's space, P q W⁻¹ is how far q rotates
 * the bone from rest, whatever its own axes. The other rig undoes that with its own P and W. This is linear in q, so it
 * serves for tangents too.
 */
static void carry_rotations(const bl_binding *binding, const bl_clip_channel *source, const bl_clip_channel *out) {
    const bl_rig *from = binding->from, *to = binding->to;
    bl_rotation about_face = face_apart(binding) ? (bl_rotation){.v.y = 1} : (bl_rotation){.w = 1};
    bl_rotation before =
        bl_rotation_product(bl_rotation_inverse(rest_rotation(to, to->joints[out->target].parent)),
                            bl_rotation_product(about_face, rest_rotation(from, from->joints[source->target].parent)));
    bl_rotation after =
        bl_rotation_product(bl_rotation_inverse(bl_rotation_product(about_face, rest_rotation(from, source->target))),
                            rest_rotation(to, out->target));
    for (size_t i = 0, count = bl_clip_channel_value_count(source); i < count; i++) {
        bl_rotation q = bl_rotation_product(before, bl_rotation_product(bl_rotation_at(source->values + 4 * i), after));
        bl_vector_put_finite(out->values + 4 * i, q.v);
        out->values[4 * i + 3] = bl_finite_float(q.w);
    }
}

/** Into the rig's space, scaled by the ratio of the hips' heights, and into the space of the other hips' parent. */
static void carry_translations(const bl_binding *binding, const bl_clip_channel *source, const bl_clip_channel *out) {
    const bl_joint *own = &binding->from->joints[source->target], *hips = &binding->to->joints[out->target];
    double ratio = own->world.m[13] > 1e-3 ? (double)hips->world.m[13] / own->world.m[13] : 1;
    double across = face_apart(binding) ? -ratio : ratio;
    bl_affine fit = {{{across, 0, 0}, {0, ratio, 0}, {0, 0, across}}};
    bl_affine out_of = bl_rig_rest_transform(binding->from, own->parent),
              parent = bl_rig_rest_transform(binding->to, hips->parent);
    bl_affine into = bl_affine_inverse(&parent), fitted = bl_affine_product(&fit, &out_of);
    bl_affine whole = bl_affine_product(&into, &fitted);
    for (size_t i = 0, count = bl_clip_channel_value_count(source); i < count; i++) {
        bool is_tangent = source->interpolation == BL_KEYS_CUBIC && i % 3 != 1;
        bl_vector value = bl_vector_at(source->values + 3 * i);
        bl_vector_put_finite(out->values + 3 * i,
                             is_tangent ? bl_affine_direction(&whole, value) : bl_affine_point(&whole, value));
    }
}

/** Every bone's rotation is carried over, and the hips' translation. */
static bool moves_bone(const bl_rig *from, bl_property property, int joint, int bone) {
    return from->humanoid[bone] == joint &&
           (property == BL_PROPERTY_ROTATION || (property == BL_PROPERTY_TRANSLATION && bone == BL_HUMANOID_HIPS));
}

/** The keys were charged when they were read. `is_copy` charges them again, for a joint that is several bones. */
static void carry_bone(const retargeting *job, const bl_clip_channel *source, int bone, bool is_copy) {
    bl_clip_channel channel = *source;
    channel.target = job->binding->to->humanoid[bone];
    if (channel.target < 0) {
        bl_clip_note_unbound(job->out, bl_humanoid_bones[bone]);
        return;
    }
    size_t size = (size_t)source->width * sizeof(float);
    channel.values = take(job, job->out->arena, bl_clip_channel_value_count(source), size, is_copy ? size : 0);
    if (!channel.values)
        return;
    (source->property == BL_PROPERTY_ROTATION ? carry_rotations : carry_translations)(job->binding, source, &channel);
    bl_clip_add(job->out, &channel);
}

/** The expression whose weight such a channel gives, or NULL. */
static const char *expression_of(const bl_rig *from, bl_property property, int target) {
    return property == BL_PROPERTY_TRANSLATION ? from->joints[target].expression : NULL;
}

/** The rig's own expression, else its morph target of that name, in `namesake`. All zero when it has neither. */
static bl_face_expression find_expression(const bl_rig *rig, const char *name, bl_morph_bind *namesake) {
    const bl_face_expression *own = bl_table_get(&rig->expressions_by_name, name);
    *namesake = (bl_morph_bind){bl_rig_find_morph(rig, name), 1};
    return own ? *own : namesake->morph >= 0 ? (bl_face_expression){name, namesake, 1} : (bl_face_expression){0};
}

static void share_out(const retargeting *job, const bl_clip_channel *keys, const char *name) {
    bl_morph_bind namesake;
    bl_face_expression expression = find_expression(job->binding->to, name, &namesake);
    if (!expression.name)
        bl_clip_note_unbound(job->out, name);
    share *added = take(job, job->scratch, (size_t)expression.bind_count, sizeof *added, sizeof *added);
    for (int i = 0; added && i < expression.bind_count; i++) {
        const bl_morph_bind *bind = &expression.binds[i];
        added[i] = (share){job->shares[bind->morph], keys, bind->weight, expression.is_binary};
        job->shares[bind->morph] = &added[i];
    }
}

static float weight_at(const share *shares, double time) {
    double sum = 0;
    for (const share *item = shares; item; item = item->next) {
        float value[3];
        bl_clip_channel_sample(item->keys, time, value);
        sum += item->weight * (item->is_binary ? value[0] > 0.5 : bl_clamp(value[0], 0, 1));
    }
    return bl_finite_float(sum);
}

/** Sums the shares at each of their keys, and in between too unless the sum is a line or a step there. */
static void mix_shares(const retargeting *job, int morph) {
    const share *shares = job->shares[morph];
    size_t count = 0, share_count = 0;
    bool is_linear = true, is_stepped = true;
    double end = 0;
    for (const share *item = shares; item; item = item->next, share_count++) {
        count += (size_t)item->keys->key_count;
        end = fmax(end, item->keys->times[item->keys->key_count - 1]);
        is_linear &= item->keys->interpolation == BL_KEYS_LINEAR && !item->is_binary;
        is_stepped &= item->keys->interpolation == BL_KEYS_STEP;
    }
    size_t baked = is_linear || is_stepped ? 0 : (size_t)fmin(end * BAKED_RATE, INT32_MAX), most = count + baked;
    /* Each key samples every share, so the charge grows with their number. */
    float *times = take(job, job->out->arena, most, 2 * sizeof *times, 2 * sizeof *times * share_count);
    if (!times)
        return;
    for (count = 0; count < baked; count++)
        times[count] = (float)((double)count / BAKED_RATE);
    for (const share *item = shares; item; item = item->next) {
        memcpy(times + count, item->keys->times, (size_t)item->keys->key_count * sizeof *times);
        count += (size_t)item->keys->key_count;
    }
    bl_clip_channel channel = {BL_PROPERTY_WEIGHT,
                               morph,
                               is_stepped ? BL_KEYS_STEP : BL_KEYS_LINEAR,
                               1,
                               (int)bl_key_times_merge(times, count),
                               times,
                               times + most};
    for (int key = 0; key < channel.key_count; key++)
        channel.values[key] = weight_at(shares, times[key]);
    bl_clip_add(job->out, &channel);
}

bool bl_retarget_needs(const bl_binding *binding, bl_property property, int target) {
    for (int bone = 0; bone < BL_HUMANOID_BONE_COUNT; bone++)
        if (moves_bone(binding->from, property, target, bone) && binding->to->humanoid[bone] >= 0)
            return true;
    const char *name = expression_of(binding->from, property, target);
    bl_morph_bind namesake;
    return name && find_expression(binding->to, name, &namesake).bind_count;
}

void bl_retarget(bl_binding *binding, const bl_clip *clip, bl_clip_builder *out, bl_arena *scratch) {
    retargeting job = {binding, out, scratch,
                       bl_arena_take(scratch, (size_t)binding->to->morph_count, sizeof(const share *))};
    if (!job.shares)
        return;
    for (const bl_clip_channel *channel = clip->channels; channel < clip->channels + clip->channel_count; channel++) {
        for (int bone = 0, uses = 0; bone < BL_HUMANOID_BONE_COUNT; bone++)
            if (moves_bone(binding->from, channel->property, channel->target, bone))
                carry_bone(&job, channel, bone, uses++ > 0);
        const char *expression = expression_of(binding->from, channel->property, channel->target);
        if (expression)
            share_out(&job, channel, expression);
    }
    for (int morph = 0; morph < binding->to->morph_count; morph++)
        if (job.shares[morph])
            mix_shares(&job, morph);
}
