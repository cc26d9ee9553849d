/* The kernels where a row is two vectors of 128 bits: on x86-64 without AVX2, on ARM64, and in WebAssembly. */
#include "animation/pose/mix.h"

#include <string.h>

#ifdef __SANITIZE_ADDRESS__
#define INLINE static inline
#else
#define INLINE static inline __attribute__((always_inline))
#endif

#if defined(BACKLOT_PORTABLE) || !defined(__GNUC__)
#elif defined(__x86_64__)
#include <tmmintrin.h>
/* Keys are spread by a shuffle of bytes, which SSE2 lacks. */
#define NAME "SSSE3"
#define TARGET __attribute__((target("ssse3")))
#define IS_SUPPORTED __builtin_cpu_supports("ssse3")
#define ROOT(a) _mm_sqrt_ps(a)
#define LARGER(a, b) _mm_max_ps(a, b)
#define PICK_BYTES(bytes, places) _mm_shuffle_epi8((__m128i)(bytes), (__m128i)(places))
#define IS_ANY(mask) (_mm_movemask_ps((__m128)(mask)) != 0)
#elif defined(__aarch64__) && !defined(__AARCH64EB__)
#include <arm_neon.h>
#define NAME "NEON"
#define TARGET
#define IS_SUPPORTED true
#define ROOT(a) vsqrtq_f32(a)
/* NEON's own maximum differs from the others' for NaN and for -0. */
#define LARGER(a, b) vbslq_f32(vcgtq_f32(a, b), a, b)
#define PICK_BYTES(bytes, places) vqtbl1q_u8((uint8x16_t)(bytes), (uint8x16_t)(places))
#define IS_ANY(mask) (vmaxvq_u32((uint32x4_t)(mask)) != 0)
#elif defined(__wasm_simd128__)
#include <wasm_simd128.h>
#define NAME "SIMD128"
#define TARGET
#define IS_SUPPORTED true
#define ROOT(a) (floats) wasm_f32x4_sqrt((v128_t)(a))
#define LARGER(a, b) (floats) wasm_f32x4_pmax((v128_t)(b), (v128_t)(a))
#define PICK_BYTES(bytes, places) wasm_i8x16_swizzle(bytes, places)
#define IS_ANY(mask) wasm_v128_any_true(mask)
#endif

#ifdef NAME
#define KERNEL static TARGET
#define HELPER INLINE TARGET

typedef float floats __attribute__((vector_size(16)));
typedef int32_t integers __attribute__((vector_size(16)));

typedef struct lanes {
    floats low, high;
} lanes;

#if defined(__clang__) || __GNUC__ >= 12
#define SHUFFLE(a, b, ...) __builtin_shufflevector(a, b, __VA_ARGS__)
#else
#define SHUFFLE(a, b, ...) __builtin_shuffle(a, b, (integers){__VA_ARGS__})
#endif

HELPER floats load_four(const void *from) {
    floats value;
    memcpy(&value, from, sizeof value);
    return value;
}

HELPER void store_four(float *to, floats value) {
    memcpy(to, &value, sizeof value);
}

HELPER lanes add(lanes a, lanes b) {
    return (lanes){a.low + b.low, a.high + b.high};
}

HELPER lanes subtract(lanes a, lanes b) {
    return (lanes){a.low - b.low, a.high - b.high};
}

HELPER lanes multiply(lanes a, lanes b) {
    return (lanes){a.low * b.low, a.high * b.high};
}

HELPER lanes divide(lanes a, lanes b) {
    return (lanes){a.low / b.low, a.high / b.high};
}

HELPER lanes all(float value) {
    floats four = {value, value, value, value};
    return (lanes){four, four};
}

HELPER lanes load(const bl_row *row) {
    return (lanes){load_four(row->lane), load_four(row->lane + 4)};
}

HELPER void store(bl_row *row, lanes value) {
    store_four(row->lane, value.low);
    store_four(row->lane + 4, value.high);
}

HELPER integers spread_half(const void *stored, const uint32_t *spread) {
    return (integers)PICK_BYTES((integers)load_four(stored), (integers)load_four(spread));
}

