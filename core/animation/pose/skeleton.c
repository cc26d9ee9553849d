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

static int by_turn(const void *left, const void *right) {
    const bl_placing *a = left, *b = right;
    bool share_span = a->joint / SPAN_JOINTS == b->joint / SPAN_JOINTS;
    return share_span && a->depth != b->depth ? a->depth - b->depth : a->joint - b->joint;
}

static const bl_placing *order_placings(bl_arena *arena, const bl_gltf_model *model) {
    bl_placing *placings = bl_arena_take(arena, (size_t)model->joint_count, sizeof *placings);
    if (!placings)
        return NULL;
    for (int i = 0; i < model->joint_count; i++) {
        int parent = model->joints[i].parent;
        placings[i] = (bl_placing){i, parent, i % SPAN_JOINTS / 4, parent < 0 ? 0 : placings[parent].depth + 1};
    }
    qsort(placings, (size_t)model->joint_count, sizeof *placings, by_turn);
    return placings;
}

static const void *read_skeleton(bl_opening *opening) {
    static const bl_local_transform unmoved = {.rotation = {0, 0, 0, 1}, .scale = {1, 1, 1}};
    bl_arena *arena = opening->arena;
    const bl_gltf_model *model = bl_gltf_open(opening, opening->file->path);
    if (!model)
        return NULL;
    if (model->joint_count == 0)
        return bl_opening_fail(opening, "It has no joints.");
    int joint_groups = bl_groups_for(model->joint_count), count = joint_groups + bl_groups_for(model->morph_count);
    bl_skeleton *skeleton = bl_arena_take(arena, 1, sizeof *skeleton);
    int *parents = bl_arena_take(arena, (size_t)model->joint_count, sizeof *parents);
    void *memory = bl_arena_take(arena, 1, (size_t)count * sizeof(bl_group) + BL_CACHE_LINE);
    if (!skeleton || !parents || !memory)
        return NULL;
    bl_group *rest = bl_line_up(memory);
    *skeleton = (bl_skeleton){model->joint_count, model->morph_count, joint_groups, count, rest, parents, model};
    skeleton->placings = order_placings(arena, model);
    for (int i = 0; i < joint_groups * BL_LANES; i++)
        set_lane(rest, i, i < model->joint_count ? &model->joints[i].rest : &unmoved);
    for (int i = 0; i < model->joint_count; i++)
        parents[i] = model->joints[i].parent;
    for (int i = 0; i < model->morph_count; i++)
        rest[joint_groups + i / BL_LANES].translation[0].lane[i % BL_LANES] = model->morphs[i].rest;
    return skeleton;
}

const bl_format bl_skeleton_format = {"skeleton", read_skeleton};

bool bl_skeletons_match(const bl_skeleton *a, const bl_skeleton *b) {
    return a == b ||
           (a->joint_count == b->joint_count && a->morph_count == b->morph_count &&
            memcmp(a->parents, b->parents, (size_t)a->joint_count * sizeof *a->parents) == 0 &&
            memcmp((const void *)a->rest, (const void *)b->rest, (size_t)a->group_count * sizeof *a->rest) == 0);
}
