/** One humanoid and one motion for tests and benchmarks, written down in many ways. Any failure aborts. */
#ifndef BL_TESTS_RIGS_BODIES_H
#define BL_TESTS_RIGS_BODIES_H

#include "rigs/maker.h"

/** Where each bone is when the body stands in a T-pose, 1.7 m tall, facing +Z. */
bl_vector body_place(int bone);

/** All zero is that body with VRM's names, in metres, with no joint turned. */
typedef struct body_style {
    int naming;     /**< 0 for VRM's names, 1 for Mixamo's with a prefix, 2 for numbers that say nothing. */
    uint64_t axes;  /**< When not 0, the seed of each joint's own axes, and of a turned and scaled armature. */
    uint64_t pose;  /**< When not 0, the seed of a rest pose with a bent back and limbs. */
    uint64_t build; /**< When not 0, the seed of other lengths for its bones. */
    double unit;    /**< Of its file, in metres. */
    double facing;  /**< Radians about +Y. */
} body_style;

/** Bone number `bone` is joint `bone + 1`, below "Armature". Its clips are random, but the same in every style. */
bl_file body_file(const char *path, body_style style, int clip_count, int key_count, bl_arena *arena);

/** A point of such a file, in metres and facing +Z. */
bl_vector body_unstyled(body_style style, bl_vector point);

#endif
