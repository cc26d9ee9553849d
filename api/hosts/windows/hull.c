#include <backlot/hull.h>

#include "base/quickhull.h"

double bl_hull_volume(const double *points, size_t count) {
    return bl_quickhull_volume(points, count);
}
