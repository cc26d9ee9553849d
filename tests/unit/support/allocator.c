#include "allocator.h"

#include "unit.h"

#include <stdlib.h>

static void *resize(void *context, void *memory, size_t size) {
    allocations *counts = context;
    if (size == 0) {
        counts->live--;
        free(memory);
        return NULL;
    }
    if (++counts->made == counts->failing)
        return NULL;
    counts->live += !memory;
    return realloc(memory, size);
}

bl_allocator counting_allocator(allocations *counts) {
    return (bl_allocator){resize, counts};
}

void fail_each_allocation(bool (*work)(bl_allocator allocator, const void *context), const void *context) {
    for (int failing = 1;; failing++) {
        allocations counts = {.failing = failing};
        bool succeeded = work(counting_allocator(&counts), context);
        bool was_hit = counts.made >= failing;
        if (counts.live || succeeded == was_hit)
            fail_msg("With allocation %d of %d failing, the work %s and %d blocks leaked.", failing, counts.made,
                     succeeded ? "succeeded" : "failed", counts.live);
        if (!was_hit) {
            assert_true(failing > 1);
            return;
        }
    }
}
