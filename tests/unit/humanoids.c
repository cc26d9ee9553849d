/* Finding the humanoid in each family of rigs, and matching names. */
#include "animation/rig/names.h"
#include "rigs/bodies.h"
#include "support/unit.h"

#include <stdlib.h>

/**
 * A family's joints, as chains with ";" between. A chain starts with the joint that it hangs from, or "-", and goes on
 * with commas. "name=bone" is expected to be that bone, and is placed there; any other joint lies on its parent. A
 * chain with a "%" is there for each side.
 */
typedef struct family {
    const char *name, *sides[2], *chains;
} family;

// clang-format off
static const family FAMILIES[] = {
    {"Mixamo", {"Left", "Right"},
     "-,m:Hips=hips,m:Spine=spine,m:Spine1=chest,m:Spine2=upperChest,m:Neck=neck,m:Head=head,m:HeadTop_End;"
     "m:Head,m:%Eye=leftEye;m:Spine2,m:%Shoulder=leftShoulder,m:%Arm=leftUpperArm,m:%ForeArm=leftLowerArm,"
     "m:%Hand=leftHand,m:%HandPinky1=leftLittleProximal,m:%HandPinky2=leftLittleIntermediate,"
     "m:%HandPinky3=leftLittleDistal,m:%HandPinky4;"
     "m:Hips,m:%UpLeg=leftUpperLeg,m:%Leg=leftLowerLeg,m:%Foot=leftFoot,m:%ToeBase=leftToes,m:%Toe_End"},
    {"Mixamo through Sketchfab, with Assimp's pivots", {"Left", "Right"},
     "-,_rootJoint,mixamorigHips_01=hips,mixamorigSpine_$AssimpFbx$_PreRotation,mixamorigSpine_02=spine,"
     "mixamorigHead_06=head;mixamorigSpine_02,mixamorig%Arm_09=leftUpperArm,mixamorig%ForeArm_010=leftLowerArm,"
     "mixamorig%Hand_$AssimpFbx$_Translation,mixamorig%Hand_011=leftHand;"
     "mixamorigHips_01,mixamorig%UpLeg_055=leftUpperLeg,mixamorig%Leg_056=leftLowerLeg,mixamorig%Foot_057=leftFoot"},
    {"VRoid", {"L", "R"},
     "-,Root,J_Bip_C_Hips=hips,J_Bip_C_Spine=spine,J_Bip_C_Chest=chest,J_Bip_C_UpperChest=upperChest,"
     "J_Bip_C_Neck=neck,J_Bip_C_Head=head;J_Bip_C_Head,J_Adj_%_FaceEye=leftEye;J_Bip_C_UpperChest,J_Sec_%_Bust1;"
     "J_Bip_C_UpperChest,J_Bip_%_Shoulder=leftShoulder,J_Bip_%_UpperArm=leftUpperArm,J_Bip_%_LowerArm=leftLowerArm,"
     "J_Bip_%_Hand=leftHand,J_Bip_%_Thumb1=leftThumbMetacarpal,J_Bip_%_Thumb2=leftThumbProximal,"
     "J_Bip_%_Thumb3=leftThumbDistal;J_Bip_C_Hips,J_Bip_%_UpperLeg=leftUpperLeg,J_Bip_%_LowerLeg=leftLowerLeg,"
     "J_Bip_%_Foot=leftFoot,J_Bip_%_ToeBase=leftToes"},
    {"Unreal 5", {"l", "r"},
     "-,root,ik_hand_root,ik_hand_gun;ik_hand_gun,ik_hand_%;root,ik_foot_%;root,pelvis=hips,spine_01=spine,spine_02,"
     "spine_03=chest,spine_04,spine_05=upperChest,neck_01=neck,neck_02,head=head;"
     "spine_05,clavicle_%=leftShoulder,upperarm_%=leftUpperArm,upperarm_twist_01_%;"
     "upperarm_%,lowerarm_%=leftLowerArm,hand_%=leftHand,index_metacarpal_%,index_01_%=leftIndexProximal,"
     "index_02_%=leftIndexIntermediate,index_03_%=leftIndexDistal;"
     "pelvis,thigh_%=leftUpperLeg,calf_%=leftLowerLeg,foot_%=leftFoot,ball_%=leftToes;calf_%,calf_twist_01_%"},
    {"Rigify, whole", {"L", "R"},
     "-,root,torso,hips;torso,neck,head;root,DEF-spine=hips,DEF-spine.001=spine,DEF-spine.002=chest,"
     "DEF-spine.003=upperChest,DEF-spine.004=neck,DEF-spine.005,DEF-spine.006=head;root,ORG-spine,ORG-spine.003;"
     "root,hand_ik.%;ORG-spine,DEF-pelvis.%;ORG-spine.003,DEF-shoulder.%=leftShoulder;"
     "ORG-spine.003,ORG-shoulder.%,ORG-hand.%,DEF-f_ring.01.%=leftRingProximal,DEF-f_ring.02.%=leftRingIntermediate;"
     "ORG-shoulder.%,DEF-upper_arm.%=leftUpperArm,DEF-upper_arm.%.001,DEF-forearm.%=leftLowerArm,DEF-forearm.%.001,"
     "DEF-hand.%=leftHand;ORG-spine,DEF-thigh.%=leftUpperLeg,DEF-thigh.%.001,DEF-shin.%=leftLowerLeg,DEF-shin.%.001,"
     "DEF-foot.%=leftFoot,DEF-toe.%=leftToes"},
    {"Rigify's metarig", {"L", "R"},
     "-,spine=hips,spine.001=spine,spine.002=chest,spine.003=upperChest,spine.004=neck,spine.005,spine.006=head;"
     "spine.003,shoulder.%=leftShoulder,upper_arm.%=leftUpperArm,forearm.%=leftLowerArm,hand.%=leftHand;"
     "spine,thigh.%=leftUpperLeg,shin.%=leftLowerLeg,foot.%=leftFoot,toe.%=leftToes;foot.%,heel.02.%"},
    {"KayKit", {"l", "r"},
     "-,root;root,IK-foot.%;root,control-foot-roll.%;root,handIK.%;root,hips=hips,spine=spine,chest=chest,head=head;"
     "chest,upperarm.%=leftUpperArm,lowerarm.%=leftLowerArm,wrist.%,hand.%=leftHand,handslot.%;"
     "hips,upperleg.%=leftUpperLeg,lowerleg.%=leftLowerLeg,foot.%=leftFoot,toes.%=leftToes"},
    {"3ds Max Biped", {"L", "R"},
     "-,Bip01,Bip01 Footsteps;Bip01,Bip01 Pelvis=hips,Bip01 Spine=spine,Bip01 Spine1=chest,Bip01 Neck=neck,"
     "Bip01 Head=head,Bip01 HeadNub;Bip01 Neck,Bip01 % Clavicle=leftShoulder,Bip01 % UpperArm=leftUpperArm,"
     "Bip01 % Forearm=leftLowerArm,Bip01 % Hand=leftHand,Bip01 % Finger0=leftThumbMetacarpal,"
     "Bip01 % Finger01=leftThumbProximal,Bip01 % Finger0Nub;Bip01 % Hand,Bip01 % Finger2=leftMiddleProximal,"
     "Bip01 % Finger21=leftMiddleIntermediate;Bip01 Spine,Bip01 % Thigh=leftUpperLeg,Bip01 % Calf=leftLowerLeg,"
     "Bip01 % Foot=leftFoot,Bip01 % Toe0=leftToes"},
    {"Character Creator", {"L", "R"},
     "-,CC_Base_BoneRoot,CC_Base_Hip=hips,CC_Base_Pelvis;CC_Base_Hip,CC_Base_Waist=spine,CC_Base_Spine01=chest,"
     "CC_Base_Spine02=upperChest,CC_Base_NeckTwist01=neck,CC_Base_NeckTwist02,CC_Base_Head=head,CC_Base_FacialBone,"
     "CC_Base_JawRoot=jaw;CC_Base_FacialBone,CC_Base_UpperJaw;CC_Base_FacialBone,CC_Base_%_Eye=leftEye;"
     "CC_Base_Spine02,CC_Base_%_Clavicle=leftShoulder,CC_Base_%_Upperarm=leftUpperArm,CC_Base_%_Forearm=leftLowerArm,"
     "CC_Base_%_ForearmTwist01;CC_Base_%_Forearm,CC_Base_%_Hand=leftHand,CC_Base_%_Mid1=leftMiddleProximal;"
     "CC_Base_Pelvis,CC_Base_%_Thigh=leftUpperLeg,CC_Base_%_Calf=leftLowerLeg,CC_Base_%_Foot=leftFoot,"
     "CC_Base_%_ToeBaseShareBone;CC_Base_%_Foot,CC_Base_%_ToeBase=leftToes,CC_Base_%_IndexToe1"},
    {"CMU as BVH", {"Left", "Right"},
     "-,Hips=hips,LowerBack=spine,Spine=chest,Spine1=upperChest,Neck=neck,Neck1,Head=head;"
     "Spine1,%Shoulder=leftShoulder,%Arm=leftUpperArm,%ForeArm=leftLowerArm,%Hand=leftHand,%FingerBase,"
     "%HandIndex1=leftIndexProximal;Hips,%HipJoint,%UpLeg=leftUpperLeg,%Leg=leftLowerLeg,%Foot=leftFoot,"
     "%ToeBase=leftToes"},
    {"CMU's own names", {"l", "r"},
     "-,root=hips,lowerback=spine,upperback=chest,thorax=upperChest,lowerneck=neck,upperneck,head=head;"
     "thorax,%clavicle=leftShoulder,%humerus=leftUpperArm,%radius=leftLowerArm,%wrist,%hand=leftHand,%fingers;"
     "root,%hipjoint,%femur=leftUpperLeg,%tibia=leftLowerLeg,%foot=leftFoot,%toes=leftToes"},
    {"SMPL", {"left", "right"},
     "-,pelvis=hips,spine1=spine,spine2=chest,spine3=upperChest,neck=neck,head=head;"
     "spine3,%_collar=leftShoulder,%_shoulder=leftUpperArm,%_elbow=leftLowerArm,%_wrist=leftHand;"
     "pelvis,%_hip=leftUpperLeg,%_knee=leftLowerLeg,%_ankle=leftFoot,%_foot=leftToes"},
    {"names that say nothing", {"1", "2"},
     "-,a=hips,b=spine,c=chest,d=neck,e=head,f;c,g%=leftShoulder,h%=leftUpperArm,i%=leftLowerArm,j%=leftHand;"
     "a,k%=leftUpperLeg,m%=leftLowerLeg,n%=leftFoot,o%=leftToes"},
};
// clang-format on

