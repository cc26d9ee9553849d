/** Mending what would make a format's own program refuse a document. */
#ifndef BL_DATA_DOCUMENTS_MEND_H
#define BL_DATA_DOCUMENTS_MEND_H

#include "data/documents/kind.h"

/** An edit. Its patch is empty when saving the document in today's form is all that it takes. */
bl_outcome bl_document_mend(bl_call *call);

// clang-format off
#define BL_MEND_EDIT {"PATCH", "mend", bl_document_mend}
// clang-format on

#endif
