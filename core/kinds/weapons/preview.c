/* Where a posture puts the weapon: from its joint, and on a rig at a clip's time. */
#include "base/geometry.h"
#include "import/bound_clips.h"
#include "kinds/weapons/weapon.h"
#include "json/writer.h"

#include <stdlib.h>
#include <string.h>

const bl_posture *bl_weapon_ask(bl_call *call, const char *name) {
    const bl_weapon *weapon = bl_document_weapon(call->document);
    const bl_posture *posture = bl_weapon_posture(weapon, name);
    bl_json *json = call->request->json;
    if (!posture)
        call->failure = bl_arena_print(json->arena, "The weapon \"%s\" has no posture \"%s\".%s", weapon->id, name,
                                       bl_suggest(json, BL_NAMES(weapon->postures, weapon->posture_count, id), name));
    return posture;
}

bl_outcome bl_weapon_resolve(bl_call *call) {
    const bl_posture *posture = bl_weapon_ask(call, call->parameter(call->context, "posture"));
    if (!posture)
        return BL_NOT_FOUND;
    bl_write_object(call->reply, NULL);
    bl_write_text(call->reply, "posture", posture->id);
    bl_write_text(call->reply, "attachmentPoint", posture->attachment_point);
    bl_write_optional_text(call->reply, "model", bl_document_weapon(call->document)->model_path);
    bl_posture_write(call->reply, posture);
    bl_write_object_end(call->reply);
    return BL_DONE;
}

typedef struct preview {
    bl_call *call;
    bl_files files;
    const bl_listing *rig_file;
    const bl_model_file *model; /**< NULL when the weapon names none. */
    const bl_clip *clip;        /**< NULL for the rest pose. */
    double time, scale;
} preview;

static const void *open_file(preview *p, const bl_listing *file, const bl_format *format, const char *variant) {
    const char *fault = NULL;
    const void *content = bl_files_open(&p->files, file, format, variant, &fault);
    if (!content)
        p->call->failure = bl_arena_print(p->files.arena, "\"%s\" can't be used. %s", file->path, fault);
    return content;
}

static bl_outcome open_rig(preview *p) {
    const char *from = p->call->document->path, *name = p->call->parameter(p->call->context, "rig");
    name = name ? name : bl_document_weapon(p->call->document)->preview_rig;
    if (!name)
        return BL_DONE;
    const bl_listing *file = bl_files_at(&p->files, name);
    file = file ? file : bl_files_by_stem(&p->files, from, name, bl_model_extensions);
    p->rig_file = file ? file : bl_files_resolve(&p->files, from, name, NULL);
    if (!p->rig_file) {
        p->call->failure = bl_arena_print(p->files.arena, "The rig \"%.200s\" is not in the project.", name);
        return BL_NOT_FOUND;
    }
    p->model = open_file(p, p->rig_file, &bl_model_file_format, NULL);
    return p->model ? BL_DONE : BL_REFUSED;
}

/** A clip of the rig, else a file's path that "#" and a clip's name may follow. */
static bl_outcome open_clip(preview *p, const char *name) {
    bl_arena *arena = p->files.arena;
    if (!p->model) {
        p->call->failure = "The weapon has no preview rig to play a clip on. Name one with \"rig\".";
        return BL_REFUSED;
    }
    size_t size = strcspn(name, "#");
    const bl_listing *file = bl_model_file_find_clip(p->model, name) >= 0
                                 ? NULL
                                 : bl_files_resolve(&p->files, p->call->document->path,
                                                    bl_arena_print(arena, "%.*s", (int)size, name), NULL);
    const bl_model_file *source = file ? open_file(p, file, &bl_model_file_format, NULL) : p->model;
    if (!source)
        return BL_REFUSED;
    const char *fragment = file ? name + size + (name[size] != 0) : name;
    int index = bl_model_file_find_clip(source, fragment);
    if (index < 0) {
        p->call->failure = bl_arena_print(
            arena, "\"%s\" has no clip \"%.200s\"%s.%s", source->rig.path, fragment,
            file ? "" : ", and no file has that path",
            bl_suggest(p->call->request->json, BL_NAMES(source->clips, source->clip_count, name), fragment));
        return BL_NOT_FOUND;
    }
    p->clip = open_file(p, file ? file : p->rig_file, &bl_bound_clip_format,
                        bl_bound_clip_variant(arena, index, &p->model->rig));
    return p->clip ? BL_DONE : BL_REFUSED;
}

static bl_local_transform sample_joint(const preview *p, int joint) {
    bl_local_transform local = p->model->rig.joints[joint].rest;
    for (int i = 0; p->clip && i < p->clip->channel_count; i++) {
        const bl_clip_channel *channel = &p->clip->channels[i];
        float *const parts[] = {local.translation, local.rotation, local.scale};
        if (channel->target == joint && channel->property != BL_PROPERTY_WEIGHT)
            bl_clip_channel_sample(channel, p->time, parts[channel->property]);
    }
    return local;
}

