/* Sorts a clip's channels into tracks, and packs their keys. */
#include "animation/pose/baked_clip.h"

#include "animation/pose/spread.h"
#include "animation/pose/timelines.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Exporters write a joint that doesn't move with about this much noise, relative to its size. */
static const float NOISE = 2e-6F;
/* A part of a still rotation that is smaller is rounding. Its products would be subnormal, and slow. */
static const float TINY_TURN = 1e-7F;
/* How many times as many keys a whole clip may get for sharing one timeline; or else a group. */
static const double CLIP_GROWTH = 1.5, GROUP_GROWTH = 3;
/* What slerp's series may leave out. The keys' 16 bits are no finer. */
static const double SLERP_ERROR = 2e-5;

/* In place of a timeline's index. */
enum { MOVING = -3, AT_REST = -2, CONSTANT = -1 };

typedef struct placed {
    bl_clip_channel *channel; /**< A copy, which may be given more keys. */
    int group, part, timeline, lane;
    float rest[4]; /**< What is subtracted from its values. */
} placed;

typedef struct baker {
    placed *channels;
    int channel_count;
    bl_timeline *timelines;
    int timeline_count;
} baker;

static bool is_cubic(const bl_clip_channel *channel) {
    return channel->interpolation == BL_KEYS_CUBIC;
}

static const float *value_at(const bl_clip_channel *channel, int key) {
    return channel->values + (size_t)channel->width * (is_cubic(channel) ? 3 * (size_t)key + 1 : (size_t)key);
}

static bool is_near(const float *a, const float *b, int width) {
    float size = 0.05F, apart = 0;
    for (int i = 0; i < width; i++) {
        size = fmaxf(size, fabsf(a[i]));
        apart = fmaxf(apart, fabsf(a[i] - b[i]));
    }
    return apart <= size * NOISE;
}

static bool is_constant(const bl_clip_channel *channel) {
    static const float flat[4] = {0};
    int width = channel->width;
    for (int key = 1; key < channel->key_count; key++) {
        const float *before = value_at(channel, key - 1), *value = value_at(channel, key);
        if (!is_near(value_at(channel, 0), value, width) ||
            (is_cubic(channel) && !(is_near(flat, before + width, width) && is_near(flat, value - width, width))))
            return false;
    }
    return true;
}

static int find_timeline(baker *b, const bl_clip_channel *channel) {
    int count = channel->key_count;
    for (int i = b->timeline_count - 1; i >= 0; i--) {
        const bl_timeline *known = &b->timelines[i];
        if (known->count == count && known->interpolation == channel->interpolation &&
            (known->times == channel->times ||
             memcmp((const void *)known->times, (const void *)channel->times, (size_t)count * sizeof(float)) == 0))
            return i;
    }
    float span = channel->times[count - 1] - channel->times[0];
    b->timelines[b->timeline_count] =
        (bl_timeline){channel->times, count, span > 1e-9F ? (float)(count - 1) / span : 0, channel->interpolation, 1};
    return b->timeline_count++;
}

static placed place(bl_clip_channel *channel, const bl_skeleton *skeleton) {
    placed p = {channel, channel->target / BL_LANES, BL_PART_TRANSLATION, .lane = channel->target % BL_LANES};
    const bl_rig *rig = skeleton->rig;
    if (channel->property == BL_PROPERTY_WEIGHT) {
        p.group += skeleton->joint_groups;
        p.rest[0] = rig->morphs[channel->target].rest;
    } else if (channel->property == BL_PROPERTY_ROTATION) {
        p.part = BL_PART_ROTATION;
    } else {
        const bl_local_transform *rest = &rig->joints[channel->target].rest;
        p.part = channel->property == BL_PROPERTY_SCALE ? BL_PART_SCALE : BL_PART_TRANSLATION;
        memcpy(p.rest, p.part == BL_PART_SCALE ? rest->scale : rest->translation, 3 * sizeof(float));
    }
    if (!is_constant(channel))
        p.timeline = MOVING;
    else
        p.timeline = is_near(p.rest, value_at(channel, 0), channel->width) ? AT_REST : CONSTANT;
    return p;
}

static int by_track(const void *left, const void *right) {
    const placed *a = left, *b = right;
    return a->group != b->group         ? a->group - b->group
           : a->part != b->part         ? a->part - b->part
           : a->timeline != b->timeline ? a->timeline - b->timeline
                                        : a->lane - b->lane;
}

/** Of the channels that move, from `first` up to `end`. `list` has room for them. */
static bool merge_times(const placed *first, const placed *end, double growth, bl_clip_channel **list,
                        bl_arena *scratch) {
    int count = 0;
    for (const placed *p = first; p < end; p++)
        if (p->timeline == MOVING && bl_timeline_can_merge(p->channel))
            list[count++] = p->channel;
    return count < 2 || bl_timelines_merge(list, count, growth, scratch);
}

