#include "animation/rig/pairing.h"

#include "animation/rig/names.h"

int bl_pairing_parent(const bl_pairing *pairing, int bone) {
    do
        bone = bl_humanoid_parent(bone);
    while (bone >= 0 && pairing->bones[bone] < 0);
    return bone;
}

int bl_pairing_tip(const bl_pairing *pairing, int bone) {
    int left = bl_humanoid_on(BL_LEFT, bone);
    bool is_long = left == BL_HUMANOID_LEFT_UPPER_LEG || left == BL_HUMANOID_LEFT_LOWER_LEG ||
                   left == BL_HUMANOID_LEFT_UPPER_ARM || left == BL_HUMANOID_LEFT_LOWER_ARM ||
                   (left >= BL_HUMANOID_LEFT_THUMB && (left - BL_HUMANOID_LEFT_THUMB) % 3 < 2);
    return is_long && pairing->bones[bone + 1] >= 0 ? bone + 1 : -1;
}

bl_vector bl_pairing_own_offset(const bl_pairing *pairing, int start, int end) {
    return bl_minus(bl_rig_rest_position(pairing->to, end), bl_rig_rest_position(pairing->to, start));
}

bl_vector bl_pairing_source_offset(const bl_pairing *pairing, int start, int end) {
    return bl_pairing_view(pairing, bl_minus(bl_rig_rest_position(pairing->from, pairing->pairs[end].source),
                                             bl_rig_rest_position(pairing->from, pairing->pairs[start].source)));
}

static bool start(bl_pairing *pairing, const bl_rig *from, const bl_rig *to, bl_arena *arena) {
    *pairing = (bl_pairing){from,
                            to,
                            bl_arena_take(arena, (size_t)to->joint_count, sizeof(bl_pair)),
                            .view = BL_AFFINE_IDENTITY,
                            .ratio = 1,
                            .drifter = -1};
    for (int bone = 0; bone < BL_HUMANOID_BONE_COUNT; bone++)
        pairing->bones[bone] = -1;
    for (int joint = 0; pairing->pairs && joint < to->joint_count; joint++)
        pairing->pairs[joint] = (bl_pair){-1, -1, -1, BL_NO_TURN};
    return pairing->pairs != NULL;
}

static int opposite_bone(int bone) {
    return bl_humanoid_on(bl_humanoid_side(bone) == BL_LEFT ? BL_RIGHT : BL_LEFT, bone);
}

static void pair_bones(bl_pairing *pairing) {
    for (int bone = 0; bone < BL_HUMANOID_BONE_COUNT; bone++) {
        int source = pairing->from->humanoid[pairing->mirrors ? opposite_bone(bone) : bone];
        int joint = pairing->to->humanoid[bone];
        if (source < 0 || joint < 0 || pairing->pairs[joint].source >= 0)
            continue;
        pairing->pairs[joint].source = source;
        pairing->pairs[joint].bone = bone;
        pairing->bones[bone] = joint;
    }
    pairing->has_legs = bl_humanoid_first_missing(pairing->bones) < 0;
}

static void find_anchors(const bl_pairing *pairing) {
    for (int joint = 0; joint < pairing->to->joint_count; joint++) {
        int parent = pairing->to->joints[joint].parent;
        pairing->pairs[joint].anchor =
            parent < 0 || pairing->pairs[parent].source >= 0 ? parent : pairing->pairs[parent].anchor;
    }
}

static bool is_shared_bone(const bl_pairing *pairing, int source) {
    for (int bone = 0; bone < BL_HUMANOID_BONE_COUNT; bone++)
        if (pairing->bones[bone] >= 0 && pairing->from->humanoid[bone] == source)
            return true;
    return false;
}

static void pair_namesakes(const bl_pairing *pairing, const int *namesakes) {
    for (int source = 0; source < pairing->from->joint_count; source++) {
        int joint = namesakes[source];
        if (joint >= 0 && pairing->pairs[joint].source < 0 && !is_shared_bone(pairing, source))
            pairing->pairs[joint].source = source;
    }
}

/** Two joints that hold namesakes are one, whatever they are called. */
static void pair_parents(const bl_pairing *pairing, const int *namesakes) {
    for (int joint = pairing->to->joint_count; joint-- > 0;) {
        int source = pairing->pairs[joint].source, parent = pairing->to->joints[joint].parent;
        int theirs = source < 0 ? -1 : pairing->from->joints[source].parent;
        if (parent >= 0 && theirs >= 0 && pairing->pairs[parent].source < 0 && namesakes[theirs] < 0)
            pairing->pairs[parent].source = theirs;
    }
}

