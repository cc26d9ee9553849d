#include "kinds/plays/routes.h"

#include "kinds/plays/compiler.h"
#include "kinds/weapons/weapon.h"
#include "json/writer.h"

#include <math.h>

static const char *const role_names[] = {"set", "avatar", "clip", "audio", "lipSync", "weapon"};
static const char *const layer_names[] = {"BODY", "ROOT", "FACE"};
static const char *const face_names[] = {"none", "vrm", "arkit"};

static const char *path_of(const bl_play_asset *asset) {
    return asset ? asset->path : NULL;
}

static void write_index(bl_buffer *out, const char *key, int index) {
    bl_write_number(out, key, index < 0 ? (double)NAN : index);
}

static void write_track(bl_buffer *out, const char *key, const bl_play_track *track) {
    bl_write_object(out, key);
    if (track->names)
        bl_write_texts(out, "names", track->names, track->width);
    bl_write_array(out, "keys");
    for (int i = 0; i < track->key_count && !out->failed; i++)
        bl_write_numbers(out, NULL, bl_track_key(track, i), track->width + 1);
    bl_write_array_end(out);
    bl_write_object_end(out);
}

static void write_weapon(bl_buffer *out, const char *key, const bl_play_weapon *held) {
    if (!held->name) {
        bl_write_text(out, key, NULL);
        return;
    }
    bl_write_object(out, key);
    bl_write_text(out, "name", held->name);
    if (held->weapon) {
        bl_write_text(out, "path", held->path);
        bl_write_text(out, "model", held->model);
        bl_write_text(out, "posture", held->posture->id);
        bl_write_text(out, "attachmentPoint", held->posture->attachment_point);
        write_index(out, "node", held->node);
        bl_posture_write(out, held->posture);
    }
    bl_write_object_end(out);
}

static void write_asset(bl_buffer *out, const bl_play_asset *asset) {
    bl_write_object(out, NULL);
    bl_write_text(out, "role", role_names[asset->role]);
    bl_write_text(out, "name", asset->name);
    bl_write_text(out, "path", asset->path);
    if (asset->path)
        bl_write_integer(out, "size", (int64_t)asset->size);
    if (asset->length >= 0)
        bl_write_number(out, "length", asset->length);
    if (asset->loudness)
        write_track(out, "loudness", &(bl_play_track){asset->loudness->keys, asset->loudness->key_count, 1});
    bl_write_object_end(out);
}

static void write_cue(bl_buffer *out, bl_arena *arena, const bl_play *play, const bl_cue *cue) {
    bl_write_object(out, NULL);
    bl_write_text(out, "pointer", bl_json_pointer(arena, bl_cue_source(cue)));
    bl_write_text(out, "action", bl_play_action_names[cue->action]);
    bl_write_text(out, "actor", cue->actor < 0 ? NULL : play->actors[cue->actor].id);
    bl_write_number(out, "start", cue->start);
    bl_write_number(out, "duration", cue->duration);
    if (cue->offset > 0)
        bl_write_number(out, "offset", cue->offset);
    bl_write_number(out, "end", cue->end);
    bl_write_flag(out, "missing", cue->lacks_file);
    bl_write_optional_text(out, "clip", cue->clip);
    if (cue->action == BL_ACTION_SPEAK) {
        bl_write_text(out, "text", cue->text);
        bl_write_text(out, "audio", path_of(cue->audio));
        bl_write_text(out, "mouth", cue->mouth ? cue->mouth->path : NULL);
    } else if (cue->action == BL_ACTION_EXPRESSION) {
        bl_write_text(out, "expression", bl_expression_name(cue->event->expression));
    } else if (cue->action == BL_ACTION_EQUIP) {
        bl_write_text(out, "slot", bl_weapon_slot_name(cue->weapon->slot));
        write_weapon(out, "weapon", cue->weapon);
    }
    bl_write_object_end(out);
}

