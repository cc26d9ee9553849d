/** The inside of model settings: the table of settings, the estimates, and the routes. */
#ifndef BL_KINDS_MODEL_SETTINGS_SETTINGS_H
#define BL_KINDS_MODEL_SETTINGS_SETTINGS_H

#include "kinds/model_settings/catalogue.h"

/** Its fields are in the order of bl_model_setting. */
extern const bl_shape bl_model_entry_shape;

/** The name of a size that the model's shape needs and the file leaves out, "shape" for a hull, or NULL. */
const char *bl_model_lacks(const bl_model *model);

/** Fills in what the file leaves out. `entry` is the model's measured geometry, or NULL. */
void bl_model_estimate(bl_model *model, bl_catalogue *catalogue, const bl_catalogue_entry *entry);

bl_outcome bl_models_list(bl_call *call);
bl_outcome bl_models_get(bl_call *call);
bl_outcome bl_models_get_defaults(bl_call *call);
bl_outcome bl_models_put(bl_call *call);
bl_outcome bl_models_patch(bl_call *call);
bl_outcome bl_models_delete(bl_call *call);

#endif
