#include "animation/replay/session.h"

#include "animation/replay/controls.h"
#include "animation/replay/recorder.h"
#include "animation/replay/ring.h"
#include "animation/replay/why_not.h"
#include "data/documents/document.h"
#include "json/writer.h"

#include <math.h>

enum { DEFAULT_HISTORY = 10, MOST_TIME_SCALE = 1000, MOST_STEPS = 1000000 };

/** A reload that has been prepared. */
typedef struct reload {
    bl_document *document;
    bl_animator *animator;
    bl_controls controls;
    bl_ring_room room;
} reload;

struct bl_session {
    bl_animator *animator;
    bl_document *document;
    bool is_controlled; /**< Any control is on. While none is, an update reads no member after `ring`. */
    bool has_ring;
    bl_ring ring;

    bool is_paused;
    int steps_left; /**< Until it pauses, or 0. */
    double time_scale;
    bl_controls controls;
    bl_control_action stop_action;
    const char *stop_name; /**< In `controls`: of the breakpoint that has it paused, or NULL. */
    bl_animator_options options;
    reload next;
    /** The animator from before the last reload. The next takes its memory, which spares a crowd most of the time. */
    bl_animator *spare;
};

bl_session *bl_session_create(const bl_document *graph, const bl_session_options *options) {
    bl_session_options given = options ? *options : (bl_session_options){0};
    bl_session *session = bl_allocate(&given.animator.allocator, 1, sizeof *session);
    if (!session)
        return NULL;
    session->document = bl_document_hold(graph);
    session->options = given.animator;
    session->time_scale = 1;
    session->ring.history = given.history > 0 || given.history < 0 ? fmin(given.history, 1e6) : DEFAULT_HISTORY;
    session->ring.stagger = (double)(given.animator.seed % 61) / 61;
    session->animator = bl_animator_create(bl_graph_in(graph), &given.animator);
    session->spare = given.expects_reloads ? bl_animator_create(bl_graph_in(graph), &given.animator) : NULL;
    bl_ring_room room;
    if (!session->animator || (given.expects_reloads && !session->spare) ||
        !bl_ring_make_room(&session->ring, session->animator, &room)) {
        bl_session_destroy(session);
        return NULL;
    }
    /* This touches the pages that a reload writes, so a crowd's first edit does not wait for the system to map them. */
    if (session->spare)
        bl_animator_update(session->spare, 0);
    session->ring.room = room;
    session->has_ring = room.bytes != NULL;
    return session;
}

void bl_session_destroy(bl_session *session) {
    if (!session)
        return;
    bl_allocator allocator = session->options.allocator;
    bl_session_finish_reload(session, false);
    bl_controls_free(&session->controls);
    bl_ring_free(&session->ring, &allocator);
    bl_animator_destroy(session->animator);
    bl_animator_destroy(session->spare);
    bl_document_destroy(session->document);
    bl_free(&allocator, session);
}

bl_animator *bl_session_animator(const bl_session *session) {
    return session->animator;
}

const bl_document *bl_session_document(const bl_session *session) {
    return session->document;
}

static void take_step(bl_session *session, double seconds) {
    seconds = isfinite(seconds) ? seconds : 0;
    if (session->has_ring)
        bl_ring_update(&session->ring, session->animator, session->document, seconds);
    else
        bl_animator_update(session->animator, seconds);
}

static bl_step_result take_controlled_step(bl_session *session, double seconds) {
    if (session->is_paused) {
        bl_controls_hold(&session->controls, session->animator);
        bl_animator_stand_still(session->animator);
        return BL_STEP_SKIPPED;
    }
    bl_observer observer;
    bl_controls_before(&session->controls, session->animator, &observer);
    take_step(session, seconds * session->time_scale);
    const bl_control *hit = bl_controls_after(&session->controls, session->animator);
    if (!hit && (session->steps_left == 0 || --session->steps_left > 0))
        return BL_STEP_TAKEN;
    session->is_paused = true;
    session->steps_left = 0;
    session->stop_action = hit ? hit->action : BL_CONTROL_PAUSE;
    session->stop_name = hit ? hit->name : NULL;
    return BL_STEP_STOPPED;
}

