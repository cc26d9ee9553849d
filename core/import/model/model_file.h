/** What an importer makes of a file. The keys of its clips, its meshes and its pictures are not among it. */
#ifndef BL_IMPORT_MODEL_MODEL_FILE_H
#define BL_IMPORT_MODEL_MODEL_FILE_H

#include "animation/rig/binding.h"
#include "data/files/resource.h"

typedef struct bl_clip_entry {
    const char *name;  /**< Unique. */
    double length;     /**< Seconds from 0 to its last key. May be 0. */
    double start;      /**< The time of its first key. */
    const char *fault; /**< What its conversion from FBX lost, in whole sentences, or NULL. */
} bl_clip_entry;

typedef struct bl_model_file {
    bl_rig rig;
    const char *format; /**< As the API names it, such as "gltf" or "vrm1". */
    bl_clip_entry *clips;
    int clip_count;
    bool is_clip_unnamed; /**< Its one clip goes by the file's name. Any name finds it, so that a rename breaks nothing.
                           */
    const char *rest_fault;  /**< As a clip's `fault`, for the rest pose. */
    float least[3], most[3]; /**< A box around its meshes at rest, or with none around its joints. */
    const void *index;       /**< The importer's own: where in the file the keys are. */
} bl_model_file;

/** Corners are in the rig's space, anticlockwise from outside. `material` is "" for none or an unnamed one. */
typedef void (*bl_triangle_visitor)(void *context, const float corners[3][3], const char *material);

/** The clip that what follows a "#" means: a name, else an index. NULL and "" mean the first. -1 when there is none. */
int bl_model_file_find_clip(const bl_model_file *model, const char *fragment);

/** The bytes that one reading may decode. A small file can ask for any number of them. */
size_t bl_import_budget(const bl_opening *opening);

/** Sets the fault for a reading that went over that, and returns NULL. */
void *bl_import_over_budget(bl_opening *opening);

#endif
