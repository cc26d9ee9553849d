/** Rewriting a file's references so that they mean after a renaming what they meant before. */
#ifndef BL_DATA_DOCUMENTS_RENAME_H
#define BL_DATA_DOCUMENTS_RENAME_H

#include "data/documents/examine.h"

/** Either files move, or one name inside one document changes. */
typedef struct bl_renaming {
    bl_table moves;  /**< From each old path to its new one. */
    bl_files *after; /**< The project once they have moved. */

    const char *path;
    const char *pointer; /**< To the name. */
    bool is_key;         /**< The name is the key of the member there. */
    const char *old_name, *new_name;
    bl_reference_form form; /**< BL_BY_NAME or BL_BY_PART: the references that use it. */
} bl_renaming;

/**
 * Writes the new text of the file at `path`, which was examined before the renaming; or nothing, when it needs none.
 * Returns false when one of its references follows from a rule that the new name would break.
 */
bool bl_rewrite_references(const bl_renaming *renaming, const char *path, bl_examined file, bl_buffer *text);

#endif
