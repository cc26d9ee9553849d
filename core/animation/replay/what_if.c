#include "animation/replay/what_if.h"

#include "animation/animator/node.h"
#include "animation/replay/explain.h"
#include "animation/replay/why_not.h"
#include "json/writer.h"

#include <math.h>
#include <string.h>

/* Numbers this close count as equal, so that an edit which only reorders a sum is no difference. */
static const double TOLERANCE = 1e-6;

enum { MOST_RANGES = 1000 };

static const char *const WINDOW_VERBS[] = {[BL_NO_WINDOW] = "fires as a plain event",
                                           [BL_WINDOW_OPENS] = "opens a window",
                                           [BL_WINDOW_CLOSES] = "closes a window"};

typedef struct comparison {
    const bl_frame *was, *is;
    const bl_graph *old, *graph;
    bl_arena *sentences; /**< NULL when only the fact of a difference is wanted. */
    const char *state;   /**< The path, in the current graph, of a node that came or went. */
} comparison;

BL_PRINTF(2, 3) static const char *say(const comparison *c, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const char *text = c->sentences ? bl_arena_print_list(c->sentences, format, arguments) : "";
    va_end(arguments);
    return text;
}

static const char *unless_near(const comparison *c, const char *noun, const char *name, double was, double is) {
    if (fabs(was - is) <= TOLERANCE)
        return NULL;
    if (!c->sentences)
        return "";
    double scale = fabs(was - is) < 1e-4 ? 1e7 : 1e4;
    return say(c, "the %s of `%s` is %s, and was %s", noun, name,
               bl_spell_exactly(c->sentences, round(is * scale) / scale),
               bl_spell_exactly(c->sentences, round(was * scale) / scale));
}

/** A node with an id is the same node under another name. */
static const char *path_now(const comparison *c, const char *path) {
    const bl_node *node = bl_graph_follow_node(c->old, path, c->graph);
    return node ? node->path : path;
}

static const bl_active_node *counterpart(const comparison *c, int index) {
    const char *path = c->was->active[index].path;
    if (index < c->is->active_count && strcmp(c->is->active[index].path, path) == 0)
        return &c->is->active[index];
    int found = bl_names_find(BL_NAMES(c->is->active, c->is->active_count, path), path_now(c, path));
    return found < 0 ? NULL : &c->is->active[found];
}

static const char *compare_states(comparison *c) {
    for (int i = 0; i < c->was->active_count; i++) {
        if (!counterpart(c, i)) {
            c->state = path_now(c, c->was->active[i].path);
            return say(c, "`%s` was active, and now is not", c->was->active[i].path);
        }
    }
    for (int i = 0; c->is->active_count > c->was->active_count && i < c->is->active_count; i++) {
        int old = 0;
        while (old < c->was->active_count && counterpart(c, old) != &c->is->active[i])
            old++;
        c->state = c->is->active[i].path;
        if (old == c->was->active_count)
            return say(c, "`%s` is active, and was not", c->state);
    }
    return NULL;
}

static bool has_same_data(const comparison *c, int event) {
    const char *was = c->was->event_data ? c->was->event_data[event] : NULL;
    const char *is = c->is->event_data ? c->is->event_data[event] : NULL;
    return was == is || bl_text_equal(was, is);
}

/** A curve that is new is no difference. */
static const char *compare_curves(const comparison *c) {
    const char *how = NULL;
    for (const bl_curve_value *was = c->was->curves; !how && was < c->was->curves + c->was->curve_count; was++) {
        int same = bl_names_find(BL_NAMES(c->is->curves, c->is->curve_count, name), was->name);
        how = unless_near(c, "value", was->name, was->value, same < 0 ? 0 : c->is->curves[same].value);
    }
    return how;
}

static const char *compare_events(const comparison *c) {
    for (int i = 0; i < c->was->event_count || i < c->is->event_count; i++) {
        const bl_event *was = i < c->was->event_count ? &c->was->events[i] : NULL;
        const bl_event *is = i < c->is->event_count ? &c->is->events[i] : NULL;
        if (was && !is)
            return say(c, "`%s` fired `%s`, and now does not", was->path, was->name);
        if (is && !was)
            return say(c, "`%s` fires `%s`, and did not", is->path, is->name);
        if (!was)
            break;
        if (strcmp(was->name, is->name) != 0 ||
            (strcmp(was->path, is->path) != 0 && strcmp(path_now(c, was->path), is->path) != 0))
            return say(c, "`%s` fires `%s` where `%s` fired `%s`", is->path, is->name, was->path, was->name);
        if (was->window != is->window)
            return say(c, "`%s` %s, and did not", is->name, WINDOW_VERBS[is->window]);
        if (!has_same_data(c, i))
            return say(c, "`%s` fires with other data", is->name);
        if (was->count != is->count)
            return say(c, "`%s` fires %d times, and fired %d", is->name, is->count, was->count);
    }
    return NULL;
}

