/** Models and clips from a project's files, in any format that has an importer. Only this folder names the importers.
 */
#ifndef BL_IMPORT_IMPORT_H
#define BL_IMPORT_IMPORT_H

#include "import/model/model_file.h"

/** The extensions of files that hold a model, ending with NULL. */
extern const char *const bl_model_extensions[];

/** True for those, and for files that hold only a skeleton and its clips. Such a file may have a side file. */
bool bl_path_holds_rig(const char *path);

/** Gives a bl_model_file. It takes no variant. */
extern const bl_format bl_model_file_format;

/** Opens the model at `path` from within another resource. Returns NULL with the fault set in `opening`. */
const bl_model_file *bl_model_file_open(bl_opening *opening, const char *path);

/**
 * Decodes clip number `clip` of `source` into `arena`, and binds it to `rig`, which may be the source's own. Returns
 * NULL with the fault set in `opening`; when `arena` fails, so does that of `opening`.
 */
const bl_clip *bl_model_file_read_clip(bl_opening *opening, bl_arena *arena, const bl_model_file *source, int clip,
                                       const bl_rig *rig);

/** What to make of one of a file's clips. */
typedef struct bl_clip_recipe {
    int clip;
    bool is_cut; /**< Only the part between these two times is wanted, as a clip that starts at 0. */
    float from, to;
    bool mirrors;
} bl_clip_recipe;

/** The same by a recipe. `carrier` is the joint of `rig` that root motion will be taken from, or -1. */
const bl_clip *bl_model_file_make_clip(bl_opening *opening, bl_arena *arena, const bl_model_file *source,
                                       bl_clip_recipe recipe, const bl_rig *rig, int carrier);

/** Calls bl_files_keep() for all that decoding the clip will read. `source` came from `file`. */
void bl_model_file_keep_clip(bl_files *files, const bl_listing *file, const bl_model_file *source, int clip);

/** Why the clip would not play right on `rig`, in the arena of `opening`; or NULL. It decodes no joint's keys. */
const char *bl_model_file_judge_clip(bl_opening *opening, const bl_model_file *source, int clip, const bl_rig *rig);

/**
 * Visits every triangle of the scene in `opening->file`, at rest. The limit on joints does not apply. What the visitor
 * is given lasts only for the call. Returns false with the fault set.
 */
bool bl_model_file_visit_triangles(bl_opening *opening, bl_triangle_visitor visit, void *context);

#endif
