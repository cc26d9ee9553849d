/* The kernels for WebAssembly with SIMD, where a row is two vectors. */
#include "animation/pose/mix.h"

#if defined(__wasm_simd128__) && !defined(BACKLOT_PORTABLE)
#include <wasm_simd128.h>

#define KERNEL static
#define HELPER static inline __attribute__((always_inline))

typedef struct lanes {
    v128_t low, high;
} lanes;

#define BOTH(operation, a, b) ((lanes){operation((a).low, (b).low), operation((a).high, (b).high)})
#define ARITHMETIC(name, operation)                                                                                    \
    HELPER lanes name(lanes a, lanes b) {                                                                              \
        return BOTH(operation, a, b);                                                                                  \
    }

ARITHMETIC(add, wasm_f32x4_add)
ARITHMETIC(subtract, wasm_f32x4_sub)
ARITHMETIC(multiply, wasm_f32x4_mul)
ARITHMETIC(divide, wasm_f32x4_div)

HELPER lanes all(float value) {
    return (lanes){wasm_f32x4_splat(value), wasm_f32x4_splat(value)};
}

HELPER lanes load(const bl_row *row) {
    return (lanes){wasm_v128_load(row->lane), wasm_v128_load(row->lane + 4)};
}

HELPER void store(bl_row *row, lanes value) {
    wasm_v128_store(row->lane, value.low);
    wasm_v128_store(row->lane + 4, value.high);
}

HELPER lanes spread_shorts(const int16_t *stored, const bl_track *track) {
    v128_t shorts = wasm_v128_load(stored);
    return (lanes){wasm_f32x4_convert_i32x4(wasm_i8x16_swizzle(shorts, wasm_v128_load(track->spread))),
                   wasm_f32x4_convert_i32x4(wasm_i8x16_swizzle(shorts, wasm_v128_load(track->spread + 4)))};
}

HELPER lanes spread_floats(const float *stored, const bl_track *track) {
    bl_row row;
    for (int i = 0; i < BL_LANES; i++)
        row.lane[i] = track->spread[i] == BL_NO_LANE ? 0 : stored[track->spread[i]];
    return load(&row);
}

HELPER lanes only(int bits, lanes a) {
    lanes bit = {wasm_i32x4_const(1, 2, 4, 8), wasm_i32x4_const(16, 32, 64, 128)};
    lanes given = {wasm_i32x4_splat(bits), wasm_i32x4_splat(bits)}, found = BOTH(wasm_v128_and, given, bit);
    lanes mask = BOTH(wasm_i32x4_eq, found, bit);
    return BOTH(wasm_v128_and, a, mask);
}

HELPER lanes square_root(lanes a) {
    return (lanes){wasm_f32x4_sqrt(a.low), wasm_f32x4_sqrt(a.high)};
}

HELPER lanes larger(lanes a, lanes b) {
    return BOTH(wasm_f32x4_pmax, b, a);
}

HELPER lanes negate_where_negative(lanes a, lanes test) {
    lanes is_negative = BOTH(wasm_f32x4_lt, test, all(0)), sign = BOTH(wasm_v128_and, is_negative, all(-0.0F));
    return BOTH(wasm_v128_xor, a, sign);
}

HELPER bool is_any_positive(lanes a) {
    lanes is_positive = BOTH(wasm_f32x4_gt, a, all(0));
    return wasm_v128_any_true(wasm_v128_or(is_positive.low, is_positive.high));
}

/** By column and by axis: the numbers of four joints. */
typedef struct four_matrices {
    v128_t numbers[4][3];
} four_matrices;

HELPER void store_pair(four_matrices *eight, int pair, int axis, lanes left, lanes right) {
    eight[0].numbers[2 * pair][axis] = left.low;
    eight[1].numbers[2 * pair][axis] = left.high;
    eight[0].numbers[2 * pair + 1][axis] = right.low;
    eight[1].numbers[2 * pair + 1][axis] = right.high;
}

HELPER void place_joint(const four_matrices *local, int joint, const bl_matrix *parent, bl_matrix *out) {
    v128_t x = wasm_v128_load(parent->m), y = wasm_v128_load(parent->m + 4), z = wasm_v128_load(parent->m + 8);
    v128_t origin = wasm_v128_load(parent->m + 12);
#pragma clang loop unroll(full)
    for (int column = 0; column < 4; column++) {
        const float *own = (const float *)local->numbers[column] + (joint & 3);
        v128_t sum = wasm_f32x4_add(wasm_f32x4_mul(x, wasm_v128_load32_splat(own)),
                                    wasm_f32x4_mul(y, wasm_v128_load32_splat(own + 4)));
        sum = wasm_f32x4_add(sum, wasm_f32x4_mul(z, wasm_v128_load32_splat(own + 8)));
        wasm_v128_store(out->m + 4 * column, column == 3 ? wasm_f32x4_add(sum, origin) : sum);
    }
}

#include "animation/pose/kernels.h"

const bl_kernels *bl_best_kernels(void) {
    static const bl_kernels simd128 = KERNELS("SIMD128");
    return &simd128;
}
#endif
