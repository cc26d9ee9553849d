/* What clips and nodes tell the game as they play: events, windows and curves. */
#include "animation/graphs/graph.h"

#include "json/writer.h"

#include <stdlib.h>

static int name_signal(bl_reader *reader, bl_signals *signals, const char *name, const bl_json_value *place,
                       const char *noun) {
    int index = bl_signal_index(signals, name);
    if (index >= 0)
        return index;
    if (signals->count == BL_MOST_SIGNALS) {
        bl_fault(reader, "limit", place, "A graph has at most %d names of %s, and \"%.80s\" is one more.",
                 BL_MOST_SIGNALS, noun, name);
        return 0;
    }
    signals->names[signals->count] = name;
    return signals->count++;
}

/** At one phase, a window closes before the next opens. */
static int by_time(const void *left, const void *right) {
    const bl_timed_event *a = left, *b = right;
    if (a->time != b->time)
        return a->time < b->time ? -1 : 1;
    if ((a->edge == BL_WINDOW_CLOSES) != (b->edge == BL_WINDOW_CLOSES))
        return a->edge == BL_WINDOW_CLOSES ? -1 : 1;
    return a->order - b->order;
}

static const char *spell_data(bl_arena *arena, const bl_json_value *data) {
    bl_buffer text = {.allocator = arena->allocator};
    bl_json_write_plain(&text, NULL, data);
    arena->failed |= text.failed;
    const char *kept = bl_arena_print(arena, "%s", bl_buffer_text(&text));
    bl_buffer_free(&text);
    return kept;
}

static bool is_window(const bl_timed_event *event) {
    return event->until >= 0 && event->name;
}

static void compile_events(bl_reader *reader, bl_graph *graph, bl_timed_event **events, int *count) {
    int room = *count, made = 0;
    for (int i = 0; i < *count; i++)
        room += is_window(&(*events)[i]);
    bl_timed_event *all = room ? bl_reader_take(reader, room, sizeof *all) : NULL;
    if (!all)
        return;
    for (int i = 0; i < *count; i++) {
        bl_timed_event *event = &all[made++];
        *event = (*events)[i];
        event->order = i;
        event->data_text = event->data ? spell_data(reader->json->arena, event->data) : NULL;
        if (!is_window(event))
            continue;
        const bl_json_value *place = bl_field_place(event->source, "until");
        if (event->until == event->time)
            bl_fault(reader, "out-of-range", place,
                     "\"until\" is the same as \"time\", so this window is never open. Move it, or remove it.");
        event->edge = BL_WINDOW_OPENS;
        event->window = name_signal(reader, &graph->windows, event->name, place, "windows");
        bl_timed_event *close = &all[made++];
        *close = *event;
        close->edge = BL_WINDOW_CLOSES;
        close->time = event->until;
        close->until = event->time;
    }
    qsort(all, (size_t)made, sizeof *all, by_time);
    *events = all;
    *count = made;
}

int bl_event_room(const bl_timed_event *events, int count) {
    int room = count;
    /* Beside being crossed, a window may be opened or closed at the start of a step, at its end, and by a switch. */
    for (int i = 0; i < count; i++)
        room += events[i].edge ? 2 : 0;
    return room;
}

static bool read_key(bl_reader *reader, const bl_json_value *pair, double after, bl_curve_key *key) {
    if (!bl_json_is(pair, BL_JSON_ARRAY) || bl_json_count(pair) != 2 || !bl_json_is(pair->first, BL_JSON_NUMBER) ||
        !bl_json_is(pair->first->next, BL_JSON_NUMBER)) {
        bl_fault(reader, "wrong-type", pair, "A key of a curve is two numbers, [phase, value].");
        return false;
    }
    *key = (bl_curve_key){pair->first->number, pair->first->next->number};
    const char *fault = key->phase < 0 || key->phase > 1 ? "A key's phase must be from 0 to 1."
                        : key->phase < after             ? "A curve's keys must be in order of phase. Move this one."
                        : fabs(key->value) > 1e15        ? "A curve's value must be within 1e15 of 0."
                                                         : NULL;
    if (fault)
        bl_fault(reader, "out-of-range", pair, "%s", fault);
    return !fault;
}

static void compile_curves(bl_reader *reader, bl_graph *graph, bl_slot_clip *clip) {
    bl_curve *curves =
        clip->curve_source ? bl_reader_take(reader, bl_json_count(clip->curve_source), sizeof *curves) : NULL;
    clip->curves = curves;
    BL_JSON_EACH (list, curves ? clip->curve_source : NULL) {
        if (list->repeated || list->type == BL_JSON_NULL)
            continue;
        int index = name_signal(reader, &graph->curves, list->key, list, "curves"), count = 0;
        if (!bl_json_is(list, BL_JSON_ARRAY) || !list->first) {
            bl_fault(reader, "wrong-type", list,
                     "The curve \"%.80s\" must be a list of keys, as in [[0, 0], [0.5, 1]].", list->key);
            continue;
        }
        bl_curve_key *keys = bl_reader_take(reader, bl_json_count(list), sizeof *keys);
        BL_JSON_EACH (pair, keys ? list : NULL)
            count += read_key(reader, pair, count ? keys[count - 1].phase : 0, &keys[count]);
        if (curves)
            curves[clip->curve_count++] = (bl_curve){index, keys, count};
    }
}

double bl_curve_at(const bl_curve *curve, double phase) {
    const bl_curve_key *low = curve->keys, *high = low + curve->key_count - 1;
    if (phase < low->phase || phase >= high->phase)
        return phase < low->phase ? low->value : high->value;
    while (high - low > 1) {
        const bl_curve_key *middle = low + (high - low) / 2;
        *(middle->phase <= phase ? &low : &high) = middle;
    }
    return low->value + (high->value - low->value) * ((phase - low->phase) / (high->phase - low->phase));
}

static void compile_node_events(bl_reader *reader, bl_graph *graph, bl_node *node) {
    compile_events(reader, graph, &node->events, &node->event_count);
    for (int i = 0; i < node->child_count; i++)
        compile_node_events(reader, graph, &node->children[i]);
}

void bl_graph_compile_signals(bl_reader *reader, bl_graph *graph) {
    for (const bl_set *set = graph->sets; set < graph->sets + graph->set_count; set++) {
        for (bl_slot_clip *clip = set->clips; clip < set->clips + set->clip_count; clip++) {
            compile_events(reader, graph, &clip->events, &clip->event_count);
            compile_curves(reader, graph, clip);
        }
    }
    compile_node_events(reader, graph, &graph->root);
}

static bool lists(const bl_timed_event *events, int count, const char *name) {
    return bl_names_find(BL_NAMES(events, count, name), name) >= 0;
}

bool bl_node_has_timed_event(const bl_node *node, const bl_set *set, const char *name) {
    bool has = lists(node->events, node->event_count, name);
    for (int i = 0; !has && i < node->animation_count; i++) {
        const bl_slot_clip *clip = set->by_slot[node->animations[i].slot];
        has = lists(clip->events, clip->event_count, name);
    }
    for (int i = 0; !has && i < node->child_count; i++)
        has = bl_node_has_timed_event(&node->children[i], set, name);
    return has;
}
