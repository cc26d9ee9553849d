/* What an FBX curve does between its keys. */
#include "convert/program/curves.h"

#include <math.h>
#include <string.h>

enum {
    STEPPED = 0x2,
    CUBIC = 0x8,
    STEPS_AT_ONCE = 0x100, /**< Of a stepped key: the next key's value holds until that key. */
    TCB = 0x200,
    HAS_SLOPES = 0x400, /**< Without it, the program that reads the file works the slopes out. */
    FLAT_BESIDE_EQUAL = 0x1000,
    IGNORES_TIMING = 0x2000,
    NEVER_OVERSHOOTS = 0x4000,
    HAS_OUT_WEIGHT = 0x1000000,
    HAS_NEXT_IN_WEIGHT = 0x2000000,
};

/* In FBX's ticks. Keys that are no further apart than BAKED_GAP are frames. */
static const double SECOND = 46186158000, SAMPLE_GAP = 46186158000.0 / 60, BAKED_GAP = 46186158000.0 / 20,
                    JUMP = 4618616, MOST_SAMPLES = 36000;

/* In a curve's own units, which are mostly degrees or centimetres. */
static const double TOLERANCE = 0.03, STILL = 1e-4;
enum { HALVINGS = 3 };

/** A slope is in units a second, and a weight is the share of the gap that the tangent spans. */
typedef struct tangent {
    double slope, weight;
} tangent;

typedef struct key {
    double time, value;
    uint32_t flags, data[4];
    tangent in, out;
} key;

static double float_of(uint32_t bits) {
    float number;
    memcpy(&number, &bits, sizeof number);
    return number;
}

static uint32_t word_of(double number) {
    return fabs(number) <= UINT32_MAX ? (uint32_t)(int64_t)number : 0;
}

static double slope_between(const key *from, const key *to) {
    return (to->value - from->value) * SECOND / (to->time - from->time);
}

/** Kochanek and Bartels' tangents. */
static void solve_tcb(key *k, const key *before, const key *after) {
    double tension = float_of(k->data[0]), continuity = float_of(k->data[1]), bias = float_of(k->data[2]);
    double share = (1 - tension) / (before && after ? 2 : 1);
    double behind = before ? share * (1 + bias) * slope_between(before, k) : 0;
    double ahead = after ? share * (1 - bias) * slope_between(k, after) : 0;
    k->in.slope = behind + ahead + continuity * (ahead - behind);
    k->out.slope = behind + ahead - continuity * (ahead - behind);
}

/** Past 5, a lean also steepens the slope by itself. MotionBuilder stores a key's velocity so. */
static double boost_of(double lean) {
    double excess = fmax(fabs(lean) - 5, 0);
    return 40 * excess * excess;
}

/** A `lean` of -1 gives the slope from the key before, and 1 that to the key after. */
static double automatic_slope(const key *k, const key *before, const key *after, double lean) {
    double behind = before ? slope_between(before, k) : slope_between(k, after);
    double ahead = after ? slope_between(k, after) : behind;
    if (k->flags & FLAT_BESIDE_EQUAL && (behind == 0 || ahead == 0))
        return 0;
    double slope = slope_between(before ? before : k, after ? after : k);
    if (!(k->flags & IGNORES_TIMING)) {
        double pull = lean * (ahead - behind) / 2;
        slope = (behind + ahead) / 2 + pull + copysign(boost_of(lean), fabs(ahead - behind) > 1e-5 ? pull : lean);
    }
    if (!(k->flags & NEVER_OVERSHOOTS))
        return slope;
    double steepest = before && after ? fmin(fabs(behind) / k->in.weight, fabs(ahead) / k->out.weight) : 0;
    return behind * slope > 0 && ahead * slope > 0 ? copysign(fmin(fabs(slope), steepest), slope) : 0;
}

