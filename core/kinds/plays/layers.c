/*
 * A clip that is replaced fades from the weight that it then has to 0, and the newest has what the others leave. So the
 * weights add up to 1 however fast the changes come, and the keys are in proportion to the changes.
 */
#include "kinds/plays/layers.h"

#include "base/maths.h"

#include <math.h>

typedef struct bl_layer_change {
    bl_play_span span;
    double fade;
    double rate; /**< Once it is replaced: the weight that it loses in a second. */
} change;

/** The clips that are fading out. */
typedef struct leaving {
    const change *first, *end;
    double time, weight, rate;
} leaving;

static void add_change(bl_layer_builder *layer, bl_play_span span, double time, double fade) {
    if (layer->change_count && time - layer->changes[layer->change_count - 1].span.start < BL_PLAY_INSTANT)
        layer->change_count--;
    bool is_idle_already = layer->change_count && !layer->changes[layer->change_count - 1].span.cue;
    span.start = time;
    if (span.cue || !is_idle_already)
        layer->changes[layer->change_count++] = (change){span, fade};
}

bool bl_layer_start(bl_layer_builder *layer, int count) {
    layer->changes = bl_arena_take(layer->arena, (size_t)count * 2 + 1, sizeof *layer->changes);
    layer->busy_until = INFINITY;
    if (layer->changes)
        add_change(layer, layer->idle, 0, 0);
    return layer->changes != NULL;
}

void bl_layer_show(bl_layer_builder *layer, bl_play_span span, double fade) {
    if (layer->busy_until < span.start)
        add_change(layer, layer->idle, layer->busy_until, BL_PLAY_FADE);
    add_change(layer, span.clip ? span : layer->idle, span.start, fade);
    layer->busy_until = span.clip ? span.end : INFINITY;
}

static void add_weight(bl_track_builder *weights, leaving *others, double time) {
    others->weight = others->first == others->end ? 0 : others->weight - others->rate * (time - others->time);
    others->time = time;
    bl_track_add(weights, time, &(double){bl_clamp(1 - others->weight, 0, 1)});
}

static void weigh(bl_arena *arena, change *current, const change *next, leaving *others) {
    bl_track_builder weights = {arena, {.width = 1}};
    double until = next ? next->span.start : INFINITY;
    add_weight(&weights, others, current->span.start);
    while (others->first < others->end && others->first->span.end <= until) {
        const change *gone = others->first++;
        add_weight(&weights, others, fmax(gone->span.end, others->time));
        others->rate = others->first == others->end ? 0 : others->rate - gone->rate;
    }
    current->span.end = next ? until + next->fade : INFINITY;
    if (next) {
        add_weight(&weights, others, until);
        bl_track_add(&weights, current->span.end, &(double){0});
        current->rate = next->fade > 0 ? (1 - others->weight) / next->fade : 0;
        *others = (leaving){others->first, current + 1, until, 1, others->rate + current->rate};
    }
    current->span.weight = weights.track;
}

/** After a cut, no clip is left fading out. */
static void drop_ended(leaving *others) {
    for (; others->first < others->end && others->first->span.end <= others->time; others->first++)
        others->rate -= others->first->rate;
}

bl_play_spans bl_layer_finish(bl_layer_builder *layer) {
    if (isfinite(layer->busy_until))
        add_change(layer, layer->idle, layer->busy_until, BL_PLAY_FADE);
    change *changes = layer->changes, *end = changes + layer->change_count;
    int count = 0;
    for (const change *each = changes; each < end; each++)
        count += each->span.clip != NULL;
    bl_play_span *spans = count ? bl_arena_take(layer->arena, (size_t)count, sizeof *spans) : NULL, *next = spans;
    leaving others = {changes, changes};
    for (change *each = changes; spans && each < end; each++) {
        drop_ended(&others);
        weigh(layer->arena, each, each + 1 < end ? each + 1 : NULL, &others);
        if (each->span.clip)
            *next++ = each->span;
    }
    return (bl_play_spans){spans, spans ? count : 0};
}
