/** A model's side file, STEM.backlot.json, whose `humanoid` gives or corrects the map of bones to joints. */
#ifndef BL_IMPORT_SIDE_FILE_H
#define BL_IMPORT_SIDE_FILE_H

#include "import/model/model_file.h"

/** Gives `rig`, which came from `opening->file`, that map. One with a fault leaves it as it is, but for `map_fault`. */
void bl_model_side_file_apply(bl_opening *opening, bl_rig *rig);

/** True when the file at `path` holds a rig, and no document or other model would share its side file. */
bool bl_model_owns_side_file(bl_files *files, const char *path);

/** Warns in `json`, a side file, of each fault that it has for `rig`, which may be NULL. */
void bl_model_side_file_check(bl_json *json, const bl_rig *rig);

#endif
