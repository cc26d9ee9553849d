#include "animation/nodes/compile.h"

#include "animation/nodes/sync.h"
#include "animation/nodes/table.h"

#include <string.h>

enum { MOST_FADING_NODES = 1000000 };

/** True when all of the text is one name. An input's may be one that an expression can't spell. */
static bool compile_lone_name(bl_compiler *c, bl_steer *steer) {
    const bl_json_value *source = steer->source;
    const char *name = source->text;
    const bl_scope *scope = bl_scope_of(c->scope, source);
    bl_symbol *symbol = bl_scope_find(scope, name);
    if (!symbol && !bl_expression_is_name(name))
        return false;
    if (!symbol) {
        bl_fault(c->reader, "unknown-input", source, "No input is called \"%.80s\".%s", name,
                 bl_scope_hint(c->reader->json, scope, name));
        return true;
    }
    symbol->used = true;
    if (symbol->is_bool)
        bl_fault(c->reader, "wrong-type", source, "\"%s\" must be a number, but \"%.80s\" is true or false.",
                 source->key, name);
    steer->input = symbol->input;
    steer->value = symbol->value;
    return true;
}

void bl_compile_steer(bl_compiler *c, bl_steer *steer, double fallback) {
    const bl_json_value *source = steer->source;
    *steer = (bl_steer){source, NULL, -1, bl_json_is(source, BL_JSON_NUMBER) ? source->number : fallback};
    if (!bl_json_is(source, BL_JSON_STRING) || compile_lone_name(c, steer))
        return;
    bl_expression *expression = bl_reader_take(c->reader, 1, sizeof *expression);
    if (!expression)
        return;
    *expression = bl_number_compile(c->reader, c->scope, source);
    if (expression->is_constant)
        steer->value = bl_finite(bl_expression_value(expression, NULL, NULL));
    else
        steer->expression = expression;
}

static void report_no_slot(bl_compiler *c, bl_animation *animation) {
    const bl_json_value *given = bl_json_given(animation->source, "slot");
    if (animation->slot_name)
        bl_fault(c->reader, "blank", given, "\"slot\" is blank. Give it a value.");
    else if (!given)
        bl_fault(c->reader, "missing", bl_field_place(animation->source, "slot"),
                 "This animation has no \"slot\". Add one.");
    animation->slot_name = NULL;
}

void bl_compile_animation(bl_compiler *c, bl_animation *animation) {
    const bl_json_value *source = animation->source;
    if (bl_text_is_blank(animation->slot_name))
        report_no_slot(c, animation);
    animation->slot =
        bl_graph_use_slot(c->reader, c->graph, c->names, animation->slot_name, bl_field_place(source, "slot"));
    bl_compile_steer(c, &animation->input, 0);
    c->graph->has_additive |= animation->additive;
}

void bl_compile_animations(bl_compiler *c, bl_node *node) {
    double total_weight = 0;
    for (int i = 0; i < node->animation_count; i++) {
        bl_compile_animation(c, &node->animations[i]);
        total_weight += node->animations[i].weight;
    }
    if (node->animation_count && total_weight == 0)
        bl_fault(c->reader, "out-of-range", bl_field_place(node->source, "animations"),
                 "Every weight is 0, so nothing can be picked. Raise one.");
}

static void compile_name(bl_compiler *c, bl_node *node, const bl_node *parent) {
    const bl_json_value *given = bl_json_member(node->source, "name"), *place = bl_field_place(node->source, "name");
    if (bl_text_is_blank(node->name)) {
        if (parent && (!given || bl_json_is(given, BL_JSON_STRING | BL_JSON_NULL)))
            bl_fault(c->reader, "missing", place, "This node has no \"name\". Add one.");
        node->name = parent ? NULL : "root";
    } else if (strchr(node->name, '/') || strlen(node->name) > BL_LONGEST_NODE_NAME) {
        bl_fault(c->reader, "unusable-name", place,
                 "A node's name is part of a path, so it has no \"/\" and at most %d bytes. Rename it.",
                 BL_LONGEST_NODE_NAME);
    }
    node->path = parent ? bl_arena_print(c->reader->json->arena, "%s/%.*s", parent->path, BL_LONGEST_NODE_NAME,
                                         node->name ? node->name : "")
                        : bl_arena_print(c->reader->json->arena, "%.*s", BL_LONGEST_NODE_NAME, node->name);
    if (node->id && !bl_json_graft_of(node->source) && bl_table_claim(&c->ids, node->id, node))
        bl_fault(c->reader, "repeated-name", bl_field_place(node->source, "id"),
                 "Another node has the id \"%.80s\". Remove this one, or change it.", node->id);
}

