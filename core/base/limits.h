/** The table of limits, from which their defaults, flags and help come. */
#ifndef BL_BASE_LIMITS_H
#define BL_BASE_LIMITS_H

#include <backlot/base.h>

typedef struct bl_limit {
    const char *flag; /**< The setting's name on the command line, without its dashes. */
    size_t offset;    /**< In bl_limits. */
    size_t standard;
    size_t most; /**< The highest setting that the code can honour. */
    const char *help;
} bl_limit;

enum { BL_LIMIT_COUNT = 10 };
extern const bl_limit bl_limit_table[BL_LIMIT_COUNT];

/** `given`, which may be NULL, with defaults in place of zeros. */
bl_limits bl_limits_resolve(const bl_limits *given);

size_t *bl_limit_value(bl_limits *limits, const bl_limit *limit);

/** Room for a size as people write it. */
typedef struct bl_size_text {
    char text[32];
} bl_size_text;

/** "16 MiB" or "1500 bytes". */
bl_size_text bl_size_describe(size_t size);

/** Takes `count` times `size` from `*budget`. Returns false, taking nothing, when that is more than is left. */
static inline bool bl_budget_spend(size_t *budget, size_t count, size_t size) {
    if (size && count > *budget / size)
        return false;
    *budget -= count * size;
    return true;
}

#endif
