#ifndef BL_BASE_QUICKHULL_H
#define BL_BASE_QUICKHULL_H

#include <backlot/base.h>

/** The volume of a convex hull, as a bl_hull_measure that needs no other library. */
double bl_quickhull_volume(const double *points, size_t count);

#endif
