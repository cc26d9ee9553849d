#include "json/diagnostics.h"

#include "json/writer.h"

#include <stdlib.h>
#include <string.h>

/* A hostile text can hold a fault in every other byte, so what is said about one text is bounded. */
enum { MOST_DIAGNOSTICS = 20000, MOST_BYTES = 8 << 20, MOST_NAMES_COMPARED = 2000000 };

const char *bl_severity_name(bl_severity severity) {
    return severity == BL_ERROR ? "error" : severity == BL_WARNING ? "warning" : "info";
}

static void add(bl_json *json, bl_diagnostic diagnostic) {
    bl_diagnostic *all = bl_arena_grow(json->arena, json->diagnostics, json->diagnostic_count, sizeof *all);
    if (!all)
        return;
    json->diagnostics = all;
    diagnostic.line = json->diagnostic_count; /* Until the sort, which it keeps stable. */
    all[json->diagnostic_count++] = diagnostic;
    json->diagnostic_bytes += strlen(diagnostic.message) + strlen(diagnostic.pointer);
}

BL_PRINTF(6, 0)
static void report(bl_json *json, bl_severity severity, const char *code, const bl_json_value *node, size_t offset,
                   const char *format, va_list arguments) {
    json->error_count += severity == BL_ERROR;
    if (json->diagnostic_count >= MOST_DIAGNOSTICS || json->diagnostic_bytes > MOST_BYTES) {
        json->omitted[severity]++;
        return;
    }
    const char *message = bl_arena_print_list(json->arena, format, arguments);
    const bl_json_value *graft = bl_json_graft_of(node);
    if (graft)
        message = bl_arena_print(json->arena, "In \"%s\", at %s: %s", graft->key, bl_json_pointer(json->arena, node),
                                 message);
    for (; graft; graft = bl_json_graft_of(node)) {
        node = graft->parent;
        offset = node->start;
    }
    if (*message) /* Otherwise it is a constant, as memory ran out. */
        bl_utf8_drop_invalid((char *)message);
    add(json, (bl_diagnostic){.severity = severity,
                              .code = code,
                              .message = message,
                              .pointer = bl_json_pointer(json->arena, node),
                              .offset = offset});
}

void bl_report(bl_json *json, bl_severity severity, const char *code, const bl_json_value *node, const char *format,
               ...) {
    va_list arguments;
    va_start(arguments, format);
    report(json, severity, code, node, node ? node->start : 0, format, arguments);
    va_end(arguments);
}

void bl_report_at(bl_json *json, bl_severity severity, const char *code, const bl_json_value *node, size_t offset,
                  const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    report(json, severity, code, node, offset, format, arguments);
    va_end(arguments);
}

void bl_mark_left_out(bl_json *json) {
    if (json->omitted[BL_WARNING])
        json->omitted_leaves_out = true;
    else if (json->diagnostic_count)
        json->diagnostics[json->diagnostic_count - 1].leaves_out = true;
}

void bl_report_refusal(bl_json *json, const char *code, const bl_json_value *node, const char *mend, const char *format,
                       ...) {
    va_list arguments;
    va_start(arguments, format);
    const char *cause = bl_arena_print_list(json->arena, format, arguments);
    va_end(arguments);
    int count = json->diagnostic_count;
    bl_report_at(json, BL_WARNING, code, node, node ? node->key_start : 0, "The game would refuse this file. %s",
                 cause);
    bl_mend *mends = json->diagnostic_count > count
                         ? bl_arena_grow(json->arena, json->mends, json->mend_count, sizeof *mends)
                         : NULL;
    if (!mends)
        return;
    json->diagnostics[count].stops_game = true;
    json->mends = mends;
    mends[json->mend_count++] = (bl_mend){node, mend};
}

const char *bl_mend_by_removing(bl_arena *arena, const bl_json_value *member) {
    bl_buffer out = {.allocator = arena->allocator};
    bl_write_operation(&out, "remove", bl_json_pointer(arena, member));
    bl_write_object_end(&out);
    return bl_buffer_keep(&out, arena);
}

