/** A recording in memory. It carries the graphs that it ran, so it replays with no other file. */
#ifndef BL_ANIMATION_REPLAY_RECORDING_H
#define BL_ANIMATION_REPLAY_RECORDING_H

#include "animation/replay/pose_digest.h"
#include "animation/replay/session.h"
#include "animation/replay/snapshot.h"

typedef struct bl_recorded_graph {
    const bl_json_value *source;
    const char *text;
    const bl_json_value *lengths, *travels, *sub_graphs;

    const bl_graph *logic; /**< With no rig or clips, but with the lengths that those had. */
    const bl_graph *posed; /**< The same with the project's rig and clips, or else `logic`. */
    bool lacks_files;      /**< Some of those are no longer where it names them. */
} bl_recorded_graph;

typedef struct bl_recorded_state {
    const bl_json_value *source;
    int graph;
    bl_snapshot snapshot;
} bl_recorded_state;

/** What changed before an update, and how many updates followed with no change. */
typedef struct bl_recorded_step {
    const bl_json_value *source;
    double seconds; /**< Reading fills it in where the file leaves it out. */
    int count;
    const bl_json_value *inputs;
    const bl_json_value *set;
    const char *force;
    bl_saved_reach *reaches;
    int reach_count;
    const bl_json_value *reload_source;

    bl_recorded_state *reload; /**< May be NULL. */
} bl_recorded_step;

typedef struct bl_recording {
    const bl_json_value *source;
    const char *type;
    const char *schema_version;
    const char *graph_path;
    bl_recording_notes notes;
    bl_recorded_state start;
    bl_recorded_step *steps;
    int step_count;
    bl_recorded_graph *graphs;
    int graph_count;
    bl_recorded_poses poses;

    bl_step_range range;
    int most_nodes;             /**< Of any of its graphs, the current one included. */
    const bl_document *current; /**< Its graph as the project has it now; */
    const char *no_current;     /**< or, when that is NULL, a sentence that says why. */
} bl_recording;

#endif
