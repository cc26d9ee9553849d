#include "link/disk.h"

#include "hosts/files/files.h"

bool bl_disk_write(const char *root, const char *path, const bl_buffer *bytes) {
    return bl_make_folders(root) && bl_file_write_beneath(root, path, bl_buffer_text(bytes), bytes->size, false);
}

bool bl_disk_read(const char *root, const char *path, bl_buffer *out) {
    return bl_stream_read(bl_file_open_beneath(root, path), out);
}
