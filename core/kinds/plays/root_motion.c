/* The travel and the turn of a clip's hips, and an actor that is carried along by them. */
#include "base/geometry.h"
#include "base/maths.h"
#include "import/bound_clips.h"
#include "kinds/plays/compiler.h"

#include <math.h>

enum { SAMPLES_A_SECOND = 60, MOST_SAMPLES = 36000, MOST_DEPTH = 64 };

/* After so many keys in one play, a pass of a clip gets only its last; and after twice as many, loops stand still. */
enum { FINE_KEYS = 250000 };

static const double DEGREES = 180 / BL_PI, LEAST_DRIFT = 0.01, LEAST_TURN = 2, WIDEST_SWAY = 30;

/** The hips, and the joints above them. */
typedef struct joint_chain {
    const bl_local_transform *rest[MOST_DEPTH];
    const bl_clip_channel *channels[MOST_DEPTH][BL_PROPERTY_WEIGHT];
    int count;
} joint_chain;

/** The hips in the scene's space; at rest for a negative time. */
static bl_affine place_hips(const joint_chain *joints, double time) {
    bl_affine hips = BL_AFFINE_IDENTITY;
    for (int i = 0; i < joints->count; i++) {
        bl_local_transform local = *joints->rest[i];
        float *values[] = {local.translation, local.rotation, local.scale};
        for (int property = 0; property < BL_PROPERTY_WEIGHT && time >= 0; property++)
            if (joints->channels[i][property])
                bl_clip_channel_sample(joints->channels[i][property], time, values[property]);
        bl_affine outer = bl_affine_compose(&local);
        hips = bl_affine_product(&outer, &hips);
    }
    return hips;
}

int bl_motion_joint(const bl_rig *rig, const bl_clip *clip) {
    int joint = rig->humanoid[BL_HUMANOID_HIPS];
    for (int i = 0; rig->humanoid[BL_HUMANOID_HIPS] < 0 && i < clip->channel_count; i++)
        if (clip->channels[i].property == BL_PROPERTY_TRANSLATION && (joint < 0 || clip->channels[i].target < joint))
            joint = clip->channels[i].target;
    return joint;
}

static joint_chain trace_hips(const bl_rig *rig, const bl_clip *clip) {
    int joint = bl_motion_joint(rig, clip);
    joint_chain joints = {0};
    for (; joint >= 0 && joints.count < MOST_DEPTH; joint = rig->joints[joint].parent, joints.count++) {
        joints.rest[joints.count] = &rig->joints[joint].rest;
        for (const bl_clip_channel *channel = clip->channels; channel < clip->channels + clip->channel_count; channel++)
            if (channel->property != BL_PROPERTY_WEIGHT && channel->target == joint)
                joints.channels[joints.count][channel->property] = channel;
    }
    return joints;
}

/** Rounds off the noise of single precision. */
static double tidy(double value, double steps) {
    return isfinite(value) ? round(bl_clamp(value, -1e9, 1e9) * steps) / steps : 0;
}

/** Adds a key, in place of the last one when that lies in a stretch of stillness. */
static void add_sample(bl_track_builder *motion, double time, const double *values) {
    bool is_still = motion->track.key_count >= 2;
    for (int i = 0; is_still && i < 6; i++)
        is_still = bl_track_key(&motion->track, motion->track.key_count - 1 - i / 3)[1 + i % 3] == values[i % 3];
    motion->track.key_count -= is_still;
    bl_track_add(motion, time, values);
}

/** Hips swing from side to side in any gait. That must stay in the pose, or a straight walk would veer. */
static void leave_sway(bl_play_track *motion) {
    if (!motion->key_count)
        return;
    double first = motion->keys[3], last = bl_track_key(motion, motion->key_count - 1)[3], least = first, most = first;
    for (int i = 0; i < motion->key_count; i++) {
        least = fmin(least, bl_track_key(motion, i)[3]);
        most = fmax(most, bl_track_key(motion, i)[3]);
    }
    bool is_straight = fabs(last - first) < LEAST_TURN && most - least < 2 * WIDEST_SWAY;
    double usual = is_straight ? (least + most) / 2 : first, sway = fabs(usual) < WIDEST_SWAY ? usual : 0;
    for (int i = 0; i < motion->key_count; i++) {
        double *heading = (double *)bl_track_key(motion, i) + 3;
        *heading = tidy((is_straight ? usual : *heading) - sway, 1e4);
    }
}

static bl_play_track sample_hips(bl_arena *arena, const bl_rig *rig, const bl_clip *clip) {
    joint_chain joints = trace_hips(rig, clip);
    bl_affine rest = place_hips(&joints, -1);
    bl_rotation from_rest = bl_rotation_inverse(bl_affine_rotation(&rest));
    bl_track_builder motion = {arena, {.width = 3}};
    /* A play is left-handed, which mirrors a rig's x and its turns. A rig that faces -Z is also turned to face +Z. */
    double forwards = rig->faces_back ? -1 : 1, heading = 0;
    double rate = fmin(SAMPLES_A_SECOND, MOST_SAMPLES / fmax(clip->length, 1));
    for (int i = 0, last = (int)ceil(clip->length * rate); i <= last; i++) {
        double time = fmin(i / rate, clip->length);
        bl_affine hips = place_hips(&joints, time);
        bl_rotation turn = bl_rotation_product(bl_affine_rotation(&hips), from_rest);
        heading = tidy(heading + remainder(-2 * bl_atan2(turn.v.y, turn.w) * DEGREES - heading, 360), 1e4);
        add_sample(&motion, time,
                   (double[]){tidy((rest.column[3].x - hips.column[3].x) * forwards, 1e6),
                              tidy((hips.column[3].z - rest.column[3].z) * forwards, 1e6), heading});
    }
    leave_sway(&motion.track);
    return motion.track;
}

