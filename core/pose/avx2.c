/* The kernels for x86-64 processors with AVX2. */
#include "pose/mix.h"

/* GCC for Windows spills AVX registers to a stack that it has not aligned, unless its assembler is told to allow that
 * (-Wa,-muse-unaligned-vector-move). A build that passes the flag says so with BACKLOT_UNALIGNED_MOVES. */
#if defined(BACKLOT_PORTABLE) ||                                                                                       \
    (defined(_WIN32) && defined(__GNUC__) && !defined(__clang__) && !defined(BACKLOT_UNALIGNED_MOVES))
#elif defined(__x86_64__) && defined(__GNUC__)
#define KERNEL static __attribute__((target("avx2")))
#define HELPER static inline __attribute__((target("avx2"), always_inline))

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

HELPER __m256i spread_of(const bl_track *track) {
    return _mm256_loadu_si256((const void *)track->spread);
}

HELPER lanes spread_shorts(const int16_t *stored, const bl_track *track) {
    __m256i both_halves = _mm256_broadcastsi128_si256(_mm_loadu_si128((const void *)stored));
    return _mm256_cvtepi32_ps(_mm256_shuffle_epi8(both_halves, spread_of(track)));
}

HELPER lanes spread_floats(const float *stored, const bl_track *track) {
    __m256i spread = spread_of(track);
    return _mm256_andnot_ps(_mm256_castsi256_ps(_mm256_srai_epi32(spread, 31)),
                            _mm256_permutevar8x32_ps(_mm256_loadu_ps(stored), spread));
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

typedef struct local_matrices {
    bl_row rows[4][3];
} local_matrices;

HELPER void store_column(local_matrices *matrices, int column, lanes x, lanes y, lanes z) {
    store(&matrices->rows[column][0], x);
    store(&matrices->rows[column][1], y);
    store(&matrices->rows[column][2], z);
}

HELPER __m128 turned(const __m128 *above, const bl_row *own, int lane) {
    return _mm_add_ps(_mm_add_ps(_mm_mul_ps(above[0], _mm_broadcast_ss(&own[0].lane[lane])),
                                 _mm_mul_ps(above[1], _mm_broadcast_ss(&own[1].lane[lane]))),
                      _mm_mul_ps(above[2], _mm_broadcast_ss(&own[2].lane[lane])));
}

HELPER void place_joints(const local_matrices *local, const int *parents, int count, const bl_matrix *model,
                         bl_matrix *out) {
    for (int lane = 0; lane < count; lane++) {
        const float *parent = model[parents[lane]].m;
        __m128 above[] = {_mm_loadu_ps(parent), _mm_loadu_ps(parent + 4), _mm_loadu_ps(parent + 8),
                          _mm_loadu_ps(parent + 12)};
        _mm_storeu_ps(out[lane].m, turned(above, local->rows[0], lane));
        _mm_storeu_ps(out[lane].m + 4, turned(above, local->rows[1], lane));
        _mm_storeu_ps(out[lane].m + 8, turned(above, local->rows[2], lane));
        _mm_storeu_ps(out[lane].m + 12, _mm_add_ps(turned(above, local->rows[3], lane), above[3]));
    }
}

#include "pose/kernels.h"

const bl_kernels *bl_best_kernels(void) {
    static const bl_kernels avx2 = KERNELS("AVX2");
    return has_avx2() ? &avx2 : &bl_portable_kernels;
}
#else
const bl_kernels *bl_best_kernels(void) {
    return &bl_portable_kernels;
}
#endif
