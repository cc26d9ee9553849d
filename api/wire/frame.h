/** The binary form of a frame, and the `layout` that names what it numbers. docs/live.md has the bytes. */
#ifndef BL_WIRE_FRAME_H
#define BL_WIRE_FRAME_H

#include "wire/message.h"

#include <backlot/animator.h>

enum { BL_FRAME_FORMAT = 1, BL_FRAME_IS_PAST = 1, BL_FRAME_HAS_POSE = 2, BL_FRAME_HAS_SIGNALS = 4 };

typedef struct bl_layout_node {
    const bl_json_value *source;
    const char *path;
    const char **slots;
    int slot_count;
    const char *layer;
} bl_layout_node;

typedef struct bl_layout {
    const bl_json_value *source;
    const bl_input *inputs;
    const bl_layout_node *nodes;
    const char **sets, **joints, **morphs;
    int input_count, node_count, set_count, joint_count, morph_count;
} bl_layout;

/** Reads a `layout` message. */
extern const bl_shape bl_layout_shape;

/** Writes the members of a `layout`, but for `instance` and `stream`, into the object that `out` has open. */
void bl_layout_write(bl_buffer *out, const bl_graph *graph);

/** Appends the animator's last update. With no rig it leaves the pose out. A lack of memory shows in `out->failed`. */
void bl_frame_pack(bl_buffer *out, bl_animator *animator, uint64_t stream, unsigned flags);

/** A frame as it was read. It borrows the bytes and the layout. */
typedef struct bl_packed_frame {
    uint64_t stream;
    unsigned flags;
    const unsigned char *body, *pose, *end; /**< `pose` is `end` when there is none. */
    const bl_layout *layout;
    bl_frame frame;
    const char *set;
} bl_packed_frame;

/** Reads as far as the stream and the flags. Both of these return NULL, or what is wrong. */
const char *bl_frame_open(bl_packed_frame *packed, const void *bytes, size_t size);
const char *bl_frame_unpack(bl_packed_frame *packed, const bl_layout *layout, bl_arena *arena);

/** Appends an unpacked frame's bytes, under another stream. */
void bl_frame_repack(bl_buffer *out, const bl_packed_frame *packed, uint64_t stream, bool with_pose);

/** Writes an unpacked frame's members into the JSON object that `out` has open. */
void bl_frame_spell(bl_buffer *out, const bl_packed_frame *packed, bool with_pose);

#endif