bl_step_result bl_session_update(bl_session *session, double seconds) {
    if (session->is_controlled)
        return take_controlled_step(session, seconds);
    take_step(session, seconds);
    return BL_STEP_TAKEN;
}

/** Takes over `controls`. The old ones have let go of the animator. */
static void use_controls(bl_session *session, bl_controls *controls) {
    const char *stop_name = NULL;
    for (int i = 0; i < controls->count; i++) {
        const bl_control *control = &controls->items[i].control;
        if (control->action == session->stop_action && bl_text_equal(control->name, session->stop_name))
            stop_name = control->name;
    }
    bl_controls_free(&session->controls);
    session->controls = *controls;
    session->stop_name = stop_name;
    *controls = (bl_controls){0};
    bl_controls_hold(&session->controls, session->animator);
}

bool bl_session_prepare_reload(bl_session *session, const bl_document *graph) {
    reload *next = &session->next;
    bl_arena scratch = {.allocator = session->options.allocator};
    bl_session_finish_reload(session, false);
    next->document = bl_document_hold(graph);
    bl_controls_let_go(&session->controls, session->animator);
    next->animator = bl_animator_copy_in(session->spare, session->animator, bl_graph_in(graph));
    session->spare = NULL;
    bl_controls_hold(&session->controls, session->animator);
    bool is_ready = next->animator &&
                    !bl_controls_make(&next->controls, &session->controls, NULL, next->animator, &scratch) &&
                    !scratch.failed && bl_ring_make_room(&session->ring, next->animator, &next->room);
    bl_arena_free(&scratch);
    if (!is_ready)
        bl_session_finish_reload(session, false);
    return is_ready;
}

void bl_session_finish_reload(bl_session *session, bool is_applied) {
    reload *next = &session->next;
    if (is_applied && next->animator) {
        bl_document *old = session->document;
        session->document = next->document;
        next->document = old;
        bl_animator_swap(session->animator, next->animator);
        use_controls(session, &next->controls);
        bl_ring_reload(&session->ring, next->room, &session->options.allocator);
    } else {
        bl_controls_free(&next->controls);
        bl_free(&session->options.allocator, next->room.bytes);
    }
    session->spare = next->animator ? next->animator : session->spare;
    bl_document_destroy(next->document);
    *next = (reload){0};
}

static void set_running(bl_session *session, bool is_running, int steps) {
    session->is_paused = !is_running;
    session->steps_left = steps;
    session->stop_name = is_running ? NULL : session->stop_name;
}

void bl_session_reset_controls(bl_session *session) {
    bl_controls_let_go(&session->controls, session->animator);
    bl_controls_free(&session->controls);
    bl_controls_free(&session->next.controls);
    set_running(session, true, 0);
    session->time_scale = 1;
    session->is_controlled = false;
}

static const char *change_controls(bl_session *session, const bl_control *control, bl_arena *scratch) {
    bl_controls made;
    if (session->next.animator)
        return "The graph is being reloaded. Try again.";
    const char *fault = bl_controls_make(&made, &session->controls, control, session->animator, scratch);
    if (!fault) {
        bl_controls_let_go(&session->controls, session->animator);
        use_controls(session, &made);
    }
    return fault;
}

