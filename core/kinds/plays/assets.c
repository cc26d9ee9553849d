/* The files that a play names. */
#include "data/documents/references.h"
#include "import/bound_clips.h"
#include "kinds/plays/compiler.h"
#include "kinds/weapons/kind.h"
#include "kinds/weapons/weapon.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static const char *const set_extensions[] = {".glb", ".gltf", ".vrm", ".babylon", NULL};

static bool names_file(const bl_json_value *value) {
    return bl_json_is(value, BL_JSON_STRING) && !bl_text_is_blank(value->text);
}

/** `file` is NULL when it is missing, and `format` when it is only listed. Returns NULL when out of memory. */
static bl_opened_asset *open_asset(bl_compiler *compiler, bl_play_role role, const bl_json_value *value,
                                   const bl_listing *file, const bl_format *format) {
    bl_performance *performance = compiler->performance;
    const char *key = file ? file->path : value->text;
    bl_opened_asset *opened = bl_table_get(&compiler->assets[role], key);
    if (opened)
        return opened;
    opened = bl_arena_take(compiler->arena, 1, sizeof *opened);
    const bl_play_asset **all =
        bl_arena_grow(compiler->arena, (void *)performance->assets, performance->asset_count, sizeof(bl_play_asset *));
    if (!opened || !all || !bl_table_put(&compiler->assets[role], key, opened))
        return NULL;
    opened->content = format ? bl_reader_open(compiler->reader, value, file, format, NULL) : NULL;
    bool is_usable = file && (opened->content || !format);
    opened->asset = (bl_play_asset){role, value->text, is_usable ? key : NULL, is_usable ? file->size : 0, -1};
    all[performance->asset_count++] = &opened->asset;
    performance->assets = all;
    return opened;
}

static bl_opened_asset *open_path(bl_compiler *compiler, bl_play_role role, const bl_json_value *value,
                                  const char *noun, const bl_format *format) {
    return names_file(value)
               ? open_asset(compiler, role, value, bl_refer_to_path(compiler->reader, value, noun), format)
               : NULL;
}

void bl_compile_set(bl_compiler *compiler) {
    const bl_json_value *value = bl_json_member(compiler->performance->play->metadata.source, "environment");
    if (!names_file(value))
        return;
    const bl_listing *file = bl_refer_to_stem(compiler->reader, value, "set", set_extensions);
    const bl_opened_asset *set = open_asset(compiler, BL_PLAY_SET, value, file, NULL);
    compiler->performance->set = set ? &set->asset : NULL;
}

static bl_face face_of(const bl_rig *avatar) {
    for (int i = 0; i < avatar->expression_count; i++)
        if (avatar->expressions[i].bind_count && strcmp(avatar->expressions[i].name, "aa") == 0)
            return BL_FACE_VRM;
    for (int i = 0; i < avatar->morph_count; i++)
        if (bl_arkit_shape_find(avatar->morphs[i].name) >= 0)
            return BL_FACE_ARKIT;
    return avatar->expression_count ? BL_FACE_VRM : BL_FACE_NONE;
}

void bl_compile_actor(bl_compiler *compiler, bl_cast_member *member) {
    const bl_json_value *source = member->performer->actor->source;
    const bl_opened_asset *avatar =
        open_path(compiler, BL_PLAY_AVATAR, bl_json_member(source, "vrm"), "avatar", &bl_model_file_format);
    const bl_model_file *model = avatar ? avatar->content : NULL;
    member->avatar = model ? &model->rig : NULL;
    bl_check_conversion(compiler->reader, bl_json_member(source, "vrm"), model, -1);
    member->performer->avatar = avatar ? &avatar->asset : NULL;
    member->performer->face = member->avatar ? face_of(member->avatar) : BL_FACE_NONE;
    member->idle = bl_compile_clip(compiler, bl_json_member(source, "idleClip"));
}

/** Decodes a clip's keys only to see that they are sound. The variant is the clip's index. */
static const void *check_keys(bl_opening *opening) {
    static const bool sound = true;
    bl_arena scratch = {.allocator = opening->arena->allocator};
    const bl_model_file *source = bl_model_file_open(opening, opening->file->path);
    int animation = (int)strtol(opening->variant, NULL, 10);
    bool is_sound = source && bl_model_file_read_clip(opening, &scratch, source, animation, &source->rig);
    bl_arena_free(&scratch);
    bl_files_let_go(opening->files);
    return is_sound ? &sound : NULL;
}

static const bl_format keys_format = {"clip's keys", check_keys};

