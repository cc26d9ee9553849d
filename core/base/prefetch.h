#ifndef BL_BASE_PREFETCH_H
#define BL_BASE_PREFETCH_H

/** Asks the processor for the cache line at an address that is about to be used. Any address will do, NULL too. */
#ifdef __GNUC__
#define BL_PREFETCH(address) __builtin_prefetch(address, 1)
#else
#define BL_PREFETCH(address) ((void)(address))
#endif

#endif
