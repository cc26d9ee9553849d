#include "random_graphs.h"

#include "animation/animator/animator.h"
#include "json/writer.h"

#include <backlot/library.h>

typedef struct maker {
    uint64_t seed;
    bl_buffer out;
    int nodes;
    variety variety;
} maker;

static const char *const conditions[] = {"", "", "a", "not a", "b", "t", "x > 0", "n = 1", "b or x < y"};
static const char *const probes[] = {"",
                                     "t",
                                     "t and during(\\'w\\')",
                                     "phase() > 0.4",
                                     "time() > 0.3 and a",
                                     "curve(\\'c\\') > 0.5",
                                     "abs(x) > min(y, 1)",
                                     "not a"};
static const char *const slots[] = {"one", "short", "two"};

static void add_choice(maker *m, const char *key, const char *const *values, int count) {
    bl_buffer_print(&m->out, ",'%s':%s", key, values[choose(&m->seed, count)]);
}

#define ADD_CHOICE(m, key, ...)                                                                                        \
    add_choice(m, key, (const char *[]){__VA_ARGS__}, BL_COUNT(((const char *[]){__VA_ARGS__})))

static const char *shortest_fade(const maker *m) {
    return m->variety == ALWAYS_FADING ? "9" : "0";
}

static const char *any_condition(maker *m) {
    return m->variety == EVERY_FIELD ? CHOOSE(&m->seed, probes) : CHOOSE(&m->seed, conditions);
}

/** `machines` has a bit for each sibling that is known to have a state called "0". */
static void add_role(maker *m, int siblings, int machines) {
    bl_buffer_print(&m->out, ",'condition':'%s'", any_condition(m));
    ADD_CHOICE(m, "mask", "'arm'", "null");
    ADD_CHOICE(m, "selectable", "true", "false");
    ADD_CHOICE(m, "interrupt", "true", "false", "false", "false");
    bl_buffer_add(&m->out, ",'transitions':[");
    for (int i = 0, count = choose(&m->seed, 3); i < count; i++) {
        int to = choose(&m->seed, siblings);
        bl_buffer_print(&m->out, "%s{'to':'%d%s'", i ? "," : "", to, machines >> to & 1 ? "/0" : "");
        bl_buffer_print(&m->out, ",'condition':'%s'", any_condition(m));
        if (m->variety == EVERY_FIELD) {
            ADD_CHOICE(m, "offset", "0", "0.25", "0.6", "1");
            ADD_CHOICE(m, "easing", "'linear'", "'smooth'", "'in'", "'out'");
            ADD_CHOICE(m, "inertial", "true", "false", "false");
        }
        ADD_CHOICE(m, "exitTime", "null", "null", "0", "0.3", "1", "1.5");
        ADD_CHOICE(m, "blendLength", "null", shortest_fade(m), "0.1", "20");
        ADD_CHOICE(m, "keepPhase", "true", "false");
        bl_buffer_add(&m->out, "}");
    }
    bl_buffer_add(&m->out, "]");
}

static void add_node(maker *m, int name, int siblings, int machines, int depth);

static void add_nested_blend(maker *m, int depth) {
    bl_buffer_add(&m->out, ",'type':'blend1d','animations':[{'value':-1,'slot':'two'}");
    for (int i = 0, count = 1 + choose(&m->seed, 2); i < count; i++) {
        bl_buffer_print(&m->out, ",{'value':%d,'node':", i);
        add_node(m, i, 1, 0, depth - 1);
        bl_buffer_add(&m->out, "}");
    }
    bl_buffer_add(&m->out, "]");
    ADD_CHOICE(m, "input", "'x'", "'clamp(x - y, -1, 1)'", "'phase()'");
    ADD_CHOICE(m, "loop", "true", "true", "false");
}

static void add_leaf(maker *m) {
    static const char *const types[] = {"'simple'",
                                        "'blend1d','input':'x'",
                                        "'blend2d','inputX':'x','inputY':'y'",
                                        "'direct'",
                                        "'timed','input':'y','slot':'one'",
                                        "'empty'"};
    int type = choose(&m->seed, BL_COUNT(types));
    bl_buffer_print(&m->out, ",'type':%s", types[type]);
    ADD_CHOICE(m, "loop", "true", "false");
    if (m->variety == EVERY_FIELD)
        ADD_CHOICE(m, "timeMultiplier", "1", "1", "-1", "'clamp(y, -2, 2)'", "'1 + curve(\\'c\\')'");
    else
        ADD_CHOICE(m, "timeMultiplier", "1", "1", "3", "-1", "0");
    /* Each type ignores the fields of the others, with a warning. */
    bl_buffer_add(&m->out, ",'animations':[");
    for (int i = 0, count = 1 + choose(&m->seed, 4); i < count; i++) {
        bl_buffer_print(&m->out, "%s{'slot':'%s','input':'x'", i ? "," : "", CHOOSE(&m->seed, slots));
        ADD_CHOICE(m, type == 1 ? "value" : "x", "-1", "0", "1");
        ADD_CHOICE(m, "y", "-1", "0", "1");
        ADD_CHOICE(m, "additive", "true", "false", "false");
        bl_buffer_add(&m->out, "}");
    }
    bl_buffer_add(&m->out, "]");
}

