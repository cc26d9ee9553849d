/** How every call reports a failure. */
#ifndef BACKLOT_ERROR_H
#define BACKLOT_ERROR_H

#include <backlot/base.h>

BL_BEGIN_API

/** The numbers never change. A later library may have more. */
typedef enum bl_status {
    BL_STATUS_OK = 0,
    BL_STATUS_PENDING = 1,   /**< It is on its way: ask again after a later poll. */
    BL_STATUS_NO_MEMORY = 2, /**< The allocator failed. */
    BL_STATUS_INVALID = 3,   /**< A bad argument or option, or a text with an error. */
    BL_STATUS_NOT_FOUND = 4,
    BL_STATUS_DAMAGED = 5, /**< Stored data is cut short, fails its checksum or is of another format. */
    BL_STATUS_TOO_NEW = 6, /**< A later Backlot wrote it, in a form that this one doesn't know. */
    BL_STATUS_IO = 7,      /**< A file could not be read or written. */
    BL_STATUS_REFUSED = 8, /**< By the server, or by the game's own check. */
    BL_STATUS_LIMIT = 9    /**< It is over one of bl_limits. */
} bl_status;

/** A call that is given one fills it when it fails, and otherwise leaves it alone. */
typedef struct bl_error {
    bl_status status;
    char message[1020]; /**< Sentences for people, in UTF-8. */
} bl_error;

/** "ok", "pending", "no-memory", "invalid" and so on. */
BL_API const char *bl_status_name(bl_status status);

BL_END_API

#endif