/** Of the hips and the joints above them, only `carrier` and what is below it may travel. */
static void pair_carrier(bl_pairing *pairing, int carrier, const bool *varies) {
    const bl_rig *from = pairing->from, *to = pairing->to;
    int hips = pairing->bones[BL_HUMANOID_HIPS];
    if (!bl_rig_is_within(to, hips, carrier))
        return;
    for (int joint = to->joints[hips].parent; joint >= 0; joint = to->joints[joint].parent)
        if (pairing->pairs[joint].bone < 0)
            pairing->pairs[joint].source = -1;
    int root = from->joints[pairing->pairs[hips].source].parent;
    while (root >= 0 && !varies[root])
        root = from->joints[root].parent;
    if (pairing->pairs[carrier].bone < 0) {
        pairing->pairs[carrier].source = root;
        pairing->drifter = root < 0 ? carrier : -1;
    }
}

/** The joint from which the length of a joint's bone is measured, or -1 where that says nothing of the build. */
static int base_of(const bl_pairing *pairing, int joint) {
    const bl_pair *pair = &pairing->pairs[joint];
    if (pairing->bones[BL_HUMANOID_HIPS] < 0)
        return pair->source >= 0 ? pair->anchor : -1;
    int parent = pair->bone >= 0 ? bl_pairing_parent(pairing, pair->bone) : -1;
    return parent >= 0 ? pairing->bones[parent] : -1;
}

/** A humanoid's size is that of its legs, since they set its stride. */
static bool counts_for_size(const bl_pairing *pairing, int joint) {
    int bone = pairing->has_legs ? bl_humanoid_on(BL_LEFT, pairing->pairs[joint].bone) : -1;
    return bone < 0 || bone == BL_HUMANOID_LEFT_LOWER_LEG || bone == BL_HUMANOID_LEFT_FOOT;
}

static void compare_builds(bl_pairing *pairing) {
    double own = 0, source = 0, longest = 0, worst = 0;
    for (int joint = 0; joint < pairing->to->joint_count; joint++) {
        int base = base_of(pairing, joint);
        if (base >= 0 && counts_for_size(pairing, joint)) {
            own += bl_length(bl_pairing_own_offset(pairing, base, joint));
            source += bl_length(bl_pairing_source_offset(pairing, base, joint));
        }
    }
    pairing->ratio = own > 1e-9 && source > 1e-9 ? own / source : 1;
    for (int joint = 0; joint < pairing->to->joint_count; joint++) {
        int base = base_of(pairing, joint);
        if (base < 0)
            continue;
        double length = bl_length(bl_pairing_own_offset(pairing, base, joint));
        longest = fmax(longest, length);
        worst = fmax(worst, fabs(length - bl_length(bl_pairing_source_offset(pairing, base, joint))));
    }
    pairing->is_same_build = worst < 2e-3 * longest;
}

/** Takes the left, the up and the front of one body to those of the other. */
static bl_affine view_between(const bl_rig *from, const bl_rig *to) {
    bl_affine ours = {{bl_cross(from->up, from->forward), from->up, from->forward}};
    bl_affine theirs = {{bl_cross(to->up, to->forward), to->up, to->forward}}, back = bl_affine_inverse(&ours);
    return bl_affine_product(&theirs, &back);
}

/** For rigs that are no humanoids: the quarter turns about Y under which the two clearly lie alike. */
static bl_affine view_by_fit(const bl_pairing *pairing) {
    static const bl_vector up = {.y = 1};
    bl_vector fit = {0};
    double most = 0;
    for (int joint = 0; joint < pairing->to->joint_count; joint++) {
        int base = base_of(pairing, joint);
        if (base < 0)
            continue;
        bl_vector own = bl_across(bl_pairing_own_offset(pairing, base, joint), up);
        bl_vector source = bl_across(bl_pairing_source_offset(pairing, base, joint), up);
        fit = bl_plus(fit, (bl_vector){bl_cross(source, own).y, 0, bl_dot(source, own)});
        most += bl_length(own) * bl_length(source);
    }
    bl_vector front = bl_nearest_axis(fit);
    return most > 1e-12 && bl_dot(front, fit) > 0.8 * most ? (bl_affine){{bl_cross(up, front), up, front}}
                                                           : BL_AFFINE_IDENTITY;
}

