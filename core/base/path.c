#include "base/path.h"

#include "base/text.h"

#include <string.h>

enum { LONGEST_PATH = 1024, LONGEST_PART = 255 };

static const char *part_fault(const char *start, size_t size) {
    if (size == 0)
        return "has an empty part; write it with no leading, trailing or doubled \"/\"";
    if (size > LONGEST_PART)
        return "has a part of more than 255 bytes";
    /* Windows drops trailing dots and spaces, and knows .git by its short name too. */
    while (size && (start[size - 1] == '.' || start[size - 1] == ' '))
        size--;
    if (size == 0)
        return "has a \".\" or \"..\" part; write it from the project's root";
    char part[LONGEST_PART + 1];
    memcpy(part, start, size);
    part[size] = '\0';
    if (bl_text_equal_ignoring_case(part, ".git") || bl_text_equal_ignoring_case(part, "git~1"))
        return "has a \".git\" part";
    if (bl_text_equal_ignoring_case(part, BL_SYNC_FOLDER))
        return "has a \"" BL_SYNC_FOLDER "\" part";
    return NULL;
}

const char *bl_path_fault(const char *path) {
    size_t size = strlen(path);
    if (size > LONGEST_PATH)
        return "is longer than 1024 bytes";
    for (size_t at = 0; at < size;) {
        uint32_t character;
        int length = bl_utf8_read(path + at, size - at, &character);
        if (!length)
            return "is not UTF-8";
        if (character < 0x20 || (character >= 0x7f && character < 0xa0))
            return "has a control character";
        if (character == '\\')
            return "has a \"\\\"; use \"/\" between folders";
        if (character == ':')
            return "has a \":\"";
        at += (size_t)length;
    }
    for (const char *part = path;; part++) {
        size_t part_size = strcspn(part, "/");
        const char *fault = part_fault(part, part_size);
        part += part_size;
        if (fault || !*part)
            return fault;
    }
}

const char *bl_path_name(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

const char *bl_path_stem(bl_arena *arena, const char *path) {
    const char *name = bl_path_name(path);
    const char *dot = strrchr(name, '.');
    const char *stem = bl_arena_copy(arena, name, dot && dot != name ? (size_t)(dot - name) : strlen(name));
    return stem ? stem : "";
}

bool bl_path_is_side_file(const char *path) {
    return bl_text_ends_with_ignoring_case(path, BL_SIDE_ENDING);
}
