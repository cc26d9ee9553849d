#include "kinds/graphs/kind.h"

const bl_merge_rule bl_graphs_merge_rules[] = {
    {"children", "node", .minted = "id", .identities = {"name"}},
    {"transitions", "transition to", .identities = {"condition exitTime to", "condition to", "to"}, .named_by = "to"},
    {"animations", "animation", .identities = {"value x y input slot", "slot"}, .named_by = "slot"},
    {"events", "event", .identities = {"time name", "name"}, .named_by = "name", .is_unordered = true},
    {"inputs", "input", .identities = {"name"}, .is_unordered = true},
    {"constants", "constant", .identities = {"name"}, .is_unordered = true},
    {"masks", "mask", .identities = {"name"}, .is_unordered = true},
    {"sets", "set", .identities = {"name"}},
    {"ik", "chain", .identities = {"name"}},
    {"editor", .is_cosmetic = true},
    {0},
};
