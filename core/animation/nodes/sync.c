/* The clock of a blend that has sync markers, nested nodes or a clip that keeps its own time. */
#include "animation/nodes/sync.h"

#include "animation/nodes/leaf.h"

void bl_blend_choose(const bl_animator *animator, bl_playing *blend) {
    const bl_node *node = blend->node;
    bl_mix mix = bl_blend_mix(animator, blend);
    if (!node->child_count)
        blend->mix = mix;
    for (bl_playing *child = blend->first; child; child = child->next) {
        child->share = 0;
        for (int i = 0; i < mix.count; i++)
            child->share = child->node == &node->children[mix.animations[i]] ? mix.weights[i] : child->share;
        if (child->share > 0 && child->node->is_led && child->node->points)
            bl_blend_choose(animator, child);
    }
}

/** The members that have a weight. */
typedef struct chorus {
    const bl_sync *sync;
    int count;
    struct {
        const bl_sync_member *member;
        double weight;
        double seconds; /**< Of one cycle, times the weight. */
    } voices[BL_MOST_MIXED_CLIPS];
    double marked_seconds;
} chorus;

static double pace_of(const bl_animator *animator, const bl_playing *led) {
    return bl_clamp(fabs(bl_steer_value(animator, &led->node->time_multiplier, led)), 1e-9, 1e9);
}

static void gather(const bl_animator *animator, const bl_playing *playing, double weight, double pace, chorus *all) {
    for (int i = 0; i < playing->mix.count && all->count < BL_MOST_MIXED_CLIPS; i++) {
        const bl_sync_member *member = &all->sync->members[playing->node->first_member + playing->mix.animations[i]];
        double own = weight * playing->mix.weights[i];
        double seconds =
            own * bl_clamp(member->clip->length / fabs(member->clip->speed) / pace, 0, 1e100) / member->cycles;
        all->voices[all->count].member = member;
        all->voices[all->count].weight = own;
        all->voices[all->count++].seconds = seconds;
        all->marked_seconds += member->knots ? seconds : 0;
    }
    for (const bl_playing *child = playing->first; child; child = child->next)
        if (child->share > 0 && child->node->is_led)
            gather(animator, child, weight * child->share, pace * pace_of(animator, child), all);
}

static void gather_all(const bl_animator *animator, const bl_playing *blend, chorus *all) {
    all->sync = bl_sync_of(animator, blend->node);
    all->count = 0;
    all->marked_seconds = 0;
    gather(animator, blend, 1, 1, all);
}

/** The mean seconds of a cycle of the members that are synced, or else of the rest; 0 when there are none. */
static double period_of(const chorus *all) {
    double seconds[2] = {0}, weights[2] = {0};
    for (int i = 0; i < all->count; i++) {
        seconds[all->voices[i].member->is_synced] += all->voices[i].seconds;
        weights[all->voices[i].member->is_synced] += all->voices[i].weight;
    }
    return weights[1] > 0 ? seconds[1] / weights[1] : weights[0] > 0 ? seconds[0] / weights[0] : 0;
}

/** Where a marked member is, in cycles, at `part`: the beat times the parts of a cycle. */
static double member_at(const bl_sync_member *member, int part_count, double part) {
    int parts = part_count * member->cycles;
    double loops = floor(part / parts), within = bl_clamp(part - loops * parts, 0, parts);
    int knot = within < parts ? (int)within : parts - 1;
    const double *knots = member->knots + knot;
    return loops * member->cycles + knots[0] + (knots[1] - knots[0]) * (within - knot);
}

static double mean_at(const chorus *all, double part) {
    double sum = 0;
    for (int i = 0; i < all->count; i++)
        if (all->voices[i].member->knots)
            sum += all->voices[i].seconds * member_at(all->voices[i].member, all->sync->part_count, part);
    return sum / all->marked_seconds;
}

