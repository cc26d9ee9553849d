/** The steps from a play as it is written to its performance: assets, cues, then each performer's tracks. */
#ifndef BL_KINDS_PLAYS_COMPILER_H
#define BL_KINDS_PLAYS_COMPILER_H

#include "import/import.h"
#include "kinds/plays/format.h"
#include "kinds/plays/speech.h"
#include "kinds/plays/track.h"

/** How long a clip or a line lasts when its file is missing, in seconds. */
#define BL_MISSING_LENGTH 1.0

/** A file that is opened once, however many cues name it. */
typedef struct bl_opened_asset {
    bl_play_asset asset;
    const void *content; /**< A bl_model_file or a bl_speech; NULL when it is missing or can't be used. */
    bool is_among_mouths;
} bl_opened_asset;

/** A clip where a cue or an actor names it. */
typedef struct bl_clip_use {
    const bl_json_value *value; /**< NULL for none. */
    const bl_opened_asset *file;
    int animation;
    double length; /**< Negative when it is missing. */
    double end;    /**< When it is over, or another has its layer. */
} bl_clip_use;

typedef struct bl_planned_cue {
    bl_cue cue;
    bl_clip_use *clips; /**< For BL_ACTION_ANIMATE: one for each layer. */
    double from, to;    /**< For a step: seconds in its clips. */
    bool is_guess;      /**< Its duration stands in for that of a file which was not looked for. */
} bl_planned_cue;

/** What the compiler keeps about an actor. */
typedef struct bl_cast_member {
    bl_performer *performer;
    const bl_rig *avatar; /**< May be NULL. */
    bl_clip_use idle;
    bool has_spoken; /**< A line that moves a mouth has been compiled. */
} bl_cast_member;

typedef struct bl_compiler {
    bl_reader *reader;
    bl_arena *arena;
    bl_performance *performance;
    bl_cast_member *cast;
    bl_table assets[BL_PLAY_WEAPON + 1]; /**< For each role, by path; or by name when missing. */
    bl_table motions;
    int motion_key_count;
} bl_compiler;

/** Also checks the play against the project. The performance is whole only when the play has no error. */
void bl_play_compile(bl_reader *reader, const bl_play *play, bl_performance *performance);

static inline const bl_planned_cue *bl_plan_of(const bl_cue *cue) {
    return (const bl_planned_cue *)cue;
}

static inline const bl_json_value *bl_cue_source(const bl_cue *cue) {
    return cue->event ? cue->event->source : cue->step->source;
}

/* assets.c. Each records its references, and warns of what the project lacks. */

void bl_compile_set(bl_compiler *compiler);
void bl_compile_actor(bl_compiler *compiler, bl_cast_member *member);
bl_clip_use bl_compile_clip(bl_compiler *compiler, const bl_json_value *value);
void bl_compile_line(bl_compiler *compiler, bl_planned_cue *line);
void bl_compile_equip(bl_compiler *compiler, bl_cue *cue);

/* expressions.c */

/** The name that VRM 1 has for an expression that may have that of VRM 0. */
const char *bl_expression_name(const char *written);

void bl_check_expression(bl_compiler *compiler, const bl_cue *cue);
void bl_compile_expressions(bl_compiler *compiler, bl_performer *performer);

/* tracks.c */

void bl_compile_tracks(bl_compiler *compiler, const bl_cast_member *member);
void bl_compile_camera(bl_compiler *compiler);

/* root_motion.c */

/** The hips; or on a rig that is no humanoid, the highest joint that the clip moves. -1 for none. */
int bl_motion_joint(const bl_rig *rig, const bl_clip *clip);

typedef enum bl_motion_part {
    BL_WHOLE_MOTION,
    BL_DRIFT_ALONE /**< The straight way from the first frame to the last, without which a loop stays in place. */
} bl_motion_part;

/** The index among the performance's motions of a clip on this actor; -1 for a clip that is missing or has no drift. */
int bl_compile_motion(bl_compiler *compiler, const bl_cast_member *member, const bl_clip_use *clip,
                      bl_motion_part part);

/** Carries the actor along with `span` from wherever it is at the span's start, until `until`. */
void bl_follow_motion(bl_compiler *compiler, const bl_play_span *span, double until, bl_track_builder *position,
                      bl_track_builder *heading);

#endif
