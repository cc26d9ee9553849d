/* The parts of platform.h that are the same on every system. */
#include "hosts/platform.h"

#include <errno.h>
#include <string.h>
#include <time.h>

uint64_t bl_mark_of(const uint64_t *facts, int count) {
    uint64_t mark = 0;
    for (int i = 0; i < count; i++) {
        mark = (mark ^ facts[i]) * 0x9e3779b97f4a7c15U;
        mark ^= mark >> 29;
    }
    return mark;
}

bool bl_path_is_absolute(const char *path) {
    return path[0] == '/' || path[0] == '\\' || (path[0] && path[1] == ':');
}

void bl_new_file_name(bl_new_file *file, long process, double now) {
    snprintf(file->temporary_name, sizeof file->temporary_name, ".backlot-%ld-%.0f.part", process, now * 1e6);
}

bool bl_is_temporary_name(const char *name) {
    static const char start[] = ".backlot-";
    if (strncmp(name, start, sizeof start - 1) != 0)
        return false;
    name += sizeof start - 1;
    return strcmp(name + strspn(name, "0123456789-"), ".part") == 0;
}

void bl_new_file_write(bl_new_file *file, const void *bytes, size_t size) {
    if (!file->error && size && fwrite(bytes, 1, size, file->stream) != size)
        file->error = errno;
}

bl_stamp bl_date_stamp(void) {
    bl_stamp stamp = {""};
    time_t now = time(NULL);
    struct tm parts;
    if (gmtime_r(&now, &parts))
        strftime(stamp.text, sizeof stamp.text, "%Y%m%d-%H%M%S", &parts);
    return stamp;
}
