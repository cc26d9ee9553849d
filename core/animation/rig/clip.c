#include "animation/rig/clip.h"

#include "base/maths.h"

#include <stdlib.h>
#include <string.h>

size_t bl_clip_channel_value_count(const bl_clip_channel *channel) {
    return (size_t)channel->key_count * (channel->interpolation == BL_KEYS_CUBIC ? 3 : 1);
}

/** The last key at or before `time`, or the first. */
static size_t find_key(const bl_clip_channel *channel, double time) {
    size_t low = 0, high = (size_t)channel->key_count;
    while (high - low > 1) {
        size_t middle = low + (high - low) / 2;
        if (channel->times[middle] <= time)
            low = middle;
        else
            high = middle;
    }
    return low;
}

static void weigh_arc(const float *from, const float *to, double t, double weights[2]) {
    double cosine = 0;
    for (int i = 0; i < 4; i++)
        cosine += (double)from[i] * to[i];
    if (fabs(cosine) < 1 - 1e-7) {
        double sine = sqrt((1 - cosine) * (1 + cosine)), angle = bl_atan2(sine, fabs(cosine));
        weights[0] = bl_sin((1 - t) * angle) / sine;
        weights[1] = bl_sin(t * angle) / sine;
    }
    weights[1] = cosine < 0 ? -weights[1] : weights[1];
}

void bl_clip_channel_sample(const bl_clip_channel *channel, double time, float *value) {
    bool is_cubic = channel->interpolation == BL_KEYS_CUBIC;
    size_t key = find_key(channel, time), width = (size_t)channel->width;
    const float *from = channel->values + (is_cubic ? 3 * key + 1 : key) * width;
    if (channel->interpolation == BL_KEYS_STEP || key + 1 == (size_t)channel->key_count ||
        !(time > channel->times[key])) {
        memcpy(value, from, width * sizeof *value);
        return;
    }
    const float *to = from + (is_cubic ? 3 : 1) * width;
    double span = (double)channel->times[key + 1] - channel->times[key], t = (time - channel->times[key]) / span;
    double along = is_cubic ? t * t * (3 - 2 * t) : t, weights[2] = {1 - along, along};
    if (!is_cubic && channel->property == BL_PROPERTY_ROTATION)
        weigh_arc(from, to, t, weights);
    for (size_t i = 0; i < width; i++) {
        double bend = is_cubic ? span * t * (1 - t) * ((1 - t) * from[width + i] - t * from[2 * width + i]) : 0;
        value[i] = bl_finite_float(weights[0] * from[i] + weights[1] * to[i] + bend);
    }
    if (channel->property == BL_PROPERTY_ROTATION)
        bl_rotation_normalise(value);
}

static int by_time(const void *left, const void *right) {
    float a = *(const float *)left, b = *(const float *)right;
    return (a > b) - (a < b);
}

size_t bl_key_times_merge(float *times, size_t count) {
    qsort(times, count, sizeof *times, by_time);
    size_t kept = 0;
    for (size_t i = 0; i < count; i++)
        if (kept == 0 || times[i] > times[kept - 1])
            times[kept++] = times[i];
    return kept;
}

bool bl_clip_start(bl_clip_builder *builder, const bl_rig *rig, double length, bl_arena *arena, bl_arena *scratch) {
    size_t targets = 3 * (size_t)rig->joint_count + (size_t)rig->morph_count;
    *builder = (bl_clip_builder){rig, arena, {length, bl_arena_take(scratch, targets, sizeof(bl_clip_channel))}};
    builder->taken = bl_arena_take(scratch, targets, sizeof *builder->taken);
    return builder->clip.channels && builder->taken;
}

void bl_clip_add(bl_clip_builder *builder, const bl_clip_channel *channel) {
    bl_clip *clip = &builder->clip;
    bool *taken =
        &builder->taken[channel->property == BL_PROPERTY_WEIGHT ? 3 * builder->rig->joint_count + channel->target
                                                                : 3 * channel->target + (int)channel->property];
    if (!*taken)
        clip->channels[clip->channel_count++] = *channel;
    *taken = true;
    if (channel->key_count && channel->times[channel->key_count - 1] > clip->length)
        clip->length = channel->times[channel->key_count - 1];
}

void bl_clip_note_unbound(bl_clip_builder *builder, const char *name) {
    if (builder->clip.unbound_count++ == 0)
        builder->clip.first_unbound = bl_arena_print(builder->arena, "%s", name);
}

const bl_clip *bl_clip_finish(bl_clip_builder *builder) {
    bl_clip *clip = bl_arena_take(builder->arena, 1, sizeof *clip);
    bl_clip_channel *channels = bl_arena_take(builder->arena, (size_t)builder->clip.channel_count, sizeof *channels);
    if (!clip || !channels)
        return NULL;
    *clip = builder->clip;
    clip->channels = memcpy(channels, clip->channels, (size_t)clip->channel_count * sizeof *channels);
    return clip;
}
