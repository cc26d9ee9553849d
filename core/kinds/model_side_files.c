/* A model has no kind, but it may have a side file. */
#include "base/path.h"
#include "data/documents/kind_table.h"
#include "data/documents/references.h"
#include "import/import.h"
#include "import/side_file.h"

#include <string.h>

bool bl_check_model_side_file(bl_files *files, const char *path, bl_json *json) {
    const char *name = bl_path_name(path), *fault;
    int size = (int)(strlen(name) - strlen(BL_SIDE_ENDING));
    bl_listings found = bl_files_find(files, bl_arena_print(files->arena, "%.*s", size, name));
    bool is_owned = false;
    for (int i = 0; i < found.count; i++) {
        const bl_listing *file = &found.items[i];
        if (!bl_path_holds_rig(file->path) || !bl_text_equal(bl_side_path(files->arena, file->path), path))
            continue;
        const bl_model_file *model = bl_files_open(files, file, &bl_model_file_format, NULL, &fault);
        int before = json->diagnostic_count;
        bl_model_side_file_check(json, model ? &model->rig : NULL);
        is_owned = true;
        if (json->diagnostic_count > before)
            break;
    }
    bl_files_let_go(files);
    return is_owned;
}
