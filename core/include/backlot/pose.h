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

/** The joint's index among the `nodes` of the rig's file, or -1 when there is no such joint. */
BL_API int bl_graph_joint_node(const bl_graph *graph, int joint);

BL_API int bl_graph_morph_count(const bl_graph *graph);
BL_API const char *bl_graph_morph_name(const bl_graph *graph, int morph);

/** The node that has the morph target's mesh, and its index among that mesh's targets. -1 when there is no such morph.
 */
BL_API int bl_graph_morph_node(const bl_graph *graph, int morph);
BL_API int bl_graph_morph_target(const bl_graph *graph, int morph);

/** Skins have the indices that they have in the rig's file. A joint may be in any number of them, or in none. */
BL_API int bl_graph_skin_count(const bl_graph *graph);

/** 0 when there is no such skin. */
BL_API int bl_graph_skin_joint_count(const bl_graph *graph, int skin);

/**
 * The skin's joints, as indices into a pose, in the order in which a mesh's vertices number them. They last as long as
 * the graph. NULL when there is no such skin.
 */
BL_API const int *bl_graph_skin_joints(const bl_graph *graph, int skin);

/** A matrix for each of those, on the same terms. NULL too when the file's can't be read, as when it is compressed. */
BL_API const bl_matrix *bl_graph_inverse_bind_matrices(const bl_graph *graph, int skin);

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

/**
 * Writes, for each of the skin's joints, its model pose times its inverse bind matrix. That takes a vertex as the file
 * has it to model space. Returns their number; or 0, writing nothing, when `out` has room for fewer, or when there is
 * no pose, no such skin or no inverse bind matrices.
 */
BL_API int bl_animator_skinning_matrices(bl_animator *animator, int skin, bl_matrix *out, int room);

/** A weight for each morph target, on the terms of the model pose. */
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
