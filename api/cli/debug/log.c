#include "cli/debug/log.h"

#include <math.h>
#include <string.h>

#define SECONDS_BETWEEN_VALUES 0.25

enum { MOST_REMEMBERED = 100000, MOST_PATHS_NAMED = 3 };

/** What was last said of an input or a state. */
typedef struct memo {
    const char *name;
    bl_buffer text;
    double time;
    int64_t frame; /**< For a state: the last frame that it was active in, or 0 once it has left. */
} memo;

void bl_log_say(bl_debug_log *log, bl_log_tone tone, const char *topic, const char *format, ...) {
    bl_arena arena = {0};
    va_list values;
    va_start(values, format);
    const char *text = bl_arena_print_list(&arena, format, values);
    va_end(values);
    const char *time = log->model->has_frame ? bl_arena_print(&arena, "%.3f", log->model->frame.time) : "-";
    log->write(log->context, tone, bl_arena_print(&arena, "%8s  %-8s  %s", time, topic, text));
    bl_arena_free(&arena);
}

static void free_memos(bl_table *table) {
    size_t cursor = 0;
    for (memo *said; (said = bl_table_next(table, &cursor)) != NULL;)
        bl_buffer_free(&said->text);
    bl_table_free(table);
    *table = (bl_table){0};
}

void bl_log_free(bl_debug_log *log) {
    free_memos(&log->inputs);
    free_memos(&log->states);
    bl_arena_free(&log->arena);
    log->frame_count = 0;
}

/* Frames. */

/** NULL when out of memory. */
static memo *memo_of(bl_debug_log *log, bl_table *table, const char *name) {
    memo *said = bl_table_get(table, name);
    if (said)
        return said;
    said = bl_arena_take(&log->arena, 1, sizeof *said);
    if (said)
        said->name = bl_arena_copy(&log->arena, name, strlen(name));
    return said && said->name && bl_table_put(table, said->name, said) ? said : NULL;
}

/** Says `text` if it is news, and is either urgent or not too soon after the last. */
static void say_value(bl_debug_log *log, memo *said, bl_log_tone tone, const char *topic, const bl_buffer *text,
                      bool is_urgent) {
    double time = log->model->frame.time;
    if (!said || bl_text_equal(said->text.bytes, bl_buffer_text(text)) ||
        (said->text.size && !is_urgent && fabs(time - said->time) < SECONDS_BETWEEN_VALUES))
        return;
    bl_log_say(log, said->text.size ? tone : BL_LOG_VALUE, topic, "%s %s", said->name, bl_buffer_text(text));
    bl_buffer_clear(&said->text);
    bl_buffer_add(&said->text, bl_buffer_text(text));
    said->time = time;
}

static bool is_whole(double number) {
    return number == floor(number);
}

void bl_debug_write_input(const bl_message *frame, const bl_json_value *input, bl_buffer *out) {
    if (bl_json_is(input, BL_JSON_NUMBER))
        bl_buffer_print(out, "%.*g", is_whole(input->number) ? 15 : 5, input->number);
    else
        bl_buffer_append(out, frame->text + input->start, input->end - input->start);
}

static void say_inputs(bl_debug_log *log, bool is_urgent) {
    const bl_message *frame = &log->model->frame;
    bl_buffer text = {0};
    BL_JSON_EACH (input, frame->inputs) {
        bool is_number = bl_json_is(input, BL_JSON_NUMBER);
        bl_buffer_clear(&text);
        bl_buffer_add(&text, "= ");
        bl_debug_write_input(frame, input, &text);
        /* A trigger is true for one frame, which only a log can show. */
        say_value(log, memo_of(log, &log->inputs, input->key),
                  bl_json_is(input, BL_JSON_TRUE) ? BL_LOG_PLAIN : BL_LOG_VALUE, "input", &text,
                  is_urgent || !is_number || is_whole(input->number));
    }
    bl_buffer_free(&text);
}

static void say_weights(bl_debug_log *log, bool is_urgent) {
    const bl_message *frame = &log->model->frame;
    bl_buffer text = {0};
    for (int i = 0; i < frame->active_count; i++) {
        const bl_frame_part *node = &frame->active[i];
        bl_buffer_clear(&text);
        bl_buffer_print(&text, "%.2f", node->weight);
        for (int k = 0; k < node->clip_count; k++)
            bl_buffer_print(&text, "%s%s %.2f", k ? ", " : " (", node->clips[k].name, node->clips[k].weight);
        bl_buffer_add(&text, node->clip_count ? ")" : "");
        say_value(log, memo_of(log, &log->states, node->path), BL_LOG_VALUE, "weight", &text, is_urgent);
    }
    bl_buffer_free(&text);
}

