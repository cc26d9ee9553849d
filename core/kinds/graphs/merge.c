#include "kinds/graphs/kind.h"

const bl_merge_rule bl_graphs_merge_rules[] = {
    {"children", "node", .minted = "id", .identities = {"name"}, .renamed = "id name",
     .traits = "animations children slot graph", .is_tree = true},
    {"transitions", "transition to", .identities = {"to"}, .position = "condition exitTime to", .renamed = "to",
     .traits = "condition", .named_by = "to"},
    {"animations", "animation", .identities = {"slot", "value", "x y"}, .position = "value x y input slot"},
    {"events", "event", .identities = {"name"}, .position = "time name", .is_unordered = true},
    {"inputs", "input", .identities = {"name"}, .is_unordered = true},
    {"constants", "constant", .identities = {"name"}, .is_unordered = true},
    {"masks", "mask", .identities = {"name"}, .renamed = "name", .traits = "bones branches weights",
     .is_unordered = true},
    {"sets", "set", .identities = {"name"}, .renamed = "name", .traits = "animations"},
    {"ik", "chain", .identities = {"name"}, .renamed = "name", .traits = "bones"},
    {"legs", "leg", .identities = {"name"}, .renamed = "name", .traits = "bones"},
    {"editor", .is_cosmetic = true},
    {0},
};
