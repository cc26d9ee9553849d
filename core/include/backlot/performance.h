/**
 * A play compiled for performing: its cues, its state at any time, and a controller with a clock.
 *
 * Times are seconds from the play's start. Coordinates are left-handed with Y up; a heading is in degrees, 0 faces +Z
 * and 90 faces +X. All that is here lasts as long as the play's document, and threads may share it.
 */
#ifndef BACKLOT_PERFORMANCE_H
#define BACKLOT_PERFORMANCE_H

#include <backlot/equipment.h>

BL_BEGIN_API

/** Values over time: straight lines between keys, and constant before the first and after the last. */
typedef struct bl_play_track {
    const double *keys; /**< Each is a time and then `width` values. Of two with one time, the later holds from then. */
    int key_count;
    int width;
    const char *const *names; /**< Of each value of an expression or a mouth; else NULL. */
} bl_play_track;

/** No track is wider. */
#define BL_MOST_TRACK_VALUES 52

/** Fills `width` values. A track with no keys gives zeros. */
BL_API void bl_play_track_sample(const bl_play_track *track, double time, double *values);

typedef enum bl_play_role {
    BL_PLAY_SET,
    BL_PLAY_AVATAR,
    BL_PLAY_CLIP,
    BL_PLAY_AUDIO,
    BL_PLAY_LIP_SYNC,
    BL_PLAY_WEAPON
} bl_play_role;

/** A file that the play names. */
typedef struct bl_play_asset {
    bl_play_role role;
    const char *name; /**< As the play first has it. */
    const char *path; /**< In the project; NULL when it is missing or can't be used. */
    size_t size;
    double length;                 /**< Of WAV audio; otherwise negative. */
    const bl_play_track *loudness; /**< Of WAV audio, from 0 to 1 at its loudest; otherwise NULL. */
} bl_play_asset;

/** How a mouth moves, in seconds from the start of its line. */
typedef struct bl_mouth {
    const char *path;    /**< Of the file that it comes from. */
    const char *format;  /**< "rhubarb", "arkit", "audio2face" or "loudness". */
    bl_play_track vrm;   /**< Among the VRM 1 expressions aa, ih, ou, ee and oh. */
    bl_play_track arkit; /**< Among the 52 ARKit shapes. */
} bl_mouth;

/** A weapon as an `equip` cue names it. */
typedef struct bl_play_weapon {
    const char *name;          /**< As the play has it; NULL to empty the slot. */
    const bl_weapon *weapon;   /**< NULL when the project lacks it. */
    const bl_posture *posture; /**< Its default one when the play names none that it has. */
    const char *path;          /**< Of the weapon's document. */
    const char *model;         /**< The path of its model, or NULL. */
    int node;                  /**< The glTF node of the avatar that it hangs on; -1 for the avatar's root. */
    bl_weapon_slot slot;
} bl_play_weapon;

/** One thing that happens. An event that both animates and speaks makes two cues, and a step makes one. */
typedef struct bl_cue {
    bl_play_action action; /**< Never BL_ACTION_IMPLIED. */
    double start;
    double duration;            /**< As given, or else the length of its clip or audio. */
    double end;                 /**< When it is over or another takes over; infinite for what lasts. */
    int actor;                  /**< An index into the performers; -1 for a camera that follows nobody. */
    const bl_play_event *event; /**< One of these two is NULL. */
    const bl_play_step *step;
    bool lacks_file;              /**< One that it names is missing or can't be used. */
    const char *clip;             /**< Its main clip as the play has it, or NULL. */
    const char *text;             /**< The spoken line, or NULL. */
    const bl_play_asset *audio;   /**< May be NULL. */
    const bl_mouth *mouth;        /**< May be NULL. */
    const bl_play_weapon *weapon; /**< Set for BL_ACTION_EQUIP. */
    double offset;                /**< The seconds of its clips, or of its audio and mouth, that come before `start`. */
} bl_cue;

typedef struct bl_cues {
    const bl_cue *const *items; /**< By their start, then by their place in the file. */
    int count;
} bl_cues;

/** The weights in one layer add up to 1, less what the rest pose has. */
typedef enum bl_play_layer { BL_LAYER_BODY, BL_LAYER_ROOT, BL_LAYER_FACE, BL_LAYER_COUNT } bl_play_layer;

/** A clip for as long as it shows, with its fades. */
typedef struct bl_play_span {
    const bl_cue *cue; /**< NULL for the actor's idle clip. */
    const char *name;  /**< As the play has it. */
    const bl_play_asset *clip;
    int animation; /**< Its index in the file. */
    bl_play_layer layer;
    double start, end;
    double from, to; /**< Seconds in the clip. It is at `from` at its start, and holds or loops at `to`. */
    bool loops;
    /** An index into `motions`, or -1: what to take out of the hips, because the actor's own place says where it is. */
    int motion;
    bl_play_track weight;
} bl_play_span;

typedef struct bl_play_spans {
    const bl_play_span *items; /**< By their start. */
    int count;
} bl_play_spans;

