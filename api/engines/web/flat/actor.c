/* An actor of a play, posed at the play's time. It goes on in the play that it last loaded until the next is in. */
#include "engines/web/flat/play.h"

#include "data/documents/document.h"
#include "engines/web/flat/poses.h"
#include "kinds/plays/poser.h"
#include "json/writer.h"

#include <math.h>

typedef struct flat_actor {
    bl_flat *flat;
    bl_handle play;
    bl_document *document;
    bl_actor_poser *poser; /**< NULL until it has loaded, and when it has no usable avatar. */
    double posed_at;
} flat_actor;

static void keep(flat_actor *own, const bl_document *document, bl_actor_poser *poser) {
    bl_document *old = own->document;
    bl_actor_poser_destroy(own->poser);
    *own = (flat_actor){own->flat, own->play, poser ? bl_document_hold(document) : NULL, poser, (double)NAN};
    bl_document_destroy(old);
}

static void destroy_actor(void *object) {
    keep(object, NULL, NULL);
    bl_free(NULL, object);
}

static const bl_flat_play *play_of(const flat_actor *own) {
    return bl_flat_type_of(own->flat, own->play) ? bl_flat_get(own->flat, &bl_flat_play_type, own->play) : NULL;
}

static double time_of(const flat_actor *own) {
    return play_of(own) ? bl_play_controller_time(play_of(own)->controller) : 0;
}

static const bl_play_weapon *weapon_in(const bl_performer_state *state, bl_weapon_slot slot) {
    const bl_cue *cue = state->weapons[slot];
    return cue && cue->weapon->weapon ? cue->weapon : NULL;
}

static void write_weapon_matrices(const flat_actor *own, float scale, bl_buffer *out) {
    const bl_actor_pose *pose = &own->poser->pose;
    bl_performer_state state = bl_performer_at(own->poser->performer, own->posed_at);
    for (bl_weapon_slot slot = 0; slot < BL_SLOT_COUNT; slot++) {
        const bl_play_weapon *held = weapon_in(&state, slot);
        if (!held)
            continue;
        bl_matrix joint = bl_flat_scaling(1);
        for (int i = 0; i < pose->joint_count; i++)
            if (pose->joints[i].node == held->node)
                joint = pose->model[i];
        for (int i = 0; i < 16; i++)
            joint.m[i] *= i % 4 < 3 ? scale : 1;
        bl_matrix matrix = bl_posture_place(held->posture, &joint);
        bl_buffer_append(out, &matrix, sizeof matrix);
    }
}

static void write_pose(void *object, int part, float scale, bl_buffer *out) {
    flat_actor *own = object;
    if (!own->poser)
        return;
    if (own->posed_at != time_of(own))
        bl_actor_poser_at(own->poser, own->posed_at = time_of(own));
    const bl_actor_pose *pose = &own->poser->pose;
    const bl_rig *rig = own->poser->rig;
    if (part == BL_POSE_JOINTS)
        bl_buffer_append(out, pose->model, (size_t)pose->joint_count * sizeof *pose->model);
    else if (part == BL_POSE_LOCALS)
        bl_buffer_append(out, pose->local, (size_t)pose->joint_count * sizeof *pose->local);
    else if (part == BL_POSE_MORPHS)
        bl_buffer_append(out, pose->morph_weights, (size_t)pose->morph_count * sizeof(float));
    else if (part == BL_POSE_WEAPONS)
        write_weapon_matrices(own, scale, out);
    else
        bl_flat_write_skin(out, rig, part - BL_POSE_SKINS, pose->model);
}

static const bl_flat_type actor_type = {"actor", destroy_actor, .write_pose = write_pose};

BL_FLAT bl_handle bl_flat_actor_create(bl_flat *flat, bl_handle play) {
    flat_actor *own = bl_allocate(NULL, 1, sizeof *own);
    if (own)
        *own = (flat_actor){flat, play};
    return bl_flat_add(flat, &actor_type, own);
}

/**
 * Loads the actor at `index` in the play as it is now. The reply has its `rig`, which is null when it has no usable
 * avatar, and `notices` for people; or only `pending`, a file to read before trying again.
 */
BL_FLAT int bl_flat_actor_load(bl_flat *flat, bl_handle handle, bl_handle project, int index) {
    flat_actor *own = bl_flat_get(flat, &actor_type, handle);
    const bl_flat_play *play = own ? bl_flat_get(flat, &bl_flat_play_type, own->play) : NULL;
    const bl_library *library = play ? bl_flat_library(flat, project) : NULL;
    if (!library)
        return bl_flat_failure(flat);
    bl_error error = {BL_STATUS_OK};
    bl_buffer pending = {0};
    bl_actor_poser_options options = {own->poser, .error = &error, .pending = &pending};
    bl_actor_poser *poser =
        bl_actor_poser_create(library, bl_play_performance(bl_document_play(play->document)), index, &options);
    bl_buffer *out = bl_flat_start_reply(flat);
    bl_write_object(out, NULL);
    if (error.status == BL_STATUS_PENDING) {
        bl_write_text(out, "pending", bl_buffer_text(&pending));
    } else {
        keep(own, play->document, poser);
        bl_flat_write_rig(out, "rig", poser ? poser->rig : NULL);
        bl_write_texts(out, "notices", poser ? poser->notices : (const char *[]){error.message},
                       poser ? poser->notice_count : 1);
    }
    bl_write_object_end(out);
    bl_buffer_free(&pending);
    return bl_flat_end_reply(flat);
}

/** Replies with a list of what it holds at the play's time. */
BL_FLAT int bl_flat_actor_weapons(bl_flat *flat, bl_handle handle) {
    const flat_actor *own = bl_flat_get(flat, &actor_type, handle);
    if (!own)
        return bl_flat_failure(flat);
    bl_performer_state state =
        own->poser ? bl_performer_at(own->poser->performer, time_of(own)) : (bl_performer_state){0};
    bl_buffer *out = bl_flat_start_reply(flat);
    bl_write_array(out, NULL);
    for (bl_weapon_slot slot = 0; slot < BL_SLOT_COUNT; slot++) {
        const bl_play_weapon *held = weapon_in(&state, slot);
        if (held)
            bl_flat_write_weapon(out, slot, held->weapon, held->posture, held->model);
    }
    bl_write_array_end(out);
    return bl_flat_end_reply(flat);
}
