/* Works out, for each blend and each set, which clips share the blend's phase and where their markers are. */
#include "animation/nodes/sync.h"

#include "animation/nodes/blend.h"

/* Less than this is the sway of a clip that stands still. */
#define LEAST_SPEED 0.05 /* Metres a second. */
#define LEAST_TURN 0.1   /* Radians a second. */

enum { MOST_WORK = 200000000, MOST_MEMBERS = 4000000 };

typedef struct planner {
    bl_reader *reader;
    const bl_graph *graph;
    int64_t work, members; /**< So far: names compared or looked at, and members kept. */
} planner;

/** The members of one blend, and what is found out about them in one set. */
typedef struct group {
    planner *planner;
    bool loops;
    int count;
    bl_sync_member *members;
    const char *names[BL_MOST_MARKED_EVENTS]; /**< Of its markers. */
    int name_count;
} group;

/** A member's markers, in the order in which the blend meets them. */
typedef struct sequence {
    int count;
    const bl_timed_event *events[BL_MOST_MARKED_EVENTS];
    double times[BL_MOST_MARKED_EVENTS];
} sequence;

static bool may_be_marked(const bl_sync_member *member) {
    const bl_slot_clip *clip = member->clip;
    return (clip->sync || !clip->is_sync_given) && clip->event_count <= BL_MOST_MARKED_EVENTS;
}

static bool has_name(const group *g, const bl_sync_member *member, const char *name) {
    const bl_slot_clip *clip = member->clip;
    g->planner->work += 1 + clip->event_count;
    return may_be_marked(member) && bl_names_find(BL_NAMES(clip->events, clip->event_count, name), name) >= 0;
}

static bool is_over_limit(const planner *p) {
    return p->work > MOST_WORK || p->members > MOST_MEMBERS;
}

/** The first clip that has the name which the most other clips have too, or NULL. */
static const bl_slot_clip *find_commonest(const group *g, const char **name) {
    const bl_slot_clip *found = NULL;
    int most = 0;
    for (const bl_sync_member *member = g->members; member < g->members + g->count; member++) {
        for (int i = 0; may_be_marked(member) && i < member->clip->event_count && !is_over_limit(g->planner); i++) {
            int others = 0;
            for (const bl_sync_member *other = member + 1; other < g->members + g->count; other++)
                others += other->clip != member->clip && has_name(g, other, member->clip->events[i].name);
            if (others > most) {
                most = others;
                found = member->clip;
                *name = member->clip->events[i].name;
            }
        }
    }
    return found;
}

static bool is_marker(const group *g, const char *name) {
    return bl_names_find((bl_names){g->names, g->name_count, sizeof name}, name) >= 0;
}

/** The markers are the commonest name, and each other that all the clips with that one have. */
static void choose_names(group *g) {
    const char *commonest = NULL;
    const bl_slot_clip *clip = find_commonest(g, &commonest);
    for (int i = 0; clip && i < clip->event_count; i++) {
        const char *name = clip->events[i].name;
        bool is_shared = !is_marker(g, name);
        for (int k = 0; is_shared && k < g->count; k++)
            is_shared = !has_name(g, &g->members[k], commonest) || has_name(g, &g->members[k], name);
        if (is_shared)
            g->names[g->name_count++] = name;
    }
}

static sequence sequence_of(const group *g, const bl_sync_member *member) {
    sequence own = {0};
    const bl_slot_clip *clip = member->clip;
    for (int i = 0; may_be_marked(member) && i < clip->event_count; i++) {
        const bl_timed_event *event = &clip->events[member->is_reversed ? clip->event_count - 1 - i : i];
        if (is_marker(g, event->name)) {
            own.events[own.count] = event;
            own.times[own.count++] = member->is_reversed ? 1 - event->time : event->time;
        }
    }
    return own;
}

/** The shortest sequence. In a loop it is turned to start at its first name by the alphabet, as it is in every set. */
static sequence find_pattern(const group *g) {
    sequence shortest = {0}, turned;
    for (int i = 0; i < g->count; i++) {
        sequence own = sequence_of(g, &g->members[i]);
        bool has_all = own.count > 0;
        for (int k = 0; has_all && k < g->name_count; k++)
            has_all = has_name(g, &g->members[i], g->names[k]);
        if (has_all && (!shortest.count || own.count < shortest.count))
            shortest = own;
    }
    int first = 0;
    for (int i = 1; g->loops && i < shortest.count; i++)
        first = strcmp(shortest.events[i]->name, shortest.events[first]->name) < 0 ? i : first;
    turned = shortest;
    for (int i = 0; i < shortest.count; i++) {
        turned.events[i] = shortest.events[(first + i) % shortest.count];
        turned.times[i] = shortest.times[(first + i) % shortest.count];
    }
    return turned;
}

