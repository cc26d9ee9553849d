/* Finds the joints of a graph's masks, IK chains, feet and look-at in its rig. */
#include "kinds/graphs/graphs.h"

#include "base/maths.h"

static const double DEGREE = BL_PI / 180, STEP_OF_A_LEG = 0.6;

static int find_joint(bl_reader *reader, const bl_rig *rig, const bl_json_value *place, const char *name) {
    int joint = bl_rig_find_joint(rig, name);
    if (name && joint < 0)
        bl_report(reader->json, BL_WARNING, "missing-bone", place, "The rig \"%s\" has no joint called \"%.80s\".%s",
                  rig->path, name, bl_suggest(reader->json, BL_NAMES(rig->joints, rig->joint_count, name), name));
    return joint;
}

int bl_graph_find_bone(bl_reader *reader, const bl_graph *graph, const bl_json_value *place) {
    return find_joint(reader, graph->skeleton->rig, place, bl_json_is(place, BL_JSON_STRING) ? place->text : NULL);
}

/* Masks */

/** Of a joint, or else of a morph target. */
static void set_share(bl_reader *reader, const bl_skeleton *skeleton, bl_row *shares, const bl_json_value *place,
                      const char *name, double share) {
    int morph = bl_rig_find_morph(skeleton->rig, name);
    int lane = morph >= 0 && bl_rig_find_joint(skeleton->rig, name) < 0
                   ? skeleton->joint_groups * BL_LANES + morph
                   : find_joint(reader, skeleton->rig, place, name);
    if (lane >= 0)
        shares[lane / BL_LANES].lane[lane % BL_LANES] = (float)bl_clamp(share, 0, 1);
}

static void bind_mask(bl_reader *reader, const bl_graph *graph, bl_bone_list *mask) {
    const bl_skeleton *skeleton = graph->skeleton;
    bl_row *shares = bl_reader_take(reader, skeleton->group_count, sizeof *shares);
    mask->shares = shares;
    if (!shares)
        return;
    BL_JSON_EACH (bone, mask->branches ? bl_json_member(mask->source, "branches") : NULL) {
        int joint = bl_graph_find_bone(reader, graph, bone);
        if (joint >= 0)
            shares[joint / BL_LANES].lane[joint % BL_LANES] = 1;
    }
    for (int joint = 0; mask->branches && joint < skeleton->joint_count; joint++) {
        int parent = skeleton->parents[joint];
        if (parent >= 0 && shares[parent / BL_LANES].lane[parent % BL_LANES] > 0)
            shares[joint / BL_LANES].lane[joint % BL_LANES] = 1;
    }
    BL_JSON_EACH (bone, mask->bones ? bl_json_member(mask->source, "bones") : NULL)
        if (bl_json_is(bone, BL_JSON_STRING))
            set_share(reader, skeleton, shares, bone, bone->text, 1);
    BL_JSON_EACH (weight, mask->weights)
        if (!weight->repeated)
            set_share(reader, skeleton, shares, weight, weight->key, weight->number);
}

/* Chains */

static int humanoid_joint(const bl_rig *rig, const char *bone) {
    return rig->humanoid[bl_humanoid_find_bone(bone)];
}

static bl_vector forward_of(const bl_rig *rig) {
    return (bl_vector){0, 0, rig->faces_back ? -1 : 1};
}

/** A direction in the rig's space, as a joint at rest has it. */
static bl_vector own_direction(const bl_rig *rig, int joint, bl_vector direction) {
    bl_affine rest = bl_rig_rest_transform(rig, joint);
    return bl_affine_local_direction(&rest, direction);
}

/** Knees point forwards and elbows backwards. */
static void find_bend(const bl_rig *rig, bl_chain *chain) {
    chain->bend = (bl_vector){0, 0, 1};
    for (int i = 1; i < chain->count - 1; i++) {
        int joint = chain->joints[i];
        bool is_knee = joint == humanoid_joint(rig, "leftLowerLeg") || joint == humanoid_joint(rig, "rightLowerLeg");
        if (is_knee || joint == humanoid_joint(rig, "leftLowerArm") || joint == humanoid_joint(rig, "rightLowerArm")) {
            chain->is_limb = true;
            chain->bend = own_direction(rig, chain->joints[0], bl_times(forward_of(rig), is_knee ? 1 : -1));
        }
    }
}

