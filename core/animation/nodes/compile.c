/* Compiles a graph's nodes: resolves their names, compiles their conditions, and sizes what an animator needs. */
#include "animation/graphs/graph.h"

#include <string.h>

enum { MOST_FADING_NODES = 1000000, LONGEST_NAME = 255 };

typedef struct compiler {
    bl_reader *reader;
    bl_graph *graph;
    bl_graph_names *names;
    bl_table ids;
} compiler;

static int use_input(compiler *c, const bl_json_value *object, const char *key, const char *name) {
    if (!name)
        return 0;
    const bl_graph *graph = c->graph;
    bl_symbol *symbol = bl_table_get(&graph->scope.by_name, name);
    if (!symbol || symbol->input < 0) {
        bl_fault(c->reader, "unknown-input", bl_field_place(object, key), "No input is called \"%.80s\".%s", name,
                 bl_suggest(c->reader->json, BL_NAMES(graph->inputs, graph->input_count, name), name));
        return 0;
    }
    symbol->used = true;
    if (symbol->is_bool)
        bl_fault(c->reader, "wrong-type", bl_field_place(object, key),
                 "\"%s\" must name a float or an int, but \"%.80s\" is true or false.", key, name);
    return symbol->input;
}

static void build_space(compiler *c, bl_node *node) {
    bl_json *json = c->reader->json;
    int count = node->animation_count;
    if (count > BL_MOST_BLEND_POINTS) {
        bl_fault(c->reader, "limit", bl_field_place(node->source, "animations"),
                 "A blend has at most %d animations, not %d.", BL_MOST_BLEND_POINTS, count);
        return;
    }
    bl_blend_point *points = bl_reader_take(c->reader, count, sizeof *points);
    if (!points || count == 0)
        return;
    for (int i = 0; i < count; i++)
        points[i] = (bl_blend_point){node->animations[i].x, node->animations[i].y, i};
    node->space = bl_blend_space_build(json->arena, points, count);
}

static void compile_animations(compiler *c, bl_node *node) {
    if (node->type == BL_NODE_TIMED) {
        node->animations = bl_reader_take(c->reader, 1, sizeof *node->animations);
        if (!node->animations)
            return;
        node->animations[0] = (bl_animation){node->source, node->slot_name, .weight = 1};
        node->animation_count = 1;
    }
    double total_weight = 0;
    for (bl_animation *animation = node->animations; animation < node->animations + node->animation_count;
         animation++) {
        const bl_json_value *source = animation->source;
        animation->slot =
            bl_graph_use_slot(c->reader, c->graph, c->names, animation->slot_name, bl_field_place(source, "slot"));
        animation->input = use_input(c, source, "input", animation->input_name);
        total_weight += animation->weight;
        c->graph->has_additive |= animation->additive;
        if (animation->least == animation->most && node->type == BL_NODE_DIRECT)
            bl_fault(c->reader, "out-of-range", bl_field_place(source, "max"), "\"min\" and \"max\" must differ.");
    }
    if (node->animation_count && total_weight == 0)
        bl_fault(c->reader, "out-of-range", bl_field_place(node->source, "animations"),
                 "Every weight is 0, so nothing can be picked. Raise one.");
    if (node->type == BL_NODE_BLEND_1D || node->type == BL_NODE_BLEND_2D)
        build_space(c, node);
}

static void compile_name(compiler *c, bl_node *node, const bl_node *parent) {
    const bl_json_value *given = bl_json_member(node->source, "name"), *place = bl_field_place(node->source, "name");
    if (bl_text_is_blank(node->name)) {
        if (parent && (!given || bl_json_is(given, BL_JSON_STRING | BL_JSON_NULL)))
            bl_fault(c->reader, "missing", place, "This node has no \"name\". Add one.");
        node->name = parent ? NULL : "root";
    } else if (strchr(node->name, '/') || strlen(node->name) > LONGEST_NAME) {
        bl_fault(c->reader, "unusable-name", place,
                 "A node's name is part of a path, so it has no \"/\" and at most %d bytes. Rename it.", LONGEST_NAME);
    }
    node->path = parent ? bl_arena_print(c->reader->json->arena, "%s/%.*s", parent->path, LONGEST_NAME,
                                         node->name ? node->name : "")
                        : bl_arena_print(c->reader->json->arena, "%.*s", LONGEST_NAME, node->name);
    if (node->id && bl_table_claim(&c->ids, node->id, node))
        bl_fault(c->reader, "repeated-name", bl_field_place(node->source, "id"),
                 "Another node has the id \"%.80s\". Remove this one, or change it.", node->id);
}

