#include "base/maths.h"
#include "base/memory.h"

#include <backlot/performance.h>

#include <math.h>

struct bl_play_controller {
    bl_play_controller_options options;
    const bl_performance *performance;
    bl_play_status status;
    double time;
    int next;            /**< The first cue that is still to fire. */
    int fired_now;       /**< How many have fired at exactly `time`. */
    unsigned long jumps; /**< Tells an update that its callback has moved the clock. */
};

static int count_before(bl_cues cues, double time) {
    int count = 0;
    for (int high = cues.count; count < high;) {
        int middle = count + (high - count) / 2;
        if (cues.items[middle]->start < time)
            count = middle + 1;
        else
            high = middle;
    }
    return count;
}

static void jump(bl_play_controller *controller, double time) {
    controller->time = time;
    controller->next = count_before(controller->performance->cues, time);
    controller->fired_now = 0;
    controller->jumps++;
}

bl_play_controller *bl_play_controller_create(const bl_play *play, const bl_play_controller_options *options) {
    bl_play_controller_options given = options ? *options : (bl_play_controller_options){0};
    bl_play_controller *controller = bl_allocate(&given.allocator, 1, sizeof *controller);
    if (controller)
        *controller = (bl_play_controller){given, bl_play_performance(play)};
    return controller;
}

void bl_play_controller_destroy(bl_play_controller *controller) {
    bl_allocator allocator = controller ? controller->options.allocator : (bl_allocator){0};
    bl_free(&allocator, controller);
}

void bl_play_controller_play(bl_play_controller *controller) {
    if (controller->status == BL_PLAY_FINISHED)
        jump(controller, 0);
    controller->status = BL_PLAY_PLAYING;
}

void bl_play_controller_pause(bl_play_controller *controller) {
    if (controller->status == BL_PLAY_PLAYING)
        controller->status = BL_PLAY_PAUSED;
}

void bl_play_controller_seek(bl_play_controller *controller, double time) {
    time = bl_clamp(time, 0, controller->performance->duration);
    /* A time slider that is held still sends the same time again and again, which must not repeat the cues there. */
    if (time == controller->time)
        return;
    jump(controller, time);
    if (controller->status != BL_PLAY_PLAYING)
        controller->status = BL_PLAY_PAUSED;
}

void bl_play_controller_stop(bl_play_controller *controller) {
    jump(controller, 0);
    controller->status = BL_PLAY_STOPPED;
}

static void advance(bl_play_controller *controller, double time) {
    if (time > controller->time)
        controller->fired_now = 0;
    controller->time = time;
}

void bl_play_controller_update(bl_play_controller *controller, double seconds) {
    if (controller->status != BL_PLAY_PLAYING)
        return;
    const bl_performance *performance = controller->performance;
    double target = fmin(controller->time + fmax(seconds, 0), performance->duration);
    unsigned long jumps = controller->jumps;
    while (controller->next < performance->cues.count && performance->cues.items[controller->next]->start <= target) {
        const bl_cue *cue = performance->cues.items[controller->next++];
        advance(controller, cue->start);
        controller->fired_now++;
        if (controller->options.on_cue)
            controller->options.on_cue(controller->options.context, cue);
        if (controller->jumps != jumps || controller->status != BL_PLAY_PLAYING)
            return;
    }
    advance(controller, target);
    if (target >= performance->duration)
        controller->status = BL_PLAY_FINISHED;
}

void bl_play_controller_reload(bl_play_controller *controller, const bl_play *play) {
    const bl_performance *performance = controller->performance = bl_play_performance(play);
    double time = controller->time;
    int fired_now = controller->fired_now;
    jump(controller, time);
    for (; controller->fired_now < fired_now && controller->next < performance->cues.count &&
           performance->cues.items[controller->next]->start == time;
         controller->fired_now++)
        controller->next++;
    controller->time = fmin(time, performance->duration);
}

double bl_play_controller_time(const bl_play_controller *controller) {
    return controller->time;
}

bl_play_status bl_play_controller_status(const bl_play_controller *controller) {
    return controller->status;
}