static void start_clip(bl_buffer *out, const bl_play_span *span) {
    bl_write_object(out, NULL);
    bl_write_text(out, "clip", span->name);
    bl_write_text(out, "path", span->clip->path);
    bl_write_text(out, "layer", layer_names[span->layer]);
}

static void write_span(bl_buffer *out, bl_arena *arena, const bl_play_span *span) {
    start_clip(out, span);
    bl_write_text(out, "pointer", span->cue ? bl_json_pointer(arena, bl_cue_source(span->cue)) : NULL);
    bl_write_integer(out, "animation", span->animation);
    bl_write_number(out, "start", span->start);
    bl_write_number(out, "end", span->end);
    bl_write_number(out, "from", span->from);
    bl_write_number(out, "to", span->to);
    bl_write_flag(out, "loops", span->loops);
    write_index(out, "motion", span->motion);
    write_track(out, "weight", &span->weight);
    bl_write_object_end(out);
}

static void write_performer(bl_buffer *out, bl_arena *arena, const bl_performer *performer) {
    bl_write_object(out, NULL);
    bl_write_text(out, "id", performer->actor->id);
    bl_write_text(out, "pointer", bl_json_pointer(arena, performer->actor->source));
    bl_write_text(out, "avatar", path_of(performer->avatar));
    bl_write_text(out, "face", face_names[performer->face]);
    write_track(out, "position", &performer->position);
    write_track(out, "heading", &performer->heading);
    bl_write_array(out, "clips");
    for (int layer = 0; layer < BL_LAYER_COUNT; layer++)
        for (int i = 0; i < performer->layers[layer].count; i++)
            write_span(out, arena, &performer->layers[layer].items[i]);
    bl_write_array_end(out);
    bl_write_array(out, "expressions");
    for (int i = 0; i < performer->expression_count; i++) {
        bl_write_object(out, NULL);
        write_track(out, "vrm", &performer->expressions[i].vrm);
        write_track(out, "arkit", &performer->expressions[i].arkit);
        bl_write_object_end(out);
    }
    bl_write_array_end(out);
    bl_write_object_end(out);
}

static void write_camera(bl_buffer *out, const bl_performance *performance) {
    if (!performance->shots.count) {
        bl_write_text(out, "camera", NULL);
        return;
    }
    bl_write_object(out, "camera");
    bl_write_number(out, "start", performance->shots.items[0]->start);
    write_track(out, "position", &performance->camera_position);
    write_track(out, "target", &performance->camera_target);
    write_track(out, "fov", &performance->camera_field_of_view);
    bl_write_object_end(out);
}

static void write_curves(bl_buffer *out, const bl_performance *performance) {
    bl_write_object(out, "mouths");
    for (int i = 0; i < performance->mouth_count; i++) {
        const bl_mouth *mouth = performance->mouths[i];
        bl_write_object(out, mouth->path);
        bl_write_text(out, "format", mouth->format);
        write_track(out, "vrm", &mouth->vrm);
        write_track(out, "arkit", &mouth->arkit);
        bl_write_object_end(out);
    }
    bl_write_object_end(out);
    bl_write_array(out, "motions");
    for (int i = 0; i < performance->motion_count; i++)
        write_track(out, NULL, &performance->motions[i]);
    bl_write_array_end(out);
}

bl_outcome bl_play_get_cues(bl_call *call) {
    const bl_performance *performance = bl_play_performance(bl_document_play(call->document));
    bl_arena *arena = call->request->json->arena;
    bl_buffer *out = call->reply;
    out->limit = call->request->limits.reply;
    bl_write_object(out, NULL);
    bl_write_number(out, "duration", performance->duration);
    bl_write_text(out, "set", path_of(performance->set));
    bl_write_array(out, "files");
    for (int i = 0; i < performance->asset_count; i++)
        write_asset(out, performance->assets[i]);
    bl_write_array_end(out);
    bl_write_array(out, "cues");
    for (int i = 0; i < performance->cues.count; i++)
        write_cue(out, arena, performance->play, performance->cues.items[i]);
    bl_write_array_end(out);
    bl_write_array(out, "actors");
    for (int i = 0; i < performance->performer_count; i++)
        write_performer(out, arena, &performance->performers[i]);
    bl_write_array_end(out);
    write_camera(out, performance);
    write_curves(out, performance);
    bl_write_object_end(out);
    return bl_call_end(call, "Split the play.");
}

