#include "engines/web/editor/compiled_play.h"

#include "base/maths.h"
#include "kinds/plays/cues.h"
#include "kinds/plays/speech.h"

#include <math.h>

static const char *text_or_empty(const bl_json_value *value) {
    return bl_json_is(value, BL_JSON_STRING) ? value->text : "";
}

/** A `width` of 0 is that of the track's names. */
static bl_play_track read_track(bl_arena *arena, const bl_json_value *source, int width) {
    const bl_json_value *names = width ? NULL : bl_json_member(source, "names"), *keys = bl_json_member(source, "keys");
    width = width ? width : (int)fmin(bl_json_count(names), BL_MOST_TRACK_VALUES);
    const char **texts = bl_arena_take(arena, (size_t)bl_json_count(names), sizeof *texts);
    double *numbers = bl_arena_take(arena, (size_t)bl_json_count(keys), ((size_t)width + 1) * sizeof *numbers);
    if (arena->failed)
        return (bl_play_track){0};
    BL_JSON_EACH (name, names)
        texts[name->index] = text_or_empty(name);
    BL_JSON_EACH (key, keys)
        for (const bl_json_value *each = bl_json_first(key); each && (int)each->index <= width; each = each->next)
            numbers[key->index * ((size_t)width + 1) + each->index] = bl_json_as_number(each, 0);
    return (bl_play_track){numbers, bl_json_count(keys), width, texts};
}

static bl_play_track read_member(bl_arena *arena, const bl_json_value *object, const char *key, int width) {
    return read_track(arena, bl_json_member(object, key), width);
}

static const bl_play_asset *asset_at(bl_arena *arena, const char *path) {
    bl_play_asset *asset = bl_arena_take(arena, 1, sizeof *asset);
    if (asset)
        asset->path = path;
    return asset;
}

/** By the path of the file that each comes from. */
static bl_table read_mouths(bl_arena *arena, const bl_json_value *given, const bl_json_value *loudness) {
    bl_table by_path = {arena};
    bl_mouth *next = bl_arena_take(arena, (size_t)bl_json_count(given) + (size_t)bl_json_count(loudness), sizeof *next);
    BL_JSON_EACH (levels, next && bl_json_is(loudness, BL_JSON_OBJECT) ? loudness : NULL) {
        bl_play_track track = read_track(arena, levels, 1);
        *next = bl_mouth_from_loudness(arena, levels->key, &track, 1);
        bl_table_put(&by_path, levels->key, next++);
    }
    BL_JSON_EACH (mouth, next && bl_json_is(given, BL_JSON_OBJECT) ? given : NULL) {
        *next = (bl_mouth){.vrm = read_member(arena, mouth, "vrm", 0), .arkit = read_member(arena, mouth, "arkit", 0)};
        bl_table_put(&by_path, mouth->key, next++);
    }
    return by_path;
}

static void read_cue(bl_arena *arena, const bl_json_value *source, const bl_table *mouths, bl_performer *performer,
                     bl_cue *cue) {
    static const bl_play_weapon empty = {0}, held = {.name = ""};
    const char *action = bl_json_text(source, "action"), *mouth = bl_json_text(source, "mouth");
    *cue = (bl_cue){.start = bl_json_number(source, "start", 0),
                    .end = bl_json_number(source, "end", INFINITY),
                    .mouth = bl_table_get(mouths, mouth ? mouth : text_or_empty(bl_json_member(source, "audio"))),
                    .weapon = bl_json_given(source, "weapon") ? &held : &empty,
                    .offset = bl_json_number(source, "offset", 0)};
    if (bl_text_equal(action, "speak"))
        bl_cues_add(arena, &performer->lines, cue);
    for (bl_weapon_slot slot = 0; bl_text_equal(action, "equip") && slot < BL_SLOT_COUNT; slot++)
        if (bl_text_equal(bl_json_text(source, "slot"), bl_weapon_slot_name(slot)))
            bl_cues_add(arena, &performer->weapons[slot], cue);
}

