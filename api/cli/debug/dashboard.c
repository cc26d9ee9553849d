#include "cli/debug/dashboard.h"

#include "hosts/platform.h"

#include <string.h>

enum { HEAD_ROWS = 3, NUMBER_WIDTH = 6, VALUE_WIDTH = 11, NOTE_WIDTH = 18, WIDEST_STATES = 100, WIDEST_INPUTS = 44 };

/** Arrows come as an escape, a bracket and one of the letters A to D. */
static const struct {
    const char *keys, *arrows, *help;
    bl_debug_action action;
} keys[] = {
    {"n\t", "BC", "next", BL_ACTION_NEXT}, {"p", "AD", "previous", BL_ACTION_PREVIOUS},
    {" ", "", "pause", BL_ACTION_PAUSE},   {".", "", "step", BL_ACTION_STEP},
    {"w", "", "why", BL_ACTION_WHY},       {":", "", "command", BL_ACTION_COMMAND},
    {"q", "", "quit", BL_ACTION_QUIT},
};

/** Rows that are filled from the top. `wanted` also counts those that didn't fit. */
typedef struct pane {
    bl_screen *screen;
    int row, column, width, height;
    int wanted;
} pane;

bool bl_dashboard_open(bl_dashboard *dashboard) {
    *dashboard = (bl_dashboard){0};
    return bl_screen_open(&dashboard->screen);
}

void bl_dashboard_close(bl_dashboard *dashboard) {
    bl_screen_close(&dashboard->screen);
    bl_buffer_free(&dashboard->prompt);
    for (int i = 0; i < BL_DASHBOARD_LINES; i++)
        bl_buffer_free(&dashboard->lines[i].text);
}

void bl_dashboard_add_line(void *context, bl_log_tone tone, const char *line) {
    bl_dashboard *dashboard = context;
    if (tone == BL_LOG_VALUE)
        return;
    int index = dashboard->newest_line = (dashboard->newest_line + 1) % BL_DASHBOARD_LINES;
    dashboard->line_count += dashboard->line_count < BL_DASHBOARD_LINES;
    dashboard->lines[index].tone = tone;
    bl_buffer_clear(&dashboard->lines[index].text);
    bl_buffer_add(&dashboard->lines[index].text, line);
}

/** Returns true when the key enters the command. A backspace in an empty one gives up. */
static bool type(bl_dashboard *dashboard, int key) {
    bl_buffer *prompt = &dashboard->prompt;
    bool is_enter = key == '\n' || key == '\r', is_backspace = key == 0x7f || key == '\b';
    dashboard->is_typing = !is_enter && !(is_backspace && !prompt->size);
    size_t size = prompt->size;
    while (is_backspace && size > 0 && (prompt->bytes[--size] & 0xc0) == 0x80)
        continue;
    if (is_backspace)
        bl_buffer_cut(prompt, size);
    else if (key >= ' ')
        bl_buffer_add_byte(prompt, (char)key);
    return is_enter;
}

static bl_debug_action action_of(int key, bool is_arrow) {
    for (int i = 0; i < BL_COUNT(keys); i++)
        if (strchr(is_arrow ? keys[i].arrows : keys[i].keys, key))
            return keys[i].action;
    return BL_ACTION_NONE;
}

/** Delete is "ESC [ 3 ~", and F1 "ESC O P". Such a key ends with its first byte from "@" on. */
static bl_escape escape_after(bl_escape escape, int byte) {
    if (byte == 0x1b)
        return BL_ESCAPE_BEGUN;
    bool is_open = escape == BL_ESCAPE_BEGUN ? byte == '[' || byte == 'O' : escape == BL_ESCAPE_OPEN && byte < '@';
    return is_open ? BL_ESCAPE_OPEN : BL_ESCAPE_NONE;
}

bl_debug_action bl_dashboard_action(bl_dashboard *dashboard) {
    for (int key; (key = bl_terminal_key()) > 0;) {
        bool is_arrow = dashboard->escape == BL_ESCAPE_OPEN;
        dashboard->escape = escape_after(dashboard->escape, key);
        if (dashboard->escape != BL_ESCAPE_NONE)
            continue;
        if (dashboard->is_typing) {
            if (!is_arrow && type(dashboard, key))
                return BL_ACTION_COMMAND;
        } else if (action_of(key, is_arrow) == BL_ACTION_COMMAND) {
            dashboard->is_typing = true;
            bl_buffer_clear(&dashboard->prompt);
        } else if (action_of(key, is_arrow) != BL_ACTION_NONE) {
            return action_of(key, is_arrow);
        }
    }
    return BL_ACTION_NONE;
}

static int smaller(int a, int b) {
    return a < b ? a : b;
}

/** Draws the heading, and returns the rows beneath it. */
static pane open_pane(bl_screen *screen, bl_span top, int height, const char *heading) {
    if (height > 0) {
        int used = bl_screen_print(screen, top, BL_STYLE_STRONG, "%s ", heading);
        bl_screen_fill(screen, (bl_span){top.row, top.column + used, top.width - used}, BL_STYLE_FAINT, "─");
    }
    return (pane){screen, top.row + 1, top.column, top.width, height - 1};
}