static void warn_unless_in(bl_compiler *c, const bl_node *node, const char *key, const char *parent_type) {
    const bl_json_value *member = bl_json_member(node->source, key);
    if (member && !bl_json_is(member, BL_JSON_FALSE | BL_JSON_NULL) &&
        (bl_json_is(member, BL_JSON_TRUE | BL_JSON_NUMBER) || member->first || !bl_text_is_blank(member->text)))
        bl_report(c->reader->json, BL_WARNING, "unused-key", member,
                  "\"%s\" has no effect, as this node is not a child of a %s node.", key, parent_type);
}

/** The fields that say how a node sits in its parent. */
static void compile_role(bl_compiler *c, bl_node *node, const bl_node *parent) {
    static const char *const state_keys[] = {"condition", "selectable", "interrupt", "transitions"};
    if (parent && parent->type->has_states)
        node->condition = bl_condition_compile(c->reader, c->scope, bl_json_member(node->source, "condition"));
    else
        for (int i = 0; i < BL_COUNT(state_keys); i++)
            warn_unless_in(c, node, state_keys[i], "stateMachine");
    if (!parent || !parent->type->has_layers) {
        warn_unless_in(c, node, "mask", "layers");
        warn_unless_in(c, node, "weight", "layers");
        warn_unless_in(c, node, "additive", "layers");
    } else if (!bl_text_is_blank(node->mask_name)) {
        node->mask = bl_table_get(&c->names->masks, node->mask_name);
        if (!node->mask)
            bl_fault(
                c->reader, "unknown-mask", bl_field_place(node->source, "mask"), "No mask is called \"%.80s\".%s",
                node->mask_name,
                bl_suggest(c->reader->json, BL_NAMES(c->graph->masks, c->graph->mask_count, name), node->mask_name));
    }
}

static void read_unknown(bl_compiler *c, bl_node *node) {
    bl_compile_animations(c, node);
    bl_compile_children(c, node);
}

/** Stands in for a type that is missing or misspelled, so that the node's other faults are reported too. */
static const bl_node_type unknown_type = {.has_states = true, .has_layers = true, .read = read_unknown};

static void compile_node(bl_compiler *c, bl_node *node, const bl_node *parent) {
    node->type = node->type_index < 0 ? &unknown_type : bl_node_types[node->type_index];
    compile_name(c, node, parent);
    compile_role(c, node, parent);
    if (parent)
        node->layer = parent->type->has_layers && node != parent->children ? node->path : parent->layer;
    c->graph->has_layers |= node->type->has_layers;
    node->has_own_events = node->event_count || c->graph->windows.count;
    bl_compile_steer(c, &node->time_multiplier, 1);
    bl_compile_steer(c, &node->inputs[0], 0);
    bl_compile_steer(c, &node->inputs[1], 0);
    if (node->type->read)
        node->type->read(c, node);
}

void bl_compile_children(bl_compiler *c, bl_node *node) {
    bl_child_index *index = node->child_count ? bl_reader_take(c->reader, 1, sizeof *index) : NULL;
    if (!index)
        return;
    index->by_name.arena = index->by_id.arena = c->reader->json->arena;
    node->child_index = index;
    for (bl_node *child = node->children; child < node->children + node->child_count; child++) {
        compile_node(c, child, node);
        if (child->id)
            bl_table_claim(&index->by_id, child->id, child);
        if (child->name && bl_table_claim(&index->by_name, child->name, child))
            bl_fault(c->reader, "repeated-name", bl_field_place(child->source, "name"),
                     "Another node here is called \"%.80s\". Rename one.", child->name);
    }
}

