#include "animation/replay/explain.h"

#include "json/writer.h"

#include <math.h>
#include <string.h>

/** What one instruction gave. */
typedef struct term {
    double value;
    int first;        /**< The first instruction of its operands, or itself. */
    bool is_truth;    /**< As against a number. */
    bool is_decisive; /**< The condition's value rests on it. */
    bool is_compared;
} term;

static bool is_comparison(bl_opcode opcode) {
    return (opcode >= BL_OP_LESS && opcode <= BL_OP_UNEQUAL) || opcode == BL_OP_NEAR;
}

static const char *text_of(const bl_expression *condition, int index, bl_arena *scratch) {
    bl_span span = condition->spans[index];
    return bl_arena_print(scratch, "%.*s", (int)(span.end - span.start), condition->text + span.start);
}

/** The input or constant that an instruction reads, or NULL. */
static const bl_symbol *symbol_of(const bl_expression *condition, int index, const bl_graph *graph, bl_arena *scratch) {
    return bl_operand_count(condition->code[index].opcode) == 0
               ? bl_table_get(&graph->scope.by_name, text_of(condition, index, scratch))
               : NULL;
}

/** An `and` that is false rests on its false side alone, and an `or` that is true on its true side. */
static void mark_decisive(const bl_expression *condition, term *terms) {
    terms[condition->count - 1].is_decisive = true;
    for (int i = condition->count - 1; i >= 0; i--) {
        bl_opcode opcode = condition->code[i].opcode;
        for (int left = bl_operand_count(opcode), at = i - 1; left > 0; left--, at = terms[at].first - 1) {
            bool is_outvoted = (opcode == BL_OP_AND || opcode == BL_OP_OR) && terms[at].value != terms[i].value;
            terms[at].is_decisive = terms[i].is_decisive && !is_outvoted;
            terms[at].is_compared = is_comparison(opcode);
        }
    }
}

/** Each value comes from the evaluator that the animator uses, one instruction at a time. NULL when out of memory. */
static term *evaluate(const bl_expression *condition, const bl_animator *animator, bl_arena *scratch) {
    term *terms = bl_arena_take(scratch, (size_t)condition->count, sizeof *terms);
    for (int i = 0; terms && i < condition->count; i++) {
        bl_instruction code[4];
        bl_opcode opcode = condition->code[i].opcode;
        int count = bl_operand_count(opcode);
        code[count] = condition->code[i];
        terms[i].first = i;
        for (int k = count - 1; k >= 0; k--) {
            const term *operand = &terms[terms[i].first - 1];
            code[k] = (bl_instruction){BL_OP_VALUE, 0, operand->value};
            terms[i].first = operand->first;
        }
        terms[i].value = bl_expression_value(&(bl_expression){code, count + 1}, animator->values, NULL);
        const bl_symbol *symbol = symbol_of(condition, i, animator->graph, scratch);
        bool is_literal_truth = count == 0 && !symbol && strchr("tf", condition->text[condition->spans[i].start]);
        terms[i].is_truth =
            opcode == BL_OP_NOT || opcode >= BL_OP_LESS || is_literal_truth || (symbol && symbol->is_bool);
    }
    if (terms)
        mark_decisive(condition, terms);
    return terms;
}

static double rounded(double value) {
    return fabs(value) >= 0.001 && fabs(value) < 1e9 ? round(value * 1e4) / 1e4 : value;
}

const char *bl_spell_exactly(bl_arena *scratch, double value) {
    bl_buffer digits = {.allocator = scratch->allocator};
    bl_write_number(&digits, NULL, value);
    scratch->failed |= digits.failed;
    const char *text = bl_arena_print(scratch, "%s", bl_buffer_text(&digits));
    bl_buffer_free(&digits);
    return text;
}

const char *bl_spell_number(bl_arena *scratch, double value) {
    return bl_spell_exactly(scratch, rounded(value));
}

/** False when rounding would make the sentence untrue, as in "`x >= 2` was false because `x` was 2". */
static bool may_round(const bl_expression *condition, const bl_animator *animator, bl_arena *scratch) {
    double *values = bl_arena_take(scratch, (size_t)animator->graph->input_count, sizeof *values);
    for (int i = 0; values && i < animator->graph->input_count; i++)
        values[i] = rounded(animator->values[i]);
    return values && bl_condition_holds(condition, values) == bl_condition_holds(condition, animator->values);
}

static const char *spell_cause(const bl_symbol *symbol, double value, bool rounds, const bl_animator *animator,
                               bl_arena *scratch) {
    if (symbol->is_bool)
        return bl_arena_print(scratch, "`%s` was %s", symbol->name, value != 0 ? "true" : "false");
    bool is_input = symbol->input >= 0;
    const char *cause = bl_arena_print(scratch, "`%s` was %s", symbol->name,
                                       bl_spell_exactly(scratch, rounds && is_input ? rounded(value) : value));
    if (is_input && rounded(animator->wanted[symbol->input]) != rounded(value))
        return bl_arena_print(scratch, "%s (damped, on its way to %s)", cause,
                              bl_spell_number(scratch, animator->wanted[symbol->input]));
    return cause;
}

const char *bl_explain(const bl_expression *condition, const bl_animator *animator, bl_arena *scratch) {
    const term *terms = evaluate(condition, animator, scratch);
    if (!terms)
        return "";
    bool rounds = may_round(condition, animator, scratch);
    bl_table named = {.arena = scratch};
    const char *causes = "", *last = NULL;
    for (int i = 0; condition->count > 1 && i < condition->count; i++) {
        const bl_symbol *symbol = terms[i].is_decisive ? symbol_of(condition, i, animator->graph, scratch) : NULL;
        if (!symbol || bl_table_claim(&named, symbol->name, symbol))
            continue;
        causes = last ? bl_arena_print(scratch, "%s%s%s", causes, *causes ? ", " : "", last) : causes;
        last = spell_cause(symbol, terms[i].value, rounds, animator, scratch);
    }
    return bl_arena_print(scratch, "`%s` was %s%s%s%s%s", condition->text,
                          terms[condition->count - 1].value != 0 ? "true" : "false", last ? " because " : "", causes,
                          *causes ? " and " : "", last ? last : "");
}

void bl_write_explained(bl_buffer *out, const char *key, const bl_expression *condition, const bl_animator *animator,
                        bl_arena *scratch) {
    const term *terms = condition->count ? evaluate(condition, animator, scratch) : NULL;
    if (!terms)
        return;
    bl_write_object(out, key);
    bl_write_text(out, "text", condition->text);
    bl_write_flag(out, "value", terms[condition->count - 1].value != 0);
    bl_write_array(out, "terms");
    for (int i = 0; i < condition->count; i++) {
        bl_opcode opcode = condition->code[i].opcode;
        bool is_shown = bl_operand_count(opcode) == 0 ? symbol_of(condition, i, animator->graph, scratch) != NULL
                                                      : terms[i].is_compared || is_comparison(opcode);
        if (!is_shown)
            continue;
        bl_write_object(out, NULL);
        bl_write_text(out, "text", text_of(condition, i, scratch));
        bl_write_integer(out, "start", (int64_t)bl_utf8_count(condition->text, condition->spans[i].start));
        bl_write_integer(out, "end", (int64_t)bl_utf8_count(condition->text, condition->spans[i].end));
        if (terms[i].is_truth)
            bl_write_flag(out, "value", terms[i].value != 0);
        else
            bl_write_number(out, "value", terms[i].value);
        bl_write_flag(out, "decisive", terms[i].is_decisive);
        bl_write_object_end(out);
    }
    bl_write_array_end(out);
    bl_write_object_end(out);
}
