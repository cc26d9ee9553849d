/** A link and its characters, behind handles. What the link would tell a callback is kept as news. */
#ifndef BL_ENGINES_WEB_FLAT_LINK_H
#define BL_ENGINES_WEB_FLAT_LINK_H

#include "engines/web/flat/flat.h"

#include <backlot/host.h>

/**
 * The one callback: sees an edit's files through the handle `project`, which lasts for the call, and fills `refusal` to
 * refuse them. It may call only the functions that take a project.
 */
typedef void (*bl_flat_edit_check)(bl_handle project, bl_error *refusal);

typedef struct bl_flat_link {
    bl_flat *flat;
    bl_link *link;
    char *bundle;   /**< The bytes that its first library reads. */
    bl_buffer news; /**< JSON objects, each with a `type`, with commas between. */
    bl_flat_edit_check check;
    bl_error refusal;
} bl_flat_link;

extern const bl_flat_type bl_flat_link_type;

/**
 * `settings` is a JSON object of `project`, `name`, `channel`, `branch`, `published`, `history` and `refusesControl`,
 * as in bl_link_options. It starts on `bundle`, unless that is NULL; else on `files`, unless that is 0. An engine's
 * glue exports this with its own host. `check` may be NULL.
 */
bl_handle bl_flat_link_create(bl_flat *flat, const bl_host *host, bl_flat_edit_check check, const char *settings,
                              const void *bundle, size_t size, bl_handle files);

/** Opens an item of the news. End it with bl_write_object_end(). */
bl_buffer *bl_flat_start_news(bl_flat_link *link, const char *type);

/** Releases the character's handle, which destroys it. */
void bl_flat_release_character(bl_flat *flat, const bl_character *character);

#endif
