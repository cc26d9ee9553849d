/**
 * The file in which a problem index outlasts a restart. It is a cache: one that is missing or damaged, or that another
 * build or other limits made, is not read, and a failure to write one is no fault.
 */
#ifndef BL_PROJECT_SAVED_INDEX_H
#define BL_PROJECT_SAVED_INDEX_H

#include "base/buffer.h"
#include "project/context.h"

void bl_saved_index_write(const bl_project_context *projects, int64_t project, const bl_buffer *bytes);

/** Fills the empty `out` with what was written. Free it either way. */
bool bl_saved_index_read(const bl_project_context *projects, int64_t project, bl_buffer *out);

/** Removes every project's. */
void bl_saved_indexes_remove(const bl_project_context *projects);

#endif
