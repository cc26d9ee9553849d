/** Which joints are a humanoid's bones, and which morph targets make its expressions. */
#include "import/gltf/reading.h"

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

typedef struct renaming {
    const char *old, *now;
} renaming;

static const renaming VRM0_BONES[] = {{"leftThumbProximal", "leftThumbMetacarpal"},
                                      {"leftThumbIntermediate", "leftThumbProximal"},
                                      {"rightThumbProximal", "rightThumbMetacarpal"},
                                      {"rightThumbIntermediate", "rightThumbProximal"},
                                      {NULL}};

static const renaming VRM0_PRESETS[] = {{"a", "aa"},
                                        {"i", "ih"},
                                        {"u", "ou"},
                                        {"e", "ee"},
                                        {"o", "oh"},
                                        {"joy", "happy"},
                                        {"angry", "angry"},
                                        {"sorrow", "sad"},
                                        {"fun", "relaxed"},
                                        {"neutral", "neutral"},
                                        {"blink", "blink"},
                                        {"blink_l", "blinkLeft"},
                                        {"blink_r", "blinkRight"},
                                        {"lookup", "lookUp"},
                                        {"lookdown", "lookDown"},
                                        {"lookleft", "lookLeft"},
                                        {"lookright", "lookRight"},
                                        {NULL}};

static const char *const EXPRESSION_GROUPS[] = {"preset", "custom"};

static const char *renamed(const renaming *table, const char *name, const char *fallback) {
    for (; name && table->old; table++)
        if (bl_text_equal_ignoring_case(table->old, name))
            return table->now;
    return fallback;
}

static int find_bone(const char *const *bones, const char *name) {
    return name ? bl_names_find((bl_names){bones, BL_HUMANOID_BONE_COUNT, sizeof *bones}, name) : -1;
}

static const bl_json_value *extension_of(const bl_gltf_reading *reading, bl_gltf_flavour flavour) {
    static const char *const names[] = {"", "VRM", "VRMC_vrm", "VRMC_vrm_animation"};
    return flavour ? bl_json_given(bl_json_member(reading->root, "extensions"), names[flavour]) : NULL;
}

/** Marks the `node` of `object` as used. Exporters write -1 for none. */
static int use_node(bl_gltf_reading *reading, const bl_json_value *object) {
    if (bl_json_number(object, "node", 0) < 0)
        return -1;
    int node = bl_gltf_pick(reading, bl_json_given(object, "node"), reading->nodes.count);
    if (node >= 0)
        reading->tree[node].is_used = true;
    return node;
}

static const bl_json_value *expression_group(bl_gltf_reading *reading, const bl_json_value *extension, int group) {
    return bl_gltf_member(reading, bl_json_member(extension, "expressions"), EXPRESSION_GROUPS[group], BL_JSON_OBJECT);
}

bool bl_gltf_find_humanoid(bl_gltf_reading *reading, bl_gltf_model *model) {
    model->flavour = extension_of(reading, BL_GLTF_VRM1)   ? BL_GLTF_VRM1
                     : extension_of(reading, BL_GLTF_VRM0) ? BL_GLTF_VRM0
                     : extension_of(reading, BL_GLTF_VRMA) ? BL_GLTF_VRMA
                                                           : BL_GLTF_PLAIN;
    const bl_json_value *extension = extension_of(reading, model->flavour);
    const bl_json_value *bones = bl_gltf_member(reading, bl_json_member(extension, "humanoid"), "humanBones",
                                                model->flavour == BL_GLTF_VRM0 ? BL_JSON_ARRAY : BL_JSON_OBJECT);
    /* Files from before VRM 1.0 was final have the old thumbs too. */
    bool has_old_thumbs = model->flavour == BL_GLTF_VRM0 || bl_json_member(bones, "leftThumbIntermediate") ||
                          bl_json_member(bones, "rightThumbIntermediate");
    for (int i = 0; i < BL_HUMANOID_BONE_COUNT; i++)
        model->humanoid[i] = -1;
    BL_JSON_EACH (item, bones) {
        const char *name = model->flavour == BL_GLTF_VRM0 ? bl_json_text(item, "bone") : item->key;
        int bone = find_bone(bl_humanoid_bones, has_old_thumbs ? renamed(VRM0_BONES, name, name) : name);
        if (bone >= 0 && model->humanoid[bone] < 0)
            model->humanoid[bone] = use_node(reading, item);
    }
    for (int group = 0; model->flavour == BL_GLTF_VRMA && group < BL_COUNT(EXPRESSION_GROUPS); group++)
        BL_JSON_EACH (item, expression_group(reading, extension, group))
            use_node(reading, item);
    return bl_gltf_is_sound(reading);
}

/** "mixamorig:Hips", "mixamorig1:Hips", "mixamorig_Hips" and "mixamorigHips" are all "Hips". */
static const char *without_prefix(const char *name) {
    const char *colon = strrchr(name, ':');
    if (colon || !bl_text_starts_with(name, "mixamorig"))
        return colon ? colon + 1 : name;
    name += strlen("mixamorig");
    return name + strspn(name, "0123456789_");
}

