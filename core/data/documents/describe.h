/** A kind's field tables, written out for text editors and for people. */
#ifndef BL_DATA_DOCUMENTS_DESCRIBE_H
#define BL_DATA_DOCUMENTS_DESCRIBE_H

#include "data/documents/kind.h"

/** Appends a JSON Schema (draft 7, which editors know best), on one line. */
void bl_kind_write_schema(const bl_kind *kind, bl_buffer *out);

/** Appends a Markdown table of fields for each object in the kind. */
void bl_kind_write_reference(const bl_kind *kind, bl_buffer *out);

/** The side file of `kind` as if it were a kind, for the two above. Its `shape` is NULL when there is none. */
bl_kind bl_kind_side(const bl_kind *kind);

#endif
