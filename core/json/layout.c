/* Prints an edited document: the user's text where there is any, and new values laid out like their neighbours. */
#include "json/edit.h"
#include "json/gaps.h"
#include "json/writer.h"

#include <string.h>

#define SPAN(literal) ((bl_span){literal, sizeof(literal) - 1})

typedef struct printer {
    bl_buffer *out;
    const bl_json *document;
    const char *text; /**< The document's. */
    size_t nesting;
    bool too_deep;
    bl_span line_end;
    bl_span indent; /**< One level. */
    bl_span colon;
    bl_span gap; /**< After a comma within a line. */
} printer;

static void add(printer *p, bl_span text) {
    if (text.size)
        bl_buffer_append(p->out, text.start, text.size);
}

static bl_span between(const char *text, size_t start, size_t end) {
    return (bl_span){text + start, end - start};
}

static bl_span lead_of(const printer *p, const bl_json_value *item) {
    return bl_gap_before(p->document, item).space;
}

/** The colon after a member's key, with the space on both sides. */
static bl_span colon_of(const printer *p, const bl_json_value *member) {
    size_t start = member->start;
    while (bl_is_space(p->text[start - 1]))
        start--;
    if (p->text[--start] != ':')
        return p->colon;
    while (bl_is_space(p->text[start - 1]))
        start--;
    return between(p->text, start, member->start);
}

static bl_span text_of(const bl_json *origin, const bl_json_value *value) {
    return between(origin->text, value->start, value->end);
}

/** Where the spaces and tabs that start the line being printed are, as offsets because the buffer may move. */
typedef struct margin {
    size_t start, size;
} margin;

static margin current_margin(const printer *p) {
    const char *bytes = bl_buffer_text(p->out);
    size_t start = p->out->size;
    while (start && bytes[start - 1] != '\n' && bytes[start - 1] != '\r')
        start--;
    return (margin){start, strspn(bytes + start, " \t")};
}

static void new_line(printer *p, margin at, bool deeper) {
    add(p, p->line_end);
    char *room = bl_buffer_extend(p->out, at.size);
    if (room)
        memcpy(room, p->out->bytes + at.start, at.size);
    if (deeper)
        add(p, p->indent);
}

static void print_key(printer *p, const char *key, bl_span colon) {
    if (key) {
        bl_write_quoted(p->out, key, strlen(key));
        add(p, colon);
    }
}

/** Walks the items of a container whether or not it was opened. Start with `item->value` NULL. */
static bool next_item(const bl_edit *container, bl_edit *item) {
    if (container->is_open) {
        const bl_edit *next = item->value ? item->next : container->first;
        if (next)
            *item = *next;
        return next != NULL;
    }
    const bl_json_value *value = item->value ? item->value->next : container->value->first;
    *item = (bl_edit){.value = value, .origin = container->origin, .key = value ? value->key : NULL};
    return value != NULL;
}

static bool holds_only_scalars(const bl_edit *container) {
    for (bl_edit item = {0}; next_item(container, &item);)
        if (bl_json_is(item.value, BL_JSON_OBJECT | BL_JSON_ARRAY))
            return false;
    return true;
}

/** The gaps around an item where it was written, whose comments go wherever it does. Empty when there can be none. */
static void find_gaps(const printer *p, const bl_edit *item, bl_gap *before, bl_gap *after) {
    const bl_json *json = item->original ? p->document : item->origin;
    const bl_json_value *value = item->original ? item->original : item->value;
    bool has_gaps = item->original || (json->is_relaxed && value->parent);
    *before = has_gaps ? bl_gap_before(json, value) : (bl_gap){0};
    *after = has_gaps ? bl_gap_after(json, value) : (bl_gap){0};
}

static bool may_have_comments(const bl_edit *edit) {
    bl_span text = text_of(edit->origin, edit->value);
    for (size_t i = 0; edit->origin->is_relaxed && i + 1 < text.size; i++)
        if (text.start[i] == '/' && (text.start[i + 1] == '/' || text.start[i + 1] == '*'))
            return true;
    return false;
}