static void write_shown_clips(bl_buffer *out, bl_arena *arena, const bl_performer *performer, double time) {
    int count = bl_performer_clips(performer, time, NULL, 0);
    bl_shown_clip *clips = bl_arena_take(arena, (size_t)count, sizeof *clips);
    out->failed |= !clips;
    bl_performer_clips(performer, time, clips, clips ? count : 0);
    bl_write_array(out, "clips");
    for (int i = 0; clips && i < count; i++) {
        start_clip(out, clips[i].span);
        bl_write_number(out, "time", clips[i].time);
        bl_write_number(out, "weight", clips[i].weight);
        bl_write_object_end(out);
    }
    bl_write_array_end(out);
}

static void write_face(bl_buffer *out, bl_arena *arena, const bl_performer *performer, double time, bl_face face) {
    int room = BL_MOST_TRACK_VALUES + performer->expression_count;
    bl_face_weight *weights = bl_arena_take(arena, (size_t)room, sizeof *weights);
    int count = weights ? bl_performer_face(performer, time, face, weights, room) : 0;
    out->failed |= !weights;
    bl_write_object(out, face_names[face]);
    for (int i = 0; i < count; i++)
        bl_write_number(out, weights[i].name, weights[i].weight);
    bl_write_object_end(out);
}

static void write_performer_state(bl_buffer *out, bl_arena *arena, const bl_performer *performer, double time) {
    bl_performer_state state = bl_performer_at(performer, time);
    bl_write_object(out, performer->actor->id);
    bl_write_numbers(out, "position", state.position, 3);
    bl_write_number(out, "heading", state.heading);
    write_shown_clips(out, arena, performer, time);
    if (state.line) {
        bl_write_object(out, "speech");
        bl_write_text(out, "text", state.line->text);
        bl_write_text(out, "audio", path_of(state.line->audio));
        bl_write_number(out, "time", time - state.line->start + state.line->offset);
        bl_write_object_end(out);
    } else {
        bl_write_text(out, "speech", NULL);
    }
    bl_write_object(out, "face");
    write_face(out, arena, performer, time, BL_FACE_VRM);
    write_face(out, arena, performer, time, BL_FACE_ARKIT);
    bl_write_object_end(out);
    bl_write_object(out, "weapons");
    for (bl_weapon_slot slot = 0; slot < BL_SLOT_COUNT; slot++)
        if (state.weapons[slot])
            write_weapon(out, bl_weapon_slot_name(slot), state.weapons[slot]->weapon);
    bl_write_object_end(out);
    bl_write_object_end(out);
}

bl_outcome bl_play_get_state(bl_call *call) {
    const bl_performance *performance = bl_play_performance(bl_document_play(call->document));
    double time = 0;
    if (!bl_call_number(call, "t", 0, INFINITY, &time))
        return BL_REFUSED;
    bl_buffer *out = call->reply;
    out->limit = call->request->limits.reply;
    bl_write_object(out, NULL);
    bl_write_number(out, "time", time);
    bl_write_number(out, "duration", performance->duration);
    bl_write_object(out, "actors");
    for (int i = 0; i < performance->performer_count && !out->failed; i++)
        write_performer_state(out, call->request->json->arena, &performance->performers[i], time);
    bl_write_object_end(out);
    bl_play_camera camera;
    if (bl_performance_camera(performance, time, &camera)) {
        bl_write_object(out, "camera");
        bl_write_numbers(out, "position", camera.position, 3);
        bl_write_numbers(out, "target", camera.target, 3);
        bl_write_number(out, "fov", camera.field_of_view);
        bl_write_object_end(out);
    } else {
        bl_write_text(out, "camera", NULL);
    }
    bl_write_object_end(out);
    return bl_call_end(call, "Split the play.");
}
