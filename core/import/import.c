#include "import/import.h"

#include "base/text.h"
#include "data/files/conversions.h"
#include "import/gltf/gltf.h"
#include "import/side_file.h"

const char *const bl_model_extensions[] = {".glb", ".gltf", ".vrm", ".fbx", NULL};

bool bl_path_holds_rig(const char *path) {
    for (const char *const *extension = bl_model_extensions; *extension; extension++)
        if (bl_text_ends_with_ignoring_case(path, *extension))
            return true;
    return bl_text_ends_with_ignoring_case(path, ".vrma") || bl_text_ends_with_ignoring_case(path, ".bvh");
}

static const void *read_model(bl_opening *opening) {
    bl_model_file *model = bl_gltf_read_model(opening);
    if (model)
        bl_model_side_file_apply(opening, &model->rig);
    return model;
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

/** The clip on its own rig, with the keys that `binding` needs. `scratch` is the arena that the binding is in. */
static const bl_clip *decode(bl_opening *opening, bl_arena *arena, const bl_model_file *source, int clip,
                             bl_binding *binding, const bl_arena *scratch) {
    if (clip < 0 || clip >= source->clip_count)
        return bl_opening_fail(opening, "It has no such clip.");
    const bl_listing *file = bl_files_at(opening->files, source->rig.path);
    if (!file)
        return bl_opening_fail(opening, "There is no file \"%s\".", source->rig.path);
    return scratch->failed ? NULL : bl_gltf_read_clip(opening, arena, file, source, clip, binding);
}

const bl_clip *bl_model_file_make_clip(bl_opening *opening, bl_arena *arena, const bl_model_file *source,
                                       bl_clip_recipe recipe, const bl_rig *rig, int carrier) {
    bl_arena scratch = {.allocator = arena->allocator};
    bl_binding binding = bl_binding_between(&source->rig, rig, bl_import_budget(opening), &scratch);
    binding.carrier = carrier;
    const bl_clip *clip = decode(opening, arena, source, recipe.clip, &binding, &scratch);
    if (clip && recipe.is_cut)
        clip = bl_clip_cut(clip, recipe.from, recipe.to, arena);
    clip = clip ? bl_binding_apply(&binding, clip, arena) : NULL;
    if (clip && recipe.mirrors)
        clip = bl_binding_mirror(&binding, clip, arena);
    opening->arena->failed |= arena->failed || scratch.failed;
    bl_arena_free(&scratch);
    if (clip)
        return clip;
    return binding.is_over_budget ? bl_import_over_budget(opening)
                                  : bl_opening_fail(opening, "There is not enough memory to read it.");
}

const bl_clip *bl_model_file_read_clip(bl_opening *opening, bl_arena *arena, const bl_model_file *source, int clip,
                                       const bl_rig *rig) {
    return bl_model_file_make_clip(opening, arena, source, (bl_clip_recipe){clip}, rig, -1);
}

void bl_model_file_keep_clip(bl_files *files, const bl_listing *file, const bl_model_file *source, int clip) {
    bl_gltf_keep_clip(files, file, source, clip);
}

const char *bl_model_file_judge_clip(bl_opening *opening, const bl_model_file *source, int clip, const bl_rig *rig) {
    bl_arena scratch = {.allocator = opening->arena->allocator};
    bl_binding binding = bl_binding_between(&source->rig, rig, bl_import_budget(opening), &scratch);
    binding.needs_no_keys = true;
    const bl_clip *listed = decode(opening, &scratch, source, clip, &binding, &scratch);
    const char *misfit = listed ? bl_binding_judge(&binding, listed, opening->arena) : NULL;
    opening->arena->failed |= scratch.failed;
    bl_arena_free(&scratch);
    return misfit;
}

bool bl_model_file_visit_triangles(bl_opening *opening, bl_triangle_visitor visit, void *context) {
    return bl_gltf_visit_triangles(opening, visit, context);
}