/** The whole clip shares one if it can, and otherwise each group that can. The channels are in the order of groups. */
static void find_timelines(baker *b, bl_clip_channel **list, bl_arena *scratch) {
    placed *end = b->channels + b->channel_count;
    for (const placed *first = merge_times(b->channels, end, CLIP_GROWTH, list, scratch) ? end : b->channels,
                      *next = first;
         first < end; first = next) {
        while (next < end && next->group == first->group)
            next++;
        merge_times(first, next, GROUP_GROWTH, list, scratch);
    }
    for (placed *p = b->channels; p < end; p++)
        if (p->timeline == MOVING)
            p->timeline = find_timeline(b, p->channel);
}

/** How many channels, from `first` on, make one track. */
static int track_width(const baker *b, const placed *first) {
    const placed *next = first + 1;
    while (next < b->channels + b->channel_count && next->group == first->group && next->part == first->part &&
           next->timeline == first->timeline)
        next++;
    return (int)(next - first);
}

static bl_track_form form_of(const placed *p) {
    return p->timeline == CONSTANT       ? BL_TRACK_CONSTANT
           : is_cubic(p->channel)        ? BL_TRACK_CUBIC
           : p->part == BL_PART_ROTATION ? BL_TRACK_ROTATION
                                         : BL_TRACK_LINEAR;
}

static size_t value_count(const placed *p) {
    return p->timeline == CONSTANT ? 1 : (size_t)p->channel->key_count * (is_cubic(p->channel) ? 3 : 1);
}

/** The lanes that a track of `width` channels stores. A shuffle of bytes spreads no more than half a row of floats. */
static int stored_lanes(const placed *p, int width) {
    return form_of(p) == BL_TRACK_CONSTANT || (form_of(p) != BL_TRACK_ROTATION && width > BL_LANES / 2) ? BL_LANES
                                                                                                        : width;
}

static size_t key_bytes(const placed *p, int width) {
    size_t each = form_of(p) == BL_TRACK_ROTATION ? sizeof(int16_t) : sizeof(float);
    return p->timeline == AT_REST ? 0
                                  : value_count(p) * (size_t)p->channel->width * each * (size_t)stored_lanes(p, width);
}

static void pack_floats(const placed *p, float *out, size_t stride) {
    size_t width = (size_t)p->channel->width;
    bool has_tangents = form_of(p) == BL_TRACK_CUBIC;
    const float *values = has_tangents ? p->channel->values : value_at(p->channel, 0);
    for (size_t i = 0; i < value_count(p) * width; i++)
        out[i * stride] = values[i] - (has_tangents && i / width % 3 != 1 ? 0 : p->rest[i % width]);
    for (size_t i = 0; p->part == BL_PART_ROTATION && p->timeline == CONSTANT && i < width; i++)
        out[i * stride] = fabsf(values[i]) < TINY_TURN ? 0 : values[i];
}

/** Term i of the series is at most 0.4 times the product, over j up to i, of (1 - cosine) j / (2j + 1). */
static int terms_for(double cosine) {
    int terms = 1;
    double next = 0.4 * (1 - cosine) / 3;
    for (; terms < BL_MOST_TERMS; terms++) {
        next *= (1 - cosine) * (terms + 1) / (2 * terms + 3);
        if (next < SLERP_ERROR)
            break;
    }
    return terms;
}

static void pack_rotations(const bl_clip_channel *channel, int16_t *out, size_t stride, bl_timeline *timeline) {
    double side = 1, least_cosine = 1;
    for (int key = 0; key < channel->key_count; key++) {
        const float *value = value_at(channel, key), *before = value_at(channel, key ? key - 1 : 0);
        double cosine = 0;
        for (int i = 0; i < 4; i++)
            cosine += (double)value[i] * before[i];
        side = cosine < 0 ? -side : side;
        least_cosine = fmin(least_cosine, fabs(cosine));
        for (size_t i = 0; i < 4; i++)
            out[((size_t)key * 4 + i) * stride] = (int16_t)round(fmax(fmin(value[i] * side, 1), -1) * BL_KEY_ONE);
    }
    int terms = channel->interpolation == BL_KEYS_STEP ? 1 : terms_for(least_cosine);
    timeline->terms = terms > timeline->terms ? terms : timeline->terms;
}

