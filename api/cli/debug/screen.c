#include "cli/debug/screen.h"

#include "base/maths.h"
#include "base/text.h"
#include "cli/print.h"
#include "hosts/platform.h"
#include "hosts/unicode.h"

#include <stdlib.h>
#include <string.h>

/* The second screen, no cursor and no wrapping; and back. */
#define ENTER "\x1b[?1049h\x1b[?25l\x1b[?7l"
#define LEAVE "\x1b[0m\x1b[?7h\x1b[?25h\x1b[?1049l"

static const struct {
    const char *coloured, *colourless;
} styles[] = {
    [BL_STYLE_PLAIN] = {"", ""},        [BL_STYLE_FAINT] = {";2", ";2"}, [BL_STYLE_STRONG] = {";1", ";1"},
    [BL_STYLE_TITLE] = {";7", ";7"},    [BL_STYLE_GOOD] = {";32", ""},   [BL_STYLE_NOTABLE] = {";36", ""},
    [BL_STYLE_FAULT] = {";1;31", ";1"},
};

bool bl_screen_open(bl_screen *screen) {
    *screen = (bl_screen){.has_colour = bl_text_is_blank(getenv("NO_COLOR"))};
    if (bl_text_equal(getenv("TERM"), "dumb") || !bl_terminal_take())
        return false;
    /* A picture that goes in one write doesn't flicker. */
    static char output[64 << 10];
    setvbuf(stdout, output, _IOFBF, sizeof output);
    fputs(ENTER, stdout);
    return true;
}

void bl_screen_close(bl_screen *screen) {
    fputs(LEAVE, stdout);
    fflush(stdout);
    bl_terminal_restore();
    bl_buffer_free(&screen->picture);
    bl_buffer_free(&screen->shown);
}

void bl_screen_begin(bl_screen *screen) {
    bl_terminal_size(&screen->columns, &screen->rows);
    bl_buffer_clear(&screen->picture);
    /* A terminal that knows mode 2026 shows the picture only once it is whole. */
    bl_buffer_add(&screen->picture, "\x1b[?2026h\x1b[0m");
    for (int row = 1; row <= screen->rows; row++)
        bl_buffer_print(&screen->picture, "\x1b[%dH\x1b[K", row);
}

void bl_screen_end(bl_screen *screen) {
    bl_buffer picture = screen->picture;
    if (picture.failed || bl_text_equal(picture.bytes, screen->shown.bytes))
        return;
    printf("%s\x1b[?2026l", picture.bytes);
    fflush(stdout);
    screen->picture = screen->shown;
    screen->shown = picture;
}

/** Cuts the span to the screen, and puts the pen at its start. Returns false when nothing is left of it. */
static bool move_to(bl_screen *screen, bl_span *span, bl_style style) {
    if (span->width > screen->columns - span->column)
        span->width = screen->columns - span->column;
    if (span->row < 0 || span->row >= screen->rows || span->column < 0 || span->width <= 0)
        return false;
    bl_buffer_print(&screen->picture, "\x1b[%d;%dH\x1b[0%sm", span->row + 1, span->column + 1,
                    screen->has_colour ? styles[style].coloured : styles[style].colourless);
    return true;
}

/** The size in bytes of the longest start of `text`, which is UTF-8, that fits in `room`; `width` gets its columns. */
static size_t measure(const bl_buffer *text, int room, int *width) {
    size_t at = 0;
    for (*width = 0; at < text->size;) {
        uint32_t character;
        int size = bl_utf8_read(text->bytes + at, text->size - at, &character);
        if (!size || *width + bl_unicode_width(character) > room)
            break;
        *width += bl_unicode_width(character);
        at += (size_t)size;
    }
    return at;
}

static int put(bl_screen *screen, bl_span span, bl_style style, const char *given, bool keeps_tail) {
    if (!move_to(screen, &span, style))
        return 0;
    bl_buffer text = {0};
    bl_add_printable(&text, given);
    int width, cut;
    measure(&text, INT32_MAX - 2, &width);
    if (width <= span.width)
        bl_buffer_add(&screen->picture, bl_buffer_text(&text));
    else if (keeps_tail)
        bl_buffer_print(&screen->picture, "…%s", text.bytes + measure(&text, width - span.width + 1, &cut));
    else
        bl_buffer_print(&screen->picture, "%.*s…", (int)measure(&text, span.width - 1, &cut), text.bytes);
    bl_buffer_free(&text);
    return width < span.width ? width : span.width;
}

int bl_screen_print(bl_screen *screen, bl_span span, bl_style style, const char *format, ...) {
    bl_arena arena = {0};
    va_list values;
    va_start(values, format);
    int width = put(screen, span, style, bl_arena_print_list(&arena, format, values), false);
    va_end(values);
    bl_arena_free(&arena);
    return width;
}

void bl_screen_print_tail(bl_screen *screen, bl_span span, bl_style style, const char *text) {
    put(screen, span, style, text, true);
}

void bl_screen_fill(bl_screen *screen, bl_span span, bl_style style, const char *character) {
    if (!move_to(screen, &span, style))
        return;
    for (int i = 0; i < span.width; i++)
        bl_buffer_add(&screen->picture, character);
}

void bl_screen_bar(bl_screen *screen, bl_span span, bl_style style, double share) {
    static const char *const parts[] = {"", "▏", "▎", "▍", "▌", "▋", "▊", "▉"};
    int eighths = (int)(bl_clamp(share, 0, 1) * span.width * 8 + 0.5), whole = eighths / 8;
    bl_screen_fill(screen, span, BL_STYLE_FAINT, "·");
    bl_screen_fill(screen, (bl_span){span.row, span.column, whole}, style, "█");
    bl_screen_fill(screen, (bl_span){span.row, span.column + whole, 1}, style, parts[eighths % 8]);
}