const char *bl_mend_by_renaming(bl_arena *arena, const bl_json_value *member, const char *key) {
    bl_json_value renamed = *member;
    renamed.key = key;
    bl_buffer out = {.allocator = arena->allocator};
    bl_write_operation(&out, "move", bl_json_pointer(arena, &renamed));
    bl_write_text(&out, "from", bl_json_pointer(arena, member));
    bl_write_object_end(&out);
    return bl_buffer_keep(&out, arena);
}

const bl_json_value *bl_field_place(const bl_json_value *object, const char *key) {
    const bl_json_value *member = bl_json_member(object, key);
    return member ? member : object;
}

const char *bl_suggest(bl_json *json, bl_names names, const char *word) {
    json->names_compared += (size_t)names.count;
    const char *nearest = json->names_compared > MOST_NAMES_COMPARED ? NULL : bl_names_nearest(names, word);
    return nearest ? bl_arena_print(json->arena, " Did you mean \"%s\"?", nearest) : "";
}

static int by_place(const void *left, const void *right) {
    const bl_diagnostic *a = left, *b = right;
    if (a->offset != b->offset)
        return a->offset < b->offset ? -1 : 1;
    return a->line - b->line;
}

static void mention_omitted(bl_json *json) {
    int count = json->omitted[BL_INFO] + json->omitted[BL_WARNING] + json->omitted[BL_ERROR];
    if (count == 0)
        return;
    add(json, (bl_diagnostic){
                  .severity = json->omitted[BL_ERROR] ? BL_ERROR : BL_WARNING,
                  .code = "too-many-faults",
                  .message = bl_arena_print(json->arena, "%d more faults are not listed. Mend these first.", count),
                  .pointer = "",
                  .offset = json->size,
                  .leaves_out = json->omitted_leaves_out});
    memset(json->omitted, 0, sizeof json->omitted);
}

void bl_diagnostics_finish(bl_json *json) {
    mention_omitted(json);
    if (json->diagnostic_count == 0)
        return;
    qsort(json->diagnostics, (size_t)json->diagnostic_count, sizeof *json->diagnostics, by_place);
    const char *text = json->text;
    size_t at = bl_json_mark_size(text, json->size);
    int line = 1, column = 1;
    for (int i = 0; i < json->diagnostic_count; i++) {
        bl_diagnostic *diagnostic = &json->diagnostics[i];
        for (; at < diagnostic->offset && at < json->size; at++) {
            if (text[at] == '\n' || (text[at] == '\r' && (at + 1 == json->size || text[at + 1] != '\n'))) {
                line++;
                column = 1;
            } else {
                column += ((unsigned char)text[at] & 0xc0) != 0x80;
            }
        }
        diagnostic->line = line;
        diagnostic->column = column;
    }
}

const bl_diagnostic *bl_diagnostics_first(const bl_json *json, bl_severity severity) {
    for (int i = 0; i < json->diagnostic_count; i++)
        if (json->diagnostics[i].severity == severity)
            return &json->diagnostics[i];
    return NULL;
}

void bl_diagnostics_write(bl_buffer *out, const bl_json *json, const char *path) {
    for (int i = 0; i < json->diagnostic_count; i++) {
        const bl_diagnostic *diagnostic = &json->diagnostics[i];
        bl_write_object(out, NULL);
        bl_write_optional_text(out, "path", path);
        bl_write_text(out, "severity", bl_severity_name(diagnostic->severity));
        bl_write_text(out, "code", diagnostic->code);
        bl_write_text(out, "message", diagnostic->message);
        bl_write_text(out, "pointer", diagnostic->pointer);
        bl_write_integer(out, "line", diagnostic->line);
        bl_write_integer(out, "column", diagnostic->column);
        if (diagnostic->stops_game)
            bl_write_flag(out, "stopsGame", true);
        bl_write_object_end(out);
    }
}
