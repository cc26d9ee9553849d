/* The fields of a .graph file. */
#include "animation/graphs/graph.h"

#define EDITOR_FIELD                                                                                                   \
    { "editor", BL_ANY, BL_NOT_KEPT, .help = "For editors, such as a place on the canvas." }

static const char *const input_types[] = {"float", "int", "bool", "trigger", NULL};
static const bl_field input_fields[] = {
    {"name", BL_TEXT, BL_AT(bl_input, name), "What the game and conditions call it.", BL_REQUIRED},
    {"type", BL_CHOICE, BL_AT(bl_input, type), "A trigger is a bool that clears after the update.",
     .choices = input_types},
    {"default", BL_SCALAR, BL_AT(bl_input, initial), .help = "Its value until the game sets it."},
    {"damping", BL_NUMBER, BL_AT(bl_input, damping), "Seconds in which a float covers 63% of the way to a new value.",
     BL_NOT_NEGATIVE},
    EDITOR_FIELD,
};
static const bl_shape input_shape = {"input", BL_FIELDS(bl_input, input_fields)};

static const bl_field constant_fields[] = {
    {"name", BL_TEXT, BL_AT(bl_constant, name), "What conditions call it.", BL_REQUIRED},
    {"value", BL_SCALAR, BL_AT(bl_constant, value), "What it stands for.", BL_REQUIRED},
    EDITOR_FIELD,
};
static const bl_shape constant_shape = {"constant", BL_FIELDS(bl_constant, constant_fields)};

static const bl_field event_fields[] = {
    {"name", BL_TEXT, BL_AT(bl_timed_event, name), "What the game is told.", BL_REQUIRED},
    {"time", BL_NUMBER, BL_AT(bl_timed_event, time), "The phase at which it fires.", BL_FRACTION},
    EDITOR_FIELD,
};
static const bl_shape event_shape = {"event", BL_FIELDS(bl_timed_event, event_fields)};

static const bl_field clip_fields[] = {
    {"clip", BL_TEXT, BL_AT(bl_slot_clip, reference), .help = "`FILE`, `FILE#name` or `FILE#index`."},
    {"length", BL_NUMBER, BL_AT(bl_slot_clip, length), "In place of `clip`: the seconds of a stand-in with no pose.",
     BL_POSITIVE | BL_NO_DEFAULT},
    {"speed", BL_NUMBER, BL_AT(bl_slot_clip, speed), "Negative plays it backwards.", .fallback = 1},
    {"events", BL_LIST, BL_LIST_AT(bl_slot_clip, events, event_count),
     "Fired while it is the heaviest clip of its node.", .shape = &event_shape},
};
static const bl_shape clip_shape = {"clip", BL_FIELDS(bl_slot_clip, clip_fields), .shorthand = true};

static const bl_field set_fields[] = {
    {"name", BL_TEXT, BL_AT(bl_set, name), .help = "What the game calls it."},
    {"animations", BL_MAP, BL_LIST_AT(bl_set, clips, clip_count), "A clip for each slot; else set 0's.",
     .shape = &clip_shape},
    EDITOR_FIELD,
};
static const bl_shape set_shape = {"set", BL_FIELDS(bl_set, set_fields)};

static const bl_field bone_list_fields[] = {
    {"name", BL_TEXT, BL_AT(bl_bone_list, name), "What layers or the game call it.", BL_REQUIRED},
    {"bones", BL_TEXTS, BL_LIST_AT(bl_bone_list, bones, bone_count),
     "Joints of the rig. A mask may also name morph targets.", BL_REQUIRED},
    EDITOR_FIELD,
};
static const bl_shape mask_shape = {"mask", BL_FIELDS(bl_bone_list, bone_list_fields)};
static const bl_shape chain_shape = {"chain", BL_FIELDS(bl_bone_list, bone_list_fields)};

static const bl_field root_motion_fields[] = {
    {"bone", BL_TEXT, BL_AT(bl_root_motion, bone), "The joint that carries it.", BL_REQUIRED},
    {"turn", BL_FLAG, BL_AT(bl_root_motion, rule.turns), "Its turn about +Y is taken too.", .fallback = 1},
    {"vertical", BL_FLAG, BL_AT(bl_root_motion, rule.climbs), .help = "Its movement along +Y is taken too."},
};
static const bl_shape root_motion_shape = {"root motion", BL_FIELDS(bl_root_motion, root_motion_fields)};

#define FOR(type) (1U << BL_NODE_##type)
#define CLOCKED (FOR(SIMPLE) | FOR(BLEND_1D) | FOR(BLEND_2D))

static const bl_field animation_fields[] = {
    {"slot", BL_TEXT, BL_AT(bl_animation, slot_name), "The slot to play.", BL_REQUIRED},
    {"weight", BL_NUMBER, BL_AT(bl_animation, weight), "Its chance to be picked on entry.", BL_NOT_NEGATIVE,
     FOR(SIMPLE), .fallback = 1},
    {"value", BL_NUMBER, BL_AT(bl_animation, x), "Its place along the input.", BL_REQUIRED, FOR(BLEND_1D)},
    {"x", BL_NUMBER, BL_AT(bl_animation, x), "Its place along `inputX`.", BL_REQUIRED, FOR(BLEND_2D)},
    {"y", BL_NUMBER, BL_AT(bl_animation, y), "Its place along `inputY`.", BL_REQUIRED, FOR(BLEND_2D)},
    {"input", BL_TEXT, BL_AT(bl_animation, input_name), "The input that weights it.", BL_REQUIRED, FOR(DIRECT)},
    {"min", BL_NUMBER, BL_AT(bl_animation, least), "The input's value for weight 0.", .only = FOR(DIRECT)},
    {"max", BL_NUMBER, BL_AT(bl_animation, most), "The input's value for weight 1.", .only = FOR(DIRECT),
     .fallback = 1},
    {"additive", BL_FLAG, BL_AT(bl_animation, additive), "Adds its difference from its first frame to what is below.",
     .only = FOR(DIRECT)},
    EDITOR_FIELD,
};
static const bl_shape animation_shape = {"animation", BL_FIELDS(bl_animation, animation_fields)};

