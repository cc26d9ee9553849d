#include "animation/pose/motion.h"

#include "animation/pose/joints.h"
#include "base/maths.h"

#include <string.h>

/* The path is straight between its keys, so a curve gets this many for each of its own. */
enum { CURVE_PIECES = 16 };

static const bl_vector UP = {0, 1, 0};

/* The cosines of tilts of 45 and 110 degrees. */
static const double UPRIGHT = 0.707, TUMBLED = -0.342;

static bl_vector rotated(bl_vector a, double turn) {
    if (turn == 0)
        return a;
    double sine = bl_sin(turn), cosine = bl_cos(turn);
    return (bl_vector){a.x * cosine + a.z * sine, a.y, a.z * cosine - a.x * sine};
}

static bl_clip_channel *find_channel(const bl_clip *clip, int joint, bl_property property) {
    for (bl_clip_channel *channel = clip->channels; channel < clip->channels + clip->channel_count; channel++)
        if (channel->target == joint && channel->property == property)
            return channel;
    return NULL;
}

static int pieces_of(const bl_clip_channel *channel) {
    return channel->interpolation == BL_KEYS_CUBIC ? CURVE_PIECES : 2;
}

/** Adds times between which the channel is a straight line, or near to one. Returns the new count. */
static size_t add_times(const bl_clip_channel *channel, float *times, size_t count) {
    for (int key = 0; channel && key < channel->key_count; key++) {
        float time = channel->times[key], before = channel->times[key ? key - 1 : 0];
        times[count++] = time;
        if (channel->interpolation == BL_KEYS_CUBIC)
            for (int piece = 1; piece < CURVE_PIECES; piece++)
                times[count++] = before + (time - before) * (float)piece / CURVE_PIECES;
        else if (key && (channel->interpolation == BL_KEYS_STEP || time == before))
            times[count++] = nextafterf(time, 0);
    }
    return count;
}

/** The times of both channels, either of which may be NULL, and 0. */
static float *merge_times(bl_arena *scratch, const bl_clip_channel *a, const bl_clip_channel *b, int *count) {
    size_t most = 1 + (a ? (size_t)a->key_count * (size_t)pieces_of(a) : 0) +
                  (b ? (size_t)b->key_count * (size_t)pieces_of(b) : 0);
    float *times = bl_arena_take(scratch, most, sizeof *times);
    if (!times)
        return NULL;
    size_t merged = bl_key_times_merge(times, add_times(b, times, add_times(a, times, 1)));
    for (; *times < 0; merged--)
        times++;
    *count = (int)merged;
    return times;
}

/** A joint's rotation at a time, as a turn about `up` and a tilt away from it, both counted from the first frame. */
typedef struct attitude {
    double turn;
    double uprightness; /**< The cosine of the tilt. */
} attitude;

static attitude attitude_at(const bl_clip_channel *channel, bl_vector up, double time) {
    float first[4], value[4];
    bl_clip_channel_sample(channel, 0, first);
    bl_clip_channel_sample(channel, time, value);
    bl_rotation change = bl_rotation_product(bl_rotation_at(value), bl_rotation_inverse(bl_rotation_at(first)));
    double along = bl_dot(change.v, up);
    return (attitude){2 * bl_atan2(along, change.w), 2 * (along * along + change.w * change.w) - 1};
}

/** Counts the turn on from `before` by the short way. */
static float turn_after(double before, attitude now) {
    return (float)(before + remainder(now.turn - before, 2 * BL_PI));
}

/**
 * Gives each key its turn. A joint that goes head over heels, as in a roll or a cartwheel, has no heading on the way:
 * the slightest lean would read as a whole spin. So the turn goes evenly from where it left upright to where it is
 * back.
 */
static void find_turns(const bl_clip_channel *channel, bl_vector up, bl_motion_key *keys, int count) {
    int upright = 0;
    bool has_tumbled = false;
    for (int key = 1; key < count; key++) {
        attitude now = attitude_at(channel, up, keys[key].time);
        const bl_motion_key *last = &keys[upright];
        bool is_upright = now.uprightness > UPRIGHT;
        has_tumbled |= now.uprightness < TUMBLED;
        keys[key].turn = !has_tumbled ? turn_after(keys[key - 1].turn, now)
                         : is_upright ? turn_after(last->turn, now)
                                      : last->turn;
        if (!is_upright && key < count - 1)
            continue;
        for (int i = upright + 1; has_tumbled && i < key; i++)
            keys[i].turn = last->turn +
                           (keys[key].turn - last->turn) * (keys[i].time - last->time) / (keys[key].time - last->time);
        upright = key;
        has_tumbled = false;
    }
}

