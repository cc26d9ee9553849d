#include "measure.h"

#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum { ROUNDS = 15, MOST_CONTENDERS = 16 };

static const double ROUND_SECONDS = 0.03;

static double processor_time(void) {
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

static double time_calls(const contender *each, long calls) {
    double start = processor_time();
    for (long i = 0; i < calls; i++)
        each->run(each->context);
    return processor_time() - start;
}

static int ascending(const void *left, const void *right) {
    double a = *(const double *)left, b = *(const double *)right;
    return (a > b) - (a < b);
}

void measure(contender *contenders, int count) {
    long calls[MOST_CONTENDERS];
    double times[MOST_CONTENDERS][ROUNDS];
    if (count > MOST_CONTENDERS)
        abort();
    for (int i = 0; i < count; i++)
        for (calls[i] = 1; time_calls(&contenders[i], calls[i]) < ROUND_SECONDS / 2;)
            calls[i] *= 2;
    for (int round = 0; round < ROUNDS; round++)
        for (int i = 0; i < count; i++)
            times[i][round] = time_calls(&contenders[i], calls[i]) / (double)calls[i];
    for (int i = 0; i < count; i++) {
        qsort(times[i], ROUNDS, sizeof(double), ascending);
        contenders[i].seconds = times[i][ROUNDS / 2];
    }
}

double measure_pair(contender pair[2]) {
    enum { PAIRS = 401, CALLS = 2 };
    double times[2][PAIRS], ratios[PAIRS];
    for (int round = 0; round < PAIRS; round++) {
        for (int turn = 0; turn < 2; turn++) {
            /* Untimed, to bring its memory back into the caches. */
            pair[turn].run(pair[turn].context);
            times[turn][round] = time_calls(&pair[turn], CALLS) / CALLS;
        }
        ratios[round] = times[1][round] / times[0][round];
    }
    for (int i = 0; i < 2; i++) {
        qsort(times[i], PAIRS, sizeof(double), ascending);
        pair[i].seconds = times[i][PAIRS / 2];
    }
    qsort(ratios, PAIRS, sizeof(double), ascending);
    return ratios[PAIRS / 2];
}

void print_ratio(const char *what, double ratio, double most) {
    printf("%-72s %7.3f", what, ratio);
    if (most > 0)
        printf("  %s %g", ratio <= most ? "within" : "MISSES", most);
    putchar('\n');
    fflush(stdout);
}
