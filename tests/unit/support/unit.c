#include "unit.h"

#include "base/maths.h"

#include <math.h>

void check_near(double actual, double expected, double tolerance, const char *file, int line) {
    if (fabs(actual - expected) <= tolerance)
        return;
    print_error("%.17g is not within %g of %.17g\n", actual, tolerance, expected);
    _fail(file, line);
}

void check_contains(const char *text, const char *part, const char *file, int line) {
    if (text && strstr(text, part))
        return;
    print_error("\"%s\" does not contain \"%s\"\n", text ? text : "(null)", part);
    _fail(file, line);
}

bl_arena *scratch(void) {
    static bl_arena arena;
    return &arena;
}

const char *text_of(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const char *text = bl_arena_print_list(scratch(), format, arguments);
    va_end(arguments);
    return text;
}

const char *take_text(bl_buffer *buffer) {
    const char *text = bl_arena_copy(scratch(), buffer->bytes, buffer->size);
    bl_buffer_free(buffer);
    return text;
}

const char *quoted(const char *text) {
    char *copy = bl_arena_copy(scratch(), text, strlen(text));
    for (char *at = copy; (at = strchr(at, '\'')) != NULL;)
        *at = '"';
    return copy;
}

const char *repeated(const char *text, int count) {
    bl_buffer out = {0};
    for (int i = 0; i < count; i++)
        bl_buffer_add(&out, text);
    return take_text(&out);
}

int choose(uint64_t *seed, int count) {
    return (int)(bl_random(seed) * count);
}
