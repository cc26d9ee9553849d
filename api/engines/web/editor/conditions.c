/* The tokens of a condition, and the places of its faults. Places are in UTF-16 units, as JavaScript counts them. */
#include "animation/graphs/expression.h"
#include "data/documents/document.h"
#include "engines/web/editor/editor.h"
#include "json/patch.h"
#include "json/writer.h"

static int64_t count_units(const char *text, size_t size) {
    int64_t units = 0;
    for (const unsigned char *byte = (const unsigned char *)text; byte < (const unsigned char *)text + size; byte++)
        units += ((*byte & 0xc0) != 0x80) + (*byte >= 0xf0);
    return units;
}

/** Replies with a list of `{type, from, to}`. */
BL_FLAT int bl_page_tokens(bl_flat *flat, const char *condition) {
    static const char *const types[] = {
        [BL_TOKEN_NAME] = "name",     [BL_TOKEN_KEYWORD] = "keyword", [BL_TOKEN_FUNCTION] = "function",
        [BL_TOKEN_NUMBER] = "number", [BL_TOKEN_TEXT] = "number",     [BL_TOKEN_SIGN] = "sign"};
    bl_buffer *out = bl_flat_start_reply(flat);
    bl_write_array(out, NULL);
    int64_t units = 0;
    size_t end = 0;
    for (bl_span token = bl_expression_next_token(condition, 0); token.end > token.start;
         token = bl_expression_next_token(condition, end)) {
        bl_write_object(out, NULL);
        bl_write_text(out, "type", types[bl_expression_token_type(condition, token)]);
        bl_write_integer(out, "from", units += count_units(condition + end, token.start - end));
        bl_write_integer(out, "to", units += count_units(condition + token.start, token.end - token.start));
        bl_write_object_end(out);
        end = token.end;
    }
    bl_write_array_end(out);
    return bl_flat_end_reply(flat);
}

/** Replies with the words that the language keeps, with spaces between. */
BL_FLAT int bl_page_keywords(bl_flat *flat) {
    bl_buffer *out = bl_flat_start_reply(flat);
    for (const char *const *word = bl_expression_keywords; *word; word++)
        bl_buffer_print(out, "%s%s", out->size ? " " : "", *word);
    return bl_flat_end_reply(flat);
}

/** The token that starts at `offset` in the document, or the condition's end; for an offset at its quote, all of it. */
static bl_span find_fault(const bl_json *json, const bl_json_value *condition, size_t offset) {
    bl_span token = bl_expression_next_token(condition->text, 0);
    size_t first = token.start;
    bool is_whole = offset <= condition->start;
    while (token.end > token.start && (is_whole || bl_json_offset_in_string(json, condition, token.start) < offset))
        token = bl_expression_next_token(condition->text, token.end);
    return is_whole ? (bl_span){first, token.end} : token;
}

static void write_faults(bl_buffer *out, const bl_json *json, const char *pointer) {
    const bl_json_value *condition = bl_json_at(json->arena, json->root, pointer);
    for (const bl_diagnostic *each = json->diagnostics; each && each < json->diagnostics + json->diagnostic_count;
         each++) {
        if (!bl_text_equal(each->pointer, pointer))
            continue;
        bool is_text = bl_json_is(condition, BL_JSON_STRING);
        bl_span place = is_text ? find_fault(json, condition, each->offset) : (bl_span){0};
        bl_write_object(out, NULL);
        bl_write_text(out, "severity", bl_severity_name(each->severity));
        bl_write_text(out, "code", each->code);
        bl_write_text(out, "message", each->message);
        bl_write_text(out, "pointer", pointer);
        bl_write_integer(out, "line", each->line);
        bl_write_integer(out, "column", each->column);
        bl_write_integer(out, "from", is_text ? count_units(condition->text, place.start) : 0);
        bl_write_integer(out, "to", is_text ? count_units(condition->text, place.end) : 0);
        bl_write_object_end(out);
    }
}

/** Replies with the diagnostics of the condition at `pointer` in a graph's text, each with a `from` and a `to`. */
BL_FLAT int bl_page_check_condition(bl_flat *flat, const char *graph, size_t size, const char *pointer) {
    bl_document *document =
        bl_document_read(graph, size, &(bl_document_options){"", bl_kind_named("graphs"), BL_PAGE_LIMITS});
    if (!document)
        return bl_flat_lack_memory(flat);
    bl_buffer *out = bl_flat_start_reply(flat);
    bl_write_array(out, NULL);
    write_faults(out, &document->json, pointer);
    bl_write_array_end(out);
    bl_document_destroy(document);
    return bl_flat_end_reply(flat);
}
