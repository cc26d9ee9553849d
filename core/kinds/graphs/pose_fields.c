/* The fields of masks, IK chains, feet and the look-at. */
#include "kinds/graphs/graphs.h"

#include "animation/nodes/table.h"

#define AT(member) BL_AT(bl_bone_list, member)
#define BONES BL_LIST_AT(bl_bone_list, bones, bone_count)

static const bl_field mask_fields[] = {
    {"name", BL_TEXT, AT(name), "What layers call it.", BL_REQUIRED},
    {"bones", BL_TEXTS, BONES, .help = "Joints or morph targets of the rig, each alone."},
    {"branches", BL_TEXTS, BL_LIST_AT(bl_bone_list, branches, branch_count), .help = "Joints, with all below them."},
    {"weights", BL_OPEN, AT(weights), .help = "A share from 0 to 1 for single joints or morph targets, by name."},
    BL_EDITOR_FIELD,
};
const bl_shape bl_mask_shape = {"mask", BL_FIELDS(bl_bone_list, mask_fields)};

static const bl_field limit_fields[] = {
    {"min", BL_NUMBER, BL_AT(bl_bone_limit, least), "The least that it bends, in degrees.", BL_NOT_NEGATIVE},
    {"max", BL_NUMBER, BL_AT(bl_bone_limit, most), "The most.", BL_NOT_NEGATIVE, .fallback = 180},
};
static const bl_shape limit_shape = {"joint limit", BL_FIELDS(bl_bone_limit, limit_fields)};

static const bl_field chain_fields[] = {
    {"name", BL_TEXT, AT(name), "What the game calls it.", BL_REQUIRED},
    {"bones", BL_TEXTS, BONES, "Joints of the rig, each the parent of the next.", BL_REQUIRED},
    {"limits", BL_MAP, BL_LIST_AT(bl_bone_list, limits, limit_count), "How far its joints may bend, by name.",
     .shape = &limit_shape},
    BL_EDITOR_FIELD,
};
const bl_shape bl_chain_shape = {"chain", BL_FIELDS(bl_bone_list, chain_fields)};

static const bl_field feet_fields[] = {
    {"legs", BL_LIST, BL_LIST_AT(bl_feet, legs, leg_count),
     "Up to 8 chains, each from hip to ankle; else a humanoid's `leftFoot` and `rightFoot`.", .shape = &bl_chain_shape},
    {"hips", BL_TEXT, BL_AT(bl_feet, hips), .help = "The joint that goes down; else the nearest above all the legs."},
    {"maxStep", BL_NUMBER, BL_AT(bl_feet, most_step), "How far a foot goes up or down; else 0.6 of a leg.",
     BL_POSITIVE | BL_NO_DEFAULT},
    {"maxSlope", BL_NUMBER, BL_AT(bl_feet, most_slope), "How far a foot tilts, in degrees.", BL_NOT_NEGATIVE,
     .fallback = 45},
    {"weight", BL_FORMULA, BL_AT(bl_feet, weight.source), "How much the ground counts.", BL_FRACTION, .fallback = 1},
    BL_EDITOR_FIELD,
};
const bl_shape bl_feet_shape = {"feet", BL_FIELDS(bl_feet, feet_fields)};

static const bl_field look_at_fields[] = {
    {"bones", BL_TEXTS, BL_LIST_AT(bl_look_at, bones, bone_count),
     .help = "Joints that share the turn, each below the one before; else a humanoid's chest, neck and head."},
    {"limit", BL_NUMBER, BL_AT(bl_look_at, limit), "How far the last turns from where the clips have it, in degrees.",
     BL_NOT_NEGATIVE, .fallback = 80},
    {"forward", BL_VECTOR, BL_AT(bl_look_at, forward),
     "The way that the last faces at rest, in model space; else the rig's.", BL_NO_DEFAULT},
    {"weight", BL_FORMULA, BL_AT(bl_look_at, weight.source), "Multiplies the weight that the game gives.", BL_FRACTION,
     .fallback = 1},
    BL_EDITOR_FIELD,
};
const bl_shape bl_look_at_shape = {"look-at", BL_FIELDS(bl_look_at, look_at_fields)};
