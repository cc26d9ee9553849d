/** Which clips a point in a blend space plays, and how much of each. In a 1D space every y is 0. */
#ifndef BL_ANIMATION_GRAPHS_BLEND_SPACE_H
#define BL_ANIMATION_GRAPHS_BLEND_SPACE_H

#include "base/memory.h"

enum { BL_MOST_BLEND_POINTS = 256 };

typedef struct bl_blend_point {
    double x, y;
    int animation;
} bl_blend_point;

typedef struct bl_blend_space {
    const bl_blend_point *points; /**< Sorted by x, then y. Of those that coincide only the first is kept. */
    int point_count;
    const int *triangles; /**< The Delaunay triangles: three points each, anticlockwise. */
    int triangle_count;
    const int *edges; /**< The hull: two points each. */
    int edge_count;
    int axis_count; /**< 1 or 2: the inputs that steer it. */
} bl_blend_space;

/** Up to three of a node's animations, whose weights are above 0 and sum to 1. */
typedef struct bl_mix {
    int count;
    int animations[3];
    double weights[3];
} bl_mix;

/** Sorts `points`, of which there are 1 to BL_MOST_BLEND_POINTS, and keeps them. A failure shows in the arena. */
bl_blend_space bl_blend_space_build(bl_arena *arena, bl_blend_point *points, int count, int axis_count);

/** Outside the hull, the nearest point of the hull counts. */
bl_mix bl_blend_space_mix(const bl_blend_space *space, double x, double y);

#endif
