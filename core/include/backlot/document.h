/** Reading and checking a file of any kind. */
#ifndef BACKLOT_DOCUMENT_H
#define BACKLOT_DOCUMENT_H

#include <backlot/diagnostic.h>
#include <backlot/json.h>

BL_BEGIN_API

/** A kind of file. Kinds are constants, so their pointers can be compared. */
typedef struct bl_kind bl_kind;

/** The kind with this name in the REST routes, such as "weapons", "model-settings" or "data"; or NULL. */
BL_API const bl_kind *bl_kind_named(const char *name);

/** Walks the kinds from 0. Returns NULL past the last. */
BL_API const bl_kind *bl_kind_at(int index);

/** NULL for NULL. */
BL_API const char *bl_kind_name(const bl_kind *kind);

/** True when a file at this path may be of a kind, and so is worth reading. */
BL_API bool bl_path_may_be_document(const char *path);

/** A file that has been read and checked. It never changes, so threads may share it. */
typedef struct bl_document bl_document;

/** Options for bl_document_read(). Zero means the default. */
typedef struct bl_document_options {
    const char *path;    /**< Gives the document its name and, with its content, its kind. */
    const bl_kind *kind; /**< Read it as this kind, whatever it looks like. */
    bl_limits limits;
    bl_allocator allocator;
    BL_RESERVED(8);
} bl_document_options;

/**
 * Reads and checks a copy of `bytes`, in UTF-8, UTF-16 or Windows-1252. Faults are diagnostics of the result.
 * Returns NULL only when out of memory.
 */
BL_API bl_document *bl_document_read(const void *bytes, size_t size, const bl_document_options *options);

BL_API void bl_document_destroy(bl_document *document);

/** NULL for a file of no kind. */
BL_API const bl_kind *bl_document_kind(const bl_document *document);

/** True when no diagnostic is an error. Only then does a kind's accessor, such as bl_document_weapon(), give more than
 * NULL. */
BL_API bool bl_document_is_valid(const bl_document *document);

/** In the order of the text. They last as long as the document, as does every string below. */
BL_API const bl_diagnostic *bl_document_diagnostics(const bl_document *document, int *count);

/** "" when none was given. */
BL_API const char *bl_document_path(const bl_document *document);

/** A weapon's id, or else the file's stem. */
BL_API const char *bl_document_name(const bl_document *document);

/** What it holds in a few words, such as "203 models"; "" when it has no kind or has errors. */
BL_API const char *bl_document_summary(const bl_document *document);

BL_END_API

#endif