/** -1 is the root. */
static bl_matrix joint_matrix(const preview *p, int joint) {
    bl_affine affine = BL_AFFINE_IDENTITY;
    for (; joint >= 0; joint = p->model->rig.joints[joint].parent) {
        bl_local_transform local = sample_joint(p, joint);
        bl_affine outer = bl_affine_compose(&local);
        affine = bl_affine_product(&outer, &affine);
    }
    for (int i = 0; i < 4; i++)
        affine.column[i] = bl_times(affine.column[i], p->scale);
    return bl_matrix_of(&affine);
}

void bl_collider_write(bl_buffer *out, const bl_collider *collider, const bl_matrix *weapon) {
    bl_placed_collider placed = bl_collider_place(collider, weapon);
    bl_write_object(out, NULL);
    bl_write_text(out, "name", collider->name);
    bl_write_text(out, "shape", collider->shape == BL_COLLIDER_BOX ? "box" : "sphere");
    bl_write_float_list(out, "centre", &placed.matrix.m[12], 3);
    bl_write_float_list(out, "rotation", placed.rotation, 4);
    if (collider->shape == BL_COLLIDER_BOX)
        bl_write_float_list(out, "halfExtents", placed.half_extents, 3);
    else
        bl_write_number(out, "radius", placed.radius);
    bl_write_float_list(out, "matrix", placed.matrix.m, 16);
    bl_write_object_end(out);
}

static void write_preview(const preview *p, const bl_posture *posture) {
    const bl_weapon *weapon = bl_document_weapon(p->call->document);
    bl_buffer *out = p->call->reply;
    const char *point = posture->attachment_point;
    int joint = p->model && !bl_text_is_blank(point) ? bl_rig_find_joint(&p->model->rig, point) : -1;
    bl_matrix socket = joint_matrix(p, joint), matrix = bl_posture_place(posture, &socket);
    bl_affine affine = bl_affine_of(&matrix);
    bl_local_transform parts = bl_affine_decompose(&affine);
    bl_write_object(out, NULL);
    bl_write_text(out, "posture", posture->id);
    bl_write_text(out, "attachmentPoint", point);
    bl_write_text(out, "model", weapon->model_path);
    bl_write_text(out, "rig", p->model ? p->model->rig.path : NULL);
    if (joint < 0)
        bl_write_text(out, "fallback",
                      bl_text_is_blank(point) ? "The attachment point is empty, so the weapon is at the root."
                      : p->model              ? bl_arena_print(p->files.arena,
                                                               "The rig has no joint \"%.80s\", so the weapon is shown at the root. "
                                                                            "In a game, equipping fails.",
                                                               point)
                                              : "There is no preview rig, so the weapon is shown at the root.");
    bl_write_float_list(out, "translation", parts.translation, 3);
    bl_write_float_list(out, "rotation", parts.rotation, 4);
    if (posture->model_transform) {
        bl_write_float_list(out, "scale", parts.scale, 3);
        bl_write_object(out, "modelTransform");
        bl_placement_write(out, posture->model_transform);
        bl_write_object_end(out);
    } else {
        bl_write_numbers(out, "scale", posture->transform.scale, 3);
    }
    bl_write_number(out, "rigScale", p->scale);
    bl_write_float_list(out, "matrix", matrix.m, 16);
    bl_write_array(out, "colliders");
    for (int i = 0; i < weapon->collider_count; i++)
        bl_collider_write(out, &weapon->colliders[i], &matrix);
    bl_write_array_end(out);
    bl_write_object_end(out);
}

bl_outcome bl_weapon_place_on_rig(bl_call *call) {
    const bl_posture *posture = bl_weapon_ask(call, call->parameter(call->context, "posture"));
    const char *clip = call->parameter(call->context, "clip");
    preview p = {call, {call->source, call->request->json->arena, call->request->limits}, .scale = 1};
    if (!posture)
        return BL_NOT_FOUND;
    const bl_placement *indexed = bl_document_weapon(call->document)->preview_transform;
    if (indexed && !call->parameter(call->context, "rig"))
        p.scale = indexed->scale[1];
    if (!bl_call_number(call, "time", 0, 1e9, &p.time) || !bl_call_number(call, "scale", 1e-6, 1e6, &p.scale))
        return BL_REFUSED;
    bl_outcome outcome = open_rig(&p);
    if (outcome == BL_DONE && clip)
        outcome = open_clip(&p, clip);
    if (outcome == BL_DONE)
        write_preview(&p, posture);
    bl_files_let_go(&p.files);
    return outcome;
}
