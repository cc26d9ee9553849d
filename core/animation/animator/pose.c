/* An animator's poses: their memory, working them out when they are asked for, and crowds. */
#include "animation/animator/node.h"

#include "base/geometry.h"
#include "json/writer.h"

#include <string.h>

bool bl_pose_start(bl_animator *animator) {
    const bl_skeleton *skeleton = animator->graph->skeleton;
    size_t joints = (size_t)skeleton->joint_groups * BL_LANES,
           frozen_count = (size_t)animator->graph->frozen_pose_count;
    size_t matrices = joints + 1;
    size_t sums = frozen_count * (size_t)skeleton->group_count;
    size_t groups = (size_t)skeleton->group_count, legs = (size_t)animator->graph->feet.leg_count;
    if (sums > SIZE_MAX / 2 / sizeof(bl_sum))
        return false;
    /* It is not cleared: most of it is for frozen poses and inertia, whose pages a character may never touch. */
    bl_pose_space *space = bl_reallocate(&animator->arena.allocator, animator->pose,
                                         sizeof *space + frozen_count + BL_CACHE_LINE + matrices * sizeof(bl_matrix) +
                                             (size_t)bl_groups_for(skeleton->morph_count) * sizeof(bl_row) +
                                             sums * sizeof(bl_sum) + joints * sizeof(bl_local_transform) +
                                             legs * sizeof(bl_footing) + 2 * groups * sizeof(bl_pose_change));
    if (!space)
        return false;
    /* A reload copies the footings, so they lie in a page that is touched anyway. */
    bl_footing *footings = (void *)(space + 1);
    bool *frozen_is_known = memset(footings + legs, 0, frozen_count);
    bl_matrix *identity = bl_cache_align(frozen_is_known + frozen_count);
    bl_row *morphs = (void *)(identity + matrices);
    bl_sum *frozen = (void *)(morphs + bl_groups_for(skeleton->morph_count));
    *identity = BL_IDENTITY;
    bl_local_transform *local = (void *)(frozen + sums);
    bl_pose_change *changes = (void *)(local + joints);
    *space = (bl_pose_space){
        bl_best_kernels(), {identity + 1, local, (void *)morphs}, frozen, frozen_is_known, changes, changes + groups,
        footings};
    animator->pose = space;
    return true;
}

bool bl_poses_match(const bl_animator *a, const bl_animator *b) {
    return a->pose && b->pose && bl_skeletons_match(a->graph->skeleton, b->graph->skeleton);
}

void bl_pose_carry_frozen(bl_animator *animator, const bl_node *machine, const bl_animator *old,
                          const bl_node *old_machine) {
    const bl_skeleton *skeleton = animator->graph->skeleton;
    if (!bl_poses_match(animator, old) || !old->pose->frozen_is_known[old_machine->frozen_pose])
        return;
    memcpy(bl_frozen_pose(animator, machine), bl_frozen_pose(old, old_machine),
           (size_t)skeleton->group_count * sizeof(bl_sum));
    animator->pose->frozen_is_known[machine->frozen_pose] = true;
}

static void mix_pose(const bl_animator *animator, bl_posed wanted, const bl_matrix *upcoming) {
    const bl_graph *graph = animator->graph;
    bl_pose_output output = animator->pose->output;
    output.local = wanted == BL_POSED_MODEL ? NULL : output.local;
    output.model = wanted == BL_POSED_LOCAL ? NULL : output.model;
    output.upcoming = upcoming ? upcoming : output.model;
    _Alignas(BL_CACHE_LINE) bl_sum sums[BL_SPAN_GROUPS];
    for (int first = 0; first < graph->skeleton->group_count; first += BL_SPAN_GROUPS) {
        bl_mixer mixer = bl_mixer_for(graph, sums, first);
        bl_mixing m = {animator, animator->pose->kernels, &mixer};
        bl_weights detail[BL_SPAN_GROUPS];
        if (animator->detail.without) {
            bl_detail_shares(&m, detail);
            m.detail = detail;
        }
        bl_mix_tree(&m);
        if (animator->inertia.length > 0)
            bl_inertia_apply(&m);
        m.kernels->finish(&mixer, &output);
    }
}

static void mix_shown_pose(const bl_animator *animator, bl_posed wanted, const bl_matrix *upcoming) {
    if (animator->set == animator->inertia.set) {
        mix_pose(animator, wanted, upcoming);
    } else {
        bl_animator shown = bl_as_shown(animator);
        mix_pose(&shown, wanted, upcoming);
    }
}

const bl_matrix *bl_pose_bare(bl_animator *animator) {
    if (animator->posed != BL_POSED_BARE)
        mix_shown_pose(animator, BL_POSED_BOTH, NULL);
    animator->posed = BL_POSED_BARE;
    return animator->pose->output.model;
}

static void evaluate_pose(bl_animator *animator, bl_posed wanted, const bl_matrix *upcoming) {
    bool is_bare = animator->posed == BL_POSED_BARE;
    bool has_targets = animator->graph->chain_count && bl_targets_matter(animator);
    bool is_other_half = animator->posed > BL_POSED_BARE && animator->posed != wanted;
    animator->pose->needs_both |= is_other_half && animator->posed == BL_POSED_LOCAL;
    if (has_targets || is_bare || is_other_half || (wanted == BL_POSED_LOCAL && animator->pose->needs_both))
        wanted = BL_POSED_BOTH;
    if (!is_bare)
        mix_shown_pose(animator, wanted, upcoming);
    if (has_targets)
        bl_targets_apply(animator);
    animator->posed = wanted;
    animator->detail.has_kept = false;
}