/** One expression over the whole play. A face shows the sum of these and its mouth by name, up to 1. */
typedef struct bl_play_expression {
    bl_play_track vrm;   /**< Its one name is that of VRM 1. */
    bl_play_track arkit; /**< The shapes that look like it; may be none. */
} bl_play_expression;

typedef enum bl_face { BL_FACE_NONE, BL_FACE_VRM, BL_FACE_ARKIT } bl_face;

typedef struct bl_performer {
    const bl_actor *actor;
    const bl_play_asset *avatar; /**< May be NULL. */
    bl_face face;                /**< Which of a mouth's tracks its avatar can show. */
    bl_cues cues, lines, weapons[BL_SLOT_COUNT];
    bl_play_track position, heading;
    bl_play_spans layers[BL_LAYER_COUNT];
    const bl_play_expression *expressions;
    int expression_count;
} bl_performer;

typedef struct bl_performance {
    const bl_play *play;
    double duration;
    bl_cues cues;
    const bl_performer *performers; /**< In the order of the play's actors. */
    int performer_count;
    bl_cues shots; /**< The camera's cues. Its tracks mean nothing before the first. */
    bl_play_track camera_position, camera_target, camera_field_of_view;
    const bl_play_asset *set;           /**< May be NULL. */
    const bl_play_asset *const *assets; /**< Each file once, to load before playing. */
    int asset_count;
    const bl_mouth *const *mouths;
    int mouth_count;
    /** The x, z and heading of a clip's hips over its own time. Draw them moved back, then turned back, by these. */
    const bl_play_track *motions;
    int motion_count;
} bl_performance;

BL_API const bl_performance *bl_play_performance(const bl_play *play);

/* The state at a time. It depends on nothing else, so seeking equals playing. None of these allocates. */

typedef struct bl_performer_state {
    double position[3];
    double heading;
    const bl_cue *line;                   /**< What the actor is saying, or NULL. */
    const bl_cue *weapons[BL_SLOT_COUNT]; /**< The cue that filled each slot, or NULL. */
} bl_performer_state;

BL_API bl_performer_state bl_performer_at(const bl_performer *performer, double time);

typedef struct bl_shown_clip {
    const bl_play_span *span;
    double time; /**< Seconds in the clip. */
    double weight;
} bl_shown_clip;

/** Fills up to `room` clips, by layer and oldest first. Returns how many there are, which may be more. */
BL_API int bl_performer_clips(const bl_performer *performer, double time, bl_shown_clip *clips, int room);

typedef struct bl_face_weight {
    const char *name;
    double weight;
} bl_face_weight;

/** Fills up to `room` weights above 0, of the mouth and the expressions together. Returns how many it filled. */
BL_API int bl_performer_face(const bl_performer *performer, double time, bl_face face, bl_face_weight *weights,
                             int room);

typedef struct bl_play_camera {
    double position[3];
    double target[3];
    double field_of_view; /**< Degrees from top to bottom. */
} bl_play_camera;

/** Returns false before the first shot. */
BL_API bool bl_performance_camera(const bl_performance *performance, double time, bl_play_camera *camera);

/** The last of `cues` to have started, unless it is over; or NULL. */
BL_API const bl_cue *bl_cues_current(bl_cues cues, double time);

/* The controller. One thread at a time may use it. */

typedef struct bl_play_controller bl_play_controller;

typedef enum bl_play_status { BL_PLAY_STOPPED, BL_PLAY_PLAYING, BL_PLAY_PAUSED, BL_PLAY_FINISHED } bl_play_status;

/** Options for bl_play_controller_create(). Zero means the default. */
typedef struct bl_play_controller_options {
    /** Runs inside bl_play_controller_update(), with the clock at the cue's start. It may pause, seek or stop. */
    void (*on_cue)(void *context, const bl_cue *cue);
    void *context;
    bl_allocator allocator;
    BL_RESERVED(8);
} bl_play_controller_options;

/** Starts stopped. `play` must outlive it, or last until it is reloaded. Returns NULL when out of memory. */
BL_API bl_play_controller *bl_play_controller_create(const bl_play *play, const bl_play_controller_options *options);
BL_API void bl_play_controller_destroy(bl_play_controller *controller);

/** Lets the clock run; from the start when it has finished. */
BL_API void bl_play_controller_play(bl_play_controller *controller);
BL_API void bl_play_controller_pause(bl_play_controller *controller);

/** Moves the clock, within the play. The cues that it passes over don't fire, and those from `time` on will. */
BL_API void bl_play_controller_seek(bl_play_controller *controller, double time);

/** Halts, and goes back to the start. */
BL_API void bl_play_controller_stop(bl_play_controller *controller);

/** While it is playing, moves the clock on and fires each cue that it reaches, once and in order. */
BL_API void bl_play_controller_update(bl_play_controller *controller, double seconds);

/** Goes on with an edited play at the same time, without firing its past. The old play need no longer exist. */
BL_API void bl_play_controller_reload(bl_play_controller *controller, const bl_play *play);

BL_API double bl_play_controller_time(const bl_play_controller *controller);
BL_API bl_play_status bl_play_controller_status(const bl_play_controller *controller);

BL_END_API

#endif
