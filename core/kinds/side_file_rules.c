/* How the lists in side files are merged. */
#include "data/documents/kind_table.h"

const bl_merge_rule bl_side_file_merge_rules[] = {
    {"upgrades", "upgrade", .identities = {"weapon"}, .referred_to_by = "after"},
    {"weapons", "weapon"},
    {"slots", "slot"},
    {"catalogue", "model"},
    {"surfaces", "surface", .referred_to_by = "surface"},
    {"events", "event", .identities = {"event"}},
    {"centre", .has_axes = true},
    {"min", .has_axes = true},
    {"max", .has_axes = true},
    {0},
};
