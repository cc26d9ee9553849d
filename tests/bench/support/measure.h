/** Timing for the benchmarks. */
#ifndef BL_BENCH_MEASURE_H
#define BL_BENCH_MEASURE_H

typedef struct contender {
    void (*run)(void *context);
    void *context;
    double seconds; /**< The result: this thread's processor time for one call, the median over the rounds. */
} contender;

/** Runs the contenders in turn, round after round, so that a change in the machine's speed meets them all alike. */
void measure(contender *contenders, int count);

/**
 * For two that differ by a few percent: the median, over many short pairs of turns, of the second's time over the
 * first's. It also sets their `seconds`.
 */
double measure_pair(contender pair[2]);

/** Prints one row: what was measured, its ratio, and whether that is within `most`, unless `most` is 0. */
void print_ratio(const char *what, double ratio, double most);

#endif
