#include "link/disk.h"

#include "platform/platform.h"

bool bl_disk_write(const char *root, const char *path, const bl_buffer *bytes) {
    bl_new_file file;
    if (!bl_make_folders(root) || !bl_new_file_open(&file, root, path))
        return false;
    if (fwrite(bl_buffer_text(bytes), 1, bytes->size, file.stream) == bytes->size)
        return bl_new_file_keep(&file);
    bl_new_file_drop(&file);
    return false;
}

bool bl_disk_read(const char *root, const char *path, bl_buffer *out) {
    return bl_disk_read_stream(bl_file_open_beneath(root, path), out);
}

bool bl_disk_read_stream(FILE *stream, bl_buffer *out) {
    if (!stream)
        return false;
    char part[16384];
    for (size_t size = sizeof part; size == sizeof part && !out->failed;) {
        size = fread(part, 1, sizeof part, stream);
        bl_buffer_append(out, part, size);
    }
    bool is_read = !ferror(stream) && !out->failed;
    fclose(stream);
    return is_read;
}
