/** Replays a recording, as it was or against its graph as the project has it now. */
#ifndef BL_ANIMATION_REPLAY_PLAYER_H
#define BL_ANIMATION_REPLAY_PLAYER_H

#include "animation/replay/recording.h"

/** Long work asks this now and then. All zero means never. */
typedef struct bl_cancel {
    bool (*is_asked)(void *context);
    void *context;
} bl_cancel;

/** Start from all zero, with the first part set. */
typedef struct bl_replayer {
    const bl_recording *recording;
    bool is_current; /**< It runs `recording->current` throughout, from the recorded start. */
    bool has_poses;
    bl_allocator allocator;
    bl_cancel cancel;
    bool poses_only_current; /**< The recorded graphs run with no rig, even with `has_poses`. */
    bool has_todays_rules;   /**< Even for a recording that an earlier version made. */

    bl_animator *animator;
    int graph; /**< Of the recording's graphs, the one that ran at this step. */
    double seconds;
    bool failed; /**< For lack of memory. */
    bool is_cancelled;
    /** An input that this step sets and the graph lacks, under any name; or NULL. */
    const char *lost_input;
    int next_step;
    int repeats_left;
} bl_replayer;

/** Gets the animator ready for the next step, which the caller then takes by `seconds`. False at the end. */
bool bl_replayer_read(bl_replayer *player);

/** Reads and takes steps until the animator is ready for `step`. False when there is none. */
bool bl_replayer_seek(bl_replayer *player, int64_t step);

void bl_replayer_free(bl_replayer *player);

/** Writes the JSON Patch after which the recording, which has a current graph, expects what that graph does. */
void bl_recording_accept(const bl_recording *recording, bl_buffer *patch);

#endif
