/*
 * Plays the clip on its own rig, and at each key turns every paired joint of the other rig as far, in the rig's space,
 * as its source has turned from rest. That holds whatever the joints' own axes, and whatever lies between them: the
 * turn of a joint that has no partner shows in those below it.
 */
#include "animation/rig/retarget.h"

#include "animation/rig/footing.h"
#include "animation/rig/names.h"
#include "animation/rig/playback.h"
#include "base/maths.h"

enum { JOINT_PROPERTIES = BL_PROPERTY_WEIGHT };

static const int WIDTHS[JOINT_PROPERTIES] = {3, 4, 3};

/** What is made for one joint. */
typedef struct track {
    float *values[JOINT_PROPERTIES]; /**< NULL for a property that gets no keys. */
    unsigned keyed;   /**< A bit for each property that the clip has keys for, in its source or just above that. */
    bool is_driven;   /**< It or a joint above it is keyed. A clip for one arm leaves the rest of the body alone. */
    bool is_needed;   /**< It has a source, or a joint below it has. */
    bool is_placed;   /**< It is the hips, or a bone that doesn't hang from the bone above it, and so needs moving. */
    bool is_aimed;    /**< A limb whose source may point elsewhere than its own turn says, as with a wrist between. */
    bool slides;      /**< An upper leg, which footing may move a little. */
    bool stretches;   /**< It takes its source's translation and scale too. */
    bl_vector offset; /**< Of its source at rest, in the space of its anchor's source. */
} track;

typedef struct transfer {
    bl_pairing pairing;
    bl_playback source;
    bl_footing footing;
    bl_body body;
    bl_clip_channel keys; /**< The times that all new channels share. */
    bl_vector velocity;   /**< Of the drifter. */
    track *tracks;
    const bl_placed_joint *rest;
    bl_placed_joint *joints;
} transfer;

static bl_vector position_of(const bl_placed_joint *joint) {
    return joint->world.column[3];
}

static int source_of(const transfer *job, int joint) {
    return joint < 0 ? -1 : job->pairing.pairs[joint].source;
}

/** The nearest joint above that is a bone of both rigs, or -1. */
static int bone_joint_above(const bl_pairing *pairing, int joint) {
    do
        joint = pairing->pairs[joint].anchor;
    while (joint >= 0 && pairing->pairs[joint].bone < 0);
    return joint;
}

static unsigned find_keyed(const transfer *job, int joint) {
    const bl_rig *from = job->pairing.from;
    int source = source_of(job, joint), stop = source_of(job, job->pairing.pairs[joint].anchor);
    unsigned keyed = job->source.keyed[source];
    for (int above = from->joints[source].parent; above >= 0 && !bl_rig_is_within(from, stop, above);
         above = from->joints[above].parent)
        keyed |= job->source.keyed[above] & ~(1U << BL_PROPERTY_SCALE);
    return keyed;
}

static void plan_bone(const transfer *job, int joint, track *plan) {
    const bl_pairing *pairing = &job->pairing;
    int bone = pairing->pairs[joint].bone, parent = bl_pairing_parent(pairing, bone),
        tip = bl_pairing_tip(pairing, bone);
    plan->is_placed = parent < 0 || bone_joint_above(pairing, joint) != pairing->bones[parent];
    plan->stretches = pairing->is_same_build && !pairing->from->is_generic;
    plan->slides = bl_footing_adjusts(pairing) && bl_humanoid_on(BL_LEFT, bone) == BL_HUMANOID_LEFT_UPPER_LEG;
    plan->is_aimed = tip >= 0 && bone < BL_HUMANOID_LEFT_THUMB && !pairing->trusts_rest && !plan->stretches &&
                     pairing->pairs[pairing->bones[tip]].anchor == joint;
    plan->is_driven |= parent >= 0 && plan->is_placed && find_keyed(job, pairing->bones[parent]);
}

static void plan_track(const transfer *job, int joint) {
    const bl_pair *pair = &job->pairing.pairs[joint];
    track *plan = &job->tracks[joint];
    plan->keyed = find_keyed(job, joint);
    plan->is_driven = plan->keyed || (pair->anchor >= 0 && job->tracks[pair->anchor].is_driven);
    plan->stretches = true;
    plan->offset = position_of(&job->source.rest[pair->source]);
    if (pair->anchor >= 0) {
        const bl_affine *anchor = &job->source.rest[source_of(job, pair->anchor)].world;
        plan->offset = bl_affine_local_direction(anchor, bl_minus(plan->offset, anchor->column[3]));
    }
    if (pair->bone >= 0)
        plan_bone(job, joint, plan);
}

