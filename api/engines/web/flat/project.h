/** A project's files and documents, behind handles. */
#ifndef BL_ENGINES_WEB_FLAT_PROJECT_H
#define BL_ENGINES_WEB_FLAT_PROJECT_H

#include "engines/web/flat/flat.h"

/** `old`, which may be NULL, with the files of bl_flat_files_create(). NULL, with the failure set, when it can't. */
bl_library *bl_flat_change_library(bl_flat *flat, const bl_library *old, bl_handle files);

/** Puts a question to a document, as the route of REST does. `query` is a JSON object of texts; it and `body` may be
 * NULL. So may `library`, unless the operation reads files. */
int bl_flat_run(bl_flat *flat, const bl_library *library, const bl_document *document, const char *route,
                const char *query, const char *body);

#endif
