/** Convex hulls, by qhull, or on Windows by the runtime's own quickhull. A game that doesn't name this function need
 * not link qhull. */
#ifndef BACKLOT_HULL_H
#define BACKLOT_HULL_H

#include <backlot/base.h>

BL_BEGIN_API

/** A bl_hull_measure: the one that the server uses. It allocates for itself. */
BL_API double bl_hull_volume(const double *points, size_t count);

BL_END_API

#endif
