/* What a compiled play shows at one time. */
#include "kinds/plays/track.h"

#include <math.h>
#include <string.h>

const bl_cue *bl_cues_current(bl_cues cues, double time) {
    int started = 0;
    for (int high = cues.count; started < high;) {
        int middle = started + (high - started) / 2;
        if (cues.items[middle]->start <= time)
            started = middle + 1;
        else
            high = middle;
    }
    return started && time < cues.items[started - 1]->end ? cues.items[started - 1] : NULL;
}

bl_performer_state bl_performer_at(const bl_performer *performer, double time) {
    time = fmax(time, 0);
    bl_performer_state state = {.line = bl_cues_current(performer->lines, time)};
    bl_play_track_sample(&performer->position, time, state.position);
    bl_play_track_sample(&performer->heading, time, &state.heading);
    for (int slot = 0; slot < BL_SLOT_COUNT; slot++) {
        const bl_cue *cue = bl_cues_current(performer->weapons[slot], time);
        state.weapons[slot] = cue && cue->weapon->name ? cue : NULL;
    }
    return state;
}

/** The spans of a layer end in the order in which they start. */
static int count_ended(bl_play_spans spans, double time) {
    int ended = 0;
    for (int high = spans.count; ended < high;) {
        int middle = ended + (high - ended) / 2;
        if (spans.items[middle].end <= time)
            ended = middle + 1;
        else
            high = middle;
    }
    return ended;
}

static bl_shown_clip show(const bl_play_span *span, double time) {
    double length = span->to - span->from, played = time - span->start;
    bl_shown_clip shown = {span,
                           span->from + (span->loops && length > 0 ? fmod(played, length) : fmin(played, length))};
    bl_play_track_sample(&span->weight, time, &shown.weight);
    return shown;
}

int bl_performer_clips(const bl_performer *performer, double time, bl_shown_clip *clips, int room) {
    time = fmax(time, 0);
    int count = 0;
    for (const bl_play_spans *layer = performer->layers; layer < performer->layers + BL_LAYER_COUNT; layer++)
        for (int i = count_ended(*layer, time); i < layer->count && layer->items[i].start <= time; i++, count++)
            if (count < room)
                clips[count] = show(&layer->items[i], time);
    return count;
}

static int add_weights(const bl_play_track *track, double time, bl_face_weight *weights, int count, int room) {
    double values[BL_MOST_TRACK_VALUES];
    bl_play_track_sample(track, time, values);
    for (int i = 0; i < track->width; i++) {
        if (values[i] <= 0)
            continue;
        int at = 0;
        while (at < count && strcmp(weights[at].name, track->names[i]) != 0)
            at++;
        if (at == count && count < room)
            weights[count++] = (bl_face_weight){track->names[i]};
        if (at < count)
            weights[at].weight = fmin(weights[at].weight + values[i], 1);
    }
    return count;
}

int bl_performer_face(const bl_performer *performer, double time, bl_face face, bl_face_weight *weights, int room) {
    time = fmax(time, 0);
    const bl_cue *line = bl_cues_current(performer->lines, time);
    bool is_vrm = face == BL_FACE_VRM;
    int count = 0;
    if (face == BL_FACE_NONE)
        return 0;
    if (line && line->mouth)
        count = add_weights(is_vrm ? &line->mouth->vrm : &line->mouth->arkit, time - line->start + line->offset,
                            weights, count, room);
    for (int i = 0; i < performer->expression_count; i++) {
        const bl_play_expression *expression = &performer->expressions[i];
        count = add_weights(is_vrm ? &expression->vrm : &expression->arkit, time, weights, count, room);
    }
    return count;
}

bool bl_performance_camera(const bl_performance *performance, double time, bl_play_camera *camera) {
    time = fmax(time, 0);
    if (!performance->shots.count || time < performance->shots.items[0]->start)
        return false;
    bl_play_track_sample(&performance->camera_position, time, camera->position);
    bl_play_track_sample(&performance->camera_target, time, camera->target);
    bl_play_track_sample(&performance->camera_field_of_view, time, &camera->field_of_view);
    return true;
}