/** Once the pane is full, a row that is off the screen. */
static bl_span next_row(pane *p) {
    int index = p->wanted++;
    return (bl_span){index < p->height ? p->row + index : -1, p->column, p->width};
}

static void close_pane(const pane *p) {
    char note[32];
    int width = snprintf(note, sizeof note, " %d more below", p->wanted - p->height);
    if (p->height >= 0 && p->wanted > p->height)
        bl_screen_print(p->screen, (bl_span){p->row - 1, p->column + p->width - width, width}, BL_STYLE_STRONG, "%s",
                        note);
}

/** Splits off the last `width` columns of a span. */
static bl_span take_right(bl_span *span, int width) {
    width = smaller(width, span->width);
    span->width -= width;
    return (bl_span){span->row, span->column + span->width, width};
}

static void draw_part(pane *p, const bl_frame_part *part, bool is_clip) {
    bl_span name = next_row(p), phase = take_right(&name, NUMBER_WIDTH), weight = take_right(&name, NUMBER_WIDTH);
    bl_span bar = take_right(&name, name.width * 2 / 5);
    int indent = is_clip ? 2 : 0;
    name = (bl_span){name.row, name.column + indent, name.width - indent - 1};
    bl_style style = is_clip ? BL_STYLE_FAINT : BL_STYLE_PLAIN;
    bl_screen_print_tail(p->screen, name, style, is_clip ? part->name : part->path);
    bl_screen_bar(p->screen, bar, is_clip ? BL_STYLE_FAINT : BL_STYLE_GOOD, part->weight);
    bl_screen_print(p->screen, weight, style, "%*.2f", NUMBER_WIDTH, part->weight);
    if (!is_clip)
        bl_screen_print(p->screen, phase, BL_STYLE_FAINT, "%*.0f%%", NUMBER_WIDTH - 1, part->phase * 100);
}

/** Clips are left out before any state is. */
static void draw_states(pane p, const bl_message *frame) {
    int spare_rows = p.height - frame->active_count;
    for (int i = 0; i < frame->active_count; i++) {
        const bl_frame_part *node = &frame->active[i];
        draw_part(&p, node, false);
        if (node->clip_count > spare_rows)
            continue;
        spare_rows -= node->clip_count;
        for (int k = 0; k < node->clip_count; k++)
            draw_part(&p, &node->clips[k], true);
    }
    close_pane(&p);
}

static void draw_inputs(pane p, const bl_message *frame) {
    bl_buffer text = {0};
    BL_JSON_EACH (input, frame->inputs) {
        bl_span name = next_row(&p), value = take_right(&name, VALUE_WIDTH);
        name.width--;
        bl_buffer_clear(&text);
        bl_debug_write_input(frame, input, &text);
        bl_screen_print(p.screen, name, BL_STYLE_PLAIN, "%s", input->key);
        bl_style style = bl_json_is(input, BL_JSON_TRUE)    ? BL_STYLE_GOOD
                         : bl_json_is(input, BL_JSON_FALSE) ? BL_STYLE_FAINT
                                                            : BL_STYLE_PLAIN;
        bl_screen_print(p.screen, value, style, "%*s", value.width, bl_buffer_text(&text));
    }
    bl_buffer_free(&text);
    close_pane(&p);
}

static void draw_weapons(pane p, const bl_debug_instance *instance) {
    bl_buffer text = {0};
    for (const bl_debug_weapon *weapon = instance->weapons; weapon; weapon = weapon->next) {
        bl_buffer_clear(&text);
        bl_debug_write_weapon(weapon, &text);
        bl_screen_print(p.screen, next_row(&p), BL_STYLE_PLAIN, "%s", bl_buffer_text(&text));
    }
    bl_buffer_free(&text);
    if (!instance->weapons)
        bl_screen_print(p.screen, next_row(&p), BL_STYLE_FAINT, "none");
    close_pane(&p);
}

static void draw_log(pane p, const bl_dashboard *dashboard) {
    static const bl_style styles[] = {[BL_LOG_NOTABLE] = BL_STYLE_NOTABLE, [BL_LOG_FAULT] = BL_STYLE_FAULT};
    for (int age = smaller(p.height, dashboard->line_count) - 1; age >= 0; age--) {
        int index = (dashboard->newest_line - age + BL_DASHBOARD_LINES) % BL_DASHBOARD_LINES;
        bl_screen_print(p.screen, next_row(&p), styles[dashboard->lines[index].tone], "%s",
                        bl_buffer_text(&dashboard->lines[index].text));
    }
}

static bl_span whole_row(const bl_screen *screen, int row) {
    return (bl_span){row, 1, screen->columns - 2};
}

/** Prints at the start of a span, and leaves the rest of it. */
static void advance(bl_span *span, int used) {
    span->column += used;
    span->width -= used;
}

