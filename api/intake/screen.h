/** Which of a folder's files stay out of a project. `push`, `sync` and the editor's import all ask here. */
#ifndef BL_INTAKE_SCREEN_H
#define BL_INTAKE_SCREEN_H

#include "data/files/patterns.h"
#include "data/files/source.h"

#include <backlot/document.h>

/** Start with the first five members set. */
typedef struct bl_screen {
    bl_arena *arena;
    const bl_patterns *own; /**< Those of BL_IGNORE_FILE. A line with `!` there lets a file through. */
    /** Adds the patterns that git takes from `folder`, which is "" or ends in "/", and starts at the repository's top.
     */
    void (*read_gitignore)(struct bl_screen *screen, const char *folder, bl_patterns *patterns);
    void *context;
    const char *prefix; /**< The way from the repository's top to the files: "", or it ends in "/". */

    bl_table gitignores; /**< By folder. */
    bl_table used;       /**< The paths that something refers to. */
} bl_screen;

/** True for a model, a clip, a picture or a sound, in any common format. */
bool bl_path_is_media(const char *path);

/** True when a line with `!` gives this file's very name, which says that it is no secret. */
bool bl_screen_vouches_for(const bl_screen *screen, const char *path);

/**
 * When git ignores the file, and it is of no sort that a project is for, gives how much of `path` names what git
 * ignores: the file, or a folder with its "/". Else 0. Such a file stays out unless it is in `used`.
 */
size_t bl_screen_doubts(bl_screen *screen, const char *path);

/** Adds to `used` all that the file at `path` refers to. */
void bl_screen_note_uses(bl_screen *screen, const bl_source *source, const char *path, const bl_limits *limits);

#define BL_UNUSED_REASON "Git ignores it, and no document refers to it."

#endif
