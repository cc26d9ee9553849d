/* One table serves the side files of every kind, since a merge may not have the owner at hand. */
#include "data/documents/merge_rules.h"

const bl_merge_rule bl_side_file_merge_rules[] = {
    {"upgrades", "upgrade", .identities = {"weapon"}},
    {"weapons", "weapon"},
    {"slots", "slot"},
    {"catalogue", "model"},
    {"surfaces", "surface"},
    {"events", "event", .identities = {"event"}},
    {0},
};
