#include "base/maths.h"

#include <math.h>

/** The Taylor series of sin(x)/x (`first` 2) or cos(x) (`first` 1), good to the last bit or two up to π/4. */
static double series(double x, int first) {
    double sum = 1;
    for (int n = first + 16; n >= first; n -= 2)
        sum = 1 - sum * x * x / (n * (n + 1));
    return sum;
}

/** sin(radians + quarters × π/2). */
static double shifted_sin(double radians, int quarters) {
    /* π/2 in two parts. The first has 33 bits, so its product with `turns` is exact. */
    static const double high = 1.57079632673412561417, low = 6.07710050650619224932e-11;
    if (!isfinite(radians))
        return NAN;
    if (fabs(radians) > 1e6)
        radians = fmod(radians, 2 * BL_PI);
    double turns = floor(radians * (2 / BL_PI) + 0.5);
    double x = radians - turns * high - turns * low;
    unsigned quadrant = (unsigned)((int)turns + quarters) & 3U;
    double value = quadrant & 1U ? series(x, 1) : x * series(x, 2);
    return quadrant & 2U ? -value : value;
}

double bl_sin(double radians) {
    return shifted_sin(radians, 0);
}

double bl_cos(double radians) {
    return shifted_sin(radians, 1);
}

/** For an x from 0 to 1. Halving the angle twice brings it to where the Taylor series is quick. */
static double small_atan(double x) {
    for (int halvings = 0; halvings < 2; halvings++)
        x /= 1 + sqrt(1 + x * x);
    double sum = 0;
    for (int n = 23; n > 0; n -= 2)
        sum = 1.0 / n - sum * x * x;
    return 4 * x * sum;
}

double bl_atan2(double y, double x) {
    double across = fabs(x), up = fabs(y);
    double angle = up == across  ? (up > 0 ? BL_PI / 4 : 0)
                   : up < across ? small_atan(up / across)
                                 : BL_PI / 2 - small_atan(across / up);
    angle = x < 0 ? BL_PI - angle : angle;
    return y < 0 ? -angle : angle;
}

double bl_decay(double x) {
    static const double log_of_two = 0.69314718055994530942;
    if (!(x < 700))
        return 0;
    double halvings = floor(x / log_of_two + 0.5);
    double rest = halvings * log_of_two - x;
    double sum = 1;
    for (int n = 14; n > 0; n--)
        sum = 1 + sum * rest / n;
    return ldexp(sum, -(int)halvings);
}

/* SplitMix64, by Steele, Lea and Flood. */
double bl_random(uint64_t *state) {
    uint64_t bits = *state += 0x9e3779b97f4a7c15U;
    bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9U;
    bits = (bits ^ (bits >> 27)) * 0x94d049bb133111ebU;
    return (double)((bits ^ (bits >> 31)) >> 11) / 9007199254740992.0;
}
