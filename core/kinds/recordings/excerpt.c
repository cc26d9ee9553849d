/* Some of a recording's steps, as a test of its graph. */
#include "kinds/recordings/recordings.h"

#include "animation/replay/recorder.h"

/** From here on the player runs the project's graph, and no recorded reload. */
static void go_over_to_current(bl_replayer *player) {
    const bl_graph *before = player->animator->graph, *now = bl_graph_in(player->recording->current);
    const bl_node *forced = player->animator->forced;
    player->is_current = true;
    player->failed = !bl_animator_reload(player->animator, now);
    if (!player->failed)
        player->animator->forced = forced ? bl_graph_follow_node(before, forced->path, now) : NULL;
}

bool bl_recording_write_excerpt(bl_replayer *player, bl_step_range steps, bl_buffer *out) {
    const bl_recording *recording = player->recording;
    player->poses_only_current = player->has_poses = true;
    if (!bl_replayer_seek(player, steps.first) || player->animator->updates > steps.last)
        return false;
    if (!player->is_current)
        go_over_to_current(player);
    if (player->failed)
        return false;
    bl_recorder recorder;
    bl_recorder_start(&recorder, out, player->allocator, bl_document_path(recording->current), &recording->notes,
                      (steps.last < recording->range.last ? steps.last : recording->range.last) -
                          player->animator->updates + 1);
    bl_recorder_add_state(&recorder, player->animator, recording->current);
    do {
        bl_recorder_take_step(&recorder, player->animator, player->seconds);
    } while (!out->failed && player->animator->updates <= steps.last && bl_replayer_read(player));
    bl_recorder_finish(&recorder);
    return true;
}
