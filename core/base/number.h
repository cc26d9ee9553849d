/** Numbers to and from text, exactly, and the same in every C locale. */
#ifndef BL_BASE_NUMBER_H
#define BL_BASE_NUMBER_H

#include "base/buffer.h"

/** The largest whole number that JSON carries exactly. */
#define BL_LARGEST_INTEGER 9007199254740991.0

/**
 * Reads the longest start of `text` that is a number by JSON's grammar, and returns its length, or 0.
 * One that is too large for a double gives an infinity.
 */
size_t bl_number_scan(const char *text, size_t size, double *value);

/** Reads a string that is one finite number and nothing else. */
bool bl_number_parse(const char *text, double *value);

/** Reads a string of decimal digits, with an optional minus, up to BL_LARGEST_INTEGER. */
bool bl_integer_parse(const char *text, int64_t *value);

/** Appends digits that read back as exactly `value`, which is finite. */
void bl_number_print(bl_buffer *out, double value);

void bl_integer_print(bl_buffer *out, int64_t value);

#endif
