/*
 * A foot is planted while it is low and moves as the floor does. Height alone would not do, as a walking foot skims the
 * floor in mid-swing. The floor's speed is found from the clip, which may stay in place or travel in any direction.
 */
#include "engines/web/editor/footfalls.h"

#include <math.h>
#include <stdlib.h>

/* Shares of the height between the foot's lowest and its highest. */
static const double ON_FLOOR = 0.1, LOW = 0.3;
/* Shares of the foot's top speed over the floor. Between the two it stays as it was, so that a wobble marks nothing. */
static const double STILL = 0.1, SWINGING = 0.4;
/* Shares of the leg's length: the least that counts as a lift, and as ending in another pose than the first. */
static const double LEAST_LIFT = 0.03, LEAST_GAP = 0.1;

typedef enum foot_state { UNSURE, PLANTED, IN_SWING } foot_state;

static bl_vector from_hip(const bl_stride *stride, int at) {
    return bl_minus(stride->foot[at], stride->hip[at]);
}

static bl_vector move_after(const bl_stride *stride, int at) {
    return bl_minus(stride->foot[at + 1], stride->foot[at]);
}

static int compare(const void *first, const void *second) {
    double a = *(const double *)first, b = *(const double *)second;
    return (a > b) - (a < b);
}

static double median(double *values, int count) {
    qsort(values, (size_t)count, sizeof *values, compare);
    return count ? values[count / 2] : 0;
}

/** How far the floor moves in a step, as the foot shows while it is below `height`. */
static bl_vector floor_move(const bl_stride *stride, double height) {
    double xs[BL_STRIDE_STEPS], zs[BL_STRIDE_STEPS];
    int count = 0;
    for (int i = 0; i < BL_STRIDE_STEPS; i++)
        if (stride->foot[i].y < height) {
            xs[count] = move_after(stride, i).x;
            zs[count++] = move_after(stride, i).z;
        }
    return (bl_vector){median(xs, count), 0, median(zs, count)};
}

static void classify(const bl_stride *stride, double lowest, double lift, foot_state *states) {
    bl_vector carried = floor_move(stride, lowest + ON_FLOOR * lift);
    double speeds[BL_STRIDE_STEPS], fastest = 0;
    for (int i = 0; i < BL_STRIDE_STEPS; i++) {
        speeds[i] = bl_length(bl_minus(move_after(stride, i), carried));
        fastest = fmax(fastest, speeds[i]);
    }
    for (int i = 0; i < BL_STRIDE_STEPS; i++) {
        bool is_low = stride->foot[i].y < lowest + LOW * lift;
        states[i] = speeds[i] > SWINGING * fastest          ? IN_SWING
                    : is_low && speeds[i] < STILL * fastest ? PLANTED
                                                            : UNSURE;
    }
}

void bl_find_footfalls(const bl_stride *stride, bl_footfalls *found) {
    found->count = 0;
    double lowest = INFINITY, highest = -INFINITY, leg = 0;
    for (int i = 0; i <= BL_STRIDE_STEPS; i++) {
        lowest = fmin(lowest, stride->foot[i].y);
        highest = fmax(highest, stride->foot[i].y);
        leg = fmax(leg, bl_length(from_hip(stride, i)));
    }
    if (!(highest - lowest > LEAST_LIFT * leg))
        return;
    foot_state states[BL_STRIDE_STEPS], state = UNSURE;
    classify(stride, lowest, highest - lowest, states);

    /* A loop is gone through twice, the first time only to learn how the foot starts. */
    bool loops = bl_length(bl_minus(from_hip(stride, 0), from_hip(stride, BL_STRIDE_STEPS))) < LEAST_GAP * leg;
    int last_planted = 0;
    for (int step = loops ? -BL_STRIDE_STEPS : 0; step < BL_STRIDE_STEPS; step++) {
        int at = (step + BL_STRIDE_STEPS) % BL_STRIDE_STEPS;
        if (states[at] == UNSURE)
            continue;
        if (states[at] != state && state != UNSURE && step >= 0) {
            bool is_lift = states[at] == IN_SWING;
            int marked = is_lift ? (last_planted + 1) % BL_STRIDE_STEPS : at;
            found->items[found->count++] = (bl_footfall){(double)marked / BL_STRIDE_STEPS, is_lift};
        }
        state = states[at];
        last_planted = state == PLANTED ? at : last_planted;
    }
}

/** From 0 up to 1, through the end of the loop. */
static double phase_between(double from, double to) {
    return to - from - floor(to - from);
}

void bl_footfalls_alternate(bl_footfalls *foot, const bl_footfalls *other) {
    for (int i = 0; i < foot->count; i++) {
        bl_footfall *lift = &foot->items[i];
        double down = foot->items[(i + foot->count - 1) % foot->count].phase;
        for (int j = 0; lift->is_lift && j < other->count; j++) {
            double stance = phase_between(down, lift->phase), landing = phase_between(down, other->items[j].phase);
            /* A landing early in the stance is a jump's, with both feet together. */
            if (!other->items[j].is_lift && landing <= stance && landing > stance / 2) {
                int step = (int)round(other->items[j].phase * BL_STRIDE_STEPS) + BL_STRIDE_STEPS - 1;
                lift->phase = (double)(step % BL_STRIDE_STEPS) / BL_STRIDE_STEPS;
            }
        }
    }
}
