/* How the lists in side files are merged. */
#include "data/documents/kind_table.h"

const bl_merge_rule bl_side_file_merge_rules[] = {
    {"upgrades", "upgrade", .identities = {"weapon"}},
    {"weapons", "weapon"},
    {"slots", "slot"},
    {"catalogue", "model"},
    {"surfaces", "surface"},
    {"events", "event", .identities = {"event"}},
    {0},
};
