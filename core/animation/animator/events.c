/* Firing events, and opening and closing windows. */
#include "animation/animator/node.h"

#include "base/maths.h"

#include <limits.h>
#include <math.h>

static void list_event(bl_animator *animator, bl_event event, const bl_timed_event *cause) {
    /* The room is enough for any state that updates lead to, but a snapshot may claim another. */
    if (animator->event_count == animator->event_room)
        return;
    animator->event_causes[animator->event_count] = cause;
    animator->events[animator->event_count++] = event;
}

void bl_fire_all(bl_animator *animator, const bl_node *node, const char *const *names, int count, double weight) {
    for (int i = 0; i < count; i++)
        list_event(animator, (bl_event){names[i], node->path, weight, 1}, NULL);
}

static bool is_hushed(const bl_animator *animator, const bl_timed_event *event) {
    const bl_hush *hush = &animator->hush;
    if (hush->heir && bl_node_has_timed_event(hush->heir, animator->set, event->name))
        return true;
    for (int i = 0; hush->forebear && !event->edge && i < animator->event_count; i++)
        if (animator->event_causes[i] && bl_text_equal(animator->events[i].name, event->name) &&
            bl_node_holds_path(hush->forebear, animator->events[i].path))
            return true;
    return false;
}

/* Windows. A node has a bit for each name, so that opening and closing pair whatever happens to its clips. */

static void open_window(bl_animator *animator, bl_playing *playing, const bl_timed_event *event, double weight) {
    uint64_t bit = (uint64_t)1 << event->window;
    if (playing->windows & bit || is_hushed(animator, event))
        return;
    playing->windows |= bit;
    list_event(animator, (bl_event){event->name, playing->node->path, weight, 1, BL_WINDOW_OPENS}, event);
}

static void close_window(bl_animator *animator, bl_playing *playing, int window, const bl_timed_event *cause,
                         double weight) {
    uint64_t bit = (uint64_t)1 << window;
    const char *name = animator->graph->windows.names[window];
    if (!(playing->windows & bit))
        return;
    playing->windows &= ~bit;
    playing->closed_windows |= bit;
    if (animator->is_whole)
        list_event(animator, (bl_event){name, playing->node->path, weight, 1, BL_WINDOW_CLOSES}, cause);
    else
        bl_animator_owe(animator, name, playing->node->path, BL_WINDOW_CLOSES);
}

static const bl_timed_event *window_among(const bl_timed_event *events, int count, int window) {
    for (int i = 0; i < count; i++)
        if (events[i].edge == BL_WINDOW_OPENS && events[i].window == window)
            return &events[i];
    return NULL;
}

/** An event of the node, or of a clip of it in the present set, that opens this window; or NULL. */
static const bl_timed_event *find_window(const bl_animator *animator, const bl_node *node, int window) {
    const bl_timed_event *found = window_among(node->events, node->event_count, window);
    for (int i = 0; !found && i < node->animation_count; i++) {
        const bl_slot_clip *clip = animator->set->by_slot[node->animations[i].slot];
        found = window_among(clip->events, clip->event_count, window);
    }
    return found;
}

static void close_each(bl_animator *animator, bl_playing *playing, uint64_t windows, double weight) {
    for (int window = 0; windows; window++, windows >>= 1)
        if (windows & 1)
            close_window(animator, playing, window, find_window(animator, playing->node, window), weight);
}

void bl_close_windows(bl_animator *animator, bl_playing *playing, double weight) {
    if (!animator->graph->windows.count)
        return;
    for (bl_playing *child = playing->first; child; child = child->next)
        bl_close_windows(animator, child, weight);
    close_each(animator, playing, playing->windows, weight);
}

static bool is_on(double phase, double edge, bool loops) {
    double apart = fabs(phase - edge);
    return apart <= BL_PHASE_SLACK || (loops && apart >= 1 - BL_PHASE_SLACK);
}

/**
 * Opens the windows that `phase` is inside, which no crossing does for a node that starts there or changes its clip.
 * Returns those, and those on whose edge it is: there, only a crossing says which side it is on.
 */
static uint64_t enter_windows(bl_animator *animator, bl_playing *playing, const bl_timed_event *events, int count,
                              bl_stretch at, double weight) {
    uint64_t kept = 0;
    double phase = bl_phase_of(at);
    for (const bl_timed_event *event = events; event < events + count; event++) {
        if (event->edge != BL_WINDOW_OPENS)
            continue;
        bool is_on_edge = is_on(phase, event->time, at.loops) || is_on(phase, event->until, at.loops);
        bool is_inside = event->time < event->until ? phase > event->time && phase < event->until
                                                    : phase > event->time || phase < event->until;
        if (is_inside && !is_on_edge)
            open_window(animator, playing, event, weight);
        kept |= (uint64_t)(is_inside || is_on_edge) << event->window;
    }
    return kept;
}

static bool has_window(const bl_playing *playing, int window) {
    for (; playing; playing = playing->next)
        if (playing->windows >> window & 1 || has_window(playing->first, window))
            return true;
    return false;
}

