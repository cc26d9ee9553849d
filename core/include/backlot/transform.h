/** Where a thing is, as a matrix or in parts. */
#ifndef BACKLOT_TRANSFORM_H
#define BACKLOT_TRANSFORM_H

#include <backlot/base.h>

BL_BEGIN_API

/** Column by column, as in glTF: the position is in m[12], m[13] and m[14]. */
typedef struct bl_matrix {
    float m[16];
} bl_matrix;

/** A joint relative to its parent. */
typedef struct bl_local_transform {
    float translation[3];
    float rotation[4]; /**< x, y, z, w. */
    float scale[3];
} bl_local_transform;

BL_END_API

#endif
