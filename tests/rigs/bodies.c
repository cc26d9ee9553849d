#include "rigs/bodies.h"

#include "animation/rig/directions.h"
#include "base/maths.h"

#include <stdlib.h>

enum { BONES = BL_HUMANOID_BONE_COUNT };

// clang-format off
static const struct {
    const char *mixamo;
    bl_vector place;
} LEFT_HALF[BL_HUMANOID_RIGHT_SHOULDER] = {
    {"Hips", {0, 0.97, 0}}, {"Spine", {0, 1.06, 0.01}}, {"Spine1", {0, 1.17, 0.02}}, {"Spine2", {0, 1.29, 0}},
    {"Neck", {0, 1.48, -0.02}}, {"Head", {0, 1.56, 0}}, {"Eye", {0.03, 1.63, 0.08}}, {0}, {"Jaw", {0, 1.57, 0.03}},
    {"UpLeg", {0.1, 0.91, 0}}, {"Leg", {0.1, 0.5, 0.01}}, {"Foot", {0.1, 0.08, -0.02}}, {"ToeBase", {0.1, 0.02, 0.12}},
    [BL_HUMANOID_LEFT_SHOULDER] = {"Shoulder", {0.05, 1.42, 0.02}}, {"Arm", {0.2, 1.42, 0}},
    {"ForeArm", {0.47, 1.42, -0.01}}, {"Hand", {0.72, 1.42, 0}}};
// clang-format on

bl_vector body_place(int bone) {
    int left = bl_humanoid_on(BL_LEFT, bone), finger = (left - BL_HUMANOID_LEFT_THUMB) / 3;
    int knuckle = (left - BL_HUMANOID_LEFT_THUMB) % 3;
    bl_vector place = left < BL_HUMANOID_LEFT_THUMB ? LEFT_HALF[left].place
                      : finger == 0                 ? (bl_vector){0.75 + 0.02 * knuckle, 1.41, 0.03 + 0.02 * knuckle}
                                                    : (bl_vector){0.81 + 0.03 * knuckle, 1.42, 0.05 - 0.02 * finger};
    place.x *= left == bone ? 1 : -1;
    return place;
}

static const char *name_of(int bone, int naming, bl_arena *arena) {
    static const char *const sides[] = {"Left", "Right", ""}, *const fingers[] = {"Thumb", "Index", "Middle", "Ring",
                                                                                  "Pinky"};
    int left = bl_humanoid_on(BL_LEFT, bone), digit = left - BL_HUMANOID_LEFT_THUMB;
    const char *side = sides[bl_humanoid_side(bone)];
    if (naming != 1)
        return naming ? bl_arena_print(arena, "j%d", bone) : bl_humanoid_bones[bone];
    return digit < 0 ? bl_arena_print(arena, "mixamorig7:%s%s", side, LEFT_HALF[left].mixamo)
                     : bl_arena_print(arena, "mixamorig7:%sHand%s%d", side, fingers[digit / 3], digit % 3 + 1);
}

static double signed_random(uint64_t *seed) {
    return 2 * bl_random(seed) - 1;
}

static bl_vector random_vector(uint64_t *seed, double size) {
    double x = signed_random(seed), y = signed_random(seed);
    return bl_times((bl_vector){x, y, signed_random(seed)}, size);
}

static bl_rotation facing_of(body_style style) {
    return (bl_rotation){{0, bl_sin(style.facing / 2), 0}, bl_cos(style.facing / 2)};
}

bl_vector body_unstyled(body_style style, bl_vector point) {
    return bl_times(bl_turned(bl_rotation_inverse(facing_of(style)), point), style.unit != 0 ? style.unit : 1);
}

/** The back only bends forward, so that the shoulders still show which way it faces. */
static bl_rotation rest_turn(int bone, uint64_t *seed) {
    bl_vector axis = random_vector(seed, bone >= BL_HUMANOID_LEFT_UPPER_ARM ? 0.7 : 0.2);
    bool is_of_back = bone <= BL_HUMANOID_JAW, is_shoulder = bl_humanoid_on(BL_LEFT, bone) == BL_HUMANOID_LEFT_SHOULDER;
    return bl_small_turn(is_shoulder ? (bl_vector){0} : is_of_back ? (bl_vector){axis.x, 0, 0} : axis);
}

