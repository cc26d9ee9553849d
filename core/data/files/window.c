#include "data/files/window.h"

#include <string.h>

unsigned bl_window_byte(bl_window *file, uint64_t at) {
    if (at >= file->size)
        return 0;
    if (at < file->start || at >= file->end) {
        file->start = at;
        file->end = file->size - at < BL_WINDOW_SIZE ? file->size : at + BL_WINDOW_SIZE;
        if (!file->read(file->context, (size_t)at, (size_t)(file->end - at), file->bytes))
            memset(file->bytes, 0, BL_WINDOW_SIZE);
    }
    return file->bytes[at - file->start];
}

uint64_t bl_window_number(bl_window *file, uint64_t at, unsigned size, bool is_big_endian) {
    uint64_t value = 0;
    for (unsigned i = 0; i < size; i++)
        value |= (uint64_t)bl_window_byte(file, at + i) << 8 * (is_big_endian ? size - 1 - i : i);
    return value;
}

bool bl_window_has(bl_window *file, uint64_t at, const char *text) {
    for (; *text; text++)
        if (bl_window_byte(file, at++) != (unsigned char)*text)
            return false;
    return true;
}
