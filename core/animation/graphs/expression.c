/* Parsing and type-checking an expression, and compiling it for evaluation.c. */
#include "animation/graphs/expression.h"

#include "base/number.h"

#include <string.h>

enum { MOST_DEPTH = 64 };

/** UNKNOWN follows a fault and fits anywhere, so that one mistake is reported once. */
typedef enum value_type { UNKNOWN, NUMBER, TRUTH } value_type;

typedef enum level { OR_LEVEL, AND_LEVEL, NOT_LEVEL, COMPARISON_LEVEL, SUM_LEVEL, PRODUCT_LEVEL, SIGN_LEVEL } level;

typedef struct operator_row {
    const char *spelling;
    level level;
    bl_opcode opcode;
} operator_row;

static const operator_row operators[] = {
    {"or", OR_LEVEL, BL_OP_OR},
    {"and", AND_LEVEL, BL_OP_AND},
    {"<", COMPARISON_LEVEL, BL_OP_LESS},
    {"<=", COMPARISON_LEVEL, BL_OP_AT_MOST},
    {">", COMPARISON_LEVEL, BL_OP_GREATER},
    {">=", COMPARISON_LEVEL, BL_OP_AT_LEAST},
    {"=", COMPARISON_LEVEL, BL_OP_EQUAL},
    {"==", COMPARISON_LEVEL, BL_OP_EQUAL},
    {"<>", COMPARISON_LEVEL, BL_OP_UNEQUAL},
    {"!=", COMPARISON_LEVEL, BL_OP_UNEQUAL},
    {"+", SUM_LEVEL, BL_OP_ADD},
    {"-", SUM_LEVEL, BL_OP_SUBTRACT},
    {"*", PRODUCT_LEVEL, BL_OP_MULTIPLY},
    {"/", PRODUCT_LEVEL, BL_OP_DIVIDE},
};

static const struct {
    const char *name;
    bl_opcode opcode;
    value_type result;
    const char *usage;
} functions[] = {
    {"sin", BL_OP_SIN, NUMBER, "sin(x)"},
    {"cos", BL_OP_COS, NUMBER, "cos(x)"},
    {"eq", BL_OP_NEAR, TRUTH, "eq(a, b, epsilon)"},
    {"abs", BL_OP_ABS, NUMBER, "abs(x)"},
    {"min", BL_OP_MIN, NUMBER, "min(a, b)"},
    {"max", BL_OP_MAX, NUMBER, "max(a, b)"},
    {"clamp", BL_OP_CLAMP, NUMBER, "clamp(x, least, most)"},
    {"phase", BL_OP_PHASE, NUMBER, "phase()"},
    {"time", BL_OP_TIME, NUMBER, "time()"},
    {"during", BL_OP_DURING, TRUTH, "during(\"window\")"},
    {"curve", BL_OP_CURVE, NUMBER, "curve(\"name\")"},
};

const char *const bl_expression_keywords[] = {"and", "or", "not", "true", "false", "sin", "cos", "eq", NULL};

typedef struct parser {
    bl_reader *reader;
    bl_scope *scope;
    const bl_json_value *source;
    const char *text;
    const char *noun; /**< What messages call the whole. */
    size_t at;        /**< Where the current token starts, */
    size_t size;      /**< and its length, which is 0 at the end. */
    size_t end;       /**< Of the token before it. */
    int depth;
    int operands;
    bool stopped;
    bl_instruction *code;
    bl_span *spans;
    bl_expression result;
} parser;

/** A part of the expression that has been compiled. */
typedef struct operand {
    value_type type;
    size_t at;
} operand;

/** Letters of any script count, but not the marks that word processors put in: ×, ÷, ≤, dashes and so on. */
static size_t letter_size(const char *text) {
    uint32_t c = 0;
    size_t size = (size_t)bl_utf8_read(text, 4, &c);
    if (c < 0x80)
        return c == '_' || ((c | 0x20) >= 'a' && (c | 0x20) <= 'z');
    return c < 0xc0 || c == 0xd7 || c == 0xf7 || (c >= 0x2000 && c <= 0x3003) ? 0 : size;
}

