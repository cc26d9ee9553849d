/** Conditions and the numbers that steer nodes: compiled and type-checked once, then evaluated with no allocation. */
#ifndef BL_ANIMATION_GRAPHS_EXPRESSION_H
#define BL_ANIMATION_GRAPHS_EXPRESSION_H

#include "base/table.h"
#include "data/documents/fields.h"

#include <float.h>
#include <math.h>

/** The depth of the stack on which an expression runs. */
enum { BL_MOST_OPERANDS = 128 };

/** What a name in an expression stands for. */
typedef struct bl_symbol {
    const char *name;
    bool is_bool;
    int input; /**< Its index among the inputs, or -1 for a constant. */
    double value;
    bool used;
    bool is_trigger;
    bool is_adopted; /**< A sub-graph declares it. The game can set it, but this file's expressions can't name it. */
} bl_symbol;

/** The most names of windows in a graph, and the most of curves. */
enum { BL_MOST_SIGNALS = 64 };

/** The names that during() and curve() take, each known by its index. */
typedef struct bl_signals {
    const char *names[BL_MOST_SIGNALS];
    int count;
    bool is_partial; /**< A sub-graph could not be read, so there may be more. */
} bl_signals;

static inline int bl_signal_index(const bl_signals *signals, const char *name) {
    return name ? bl_names_find((bl_names){signals->names, signals->count, sizeof name}, name) : -1;
}

typedef struct bl_scope {
    bl_symbol *symbols;
    int count;
    bl_table by_name;
    const bl_signals *windows, *curves; /**< May be NULL. */
    struct bl_scope *inner;             /**< Of each sub-graph, by the tag of its graft. */
} bl_scope;

/** The scope of the file that `source` is written in. `scope` is the outermost. */
static inline bl_scope *bl_scope_of(bl_scope *scope, const bl_json_value *source) {
    const bl_json_value *graft = bl_json_graft_of(source);
    return graft && scope->inner ? &scope->inner[(int)graft->number] : scope;
}

/** The symbol that an expression means by `name`, or NULL. */
static inline bl_symbol *bl_scope_find(const bl_scope *scope, const char *name) {
    bl_symbol *symbol = bl_table_get(&scope->by_name, name);
    return symbol && !symbol->is_adopted ? symbol : NULL;
}

/** To end a message about a name that bl_scope_find() did not find. */
const char *bl_scope_hint(bl_json *json, const bl_scope *scope, const char *name);

typedef enum bl_opcode {
    BL_OP_VALUE,
    BL_OP_INPUT,
    BL_OP_PHASE,
    BL_OP_TIME,
    BL_OP_DURING,
    BL_OP_CURVE,
    BL_OP_NEGATE,
    BL_OP_NOT,
    BL_OP_SIN,
    BL_OP_COS,
    BL_OP_ABS,
    BL_OP_MIN,
    BL_OP_MAX,
    BL_OP_MULTIPLY,
    BL_OP_DIVIDE,
    BL_OP_ADD,
    BL_OP_SUBTRACT,
    BL_OP_LESS,
    BL_OP_AT_MOST,
    BL_OP_GREATER,
    BL_OP_AT_LEAST,
    BL_OP_EQUAL,
    BL_OP_UNEQUAL,
    BL_OP_AND,
    BL_OP_OR,
    BL_OP_NEAR,
    BL_OP_CLAMP
} bl_opcode;

static inline int bl_operand_count(bl_opcode opcode) {
    return opcode <= BL_OP_CURVE ? 0 : opcode <= BL_OP_ABS ? 1 : opcode < BL_OP_NEAR ? 2 : 3;
}

typedef struct bl_instruction {
    bl_opcode opcode;
    int input; /**< The index of an input, a window or a curve. */
    double value;
} bl_instruction;

/** The bytes of the text whose value an instruction gives. */
typedef struct bl_span {
    size_t start, end;
    bool is_truth;   /**< Of an instruction's: as against a number. */
    bool is_literal; /**< A number, `true` or `false`. */
} bl_span;

/** In postfix order. With no instructions it is true. */
typedef struct bl_expression {
    const bl_instruction *code;
    int count;
    bool is_constant;
    bool is_probing; /**< It calls phase(), time(), during() or curve(). */
    bool reads_trigger;
    const char *text;
    const bl_span *spans; /**< One for each instruction. */
} bl_expression;

/** Compiles the JSON string `source` as a condition. NULL or blank is true. Each fault is reported at its column. */
bl_expression bl_condition_compile(bl_reader *reader, bl_scope *scope, const bl_json_value *source);

/** The same for an expression that gives a number. */
bl_expression bl_number_compile(bl_reader *reader, bl_scope *scope, const bl_json_value *source);

/** What phase(), time(), during() and curve() give. */
typedef struct bl_facts {
    double phase, time;
    uint64_t windows;     /**< A bit for each, by its index. */
    const double *curves; /**< NULL when all are 0. */
} bl_facts;

/** The value of any run of instructions that leaves one. `facts` may be NULL unless it `is_probing`. */
double bl_expression_value(const bl_expression *expression, const double *inputs, const bl_facts *facts);

static inline bool bl_condition_holds(const bl_expression *condition, const double *inputs) {
    return bl_expression_value(condition, inputs, &(bl_facts){0}) != 0;
}

/** A number that steers a node. The commonest forms, one input and a constant, need no evaluation. */
typedef struct bl_steer {
    const bl_json_value *source; /**< A field of type BL_FORMULA reads into this. */
    const bl_expression *expression;
    int input; /**< -1 unless it is just an input. */
    double value;
} bl_steer;

/** What stands for the result of a division by 0. */
static inline double bl_finite(double value) {
    return isfinite(value) ? value : value > 0 ? DBL_MAX : value < 0 ? -DBL_MAX : 0;
}

static inline bool bl_steer_is_constant(const bl_steer *steer) {
    return steer->input < 0 && !steer->expression;
}

typedef enum bl_token_type {
    BL_TOKEN_NAME,
    BL_TOKEN_KEYWORD,
    BL_TOKEN_FUNCTION,
    BL_TOKEN_NUMBER,
    BL_TOKEN_TEXT,
    BL_TOKEN_SIGN
} bl_token_type;

/** The first token from the byte `at` on. It is empty at the end of the text. */
bl_span bl_expression_next_token(const char *expression, size_t at);
bl_token_type bl_expression_token_type(const char *expression, bl_span token);

/** The words that can't be names. It ends with NULL. Other functions are known by the "(" after them. */
extern const char *const bl_expression_keywords[];

/** True for `and`, `sin` and the other words that the language keeps. */
bool bl_expression_is_keyword(const char *word);

/** True when an expression can spell `word` as a name. */
bool bl_expression_is_name(const char *word);

#endif
