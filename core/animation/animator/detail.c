/* Level of detail: posing a character less often, or without some joints. */
#include "animation/animator/pose.h"

#include "base/text.h"

static const bl_bone_list *find_mask(const bl_graph *graph, const char *name) {
    for (int i = 0; name && i < graph->mask_count; i++)
        if (bl_text_equal(graph->masks[i].name, name))
            return &graph->masks[i];
    return NULL;
}

bool bl_animator_set_detail(bl_animator *animator, int every, int turn, const char *without) {
    const bl_bone_list *mask = find_mask(animator->graph, without);
    if (every < 1 || (!mask && !bl_text_is_blank(without)))
        return false;
    bl_detail *detail = &animator->detail;
    if (every - 1 != detail->skips || mask != detail->without)
        bl_pose_forget(animator);
    *detail = (bl_detail){every - 1, (unsigned)turn, mask, detail->has_kept};
    return true;
}

bool bl_animator_keeps_pose(const bl_animator *animator) {
    return animator->detail.has_kept;
}

void bl_detail_carry(bl_animator *animator, const bl_animator *old) {
    const bl_detail *was = &old->detail;
    animator->detail =
        (bl_detail){was->skips, was->turn, find_mask(animator->graph, was->without ? was->without->name : NULL)};
}

void bl_detail_shares(const bl_mixing *m, bl_weights *shares) {
    const bl_row *mask = m->animator->detail.without->shares + m->mixer->first;
    for (int index = 0; index < m->mixer->count; index++) {
        bl_row kept;
        for (int lane = 0; lane < BL_LANES; lane++)
            kept.lane[lane] = 1 - mask[index].lane[lane];
        shares[index] = (bl_weights){{kept, kept, kept}};
    }
}
