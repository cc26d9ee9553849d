/** The game's materials, and the surfaces that count as each. */
#ifndef BL_KINDS_MODEL_SETTINGS_MATERIALS_H
#define BL_KINDS_MODEL_SETTINGS_MATERIALS_H

#include <backlot/model_settings.h>

enum { BL_MATERIAL_COUNT = 10 };

/** The first is Unknown. */
extern const bl_model_material bl_model_materials[BL_MATERIAL_COUNT];

/** Their names, ending with NULL. */
extern const char *const bl_model_material_names[];

/** The index of the material of one of the game's surfaces; 0 for any other name. */
int bl_material_of_surface(const char *surface);

/** The game's surface that `surface` is most likely a misspelling of, or NULL. */
const char *bl_surface_nearest(const char *surface);

#endif
