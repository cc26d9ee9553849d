/** The models' geometry, which stands in for the game's map database: in the side file, and in model files. */
#ifndef BL_KINDS_MODEL_SETTINGS_CATALOGUE_H
#define BL_KINDS_MODEL_SETTINGS_CATALOGUE_H

#include "data/documents/references.h"
#include "kinds/model_settings/materials.h"

typedef struct bl_catalogue_sphere {
    const bl_json_value *source;
    double centre[3];
    double radius;
    const char *surface;
} bl_catalogue_sphere;

typedef struct bl_catalogue_box {
    const bl_json_value *source;
    double min[3], max[3];
    const char *surface;
} bl_catalogue_box;

typedef struct bl_catalogue_triangle {
    const bl_json_value *source;
    double corners[3][3];
    const char *surface;
} bl_catalogue_triangle;

typedef struct bl_catalogue_entry {
    bl_model_geometry geometry; /**< First, so that a model's geometry leads to its entry. */
    const bl_catalogue_sphere *spheres;
    const bl_catalogue_box *boxes;
    const bl_catalogue_triangle *triangles;
    int sphere_count, box_count, triangle_count;

    int id;
    const char *stem;                  /**< Set for a model file that was found by its id. */
    const bl_model_material *material; /**< NULL when it has no geometry that can be used. */
    double file_volume;
} bl_catalogue_entry;

typedef struct bl_catalogue {
    bl_reader *reader;
    bool is_typed; /**< The side file has a whole one, so a model that it lacks is known not to exist. */
    double sync_error;
    bl_catalogue_entry *entries; /**< Those of the side file, then the files whose stem is an id. */
    int entry_count;
    int rough_count;   /**< The models whose bounds had to stand in for their hull. */
    bl_table surfaces; /**< The side file's own, to their materials. */
} bl_catalogue;

extern const bl_shape bl_catalogue_shape;

bool bl_model_id_parse(const char *text, int *id);

/** Reads the side file of the reader's document, and lists the model files whose stem is an id. */
void bl_catalogue_read(bl_reader *reader, bl_catalogue *catalogue);

/** Measures an entry that is to be used. `model` is its value in the document, or NULL. */
void bl_catalogue_measure(bl_catalogue *catalogue, bl_catalogue_entry *entry, const bl_json_value *model);

/** The measured entry for the model file whose stem is the `name` of `model`, or NULL. */
bl_catalogue_entry *bl_catalogue_find_by_name(bl_catalogue *catalogue, const bl_json_value *model);

#endif
