/** An animator's state as JSON, keyed by node. */
#ifndef BL_ANIMATION_REPLAY_SNAPSHOT_H
#define BL_ANIMATION_REPLAY_SNAPSHOT_H

#include "animation/replay/saved_pose.h"

#include <backlot/snapshot.h>

typedef struct bl_saved_input {
    const bl_json_value *source;
    double value, wanted, wait;
} bl_saved_input;

typedef struct bl_saved_clip {
    const bl_json_value *source;
    const char *slot;
    int index;
    double weight;
} bl_saved_clip;

/** One leaf of a frozen pose. */
typedef struct bl_saved_cell {
    const bl_json_value *source;
    const char *path;
    double weight, phase;
    bl_saved_clip *clips;
    int clip_count;
} bl_saved_cell;

/** A press that a state keeps for an exit time. */
typedef struct bl_saved_press {
    const bl_json_value *source;
    const char *input;
    int transition;
} bl_saved_press;

/** Its name is the key of `source`. */
typedef struct bl_saved_curve {
    const bl_json_value *source;
    double value, used;
} bl_saved_curve;

typedef struct bl_saved_node {
    const bl_json_value *source;
    const char *path;
    const char *id;
    bl_playing playing; /**< Its numbers and flags, and once prepared its links. Its `node` is NULL. */
    bl_saved_clip *clips;
    int clip_count;
    bl_saved_cell *frozen;
    int frozen_count;
    bl_saved_curve *curves;
    int curve_count;
    const char **windows;
    int window_count;
    bl_saved_press *presses;
    int press_count;

    struct bl_saved_node *parent;
} bl_saved_node;

typedef struct bl_saved_event {
    const bl_json_value *source;
    const char *name, *path;
    bool closes;
} bl_saved_event;

/** An IK chain's target. Its name is the key of `source`. */
typedef struct bl_saved_reach {
    const bl_json_value *source;
    double target[3];
    double weight;
    double pole[3];
    const bl_json_value *rotation;
} bl_saved_reach;

typedef struct bl_snapshot {
    const bl_json_value *source;
    const char *type;
    const char *schema_version;
    double updates;
    double time;
    const char *random;
    const bl_json_value *set;
    bl_saved_input *inputs;
    int input_count;
    bl_saved_reach *reaches;
    int reach_count;
    bl_saved_curve *curves;
    int curve_count;
    bl_saved_node *nodes;
    int node_count;
    bl_saved_event *owed;
    int owed_count;
    bl_saved_pose pose;
} bl_snapshot;

/* save.c */
extern const bl_shape bl_snapshot_shape, bl_saved_reach_shape;
void bl_snapshot_write(bl_buffer *out, const char *key, const bl_animator *animator);
/** Writes `set`: the name, or else the index, of the set that the owner chose, not of one that a debugger holds. */
void bl_write_set(bl_buffer *out, const bl_animator *animator);
void bl_write_set_as(bl_buffer *out, const bl_graph *graph, const bl_set *set);
void bl_write_reach(bl_buffer *out, const bl_animator *animator, int chain);

/* restore.c */
/** True for a snapshot from before triggers waited, blends had sync markers and leaving states fired events. */
bool bl_snapshot_has_first_rules(const bl_snapshot *snapshot);
/** Call it once a snapshot is read. It reports what the shape alone can't, and links the nodes into a tree. */
void bl_snapshot_prepare(bl_reader *reader, bl_snapshot *snapshot);
/** An animator in the state of a prepared snapshot with no errors, or NULL when out of memory. */
bl_animator *bl_snapshot_start(const bl_snapshot *snapshot, const bl_graph *graph, const bl_animator_options *options);
/** The set with this name or index, or set 0 when it is gone. */
const bl_set *bl_find_saved_set(const bl_graph *graph, const bl_json_value *set);
void bl_use_saved_set(bl_animator *animator, const bl_json_value *set);
/** False unless `list` is four numbers. */
bool bl_read_rotation(const bl_json_value *list, float rotation[4]);
void bl_use_saved_reaches(bl_animator *animator, const bl_saved_reach *reaches, int count);

#endif
