#include "animation/nodes/table.h"

/** The groups of fields that only some types have. */
enum {
    ANIMATIONS = 1 << 0,
    CLOCK = 1 << 1,
    CHANCES = 1 << 2,
    INPUT = 1 << 3,
    POINTS_1D = 1 << 4,
    POINTS_2D = 1 << 5,
    CLIP_INPUTS = 1 << 6,
    SLOT = 1 << 7,
    CHILDREN = 1 << 8,
    FADES = 1 << 9,
    SUB_GRAPH = 1 << 10
};

/*
 * A row has the type's name in a graph, the bl_node_type that its file defines, and its groups of fields. Messages and
 * the schema list the types in this order. `with` is passed through to each row.
 */
// clang-format off
#define NODE_TYPES(ROW, with) \
    ROW("simple",       bl_simple_node,        ANIMATIONS | CLOCK | CHANCES,           with) \
    ROW("stateMachine", bl_state_machine_node, CHILDREN | FADES,                       with) \
    ROW("blend1d",      bl_blend_1d_node,      ANIMATIONS | CLOCK | INPUT | POINTS_1D, with) \
    ROW("blend2d",      bl_blend_2d_node,      ANIMATIONS | CLOCK | POINTS_2D,         with) \
    ROW("direct",       bl_direct_node,        ANIMATIONS | CLIP_INPUTS,               with) \
    ROW("layers",       bl_layers_node,        CHILDREN,                               with) \
    ROW("empty",        bl_empty_node,         0,                                      with) \
    ROW("timed",        bl_timed_node,         INPUT | SLOT,                           with) \
    ROW("graph",        bl_unread_graph_node,  SUB_GRAPH,                              with)
// clang-format on

// NOLINTBEGIN(bugprone-macro-parentheses): these expand to declarations and to parts of lists
#define DECLARATION(name, type, groups, with) extern const bl_node_type type;
#define NAME(name, type, groups, with) name,
#define ADDRESS(name, type, groups, with) &type,
#define INDEX(name, type, groups, with) type##_index,
#define BIT(name, type, groups, with) | ((groups) & (with) ? 1U << type##_index : 0)
// NOLINTEND(bugprone-macro-parentheses)

NODE_TYPES(DECLARATION, 0)
enum { NODE_TYPES(INDEX, 0) };
_Static_assert((int)bl_simple_node_index == (int)BL_SIMPLE_TYPE, "`simple` is the first row");
static const char *const type_names[] = {NODE_TYPES(NAME, 0) NULL};
const bl_node_type *const bl_node_types[] = {NODE_TYPES(ADDRESS, 0)};

/** A field's `only`: a bit for each type that has this group. */
#define WITH(group) (0U NODE_TYPES(BIT, group))

static const bl_field event_fields[] = {
    {"name", BL_TEXT, BL_AT(bl_timed_event, name), "What the game is told.", BL_REQUIRED},
    {"time", BL_NUMBER, BL_AT(bl_timed_event, time), "The phase at which it fires.", BL_FRACTION},
    {"until", BL_NUMBER, BL_AT(bl_timed_event, until),
     "Makes it a window, which opens at `time` and closes at this phase.", BL_FRACTION | BL_NO_DEFAULT, .fallback = -1},
    {"data", BL_ANY, BL_AT(bl_timed_event, data), .help = "Any JSON, which the game gets with it."},
    BL_EDITOR_FIELD,
};
const bl_shape bl_timed_event_shape = {"event", BL_FIELDS(bl_timed_event, event_fields)};

static const bl_field animation_fields[] = {
    {"slot", BL_TEXT, BL_AT(bl_animation, slot_name),
     .help = "The slot to play. Required, unless a blend's point has `node`."},
    {"node", BL_OBJECT, BL_AT(bl_animation, node), "In place of `slot`: any node, such as another blend.",
     BL_BY_POINTER, WITH(POINTS_1D | POINTS_2D), .shape = &bl_node_shape},
    {"weight", BL_NUMBER, BL_AT(bl_animation, weight), "Its chance to be picked on entry.", BL_NOT_NEGATIVE,
     WITH(CHANCES), .fallback = 1},
    {"value", BL_NUMBER, BL_AT(bl_animation, x), "Its place along the input.", BL_REQUIRED, WITH(POINTS_1D)},
    {"x", BL_NUMBER, BL_AT(bl_animation, x), "Its place along `inputX`.", BL_REQUIRED, WITH(POINTS_2D)},
    {"y", BL_NUMBER, BL_AT(bl_animation, y), "Its place along `inputY`.", BL_REQUIRED, WITH(POINTS_2D)},
    {"input", BL_FORMULA, BL_AT(bl_animation, input.source), "What weights it.", BL_REQUIRED, WITH(CLIP_INPUTS)},
    {"min", BL_NUMBER, BL_AT(bl_animation, least), "The input's value for weight 0.", .only = WITH(CLIP_INPUTS)},
    {"max", BL_NUMBER, BL_AT(bl_animation, most), "The input's value for weight 1.", .only = WITH(CLIP_INPUTS),
     .fallback = 1},
    {"additive", BL_FLAG, BL_AT(bl_animation, additive), "Adds its difference from its first frame to what is below.",
     .only = WITH(CLIP_INPUTS)},
    BL_EDITOR_FIELD,
};
static const bl_shape animation_shape = {"animation", BL_FIELDS(bl_animation, animation_fields)};