static void make_room(transfer *job, bl_binding *binding, int joint, bl_property property, bl_arena *arena) {
    size_t size = (size_t)WIDTHS[property] * sizeof(float);
    job->tracks[joint].values[property] = bl_binding_take(binding, arena, (size_t)job->keys.key_count, size, size);
}

static void plan_tracks(transfer *job, bl_binding *binding, bl_arena *arena) {
    const bl_rig *to = job->pairing.to;
    for (int joint = 0; joint < to->joint_count; joint++) {
        const track *plan = &job->tracks[joint];
        if (source_of(job, joint) < 0)
            continue;
        plan_track(job, joint);
        if (plan->is_driven)
            make_room(job, binding, joint, BL_PROPERTY_ROTATION, arena);
        if (plan->is_placed || plan->slides ? plan->is_driven : plan->stretches && plan->keyed)
            make_room(job, binding, joint, BL_PROPERTY_TRANSLATION, arena);
        if (plan->stretches && plan->keyed & 1U << BL_PROPERTY_SCALE)
            make_room(job, binding, joint, BL_PROPERTY_SCALE, arena);
    }
    if (job->pairing.drifter >= 0)
        make_room(job, binding, job->pairing.drifter, BL_PROPERTY_TRANSLATION, arena);
    for (int joint = to->joint_count; joint-- > 0;)
        if ((job->tracks[joint].is_needed |= source_of(job, joint) >= 0) && to->joints[joint].parent >= 0)
            job->tracks[to->joints[joint].parent].is_needed = true;
}

/** In a mirror, a turn goes the other way. */
static bl_rotation viewed(const bl_pairing *pairing, bl_rotation turn) {
    return (bl_rotation){bl_times(bl_affine_direction(&pairing->view, turn.v), pairing->mirrors ? -1 : 1), turn.w};
}

/** How far a joint is to be turned from its rest pose, in the rig's space. */
static bl_rotation turn_of(const transfer *job, int joint) {
    const bl_pair *pair = &job->pairing.pairs[joint];
    bl_rotation turn = bl_rotation_product(job->source.joints[pair->source].rotation,
                                           bl_rotation_inverse(job->source.rest[pair->source].rotation));
    return bl_rotation_product(viewed(&job->pairing, turn), pair->alignment);
}

static void seek(transfer *job, int key) {
    bl_playback_seek(&job->source, job->keys.times[key]);
    for (int bone = 0; bone < BL_HUMANOID_BONE_COUNT; bone++) {
        int source = source_of(job, job->pairing.bones[bone]);
        if (source >= 0)
            job->body.sources[bone] = bl_pairing_view(&job->pairing, position_of(&job->source.joints[source]));
    }
}

static void pose_body(transfer *job) {
    const int *bones = job->pairing.bones;
    bl_body *body = &job->body;
    for (int bone = 0; bone < BL_HUMANOID_BONE_COUNT; bone++) {
        if (bones[bone] < 0)
            continue;
        body->turns[bone] = turn_of(job, bones[bone]);
        if (job->tracks[bones[bone]].is_aimed)
            body->turns[bone] =
                bl_swung(body->turns[bone], bl_pairing_own_offset(&job->pairing, bones[bone], bones[bone + 1]),
                         bl_minus(body->sources[bone + 1], body->sources[bone]));
    }
    bl_footing_place(&job->footing, body);
}

/** How far a joint's source is from where its anchor alone would have taken it, as viewed. */
static bl_vector stretch_of(const transfer *job, int joint) {
    int anchor = source_of(job, job->pairing.pairs[joint].anchor);
    bl_vector offset = job->tracks[joint].offset;
    bl_vector carried = anchor < 0 ? offset : bl_affine_point(&job->source.joints[anchor].world, offset);
    return bl_pairing_view(&job->pairing, bl_minus(position_of(&job->source.joints[source_of(job, joint)]), carried));
}

