/* What a graph declares for its nodes to use: inputs, constants, slots and sets. */
#include "animation/graphs/graph.h"

#include "base/number.h"

#include <math.h>

enum { MOST_SET_SLOTS = 1000000 };

static bool is_truth(const bl_json_value *value) {
    return bl_json_is(value, BL_JSON_TRUE | BL_JSON_FALSE);
}

static void declare_symbol(bl_reader *reader, bl_scope *scope, const bl_json_value *source, bl_symbol symbol) {
    bl_symbol *kept = &scope->symbols[scope->count++];
    *kept = symbol;
    if (!symbol.name)
        return;
    const bl_json_value *place = bl_field_place(source, "name");
    if (bl_expression_is_keyword(symbol.name))
        bl_fault(reader, "reserved-name", place, "\"%s\" is a word of the condition language. Choose another name.",
                 symbol.name);
    else if (bl_table_claim(&scope->by_name, symbol.name, kept))
        bl_fault(reader, "repeated-name", place, "Another input or constant is called \"%.80s\". Rename one.",
                 symbol.name);
    else if (!bl_expression_is_name(symbol.name))
        bl_report(reader->json, BL_WARNING, "unusable-name", place,
                  "A condition can't spell \"%.80s\". Use letters, digits and \"_\", and start with a letter.",
                  symbol.name);
}

static void check_input(bl_reader *reader, const bl_input *input) {
    const bl_json_value *initial = bl_json_member(input->source, "default");
    bool is_bool = input->type >= BL_INPUT_BOOL;
    if (is_bool ? input->initial != 0 && input->initial != 1 : is_truth(initial))
        bl_fault(reader, "wrong-type", initial, "This input's default must be %s.",
                 is_bool ? "true or false" : "a number");
    else if (input->type == BL_INPUT_INT && input->initial != floor(input->initial))
        bl_fault(reader, "wrong-type", initial, "This input's default must be a whole number.");
    if (input->damping > 0 && input->type != BL_INPUT_FLOAT)
        bl_report(reader->json, BL_WARNING, "unused-key", bl_field_place(input->source, "damping"),
                  "\"damping\" has no effect, as only a float is damped. Remove it.");
}

double bl_input_hold(bl_reader *reader, const bl_input *input) {
    const bl_json_value *hold = bl_json_given(input->source, "hold");
    if (hold && input->type != BL_INPUT_TRIGGER)
        bl_report(reader->json, BL_WARNING, "unused-key", hold,
                  "\"hold\" has no effect, as only a trigger waits. Remove it.");
    double seconds = bl_json_as_number(hold, -1);
    if (bl_json_is(hold, BL_JSON_STRING))
        bl_number_parse(hold->text, &seconds);
    return input->type == BL_INPUT_TRIGGER ? seconds : -1;
}

/** The inputs come first, so that an input's symbol has its index. */
static void declare_symbols(bl_reader *reader, bl_graph *graph) {
    bl_scope *scope = &graph->scope;
    scope->by_name.arena = reader->json->arena;
    scope->symbols = bl_reader_take(reader, graph->input_count + graph->constant_count, sizeof *scope->symbols);
    scope->windows = &graph->windows;
    scope->curves = &graph->curves;
    graph->value_count = graph->input_count;
    graph->feeds = bl_reader_take(reader, graph->input_count, sizeof *graph->feeds);
    if (!scope->symbols || !graph->feeds)
        return;
    for (int i = 0; i < graph->input_count; i++) {
        const bl_input *input = &graph->inputs[i];
        check_input(reader, input);
        graph->feeds[i].hold = bl_input_hold(reader, input);
        graph->damped_count += bl_input_is_damped(input);
        declare_symbol(reader, scope, input->source,
                       (bl_symbol){input->name, input->type >= BL_INPUT_BOOL, i,
                                   .is_trigger = input->type == BL_INPUT_TRIGGER,
                                   .is_adopted = i >= graph->input_count - graph->adopted_input_count});
    }
    for (const bl_constant *constant = graph->constants; constant < graph->constants + graph->constant_count;
         constant++)
        declare_symbol(
            reader, scope, constant->source,
            (bl_symbol){constant->name, is_truth(bl_json_member(constant->source, "value")), -1, constant->value});
}

static int find_slot(const bl_graph_names *names, const char *name) {
    const int *index = bl_table_get(&names->slots, name);
    return index ? *index : -1;
}

static int add_slot(bl_reader *reader, bl_graph *graph, bl_graph_names *names, const char *name,
                    const bl_json_value *source) {
    bl_slot *slots = bl_arena_grow(reader->json->arena, graph->slots, graph->slot_count, sizeof *slots);
    int *index = bl_reader_take(reader, 1, sizeof *index);
    if (!slots || !index)
        return -1;
    graph->slots = slots;
    *index = graph->slot_count++;
    slots[*index] = (bl_slot){name, source};
    bl_table_put(&names->slots, name, index);
    return *index;
}

