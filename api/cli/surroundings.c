#include "cli/surroundings.h"

#include "base/path.h"
#include "cli/local.h"
#include "hosts/files/files.h"
#include "hosts/files/walk.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

static const char *full_path(const bl_surroundings *around, const char *path) {
    return bl_arena_print(around->arena, "%s%s", around->root, path);
}

static void walk(bl_surroundings *around) {
    int count;
    const bl_found *found = bl_folder_walk(around->arena, around->root, &count);
    bl_listing *listings = found ? bl_arena_take(around->arena, (size_t)count, sizeof *listings) : NULL;
    for (int i = 0; listings && i < count; i++) {
        listings[i] = (bl_listing){found[i].path, NULL, found[i].entry.size, found[i].entry.mark};
        if (found[i].entry.type == BL_ENTRY_FILE)
            bl_index_add(&around->index, &listings[i]);
    }
    around->is_walked = true;
}

static void find_files(void *context, const char *key, bl_listing_visitor visit, void *visitor) {
    bl_surroundings *around = context;
    if (strcmp(key, bl_path_key(around->arena, BL_SETTINGS_PATH)) == 0) {
        bl_entry entry = bl_entry_at(full_path(around, BL_SETTINGS_PATH), false);
        if (entry.type == BL_ENTRY_FILE)
            visit(visitor, &(bl_listing){BL_SETTINGS_PATH, NULL, entry.size, entry.mark});
        return;
    }
    if (!around->is_walked)
        walk(around);
    bl_index_find(&around->index, key, visit, visitor);
}

static bool read_file(void *context, const bl_listing *file, size_t offset, size_t size, void *out) {
    return bl_file_read_part(full_path(context, file->path), offset, size, out);
}

static bool is_top(bl_arena *arena, const char *whole, int size) {
    static const char *const marks[] = {BL_SETTINGS_PATH, BL_SYNC_FOLDER, ".git"};
    for (int i = 0; i < BL_COUNT(marks); i++)
        if (bl_entry_at(bl_arena_print(arena, "%.*s%s", size, whole, marks[i]), false).type != BL_ENTRY_NONE)
            return true;
    return false;
}

void bl_surroundings_find(bl_surroundings *around, bl_arena *arena, const char *file, int climb) {
    char real[PATH_MAX];
    const char *folder = bl_local_folder(arena, file);
    const char *whole = bl_arena_print(arena, "%s/%s", realpath(folder, real) ? real : folder, bl_path_name(file));
    int top = 0;
    for (int size = (int)strlen(whole); size > 0; size--) {
        if (whole[size - 1] != '/')
            continue;
        bool is_marked = is_top(arena, whole, size);
        top = is_marked || climb-- >= 0 ? size : top;
        if (is_marked)
            break;
    }
    *around = (bl_surroundings){
        arena, bl_arena_print(arena, "%.*s", top, whole), whole + top, {find_files, read_file, around}, {{arena}}};
}