/** Prints each comment of `remarks` on a new line, a level deeper than `at`. */
static void print_remarks(printer *p, bl_span remarks, margin at) {
    for (size_t i = 0; i < remarks.size; i++) {
        size_t size = bl_comment_size(remarks.start + i, remarks.size - i);
        if (size) {
            new_line(p, at, true);
            add(p, (bl_span){remarks.start + i, size});
            i += size - 1;
        }
    }
}

static void print_value(printer *p, const bl_edit *edit, bool on_one_line, size_t depth);

static void print_new_container(printer *p, const bl_edit *edit, bool on_one_line, size_t depth) {
    bool is_object = bl_json_is(edit->value, BL_JSON_OBJECT), any = false, has_comments = may_have_comments(edit);
    on_one_line = !has_comments && (on_one_line || (!is_object && holds_only_scalars(edit)));
    margin at = on_one_line ? (margin){0, 0} : current_margin(p);
    bl_gap before = {0}, after = has_comments ? bl_gap_opening(edit->origin, edit->value) : before;
    bl_buffer_add_byte(p->out, is_object ? '{' : '[');
    for (bl_edit item = {0}; !p->out->failed && next_item(edit, &item); any = true) {
        if (any)
            bl_buffer_add_byte(p->out, ',');
        add(p, after.note);
        if (has_comments)
            find_gaps(p, &item, &before, &after);
        print_remarks(p, before.remarks, at);
        if (!on_one_line)
            new_line(p, at, true);
        else if (any)
            add(p, p->gap);
        print_key(p, item.key, p->colon);
        print_value(p, &item, on_one_line, depth + 1);
    }
    add(p, after.note);
    if (has_comments)
        print_remarks(p, bl_gap_closing(edit->origin, edit->value).remarks, at);
    if ((any || has_comments) && !on_one_line)
        new_line(p, at, false);
    bl_buffer_add_byte(p->out, is_object ? '}' : ']');
}

/** The space before an item that is not the first. `neighbour` is the item that it came from, or the nearest one before
 * it. */
static bl_span lead_like(const printer *p, const bl_json_value *container, const bl_json_value *neighbour) {
    if (neighbour != container->first)
        return lead_of(p, neighbour);
    if (neighbour && neighbour->next)
        return lead_of(p, neighbour->next);
    return neighbour && bl_span_has_line_end(lead_of(p, neighbour)) ? lead_of(p, neighbour) : p->gap;
}

/**
 * Prints what lies between a value or an opening bracket, which had the gap `after`, and what comes next. `comma` is
 * empty when none is needed.
 */
static void print_gap(printer *p, bl_gap after, bl_span comma, bl_span space, bl_span remarks) {
    bool has_comment = after.trail.size && memchr(after.trail.start, '/', after.trail.size);
    if (comma.size || has_comment)
        add(p, after.trail);
    add(p, comma);
    add(p, after.note);
    if (after.note.size && !bl_span_has_line_end(space))
        add(p, p->line_end);
    add(p, space);
    add(p, remarks);
}

/** A syntax that takes a line end for a comma gets none where its author wrote none. */
static bl_span comma_for(const printer *p, const bl_json_value *neighbour, bl_span space) {
    const bl_json_value *model = neighbour->next ? neighbour : neighbour->previous;
    bl_span comma = model->next ? bl_gap_after(p->document, model).comma : SPAN(",");
    return comma.size || bl_span_has_line_end(space) ? comma : SPAN(",");
}

