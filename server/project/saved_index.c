#include "project/saved_index.h"

#include "hosts/files/files.h"
#include "hosts/hasher.h"

#include <string.h>
#include <sys/stat.h>

#define FOLDER "indexes"

/** The file starts with this hash, of its bytes and of all else that the diagnostics depend on. "" on a failure. */
static bl_digest seal_of(const bl_project_context *projects, const char *bytes, size_t size) {
    struct stat program;
    if (stat("/proc/self/exe", &program) != 0)
        return (bl_digest){""};
    bl_arena scratch = {0};
    const char *text =
        bl_arena_print(&scratch, "%lld %lld.%ld %s %s", (long long)program.st_size, (long long)program.st_mtim.tv_sec,
                       program.st_mtim.tv_nsec, bl_digest_of(&projects->limits, sizeof projects->limits).hex,
                       bl_digest_of(bytes, size).hex);
    bl_digest seal = scratch.failed ? (bl_digest){""} : bl_digest_of(text, strlen(text));
    bl_arena_free(&scratch);
    return seal;
}

static const char *path_of(bl_arena *arena, int64_t project) {
    return bl_arena_print(arena, FOLDER "/%lld", (long long)project);
}

void bl_saved_index_write(const bl_project_context *projects, int64_t project, const bl_buffer *bytes) {
    bl_arena scratch = {0};
    bl_buffer whole = {0};
    bl_digest seal = seal_of(projects, bl_buffer_text(bytes), bytes->size);
    bl_buffer_append(&whole, &seal, sizeof seal);
    bl_buffer_append(&whole, bl_buffer_text(bytes), bytes->size);
    const char *path = path_of(&scratch, project);
    if (*seal.hex && !bytes->failed && !whole.failed && !scratch.failed)
        bl_file_write_beneath(projects->folder, path, whole.bytes, whole.size, false);
    bl_buffer_free(&whole);
    bl_arena_free(&scratch);
}

bool bl_saved_index_read(const bl_project_context *projects, int64_t project, bl_buffer *out) {
    bl_arena scratch = {0};
    bool is_read = bl_stream_read(bl_file_open_beneath(projects->folder, path_of(&scratch, project)), out);
    bl_arena_free(&scratch);
    if (!is_read || out->size < sizeof(bl_digest))
        return false;
    bl_digest seal = seal_of(projects, out->bytes + sizeof seal, out->size - sizeof seal);
    if (!*seal.hex || memcmp(out->bytes, &seal, sizeof seal) != 0)
        return false;
    bl_buffer_consume(out, sizeof seal);
    return true;
}

static void remove_file(void *folder, const char *name) {
    bl_file_remove_beneath(folder, name);
}

void bl_saved_indexes_remove(const bl_project_context *projects) {
    bl_arena scratch = {0};
    const char *folder = bl_arena_print(&scratch, "%s/" FOLDER, projects->folder);
    if (!scratch.failed)
        bl_folder_list(folder, remove_file, (void *)folder);
    bl_arena_free(&scratch);
}
