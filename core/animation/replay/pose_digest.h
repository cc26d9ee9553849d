/**
 * What a recording keeps of its poses. Its steps are cut into spans, and each joint and morph target gets one number a
 * span: the sum of its local transforms, weighted differently in each step. A change in any step moves that number by
 * about its own size, while rounding stays far below the tolerance.
 */
#ifndef BL_ANIMATION_REPLAY_POSE_DIGEST_H
#define BL_ANIMATION_REPLAY_POSE_DIGEST_H

#include "animation/animator/animator.h"

typedef struct bl_recorded_poses {
    const bl_json_value *source;
    int span;
    const char **names; /**< The joints, and then the morph targets. */
    int name_count;
    int joint_count;
    const bl_json_value *digests;
} bl_recorded_poses;

extern const bl_shape bl_recorded_poses_shape;

/** Reports what the shape alone can't. */
void bl_recorded_poses_check(bl_reader *reader, const bl_recorded_poses *poses);

/** Start from all zero, with the first two set. A lack of memory shows in the arena. */
typedef struct bl_pose_digest {
    bl_arena *arena;
    int span;

    int64_t steps;
    double unit;  /**< Of translations: the rig's longest bone. */
    double *sums; /**< For each span so far, a row of `width`. */
    int width, span_count;
} bl_pose_digest;

/** The steps in each span of a recording that has so many in all. */
int bl_pose_span_for(int64_t steps);

/** Adds the pose after an update, unless the animator has none. It is on the same graph in each call. */
void bl_pose_digest_add(bl_pose_digest *digest, bl_animator *animator);

/** Writes a recording's `poses`, as a value under `key`. The digest has steps. */
void bl_pose_digest_write(bl_buffer *out, const char *key, const bl_pose_digest *digest, const bl_graph *graph);

/** The name of the first joint or morph target for which the newest span is not as in `row` of `digests`; or NULL. */
const char *bl_pose_digest_compare(const bl_pose_digest *digest, const bl_graph *graph, const bl_recorded_poses *poses,
                                   const bl_json_value *row);

#endif