static size_t name_size(const char *text) {
    size_t size = 0;
    for (size_t step; (step = size && bl_is_digit(text[size]) ? 1 : letter_size(text + size)) != 0;)
        size += step;
    return size;
}

static size_t number_size(const char *text) {
    if (!bl_is_digit(text[*text == '.']))
        return 0;
    size_t size = strspn(text, "0123456789.");
    if (text[size] == 'e' || text[size] == 'E') {
        size_t digits = size + 1 + (text[size + 1] == '-' || text[size + 1] == '+');
        if (bl_is_digit(text[digits]))
            size = digits + strspn(text + digits, "0123456789");
    }
    return size;
}

/** A name in either sort of quotes, with them. 0 when they are not closed. */
static size_t quoted_size(const char *text) {
    const char *end = *text == '"' || *text == '\'' ? strchr(text + 1, *text) : NULL;
    return end ? (size_t)(end - text) + 1 : 0;
}

bool bl_expression_is_keyword(const char *word) {
    return bl_names_find(bl_names_of(bl_expression_keywords), word) >= 0;
}

bool bl_expression_is_name(const char *word) {
    return *word && name_size(word) == strlen(word);
}

bl_span bl_expression_next_token(const char *expression, size_t at) {
    while (bl_is_space(expression[at]))
        at++;
    const char *text = expression + at;
    size_t size = name_size(text) + number_size(text) + quoted_size(text);
    if (size || !*text)
        return (bl_span){at, at + size};
    bool is_pair = (text[1] == '=' && strchr("<>=!", *text)) || (*text == '<' && text[1] == '>') ||
                   (text[1] == *text && strchr("&|", *text));
    uint32_t character;
    return (bl_span){at, at + (is_pair ? 2 : (size_t)bl_utf8_read(text, 4, &character))};
}

static bool spells(const char *expression, bl_span token, const char *word) {
    return strlen(word) == token.end - token.start && memcmp(expression + token.start, word, strlen(word)) == 0;
}

/** The function that `token` calls, or -1. With no "(" after it, a word such as `time` is an input's name. */
static int function_at(const char *expression, bl_span token) {
    for (int i = 0; i < BL_COUNT(functions); i++)
        if (spells(expression, token, functions[i].name) &&
            (bl_expression_is_keyword(functions[i].name) ||
             expression[bl_expression_next_token(expression, token.end).start] == '('))
            return i;
    return -1;
}

bl_token_type bl_expression_token_type(const char *expression, bl_span token) {
    if (function_at(expression, token) >= 0)
        return BL_TOKEN_FUNCTION;
    for (const char *const *word = bl_expression_keywords; *word; word++)
        if (spells(expression, token, *word))
            return BL_TOKEN_KEYWORD;
    const char *text = expression + token.start;
    return name_size(text)     ? BL_TOKEN_NAME
           : number_size(text) ? BL_TOKEN_NUMBER
           : quoted_size(text) ? BL_TOKEN_TEXT
                               : BL_TOKEN_SIGN;
}

static void next_token(parser *p) {
    p->end = p->at + p->size;
    bl_span token = bl_expression_next_token(p->text, p->end);
    p->at = token.start;
    p->size = token.end - token.start;
}

static bool token_is(const parser *p, const char *spelling) {
    return !p->stopped && spells(p->text, (bl_span){p->at, p->at + p->size}, spelling);
}

static const char *token_text(const parser *p) {
    const char *text = bl_arena_copy(p->reader->json->arena, p->text + p->at, p->size);
    return text ? text : "";
}

BL_PRINTF(4, 5) static void fault(parser *p, const char *code, size_t at, const char *format, ...) {
    if (p->stopped)
        return;
    bl_json *json = p->reader->json;
    va_list arguments;
    va_start(arguments, format);
    const char *message = bl_arena_print_list(json->arena, format, arguments);
    va_end(arguments);
    bl_report_at(json, BL_ERROR, code, p->source, bl_json_offset_in_string(json, p->source, at),
                 "Column %d of the %s: %s", (int)bl_utf8_count(p->text, at) + 1, p->noun, message);
}