/** The reply lists them layer by layer. */
static bl_play_span *read_spans(bl_arena *arena, const bl_json_value *list, int motion_count, bl_performer *performer) {
    static const char *const layers[] = {"BODY", "ROOT", "FACE"};
    bl_play_span *spans = bl_arena_take(arena, (size_t)bl_json_count(list), sizeof *spans);
    const bl_json_value *source = spans ? bl_json_first(list) : NULL;
    for (bl_play_layer layer = 0; layer < BL_LAYER_COUNT && source; layer++) {
        performer->layers[layer].items = &spans[source->index];
        for (; source && bl_text_equal(bl_json_text(source, "layer"), layers[layer]); source = source->next) {
            spans[source->index] =
                (bl_play_span){.name = text_or_empty(bl_json_member(source, "clip")),
                               .clip = asset_at(arena, bl_json_text(source, "path")),
                               .animation = (int)bl_clamp(bl_json_number(source, "animation", 0), -1, INT32_MAX),
                               .layer = layer,
                               .start = bl_json_number(source, "start", 0),
                               .end = bl_json_number(source, "end", INFINITY),
                               .from = bl_json_number(source, "from", 0),
                               .to = bl_json_number(source, "to", 0),
                               .loops = bl_json_is(bl_json_member(source, "loops"), BL_JSON_TRUE),
                               .motion = (int)bl_clamp(bl_json_number(source, "motion", -1), -1, motion_count - 1),
                               .weight = read_member(arena, source, "weight", 1)};
            performer->layers[layer].count++;
        }
    }
    return spans;
}

static bl_performer read_performer(bl_arena *arena, const bl_json_value *source, bl_actor *actor) {
    const bl_json_value *listed = bl_json_member(source, "expressions");
    bl_play_expression *expressions = bl_arena_take(arena, (size_t)bl_json_count(listed), sizeof *expressions);
    BL_JSON_EACH (each, expressions ? listed : NULL)
        expressions[each->index] =
            (bl_play_expression){read_member(arena, each, "vrm", 0), read_member(arena, each, "arkit", 0)};
    actor->id = text_or_empty(bl_json_member(source, "id"));
    return (bl_performer){actor,
                          asset_at(arena, bl_json_text(source, "avatar")),
                          bl_text_equal(bl_json_text(source, "face"), "arkit") ? BL_FACE_ARKIT : BL_FACE_VRM,
                          .position = read_member(arena, source, "position", 3),
                          .heading = read_member(arena, source, "heading", 1),
                          .expressions = expressions,
                          .expression_count = bl_json_count(listed)};
}

static void read_camera(bl_arena *arena, const bl_json_value *camera, bl_performance *performance) {
    bl_cue *first = camera ? bl_arena_take(arena, 1, sizeof *first) : NULL;
    if (!first)
        return;
    first->start = bl_json_number(camera, "start", 0);
    bl_cues_add(arena, &performance->shots, first);
    performance->camera_position = read_member(arena, camera, "position", 3);
    performance->camera_target = read_member(arena, camera, "target", 3);
    performance->camera_field_of_view = read_member(arena, camera, "fov", 1);
}

bl_compiled_play bl_compiled_play_read(bl_arena *arena, const bl_json_value *reply, const bl_json_value *loudness) {
    const bl_json_value *cast = bl_json_member(reply, "actors"), *cues = bl_json_member(reply, "cues"),
                        *moves = bl_json_member(reply, "motions");
    size_t count = (size_t)bl_json_count(cast);
    bl_actor *actors = bl_arena_take(arena, count, sizeof *actors);
    bl_performer *performers = bl_arena_take(arena, count, sizeof *performers);
    bl_play_track *motions = bl_arena_take(arena, (size_t)bl_json_count(moves), sizeof *motions);
    bl_compiled_play play = {{.performers = performers,
                              .performer_count = (int)count,
                              .motions = motions,
                              .motion_count = bl_json_count(moves)},
                             bl_arena_take(arena, (size_t)bl_json_count(cues), sizeof *play.cues),
                             bl_arena_take(arena, count, sizeof(bl_play_span *))};
    if (arena->failed)
        return play;
    bl_table by_id = {arena}, mouths = read_mouths(arena, bl_json_member(reply, "mouths"), loudness);
    BL_JSON_EACH (motion, moves)
        motions[motion->index] = read_track(arena, motion, 3);
    BL_JSON_EACH (source, cast) {
        bl_performer *performer = &performers[source->index];
        *performer = read_performer(arena, source, &actors[source->index]);
        play.spans[source->index] = read_spans(arena, bl_json_member(source, "clips"), bl_json_count(moves), performer);
        bl_table_put(&by_id, performer->actor->id, performer);
    }
    BL_JSON_EACH (source, cues) {
        const char *actor = bl_json_text(source, "actor");
        bl_performer *performer = actor ? bl_table_get(&by_id, actor) : NULL;
        if (performer)
            read_cue(arena, source, &mouths, performer, &play.cues[source->index]);
    }
    read_camera(arena, bl_json_given(reply, "camera"), &play.performance);
    return play;
}
