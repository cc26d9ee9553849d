/** Plays (.json): actors, and what they do and say over time. */
#ifndef BACKLOT_PLAY_H
#define BACKLOT_PLAY_H

#include <backlot/document.h>

BL_BEGIN_API

/** Left-handed, with Y up. */
typedef struct bl_play_point {
    const bl_json_value *source; /**< NULL when the file leaves the point out. */
    double xyz[3];
} bl_play_point;

typedef struct bl_play_metadata {
    const bl_json_value *source;
    const char *title;
    const char *description;
    const char *environment; /**< The stem of the file that is the set. */
} bl_play_metadata;

typedef struct bl_actor {
    const bl_json_value *source;
    const char *id;
    const char *model;
    bl_play_point position;
    bl_play_point rotation; /**< In degrees. Y is the heading, and 0 faces +Z. */
    const char *idle_clip;
    double default_blend; /**< In milliseconds. */
} bl_actor;

typedef enum bl_play_action {
    BL_ACTION_IMPLIED = -1, /**< The event's fields say what it is: speech, animation or both. */
    BL_ACTION_ANIMATE,
    BL_ACTION_MOVE,
    BL_ACTION_SPEAK,
    BL_ACTION_TURN,
    BL_ACTION_STOP,
    BL_ACTION_EXPRESSION,
    BL_ACTION_CAMERA,
    BL_ACTION_EQUIP
} bl_play_action;

typedef struct bl_play_layers {
    const bl_json_value *source;
    const char *root;
    const char *body;
    const char *face;
} bl_play_layers;

/** An event of a timeline, as the file gives it. Text that it leaves out is NULL. */
typedef struct bl_play_event {
    const bl_json_value *source;
    bl_play_action action;
    double start;
    double duration; /**< Negative when left out. */
    const char *actor_id;
    const bl_actor *actor; /**< NULL for a camera that follows nobody. */
    const char *description;
    const char *clip;
    bl_play_layers layers;
    bool loop;
    bl_play_point to;
    const char *audio;
    const char *lip_sync;
    const char *text;
    double heading;
    const char *expression;
    double weight;
    bl_play_point position;
    bl_play_point target;
    double field_of_view;
    const char *weapon;
    const char *posture;
    const char *slot;
} bl_play_event;

/** A step of a chain, as the file gives it. */
typedef struct bl_play_step {
    const bl_json_value *source;
    const char *name;
    const char *clip;
    const char *body;
    const char *root;
    double from;  /**< In frames, at 60 a second. */
    double to;    /**< Negative when left out. */
    double blend; /**< In milliseconds, with the actor's default filled in. */
} bl_play_step;

/** A play has events or steps. A chain's one actor is `actors[0]`. */
typedef struct bl_play {
    const bl_json_value *source;
    bl_play_metadata metadata;
    const bl_actor *actors;
    int actor_count;
    const bl_play_event *events; /**< In the file's order, which need not be that of time. */
    int event_count;
    const bl_play_step *steps;
    int step_count;
} bl_play;

/** NULL unless `document` is a valid play. The result lasts as long as the document. */
BL_API const bl_play *bl_document_play(const bl_document *document);

BL_END_API

#endif
