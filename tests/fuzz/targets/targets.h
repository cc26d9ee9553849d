/** The fuzz targets. libFuzzer runs them, and tests/unit/fuzz_cases.c replays what they once found. */
#ifndef BL_TESTS_FUZZ_TARGETS_H
#define BL_TESTS_FUZZ_TARGETS_H

#include "data/documents/document.h"

enum { MOST_PARTS = 4, PART_SEPARATOR = '\f' };

typedef struct fuzz_part {
    const char *bytes; /**< An allocation of exactly `size` bytes, with no NUL after them. */
    size_t size;
} fuzz_part;

typedef struct fuzz_run {
    const struct fuzz_target *target;
    bl_arena *arena;
    fuzz_part parts[MOST_PARTS];
} fuzz_run;

typedef struct fuzz_target {
    const char *name;
    /** Returns true when the parser accepted the input. */
    bool (*run)(const fuzz_run *run);
    int part_count;   /**< The input is cut at form feeds. The last part has all the rest. */
    const char *path; /**< Where in the demo project the first part is put. */
} fuzz_target;

extern const fuzz_target fuzz_targets[];
extern const int fuzz_target_count;

bool fuzz_target_run(const fuzz_target *target, const void *bytes, size_t size);

/** Low, so that work which grows faster than a limit allows shows as a slow run. */
extern const bl_limits fuzz_limits;

/** Aborts, which is how a target reports a broken promise. */
#define REQUIRE(condition) ((condition) ? (void)0 : fuzz_fail(#condition, __FILE__, __LINE__))
_Noreturn void fuzz_fail(const char *condition, const char *file, int line);

/** Requires `text` to be JSON, and frees it. */
void fuzz_require_json(const fuzz_run *run, bl_buffer *text);

bool fuzz_read_json(const fuzz_run *run, int part, bl_json *json);

/** The demo project, with the first part at the target's path and the second, if there is one, as its side file. */
bl_source fuzz_project(const fuzz_run *run);

bool fuzz_json(const fuzz_run *run), fuzz_patch(const fuzz_run *run), fuzz_merge(const fuzz_run *run),
    fuzz_expression(const fuzz_run *run), fuzz_script(const fuzz_run *run), fuzz_address(const fuzz_run *run);
bool fuzz_document(const fuzz_run *run), fuzz_csv(const fuzz_run *run);
bool fuzz_gltf(const fuzz_run *run), fuzz_wav(const fuzz_run *run), fuzz_lip_sync(const fuzz_run *run),
    fuzz_atlas(const fuzz_run *run), fuzz_bundle(const fuzz_run *run);
bool fuzz_meshopt(const fuzz_run *run), fuzz_fbx(const fuzz_run *run);
bool fuzz_patterns(const fuzz_run *run), fuzz_settings(const fuzz_run *run), fuzz_intake(const fuzz_run *run);
bool fuzz_pointer(const fuzz_run *run), fuzz_websocket(const fuzz_run *run);
bool fuzz_handshake(const fuzz_run *run), fuzz_message(const fuzz_run *run), fuzz_frame(const fuzz_run *run);

#endif
