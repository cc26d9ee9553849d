#include "kinds/model_settings/kind.h"

const bl_merge_rule bl_model_settings_merge_rules[] = {
    {"", "model"},
    {0},
};
