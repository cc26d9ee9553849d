#include "project/shipping.h"

#include "base/path.h"
#include "data/files/conversions.h"
#include "import/side_file.h"

#include <string.h>

bool bl_shipping_start(bl_shipping *shipping, bl_project_context *projects, bl_db *db, bl_project_state at,
                       bl_arena *arena) {
    bl_view_start(&shipping->view, projects, db, at, arena);
    shipping->files = bl_view_files(&shipping->view);
    shipping->settings = bl_settings_open(&shipping->files);
    return shipping->settings || !bl_files_at(&shipping->files, BL_SETTINGS_PATH);
}

void bl_shipping_end(bl_shipping *shipping) {
    bl_files_let_go(&shipping->files);
}

bool bl_shipping_narrows(const bl_shipping *shipping) {
    return shipping->settings && shipping->settings->ship.count > 0;
}

/** The document or the model that has this side file, or else `path` itself. */
static const char *owner_of(bl_files *files, const char *path) {
    const bl_listing *document = bl_files_owner(files, path);
    if (document)
        return document->path;
    const char *name = bl_path_name(path);
    int stem_size = (int)(strlen(name) - strlen(BL_SIDE_ENDING));
    bl_listings found = bl_files_find(files, bl_arena_print(files->arena, "%.*s", stem_size, name));
    for (int i = 0; i < found.count; i++)
        if (strcmp(bl_side_path(files->arena, found.items[i].path), path) == 0 &&
            bl_model_owns_side_file(files, found.items[i].path))
            return found.items[i].path;
    return path;
}

bool bl_shipping_takes(bl_shipping *shipping, const char *path) {
    if (!bl_shipping_narrows(shipping))
        return true;
    bl_files *files = &shipping->files;
    const char *owner = bl_path_is_side_file(path) ? owner_of(files, path) : path;
    const char *source = bl_source_path(files->arena, owner);
    return bl_settings_ship(shipping->settings, source && bl_files_at(files, source) ? source : owner);
}
