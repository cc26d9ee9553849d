/**
 * All that core/data takes from the layer above it. core/kinds defines each symbol: bl_kind_at(), which the public
 * header declares, and those below.
 */
#ifndef BL_DATA_DOCUMENTS_KIND_TABLE_H
#define BL_DATA_DOCUMENTS_KIND_TABLE_H

#include "data/documents/merge_rules.h"

#include <backlot/document.h>

/** What a project's settings say of one file's kind. */
typedef struct bl_ruling {
    bool is_given;       /**< When not, the file's content decides. */
    const bl_kind *kind; /**< NULL for no kind. */
    bool is_unknown;     /**< The settings have errors. */
} bl_ruling;

struct bl_files;
struct bl_json;

/** Notes in `files` that the answer depends on the settings. */
bl_ruling bl_kind_ruling(struct bl_files *files, const char *path);

/** Reports the faults of the side file at `path` in its `json`. Returns false when no model beside it has its stem. */
bool bl_check_model_side_file(struct bl_files *files, const char *path, struct bl_json *json);

/** One table serves the side files of every kind, since a merge may not have the owner at hand. */
extern const bl_merge_rule bl_side_file_merge_rules[];

#endif
