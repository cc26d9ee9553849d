#include "base/error.h"

#include "base/text.h"

#include <stdio.h>

const char *bl_status_name(bl_status status) {
    static const char *const names[] = {"ok",      "pending", "no-memory", "invalid", "not-found",
                                        "damaged", "too-new", "io",        "refused", "limit"};
    return (unsigned)status < (unsigned)BL_COUNT(names) ? names[status] : "unknown";
}

bl_status bl_error_set_list(bl_error *error, bl_status status, const char *format, va_list values) {
    if (error) {
        error->status = status;
        vsnprintf(error->message, sizeof error->message, format, values);
        bl_utf8_drop_invalid(error->message);
    }
    return status;
}

bl_status bl_error_set(bl_error *error, bl_status status, const char *format, ...) {
    va_list values;
    va_start(values, format);
    bl_error_set_list(error, status, format, values);
    va_end(values);
    return status;
}