typedef struct sketch {
    rig_maker maker;
    bl_vector places[256];
    const char *expected[BL_HUMANOID_BONE_COUNT];
} sketch;

static const char *with_side(const char *text, const char *side) {
    const char *mark = strchr(text, '%');
    return mark ? text_of("%.*s%s%s", (int)(mark - text), text, side, with_side(mark + 1, side)) : text;
}

static void add_chain(sketch *rig, const char *chain, bl_body_side side) {
    int parent = -1;
    size_t size = strcspn(chain, ",");
    for (int i = 0; i < rig->maker.joint_count; i++)
        parent = strcmp(rig->maker.joints[i].name, text_of("%.*s", (int)size, chain)) == 0 ? i : parent;
    assert_true(parent >= 0 || *chain == '-');
    for (chain += size; *chain; chain += size) {
        size = strcspn(++chain, ",");
        size_t name_size = strcspn(chain, ",=");
        const char *name = text_of("%.*s", (int)name_size, chain);
        bl_vector from = parent < 0 ? (bl_vector){0} : rig->places[parent], place = from;
        if (name_size < size) {
            int bone = bl_humanoid_find_bone(text_of("%.*s", (int)(size - name_size - 1), chain + name_size + 1));
            place = body_place(bl_humanoid_on(side, bone));
            rig->expected[bl_humanoid_on(side, bone)] = name;
        }
        bl_local_transform rest = {0};
        bl_vector_put(rest.translation, bl_minus(place, from));
        parent = add_joint(&rig->maker, name, parent, rest);
        rig->places[parent] = place;
    }
}

