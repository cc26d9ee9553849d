/* A text is walked twice: once for its syntax, and once to run it. */
#include <backlot/script.h>

#include "base/error.h"
#include "base/table.h"
#include "base/text.h"
#include "kinds/weapons/equipment.h"

#include <stdio.h>
#include <string.h>

enum { MOST_VARIABLES = 1024 };

typedef struct word {
    char text[256];
    size_t size;
} word;

typedef struct variable {
    word name, value;
} variable;

struct bl_script {
    bl_script_options options;
    bl_table variables;
};

typedef struct walk {
    bl_script *script; /**< NULL while only the syntax is checked. */
    const char *text, *at;
    bl_script_result result;
} walk;

BL_PRINTF(3, 4)
static bool fail(walk *w, const char *place, const char *format, ...) {
    const char *line = w->text;
    w->result.line = 1;
    for (const char *at = w->text; at < place; at++) {
        w->result.line += *at == '\n';
        line = *at == '\n' ? at + 1 : line;
    }
    w->result.column = 1 + (int)bl_utf8_count(line, (size_t)(place - line));
    va_list arguments;
    va_start(arguments, format);
    bl_error_set_list(&w->result.error, BL_STATUS_INVALID, format, arguments);
    va_end(arguments);
    return false;
}

static void skip_space(walk *w) {
    w->at += strspn(w->at, " \t\r");
    if (w->at[0] == '/' && w->at[1] == '/')
        w->at += strcspn(w->at, "\n");
}

static bool take(walk *w, char mark) {
    skip_space(w);
    bool is_there = *w->at == mark;
    w->at += is_there;
    return is_there;
}

static bool append(walk *w, word *out, const char *bytes, size_t size) {
    if (size >= sizeof out->text - out->size)
        return fail(w, w->at, "This is longer than %d bytes.", (int)sizeof out->text - 1);
    memcpy(out->text + out->size, bytes, size);
    out->text[out->size += size] = '\0';
    return true;
}

static size_t name_size(const char *text) {
    size_t size = 0;
    for (char c; (c = text[size]) != '\0'; size++)
        if (!bl_is_digit(c) && !((c | 32) >= 'a' && (c | 32) <= 'z') && !(c & 128) && !strchr("_-:#", c))
            break;
    return size;
}

static bool read_name(walk *w, word *out, const char *wanted) {
    skip_space(w);
    size_t size = name_size(w->at);
    if (!size)
        return fail(w, w->at, "Write %s here.", wanted);
    bool fits = append(w, out, w->at, size);
    w->at += size;
    return fits;
}

static bool take_keyword(walk *w, const char *keyword) {
    skip_space(w);
    size_t size = name_size(w->at);
    bool is_there = size == strlen(keyword) && (*w->at | 32) == *keyword && !memcmp(w->at + 1, keyword + 1, size - 1);
    w->at += is_there ? size : 0;
    return is_there;
}

/** Reads what follows an opening quote. */
static bool read_quoted(walk *w, word *out) {
    for (const char *start = w->at - 1; *w->at != '"'; w->at++) {
        if (!*w->at || *w->at == '\n')
            return fail(w, start, "This text has no closing quote.");
        w->at += *w->at == '\\' && (w->at[1] == '"' || w->at[1] == '\\');
        if (!append(w, out, w->at, 1))
            return false;
    }
    w->at++;
    return true;
}

static bool read_variable(walk *w, word *out) {
    const char *start = w->at;
    word name = {0};
    if (take_keyword(w, "empty"))
        return fail(w, start, "Only a weapon can be empty, as in player.weapon = empty.");
    if (!read_name(w, &name, "text in double quotes or a variable"))
        return false;
    const char *value = w->script ? bl_script_variable(w->script, name.text) : "";
    return value ? append(w, out, value, strlen(value))
                 : fail(w, start, "No variable is called %.80s. Set it first, or write \"%.80s\" in quotes.", name.text,
                        name.text);
}

static bool read_end(walk *w) {
    skip_space(w);
    return !*w->at || *w->at == '\n' || *w->at == ';' || fail(w, w->at, "The statement should end here.");
}

static bool read_value(walk *w, word *out) {
    do {
        if (!(take(w, '"') ? read_quoted(w, out) : read_variable(w, out)))
            return false;
    } while (take(w, '+'));
    return read_end(w);
}