static const bl_field transition_fields[] = {
    {"to", BL_TEXT, BL_AT(bl_transition, to), "The name of a state in the same machine.", BL_REQUIRED},
    {"condition", BL_TEXT, BL_NOT_KEPT, .help = "Must be true, as must the target's."},
    {"exitTime", BL_NUMBER, BL_AT(bl_transition, exit_time), "When it may fire, in lengths of the state.",
     BL_NOT_NEGATIVE | BL_NO_DEFAULT, .fallback = -1},
    {"blendLength", BL_NUMBER, BL_AT(bl_transition, blend_length), "Seconds of fade; else the machine's.",
     BL_NOT_NEGATIVE | BL_NO_DEFAULT, .fallback = -1},
    {"keepPhase", BL_FLAG, BL_AT(bl_transition, keep_phase), .help = "The target starts at this state's phase."},
    EDITOR_FIELD,
};
static const bl_shape transition_shape = {"transition", BL_FIELDS(bl_transition, transition_fields)};

#define AT(member) BL_AT(bl_node, member)

static const bl_shape node_shape;
static const char *const node_types[] = {"simple", "stateMachine", "blend1d", "blend2d", "direct",
                                         "layers", "empty",        "timed",   NULL};
static const bl_field node_fields[] = {
    {"type", BL_CHOICE, AT(type), "What it does.", BL_REQUIRED, .fallback = BL_NODE_UNKNOWN, .choices = node_types},
    {"name", BL_TEXT, AT(name), .help = "Unique among its siblings. Only the root may have none, and is then `root`."},
    {"id", BL_TEXT, AT(id), .help = "Unique in the graph. A reload follows it through a rename."},
    {"animations", BL_LIST, BL_LIST_AT(bl_node, animations, animation_count), "What it plays.", BL_REQUIRED,
     CLOCKED | FOR(DIRECT), .shape = &animation_shape},
    {"loop", BL_FLAG, AT(loop), "Otherwise it holds its last pose.", .only = CLOCKED, .fallback = 1},
    {"timeMultiplier", BL_NUMBER, AT(time_multiplier), "Negative plays backwards.", .only = CLOCKED, .fallback = 1},
    {"input", BL_TEXT, AT(input_names[0]), "The input that drives it.", BL_REQUIRED, FOR(BLEND_1D) | FOR(TIMED)},
    {"inputX", BL_TEXT, AT(input_names[0]), "The input along x.", BL_REQUIRED, FOR(BLEND_2D)},
    {"inputY", BL_TEXT, AT(input_names[1]), "The input along y.", BL_REQUIRED, FOR(BLEND_2D)},
    {"slot", BL_TEXT, AT(slot_name), "The slot whose phase is the input.", BL_REQUIRED, FOR(TIMED)},
    {"children", BL_LIST, BL_LIST_AT(bl_node, children, child_count), "Its states or its layers.", BL_REQUIRED,
     FOR(MACHINE) | FOR(LAYERS), .shape = &node_shape},
    {"blendLength", BL_NUMBER, AT(blend_length), "Seconds of fade in a switch.", BL_NOT_NEGATIVE, FOR(MACHINE),
     .fallback = 0.3},
    {"condition", BL_TEXT, BL_NOT_KEPT, .help = "Of a state: must be true to enter it, and when false it is done."},
    {"selectable", BL_FLAG, AT(selectable), .help = "Of a state: any state that is done may switch to it."},
    {"interrupt", BL_FLAG, AT(interrupt), .help = "Of a state: it is entered as soon as its condition is true."},
    {"transitions", BL_LIST, BL_LIST_AT(bl_node, transitions, transition_count), "Of a state: its ways out, in order.",
     .shape = &transition_shape},
    {"mask", BL_TEXT, AT(mask_name), .help = "Of a layer: the mask whose bones it changes; else all."},
    {"events", BL_LIST, BL_LIST_AT(bl_node, events, event_count), "Fired as its phase crosses their times.",
     .shape = &event_shape},
    {"entryEvents", BL_TEXTS, BL_LIST_AT(bl_node, entry_events, entry_event_count),
     .help = "Fired when it is entered."},
    {"exitEvents", BL_TEXTS, BL_LIST_AT(bl_node, exit_events, exit_event_count), .help = "Fired when it is left."},
    EDITOR_FIELD,
};
static const bl_shape node_shape = {"node", BL_FIELDS(bl_node, node_fields), .tagged = true};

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
    {"masks", BL_LIST, BL_LIST_AT(bl_graph, masks, mask_count), "For layers.", .shape = &mask_shape},
    {"ik", BL_LIST, BL_LIST_AT(bl_graph, chains, chain_count),
     "Up to 8 chains of 2 to 16 bones, each from parent to child.", .shape = &chain_shape},
    {"rootMotion", BL_OBJECT, BL_AT(bl_graph, root_motion), "Movement that is taken out of the pose and reported.",
     .shape = &root_motion_shape},
    {"root", BL_OBJECT, BL_AT(bl_graph, root), "The node that plays.", BL_REQUIRED, .shape = &node_shape},
    EDITOR_FIELD,
};
const bl_shape bl_graph_shape = {"graph", BL_FIELDS(bl_graph, graph_fields)};
