#include "import/import.h"

#include "base/text.h"
#include "data/files/conversions.h"
#include "import/gltf/gltf.h"

const char *const bl_model_extensions[] = {".glb", ".gltf", ".vrm", ".fbx", NULL};

static const void *read_model(bl_opening *opening) {
    return bl_gltf_read_model(opening);
}

const bl_format bl_model_file_format = {"model", read_model};

const bl_model_file *bl_model_file_open(bl_opening *opening, const char *path) {
    const bl_listing *file = bl_files_at(opening->files, path);
    if (!file)
        return bl_opening_fail(opening, "There is no file \"%s\".", path);
    const char *fault;
    const bl_model_file *model = bl_files_open(opening->files, file, &bl_model_file_format, NULL, &fault);
    if (model)
        return model;
    return opening->file && bl_text_equal(opening->file->path, path)
               ? bl_opening_fail(opening, "%s", fault)
               : bl_opening_fail(opening, "It needs \"%s\", which can't be used. %s", path, fault);
}

const bl_clip *bl_model_file_read_clip(bl_opening *opening, bl_arena *arena, const bl_model_file *source, int clip,
                                       const bl_rig *rig) {
    if (clip < 0 || clip >= source->clip_count)
        return bl_opening_fail(opening, "It has no such clip.");
    const bl_listing *file = bl_files_at(opening->files, source->rig.path);
    if (!file)
        return bl_opening_fail(opening, "There is no file \"%s\".", source->rig.path);
    bl_binding binding = bl_binding_between(&source->rig, rig, bl_import_budget(opening));
    const bl_clip *own = bl_gltf_read_clip(opening, arena, file, source, clip, &binding);
    const bl_clip *bound = own ? bl_binding_apply(&binding, own, arena) : NULL;
    opening->arena->failed |= arena->failed;
    if (bound)
        return bound;
    return binding.is_over_budget ? bl_import_over_budget(opening)
                                  : bl_opening_fail(opening, "There is not enough memory to read it.");
}

bool bl_model_file_visit_triangles(bl_opening *opening, bl_triangle_visitor visit, void *context) {
    return bl_gltf_visit_triangles(opening, visit, context);
}
