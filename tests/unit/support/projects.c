#include "projects.h"

#include "base/limits.h"
#include "json/patch.h"

#include <stdlib.h>

static bl_library *libraries[256];
static int library_count;

static void destroy_libraries(void) {
    while (library_count)
        bl_library_destroy(libraries[--library_count]);
}

const bl_library *library_of(const bl_library *old, const char *const *paths_and_texts) {
    bl_file files[16];
    int count = 0;
    for (const char *const *at = paths_and_texts; *at && count < BL_COUNT(files); at += 2)
        files[count++] = (bl_file){at[0], quoted(at[1]), strlen(at[1])};
    bl_library *empty = bl_library_create(NULL);
    assert_true(library_count < BL_COUNT(libraries));
    if (!library_count)
        assert_int_equal(atexit(destroy_libraries), 0);
    libraries[library_count] = bl_library_change(old ? old : empty, files, count);
    bl_library_destroy(empty);
    return libraries[library_count++];
}

const bl_json_value *value_at(const bl_json_value *root, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const char *pointer = bl_arena_print_list(scratch(), format, arguments);
    va_end(arguments);
    const bl_json_value *value = root ? bl_json_at(scratch(), root, pointer) : NULL;
    if (!value)
        fail_msg("Nothing is at %s", pointer);
    return value;
}

const char *column(const bl_json_value *list, const char *pointer) {
    bl_buffer out = {0};
    BL_JSON_EACH (item, list) {
        const bl_json_value *value = bl_json_at(scratch(), item, pointer);
        bl_buffer_print(&out, "%s%s", out.size ? " " : "",
                        !value                          ? "-"
                        : value->type == BL_JSON_STRING ? value->text
                        : value->type == BL_JSON_NUMBER ? text_of("%g", value->number)
                        : value->type == BL_JSON_NULL   ? "null"
                        : value->type == BL_JSON_TRUE   ? "true"
                                                        : "false");
    }
    return take_text(&out);
}

static const char *find_parameter(void *query, const char *name) {
    const char *start = text_of("&%s=", name), *at = strstr(text_of("&%s", (const char *)query), start);
    at = at ? at + strlen(start) : NULL;
    return at ? text_of("%.*s", (int)strcspn(at, "&"), at) : NULL;
}

answer ask_with(const bl_document *document, const char *route, const char *query) {
    bl_json request = {.arena = scratch()}, reply_json = request;
    bl_reader reader = {.json = &request, .limits = bl_limits_resolve(NULL), .strict = true};
    bl_buffer reply = {0};
    bl_call call = {document, &reader, find_parameter, NULL, (void *)query, &reply};
    const bl_kind *kind = document->kind;
    int index = bl_names_find(BL_NAMES(kind->operations, kind->operation_count, route), route);
    assert_true(index >= 0 && bl_document_is_valid(document));
    answer result = {kind->operations[index].run(&call)};
    result.text = take_text(&reply);
    if (result.outcome == BL_DONE)
        assert_true(bl_json_read(&reply_json, result.text, strlen(result.text), 0));
    else
        result.text = call.failure;
    result.json = reply_json.root;
    return result;
}
