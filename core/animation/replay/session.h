/**
 * A debug session: one animator, a ring of its last seconds, and the controls that editors have put on it. A game's
 * characters and the server's previews each have one. Like its animator, it is used by one thread at a time.
 *
 * The owner sets inputs, the set and IK targets on the animator as usual, but updates and reloads through the session.
 */
#ifndef BL_ANIMATION_REPLAY_SESSION_H
#define BL_ANIMATION_REPLAY_SESSION_H

#include "data/documents/fields.h"

#include <backlot/animator.h>

typedef struct bl_session bl_session;

/** Options for bl_session_create(). Zero means the default. */
typedef struct bl_session_options {
    bl_animator_options animator; /**< Its allocator is the session's too. */
    double history;               /**< Seconds that the ring keeps: 10. Negative for no ring. */
    bool expects_reloads;         /**< It takes the memory for the first at once. */
} bl_session_options;

/**
 * Starts an animator on `graph`, a valid graph document. The session holds each document that it runs for as long as it
 * needs it, so the caller may destroy that, or its library, at any time. Returns NULL when out of memory.
 */
bl_session *bl_session_create(const bl_document *graph, const bl_session_options *options);
void bl_session_destroy(bl_session *session);

/** The same pointer through every reload. */
bl_animator *bl_session_animator(const bl_session *session);
const bl_document *bl_session_document(const bl_session *session);

typedef enum bl_step_result {
    BL_STEP_SKIPPED, /**< It is paused: there is no new frame, and the animator has no events. */
    BL_STEP_TAKEN,
    BL_STEP_STOPPED /**< Taken, and then a breakpoint or the last step asked for paused it: tell the editors. */
} bl_step_result;

/** In place of bl_animator_update(). Allocates nothing. */
bl_step_result bl_session_update(bl_session *session, double seconds);

/**
 * A reload in two steps, so that many sessions change together or not at all. The first returns false when out of
 * memory. The second can't fail, and does nothing when nothing is prepared. No update may come between them.
 * History and controls carry over; a control that names what the new graph lacks waits until that is back.
 */
bool bl_session_prepare_reload(bl_session *session, const bl_document *graph);
void bl_session_finish_reload(bl_session *session, bool is_applied);

/* Controls */

typedef enum bl_control_action {
    BL_CONTROL_PAUSE,       /**< "pause" */
    BL_CONTROL_RESUME,      /**< "resume" */
    BL_CONTROL_STEP,        /**< "step": lets `value` updates through, 1 by default, and pauses. */
    BL_CONTROL_TIME_SCALE,  /**< "timeScale": multiplies each step by `value`. */
    BL_CONTROL_INPUT,       /**< "input": holds the input `name` at `value`. A trigger set to true fires once. */
    BL_CONTROL_STATE,       /**< "state": goes to the state at the path `name` and stays there. One at a time. */
    BL_CONTROL_SET,         /**< "set": holds the animation set `name`. */
    BL_CONTROL_IK,          /**< "ik": holds the chain `name` at `target`, with the weight `value`, 1 by default. */
    BL_CONTROL_BREAK_STATE, /**< "breakOnState": pauses after an update that enters the path `name`, */
    BL_CONTROL_BREAK_EVENT, /**< "breakOnEvent": that fires the event `name`, */
    BL_CONTROL_BREAK_WHEN,  /**< "breakWhen": or in which the condition `name` becomes true. */
    BL_CONTROL_RESET        /**< "reset": undoes them all. */
} bl_control_action;

typedef struct bl_control {
    const bl_json_value *source;
    bl_control_action action;
    const char *name;
    double value; /**< NAN when none is given. */
    double target[3];
    bool clear; /**< Takes away this action's control on `name`, or with no name all of this action's. */
    double pole[3];
    const bl_json_value *rotation;
} bl_control;

/** Reads {action, name?, value?, target?, pole?, rotation?, clear?} with bl_read_object(). Other keys are welcome, so
 * it may be a message. */
extern const bl_shape bl_control_shape;

/** Returns NULL; or, having changed nothing, a sentence in `scratch` that says why not. */
const char *bl_session_control(bl_session *session, const bl_control *control, bl_arena *scratch);

/** Undoes every control and breakpoint, and gives the animator back what its owner last set. */
void bl_session_reset_controls(bl_session *session);

bool bl_session_is_paused(const bl_session *session);

/**
 * Writes `paused`, `timeScale`, `controls: [{action, name, value?, target?}]` and, while a breakpoint has it paused,
 * `stoppedBy: {action, name}` into the JSON object that `out` has open.
 */
void bl_session_write_controls(const bl_session *session, bl_buffer *out);

/* History */

/** Steps `first` to `last`, both included. It is empty when `last` is the lower. */
typedef struct bl_step_range {
    int64_t first, last;
} bl_step_range;

#define BL_ALL_STEPS ((bl_step_range){0, INT64_MAX})

/** The steps that the ring holds. */
bl_step_range bl_session_history(const bl_session *session);

/** Sees a copy of the animator just after an update, on the graph that it ran then. Returns false to stop. */
typedef bool (*bl_step_visitor)(void *context, bl_animator *animator);

/** Replays those of `steps` that the ring holds, bit for bit. Returns false when out of memory. */
bool bl_session_replay(const bl_session *session, bl_step_range steps, bl_step_visitor visit, void *context);

/** From `step` on, a slot holds this. */
typedef struct bl_recorded_weapon {
    const bl_json_value *source;
    double step;
    const char *slot;
    const char *weapon; /**< NULL for nothing. */
    const char *posture;
} bl_recorded_weapon;

/** What a recording says of itself. Any may be NULL. */
typedef struct bl_recording_notes {
    const char *note;
    const char *game;
    const char *instance;
    bl_recorded_weapon *weapons; /**< In the order of their steps, which may lie outside the recording. */
    int weapon_count;
} bl_recording_notes;

/**
 * Appends those of `steps` that the ring holds as a recording: the text of a .recording file, which is one JSON object
 * and needs nothing else to be replayed or asked why. `notes` may be NULL. A lack of memory shows in `out->failed`.
 */
void bl_session_write_recording(const bl_session *session, bl_step_range steps, const bl_recording_notes *notes,
                                bl_buffer *out);

/**
 * Why not? Writes `step` and `answers: [{from, to, transition?, outcome, reason, sentence, ...}]` into the JSON object
 * that `out` has open: one answer for each way into the state at the path `to`, or with NULL for each way out of each
 * current state. A negative `step` means the last. Returns NULL; or, having written nothing, a sentence in `scratch`.
 */
const char *bl_session_why_not(const bl_session *session, int64_t step, const char *to, bl_buffer *out,
                               bl_arena *scratch);

#endif
