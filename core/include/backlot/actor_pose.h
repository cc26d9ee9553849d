/** The pose of a play's actor at any time: its clips retargeted and blended on its avatar, and its face. */
#ifndef BACKLOT_ACTOR_POSE_H
#define BACKLOT_ACTOR_POSE_H

#include <backlot/performance.h>

BL_BEGIN_API

typedef struct bl_actor_joint {
    const char *name;
    int parent; /**< Less than its own index; -1 for a root. */
    int node;   /**< Its index among the `nodes` of the avatar's file, which is how a bl_play_weapon names it. */
} bl_actor_joint;

typedef struct bl_actor_morph {
    const char *name;
    int node;   /**< That has its mesh. */
    int target; /**< Its index among that mesh's morph targets. */
} bl_actor_morph;

/**
 * In the space of the avatar's file, which is right-handed. Put that space at the place and heading that
 * bl_performer_at() gives: the travel that those have is taken out of the hips.
 */
typedef struct bl_actor_pose {
    int joint_count;
    const bl_actor_joint *joints;
    const bl_local_transform *local; /**< Each joint relative to its parent. */
    const bl_matrix *model;
    int morph_count;
    const bl_actor_morph *morphs;
    const float *morph_weights;
    bool faces_back; /**< The avatar faces -Z, as in VRM 0, so turn it by 180 degrees. */
} bl_actor_pose;

/** One actor's avatar and clips, and room for a pose. One thread at a time may use it. */
typedef struct bl_actor_poser bl_actor_poser;

/** Options for bl_actor_poser_create(). Zero means the default. */
typedef struct bl_actor_poser_options {
    /** Another poser, such as this actor's before an edit. What it read and is unchanged is shared, not read again. */
    const bl_actor_poser *similar;
    bl_limits limits;
    bl_allocator allocator;
    bl_error *error;
    bl_buffer *pending; /**< With BL_STATUS_PENDING, the path to give to bl_link_read_file() is appended. */
    BL_RESERVED(8);
} bl_actor_poser_options;

/**
 * Reads the avatar and the clips of the performer at index `actor`. `performance` must outlive the poser; `library` is
 * not used afterwards. Returns NULL for an actor with no usable avatar, for a file that a link has yet to download, and
 * when out of memory. A clip that can't be used counts as none.
 */
BL_API bl_actor_poser *bl_actor_poser_create(const bl_library *library, const bl_performance *performance, int actor,
                                             const bl_actor_poser_options *options);
BL_API void bl_actor_poser_destroy(bl_actor_poser *poser);

/** For each clip that the library has and that can't be read or moves nothing, sentences; NULL past the last. */
BL_API const char *bl_actor_poser_notice(const bl_actor_poser *poser, int index);

/** Depends on `time` alone, and allocates nothing. The next call overwrites the result. */
BL_API const bl_actor_pose *bl_actor_poser_at(bl_actor_poser *poser, double time);

/** Replaces the last pose's morph weights with a face of ARKit shapes, such as a tracked one, whatever the avatar has.
 */
BL_API const bl_actor_pose *bl_actor_poser_show_face(bl_actor_poser *poser, const bl_face_weight *shapes, int count);

#define BL_ARKIT_EXPRESSION_COUNT 11

/** The nearest that VRM expressions come to ARKit shapes: the five vowels, then two blinks and four moods. */
BL_API void bl_face_from_arkit(const bl_face_weight *shapes, int count,
                               bl_face_weight expressions[BL_ARKIT_EXPRESSION_COUNT]);

BL_END_API

#endif