static double weight_of(const bl_active_node *node, const char *slot) {
    double weight = 0;
    for (int i = 0; i < node->clip_count; i++)
        weight += strcmp(node->clips[i].slot, slot) == 0 ? node->clips[i].weight : 0;
    return weight;
}

static bool has_same_clips(const bl_active_node *was, const bl_active_node *is) {
    bool is_same = was->clip_count == is->clip_count;
    for (int i = 0; is_same && i < was->clip_count; i++)
        is_same = was->clips[i].weight == is->clips[i].weight && strcmp(was->clips[i].slot, is->clips[i].slot) == 0;
    return is_same;
}

static const char *compare_node(const comparison *c, const bl_active_node *was, const bl_active_node *is) {
    const char *how = unless_near(c, "weight", is->path, was->weight, is->weight);
    how = how ? how : unless_near(c, "phase", is->path, was->phase, is->phase);
    int count = how || has_same_clips(was, is) ? 0 : was->clip_count + is->clip_count;
    for (int i = 0; !how && i < count; i++) {
        const char *slot = i < was->clip_count ? was->clips[i].slot : is->clips[i - was->clip_count].slot;
        how = unless_near(c, "weight in the mix", slot, weight_of(was, slot), weight_of(is, slot));
    }
    return how;
}

/** NULL for frames that are the same. */
static const char *compare(comparison *c) {
    const char *how = compare_states(c);
    how = how ? how : compare_events(c);
    for (int i = 0; !how && i < c->was->active_count; i++)
        how = compare_node(c, &c->was->active[i], counterpart(c, i));
    return how ? how : compare_curves(c);
}

static void write_frame(bl_buffer *out, const char *key, const bl_frame *frame) {
    bl_write_object(out, key);
    bl_frame_write(out, frame);
    bl_write_object_end(out);
}

/** The innermost state that is or holds the node at `path`, or NULL. */
static const char *state_around(const bl_graph *graph, const char *path) {
    const bl_node *parent, *node = path ? bl_graph_find_node(graph, path, &parent) : NULL;
    while (node && parent && !parent->type->has_states)
        node = bl_graph_find_node(graph, parent->path, &parent);
    return node && parent ? node->path : NULL;
}

/** Writes `difference`. When a state appeared or disappeared, it includes the why-not answers for that state. */
static void write_difference(bl_what_if *q, const comparison *c, bool is_of_pose) {
    const char *state = state_around(c->graph, c->state);
    bl_replayer player = {q->recording, .is_current = true, .allocator = q->scratch->allocator, q->cancel};
    bl_write_object(q->out, "difference");
    if (state && bl_replayer_seek(&player, c->is->step))
        bl_why_not(player.animator, player.seconds, state, q->out, q->scratch);
    else
        bl_write_integer(q->out, "step", c->is->step);
    bl_write_number(q->out, "time", c->is->time);
    bl_write_text(q->out, "sentence", q->sentence);
    if (is_of_pose)
        bl_write_flag(q->out, "pose", true);
    write_frame(q->out, "recorded", c->was);
    write_frame(q->out, "current", c->is);
    bl_write_object_end(q->out);
    q->scratch->failed |= player.failed;
    bl_replayer_free(&player);
}

typedef struct differing {
    bl_step_range *ranges;
    int range_count;
    int64_t count;
} differing;

/** Past the most ranges, the last one grows to cover the rest. */
static void note_step(differing *steps, int64_t step, bl_arena *scratch) {
    steps->count++;
    if (steps->range_count &&
        (steps->ranges[steps->range_count - 1].last == step - 1 || steps->range_count == MOST_RANGES)) {
        steps->ranges[steps->range_count - 1].last = step;
        return;
    }
    bl_step_range *ranges = bl_arena_grow(scratch, steps->ranges, steps->range_count, sizeof *ranges);
    if (ranges) {
        steps->ranges = ranges;
        ranges[steps->range_count++] = (bl_step_range){step, step};
    }
}

