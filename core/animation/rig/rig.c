#include "animation/rig/rig.h"

int bl_rig_find_joint(const bl_rig *rig, const char *name) {
    const bl_joint *joint = name ? bl_table_get(&rig->joints_by_name, name) : NULL;
    return joint ? (int)(joint - rig->joints) : -1;
}

int bl_rig_find_morph(const bl_rig *rig, const char *name) {
    const bl_morph *morph = name ? bl_table_get(&rig->morphs_by_name, name) : NULL;
    return morph ? (int)(morph - rig->morphs) : -1;
}

bl_affine bl_rig_rest_transform(const bl_rig *rig, int joint) {
    return joint < 0 ? BL_AFFINE_IDENTITY : bl_affine_of(&rig->joints[joint].world);
}

bool bl_rig_is_within(const bl_rig *rig, int joint, int top) {
    while (top >= 0 && joint > top)
        joint = rig->joints[joint].parent;
    return top >= 0 && joint == top;
}