bool bl_animator_in_window(const bl_animator *animator, const char *name) {
    int window = bl_signal_index(&animator->graph->windows, name);
    return window >= 0 && has_window(animator->root, window);
}

/* Crossings */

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

/** A stretch, and the loops in which its crossings count. */
typedef struct span {
    bl_stretch stretch;
    loops allowed;
} span;

/** Cuts off what a state that is leaving played past the end of its pass. */
static span span_to_fire(const bl_animator *animator, bl_stretch stretch) {
    span whole = {stretch, {-INFINITY, INFINITY}};
    const bl_playing *leaving = animator->hush.leaving, *clock = leaving ? bl_clock_of(leaving) : NULL;
    if (!clock || !stretch.loops || clock->played + BL_PHASE_SLACK < leaving->pass_end ||
        clock->played <= clock->played_before)
        return whole;
    double part = bl_clamp((leaving->pass_end - clock->played_before) / (clock->played - clock->played_before), 0, 1);
    double end = whole.stretch.to = stretch.from + (stretch.to - stretch.from) * part;
    /* An event at phase 0 is on the end of this pass, but belongs to the next. */
    if (fabs(end - round(end)) <= BL_PHASE_SLACK)
        whole.allowed = stretch.to > stretch.from ? (loops){-INFINITY, round(end) - 1} : (loops){round(end), INFINITY};
    return whole;
}

static loops loops_within(const span *within, double time) {
    loops crossed = loops_crossed(within->stretch, time);
    return (loops){crossed.first > within->allowed.first ? crossed.first : within->allowed.first,
                   crossed.last < within->allowed.last ? crossed.last : within->allowed.last};
}

static void cross(bl_animator *animator, bl_playing *playing, const bl_timed_event *event, bool backwards,
                  double weight, double count) {
    if (event->edge && (event->edge == BL_WINDOW_OPENS) != backwards)
        open_window(animator, playing, event, weight);
    else if (event->edge)
        close_window(animator, playing, event->window, event, weight);
    else if (!is_hushed(animator, event))
        list_event(animator,
                   (bl_event){event->name, playing->node->path, weight, count < INT_MAX ? (int)count : INT_MAX}, event);
}

static void fire_within(bl_animator *animator, bl_playing *playing, const bl_timed_event *events, int count,
                        const span *within, double weight) {
    loops all = {INFINITY, -INFINITY};
    double repeats = 0;
    for (int i = 0; i < count; i++) {
        loops crossed = loops_within(within, events[i].time);
        if (crossed.last >= crossed.first) {
            all = (loops){fmin(all.first, crossed.first), fmax(all.last, crossed.last)};
            repeats += crossed.last - crossed.first;
        }
    }
    if (all.last < all.first)
        return;
    /* Events are listed loop by loop while there is room. Beyond that each is listed once, with its count. */
    bool in_order = repeats <= animator->spare_events && fabs(within->stretch.to) < 1e12;
    bool backwards = within->stretch.to < within->stretch.from;
    int passes = in_order ? (int)(all.last - all.first) + 1 : 1;
    animator->spare_events -= in_order ? (int)repeats : 0;
    for (int pass = 0; pass < passes; pass++) {
        double loop = backwards ? all.last - pass : all.first + pass;
        for (int i = 0; i < count; i++) {
            const bl_timed_event *event = &events[backwards ? count - 1 - i : i];
            loops crossed = loops_within(within, event->time);
            if (in_order ? loop >= crossed.first && loop <= crossed.last : crossed.last >= crossed.first)
                cross(animator, playing, event, backwards, weight, in_order ? 1 : crossed.last - crossed.first + 1);
        }
    }
}

void bl_fire_crossed(bl_animator *animator, bl_playing *playing, const bl_timed_event *events, int count,
                     bl_stretch stretch, double weight) {
    span within = span_to_fire(animator, stretch);
    bool has_windows = animator->graph->windows.count > 0;
    if (has_windows)
        enter_windows(animator, playing, events, count, (bl_stretch){.to = stretch.from, .loops = stretch.loops},
                      weight);
    fire_within(animator, playing, events, count, &within, weight);
    if (has_windows)
        animator->kept_windows |= enter_windows(animator, playing, events, count, within.stretch, weight);
}

void bl_fire_own(bl_animator *animator, bl_playing *playing, double weight) {
    const bl_node *node = playing->node;
    if (node->event_count)
        bl_fire_crossed(animator, playing, node->events, node->event_count, bl_clock_of(playing)->phase, weight);
    close_each(animator, playing, playing->windows & ~animator->kept_windows, weight);
    animator->kept_windows = 0;
}

static const bl_timed_event *cause_of(const bl_animator *animator, int index) {
    static const bl_timed_event none = {0};
    return index >= 0 && index < animator->event_count && animator->event_causes[index] ? animator->event_causes[index]
                                                                                        : &none;
}

const bl_json_value *bl_animator_event_data(const bl_animator *animator, int index) {
    return cause_of(animator, index)->data;
}

const char *bl_animator_event_text(const bl_animator *animator, int index) {
    return cause_of(animator, index)->data_text;
}
