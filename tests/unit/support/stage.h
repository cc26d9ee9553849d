/** Small projects in memory, with models, clips and sounds whose every number a test chooses. */
#ifndef BL_TESTS_STAGE_H
#define BL_TESTS_STAGE_H

#include "documents.h"

#include <backlot/library.h>

/** A file of quoted(`text`). */
bl_file stage_text(const char *path, const char *text);

/** A library of `files` that measures hulls, or NULL when `allocator` fails. */
bl_library *stage_library(const bl_file *files, int count, bl_allocator allocator);

/** The first of `files`, read among the rest. It lasts until the program ends. */
const bl_document *stage_read(const bl_file *files, int count);

#define STAGE(...) stage_read((bl_file[]){__VA_ARGS__}, (int)(sizeof((bl_file[]){__VA_ARGS__}) / sizeof(bl_file)))

/** A glTF file with one material. Each triangle is nine numbers. */
bl_file stage_mesh(const char *path, const char *surface, const float *triangles, int count);

/**
 * A skeleton with hips at `height`, a head 0.5 above them and a hand, and one clip, "Go", in which the hips go steadily
 * to `x` and `z` and turn by `degrees` about Y. Its extension says what it is: ".vrma", ".vrm" (1.0) or "0.vrm".
 */
bl_file stage_figure(const char *path, float height, float seconds, float x, float z, float degrees);

/** A mono WAV file at 6,000 Hz: a square wave whose level is `first` for half its length, and then `second`. */
bl_file stage_sound(const char *path, int bits, bool is_float, double seconds, double first, double second);

#endif
