#include "animation/replay/player.h"

#include "animation/replay/recorder.h"
#include "json/writer.h"

#include <stdio.h>

enum { STEPS_BETWEEN_CHECKS = 64 };

static bool use_state(bl_replayer *player, const bl_recorded_state *state) {
    const bl_recorded_graph *graph = &player->recording->graphs[state->graph];
    bl_animator *old = player->animator;
    player->graph = state->graph;
    player->animator =
        bl_snapshot_start(&state->snapshot, player->has_poses ? graph->posed : graph->logic,
                          &(bl_animator_options){.allocator = player->allocator, .logic_only = !player->has_poses});
    /* Steps are numbered by their place in the file, whatever an edited snapshot says. */
    if (old && player->animator)
        player->animator->updates = old->updates;
    bl_animator_destroy(old);
    player->failed = !player->animator;
    return !player->failed;
}

/** Makes the animator, in the state before the first step. */
static bool make_animator(bl_replayer *player) {
    const bl_recording *recording = player->recording;
    if (use_state(player, &recording->start) && player->is_current)
        player->failed = !bl_animator_reload(player->animator, bl_graph_in(recording->current));
    return !player->failed;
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
    BL_JSON_EACH (value, step->inputs)
        if (!value->repeated)
            bl_animator_set(animator, value->key, value->type == BL_JSON_TRUE ? 1 : value->number);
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

static void open_operation(bl_buffer *patch, const char *op, const char *pointer) {
    bl_write_object(patch, NULL);
    bl_write_text(patch, "op", op);
    bl_write_text(patch, "path", pointer);
}

/** Removes reloads and follows renamed states. Recorded inputs stay, even those that the graph no longer has. */
static void accept_steps(const bl_recording *recording, bl_buffer *patch) {
    int graph = recording->start.graph;
    for (int i = 0; i < recording->step_count; i++) {
        const bl_recorded_step *step = &recording->steps[i];
        char pointer[48];
        graph = step->reload ? step->reload->graph : graph;
        if (step->reload) {
            snprintf(pointer, sizeof pointer, "/steps/%d/reload", i);
            open_operation(patch, "remove", pointer);
            bl_write_object_end(patch);
        }
        const bl_node *forced =
            step->force ? state_for(recording, graph, step->force, bl_graph_in(recording->current)) : NULL;
        if (forced && !bl_text_equal(forced->path, step->force)) {
            snprintf(pointer, sizeof pointer, "/steps/%d/force", i);
            open_operation(patch, "replace", pointer);
            bl_write_text(patch, "value", forced->path);
            bl_write_object_end(patch);
        }
    }
}

void bl_recording_accept(const bl_recording *recording, bl_buffer *patch) {
    bl_replayer player = {recording, .is_current = true, .allocator = patch->allocator};
    if (make_animator(&player)) {
        bl_write_array(patch, NULL);
        open_operation(patch, "replace", "/start");
        bl_write_object(patch, "value");
        bl_write_integer(patch, "graph", 0);
        bl_snapshot_write(patch, "snapshot", player.animator);
        bl_write_object_end(patch);
        bl_write_object_end(patch);
        accept_steps(recording, patch);
        open_operation(patch, "replace", "/graphs");
        bl_write_array(patch, "value");
        bl_recorder_write_graph(patch, recording->current);
        bl_write_array_end(patch);
        bl_write_object_end(patch);
        bl_write_array_end(patch);
    }
    patch->failed |= player.failed;
    bl_replayer_free(&player);
}
