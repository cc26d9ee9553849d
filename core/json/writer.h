/**
 * Writes JSON straight into a buffer. Doubles read back exactly, and nothing is allocated but the buffer.
 *
 * Each call writes one value, with the comma before it when one is needed. `key` is NULL in an array and at the top.
 */
#ifndef BL_JSON_WRITER_H
#define BL_JSON_WRITER_H

#include "base/buffer.h"

void bl_write_object(bl_buffer *out, const char *key);
void bl_write_object_end(bl_buffer *out);
void bl_write_array(bl_buffer *out, const char *key);
void bl_write_array_end(bl_buffer *out);

/** NULL is written as null. Bytes that are not UTF-8 become U+FFFD. */
void bl_write_text(bl_buffer *out, const char *key, const char *text);

/** Writes nothing at all for NULL. */
void bl_write_optional_text(bl_buffer *out, const char *key, const char *text);

void bl_write_texts(bl_buffer *out, const char *key, const char *const *texts, int count);

/** An infinity or a NaN is written as null. */
void bl_write_number(bl_buffer *out, const char *key, double value);
/** The same, but keeps the sign of zero, for a number that must come back bit for bit. */
void bl_write_exact(bl_buffer *out, const char *key, double value);
void bl_write_numbers(bl_buffer *out, const char *key, const double *values, int count);
void bl_write_float_list(bl_buffer *out, const char *key, const float *values, int count);
void bl_write_integer(bl_buffer *out, const char *key, int64_t value);
void bl_write_flag(bl_buffer *out, const char *key, bool value);

/** Writes text that is JSON already: one value, or several items or members with commas between. */
void bl_write_raw(bl_buffer *out, const char *key, const char *json, size_t size);

/** Opens an operation of a JSON Patch. End it with bl_write_object_end(). */
void bl_write_operation(bl_buffer *out, const char *op, const char *pointer);

/** Appends a string in quotes, with no comma or key before it. */
void bl_write_quoted(bl_buffer *out, const char *text, size_t size);

#endif
