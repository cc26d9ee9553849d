/* The kernels for x86-64 processors with AVX2. */
#include "animation/pose/mix.h"

/* GCC for Windows spills AVX registers to a stack that it has not aligned, unless its assembler is told to allow that
 * (-Wa,-muse-unaligned-vector-move). A build that passes the flag says so with BACKLOT_UNALIGNED_MOVES. */
#if defined(BACKLOT_PORTABLE) ||                                                                                       \
    (defined(_WIN32) && defined(__GNUC__) && !defined(__clang__) && !defined(BACKLOT_UNALIGNED_MOVES))
#elif defined(__x86_64__) && defined(__GNUC__)
#define KERNEL static __attribute__((target("avx2")))
#ifdef __SANITIZE_ADDRESS__
#define HELPER static inline __attribute__((target("avx2")))
#else
#define HELPER static inline __attribute__((target("avx2"), always_inline))
#endif

static bool has_avx2(void) {
    return __builtin_cpu_supports("avx2");
}
#elif defined(_M_X64) && defined(_MSC_VER) && !defined(__clang__) && !defined(_M_ARM64EC)
#include <intrin.h>
#define KERNEL static
#define HELPER static __forceinline

static bool has_avx2(void) {
    int basic[4], extended[4];
    __cpuid(basic, 1);
    bool system_saves_registers = (basic[2] >> 27 & 3) == 3 && (_xgetbv(0) & 6) == 6;
    __cpuidex(extended, 7, 0);
    return system_saves_registers && (extended[1] >> 5 & 1);
}
#endif

#ifdef KERNEL
#include <immintrin.h>

typedef __m256 lanes;

HELPER lanes all(float value) {
    return _mm256_set1_ps(value);
}

HELPER lanes load(const bl_row *row) {
    return _mm256_loadu_ps(row->lane);
}

HELPER __m256i spread_bytes(const void *stored, const bl_track *track) {
    return _mm256_shuffle_epi8(_mm256_broadcastsi128_si256(_mm_loadu_si128(stored)),
                               _mm256_loadu_si256((const void *)track->spread));
}

HELPER lanes spread_shorts(const int16_t *stored, const bl_track *track) {
    return _mm256_cvtepi32_ps(spread_bytes(stored, track));
}

HELPER lanes spread_floats(const float *stored, const bl_track *track) {
    return _mm256_castsi256_ps(spread_bytes(stored, track));
}

HELPER lanes only(int bits, lanes a) {
    __m256i bit = _mm256_setr_epi32(1, 2, 4, 8, 16, 32, 64, 128);
    return _mm256_and_ps(a,
                         _mm256_castsi256_ps(_mm256_cmpeq_epi32(_mm256_and_si256(_mm256_set1_epi32(bits), bit), bit)));
}

HELPER void store(bl_row *row, lanes value) {
    _mm256_storeu_ps(row->lane, value);
}

HELPER lanes add(lanes a, lanes b) {
    return _mm256_add_ps(a, b);
}

HELPER lanes subtract(lanes a, lanes b) {
    return _mm256_sub_ps(a, b);
}

HELPER lanes multiply(lanes a, lanes b) {
    return _mm256_mul_ps(a, b);
}

HELPER lanes divide(lanes a, lanes b) {
    return _mm256_div_ps(a, b);
}

HELPER lanes square_root(lanes a) {
    return _mm256_sqrt_ps(a);
}

HELPER lanes larger(lanes a, lanes b) {
    return _mm256_max_ps(a, b);
}

HELPER lanes negate_where_negative(lanes a, lanes test) {
    return _mm256_xor_ps(a, _mm256_and_ps(_mm256_cmp_ps(test, all(0), _CMP_LT_OQ), all(-0.0F)));
}

HELPER bool is_any_positive(lanes a) {
    return _mm256_movemask_ps(_mm256_cmp_ps(a, all(0), _CMP_GT_OQ)) != 0;
}

HELPER void store_halves(float *out, size_t stride, __m256 both) {
    _mm_storeu_ps(out, _mm256_castps256_ps128(both));
    _mm_storeu_ps(out + 4 * stride, _mm256_extractf128_ps(both, 1));
}

HELPER void store_across(float *out, size_t stride, lanes a, lanes b, lanes c, lanes d) {
    __m256 ab_low = _mm256_unpacklo_ps(a, b), ab_high = _mm256_unpackhi_ps(a, b);
    __m256 cd_low = _mm256_unpacklo_ps(c, d), cd_high = _mm256_unpackhi_ps(c, d);
    store_halves(out, stride, _mm256_shuffle_ps(ab_low, cd_low, 0x44));
    store_halves(out + stride, stride, _mm256_shuffle_ps(ab_low, cd_low, 0xee));
    store_halves(out + 2 * stride, stride, _mm256_shuffle_ps(ab_high, cd_high, 0x44));
    store_halves(out + 3 * stride, stride, _mm256_shuffle_ps(ab_high, cd_high, 0xee));
}

/** By pair of columns and by axis: the joints' numbers in one column, then in the other. */
typedef struct four_matrices {
    __m256 rows[2][3];
} four_matrices;

HELPER void store_pair(four_matrices *eight, int pair, int axis, lanes left, lanes right) {
    eight[0].rows[pair][axis] = _mm256_insertf128_ps(left, _mm256_castps256_ps128(right), 1);
    eight[1].rows[pair][axis] = _mm256_permute2f128_ps(left, right, 0x31);
}

HELPER __m256 twice(const float *column) {
    __m128 value = _mm_loadu_ps(column);
    return _mm256_set_m128(value, value);
}

HELPER __m256 rotated(__m256 x, __m256 y, __m256 z, const __m256 *own, __m256i lane) {
    return add(add(multiply(x, _mm256_permutevar_ps(own[0], lane)), multiply(y, _mm256_permutevar_ps(own[1], lane))),
               multiply(z, _mm256_permutevar_ps(own[2], lane)));
}

HELPER void place_joint(const four_matrices *local, int joint, const bl_matrix *parent, bl_matrix *out) {
    __m256 x = twice(parent->m), y = twice(parent->m + 4), z = twice(parent->m + 8);
    __m256 origin = _mm256_blend_ps(all(-0.0F), _mm256_loadu_ps(parent->m + 8), 0xf0);
    __m256i place = _mm256_set1_epi32(joint); /* Only its lowest two bits count. */
    _mm256_storeu_ps(out->m, rotated(x, y, z, local->rows[0], place));
    _mm256_storeu_ps(out->m + 8, add(rotated(x, y, z, local->rows[1], place), origin));
}

#include "animation/pose/kernels.h"

const bl_kernels *bl_best_kernels(void) {
    static const bl_kernels avx2 = KERNELS("AVX2");
    return has_avx2() ? &avx2 : bl_simd128_kernels();
}
#else
const bl_kernels *bl_best_kernels(void) {
    return bl_simd128_kernels();
}
#endif