static const char *apply(bl_session *session, const bl_control *control, bl_arena *scratch) {
    double value = isnan(control->value) ? 1 : control->value;
    switch (control->action) {
    case BL_CONTROL_PAUSE:
    case BL_CONTROL_RESUME:
        set_running(session, control->action == BL_CONTROL_RESUME || control->clear, 0);
        return NULL;
    case BL_CONTROL_STEP:
        if (value < 1 || value > MOST_STEPS || value != floor(value))
            return bl_arena_print(scratch, "The steps, \"value\", must be a whole number from 1 to %d.", MOST_STEPS);
        /* Two quick presses of a step key give two steps. */
        set_running(session, true, control->clear ? 0 : (int)fmin(session->steps_left + value, MOST_STEPS));
        return NULL;
    case BL_CONTROL_TIME_SCALE:
        if (!control->clear && !(fabs(control->value) <= MOST_TIME_SCALE))
            return bl_arena_print(scratch, "\"timeScale\" needs a \"value\" from -%d to %d.", MOST_TIME_SCALE,
                                  MOST_TIME_SCALE);
        session->time_scale = control->clear ? 1 : value;
        return NULL;
    case BL_CONTROL_RESET:
        bl_session_reset_controls(session);
        return NULL;
    default:
        return change_controls(session, control, scratch);
    }
}

const char *bl_session_control(bl_session *session, const bl_control *control, bl_arena *scratch) {
    const char *fault = apply(session, control, scratch);
    session->is_controlled =
        session->is_paused || session->steps_left || session->time_scale != 1 || session->controls.count;
    return fault;
}

bool bl_session_is_paused(const bl_session *session) {
    return session->is_paused;
}

void bl_session_write_controls(const bl_session *session, bl_buffer *out) {
    bl_write_flag(out, "paused", session->is_paused);
    bl_write_number(out, "timeScale", session->time_scale);
    bl_write_array(out, "controls");
    bl_controls_write(&session->controls, out);
    bl_write_array_end(out);
    if (session->stop_name) {
        bl_write_object(out, "stoppedBy");
        bl_write_text(out, "action", bl_control_actions[session->stop_action]);
        bl_write_text(out, "name", session->stop_name);
        bl_write_object_end(out);
    }
}

bl_step_range bl_session_history(const bl_session *session) {
    return bl_ring_steps(&session->ring);
}

bool bl_session_replay(const bl_session *session, bl_step_range steps, bl_step_visitor visit, void *context) {
    bl_ring_reader reader = {&session->ring, steps, session->options};
    for (bool goes_on = true; goes_on && bl_ring_read(&reader);) {
        bl_animator_update(reader.animator, reader.seconds);
        goes_on = visit(context, reader.animator);
    }
    bl_ring_reader_free(&reader);
    return !reader.failed;
}

void bl_session_write_recording(const bl_session *session, bl_step_range steps, const bl_recording_notes *notes,
                                bl_buffer *out) {
    bl_ring_reader reader = {&session->ring, steps, bl_animator_options_of(session->animator)};
    bl_recorder recorder;
    bl_step_range held = bl_session_history(session);
    bl_recorder_start(&recorder, out, session->options.allocator, session->document->path, notes,
                      held.last - held.first + 1);
    while (!out->failed && bl_ring_read(&reader)) {
        if (reader.is_reloaded || !recorder.graph_count)
            bl_recorder_add_state(&recorder, reader.animator, reader.document);
        bl_recorder_take_step(&recorder, reader.animator, reader.seconds);
    }
    if (!recorder.graph_count)
        bl_recorder_add_state(&recorder, session->animator, session->document);
    bl_recorder_finish(&recorder);
    out->failed |= reader.failed;
    bl_ring_reader_free(&reader);
}

const char *bl_session_why_not(const bl_session *session, int64_t step, const char *to, bl_buffer *out,
                               bl_arena *scratch) {
    bl_step_range held = bl_session_history(session);
    step = step < 0 ? held.last : step;
    if (held.last < held.first)
        return "This instance has no history yet, or keeps none.";
    if (step < held.first || step > held.last)
        return bl_arena_print(scratch, "Step %lld is not in the history, which holds steps %lld to %lld.",
                              (long long)step, (long long)held.first, (long long)held.last);
    bl_ring_reader reader = {
        &session->ring, {step, step}, {.allocator = session->options.allocator, .logic_only = true}};
    const char *fault = bl_ring_read(&reader) ? bl_why_not(reader.animator, reader.seconds, to, out, scratch)
                                              : "There is not enough memory.";
    bl_ring_reader_free(&reader);
    return fault;
}