static const bl_pose_output *pose_of(bl_animator *animator, bl_posed wanted) {
    static const bl_pose_output none = {0};
    if (!animator->pose)
        return &none;
    if (animator->posed != wanted && animator->posed != BL_POSED_BOTH)
        evaluate_pose(animator, wanted, NULL);
    return &animator->pose->output;
}

const bl_matrix *bl_animator_model_pose(bl_animator *animator) {
    return pose_of(animator, BL_POSED_MODEL)->model;
}

const bl_local_transform *bl_animator_local_pose(bl_animator *animator) {
    return pose_of(animator, BL_POSED_LOCAL)->local;
}

const float *bl_animator_morph_weights(bl_animator *animator) {
    return pose_of(animator, animator->posed == BL_POSED_LOCAL ? BL_POSED_LOCAL : BL_POSED_MODEL)->morphs;
}

/**
 * Prefetches what the next animators will need, since in a large crowd none of that is still in the cache. Each stage
 * follows pointers that the one before has fetched. Returns the matrices of the next, for the kernels to prefetch.
 */
static const bl_matrix *fetch_ahead(bl_animator *const *animators, int left) {
    enum { MOST_NODES = 8 };
    if (left > 3)
        bl_fetch_early(animators[3], sizeof(bl_animator));
    if (left > 2 && animators[2]->pose && animators[2]->root) {
        const bl_animator *later = animators[2];
        int nodes = later->graph->root.live_nodes;
        bl_fetch_early(later->pose, sizeof *later->pose + 2 * sizeof(bl_matrix));
        bl_fetch_early(later->wanted, 2 * (size_t)later->graph->input_count * sizeof *later->wanted);
        bl_fetch_early(later->dampers, (size_t)later->graph->damped_count * sizeof *later->dampers);
        /* The pool hands out its nodes in order, so the current ones tend to follow the root. */
        bl_fetch_early(later->root, (size_t)(nodes < MOST_NODES ? nodes : MOST_NODES) * sizeof *later->root);
    }
    return left > 1 && animators[1]->pose && animators[1]->graph->skeleton == animators[0]->graph->skeleton
               ? animators[1]->pose->output.model
               : NULL;
}

void bl_crowd_update(bl_animator *const *animators, int count, double seconds) {
    for (int i = 0; i < count; i++) {
        const bl_matrix *upcoming = fetch_ahead(animators + i, count - i);
        bl_animator_update(animators[i], seconds);
        if (animators[i]->pose && animators[i]->posed < BL_POSED_MODEL)
            evaluate_pose(animators[i], BL_POSED_MODEL, upcoming);
    }
}

void bl_crowd_pose(bl_animator *const *animators, int count) {
    for (int i = 0; i < count; i++) {
        const bl_matrix *upcoming = fetch_ahead(animators + i, count - i);
        if (animators[i]->pose && animators[i]->posed < BL_POSED_MODEL)
            evaluate_pose(animators[i], BL_POSED_MODEL, upcoming);
    }
}

static void write_items(bl_buffer *out, const float *values, int count) {
    for (int i = 0; i < count; i++)
        bl_write_number(out, NULL, round(values[i] * 1e7) / 1e7 + 0);
}

void bl_write_floats(bl_buffer *out, const char *key, const float *values, int count) {
    bl_write_array(out, key);
    write_items(out, values, count);
    bl_write_array_end(out);
}

void bl_skeleton_write(bl_buffer *out, const bl_graph *graph) {
    bl_write_array(out, "joints");
    for (int i = 0; i < bl_graph_joint_count(graph); i++)
        bl_write_text(out, NULL, bl_graph_joint_name(graph, i));
    bl_write_array_end(out);
    bl_write_array(out, "parents");
    for (int i = 0; i < bl_graph_joint_count(graph); i++)
        bl_write_integer(out, NULL, bl_graph_joint_parent(graph, i));
    bl_write_array_end(out);
    bl_write_array(out, "morphs");
    for (int i = 0; i < bl_graph_morph_count(graph); i++)
        bl_write_text(out, NULL, bl_graph_morph_name(graph, i));
    bl_write_array_end(out);
}

void bl_pose_write(bl_buffer *out, bl_animator *animator) {
    const bl_pose_output *pose = pose_of(animator, BL_POSED_LOCAL);
    if (!pose->local)
        return;
    bl_write_object(out, "pose");
    bl_write_array(out, "transforms");
    for (int joint = 0; joint < animator->graph->skeleton->joint_count; joint++) {
        write_items(out, pose->local[joint].translation, 3);
        write_items(out, pose->local[joint].rotation, 4);
        write_items(out, pose->local[joint].scale, 3);
    }
    bl_write_array_end(out);
    bl_write_floats(out, "morphs", pose->morphs, animator->graph->skeleton->morph_count);
    const double *moved = animator->motion.translation;
    bl_write_numbers(out, "motion", (double[]){moved[0], moved[1], moved[2], animator->motion.turn}, 4);
    bl_write_object_end(out);
}
