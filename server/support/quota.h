/**
 * An amount, of bytes or connections, that tokens share. One token may have four times what is still free. So one that
 * is alone gets four fifths, and however much it asks for, some is left for the next.
 */
#ifndef BL_SUPPORT_QUOTA_H
#define BL_SUPPORT_QUOTA_H

#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>

/* Tokens whose ids are 4,096 apart count as one. In return no table grows, and none needs a lock. */
enum { BL_HOLDERS = 8192 };

/** The index of a token, or of a person who has signed in without one. */
static inline int bl_holder_of(int64_t token, int64_t person) {
    return (int)((token ? token * 2 : person * 2 + 1) % BL_HOLDERS);
}

/** Start from all zero, with `size` set. Any thread may use it. */
typedef struct bl_quota {
    int64_t size;
    int64_t most_each; /**< A further cap on one token, or 0. */
    _Atomic int64_t used, refusals, held[BL_HOLDERS];
} bl_quota;

static inline void bl_quota_add(bl_quota *quota, int holder, int64_t change) {
    if (!change)
        return;
    atomic_fetch_add_explicit(&quota->used, change, memory_order_relaxed);
    atomic_fetch_add_explicit(&quota->held[holder], change, memory_order_relaxed);
}

/** True while the holder has less than `percent` of what it may have. */
static inline bool bl_quota_is_under(const bl_quota *quota, int holder, int percent) {
    int64_t most = 4 * (quota->size - atomic_load_explicit(&quota->used, memory_order_relaxed));
    if (quota->most_each && most > quota->most_each)
        most = quota->most_each;
    return atomic_load_explicit(&quota->held[holder], memory_order_relaxed) * 100 < most * percent;
}

/** The same, and counts a refusal when it returns false. */
static inline bool bl_quota_admits(bl_quota *quota, int holder, int percent) {
    bool is_under = bl_quota_is_under(quota, holder, percent);
    if (!is_under)
        atomic_fetch_add_explicit(&quota->refusals, 1, memory_order_relaxed);
    return is_under;
}

#endif
