/** An allocator that counts, and fails on request. */
#ifndef BL_TESTS_ALLOCATOR_H
#define BL_TESTS_ALLOCATOR_H

#include <backlot/base.h>

typedef struct allocations {
    int made;
    int live;
    int failing; /**< The allocation that fails, counted from 1; 0 for none. */
} allocations;

bl_allocator counting_allocator(allocations *counts);

/**
 * Runs `work` once for each allocation that it makes, failing that one. `work` returns whether it succeeded, which it
 * must do exactly when nothing failed, and it must leak nothing.
 */
void fail_each_allocation(bool (*work)(bl_allocator allocator, const void *context), const void *context);

#endif