static bl_track pack_track(const placed *first, int width, bl_timeline *timelines, void *keys) {
    int stored = stored_lanes(first, width);
    bl_timeline *timeline = first->timeline >= 0 ? &timelines[first->timeline] : NULL;
    bl_track track = {.keys = keys, .timeline = timeline, .form = form_of(first), .stored = stored};
    for (int lane = 0; lane < BL_LANES; lane++)
        track.spread[lane] = BL_NO_LANE;
    for (uint32_t i = 0; i < (uint32_t)width; i++) {
        if (timeline && track.form == BL_TRACK_ROTATION) {
            track.spread[first[i].lane] = 0x01008080U + i * 0x02020000U;
            pack_rotations(first[i].channel, (int16_t *)keys + i, (size_t)stored, timeline);
        } else if (stored == BL_LANES) {
            pack_floats(&first[i], (float *)keys + first[i].lane, BL_LANES);
        } else {
            track.spread[first[i].lane] = 0x03020100U + i * 0x04040404U;
            pack_floats(&first[i], (float *)keys + i, (size_t)stored);
        }
    }
    return track;
}

/** Hands out the next part of a block. */
static void *carve(char **space, size_t size) {
    *space += size;
    return *space - size;
}

/** All of a clip is one block, in the order of falling alignment. */
static bl_baked_clip *pack(const baker *b, const bl_rig *rig, bl_arena *arena) {
    const placed *end = b->channels + b->channel_count;
    size_t group_count = 0, track_count = 0, size = sizeof(bl_baked_clip) + sizeof(bl_row);
    for (const placed *p = b->channels; p < end; p += track_width(b, p)) {
        group_count += p == b->channels || p[-1].group != p->group;
        track_count += p->timeline != AT_REST;
        size += key_bytes(p, track_width(b, p));
    }
    for (int i = 0; i < b->timeline_count; i++)
        size += sizeof(bl_timeline) + (size_t)b->timelines[i].count * sizeof(float);
    size += group_count * (sizeof(bl_clip_group) + sizeof(bl_rotation_box)) + track_count * sizeof(bl_track);
    char *space = bl_arena_take(arena, 1, size);
    if (!space)
        return NULL;
    bl_baked_clip *clip = carve(&space, sizeof *clip);
    bl_clip_group *groups = carve(&space, group_count * sizeof *groups);
    bl_track *track = carve(&space, track_count * sizeof *track);
    bl_timeline *timelines = carve(&space, (size_t)b->timeline_count * sizeof *timelines);
    bl_rotation_box *boxes = carve(&space, group_count * sizeof *boxes);
    *clip = (bl_baked_clip){groups, .boxes = boxes, .is_still = b->timeline_count == 0, .size = size};
    for (int i = 0; i < b->timeline_count; i++) {
        size_t bytes = (size_t)b->timelines[i].count * sizeof(float);
        timelines[i] = b->timelines[i];
        timelines[i].times = memcpy(carve(&space, bytes), b->timelines[i].times, bytes);
    }
    for (const placed *p = b->channels; p < end; p += track_width(b, p)) {
        if (p == b->channels || p[-1].group != p->group)
            groups[clip->group_count++] = (bl_clip_group){track, p->group};
        bl_clip_group *group = &groups[clip->group_count - 1];
        int width = track_width(b, p);
        for (int i = 0; i < width; i++) {
            group->covers[p->part] |= (uint8_t)(1U << p[i].lane);
            if (p->part == BL_PART_ROTATION)
                bl_rotation_box_fit(&boxes[clip->group_count - 1], p[i].channel, rig);
        }
        if (p->timeline != AT_REST) {
            *track++ = pack_track(p, width, timelines, carve(&space, key_bytes(p, width)));
            group->track_counts[p->part]++;
        }
    }
    return clip;
}

bl_baked_clip *bl_clip_bake(bl_arena *arena, const bl_clip *clip, const bl_skeleton *skeleton) {
    bl_arena scratch = {.allocator = arena->allocator};
    size_t count = (size_t)clip->channel_count;
    baker b = {bl_arena_take(&scratch, count, sizeof(placed)), clip->channel_count,
               bl_arena_take(&scratch, count, sizeof(bl_timeline))};
    bl_baked_clip *baked = NULL;
    bl_clip_channel *copies = bl_arena_take(&scratch, count, sizeof *copies),
                    **list = bl_arena_take(&scratch, count, sizeof(bl_clip_channel *));
    if (b.channels && b.timelines && copies && list) {
        for (int i = 0; i < b.channel_count; i++) {
            copies[i] = clip->channels[i];
            b.channels[i] = place(&copies[i], skeleton);
        }
        qsort(b.channels, count, sizeof *b.channels, by_track);
        find_timelines(&b, list, &scratch);
        qsort(b.channels, count, sizeof *b.channels, by_track);
        baked = pack(&b, skeleton->rig, arena);
    }
    if (baked)
        baked->length = clip->length;
    arena->failed |= scratch.failed;
    bl_arena_free(&scratch);
    return baked;
}
