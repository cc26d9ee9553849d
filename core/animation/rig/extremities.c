#include "animation/rig/extremities.h"

#include "animation/rig/directions.h"

enum { LIMB_JOINTS = 3 };

/** A joint with all that hangs from it. */
typedef struct branch {
    int next;  /**< The child that leads farthest, or -1. */
    int depth; /**< Joints along that way, with this one. */
    double reach;
} branch;

typedef struct tree {
    const bl_rig *rig;
    branch *branches;
} tree;

static bl_vector offset(const tree *t, int from, int to) {
    return bl_minus(bl_rig_rest_position(t->rig, to), bl_rig_rest_position(t->rig, from));
}

static void measure_branches(const tree *t) {
    for (int joint = 0; joint < t->rig->joint_count; joint++)
        t->branches[joint] = (branch){-1, 1, 0};
    for (int joint = t->rig->joint_count; joint-- > 0;) {
        int parent = t->rig->joints[joint].parent;
        double reach = parent < 0 ? 0 : t->branches[joint].reach + bl_length(offset(t, parent, joint));
        if (parent >= 0 && reach >= t->branches[parent].reach)
            t->branches[parent] = (branch){joint, t->branches[joint].depth + 1, reach};
    }
}

/** The end of the two longest bones in a row, along the branch from `joint`. */
static int limb_end(const tree *t, int joint) {
    int best = -1;
    double longest = 0;
    for (; t->branches[joint].depth >= LIMB_JOINTS; joint = t->branches[joint].next) {
        int middle = t->branches[joint].next, end = t->branches[middle].next;
        double size = bl_length(offset(t, joint, middle)) * bl_length(offset(t, middle, end));
        best = size > longest ? end : best;
        longest = fmax(longest, size);
    }
    return best;
}

/** Finds two children of `fork` that are limbs of one length, and gives their ends. Returns the highest other child. */
static int find_fork(const tree *t, int fork, int ends[2]) {
    int limbs[2] = {-1, -1}, third = -1;
    for (int a = fork + 1; a < t->rig->joint_count; a++) {
        const branch *own = &t->branches[a];
        if (t->rig->joints[a].parent != fork || own->depth < LIMB_JOINTS)
            continue;
        for (int b = a + 1; b < t->rig->joint_count; b++) {
            bool is_twin = t->rig->joints[b].parent == fork && t->branches[b].depth == own->depth &&
                           fabs(t->branches[b].reach - own->reach) < 0.05 * own->reach;
            if (is_twin && (limbs[0] < 0 || own->reach > t->branches[limbs[0]].reach)) {
                limbs[0] = a;
                limbs[1] = b;
            }
        }
    }
    for (int child = fork + 1; limbs[0] >= 0 && child < t->rig->joint_count; child++)
        if (t->rig->joints[child].parent == fork && child != limbs[0] && child != limbs[1] &&
            (third < 0 || offset(t, third, child).y > 0))
            third = child;
    for (int i = 0; third >= 0 && i < 2; i++)
        ends[i] = limb_end(t, limbs[i]);
    return third >= 0 && ends[0] >= 0 && ends[1] >= 0 ? third : -1;
}

static void put_pair(const tree *t, int *map, int left_bone, const int joints[2], bl_vector left) {
    bool is_swapped = bl_dot(offset(t, joints[1], joints[0]), left) < 0;
    map[left_bone] = joints[is_swapped];
    map[bl_humanoid_on(BL_RIGHT, left_bone)] = joints[!is_swapped];
}

void bl_extremities_find(bl_rig *rig, bl_arena *scratch) {
    tree t = {rig, bl_arena_take(scratch, (size_t)rig->joint_count, sizeof(branch))};
    if (!t.branches)
        return;
    measure_branches(&t);
    int feet[2], hands[2], spine = -1, neck = -1;
    for (int hips = 0; hips < rig->joint_count && spine < 0; hips++)
        spine = find_fork(&t, hips, feet);
    for (; spine >= 0 && neck < 0; spine = t.branches[spine].next)
        neck = find_fork(&t, spine, hands);
    if (neck < 0)
        return;
    /* Toes say which way it faces. Without them it faces +Z, as glTF asks. */
    int toes[2] = {t.branches[feet[0]].next, t.branches[feet[1]].next};
    bool has_toes = toes[0] >= 0 && toes[1] >= 0;
    bl_vector forward =
        has_toes ? bl_plus(offset(&t, feet[0], toes[0]), offset(&t, feet[1], toes[1])) : (bl_vector){.z = 1};
    bl_vector left = bl_cross((bl_vector){.y = 1}, forward);
    if (fabs(bl_cosine_between(left, offset(&t, hands[0], hands[1]))) < 0.7 || offset(&t, feet[0], neck).y <= 0)
        return;
    put_pair(&t, rig->humanoid, BL_HUMANOID_LEFT_FOOT, feet, left);
    put_pair(&t, rig->humanoid, BL_HUMANOID_LEFT_HAND, hands, left);
    if (has_toes)
        put_pair(&t, rig->humanoid, BL_HUMANOID_LEFT_TOES, toes, left);
    rig->humanoid[BL_HUMANOID_HEAD] = t.branches[neck].next >= 0 ? t.branches[neck].next : neck;
}
