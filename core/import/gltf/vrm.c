/** The VRM extensions: which joints are a humanoid's bones, and which morph targets make its expressions. */
#include "import/gltf/reading.h"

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

bool bl_gltf_find_humanoid(bl_gltf_reading *reading, bl_rig *rig) {
    reading->flavour = extension_of(reading, BL_GLTF_VRM1)   ? BL_GLTF_VRM1
                       : extension_of(reading, BL_GLTF_VRM0) ? BL_GLTF_VRM0
                       : extension_of(reading, BL_GLTF_VRMA) ? BL_GLTF_VRMA
                                                             : BL_GLTF_PLAIN;
    rig->faces_back = reading->flavour == BL_GLTF_VRM0;
    rig->promises_t_pose = reading->flavour != BL_GLTF_PLAIN;
    rig->is_generic = reading->flavour == BL_GLTF_VRMA;
    const bl_json_value *extension = extension_of(reading, reading->flavour);
    const bl_json_value *bones = bl_gltf_member(reading, bl_json_member(extension, "humanoid"), "humanBones",
                                                reading->flavour == BL_GLTF_VRM0 ? BL_JSON_ARRAY : BL_JSON_OBJECT);
    /* Files from before VRM 1.0 was final have the old thumbs too. */
    bool has_old_thumbs = reading->flavour == BL_GLTF_VRM0 || bl_json_member(bones, "leftThumbIntermediate") ||
                          bl_json_member(bones, "rightThumbIntermediate");
    for (int i = 0; i < BL_HUMANOID_BONE_COUNT; i++)
        rig->humanoid[i] = -1;
    BL_JSON_EACH (item, bones) {
        const char *name = reading->flavour == BL_GLTF_VRM0 ? bl_json_text(item, "bone") : item->key;
        int bone = bl_humanoid_find_bone(has_old_thumbs ? renamed(VRM0_BONES, name, name) : name);
        if (bone >= 0 && rig->humanoid[bone] < 0)
            rig->humanoid[bone] = use_node(reading, item);
    }
    for (int group = 0; reading->flavour == BL_GLTF_VRMA && group < BL_COUNT(EXPRESSION_GROUPS); group++)
        BL_JSON_EACH (item, expression_group(reading, extension, group))
            use_node(reading, item);
    return bl_gltf_is_ok(reading);
}

/** NULL for one with no name, or with that of an earlier one. */
static bl_face_expression *add_expression(bl_gltf_reading *reading, bl_rig *rig, const char *name,
                                          const bl_json_value *json) {
    bl_face_expression *expression = &rig->expressions[rig->expression_count];
    name = bl_gltf_name(reading->arena, name);
    if (!name || bl_table_claim(&rig->expressions_by_name, name, expression))
        return NULL;
    rig->expression_count++;
    *expression = (bl_face_expression){name, .is_binary = bl_json_is(bl_json_member(json, "isBinary"), BL_JSON_TRUE),
                                       .node = reading->flavour == BL_GLTF_VRMA ? use_node(reading, json) : -1};
    if (expression->node >= 0)
        rig->joints[reading->tree[expression->node].joint].expression = name;
    return expression;
}

/** Avatars often keep binds to morph targets that were since removed, so those are passed over. */
static void add_bind(bl_gltf_reading *reading, bl_face_expression *expression, double node, const bl_json_value *json,
                     double weight) {
    double target = bl_json_number(json, "index", -1);
    if (node < 0 || node >= reading->nodes.count || target < 0 || target >= reading->tree[(int)node].morph_count)
        return;
    bl_morph_bind *binds = bl_arena_grow(reading->arena, expression->binds, expression->bind_count, sizeof *binds);
    if (!binds)
        return;
    binds[expression->bind_count++] =
        (bl_morph_bind){reading->tree[(int)node].first_morph + (int)target, bl_finite_float(weight)};
    expression->binds = binds;
}

static void read_blend_shapes(bl_gltf_reading *reading, bl_rig *rig, const bl_json_value *extension) {
    const bl_json_value *groups =
        bl_gltf_member(reading, bl_json_member(extension, "blendShapeMaster"), "blendShapeGroups", BL_JSON_ARRAY);
    rig->expressions = bl_arena_take(reading->arena, (size_t)bl_json_count(groups), sizeof *rig->expressions);
    BL_JSON_EACH (group, rig->expressions ? groups : NULL) {
        const char *name = renamed(VRM0_PRESETS, bl_json_text(group, "presetName"), bl_json_text(group, "name"));
        bl_face_expression *expression = add_expression(reading, rig, name, group);
        BL_JSON_EACH (bind, expression ? bl_json_member(group, "binds") : NULL) {
            if (!bl_gltf_spend(reading, (size_t)reading->nodes.count, sizeof(bl_morph_bind)))
                return;
            double mesh = bl_json_number(bind, "mesh", -1);
            for (int node = 0; node < reading->nodes.count; node++)
                if (reading->tree[node].mesh == mesh)
                    add_bind(reading, expression, node, bind, bl_json_number(bind, "weight", 100) / 100);
        }
    }
}

static void read_expressions(bl_gltf_reading *reading, bl_rig *rig, const bl_json_value *extension) {
    const bl_json_value *groups[] = {expression_group(reading, extension, 0), expression_group(reading, extension, 1)};
    size_t count = (size_t)bl_json_count(groups[0]) + (size_t)bl_json_count(groups[1]);
    rig->expressions = bl_arena_take(reading->arena, count, sizeof *rig->expressions);
    for (int group = 0; rig->expressions && group < BL_COUNT(groups); group++) {
        BL_JSON_EACH (item, groups[group]) {
            bl_face_expression *expression = add_expression(reading, rig, item->key, item);
            BL_JSON_EACH (bind, expression ? bl_json_member(item, "morphTargetBinds") : NULL)
                add_bind(reading, expression, bl_json_number(bind, "node", -1), bind,
                         bl_json_number(bind, "weight", 1));
        }
    }
}

bool bl_gltf_map_humanoid(bl_gltf_reading *reading, bl_rig *rig) {
    for (int i = 0; i < BL_HUMANOID_BONE_COUNT; i++)
        rig->found[i] = rig->humanoid[i] = rig->humanoid[i] < 0 ? -1 : reading->tree[rig->humanoid[i]].joint;
    rig->expressions_by_name.arena = reading->arena;
    if (reading->flavour == BL_GLTF_PLAIN)
        bl_humanoid_detect(rig, &reading->scratch);
    else if (reading->flavour == BL_GLTF_VRM0)
        read_blend_shapes(reading, rig, extension_of(reading, reading->flavour));
    else
        read_expressions(reading, rig, extension_of(reading, reading->flavour));
    bl_humanoid_orient(rig);
    return bl_gltf_is_ok(reading);
}