static int count_nodes(const bl_node *node) {
    int count = 1;
    for (int i = 0; i < node->child_count; i++)
        count += count_nodes(&node->children[i]);
    return count;
}

void bl_graph_compile_nodes(bl_reader *reader, bl_graph *graph, bl_graph_names *names) {
    bl_compiler c = {reader, graph, names, &graph->scope, {.arena = reader->json->arena}};
    bl_compile_steer(&c, &graph->feet.weight, 1);
    bl_compile_steer(&c, &graph->look_at.weight, 1);
    graph->node_count = count_nodes(&graph->root);
    if ((size_t)graph->node_count > reader->limits.nodes)
        bl_fault(reader, "limit", graph->root.source,
                 "This graph has %d nodes, more than the node limit of %d (max-nodes).", graph->node_count,
                 (int)reader->limits.nodes);
    else
        compile_node(&c, &graph->root, NULL);
}

/** A machine plays one child at a time, and any other node all of them. */
static int combine(const bl_node *parent, int so_far, int child) {
    return !parent->type->has_states ? so_far + child : so_far > child ? so_far : child;
}

static int at_most(int64_t value, int most) {
    return value < most ? (int)value : most;
}

static void measure_leaf(bl_graph *graph, bl_node *node) {
    graph->leaves[graph->leaf_count++] = node;
    node->cell_count = 1 + node->animation_count;
    for (int i = 0; i < node->animation_count; i++) {
        int events = graph->slots[node->animations[i].slot].most_events;
        if (node->type->fires_all_clips)
            node->live_events = at_most((int64_t)node->live_events + events, BL_MOST_LIVE_EVENTS);
        else if (events > node->live_events)
            node->live_events = events;
    }
}

static void measure(bl_graph *graph, bl_node *node, int first_cell) {
    node->first_cell = first_cell;
    if (node->type->is_leaf)
        measure_leaf(graph, node);
    for (bl_node *child = node->children; child < node->children + node->child_count; child++) {
        measure(graph, child, first_cell + node->cell_count);
        node->cell_count += child->cell_count;
        node->live_nodes = combine(node, node->live_nodes, child->live_nodes);
        node->live_events = at_most(combine(node, node->live_events, child->live_events), BL_MOST_LIVE_EVENTS);
        node->fading_nodes = at_most(combine(node, node->fading_nodes, child->fading_nodes), MOST_FADING_NODES);
    }
    if (node->type->has_frozen_pose) {
        node->frozen_pose = graph->frozen_pose_count++;
        node->frozen_cell = graph->frozen_cell_count;
        node->frozen_size = node->cell_count + graph->curves.count;
        graph->frozen_cell_count += node->frozen_size;
    }
    /* One more than it keeps, since a switch enters the new state before it collapses the oldest. */
    if (node->type->has_states)
        node->fading_nodes *= BL_MOST_ENTRIES + 1;
    node->live_nodes++;
    node->fading_nodes++;
    node->live_events += bl_event_room(node->events, node->event_count) + node->entry_event_count +
                         node->exit_event_count + node->most_markers;
}

void bl_graph_measure(bl_reader *reader, bl_graph *graph) {
    graph->leaves = bl_reader_take(reader, graph->node_count, sizeof(const bl_node *));
    if (!graph->leaves)
        return;
    bl_graph_measure_travel(graph);
    bl_graph_plan_syncs(reader, graph);
    measure(graph, &graph->root, 0);
    if (graph->root.live_events >= BL_MOST_LIVE_EVENTS)
        bl_fault(reader, "limit", graph->root.source,
                 "The nodes that play at once must have fewer than %d events in all.", BL_MOST_LIVE_EVENTS);
}
