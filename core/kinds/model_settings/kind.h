/** The model-settings kind, for the table of kinds. */
#ifndef BL_KINDS_MODEL_SETTINGS_KIND_H
#define BL_KINDS_MODEL_SETTINGS_KIND_H

#include "data/documents/kind.h"

extern const bl_kind bl_model_settings_kind;
extern const bl_merge_rule bl_model_settings_merge_rules[];

#endif
