/* The pose from which an additive clip's difference is counted. */
#include "animation/pose/mix.h"

static bl_sum first_frame(const bl_baked_clip *clip, const bl_skeleton *skeleton, int group) {
    bl_sum sum = {0};
    if (clip)
        bl_best_kernels()->add_clip(&(bl_mixer){skeleton, &sum, group, 1}, clip, 0, (bl_portion){1});
    return sum;
}

static bool has_any(const bl_row *rows) {
    bool has = false;
    for (int i = 0; i < 3 * BL_LANES; i++)
        has |= rows[i / BL_LANES].lane[i % BL_LANES] != 0;
    return has;
}

static bool stays_at(const bl_clip_group *group, const bl_sum *first, const bl_group *zero) {
    const bl_track *tracks = group->tracks + group->track_counts[BL_PART_TRANSLATION];
    bool stays = group->track_counts[BL_PART_ROTATION] == 1 && tracks->form == BL_TRACK_CONSTANT;
    for (int lane = 0; lane < BL_LANES; lane++)
        for (int i = 0; i < 4 && group->covers[BL_PART_ROTATION] >> lane & 1; i++)
            stays &= first->value.rotation[i].lane[lane] == zero->rotation[i].lane[lane];
    return stays;
}

const bl_zero *bl_zero_pose(bl_arena *arena, const bl_baked_clip *clip, const bl_baked_clip *reference,
                            const bl_skeleton *skeleton) {
    bl_zero *zero = bl_arena_take(arena, (size_t)skeleton->group_count, sizeof *zero);
    for (int group = 0; zero && group < skeleton->group_count; group++) {
        bl_sum sum = first_frame(reference, skeleton, group);
        zero[group] = (bl_zero){sum.value, {has_any(sum.value.translation), true, has_any(sum.value.scale)}};
        for (int lane = 0; lane < BL_LANES; lane++)
            for (int i = 0; i < 4 && sum.used.part[BL_PART_ROTATION].lane[lane] == 0; i++)
                zero[group].pose.rotation[i].lane[lane] = skeleton->rest[group].rotation[i].lane[lane];
    }
    for (const bl_clip_group *group = clip->groups; zero && group < clip->groups + clip->group_count; group++) {
        bl_sum first = first_frame(clip, skeleton, group->group);
        zero[group->group].is_unturned = stays_at(group, &first, &zero[group->group].pose);
    }
    return zero;
}
