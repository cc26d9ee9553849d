#include "cli/lists.h"

#include "cli/print.h"

int bl_print_list(bl_remote *remote, const char *list, void (*print)(bl_arena *arena, const bl_json_value *item)) {
    for (const char *cursor = ""; cursor;) {
        bl_json page;
        if (!bl_remote_ask(remote, "GET",
                           bl_arena_print(&remote->arena, "%scursor=%s", list, bl_remote_escape(remote, cursor)), NULL,
                           &page))
            return bl_remote_complain(remote);
        BL_JSON_EACH (item, bl_json_member(page.root, "items"))
            print(&remote->arena, item);
        cursor = bl_json_text(page.root, "next");
    }
    return BL_EXIT_DONE;
}

void bl_print_file_diff(bl_arena *arena, const bl_json_value *file) {
    (void)arena;
    const bl_json_value *differences = bl_json_member(file, "differences");
    bl_print_line(stdout, "%s: %s", bl_remote_text(file, "path"), bl_remote_text(file, "summary"));
    BL_JSON_EACH (difference, differences)
        bl_print_line(stdout, "  %s", bl_remote_text(difference, "text"));
    double unlisted = bl_json_number(file, "differenceCount", 0) - bl_json_count(differences);
    if (unlisted > 0)
        bl_print_line(stdout, "  and %.0f more", unlisted);
}
