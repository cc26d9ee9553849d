/* The fuzzed file among the demo's, so that its references lead to real rigs, clips and sounds. */
#include "targets.h"

#include "base/path.h"
#include "data/library/library.h"
#include "intake/checker.h"

#include <backlot/folder.h>
#include <backlot/hull.h>

#include <string.h>

static bl_library *demo;
static bl_source demo_source;
static bl_cache cache = {.budget = 32 << 20};

static bl_listing listing_of(const fuzz_run *run, int part) {
    const char *path = run->target->path;
    if (part)
        path = bl_arena_print(run->arena, "%.*s.backlot.json", (int)(strrchr(path, '.') - path), path);
    bl_listing file = {path, NULL, run->parts[part].size, 14695981039346656037U};
    for (size_t i = 0; i < file.size; i++)
        file.version = (file.version ^ (unsigned char)run->parts[part].bytes[i]) * 1099511628211U;
    return file;
}

static void find(void *context, const char *key, bl_listing_visitor visit, void *visitor) {
    const fuzz_run *run = context;
    demo_source.find(demo_source.context, key, visit, visitor);
    for (int part = 0; part < (run->parts[1].size ? 2 : 1) && bl_text_starts_with(key, "fuzzed"); part++) {
        bl_listing file = listing_of(run, part);
        if (strcmp(bl_path_key(run->arena, file.path), key) == 0)
            visit(visitor, &file);
    }
}

static bool read_part(void *context, const bl_listing *file, size_t offset, size_t size, void *out) {
    const fuzz_run *run = context;
    REQUIRE(offset <= file->size && size <= file->size - offset);
    if (!strstr(file->path, "/fuzzed."))
        return demo_source.read(demo_source.context, file, offset, size, out);
    if (size)
        memcpy(out, run->parts[bl_path_is_side_file(file->path)].bytes + offset, size);
    return true;
}

bl_source fuzz_project(const fuzz_run *run) {
    if (!demo) {
        demo = bl_library_load("examples/demo/project", NULL);
        REQUIRE(demo != NULL);
        demo_source = bl_library_source(demo);
    }
    return (bl_source){find, read_part, (void *)run, &cache, bl_hull_volume, .checker = &bl_data_checker};
}
