#include "commits/paths.h"

#include "intake/names.h"

#include <string.h>

const char *bl_path_find_clash(bl_db *db, int64_t project, const char *path, bl_arena *arena) {
    const char *other = bl_db_find_clash(db, project, path, arena);
    if (other && strcmp(bl_name_folded(arena, other), bl_name_folded(arena, path)) != 0)
        return bl_arena_print(arena, "\"%s\" can't be beside \"%s\", as one's name is a folder of the other.", path,
                              other);
    if (other) {
        const char *difference = bl_name_difference(arena, path, other);
        return bl_arena_print(arena, "\"%s\" differs from \"%s\" only in %s, and %s can't hold both.", path, other,
                              difference, strstr(difference, "case") ? "Windows" : "macOS");
    }
    other = bl_db_spell_folders(db, project, path, arena);
    return strcmp(other, path) == 0
               ? NULL
               : bl_arena_print(arena,
                                "\"%s\" is in a folder that differs from the project's only in %s. Write \"%s\", or "
                                "rename the whole folder.",
                                path, bl_name_difference(arena, path, other), other);
}
