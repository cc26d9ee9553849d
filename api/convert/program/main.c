/* backlot-convert: FBX and BVH files into glTF, as the server does it. */
#include "base/limits.h"
#include "base/number.h"
#include "convert/program/program.h"
#include "data/files/conversions.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const char USAGE[] =
    "Usage: " BL_CONVERTER_NAME " [--max-convert-seconds N] [--max-convert-mib N] FILE...\n\n"
    "Converts each FBX or BVH file to glTF, and writes that beside it as FILE.glb, where Backlot looks for it.\n"
    "A server does this by itself for the files that it is sent.\n";

/** True for a file that is there and that Backlot did not write. */
static bool is_somebody_elses(const char *path) {
    char start[BL_STAMP_END] = {0};
    FILE *file = fopen(path, "rb");
    if (!file)
        return false;
    size_t size = fread(start, 1, sizeof start, file);
    fclose(file);
    return size < sizeof start || !bl_conversion_source(start).hex[0];
}

/** Returns why it failed, or NULL. The result takes its name only once it is whole. */
static const char *convert_file(bl_arena *arena, const char *path, bl_convert_caps caps) {
    if (!bl_path_is_converted(path))
        return "Its name ends in neither .fbx nor .bvh.";
    const char *target = bl_gltf_path(arena, path),
               *partial = bl_arena_print(arena, "%s.%d.tmp", target, (int)getpid());
    if (is_somebody_elses(target))
        return "Another program wrote the .glb file beside it. Delete that first.";
    int source = open(path, O_RDONLY), out = source < 0 ? -1 : open(partial, O_WRONLY | O_CREAT | O_EXCL, 0666);
    const char *fault = out < 0 ? strerror(errno) : NULL;
    if (out >= 0) {
        bl_convert_result result = bl_convert(path, source, out, caps);
        if (result.outcome != BL_CONVERTED)
            fault = bl_arena_print(arena, "%s", result.reason);
        else if (rename(partial, target) != 0)
            fault = strerror(errno);
        unlink(partial);
        close(out);
    }
    if (source >= 0)
        close(source);
    return fault;
}

int main(int count, char **arguments) {
    if (count == 6 && strcmp(arguments[1], "--confined") == 0)
        bl_convert_confined(arguments[2],
                            (bl_convert_caps){strtol(arguments[3], NULL, 10), strtol(arguments[4], NULL, 10),
                                              strtoull(arguments[5], NULL, 10)});
    bl_convert_caps caps = {60, 2048, bl_limits_resolve(&(bl_limits){0}).file};
    int next = 1, status = 0;
    for (; next + 1 < count; next += 2) {
        int64_t *cap = strcmp(arguments[next], "--max-convert-seconds") == 0 ? &caps.seconds
                       : strcmp(arguments[next], "--max-convert-mib") == 0   ? &caps.mebibytes
                                                                             : NULL;
        if (!cap || !bl_integer_parse(arguments[next + 1], cap) || *cap < 1 || *cap > 100000)
            break;
    }
    if (next == count || arguments[next][0] == '-') {
        bool is_asked = next < count && strcmp(arguments[next], "--help") == 0;
        fputs(USAGE, is_asked ? stdout : stderr);
        return is_asked ? 0 : 2;
    }
    for (; next < count; next++) {
        bl_arena arena = {0};
        const char *fault = convert_file(&arena, arguments[next], caps);
        if (fault)
            fprintf(stderr, "%s: %s\n", arguments[next], fault);
        status |= fault != NULL;
        bl_arena_free(&arena);
    }
    return status;
}
