/* Rhubarb, ARKit and Audio2Face files, each turned into tracks for VRM expressions and for ARKit shapes. */
#include "base/limits.h"
#include "base/maths.h"
#include "kinds/plays/speech.h"
#include "kinds/plays/track.h"
#include "json/diagnostics.h"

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
static const double USUAL_FRAME_RATE = 30, LONGEST = 1e9;

typedef struct reading {
    bl_opening *opening;
    bl_track_builder vrm, arkit;
    double length;
    int columns[BL_MOST_TRACK_VALUES]; /**< For each shape, 1 more than its place in the track; 0 when it has none. */
} reading;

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

static void steer_mouth(reading *r, double start, double duration, const viseme *shape) {
    bl_track_steer(&r->vrm, start, duration, shape->vrm);
    bl_track_steer(&r->arkit, start, duration, shape->arkit);
}

static void read_rhubarb(reading *r, const bl_json_value *cues) {
    r->arkit.track = (bl_play_track){.width = SPEECH_SHAPES, .names = shapes};
    steer_mouth(r, 0, 0, rest);
    double previous = 0;
    BL_JSON_EACH (cue, cues) {
        const char *value = bl_json_text(cue, "value");
        const char *letter = value && strlen(value) == 1 ? strchr(letters, *value) : NULL;
        double start = bl_json_number(cue, "start", -1), end = bl_json_number(cue, "end", -1);
        if (!letter || start < previous || end < start || end > LONGEST) {
            bl_opening_fail(r->opening, "The mouth cue at /mouthCues/%d needs %s.", (int)cue->index,
                            letter ? "a \"start\" and an \"end\" in the order of time"
                                   : "a \"value\" from A to H, or X");
            return;
        }
        steer_mouth(r, start, fmin(EASE, (end - start) / 2), &visemes[letter - letters]);
        steer_mouth(r, end, EASE, rest);
        previous = start;
        r->length = end;
    }
}

