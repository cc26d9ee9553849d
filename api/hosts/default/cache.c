/* The cache as files in a folder. No symbolic link inside it is followed. */
#include "hosts/default/host.h"

#include "base/error.h"
#include "hosts/files/files.h"

#include <errno.h>
#include <string.h>

static void read_entry(void *context, bl_host_request *request, const char *name) {
    const bl_default_host *host = context;
    FILE *stream = bl_file_open_beneath(host->cache, name);
    char block[64 << 10];
    bool is_whole = stream != NULL;
    while (is_whole && !feof(stream))
        is_whole = bl_host_request_receive(request, block, fread(block, 1, sizeof block, stream)) && !ferror(stream);
    if (stream)
        fclose(stream);
    bl_host_request_finish(request, is_whole ? 200 : 404, 0, NULL);
}

static bool write_entry(void *context, const char *name, const void *bytes, size_t size, bl_error *error) {
    const bl_default_host *host = context;
    if (bl_make_folders(host->cache) && bl_file_write_beneath(host->cache, name, bytes, size, false))
        return true;
    bl_error_set(error, BL_STATUS_IO, "The cache in \"%.400s\" can't be written: %s.", host->cache, strerror(errno));
    return false;
}

static void remove_entry(void *context, const char *name) {
    bl_file_remove_beneath(((const bl_default_host *)context)->cache, name);
}

static void list_entries(void *context, const char *folder, bl_host_name_visitor visit, void *visitor) {
    const bl_default_host *host = context;
    bl_buffer path = {.allocator = host->arena.allocator};
    bl_buffer_print(&path, "%s/%s", host->cache, folder);
    if (!path.failed)
        bl_folder_list(path.bytes, visit, visitor);
    bl_buffer_free(&path);
}

void bl_default_host_add_cache(bl_host *hooks) {
    hooks->read_cache = read_entry;
    hooks->write_cache = write_entry;
    hooks->remove_from_cache = remove_entry;
    hooks->list_cache = list_entries;
}
