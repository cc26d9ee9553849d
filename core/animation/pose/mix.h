/**
 * A pose that is being mixed.
 *
 * A mix is a weighted sum of clips, with a weight for each part of each joint. Whatever weight is left goes to the rest
 * pose, and additive clips apply last. Being a sum is what lets a part of it be frozen and added back with no jump.
 */
#ifndef BL_ANIMATION_POSE_MIX_H
#define BL_ANIMATION_POSE_MIX_H

#include "animation/pose/baked_clip.h"
#include "base/prefetch.h"

typedef struct bl_weights {
    bl_row part[BL_PART_COUNT];
} bl_weights;

typedef struct bl_sum {
    bl_group value; /**< Translations and scales are differences from the rest pose, so most clips add none. */
    bl_weights used;
    bl_row additive[3]; /**< Additive rotations, as the logarithms of their quaternions. */
} bl_sum;

/** A difference between two poses of a group. A rotation's is the logarithm of a turn in the joint's own space. */
typedef struct bl_pose_change {
    bl_row part[BL_PART_COUNT][3];
} bl_pose_change;

typedef struct bl_mixer {
    const bl_skeleton *skeleton;
    bl_sum *sums;
    int first, count;  /**< The span's groups. `sums`, and every array of weights, start at its first. */
    bool is_layered;   /**< Otherwise only rotations keep count of the weight that is used. */
    bool has_additive; /**< Otherwise no clip is additive, and the sums' `additive` is left alone. */
    /** NULL, or a rotation to whose side each clip's is put, in the lanes where it is not 0. See spread.h. */
    const bl_group *pivots;
} bl_mixer;

/** The weight of each part of each joint is `weight` times its `shares`, for which NULL means 1. */
typedef struct bl_portion {
    float weight;
    const bl_weights *shares;
} bl_portion;

/** Layers are mixed from the top down. Each takes what it uses from what those above it left. */
typedef struct bl_layering {
    bl_weights left[BL_SPAN_GROUPS];
    bl_weights shares[BL_SPAN_GROUPS]; /**< Of the layer in hand, */
    bl_weights used[BL_SPAN_GROUPS];   /**< and what the mix had used before it. */
} bl_layering;

typedef struct bl_pose_output {
    bl_matrix *model;          /**< The identity lies before the first, as the parent of each root. NULL for none. */
    bl_local_transform *local; /**< With room for whole groups. NULL when it is not wanted. */
    float *morphs;
    const bl_matrix *upcoming; /**< As many matrices that will be written soon. They are fetched a few at a time. */
} bl_pose_output;

/** What an additive clip's difference is counted from, in one group. */
typedef struct bl_zero {
    bl_group pose;             /**< Translations and scales are differences from the rest pose, */
    bool moves[BL_PART_COUNT]; /**< and all 0 without this. */
    bool is_unturned; /**< The clip's rotations never leave it, as is so for most of an aim offset or a flinch. */
} bl_zero;

/** The work that is done eight lanes at a time. */
typedef struct bl_kernels {
    const char *name;
    void (*clear)(const bl_mixer *mixer);
    void (*add_clip)(const bl_mixer *mixer, const bl_baked_clip *clip, float time, bl_portion portion);
    /** Adds the clip's difference from `zero`, which has all the skeleton's groups; or for NULL from the rest pose. */
    void (*add_additive)(const bl_mixer *mixer, const bl_baked_clip *clip, const bl_zero *zero, float time,
                         bl_portion portion);
    void (*add_mix)(const bl_mixer *mixer, const bl_sum *sums, bl_portion portion);
    void (*begin_layers)(const bl_mixer *mixer, bl_layering *layering, bl_portion portion);
    /** `mask` has a share for each lane of each of the skeleton's groups, or is NULL for all. */
    void (*begin_layer)(const bl_mixer *mixer, bl_layering *layering, const bl_row *mask);
    void (*end_layer)(const bl_mixer *mixer, bl_layering *layering);
    /** Applies `changes` to the whole mix. Nothing more can be added to it after that. */
    void (*apply)(const bl_mixer *mixer, const bl_pose_change *changes);
    /** Puts the whole mix before each of `changes`; or with a `sign` of -1, its inverse. */
    void (*prepend)(const bl_mixer *mixer, bl_pose_change *changes, float sign);
    /** Writes the span's joints and morph weights. Earlier spans must have been finished. */
    void (*finish)(const bl_mixer *mixer, const bl_pose_output *output);
} bl_kernels;

extern const bl_kernels bl_portable_kernels;

/** Those with vectors of 128 bits, or else the portable ones. */
const bl_kernels *bl_simd128_kernels(void);

/** The quickest that this processor runs. All give the same bits. */
const bl_kernels *bl_best_kernels(void);

/** The first frame of `reference`, or for NULL the rest pose, as the zero of `clip`. In `arena`; NULL when out of
 * memory. */
const bl_zero *bl_zero_pose(bl_arena *arena, const bl_baked_clip *clip, const bl_baked_clip *reference,
                            const bl_skeleton *skeleton);

#endif