/** Gives the shape of each name, or -1, and a place in the track to each shape that is among them. */
static int *read_names(reading *r, bl_arena *scratch, const bl_json_value *names) {
    int *found = bl_arena_take(scratch, (size_t)bl_json_count(names), sizeof *found), *next = found;
    const char **used = bl_arena_take(r->opening->arena, BL_MOST_TRACK_VALUES, sizeof *used);
    r->arkit.track.names = used;
    for (const bl_json_value *name = bl_json_first(names); name && found && used; name = name->next) {
        const char *text = name->key ? name->key : name->text;
        int shape = *next++ = text ? bl_arkit_shape_find(text) : -1;
        if (shape >= 0 && !r->columns[shape]) {
            used[r->arkit.track.width++] = shapes[shape];
            r->columns[shape] = r->arkit.track.width;
        }
    }
    return r->arkit.track.width ? found : bl_opening_fail(r->opening, "It names no ARKit shape, such as \"jawOpen\".");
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

/** `weights` is a list in the order of the names, or an object by name. */
static bool add_frame(reading *r, double time, const bl_json_value *weights, const int *named, int name_count) {
    double by_shape[BL_MOST_TRACK_VALUES] = {0}, row[BL_MOST_TRACK_VALUES] = {0}, vrm[VOWEL_COUNT];
    if (!bl_json_is(weights, BL_JSON_OBJECT) &&
        !(bl_json_is(weights, BL_JSON_ARRAY) && bl_json_count(weights) == name_count))
        return false;
    BL_JSON_EACH (weight, weights) {
        int shape = weight->key ? bl_arkit_shape_find(weight->key) : named[weight->index];
        if (weight->type != BL_JSON_NUMBER)
            return false;
        if (shape >= 0 && r->columns[shape])
            by_shape[shape] = row[r->columns[shape] - 1] = rounded(weight->number);
    }
    find_vowels(by_shape, vrm);
    bl_track_add(&r->vrm, time, vrm);
    bl_track_add(&r->arkit, time, row);
    return true;
}

static void read_frames(reading *r, const bl_json *json, const bl_json_value *names, const bl_json_value *frames) {
    double rate = bl_json_number(bl_json_member(json->root, "metadata"), "fps", USUAL_FRAME_RATE);
    rate = bl_json_number(json->root, "fps", bl_json_number(json->root, "exportFps", rate));
    const int *named = read_names(r, json->arena, names);
    if (rate < 0.001)
        bl_opening_fail(r->opening, "Its \"fps\" must be greater than 0.");
    double previous = 0;
    for (const bl_json_value *frame = frames->first; frame && named && !r->opening->fault; frame = frame->next) {
        int index = (int)frame->index;
        double time = bl_json_number(frame, "time", index / rate);
        const bl_json_value *weights = frame->type == BL_JSON_ARRAY ? frame : bl_json_member(frame, "weights");
        if (time < previous || time > LONGEST)
            bl_opening_fail(r->opening, "The frame at /%s/%d is out of the order of time.", frames->key, index);
        else if (!add_frame(r, time, weights, named, bl_json_count(names)))
            bl_opening_fail(r->opening, "The frame at /%s/%d needs a number for each of the %d names.", frames->key,
                            index, bl_json_count(names));
        previous = time;
        r->length = time + 1 / rate;
    }
    /* A line may last longer than its frames, and the mouth must not hang open. */
    static const double shut[BL_MOST_TRACK_VALUES] = {0};
    bl_track_steer(&r->vrm, r->length, EASE, shut);
    bl_track_steer(&r->arkit, r->length, EASE, shut);
}

/** Returns the name of the format. */
static const char *read_any(reading *r, const bl_json *json) {
    const bl_json_value *cues = bl_json_member(json->root, "mouthCues"),
                        *matrix = bl_json_member(json->root, "weightMat"),
                        *frames = bl_json_member(json->root, "frames"), *names = bl_json_member(json->root, "names");
    if (bl_json_is(cues, BL_JSON_ARRAY)) {
        read_rhubarb(r, cues);
        return "rhubarb";
    }
    if (bl_json_is(matrix, BL_JSON_ARRAY)) {
        read_frames(r, json, bl_json_member(json->root, "facsNames"), matrix);
        return "audio2face";
    }
    if (bl_json_is(frames, BL_JSON_ARRAY)) {
        read_frames(r, json, names ? names : bl_json_member(frames->first, "weights"), frames);
        return "arkit";
    }
    return bl_opening_fail(r->opening, "It is not lip-sync: it has no \"mouthCues\", \"frames\" or \"weightMat\".");
}

static bool parse(bl_opening *opening, bl_json *json) {
    const bl_limits *limits = &opening->files->limits;
    if (opening->file->size > limits->document)
        return bl_opening_fail(opening, "It is larger than the document limit of %s (max-document).",
                               bl_size_describe(limits->document).text);
    if (bl_files_read_json(opening->files, opening->file, json))
        return true;
    bl_diagnostics_finish(json);
    const bl_diagnostic *error = bl_diagnostics_first(json, BL_ERROR);
    return error && bl_opening_fail(opening, "Line %d: %s", error->line, error->message);
}

static const void *read_lip_sync(bl_opening *opening) {
    bl_arena scratch = {.allocator = opening->arena->allocator};
    bl_json json = {.arena = &scratch};
    reading r = {opening, {opening->arena, {.width = VOWEL_COUNT, .names = vowels}}, {opening->arena}};
    const char *format = parse(opening, &json) ? read_any(&r, &json) : NULL;
    opening->arena->failed |= scratch.failed;
    bl_arena_free(&scratch);
    bl_speech *speech = format && !opening->fault ? bl_arena_take(opening->arena, 1, sizeof *speech) : NULL;
    if (speech)
        *speech = (bl_speech){r.length, {opening->file->path, format, r.vrm.track, r.arkit.track}};
    return speech;
}

const bl_format bl_lip_sync_format = {"lip-sync", read_lip_sync};
