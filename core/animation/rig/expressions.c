/* Turns the expressions of a generic rig's clip into the weights of another rig's morph targets. */
#include "animation/rig/expressions.h"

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

typedef struct carrying {
    bl_binding *binding;
    bl_clip_builder *out;
    bl_arena *scratch;
    const share **shares; /**< A list for each morph target. */
} carrying;

/** The rig's own expression, else its morph target of that name, in `namesake`. All zero when it has neither. */
static bl_face_expression find_expression(const bl_rig *rig, const char *name, bl_morph_bind *namesake) {
    const bl_face_expression *own = bl_table_get(&rig->expressions_by_name, name);
    *namesake = (bl_morph_bind){bl_rig_find_morph(rig, name), 1};
    return own ? *own : namesake->morph >= 0 ? (bl_face_expression){name, namesake, 1} : (bl_face_expression){0};
}

static void share_out(const carrying *job, const bl_clip_channel *keys, const char *name) {
    bl_morph_bind namesake;
    bl_face_expression expression = find_expression(job->binding->to, name, &namesake);
    share *added =
        bl_binding_take(job->binding, job->scratch, (size_t)expression.bind_count, sizeof *added, sizeof *added);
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
static void mix_shares(const carrying *job, int morph) {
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
    float *times =
        bl_binding_take(job->binding, job->out->arena, most, 2 * sizeof *times, 2 * sizeof *times * share_count);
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

bool bl_expression_is_bound(const bl_rig *rig, const char *name) {
    bl_morph_bind namesake;
    return find_expression(rig, name, &namesake).name != NULL;
}

void bl_expressions_carry(bl_binding *binding, const bl_clip *clip, bl_clip_builder *out, bl_arena *scratch) {
    carrying job = {binding, out, scratch,
                    bl_arena_take(scratch, (size_t)binding->to->morph_count, sizeof(const share *))};
    if (!job.shares)
        return;
    for (const bl_clip_channel *channel = clip->channels; channel < clip->channels + clip->channel_count; channel++) {
        const char *expression = bl_expression_of(binding->from, channel->property, channel->target);
        if (expression)
            share_out(&job, channel, expression);
    }
    for (int morph = 0; morph < binding->to->morph_count; morph++)
        if (job.shares[morph])
            mix_shares(&job, morph);
}