static const bl_rig *rig_of(const family *given, sketch *rig) {
    for (const char *rest = given->chains; *rest; rest += *rest == ';') {
        const char *chain = text_of("%.*s", (int)strcspn(rest, ";"), rest);
        rest += strlen(chain);
        for (bl_body_side side = BL_LEFT; side <= (strchr(chain, '%') ? BL_RIGHT : BL_LEFT); side++)
            add_chain(rig, with_side(chain, given->sides[side]), side);
    }
    bl_file file = finish_rig(&rig->maker, "rig.glb", scratch());
    return &read_rig_file(&file, scratch())->model->rig;
}

static const bl_rig *rig_from(const char *chains) {
    return rig_of(&(family){"", {"L", "R"}, chains}, bl_arena_take(scratch(), 1, sizeof(sketch)));
}

TEST(finds_every_bone_of_each_family) {
    EACH (row, FAMILIES) {
        sketch *made = bl_arena_take(scratch(), 1, sizeof *made);
        const bl_rig *rig = rig_of(row, made);
        for (int bone = 0; bone < BL_HUMANOID_BONE_COUNT; bone++) {
            const char *found = rig->humanoid[bone] < 0 ? "none" : rig->joints[rig->humanoid[bone]].name;
            if (strcmp(found, made->expected[bone] ? made->expected[bone] : "none") != 0)
                fail_msg("%s: %s is %s", row->name, bl_humanoid_bones[bone], found);
        }
        assert_true(rig->forward.z == 1 && rig->up.y == 1);
    }
}