static void bind_limits(bl_reader *reader, const bl_rig *rig, bl_bone_list *list) {
    bl_chain *chain = &list->chain;
    bl_joint_limit *limits = bl_reader_take(reader, chain->count, sizeof *limits);
    for (int i = 0; limits && i < chain->count; i++) {
        limits[i] = (bl_joint_limit){0, BL_PI};
        for (const bl_bone_limit *given = list->limits; given < list->limits + list->limit_count; given++)
            if (bl_rig_find_joint(rig, given->source->key) == chain->joints[i])
                limits[i] = (bl_joint_limit){given->least * DEGREE, given->most * DEGREE};
    }
    chain->limits = limits;
    chain->rest_direction = own_direction(
        rig, rig->joints[chain->joints[0]].parent,
        bl_minus(bl_rig_rest_position(rig, chain->joints[1]), bl_rig_rest_position(rig, chain->joints[0])));
}

static void make_chain(bl_reader *reader, const bl_skeleton *skeleton, bl_bone_list *list, const int *joints,
                       int count) {
    list->chain = (bl_chain){joints, count, bl_branch_from(reader->json->arena, skeleton, joints[0])};
    find_bend(skeleton->rig, &list->chain);
    if (list->limit_count && count >= 2)
        bind_limits(reader, skeleton->rig, list);
}

static void warn_of_break(bl_reader *reader, const bl_rig *rig, const bl_json_value *place, int before, int joint) {
    int parent = rig->joints[joint].parent;
    bl_report(reader->json, BL_WARNING, "broken-chain", place,
              "\"%.80s\" is not a child of \"%.80s\"%s, so this chain does nothing. List its bones from parent to "
              "child, and leave none out.",
              rig->joints[joint].name, rig->joints[before].name,
              parent < 0 ? "" : bl_arena_print(reader->json->arena, " but of \"%.80s\"", rig->joints[parent].name));
}

static bool lies_below(const bl_skeleton *skeleton, int joint, int above) {
    return joint != above && bl_joint_is_under(skeleton, joint, above);
}

/** A leg or a look-at `may_skip` joints, such as those that only twist. */
static void bind_listed_chain(bl_reader *reader, const bl_graph *graph, bl_bone_list *list, bool may_skip) {
    const bl_skeleton *skeleton = graph->skeleton;
    int *joints = bl_reader_take(reader, BL_MOST_CHAIN_BONES, sizeof *joints), count = 0;
    bool is_whole = true;
    BL_JSON_EACH (bone, list->bones ? bl_json_member(list->source, "bones") : NULL) {
        if (!joints || count == BL_MOST_CHAIN_BONES)
            return;
        int joint = bl_graph_find_bone(reader, graph, bone), before = count ? joints[count - 1] : -1;
        bool breaks = joint >= 0 && before >= 0 &&
                      (may_skip ? !lies_below(skeleton, joint, before) : skeleton->parents[joint] != before);
        if (breaks && is_whole)
            warn_of_break(reader, skeleton->rig, bone, before, joint);
        is_whole &= joint >= 0 && !breaks;
        joints[count++] = joint;
    }
    if (is_whole && count)
        make_chain(reader, skeleton, list, joints, count);
}

/** Of the humanoid's `bones`, those that the rig has. False when that is under `fewest`, or lacks the last. */
static bool bind_humanoid_chain(bl_reader *reader, const bl_skeleton *skeleton, bl_bone_list *list,
                                const char *const bones[3], int fewest) {
    int *joints = bl_reader_take(reader, 3, sizeof *joints), count = 0, joint = -1;
    for (int i = 0; joints && i < 3; i++) {
        joint = humanoid_joint(skeleton->rig, bones[i]);
        if (joint >= 0 && count && !lies_below(skeleton, joint, joints[count - 1]))
            return false;
        if (joint >= 0)
            joints[count++] = joint;
    }
    if (joint >= 0 && count >= fewest)
        make_chain(reader, skeleton, list, joints, count);
    return list->chain.count > 0;
}

/* Feet and the look-at */

static void warn_of_no_humanoid(bl_reader *reader, const bl_graph *graph, const bl_json_value *place,
                                const char *lacking, const char *key) {
    bl_report(reader->json, BL_WARNING, "missing-bone", place,
              "No humanoid's %s found in the rig \"%s\", so this does nothing. Name the joints in \"%s\".", lacking,
              graph->skeleton->rig->path, key);
}

static bool carries_legs(const bl_skeleton *skeleton, const bl_stance *stance, int joint) {
    for (int i = 0; i < stance->leg_count; i++)
        if (!lies_below(skeleton, stance->legs[i]->joints[0], joint))
            return false;
    return true;
}

