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

/** The same pose, each joint relative to its parent. It needs no matrices. When you want both, ask for this first. */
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

/**
 * Makes a chain's knee or elbow point towards `pole`, in model space, by the weight of its reach. NULL lets it bend as
 * the body does. Returns false as bl_animator_reach() does, and so do the three calls that follow.
 */
BL_API bool bl_animator_pole(bl_animator *animator, int chain, const float pole[3]);

/** Turns a chain's last joint to a quaternion (x, y, z, w) in model space, by the weight of its reach. NULL lets go. */
BL_API bool bl_animator_orient(bl_animator *animator, int chain, const float rotation[4]);

/** Makes the graph's `lookAt` face `target`, in model space. A weight of 0 lets go. */
BL_API bool bl_animator_look_at(bl_animator *animator, const float target[3], float weight);

/**
 * Gives a foot its ground: a point and the normal there, in model space. NULL for `normal` means level, and for `point`
 * that there is no ground, as in a jump. It lasts until it is set again.
 */
BL_API bool bl_animator_ground(bl_animator *animator, int foot, const float point[3], const float normal[3]);

/**
 * The ends of a ray that finds a foot's ground, in model space. Call it after an update and before you ask for a pose,
 * and it costs no second pose. Returns false, writing nothing, when there is no such foot or no pose.
 */
BL_API bool bl_animator_foot_ray(bl_animator *animator, int foot, float from[3], float to[3]);

/**
 * Makes a far character cheaper. It gets a new pose, with any new IK targets, only in one of `every` updates, and keeps
 * it in between. Give each of a crowd its own `turn`, such as its index, so that they take turns. The joints and morph
 * targets of the graph's mask called `without`, which may be NULL, stay at rest. States, events, curves, root motion,
 * snapshots and recordings don't change. It lasts through reloads and restores. Returns false, changing nothing, when
 * `every` is less than 1 or there is no such mask.
 */
BL_API bool bl_animator_set_detail(bl_animator *animator, int every, int turn, const char *without);

/** True when the pose is still the one from before the last update, so that what was drawn from it can stay. */
BL_API bool bl_animator_keeps_pose(const bl_animator *animator);

/** The legs of the graph's `feet`. A humanoid's are the left and then the right. */
BL_API int bl_graph_foot_count(const bl_graph *graph);

/** The chains are those of `ik`, then one for each foot, then "lookAt" if the graph has that. */
BL_API int bl_graph_chain_count(const bl_graph *graph);

/** NULL when there is no such chain. */
BL_API const char *bl_graph_chain_name(const bl_graph *graph, int chain);

/** A chain's joints, from its first. NULL, with a count of 0, when there is no such chain or the rig can't follow it.
 */
BL_API const int *bl_graph_chain_joints(const bl_graph *graph, int chain, int *count);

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
