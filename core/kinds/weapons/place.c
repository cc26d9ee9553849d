/* From a joint's matrix to a weapon's and its colliders'. */
#include "base/geometry.h"
#include "base/maths.h"
#include "base/text.h"

#include <backlot/equipment.h>

#include <math.h>

static bl_affine under(const bl_affine *parent, const bl_placement *placement) {
    double rotation[4];
    bl_local_transform local;
    bl_placement_rotation(placement, rotation);
    for (int i = 0; i < 4; i++)
        local.rotation[i] = bl_finite_float(rotation[i]);
    for (int i = 0; i < 3; i++) {
        local.translation[i] = bl_finite_float(placement->offset[i]);
        local.scale[i] = bl_finite_float(placement->scale[i]);
    }
    bl_affine inner = bl_affine_compose(&local);
    return bl_affine_product(parent, &inner);
}

static bl_matrix place(const bl_posture *posture, const bl_affine *joint) {
    bl_local_transform socket = bl_affine_decompose(joint);
    socket.scale[0] = socket.scale[1] = socket.scale[2] = 1;
    bl_affine rigid = bl_affine_compose(&socket), weapon = under(&rigid, &posture->transform);
    return bl_matrix_of(&weapon);
}

bl_matrix bl_posture_place(const bl_posture *posture, const bl_matrix *joint) {
    bl_affine affine = bl_affine_of(joint);
    return place(posture, &affine);
}

bl_placed_collider bl_collider_place(const bl_collider *collider, const bl_matrix *weapon) {
    bl_affine parent = bl_affine_of(weapon), affine = under(&parent, &collider->transform);
    bl_local_transform parts = bl_affine_decompose(&affine);
    bl_placed_collider placed = {bl_matrix_of(&affine)};
    for (int i = 0; i < 4; i++)
        placed.rotation[i] = parts.rotation[i];
    for (int i = 0; i < 3; i++) {
        placed.half_extents[i] = fabsf(parts.scale[i]) / 2;
        placed.radius = fmaxf(placed.radius, placed.half_extents[i]);
    }
    return placed;
}

bool bl_equipment_place(const bl_equipment *equipment, bl_weapon_slot slot, const bl_matrix *character,
                        bl_matrix *weapon) {
    const bl_posture *posture = bl_weapon_slot_name(slot) ? equipment->slots[slot].posture : NULL;
    if (!posture)
        return false;
    bl_affine joint = character ? bl_affine_of(character) : BL_AFFINE_IDENTITY;
    if (!bl_text_is_blank(posture->attachment_point)) {
        bl_animator *animator = equipment->animator;
        int index = animator ? bl_graph_find_joint(bl_animator_graph(animator), posture->attachment_point) : -1;
        const bl_matrix *pose = index < 0 ? NULL : bl_animator_model_pose(animator);
        if (!pose)
            return false;
        bl_affine posed = bl_affine_of(&pose[index]);
        joint = bl_affine_product(&joint, &posed);
    }
    *weapon = place(posture, &joint);
    return true;
}