static bool fits_from(const sequence *own, int first, const sequence *pattern) {
    for (int i = 0; i < own->count; i++) {
        const bl_timed_event *a = own->events[(first + i) % own->count], *b = pattern->events[i % pattern->count];
        if (!bl_text_equal(a->name, b->name) || !a->edge != !b->edge)
            return false;
    }
    return true;
}

/** Where in `own` the pattern starts, as near in phase to the pattern's own start as it can; -1 when it doesn't fit. */
static int find_start(const group *g, const sequence *own, const sequence *pattern) {
    if (!own->count || own->count % pattern->count || (!g->loops && own->count != pattern->count))
        return -1;
    int best = -1;
    double nearest = INFINITY;
    for (int first = 0; first < (g->loops ? own->count : 1); first++) {
        double apart = own->times[first] - pattern->times[0];
        apart = fabs(apart - round(apart));
        if (apart < nearest && fits_from(own, first, pattern)) {
            nearest = apart;
            best = first;
        }
    }
    g->planner->work += (int64_t)own->count * own->count;
    return best;
}

/** A one-shot has a knot at each end too. */
static void tie_knots(const group *g, bl_sync_member *member, const sequence *own, int first, const sequence *pattern) {
    int lead_in = !g->loops, last = own->count + lead_in;
    double *knots = bl_reader_take(g->planner->reader, last + 1, sizeof *knots);
    if (!knots)
        return;
    member->cycles = own->count / pattern->count;
    double shift = g->loops ? round(pattern->times[0] - own->times[first] * member->cycles) : 0;
    /* A shift by whole clips keeps its markers on its own events. */
    shift = round(shift / member->cycles);
    for (int i = 0; i < own->count; i++)
        knots[lead_in + i] =
            (own->times[(first + i) % own->count] + (first + i >= own->count) + shift) * member->cycles;
    knots[last] = knots[0] + member->cycles;
    member->knots = knots;
}

/** Parts a member's events into the markers, which its blend fires, and the rest. Returns the number of the first. */
static int part_events(const group *g, bl_sync_member *member, const sequence *own, int first, int cycle_count) {
    const bl_slot_clip *clip = member->clip;
    bl_timed_event *events = bl_reader_take(g->planner->reader, clip->event_count, sizeof *events);
    int count = 0, lead_in = !g->loops;
    if (!events)
        return 0;
    for (int i = 0; i < cycle_count; i++) {
        if (own->events[(first + i) % own->count]->edge)
            continue;
        events[count] = *own->events[(first + i) % own->count];
        events[count++].time = (double)(i + lead_in) / (cycle_count + lead_in);
    }
    member->markers = events;
    member->events = events + count;
    member->event_count = 0;
    for (int i = 0; i < clip->event_count; i++)
        if (clip->events[i].edge || !is_marker(g, clip->events[i].name))
            events[count + member->event_count++] = clip->events[i];
    return count;
}

static void mark_members(group *g, bl_sync *sync) {
    choose_names(g);
    sequence pattern = g->name_count ? find_pattern(g) : (sequence){0};
    for (int i = 0; pattern.count && i < g->count && !is_over_limit(g->planner); i++) {
        sequence own = sequence_of(g, &g->members[i]);
        int first = find_start(g, &own, &pattern);
        if (first < 0)
            continue;
        g->planner->members += own.count;
        tie_knots(g, &g->members[i], &own, first, &pattern);
        sync->marker_count = part_events(g, &g->members[i], &own, first, pattern.count);
        sync->part_count = pattern.count + !g->loops;
    }
}

bool bl_clip_travels(const bl_baked_clip *clip, double length) {
    if (!clip->motion.count)
        return false;
    bl_motion whole = bl_motion_between(clip->motion, length, 0, 1);
    const double *moved = whole.translation;
    return sqrt(moved[0] * moved[0] + moved[1] * moved[1] + moved[2] * moved[2]) > LEAST_SPEED * length ||
           fabs(whole.turn) > LEAST_TURN * length;
}

static bool has_pace(const group *g, const bl_sync_member *member) {
    return (member->clip->sync || !member->clip->is_sync_given) &&
           (member->clip->travels || (g->name_count && has_name(g, member, g->names[0])));
}

/** Returns true when the clips do more than share one phase. */
static bool plan(group *g, bl_sync *sync) {
    mark_members(g, sync);
    bool is_any_paced = false, is_plain = sync->part_count == 0;
    for (int i = 0; i < g->count; i++)
        is_any_paced |= g->members[i].is_synced = has_pace(g, &g->members[i]);
    for (bl_sync_member *member = g->members; member < g->members + g->count; member++) {
        member->is_synced = member->clip->is_sync_given ? member->clip->sync : member->is_synced || !is_any_paced;
        is_plain &= member->is_synced;
    }
    return !is_plain;
}

