/**
 * The importer of .gltf, .glb, .vrm (0.x and 1.0) and .vrma files. Each call returns NULL or false with the fault set
 * in `opening`.
 *
 * A joint is a node that a skin, a clip or the humanoid map uses, one above such a node, or one with no mesh below it
 * (a socket). In a file with no skin, every node is a joint.
 */
#ifndef BL_IMPORT_GLTF_GLTF_H
#define BL_IMPORT_GLTF_GLTF_H

#include "import/model/model_file.h"

/** Reads `opening->file`. */
bl_model_file *bl_gltf_read_model(bl_opening *opening);

/**
 * Decodes clip number `clip` of `model`, which came from `file`, into `arena`, as a clip on the model's own rig. It
 * reads only the keys that `binding` needs, and charges them to its budget.
 */
const bl_clip *bl_gltf_read_clip(bl_opening *opening, bl_arena *arena, const bl_listing *file,
                                 const bl_model_file *model, int clip, bl_binding *binding);

/** Calls bl_files_keep() for each file that holds keys of that clip. */
void bl_gltf_keep_clip(bl_files *files, const bl_listing *file, const bl_model_file *model, int clip);

bool bl_gltf_visit_triangles(bl_opening *opening, bl_triangle_visitor visit, void *context);

#endif
