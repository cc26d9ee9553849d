/*
 * Matches two rest poses. Where a bone points at rest is partly pose, which must be undone, and partly build, which
 * must stay: an A-pose is a pose, but the curve of a spine and the slope of a collarbone or an instep are not.
 */
#include "animation/rig/pairing.h"

static const double COSINE_OF_12_DEGREES = 0.978, COSINE_OF_40_DEGREES = 0.766;

/** One offset at rest, in the rig and in its source. Both are 0 where there is none. */
typedef struct line {
    bl_vector own, source;
} line;

static line between_joints(const bl_pairing *pairing, int start, int end) {
    if (start < 0 || end < 0)
        return (line){0};
    return (line){bl_pairing_own_offset(pairing, start, end), bl_pairing_source_offset(pairing, start, end)};
}

static line between_bones(const bl_pairing *pairing, int start, int end) {
    return between_joints(pairing, pairing->bones[start], end < 0 ? -1 : pairing->bones[end]);
}

static bl_rotation along(bl_rotation turn, line first) {
    return bl_swung(turn, first.own, first.source);
}

static bl_rotation along_both(bl_rotation turn, line first, line second) {
    return bl_twisted(along(turn, first), first.source, second.own, second.source);
}

static double agreement(bl_rotation turn, line a) {
    return bl_cosine_between(bl_turned(turn, a.own), a.source);
}

/** The joint that moves `joint` about: for a bone the bone above it, whatever lies between. -1 for the hips. */
static int holder_of(const bl_pairing *pairing, int joint) {
    const bl_pair *pair = &pairing->pairs[joint];
    if (pair->bone < 0)
        return pair->source >= 0 && pairing->bones[BL_HUMANOID_HIPS] < 0 ? pair->anchor : -1;
    int parent = bl_pairing_parent(pairing, pair->bone);
    return parent < 0 ? -1 : pairing->bones[parent];
}

/** With the same build, the joints that it holds can be brought exactly to where the source has them. */
static bl_rotation align_exactly(const bl_pairing *pairing, int joint, bl_rotation turn) {
    line lines[2] = {0};
    for (int pass = 0; pass < 2; pass++) {
        double most = pass ? 1e-3 * bl_dot(lines[0].own, lines[0].own) : 1e-6;
        for (int child = 0; child < pairing->to->joint_count; child++) {
            if (holder_of(pairing, child) != joint)
                continue;
            line to_child = between_joints(pairing, joint, child);
            double size = bl_length(pass ? bl_cross(lines[0].own, to_child.own) : to_child.own);
            lines[pass] = size > most ? to_child : lines[pass];
            most = fmax(most, size);
        }
    }
    return along_both(turn, lines[0], lines[1]);
}

/** Feet rest flat, whatever the legs do, unless the legs are splayed as in motion capture or the toes say otherwise. */
static bl_rotation align_foot(const bl_pairing *pairing, int foot, bl_rotation of_leg) {
    line toes = between_bones(pairing, foot, foot + 1), shin = between_bones(pairing, foot - 1, foot);
    bl_vector forward = pairing->to->forward;
    bool is_splayed =
        bl_cosine_between(bl_across(shin.own, forward), bl_across(shin.source, forward)) < COSINE_OF_12_DEGREES;
    bool follows_leg = pairing->is_same_build && pairing->bones[foot + 1] >= 0
                           ? agreement(of_leg, toes) > agreement(BL_NO_TURN, toes)
                           : is_splayed;
    bl_rotation turn = bl_twisted(follows_leg ? of_leg : BL_NO_TURN, pairing->to->up, toes.own, toes.source);
    return agreement(turn, toes) < COSINE_OF_40_DEGREES ? along(turn, toes) : turn;
}

static bl_rotation align_hips(const bl_pairing *pairing) {
    line hips = between_bones(pairing, BL_HUMANOID_RIGHT_UPPER_LEG, BL_HUMANOID_LEFT_UPPER_LEG);
    line trunk = between_bones(pairing, BL_HUMANOID_HIPS, BL_HUMANOID_HEAD);
    bl_rotation turn = along(BL_NO_TURN, hips);
    return pairing->has_legs && agreement(turn, trunk) < COSINE_OF_40_DEGREES ? along_both(turn, hips, trunk) : turn;
}

/** `turn` is that of the bone above. */
static bl_rotation align_bone(const bl_pairing *pairing, int bone, bl_rotation turn) {
    bl_body_side side = bl_humanoid_side(bone);
    int left = bl_humanoid_on(BL_LEFT, bone);
    if (bone == BL_HUMANOID_HIPS)
        return align_hips(pairing);
    if (left == BL_HUMANOID_LEFT_FOOT)
        return align_foot(pairing, bone, turn);
    if (left == BL_HUMANOID_LEFT_HAND)
        return along_both(turn, between_bones(pairing, bone, bl_humanoid_on(side, BL_HUMANOID_LEFT_MIDDLE)),
                          between_bones(pairing, bl_humanoid_on(side, BL_HUMANOID_LEFT_LITTLE),
                                        bl_humanoid_on(side, BL_HUMANOID_LEFT_INDEX)));
    if (bone == bl_pairing_parent(pairing, BL_HUMANOID_LEFT_SHOULDER) && !pairing->is_same_build)
        return along(turn, between_bones(pairing, BL_HUMANOID_RIGHT_UPPER_ARM, BL_HUMANOID_LEFT_UPPER_ARM));
    return along(turn, between_bones(pairing, bone, bl_pairing_tip(pairing, bone)));
}

void bl_pairing_align(bl_pairing *pairing) {
    bl_pair *pairs = pairing->pairs;
    for (int bone = 0; bone < BL_HUMANOID_BONE_COUNT; bone++) {
        int joint = pairing->bones[bone], holder = joint < 0 ? -1 : holder_of(pairing, joint);
        if (joint < 0)
            continue;
        bl_rotation turn = align_bone(pairing, bone, holder < 0 ? BL_NO_TURN : pairs[holder].alignment);
        pairs[joint].alignment = pairing->is_same_build ? align_exactly(pairing, joint, turn) : turn;
    }
    /* A thing with no left and right is not its own mirror image, and is not to be turned into that. */
    bool is_exact = pairing->is_same_build && !pairing->mirrors && pairing->bones[BL_HUMANOID_HIPS] < 0;
    for (int joint = 0; joint < pairing->to->joint_count; joint++) {
        bl_pair *pair = &pairs[joint];
        if (pair->source < 0 || pair->bone >= 0)
            continue;
        bl_rotation turn = pair->anchor < 0 ? BL_NO_TURN : pairs[pair->anchor].alignment;
        pair->alignment = is_exact ? align_exactly(pairing, joint, turn) : turn;
    }
}
