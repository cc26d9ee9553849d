/** The inside of an actor's poser: poser.c loads it, poser_body.c blends its clips and poser_face.c adds its face. */
#ifndef BL_KINDS_PLAYS_POSER_H
#define BL_KINDS_PLAYS_POSER_H

#include "import/import.h"

#include <backlot/actor_pose.h>

/** A clip on the avatar's rig. */
typedef struct bl_fitted_clip {
    const bl_clip *keys;
    int hips; /**< The joint that carries its travel, or -1. */
} bl_fitted_clip;

struct bl_actor_poser {
    bl_arena arena;
    bl_files files; /**< Holds the rig and the clips. */
    const bl_performance *performance;
    const bl_performer *performer;
    const bl_rig *rig;
    const bl_fitted_clip **clips[BL_LAYER_COUNT]; /**< For each span of a layer; NULL for one that can't be used. */
    const char **notices;
    int notice_count;
    bool *is_of_face; /**< For each joint: the FACE layer moves it. */
    int *shapes;      /**< For each morph: its ARKit shape, or -1. */

    bl_actor_pose pose;
    bl_local_transform *local, *under, *sampled;
    bl_matrix *model;
    float *morph_weights;
    double *morph_sums, *layer_sums; /**< NaN for a morph that nothing has moved, and that so stays at rest. */
    bl_shown_clip *shown;
    int shown_room;
    bl_face_weight *face;
    int face_room;
};

static inline void bl_morph_sum_add(double *sum, double weight) {
    *sum = isnan(*sum) ? weight : *sum + weight;
}

static inline void bl_morph_sums_clear(double *sums, int count) {
    for (int i = 0; i < count; i++)
        sums[i] = (double)NAN;
}

/** Adds the play's face to the sums that the clips left, and writes the morph weights. */
void bl_actor_poser_add_face(bl_actor_poser *poser, double time);

#endif
