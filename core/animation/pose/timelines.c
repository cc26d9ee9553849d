#include "animation/pose/timelines.h"

#include <string.h>

bool bl_timeline_can_merge(const bl_clip_channel *channel) {
    bool can = channel->interpolation == BL_KEYS_LINEAR && channel->key_count > 2;
    for (int key = 1; can && key < channel->key_count; key++)
        can = channel->times[key] > channel->times[key - 1];
    return can;
}

/** Both are sorted. Returns how many it wrote. */
static size_t unite(const float *times, size_t count, const bl_clip_channel *channel, float *out) {
    size_t i = 0, k = 0, written = 0, others = (size_t)channel->key_count;
    while (i < count || k < others) {
        float next = k == others || (i < count && times[i] < channel->times[k]) ? times[i] : channel->times[k];
        i += i < count && times[i] == next;
        k += k < others && channel->times[k] == next;
        out[written++] = next;
    }
    return written;
}

bool bl_timelines_merge(bl_clip_channel *const *channels, int count, double growth, bl_arena *arena) {
    size_t keys = 0, longest = 0, time_count = 0;
    for (int i = 0; i < count; i++) {
        keys += (size_t)channels[i]->key_count;
        longest = (size_t)channels[i]->key_count > longest ? (size_t)channels[i]->key_count : longest;
    }
    size_t most = count ? (size_t)((double)keys * growth / count) : 0;
    float *times = bl_arena_take_uncleared(arena, most + longest, sizeof *times),
          *spare = bl_arena_take_uncleared(arena, most + longest, sizeof *spare);
    for (int i = 0; times && spare && i < count && time_count <= most; i++) {
        float *united = spare;
        time_count = unite(times, time_count, channels[i], united);
        spare = times;
        times = united;
    }
    if (!times || !spare || time_count > most)
        return false;
    for (int i = 0; i < count; i++) {
        bl_clip_channel *channel = channels[i];
        if ((size_t)channel->key_count == time_count)
            continue;
        size_t width = (size_t)channel->width;
        float *values = bl_arena_take_uncleared(arena, time_count * width, sizeof *values);
        if (!values)
            return false;
        for (size_t key = 0; key < time_count; key++)
            bl_clip_channel_sample(channel, times[key], values + key * width);
        channel->key_count = (int)time_count;
        channel->times = times;
        channel->values = values;
    }
    return true;
}