static void warn_unless_in(compiler *c, const bl_node *node, const char *key, const char *parent_type) {
    const bl_json_value *member = bl_json_member(node->source, key);
    if (member && !bl_json_is(member, BL_JSON_FALSE | BL_JSON_NULL) &&
        (member->type == BL_JSON_TRUE || member->first || !bl_text_is_blank(member->text)))
        bl_report(c->reader->json, BL_WARNING, "unused-key", member,
                  "\"%s\" has no effect, as this node is not a child of a %s node.", key, parent_type);
}

/** The fields that say how a node sits in its parent. */
static void compile_role(compiler *c, bl_node *node, const bl_node *parent) {
    static const char *const state_keys[] = {"condition", "selectable", "interrupt", "transitions"};
    bl_node_type parent_type = parent ? parent->type : BL_NODE_EMPTY;
    if (parent_type == BL_NODE_MACHINE || parent_type == BL_NODE_UNKNOWN)
        node->condition = bl_condition_compile(c->reader, &c->graph->scope, bl_json_member(node->source, "condition"));
    else
        for (int i = 0; i < BL_COUNT(state_keys); i++)
            warn_unless_in(c, node, state_keys[i], "stateMachine");
    if (parent_type != BL_NODE_LAYERS && parent_type != BL_NODE_UNKNOWN) {
        warn_unless_in(c, node, "mask", "layers");
    } else if (!bl_text_is_blank(node->mask_name)) {
        node->mask = bl_table_get(&c->names->masks, node->mask_name);
        if (!node->mask)
            bl_fault(
                c->reader, "unknown-mask", bl_field_place(node->source, "mask"), "No mask is called \"%.80s\".%s",
                node->mask_name,
                bl_suggest(c->reader->json, BL_NAMES(c->graph->masks, c->graph->mask_count, name), node->mask_name));
    }
}

static void compile_transition(compiler *c, const bl_node *machine, const bl_table *states, bl_transition *transition) {
    transition->condition =
        bl_condition_compile(c->reader, &c->graph->scope, bl_json_member(transition->source, "condition"));
    if (transition->blend_length < 0)
        transition->blend_length = machine->blend_length;
    transition->target = transition->to ? bl_table_get(states, transition->to) : NULL;
    if (transition->to && !transition->target)
        bl_fault(c->reader, "unknown-state", bl_field_place(transition->source, "to"),
                 "This machine has no state called \"%.80s\".%s", transition->to,
                 bl_suggest(c->reader->json, BL_NAMES(machine->children, machine->child_count, name), transition->to));
}

static void compile_node(compiler *c, bl_node *node, const bl_node *parent);

static void compile_children(compiler *c, bl_node *node) {
    bl_table by_name = {.arena = c->reader->json->arena};
    bl_node *end = node->children + node->child_count;
    for (bl_node *child = node->children; child < end; child++) {
        compile_node(c, child, node);
        if (child->name && bl_table_claim(&by_name, child->name, child))
            bl_fault(c->reader, "repeated-name", bl_field_place(child->source, "name"),
                     "Another node here is called \"%.80s\". Rename one.", child->name);
    }
    if (node->type != BL_NODE_MACHINE)
        return;
    node->interrupts = bl_reader_take(c->reader, node->child_count, sizeof(const bl_node *));
    for (bl_node *child = node->children; child < end && node->interrupts; child++) {
        if (child->interrupt)
            node->interrupts[node->interrupt_count++] = child;
        for (int i = 0; i < child->transition_count; i++)
            compile_transition(c, node, &by_name, &child->transitions[i]);
    }
}