static void map_mixamo_names(bl_gltf_model *model) {
    static const char *const required[] = {"Hips",        "Spine",      "Head",     "LeftUpLeg",    "LeftLeg",
                                           "LeftFoot",    "RightUpLeg", "RightLeg", "RightFoot",    "LeftArm",
                                           "LeftForeArm", "LeftHand",   "RightArm", "RightForeArm", "RightHand"};
    for (int joint = model->joint_count; joint-- > 0;) {
        int bone = find_bone(MIXAMO_BONES, without_prefix(model->joints[joint].name));
        if (bone >= 0)
            model->humanoid[bone] = joint;
    }
    bool is_whole = true;
    for (int i = 0; i < BL_COUNT(required); i++)
        is_whole &= model->humanoid[find_bone(MIXAMO_BONES, required[i])] >= 0;
    for (int bone = 0; !is_whole && bone < BL_HUMANOID_BONE_COUNT; bone++)
        model->humanoid[bone] = -1;
}

/** NULL for one with no name, or with that of an earlier one. */
static bl_gltf_expression *add_expression(bl_gltf_reading *reading, bl_gltf_model *model, bl_gltf_index *index,
                                          const char *name, const bl_json_value *json) {
    bl_gltf_expression *expression = &model->expressions[model->expression_count];
    name = bl_gltf_name(reading->arena, name);
    if (!name || bl_table_claim(&index->expressions, name, expression))
        return NULL;
    model->expression_count++;
    *expression = (bl_gltf_expression){name, .is_binary = bl_json_is(bl_json_member(json, "isBinary"), BL_JSON_TRUE),
                                       .node = model->flavour == BL_GLTF_VRMA ? use_node(reading, json) : -1};
    return expression;
}

/** Avatars often keep binds to morph targets that were since removed, so those are passed over. */
static void add_bind(bl_gltf_reading *reading, bl_gltf_expression *expression, double node, const bl_json_value *json,
                     double weight) {
    double target = bl_json_number(json, "index", -1);
    if (node < 0 || node >= reading->nodes.count || target < 0 || target >= reading->tree[(int)node].morph_count)
        return;
    bl_gltf_bind *binds = bl_arena_grow(reading->arena, expression->binds, expression->bind_count, sizeof *binds);
    if (!binds)
        return;
    binds[expression->bind_count++] =
        (bl_gltf_bind){reading->tree[(int)node].first_morph + (int)target, bl_finite_float(weight)};
    expression->binds = binds;
}

static void read_blend_shapes(bl_gltf_reading *reading, bl_gltf_model *model, bl_gltf_index *index,
                              const bl_json_value *extension) {
    const bl_json_value *groups =
        bl_gltf_member(reading, bl_json_member(extension, "blendShapeMaster"), "blendShapeGroups", BL_JSON_ARRAY);
    model->expressions = bl_arena_take(reading->arena, (size_t)bl_json_count(groups), sizeof *model->expressions);
    BL_JSON_EACH (group, model->expressions ? groups : NULL) {
        const char *name = renamed(VRM0_PRESETS, bl_json_text(group, "presetName"), bl_json_text(group, "name"));
        bl_gltf_expression *expression = add_expression(reading, model, index, name, group);
        BL_JSON_EACH (bind, expression ? bl_json_member(group, "binds") : NULL) {
            if (!bl_gltf_spend(reading, (size_t)reading->nodes.count, sizeof(bl_gltf_bind)))
                return;
            double mesh = bl_json_number(bind, "mesh", -1);
            for (int node = 0; node < reading->nodes.count; node++)
                if (reading->tree[node].mesh == mesh)
                    add_bind(reading, expression, node, bind, bl_json_number(bind, "weight", 100) / 100);
        }
    }
}

static void read_expressions(bl_gltf_reading *reading, bl_gltf_model *model, bl_gltf_index *index,
                             const bl_json_value *extension) {
    const bl_json_value *groups[] = {expression_group(reading, extension, 0), expression_group(reading, extension, 1)};
    size_t count = (size_t)bl_json_count(groups[0]) + (size_t)bl_json_count(groups[1]);
    model->expressions = bl_arena_take(reading->arena, count, sizeof *model->expressions);
    for (int group = 0; model->expressions && group < BL_COUNT(groups); group++) {
        BL_JSON_EACH (item, groups[group]) {
            bl_gltf_expression *expression = add_expression(reading, model, index, item->key, item);
            BL_JSON_EACH (bind, expression ? bl_json_member(item, "morphTargetBinds") : NULL)
                add_bind(reading, expression, bl_json_number(bind, "node", -1), bind,
                         bl_json_number(bind, "weight", 1));
        }
    }
}

bool bl_gltf_map_humanoid(bl_gltf_reading *reading, bl_gltf_model *model, bl_gltf_index *index) {
    for (int i = 0; i < BL_HUMANOID_BONE_COUNT; i++)
        model->humanoid[i] = model->humanoid[i] < 0 ? -1 : reading->tree[model->humanoid[i]].joint;
    index->expressions.arena = reading->arena;
    if (model->flavour == BL_GLTF_PLAIN)
        map_mixamo_names(model);
    else if (model->flavour == BL_GLTF_VRM0)
        read_blend_shapes(reading, model, index, extension_of(reading, model->flavour));
    else
        read_expressions(reading, model, index, extension_of(reading, model->flavour));
    return bl_gltf_is_sound(reading);
}
