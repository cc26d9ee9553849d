/* What editors ask of a game. */
#include "link/link.h"

#include "animation/animator/animator.h"
#include "base/number.h"
#include "json/writer.h"

#include <math.h>
#include <string.h>

/* A long text goes in parts, each far below any sensible limit on a message. */
enum { PART_SIZE = 16 << 10 };

static bl_buffer *start_reply(bl_link *link, const char *request) {
    bl_queue_start(&link->outbox, BL_MESSAGE_REPLY);
    bl_write_optional_text(&link->outbox, "request", request);
    return &link->outbox;
}

void bl_link_reply(bl_link *link, const char *request, const char *refusal) {
    bl_write_optional_text(start_reply(link, request), "refusal", refusal);
    bl_queue_end(&link->outbox);
}

void bl_character_report_controls(bl_character *character) {
    bl_buffer *out = bl_character_start_message(character, &character->link->outbox, BL_MESSAGE_CONTROLS);
    bl_write_integer(out, "step", bl_character_next_step(character) - 1);
    bl_session_write_controls(character->session, out);
    bl_queue_end(out);
    character->controls_changed = false;
}

void bl_character_set_watched(bl_character *character, bool is_watched) {
    if (!is_watched)
        bl_character_drop_histories(character);
    if (character->is_watched == is_watched)
        return;
    bl_character **place = &character->link->first_watched;
    while (*place && *place != character)
        place = &(*place)->next_watched;
    *place = is_watched ? character : character->next_watched;
    character->next_watched = NULL;
    character->is_watched = is_watched;
    character->described = NULL;
    bl_buffer_free(&character->frames);
    if (!character->is_controlled)
        return;
    character->is_controlled = false;
    bl_session_reset_controls(character->session);
    if (character->link->is_connected)
        bl_character_report_controls(character);
}

typedef struct request {
    bl_link *link;
    bl_character *character;
    const bl_message *message;
    bl_json *json;
    bl_buffer answer; /**< The reply's own members, after a "{". */
} request;

static int64_t step_or(double step, int64_t fallback) {
    return step < 0 ? fallback : (int64_t)fmin(step, BL_LARGEST_INTEGER);
}

static bool fires_trigger(const bl_character *character, const bl_control *control) {
    const bl_graph *graph = bl_animator_graph(character->animator);
    int input = control->action == BL_CONTROL_INPUT && !control->clear ? bl_graph_find_input(graph, control->name) : -1;
    return input >= 0 && graph->inputs[input].type == BL_INPUT_TRIGGER;
}

/* Each of these returns NULL, or why it refuses. */

static const char *control(request *asked) {
    bl_character *character = asked->character;
    bl_control wanted;
    bl_read_object(&(bl_reader){.json = asked->json}, asked->message->source, &bl_control_shape, &wanted);
    const bl_diagnostic *error = bl_diagnostics_first(asked->json, BL_ERROR);
    if (error || asked->json->arena->failed)
        return error ? error->message : "";
    const char *refusal = character->is_watched ? bl_session_control(character->session, &wanted, asked->json->arena)
                                                : "Nobody is attached to this instance.";
    if (refusal)
        return refusal;
    character->is_controlled = true;
    character->has_trigger_due |= fires_trigger(character, &wanted);
    /* A handle that is dragged while paused must still move the limb. */
    if (wanted.action == BL_CONTROL_IK && character->wants_pose && bl_session_is_paused(character->session) &&
        bl_character_next_step(character) > 0)
        bl_character_write_frame(character);
    bl_character_report_controls(character);
    return NULL;
}

static const char *why_not(request *asked) {
    return bl_session_why_not(asked->character->session, step_or(asked->message->step, -1), asked->message->to,
                              &asked->answer, asked->json->arena);
}

static void send_in_parts(request *asked, const bl_buffer *text) {
    for (size_t at = 0, size; at < text->size; at += size) {
        size = text->size - at < PART_SIZE ? text->size - at : PART_SIZE;
        while (size > 1 && (text->bytes[at + size] & 0xc0) == 0x80)
            size--;
        bl_buffer *out = start_reply(asked->link, asked->message->request);
        bl_write_flag(out, "more", true);
        bl_buffer_add(out, ",\"text\":");
        bl_write_quoted(out, text->bytes + at, size);
        bl_queue_end(out);
    }
}

