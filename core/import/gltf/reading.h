/** What the parts of the glTF reader share. Nothing outside this folder includes it. */
#ifndef BL_IMPORT_GLTF_READING_H
#define BL_IMPORT_GLTF_READING_H

#include "base/geometry.h"
#include "base/maths.h"
#include "import/gltf/gltf.h"
#include "import/gltf/meshopt.h"
#include "json/json.h"

typedef enum bl_gltf_flavour { BL_GLTF_PLAIN, BL_GLTF_VRM0, BL_GLTF_VRM1, BL_GLTF_VRMA } bl_gltf_flavour;

typedef struct bl_gltf_buffer {
    const char *fault; /**< Why it can't be read, which matters only to those who need it. */
    const char *path;  /**< Of an outside file, from the model's folder. NULL when it is in the model's own. */
    const char *text;  /**< Base64 that can't be read from the file in parts, because it has JSON escapes. */
    size_t offset;     /**< In the file. */
    size_t size;
    bool is_base64;
    const struct bl_gltf_packing *packing; /**< Set when it stands for what one compressed view unpacks to. */
} bl_gltf_buffer;

/** A view that is compressed with meshopt. */
typedef struct bl_gltf_packing {
    const bl_gltf_buffer *buffer;
    size_t offset, size;
    bl_meshopt_layout layout;
    int view;
} bl_gltf_packing;

/** Elements that are known to lie within a buffer. */
typedef struct bl_gltf_span {
    const bl_gltf_buffer *buffer; /**< NULL for zeros. */
    size_t offset;
    int stride;
    int component; /**< glTF's componentType. */
} bl_gltf_span;

typedef struct bl_gltf_sparse {
    int count;
    bl_gltf_span indices, values;
} bl_gltf_sparse;

typedef struct bl_gltf_accessor {
    bl_gltf_span span;
    const bl_gltf_sparse *sparse;
    int count;
    uint8_t rows, columns;
    bool is_normalized;
} bl_gltf_accessor;

/** A channel as the file has it. */
typedef struct bl_gltf_track {
    int input, output; /**< Accessors. */
    int joint;
    int first_morph, morph_count; /**< For weights. */
    bl_property property;
    bl_interpolation interpolation;
} bl_gltf_track;

typedef struct bl_gltf_tracks {
    bl_gltf_track *items;
    int count;
} bl_gltf_tracks;

typedef struct bl_gltf_index {
    bl_gltf_accessor *accessors;
    int accessor_count, view_count;
    bl_gltf_tracks *clips;
} bl_gltf_index;

/** One of the file's top-level arrays. Every item is an object. */
typedef struct bl_gltf_list {
    const bl_json_value **items;
    int count;
} bl_gltf_list;

typedef struct bl_gltf_node {
    int parent, mesh, skin, joint; /**< Each may be -1. */
    int first_morph, morph_count;
    bl_local_transform rest;
    bl_affine world;
    bool is_shown; /**< It is part of the default scene. */
    bool is_used;  /**< By a skin, a clip or a VRM extension. */
} bl_gltf_node;

enum { BL_GLTF_PAGE_SIZE = 64 << 10, BL_GLTF_PAGE_COUNT = 4 };

/** A part of a file that was read lately. A clip is hundreds of small accessors, and a source's reads are dear. */
typedef struct bl_gltf_page {
    const bl_listing *file;
    size_t start;
    uint8_t *bytes;
} bl_gltf_page;

/** The first fault sticks, so a step may go on past one as long as it stays in bounds. */
typedef struct bl_gltf_reading {
    bl_opening *opening;
    const bl_listing *file;
    bl_arena *arena; /**< For the index and the result. */
    bl_arena scratch;
    size_t budget; /**< Bytes that may still be decoded. A small file can ask for any number of them. */
    bool failed;
    const bl_gltf_index *index;
    bl_gltf_page pages[BL_GLTF_PAGE_COUNT]; /**< The latest first. */
    const uint8_t **unpacked;               /**< By view, once one is needed. */

    /* The rest is unset while a clip is decoded. */
    const bl_json_value *root;
    bl_gltf_flavour flavour;
    size_t json_offset;
    bl_gltf_buffer binary; /**< A .glb's second chunk. */
    bl_gltf_list accessors, animations, materials, meshes, nodes, skins;
    bl_gltf_node *tree; /**< One for each of `nodes`. */
    int *order;         /**< Nodes, depth first. */
} bl_gltf_reading;

