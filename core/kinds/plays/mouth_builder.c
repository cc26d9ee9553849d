#include "kinds/plays/mouth_builder.h"

#include "base/maths.h"

#include <math.h>
#include <string.h>

enum { AA, IH, OU, EE, OH, VOWEL_COUNT };
static const char *const vowels[VOWEL_COUNT] = {"aa", "ih", "ou", "ee", "oh"};

/* The shapes that speech uses come first. */
enum { JAW, FUNNEL, PUCKER, STRETCH, LOWER_DOWN = 5, PRESS = 7, UPPER_UP = 9, ROLL_LOWER = 11, SPEECH_SHAPES };
static const char *const shapes[BL_MOST_TRACK_VALUES] = {
    "jawOpen",
    "mouthFunnel",
    "mouthPucker",
    "mouthStretchLeft",
    "mouthStretchRight",
    "mouthLowerDownLeft",
    "mouthLowerDownRight",
    "mouthPressLeft",
    "mouthPressRight",
    "mouthUpperUpLeft",
    "mouthUpperUpRight",
    "mouthRollLower",
    "mouthRollUpper",
    "mouthClose",
    "mouthLeft",
    "mouthRight",
    "mouthSmileLeft",
    "mouthSmileRight",
    "mouthFrownLeft",
    "mouthFrownRight",
    "mouthDimpleLeft",
    "mouthDimpleRight",
    "mouthShrugLower",
    "mouthShrugUpper",
    "jawForward",
    "jawLeft",
    "jawRight",
    "tongueOut",
    "cheekPuff",
    "cheekSquintLeft",
    "cheekSquintRight",
    "noseSneerLeft",
    "noseSneerRight",
    "browDownLeft",
    "browDownRight",
    "browInnerUp",
    "browOuterUpLeft",
    "browOuterUpRight",
    "eyeBlinkLeft",
    "eyeBlinkRight",
    "eyeSquintLeft",
    "eyeSquintRight",
    "eyeWideLeft",
    "eyeWideRight",
    "eyeLookUpLeft",
    "eyeLookUpRight",
    "eyeLookDownLeft",
    "eyeLookDownRight",
    "eyeLookInLeft",
    "eyeLookInRight",
    "eyeLookOutLeft",
    "eyeLookOutRight",
};

typedef struct viseme {
    double vrm[VOWEL_COUNT];
    double arkit[SPEECH_SHAPES];
} viseme;

#define BOTH_SIDES(shape, weight) [shape] = (weight), [(shape) + 1] = (weight)

/* Rhubarb's A to H, then X. */
static const viseme visemes[] = {
    {{0}, {BOTH_SIDES(PRESS, 0.5)}},                                                /* Shut: P, B, M. */
    {{[IH] = 0.6}, {[JAW] = 0.1, BOTH_SIDES(STRETCH, 0.4)}},                        /* Teeth: K, S, EE. */
    {{[AA] = 0.3, [EE] = 0.6}, {[JAW] = 0.35, BOTH_SIDES(LOWER_DOWN, 0.3)}},        /* Open: EH, AE. */
    {{[AA] = 1}, {[JAW] = 0.7}},                                                    /* Wide: AA. */
    {{[OH] = 0.8}, {[JAW] = 0.3, [FUNNEL] = 0.6}},                                  /* Rounded: AO, ER. */
    {{[OU] = 1}, {[JAW] = 0.1, [PUCKER] = 0.9}},                                    /* Puckered: UW, W. */
    {{[IH] = 0.25}, {[JAW] = 0.05, BOTH_SIDES(UPPER_UP, 0.3), [ROLL_LOWER] = 0.6}}, /* On the lip: F, V. */
    {{[AA] = 0.5, [IH] = 0.2}, {[JAW] = 0.4, BOTH_SIDES(STRETCH, 0.15)}},           /* Tongue up: L. */
    {{0}, {0}},                                                                     /* At rest. */
};
static const char letters[] = "ABCDEFGHX";
static const viseme *const rest = &visemes[BL_COUNT(visemes) - 1];

/* A mouth takes this long to go from one of Rhubarb's shapes to the next. */
static const double EASE = 0.05;
static const double LONGEST = 1e9;

int bl_arkit_shape_find(const char *name) {
    char spelled[32];
    size_t size = strlen(name);
    bool is_left = bl_text_ends_with_ignoring_case(name, "_L");
    if ((is_left || bl_text_ends_with_ignoring_case(name, "_R")) && size + 4 <= sizeof spelled) {
        memcpy(spelled, name, size - 2);
        memcpy(spelled + size - 2, is_left ? "Left" : "Right", is_left ? sizeof "Left" : sizeof "Right");
        name = spelled;
    }
    for (int i = 0; i < BL_COUNT(shapes); i++)
        if ((shapes[i][0] | 0x20) == (name[0] | 0x20) && bl_text_equal_ignoring_case(shapes[i], name))
            return i;
    return -1;
}

