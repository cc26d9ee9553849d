/** The inside of a document, for the kinds, the server and the command line. */
#ifndef BL_DOCUMENT_DOCUMENT_H
#define BL_DOCUMENT_DOCUMENT_H

#include "document/kind.h"

struct bl_document {
    bl_arena arena;
    bl_json json; /**< The text as UTF-8, its tree and its diagnostics. */
    const char *path;
    const bl_kind *kind;
    const bl_kind *resembles; /**< For a .json file that has no kind because it doesn't parse: what it looks like. */
    bl_reading reading;
    const char *encoding; /**< What the bytes were, when not UTF-8. */
    bool is_legacy;
    /** Today's form, in UTF-8. It is `json.text` unless the document is in a legacy form. */
    const char *current_text;
    size_t current_size;
};

/** The kind's own struct when `document` is a valid one of `kind`, else NULL. */
const void *bl_document_content(const bl_document *document, const bl_kind *kind);

/** True when today's form differs from the bytes that were read. */
bool bl_document_is_converted(const bl_document *document);

#endif
