#include "base/limits.h"

#include <stdio.h>

#define MIB ((size_t)1 << 20)

const bl_limit bl_limit_table[BL_LIMIT_COUNT] = {
    {"max-document", offsetof(bl_limits, document), 16 * MIB, 512 * MIB, "Bytes in a document or a JSON request"},
    {"max-nesting", offsetof(bl_limits, nesting), 64, 256, "Levels of arrays and objects"},
    {"max-file", offsetof(bl_limits, file), 256 * MIB, 4095 * MIB, "Bytes in any file"},
    {"max-message", offsetof(bl_limits, message), MIB, 8 * MIB, "Bytes in a live message"},
    {"max-expression", offsetof(bl_limits, expression), 4096, MIB, "Characters in an expression"},
    {"max-nodes", offsetof(bl_limits, nodes), 10000, 1000000, "Nodes in a graph"},
    {"max-joints", offsetof(bl_limits, joints), 1024, 16384, "Joints in a rig or a mask"},
    {"max-simulation", offsetof(bl_limits, simulation), 100000000, 4000000000U, "Steps times nodes in a simulation"},
    {"max-reply", offsetof(bl_limits, reply), 64 * MIB, 1024 * MIB, "Bytes in a simulation's reply"},
    {"max-values", offsetof(bl_limits, values), 2000000, 256 * MIB, "JSON values in a document or a request"},
};

size_t *bl_limit_value(bl_limits *limits, const bl_limit *limit) {
    return (size_t *)((char *)limits + limit->offset);
}

bl_limits bl_limits_resolve(const bl_limits *given) {
    bl_limits limits = given ? *given : (bl_limits){0};
    for (int i = 0; i < BL_LIMIT_COUNT; i++) {
        const bl_limit *limit = &bl_limit_table[i];
        size_t *value = bl_limit_value(&limits, limit);
        if (*value == 0)
            *value = limit->standard;
        else if (*value > limit->most)
            *value = limit->most;
    }
    return limits;
}

bl_size_text bl_size_describe(size_t size) {
    bl_size_text result;
    if (size && size % MIB == 0)
        snprintf(result.text, sizeof result.text, "%llu MiB", (unsigned long long)(size / MIB));
    else
        snprintf(result.text, sizeof result.text, "%llu bytes", (unsigned long long)size);
    return result;
}
