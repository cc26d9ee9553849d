/** A pass that copies an FBX file, with new times and values in its curves, or with its repairs. */
#ifndef BL_CONVERT_PROGRAM_COPY_H
#define BL_CONVERT_PROGRAM_COPY_H

#include "convert/program/objects.h"

typedef struct bl_fbx_copy {
    const char *bytes;
    size_t size;
    bl_buffer *out;
    double version;
    bl_fbx_curve curve;
    bool has_filled;
    bl_fbx_objects *objects;
    bool adds_constants; /**< The second pass, which copies the first one's output and does nothing else. */
    bl_fbx_record head;  /**< Of the record that is being read. */
} bl_fbx_copy;

typedef struct bl_fbx_span {
    size_t start, end;
} bl_fbx_span;

/* copy.c has what the two forms of the file share. */

extern const char *const bl_curve_list_names[BL_CURVE_LIST_COUNT];

bool bl_copy_spells(const bl_fbx_copy *c, bl_fbx_span word, const char *name);
/** BL_CURVE_LIST_COUNT for any other name. */
bl_curve_list bl_copy_list_named(const bl_fbx_copy *c, bl_fbx_span name);
void bl_copy_keep(const bl_fbx_copy *c, bl_fbx_span part);
void bl_copy_add_word(bl_fbx_copy *c, const char *word, size_t size);
void bl_copy_finish_head(bl_fbx_copy *c);
void bl_copy_start_curve(bl_fbx_copy *c);
bool bl_copy_fill_curve(bl_fbx_copy *c);
float bl_float_near(double number);
uint32_t bl_float_bits(double number);

/* binary.c */

bool bl_fbx_is_binary(const bl_fbx_copy *c);

/** Returns false when the file is damaged. */
bool bl_fbx_copy_binary(bl_fbx_copy *c);

/* ascii.c */

void bl_fbx_copy_ascii(bl_fbx_copy *c);

#endif