static const bl_field transition_fields[] = {
    {"to", BL_TEXT, BL_AT(bl_transition, to), "A state of the same machine, or a path from one into it.", BL_REQUIRED},
    {"condition", BL_TEXT, BL_NOT_KEPT, .help = "Must be true, as must the target's."},
    {"exitTime", BL_NUMBER, BL_AT(bl_transition, exit_time), "When it may fire, in lengths of the state.",
     BL_NOT_NEGATIVE | BL_NO_DEFAULT, .fallback = -1},
    {"blendLength", BL_NUMBER, BL_AT(bl_transition, blend_length), "Seconds of fade; else the machine's.",
     BL_NOT_NEGATIVE | BL_NO_DEFAULT, .fallback = -1},
    {"keepPhase", BL_FLAG, BL_AT(bl_transition, keep_phase),
     .help = "The target starts at this state's phase, matched by the events that they share."},
    {"offset", BL_NUMBER, BL_AT(bl_transition, offset), "The phase at which the target starts. It adds to `keepPhase`.",
     BL_FRACTION},
    {"easing", BL_CHOICE, BL_AT(bl_transition, easing), "How its fade's weight grows.", .choices = bl_easing_names},
    {"inertial", BL_FLAG, BL_AT(bl_transition, is_inertial),
     .help = "Drops the old state at once, and lets its difference and velocity die away."},
    BL_EDITOR_FIELD,
};
static const bl_shape transition_shape = {"transition", BL_FIELDS(bl_transition, transition_fields)};

#define AT(member) BL_AT(bl_node, member)

static const bl_field node_fields[] = {
    {"type", BL_CHOICE, AT(type_index), "What it does.", BL_REQUIRED, .fallback = -1, .choices = type_names},
    {"name", BL_TEXT, AT(name), .help = "Unique among its siblings. Only the root may have none, and is then `root`."},
    {"id", BL_TEXT, AT(id), .help = "Unique in the graph. A reload follows it through a rename."},
    {"animations", BL_LIST, BL_LIST_AT(bl_node, animations, animation_count), "What it plays.", BL_REQUIRED,
     WITH(ANIMATIONS), .shape = &animation_shape},
    {"loop", BL_FLAG, AT(loop), "Otherwise it holds its last pose.", .only = WITH(CLOCK), .fallback = 1},
    {"timeMultiplier", BL_FORMULA, AT(time_multiplier.source), "Negative plays backwards.", .only = WITH(CLOCK),
     .fallback = 1},
    {"advanceOnStart", BL_FLAG, AT(advances_on_start),
     "Otherwise its first update stays on its first frame, as in Godot.", .only = WITH(CLOCK), .fallback = 1},
    {"input", BL_FORMULA, AT(inputs[0].source), "What drives it.", BL_REQUIRED, WITH(INPUT)},
    {"inputX", BL_FORMULA, AT(inputs[0].source), "Its place along x.", BL_REQUIRED, WITH(POINTS_2D)},
    {"inputY", BL_FORMULA, AT(inputs[1].source), "Its place along y.", BL_REQUIRED, WITH(POINTS_2D)},
    {"inOrder", BL_FLAG, AT(is_in_order), "Its clips turn each joint from rest one after another, as in Godot.",
     .only = WITH(POINTS_1D | POINTS_2D)},
    {"slot", BL_TEXT, AT(slot_name), "The slot whose phase is the input.", BL_REQUIRED, WITH(SLOT)},
    {"graph", BL_TEXT, AT(graph_path), "The file whose root it plays, on this graph's rig.", BL_REQUIRED,
     WITH(SUB_GRAPH)},
    {"inputs", BL_OPEN, AT(given_inputs),
     "For inputs of that file, an expression of this graph's. The rest go by their names.", .only = WITH(SUB_GRAPH)},
    {"children", BL_LIST, BL_LIST_AT(bl_node, children, child_count), "Its states or its layers.", BL_REQUIRED,
     WITH(CHILDREN), .shape = &bl_node_shape},
    {"blendLength", BL_NUMBER, AT(blend_length), "Seconds of fade in a switch.", BL_NOT_NEGATIVE, WITH(FADES),
     .fallback = 0.3},
    {"condition", BL_TEXT, BL_NOT_KEPT, .help = "Of a state: must be true to enter it, and when false it is done."},
    {"selectable", BL_FLAG, AT(selectable), .help = "Of a state: any state that is done may switch to it."},
    {"interrupt", BL_FLAG, AT(interrupt), .help = "Of a state: it is entered as soon as its condition is true."},
    {"transitions", BL_LIST, BL_LIST_AT(bl_node, transitions, transition_count), "Of a state: its ways out, in order.",
     .shape = &transition_shape},
    {"mask", BL_TEXT, AT(mask_name), .help = "Of a layer: the mask whose bones it changes; else all."},
    {"weight", BL_FORMULA, AT(weight.source), "Of a layer: how much of it shows.", BL_FRACTION, .fallback = 1},
    {"additive", BL_FLAG, AT(additive), .help = "Of a layer: each clip in it adds its difference to what is below."},
    {"events", BL_LIST, BL_LIST_AT(bl_node, events, event_count), "Fired as its phase crosses their times.",
     .shape = &bl_timed_event_shape},
    {"entryEvents", BL_TEXTS, BL_LIST_AT(bl_node, entry_events, entry_event_count),
     .help = "Fired when it is entered."},
    {"exitEvents", BL_TEXTS, BL_LIST_AT(bl_node, exit_events, exit_event_count), .help = "Fired when it is left."},
    BL_EDITOR_FIELD,
};
const bl_shape bl_node_shape = {"node", BL_FIELDS(bl_node, node_fields), .tagged = true};
