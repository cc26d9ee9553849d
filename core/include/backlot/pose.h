/**
 * The poses of a character whose graph has a rig. An update runs the logic; the pose is worked out when it is first
 * asked for after that, so a character that nobody sees costs no pose. Nothing here allocates.
 */
#ifndef BACKLOT_POSE_H
#define BACKLOT_POSE_H

#include <backlot/animator.h>
#include <backlot/transform.h>

BL_BEGIN_API

/** 0 for a graph with no rig, or whose rig is missing. A parent comes before its children. */
BL_API int bl_graph_joint_count(const bl_graph *graph);

/** NULL when there is no such joint. */
BL_API const char *bl_graph_joint_name(const bl_graph *graph, int joint);

/** -1 for a root, and when there is no such joint. */
BL_API int bl_graph_joint_parent(const bl_graph *graph, int joint);

BL_API int bl_graph_morph_count(const bl_graph *graph);
BL_API const char *bl_graph_morph_name(const bl_graph *graph, int morph);

/** The index of a joint, a morph target or an IK chain, or -1. It holds for this graph only, not across a reload. */
BL_API int bl_graph_find_joint(const bl_graph *graph, const char *name);
BL_API int bl_graph_find_morph(const bl_graph *graph, const char *name);
BL_API int bl_graph_find_chain(const bl_graph *graph, const char *name);

/**
 * A matrix for each joint, in the space of the rig's glTF scene, after IK. Before the first update it is the rest pose.
 * Valid until the next update, reload or restore. NULL with no rig, and for an animator that was made `logic_only`.
 */
BL_API const bl_matrix *bl_animator_model_pose(bl_animator *animator);

/** The same pose, each joint relative to its parent. When you want both, ask for this first. */
BL_API const bl_local_transform *bl_animator_local_pose(bl_animator *animator);

/** A weight for each morph target, on the same terms. */
BL_API const float *bl_animator_morph_weights(bl_animator *animator);

/**
 * Makes a chain's last joint reach for `target`, in model space, in each pose asked for from now on. A weight of 1 goes
 * all the way, and 0 lets go. Returns false, changing nothing, when there is no such chain or a number is not finite.
 */
BL_API bool bl_animator_reach(bl_animator *animator, int chain, const float target[3], float weight);

/** How far a character moved in an update, in its model space as that was before the update. */
typedef struct bl_motion {
    double translation[3];
    double turn; /**< Radians about +Y. Apply it after the translation. */
} bl_motion;

/** What the last update took out of the pose for the graph's `rootMotion`. `logic_only` animators report it too. */
BL_API bl_motion bl_animator_root_motion(const bl_animator *animator);

/**
 * Updates each animator and works out its model pose. Threads may each take a part of one array, since animators share
 * only what never changes.
 */
BL_API void bl_crowd_update(bl_animator *const *animators, int count, double seconds);

/** The poses alone, for animators that have been updated already, such as those of the link's characters. */
BL_API void bl_crowd_pose(bl_animator *const *animators, int count);

BL_END_API

#endif