/** Finds the nodes that `node` leads, and numbers their members from `count` on. Returns the new count. */
static int number_members(bl_node *node, bool loops, int count) {
    node->first_member = count;
    count += node->animation_count;
    for (bl_node *child = node->children; child < node->children + node->child_count; child++) {
        /* A one-shot among loops could not come round with them, so it keeps a clock of its own. */
        if (!child->type->is_clocked || (loops && !child->loop))
            continue;
        child->is_led = true;
        child->loop = loops;
        child->type = child->points ? child->type : &bl_led_simple_node;
        count = number_members(child, loops, count);
    }
    return count;
}

/** Returns false when they are all as in `same`, which may be NULL. */
static bool list_members(const bl_node *node, const bl_set *set, bool is_reversed, bl_sync_member *members,
                         const bl_sync_member *same) {
    bool differs = !same;
    for (int i = 0; i < node->animation_count; i++) {
        const bl_slot_clip *clip = set->by_slot[node->animations[i].slot];
        members[node->first_member + i] = (bl_sync_member){
            clip, true, is_reversed != (clip->speed < 0), 1, .events = clip->events, .event_count = clip->event_count};
        differs = differs || same[node->first_member + i].clip != clip;
    }
    for (const bl_node *child = node->children; child < node->children + node->child_count; child++) {
        bool turns = bl_steer_is_constant(&child->time_multiplier) && child->time_multiplier.value < 0;
        if (child->is_led)
            differs |= list_members(child, set, is_reversed != turns, members, same);
    }
    return differs;
}

/** Returns the most clips that `node` and those that it leads play at once. */
static int share_syncs(bl_node *node, const bl_sync *syncs) {
    int corners = node->space.axis_count + 1, most = node->child_count ? 0 : 1;
    node->syncs = syncs;
    for (bl_node *child = node->children; child < node->children + node->child_count; child++) {
        int clips = child->is_led ? share_syncs(child, syncs) : 0;
        most = clips > most ? clips : most;
    }
    return most > BL_MOST_MIXED_CLIPS ? most : most * corners;
}

static void plan_blend(planner *p, bl_node *node) {
    int count = number_members(node, node->loop, 0);
    bl_sync *syncs = bl_reader_take(p->reader, p->graph->set_count, sizeof *syncs);
    bl_sync_member *members = NULL;
    bool is_needed = node->child_count > 0;
    p->members += p->graph->set_count;
    for (int i = 0; syncs && i < p->graph->set_count && !is_over_limit(p); i++) {
        members = members ? members : bl_reader_take(p->reader, count, sizeof *members);
        if (!members)
            return;
        p->work += count;
        if (!list_members(node, &p->graph->sets[i], false, members, syncs->members)) {
            syncs[i] = syncs[0];
            continue;
        }
        syncs[i].members = members;
        is_needed |= plan(&(group){p, node->loop, count, members}, &syncs[i]);
        node->most_markers = syncs[i].marker_count > node->most_markers ? syncs[i].marker_count : node->most_markers;
        p->members += count;
        members = NULL;
    }
    if (is_needed && share_syncs(node, syncs) > BL_MOST_MIXED_CLIPS)
        bl_fault(p->reader, "limit", node->source,
                 "This blend and those nested in it could mix more than %d clips at once. Nest them less deeply.",
                 BL_MOST_MIXED_CLIPS);
}

static bool may_need_sync(const bl_graph *graph) {
    for (const bl_set *set = graph->sets; set < graph->sets + graph->set_count; set++)
        for (const bl_slot_clip *clip = set->clips; clip < set->clips + set->clip_count; clip++)
            if (clip->event_count || clip->is_sync_given || clip->travels)
                return true;
    return false;
}

static void plan_below(planner *p, bl_node *node, bool plans_flat) {
    node->syncs = node->is_led ? node->syncs : NULL;
    if (node->points && !node->is_led && (plans_flat || node->child_count) && !is_over_limit(p))
        plan_blend(p, node);
    for (int i = 0; i < node->child_count; i++)
        plan_below(p, &node->children[i], plans_flat);
}

void bl_graph_measure_travel(bl_graph *graph) {
    for (const bl_set *set = graph->sets; set < graph->sets + graph->set_count; set++)
        for (bl_slot_clip *clip = set->clips; clip < set->clips + set->clip_count; clip++)
            clip->travels = clip->baked ? bl_clip_travels(clip->baked, clip->length) : clip->travels;
}

void bl_graph_plan_syncs(bl_reader *reader, bl_graph *graph) {
    planner p = {reader, graph};
    plan_below(&p, &graph->root, may_need_sync(graph));
    if (is_over_limit(&p))
        bl_fault(reader, "limit", bl_field_place(graph->source, "sets"),
                 "There are too many blends, sets and events to match their sync markers. Split this graph.");
}