TEST(finds_no_humanoid_in_a_part_of_one_but_keeps_what_there_is) {
    const bl_rig *arms = rig_from("-,hips=hips,spine=spine,head=head;spine,arm.%=leftUpperArm,forearm.%=leftLowerArm,"
                                  "hand.%=leftHand");
    assert_false(bl_rig_is_humanoid(arms));
    assert_int_equal(arms->found[BL_HUMANOID_RIGHT_LOWER_ARM], bl_rig_find_joint(arms, "forearm.R"));
}

TEST(tells_which_way_a_body_faces) {
    static const double degrees[] = {90, 180, 37};
    EACH (angle, degrees) {
        double radians = *angle / 180 * acos(-1);
        bl_file file = body_file("a.glb", (body_style){.axes = 1, .facing = radians}, 0, 0, scratch());
        const bl_rig *rig = &read_rig_file(&file, scratch())->model->rig;
        assert_near(rig->forward.x, sin(radians), 1e-5);
        assert_near(rig->forward.z, cos(radians), 1e-5);
        assert_int_equal(rig->faces_back, *angle == 180);
    }
}

TEST(matches_names_that_differ_by_a_prefix_a_number_or_case) {
    static const char *const cases[][3] = {
        {"-,a:Root,a:Tail,a:Fin", "-,b:root,b:TAIL,b:Wing", "0 1 -1"},
        {"-,Fox_Root,Fox_Tail,Fox_Ear", "-,WolfRoot,WolfTail,WolfEar", "0 1 2"},
        {"-,root,tail,ear", "-,CC_Base_root_01,CC_Base_tail_02,CC_Base_ear.001", "0 1 2"},
        {"-,bone_1,bone_2,bone_3", "-,bone_1_04,bone_2_05,bone_4_06", "0 1 -1"},
        {"-,tail_1,tail_2,tail_3", "-,wing_1,wing_2,wing_3", "-1 -1 -1"},
        {"-,tail.001,tail.002,ear", "-,tail,Ear,ear", "-1 -1 2"},
    };
    EACH (row, cases) {
        const int *found = bl_names_match(scratch(), rig_from((*row)[0]), rig_from((*row)[1]));
        assert_string_equal(text_of("%d %d %d", found[0], found[1], found[2]), (*row)[2]);
    }
}

TEST(names_the_opposite_side) {
    static const char *const cases[][2] = {{"hand.L", "hand.R"},       {"l:RightArm", "l:LeftArm"},
                                           {"LHipJoint", "RHipJoint"}, {"eyeBlinkLeft", "eyeBlinkRight"},
                                           {"lhand", "rhand"},         {"Lip_root", "Lip_root"}};
    EACH (row, cases)
        assert_string_equal(bl_name_opposite(scratch(), (*row)[0]), (*row)[1]);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(finds_every_bone_of_each_family),
        cmocka_unit_test(finds_no_humanoid_in_a_part_of_one_but_keeps_what_there_is),
        cmocka_unit_test(tells_which_way_a_body_faces),
        cmocka_unit_test(matches_names_that_differ_by_a_prefix_a_number_or_case),
        cmocka_unit_test(names_the_opposite_side),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
