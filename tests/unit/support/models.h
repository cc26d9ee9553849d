/** A few files in memory, for the glTF reader, and a small model that has a little of everything. */
#ifndef BL_TESTS_MODELS_H
#define BL_TESTS_MODELS_H

#include "import/import.h"
#include "unit.h"

enum { MOST_SHELVED = 4 };

/** It must stay where it is. `opening` is for the first file. */
typedef struct shelf {
    bl_arena arena;
    bl_source source;
    bl_files files;
    bl_opening opening;
    bl_listing listings[MOST_SHELVED];
    const void *contents[MOST_SHELVED];
    int count;
    int reads;
    size_t bytes_read;
} shelf;

void shelf_start(shelf *files, bl_allocator allocator);

/** Borrows `path` and `bytes`. */
void shelve(shelf *files, const char *path, const void *bytes, size_t size);
void shelve_demo(shelf *files, const char *path);

/** Starts a shelf with quoted(`json`) as "m/a.gltf", and the sample's buffer beside it. */
void shelf_start_with(shelf *files, const char *json);

void shelf_end(shelf *files);

/** For quoted(). Its buffer is "a b.bin", which holds SAMPLE_NUMBERS. */
extern const char SAMPLE_MODEL[];
extern const float SAMPLE_NUMBERS[66];

/** SAMPLE_MODEL as a VRMA whose joint "Root" is the hips and whose "Arm" is the expression "happy". */
const char *sample_vrma(void);

#endif