static void compile_node(compiler *c, bl_node *node, const bl_node *parent) {
    compile_name(c, node, parent);
    compile_role(c, node, parent);
    if (parent)
        node->layer = parent->type == BL_NODE_LAYERS && node != parent->children ? node->path : parent->layer;
    c->graph->has_layers |= node->type == BL_NODE_LAYERS;
    bool has_two = node->type == BL_NODE_BLEND_2D;
    node->inputs[0] = use_input(c, node->source, has_two ? "inputX" : "input", node->input_names[0]);
    node->inputs[1] = use_input(c, node->source, "inputY", node->input_names[1]);
    bl_timed_events_sort(node->events, node->event_count);
    compile_animations(c, node);
    if (node->child_count)
        compile_children(c, node);
}

static int count_nodes(const bl_node *node) {
    int count = 1;
    for (int i = 0; i < node->child_count; i++)
        count += count_nodes(&node->children[i]);
    return count;
}

void bl_graph_compile_nodes(bl_reader *reader, bl_graph *graph, bl_graph_names *names) {
    compiler c = {reader, graph, names, {.arena = reader->json->arena}};
    graph->node_count = count_nodes(&graph->root);
    if ((size_t)graph->node_count > reader->limits.nodes)
        bl_fault(reader, "limit", graph->root.source,
                 "This graph has %d nodes, more than the node limit of %d (max-nodes).", graph->node_count,
                 (int)reader->limits.nodes);
    else
        compile_node(&c, &graph->root, NULL);
}

/** A machine plays one child at a time, and a `layers` node all of them. */
static int combine(const bl_node *parent, int so_far, int child) {
    return parent->type == BL_NODE_LAYERS ? so_far + child : so_far > child ? so_far : child;
}

static int at_most(int64_t value, int most) {
    return value < most ? (int)value : most;
}

static void measure_leaf(bl_graph *graph, bl_node *node) {
    graph->leaves[graph->leaf_count++] = node;
    node->cell_count = 1 + node->animation_count;
    for (int i = 0; i < node->animation_count; i++) {
        int events = graph->slots[node->animations[i].slot].most_events;
        if (node->type == BL_NODE_DIRECT)
            node->live_events = at_most((int64_t)node->live_events + events, BL_MOST_LIVE_EVENTS);
        else
            node->live_events = combine(node, node->live_events, events);
    }
}

static void measure(bl_graph *graph, bl_node *node, int first_cell) {
    node->first_cell = first_cell;
    if (bl_node_is_leaf(node))
        measure_leaf(graph, node);
    for (bl_node *child = node->children; child < node->children + node->child_count; child++) {
        measure(graph, child, first_cell + node->cell_count);
        node->cell_count += child->cell_count;
        node->live_nodes = combine(node, node->live_nodes, child->live_nodes);
        node->live_events = at_most(combine(node, node->live_events, child->live_events), BL_MOST_LIVE_EVENTS);
        node->fading_nodes = at_most(combine(node, node->fading_nodes, child->fading_nodes), MOST_FADING_NODES);
    }
    if (node->type == BL_NODE_MACHINE) {
        node->machine = graph->machine_count++;
        node->frozen_cell = graph->frozen_cell_count;
        graph->frozen_cell_count += node->cell_count;
        /* One more than it keeps, since a switch enters the new state before it collapses the oldest. */
        node->fading_nodes *= BL_MOST_ENTRIES + 1;
    }
    node->live_nodes++;
    node->fading_nodes++;
    node->live_events += node->event_count + node->entry_event_count + node->exit_event_count;
}

void bl_graph_measure(bl_reader *reader, bl_graph *graph) {
    graph->leaves = bl_reader_take(reader, graph->node_count, sizeof(const bl_node *));
    if (!graph->leaves)
        return;
    measure(graph, &graph->root, 0);
    if (graph->root.live_events >= BL_MOST_LIVE_EVENTS)
        bl_fault(reader, "limit", graph->root.source,
                 "The nodes that play at once must have fewer than %d events in all.", BL_MOST_LIVE_EVENTS);
}
