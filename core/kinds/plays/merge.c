#include "kinds/plays/kind.h"

const bl_merge_rule bl_plays_merge_rules[] = {
    {"actors", "actor", .identities = {"id"}, .renamed = "id", .traits = "startPosition", .is_unordered = true},
    /* A cue has no id. It is who does what, with which file or words. */
    {"timeline", "cue", .minted = "id",
     .identities = {"action actor audio", "action actor clip", "action actor layers", "action actor text",
                    "action actor expression", "action actor weapon", "action actor description", "action actor to",
                    "action actor position"},
     .position = "action actor start", .renamed = "actor", .traits = "audio text", .prose = "text description",
     .named_by = "action actor start", .is_unordered = true},
    {"sequence", "step", .identities = {"name", "clip", "body"}},
    {0},
};