static void write_steps(bl_buffer *out, const differing *steps) {
    bl_write_flag(out, "same", steps->count == 0);
    bl_write_integer(out, "differingSteps", steps->count);
    bl_write_array(out, "ranges");
    for (int i = 0; i < steps->range_count; i++) {
        bl_write_object(out, NULL);
        bl_write_integer(out, "first", steps->ranges[i].first);
        bl_write_integer(out, "last", steps->ranges[i].last);
        bl_write_object_end(out);
    }
    bl_write_array_end(out);
}

/** Follows the current graph's poses, span by span. */
typedef struct pose_check {
    bl_pose_digest digest;
    const bl_json_value *row; /**< The one for this span. */
} pose_check;

/** Returns how the poses differ when this step ends a span, or NULL. `*first` then gets the span's first step. */
static const char *compare_poses(const comparison *c, const bl_replayer *player, pose_check *check, int64_t *first) {
    const bl_recording *recording = player->recording;
    int64_t taken = c->is->step - recording->range.first;
    if (!check->row)
        return NULL;
    bl_pose_digest_add(&check->digest, player->animator);
    if ((taken + 1) % check->digest.span != 0 && c->is->step != recording->range.last)
        return NULL;
    const char *name = bl_pose_digest_compare(&check->digest, c->graph, &recording->poses, check->row);
    check->row = check->row->next;
    if (!name)
        return NULL;
    *first = c->is->step - taken % check->digest.span;
    if (!c->graph->skeleton)
        return say(c, "the graph had a rig, and now has none that can be read");
    return say(c, "`%s` is posed differently, here or in the steps from %lld on", name, (long long)*first);
}

static const char *about_lost_input(const comparison *c, const char *name) {
    return say(c, "it sets `%s`, which the graph doesn't have. %s", name,
               c->old->input_count ? "Rename that in the recording, or accepting drops it"
                                   : "Rename that in the recording, or remove it");
}

void bl_what_if_run(bl_what_if *q) {
    bl_arena *scratch = q->scratch;
    const bl_recorded_poses *poses = &q->recording->poses;
    bl_replayer was = {q->recording, .allocator = scratch->allocator, q->cancel, .has_todays_rules = true}, is = was;
    bl_observer observer = q->coverage ? bl_coverage_add(q->coverage, q->recording) : (bl_observer){0};
    pose_check check = {{scratch, poses->span}, poses->digests ? poses->digests->first : NULL};
    differing steps = {0};
    const char *lost_input = NULL;
    is.is_current = true;
    is.has_poses = check.row != NULL;
    while (!scratch->failed && bl_replayer_read(&was) && bl_replayer_read(&is)) {
        is.animator->observer = &observer;
        bl_animator_update(was.animator, was.seconds);
        bl_animator_update(is.animator, is.seconds);
        comparison c = {bl_animator_frame(was.animator), bl_animator_frame(is.animator), was.animator->graph,
                        is.animator->graph, steps.count ? NULL : scratch};
        scratch->failed |= !c.was || !c.is;
        if (!c.was || !c.is)
            break;
        int64_t first = c.is->step;
        const char *how = compare(&c), *posed = compare_poses(&c, &is, &check, &first);
        lost_input = is.lost_input ? is.lost_input : lost_input;
        if (how && lost_input)
            how = say(&c, "%s. By then %s", how, about_lost_input(&c, lost_input));
        /* Equal frames prove nothing about an input that both graphs ignore. */
        if (!how && is.lost_input && bl_graph_find_input(c.old, is.lost_input) < 0)
            how = about_lost_input(&c, is.lost_input);
        /* Where the frames have differed, so has the pose, and they tell more exactly when. */
        if (how || (steps.count && steps.ranges[steps.range_count - 1].last >= first))
            first = c.is->step;
        else
            how = posed;
        if (how && steps.count == 0) {
            q->sentence = bl_arena_print(scratch, "Step %lld differs, at %s s: %s.", (long long)c.is->step,
                                         bl_spell_number(scratch, c.is->time), how);
            if (q->out)
                write_difference(q, &c, how == posed);
        }
        for (; how && first <= c.is->step; first++)
            note_step(&steps, first, scratch);
    }
    if (q->out)
        write_steps(q->out, &steps);
    scratch->failed |= was.failed || is.failed;
    q->is_cancelled = was.is_cancelled || is.is_cancelled;
    bl_replayer_free(&was);
    bl_replayer_free(&is);
}
