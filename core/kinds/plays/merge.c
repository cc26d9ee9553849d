#include "kinds/plays/kind.h"

const bl_merge_rule bl_plays_merge_rules[] = {
    {"actors", "actor", .identities = {"id"}, .is_unordered = true},
    /* A cue has no id. It is who does what and when; once it has been moved, who does what with which file or words. */
    {"timeline", "cue", .minted = "id", .is_unordered = true,
     .identities = {"action actor start", "action actor audio", "action actor clip", "action actor layers",
                    "action actor text", "action actor to", "action actor position", "action actor description"}},
    {"sequence", "step", .identities = {"name", "from to clip", "clip", "body"}},
    {0},
};
