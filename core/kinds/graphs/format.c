/* The fields of a .graph file. */
#include "kinds/graphs/graphs.h"

#include "animation/nodes/table.h"

static const char *const input_types[] = {"float", "int", "bool", "trigger", NULL};
static const bl_field input_fields[] = {
    {"name", BL_TEXT, BL_AT(bl_input, name), "What the game and conditions call it.", BL_REQUIRED},
    {"type", BL_CHOICE, BL_AT(bl_input, type), "A trigger is a bool that clears after the update.",
     .choices = input_types},
    {"default", BL_SCALAR, BL_AT(bl_input, initial), .help = "Its value until the game sets it."},
    {"damping", BL_NUMBER, BL_AT(bl_input, damping), "Seconds in which a float covers 63% of the way to a new value.",
     BL_NOT_NEGATIVE},
    {"hold", BL_NUMBER, BL_NOT_KEPT, "Seconds for which a press of a trigger waits for a switch to use it.",
     BL_NOT_NEGATIVE | BL_NO_DEFAULT},
    BL_EDITOR_FIELD,
};
static const bl_shape input_shape = {"input", BL_FIELDS(bl_input, input_fields)};

static const bl_field constant_fields[] = {
    {"name", BL_TEXT, BL_AT(bl_constant, name), "What conditions call it.", BL_REQUIRED},
    {"value", BL_SCALAR, BL_AT(bl_constant, value), "What it stands for.", BL_REQUIRED},
    BL_EDITOR_FIELD,
};
static const bl_shape constant_shape = {"constant", BL_FIELDS(bl_constant, constant_fields)};

static const bl_field clip_fields[] = {
    {"clip", BL_TEXT, BL_AT(bl_slot_clip, reference), .help = "`FILE`, `FILE#name` or `FILE#index`."},
    {"length", BL_NUMBER, BL_AT(bl_slot_clip, length), "In place of `clip`: the seconds of a stand-in with no pose.",
     BL_POSITIVE | BL_NO_DEFAULT},
    {"from", BL_NUMBER, BL_AT(bl_slot_clip, from), "Where it starts, in the file's seconds; else at its first key.",
     BL_NOT_NEGATIVE | BL_NO_DEFAULT, .fallback = -1},
    {"to", BL_NUMBER, BL_AT(bl_slot_clip, to), "Where it ends; else at its last key.", BL_NOT_NEGATIVE | BL_NO_DEFAULT,
     .fallback = -1},
    {"mirror", BL_FLAG, BL_AT(bl_slot_clip, mirrors), .help = "Left for right, with its root motion."},
    {"reference", BL_TEXT, BL_AT(bl_slot_clip, zero_name),
     .help = "For additive use: the clip whose first frame is the zero, or `rest`; else its own first frame."},
    {"speed", BL_NUMBER, BL_AT(bl_slot_clip, speed), "Negative plays it backwards.", .fallback = 1},
    {"events", BL_LIST, BL_LIST_AT(bl_slot_clip, events, event_count),
     "Fired while it is the heaviest clip of its node. Those that clips of a blend share are its sync markers.",
     .shape = &bl_timed_event_shape},
    {"curves", BL_OPEN, BL_AT(bl_slot_clip, curve_source),
     .help = "By name, lists of `[phase, value]`. They blend as the pose does."},
    {"sync", BL_FLAG, BL_AT(bl_slot_clip, sync),
     "It shares its blend's phase. By default it does, unless it has no travel and no markers where others have.",
     BL_NO_DEFAULT},
};
static const bl_shape clip_shape = {"clip", BL_FIELDS(bl_slot_clip, clip_fields), .shorthand = true};

static const bl_field set_fields[] = {
    {"name", BL_TEXT, BL_AT(bl_set, name), .help = "What the game calls it."},
    {"animations", BL_MAP, BL_LIST_AT(bl_set, clips, clip_count), "A clip for each slot; else set 0's.",
     .shape = &clip_shape},
    BL_EDITOR_FIELD,
};
static const bl_shape set_shape = {"set", BL_FIELDS(bl_set, set_fields)};

static const bl_field root_motion_fields[] = {
    {"bone", BL_TEXT, BL_AT(bl_root_motion, bone), "The joint that carries it.", BL_REQUIRED},
    {"turn", BL_FLAG, BL_AT(bl_root_motion, rule.turns), "Its turn about +Y is taken too.", .fallback = 1},
    {"vertical", BL_FLAG, BL_AT(bl_root_motion, rule.climbs), .help = "Its movement along +Y is taken too."},
};
static const bl_shape root_motion_shape = {"root motion", BL_FIELDS(bl_root_motion, root_motion_fields)};

static const bl_field graph_fields[] = {
    {"type", BL_TEXT, BL_AT(bl_graph, type), "Marks the format.", .fallback_text = "BacklotGraph"},
    {"schemaVersion", BL_TEXT, BL_AT(bl_graph, schema_version), "The format's version.", .fallback_text = "1.0"},
    {"rig", BL_TEXT, BL_AT(bl_graph, rig_path),
     .help = "The model whose skeleton is posed. With none, only the logic runs."},
    {"inputs", BL_LIST, BL_LIST_AT(bl_graph, inputs, input_count), "What the game sets.", .shape = &input_shape},
    {"constants", BL_LIST, BL_LIST_AT(bl_graph, constants, constant_count), "Names for values in conditions.",
     .shape = &constant_shape},
    {"slots", BL_TEXTS, BL_NOT_KEPT, .help = "The names that nodes play; else whichever they use."},
    {"sets", BL_LIST, BL_LIST_AT(bl_graph, sets, set_count), "Clips for the slots. Set 0 starts active.",
     .shape = &set_shape},
    {"setBlendLength", BL_NUMBER, BL_AT(bl_graph, set_blend_length),
     "Seconds of fade in the pose at a change of set or a reload.", BL_NOT_NEGATIVE, .fallback = 0.2},
    {"masks", BL_LIST, BL_LIST_AT(bl_graph, masks, mask_count), "For layers.", .shape = &bl_mask_shape},
    {"ik", BL_LIST, BL_LIST_AT(bl_graph, chains, chain_count),
     "Up to 8 chains of 2 to 16 bones, each from parent to child.", .shape = &bl_chain_shape},
    {"feet", BL_OBJECT, BL_AT(bl_graph, feet), "Plants the feet on the ground that the game gives.",
     .shape = &bl_feet_shape},
    {"lookAt", BL_OBJECT, BL_AT(bl_graph, look_at), "Turns a chain to face the point that the game gives.",
     .shape = &bl_look_at_shape},
    {"rootMotion", BL_OBJECT, BL_AT(bl_graph, root_motion), "Movement that is taken out of the pose and reported.",
     .shape = &root_motion_shape},
    {"root", BL_OBJECT, BL_AT(bl_graph, root), "The node that plays.", BL_REQUIRED, .shape = &bl_node_shape},
    BL_EDITOR_FIELD,
};
const bl_shape bl_graph_shape = {"graph", BL_FIELDS(bl_graph, graph_fields)};
