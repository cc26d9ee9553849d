/** Matrices and rotations, in double precision, so that a long chain of nodes loses nothing that a float can hold. */
#ifndef BL_IMPORT_GLTF_TRANSFORM_H
#define BL_IMPORT_GLTF_TRANSFORM_H

#include <backlot/pose.h>

typedef struct bl_gltf_rotation {
    double x, y, z, w;
} bl_gltf_rotation;

/** Three axes and a position. */
typedef struct bl_gltf_affine {
    double column[4][3];
} bl_gltf_affine;

extern const bl_gltf_affine bl_gltf_identity;

bl_gltf_affine bl_gltf_compose(const bl_local_transform *local);

/** Shear is lost. A mirror becomes a negative scale along x. */
bl_local_transform bl_gltf_decompose(const bl_gltf_affine *affine);

bl_gltf_affine bl_gltf_affine_of(const float matrix[16]);
bl_gltf_affine bl_gltf_multiply(const bl_gltf_affine *outer, const bl_gltf_affine *inner);
double bl_gltf_determinant(const bl_gltf_affine *affine);

/** The identity when there is no inverse. */
bl_gltf_affine bl_gltf_invert(const bl_gltf_affine *affine);

/** `w` is 1 for a point and 0 for a direction. `out` may be `in`. */
void bl_gltf_apply(const bl_gltf_affine *affine, const float in[3], double w, float out[3]);

bl_gltf_rotation bl_gltf_rotation_of(const bl_gltf_affine *affine);
bl_gltf_rotation bl_gltf_turn(bl_gltf_rotation outer, bl_gltf_rotation inner);
bl_gltf_rotation bl_gltf_reverse(bl_gltf_rotation rotation);

/** Returns false, and writes the identity, when the length is 0. */
bool bl_gltf_normalise(float rotation[4]);

/** The nearest finite float. */
float bl_gltf_narrow(double value);

#endif
