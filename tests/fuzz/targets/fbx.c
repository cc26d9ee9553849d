#include "convert/program/objects.h"
#include "targets.h"

/** Accepts a file that has a curve to fill or a repair to make. */
bool fuzz_fbx(const fuzz_run *run) {
    bl_buffer out = {.limit = 256 << 10};
    bl_fbx_objects objects = {0};
    bool is_rewritten = bl_fbx_rewrite(run->parts[0].bytes, run->parts[0].size, &out, &objects) && !out.failed;
    bl_fbx_judge_takes(&objects);
    bl_arena_free(&objects.arena);
    bl_buffer_free(&out);
    return is_rewritten;
}