static bool enters_a_state(const bl_debug_log *log) {
    const bl_message *frame = &log->model->frame;
    for (int i = 0; i < frame->active_count; i++) {
        const memo *said = bl_table_get(&log->states, frame->active[i].path);
        if (!said || !said->frame)
            return true;
    }
    return false;
}

/** Returns true when a state came or went. */
static bool say_states(bl_debug_log *log) {
    const bl_message *frame = &log->model->frame;
    bool changed = false;
    for (int i = 0; i < frame->active_count; i++) {
        memo *said = memo_of(log, &log->states, frame->active[i].path);
        if (!said)
            continue;
        if (!said->frame)
            bl_log_say(log, BL_LOG_PLAIN, "enter", "%s", said->name);
        changed |= !said->frame;
        said->frame = log->frame_count;
    }
    size_t cursor = 0;
    for (memo *said; (said = bl_table_next(&log->states, &cursor)) != NULL;) {
        if (said->frame && said->frame != log->frame_count) {
            bl_log_say(log, BL_LOG_PLAIN, "leave", "%s", said->name);
            bl_buffer_clear(&said->text);
            said->frame = 0;
            changed = true;
        }
    }
    return changed;
}

void bl_log_frame(bl_debug_log *log) {
    const bl_message *frame = &log->model->frame;
    if (log->inputs.count + log->states.count > MOST_REMEMBERED)
        bl_log_free(log);
    log->frame_count++;
    /* The inputs that caused a switch come before it, exact. */
    say_inputs(log, enters_a_state(log));
    say_weights(log, say_states(log));
    for (int i = 0; i < frame->event_count; i++) {
        const bl_frame_part *event = &frame->events[i];
        bl_log_say(log, BL_LOG_NOTABLE, "event", "%s%s%s, weight %.2f", event->name, *event->path ? " from " : "",
                   event->path, event->weight);
    }
}

void bl_log_flush(bl_debug_log *log) {
    say_inputs(log, true);
    say_weights(log, true);
}

/* Other messages. */

void bl_debug_write_weapon(const bl_debug_weapon *weapon, bl_buffer *out) {
    bl_buffer_print(out, "%s in %s", weapon->name, weapon->slot);
    if (*weapon->posture)
        bl_buffer_print(out, ", posture %s", weapon->posture);
    if (*weapon->attachment_point)
        bl_buffer_print(out, ", at %s", weapon->attachment_point);
}

static void say_weapon(bl_debug_log *log, const char *instance, const char *verb, const bl_debug_weapon *weapon,
                       const char *reason) {
    bl_buffer text = {0};
    bl_debug_write_weapon(weapon, &text);
    bl_log_say(log, reason ? BL_LOG_FAULT : BL_LOG_NOTABLE, "weapon", "%s %s %s%s%s", instance, verb,
               bl_buffer_text(&text), reason ? ": " : "", reason ? reason : "");
    bl_buffer_free(&text);
}

void bl_log_watch(bl_debug_log *log) {
    const bl_debug_instance *instance = log->model->watched;
    bl_log_free(log);
    if (!instance) {
        bl_buffer awaited = {0};
        bl_debug_write_awaited(log->model, &awaited);
        bl_log_say(log, BL_LOG_PLAIN, "waiting", "for %s", bl_buffer_text(&awaited));
        bl_buffer_free(&awaited);
        return;
    }
    bl_log_say(log, BL_LOG_PLAIN, "watching", "%s of %s (%s), graph %s", instance->name, instance->game->name,
               instance->game->id, instance->graph);
    for (const bl_debug_weapon *weapon = instance->weapons; weapon; weapon = weapon->next)
        say_weapon(log, instance->name, "has attached", weapon, NULL);
}

static void say_commit(bl_debug_log *log, const bl_message *message) {
    bl_buffer paths = {0};
    for (int i = 0; i < message->change_count && i < MOST_PATHS_NAMED; i++)
        bl_buffer_print(&paths, "%s%s", i ? ", " : ": ", message->changes[i].path);
    if (message->change_count > MOST_PATHS_NAMED)
        bl_buffer_print(&paths, " and %d more", message->change_count - MOST_PATHS_NAMED);
    bl_log_say(log, BL_LOG_PLAIN, "commit", "revision %.0f%s", message->seq, bl_buffer_text(&paths));
    bl_buffer_free(&paths);
}

