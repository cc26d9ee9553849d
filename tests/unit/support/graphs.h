/** Small graphs for tests, and what an animator shows as text. */
#ifndef BL_TESTS_GRAPHS_H
#define BL_TESTS_GRAPHS_H

#include "documents.h"

#include <backlot/animator.h>

/**
 * A graph whose root takes the place of the `@`. Its inputs are the floats x and y, the int n, the bools a, b and c and
 * the trigger t. Its slots are "one", "short" and "two", of 1, 0.8 and 2 seconds; in the set "slow", "one" lasts 4.
 */
extern const char test_graph[];

/* `more` is "" or further members, after a comma. */
#define NODE(name, type, more) "{'name':'" name "','type':'" type "'" more "}"
#define LOOP(name, more) NODE(name, "simple", ",'animations':[{'slot':'one'}]" more)
#define ONE_SHOT(name, more) LOOP(name, ",'loop':false" more)
#define MACHINE(name, more, children) NODE(name, "stateMachine", more ",'children':[" children "]")
#define LAYERS(name, children) NODE(name, "layers", ",'children':[" children "]")

/** A root that switches with no fade. */
#define SWITCHING(children) MACHINE("root", ",'blendLength':0", children)

#define WHEN(condition) ",'selectable':true,'condition':'" condition "'"
#define WAYS(transitions) ",'transitions':[" transitions "]"
#define EVENT(name, time) ",'events':[{'name':'" name "','time':" #time "}]"
#define IN_OUT(name) ",'entryEvents':['+" name "'],'exitEvents':['-" name "']"

/** The test graph around `root`. It must have no error. */
const bl_graph *graph_of(const char *root);

/** An animator that lasts until the program ends. */
bl_animator *start_graph(const bl_graph *graph, const bl_animator_options *options);

static inline bl_animator *start(const char *root) {
    return start_graph(graph_of(root), NULL);
}

void set(bl_animator *animator, const char *input, double value);

/** Updates `count` times. Returns the names of the events, with spaces between, and "name*3" for a count of 3. */
const char *run(bl_animator *animator, int count, double seconds);

/** The active nodes, as in "walk@0.25" for one and "idle@0.5*0.7 walk@0*0.3" with weights. The root's name is left off.
 */
const char *showing(bl_animator *animator);

/** The active clips, as in "one*0.25 two*0.75". */
const char *clips_of(bl_animator *animator);

/** Runs, then compares what is showing. */
#define assert_runs_to(animator, count, seconds, expected)                                                             \
    (run(animator, count, seconds), assert_string_equal(showing(animator), expected))

#endif
