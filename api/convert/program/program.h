/** What the parts of backlot-convert share. */
#ifndef BL_CONVERT_PROGRAM_PROGRAM_H
#define BL_CONVERT_PROGRAM_PROGRAM_H

#include "base/geometry.h"
#include "base/table.h"
#include "convert/convert.h"
#include "json/writer.h"

#include <assimp/scene.h>

/** One of glTF's top-level arrays, as far as it is written. */
typedef struct bl_glb_list {
    bl_buffer json;
    int count;
} bl_glb_list;

typedef struct bl_glb_node {
    const struct aiNode *source;
    int first_child; /**< A node's children follow each other. */
} bl_glb_node;

/** A scene on its way to a .glb file. The process ends with the job, so nothing is freed. */
typedef struct bl_glb {
    const struct aiScene *scene;
    bl_convert_caps caps;
    float metres;   /**< In one of the source's units. Every length is multiplied by it, so no node is scaled. */
    bl_affine axes; /**< From the source's axes to glTF's. */
    bl_arena arena;
    bl_glb_node *nodes;
    int node_count;
    bl_table by_name; /**< Each node's index, plus 1. */
    /* What can't be converted, in whole sentences, or NULL: of the rest pose, and of each of the scene's clips. */
    const char *rest_fault, **clip_faults;
    bl_buffer binary;
    bl_glb_list views, accessors, meshes, skins, materials, images, textures, animations;
} bl_glb;

/* confined.c */

/** Converts standard input to standard output, within `caps`, and ends the process. */
_Noreturn void bl_convert_confined(const char *format, bl_convert_caps caps);

/** Prints why the file can't be converted, and ends the process. */
_Noreturn void bl_refuse(const char *format, ...) BL_PRINTF(1, 2);
_Noreturn void bl_refuse_for_memory(bl_convert_caps caps);

double bl_metadata_number(const struct aiMetadata *all, const char *key, double fallback);

/* pivots.c */

/** A mesh that is offset from its object is on a child, which has the object's name and then this. */
#define BL_MESH_NODE_ENDING "_mesh"

/** Rewrites an FBX scene and its clips, so that each of the file's objects is one node. */
void bl_fold_pivots(bl_glb *glb);

struct aiMatrix4x4 bl_assimp_matrix(const bl_affine *affine);

/** With no keys, these leave `out` as it is. */
void bl_sample_vector(const struct aiVectorKey *keys, unsigned count, double time, float *out);
void bl_sample_rotation(const struct aiQuatKey *keys, unsigned count, double time, float *out);

/* scales.c */

/** Rewrites the scales of a folded FBX scene and its clips for glTF's way of inheriting them, or sets a fault. */
void bl_mend_scales(bl_glb *glb);

/* glb.c */

typedef enum bl_glb_type {
    BL_GLB_TIMES,
    BL_GLB_SCALARS,
    BL_GLB_VEC2,
    BL_GLB_POSITIONS,
    BL_GLB_VEC3,
    BL_GLB_VEC4,
    BL_GLB_MATRICES,
    BL_GLB_JOINTS,
    BL_GLB_INDICES
} bl_glb_type;

/** Zeroed room. It never returns NULL. */
void *bl_glb_take(bl_glb *glb, size_t count, size_t size);

/** Opens an object in `list`, for the caller to fill and end. Returns its index. */
int bl_glb_open(bl_glb_list *list);

/** These return the index of what they add. */
int bl_glb_add_view(bl_glb *glb, const void *bytes, size_t size);
int bl_glb_add_accessor(bl_glb *glb, bl_glb_type type, const void *values, size_t count);

/** -1 when there is no such node. */
int bl_glb_find_node(const bl_glb *glb, const char *name);

/** With its translation in metres. */
bl_affine bl_glb_affine(const bl_glb *glb, const struct aiMatrix4x4 *matrix);

/** Writes the `extras` that have the runtime warn of `fault`, unless that is NULL. */
void bl_glb_write_fault(bl_glb *glb, bl_buffer *out, const char *fault);

/** Writes the whole file to standard output. */
void bl_glb_write(bl_glb *glb, const bl_digest *source);

/* meshes.c, materials.c and animations.c */

/** Adds a node's mesh and skin, and writes the members that name them to `out`. */
void bl_glb_add_mesh(bl_glb *glb, const struct aiNode *node, bl_buffer *out);

/** How many morph targets the node's mesh has. */
unsigned bl_glb_count_targets(const bl_glb *glb, const struct aiNode *node);

void bl_glb_add_materials(bl_glb *glb);
void bl_glb_add_animations(bl_glb *glb);

#endif