static bool set_variable(walk *w, const char *start, const word *name, const word *value) {
    bl_script *script = w->script;
    variable *known = bl_table_get(&script->variables, name->text);
    if (known) {
        known->value = *value;
        return true;
    }
    if (script->variables.count == MOST_VARIABLES)
        return fail(w, start, "There are %d variables already. Use one of them.", MOST_VARIABLES);
    variable *added = bl_allocate(&script->options.allocator, 1, sizeof *added);
    if (added)
        *added = (variable){*name, *value};
    if (added && bl_table_put(&script->variables, added->name.text, added))
        return true;
    bl_free(&script->options.allocator, added);
    fail(w, start, "There is not enough memory.");
    w->result.error.status = BL_STATUS_NO_MEMORY;
    return false;
}

static bool walk_weapon_statement(walk *w, const char *start, const char *character) {
    if (!take(w, '.') || !take_keyword(w, "weapon"))
        return fail(w, w->at, "Write NAME.weapon = VALUE, NAME.weapon.posture = VALUE or NAME = VALUE.");
    bool is_posture = take(w, '.');
    if (is_posture && !take_keyword(w, "posture"))
        return fail(w, w->at, "Only \"posture\" can follow \"weapon.\".");
    if (!take(w, '='))
        return fail(w, w->at, "Write \"=\" here.");
    word value = {0};
    bool is_empty = !is_posture && take_keyword(w, "empty");
    if (!(is_empty ? read_end(w) : read_value(w, &value)))
        return false;
    if (!w->script)
        return true;
    bl_equipment *equipment = w->script->options.find(w->script->options.context, character);
    if (!equipment)
        return fail(w, start, "No character is called \"%.80s\".", character);
    if (is_empty)
        bl_equipment_unequip(equipment, BL_SLOT_RIGHT_HAND);
    bl_refusal why;
    return is_empty ||
           bl_equipment_change(equipment, BL_SLOT_RIGHT_HAND, is_posture ? NULL : value.text,
                               is_posture ? value.text : NULL, &why) ||
           fail(w, start, "%s", why.text);
}

static bool walk_statement(walk *w) {
    const char *start = w->at;
    word name = {0}, value = {0};
    bool is_quoted = take(w, '"');
    if (!(is_quoted ? read_quoted(w, &name) : read_name(w, &name, "the name of a character or a variable")))
        return false;
    if (is_quoted || !take(w, '='))
        return walk_weapon_statement(w, start, name.text);
    if (strcmp(name.text, "empty") == 0 || strcmp(name.text, "Empty") == 0)
        return fail(w, start, "A variable can't be called %s.", name.text);
    return read_value(w, &value) && (!w->script || set_variable(w, start, &name, &value));
}

static bl_script_result walk_text(bl_script *script, const char *text) {
    walk w = {script, text, text};
    for (;; w.result.statements++) {
        while (take(&w, '\n') || take(&w, ';'))
            continue;
        w.result.is_done = !*w.at;
        if (w.result.is_done || !walk_statement(&w))
            return w.result;
    }
}

bl_script_result bl_script_check(const char *text) {
    bl_script_result result = walk_text(NULL, text);
    result.statements = result.is_done ? result.statements : 0;
    return result;
}

bl_script_result bl_script_run(bl_script *script, const char *text) {
    bl_script_result checked = bl_script_check(text);
    return checked.is_done ? walk_text(script, text) : checked;
}

const char *bl_script_variable(const bl_script *script, const char *name) {
    const variable *known = bl_table_get(&script->variables, name);
    return known ? known->value.text : NULL;
}

bl_script *bl_script_create(const bl_script_options *options) {
    bl_script *script = bl_allocate(&options->allocator, 1, sizeof *script);
    if (script)
        *script = (bl_script){*options, {.allocator = options->allocator}};
    return script;
}

void bl_script_destroy(bl_script *script) {
    if (!script)
        return;
    bl_allocator allocator = script->options.allocator;
    variable *each;
    for (size_t cursor = 0; (each = bl_table_next(&script->variables, &cursor)) != NULL;)
        bl_free(&allocator, each);
    bl_table_free(&script->variables);
    bl_free(&allocator, script);
}
