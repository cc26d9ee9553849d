/** Measuring a model's geometry: its bounds, its material and its volume. */
#ifndef BL_KINDS_MODEL_SETTINGS_COLLISION_H
#define BL_KINDS_MODEL_SETTINGS_COLLISION_H

#include "kinds/model_settings/catalogue.h"

/** What matters of a glTF file's triangles. */
typedef struct bl_collision bl_collision;
extern const bl_format bl_collision_format;

/** The index of the material of a surface of the side file or of the game. */
int bl_surface_material(const bl_catalogue *catalogue, const char *surface);

/** These give an entry its bounds and its material. */
void bl_entry_take_file(const bl_catalogue *catalogue, bl_catalogue_entry *entry, const char *path,
                        const bl_collision *collision);
void bl_entry_take_parts(const bl_catalogue *catalogue, bl_catalogue_entry *entry);

/** The volume of its convex hull; or, when it has only spheres and boxes, theirs if that is less. */
double bl_entry_volume(bl_catalogue *catalogue, const bl_catalogue_entry *entry);

#endif
