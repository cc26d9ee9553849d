/* Events and steps become cues, in the order of time, each with the time at which it ends. */
#include "kinds/plays/cues.h"

#include "kinds/plays/compiler.h"

#include <math.h>
#include <stdlib.h>

static const double FRAMES_A_SECOND = 60;

typedef struct plan {
    bl_planned_cue *cues;
    int count;
} plan;

static bl_planned_cue *add_cue(plan *all, bl_cue cue) {
    all->cues[all->count].cue = cue;
    return &all->cues[all->count++];
}

/** `values` has one for each layer. `plain` is the `clip` that serves when there is none for the body. */
static double use_clips(bl_compiler *compiler, bl_planned_cue *planned, const bl_json_value *plain,
                        const bl_json_value **values) {
    bl_clip_use *clips = planned->clips = bl_arena_take(compiler->arena, BL_LAYER_COUNT, sizeof *clips);
    bl_clip_use whole = bl_compile_clip(compiler, plain);
    double longest = -1;
    for (int layer = 0; clips && layer < BL_LAYER_COUNT; layer++) {
        clips[layer] = bl_compile_clip(compiler, values[layer]);
        if (layer == BL_LAYER_BODY && !clips[layer].value)
            clips[layer] = whole;
        if (!clips[layer].value)
            continue;
        planned->cue.clip = planned->cue.clip ? planned->cue.clip : clips[layer].value->text;
        planned->cue.lacks_file |= clips[layer].length < 0;
        longest = fmax(longest, clips[layer].length);
    }
    return longest;
}

static void plan_animation(bl_compiler *compiler, bl_planned_cue *planned) {
    const bl_play_event *event = planned->cue.event;
    const bl_json_value *layers = event->layers.source;
    double length = use_clips(compiler, planned, bl_json_member(event->source, "clip"),
                              (const bl_json_value *[]){bl_json_member(layers, "BODY"), bl_json_member(layers, "ROOT"),
                                                        bl_json_member(layers, "FACE")});
    if (event->duration < 0)
        planned->cue.duration = length < 0 ? BL_MISSING_LENGTH : fmax(length - planned->cue.offset, 0);
}

static void plan_event(bl_compiler *compiler, plan *all, const bl_play_event *event) {
    int actor = event->actor ? (int)(event->actor - compiler->performance->play->actors) : -1;
    bl_cue cue = {event->action, event->start, fmax(event->duration, 0), .actor = actor, .event = event};
    if (actor < 0 && event->action != BL_ACTION_CAMERA)
        return;
    double offset = fmax(bl_json_number(event->source, "offset", 0), 0);
    if (bl_event_animates(event)) {
        cue.action = BL_ACTION_ANIMATE;
        cue.offset = event->loop ? 0 : offset;
        plan_animation(compiler, add_cue(all, cue));
    }
    if (bl_event_speaks(event)) {
        cue.action = BL_ACTION_SPEAK;
        cue.offset = offset;
        bl_compile_line(compiler, add_cue(all, cue));
    }
    if (event->action == BL_ACTION_EQUIP) {
        if (bl_event_slot(event) >= 0)
            bl_compile_equip(compiler, &add_cue(all, cue)->cue);
    } else if (event->action == BL_ACTION_EXPRESSION) {
        if (event->expression)
            bl_check_expression(compiler, &add_cue(all, cue)->cue);
    } else if (cue.action != BL_ACTION_IMPLIED && cue.action != BL_ACTION_ANIMATE && cue.action != BL_ACTION_SPEAK) {
        add_cue(all, cue);
    }
}

static void plan_step(bl_compiler *compiler, bl_planned_cue *planned) {
    const bl_play_step *step = planned->cue.step;
    const bl_json_value *source = step->source;
    double length =
        use_clips(compiler, planned, bl_json_member(source, "clip"),
                  (const bl_json_value *[]){bl_json_member(source, "body"), bl_json_member(source, "root"), NULL});
    double from = step->from / FRAMES_A_SECOND, to = step->to / FRAMES_A_SECOND;
    if (length < 0)
        length = step->to < 0 ? from + BL_MISSING_LENGTH : to;
    /* A clip need not end on a whole frame. */
    else if (fmax(from, to) > length + 1 / FRAMES_A_SECOND)
        bl_report(compiler->reader->json, BL_WARNING, "beyond-clip", bl_field_place(source, from > to ? "from" : "to"),
                  "The clip ends at frame %.0f, and so does this step.", length * FRAMES_A_SECOND);
    planned->from = fmin(from, length);
    planned->to = step->to < 0 ? length : fmin(to, length);
    planned->cue.duration = planned->to - planned->from;
}

