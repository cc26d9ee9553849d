/* Prints an edited document: the user's text where there is any, and new values laid out like their neighbours. */
#include "json/edit.h"
#include "json/writer.h"

#include <string.h>

typedef struct span {
    const char *start;
    size_t size;
} span;

#define SPAN(literal) ((span){literal, sizeof(literal) - 1})

typedef struct printer {
    bl_buffer *out;
    const char *text; /**< The document's. */
    size_t nesting;
    bool too_deep;
    span line_end;
    span indent; /**< One level. */
    span colon;
    span gap; /**< After a comma within a line. */
} printer;

static void add(printer *p, span text) {
    bl_buffer_append(p->out, text.start, text.size);
}

static span between(const char *text, size_t start, size_t end) {
    return (span){text + start, end - start};
}

static bool has_line_end(span text) {
    return memchr(text.start, '\n', text.size) || memchr(text.start, '\r', text.size);
}

static span space_before(const printer *p, size_t offset) {
    size_t start = offset;
    while (start && bl_is_space(p->text[start - 1]))
        start--;
    return between(p->text, start, offset);
}

static span lead_of(const printer *p, const bl_json_value *item) {
    return space_before(p, item->key_start);
}

/** The space between an item and the comma after it. */
static span trail_of(const printer *p, const bl_json_value *item) {
    size_t start = item->end, end = start;
    while (item->next && bl_is_space(p->text[end]))
        end++;
    return between(p->text, start, end);
}

static span colon_of(const printer *p, const bl_json_value *member) {
    size_t start = member->start, key_end = start;
    while (p->text[key_end - 1] != '"')
        key_end--;
    return between(p->text, key_end, start);
}

static span text_of(const bl_json *origin, const bl_json_value *value) {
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

static void print_key(printer *p, const char *key, span colon) {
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

static void print_value(printer *p, const bl_edit *edit, bool on_one_line, size_t depth);

static void print_new_container(printer *p, const bl_edit *edit, bool on_one_line, size_t depth) {
    bool is_object = bl_json_is(edit->value, BL_JSON_OBJECT), any = false;
    on_one_line |= !is_object && holds_only_scalars(edit);
    margin at = on_one_line ? (margin){0, 0} : current_margin(p);
    bl_buffer_add_byte(p->out, is_object ? '{' : '[');
    for (bl_edit item = {0}; !p->out->failed && next_item(edit, &item); any = true) {
        if (any)
            bl_buffer_add_byte(p->out, ',');
        if (!on_one_line)
            new_line(p, at, true);
        else if (any)
            add(p, p->gap);
        print_key(p, item.key, p->colon);
        print_value(p, &item, on_one_line, depth + 1);
    }
    if (any && !on_one_line)
        new_line(p, at, false);
    bl_buffer_add_byte(p->out, is_object ? '}' : ']');
}

/** The space before an item that is not the first. `neighbour` is the item that it came from, or the nearest one before
 * it. */
static span lead_like(const printer *p, const bl_json_value *container, const bl_json_value *neighbour) {
    if (neighbour != container->first)
        return lead_of(p, neighbour);
    if (neighbour->next)
        return lead_of(p, neighbour->next);
    return has_line_end(lead_of(p, neighbour)) ? lead_of(p, neighbour) : p->gap;
}

static void print_changed_container(printer *p, const bl_edit *edit, size_t depth) {
    const bl_json_value *container = edit->value, *neighbour = container->first;
    bool container_on_one_line = !has_line_end(text_of(edit->origin, container));
    bl_buffer_add_byte(p->out, p->text[container->start]);
    const bl_json_value *judged = NULL;
    bool on_one_line = container_on_one_line;
    for (const bl_edit *item = edit->first; item && !p->out->failed; item = item->next) {
        neighbour = item->original ? item->original : neighbour;
        add(p, item == edit->first ? lead_of(p, container->first) : lead_like(p, container, neighbour));
        if (item->original)
            add(p, between(p->text, item->original->key_start, item->original->start));
        else if (item->key)
            print_key(p, item->key, colon_of(p, neighbour));
        if (!item->in_place && !container_on_one_line && judged != neighbour) {
            judged = neighbour;
            on_one_line = bl_json_is(neighbour, BL_JSON_OBJECT) && neighbour->first &&
                          !has_line_end(text_of(edit->origin, neighbour));
        }
        print_value(p, item, on_one_line, depth + 1);
        if (item->next) {
            add(p, item->original ? trail_of(p, item->original) : SPAN(""));
            bl_buffer_add_byte(p->out, ',');
        }
    }
    if (edit->first)
        add(p, space_before(p, container->end - 1));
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
    return (printer){out, json->text, nesting, false, SPAN("\n"), SPAN("  "), SPAN(": "), SPAN(" ")};
}

/** Takes the line end, the indentation and the spacing from the start of the document. */
static void learn_style(printer *p, const bl_json *document) {
    const char *newline = memchr(document->text, '\n', document->size);
    if (newline ? newline > document->text && newline[-1] == '\r' : has_line_end((span){p->text, document->size}))
        p->line_end = newline ? SPAN("\r\n") : SPAN("\r");
    const bl_json_value *first = document->root->first;
    if (!first)
        return;
    span lead = lead_of(p, first);
    if (has_line_end(lead)) {
        p->indent = (span){lead.start + lead.size, 0};
        for (; p->indent.start[-1] != '\n' && p->indent.start[-1] != '\r'; p->indent.start--)
            p->indent.size++;
    }
    if (first->key && !has_line_end(colon_of(p, first)))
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
