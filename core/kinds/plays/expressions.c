/* Expressions, for faces with VRM expressions and for those with ARKit shapes. */
#include "kinds/plays/compiler.h"
#include "kinds/plays/layers.h"

enum { MOST_SHAPES = 6 };

typedef struct preset {
    const char *name, *old_name;
    const char *shapes[MOST_SHAPES + 1];
    double weights[MOST_SHAPES];
} preset;

#define BOTH(shape) shape "Left", shape "Right"

static const preset presets[] = {
    {"happy", "joy", {BOTH("mouthSmile"), BOTH("cheekSquint")}, {0.8, 0.8, 0.4, 0.4}},
    {"angry", NULL, {BOTH("browDown"), BOTH("noseSneer"), BOTH("mouthFrown")}, {1, 1, 0.4, 0.4, 0.3, 0.3}},
    {"sad", "sorrow", {"browInnerUp", BOTH("mouthFrown")}, {0.8, 0.7, 0.7}},
    {"relaxed", "fun", {BOTH("mouthSmile"), BOTH("eyeSquint")}, {0.35, 0.35, 0.3, 0.3}},
    {"surprised", NULL, {"browInnerUp", BOTH("browOuterUp"), BOTH("eyeWide"), "jawOpen"}, {1, 0.8, 0.8, 0.8, 0.8, 0.3}},
    {"neutral"},
    {"blink", NULL, {BOTH("eyeBlink")}, {1, 1}},
    {"blinkLeft", "blink_l", {"eyeBlinkLeft"}, {1}},
    {"blinkRight", "blink_r", {"eyeBlinkRight"}, {1}},
    {"lookUp", NULL, {BOTH("eyeLookUp")}, {1, 1}},
    {"lookDown", NULL, {BOTH("eyeLookDown")}, {1, 1}},
    {"lookLeft", NULL, {"eyeLookOutLeft", "eyeLookInRight"}, {1, 1}},
    {"lookRight", NULL, {"eyeLookInLeft", "eyeLookOutRight"}, {1, 1}},
    {"aa", "a", {"jawOpen"}, {0.7}},
    {"ih", "i", {"jawOpen", BOTH("mouthStretch")}, {0.15, 0.6, 0.6}},
    {"ou", "u", {"jawOpen", "mouthPucker"}, {0.1, 0.9}},
    {"ee", "e", {"jawOpen", BOTH("mouthLowerDown")}, {0.25, 0.5, 0.5}},
    {"oh", "o", {"jawOpen", "mouthFunnel"}, {0.35, 0.75}},
};

static const preset *find_preset(const char *name) {
    for (const preset *each = presets; each < presets + BL_COUNT(presets); each++)
        if (bl_text_equal_ignoring_case(each->name, name) ||
            (each->old_name && bl_text_equal_ignoring_case(each->old_name, name)))
            return each;
    return NULL;
}

const char *bl_expression_name(const char *written) {
    const preset *found = find_preset(written);
    return found ? found->name : written;
}

void bl_check_expression(bl_compiler *compiler, const bl_cue *cue) {
    const bl_cast_member *member = &compiler->cast[cue->actor];
    const bl_rig *avatar = member->avatar;
    const char *name = bl_expression_name(cue->event->expression);
    if (!avatar)
        return;
    bool is_arkit = member->performer->face == BL_FACE_ARKIT;
    bl_names known = is_arkit ? BL_NAMES(presets, BL_COUNT(presets), name)
                              : BL_NAMES(avatar->expressions, avatar->expression_count, name);
    if (bl_names_find(known, name) < 0 && !(is_arkit && bl_arkit_shape_find(name) >= 0))
        bl_report(compiler->reader->json, BL_WARNING, "unknown-expression",
                  bl_field_place(cue->event->source, "expression"), "\"%s\" can't show the expression \"%.80s\".%s",
                  avatar->path, name, bl_suggest(compiler->reader->json, known, name));
}

typedef struct growing {
    const char *name, *shape;
    bl_track_builder weight;
} growing;

static bl_play_track arkit_track(bl_arena *arena, growing *expression) {
    const preset *found = find_preset(expression->name);
    bl_play_track weight = expression->weight.track;
    int shape = bl_arkit_shape_find(expression->name);
    if (shape >= 0) {
        expression->shape = bl_arkit_shape_name(shape);
        weight.names = &expression->shape;
        return weight;
    }
    bl_track_builder shapes = {arena, {.names = found ? found->shapes : presets[0].shapes}};
    shapes.track.width = found ? bl_names_of(found->shapes).count : 0;
    for (int i = 0; found && shapes.track.width && i < weight.key_count; i++) {
        const double *key = bl_track_key(&weight, i);
        double values[MOST_SHAPES];
        for (int j = 0; j < MOST_SHAPES; j++)
            values[j] = key[1] * found->weights[j];
        bl_track_add(&shapes, key[0], values);
    }
    return shapes.track;
}

static void show(bl_track_builder *weight, const bl_cue *cue) {
    bool lasts = cue->event->duration < 0;
    bl_track_steer(weight, cue->start, BL_PLAY_FADE, &cue->event->weight);
    if (!lasts)
        bl_track_steer(weight, cue->start + cue->duration, BL_PLAY_FADE, &(double){0});
}

void bl_compile_expressions(bl_compiler *compiler, bl_performer *performer) {
    bl_arena *arena = compiler->arena;
    bl_table by_name = {arena};
    growing **all = NULL;
    int count = 0;
    for (int i = 0; i < performer->cues.count; i++) {
        const bl_cue *cue = performer->cues.items[i];
        if (cue->action != BL_ACTION_EXPRESSION)
            continue;
        const char *name = bl_expression_name(cue->event->expression);
        growing *expression = bl_table_get(&by_name, name);
        if (!expression) {
            expression = bl_arena_take(arena, 1, sizeof *expression);
            all = bl_arena_grow(arena, all, count, sizeof(growing *));
            if (!expression || !all)
                return;
            *expression = (growing){name, NULL, {arena, {.width = 1, .names = &expression->name}}};
            bl_track_add(&expression->weight, 0, &(double){0});
            bl_table_put(&by_name, name, expression);
            all[count++] = expression;
        }
        show(&expression->weight, cue);
    }
    bl_play_expression *made = count ? bl_arena_take(arena, (size_t)count, sizeof *made) : NULL;
    for (int i = 0; made && i < count; i++)
        made[i] = (bl_play_expression){all[i]->weight.track, arkit_track(arena, all[i])};
    performer->expressions = made;
    performer->expression_count = made ? count : 0;
}
