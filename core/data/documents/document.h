/** The inside of a document, for the kinds, the server and the command line. */
#ifndef BL_DATA_DOCUMENTS_DOCUMENT_H
#define BL_DATA_DOCUMENTS_DOCUMENT_H

#include "data/documents/references.h"

struct bl_document {
    bl_arena arena;
    bl_json json; /**< The text as UTF-8, its tree and its diagnostics. */
    const char *path;
    const bl_kind *kind;
    const bl_kind *resembles; /**< For a .json file that has no kind because it doesn't parse: what it looks like. */
    bl_reading reading;
    bool is_json;         /**< The text has no fault of syntax, so its tree is whole, whatever its kind says of it. */
    const char *encoding; /**< What the bytes were, when today's form has other ones. */
    bool is_legacy;
    /** Today's form, in UTF-8. It is `json.text` unless the document is in a legacy form. */
    const char *current_text;
    size_t current_size;

    /* Filled when it was read among its project's files. */
    bl_files files;
    bl_reference *references;
    int reference_count;
    const char *side_path; /**< NULL when it has no side file. */
    bl_json side;          /**< That file's text, tree and diagnostics. */

    /* A stub's clips are not baked, so it can't be run. It never leaves its library: see library/stubs.c. */
    bool is_stub;
    atomic_bool is_wanted;        /**< The game is going to use it. */
    _Atomic(bl_document *) whole; /**< NULL until somebody has asked for it. */

    atomic_int holders; /**< Libraries and debug sessions, which may be on different threads. */
};

/** Keeps the document until one more bl_document_destroy(). Returns it. */
bl_document *bl_document_hold(const bl_document *document);

/** bl_document_read() with the project's other files at hand. `source` may be NULL, and is not used afterwards. */
bl_document *bl_document_read_among(const void *bytes, size_t size, const bl_document_options *options,
                                    const bl_source *source);

/** The kind's own struct when `document` is a valid one of `kind`, else NULL. */
const void *bl_document_content(const bl_document *document, const bl_kind *kind);

/** True when its bytes are neither UTF-8 nor UTF-16, so that what its letters are is only assumed. */
bool bl_document_is_in_doubt(const bl_document *document);

/** Writes today's form as strict JSON with no key twice, for a reader that knows no other. `out` is empty. */
void bl_document_write_strict(const bl_document *document, bl_buffer *out);

/** True when today's form differs from the bytes that were read. */
bool bl_document_is_converted(const bl_document *document);

#endif
