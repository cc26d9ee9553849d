#include <backlot/hull.h>

#include "hosts/platform.h"

#include <libqhull_r/geom_r.h>
#include <libqhull_r/libqhull_r.h>
#include <limits.h>

/** Returns qhull's exit code. */
static int run_qhull(char *command, const double *points, int count, FILE *messages, double *volume) {
    qhT state;
    qh_zero(&state, messages);
    /* No option here makes qhull write to the points. FA has it measure the hull. */
    int code = qh_new_qhull(&state, 3, count, (coordT *)points, False, command, NULL, messages);
    *volume = code == qh_ERRnone ? state.totvol : 0;
    int unfreed_count, unfreed_size;
    qh_freeqhull(&state, !qh_ALL);
    qh_memfreeshort(&state, &unfreed_count, &unfreed_size);
    return code;
}

double bl_hull_volume(const double *points, size_t count) {
    if (count < 4)
        return 0;
    /* Without a stream of its own, qhull explains each flat model on the game's standard error. */
    FILE *messages = count <= INT_MAX ? bl_sink_open() : NULL;
    if (!messages)
        return -1;
    char exact[] = "qhull FA", joggled[] = "qhull FA QJ";
    double volume;
    int code = run_qhull(exact, points, (int)count, messages, &volume);
    bool is_flat = code == qh_ERRsingular || code == qh_ERRinput;
    /* Rounding can defeat it where many points nearly share a plane. Its joggle has a fixed seed. */
    if (code != qh_ERRnone && !is_flat)
        code = run_qhull(joggled, points, (int)count, messages, &volume);
    fclose(messages);
    return code == qh_ERRnone || is_flat ? volume : -1;
}
