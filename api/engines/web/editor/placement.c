/* Where a weapon and its colliders are, for numbers that are being dragged and are in no document yet. */
#include "base/geometry.h"
#include "engines/web/editor/editor.h"

#include <backlot/weapon.h>

#include <string.h>

static int reply_with(bl_flat *flat, const void *bytes, size_t size) {
    bl_buffer_append(bl_flat_start_reply(flat), bytes, size);
    return bl_flat_end_reply(flat);
}

/** Replies with four doubles. */
BL_FLAT int bl_page_placement_rotation(bl_flat *flat, double x, double y, double z) {
    double rotation[4];
    bl_placement_rotation(&(bl_placement){.degrees = {x, y, z}}, rotation);
    return reply_with(flat, rotation, sizeof rotation);
}

/** Replies with ten floats: the translation, rotation and scale of the space that a joint's postures are in. */
BL_FLAT int bl_page_place_socket(bl_flat *flat, const bl_matrix *joint, size_t size) {
    if (size != sizeof *joint)
        return bl_flat_fail(flat, BL_STATUS_INVALID, "A matrix is 16 floats.");
    bl_matrix socket = bl_posture_place(&(bl_posture){.transform.scale = {1, 1, 1}}, joint);
    bl_affine affine = bl_affine_of(&socket);
    bl_local_transform parts = bl_affine_decompose(&affine);
    return reply_with(flat, &parts, sizeof parts);
}

/**
 * `placement` is an offset, degrees and a scale. Replies with floats: a matrix, a rotation, three half extents and a
 * radius.
 */
BL_FLAT int bl_page_place_collider(bl_flat *flat, const bl_matrix *weapon, size_t weapon_size, const double *placement,
                                   size_t placement_size) {
    if (weapon_size != sizeof *weapon || placement_size != 9 * sizeof *placement)
        return bl_flat_fail(flat, BL_STATUS_INVALID, "A matrix is 16 floats, and a placement 9 doubles.");
    bl_collider collider = {0};
    memcpy(collider.transform.offset, placement, sizeof collider.transform.offset);
    memcpy(collider.transform.degrees, placement + 3, sizeof collider.transform.degrees);
    memcpy(collider.transform.scale, placement + 6, sizeof collider.transform.scale);
    bl_placed_collider placed = bl_collider_place(&collider, weapon);
    bl_buffer *out = bl_flat_start_reply(flat);
    bl_buffer_append(out, &placed.matrix, sizeof placed.matrix);
    bl_buffer_append(out, placed.rotation, sizeof placed.rotation);
    bl_buffer_append(out, placed.half_extents, sizeof placed.half_extents);
    bl_buffer_append(out, &placed.radius, sizeof placed.radius);
    return bl_flat_end_reply(flat);
}
