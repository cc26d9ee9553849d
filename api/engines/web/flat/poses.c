#include "engines/web/flat/poses.h"

#include "json/writer.h"

#include <string.h>

static void write_joints(bl_buffer *out, const bl_rig *rig) {
    bl_write_array(out, "joints");
    for (const bl_joint *joint = rig->joints; joint < rig->joints + rig->joint_count; joint++) {
        bl_write_object(out, NULL);
        bl_write_text(out, "name", joint->name);
        bl_write_integer(out, "parent", joint->parent);
        bl_write_integer(out, "node", joint->node);
        bl_write_object_end(out);
    }
    bl_write_array_end(out);
}

void bl_flat_write_rig(bl_buffer *out, const char *key, const bl_rig *rig) {
    if (!rig) {
        bl_write_text(out, key, NULL);
        return;
    }
    bl_write_object(out, key);
    bl_write_text(out, "path", rig->path);
    bl_write_flag(out, "facesBack", rig->faces_back);
    write_joints(out, rig);
    bl_write_array(out, "morphs");
    for (int i = 0; i < rig->morph_count; i++) {
        bl_write_object(out, NULL);
        bl_write_text(out, "name", rig->morphs[i].name);
        bl_write_integer(out, "node", rig->morphs[i].node);
        bl_write_integer(out, "target", rig->morphs[i].target);
        bl_write_object_end(out);
    }
    bl_write_array_end(out);
    bl_write_array(out, "skins");
    for (int i = 0; i < rig->skin_count; i++) {
        bl_write_object(out, NULL);
        bl_write_flag(out, "hasMatrices", rig->skins[i].inverse_binds != NULL);
        bl_write_array(out, "joints");
        for (int j = 0; j < rig->skins[i].joint_count; j++)
            bl_write_integer(out, NULL, rig->skins[i].joints[j]);
        bl_write_array_end(out);
        bl_write_object_end(out);
    }
    bl_write_array_end(out);
    bl_write_object_end(out);
}

void bl_flat_write_skin(bl_buffer *out, const bl_rig *rig, int skin, const bl_matrix *pose) {
    const bl_skin *found = skin >= 0 && skin < rig->skin_count ? &rig->skins[skin] : NULL;
    void *room =
        found && found->inverse_binds ? bl_buffer_extend(out, (size_t)found->joint_count * sizeof *pose) : NULL;
    if (room)
        bl_skin_matrices(found, pose, room);
}

void bl_flat_write_weapon(bl_buffer *out, bl_weapon_slot slot, const bl_weapon *weapon, const bl_posture *posture,
                          const char *model) {
    bl_write_object(out, NULL);
    bl_write_text(out, "slot", bl_weapon_slot_name(slot));
    bl_write_text(out, "weapon", weapon->id);
    bl_write_text(out, "posture", posture->id);
    bl_write_text(out, "attachmentPoint", posture->attachment_point);
    bl_write_text(out, "model", model);
    bl_write_object_end(out);
}

/**
 * `requests` has three doubles for each: a handle, a part of its pose, and the scale at which it is drawn. The reply is
 * floats: for each request their number, and then those. A body that lacks the part, or was released, gives none.
 */
BL_FLAT int bl_flat_poses(bl_flat *flat, const double *requests, size_t size) {
    bl_buffer *out = bl_flat_start_reply(flat);
    for (const double *request = requests; request < requests + size / (3 * sizeof *request) * 3; request += 3) {
        const bl_flat_type *type = bl_flat_type_of(flat, (bl_handle)request[0]);
        size_t start = out->size;
        if (!bl_buffer_extend(out, sizeof(float)))
            break;
        if (type && type->write_pose)
            type->write_pose(bl_flat_get(flat, type, (bl_handle)request[0]), (int)request[1], (float)request[2], out);
        size_t count = (out->size - start) / sizeof(float) - 1;
        memcpy(out->bytes + start, &(float){(float)count}, sizeof(float));
    }
    return bl_flat_end_reply(flat);
}