/** A key's data has its own outgoing tangent, and the incoming one of the next key. */
static void find_tangents(key *k, const key *before, const key *after) {
    k->out = (tangent){float_of(k->data[0]), k->flags & HAS_OUT_WEIGHT ? (k->data[2] & 0xffff) / 9999.0 : 1.0 / 3};
    k->in = (tangent){0, 1.0 / 3};
    if (before && before->flags & CUBIC && !(before->flags & TCB))
        k->in.slope = float_of(before->data[1]);
    if (before && before->flags & HAS_NEXT_IN_WEIGHT)
        k->in.weight = (before->data[2] >> 16) / 9999.0;
    if (k->flags & CUBIC && k->flags & TCB) {
        solve_tcb(k, before, after);
    } else if (k->flags & CUBIC && !(k->flags & HAS_SLOPES)) {
        /* The slopes' places then hold a bias, in hundredths. */
        k->in.slope = automatic_slope(k, before, after, -k->in.slope / 100);
        k->out.slope = automatic_slope(k, before, after, k->out.slope / 100);
    }
}

static double bezier(double t, double a, double b, double c, double d) {
    double s = 1 - t;
    return s * s * (s * a + 3 * t * b) + t * t * (3 * s * c + t * d);
}

static double value_between(const key *from, const key *to, double time) {
    double part = (time - from->time) / (to->time - from->time), seconds = (to->time - from->time) / SECOND;
    if (!(from->flags & CUBIC))
        return from->value + (to->value - from->value) * part;
    /* Weights bend time too, so the curve's own parameter is searched for. */
    double t = 0.5;
    for (int round = 2; round < 26; round++)
        t += ldexp(bezier(t, 0, from->out.weight, 1 - to->in.weight, 1) < part ? 1 : -1, -round);
    return bezier(t, from->value, from->value + from->out.slope * from->out.weight * seconds,
                  to->value - to->in.slope * to->in.weight * seconds, to->value);
}

static bool is_bent(const key *from, const key *to) {
    return (from->flags & (CUBIC | STEPPED)) == CUBIC && (from->out.slope != 0 || to->in.slope != 0);
}

static void add_key(bl_fbx_curve *out, double time, double value) {
    bl_curve_add(out, BL_CURVE_TIMES, time);
    bl_curve_add(out, BL_CURVE_VALUES, value);
}

/** Adds keys between two times, where the curve bends too sharply for a straight line. */
static void refine(bl_fbx_curve *out, const key *from, const key *to, double start, double end, int halvings) {
    double middle = floor((start + end) / 2), value = value_between(from, to, middle);
    double straight = (value_between(from, to, start) + value_between(from, to, end)) / 2;
    if (halvings == 0 || end - start < 2 * JUMP || !(fabs(value - straight) > TOLERANCE))
        return;
    refine(out, from, to, start, middle, halvings - 1);
    add_key(out, middle, value);
    refine(out, from, to, middle, end, halvings - 1);
}

/** All curves are sampled at the same times, since Assimp gives a node a key wherever any of its curves has one. */
static void fill_gap(bl_fbx_curve *out, const key *from, const key *to, bool keeps_frames) {
    double gap = to->time - from->time;
    if ((from->value == to->value && !is_bent(from, to)) || gap <= 2 * JUMP)
        return;
    if (from->flags & STEPPED && from->flags & STEPS_AT_ONCE) {
        add_key(out, from->time + JUMP, to->value);
    } else if (from->flags & STEPPED) {
        add_key(out, to->time - JUMP, from->value);
    } else if (!keeps_frames && gap <= BAKED_GAP) {
        refine(out, from, to, from->time, to->time, HALVINGS);
    } else if (!keeps_frames) {
        int64_t step = (int64_t)(SAMPLE_GAP * ceil(gap / SAMPLE_GAP / MOST_SAMPLES));
        double last = from->time;
        for (int64_t time = (int64_t)ceil((last + JUMP) / (double)step) * step;
             (double)time < to->time - JUMP && !out->lists[BL_CURVE_TIMES].failed; time += step) {
            refine(out, from, to, last, (double)time, HALVINGS);
            last = (double)time;
            add_key(out, last, value_between(from, to, last));
        }
        refine(out, from, to, last, to->time, HALVINGS);
    }
}

/** Its keys are frames wherever it moves. */
static bool is_baked(const key *keys, size_t count) {
    for (size_t i = 1; i < count; i++)
        if (keys[i].time - keys[i - 1].time > BAKED_GAP &&
            (keys[i].value != keys[i - 1].value || is_bent(&keys[i - 1], &keys[i])))
            return false;
    return true;
}