static const char *hint_for(const parser *p, const char *token) {
    static const char *const hints[][2] = {
        {"&&", " Write \"and\"."},
        {"||", " Write \"or\"."},
        {"!", " Write \"not\"."},
        {",", " Write a decimal with a point, as in 0.5."},
    };
    for (int i = 0; i < BL_COUNT(hints); i++)
        if (strcmp(token, hints[i][0]) == 0)
            return hints[i][1];
    return bl_expression_is_keyword(token) ? ""
                                           : bl_suggest(p->reader->json, bl_names_of(bl_expression_keywords), token);
}

static operand expected(parser *p, const char *what) {
    const char *token = token_text(p);
    if (p->size)
        fault(p, "expression-syntax", p->at, "expected %s, not \"%.80s\".%s", what, token, hint_for(p, token));
    else
        fault(p, "expression-syntax", p->at, "it ends early; expected %s.", what);
    p->stopped = true;
    return (operand){UNKNOWN, p->at};
}

static void stop_as_too_deep(parser *p) {
    fault(p, "limit", p->at, "it is nested deeper than the nesting limit of %d levels.", MOST_DEPTH);
    p->stopped = true;
}

static bool gives_truth(bl_opcode opcode) {
    return opcode == BL_OP_DURING || opcode == BL_OP_NOT || (opcode >= BL_OP_LESS && opcode <= BL_OP_NEAR);
}

/** Says what the value that was just emitted is, which its opcode doesn't. */
static void describe_value(parser *p, bool is_truth, bool is_literal) {
    if (p->stopped)
        return;
    p->spans[p->result.count - 1].is_truth = is_truth;
    p->spans[p->result.count - 1].is_literal = is_literal;
}

/** Adds an instruction that takes `taken` operands and leaves one, for the text from `start` to here. */
static void emit(parser *p, bl_instruction instruction, int taken, size_t start) {
    if (p->stopped)
        return;
    p->code = bl_arena_grow(p->reader->json->arena, p->code, p->result.count, sizeof *p->code);
    p->spans = bl_arena_grow(p->reader->json->arena, p->spans, p->result.count, sizeof *p->spans);
    p->stopped = !p->code || !p->spans;
    if (!p->stopped) {
        p->spans[p->result.count] = (bl_span){start, p->end, gives_truth(instruction.opcode)};
        p->code[p->result.count++] = instruction;
    }
    p->operands += 1 - taken;
    if (p->operands > BL_MOST_OPERANDS)
        stop_as_too_deep(p);
}

static void require(parser *p, operand value, value_type wanted, const char *user) {
    if (value.type != UNKNOWN && value.type != wanted)
        fault(p, "expression-type", value.at,
              wanted == NUMBER ? "%s needs a number, but this is true or false."
                               : "%s needs true or false, but this is a number. Compare it, as in \"x > 0\".",
              user);
}

static operand parse(parser *p, level at_level);

static operand parse_nested(parser *p, level at_level) {
    if (++p->depth > MOST_DEPTH)
        stop_as_too_deep(p);
    operand value = p->stopped ? (operand){UNKNOWN, p->at} : parse(p, at_level);
    p->depth--;
    return value;
}

static void take(parser *p, const char *spelling, const char *what) {
    if (token_is(p, spelling))
        next_token(p);
    else
        expected(p, what);
}

/** Takes ".5", "1." and "007" too, which JSON doesn't. */
static operand parse_number(parser *p) {
    const char *token = token_text(p);
    const char *digits = token + strspn(token, "0");
    size_t whole = strspn(digits, "0123456789");
    const char *rest = digits + whole + (digits[whole] == '.' && !bl_is_digit(digits[whole + 1]));
    double value = 0;
    if (!bl_number_parse(bl_arena_print(p->reader->json->arena, "%s%.*s%s", whole ? "" : "0", (int)whole, digits, rest),
                         &value))
        fault(p, "expression-syntax", p->at, "%.80s is not a number that can be used.", token);
    operand result = {NUMBER, p->at};
    next_token(p);
    emit(p, (bl_instruction){BL_OP_VALUE, 0, value}, 0, result.at);
    describe_value(p, false, true);
    return result;
}

