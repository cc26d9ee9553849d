/* The pose from which an additive clip's difference is counted. */
#include "animation/pose/mix.h"

const bl_group *bl_zero_pose(bl_arena *arena, const bl_baked_clip *clip, const bl_skeleton *skeleton) {
    bl_group *zero = bl_arena_take(arena, (size_t)skeleton->group_count, sizeof *zero);
    for (int group = 0; zero && group < skeleton->group_count; group++) {
        bl_sum sum = {0};
        if (clip)
            bl_best_kernels()->add_clip(&(bl_mixer){skeleton, &sum, group, 1}, clip, 0, (bl_portion){1});
        zero[group] = sum.value;
        for (int lane = 0; lane < BL_LANES; lane++)
            for (int i = 0; i < 4 && sum.used.part[BL_PART_ROTATION].lane[lane] == 0; i++)
                zero[group].rotation[i].lane[lane] = skeleton->rest[group].rotation[i].lane[lane];
    }
    return zero;
}