const char *bl_arkit_shape_name(int shape) {
    return shapes[shape];
}

static void steer_mouth(bl_mouth_builder *mouth, double start, double duration, const viseme *shape) {
    bl_track_steer(&mouth->vrm, start, duration, shape->vrm);
    bl_track_steer(&mouth->arkit, start, duration, shape->arkit);
}

static double rounded(double weight) {
    return round(bl_clamp(weight, 0, 1) * 1e4) / 1e4;
}

/** Each vowel is a whole mouth, so together they must not exceed 1. */
static void find_vowels(const double *w, double *out) {
    out[AA] = w[JAW] * (1 - fmax(w[PUCKER], w[FUNNEL]));
    out[IH] = (w[STRETCH] + w[STRETCH + 1]) / 2;
    out[OU] = w[PUCKER];
    out[EE] = (w[LOWER_DOWN] + w[LOWER_DOWN + 1]) / 2;
    out[OH] = w[FUNNEL];
    double sum = fmax(out[AA] + out[IH] + out[OU] + out[EE] + out[OH], 1);
    for (int i = 0; i < VOWEL_COUNT; i++)
        out[i] = rounded(out[i] / sum);
}

int bl_arkit_find_vowels(const double *by_shape, bl_face_weight *weights) {
    double found[VOWEL_COUNT];
    find_vowels(by_shape, found);
    for (int i = 0; i < VOWEL_COUNT; i++)
        weights[i] = (bl_face_weight){vowels[i], found[i]};
    return VOWEL_COUNT;
}

bl_mouth_builder bl_mouth_start(bl_arena *arena) {
    return (bl_mouth_builder){{arena, {.width = VOWEL_COUNT, .names = vowels}}, {arena}};
}

const char *bl_mouth_add_cue(bl_mouth_builder *mouth, const char *value, double start, double end) {
    const char *letter = value && strlen(value) == 1 ? strchr(letters, *value) : NULL;
    if (!letter)
        return "a \"value\" from A to H, or X";
    if (start < mouth->latest || end < start || end > LONGEST)
        return "a \"start\" and an \"end\" in the order of time";
    if (!mouth->arkit.track.width) {
        mouth->arkit.track = (bl_play_track){.width = SPEECH_SHAPES, .names = shapes};
        steer_mouth(mouth, 0, 0, rest);
    }
    steer_mouth(mouth, start, fmin(EASE, (end - start) / 2), &visemes[letter - letters]);
    steer_mouth(mouth, end, EASE, rest);
    mouth->latest = start;
    mouth->length = end;
    return NULL;
}

int bl_mouth_add_shape(bl_mouth_builder *mouth, const char *name) {
    bl_play_track *track = &mouth->arkit.track;
    int shape = name ? bl_arkit_shape_find(name) : -1;
    if (!track->names)
        track->names = mouth->names = bl_arena_take(mouth->arkit.arena, BL_MOST_TRACK_VALUES, sizeof *mouth->names);
    if (shape >= 0 && !mouth->columns[shape] && mouth->names) {
        mouth->names[track->width++] = shapes[shape];
        mouth->columns[shape] = track->width;
    }
    return shape;
}

bool bl_mouth_add_frame(bl_mouth_builder *mouth, double time, double duration, const double *by_shape) {
    if (time < mouth->latest || time > LONGEST)
        return false;
    double kept[BL_MOST_TRACK_VALUES] = {0}, row[BL_MOST_TRACK_VALUES] = {0}, vrm[VOWEL_COUNT];
    for (int shape = 0; shape < BL_MOST_TRACK_VALUES; shape++)
        if (mouth->columns[shape])
            kept[shape] = row[mouth->columns[shape] - 1] = rounded(by_shape[shape]);
    find_vowels(kept, vrm);
    bl_track_add(&mouth->vrm, time, vrm);
    bl_track_add(&mouth->arkit, time, row);
    mouth->latest = time;
    mouth->length = time + duration;
    return true;
}

void bl_mouth_shut(bl_mouth_builder *mouth) {
    static const double shut[BL_MOST_TRACK_VALUES] = {0};
    bl_track_steer(&mouth->vrm, mouth->length, EASE, shut);
    bl_track_steer(&mouth->arkit, mouth->length, EASE, shut);
}
