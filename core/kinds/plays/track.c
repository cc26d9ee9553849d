#include "kinds/plays/track.h"

#include <string.h>

int bl_track_count_until(const bl_play_track *track, double time) {
    int low = 0;
    for (int high = track->key_count; low < high;) {
        int middle = low + (high - low) / 2;
        if (*bl_track_key(track, middle) <= time)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

void bl_play_track_sample(const bl_play_track *track, double time, double *values) {
    if (!track->key_count) {
        memset(values, 0, (size_t)track->width * sizeof *values);
        return;
    }
    int passed = bl_track_count_until(track, time);
    const double *before = bl_track_key(track, passed ? passed - 1 : 0);
    const double *after = bl_track_key(track, passed < track->key_count ? passed : passed - 1);
    double share = after == before ? 0 : (time - before[0]) / (after[0] - before[0]);
    for (int i = 1; i <= track->width; i++)
        values[i - 1] = before[i] + (after[i] - before[i]) * share;
}

static bool is_last_key(const bl_play_track *track, double time, const double *values) {
    const double *last = track->key_count ? bl_track_key(track, track->key_count - 1) : NULL;
    bool is_equal = last && last[0] == time;
    for (int i = 0; is_equal && i < track->width; i++)
        is_equal = last[i + 1] == values[i];
    return is_equal;
}

void bl_track_add(bl_track_builder *builder, double time, const double *values) {
    bl_play_track *track = &builder->track;
    size_t key_size = (size_t)(track->width + 1) * sizeof(double);
    if (is_last_key(track, time, values))
        return;
    if (track->key_count == builder->capacity) {
        int capacity = builder->capacity ? builder->capacity * 2 : 4;
        double *keys = bl_arena_take(builder->arena, (size_t)capacity, key_size);
        if (!keys)
            return;
        if (track->key_count)
            memcpy(keys, track->keys, (size_t)track->key_count * key_size);
        track->keys = keys;
        builder->capacity = capacity;
    }
    double *key = (double *)bl_track_key(track, track->key_count++);
    key[0] = time;
    memcpy(key + 1, values, key_size - sizeof(double));
}

void bl_track_hold(bl_track_builder *builder, double time, double *values) {
    double unwanted[BL_MOST_TRACK_VALUES];
    values = values ? values : unwanted;
    bl_play_track_sample(&builder->track, time, values);
    builder->track.key_count = bl_track_count_until(&builder->track, time);
    bl_track_add(builder, time, values);
}

void bl_track_steer(bl_track_builder *builder, double start, double duration, const double *values) {
    if (builder->track.key_count)
        bl_track_hold(builder, start, NULL);
    bl_track_add(builder, start + duration, values);
}
