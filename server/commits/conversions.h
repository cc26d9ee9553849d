/** Keeps the glTF beside each FBX and BVH file in step with it, within the commit that changes either. */
#ifndef BL_COMMITS_CONVERSIONS_H
#define BL_COMMITS_CONVERSIONS_H

#include "convert/convert.h"
#include "support/caps.h"

#include <pthread.h>

enum { BL_CONVERTERS = 2, BL_RECENT_CONVERSIONS = 1 << 16 };

typedef struct bl_converters {
    const bl_caps *caps;
    pthread_mutex_t running[BL_CONVERTERS]; /**< One is held for each process. */
    /** A source is converted as it is staged, and a refused commit is often sent again with one file less. */
    struct bl_recent_conversion **recent;
    pthread_mutex_t recent_lock;
} bl_converters;

/** Returns false when out of memory. */
bool bl_converters_start(bl_converters *converters, const bl_caps *caps);
void bl_converters_end(bl_converters *converters);

#endif
