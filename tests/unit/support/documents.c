#include "documents.h"

#include "base/limits.h"

const bl_document *read_bytes(const void *bytes, size_t size, const bl_document_options *options) {
    /* Being listed in scratch memory, it is no leak. */
    bl_document **kept = bl_arena_take(scratch(), 1, sizeof(bl_document *));
    *kept = bl_document_read(bytes, size, options);
    assert_non_null(*kept);
    return *kept;
}

const bl_document *read_file(const char *path, const char *text) {
    return read_bytes(text, strlen(text), &(bl_document_options){.path = path});
}

const bl_document *read_as(const char *kind, const char *text) {
    assert_non_null(bl_kind_named(kind));
    return read_bytes(quoted(text), strlen(text), &(bl_document_options){.kind = bl_kind_named(kind)});
}

const char *faults_in(const bl_json *json) {
    bl_buffer out = {0};
    for (int i = 0; i < json->diagnostic_count; i++) {
        const bl_diagnostic *fault = &json->diagnostics[i];
        if (fault->severity != BL_INFO)
            bl_buffer_print(&out, "%s%s %s%s%s", out.size ? "; " : "", bl_severity_name(fault->severity), fault->code,
                            *fault->pointer ? " " : "", fault->pointer);
    }
    return take_text(&out);
}

const char *messages_in(const bl_json *json) {
    bl_buffer out = {0};
    for (int i = 0; i < json->diagnostic_count; i++)
        bl_buffer_print(&out, "%s\n", json->diagnostics[i].message);
    return take_text(&out);
}

const char *replaced(const char *text, const char *old, const char *replacement) {
    const char *at = strstr(text, old);
    assert_non_null(at);
    return at ? text_of("%.*s%s%s", (int)(at - text), text, replacement, at + strlen(old)) : text;
}

void check_faults(const char *kind, const char *frame, const fault_case *cases, int count) {
    int wrong = 0;
    for (const fault_case *row = cases; row < cases + count; row++) {
        const bl_document *document = read_as(kind, replaced(frame, "@", row->text));
        const char *faults = faults_in(&document->json), *messages = messages_in(&document->json);
        assert_int_equal(bl_document_is_valid(document), !strstr(faults, "error "));
        if (strcmp(faults, row->faults) != 0 || (row->message && !strstr(messages, quoted(row->message)))) {
            print_error("%.300s\n  expected: %s\n  found:    %s\n%s", row->text, row->faults, faults, messages);
            wrong++;
        }
    }
    assert_int_equal(wrong, 0);
}

static const char *give_parameter(void *context, const char *name) {
    (void)name;
    return context;
}

answer ask(const bl_document *document, const char *route, const char *body, const char *parameter,
           const bl_limits *limits) {
    bl_json request = {.arena = scratch()}, reply_json = request;
    if (body)
        assert_true(bl_json_read(&request, quoted(body), strlen(body), 0));
    bl_reader reader = {.json = &request, .limits = bl_limits_resolve(limits), .strict = true};
    bl_buffer reply = {0};
    bl_call call = {document, &reader, give_parameter, NULL, (void *)parameter, &reply};
    const bl_kind *kind = document->kind;
    int index = bl_names_find(BL_NAMES(kind->operations, kind->operation_count, route), route);
    assert_true(index >= 0 && bl_document_is_valid(document));
    answer result = {kind->operations[index].run(&call)};
    result.text = take_text(&reply);
    bl_diagnostics_finish(&request);
    if (result.outcome == BL_DONE)
        assert_true(bl_json_read(&reply_json, result.text, strlen(result.text), 0));
    else
        result.text = result.outcome == BL_REFUSED ? faults_in(&request) : call.failure;
    result.json = reply_json.root;
    return result;
}