/* reading.c */

/** With NULL for `arena`, the scratch arena serves. */
void bl_gltf_begin(bl_gltf_reading *reading, bl_opening *opening, const bl_listing *file, bl_arena *arena);

/** Frees the scratch arena, and returns whether all went well. */
bool bl_gltf_end(bl_gltf_reading *reading);

bool bl_gltf_is_ok(const bl_gltf_reading *reading);

/** These return false. `what` ends a sentence that starts with the value's JSON Pointer. */
bool bl_gltf_fail(bl_gltf_reading *reading, const char *format, ...) BL_PRINTF(2, 3);
bool bl_gltf_damaged(bl_gltf_reading *reading, const bl_json_value *value, const char *what);

/** Takes `count` times `size` bytes from the budget, or fails. */
bool bl_gltf_spend(bl_gltf_reading *reading, size_t count, size_t size);

/** The member `key` when it is of `type`. NULL when it is left out, and with a fault when it is of another type. */
const bl_json_value *bl_gltf_member(bl_gltf_reading *reading, const bl_json_value *object, const char *key, int type);

bl_gltf_list bl_gltf_list_of(bl_gltf_reading *reading, const bl_json_value *object, const char *key);

/** `value` as an index below `count`. -1 for NULL, and with a fault for anything else. */
int bl_gltf_pick(bl_gltf_reading *reading, const bl_json_value *value, int count);

/** The same for a member that must be there. */
int bl_gltf_require(bl_gltf_reading *reading, const bl_json_value *object, const char *key, int count);

/** A whole number of 0 or more; 0 when it is left out. */
size_t bl_gltf_size(bl_gltf_reading *reading, const bl_json_value *object, const char *key);

/** Returns false, with `out` left alone, when the member is left out. */
bool bl_gltf_numbers(bl_gltf_reading *reading, const bl_json_value *object, const char *key, int count, float *out);

/** A copy of `name` of bounded length, or NULL for a blank one. */
const char *bl_gltf_name(bl_arena *arena, const char *name);

/**
 * Makes the names of `count` items, each of which starts with its name, differ, and enters the items in `table`.
 * An item with none is named by `fallbacks`. The first to have a name in the file keeps it.
 */
void bl_gltf_name_apart(bl_gltf_reading *reading, bl_table *table, void *items, int count, size_t size,
                        const char *const *fallbacks);

/* container.c, accessors.c and nodes.c, to be called in this order */

bool bl_gltf_read_container(bl_gltf_reading *reading);
bool bl_gltf_index_accessors(bl_gltf_reading *reading, bl_gltf_index *index);
bool bl_gltf_read_nodes(bl_gltf_reading *reading);

/* nodes.c */

bool bl_gltf_choose_joints(bl_gltf_reading *reading, bl_rig *rig);
bool bl_gltf_list_morphs(bl_gltf_reading *reading, bl_rig *rig);

/* decode.c */

/** An accessor's numbers, in `arena`; or NULL with a fault, also when its elements don't have `width` of them. */
float *bl_gltf_read_floats(bl_gltf_reading *reading, bl_arena *arena, int accessor, int width);
uint32_t *bl_gltf_read_integers(bl_gltf_reading *reading, bl_arena *arena, int accessor, int width);

/** 0 for what is no componentType. */
int bl_gltf_component_size(int component);

/** Bytes in an element, with the padding between a matrix's columns. */
int bl_gltf_element_size(const bl_gltf_accessor *accessor);

/** What a stored number stands for. */
float bl_gltf_dequantise(const bl_gltf_accessor *accessor, double stored);

/* vrm.c */

/** Sets the flavour and marks the nodes that a VRM extension uses. Until the next step, `humanoid` holds nodes. */
bool bl_gltf_find_humanoid(bl_gltf_reading *reading, bl_rig *rig);
bool bl_gltf_map_humanoid(bl_gltf_reading *reading, bl_rig *rig);

/* skins.c */

/** One matrix for each of a skin's joints, in `arena`; or NULL with a fault. */
const bl_matrix *bl_gltf_read_inverse_binds(bl_gltf_reading *reading, bl_arena *arena, int skin);

/** After the joints are chosen. */
bool bl_gltf_list_skins(bl_gltf_reading *reading, bl_rig *rig);

/* meshes.c */

bool bl_gltf_measure(bl_gltf_reading *reading, bl_model_file *model);

#endif
