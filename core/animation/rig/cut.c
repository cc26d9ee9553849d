/* A part of a clip as a clip of its own. */
#include "animation/rig/clip.h"

#include "base/maths.h"

/** How many keys come before `time`, or with `counts_equal` also at it. */
static int count_before(const bl_clip_channel *channel, float time, bool counts_equal) {
    int count = 0;
    while (count < channel->key_count &&
           (channel->times[count] < time || (counts_equal && channel->times[count] == time)))
        count++;
    return count;
}

/** The slope of a cubic channel at `time`, on its way to key number `next`. Beyond its ends it is flat. */
static void write_slope(const bl_clip_channel *channel, int next, double time, float *slope) {
    if (next == 0 || next == channel->key_count)
        return;
    size_t width = (size_t)channel->width;
    const float *from = channel->values + (3 * (size_t)next - 2) * width;
    double span = (double)channel->times[next] - channel->times[next - 1], t = (time - channel->times[next - 1]) / span;
    for (size_t i = 0; i < width; i++)
        slope[i] = bl_finite_float(6 * t * (1 - t) * ((double)from[3 * width + i] - from[i]) / span +
                                   (1 - t) * (1 - 3 * t) * from[width + i] + t * (3 * t - 2) * from[2 * width + i]);
}

/** Keeps the keys between the two times, and puts a new one at each end that falls among the keys. */
static void cut_channel(bl_clip_channel *channel, float from, float to, bl_arena *arena) {
    const bl_clip_channel whole = *channel;
    bool is_cubic = whole.interpolation == BL_KEYS_CUBIC;
    int first = count_before(&whole, from, true), end = count_before(&whole, to, false);
    int kept = end > first ? end - first : 0;
    bool has_start = first > 0 || end == 0, has_end = to > from && end > 0 && end < whole.key_count;
    size_t width = (size_t)whole.width, stride = width * (is_cubic ? 3 : 1), middle = is_cubic ? width : 0;
    channel->key_count = has_start + kept + has_end;
    float *times = channel->times = bl_arena_take(arena, (size_t)channel->key_count, sizeof *times);
    float *values = channel->values = bl_arena_take(arena, (size_t)channel->key_count, stride * sizeof *values);
    if (!times || !values)
        return;
    if (has_start)
        bl_clip_channel_sample(&whole, from, values + middle);
    if (has_start && is_cubic)
        write_slope(&whole, first, from, values + 2 * width);
    for (int key = 0; key < kept; key++)
        times[has_start + key] = whole.times[first + key] - from;
    memcpy(values + has_start * stride, whole.values + (size_t)first * stride, (size_t)kept * stride * sizeof *values);
    if (!has_end)
        return;
    float *last = values + (size_t)(channel->key_count - 1) * stride;
    times[channel->key_count - 1] = to - from;
    bl_clip_channel_sample(&whole, to, last + middle);
    if (is_cubic)
        write_slope(&whole, end, to, last);
}

const bl_clip *bl_clip_cut(const bl_clip *clip, double from, double to, bl_arena *arena) {
    bl_clip *part = bl_arena_take(arena, 1, sizeof *part);
    bl_clip_channel *channels = bl_arena_take(arena, (size_t)clip->channel_count, sizeof *channels);
    if (!part || !channels)
        return NULL;
    *part = *clip;
    part->length = to - from;
    part->channels = channels;
    for (int i = 0; i < clip->channel_count; i++) {
        channels[i] = clip->channels[i];
        if (channels[i].key_count)
            cut_channel(&channels[i], bl_finite_float(from), bl_finite_float(to), arena);
    }
    return arena->failed ? NULL : part;
}