bl_clip_use bl_compile_clip(bl_compiler *compiler, const bl_json_value *value) {
    if (!names_file(value))
        return (bl_clip_use){0};
    bl_json *json = compiler->reader->json;
    const char *fragment;
    const bl_listing *file = bl_refer_to_fragment(compiler->reader, value, "clip", &fragment);
    const bl_opened_asset *opened = open_asset(compiler, BL_PLAY_CLIP, value, file, &bl_model_file_format);
    const bl_model_file *model = opened ? opened->content : NULL;
    int animation = model ? bl_model_file_find_clip(model, fragment) : 0;
    if (model && animation >= 0) {
        bl_check_conversion(compiler->reader, value, model, animation);
        if (bl_reader_open(compiler->reader, value, file, &keys_format,
                           bl_arena_print(compiler->arena, "%d", animation)))
            return (bl_clip_use){value, opened, animation, model->clips[animation].length};
    } else if (model && fragment && *fragment)
        bl_report(json, BL_WARNING, "unknown-clip", value, "\"%s\" has no clip \"%.80s\".%s", model->rig.path, fragment,
                  bl_suggest(json, BL_NAMES(model->clips, model->clip_count, name), fragment));
    else if (model)
        bl_report(json, BL_WARNING, "unknown-clip", value, "\"%s\" has no animation in it.", model->rig.path);
    /* The file may be there for its other clips, but this one is missing. */
    bl_opened_asset *lacking = model ? bl_arena_take(compiler->arena, 1, sizeof *lacking) : NULL;
    if (lacking)
        lacking->asset = (bl_play_asset){BL_PLAY_CLIP, value->text, .length = -1};
    return opened ? (bl_clip_use){value, lacking ? lacking : opened, 0, -1} : (bl_clip_use){0};
}

static const bl_mouth *list_mouth(bl_compiler *compiler, bl_opened_asset *opened) {
    bl_performance *performance = compiler->performance;
    const bl_speech *speech = opened ? opened->content : NULL;
    if (!speech || !speech->mouth.format)
        return NULL;
    const bl_mouth **all = opened->is_among_mouths ? NULL
                                                   : bl_arena_grow(compiler->arena, (void *)performance->mouths,
                                                                   performance->mouth_count, sizeof(bl_mouth *));
    if (all) {
        all[performance->mouth_count++] = &speech->mouth;
        performance->mouths = all;
        opened->is_among_mouths = true;
    }
    return &speech->mouth;
}

/** Whether the avatar has a shape that `mouth` moves. */
static bool can_show(const bl_rig *avatar, bl_face face, const bl_mouth *mouth) {
    const bl_play_track *track = face == BL_FACE_ARKIT ? &mouth->arkit : &mouth->vrm;
    for (int i = 0; i < track->width; i++) {
        const char *name = track->names[i];
        for (int j = 0; j < avatar->expression_count; j++)
            if (avatar->expressions[j].bind_count && strcmp(avatar->expressions[j].name, name) == 0)
                return true;
        for (int j = 0; j < avatar->morph_count; j++)
            if (face == BL_FACE_ARKIT ? bl_arkit_shape_find(avatar->morphs[j].name) == bl_arkit_shape_find(name)
                                      : strcmp(avatar->morphs[j].name, name) == 0)
                return true;
    }
    return !track->width;
}

/** Warns once for each actor, at its first line. */
static void check_mouth(bl_compiler *compiler, const bl_cue *cue) {
    bl_cast_member *member = &compiler->cast[cue->actor];
    if (!cue->mouth || !member->avatar || member->has_spoken)
        return;
    member->has_spoken = true;
    const bl_actor *actor = member->performer->actor;
    if (!can_show(member->avatar, member->performer->face, cue->mouth))
        bl_report(
            compiler->reader->json, BL_WARNING, "no-mouth", bl_field_place(actor->source, "vrm"),
            "\"%.80s\" speaks, but the mouth of \"%s\" can't move. It needs the VRM expression \"aa\" or the ARKit "
            "shape \"jawOpen\".",
            actor->id, member->avatar->path);
}

