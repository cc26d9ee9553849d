#include "targets.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

const fuzz_target fuzz_targets[] = {
    {"json", fuzz_json, 1},
    {"patch", fuzz_patch, 2},
    {"merge", fuzz_merge, 3},
    {"expression", fuzz_expression, 1},
    {"script", fuzz_script, 1},
    {"address", fuzz_address, 1},
    {"weapons", fuzz_document, 4, "resources/weapons/fuzzed.smweapon"},
    {"graphs", fuzz_document, 4, "graphs/fuzzed.graph"},
    {"plays", fuzz_document, 4, "plays/fuzzed.json"},
    {"model-settings", fuzz_document, 4, "scriptfiles/3dandreas/fuzzed.json"},
    {"arsenals", fuzz_document, 4, "configs/fuzzed.json"},
    {"recordings", fuzz_document, 4, "recordings/fuzzed.recording"},
    {"data", fuzz_document, 4, "data/fuzzed.json"},
    {"schemas", fuzz_document, 4, "data/fuzzed.schema.json"},
    {"csv", fuzz_csv, 2},
    {"gltf", fuzz_gltf, 1, "models/fuzzed.glb"},
    {"meshopt", fuzz_meshopt, 1},
    {"fbx", fuzz_fbx, 1},
    {"wav", fuzz_wav, 1, "audio/fuzzed.wav"},
    {"lip-sync", fuzz_lip_sync, 1, "audio/fuzzed.json"},
    {"atlas", fuzz_atlas, 1, "sprites/fuzzed.atlas"},
    {"bundle", fuzz_bundle, 1},
    {"patterns", fuzz_patterns, 2},
    {"project-file", fuzz_settings, 2, "fuzzed.json"},
    {"intake", fuzz_intake, 2},
    {"pointer", fuzz_pointer, 1},
    {"handshake", fuzz_handshake, 1},
    {"websocket", fuzz_websocket, 1},
    {"message", fuzz_message, 1},
    {"frame", fuzz_frame, 2},
};
const int fuzz_target_count = BL_COUNT(fuzz_targets);

const bl_limits fuzz_limits = {.document = 1 << 20,
                               .nesting = 64,
                               .file = 4 << 20,
                               .message = 1 << 20,
                               .expression = 4096,
                               .nodes = 10000,
                               .joints = 1024,
                               .simulation = 20000,
                               .reply = 64 << 10};

bool fuzz_target_run(const fuzz_target *target, const void *bytes, size_t size) {
    bl_arena arena = {0};
    fuzz_run run = {target, &arena};
    const char *at = size ? bytes : "", *end = at + size;
    for (int i = 0; i < target->part_count; i++) {
        const char *cut = i + 1 < target->part_count ? memchr(at, PART_SEPARATOR, (size_t)(end - at)) : NULL;
        size_t length = (size_t)((cut ? cut : end) - at);
        run.parts[i] = (fuzz_part){memcpy(bl_arena_take(&arena, length, 1), at, length), length};
        at = cut ? cut + 1 : end;
    }
    bool is_accepted = target->run(&run);
    bl_arena_free(&arena);
    return is_accepted;
}

void fuzz_fail(const char *condition, const char *file, int line) {
    fprintf(stderr, "%s:%d: ERROR: this does not hold: %s\n", file, line, condition);
    abort();
}

void fuzz_require_json(const fuzz_run *run, bl_buffer *text) {
    bl_json json = {.arena = run->arena};
    bool is_json = bl_json_read(&json, bl_buffer_text(text), text->size, 256);
    if (!is_json)
        fprintf(stderr, "%.2000s\n", bl_buffer_text(text));
    REQUIRE(is_json);
    bl_buffer_free(text);
}

bool fuzz_read_json(const fuzz_run *run, int part, bl_json *json) {
    *json = (bl_json){.arena = run->arena};
    fuzz_part text = run->parts[part];
    return bl_json_read(json, bl_arena_copy(run->arena, text.bytes, text.size), text.size, 0);
}
