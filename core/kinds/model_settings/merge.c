#include "kinds/model_settings/kind.h"

const bl_merge_rule bl_model_settings_merge_rules[] = {
    {"", "model"},
    {"size", .has_axes = true},
    {"offset", .has_axes = true},
    {0},
};
