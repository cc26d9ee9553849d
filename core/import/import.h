/** Models and clips from a project's files, in any format that has an importer. Only this folder names the importers.
 */
#ifndef BL_IMPORT_IMPORT_H
#define BL_IMPORT_IMPORT_H

#include "import/model/model_file.h"

/** The extensions of files that hold a model, ending with NULL. */
extern const char *const bl_model_extensions[];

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

/**
 * Visits every triangle of the scene in `opening->file`, at rest. The limit on joints does not apply. What the visitor
 * is given lasts only for the call. Returns false with the fault set.
 */
bool bl_model_file_visit_triangles(bl_opening *opening, bl_triangle_visitor visit, void *context);

#endif
