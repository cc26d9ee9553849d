/** Rigs for tests and benchmarks: writing a .glb, and reading one's channels back. Any failure aborts. */
#ifndef BL_TESTS_RIGS_MAKER_H
#define BL_TESTS_RIGS_MAKER_H

#include "base/buffer.h"
#include "import/import.h"

#include <backlot/library.h>

/** Start from all zero. Add the joints, then the morph targets if any, then each clip and its channels. */
typedef struct rig_maker {
    bl_joint joints[256];
    int joint_count;
    int morph_count; /**< Of a mesh on the first joint. They are called "m0", "m1" and so on. */
    bl_buffer clips, channels, samplers, accessors, views, bytes;
    int accessor_count, channel_count;
} rig_maker;

/** `name` is borrowed. A rotation or a scale that is all zero means none. Returns its index. */
int add_joint(rig_maker *maker, const char *name, int parent, bl_local_transform rest);

/** `target` is an index from add_joint(). A channel of weights has all the morph targets' in each value. */
void add_channel(rig_maker *maker, bl_clip_channel channel);

/** Makes a clip of the channels that were added since the last. */
void end_clip(rig_maker *maker, const char *name);

/** The .glb, in `arena`. */
bl_file finish_rig(rig_maker *maker, const char *path, bl_arena *arena);

/** A file's model and all its clips, as the glTF reader gives them. */
typedef struct read_rig {
    const bl_model_file *model;
    const bl_clip **clips;
} read_rig;

/** It lasts as long as `arena`, and is never freed. */
const read_rig *read_rig_file(const bl_file *file, bl_arena *arena);

#endif
