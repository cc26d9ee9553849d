#include "intake/names.h"

#include "base/accents.h"
#include "base/text.h"
#include "hosts/unicode.h"

#include <string.h>

const char *bl_name_composed(bl_arena *arena, const char *path) {
    return bl_text_is_ascii(path) ? path : bl_unicode_compose(arena, path, false);
}

const char *bl_name_folded(bl_arena *arena, const char *path) {
    return bl_text_is_ascii(path) ? bl_text_folded(arena, path) : bl_unicode_compose(arena, path, true);
}

const char *bl_name_difference(bl_arena *arena, const char *a, const char *b) {
    return strcmp(bl_name_composed(arena, a), bl_name_composed(arena, b)) == 0 ? "how its accents are encoded"
                                                                               : "letter case";
}

/** `name` is in lower case. Windows takes the superscripts 1 to 3 for digits. */
static bool is_device(const char *name) {
    static const char *const devices[] = {"con", "prn", "aux", "nul", "conin$", "conout$", NULL};
    static const char *const ports[] = {"1", "2", "3", "4", "5", "6", "7", "8", "9", "¹", "²", "³", NULL};
    return bl_names_find(bl_names_of(devices), name) >= 0 ||
           ((bl_text_starts_with(name, "com") || bl_text_starts_with(name, "lpt")) &&
            bl_names_find(bl_names_of(ports), name + 3) >= 0);
}

static const char *part_fault(bl_arena *arena, const char *part, int size) {
    if (size && (part[size - 1] == '.' || part[size - 1] == ' '))
        return bl_arena_print(arena, "has a name that ends in a %s, which Windows drops",
                              part[size - 1] == '.' ? "dot" : "space");
    int stem = (int)strcspn(part, "./");
    while (stem && part[stem - 1] == ' ')
        stem--;
    const char *name = bl_arena_print(arena, "%.*s", stem, part);
    return is_device(bl_text_folded(arena, name))
               ? bl_arena_print(arena, "has the name \"%s\", which Windows keeps for a device, with any extension",
                                name)
               : NULL;
}

const char *bl_new_path_fault(bl_arena *arena, const char *path) {
    const char *forbidden = strpbrk(path, "<>\"|?*");
    if (forbidden)
        return bl_arena_print(arena, "has the character %c, which Windows doesn't allow in a name", *forbidden);
    for (const char *part = path;; part++) {
        size_t size = strcspn(part, "/");
        const char *fault = part_fault(arena, part, (int)size);
        part += size;
        if (fault || !*part)
            return fault;
    }
}
