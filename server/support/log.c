#include "support/log.h"

#include "support/clock.h"
#include "json/writer.h"

#include <stdatomic.h>
#include <stdio.h>
#include <string.h>

enum { LONGEST_VALUE = 1024 };

const char *const bl_log_level_names[] = {"error", "info", "debug", NULL};

/* A process has one standard error, and libraries log through callbacks that carry no context. */
static struct {
    bl_log_level most;
    bool is_json;
    atomic_uint_least64_t errors;
} the_log;

void bl_log_configure(bl_log_level most, bool is_json) {
    the_log.most = most;
    the_log.is_json = is_json;
}

bool bl_log_takes(bl_log_level level) {
    return level <= the_log.most;
}

uint64_t bl_log_error_count(void) {
    return atomic_load(&the_log.errors);
}

/** Users' text may be in a value, and must not forge a line or a field, or steer the terminal. So it is quoted. */
static void write_field(bl_buffer *line, bl_log_field field) {
    static const char plain[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_.:/%";
    bl_buffer_print(line, the_log.is_json ? "%s\"%s\":" : "%s%s=",
                    line->size <= 1   ? ""
                    : the_log.is_json ? ","
                                      : " ",
                    field.name);
    size_t size = field.text ? strnlen(field.text, LONGEST_VALUE) : 0;
    if (!field.text)
        bl_buffer_print(line, "%lld", (long long)field.number);
    else if (!the_log.is_json && size && strspn(field.text, plain) >= size)
        bl_buffer_append(line, field.text, size);
    else
        bl_write_quoted(line, field.text, size);
}

void bl_log_event(bl_log_level level, const char *event, const bl_log_field *fields) {
    if (level == BL_LOG_ERROR)
        atomic_fetch_add(&the_log.errors, 1);
    if (!bl_log_takes(level))
        return;
    bl_buffer line = {0};
    bl_buffer_add(&line, the_log.is_json ? "{" : "");
    write_field(&line, (bl_log_field){"time", bl_time_describe(bl_now()).text});
    write_field(&line, (bl_log_field){"level", bl_log_level_names[level]});
    write_field(&line, (bl_log_field){"event", event});
    for (; fields->name; fields++)
        write_field(&line, *fields);
    bl_buffer_add(&line, the_log.is_json ? "}\n" : "\n");
    fputs(line.failed ? "There is not enough memory for a line of the log.\n" : line.bytes, stderr);
    bl_buffer_free(&line);
}

void bl_log(const char *format, ...) {
    char message[LONGEST_VALUE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    bl_log_event(BL_LOG_ERROR, "failure", BL_LOG_FIELDS({"message", message}));
}