/** Other characters' weapons would drown the log, but a failure always counts, as does one that no instance has. */
static void say_weapon_event(bl_debug_log *log, const bl_message *message) {
    const bl_debug_instance *instance = bl_debug_find_instance(log->model, message);
    bool has_failed = message->type == BL_MESSAGE_WEAPON_FAILED;
    if (instance && instance != log->model->watched && !has_failed)
        return;
    bl_debug_weapon weapon = {(char *)message->slot, (char *)message->weapon, (char *)message->posture,
                              (char *)message->attachment_point};
    const char *verb = message->type == BL_MESSAGE_WEAPON_ATTACHED ? "attached" : "detached";
    say_weapon(log, message->instance, has_failed ? "failed to attach" : verb, &weapon,
               has_failed ? message->reason : NULL);
}

static void say_controls(bl_debug_log *log, const bl_message *message) {
    bl_buffer text = {0};
    bl_debug_write_controls(message, &text);
    bl_log_flush(log);
    bl_log_say(log, BL_LOG_NOTABLE, "control", "%s", text.size ? text.bytes : "none");
    bl_buffer_free(&text);
}

static void say_news_of_watched(bl_debug_log *log, const bl_message *message) {
    if (message->type == BL_MESSAGE_INSTANCE_REMOVED)
        bl_log_say(log, BL_LOG_PLAIN, "game", "%s removed %s", log->model->watched->game->name, message->instance);
    else if (message->type == BL_MESSAGE_CONTROLS)
        say_controls(log, message);
    else if (message->type == BL_MESSAGE_HISTORY && message->first <= message->last)
        bl_log_say(log, BL_LOG_PLAIN, "history", "steps %.0f to %.0f", message->first, message->last);
    else if (message->type == BL_MESSAGE_HISTORY_END && log->model->has_frame)
        bl_log_say(log, BL_LOG_PLAIN, "history", "ends here");
}

static void say_news_of_game(bl_debug_log *log, const bl_debug_game *game, const bl_message *message) {
    const bl_debug_instance *watched = log->model->watched;
    if (message->type == BL_MESSAGE_APPLIED)
        bl_log_say(log, BL_LOG_NOTABLE, "game", "%s applied revision %.0f", game->name, message->seq);
    else if (message->type == BL_MESSAGE_REJECTED)
        bl_log_say(log, BL_LOG_FAULT, "game", "%s rejected revision %.0f: %s", game->name, message->seq,
                   message->reason);
    else if (message->type == BL_MESSAGE_TRIAL && message->path_count)
        bl_log_say(log, BL_LOG_NOTABLE, "game", "%s is trying %s%s, from %s", game->name, message->paths[0],
                   message->path_count > 1 ? " and more" : "", message->name ? message->name : "an editor");
    else if (message->type == BL_MESSAGE_TRIAL)
        bl_log_say(log, BL_LOG_NOTABLE, "game", "%s is trying no edit", game->name);
    else if (message->type >= BL_MESSAGE_WEAPON_ATTACHED && message->type <= BL_MESSAGE_WEAPON_FAILED)
        say_weapon_event(log, message);
    else if (watched && watched == bl_debug_find_instance(log->model, message))
        say_news_of_watched(log, message);
}

void bl_log_message(bl_debug_log *log, const bl_message *message) {
    const bl_debug_model *model = log->model;
    const bl_debug_game *game = bl_debug_find_game(model, message->game);
    if (message->type == BL_MESSAGE_WELCOME)
        bl_log_say(log, BL_LOG_PLAIN, "server", "connected to %s at revision %.0f", model->project, message->seq);
    else if (message->type == BL_MESSAGE_COMMIT || message->type == BL_MESSAGE_RESET)
        say_commit(log, message);
    else if (message->type == BL_MESSAGE_FRAMES_DROPPED)
        bl_log_say(log, BL_LOG_FAULT, "server", "dropped %.0f frames that came too fast", message->count);
    else if (message->type == BL_MESSAGE_ERROR)
        bl_log_say(log, BL_LOG_FAULT, "server", "%s", message->message);
    else if (message->type == BL_MESSAGE_GAME_JOINED)
        bl_log_say(log, BL_LOG_PLAIN, "game", "%s (%s) joined", message->name ? message->name : "", message->game);
    else if (game && message->type == BL_MESSAGE_GAME_LEFT)
        bl_log_say(log, BL_LOG_PLAIN, "game", "%s (%s) left", game->name, game->id);
    else if (game && (model->watched ? game == model->watched->game : bl_debug_game_fits(model, game)))
        say_news_of_game(log, game, message);
}
