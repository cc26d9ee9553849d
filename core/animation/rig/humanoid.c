#include "animation/rig/humanoid.h"

#include "animation/rig/rig.h"
#include "base/text.h"

#include <string.h>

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

/** In the same order. */
static const char *const MIXAMO_BONES[BL_HUMANOID_BONE_COUNT] = {
    "Hips", "Spine", "Spine1", "Spine2", "Neck", "Head", "LeftEye", "RightEye", "Jaw", "LeftUpLeg", "LeftLeg",
    "LeftFoot", "LeftToeBase", "RightUpLeg", "RightLeg", "RightFoot", "RightToeBase", "LeftShoulder", "LeftArm",
    "LeftForeArm", "LeftHand", "RightShoulder", "RightArm", "RightForeArm", "RightHand", "LeftHandThumb1",
    "LeftHandThumb2", "LeftHandThumb3", "LeftHandIndex1", "LeftHandIndex2", "LeftHandIndex3", "LeftHandMiddle1",
    "LeftHandMiddle2", "LeftHandMiddle3", "LeftHandRing1", "LeftHandRing2", "LeftHandRing3", "LeftHandPinky1",
    "LeftHandPinky2", "LeftHandPinky3", "RightHandThumb1", "RightHandThumb2", "RightHandThumb3", "RightHandIndex1",
    "RightHandIndex2", "RightHandIndex3", "RightHandMiddle1", "RightHandMiddle2", "RightHandMiddle3",
    "RightHandRing1", "RightHandRing2", "RightHandRing3", "RightHandPinky1", "RightHandPinky2", "RightHandPinky3"};
// clang-format on

static int find_bone(const char *const *bones, const char *name) {
    return name ? bl_names_find((bl_names){bones, BL_HUMANOID_BONE_COUNT, sizeof *bones}, name) : -1;
}

int bl_humanoid_find_bone(const char *name) {
    return find_bone(bl_humanoid_bones, name);
}

/** "mixamorig:Hips", "mixamorig1:Hips", "mixamorig_Hips" and "mixamorigHips" are all "Hips". */
static const char *without_prefix(const char *name) {
    const char *colon = strrchr(name, ':');
    if (colon || !bl_text_starts_with(name, "mixamorig"))
        return colon ? colon + 1 : name;
    name += strlen("mixamorig");
    return name + strspn(name, "0123456789_");
}

void bl_humanoid_detect(bl_rig *rig) {
    static const char *const required[] = {"Hips",        "Spine",      "Head",     "LeftUpLeg",    "LeftLeg",
                                           "LeftFoot",    "RightUpLeg", "RightLeg", "RightFoot",    "LeftArm",
                                           "LeftForeArm", "LeftHand",   "RightArm", "RightForeArm", "RightHand"};
    for (int bone = 0; bone < BL_HUMANOID_BONE_COUNT; bone++)
        rig->humanoid[bone] = -1;
    for (int joint = rig->joint_count; joint-- > 0;) {
        int bone = find_bone(MIXAMO_BONES, without_prefix(rig->joints[joint].name));
        if (bone >= 0)
            rig->humanoid[bone] = joint;
    }
    bool is_whole = true;
    for (int i = 0; i < BL_COUNT(required); i++)
        is_whole &= rig->humanoid[find_bone(MIXAMO_BONES, required[i])] >= 0;
    for (int bone = 0; !is_whole && bone < BL_HUMANOID_BONE_COUNT; bone++)
        rig->humanoid[bone] = -1;
}
