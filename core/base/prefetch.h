#ifndef BL_BASE_PREFETCH_H
#define BL_BASE_PREFETCH_H

#include <stddef.h>

enum { BL_CACHE_LINE = 64 };

/** Asks the processor for memory that is about to be written. */
#ifdef __GNUC__
/* Unless it is inlined, GCC takes this for a function that does nothing, and drops its calls. */
static inline __attribute__((always_inline)) void bl_fetch_early(const void *start, size_t size) {
#pragma GCC unroll 4
    for (size_t offset = 0; offset < size; offset += BL_CACHE_LINE)
        __builtin_prefetch((const char *)start + offset, 1);
}
#else
#define bl_fetch_early(start, size) ((void)(start), (void)(size))
#endif

#endif