/** The beat at which the mean is `phase`, looked for from `near`. Of markers at that very phase it gives the last. */
static double beat_at(const chorus *all, double phase, double near) {
    enum { MOST_STEPS = 4 * BL_MOST_MARKED_EVENTS };
    double part = floor(near * all->sync->part_count), start = mean_at(all, part), end = mean_at(all, part + 1);
    for (int i = 0; i < MOST_STEPS && (phase < start || phase >= end); i++) {
        part += phase < start ? -1 : 1;
        start = mean_at(all, part);
        end = mean_at(all, part + 1);
    }
    return (part + (end > start ? bl_clamp((phase - start) / (end - start), 0, 1) : 0)) / all->sync->part_count;
}

/** Takes the beat from the phase, short of any markers at that very phase, so that the first update crosses them. */
static void find_beat(const chorus *all, bl_playing *blend) {
    blend->has_beat = all->marked_seconds > 0;
    double beat = blend->has_beat ? beat_at(all, blend->phase.to - 1e-12, blend->phase.to) : 0;
    blend->beat_before = blend->beat = blend->phase.loops ? beat : bl_clamp(beat, 0, 1);
}

/** Gives the nodes that a blend leads its clock. `seconds` is how far their own times move. */
static void lead(const bl_animator *animator, bl_playing *blend, double seconds) {
    for (bl_playing *child = blend->first; child; child = child->next) {
        if (!child->node->is_led)
            continue;
        double own = seconds * pace_of(animator, child);
        child->phase = blend->phase;
        child->played_before = blend->played_before;
        child->played = blend->played;
        child->has_advanced = blend->has_advanced;
        child->has_ended = blend->has_ended;
        child->has_beat = blend->has_beat;
        child->beat_before = blend->beat_before;
        child->beat = blend->beat;
        child->seconds_before = child->seconds;
        child->seconds = bl_clamp_count(child->seconds + own);
        lead(animator, child, own);
    }
}

/** A node has one own time, so it starts at the phase of the first clip that keeps one. */
static void start_own_times(const bl_sync *sync, bl_playing *playing, double phase) {
    const bl_node *node = playing->node;
    for (int i = node->animation_count - 1; i >= 0; i--) {
        const bl_sync_member *member = &sync->members[node->first_member + i];
        if (!member->is_synced)
            playing->seconds_before = playing->seconds =
                bl_clamp_count(phase * member->clip->length / fabs(member->clip->speed));
    }
    for (bl_playing *child = playing->first; child; child = child->next)
        if (child->node->is_led)
            start_own_times(sync, child, phase);
}

void bl_sync_start(const bl_animator *animator, bl_playing *blend) {
    chorus all;
    gather_all(animator, blend, &all);
    find_beat(&all, blend);
    start_own_times(all.sync, blend, bl_phase_of(blend->phase));
    lead(animator, blend, 0);
}

void bl_sync_start_on(const bl_animator *animator, bl_playing *blend, double beat) {
    chorus all;
    gather_all(animator, blend, &all);
    double phase = mean_at(&all, beat * all.sync->part_count);
    bl_clock_start(animator, blend, blend->phase.loops ? phase - floor(phase) : bl_clamp(phase, 0, 1), false);
    bl_sync_start(animator, blend);
}

/** Moves the beat by what `step` is in the mean phase. Returns how far that takes the blend's own phase. */
static double move_beat(const chorus *all, bl_playing *blend, double step) {
    double phase = mean_at(all, blend->beat * all->sync->part_count) + step;
    double beat = beat_at(all, phase, blend->beat + trunc(step));
    beat = step > 0 ? fmax(beat, blend->beat) : fmin(beat, blend->beat);
    blend->beat = blend->phase.loops ? beat : bl_clamp(beat, 0, 1);
    /* A change of weights shifts the mean. The phase catches up with it, or waits for it, but never turns back. */
    double shift = phase - (blend->phase.to + step);
    double moved = step + (blend->phase.loops ? shift - round(shift) : shift);
    return step > 0 ? fmax(moved, 0) : fmin(moved, 0);
}

