/** Filling in a bl_error. */
#ifndef BL_BASE_ERROR_H
#define BL_BASE_ERROR_H

#include "base/memory.h"

#include <backlot/error.h>

/** Returns `status`. `error` may be NULL. A message that is too long is cut at a whole character. */
bl_status bl_error_set(bl_error *error, bl_status status, const char *format, ...) BL_PRINTF(3, 4);
bl_status bl_error_set_list(bl_error *error, bl_status status, const char *format, va_list values) BL_PRINTF(3, 0);

#endif
