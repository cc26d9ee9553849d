/**
 * Skeletons, clips and triangles from .gltf, .glb, .vrm (0.x and 1.0) and .vrma files. Matrices go column by column and
 * rotations are x, y, z, w, as in glTF. Every number that comes out is finite.
 */
#ifndef BL_IMPORT_GLTF_GLTF_H
#define BL_IMPORT_GLTF_GLTF_H

#include "data/files/resource.h"

#include <backlot/pose.h>

/**
 * A node that a skin, a clip or the humanoid map uses, one above such a node, or one with no mesh below it (a socket).
 * In a file with no skin, every node is a joint.
 */
typedef struct bl_gltf_joint {
    const char *name; /**< Unique. An unnamed node is "node_7", after its index; a second "Head" is "Head_1". */
    int parent;       /**< Less than its own index; -1 for a root. */
    int node;         /**< Its index in the file. */
    bl_local_transform rest;
    bl_matrix world; /**< At rest, in the scene's space. */
} bl_gltf_joint;

/** One morph target of one node's mesh. */
typedef struct bl_gltf_morph {
    const char *name; /**< Unique. From `targetNames`, else "NODE.0". */
    int node;
    int target;
    float rest;
} bl_gltf_morph;

typedef struct bl_gltf_bind {
    int morph;
    float weight; /**< The morph's weight when the expression's is 1. */
} bl_gltf_bind;

typedef struct bl_gltf_expression {
    const char *name; /**< Presets have their VRM 1.0 names ("aa", "happy"), in a VRM 0.x too. */
    bl_gltf_bind *binds;
    int bind_count;
    bool is_binary;
    int node; /**< In a VRMA, which has no binds: the node whose x is the weight. Otherwise -1. */
} bl_gltf_expression;

typedef struct bl_gltf_clip_entry {
    const char *name; /**< Unique. An unnamed clip is "animation_0", after its index. */
    double length;    /**< Seconds from 0 to its last key. May be 0. */
} bl_gltf_clip_entry;

typedef enum bl_gltf_flavour {
    BL_GLTF_PLAIN,
    BL_GLTF_VRM0, /**< Faces -Z, where the others face +Z. Nothing here turns it: all stays in the scene's space. */
    BL_GLTF_VRM1,
    BL_GLTF_VRMA
} bl_gltf_flavour;

enum { BL_HUMANOID_HIPS = 0, BL_HUMANOID_BONE_COUNT = 55 };

/** The names that VRM 1.0 gives them. */
extern const char *const bl_humanoid_bones[BL_HUMANOID_BONE_COUNT];

typedef struct bl_gltf_model {
    const char *path;
    bl_gltf_flavour flavour;
    bl_gltf_joint *joints;
    int joint_count;
    bl_gltf_morph *morphs;
    int morph_count;
    bl_gltf_expression *expressions;
    int expression_count;
    bl_gltf_clip_entry *clips;
    int clip_count;
    /** Each bone's joint, or -1. A plain file has a map when its joints have Mixamo's names. */
    int humanoid[BL_HUMANOID_BONE_COUNT];
    float least[3], most[3];           /**< A box around its meshes at rest, or with none around its joints. */
    const struct bl_gltf_index *index; /**< Where in the file the keys are. */
} bl_gltf_model;

/** Gives a bl_gltf_model, which holds no keys, meshes or pictures. It takes no variant. */
extern const bl_format bl_gltf_format;

/** Opens the model at `path` from within another resource. Returns NULL with the fault set in `opening`. */
const bl_gltf_model *bl_gltf_open(bl_opening *opening, const char *path);

/** An index, or -1. */
int bl_gltf_find_joint(const bl_gltf_model *model, const char *name);
int bl_gltf_find_morph(const bl_gltf_model *model, const char *name);

/** The clip that what follows a "#" means: a name, else an index. NULL and "" mean the first. -1 when there is none. */
int bl_gltf_find_clip(const bl_gltf_model *model, const char *fragment);

typedef enum bl_gltf_property { BL_GLTF_TRANSLATION, BL_GLTF_ROTATION, BL_GLTF_SCALE, BL_GLTF_WEIGHT } bl_gltf_property;

typedef enum bl_gltf_interpolation { BL_GLTF_LINEAR, BL_GLTF_STEP, BL_GLTF_CUBIC } bl_gltf_interpolation;

typedef struct bl_gltf_channel {
    bl_gltf_property property;
    int target; /**< A joint of the rig; for a weight, one of its morphs. */
    bl_gltf_interpolation interpolation;
    int width;     /**< Numbers in a value: 3, 4, 3 or 1. */
    int key_count; /**< At least 1. */
    float *times;  /**< Never falling. Channels may share them. */
    /** A value for each key; for a cubic, three: in-tangent, value, out-tangent. Rotations have length 1. */
    float *values;
} bl_gltf_channel;

typedef struct bl_gltf_clip {
    double length;
    bl_gltf_channel *channels; /**< At most one for each property of a target. */
    int channel_count;
    int unbound_count;         /**< Channels left out because the rig lacks their target. */
    const char *first_unbound; /**< The name of one such target, or NULL. */
} bl_gltf_clip;

/**
 * Decodes clip number `clip` of `source` into `arena`, with channels that address `rig`, which may be `source` itself.
 * A VRMA is retargeted to a rig with a humanoid map, and its expressions become morph weights. Any other file binds by
 * name. Returns NULL with the fault set in `opening`; when `arena` fails, so does that of `opening`.
 */
const bl_gltf_clip *bl_gltf_read_clip(bl_opening *opening, bl_arena *arena, const bl_gltf_model *source, int clip,
                                      const bl_gltf_model *rig);

/** Writes `width` numbers, exactly as glTF defines them (slerp for rotations). The end keys hold beyond them. */
void bl_gltf_sample(const bl_gltf_channel *channel, double time, float *value);

/** Corners are in the scene's space, anticlockwise from outside. `material` is "" for none or an unnamed one. */
typedef void (*bl_gltf_triangle_visitor)(void *context, const float corners[3][3], const char *material);

/**
 * Visits every triangle of the scene in `opening->file`, at rest. The limit on joints does not apply. What the visitor
 * is given lasts only for the call. Returns false with the fault set.
 */
bool bl_gltf_visit_triangles(bl_opening *opening, bl_gltf_triangle_visitor visit, void *context);

#endif
