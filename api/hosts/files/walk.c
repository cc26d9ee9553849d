#include "hosts/files/walk.h"

#include "base/path.h"
#include "base/text.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

typedef struct walk {
    bl_arena *arena;
    size_t root_size;
    const char *folder; /**< The one being listed, with its last `/`. */
    bool (*skips)(void *context, const bl_found *found);
    void *context;
    bl_found *found;
    int count;
} walk;

static void add_entry(void *context, const char *name) {
    walk *state = context;
    if (bl_text_equal_ignoring_case(name, ".git") || bl_text_equal_ignoring_case(name, BL_SYNC_FOLDER))
        return;
    const char *full_path = bl_arena_print(state->arena, "%s%s", state->folder, name);
    bl_found *grown = bl_arena_grow(state->arena, state->found, state->count, sizeof *grown);
    if (state->arena->failed)
        return;
    bl_entry entry = bl_entry_at(full_path, false);
    state->found = grown;
    grown[state->count] =
        (bl_found){full_path + state->root_size, full_path, entry, entry.type == BL_ENTRY_NONE ? errno : 0};
    if (!state->skips || !state->skips(state->context, &grown[state->count]))
        state->count++;
}

static int by_path(const void *left, const void *right) {
    return strcmp(((const bl_found *)left)->path, ((const bl_found *)right)->path);
}

const bl_found *bl_folder_walk(bl_arena *arena, const char *folder, int *count) {
    return bl_folder_walk_some(arena, folder, NULL, NULL, count);
}

const bl_found *bl_folder_walk_some(bl_arena *arena, const char *folder,
                                    bool (*skips)(void *context, const bl_found *found), void *context, int *count) {
    size_t size = strlen(folder);
    const char *root = bl_arena_print(arena, "%s%s", folder, size && folder[size - 1] == '/' ? "" : "/");
    walk state = {arena, strlen(root), root, skips, context};
    *count = 0;
    if (!bl_folder_list(folder, add_entry, &state))
        return NULL;
    /* The list is also the queue of folders to enter, so no depth exhausts the stack or the descriptors. */
    for (int i = 0; i < state.count && !arena->failed; i++) {
        bl_found next = state.found[i];
        bool is_entered = false;
        if (next.entry.type == BL_ENTRY_FOLDER) {
            state.folder = bl_arena_print(arena, "%s/", next.full_path);
            is_entered = bl_folder_list(next.full_path, add_entry, &state);
            next.error = errno;
        }
        if (!is_entered)
            state.found[(*count)++] = next;
    }
    bl_found *found = state.found ? state.found : bl_arena_take(arena, 0, sizeof *found);
    if (arena->failed) {
        *count = 0;
        errno = ENOMEM;
        return NULL;
    }
    qsort(found, (size_t)*count, sizeof *found, by_path);
    return found;
}
