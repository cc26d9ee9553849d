/** Finding when a foot is planted, from the path that it takes through a clip. */
#ifndef BL_ENGINES_WEB_EDITOR_FOOTFALLS_H
#define BL_ENGINES_WEB_EDITOR_FOOTFALLS_H

#include "base/geometry.h"

enum { BL_STRIDE_STEPS = 250 };

/** The hip and the ball of the foot in model space, at even steps from phase 0 to phase 1. */
typedef struct bl_stride {
    bl_vector hip[BL_STRIDE_STEPS + 1], foot[BL_STRIDE_STEPS + 1];
} bl_stride;

typedef struct bl_footfall {
    double phase;
    bool is_lift; /**< The foot leaves the floor; otherwise it comes down. */
} bl_footfall;

typedef struct bl_footfalls {
    bl_footfall items[BL_STRIDE_STEPS];
    int count;
} bl_footfalls;

/** A foot that never lifts has none. */
void bl_find_footfalls(const bl_stride *stride, bl_footfalls *found);

/**
 * Where both feet of a biped are down, marks the lift of `foot` just before `other` lands. A walk's markers then come
 * in the order of a run's, which a blend needs to keep the two in step.
 */
void bl_footfalls_alternate(bl_footfalls *foot, const bl_footfalls *other);

#endif
