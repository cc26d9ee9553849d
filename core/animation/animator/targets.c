/* What the game asks of IK chains, feet and the look-at, and applying that to a pose. */
#include "animation/animator/node.h"

#include "base/maths.h"

/* Setting targets */

static bool are_finite(const float *values, int count) {
    for (int i = 0; values && i < count; i++)
        if (!isfinite(values[i]))
            return false;
    return true;
}

/** The chain's target, for the caller to change; or NULL. A bare pose stays good, since IK has not touched it, and one
 * that is to be kept stays as it is. */
static bl_reach *reach_to_change(bl_animator *animator, int chain, const float *values, int count) {
    if (chain < 0 || chain >= animator->graph->chain_count || !are_finite(values, count))
        return NULL;
    if (animator->posed != BL_POSED_BARE && !animator->detail.skips)
        bl_pose_forget(animator);
    animator->changes |= (uint64_t)1 << BL_REACHES_BIT;
    return &animator->reaches[chain];
}

static void copy_or_clear(float *to, const float *from, int count) {
    for (int i = 0; i < count; i++)
        to[i] = from ? from[i] : 0;
}

bool bl_animator_reach(bl_animator *animator, int chain, const float target[3], float weight) {
    bl_reach *reach = isfinite(weight) ? reach_to_change(animator, chain, target, 3) : NULL;
    if (reach) {
        copy_or_clear(reach->target, target, 3);
        reach->weight = (float)bl_clamp(weight, 0, 1);
    }
    return reach != NULL;
}

bool bl_animator_pole(bl_animator *animator, int chain, const float pole[3]) {
    bl_reach *reach = reach_to_change(animator, chain, pole, 3);
    if (reach) {
        copy_or_clear(reach->pole, pole, 3);
        reach->has_pole = pole ? 1 : 0;
    }
    return reach != NULL;
}

bool bl_animator_orient(bl_animator *animator, int chain, const float rotation[4]) {
    bl_reach *reach = reach_to_change(animator, chain, rotation, 4);
    if (reach)
        copy_or_clear(reach->rotation, rotation, 4);
    return reach != NULL;
}

bool bl_animator_look_at(bl_animator *animator, const float target[3], float weight) {
    return bl_animator_reach(animator, animator->graph->look_at.chain, target, weight);
}

static int chain_of_foot(const bl_graph *graph, int foot) {
    return foot >= 0 && foot < graph->feet.leg_count ? graph->feet.first_chain + foot : -1;
}

bool bl_animator_ground(bl_animator *animator, int foot, const float point[3], const float normal[3]) {
    int chain = chain_of_foot(animator->graph, foot);
    return are_finite(normal, 3) && bl_animator_reach(animator, chain, point, point ? 1 : 0) &&
           bl_animator_pole(animator, chain, point ? normal : NULL);
}

int bl_graph_foot_count(const bl_graph *graph) {
    return graph->feet.leg_count;
}

int bl_graph_chain_count(const bl_graph *graph) {
    return graph->chain_count;
}

const char *bl_graph_chain_name(const bl_graph *graph, int chain) {
    return chain >= 0 && chain < graph->chain_count ? graph->chains[chain].name : NULL;
}

const int *bl_graph_chain_joints(const bl_graph *graph, int chain, int *count) {
    *count = chain >= 0 && chain < graph->chain_count ? graph->chains[chain].chain.count : 0;
    return *count ? graph->chains[chain].chain.joints : NULL;
}

bool bl_animator_foot_ray(bl_animator *animator, int foot, float from[3], float to[3]) {
    int count;
    const int *joints = bl_graph_chain_joints(animator->graph, chain_of_foot(animator->graph, foot), &count);
    if (!joints || !animator->pose)
        return false;
    /* Planting moves a foot only up or down, so a kept pose will do. */
    const bl_matrix *pose = animator->detail.has_kept ? bl_animator_model_pose(animator) : bl_pose_bare(animator);
    bl_vector place = bl_vector_at(pose[joints[count - 1]].m + 12);
    double step = animator->graph->feet.stance.most_step;
    bl_vector_put_finite(from, (bl_vector){place.x, step, place.z});
    bl_vector_put_finite(to, (bl_vector){place.x, -step, place.z});
    return true;
}

void bl_targets_carry(bl_animator *animator, const bl_animator *old) {
    for (int was = 0; was < old->graph->chain_count; was++) {
        int chain = bl_graph_find_chain(animator->graph, old->graph->chains[was].name);
        if (chain >= 0)
            animator->reaches[chain] = old->reaches[was];
    }
    int legs = animator->graph->feet.leg_count;
    if (bl_poses_match(animator, old) && old->pose->has_footings && legs == old->graph->feet.leg_count) {
        memcpy(animator->pose->footings, old->pose->footings, (size_t)legs * sizeof(bl_footing));
        animator->pose->has_footings = true;
    }
    animator->seconds = old->seconds;
}

/* Applying them */

static double weight_of(const bl_animator *animator, const bl_steer *weight) {
    return bl_clamp(bl_steer_value(animator, weight, animator->root), 0, 1);
}

static void find_footings(const bl_animator *animator, bl_footing *footings) {
    const bl_feet *feet = &animator->graph->feet;
    bl_footings_follow(&feet->stance, animator->reaches + feet->first_chain, weight_of(animator, &feet->weight),
                       animator->pose->has_footings ? animator->pose->footings : NULL, fabs(animator->seconds),
                       footings);
}

/** True when no foot has a ground, or still lags behind one that it had. */
static bool are_feet_idle(const bl_animator *animator) {
    const bl_feet *feet = &animator->graph->feet;
    bool are_idle = animator->pose->has_footings;
    for (int i = 0; are_idle && i < feet->leg_count; i++)
        are_idle = animator->reaches[feet->first_chain + i].weight == 0 && animator->pose->footings[i].weight == 0;
    return are_idle && bl_footings_are_level(&feet->stance, animator->pose->footings);
}

void bl_footings_keep(bl_animator *animator) {
    if (!animator->pose || !animator->root || are_feet_idle(animator))
        return;
    find_footings(animator, animator->pose->footings);
    animator->pose->has_footings = true;
}

static bool is_reaching(const bl_animator *animator, int chain) {
    return animator->reaches[chain].weight > 0 && animator->graph->chains[chain].chain.count;
}

bool bl_targets_matter(const bl_animator *animator) {
    for (int i = 0; i < animator->graph->chain_count; i++)
        if (is_reaching(animator, i))
            return true;
    return animator->pose->has_footings &&
           !bl_footings_are_level(&animator->graph->feet.stance, animator->pose->footings);
}

/** The hips move first and the spine next, so that a hand reaches from where its shoulder ends up. */
void bl_targets_apply(const bl_animator *animator) {
    const bl_graph *graph = animator->graph;
    const bl_look_at *look = &graph->look_at;
    bl_figure figure = {graph->skeleton, animator->pose->output.model, animator->pose->output.local};
    if (graph->feet.leg_count) {
        bl_footing footings[BL_MOST_FEET];
        find_footings(animator, footings);
        bl_feet_plant(&graph->feet.stance, footings, &figure);
    }
    if (look->chain >= 0 && is_reaching(animator, look->chain)) {
        const bl_reach *reach = &animator->reaches[look->chain];
        bl_chain_look(&graph->chains[look->chain].chain, &look->gaze, bl_vector_at(reach->target),
                      reach->weight * weight_of(animator, &look->weight), &figure);
    }
    for (int i = 0; i < graph->feet.first_chain; i++)
        if (is_reaching(animator, i))
            bl_chain_solve(&graph->chains[i].chain, &animator->reaches[i], &figure);
}
