#include "data/documents/merge_rules.h"

const bl_merge_rule bl_model_settings_merge_rules[] = {
    {"", "model"},
    {0},
};
