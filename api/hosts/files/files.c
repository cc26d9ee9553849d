#include "hosts/files/files.h"

#include <errno.h>
#include <string.h>

bool bl_stream_read(FILE *stream, bl_buffer *out) {
    if (!stream)
        return false;
    char block[16384];
    while (!out->failed && !feof(stream) && !ferror(stream))
        bl_buffer_append(out, block, fread(block, 1, sizeof block, stream));
    bool is_whole = !out->failed && !ferror(stream);
    int cause = out->full ? EFBIG : out->failed ? ENOMEM : errno;
    fclose(stream);
    errno = cause;
    return is_whole;
}

bool bl_file_read_part(const char *path, size_t offset, size_t size, void *out) {
    FILE *stream = bl_file_open(path);
    if (!stream)
        return false;
    errno = EIO;
    bool is_read = fseeko(stream, (off_t)offset, SEEK_SET) == 0 && fread(out, 1, size, stream) == size;
    fclose(stream);
    return is_read;
}

bool bl_file_fetch(void *context, const char *path, size_t offset, size_t size, void *out) {
    (void)context;
    return bl_file_read_part(path, offset, size, out);
}

bool bl_file_write_beneath(const char *root, const char *path, const void *bytes, size_t size, bool is_durable) {
    bl_new_file file;
    if (!bl_new_file_open(&file, root, path))
        return false;
    bl_new_file_write(&file, bytes, size);
    if (is_durable)
        bl_new_file_flush(&file);
    return bl_new_file_keep(&file);
}

void bl_remove_empty_folders(const char *root, const char *path) {
    char folder[4096];
    snprintf(folder, sizeof folder, "%s", path);
    for (char *slash; (slash = strrchr(folder, '/')) != NULL;) {
        *slash = '\0';
        if (!bl_folder_remove_beneath(root, folder))
            return;
    }
}

void bl_remove_if_abandoned(const char *root, const char *path) {
    FILE *lock = bl_lock_take(root, path);
    if (!lock)
        return;
    bl_file_remove_beneath(root, path);
    fclose(lock);
}
