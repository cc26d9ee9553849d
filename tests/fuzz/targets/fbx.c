#include "convert/program/curves.h"
#include "targets.h"

/** Accepts a file that has a curve to fill. */
bool fuzz_fbx(const fuzz_run *run) {
    bl_buffer out = {.limit = 256 << 10};
    bool is_filled = bl_fbx_fill_curves(run->parts[0].bytes, run->parts[0].size, &out) && !out.failed;
    bl_buffer_free(&out);
    return is_filled;
}
