/* Sampling a clip's tracks. This is a part of kernels.h. */

/** A time on one timeline, with what each form of track multiplies its keys by. */
typedef struct cursor {
    const bl_timeline *timeline;
    float time;
    size_t key;
    float fraction;
    /** Slerp's two weights, sin((1 - t) a) / sin a and sin(t a) / sin a, as series in cos a - 1. */
    float before[BL_MOST_TERMS + 1], after[BL_MOST_TERMS + 1];
} cursor;

/* A rotation's key is loaded as the upper half of 32 bits. */
#define KEY_UNIT (1 / (BL_KEY_ONE * 65536.0F))

/** The series are left as they are: clearing them would take as long as a track does. */
HELPER void start_cursor(cursor *at, float time) {
    at->timeline = NULL;
    at->time = time;
    at->key = 0;
    at->fraction = 0;
}

/** The last key that is not after `time`, which lies within the timeline. Evenly spaced keys need no search. */
HELPER int find_key(const bl_timeline *timeline, float time) {
    const float *times = timeline->times;
    int low = 0, high = timeline->count - 1, guess = (int)((time - times[0]) * timeline->rate);
    if (guess < high && times[guess] <= time && time < times[guess + 1])
        return guess;
    /* It is written so that compilers make no branch of the choice, which can't be predicted. */
    for (int left = high; left > 1; left -= left / 2)
        low += times[low + left / 2] <= time ? left / 2 : 0;
    return low;
}

HELPER void seek(cursor *at, const bl_timeline *timeline) {
    const float *times = timeline->times;
    int key = 0;
    float t = 0;
    if (at->time >= times[timeline->count - 1]) {
        key = timeline->count - 2;
        t = 1;
    } else if (at->time >= times[0]) {
        key = find_key(timeline, at->time);
        t = timeline->interpolation == BL_KEYS_STEP ? 0 : (at->time - times[key]) / (times[key + 1] - times[key]);
    }
    at->timeline = timeline;
    at->key = (size_t)key;
    at->fraction = t;
    float s = 1 - t, before = s * KEY_UNIT, after = t * KEY_UNIT;
    at->before[0] = before;
    at->after[0] = after;
    for (int i = 1; i <= timeline->terms; i++) {
        float square = (float)(i * i), scale = 1 / (float)(i * (2 * i + 1));
        at->before[i] = before *= (s * s - square) * scale;
        at->after[i] = after *= (t * t - square) * scale;
    }
}

HELPER lanes dot(quartet a, quartet b) {
    return add(add(multiply(a.x, b.x), multiply(a.y, b.y)), add(multiply(a.z, b.z), multiply(a.w, b.w)));
}

HELPER quartet scaled(quartet a, lanes by) {
    return (quartet){multiply(a.x, by), multiply(a.y, by), multiply(a.z, by), multiply(a.w, by)};
}

HELPER quartet summed(quartet a, quartet b) {
    return (quartet){add(a.x, b.x), add(a.y, b.y), add(a.z, b.z), add(a.w, b.w)};
}

/** A length of 0, as in a lane that is not there, stays 0. */
HELPER quartet normalised(quartet a) {
    return scaled(a, divide(all(1), square_root(larger(dot(a, a), all(1e-30F)))));
}

HELPER quartet short_key(const bl_track *track, size_t key) {
    size_t stored = (size_t)track->stored;
    const int16_t *at = (const int16_t *)track->keys + key * 4 * stored;
    return (quartet){spread_shorts(at, track), spread_shorts(at + stored, track), spread_shorts(at + 2 * stored, track),
                     spread_shorts(at + 3 * stored, track)};
}

/** Components beyond `width` are 0. */
HELPER quartet whole_key(const bl_row *rows, size_t width) {
    return (quartet){load(rows), width > 1 ? load(rows + 1) : all(0), width > 1 ? load(rows + 2) : all(0),
                     width > 3 ? load(rows + 3) : all(0)};
}

HELPER quartet float_key(const bl_track *track, size_t key, size_t width) {
    size_t stored = (size_t)track->stored;
    const float *at = (const float *)track->keys + key * width * stored;
    if (stored == BL_LANES)
        return whole_key((const void *)at, width);
    return (quartet){spread_floats(at, track), width > 1 ? spread_floats(at + stored, track) : all(0),
                     width > 1 ? spread_floats(at + 2 * stored, track) : all(0),
                     width > 3 ? spread_floats(at + 3 * stored, track) : all(0)};
}

HELPER quartet sample_rotation(const bl_track *track, const cursor *at) {
    quartet a = short_key(track, at->key), b = short_key(track, at->key + 1);
    lanes gap = subtract(multiply(dot(a, b), all(KEY_UNIT * KEY_UNIT)), all(1));
    int term = at->timeline->terms;
    lanes before = all(at->before[term]), after = all(at->after[term]);
    do {
        term--;
        before = add(multiply(before, gap), all(at->before[term]));
        after = add(multiply(after, gap), all(at->after[term]));
    } while (term > 0);
    return summed(scaled(a, before), scaled(b, after));
}

/** It is long and rare, and is not inlined. */
KERNEL void sample_cubic(const bl_track *track, const cursor *at, size_t width, quartet *out) {
    const float *times = at->timeline->times + at->key;
    float t = at->fraction, s = 1 - t, span = times[1] - times[0];
    const float weights[] = {s * s * (1 + 2 * t), span * t * s * s, -span * t * t * s, t * t * (1 + 2 * s)};
    quartet terms[4];
    for (size_t i = 0; i < 4; i++)
        terms[i] = scaled(float_key(track, 3 * at->key + 1 + i, width), all(weights[i]));
    quartet value = summed(summed(terms[0], terms[1]), summed(terms[2], terms[3]));
    *out = width == 4 ? normalised(value) : value;
}

/** `width` is 4 for rotations, 1 for morph weights, and otherwise 3. Lanes that the track lacks are 0. */
HELPER quartet sample_track(const bl_track *track, cursor *at, size_t width) {
    if (track->form == BL_TRACK_CONSTANT)
        return whole_key(track->keys, width);
    if (track->timeline != at->timeline)
        seek(at, track->timeline);
    if (track->form == BL_TRACK_CUBIC) {
        quartet value;
        sample_cubic(track, at, width, &value);
        return value;
    }
    if (width == 4)
        return sample_rotation(track, at);
    quartet a = float_key(track, at->key, width), b = float_key(track, at->key + 1, width);
    return summed(scaled(a, all(1 - at->fraction)), scaled(b, all(at->fraction)));
}

/** Samples `count` tracks, which is at least 1. */
HELPER quartet sample(const bl_track *tracks, int count, cursor *at, size_t width) {
    quartet value = sample_track(tracks, at, width);
    for (int i = 1; i < count; i++)
        value = summed(value, sample_track(&tracks[i], at, width));
    return value;
}