HELPER lanes spread_shorts(const int16_t *stored, const bl_track *track) {
    return (lanes){__builtin_convertvector(spread_half(stored, track->spread), floats),
                   __builtin_convertvector(spread_half(stored, track->spread + 4), floats)};
}

HELPER lanes spread_floats(const float *stored, const bl_track *track) {
    return (lanes){(floats)spread_half(stored, track->spread), (floats)spread_half(stored, track->spread + 4)};
}

HELPER lanes only(int bits, lanes a) {
    integers low = {1, 2, 4, 8}, high = {16, 32, 64, 128};
    return (lanes){(floats)((integers)a.low & ((low & bits) == low)),
                   (floats)((integers)a.high & ((high & bits) == high))};
}

HELPER lanes square_root(lanes a) {
    return (lanes){ROOT(a.low), ROOT(a.high)};
}

HELPER lanes larger(lanes a, lanes b) {
    return (lanes){LARGER(a.low, b.low), LARGER(a.high, b.high)};
}

HELPER lanes negate_where_negative(lanes a, lanes test) {
    return (lanes){(floats)((integers)a.low ^ ((test.low < 0) & INT32_MIN)),
                   (floats)((integers)a.high ^ ((test.high < 0) & INT32_MIN))};
}

HELPER bool is_any_positive(lanes a) {
    return IS_ANY((a.low > 0) | (a.high > 0));
}

HELPER void store_half_across(float *out, size_t stride, floats a, floats b, floats c, floats d) {
    floats ab_low = SHUFFLE(a, b, 0, 4, 1, 5), ab_high = SHUFFLE(a, b, 2, 6, 3, 7);
    floats cd_low = SHUFFLE(c, d, 0, 4, 1, 5), cd_high = SHUFFLE(c, d, 2, 6, 3, 7);
    store_four(out, SHUFFLE(ab_low, cd_low, 0, 1, 4, 5));
    store_four(out + stride, SHUFFLE(ab_low, cd_low, 2, 3, 6, 7));
    store_four(out + 2 * stride, SHUFFLE(ab_high, cd_high, 0, 1, 4, 5));
    store_four(out + 3 * stride, SHUFFLE(ab_high, cd_high, 2, 3, 6, 7));
}

HELPER void store_across(float *out, size_t stride, lanes a, lanes b, lanes c, lanes d) {
    store_half_across(out, stride, a.low, b.low, c.low, d.low);
    store_half_across(out + 4 * stride, stride, a.high, b.high, c.high, d.high);
}

/** By column and by axis: the numbers of four joints. */
typedef struct four_matrices {
    floats numbers[4][3];
} four_matrices;

HELPER void store_pair(four_matrices *eight, ptrdiff_t pair, int axis, lanes left, lanes right) {
    eight[0].numbers[2 * pair][axis] = left.low;
    eight[1].numbers[2 * pair][axis] = left.high;
    eight[0].numbers[2 * pair + 1][axis] = right.low;
    eight[1].numbers[2 * pair + 1][axis] = right.high;
}

HELPER floats rotated(floats x, floats y, floats z, const floats *column, int joint) {
    const float *own = (const float *)column + (joint & 3);
    return x * own[0] + y * own[4] + z * own[8];
}

HELPER void place_joint(const four_matrices *local, int joint, const bl_matrix *parent, bl_matrix *out) {
    floats x = load_four(parent->m), y = load_four(parent->m + 4), z = load_four(parent->m + 8);
    floats origin = load_four(parent->m + 12);
    store_four(out->m, rotated(x, y, z, local->numbers[0], joint));
    store_four(out->m + 4, rotated(x, y, z, local->numbers[1], joint));
    store_four(out->m + 8, rotated(x, y, z, local->numbers[2], joint));
    store_four(out->m + 12, rotated(x, y, z, local->numbers[3], joint) + origin);
}

#include "animation/pose/kernels.h"

const bl_kernels *bl_simd128_kernels(void) {
    static const bl_kernels simd128 = KERNELS(NAME);
    return IS_SUPPORTED ? &simd128 : &bl_portable_kernels;
}
#else
const bl_kernels *bl_simd128_kernels(void) {
    return &bl_portable_kernels;
}
#endif
