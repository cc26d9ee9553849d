#include "random_graphs.h"

#include "animation/animator/animator.h"
#include "json/writer.h"

typedef struct maker {
    uint64_t seed;
    bl_buffer out;
    int nodes;
    variety variety;
} maker;

static const char *const conditions[] = {"", "", "a", "not a", "b", "t", "x > 0", "n = 1", "b or x < y"};
static const char *const slots[] = {"one", "short", "two"};

static void add_choice(maker *m, const char *key, const char *const *values, int count) {
    bl_buffer_print(&m->out, ",'%s':%s", key, values[choose(&m->seed, count)]);
}

#define ADD_CHOICE(m, key, ...)                                                                                        \
    add_choice(m, key, (const char *[]){__VA_ARGS__}, BL_COUNT(((const char *[]){__VA_ARGS__})))

static const char *shortest_fade(const maker *m) {
    return m->variety == ALWAYS_FADING ? "9" : "0";
}

static void add_role(maker *m, int siblings) {
    bl_buffer_print(&m->out, ",'condition':'%s'", CHOOSE(&m->seed, conditions));
    ADD_CHOICE(m, "mask", "'arm'", "null");
    ADD_CHOICE(m, "selectable", "true", "false");
    ADD_CHOICE(m, "interrupt", "true", "false", "false", "false");
    bl_buffer_add(&m->out, ",'transitions':[");
    for (int i = 0, count = choose(&m->seed, 3); i < count; i++) {
        bl_buffer_print(&m->out, "%s{'to':'%d'", i ? "," : "", choose(&m->seed, siblings));
        bl_buffer_print(&m->out, ",'condition':'%s'", CHOOSE(&m->seed, conditions));
        ADD_CHOICE(m, "exitTime", "null", "null", "0", "0.3", "1", "1.5");
        ADD_CHOICE(m, "blendLength", "null", shortest_fade(m), "0.1", "20");
        ADD_CHOICE(m, "keepPhase", "true", "false");
        bl_buffer_add(&m->out, "}");
    }
    bl_buffer_add(&m->out, "]");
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

static void add_node(maker *m, int name, int siblings, int depth) {
    m->nodes++;
    bl_buffer_print(&m->out,
                    "{'name':'%d','entryEvents':['in'],'exitEvents':['out'],"
                    "'events':[{'name':'e','time':0},{'name':'e','time':0.6}]",
                    name);
    add_role(m, siblings);
    if (depth == 0 || (m->nodes > 1 && choose(&m->seed, 3) == 0)) {
        add_leaf(m);
    } else {
        bool is_layers = m->variety != MACHINES && choose(&m->seed, 3) == 0;
        bl_buffer_print(&m->out, ",'type':'%s'", is_layers ? "layers" : "stateMachine");
        ADD_CHOICE(m, "blendLength", shortest_fade(m), "0.3", "5", "50");
        bl_buffer_add(&m->out, ",'children':[");
        for (int i = 0, count = 1 + choose(&m->seed, 3); i < count; i++) {
            bl_buffer_add(&m->out, i ? "," : "");
            add_node(m, i, count, depth - 1);
        }
        bl_buffer_add(&m->out, "]");
    }
    bl_buffer_add(&m->out, "}");
}

const char *random_root(uint64_t seed, variety wanted) {
    maker m = {seed, .variety = wanted};
    add_node(&m, 0, 1, 1 + (int)(seed % 4));
    return take_text(&m.out);
}

bl_document *random_graph(uint64_t seed, variety wanted) {
    const char *text = quoted(replaced(test_graph, "@", random_root(seed, wanted)));
    bl_document *document = bl_document_read(text, strlen(text), &(bl_document_options){.path = "a.graph"});
    assert_true(bl_document_is_valid(document));
    return document;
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
