#include "cli/print.h"

#include "base/text.h"

#include <string.h>

static bool is_control(uint32_t character) {
    return character < 0x20 || (character >= 0x7f && character < 0xa0);
}

void bl_add_printable(bl_buffer *out, const char *text) {
    for (const char *end = text + strlen(text); text < end;) {
        uint32_t character;
        int size = bl_utf8_read(text, (size_t)(end - text), &character);
        if (size == 0 || is_control(character))
            bl_buffer_print(out, "\\x%02x", size ? character : (unsigned char)*text);
        else
            bl_buffer_append(out, text, (size_t)size);
        text += size ? size : 1;
    }
}

/** By fputs(), since fprintf() garbles Unicode on a Windows console. */
static void end_line(FILE *stream, bl_buffer *line) {
    bl_buffer_add_byte(line, '\n');
    fputs(bl_buffer_text(line), stream);
    bl_buffer_free(line);
}

void bl_print_line(FILE *stream, const char *format, ...) {
    bl_arena arena = {0};
    bl_buffer line = {0};
    va_list values;
    va_start(values, format);
    bl_add_printable(&line, bl_arena_print_list(&arena, format, values));
    va_end(values);
    /* What was printed before comes before, also when both streams go to one file. */
    if (stream == stderr)
        fflush(stdout);
    end_line(stream, &line);
    bl_arena_free(&arena);
}

void bl_print_diagnostic(FILE *stream, const char *path, const bl_diagnostic *diagnostic) {
    bl_print_line(stream, "%s:%d:%d: %s: %s", path, diagnostic->line, diagnostic->column,
                  bl_severity_name(diagnostic->severity), diagnostic->message);
}

void bl_print_json(FILE *stream, const char *json, size_t size) {
    bl_buffer line = {0};
    for (const char *end = json + size; json < end;) {
        uint32_t character;
        int length = bl_utf8_read(json, (size_t)(end - json), &character);
        /* JSON has the first kind of control character only between values, and the second only in strings. */
        if (length && character < 0x20)
            bl_buffer_add_byte(&line, ' ');
        else if (!length || is_control(character))
            bl_buffer_print(&line, "\\u%04x", length ? character : 0xfffd);
        else
            bl_buffer_append(&line, json, (size_t)length);
        json += length ? length : 1;
    }
    end_line(stream, &line);
}
