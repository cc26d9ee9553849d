/* Stands in for the library's arenas. Each allocation is a block of its own, so AddressSanitizer sees its ends. */
#define BL_EXACT_ARENAS
#include "base/memory.c" // NOLINT(bugprone-suspicious-include)
