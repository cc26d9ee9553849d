/* Expressions and ARKit shapes as the weights of an avatar's morph targets. */
#include "base/maths.h"
#include "kinds/plays/poser.h"
#include "kinds/plays/speech.h"

#include <string.h>

static double fraction(double weight) {
    return weight > 0 ? fmin(weight, 1) : 0;
}

/** With no expression of that name, it is a morph target's. */
static void add_expression(bl_actor_poser *poser, bl_face_weight shown) {
    const bl_rig *rig = poser->rig;
    for (int i = 0; i < rig->expression_count; i++) {
        const bl_face_expression *expression = &rig->expressions[i];
        if (strcmp(expression->name, shown.name) != 0)
            continue;
        double weight = expression->is_binary ? shown.weight > 0.5 : fraction(shown.weight);
        for (int j = 0; j < expression->bind_count; j++)
            bl_morph_sum_add(&poser->morph_sums[expression->binds[j].morph], weight * expression->binds[j].weight);
        return;
    }
    int morph = bl_rig_find_morph(rig, shown.name);
    if (morph >= 0)
        bl_morph_sum_add(&poser->morph_sums[morph], fraction(shown.weight));
}

static void add_shape(bl_actor_poser *poser, bl_face_weight shown) {
    int shape = bl_arkit_shape_find(shown.name);
    for (int morph = 0; shape >= 0 && morph < poser->rig->morph_count; morph++)
        if (poser->shapes[morph] == shape)
            bl_morph_sum_add(&poser->morph_sums[morph], fraction(shown.weight));
}

static void show(bl_actor_poser *poser, const bl_face_weight *weights, int count) {
    for (int i = 0; i < count; i++)
        (poser->performer->face == BL_FACE_ARKIT ? add_shape : add_expression)(poser, weights[i]);
    for (int morph = 0; morph < poser->rig->morph_count; morph++) {
        double sum = poser->morph_sums[morph];
        poser->morph_weights[morph] = isnan(sum) ? poser->rig->morphs[morph].rest : bl_finite_float(fmin(sum, 1));
    }
}

void bl_actor_poser_add_face(bl_actor_poser *poser, double time) {
    bl_face face = poser->performer->face == BL_FACE_ARKIT ? BL_FACE_ARKIT : BL_FACE_VRM;
    show(poser, poser->face, bl_performer_face(poser->performer, time, face, poser->face, poser->face_room));
}

const bl_actor_pose *bl_actor_poser_show_face(bl_actor_poser *poser, const bl_face_weight *shapes, int count) {
    bl_face_weight expressions[BL_ARKIT_EXPRESSION_COUNT];
    bl_face_from_arkit(shapes, count, expressions);
    bl_morph_sums_clear(poser->morph_sums, poser->rig->morph_count);
    if (poser->performer->face == BL_FACE_ARKIT)
        show(poser, shapes, count);
    else
        show(poser, expressions, BL_ARKIT_EXPRESSION_COUNT);
    return &poser->pose;
}

void bl_face_from_arkit(const bl_face_weight *shapes, int count,
                        bl_face_weight expressions[BL_ARKIT_EXPRESSION_COUNT]) {
    static const struct {
        const char *name, *left, *right;
    } others[] = {
        {"blinkLeft", "eyeBlinkLeft", "eyeBlinkLeft"},  {"blinkRight", "eyeBlinkRight", "eyeBlinkRight"},
        {"happy", "mouthSmileLeft", "mouthSmileRight"}, {"angry", "browDownLeft", "browDownRight"},
        {"sad", "mouthFrownLeft", "mouthFrownRight"},   {"surprised", "browOuterUpLeft", "browOuterUpRight"},
    };
    double by_shape[BL_MOST_TRACK_VALUES] = {0};
    for (int i = 0; i < count; i++) {
        int shape = bl_arkit_shape_find(shapes[i].name);
        if (shape >= 0)
            by_shape[shape] = fraction(shapes[i].weight);
    }
    bl_face_weight *next = expressions + bl_arkit_find_vowels(by_shape, expressions);
    for (int i = 0; i < BL_COUNT(others); i++) {
        double sum = by_shape[bl_arkit_shape_find(others[i].left)] + by_shape[bl_arkit_shape_find(others[i].right)];
        *next++ = (bl_face_weight){others[i].name, sum / 2};
    }
}
