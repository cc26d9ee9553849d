/** One state of a project, as a source for core, with any changes that are not yet committed laid over it. */
#ifndef BL_PROJECT_VIEW_H
#define BL_PROJECT_VIEW_H

#include "data/documents/examine.h"
#include "data/documents/index.h"
#include "project/context.h"
#include "store/store.h"

/** It must stay where it is, and lasts as long as its arena and the read that `db` is in. */
typedef struct bl_view {
    bl_source source;
    bl_db *db;
    bl_project_state at;
    bl_arena *arena;
    bl_limits limits;
    bl_table changed; /**< By path. */
    bl_index added;
    bl_project_context *projects;
} bl_view;

void bl_view_start(bl_view *view, bl_project_context *projects, bl_db *db, bl_project_state at, bl_arena *arena);

/** Puts `content` at `path`, or takes the file away for NULL. Call it once for a path. `name` may be NULL. */
void bl_view_change(bl_view *view, const char *path, const bl_content *content, const char *name);

/** For bl_files_at() and bl_files_open(). End it with bl_files_let_go(); what was opened outlives the read until then.
 */
bl_files bl_view_files(bl_view *view);

/** Reads the file at `path` among the others. `kind` may be NULL. Returns NULL when it is not there, or on a failure.
 */
bl_document *bl_view_read(bl_view *view, const char *path, const bl_kind *kind);

/** bl_examine() for the file at `path`, as the kind that it is stored as. */
bl_examined bl_view_examine(bl_view *view, const char *path);

/** The same for its diagnostics and references alone. A graph then holds no clips, and can't be run. */
bl_examined bl_view_check(bl_view *view, const char *path);

/** Why `content` at `path` is a key or a backup, as a sentence; or NULL. */
const char *bl_view_find_secret(bl_view *view, const char *path, const bl_content *content);

/** The name that `content` would give itself at `path`, such as a weapon's id, for bl_view_change(); or NULL. */
const char *bl_view_name_of(bl_view *view, const char *path, const bl_content *content);

#endif