static void draw_title(bl_screen *screen, const bl_debug_model *model) {
    const bl_debug_instance *instance = model->watched;
    bl_span title = whole_row(screen, 0), note = take_right(&title, NOTE_WIDTH);
    bl_screen_fill(screen, (bl_span){0, 0, screen->columns}, BL_STYLE_TITLE, " ");
    advance(&title, bl_screen_print(screen, title, BL_STYLE_TITLE, "Backlot  %s", model->project));
    if (!instance)
        return;
    advance(&title, bl_screen_print(screen, title, BL_STYLE_TITLE, " › %s › %s", instance->game->name, instance->name));
    if (instance->label && strcmp(instance->label, instance->name) != 0)
        bl_screen_print(screen, title, BL_STYLE_TITLE, " (%s)", instance->label);
    char text[32];
    int place, count = bl_debug_count(model, &place);
    snprintf(text, sizeof text, "%d of %d", place, count);
    bl_screen_print(screen, note, BL_STYLE_TITLE, "%*s", note.width, text);
}

static void draw_status(bl_screen *screen, const bl_debug_model *model) {
    const bl_debug_game *game = model->watched->game;
    bl_span status = whole_row(screen, 1);
    if (game->applied >= 0) {
        char text[64];
        bool is_behind = game->applied < model->seq;
        int size = is_behind ? snprintf(text, sizeof text, " runs revision %.15g of %.15g", game->applied, model->seq)
                             : snprintf(text, sizeof text, " runs revision %.15g", game->applied);
        bl_screen_print(screen, take_right(&status, size), is_behind ? BL_STYLE_NOTABLE : BL_STYLE_GOOD, "%s", text);
    }
    advance(&status, bl_screen_print(screen, status, BL_STYLE_PLAIN, "graph %s", model->watched->graph));
    if (model->has_frame)
        bl_screen_print(screen, status, BL_STYLE_PLAIN, "   step %.0f   %.2f s", model->frame.step, model->frame.time);
    else
        bl_screen_print(screen, status, BL_STYLE_FAINT, "   no frame yet");
    if (game->reason)
        bl_screen_print(screen, whole_row(screen, 2), BL_STYLE_FAULT, "Rejected revision %.0f: %s", game->rejected,
                        game->reason);
    else if (model->watched->controls)
        bl_screen_print(screen, whole_row(screen, 2), BL_STYLE_NOTABLE, "%s", model->watched->controls);
}

/** The panes depend on the screen's size alone, so that nothing jumps as states come and go. Returns the next row. */
static int draw_instance(bl_screen *screen, const bl_debug_model *model) {
    int room = screen->rows - HEAD_ROWS - 1, height = room * 9 / 20, weapon_height = room < 30 ? 3 : 5;
    bl_span states = whole_row(screen, HEAD_ROWS);
    states.width = smaller(states.width, WIDEST_STATES + WIDEST_INPUTS);
    bl_span inputs = take_right(&states, smaller(states.width / 3, WIDEST_INPUTS));
    states.width -= 3;
    draw_status(screen, model);
    draw_states(open_pane(screen, states, height, "States, weight and phase"), &model->frame);
    draw_inputs(open_pane(screen, inputs, height, "Inputs"), &model->frame);
    draw_weapons(open_pane(screen, whole_row(screen, HEAD_ROWS + height), weapon_height, "Weapons"), model->watched);
    return HEAD_ROWS + height + weapon_height;
}

static int draw_wait(bl_screen *screen, const bl_debug_model *model) {
    bl_buffer awaited = {0};
    bl_debug_write_awaited(model, &awaited);
    bl_screen_print(screen, whole_row(screen, 2), BL_STYLE_NOTABLE, "Waiting for %s.",
                    model->is_connected ? bl_buffer_text(&awaited) : "the server");
    bl_buffer_free(&awaited);
    return HEAD_ROWS + 1;
}

static void draw_keys(bl_screen *screen) {
    bl_span rest = whole_row(screen, screen->rows - 1);
    for (int i = 0; i < BL_COUNT(keys); i++) {
        advance(&rest, bl_screen_print(screen, rest, BL_STYLE_STRONG, "%.*s", keys[i].keys[0] == ' ' ? 5 : 1,
                                       keys[i].keys[0] == ' ' ? "space" : keys[i].keys));
        advance(&rest, bl_screen_print(screen, rest, BL_STYLE_FAINT, " %s   ", keys[i].help));
    }
}

static void draw_prompt(bl_screen *screen, const bl_buffer *prompt) {
    bl_buffer text = {0};
    bl_buffer_print(&text, ":%s█", bl_buffer_text(prompt));
    bl_screen_print_tail(screen, whole_row(screen, screen->rows - 1), BL_STYLE_STRONG, bl_buffer_text(&text));
    bl_buffer_free(&text);
}

void bl_dashboard_draw(bl_dashboard *dashboard, const bl_debug_model *model) {
    bl_screen *screen = &dashboard->screen;
    bl_screen_begin(screen);
    draw_title(screen, model);
    int row = model->watched ? draw_instance(screen, model) : draw_wait(screen, model);
    draw_log(open_pane(screen, whole_row(screen, row), screen->rows - 1 - row, "Log"), dashboard);
    if (dashboard->is_typing)
        draw_prompt(screen, &dashboard->prompt);
    else
        draw_keys(screen);
    bl_screen_end(screen);
}
