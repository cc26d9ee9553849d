/**
 * Poses the plain way: scalar C, arrays of structs, a binary search of each channel's keys, nlerp and 4×4 matrices.
 * The tests hold the runtime to its results, and the benchmark to its time.
 */
#ifndef BL_TESTS_RIGS_REFERENCE_H
#define BL_TESTS_RIGS_REFERENCE_H

#include "animation/rig/clip.h"

/** Writes a transform for each joint. Every channel counts as linear, and morph weights are left out. */
void reference_sample(const bl_rig *rig, const bl_clip *clip, float time, bl_local_transform *pose);

/** `weight` is that of `b`. `out` may be either. */
void reference_blend(const bl_local_transform *a, const bl_local_transform *b, float weight, int count,
                     bl_local_transform *out);

void reference_matrices(const bl_rig *rig, const bl_local_transform *pose, bl_matrix *model);

#endif
