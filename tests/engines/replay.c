/*
 * Replays a project's recordings with `core` alone, so that it builds wherever that does. It prints the report of
 * `backlot test --json`, and then each recording's frames with their poses, a line each.
 * Usage: replay FILE..., in the project's folder.
 */
#include "base/limits.h"
#include "data/documents/examine.h"
#include "data/files/resource.h"
#include "data/library/library.h"
#include "kinds/kinds.h"
#include "kinds/recordings/suite.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static bool read_file(bl_arena *arena, const char *path, bl_file *file) {
    FILE *stream = fopen(path, "rb");
    if (!stream)
        return false;
    long size = fseek(stream, 0, SEEK_END) == 0 ? ftell(stream) : -1;
    char *bytes = size < 0 ? NULL : bl_arena_take(arena, (size_t)size + 1, 1);
    bool is_read = bytes && fseek(stream, 0, SEEK_SET) == 0 && fread(bytes, 1, (size_t)size, stream) == (size_t)size;
    fclose(stream);
    *file = (bl_file){path, bytes, (size_t)size};
    return is_read;
}

static const char *ask_for_poses(void *context, const char *name) {
    (void)context;
    return strcmp(name, "pose") == 0 ? "true" : NULL;
}

static bool write_frames(const bl_suite *suite, const bl_document *document, bl_buffer *out) {
    bl_json request = {.arena = suite->arena};
    bl_reader reader = {.json = &request, .limits = suite->limits};
    bl_buffer frames = {0};
    bl_call call = {document, &reader, ask_for_poses, .reply = &frames};
    bool is_done = bl_document_recording(document) && bl_recording_get_frames(&call) == BL_DONE && !frames.failed;
    bl_buffer_print(out, "%s\n", bl_buffer_text(&frames));
    bl_buffer_free(&frames);
    return is_done;
}

static bool replay(bl_arena *arena, const bl_library *library, char **paths) {
    bl_cache cache = {.budget = 256 << 20};
    bl_source source = bl_library_source(library);
    source.cache = &cache;
    bl_suite suite = {arena, bl_limits_resolve(&(bl_limits){0})};
    bl_buffer report = {0}, frames = {0};
    bool is_done = true;
    for (; *paths; paths++) {
        if (!bl_path_is_test(*paths))
            continue;
        bl_document *document = bl_examine(&source, &(bl_document_options){*paths, &bl_recordings_kind}).document;
        bl_suite_run(&suite, *paths, document);
        is_done &= write_frames(&suite, document, &frames);
        bl_document_destroy(document);
    }
    bl_suite_write(&suite, &report);
    printf("%s\n%s", bl_buffer_text(&report), bl_buffer_text(&frames));
    is_done &= !suite.failed_count && !report.failed && !frames.failed;
    bl_buffer_free(&report);
    bl_buffer_free(&frames);
    bl_suite_free(&suite);
    bl_cache_clear(&cache);
    return is_done;
}

int main(int count, char **words) {
    bl_arena arena = {0};
    bl_file *files = bl_arena_take(&arena, (size_t)count, sizeof *files);
    bool is_done = files != NULL;
    for (int i = 1; is_done && i < count; i++) {
        is_done = read_file(&arena, words[i], &files[i - 1]);
        if (!is_done)
            perror(words[i]);
    }
    bl_library *empty = bl_library_create(&(bl_library_options){0});
    bl_library *library = is_done && empty ? bl_library_change(empty, files, count - 1) : NULL;
    is_done = library && replay(&arena, library, words + 1);
    bl_library_destroy(library);
    bl_library_destroy(empty);
    bl_arena_free(&arena);
    return is_done ? EXIT_SUCCESS : EXIT_FAILURE;
}
