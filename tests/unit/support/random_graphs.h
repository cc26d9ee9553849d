/** Seeded graphs of every kind of node, and seeded inputs for them. */
#ifndef BL_TESTS_RANDOM_GRAPHS_H
#define BL_TESTS_RANDOM_GRAPHS_H

#include "graphs.h"

/** EVERY_FIELD adds windows, curves, markers, expressions, held presses, nested blends and targets, and sub-graphs. */
typedef enum variety { MACHINES, WITH_LAYERS, ALWAYS_FADING, EVERY_FIELD, VARIETY_COUNT } variety;

/** The file "sub.graph", which graphs of EVERY_FIELD run. */
const char *sub_graph_text(void);

/** A root for `test_graph`. Each node fires "in" on entry, "out" on exit and "e" twice a loop. */
const char *random_root(uint64_t seed, variety wanted);

/** The test graph around that. The caller destroys it. */
bl_document *random_graph(uint64_t seed, variety wanted);

/** Sets random inputs, and returns a random step. */
double stir(bl_animator *animator, uint64_t *seed);

/** The last frame as JSON, whose numbers are exact. It lasts until `room` is next used. */
const char *frame_text(bl_animator *animator, bl_buffer *room);

#endif