/** Each of the joint's axes grows as the axes of its source do that lie along it. */
static void scale_joint(const transfer *job, int joint, float *scale) {
    const bl_pair *pair = &job->pairing.pairs[joint];
    const float *now = job->source.locals[pair->source].scale,
                *rest = job->pairing.from->joints[pair->source].rest.scale;
    for (int axis = 0; axis < 3; axis++) {
        bl_vector own = bl_turned(pair->alignment, job->rest[joint].world.column[axis]);
        double growth = 0, total = 0;
        for (int theirs = 0; theirs < 3; theirs++) {
            bl_vector along =
                bl_affine_direction(&job->pairing.view, job->source.rest[pair->source].world.column[theirs]);
            double share = bl_cosine_between(own, along);
            growth += share * share * (rest[theirs] != 0 ? (double)now[theirs] / rest[theirs] : 1);
            total += share * share;
        }
        scale[axis] = bl_finite_float(total > 0 ? scale[axis] * growth / total : scale[axis]);
    }
}

static bl_local_transform pose_joint(const transfer *job, int joint, const bl_placed_joint *parent, int key) {
    const bl_joint *own = &job->pairing.to->joints[joint];
    const bl_pair *pair = &job->pairing.pairs[joint];
    const track *plan = &job->tracks[joint];
    bl_local_transform local = own->rest;
    if (pair->source >= 0) {
        bl_rotation turn = pair->bone >= 0 ? job->body.turns[pair->bone] : turn_of(job, joint);
        bl_rotation whole = bl_rotation_product(bl_rotation_product(turn, job->rest[joint].rotation),
                                                bl_rotation_inverse(bl_joint_flip(own)));
        bl_rotation_put(local.rotation, bl_rotation_product(bl_rotation_inverse(parent->rotation), whole));
    }
    if (plan->values[BL_PROPERTY_TRANSLATION]) {
        bl_vector rest = bl_vector_at(local.translation);
        bl_vector move = plan->is_placed ? bl_minus(job->body.places[pair->bone], bl_affine_point(&parent->world, rest))
                         : plan->slides  ? job->body.slides[pair->bone]
                         : pair->source >= 0 ? stretch_of(job, joint)
                                             : bl_times(job->velocity, job->keys.times[key] - job->keys.times[0]);
        bl_vector_put_finite(local.translation, bl_plus(rest, bl_affine_local_direction(&parent->world, move)));
    }
    if (plan->values[BL_PROPERTY_SCALE])
        scale_joint(job, joint, local.scale);
    return local;
}

static void make_key(transfer *job, int key) {
    const bl_placed_joint origin = {BL_AFFINE_IDENTITY, BL_NO_TURN};
    const bl_rig *to = job->pairing.to;
    seek(job, key);
    if (job->pairing.bones[BL_HUMANOID_HIPS] >= 0)
        pose_body(job);
    for (int joint = 0; joint < to->joint_count; joint++) {
        const track *plan = &job->tracks[joint];
        if (!plan->is_needed)
            continue;
        const bl_placed_joint *parent = to->joints[joint].parent < 0 ? &origin : &job->joints[to->joints[joint].parent];
        bl_local_transform local = pose_joint(job, joint, parent, key);
        job->joints[joint] = bl_joint_place(parent, &to->joints[joint], &local);
        const float *const parts[] = {local.translation, local.rotation, local.scale};
        for (int property = 0; property < JOINT_PROPERTIES; property++)
            if (plan->values[property])
                memcpy(plan->values[property] + (size_t)key * (size_t)WIDTHS[property], parts[property],
                       (size_t)WIDTHS[property] * sizeof(float));
    }
}

/** What can only be told from the whole clip: where its ground is, and how fast it travels. */
static void survey(transfer *job) {
    int last = job->keys.key_count - 1;
    job->footing = bl_footing_of(&job->pairing);
    if (job->footing.is_ground_in_doubt) {
        double least = INFINITY;
        for (int key = 0; key <= last; key++) {
            seek(job, key);
            least = fmin(least, bl_footing_clearance(&job->footing, &job->body));
        }
        bl_footing_find_ground(&job->footing, least);
    }
    if (job->pairing.drifter >= 0 && job->keys.times[last] > job->keys.times[0]) {
        seek(job, 0);
        bl_vector start = job->body.sources[BL_HUMANOID_HIPS];
        seek(job, last);
        job->velocity = bl_times(bl_across(bl_minus(job->body.sources[BL_HUMANOID_HIPS], start), job->pairing.to->up),
                                 1 / ((double)job->keys.times[last] - job->keys.times[0]));
    }
}