static void take_in_call(parser *p, const char *sign, int function) {
    if (token_is(p, sign))
        next_token(p);
    else
        expected(p, bl_arena_print(p->reader->json->arena, "\"%s\", as in %s", sign, functions[function].usage));
}

/** Takes the quoted name of a window or a curve. Returns its index, or -1. */
static int parse_signal(parser *p, int function) {
    static const bl_signals none = {0};
    bl_json *json = p->reader->json;
    bool is_window = functions[function].opcode == BL_OP_DURING;
    const bl_signals *signals = is_window ? p->scope->windows : p->scope->curves;
    signals = signals ? signals : &none;
    if (p->stopped || !quoted_size(p->text + p->at)) {
        expected(p, bl_arena_print(json->arena, "a name in quotes, as in %s", functions[function].usage));
        return -1;
    }
    const char *name = bl_arena_print(json->arena, "%.*s", (int)p->size - 2, p->text + p->at + 1);
    int index = bl_signal_index(signals, name);
    if (index < 0 && !signals->is_partial) {
        const char *hint = bl_suggest(json, (bl_names){signals->names, signals->count, sizeof name}, name);
        fault(p, "unknown-name", p->at, "no %s is called \"%.80s\".%s", is_window ? "window" : "curve", name,
              *hint       ? hint
              : is_window ? " A window is an event with an \"until\"."
                          : " Add it to a clip's \"curves\".");
    }
    next_token(p);
    return index;
}

static operand parse_call(parser *p, int function) {
    operand result = {functions[function].result, p->at};
    bl_opcode opcode = functions[function].opcode;
    int arguments = bl_operand_count(opcode);
    const char *name = functions[function].name;
    next_token(p);
    take(p, "(", "\"(\" after the function's name");
    int signal = opcode == BL_OP_DURING || opcode == BL_OP_CURVE ? parse_signal(p, function) : 0;
    for (int i = 0; i < arguments; i++) {
        if (i)
            take_in_call(p, ",", function);
        require(p, parse_nested(p, OR_LEVEL), NUMBER, name);
    }
    take_in_call(p, ")", function);
    p->result.is_probing |= arguments == 0;
    p->result.is_constant &= arguments > 0;
    emit(p, (bl_instruction){opcode, signal}, arguments, result.at);
    return result;
}

const char *bl_scope_hint(bl_json *json, const bl_scope *scope, const char *name) {
    return bl_table_get(&scope->by_name, name) ? " Only a sub-graph declares it. Declare it here too."
                                               : bl_suggest(json, BL_NAMES(scope->symbols, scope->count, name), name);
}

static operand parse_name(parser *p) {
    const char *name = token_text(p);
    operand result = {UNKNOWN, p->at};
    bl_symbol truth = {.is_bool = true, .input = -1, .value = token_is(p, "true")};
    bl_symbol *symbol = token_is(p, "true") || token_is(p, "false") ? &truth : bl_scope_find(p->scope, name);
    if (!symbol && bl_expression_is_keyword(name))
        return expected(p, "a value");
    next_token(p);
    if (symbol) {
        symbol->used = true;
        result.type = symbol->is_bool ? TRUTH : NUMBER;
    } else if (token_is(p, "(")) {
        fault(p, "unknown-name", result.at,
              "there is no function \"%.80s\". Use sin, cos, eq, abs, min, max, clamp, phase, time, during or curve.",
              name);
        p->stopped = true;
    } else {
        const char *hint = bl_scope_hint(p->reader->json, p->scope, name);
        fault(p, "unknown-name", result.at, "no input or constant is called \"%.80s\".%s", name,
              *hint ? hint : hint_for(p, name));
    }
    bool is_input = symbol && symbol->input >= 0;
    p->result.is_constant &= !is_input;
    p->result.reads_trigger |= is_input && symbol->is_trigger;
    emit(p,
         is_input ? (bl_instruction){BL_OP_INPUT, symbol->input, 0}
                  : (bl_instruction){BL_OP_VALUE, 0, symbol ? symbol->value : 0},
         0, result.at);
    describe_value(p, result.type == TRUTH, symbol == &truth);
    return result;
}

