/* Cues become tracks: where each actor is, which clips it shows, and where the camera is. */
#include "import/bound_clips.h"
#include "kinds/plays/compiler.h"
#include "kinds/plays/layers.h"

#include <math.h>

/* Where a camera is until a cue says otherwise, and how high the head of an unknown avatar is. */
static const double FIRST_POSITION[3] = {0, 1.5, -5}, FIRST_TARGET[3] = {0, 1.5, 0}, HEAD_HEIGHT = 1.5;

typedef struct staging {
    bl_compiler *compiler;
    const bl_cast_member *member;
    bl_track_builder position, heading;
    bl_layer_builder layers[BL_LAYER_COUNT];
    bl_table checked; /**< The clips that were checked against the avatar, by what the play calls them. */
} staging;

/** Warns, where an actor first uses it, of a clip that would not play right on the avatar. */
static void check_fit(staging *s, const bl_clip_use *clip) {
    bl_reader *reader = s->compiler->reader;
    s->checked.arena = s->compiler->arena;
    if (clip->value && clip->length >= 0 && s->member->avatar && !bl_table_claim(&s->checked, clip->value->text, clip))
        bl_check_clip_fits(reader, clip->value, bl_files_at(reader->files, clip->file->asset.path), clip->animation,
                           s->member->avatar);
}

static bl_play_span span_of(const bl_clip_use *clip, bl_play_layer layer) {
    if (!clip->value)
        return (bl_play_span){.layer = layer, .motion = -1};
    return (bl_play_span){.name = clip->value->text,
                          .clip = &clip->file->asset,
                          .animation = clip->animation,
                          .layer = layer,
                          .end = clip->end,
                          .to = clip->length < 0 ? BL_MISSING_LENGTH : clip->length,
                          .motion = -1};
}

static void animate(staging *s, const bl_cue *cue) {
    const bl_planned_cue *planned = bl_plan_of(cue);
    bool has_root = planned->clips[BL_LAYER_ROOT].value != NULL, travels = has_root || cue->step;
    /* Fades must end in the order in which they start, so a step's is no longer than the step. */
    double fade = cue->step ? fmin(cue->step->blend / 1000, cue->duration) : BL_PLAY_FADE;
    for (bl_play_layer layer = 0; layer < BL_LAYER_COUNT; layer++) {
        const bl_clip_use *clip = &planned->clips[layer];
        if (!s->layers[layer].changes || (!clip->value && !cue->step))
            continue;
        check_fit(s, clip);
        bl_play_span span = span_of(clip, layer);
        span.cue = cue;
        span.start = cue->start;
        span.loops = cue->event && cue->event->loop;
        if (cue->step) {
            span.to = clip->length < 0 ? planned->to : fmin(planned->to, clip->length);
        }
        span.from = fmin(cue->step ? planned->from : cue->offset, span.to);
        if (clip->value && layer != BL_LAYER_FACE && (travels || span.loops))
            span.motion = bl_compile_motion(s->compiler, s->member, clip, travels ? BL_WHOLE_MOTION : BL_DRIFT_ALONE);
        if (travels && span.motion >= 0 && clip->length > 0 && layer == (has_root ? BL_LAYER_ROOT : BL_LAYER_BODY))
            bl_follow_motion(s->compiler, &span, fmin(span.end, s->compiler->performance->duration), &s->position,
                             &s->heading);
        bl_layer_show(&s->layers[layer], span, fade);
    }
}

/** Goes the shorter way round, and ends on the very number that the play gives. */
static void turn(staging *s, const bl_cue *cue) {
    double from, to = cue->event->heading;
    bl_track_hold(&s->heading, cue->start, &from);
    if (fabs(to - from) > 180)
        bl_track_add(&s->heading, cue->start + cue->duration, &(double){from + remainder(to - from, 360)});
    bl_track_add(&s->heading, cue->start + cue->duration, &to);
}

