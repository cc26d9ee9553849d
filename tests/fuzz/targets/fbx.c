#include "convert/program/takes.h"
#include "targets.h"

/** Accepts a file that has a curve to fill. */
bool fuzz_fbx(const fuzz_run *run) {
    bl_buffer out = {.limit = 256 << 10};
    bl_fbx_takes takes = {0};
    bool is_filled = bl_fbx_fill_curves(run->parts[0].bytes, run->parts[0].size, &out, &takes) && !out.failed;
    bl_fbx_takes_judge(&takes);
    bl_arena_free(&takes.arena);
    bl_buffer_free(&out);
    return is_filled;
}
