#include "cli/prompt.h"

#include "hosts/platform.h"

#include <string.h>

enum { LONGEST = 2048, END_OF_INPUT = 4, ERASE_LINE = 21, ERASE = 127 };

static bool was_typed;

static bool read_keys(char *line, const char *question, bool is_secret) {
    size_t size = 0;
    for (int key = 0; key != '\n'; key = bl_terminal_key()) {
        if (bl_is_interrupted() || key == END_OF_INPUT)
            return false;
        if (key < 0) {
            bl_sleep(0.01);
            continue;
        }
        /* A character may have several bytes. */
        for (bool erases = key == ERASE || key == '\b'; erases && size;)
            erases = (line[--size] & 0xc0) == 0x80;
        size = key == ERASE_LINE ? 0 : size;
        if (key >= ' ' && key != ERASE && size + 1 < LONGEST)
            line[size++] = (char)key;
        line[size] = '\0';
        printf("\r\033[K%s%s", question, is_secret ? "" : line);
        fflush(stdout);
    }
    return true;
}

const char *bl_prompt(bl_arena *arena, const char *question, bool is_secret) {
    char *line = bl_arena_take(arena, LONGEST, 1);
    bl_catch_interrupts();
    was_typed = line && bl_terminal_take();
    if (was_typed) {
        bool is_whole = read_keys(line, question, is_secret);
        bl_terminal_restore();
        puts("");
        return is_whole ? line : NULL;
    }
    if (!line || !fgets(line, LONGEST, stdin))
        return NULL;
    line[strcspn(line, "\r\n")] = '\0';
    return line;
}

bool bl_prompt_was_typed(void) {
    return was_typed;
}
