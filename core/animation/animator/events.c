#include "animation/animator/animator.h"

#include <limits.h>
#include <math.h>

static void fire(bl_animator *animator, const bl_node *node, const char *name, double weight, double count) {
    animator->events[animator->event_count++] =
        (bl_event){name, node->path, weight, count < INT_MAX ? (int)count : INT_MAX};
}

void bl_fire_all(bl_animator *animator, const bl_node *node, const char *const *names, int count, double weight) {
    for (int i = 0; i < count; i++)
        fire(animator, node, names[i], weight, 1);
}

/** The loops, `first` to `last`, in which a phase was crossed. It was not when `last` is the lower. */
typedef struct loops {
    double first, last;
} loops;

/** A stretch includes its end and not its start, so that two in a row never both cross one point. */
static loops loops_crossed(bl_stretch stretch, double time) {
    double from = stretch.from - time, to = stretch.to - time;
    bool starts_on_it = stretch.is_first && fabs(from) <= BL_PHASE_SLACK;
    loops crossed;
    if (to >= from)
        crossed = (loops){starts_on_it ? 0 : floor(from + BL_PHASE_SLACK) + 1, floor(to + BL_PHASE_SLACK)};
    else
        crossed = (loops){ceil(to - BL_PHASE_SLACK), starts_on_it ? 0 : ceil(from - BL_PHASE_SLACK) - 1};
    if (!stretch.loops)
        crossed = (loops){fmax(crossed.first, 0), fmin(crossed.last, 0)};
    return crossed;
}

void bl_fire_crossed(bl_animator *animator, const bl_node *node, const bl_timed_event *events, int count,
                     bl_stretch stretch, double weight) {
    loops all = {INFINITY, -INFINITY};
    double repeats = 0;
    for (int i = 0; i < count; i++) {
        loops crossed = loops_crossed(stretch, events[i].time);
        if (crossed.last >= crossed.first) {
            all = (loops){fmin(all.first, crossed.first), fmax(all.last, crossed.last)};
            repeats += crossed.last - crossed.first;
        }
    }
    if (all.last < all.first)
        return;
    /* Events are listed loop by loop while there is room. Beyond that each is listed once, with its count. */
    bool in_order = repeats <= animator->spare_events && fabs(stretch.to) < 1e12;
    bool backwards = stretch.to < stretch.from;
    int passes = in_order ? (int)(all.last - all.first) + 1 : 1;
    animator->spare_events -= in_order ? (int)repeats : 0;
    for (int pass = 0; pass < passes; pass++) {
        double loop = backwards ? all.last - pass : all.first + pass;
        for (int i = 0; i < count; i++) {
            const bl_timed_event *event = &events[backwards ? count - 1 - i : i];
            loops crossed = loops_crossed(stretch, event->time);
            if (in_order ? loop >= crossed.first && loop <= crossed.last : crossed.last >= crossed.first)
                fire(animator, node, event->name, weight, in_order ? 1 : crossed.last - crossed.first + 1);
        }
    }
}
