/** What a play takes from audio and lip-sync files. */
#ifndef BL_KINDS_PLAYS_SPEECH_H
#define BL_KINDS_PLAYS_SPEECH_H

#include "data/files/resource.h"

#include <backlot/performance.h>

typedef struct bl_speech {
    double length;     /**< Negative for audio in a format that is not measured. */
    bl_mouth mouth;    /**< Its format is NULL when the file moves no mouth. */
    double promised;   /**< The length that a file's header gives, when the file ends before that; else 0. */
    bool is_cut_short; /**< The same, for a format in which that length is not known. */
} bl_speech;

/** Both give a bl_speech. The mouth of audio follows its loudness. */
extern const bl_format bl_audio_format, bl_lip_sync_format;

/** The index of an ARKit shape, in any letter case and also with _L or _R for its side; or -1. */
int bl_arkit_shape_find(const char *name);

/** ARKit's own spelling. */
const char *bl_arkit_shape_name(int shape);

/** Fills in the VRM vowels that look like a weight for each ARKit shape. Returns their number, which is 5. */
int bl_arkit_find_vowels(const double *by_shape, bl_face_weight *weights);

/** A mouth that is wide open where `levels` times `factor` is 1. */
bl_mouth bl_mouth_from_loudness(bl_arena *arena, const char *path, const bl_play_track *levels, double factor);

#endif