/** With the start beside it, sorting need not reach into the cues, which lie far apart. */
typedef struct timed {
    double start;
    const bl_cue *cue;
} timed;

static int by_start(const void *left, const void *right) {
    const timed *a = left, *b = right;
    return a->start != b->start ? (a->start > b->start) - (a->start < b->start) : (a->cue > b->cue) - (a->cue < b->cue);
}

static bl_cues put_in_order(bl_reader *reader, plan all) {
    timed *order = bl_reader_take(reader, all.count, sizeof *order);
    const bl_cue **items = bl_reader_take(reader, all.count, sizeof(bl_cue *));
    if (!order || !items)
        return (bl_cues){0};
    for (int i = 0; i < all.count; i++)
        order[i] = (timed){all.cues[i].cue.start, &all.cues[i].cue};
    qsort(order, (size_t)all.count, sizeof *order, by_start);
    for (int i = 0; i < all.count; i++)
        items[i] = order[i].cue;
    return (bl_cues){items, all.count};
}

static int most_cues_of(const bl_play_event *event) {
    if (!event->actor && event->action != BL_ACTION_CAMERA)
        return 0;
    bool has_other_action = event->action != BL_ACTION_IMPLIED && event->action != BL_ACTION_ANIMATE;
    return bl_event_animates(event) + (bl_event_speaks(event) || has_other_action);
}

static bl_cues make_cues(bl_compiler *compiler, const bl_play *play) {
    int most = play->actor_count ? play->step_count : 0;
    for (int i = 0; i < play->event_count; i++)
        most += most_cues_of(&play->events[i]);
    plan all = {bl_reader_take(compiler->reader, most, sizeof *all.cues)};
    if (!all.cues)
        return (bl_cues){0};
    double start = 0;
    for (int i = 0; play->actor_count && i < play->step_count; i++) {
        bl_planned_cue *planned = add_cue(&all, (bl_cue){BL_ACTION_ANIMATE, start, .step = &play->steps[i]});
        plan_step(compiler, planned);
        start += planned->cue.duration;
    }
    for (int i = 0; i < play->event_count; i++)
        plan_event(compiler, &all, &play->events[i]);
    return put_in_order(compiler->reader, all);
}

void bl_cues_add(bl_arena *arena, bl_cues *list, const bl_cue *cue) {
    const bl_cue **items = bl_arena_grow(arena, (void *)list->items, list->count, sizeof(bl_cue *));
    if (items) {
        items[list->count++] = cue;
        list->items = items;
    }
}

/** The cues of one actor that a later one would take over from. */
typedef struct running {
    bl_cue *move, *turn, *line, *weapons[BL_SLOT_COUNT];
    bl_planned_cue *layers[BL_LAYER_COUNT];
    bl_table expressions;
    double talks_from, talks_until; /**< Of the line that would go on longest. */
} running;

static void take_over(bl_cue **place, bl_cue *cue, double time) {
    if (*place)
        (*place)->end = fmin((*place)->end, time);
    *place = cue;
}

/** An animation is over when the last of its layers is. */
static void take_layer(running *now, int layer, bl_planned_cue *planned, double time) {
    bl_planned_cue *old = now->layers[layer];
    now->layers[layer] = planned;
    if (!old)
        return;
    old->clips[layer].end = fmin(old->clips[layer].end, time);
    old->cue.end =
        fmax(old->clips[BL_LAYER_BODY].end, fmax(old->clips[BL_LAYER_ROOT].end, old->clips[BL_LAYER_FACE].end));
}

static void start_animation(running *now, bl_planned_cue *planned) {
    bl_cue *cue = &planned->cue;
    if (cue->event && cue->event->loop && cue->event->duration < 0)
        cue->end = INFINITY;
    for (int layer = 0; layer < BL_LAYER_COUNT; layer++) {
        if (!planned->clips[layer].value)
            continue;
        planned->clips[layer].end = cue->end;
        take_layer(now, layer, planned, cue->start);
    }
    if (planned->clips[BL_LAYER_ROOT].length > 0) {
        take_over(&now->move, NULL, cue->start);
        take_over(&now->turn, NULL, cue->start);
    }
}

static void start_line(bl_compiler *compiler, running *now, bl_planned_cue *line) {
    bl_cue *cue = &line->cue;
    double until = line->is_guess ? cue->start : cue->end;
    if (cue->start < now->talks_until - 1e-6 || (now->line && cue->start == now->line->start))
        bl_report(compiler->reader->json, BL_WARNING, "overlapping-speech", bl_field_place(cue->event->source, "start"),
                  "\"%.80s\" starts this line while still saying the one that starts at %g s. Move one of them.",
                  cue->event->actor->id, now->talks_from);
    if (until >= now->talks_until) {
        now->talks_from = cue->start;
        now->talks_until = until;
    }
    take_over(&now->line, cue, cue->start);
}

