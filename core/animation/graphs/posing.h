/** The parts of a graph that only shape its pose. What the file gives comes first, and what binding adds after. */
#ifndef BL_ANIMATION_GRAPHS_POSING_H
#define BL_ANIMATION_GRAPHS_POSING_H

#include "animation/graphs/expression.h"
#include "animation/pose/feet.h"

struct bl_graph;

/** A joint's name is the key of `source`. */
typedef struct bl_bone_limit {
    const bl_json_value *source;
    double least, most; /**< In degrees. */
} bl_bone_limit;

/** A mask or a chain. */
typedef struct bl_bone_list {
    const bl_json_value *source;
    const char *name;
    const char **bones;
    int bone_count;
    const char **branches;
    int branch_count;
    const bl_json_value *weights;
    bl_bone_limit *limits;
    int limit_count;

    const bl_row *shares; /**< A mask's: one for each lane of the skeleton's groups. */
    bl_chain chain;
} bl_bone_list;

/** Its `source` is NULL when the graph has none. */
typedef struct bl_feet {
    const bl_json_value *source;
    bl_bone_list *legs; /**< Declaring gives it a humanoid's two where the file has none. */
    int leg_count;
    const char *hips;
    double most_step, most_slope;
    bl_steer weight;

    int first_chain; /**< The legs are copied into the graph's chains, from here on. */
    bl_stance stance;
} bl_feet;

/** The same. */
typedef struct bl_look_at {
    const bl_json_value *source;
    const char **bones;
    int bone_count;
    double limit;
    double forward[3];
    bl_steer weight;

    int chain;
    bl_gaze gaze;
} bl_look_at;

/** Of a blend whose rotations lie far apart. See pose/spread.h. */
typedef struct bl_spread_blend {
    const uint8_t *lanes; /**< For each group, a bit for each joint that is spread. */
    const int *slots;     /**< All that it blends. */
    int slot_count;
    bool has_rest; /**< The rest pose takes the weight that they leave. */
} bl_spread_blend;

typedef enum bl_easing { BL_EASE_LINEAR, BL_EASE_SMOOTH, BL_EASE_IN, BL_EASE_OUT } bl_easing;

/** Ends with NULL. */
extern const char *const bl_easing_names[];

/** Both are from 0 to 1. */
static inline double bl_eased(bl_easing easing, double t) {
    return easing == BL_EASE_LINEAR   ? t
           : easing == BL_EASE_SMOOTH ? t * t * (3 - 2 * t)
           : easing == BL_EASE_IN     ? t * t
                                      : t * (2 - t);
}

/**
 * Checks the masks and chains, and returns the masks by name. It adds the legs and the chain that looks to the graph's
 * chains, after those of `ik`, so that what the game gives them is kept, recorded and replayed as any IK target is.
 */
bl_table bl_graph_declare_posing(bl_reader *reader, struct bl_graph *graph);

#endif
