/* The questions that a recording answers. */
#include "kinds/recordings/recordings.h"

#include "animation/replay/recorder.h"
#include "animation/replay/what_if.h"
#include "animation/replay/why_not.h"
#include "base/limits.h"
#include "base/number.h"
#include "json/writer.h"

#include <string.h>

static bl_arena *scratch_of(const bl_call *call) {
    return call->request->json->arena;
}

static bl_cancel cancel_of(const bl_call *call) {
    return (bl_cancel){call->is_cancelled, call->context};
}

static int64_t step_parameter(const bl_call *call, const char *name, int64_t fallback) {
    const char *text = call->parameter(call->context, name);
    int64_t step = fallback;
    if (text && (!bl_integer_parse(text, &step) || step < 0))
        bl_fault(call->request, "out-of-range", NULL, "\"%s\" must be a step's number, not \"%.40s\".", name, text);
    return step;
}

/** True when the parameter is `other`, and false when it is `usual` or missing. */
static bool choice_parameter(const bl_call *call, const char *name, const char *usual, const char *other) {
    const char *text = call->parameter(call->context, name);
    if (text && strcmp(text, usual) != 0 && strcmp(text, other) != 0)
        bl_fault(call->request, "unknown-value", NULL, "\"%s\" must be \"%s\" or \"%s\", not \"%.40s\".", name, usual,
                 other, text);
    return bl_text_equal(text, other);
}

/** BL_DONE when the work can start. */
static bl_outcome admit(bl_call *call, bool needs_current) {
    const bl_recording *recording = bl_document_recording(call->document);
    if (call->request->json->error_count)
        return BL_REFUSED;
    if (needs_current && !recording->current) {
        call->failure = recording->no_current;
        return BL_NOT_FOUND;
    }
    call->failure = bl_recording_over_limit(recording, &call->request->limits, scratch_of(call));
    call->reply->limit = call->request->limits.reply;
    return call->failure ? BL_OVER_LIMIT : BL_DONE;
}

static bl_outcome finish(bl_call *call, bool is_cancelled) {
    call->reply->failed |= scratch_of(call)->failed;
    if (call->reply->full)
        call->failure = bl_arena_print(
            scratch_of(call), "The reply would be larger than the reply limit of %s (max-reply). Ask for less.",
            bl_size_describe(call->request->limits.reply).text);
    return is_cancelled ? BL_CANCELLED : call->reply->full ? BL_OVER_LIMIT : BL_DONE;
}

static bl_outcome finish_playing(bl_call *call, bl_replayer *player) {
    call->reply->failed |= player->failed;
    bl_replayer_free(player);
    return finish(call, player->is_cancelled);
}

static bl_replayer player_for(const bl_call *call) {
    return (bl_replayer){bl_document_recording(call->document), choice_parameter(call, "graph", "recorded", "current"),
                         .allocator = scratch_of(call)->allocator, cancel_of(call)};
}

static void open_reply(const bl_call *call) {
    const bl_recording *recording = bl_document_recording(call->document);
    bl_write_object(call->reply, NULL);
    bl_write_integer(call->reply, "first", recording->range.first);
    bl_write_integer(call->reply, "last", recording->range.last);
}

/** True when the recorded graphs name files that have moved, and the current graph gives the same frames. */
static bool poses_need_current(const bl_call *call, const bl_recording *recording) {
    bool lacks_files = false;
    for (int i = 0; i < recording->graph_count; i++)
        lacks_files |= recording->graphs[i].lacks_files;
    bl_what_if question = {recording, scratch_of(call), cancel_of(call)};
    if (!lacks_files || !recording->current)
        return false;
    bl_what_if_run(&question);
    return !question.sentence;
}

static void write_skeletons(bl_buffer *out, const bl_replayer *player) {
    const bl_recording *recording = player->recording;
    bl_write_array(out, "skeletons");
    for (int i = 0; i < recording->graph_count; i++) {
        bl_write_object(out, NULL);
        bl_skeleton_write(out, player->is_current ? bl_document_graph(recording->current) : recording->graphs[i].posed);
        bl_write_object_end(out);
    }
    bl_write_array_end(out);
}

static void write_weapons(bl_buffer *out, const bl_recording_notes *notes) {
    if (!notes->weapon_count)
        return;
    bl_write_array(out, "weapons");
    for (int i = 0; i < notes->weapon_count; i++)
        bl_recorded_weapon_write(out, &notes->weapons[i], notes->weapons[i].step);
    bl_write_array_end(out);
}

