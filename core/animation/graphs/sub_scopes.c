/* What the inputs and constants of a sub-graph stand for in the graph that runs it. */
#include "animation/graphs/graph.h"

static bool is_truth(const bl_json_value *value) {
    return bl_json_is(value, BL_JSON_TRUE | BL_JSON_FALSE);
}

static bl_symbol alias(bl_reader *reader, const bl_inclusion *use, const bl_json_value *place, const bl_input *input,
                       bl_symbol *outer) {
    bool is_bool = input->type >= BL_INPUT_BOOL;
    if (outer->is_bool != is_bool)
        bl_fault(reader, "wrong-type", place,
                 "The input \"%.80s\" of \"%s\" is %s, but \"%.80s\" here is not. Give it an expression in \"inputs\".",
                 input->name, use->path, is_bool ? "true or false" : "a number", outer->name);
    outer->used = true;
    return (bl_symbol){input->name, is_bool, outer->input, outer->value, .is_trigger = outer->is_trigger};
}

static bool asks_of_state(const bl_expression *expression) {
    for (int i = 0; expression->is_probing && i < expression->count; i++)
        if (expression->code[i].opcode >= BL_OP_PHASE && expression->code[i].opcode <= BL_OP_DURING)
            return true;
    return false;
}

/** Adds an input that each update sets from an expression. It keeps its own damping and hold. */
static bl_symbol feed(bl_reader *reader, bl_graph *graph, const bl_inclusion *use, const bl_json_value *given,
                      const bl_input *input, double *initial) {
    bl_symbol symbol = {input->name, input->type >= BL_INPUT_BOOL, -1};
    bl_expression *expression = bl_reader_take(reader, 1, sizeof *expression);
    if (!expression)
        return symbol;
    *expression = (symbol.is_bool ? bl_condition_compile : bl_number_compile)(reader, &graph->scope, given);
    if (asks_of_state(expression))
        bl_fault(reader, "expression-type", given,
                 "Inputs are set before any state plays, so this can't use phase(), time() or during().");
    if (reader->json->error_count || reader->json->arena->failed)
        return symbol;
    symbol.input = graph->value_count++;
    symbol.is_trigger = input->type == BL_INPUT_TRIGGER;
    bl_input *fed = &graph->inputs[symbol.input];
    *fed = *input;
    fed->name = bl_arena_print(reader->json->arena, "%s/%s", use->label, input->name);
    graph->fed_inputs.arena = reader->json->arena;
    bl_table_claim(&graph->fed_inputs, fed->name, fed);
    initial[symbol.input] = fed->initial = bl_fed_value(fed, bl_expression_value(expression, initial, &(bl_facts){0}));
    graph->feeds[symbol.input] = (bl_feed){bl_input_hold(reader, input), expression};
    graph->damped_count += bl_input_is_damped(fed);
    return symbol;
}

static bl_symbol symbol_for(bl_reader *reader, bl_graph *graph, const bl_inclusion *use, const bl_input *input,
                            double *initial) {
    const bl_scope *around = use->outer < 0 ? &graph->scope : &graph->scope.inner[use->outer];
    const bl_json_value *given = bl_json_given(use->given_inputs, input->name);
    bool is_bool = input->type >= BL_INPUT_BOOL;
    bl_symbol constant = {input->name, is_bool, -1,
                          given ? bl_fed_value(input, given->number) + (given->type == BL_JSON_TRUE) : 0};
    if (!given) {
        bl_symbol *namesake = bl_table_get(&around->by_name, input->name);
        return namesake ? alias(reader, use, use->host, input, namesake) : constant;
    }
    if (is_bool ? is_truth(given) : bl_json_is(given, BL_JSON_NUMBER))
        return constant;
    if (!bl_json_is(given, BL_JSON_STRING) || bl_text_is_blank(given->text)) {
        bl_fault(reader, "wrong-type", given, "\"%.80s\" must be an expression, or %s.", input->name,
                 is_bool ? "true or false" : "a number");
        return constant;
    }
    bl_symbol *lone = bl_scope_find(around, given->text);
    bool is_same =
        lone && (input->type == BL_INPUT_TRIGGER ? lone->is_trigger && !bl_json_given(input->source, "hold")
                                                 : input->type != BL_INPUT_INT && !bl_input_is_damped(input));
    return is_same ? alias(reader, use, given, input, lone) : feed(reader, graph, use, given, input, initial);
}

static void add_symbol(bl_scope *scope, bl_symbol symbol) {
    scope->symbols[scope->count] = symbol;
    bl_table_claim(&scope->by_name, symbol.name, &scope->symbols[scope->count++]);
}

static void declare(bl_reader *reader, bl_graph *graph, const bl_inclusion *use, bl_scope *scope, double *initial) {
    const bl_graph *inner = use->graph;
    *scope = (bl_scope){bl_reader_take(reader, inner->input_count + inner->constant_count, sizeof(bl_symbol)),
                        0,
                        {.arena = reader->json->arena},
                        &graph->windows,
                        &graph->curves};
    if (!scope->symbols)
        return;
    for (int i = 0; i < inner->input_count; i++) {
        bl_symbol symbol = symbol_for(reader, graph, use, &inner->inputs[i], initial);
        symbol.is_adopted = i >= inner->input_count - inner->adopted_input_count;
        add_symbol(scope, symbol);
    }
    BL_JSON_EACH (given, use->given_inputs)
        if (!bl_table_get(&scope->by_name, given->key))
            bl_fault(reader, "unknown-input", given, "\"%s\" has no input called \"%.80s\".%s", use->path, given->key,
                     bl_suggest(reader->json, BL_NAMES(inner->inputs, inner->input_count, name), given->key));
    for (const bl_constant *constant = inner->constants; constant < inner->constants + inner->constant_count;
         constant++)
        add_symbol(scope, (bl_symbol){constant->name, is_truth(bl_json_member(constant->source, "value")), -1,
                                      constant->value});
}

void bl_graph_declare_inclusions(bl_reader *reader, bl_graph *graph) {
    if (!graph->inclusion_count)
        return;
    int room = graph->input_count;
    for (int i = 0; i < graph->inclusion_count; i++)
        room += graph->inclusions[i].given_inputs ? graph->inclusions[i].graph->input_count : 0;
    bl_input *inputs = bl_reader_take(reader, room, sizeof *inputs);
    bl_feed *feeds = bl_reader_take(reader, room, sizeof *feeds);
    double *initial = bl_reader_take(reader, room, sizeof *initial);
    graph->scope.inner = bl_reader_take(reader, graph->inclusion_count, sizeof(bl_scope));
    if (reader->json->arena->failed)
        return;
    for (int i = 0; i < graph->input_count; i++) {
        inputs[i] = graph->inputs[i];
        feeds[i] = graph->feeds[i];
        initial[i] = inputs[i].initial;
    }
    graph->inputs = inputs;
    graph->feeds = feeds;
    for (int i = 0; i < graph->inclusion_count && !reader->json->arena->failed; i++)
        declare(reader, graph, &graph->inclusions[i], &graph->scope.inner[i], initial);
}