/** Keys past the last run of attributes are linear. Returns false when the times don't rise. */
static bool read_keys(const bl_fbx_curve *curve, key *keys, size_t count) {
    size_t runs = bl_curve_count(curve, BL_CURVE_RUNS), next = 0;
    if (bl_curve_count(curve, BL_CURVE_FLAGS) != runs || bl_curve_count(curve, BL_CURVE_DATA) != 4 * runs)
        runs = 0;
    for (size_t i = 0; i < count; i++) {
        keys[i] = (key){bl_curve_numbers(curve, BL_CURVE_TIMES)[i], bl_curve_numbers(curve, BL_CURVE_VALUES)[i]};
        if (!(fabs(keys[i].time) < BL_FBX_LATEST) || (i > 0 && keys[i].time <= keys[i - 1].time))
            return false;
    }
    for (size_t run = 0; run < runs; run++)
        for (uint32_t left = word_of(bl_curve_numbers(curve, BL_CURVE_RUNS)[run]); left && next < count;
             left--, next++) {
            keys[next].flags = word_of(bl_curve_numbers(curve, BL_CURVE_FLAGS)[run]);
            for (size_t word = 0; word < 4; word++)
                keys[next].data[word] = word_of(bl_curve_numbers(curve, BL_CURVE_DATA)[4 * run + word]);
        }
    for (size_t i = 0; i < count; i++)
        find_tangents(&keys[i], i > 0 ? &keys[i - 1] : NULL, i + 1 < count ? &keys[i + 1] : NULL);
    return true;
}

/** Whether the curve between two keys is sloped where it has the tangent `end`. */
static bool is_sloped(const key *from, const key *to, tangent end) {
    return !(from->flags & STEPPED) && fabs(from->flags & CUBIC ? end.slope : slope_between(from, to)) > STILL;
}

bool bl_fbx_curve_outline(const bl_fbx_curve *curve, bl_curve_outline *outline) {
    size_t count = bl_curve_count(curve, BL_CURVE_TIMES);
    const double *times = bl_curve_numbers(curve, BL_CURVE_TIMES);
    *outline = (bl_curve_outline){{count ? times[0] : NAN, count ? times[count - 1] : NAN}};
    if (count < 2 || count != bl_curve_count(curve, BL_CURVE_VALUES))
        return true;
    bl_buffer room = {0};
    key *keys = (void *)bl_buffer_extend(&room, count * sizeof *keys);
    bool has_room = keys;
    if (keys && read_keys(curve, keys, count)) {
        outline->is_sloped[0] = is_sloped(&keys[0], &keys[1], keys[0].out);
        outline->is_sloped[1] = is_sloped(&keys[count - 2], &keys[count - 1], keys[count - 1].in);
        for (size_t i = 1; i < count; i++)
            outline->moves |= fabs(keys[i].value - keys[0].value) > STILL || is_bent(&keys[i - 1], &keys[i]);
    }
    bl_buffer_free(&room);
    return has_room;
}

bool bl_fbx_curve_fill(bl_fbx_curve *curve) {
    size_t count = bl_curve_count(curve, BL_CURVE_TIMES);
    if (count < 2 || count != bl_curve_count(curve, BL_CURVE_VALUES))
        return false;
    bl_buffer room = {0};
    key *keys = (void *)bl_buffer_extend(&room, count * sizeof *keys);
    curve->lists[BL_CURVE_TIMES].failed |= !keys;
    if (keys && read_keys(curve, keys, count)) {
        bl_buffer_clear(&curve->lists[BL_CURVE_TIMES]);
        bl_buffer_clear(&curve->lists[BL_CURVE_VALUES]);
        bool keeps_frames = is_baked(keys, count);
        for (size_t i = 0; i < count; i++) {
            if (i > 0)
                fill_gap(curve, &keys[i - 1], &keys[i], keeps_frames);
            add_key(curve, keys[i].time, keys[i].value);
        }
    }
    bl_buffer_free(&room);
    return bl_curve_count(curve, BL_CURVE_TIMES) > count;
}
