#include "animation/pose/skeleton.h"

#include <stdlib.h>
#include <string.h>

enum { SPAN_JOINTS = BL_SPAN_GROUPS * BL_LANES };

static void set_lane(bl_group *groups, int index, const bl_local_transform *rest) {
    bl_group *group = &groups[index / BL_LANES];
    for (int i = 0; i < 3; i++) {
        group->translation[i].lane[index % BL_LANES] = rest->translation[i];
        group->scale[i].lane[index % BL_LANES] = rest->scale[i];
    }
    for (int i = 0; i < 4; i++)
        group->rotation[i].lane[index % BL_LANES] = rest->rotation[i];
}

static int by_span_and_depth(const void *left, const void *right) {
    const bl_placing *a = left, *b = right;
    bool share_span = a->joint / SPAN_JOINTS == b->joint / SPAN_JOINTS;
    return share_span && a->depth != b->depth ? a->depth - b->depth : a->joint - b->joint;
}

static const bl_placing *order_placings(bl_arena *arena, const bl_rig *rig) {
    bl_placing *placings = bl_arena_take(arena, (size_t)rig->joint_count, sizeof *placings);
    if (!placings)
        return NULL;
    for (int i = 0; i < rig->joint_count; i++) {
        int parent = rig->joints[i].parent;
        placings[i] = (bl_placing){i, parent, i % SPAN_JOINTS / 4, parent < 0 ? 0 : placings[parent].depth + 1};
    }
    qsort(placings, (size_t)rig->joint_count, sizeof *placings, by_span_and_depth);
    return placings;
}

const bl_skeleton *bl_skeleton_create(bl_arena *arena, const bl_rig *rig) {
    static const bl_local_transform unmoved = {.rotation = {0, 0, 0, 1}, .scale = {1, 1, 1}};
    int joint_groups = bl_groups_for(rig->joint_count), count = joint_groups + bl_groups_for(rig->morph_count);
    bl_skeleton *skeleton = bl_arena_take(arena, 1, sizeof *skeleton);
    int *parents = bl_arena_take(arena, (size_t)rig->joint_count, sizeof *parents);
    void *memory = bl_arena_take(arena, 1, (size_t)count * sizeof(bl_group) + BL_CACHE_LINE);
    if (!skeleton || !parents || !memory)
        return NULL;
    bl_group *rest = bl_cache_align(memory);
    *skeleton = (bl_skeleton){rig->joint_count, rig->morph_count, joint_groups, count, rest, parents, rig};
    skeleton->placings = order_placings(arena, rig);
    for (int i = 0; i < joint_groups * BL_LANES; i++)
        set_lane(rest, i, i < rig->joint_count ? &rig->joints[i].rest : &unmoved);
    for (int i = 0; i < rig->joint_count; i++)
        parents[i] = rig->joints[i].parent;
    for (int i = 0; i < rig->morph_count; i++)
        rest[joint_groups + i / BL_LANES].translation[0].lane[i % BL_LANES] = rig->morphs[i].rest;
    return skeleton;
}

bool bl_skeletons_match(const bl_skeleton *a, const bl_skeleton *b) {
    return a == b ||
           (a->joint_count == b->joint_count && a->morph_count == b->morph_count &&
            memcmp(a->parents, b->parents, (size_t)a->joint_count * sizeof *a->parents) == 0 &&
            memcmp((const void *)a->rest, (const void *)b->rest, (size_t)a->group_count * sizeof *a->rest) == 0);
}
