#include "kinds/weapons/kind.h"

const bl_merge_rule bl_weapons_merge_rules[] = {
    {"postures", "posture", .identities = {"id", "name"}, .renamed = "id", .traits = "name"},
    {"colliders", "collider", .identities = {"name"}, .renamed = "name", .traits = "transform", .is_unordered = true},
    {"transform", .is_silent = true},
    {0},
};
