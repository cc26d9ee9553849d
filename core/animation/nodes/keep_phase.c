/* `keepPhase` between states that share events: the new one starts at the same place among those. */
#include "animation/nodes/leaf.h"
#include "animation/nodes/sync.h"

/** The heaviest clip of a leaf that has events and runs with its phase, or NULL. */
static const bl_slot_clip *pacing_clip(const bl_animator *animator, const bl_playing *leaf) {
    const bl_sync *sync = bl_sync_of(animator, leaf->node);
    const bl_slot_clip *found = NULL;
    double most = 0;
    for (int i = 0; i < leaf->mix.count; i++) {
        const bl_slot_clip *clip = bl_leaf_clip(animator, leaf, leaf->mix.animations[i]);
        if (clip->event_count && clip->speed > 0 && leaf->mix.weights[i] > most &&
            (!sync || sync->members[leaf->mix.animations[i]].is_synced)) {
            most = leaf->mix.weights[i];
            found = clip;
        }
    }
    return found;
}

bl_cadence bl_cadence_of(const bl_animator *animator, const bl_playing *clock) {
    const bl_sync *sync = bl_sync_of(animator, clock->node);
    bool loops = clock->phase.loops;
    double share;
    const bl_timed_event *markers = sync && clock->has_beat ? bl_sync_markers(animator, clock, &share) : NULL;
    if (markers)
        return (bl_cadence){markers, sync->marker_count, bl_phase_of((bl_stretch){.to = clock->beat, .loops = loops}),
                            loops};
    const bl_slot_clip *clip = pacing_clip(animator, clock);
    return (bl_cadence){clip ? clip->events : clock->node->events, clip ? clip->event_count : clock->node->event_count,
                        bl_phase_of(clock->phase), loops};
}

/** How far on from `from` the phase `to` is. Where they don't wrap, it is negative for one that is behind. */
static double ahead(double from, double to, bool wraps) {
    return wraps ? to - from - floor(to - from + BL_PHASE_SLACK) : to - from;
}

static bool shares(const bl_cadence *cadence, const bl_timed_event *event) {
    return !event->edge && bl_names_find(BL_NAMES(cadence->events, cadence->count, name), event->name) >= 0;
}

/** The distance from `phase` to the next event of `own` that `other` has too, or else to the end. */
static double distance_to_next(const bl_cadence *own, const bl_cadence *other, double phase, bool wraps) {
    double nearest = wraps ? 1 : 1 - phase;
    for (const bl_timed_event *event = own->events; event < own->events + own->count; event++) {
        double distance = ahead(phase, event->time, wraps);
        if (distance > BL_PHASE_SLACK && distance < nearest && shares(other, event))
            nearest = distance;
    }
    return nearest;
}

/** The place in `new` that is `old.at`, or a negative number when they share no event. */
static double match(const bl_cadence *old, const bl_cadence *new) {
    bool wraps = old->loops || new->loops, is_any_shared = false;
    const bl_timed_event *last = NULL;
    double since = wraps ? INFINITY : old->at + BL_PHASE_SLACK;
    for (const bl_timed_event *event = old->events; event < old->events + old->count; event++) {
        double distance = ahead(event->time, old->at, wraps);
        bool is_shared = shares(new, event);
        is_any_shared |= is_shared;
        if (is_shared && distance >= -BL_PHASE_SLACK && distance <= since) {
            since = distance;
            last = event;
        }
    }
    if (!is_any_shared)
        return -1;
    double old_start = last ? last->time : 0, start = 0, nearest = INFINITY;
    for (const bl_timed_event *event = new->events; last &&event < new->events + new->count; event++) {
        double apart = event->time - old_start;
        apart = fabs(wraps ? apart - round(apart) : apart);
        if (apart < nearest && bl_text_equal(event->name, last->name)) {
            nearest = apart;
            start = event->time;
        }
    }
    double length = distance_to_next(old, new, old_start, wraps);
    double part = length > 0 ? bl_clamp((last ? since : old->at) / length, 0, 1) : 0;
    return start + part * distance_to_next(new, old, start, wraps);
}

void bl_match_cadence(const bl_animator *animator, bl_playing *clock, bl_cadence old, double offset) {
    const bl_node *node = clock->node;
    if (!node->type->is_clocked ||
        (!node->points && bl_leaf_clip(animator, clock, clock->mix.animations[0])->speed < 0))
        return;
    bl_cadence new = bl_cadence_of(animator, clock);
    double at = old.count <= BL_MOST_MARKED_EVENTS && new.count <= BL_MOST_MARKED_EVENTS ? match(&old, &new) : -1;
    if (at < 0)
        return;
    at = old.loops || new.loops ? bl_phase_of((bl_stretch){.to = at + offset, .loops = true}) : fmin(at + offset, 1);
    if (clock->has_beat) {
        bl_sync_start_on(animator, clock, at);
        return;
    }
    bl_clock_start(animator, clock, at, false);
    if (bl_sync_of(animator, node))
        bl_sync_start(animator, clock);
}
