/** SceneMax3D's model index: `Models/models.json` and `Models/models-ext.json`, which give each model an id. */
#ifndef BL_KINDS_WEAPONS_MODEL_INDEX_H
#define BL_KINDS_WEAPONS_MODEL_INDEX_H

#include "data/documents/references.h"

#include <backlot/weapon.h>

typedef struct bl_found_model {
    const bl_listing *file;        /**< NULL when the project lacks it. */
    const bl_placement *placement; /**< The index's scale, offset and turn, or NULL. It lasts as the document does. */
} bl_found_model;

/** The model that `value` names: by its id in an index, in any letter case, else by its stem or its path. */
bl_found_model bl_refer_to_model(bl_reader *reader, const bl_json_value *value, const char *noun);

/** True when that would find the model by its id or its stem. It records no reference and warns of nothing. */
bool bl_model_is_known(bl_reader *reader, const char *id);

#endif
