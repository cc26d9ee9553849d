/* The shared maths against the C library's, and against its own inverses. */
#include "base/geometry.h"
#include "animation/rig/clip.h"
#include "base/maths.h"
#include "support/unit.h"

static double signed_random(uint64_t *seed) {
    return 2 * bl_random(seed) - 1;
}

static void random_rotation(uint64_t *seed, float *out) {
    for (int i = 0; i < 4; i++)
        out[i] = (float)signed_random(seed);
    assert_true(bl_rotation_normalise(out));
}

static void assert_same_vector(bl_vector a, bl_vector b, double tolerance) {
    assert_near(bl_length(bl_minus(a, b)), 0, tolerance);
}

TEST(atan2_is_the_c_librarys_to_a_few_bits_at_any_size) {
    uint64_t seed = 1;
    for (int round = 0; round < 50000; round++) {
        double y = ldexp(signed_random(&seed), choose(&seed, 120) - 60),
               x = ldexp(signed_random(&seed), choose(&seed, 120) - 60);
        y = round % 2 ? y : x * 3 * signed_random(&seed);
        assert_near(bl_atan2(y, x) / atan2(y, x), 1, 1e-15);
    }
    assert_true(bl_atan2(0, 0) == 0 && bl_atan2(0, -1) == BL_PI && bl_atan2(-1, 0) == -BL_PI / 2);
}

TEST(slerp_is_what_the_c_librarys_acos_and_sin_give) {
    uint64_t seed = 2;
    for (int round = 0; round < 20000; round++) {
        float keys[8], value[4];
        random_rotation(&seed, keys);
        random_rotation(&seed, keys + 4);
        /* From any angle down to one that a float hardly holds, on either side of the sphere. */
        for (int i = 0; i < 4; i++)
            keys[4 + i] = (round % 2 ? keys[i] : -keys[i]) + ldexpf(keys[4 + i], 2 - round % 19);
        bl_rotation_normalise(keys + 4);
        double t = bl_random(&seed), cosine = 0;
        bl_clip_channel_sample(&(bl_clip_channel){BL_PROPERTY_ROTATION, 0, BL_KEYS_LINEAR, 4, 2, (float[]){0, 1}, keys},
                               t, value);
        for (int i = 0; i < 4; i++)
            cosine += (double)keys[i] * keys[4 + i];
        double angle = acos(fmin(fabs(cosine), 1 - 1e-15)), far = copysign(sin(t * angle), cosine);
        for (int i = 0; i < 4; i++)
            assert_near(value[i], (sin((1 - t) * angle) * keys[i] + far * keys[4 + i]) / sin(angle), 2e-7);
    }
}

TEST(a_rotation_and_its_matrix_follow_the_right_hand) {
    float half = (float)sqrt(0.5);
    bl_local_transform about_x = {.rotation = {half, 0, 0, half}, .scale = {1, 1, 1}},
                       about_y = {{1, 2, 3}, {0, half, 0, half}, {2, 2, 2}};
    bl_affine inner = bl_affine_compose(&about_x), outer = bl_affine_compose(&about_y),
              both = bl_affine_product(&outer, &inner);
    assert_same_vector(bl_affine_point(&both, (bl_vector){0, 1, 0}), (bl_vector){3, 2, 3}, 1e-6);
    bl_rotation q = bl_rotation_product(bl_rotation_at(about_y.rotation), bl_rotation_at(about_x.rotation));
    assert_same_vector(q.v, (bl_vector){0.5, 0.5, -0.5}, 1e-6);
    assert_same_vector(bl_affine_rotation(&both).v, q.v, 1e-6);
}

TEST(each_operation_on_a_transform_has_its_inverse) {
    uint64_t seed = 3;
    for (int round = 0; round < 5000; round++) {
        bl_local_transform local;
        random_rotation(&seed, local.rotation);
        for (int i = 0; i < 3; i++) {
            local.translation[i] = (float)(10 * signed_random(&seed));
            local.scale[i] = (float)((0.5 + bl_random(&seed)) * (choose(&seed, 4) ? 1 : -1));
        }
        bl_affine affine = bl_affine_compose(&local), inverse = bl_affine_inverse(&affine);
        bl_vector a = {signed_random(&seed), signed_random(&seed), signed_random(&seed)};
        assert_same_vector(bl_affine_point(&inverse, bl_affine_point(&affine, a)), a, 1e-12);
        assert_same_vector(bl_affine_local_direction(&affine, bl_affine_direction(&affine, a)), a, 1e-12);
        local = bl_affine_decompose(&affine);
        bl_affine again = bl_affine_compose(&local);
        assert_same_vector(bl_affine_point(&again, a), bl_affine_point(&affine, a), 1e-5);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(atan2_is_the_c_librarys_to_a_few_bits_at_any_size),
        cmocka_unit_test(slerp_is_what_the_c_librarys_acos_and_sin_give),
        cmocka_unit_test(a_rotation_and_its_matrix_follow_the_right_hand),
        cmocka_unit_test(each_operation_on_a_transform_has_its_inverse),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