/** How one joint is written: its value is `before`, a turn of the plain body, and then `after`. */
typedef struct spelling {
    bl_rotation before, after;
} spelling;

static void put_turn(float *out, const spelling *joint, bl_rotation turn) {
    bl_rotation_put(out, bl_rotation_product(joint->before, bl_rotation_product(turn, joint->after)));
}

static void add_clip(rig_maker *maker, const spelling *joints, double scale, uint64_t seed, int key_count,
                     bl_arena *arena) {
    float *times = bl_arena_take(arena, (size_t)key_count, 5 * sizeof *times), *values = times + key_count;
    if (!times)
        abort();
    for (int key = 0; key < key_count; key++) {
        times[key] = (float)key / 30;
        bl_vector place = bl_plus(body_place(BL_HUMANOID_HIPS), random_vector(&seed, 0.1));
        place.z += 1.4 * times[key];
        bl_vector_put(values + 3 * (size_t)key, bl_times(bl_turned(joints[BL_HUMANOID_HIPS].before, place), scale));
    }
    add_channel(maker, (bl_clip_channel){BL_PROPERTY_TRANSLATION, 1, BL_KEYS_LINEAR, 3, key_count, times, values});
    for (int bone = 0; bone < BONES; bone++) {
        bl_vector axis = random_vector(&seed, 0.6);
        for (int key = 0; key < key_count; key++)
            put_turn(values + 4 * (size_t)key, &joints[bone],
                     bl_small_turn(axis = bl_plus(axis, random_vector(&seed, 0.1))));
        add_channel(maker,
                    (bl_clip_channel){BL_PROPERTY_ROTATION, bone + 1, BL_KEYS_LINEAR, 4, key_count, times, values});
    }
}

bl_file body_file(const char *path, body_style style, int clip_count, int key_count, bl_arena *arena) {
    rig_maker *maker = bl_arena_take(arena, 1, sizeof *maker);
    if (!maker)
        abort();
    bool has_axes = style.axes, has_pose = style.pose, has_build = style.build;
    float shrink = has_axes ? 0.01F : 1;
    double scale = 1 / (shrink * (style.unit != 0 ? style.unit : 1));
    bl_rotation top = has_axes ? bl_small_turn(random_vector(&style.axes, 5)) : BL_NO_TURN;
    bl_local_transform armature = {.scale = {shrink, shrink, shrink}};
    bl_rotation_put(armature.rotation, bl_rotation_product(facing_of(style), top));
    add_joint(maker, "Armature", -1, armature);
    spelling joints[BONES];
    double stretches[BONES];
    for (int bone = 0; bone < BONES; bone++) {
        int parent = bl_humanoid_parent(bone), left = bl_humanoid_on(BL_LEFT, bone);
        joints[bone] = (spelling){bl_rotation_inverse(parent < 0 ? top : joints[parent].after),
                                  has_axes ? bl_small_turn(random_vector(&style.axes, 5)) : BL_NO_TURN};
        stretches[bone] = left != bone        ? stretches[left]
                          : has_build && bone ? 1 + 0.3 * signed_random(&style.build)
                                              : 1;
        bl_vector offset = parent < 0 ? body_place(bone) : bl_minus(body_place(bone), body_place(parent));
        bl_local_transform rest = {0};
        bl_vector_put(rest.translation, bl_times(bl_turned(joints[bone].before, offset), scale * stretches[bone]));
        put_turn(rest.rotation, &joints[bone], has_pose ? rest_turn(bone, &style.pose) : BL_NO_TURN);
        add_joint(maker, name_of(bone, style.naming, arena), parent + 1, rest);
    }
    for (int clip = 0; clip < clip_count; clip++) {
        add_clip(maker, joints, scale, (uint64_t)clip + 1, key_count, arena);
        end_clip(maker, bl_arena_print(arena, "clip%d", clip));
    }
    return finish_rig(maker, path, arena);
}
