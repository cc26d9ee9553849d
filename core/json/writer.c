#include "json/writer.h"

#include "base/number.h"
#include "base/text.h"

#include <math.h>
#include <string.h>

static void add_escape(bl_buffer *out, uint32_t character) {
    static const char named[] = "\"\\\n\r\t", names[] = "\"\\nrt";
    const char *found = character && character < 0x80 ? strchr(named, (int)character) : NULL;
    if (found)
        bl_buffer_print(out, "\\%c", names[found - named]);
    else
        bl_buffer_print(out, "\\u%04x", (unsigned)character);
}

void bl_write_quoted(bl_buffer *out, const char *text, size_t size) {
    bl_buffer_add_byte(out, '"');
    size_t plain = 0;
    for (size_t at = 0; at < size;) {
        uint32_t character = (unsigned char)text[at];
        int length = character < 0x80 ? 1 : bl_utf8_read(text + at, size - at, &character);
        if (length && character >= 0x20 && character != '"' && character != '\\') {
            at += (size_t)length;
            continue;
        }
        bl_buffer_append(out, text + plain, at - plain);
        add_escape(out, length ? character : 0xfffd);
        plain = ++at;
    }
    bl_buffer_append(out, text + plain, size - plain);
    bl_buffer_add_byte(out, '"');
}

static void start_value(bl_buffer *out, const char *key) {
    if (out->size && out->bytes[out->size - 1] != '{' && out->bytes[out->size - 1] != '[')
        bl_buffer_add_byte(out, ',');
    if (key) {
        bl_write_quoted(out, key, strlen(key));
        bl_buffer_add_byte(out, ':');
    }
}

void bl_write_raw(bl_buffer *out, const char *key, const char *json, size_t size) {
    if (size == 0)
        return;
    start_value(out, key);
    bl_buffer_append(out, json, size);
}

void bl_write_object(bl_buffer *out, const char *key) {
    bl_write_raw(out, key, "{", 1);
}

void bl_write_object_end(bl_buffer *out) {
    bl_buffer_add_byte(out, '}');
}

void bl_write_array(bl_buffer *out, const char *key) {
    bl_write_raw(out, key, "[", 1);
}

void bl_write_array_end(bl_buffer *out) {
    bl_buffer_add_byte(out, ']');
}

void bl_write_text(bl_buffer *out, const char *key, const char *text) {
    start_value(out, key);
    if (text)
        bl_write_quoted(out, text, strlen(text));
    else
        bl_buffer_add(out, "null");
}

void bl_write_optional_text(bl_buffer *out, const char *key, const char *text) {
    if (text)
        bl_write_text(out, key, text);
}

void bl_write_texts(bl_buffer *out, const char *key, const char *const *texts, int count) {
    bl_write_array(out, key);
    for (int i = 0; i < count; i++)
        bl_write_text(out, NULL, texts[i]);
    bl_write_array_end(out);
}

void bl_write_number(bl_buffer *out, const char *key, double value) {
    start_value(out, key);
    if (isfinite(value))
        bl_number_print(out, value);
    else
        bl_buffer_add(out, "null");
}

void bl_write_exact(bl_buffer *out, const char *key, double value) {
    if (value == 0 && signbit(value))
        bl_write_raw(out, key, "-0", 2);
    else
        bl_write_number(out, key, value);
}

void bl_write_float_list(bl_buffer *out, const char *key, const float *values, int count) {
    bl_write_array(out, key);
    for (int i = 0; i < count; i++)
        bl_write_number(out, NULL, values[i]);
    bl_write_array_end(out);
}

void bl_write_numbers(bl_buffer *out, const char *key, const double *values, int count) {
    bl_write_array(out, key);
    for (int i = 0; i < count; i++)
        bl_write_number(out, NULL, values[i]);
    bl_write_array_end(out);
}

void bl_write_integer(bl_buffer *out, const char *key, int64_t value) {
    start_value(out, key);
    bl_integer_print(out, value);
}

void bl_write_flag(bl_buffer *out, const char *key, bool value) {
    start_value(out, key);
    bl_buffer_add(out, value ? "true" : "false");
}

void bl_write_operation(bl_buffer *out, const char *op, const char *pointer) {
    bl_write_object(out, NULL);
    bl_write_text(out, "op", op);
    bl_write_text(out, "path", pointer);
}
