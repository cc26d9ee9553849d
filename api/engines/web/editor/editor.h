/** What only the editor and the player of plays need of the runtime. web/src/runtime is the other side of it. */
#ifndef BL_ENGINES_WEB_EDITOR_EDITOR_H
#define BL_ENGINES_WEB_EDITOR_EDITOR_H

#include "engines/web/flat/flat.h"
#include "json/json.h"

/** The server holds files to its own limits, which may have been raised, so the page refuses only what it can't hold.
 */
#define BL_PAGE_LIMITS                                                                                                 \
    ((bl_limits){.document = 256 << 20,                                                                                \
                 .nesting = 256,                                                                                       \
                 .file = 1 << 30,                                                                                      \
                 .expression = 1 << 20,                                                                                \
                 .nodes = 1 << 20,                                                                                     \
                 .joints = 16384,                                                                                      \
                 .values = 10000000})

/** Reads an argument, which must outlive `json`. Returns false, with the failure set, when it is not JSON. */
bool bl_page_read_json(bl_flat *flat, bl_json *json, const char *text);

#endif
