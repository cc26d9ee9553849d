/* A compiled play's state at a time, and the poses of its actors. */
#include "engines/web/editor/compiled_play.h"
#include "engines/web/editor/editor.h"
#include "json/writer.h"

#include <backlot/actor_pose.h>

#include <string.h>

typedef struct timeline {
    bl_arena arena;
    bl_compiled_play play;
    int holders; /**< Its handle, and its posers. */
} timeline;

static void release_timeline(void *object) {
    timeline *held = object;
    if (--held->holders > 0)
        return;
    bl_arena_free(&held->arena);
    bl_free(NULL, held);
}

static const bl_flat_type timeline_type = {"timeline", release_timeline};

/** Takes the arguments of bl_compiled_play_read() as JSON. */
BL_FLAT bl_handle bl_page_create_timeline(bl_flat *flat, const char *reply, const char *loudness) {
    timeline *made = bl_allocate(NULL, 1, sizeof *made);
    if (!made)
        return bl_flat_lack_memory(flat);
    made->holders = 1;
    bl_arena *arena = &made->arena;
    bl_json cues = {.arena = arena}, levels = {.arena = arena};
    bool is_read = bl_page_read_json(flat, &cues, bl_arena_print(arena, "%s", reply)) &&
                   bl_page_read_json(flat, &levels, bl_arena_print(arena, "%s", loudness));
    if (is_read)
        made->play = bl_compiled_play_read(arena, cues.root, levels.root);
    if (is_read && !arena->failed)
        return bl_flat_add(flat, &timeline_type, made);
    release_timeline(made);
    return is_read ? bl_flat_lack_memory(flat) : bl_flat_failure(flat);
}

static void write_weights(bl_buffer *out, const char *key, const bl_face_weight *weights, int count) {
    bl_write_object(out, key);
    for (int i = 0; i < count; i++)
        bl_write_number(out, weights[i].name, weights[i].weight);
    bl_write_object_end(out);
}

static void write_faces(bl_buffer *out, bl_arena *scratch, const bl_performer *performer, double time) {
    int room = BL_MOST_TRACK_VALUES + performer->expression_count;
    bl_face_weight *weights = bl_arena_take(scratch, (size_t)room, sizeof *weights);
    if (!weights)
        return;
    bl_write_object(out, "face");
    write_weights(out, "vrm", weights, bl_performer_face(performer, time, BL_FACE_VRM, weights, room));
    write_weights(out, "arkit", weights, bl_performer_face(performer, time, BL_FACE_ARKIT, weights, room));
    bl_write_object_end(out);
}

static void write_clips(bl_buffer *out, bl_arena *scratch, const bl_compiled_play *play, int actor, double time) {
    const bl_performer *performer = &play->performance.performers[actor];
    int count = bl_performer_clips(performer, time, NULL, 0);
    bl_shown_clip *clips = bl_arena_take(scratch, (size_t)count, sizeof *clips);
    if (!clips)
        return;
    bl_performer_clips(performer, time, clips, count);
    bl_write_array(out, "clips");
    for (const bl_shown_clip *clip = clips; clip < clips + count; clip++) {
        bl_write_object(out, NULL);
        bl_write_integer(out, "span", clip->span - play->spans[actor]);
        bl_write_number(out, "time", clip->time);
        bl_write_number(out, "weight", clip->weight);
        if (clip->span->motion >= 0) {
            double motion[3];
            bl_play_track_sample(&play->performance.motions[clip->span->motion], clip->time, motion);
            bl_write_numbers(out, "motion", motion, 3);
        }
        bl_write_object_end(out);
    }
    bl_write_array_end(out);
}

/** Replies with `{position, heading, clips, face, line, weapons}`, in which spans and cues are indices. */
BL_FLAT int bl_page_actor_at(bl_flat *flat, bl_handle handle, int actor, double time) {
    const timeline *found = bl_flat_get(flat, &timeline_type, handle);
    if (!found)
        return bl_flat_failure(flat);
    const bl_compiled_play *play = &found->play;
    if (actor < 0 || actor >= play->performance.performer_count)
        return bl_flat_fail(flat, BL_STATUS_NOT_FOUND, "The play has no such actor.");
    const bl_performer *performer = &play->performance.performers[actor];
    bl_performer_state state = bl_performer_at(performer, time);
    bl_arena scratch = {0};
    bl_buffer *out = bl_flat_start_reply(flat);
    bl_write_object(out, NULL);
    bl_write_numbers(out, "position", state.position, 3);
    bl_write_number(out, "heading", state.heading);
    write_clips(out, &scratch, play, actor, time);
    write_faces(out, &scratch, performer, time);
    bl_write_integer(out, "line", state.line ? state.line - play->cues : -1);
    bl_write_array(out, "weapons");
    for (int slot = 0; slot < BL_SLOT_COUNT; slot++)
        if (state.weapons[slot])
            bl_write_integer(out, NULL, state.weapons[slot] - play->cues);
    bl_write_array_end(out);
    bl_write_object_end(out);
    out->failed |= scratch.failed;
    bl_arena_free(&scratch);
    return bl_flat_end_reply(flat);
}

