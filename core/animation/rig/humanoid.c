#include "animation/rig/humanoid.h"

#include "animation/rig/directions.h"
#include "animation/rig/rig.h"
#include "base/text.h"

// clang-format off
const char *const bl_humanoid_bones[BL_HUMANOID_BONE_COUNT] = {
    "hips", "spine", "chest", "upperChest", "neck", "head", "leftEye", "rightEye", "jaw", "leftUpperLeg",
    "leftLowerLeg", "leftFoot", "leftToes", "rightUpperLeg", "rightLowerLeg", "rightFoot", "rightToes",
    "leftShoulder", "leftUpperArm", "leftLowerArm", "leftHand", "rightShoulder", "rightUpperArm", "rightLowerArm",
    "rightHand", "leftThumbMetacarpal", "leftThumbProximal", "leftThumbDistal", "leftIndexProximal",
    "leftIndexIntermediate", "leftIndexDistal", "leftMiddleProximal", "leftMiddleIntermediate", "leftMiddleDistal",
    "leftRingProximal", "leftRingIntermediate", "leftRingDistal", "leftLittleProximal", "leftLittleIntermediate",
    "leftLittleDistal", "rightThumbMetacarpal", "rightThumbProximal", "rightThumbDistal", "rightIndexProximal",
    "rightIndexIntermediate", "rightIndexDistal", "rightMiddleProximal", "rightMiddleIntermediate",
    "rightMiddleDistal", "rightRingProximal", "rightRingIntermediate", "rightRingDistal", "rightLittleProximal",
    "rightLittleIntermediate", "rightLittleDistal"};
// clang-format on

int bl_humanoid_find_bone(const char *name) {
    bl_names bones = {bl_humanoid_bones, BL_HUMANOID_BONE_COUNT, sizeof *bl_humanoid_bones};
    return name ? bl_names_find(bones, name) : -1;
}

bl_body_side bl_humanoid_side(int bone) {
    char initial = bl_humanoid_bones[bone][0];
    return initial == 'l' ? BL_LEFT : initial == 'r' ? BL_RIGHT : BL_NO_SIDE;
}

int bl_humanoid_on(bl_body_side side, int bone) {
    bl_body_side own = bl_humanoid_side(bone);
    int apart = bone >= BL_HUMANOID_LEFT_THUMB ? 15 : bone >= BL_HUMANOID_LEFT_UPPER_LEG ? 4 : 1;
    return own == BL_NO_SIDE ? bone : bone + ((int)side - (int)own) * apart;
}

int bl_humanoid_parent(int bone) {
    bl_body_side side = bl_humanoid_side(bone);
    int left = bl_humanoid_on(BL_LEFT, bone);
    if (left >= BL_HUMANOID_LEFT_THUMB && (left - BL_HUMANOID_LEFT_THUMB) % 3 == 0)
        return bl_humanoid_on(side, BL_HUMANOID_LEFT_HAND);
    return left == BL_HUMANOID_LEFT_UPPER_LEG                        ? BL_HUMANOID_HIPS
           : left == BL_HUMANOID_LEFT_SHOULDER                       ? BL_HUMANOID_UPPER_CHEST
           : left == BL_HUMANOID_LEFT_EYE || left == BL_HUMANOID_JAW ? BL_HUMANOID_HEAD
                                                                     : bone - 1;
}

bool bl_humanoid_is_required(int bone) {
    int left = bl_humanoid_on(BL_LEFT, bone);
    return left == BL_HUMANOID_HIPS || left == BL_HUMANOID_HEAD ||
           (left >= BL_HUMANOID_LEFT_UPPER_LEG && left <= BL_HUMANOID_LEFT_FOOT) ||
           (left >= BL_HUMANOID_LEFT_UPPER_ARM && left <= BL_HUMANOID_LEFT_HAND);
}

int bl_humanoid_first_missing(const int *joints) {
    for (int bone = 0; bone < BL_HUMANOID_BONE_COUNT; bone++)
        if (joints[bone] < 0 && bl_humanoid_is_required(bone))
            return bone;
    return -1;
}

static bl_vector place_of(const bl_rig *rig, int bone) {
    return bl_rig_rest_position(rig, rig->humanoid[bone]);
}

static bl_vector middle_of(const bl_rig *rig, int left) {
    return bl_times(bl_plus(place_of(rig, left), place_of(rig, bl_humanoid_on(BL_RIGHT, left))), 0.5);
}

/** From the right bone to the left one, level and of length 1. */
static bl_vector line_of(const bl_rig *rig, int left) {
    bl_vector line = bl_minus(place_of(rig, left), place_of(rig, bl_humanoid_on(BL_RIGHT, left)));
    return bl_direction(bl_across(line, rig->up), (bl_vector){0});
}

/** A body along another axis than Y may just be lying down. It stands if its feet or its hips are at the origin. */
static bl_vector find_up(const bl_rig *rig) {
    bl_vector feet = middle_of(rig, BL_HUMANOID_LEFT_FOOT), body = bl_minus(place_of(rig, BL_HUMANOID_HEAD), feet);
    bl_vector axis = bl_nearest_axis(body);
    double height = bl_length(body);
    bool stands =
        fabs(bl_dot(feet, axis)) < 0.15 * height || bl_length(place_of(rig, BL_HUMANOID_HIPS)) < 0.02 * height;
    return stands ? axis : rig->up;
}

void bl_humanoid_orient(bl_rig *rig) {
    static const double COSINE_OF_1_DEGREE = 0.99985;
    rig->up = (bl_vector){0, 1, 0};
    rig->forward = (bl_vector){0, 0, rig->faces_back ? -1 : 1};
    if (bl_humanoid_first_missing(rig->humanoid) >= 0)
        return;
    bl_vector level = rig->up;
    rig->up = find_up(rig);
    bl_vector hips = line_of(rig, BL_HUMANOID_LEFT_UPPER_LEG), shoulders = line_of(rig, BL_HUMANOID_LEFT_UPPER_ARM);
    bl_vector left = bl_plus(hips, shoulders), axis = bl_nearest_axis(left);
    if (!(bl_length(left) > 0.5)) {
        rig->up = level;
        return;
    }
    /* A body that rests twisted is in some pose, and was most likely built along an axis. */
    bool is_turned = bl_dot(hips, shoulders) > COSINE_OF_1_DEGREE && bl_dot(hips, axis) < COSINE_OF_1_DEGREE;
    rig->forward = bl_cross(is_turned ? hips : axis, rig->up);
    rig->faces_back = bl_nearest_axis(rig->forward).z < 0;
}