/** Gives each key its turn, and writes the rotations without it. `up` is +Y in the space of the joint's parent. */
static void take_turns(const bl_clip_channel *channel, bl_vector up, bl_motion_key *keys, int count, float *values) {
    find_turns(channel, up, keys, count);
    for (int key = 0; key < count; key++) {
        float value[4];
        bl_clip_channel_sample(channel, keys[key].time, value);
        bl_rotation_put(values + 4 * (size_t)key,
                        bl_rotation_product(bl_turn_about(up, -keys[key].turn), bl_rotation_at(value)));
    }
}

/** The same for translations. With no channel the joint stays at `rest`, and the character swings round it. */
static void take_travel(const bl_clip_channel *channel, const float *rest, const bl_affine *parent, bool climbs,
                        bl_motion_key *keys, int count, float *values) {
    float value[3];
    memcpy(value, rest, sizeof value);
    bl_vector start = {0};
    for (int key = 0; key < count; key++) {
        if (channel)
            bl_clip_channel_sample(channel, keys[key].time, value);
        bl_vector place = bl_affine_point(parent, bl_vector_at(value));
        start = key ? start : place;
        bl_vector kept = {start.x, climbs ? start.y : place.y, start.z};
        bl_vector_put(keys[key].translation, bl_minus(place, rotated(kept, keys[key].turn)));
        bl_vector_put(values + 3 * (size_t)key,
                      bl_plus(bl_vector_at(value), bl_affine_local_direction(parent, bl_minus(kept, place))));
    }
}

static void replace_keys(bl_clip_channel *channel, float *times, float *values, int count) {
    if (!channel)
        return;
    channel->interpolation = BL_KEYS_LINEAR;
    channel->key_count = count;
    channel->times = times;
    channel->values = values;
}

bl_motion_path bl_motion_extract(bl_arena *arena, bl_arena *scratch, bl_clip *clip, const bl_rig *rig,
                                 bl_motion_rule rule) {
    const bl_joint *joint = &rig->joints[rule.joint];
    bl_clip_channel *translation = find_channel(clip, rule.joint, BL_PROPERTY_TRANSLATION);
    bl_clip_channel *rotation = rule.turns ? find_channel(clip, rule.joint, BL_PROPERTY_ROTATION) : NULL;
    int count = 0;
    float *times = translation || rotation ? merge_times(scratch, translation, rotation, &count) : NULL;
    if (!times)
        return (bl_motion_path){0};
    bl_motion_key *keys = bl_arena_take(arena, (size_t)count, sizeof *keys);
    float *places = bl_arena_take(scratch, (size_t)count, 3 * sizeof *places);
    float *rotations = bl_arena_take(scratch, (size_t)count, 4 * sizeof *rotations);
    if (!keys || !places || !rotations)
        return (bl_motion_path){0};
    for (int key = 0; key < count; key++)
        keys[key].time = times[key];
    bl_affine parent = bl_rig_rest_transform(rig, joint->parent);
    /* In a mirror, a turn goes the other way. */
    bl_vector up =
        bl_times(bl_direction(bl_affine_local_direction(&parent, UP), UP), bl_affine_determinant(&parent) < 0 ? -1 : 1);
    if (rotation)
        take_turns(rotation, up, keys, count, rotations);
    take_travel(translation, joint->rest.translation, &parent, rule.climbs, keys, count, places);
    replace_keys(translation, times, places, count);
    replace_keys(rotation, times, rotations, count);
    return (bl_motion_path){keys, count};
}

typedef struct move {
    bl_vector translation;
    double turn;
} move;

static move followed_by(move a, move b) {
    return (move){bl_plus(a.translation, rotated(b.translation, a.turn)), a.turn + b.turn};
}

static move undone(move a) {
    return (move){rotated(bl_times(a.translation, -1), -a.turn), -a.turn};
}

static move move_at(bl_motion_path path, double time) {
    int low = 0, high = path.count - 1;
    while (high - low > 1) {
        int middle = low + (high - low) / 2;
        if (path.keys[middle].time <= time)
            low = middle;
        else
            high = middle;
    }
    const bl_motion_key *a = &path.keys[low], *b = &path.keys[high];
    double t = low < high ? bl_clamp((time - a->time) / ((double)b->time - a->time), 0, 1) : 0;
    return (move){bl_plus(bl_times(bl_vector_at(a->translation), 1 - t), bl_times(bl_vector_at(b->translation), t)),
                  a->turn * (1 - t) + b->turn * t};
}

bl_motion bl_motion_between(bl_motion_path path, double length, double from, double to) {
    move total = undone(move_at(path, (from - floor(from)) * length));
    double loops = floor(to) - floor(from);
    if (loops != 0) {
        move loop = loops < 0 ? undone(move_at(path, length)) : move_at(path, length);
        for (uint64_t left = (uint64_t)fmin(fabs(loops), 1e12); left; left /= 2) {
            total = left % 2 ? followed_by(total, loop) : total;
            loop = followed_by(loop, loop);
        }
    }
    total = followed_by(total, move_at(path, (to - floor(to)) * length));
    return (bl_motion){{total.translation.x, total.translation.y, total.translation.z}, total.turn};
}