static void add_node(maker *m, int name, int siblings, int machines, int depth) {
    bool has_all = m->variety == EVERY_FIELD, is_machine = machines >> name & 1;
    m->nodes++;
    bl_buffer_print(&m->out,
                    "{'name':'%d','entryEvents':['in'],'exitEvents':['out'],"
                    "'events':[{'name':'e','time':0},{'name':'e','time':0.6}%s]",
                    name, has_all && choose(&m->seed, 2) ? ",{'name':'v','time':0.8,'until':0.2}" : "");
    add_role(m, siblings, machines);
    if (has_all && name > 0) {
        ADD_CHOICE(m, "weight", "1", "0.5", "'x'");
        ADD_CHOICE(m, "additive", "true", "false");
    }
    if (has_all && !is_machine && choose(&m->seed, 8) == 0) {
        bl_buffer_add(&m->out, ",'type':'graph','graph':'sub.graph'");
        ADD_CHOICE(m, "inputs", "{}", "{'pace':'x * 0.5','go':'t and a'}", "{'pace':1,'go':'t'}");
    } else if (has_all && !is_machine && depth > 0 && choose(&m->seed, 3) == 0) {
        add_nested_blend(m, depth);
    } else if (depth == 0 || (!is_machine && m->nodes > 1 && choose(&m->seed, 3) == 0)) {
        add_leaf(m);
    } else {
        bool is_layers = m->variety != MACHINES && !is_machine && choose(&m->seed, 3) == 0;
        bl_buffer_print(&m->out, ",'type':'%s'", is_layers ? "layers" : "stateMachine");
        ADD_CHOICE(m, "blendLength", shortest_fade(m), "0.3", "5", "50");
        bl_buffer_add(&m->out, ",'children':[");
        int count = 1 + choose(&m->seed, 3), inner = has_all && depth > 1 ? 1 << choose(&m->seed, 5) : 0;
        for (int i = 0; i < count; i++) {
            bl_buffer_add(&m->out, i ? "," : "");
            add_node(m, i, count, inner, depth - 1);
        }
        bl_buffer_add(&m->out, "]");
    }
    bl_buffer_add(&m->out, "}");
}

const char *random_root(uint64_t seed, variety wanted) {
    maker m = {seed, .variety = wanted};
    add_node(&m, 0, 1, 0, 1 + (int)((wanted == EVERY_FIELD ? seed / VARIETY_COUNT : seed) % 4));
    return take_text(&m.out);
}

#define IN_AND_OUT ",'entryEvents':['in'],'exitEvents':['out']"

const char *sub_graph_text(void) {
    return quoted(
        "{'inputs':[{'name':'pace','damping':0.2},{'name':'go','type':'trigger','hold':0.2},{'name':'a','type':'bool'}]"
        ","
        "'sets':[{'animations':{'own':{'length':0.5,'events':[{'name':'w','time':0,'until':1}]}}}],'root':" MACHINE(
            "sub", "",
            NODE("move", "blend1d",
                 IN_AND_OUT WHEN("not a") ",'input':'pace','animations':[{'slot':'one','value':0},{'slot':'own','value'"
                                          ":1}]") "," ONE_SHOT("hit",
                                                               IN_AND_OUT ",'interrupt':true,'condition':'go'")) "}");
}

/** Gives the clips markers, windows and curves, and in half of the graphs the trigger a `hold`. */
static const char *with_signals(const char *text, uint64_t seed) {
    text =
        replaced(text, "{'length':1}",
                 "{'length':1,'curves':{'c':[[0,0],[1,1]]},'events':[{'name':'l','time':0.1},{'name':'r','time':0.6},"
                 "{'name':'w','time':0.3,'until':0.7,'data':[1]}]}");
    text =
        replaced(text, "{'length':0.8}",
                 "{'length':0.8,'curves':{'c':[[0.5,2]]},'events':[{'name':'r','time':0.2},{'name':'l','time':0.9}]}");
    return seed / 16 % 2 ? replaced(text, "'trigger'", "'trigger','hold':0.3") : text;
}

bl_document *random_graph(uint64_t seed, variety wanted) {
    const char *text =
        replaced(wanted == EVERY_FIELD ? with_signals(test_graph, seed) : test_graph, "@", random_root(seed, wanted));
    bl_file files[] = {{"a.graph", quoted(text), strlen(text)},
                       {"sub.graph", sub_graph_text(), strlen(sub_graph_text())}};
    bl_library *empty = bl_library_create(NULL), *library = bl_library_change(empty, files, BL_COUNT(files));
    const bl_document *document = bl_library_document(library, "a.graph");
    if (!document || !bl_document_is_valid(document))
        fail_msg("%s\n%s", text, bl_library_error(library));
    bl_document *held = bl_document_hold(document);
    bl_library_destroy(library);
    bl_library_destroy(empty);
    return held;
}

double stir(bl_animator *animator, uint64_t *seed) {
    static const char *const inputs[] = {"x", "y", "n", "a", "b", "t"};
    static const double values[] = {0, 0, 0, 1, 1, 0.4, -0.7, 1e308, -1e308};
    static const double steps[] = {0, 0.016, 0.016, 0.016, 0.1, 0.1, 0.25, 0.25, 1, -0.2};
    for (int changes = choose(seed, 4); changes > 0; changes--) {
        const char *input = CHOOSE(seed, inputs);
        set(animator, input, CHOOSE(seed, values));
    }
    bl_animator_use_set(animator, choose(seed, 20));
    return choose(seed, 100) ? CHOOSE(seed, steps) : 500;
}

const char *frame_text(bl_animator *animator, bl_buffer *room) {
    bl_buffer_clear(room);
    bl_write_object(room, NULL);
    bl_frame_write(room, bl_animator_frame(animator));
    bl_write_object_end(room);
    return bl_buffer_text(room);
}