static void write_frame(bl_buffer *out, const bl_replayer *player) {
    bl_animator *animator = player->animator;
    const bl_frame *frame = bl_animator_frame(animator);
    out->failed |= !frame;
    if (!frame)
        return;
    bl_write_object(out, NULL);
    bl_frame_write(out, frame);
    bl_write_integer(out, "graph", player->graph);
    bl_write_set(out, animator);
    bl_write_optional_text(out, "forced", animator->forced ? animator->forced->path : NULL);
    if (player->has_poses)
        bl_pose_write(out, animator);
    bl_write_object_end(out);
}

bl_outcome bl_recording_get_frames(bl_call *call) {
    bl_replayer player = player_for(call);
    bl_buffer *out = call->reply;
    bl_step_range steps = {step_parameter(call, "first", 0), step_parameter(call, "last", INT64_MAX)};
    player.has_poses = choice_parameter(call, "pose", "false", "true");
    bl_outcome outcome = admit(call, player.is_current);
    if (outcome != BL_DONE)
        return outcome;
    open_reply(call);
    write_weapons(out, &player.recording->notes);
    if (player.has_poses) {
        player.is_current = player.is_current || poses_need_current(call, player.recording);
        write_skeletons(out, &player);
    }
    bl_write_array(out, "frames");
    while (!out->failed && bl_replayer_seek(&player, steps.first) && player.animator->updates <= steps.last) {
        bl_animator_update(player.animator, player.seconds);
        write_frame(out, &player);
    }
    bl_write_array_end(out);
    bl_write_object_end(out);
    return finish_playing(call, &player);
}

bl_outcome bl_recording_get_why_not(bl_call *call) {
    bl_replayer player = player_for(call);
    bl_step_range held = player.recording->range;
    int64_t step = step_parameter(call, "step", held.last);
    bl_outcome outcome = admit(call, player.is_current);
    if (outcome != BL_DONE)
        return outcome;
    bl_write_object(call->reply, NULL);
    if (held.last < held.first)
        call->failure = "This recording has no steps.";
    else if (step < held.first || step > held.last)
        call->failure =
            bl_arena_print(scratch_of(call), "Step %lld is not in this recording, which holds steps %lld to %lld.",
                           (long long)step, (long long)held.first, (long long)held.last);
    else if (bl_replayer_seek(&player, step))
        call->failure = bl_why_not(player.animator, player.seconds, call->parameter(call->context, "to"), call->reply,
                                   scratch_of(call));
    bl_write_object_end(call->reply);
    outcome = finish_playing(call, &player);
    return outcome == BL_DONE && call->failure ? BL_NOT_FOUND : outcome;
}

bl_outcome bl_recording_get_what_if(bl_call *call) {
    bl_what_if question = {bl_document_recording(call->document), scratch_of(call), cancel_of(call),
                           .out = call->reply};
    bl_outcome outcome = admit(call, true);
    if (outcome != BL_DONE)
        return outcome;
    open_reply(call);
    bl_write_text(call->reply, "graph", bl_document_path(question.recording->current));
    bl_what_if_run(&question);
    bl_write_object_end(call->reply);
    return finish(call, question.is_cancelled);
}

bl_outcome bl_recording_get_coverage(bl_call *call) {
    const bl_recording *recording = bl_document_recording(call->document);
    bl_coverage coverage = {recording->current, scratch_of(call)};
    bl_what_if question = {recording, scratch_of(call), cancel_of(call), &coverage};
    bl_outcome outcome = admit(call, true);
    if (outcome != BL_DONE)
        return outcome;
    bl_what_if_run(&question);
    bl_coverage_write(&coverage, call->reply);
    return finish(call, question.is_cancelled);
}

bl_outcome bl_recording_get_excerpt(bl_call *call) {
    bl_replayer player = player_for(call);
    bl_step_range steps = {step_parameter(call, "first", 0), step_parameter(call, "last", INT64_MAX)};
    bl_outcome outcome = admit(call, true);
    if (outcome != BL_DONE)
        return outcome;
    bl_buffer text = {.allocator = player.allocator};
    if (!bl_recording_write_excerpt(&player, steps, &text) && !player.failed)
        call->failure =
            bl_arena_print(scratch_of(call), "This recording holds only steps %lld to %lld.",
                           (long long)player.recording->range.first, (long long)player.recording->range.last);
    bl_write_object(call->reply, NULL);
    bl_write_text(call->reply, "text", bl_buffer_text(&text));
    bl_write_object_end(call->reply);
    call->reply->failed |= text.failed;
    bl_buffer_free(&text);
    outcome = finish_playing(call, &player);
    return outcome == BL_DONE && call->failure ? BL_NOT_FOUND : outcome;
}

bl_outcome bl_recording_put_accepted(bl_call *call) {
    bl_outcome outcome = admit(call, true);
    if (outcome != BL_DONE)
        return outcome;
    bl_recording_accept(bl_document_recording(call->document), call->reply);
    return finish(call, false);
}