void bl_sync_advance(const bl_animator *animator, bl_playing *blend, double seconds, double lengths) {
    chorus all;
    gather_all(animator, blend, &all);
    bool backwards = bl_clock_scale(animator, blend, &seconds);
    double sign = backwards ? -1 : 1;
    if (all.count)
        lengths = bl_lengths_in(seconds, period_of(&all));
    if (!blend->has_beat || !(all.marked_seconds > 0))
        find_beat(&all, blend);
    blend->beat_before = blend->beat;
    if (blend->has_beat && lengths != 0) {
        /* A one-shot that has ended goes on counting what it has played. */
        double moved = sign * move_beat(&all, blend, sign * lengths);
        lengths = blend->has_ended && lengths > 0 ? lengths : moved;
    }
    bl_clock_move(blend, lengths, backwards);
    if (blend->has_beat && blend->has_ended)
        blend->beat = blend->phase.to;
    seconds = bl_clamp_count(sign * seconds);
    blend->seconds_before = blend->seconds;
    blend->seconds = bl_clamp_count(blend->seconds + seconds);
    lead(animator, blend, seconds);
}

const bl_timed_event *bl_sync_markers(const bl_animator *animator, const bl_playing *blend, double *share) {
    chorus all;
    gather_all(animator, blend, &all);
    const bl_timed_event *markers = NULL;
    double most = *share = 0;
    for (int i = 0; i < all.count; i++) {
        if (!all.voices[i].member->knots)
            continue;
        *share += all.voices[i].weight;
        markers = all.voices[i].weight > most ? all.voices[i].member->markers : markers;
        most = fmax(most, all.voices[i].weight);
    }
    return markers;
}

void bl_sync_fire_markers(bl_animator *animator, bl_playing *blend, double weight) {
    const bl_sync *sync = bl_sync_of(animator, blend->node);
    double share, parts = sync->part_count;
    /* Most updates stay well within one part. */
    double first = fmin(blend->beat_before, blend->beat) - 2 * BL_PHASE_SLACK;
    double last = fmax(blend->beat_before, blend->beat) + 2 * BL_PHASE_SLACK;
    if (!blend->has_beat || floor(first * parts) == floor(last * parts))
        return;
    const bl_timed_event *markers = bl_sync_markers(animator, blend, &share);
    if (markers)
        bl_fire_crossed(animator, blend, markers, sync->marker_count,
                        (bl_stretch){blend->beat_before, blend->beat, blend->phase.is_first, blend->phase.loops},
                        weight * fmin(share, 1));
}

static double member_phase(const bl_sync *sync, const bl_sync_member *member, const bl_playing *leaf, double phase,
                           double beat, double seconds) {
    if (!member->is_synced)
        phase = bl_lengths_in(seconds * fabs(member->clip->speed), member->clip->length);
    else if (member->knots)
        phase =
            (leaf->has_beat ? member_at(member, sync->part_count, beat * sync->part_count) : phase) / member->cycles;
    phase = leaf->phase.loops ? phase : bl_clamp(phase, 0, 1);
    return member->is_reversed ? 1 - phase : phase;
}

double bl_sync_phase(const bl_sync *sync, const bl_playing *leaf, int animation) {
    const bl_sync_member *member = &sync->members[leaf->node->first_member + animation];
    return member_phase(sync, member, leaf, leaf->phase.to, leaf->beat, leaf->seconds);
}

bl_stretch bl_sync_stretch(const bl_sync *sync, const bl_playing *leaf, int animation) {
    const bl_sync_member *member = &sync->members[leaf->node->first_member + animation];
    bl_stretch stretch = leaf->phase;
    stretch.from = member_phase(sync, member, leaf, stretch.from, leaf->beat_before, leaf->seconds_before);
    stretch.to = bl_sync_phase(sync, leaf, animation);
    return stretch;
}