static const char *suggest_slot(bl_reader *reader, const bl_graph *graph, const char *name) {
    return bl_suggest(reader->json, BL_NAMES(graph->slots, graph->slot_count, name), name);
}

int bl_graph_use_slot(bl_reader *reader, bl_graph *graph, bl_graph_names *names, const char *name,
                      const bl_json_value *place) {
    if (!name)
        return -1;
    int slot = find_slot(names, name);
    if (slot < 0 && (!names->slots_are_listed || bl_json_graft_of(place)))
        slot = add_slot(reader, graph, names, name, place);
    if (slot < 0)
        bl_fault(reader, "unknown-slot", place, "\"%.80s\" is not among the graph's \"slots\".%s", name,
                 suggest_slot(reader, graph, name));
    else
        graph->slots[slot].used = true;
    return slot;
}

static void declare_slots(bl_reader *reader, bl_graph *graph, bl_graph_names *names) {
    const bl_json_value *list = bl_json_member(graph->source, "slots");
    names->slots_are_listed = bl_json_is(list, BL_JSON_ARRAY);
    BL_JSON_EACH (item, names->slots_are_listed ? list : NULL) {
        if (!bl_json_is(item, BL_JSON_STRING))
            continue;
        if (find_slot(names, item->text) >= 0)
            bl_fault(reader, "repeated-name", item, "The slot \"%.80s\" is listed twice. Remove one.", item->text);
        else
            add_slot(reader, graph, names, item->text, item);
    }
}

bl_graph_names bl_graph_declare(bl_reader *reader, bl_graph *graph) {
    bl_graph_names names = {.slots.arena = reader->json->arena};
    declare_symbols(reader, graph);
    declare_slots(reader, graph, &names);
    names.masks = bl_graph_declare_posing(reader, graph);
    return names;
}

static void check_clip(bl_reader *reader, bl_slot_clip *clip) {
    bool has_length = bl_json_given(clip->source, "length") != NULL;
    if (bl_text_is_blank(clip->reference) && !has_length)
        bl_fault(reader, "missing", clip->source,
                 "This clip names no file. Give it one, or a \"length\" as a stand-in.");
    if (clip->speed == 0)
        bl_fault(reader, "out-of-range", bl_field_place(clip->source, "speed"), "A clip's \"speed\" must not be 0.");
    if (clip->to >= 0 && clip->to < clip->from)
        bl_fault(reader, "out-of-range", bl_field_place(clip->source, "to"),
                 "A clip's \"to\" must not be before its \"from\". To play it backwards, give a negative \"speed\".");
    if (clip->length == 0)
        clip->length = BL_MISSING_CLIP_LENGTH;
    clip->is_sync_given = bl_json_given(clip->source, "sync") != NULL;
}

static void fill_set(bl_reader *reader, bl_graph *graph, const bl_graph_names *names, bl_set *set) {
    static const bl_slot_clip no_clip = {.length = BL_MISSING_CLIP_LENGTH, .speed = 1};
    set->by_slot = bl_reader_take(reader, graph->slot_count, sizeof(const bl_slot_clip *));
    if (reader->json->arena->failed)
        return;
    for (int slot = 0; slot < graph->slot_count; slot++)
        set->by_slot[slot] = set == graph->sets ? &no_clip : graph->sets[0].by_slot[slot];
    for (bl_slot_clip *clip = set->clips; clip < set->clips + set->clip_count; clip++) {
        check_clip(reader, clip);
        const char *name = clip->source->key;
        int slot = find_slot(names, name);
        if (slot < 0 && (graph->windows.is_partial || bl_json_graft_of(clip->source)))
            continue;
        if (slot < 0) {
            bl_report_at(reader->json, BL_WARNING, "unknown-slot", clip->source, clip->source->key_start,
                         "The graph has no slot \"%.80s\", so this clip is never played.%s", name,
                         suggest_slot(reader, graph, name));
            continue;
        }
        set->by_slot[slot] = clip;
        int room = bl_event_room(clip->events, clip->event_count);
        if (room > graph->slots[slot].most_events)
            graph->slots[slot].most_events = room;
    }
}

void bl_graph_fill_sets(bl_reader *reader, bl_graph *graph, const bl_graph_names *names) {
    if (graph->set_count == 0) {
        graph->sets = bl_reader_take(reader, 1, sizeof *graph->sets);
        graph->set_count = graph->sets != NULL;
    }
    if ((int64_t)graph->set_count * graph->slot_count > MOST_SET_SLOTS) {
        bl_fault(reader, "limit", bl_field_place(graph->source, "sets"), "Sets times slots must be at most %d.",
                 MOST_SET_SLOTS);
        return;
    }
    bl_table by_name = {.arena = reader->json->arena};
    for (bl_set *set = graph->sets; set < graph->sets + graph->set_count; set++) {
        if (set->name && bl_table_claim(&by_name, set->name, set))
            bl_fault(reader, "repeated-name", bl_field_place(set->source, "name"),
                     "Another set is called \"%.80s\". Rename one.", set->name);
        fill_set(reader, graph, names, set);
    }
}