static const char *record(request *asked) {
    const bl_link_options *options = &asked->link->options;
    const bl_message *message = asked->message;
    bl_step_range wanted = {step_or(message->first, 0), step_or(message->last, INT64_MAX)};
    bl_step_range held = bl_session_history(asked->character->session);
    if (held.last < held.first)
        return "The game keeps no frame of this instance.";
    if (wanted.last < wanted.first || wanted.last < held.first || wanted.first > held.last)
        return bl_arena_print(asked->json->arena, "The game keeps only steps %lld to %lld.", (long long)held.first,
                              (long long)held.last);
    bl_buffer text = {.limit = BL_LARGEST_RECORDING, .allocator = options->allocator};
    bl_character_write_recording(asked->character, wanted, message->note, &text);
    const char *refusal = text.full ? "The recording is too large. Ask for fewer steps." : text.failed ? "" : NULL;
    if (!refusal)
        send_in_parts(asked, &text);
    bl_buffer_free(&text);
    return refusal;
}

static bl_equipment *find_equipment(void *context, const char *name) {
    const bl_link *link = context;
    bl_character *found = bl_table_get(&link->characters, name);
    for (bl_character *character = link->first; character && !found; character = character->next)
        if (bl_text_equal(character->options.label, name))
            found = character;
    return found ? &found->equipment : NULL;
}

static const char *run_script(request *asked) {
    bl_link *link = asked->link;
    if (!link->script)
        link->script = bl_script_create(&(bl_script_options){find_equipment, link, link->options.allocator});
    if (!link->script)
        return "";
    bl_script_result result = bl_script_run(link->script, asked->message->body);
    bl_write_flag(&asked->answer, "done", result.is_done);
    bl_write_integer(&asked->answer, "statements", result.statements);
    if (!result.is_done) {
        bl_write_integer(&asked->answer, "line", result.line);
        bl_write_integer(&asked->answer, "column", result.column);
        bl_write_text(&asked->answer, "reason", result.error.message);
    }
    return NULL;
}

static const struct {
    const char *(*answer)(request *asked);
    bool is_control;
} answerers[BL_MESSAGE_TYPE_COUNT] = {
    [BL_MESSAGE_CONTROL] = {control, true},
    [BL_MESSAGE_WHY_NOT] = {why_not},
    [BL_MESSAGE_RECORD] = {record},
    [BL_MESSAGE_SCRIPT] = {run_script, true},
};

static void answer(request *asked) {
    const bl_message *message = asked->message;
    bl_link *link = asked->link;
    bl_write_object(&asked->answer, NULL);
    const char *refusal = answerers[message->type].is_control && link->options.refuses_control
                              ? "This game refuses control."
                          : message->instance && !asked->character ? "The instance has gone."
                                                                   : answerers[message->type].answer(asked);
    if (refusal ? !*refusal : asked->answer.failed)
        refusal = "The game is out of memory.";
    if (refusal) {
        bl_link_reply(link, message->request, refusal);
    } else {
        bl_write_raw(start_reply(link, message->request), NULL, asked->answer.bytes + 1, asked->answer.size - 1);
        bl_queue_end(&link->outbox);
    }
    bl_buffer_free(&asked->answer);
}

void bl_link_hear(bl_link *link, const bl_message *message, bl_json *json) {
    bl_character *character = message->instance ? bl_table_get(&link->characters, message->instance) : NULL;
    if (answerers[message->type].answer) {
        answer(&(request){link, character, message, json, {.allocator = link->options.allocator}});
    } else if (character && message->type == BL_MESSAGE_HISTORY_WANTED) {
        bl_character_queue_history(character, message);
    } else if (character &&
               (message->type == BL_MESSAGE_DEBUGGER_ATTACHED || message->type == BL_MESSAGE_DEBUGGER_DETACHED)) {
        bl_character_set_watched(character, message->type == BL_MESSAGE_DEBUGGER_ATTACHED);
        character->wants_pose = message->pose;
    }
}
