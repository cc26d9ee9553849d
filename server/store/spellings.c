/* The one spelling that a project has for a name. See intake/names.h. */
#include "base/path.h"
#include "intake/names.h"
#include "store/db.h"

#include <string.h>

/** A path at the head whose folded form is in this range. */
static const char *first_path(bl_db *db, bl_arena *arena, int64_t project, const char *least, const char *most) {
    static const char own[] = "SELECT path FROM paths INDEXED BY head_by_folded_path WHERE project = ? AND "
                              "folded_path BETWEEN ? AND ? LIMIT 1";
    static const char ever[] =
        "SELECT path FROM paths INDEXED BY head_by_folded_path WHERE project = ?1 AND folded_path BETWEEN ?2 AND ?3 "
        "UNION ALL "
        "SELECT path FROM paths INDEXED BY gone_by_folded_path WHERE project = ?1 AND gone_folded_path BETWEEN ?2 AND "
        "?3";
    sqlite3_stmt *query = bl_db_query(db, own, "itt", project, least, most);
    if (bl_db_next(db, query))
        return bl_column_keep(query, 0, arena);
    /* A branch also has some of the paths that its ancestors have ever had. */
    bl_project_state head = {project, .is_head = true};
    bl_stored_file file;
    for (int64_t layer = project; (layer = bl_db_fork(db, layer).parent) != 0;)
        for (query = bl_db_query(db, ever, "itt", layer, least, most); bl_db_next(db, query);)
            if (bl_db_find_file(db, head, bl_column_text(query, 0), arena, &file))
                return file.path;
    return NULL;
}

const char *bl_db_find_clash(bl_db *db, int64_t project, const char *path, bl_arena *arena) {
    const char *folded = bl_name_folded(arena, path);
    const char *clash =
        first_path(db, arena, project, bl_arena_print(arena, "%s/", folded), bl_arena_print(arena, "%s/\xff", folded));
    for (const char *end = folded; !clash; end++) {
        if (*end == '/' || !*end) {
            const char *start = bl_arena_print(arena, "%.*s", (int)(end - folded), folded);
            clash = first_path(db, arena, project, start, start);
        }
        if (!*end)
            break;
    }
    return clash;
}

static bool note_file(void *is_found, const bl_stored_file *file) {
    *(bool *)is_found = file != NULL;
    return false;
}

static bool has_folder(bl_db *db, int64_t project, const char *folder) {
    bool is_found =
        bl_db_next(db, bl_db_query(db,
                                   "SELECT 1 FROM paths INDEXED BY head_by_path WHERE project = ?1 AND folded_path "
                                   "IS NOT NULL AND path > ?2 AND path < ?2 || x'ff' LIMIT 1",
                                   "it", project, folder));
    if (!is_found && bl_db_fork(db, project).parent)
        bl_db_list_files(db, (bl_project_state){project, .is_head = true}, &(bl_file_filter){.prefix = folder},
                         note_file, &is_found);
    return is_found;
}

const char *bl_db_spell_folders(bl_db *db, int64_t project, const char *path, bl_arena *arena) {
    const char *folder = "";
    for (const char *slash; (slash = strchr(path, '/')) != NULL; path = slash + 1) {
        const char *inner = bl_arena_print(arena, "%s%.*s/", folder, (int)(slash - path), path);
        if (!has_folder(db, project, inner)) {
            const char *folded = bl_name_folded(arena, inner);
            const char *other = first_path(db, arena, project, folded, bl_arena_print(arena, "%s\xff", folded));
            if (!other)
                break;
            /* The two may differ in length, but not in the number of their parts. */
            const char *end = other;
            for (const char *at = inner; (at = strchr(at, '/')) != NULL; at++)
                end += strcspn(end, "/") + (strchr(end, '/') != NULL);
            inner = bl_arena_print(arena, "%.*s", (int)(end - other), other);
        }
        folder = inner;
    }
    return bl_arena_print(arena, "%s%s", folder, path);
}

const char *bl_db_spell(bl_db *db, int64_t project, const char *path, bl_arena *arena) {
    const char *folded = bl_name_folded(arena, path), *other = first_path(db, arena, project, folded, folded);
    bool is_same =
        other && strcmp(bl_name_composed(arena, bl_path_name(other)), bl_name_composed(arena, bl_path_name(path))) == 0;
    return is_same ? other : bl_db_spell_folders(db, project, path, arena);
}
