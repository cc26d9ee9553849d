/* What the link tells the game of its troubles. */
#include "link/link.h"

static void tell(const bl_link_options *options, const char *message) {
    if (options->on_log)
        options->on_log(options->context, message);
}

void bl_link_log(const bl_link *link, const char *format, ...) {
    bl_error line;
    va_list values;
    va_start(values, format);
    bl_error_set_list(&line, BL_STATUS_OK, format, values);
    va_end(values);
    tell(&link->options, line.message);
}

bl_status bl_link_fail(bl_link *link, bl_status status, const char *format, ...) {
    va_list values;
    va_start(values, format);
    bl_error_set_list(&link->error, status, format, values);
    va_end(values);
    tell(&link->options, link->error.message);
    return status;
}

void bl_link_report_failure(const bl_link_options *options, const bl_error *error) {
    if (options->error)
        *options->error = *error;
    tell(options, error->message);
}

const bl_error *bl_link_error(const bl_link *link) {
    return &link->error;
}