static bool start_layers(staging *s) {
    bl_cues cues = s->member->performer->cues;
    int changes[BL_LAYER_COUNT] = {0}, uses[BL_LAYER_COUNT] = {s->member->idle.value != NULL};
    check_fit(s, &s->member->idle);
    for (int i = 0; i < cues.count; i++) {
        const bl_clip_use *clips = bl_plan_of(cues.items[i])->clips;
        for (int layer = 0; clips && layer < BL_LAYER_COUNT; layer++) {
            uses[layer] += clips[layer].value != NULL;
            changes[layer] += clips[layer].value || cues.items[i]->step;
        }
    }
    for (bl_play_layer layer = 0; layer < BL_LAYER_COUNT; layer++) {
        bl_layer_builder *builder = &s->layers[layer];
        *builder = (bl_layer_builder){s->compiler->arena,
                                      span_of(layer == BL_LAYER_BODY ? &s->member->idle : &(bl_clip_use){0}, layer)};
        builder->idle.loops = true;
        if (uses[layer] && !bl_layer_start(builder, changes[layer]))
            return false;
    }
    return true;
}

void bl_compile_tracks(bl_compiler *compiler, const bl_cast_member *member) {
    bl_performer *performer = member->performer;
    staging s = {compiler, member, {compiler->arena, {.width = 3}}, {compiler->arena, {.width = 1}}};
    if (!start_layers(&s))
        return;
    bl_track_add(&s.position, 0, performer->actor->position.xyz);
    bl_track_add(&s.heading, 0, &performer->actor->rotation.xyz[1]);
    for (int i = 0; i < performer->cues.count && !compiler->arena->failed; i++) {
        const bl_cue *cue = performer->cues.items[i];
        if (cue->action == BL_ACTION_ANIMATE) {
            animate(&s, cue);
        } else if (cue->action == BL_ACTION_MOVE) {
            bl_track_steer(&s.position, cue->start, cue->duration, cue->event->to.xyz);
        } else if (cue->action == BL_ACTION_TURN) {
            turn(&s, cue);
        } else if (cue->action == BL_ACTION_STOP) {
            bl_track_hold(&s.position, cue->start, NULL);
            bl_track_hold(&s.heading, cue->start, NULL);
        }
    }
    performer->position = s.position.track;
    performer->heading = s.heading.track;
    for (int layer = 0; layer < BL_LAYER_COUNT; layer++)
        if (s.layers[layer].changes)
            performer->layers[layer] = bl_layer_finish(&s.layers[layer]);
}

static double head_height(const bl_rig *avatar) {
    int head = avatar ? avatar->humanoid[BL_HUMANOID_HEAD] : -1;
    return head >= 0 ? avatar->joints[head].world.m[13] : HEAD_HEIGHT;
}

/** Swings to the actor's head, and stays on it until the next shot. */
static void follow(bl_track_builder *target, const bl_cue *shot, const bl_cast_member *member) {
    const bl_play_track *path = &member->performer->position;
    double arrival = shot->start + shot->duration, height = head_height(member->avatar), head[3];
    bl_play_track_sample(path, arrival, head);
    head[1] += height;
    bl_track_steer(target, shot->start, shot->duration, head);
    for (int i = bl_track_count_until(path, arrival); i < path->key_count && arrival <= shot->end; i++) {
        const double *key = bl_track_key(path, i);
        arrival = key[0];
        bl_track_add(target, arrival, (double[]){key[1], key[2] + height, key[3]});
    }
}

/** With NULL for `to`, it stays where it then is. */
static void aim(bl_track_builder *track, const bl_cue *shot, const double *to, const double *first) {
    if (to || !track->track.key_count)
        bl_track_steer(track, shot->start, shot->duration, to ? to : first);
    else
        bl_track_hold(track, shot->start, NULL);
}

void bl_compile_camera(bl_compiler *compiler) {
    bl_performance *performance = compiler->performance;
    bl_track_builder position = {compiler->arena, {.width = 3}}, target = position,
                     field_of_view = {compiler->arena, {.width = 1}};
    for (int i = 0; i < performance->shots.count; i++) {
        bl_cue shot = *performance->shots.items[i];
        const bl_play_event *event = shot.event;
        /* The first shot has nowhere to glide from. */
        shot.duration = i ? shot.duration : 0;
        aim(&position, &shot, event->position.source ? event->position.xyz : NULL, FIRST_POSITION);
        if (!event->target.source && shot.actor >= 0)
            follow(&target, &shot, &compiler->cast[shot.actor]);
        else
            aim(&target, &shot, event->target.source ? event->target.xyz : NULL, FIRST_TARGET);
        bl_track_steer(&field_of_view, shot.start, shot.duration, &event->field_of_view);
    }
    performance->camera_position = position.track;
    performance->camera_target = target.track;
    performance->camera_field_of_view = field_of_view.track;
}
