/** Reads anywhere in a file, a few kilobytes at a time, for walking its headers. Past the end it gives zeros. */
#ifndef BL_DATA_FILES_WINDOW_H
#define BL_DATA_FILES_WINDOW_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { BL_WINDOW_SIZE = 16 << 10 };

/** Start from all zero, with the first three set. */
typedef struct bl_window {
    bool (*read)(void *context, size_t offset, size_t size, void *out);
    void *context;
    uint64_t size; /**< Of the file. */
    uint64_t start, end;
    unsigned char bytes[BL_WINDOW_SIZE];
} bl_window;

unsigned bl_window_byte(bl_window *file, uint64_t at);

/** An unsigned number of up to 8 bytes. */
uint64_t bl_window_number(bl_window *file, uint64_t at, unsigned size, bool is_big_endian);

bool bl_window_has(bl_window *file, uint64_t at, const char *text);

#endif
