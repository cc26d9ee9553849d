#include "kinds/arsenals/kind.h"

const bl_merge_rule bl_arsenals_merge_rules[] = {
    {"", "weapon"},
    {"soundsMap", .is_silent = true},
    {0},
};
