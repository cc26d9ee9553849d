#include "animation/replay/player.h"

#include "animation/replay/recorder.h"
#include "json/writer.h"

#include <stdio.h>

enum { STEPS_BETWEEN_CHECKS = 64 };

static bool use_state(bl_replayer *player, const bl_recorded_state *state) {
    const bl_recorded_graph *graph = &player->recording->graphs[state->graph];
    bl_animator *old = player->animator;
    bool is_posed = player->has_poses && !player->is_current && !player->poses_only_current;
    player->graph = state->graph;
    player->animator =
        bl_snapshot_start(&state->snapshot, is_posed ? graph->posed : graph->logic,
                          &(bl_animator_options){.allocator = player->allocator, .logic_only = !player->has_poses});
    /* Steps are numbered by their place in the file, whatever an edited snapshot says. */
    if (old && player->animator)
        player->animator->updates = old->updates;
    if (player->animator)
        player->animator->has_first_rules = !player->has_todays_rules && bl_snapshot_has_first_rules(&state->snapshot);
    bl_animator_destroy(old);
    player->failed = !player->animator;
    return !player->failed;
}

/** Makes the animator, in the state before the first step. */
static bool make_animator(bl_replayer *player) {
    const bl_recording *recording = player->recording;
    const bl_snapshot *start = &recording->start.snapshot;
    if (!use_state(player, &recording->start) || !player->is_current)
        return !player->failed;
    player->failed = !bl_animator_reload(player->animator, bl_graph_in(recording->current));
    if (player->failed)
        return false;
    /* The recorded graph has no rig, so it could not take what only the pose depends on. */
    bl_use_saved_reaches(player->animator, start->reaches, start->reach_count);
    bl_saved_pose_use(player->animator, &start->pose);
    return true;
}

/** What the current graph calls an input that a step sets while `graph` of the recording runs. */
static const char *name_now(const bl_recording *recording, int graph, const char *name) {
    const bl_graph *recorded = recording->graphs[graph].logic;
    int input = bl_graph_find_input(recorded, name);
    return input < 0 ? name : bl_input_name_now(recorded, input);
}

static const bl_node *state_for(const bl_recording *recording, int graph, const char *path, const bl_graph *now) {
    const bl_node *node = bl_graph_follow_node(recording->graphs[graph].logic, path, now);
    return node ? node : bl_graph_find_node(now, path, NULL);
}

static bool apply(bl_replayer *player, const bl_recorded_step *step) {
    if (step->reload && !player->is_current && !use_state(player, step->reload))
        return false;
    bl_animator *animator = player->animator;
    if (step->reload) {
        player->graph = step->reload->graph;
        animator->forced = NULL;
    }
    BL_JSON_EACH (value, step->inputs) {
        const char *name = player->is_current ? name_now(player->recording, player->graph, value->key) : value->key;
        if (!value->repeated && !bl_animator_set(animator, name, value->type == BL_JSON_TRUE ? 1 : value->number))
            player->lost_input = name;
    }
    if (step->set)
        bl_use_saved_set(animator, step->set);
    if (step->force)
        animator->forced = state_for(player->recording, player->graph, step->force, animator->graph);
    bl_use_saved_reaches(animator, step->reaches, step->reach_count);
    player->seconds = step->seconds;
    player->repeats_left = step->count - 1;
    return true;
}

bool bl_replayer_read(bl_replayer *player) {
    const bl_recording *recording = player->recording;
    if (player->failed || (!player->animator && !make_animator(player)))
        return false;
    if (player->cancel.is_asked && player->animator->updates % STEPS_BETWEEN_CHECKS == 0)
        player->is_cancelled |= player->cancel.is_asked(player->cancel.context);
    if (player->is_cancelled)
        return false;
    player->lost_input = NULL;
    if (player->repeats_left == 0)
        return player->next_step < recording->step_count && apply(player, &recording->steps[player->next_step++]);
    player->repeats_left--;
    return true;
}

bool bl_replayer_seek(bl_replayer *player, int64_t step) {
    while (bl_replayer_read(player)) {
        if (player->animator->updates >= step)
            return true;
        bl_animator_update(player->animator, player->seconds);
    }
    return false;
}

void bl_replayer_free(bl_replayer *player) {
    bl_animator_destroy(player->animator);
    player->animator = NULL;
}