/** Replies with the camera's position, its target and its field of view as seven doubles; before the first shot, none.
 */
BL_FLAT int bl_page_shot_at(bl_flat *flat, bl_handle handle, double time) {
    const timeline *found = bl_flat_get(flat, &timeline_type, handle);
    if (!found)
        return bl_flat_failure(flat);
    bl_play_camera camera;
    bl_buffer *out = bl_flat_start_reply(flat);
    if (bl_performance_camera(&found->play.performance, time, &camera)) {
        bl_buffer_append(out, camera.position, sizeof camera.position);
        bl_buffer_append(out, camera.target, sizeof camera.target);
        bl_buffer_append(out, &camera.field_of_view, sizeof camera.field_of_view);
    }
    return bl_flat_end_reply(flat);
}

typedef struct poser {
    bl_actor_poser *actor;
    timeline *timeline;
} poser;

static void destroy_poser(void *object) {
    poser *held = object;
    bl_actor_poser_destroy(held->actor);
    release_timeline(held->timeline);
    bl_free(NULL, held);
}

static const bl_flat_type poser_type = {"poser", destroy_poser};

/** `similar` is another poser, or 0. Replies with a list of its notices. */
BL_FLAT bl_handle bl_page_create_poser(bl_flat *flat, bl_handle timeline_handle, bl_handle library_handle, int actor,
                                       bl_handle similar) {
    timeline *found = bl_flat_get(flat, &timeline_type, timeline_handle);
    const bl_library *library = found ? bl_flat_library(flat, library_handle) : NULL;
    if (!library)
        return bl_flat_failure(flat);
    const poser *other = similar ? bl_flat_get(flat, &poser_type, similar) : NULL;
    poser *made = bl_allocate(NULL, 1, sizeof *made);
    if (!made)
        return bl_flat_lack_memory(flat);
    bl_error error;
    bl_actor_poser_options options = {other ? other->actor : NULL, BL_PAGE_LIMITS, .error = &error};
    *made = (poser){bl_actor_poser_create(library, &found->play.performance, actor, &options), found};
    found->holders++;
    if (!made->actor) {
        destroy_poser(made);
        return bl_flat_fail_with(flat, &error);
    }
    bl_buffer *out = bl_flat_start_reply(flat);
    bl_write_array(out, NULL);
    for (int i = 0; bl_actor_poser_notice(made->actor, i); i++)
        bl_write_text(out, NULL, bl_actor_poser_notice(made->actor, i));
    bl_write_array_end(out);
    return bl_flat_add(flat, &poser_type, made);
}

/** `face` is an object of weights by name. Returns NULL with the failure set. */
static bl_face_weight *read_face(bl_flat *flat, bl_arena *arena, const char *face, int *count) {
    bl_json json = {.arena = arena};
    if (!bl_page_read_json(flat, &json, face))
        return NULL;
    *count = bl_json_count(json.root);
    bl_face_weight *shapes = bl_arena_take(arena, (size_t)*count + 1, sizeof *shapes);
    BL_JSON_EACH (shape, shapes ? json.root : NULL)
        shapes[shape->index] = (bl_face_weight){shape->key ? shape->key : "", bl_json_as_number(shape, 0)};
    if (!shapes)
        bl_flat_lack_memory(flat);
    return shapes;
}

/**
 * Replies with floats: ten for each joint, then one for each morph. Returns the number of joints. `face`, which may be
 * NULL, is an object of ARKit weights to show in place of the play's.
 */
BL_FLAT int bl_page_pose_at(bl_flat *flat, bl_handle handle, double time, const char *face) {
    const poser *found = bl_flat_get(flat, &poser_type, handle);
    if (!found)
        return bl_flat_failure(flat);
    const bl_actor_pose *pose = bl_actor_poser_at(found->actor, time);
    bl_arena scratch = {0};
    int count;
    const bl_face_weight *shapes = face ? read_face(flat, &scratch, face, &count) : NULL;
    if (shapes)
        bl_actor_poser_show_face(found->actor, shapes, count);
    bl_arena_free(&scratch);
    if (face && !shapes)
        return bl_flat_failure(flat);
    bl_buffer *out = bl_flat_start_reply(flat);
    bl_buffer_append(out, pose->local, (size_t)pose->joint_count * sizeof *pose->local);
    bl_buffer_append(out, pose->morph_weights, (size_t)pose->morph_count * sizeof *pose->morph_weights);
    return out->failed ? bl_flat_lack_memory(flat) : pose->joint_count;
}

/** Replies with the VRM expressions that look like an object of ARKit weights. */
BL_FLAT int bl_page_expressions_of(bl_flat *flat, const char *face) {
    bl_arena scratch = {0};
    int count;
    bl_face_weight *shapes = read_face(flat, &scratch, face, &count), expressions[BL_ARKIT_EXPRESSION_COUNT];
    if (shapes) {
        bl_face_from_arkit(shapes, count, expressions);
        write_weights(bl_flat_start_reply(flat), NULL, expressions, BL_ARKIT_EXPRESSION_COUNT);
    }
    bl_arena_free(&scratch);
    return shapes ? bl_flat_end_reply(flat) : bl_flat_failure(flat);
}