static const void *read_motion(bl_opening *opening) {
    bl_arena scratch = {.allocator = opening->arena->allocator};
    const bl_rig *avatar;
    const bl_clip *clip = bl_bound_clip_read(opening, &scratch, &avatar);
    bl_play_track *motion = clip ? bl_arena_take(opening->arena, 1, sizeof *motion) : NULL;
    if (motion)
        *motion = sample_hips(opening->arena, avatar, clip);
    bl_arena_free(&scratch);
    bl_files_let_go(opening->files);
    return motion;
}

static const bl_format motion_format = {"hips", read_motion};

static bl_play_track drift_of(bl_arena *arena, const bl_play_track *motion) {
    const double *first = bl_track_key(motion, 0), *last = bl_track_key(motion, motion->key_count - 1);
    double way[3] = {tidy(last[1] - first[1], 1e6), tidy(last[2] - first[2], 1e6)};
    bl_track_builder drift = {arena, {.width = 3}};
    if (fabs(way[0]) + fabs(way[1]) >= LEAST_DRIFT) {
        bl_track_add(&drift, 0, (double[3]){0});
        bl_track_add(&drift, last[0], way);
    }
    return drift.track;
}

int bl_compile_motion(bl_compiler *compiler, const bl_cast_member *member, const bl_clip_use *clip,
                      bl_motion_part part) {
    bl_performance *performance = compiler->performance;
    if (clip->length < 0)
        return -1;
    const char *path = clip->file->asset.path;
    const bl_model_file *source = clip->file->content;
    const char *variant = bl_bound_clip_variant(compiler->arena, clip->animation,
                                                member->avatar ? member->avatar : &source->rig),
               *key = bl_arena_print(compiler->arena, "%d%s\n%s", part, path, variant);
    int *index = bl_table_get(&compiler->motions, key);
    if (index)
        return *index;
    index = bl_arena_take(compiler->arena, 1, sizeof *index);
    bl_play_track *all =
        bl_arena_grow(compiler->arena, (void *)performance->motions, performance->motion_count, sizeof *all);
    if (!index || !all || !bl_table_put(&compiler->motions, key, index))
        return -1;
    bl_reader *reader = compiler->reader;
    const bl_play_track *motion =
        bl_reader_open(reader, clip->value, bl_files_at(reader->files, path), &motion_format, variant);
    bl_play_track *added = &all[performance->motion_count];
    *added = !motion ? (bl_play_track){0} : part == BL_DRIFT_ALONE ? drift_of(compiler->arena, motion) : *motion;
    *index = added->key_count ? performance->motion_count++ : -1;
    performance->motions = all;
    return *index;
}

/** One pass through a clip. */
typedef struct pass {
    bl_track_builder *position, *heading;
    double place[3], facing; /**< Of the actor as it starts. */
    double first[3];         /**< The motion's values then. */
} pass;

static void add_place(const pass *p, double time, const double *hips) {
    double angle = (p->facing - p->first[2]) / DEGREES, sine = bl_sin(angle), cosine = bl_cos(angle);
    double x = hips[0] - p->first[0], z = hips[1] - p->first[1];
    bl_track_add(p->position, time,
                 (double[]){round((p->place[0] + x * cosine + z * sine) * 1e6) / 1e6, p->place[1],
                            round((p->place[2] - x * sine + z * cosine) * 1e6) / 1e6});
    bl_track_add(p->heading, time, &(double){round((p->facing + hips[2] - p->first[2]) * 1e4) / 1e4});
}

void bl_follow_motion(bl_compiler *compiler, const bl_play_span *span, double until, bl_track_builder *position,
                      bl_track_builder *heading) {
    const bl_play_track *motion = &compiler->performance->motions[span->motion];
    pass p = {position, heading};
    bl_play_track_sample(motion, span->from, p.first);
    double start = span->start, length = span->to - span->from;
    do {
        double end = fmin(start + length, until), last[3];
        bl_track_hold(position, start, p.place);
        bl_track_hold(heading, start, &p.facing);
        for (int i = bl_track_count_until(motion, span->from);
             i < motion->key_count && compiler->motion_key_count < FINE_KEYS; i++, compiler->motion_key_count++) {
            const double *key = bl_track_key(motion, i);
            double time = start + (key[0] - span->from);
            if (time >= end)
                break;
            add_place(&p, time, key + 1);
        }
        bl_play_track_sample(motion, span->from + (end - start), last);
        add_place(&p, end, last);
        start = end;
    } while (++compiler->motion_key_count < 2 * FINE_KEYS && span->loops && start < until);
    if (span->loops && start < until)
        bl_report(compiler->reader->json, BL_WARNING, "limit", bl_cue_source(span->cue),
                  "This play has too much root motion, so the actor stands still from %g s. Shorten the loop, or use "
                  "\"move\".",
                  start);
}