/** Whether every key is `value`, but for rounding. */
static bool holds_at(const bl_clip_channel *channel, const float *value) {
    size_t width = (size_t)channel->width;
    double size = 0.05;
    for (size_t i = 0; i < width; i++)
        size = fmax(size, fabsf(value[i]));
    for (size_t i = 0; i < (size_t)channel->key_count * width; i++)
        if (!(fabs((double)channel->values[i] - value[i % width]) <= 1e-5 * size))
            return false;
    return true;
}

/** A channel that stays still gets one key, so that a frame pays nothing for it; or none, if the clip has none. */
static void add_channels(const transfer *job, int joint, bl_clip_builder *out) {
    const bl_local_transform *rest = &job->pairing.to->joints[joint].rest;
    const float *const parts[] = {rest->translation, rest->rotation, rest->scale};
    for (bl_property property = 0; property < BL_PROPERTY_WEIGHT; property++) {
        bl_clip_channel channel = job->keys;
        channel.property = property;
        channel.target = joint;
        channel.width = WIDTHS[property];
        channel.values = job->tracks[joint].values[property];
        bool is_at_rest = channel.values && holds_at(&channel, parts[property]);
        if (!channel.values || (is_at_rest && !(job->tracks[joint].keyed & 1U << property)))
            continue;
        if (is_at_rest)
            memcpy(channel.values, parts[property], (size_t)channel.width * sizeof(float));
        if (is_at_rest || holds_at(&channel, channel.values))
            channel.key_count = 1;
        bl_clip_add(out, &channel);
    }
}

static bool make_keys(transfer *job, int density, bl_binding *binding, bl_arena *arena, bl_arena *scratch) {
    if (!bl_playback_choose_times(&job->source, density, binding, &job->keys, arena, scratch))
        return false;
    plan_tracks(job, binding, arena);
    if (binding->is_over_budget || arena->failed)
        return false;
    survey(job);
    for (int key = 0; key < job->keys.key_count; key++)
        make_key(job, key);
    return true;
}

static void make_channels(transfer *job, bl_binding *binding, bl_clip_builder *out, bl_arena *scratch) {
    const bl_rig *to = job->pairing.to;
    job->tracks = bl_arena_take(scratch, (size_t)to->joint_count, sizeof *job->tracks);
    job->joints = bl_arena_take(scratch, (size_t)to->joint_count, sizeof *job->joints);
    job->rest = bl_rig_place_at_rest(to, scratch);
    if (scratch->failed || !make_keys(job, 1, binding, out->arena, scratch))
        return;
    int density = bl_footing_density(&job->footing);
    if (density > 1 && !make_keys(job, density, binding, out->arena, scratch))
        return;
    for (int joint = 0; joint < to->joint_count; joint++)
        add_channels(job, joint, out);
}

void bl_retarget(bl_binding *binding, const bl_clip *clip, bl_clip_builder *out, bl_arena *scratch) {
    transfer *job = bl_arena_take(scratch, 1, sizeof *job);
    if (job && bl_playback_start(&job->source, binding->from, clip, scratch) &&
        bl_pairing_of_binding(&job->pairing, binding, job->source.varies, scratch))
        make_channels(job, binding, out, scratch);
}

void bl_mirror(bl_binding *binding, const bl_clip *clip, bl_clip_builder *out, bl_arena *scratch) {
    const bl_rig *rig = binding->to;
    transfer *job = bl_arena_take(scratch, 1, sizeof *job);
    if (!job || !bl_playback_start(&job->source, rig, clip, scratch) ||
        !bl_pairing_of_mirror(&job->pairing, rig, scratch))
        return;
    make_channels(job, binding, out, scratch);
    for (int i = 0; i < clip->channel_count; i++) {
        bl_clip_channel channel = clip->channels[i];
        bool is_weight = channel.property == BL_PROPERTY_WEIGHT;
        int opposite =
            is_weight ? bl_rig_find_morph(rig, bl_name_opposite(scratch, rig->morphs[channel.target].name)) : -1;
        channel.target = opposite >= 0 ? opposite : channel.target;
        if (is_weight || source_of(job, channel.target) < 0)
            bl_clip_add(out, &channel);
    }
}