void bl_compile_line(bl_compiler *compiler, bl_planned_cue *line) {
    bl_cue *cue = &line->cue;
    const bl_play_event *event = cue->event;
    const bl_json_value *audio_value = event->audio ? bl_json_member(event->source, "audio") : NULL,
                        *lips_value = event->lip_sync ? bl_json_member(event->source, "lipSync") : NULL;
    bl_opened_asset *audio = open_path(compiler, BL_PLAY_AUDIO, audio_value, "audio", &bl_audio_format),
                    *lips = open_path(compiler, BL_PLAY_LIP_SYNC, lips_value, "lip-sync file", &bl_lip_sync_format);
    const bl_speech *sound = audio ? audio->content : NULL, *shapes = lips ? lips->content : NULL;
    if (sound) {
        audio->asset.length = sound->length;
        audio->asset.loudness = sound->mouth.format ? &sound->mouth.vrm : NULL;
    }
    if (sound && sound->promised > 0)
        bl_report(compiler->reader->json, BL_WARNING, "cut-short", audio_value,
                  "\"%s\" is cut short: it has %.2f s of the %.2f s that its header gives. Copy or export it again.",
                  audio->asset.path, sound->length, sound->promised);
    if (sound && sound->is_cut_short)
        bl_report(compiler->reader->json, BL_WARNING, "cut-short", audio_value,
                  "\"%s\" is cut short. Copy or export it again.", audio->asset.path);
    cue->text = event->text ? event->text : event->description;
    cue->audio = audio ? &audio->asset : NULL;
    cue->mouth = list_mouth(compiler, shapes ? lips : audio);
    cue->lacks_file = (audio && !sound) || (lips && !shapes);
    check_mouth(compiler, cue);
    if (event->duration >= 0)
        return;
    double length = sound && sound->length >= 0 ? sound->length : shapes ? shapes->length : -1;
    cue->duration = length < 0 ? BL_MISSING_LENGTH : fmax(length - cue->offset, 0);
    line->is_guess = cue->lacks_file && !compiler->reader->files;
    if (sound && sound->length < 0 && !shapes)
        bl_report(compiler->reader->json, BL_WARNING, "unknown-length", audio_value,
                  "This audio can't be measured, so the line lasts 1 s. Use WAV, Ogg, MP3 or FLAC, or give a "
                  "\"duration\" or a \"lipSync\".");
}

static void find_posture(bl_compiler *compiler, const bl_play_event *event, bl_play_weapon *held) {
    const bl_posture *named =
        bl_refer_to_posture(compiler->reader, bl_json_member(event->source, "posture"), held->weapon, held->path);
    held->posture = named ? named : held->weapon->default_posture;
}

static void find_node(bl_compiler *compiler, const bl_cue *cue, bl_play_weapon *held) {
    bl_json *json = compiler->reader->json;
    const bl_rig *avatar = compiler->cast[cue->actor].avatar;
    const char *point = held->posture->attachment_point;
    int joint = avatar && *point ? bl_rig_find_joint(avatar, point) : -1;
    if (joint >= 0)
        held->node = avatar->joints[joint].node;
    else if (avatar && *point)
        bl_report(json, BL_WARNING, "unknown-joint", bl_field_place(cue->event->source, "posture"),
                  "\"%s\" has no joint \"%.80s\" for the posture \"%.80s\", so the weapon hangs on its root.%s",
                  avatar->path, point, held->posture->id,
                  bl_suggest(json, BL_NAMES(avatar->joints, avatar->joint_count, name), point));
}

/** The weapon's own document is where a missing model is reported. */
static const bl_listing *find_model(bl_files *files, const bl_play_weapon *held) {
    const char *model = held->weapon->model;
    if (bl_text_is_blank(model))
        return NULL;
    const bl_listing *file = bl_files_by_stem(files, held->path, model, bl_model_extensions);
    return file ? file : bl_files_resolve(files, held->path, model, NULL);
}

void bl_compile_equip(bl_compiler *compiler, bl_cue *cue) {
    const bl_json_value *value = bl_json_member(cue->event->source, "weapon");
    bl_play_weapon *held = bl_arena_take(compiler->arena, 1, sizeof *held);
    cue->weapon = held;
    if (!held)
        return;
    *held = (bl_play_weapon){.node = -1, .slot = (bl_weapon_slot)bl_event_slot(cue->event)};
    if (!names_file(value))
        return;
    const bl_document *document = bl_refer_to_document(compiler->reader, value, &bl_weapons_kind);
    held->name = value->text;
    held->weapon = bl_document_weapon(document);
    const bl_listing *model = NULL;
    if (held->weapon) {
        held->path = bl_document_path(document);
        find_posture(compiler, cue->event, held);
        find_node(compiler, cue, held);
        model = find_model(compiler->reader->files, held);
    }
    held->model = model ? model->path : NULL;
    cue->lacks_file = !model;
    open_asset(compiler, BL_PLAY_WEAPON, value, model, NULL);
}