static void start_expression(running *now, bl_cue *cue) {
    const char *name = bl_expression_name(cue->event->expression);
    bl_cue *old = bl_table_get(&now->expressions, name);
    if (cue->event->duration < 0)
        cue->end = INFINITY;
    take_over(&old, cue, cue->start);
    bl_table_put(&now->expressions, name, cue);
}

static void stop_all(running *now, bl_cue *cue) {
    cue->end = cue->start;
    now->talks_until = 0;
    take_over(&now->move, NULL, cue->start);
    take_over(&now->turn, NULL, cue->start);
    take_over(&now->line, NULL, cue->start);
    for (int layer = 0; layer < BL_LAYER_COUNT; layer++)
        take_layer(now, layer, NULL, cue->start);
}

static void start_cue(bl_compiler *compiler, running *now, bl_planned_cue *planned) {
    bl_cue *cue = &planned->cue;
    bl_performer *performer = compiler->cast[cue->actor].performer;
    bl_cues_add(compiler->arena, &performer->cues, cue);
    if (cue->action == BL_ACTION_ANIMATE) {
        start_animation(now, planned);
    } else if (cue->action == BL_ACTION_MOVE || cue->action == BL_ACTION_TURN) {
        take_over(cue->action == BL_ACTION_MOVE ? &now->move : &now->turn, cue, cue->start);
    } else if (cue->action == BL_ACTION_SPEAK) {
        start_line(compiler, now, planned);
        bl_cues_add(compiler->arena, &performer->lines, cue);
    } else if (cue->action == BL_ACTION_EXPRESSION) {
        start_expression(now, cue);
    } else if (cue->action == BL_ACTION_EQUIP) {
        cue->end = cue->event->duration < 0 ? INFINITY : cue->end;
        take_over(&now->weapons[cue->weapon->slot], cue, cue->start);
        bl_cues_add(compiler->arena, &performer->weapons[cue->weapon->slot], cue);
    } else {
        stop_all(now, cue);
    }
}

static void schedule(bl_compiler *compiler) {
    bl_performance *performance = compiler->performance;
    running *actors = bl_reader_take(compiler->reader, performance->performer_count, sizeof *actors);
    bl_cue *shot = NULL;
    for (int i = 0; actors && i < performance->performer_count; i++)
        actors[i].expressions.arena = compiler->arena;
    for (int i = 0; !compiler->arena->failed && i < performance->cues.count; i++) {
        bl_planned_cue *planned = (bl_planned_cue *)performance->cues.items[i];
        bl_cue *cue = &planned->cue;
        cue->end = cue->action == BL_ACTION_CAMERA ? INFINITY : cue->start + cue->duration;
        if (cue->action == BL_ACTION_CAMERA) {
            take_over(&shot, cue, cue->start);
            bl_cues_add(compiler->arena, &performance->shots, cue);
        } else if (actors) {
            start_cue(compiler, &actors[cue->actor], planned);
        }
    }
    for (int i = 0; i < performance->cues.count; i++) {
        const bl_cue *cue = performance->cues.items[i];
        performance->duration = fmax(performance->duration, fmin(cue->end, cue->start + cue->duration));
    }
}

void bl_play_compile(bl_reader *reader, const bl_play *play, bl_performance *performance) {
    bl_arena *arena = reader->json->arena;
    bl_performer *performers = bl_reader_take(reader, play->actor_count, sizeof *performers);
    bl_cast_member *cast = bl_reader_take(reader, play->actor_count, sizeof *cast);
    if (!performers || !cast)
        return;
    *performance = (bl_performance){play, .performers = performers, .performer_count = play->actor_count};
    bl_compiler compiler = {reader, arena, performance, cast, .motions.arena = arena};
    for (int role = 0; role < BL_COUNT(compiler.assets); role++)
        compiler.assets[role].arena = arena;
    bl_compile_set(&compiler);
    for (int i = 0; i < play->actor_count; i++) {
        performers[i].actor = &play->actors[i];
        cast[i].performer = &performers[i];
        bl_compile_actor(&compiler, &cast[i]);
    }
    performance->cues = make_cues(&compiler, play);
    schedule(&compiler);
    if (reader->json->error_count || arena->failed)
        return;
    for (int i = 0; i < play->actor_count; i++) {
        bl_compile_tracks(&compiler, &cast[i]);
        bl_compile_expressions(&compiler, &performers[i]);
    }
    if (!arena->failed)
        bl_compile_camera(&compiler);
}
