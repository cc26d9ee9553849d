#include "import/gltf/meshopt.h"

#include "targets.h"

/** The input starts with the mode, the filter, the stride and two bytes of count. */
bool fuzz_meshopt(const fuzz_run *run) {
    enum { HEADER = 5 };
    const uint8_t *bytes = (const uint8_t *)run->parts[0].bytes;
    if (run->parts[0].size < HEADER)
        return false;
    bl_meshopt_layout layout = {(bl_meshopt_mode)(bytes[0] % 3), (bl_meshopt_filter)(bytes[1] % 4),
                                bytes[3] | (size_t)(bytes[4] % 16) << 8, bytes[2]};
    uint8_t *out = bl_arena_take(run->arena, layout.count, layout.stride);
    return out && bl_meshopt_decode(layout, bytes + HEADER, run->parts[0].size - HEADER, out);
}
