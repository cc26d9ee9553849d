#include "cli/config.h"

#include "base/table.h"
#include "base/text.h"
#include "cli/command.h"
#include "hosts/platform.h"

#include <errno.h>
#include <string.h>

enum { LARGEST_FILE = 64 << 10 };

static char *trim(char *text) {
    while (bl_is_space(*text))
        text++;
    for (size_t size = strlen(text); size && bl_is_space(text[size - 1]);)
        text[--size] = '\0';
    return text;
}

/** A comment starts with a "#" at the start of a line or after a space, outside quotes. */
static void cut_comment(char *line) {
    bool is_quoted = false;
    for (char *at = line; *at; at++) {
        is_quoted ^= *at == '"';
        if (*at == '#' && !is_quoted && (at == line || bl_is_space(at[-1]))) {
            *at = '\0';
            return;
        }
    }
}

static const char *read_line(bl_table *seen, char *line, bl_setting_taker take, void *context) {
    cut_comment(line);
    char *equals = strchr(line, '=');
    if (!equals)
        return bl_text_is_blank(line) ? NULL : "Write a setting as \"name = value\".";
    *equals = '\0';
    char *name = trim(line), *value = trim(equals + 1);
    size_t size = strlen(value);
    if (value[0] == '"') {
        if (size < 2 || value[size - 1] != '"')
            return "This value's closing quote is missing.";
        value++ [size - 1] = '\0';
    }
    if (bl_table_claim(seen, name, name))
        return bl_arena_print(seen->arena, "\"%s\" is set twice.", name);
    if (strcmp(name, "version") == 0)
        return strcmp(value, "1") == 0 ? NULL : "This Backlot reads version 1 of the config file.";
    return *value ? take(context, name, value) : bl_arena_print(seen->arena, "\"%s\" needs a value.", name);
}

/** Returns NULL, having said why. */
static char *read_text(bl_arena *arena, const char *path) {
    char *text = bl_arena_take(arena, LARGEST_FILE + 1, 1);
    FILE *file = text ? bl_file_open(path) : NULL;
    size_t size = file ? fread(text, 1, LARGEST_FILE + 1, file) : 0;
    const char *fault = !file || ferror(file)   ? strerror(errno)
                        : size > LARGEST_FILE   ? "it is larger than 64 KiB"
                        : memchr(text, 0, size) ? "it is not UTF-8 text"
                                                : NULL;
    if (file)
        fclose(file);
    if (fault || !text) {
        bl_complain("Can't read the config file %s: %s.", path, fault);
        return NULL;
    }
    text[size] = '\0';
    return bl_text_starts_with(text, "\xEF\xBB\xBF") ? text + 3 : text;
}

bool bl_config_read(bl_arena *arena, const char *path, bl_setting_taker take, void *context) {
    char *line = read_text(arena, path);
    bool is_sound = line != NULL;
    bl_table seen = {.arena = arena};
    for (int number = 1; line; number++) {
        char *end = strchr(line, '\n');
        if (end)
            *end++ = '\0';
        const char *fault = read_line(&seen, line, take, context);
        if (fault)
            bl_complain("%s:%d: %s", path, number, fault);
        is_sound &= !fault;
        line = end;
    }
    return is_sound;
}
