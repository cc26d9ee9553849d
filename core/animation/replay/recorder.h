/** Writes the text of a .recording file, a step to a line, from an animator that is being replayed. */
#ifndef BL_ANIMATION_REPLAY_RECORDER_H
#define BL_ANIMATION_REPLAY_RECORDER_H

#include "animation/replay/pose_digest.h"
#include "animation/replay/session.h"

/** A lack of memory shows in `out->failed`. */
typedef struct bl_recorder {
    bl_buffer *out;
    bl_arena arena;
    const bl_document **graphs;
    int graph_count;
    const bl_recording_notes *notes;
    bl_step_range steps;
    bl_pose_digest poses;

    /* What the steps so far leave behind. */
    double seconds;
    double *wanted;
    bl_reach reaches[BL_MOST_TARGETS];
    const bl_set *set;
    const bl_node *forced;
    bool is_reloaded;
    bool is_step_open;
    int repeats; /**< Of the open step. */
} bl_recorder;

/** `graph` is the path of the graph in its project, or "". `notes`, which may be NULL, outlive the recorder. It will
 * have about `steps`. */
void bl_recorder_start(bl_recorder *recorder, bl_buffer *out, bl_allocator allocator, const char *graph,
                       const bl_recording_notes *notes, int64_t steps);

/** Call it before the first step, and before each that follows a reload. `document` outlives the recorder. */
void bl_recorder_add_state(bl_recorder *recorder, const bl_animator *animator, const bl_document *document);

/** Updates `animator`, and adds that step. */
void bl_recorder_take_step(bl_recorder *recorder, bl_animator *animator, double seconds);

void bl_recorder_finish(bl_recorder *recorder);

/** Writes an item of `graphs`: the text, and what its logic takes from other files. */
void bl_recorder_write_graph(bl_buffer *out, const bl_document *document);

/** Writes an item of `weapons`, as from `step`. */
void bl_recorded_weapon_write(bl_buffer *out, const bl_recorded_weapon *held, double step);

#endif