static void print_changed_container(printer *p, const bl_edit *edit, size_t depth) {
    const bl_json_value *container = edit->value, *neighbour = container->first;
    bool container_on_one_line = !bl_span_has_line_end(text_of(edit->origin, container));
    bl_buffer_add_byte(p->out, p->text[container->start]);
    const bl_json_value *judged = NULL;
    bool on_one_line = container_on_one_line;
    bl_gap before, after = bl_gap_opening(p->document, container), closing = bl_gap_closing(p->document, container);
    for (const bl_edit *item = edit->first; item && !p->out->failed; item = item->next) {
        const bl_json_value *last = neighbour;
        neighbour = item->original ? item->original : neighbour;
        bl_span space = item == edit->first ? lead_of(p, container->first) : lead_like(p, container, neighbour);
        bl_gap previous = after;
        find_gaps(p, item, &before, &after);
        print_gap(p, previous, item == edit->first ? SPAN("") : comma_for(p, last, space), space, before.remarks);
        if (item->original)
            add(p, between(p->text, item->original->key_start, item->original->start));
        else if (item->key)
            print_key(p, item->key, colon_of(p, neighbour));
        if (!item->in_place && !container_on_one_line && judged != neighbour) {
            judged = neighbour;
            on_one_line = bl_json_is(neighbour, BL_JSON_OBJECT) && neighbour->first &&
                          !bl_span_has_line_end(text_of(edit->origin, neighbour));
        }
        print_value(p, item, on_one_line, depth + 1);
    }
    if (edit->first || after.note.size || closing.remarks.size)
        print_gap(p, after, edit->first ? closing.comma : SPAN(""), closing.space, closing.remarks);
    bl_buffer_add_byte(p->out, p->text[container->end - 1]);
}

static void print_value(printer *p, const bl_edit *edit, bool on_one_line, size_t depth) {
    bool is_container = bl_json_is(edit->value, BL_JSON_OBJECT | BL_JSON_ARRAY);
    bool untouched = !edit->is_open || (!edit->first && !edit->value->first);
    if (!is_container || (edit->in_place && untouched))
        add(p, text_of(edit->origin, edit->value));
    else if (depth >= p->nesting)
        p->too_deep = true;
    else if (edit->in_place && edit->value->first)
        print_changed_container(p, edit, depth);
    else
        print_new_container(p, edit, on_one_line, depth);
}

static printer plain_printer(bl_buffer *out, const bl_json *json, size_t nesting) {
    return (printer){out, json, json->text, nesting, false, SPAN("\n"), SPAN("  "), SPAN(": "), SPAN(" ")};
}

/** Takes the line end, the indentation and the spacing from the start of the document. */
static void learn_style(printer *p, const bl_json *document) {
    const char *newline = memchr(document->text, '\n', document->size);
    if (newline ? newline > document->text && newline[-1] == '\r'
                : bl_span_has_line_end((bl_span){p->text, document->size}))
        p->line_end = newline ? SPAN("\r\n") : SPAN("\r");
    const bl_json_value *first = document->root->first;
    if (!first)
        return;
    bl_span lead = lead_of(p, first);
    if (bl_span_has_line_end(lead)) {
        p->indent = (bl_span){lead.start + lead.size, 0};
        for (; p->indent.start[-1] != '\n' && p->indent.start[-1] != '\r'; p->indent.start--)
            p->indent.size++;
    }
    if (first->key && !bl_span_has_line_end(colon_of(p, first)))
        p->colon = colon_of(p, first);
    if (p->colon.size == 1)
        p->gap = SPAN("");
}

bool bl_editor_print(const bl_editor *editor, bl_buffer *out) {
    const bl_json *document = editor->document;
    const bl_json_value *root = document->root;
    printer p = plain_printer(out, document, editor->nesting);
    learn_style(&p, document);
    add(&p, between(p.text, 0, root->start));
    print_value(&p, editor->root, false, 0);
    add(&p, between(p.text, root->end, document->size));
    return !p.too_deep;
}

void bl_json_print_indented(const bl_json *json, bl_buffer *out) {
    printer p = plain_printer(out, json, SIZE_MAX);
    print_value(&p, &(bl_edit){.value = json->root, .origin = json}, false, 0);
    add(&p, p.line_end);
}