static bool arms_rest_alike(const bl_pairing *pairing) {
    static const double COSINE_OF_20_DEGREES = 0.94;
    int arm = pairing->bones[BL_HUMANOID_LEFT_UPPER_ARM], hand = pairing->bones[BL_HUMANOID_LEFT_HAND];
    return !pairing->has_legs || bl_cosine_between(bl_pairing_own_offset(pairing, arm, hand),
                                                   bl_pairing_source_offset(pairing, arm, hand)) > COSINE_OF_20_DEGREES;
}

static double ratio_of_hips(const bl_pairing *pairing) {
    int hips = pairing->bones[BL_HUMANOID_HIPS];
    double height = hips < 0 ? 0 : bl_rig_rest_position(pairing->from, pairing->pairs[hips].source).y;
    return height > 1e-3 ? bl_rig_rest_position(pairing->to, hips).y / height : 1;
}

bool bl_pairing_of_binding(bl_pairing *pairing, const bl_binding *binding, const bool *varies, bl_arena *arena) {
    const bl_rig *from = binding->from, *to = binding->to;
    bool is_humanoid = binding->method == BL_BIND_HUMANOID;
    if (!start(pairing, from, to, arena))
        return false;
    if (is_humanoid)
        pair_bones(pairing);
    if (!from->is_generic)
        pair_namesakes(pairing, binding->namesakes);
    if (!is_humanoid)
        pair_parents(pairing, binding->namesakes);
    pair_carrier(pairing, binding->carrier, varies);
    find_anchors(pairing);
    pairing->view = is_humanoid ? view_between(from, to) : view_by_fit(pairing);
    pairing->trusts_rest = from->is_generic && to->promises_t_pose && arms_rest_alike(pairing);
    if (pairing->trusts_rest || (is_humanoid && !pairing->has_legs))
        pairing->ratio = ratio_of_hips(pairing);
    else
        compare_builds(pairing);
    if (!pairing->trusts_rest)
        bl_pairing_align(pairing);
    return true;
}

/** A joint is mirrored only if it hangs from the mirror image of what its opposite hangs from. */
static void pair_opposites(const bl_pairing *pairing, bl_arena *arena) {
    const bl_rig *rig = pairing->to;
    for (int joint = 0; joint < rig->joint_count; joint++) {
        int opposite = bl_rig_find_joint(rig, bl_name_opposite(arena, rig->joints[joint].name));
        if (pairing->pairs[joint].source >= 0 || opposite < 0)
            continue;
        int parent = rig->joints[joint].parent, theirs = rig->joints[opposite].parent;
        if (parent < 0 ? theirs < 0 : theirs >= 0 && pairing->pairs[parent].source == theirs)
            pairing->pairs[joint].source = opposite;
    }
}

/** The axis along which opposite joints lie apart. X if there are none. */
static bl_vector find_sideways(const bl_pairing *pairing) {
    const bl_rig *rig = pairing->to;
    if (bl_rig_is_humanoid(rig))
        return bl_cross(rig->up, rig->forward);
    bl_vector spread = {1e-9, 0, 0};
    for (int joint = 0; joint < rig->joint_count; joint++) {
        int opposite = pairing->pairs[joint].source;
        bl_vector apart = bl_pairing_own_offset(pairing, joint, opposite < 0 ? joint : opposite);
        spread = bl_plus(spread, (bl_vector){fabs(apart.x), fabs(apart.y), fabs(apart.z)});
    }
    return bl_nearest_axis(spread);
}

bool bl_pairing_of_mirror(bl_pairing *pairing, const bl_rig *rig, bl_arena *arena) {
    if (!start(pairing, rig, rig, arena))
        return false;
    pairing->mirrors = pairing->is_same_build = true;
    pair_bones(pairing);
    pair_opposites(pairing, arena);
    find_anchors(pairing);
    bl_vector sideways = find_sideways(pairing);
    for (bl_vector *axis = pairing->view.column; axis < pairing->view.column + 3; axis++)
        *axis = bl_minus(*axis, bl_times(sideways, 2 * bl_dot(*axis, sideways)));
    bl_pairing_align(pairing);
    return !arena->failed;
}
