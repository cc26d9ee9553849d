/** Checks one file against the rest of its project, and lists its diagnostics and references. */
#ifndef BL_DATA_DOCUMENTS_EXAMINE_H
#define BL_DATA_DOCUMENTS_EXAMINE_H

#include "data/documents/document.h"

typedef struct bl_examined {
    bl_document *document; /**< For a side file, its owner. Its needs are the file's. Destroy it afterwards. */
    const bl_json *json;   /**< The file's own text and diagnostics. Its references are those with this `json`. */
} bl_examined;

/** True when `reference` is the file's own and leads elsewhere. A document and its side file count as one. */
bool bl_examined_uses(bl_examined file, const bl_reference *reference);

/** True for documents, side files and .gltf files. Other files have no diagnostics or references. */
bool bl_path_is_examined(const char *path);

/** `options` has the path. The document is NULL when the file is not there, can't be read or is over the limit. */
bl_examined bl_examine(const bl_source *source, const bl_document_options *options);

#endif