static operand parse_value(parser *p) {
    int function = p->stopped ? -1 : function_at(p->text, (bl_span){p->at, p->at + p->size});
    if (function >= 0)
        return parse_call(p, function);
    if (token_is(p, "(")) {
        size_t at = p->at;
        next_token(p);
        value_type type = parse_nested(p, OR_LEVEL).type;
        take(p, ")", "\")\"");
        return (operand){type, at};
    }
    if (number_size(p->text + p->at))
        return parse_number(p);
    return name_size(p->text + p->at) ? parse_name(p) : expected(p, "a value");
}

static operand parse_prefix(parser *p, level at_level, bl_opcode opcode, value_type type) {
    operand result = {type, p->at};
    next_token(p);
    require(p, parse_nested(p, at_level), type, type == TRUTH ? "\"not\"" : "\"-\"");
    emit(p, (bl_instruction){.opcode = opcode}, 1, result.at);
    return result;
}

static const operator_row *operator_at(const parser *p, level at_level) {
    for (int i = 0; i < BL_COUNT(operators); i++)
        if (operators[i].level == at_level && token_is(p, operators[i].spelling))
            return &operators[i];
    return NULL;
}

static operand parse(parser *p, level at_level) {
    if (at_level == NOT_LEVEL && token_is(p, "not"))
        return parse_prefix(p, at_level, BL_OP_NOT, TRUTH);
    if (at_level == SIGN_LEVEL)
        return token_is(p, "-") ? parse_prefix(p, at_level, BL_OP_NEGATE, NUMBER) : parse_value(p);
    operand left = parse(p, at_level + 1);
    for (const operator_row *row; (row = operator_at(p, at_level)) != NULL;) {
        next_token(p);
        operand right = parse(p, at_level + 1);
        bool is_equality = row->opcode == BL_OP_EQUAL || row->opcode == BL_OP_UNEQUAL;
        value_type wanted = is_equality ? left.type : at_level < NOT_LEVEL ? TRUTH : NUMBER;
        if (wanted != UNKNOWN && (left.type != wanted || right.type != wanted)) {
            const char *user = bl_arena_print(p->reader->json->arena, "\"%s\"", row->spelling);
            require(p, left, wanted, user);
            require(p, right, wanted, user);
        }
        emit(p, (bl_instruction){.opcode = row->opcode}, 2, left.at);
        left.type = at_level <= COMPARISON_LEVEL ? TRUTH : NUMBER;
    }
    return left;
}

static bl_expression compile(bl_reader *reader, bl_scope *scope, const bl_json_value *source, value_type type) {
    parser p = {reader, bl_scope_of(scope, source), source, source->text, type == TRUTH ? "condition" : "expression"};
    if (bl_utf8_count(p.text, strlen(p.text)) > reader->limits.expression) {
        bl_fault(reader, "limit", source, "This is longer than the expression limit of %d characters (max-expression).",
                 (int)reader->limits.expression);
        return p.result;
    }
    int errors = reader->json->error_count;
    p.result.is_constant = true;
    next_token(&p);
    operand value = parse(&p, OR_LEVEL);
    if (p.size)
        expected(&p, "an operator or the end");
    require(&p, value, type, type == TRUTH ? "a condition" : "this field");
    p.result.code = p.code;
    p.result.spans = p.spans;
    p.result.text = p.text;
    /* A faulty condition is neither empty nor constant to the checks that follow, and is never run. */
    if (p.stopped || reader->json->error_count > errors)
        return (bl_expression){.count = 1};
    return p.result;
}

bl_expression bl_condition_compile(bl_reader *reader, bl_scope *scope, const bl_json_value *source) {
    return bl_json_is(source, BL_JSON_STRING) && !bl_text_is_blank(source->text) ? compile(reader, scope, source, TRUTH)
                                                                                 : (bl_expression){0};
}

bl_expression bl_number_compile(bl_reader *reader, bl_scope *scope, const bl_json_value *source) {
    return compile(reader, scope, source, NUMBER);
}
