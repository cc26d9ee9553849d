/* From a joint's matrix to a weapon's and its colliders'. */
#include "base/geometry.h"
#include "base/maths.h"
#include "kinds/weapons/weapon.h"
#include "json/writer.h"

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
    if (posture->model_transform)
        weapon = under(&weapon, posture->model_transform);
    return bl_matrix_of(&weapon);
}

/** The inverse of under(), for a placement that turns about Y alone. */
static bl_affine above(const bl_affine *child, const bl_placement *placement) {
    bl_placement scaling = {0}, turning = {.scale = {1, 1, 1}}, moving = turning;
    for (int i = 0; i < 3; i++) {
        scaling.scale[i] = 1 / placement->scale[i];
        turning.degrees[i] = -placement->degrees[i];
        moving.offset[i] = -placement->offset[i];
    }
    bl_affine scaled = under(child, &scaling), turned = under(&scaled, &turning);
    return under(&turned, &moving);
}

static void write_transform(bl_buffer *out, const bl_placement *placement, const double rotation[4]) {
    bl_write_numbers(out, "translation", placement->offset, 3);
    bl_write_numbers(out, "rotation", rotation, 4);
    bl_write_numbers(out, "scale", placement->scale, 3);
}

void bl_placement_write(bl_buffer *out, const bl_placement *placement) {
    double rotation[4];
    bl_placement_rotation(placement, rotation);
    write_transform(out, placement, rotation);
}

void bl_posture_write(bl_buffer *out, const bl_posture *posture) {
    if (!posture->model_transform) {
        bl_placement_write(out, &posture->transform);
        return;
    }
    bl_affine joint = BL_AFFINE_IDENTITY;
    bl_matrix matrix = place(posture, &joint);
    bl_affine affine = bl_affine_of(&matrix);
    bl_local_transform parts = bl_affine_decompose(&affine);
    bl_placement both = {0};
    for (int i = 0; i < 3; i++) {
        both.offset[i] = parts.translation[i];
        both.scale[i] = parts.scale[i];
    }
    write_transform(out, &both, (double[]){parts.rotation[0], parts.rotation[1], parts.rotation[2], parts.rotation[3]});
}

bl_matrix bl_posture_place(const bl_posture *posture, const bl_matrix *joint) {
    bl_affine affine = bl_affine_of(joint);
    return place(posture, &affine);
}

bl_placed_collider bl_collider_place(const bl_collider *collider, const bl_matrix *weapon) {
    bl_affine parent = bl_affine_of(weapon);
    if (collider->model_transform)
        parent = above(&parent, collider->model_transform);
    bl_affine affine = under(&parent, &collider->transform);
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