static int find_hips(bl_reader *reader, const bl_graph *graph) {
    const bl_skeleton *skeleton = graph->skeleton;
    const bl_feet *feet = &graph->feet;
    int hips = feet->hips ? bl_graph_find_bone(reader, graph, bl_json_member(feet->source, "hips"))
                          : skeleton->rig->humanoid[BL_HUMANOID_HIPS];
    if (hips >= 0 ? carries_legs(skeleton, &feet->stance, hips) : feet->hips != NULL)
        return hips;
    hips = feet->hips ? -1 : feet->stance.legs[0]->joints[0];
    while (hips >= 0 && !carries_legs(skeleton, &feet->stance, hips))
        hips = skeleton->parents[hips];
    if (hips < 0)
        bl_report(reader->json, BL_WARNING, "broken-chain", bl_field_place(feet->source, "hips"),
                  "The hips must be a joint that has all the legs below it, so these feet are not planted.");
    return hips;
}

static double rest_length(const bl_rig *rig, const bl_chain *chain) {
    double length = 0;
    for (int i = 1; i < chain->count; i++)
        length += bl_length(
            bl_minus(bl_rig_rest_position(rig, chain->joints[i]), bl_rig_rest_position(rig, chain->joints[i - 1])));
    return length;
}

static void bind_feet(bl_reader *reader, bl_graph *graph) {
    static const char *const sides[2][3] = {{"leftUpperLeg", "leftLowerLeg", "leftFoot"},
                                            {"rightUpperLeg", "rightLowerLeg", "rightFoot"}};
    bl_feet *feet = &graph->feet;
    bl_stance *stance = &feet->stance;
    bool is_humanoid = feet->legs->source == feet->source, is_whole = true;
    for (int i = 0; i < feet->leg_count; i++) {
        bl_bone_list *leg = &graph->chains[feet->first_chain + i];
        if (is_humanoid)
            bind_humanoid_chain(reader, graph->skeleton, leg, sides[i], 3);
        else
            bind_listed_chain(reader, graph, leg, true);
        is_whole &= leg->chain.count >= 2;
        stance->legs[stance->leg_count++] = &leg->chain;
        stance->leg_length = fmax(stance->leg_length, rest_length(graph->skeleton->rig, &leg->chain));
    }
    stance->most_step = fmin(feet->most_step > 0 ? feet->most_step : STEP_OF_A_LEG * stance->leg_length, 1e9);
    stance->most_slope = bl_sin(feet->most_slope * DEGREE) / fmax(bl_cos(feet->most_slope * DEGREE), 0.01);
    if (!is_whole && is_humanoid)
        warn_of_no_humanoid(reader, graph, feet->source, "legs were", "legs");
    int hips = is_whole ? find_hips(reader, graph) : -1;
    if (hips >= 0)
        stance->hips = bl_branch_from(reader->json->arena, graph->skeleton, hips);
}

static void bind_look_at(bl_reader *reader, bl_graph *graph) {
    const bl_rig *rig = graph->skeleton->rig;
    bl_look_at *look = &graph->look_at;
    bl_bone_list *list = &graph->chains[look->chain];
    const char *const bones[] = {humanoid_joint(rig, "upperChest") >= 0 ? "upperChest" : "chest", "neck", "head"};
    if (look->bones)
        bind_listed_chain(reader, graph, list, true);
    else if (!bind_humanoid_chain(reader, graph->skeleton, list, bones, 1))
        warn_of_no_humanoid(reader, graph, look->source, "head was", "bones");
    if (!list->chain.count)
        return;
    int last = list->chain.joints[list->chain.count - 1];
    bl_vector forward =
        bl_direction((bl_vector){look->forward[0], look->forward[1], look->forward[2]}, forward_of(rig));
    look->gaze = (bl_gaze){own_direction(rig, last, forward), own_direction(rig, last, (bl_vector){0, 1, 0}),
                           look->limit * DEGREE};
}

void bl_graph_bind_bones(bl_reader *reader, bl_graph *graph) {
    for (int i = 0; i < graph->mask_count; i++)
        bind_mask(reader, graph, &graph->masks[i]);
    for (int i = 0; i < graph->feet.first_chain && i < BL_MOST_CHAINS; i++)
        bind_listed_chain(reader, graph, &graph->chains[i], false);
    if (graph->feet.leg_count)
        bind_feet(reader, graph);
    if (graph->look_at.chain >= 0)
        bind_look_at(reader, graph);
}