/**
 * Gives a step's inputs their new names, and drops those that the graph has lost. A recording that was written by
 * hand, on a graph with no inputs, keeps them all, so that a misspelled one goes on failing.
 */
static void accept_inputs(const bl_recording *recording, int graph, int step, bl_buffer *patch) {
    const bl_graph *now = bl_graph_in(recording->current);
    const bl_json_value *inputs = recording->steps[step].inputs;
    bool has_changed = false;
    BL_JSON_EACH (value, inputs)
        has_changed |= bl_graph_find_input(now, value->key) < 0;
    if (!has_changed || !recording->graphs[graph].logic->input_count)
        return;
    char pointer[48];
    snprintf(pointer, sizeof pointer, "/steps/%d/inputs", step);
    bl_write_operation(patch, "replace", pointer);
    bl_write_object(patch, "value");
    BL_JSON_EACH (value, inputs) {
        const char *name = name_now(recording, graph, value->key);
        if (value->repeated || bl_graph_find_input(now, name) < 0)
            continue;
        if (value->type == BL_JSON_NUMBER)
            bl_write_exact(patch, name, value->number);
        else
            bl_write_flag(patch, name, value->type == BL_JSON_TRUE);
    }
    bl_write_object_end(patch);
    bl_write_object_end(patch);
}

/** `player` has not yet taken a step. */
static void accept_poses(bl_replayer *player, bl_buffer *patch) {
    const bl_recording *recording = player->recording;
    bl_arena arena = {.allocator = player->allocator};
    bl_pose_digest digest = {&arena, bl_pose_span_for(recording->range.last - recording->range.first + 1)};
    while (player->animator->graph->skeleton && bl_replayer_read(player)) {
        bl_animator_update(player->animator, player->seconds);
        bl_pose_digest_add(&digest, player->animator);
    }
    if (digest.steps || recording->poses.source) {
        bl_write_operation(patch, digest.steps ? "add" : "remove", "/poses");
        if (digest.steps)
            bl_pose_digest_write(patch, "value", &digest, player->animator->graph);
        bl_write_object_end(patch);
    }
    patch->failed |= arena.failed;
    bl_arena_free(&arena);
}

/** Removes reloads, and follows renamed inputs and states. */
static void accept_steps(const bl_recording *recording, bl_buffer *patch) {
    int graph = recording->start.graph;
    for (int i = 0; i < recording->step_count; i++) {
        const bl_recorded_step *step = &recording->steps[i];
        char pointer[48];
        graph = step->reload ? step->reload->graph : graph;
        if (step->reload) {
            snprintf(pointer, sizeof pointer, "/steps/%d/reload", i);
            bl_write_operation(patch, "remove", pointer);
            bl_write_object_end(patch);
        }
        accept_inputs(recording, graph, i, patch);
        const bl_node *forced =
            step->force ? state_for(recording, graph, step->force, bl_graph_in(recording->current)) : NULL;
        if (forced && !bl_text_equal(forced->path, step->force)) {
            snprintf(pointer, sizeof pointer, "/steps/%d/force", i);
            bl_write_operation(patch, "replace", pointer);
            bl_write_text(patch, "value", forced->path);
            bl_write_object_end(patch);
        }
    }
}

void bl_recording_accept(const bl_recording *recording, bl_buffer *patch) {
    bl_replayer player = {recording, .is_current = true, .has_poses = true, .allocator = patch->allocator};
    if (make_animator(&player)) {
        bl_write_array(patch, NULL);
        bl_write_operation(patch, "replace", "/start");
        bl_write_object(patch, "value");
        bl_write_integer(patch, "graph", 0);
        bl_snapshot_write(patch, "snapshot", player.animator);
        bl_write_object_end(patch);
        bl_write_object_end(patch);
        bl_write_operation(patch, "add", "/schemaVersion");
        bl_write_text(patch, "value", "1.1");
        bl_write_object_end(patch);
        accept_steps(recording, patch);
        accept_poses(&player, patch);
        bl_write_operation(patch, "replace", "/graphs");
        bl_write_array(patch, "value");
        bl_recorder_write_graph(patch, recording->current);
        bl_write_array_end(patch);
        bl_write_object_end(patch);
        bl_write_array_end(patch);
    }
    patch->failed |= player.failed;
    bl_replayer_free(&player);
}
