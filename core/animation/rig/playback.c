#include "animation/rig/playback.h"

#include "base/maths.h"

/* Keys a second, where a clip's own are farther apart. Two turns that are each even don't add up to an even one. */
enum { LINEAR_RATE = 30, CUBIC_RATE = 120, MOST_PIECES = 64 };

bl_rotation bl_joint_flip(const bl_joint *joint) {
    const float *scale = joint->rest.scale;
    bool x = scale[0] < 0, y = scale[1] < 0, z = scale[2] < 0;
    return (bl_rotation){{y == z && x != y, x == z && x != y, x == y && x != z}, x == y && y == z};
}

bl_placed_joint bl_joint_place(const bl_placed_joint *parent, const bl_joint *joint, const bl_local_transform *local) {
    bl_placed_joint own = {bl_affine_compose(local),
                           bl_rotation_product(bl_rotation_at(local->rotation), bl_joint_flip(joint))};
    if (!parent)
        return own;
    return (bl_placed_joint){bl_affine_product(&parent->world, &own.world),
                             bl_rotation_product(parent->rotation, own.rotation)};
}

bl_placed_joint *bl_rig_place_at_rest(const bl_rig *rig, bl_arena *arena) {
    bl_placed_joint *placed = bl_arena_take(arena, (size_t)rig->joint_count, sizeof *placed);
    for (int i = 0; placed && i < rig->joint_count; i++) {
        const bl_joint *joint = &rig->joints[i];
        placed[i] = bl_joint_place(joint->parent < 0 ? NULL : &placed[joint->parent], joint, &joint->rest);
    }
    return placed;
}

static void sample(const bl_playback *playback, const bl_clip_channel *channel, double time) {
    bl_local_transform *local = &playback->locals[channel->target];
    float *const parts[] = {local->translation, local->rotation, local->scale};
    bl_clip_channel_sample(channel, time, parts[channel->property]);
}

/** Exporters write a joint that doesn't move with a little noise. */
static bool changes(const bl_clip_channel *channel) {
    size_t width = (size_t)channel->width, count = bl_clip_channel_value_count(channel) * width;
    for (size_t i = width; i < count; i++)
        if (fabsf(channel->values[i] - channel->values[i % width]) > 1e-6F * (1 + fabsf(channel->values[i])))
            return true;
    return channel->interpolation == BL_KEYS_CUBIC;
}

bool bl_playback_start(bl_playback *playback, const bl_rig *rig, const bl_clip *clip, bl_arena *arena) {
    size_t count = (size_t)rig->joint_count;
    *playback = (bl_playback){rig, bl_arena_take(arena, (size_t)clip->channel_count, sizeof(bl_clip_channel *))};
    playback->varies = bl_arena_take(arena, count, sizeof *playback->varies);
    playback->keyed = bl_arena_take(arena, count, sizeof *playback->keyed);
    playback->rest = bl_rig_place_at_rest(rig, arena);
    playback->locals = bl_arena_take(arena, count, sizeof *playback->locals);
    playback->joints = bl_arena_take(arena, count, sizeof *playback->joints);
    if (arena->failed)
        return false;
    for (size_t joint = 0; joint < count; joint++)
        playback->locals[joint] = rig->joints[joint].rest;
    for (const bl_clip_channel *channel = clip->channels; channel < clip->channels + clip->channel_count; channel++) {
        if (channel->property == BL_PROPERTY_WEIGHT || !channel->key_count)
            continue;
        sample(playback, channel, 0);
        playback->keyed[channel->target] |= (unsigned char)(1U << channel->property);
        if (changes(channel)) {
            playback->moving[playback->moving_count++] = channel;
            playback->varies[channel->target] = true;
        }
    }
    return true;
}

void bl_playback_seek(bl_playback *playback, double time) {
    for (int i = 0; i < playback->moving_count; i++)
        sample(playback, playback->moving[i], time);
    for (int i = 0; i < playback->rig->joint_count; i++) {
        const bl_joint *joint = &playback->rig->joints[i];
        playback->joints[i] =
            bl_joint_place(joint->parent < 0 ? NULL : &playback->joints[joint->parent], joint, &playback->locals[i]);
    }
}

/** Most channels have the times of the one before. */
static bool repeats_times(const bl_playback *playback, int index) {
    const bl_clip_channel *own = playback->moving[index], *before = playback->moving[index ? index - 1 : 0];
    return index && own->key_count == before->key_count && own->interpolation == before->interpolation &&
           memcmp((const void *)own->times, (const void *)before->times, (size_t)own->key_count * sizeof(float)) == 0;
}

/** Every key's time. With `marks_jumps`, also the last moment before each jump, which a line then follows. */
static float *merge_times(const bl_playback *playback, bool marks_jumps, size_t *count, bl_arena *scratch) {
    size_t most = 1;
    for (int i = 0; i < playback->moving_count; i++)
        most += repeats_times(playback, i) ? 0 : 2 * (size_t)playback->moving[i]->key_count;
    float *times = bl_arena_take(scratch, most, sizeof *times);
    *count = playback->moving_count == 0;
    for (int i = 0; times && i < playback->moving_count; i++) {
        const bl_clip_channel *channel = playback->moving[i];
        for (int key = repeats_times(playback, i) ? channel->key_count : 0; key < channel->key_count; key++) {
            float time = times[(*count)++] = channel->times[key];
            if (marks_jumps && key && (channel->interpolation == BL_KEYS_STEP || time == channel->times[key - 1]))
                times[(*count)++] = nextafterf(time, 0);
        }
    }
    *count = times ? bl_key_times_merge(times, *count) : 0;
    return times;
}

/** Keys at 24 a second are near enough to 30. */
static size_t pieces_of(const float *gap, double rate, int density) {
    return (size_t)(rate > 0 ? density : 1) *
           (size_t)bl_clamp(ceil(((double)gap[1] - gap[0]) * rate - 0.3), 1, MOST_PIECES);
}

bool bl_playback_choose_times(const bl_playback *playback, int density, bl_binding *binding, bl_clip_channel *keys,
                              bl_arena *arena, bl_arena *scratch) {
    double rate = 0;
    for (int i = 0; i < playback->moving_count; i++) {
        bl_interpolation interpolation = playback->moving[i]->interpolation;
        rate = fmax(rate, interpolation == BL_KEYS_CUBIC    ? CUBIC_RATE
                          : interpolation == BL_KEYS_LINEAR ? LINEAR_RATE
                                                            : 0);
    }
    size_t count, total = 1;
    const float *own = merge_times(playback, rate > 0, &count, scratch);
    if (!own)
        return false;
    for (size_t key = 0; key + 1 < count; key++)
        total += pieces_of(own + key, rate, density);
    /* Each key places every joint of both rigs, so the charge grows with their number. */
    size_t cost = sizeof(float) * (size_t)(1 + playback->rig->joint_count + binding->to->joint_count);
    float *times = bl_binding_take(binding, arena, total, sizeof *times, cost), *next = times;
    if (!times)
        return false;
    for (size_t key = 0; key + 1 < count; key++)
        for (size_t piece = 0, pieces = pieces_of(own + key, rate, density); piece < pieces; piece++)
            *next++ = (float)(own[key] + ((double)own[key + 1] - own[key]) * (double)piece / (double)pieces);
    *next = own[count - 1];
    keys->times = times;
    keys->key_count = (int)total;
    keys->interpolation = rate > 0 ? BL_KEYS_LINEAR : BL_KEYS_STEP;
    return true;
}
