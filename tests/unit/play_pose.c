/* The pose of a play's actor. tests/api/actor-pose.test.ts compares it with three.js on real files. */
#include "data/library/library.h"
#include "support/allocator.h"
#include "support/projects.h"
#include "support/stage.h"

#include <backlot/actor_pose.h>

#include <math.h>

/** In glTF's axes, "walk" goes 2 m forwards in 2 s, and "bend" 1 m to its left and 1 m forwards as it turns left. */
static bl_library *library_with(const char *play) {
    const bl_file files[] = {stage_text("p.json", play),
                             stage_figure("hero.vrm", 1, 1, 0, 0, 0),
                             stage_figure("short0.vrm", 0.5F, 1, 0, 0, 0),
                             stage_figure("walk.vrma", 1, 2, 0, 2, 0),
                             stage_figure("bend.vrma", 1, 1, 1, 1, 90),
                             stage_text("lips.json", "{'mouthCues':[{'start':0,'end':0.75,'value':'D'}]}")};
    bl_library *empty = bl_library_create(NULL), *library = bl_library_change(empty, files, BL_COUNT(files));
    bl_library_destroy(empty);
    assert_null(bl_library_error(library));
    return library;
}

static bl_actor_poser *poser_of(const bl_library *library, const bl_actor_poser_options *options) {
    return bl_actor_poser_create(library, bl_play_performance(bl_library_play(library, "p")), 0, options);
}

static const float *hips_of(const bl_actor_pose *pose) {
    int joint = 0;
    while (strcmp(pose->joints[joint].name, "hips") != 0)
        assert_true(++joint < pose->joint_count);
    return pose->model[joint].m;
}

static const char CHAIN[] = "{'actor':{'id':'a','vrm':'%s'},'sequence':[{'clip':'walk.vrma'},{'clip':'bend.vrma'}]}";

TEST(in_a_chain_the_hips_stay_over_the_actor_and_face_as_at_rest) {
    static const struct {
        const char *avatar;
        double height;
    } cases[] = {{"hero.vrm", 1}, {"short0.vrm", 0.5}};
    EACH (each, cases) {
        bl_library *library = library_with(replaced(CHAIN, "%s", each->avatar));
        bl_actor_poser *poser = poser_of(library, NULL);
        for (int step = 0; step < 12; step++) {
            const bl_actor_pose *pose = bl_actor_poser_at(poser, step * 0.25);
            const float *hips = hips_of(pose);
            assert_true(pose->faces_back == (each->height < 1));
            assert_near(hypotf(hips[12], hips[14]), 0, 1e-3);
            assert_near(hips[13], each->height, 1e-4);
            assert_near(hips[8], 0, 1e-3);
        }
        bl_actor_poser_destroy(poser);
        bl_library_destroy(library);
    }
}

TEST(a_poser_outlives_the_one_whose_clips_it_shares) {
    bl_library *library = library_with(replaced(CHAIN, "%s", "hero.vrm"));
    allocations alone = {0}, sharing = {0};
    bl_actor_poser *first = poser_of(library, &(bl_actor_poser_options){.allocator = counting_allocator(&alone)}),
                   *second =
                       poser_of(library, &(bl_actor_poser_options){first, .allocator = counting_allocator(&sharing)});
    assert_true(sharing.made < alone.made);
    bl_actor_poser_destroy(first);
    int made = sharing.made;
    assert_near(hips_of(bl_actor_poser_at(second, 1))[13], 1, 1e-4);
    assert_int_equal(sharing.made, made);
    bl_actor_poser_destroy(second);
    assert_int_equal(alone.live + sharing.live, 0);
    bl_library_destroy(library);
}

TEST(an_actor_with_no_avatar_has_no_pose) {
    bl_library *library = library_with(replaced(CHAIN, "%s", "nobody.vrm"));
    bl_error error;
    assert_null(poser_of(library, &(bl_actor_poser_options){.error = &error}));
    assert_int_equal(error.status, BL_STATUS_NOT_FOUND);
    assert_string_equal(error.message, "The actor \"a\" has no avatar that can be used.");
    assert_null(bl_actor_poser_create(library, bl_play_performance(bl_library_play(library, "p")), 1, NULL));
    bl_library_destroy(library);
}

static bool fetch_clip(void *file, const char *location, size_t offset, size_t size, void *out) {
    (void)location;
    memcpy(out, (const char *)((const bl_file *)file)->bytes + offset, size);
    return true;
}

TEST(names_a_clip_that_a_link_has_yet_to_download) {
    bl_file clip = stage_figure("walk.vrma", 1, 2, 0, 2, 0);
    bl_library *whole = library_with(replaced(CHAIN, "%s", "hero.vrm"));
    bl_library *library = bl_library_change_outside(
        whole, NULL, 0, &(bl_outside_file){clip.path, clip.size, "", fetch_clip, &clip, .is_remote = true}, 1);
    bl_error error;
    bl_buffer pending = {0};
    assert_null(poser_of(library, &(bl_actor_poser_options){.error = &error, .pending = &pending}));
    assert_int_equal(error.status, BL_STATUS_PENDING);
    assert_string_equal(pending.bytes, "walk.vrma");
    bl_buffer_free(&pending);
    bl_library_destroy(library);
    bl_library_destroy(whole);
}

TEST(arkit_shapes_become_expressions_in_any_spelling) {
    const bl_face_weight shapes[] = {{"JawOpen", 0.8},        {"mouthPucker", 0.5}, {"eyeBlink_L", 7},
                                     {"mouthSmileLeft", 0.5}, {"unknown", 1},       {"browDownLeft", NAN}};
    bl_face_weight expressions[BL_ARKIT_EXPRESSION_COUNT];
    bl_face_from_arkit(shapes, BL_COUNT(shapes), expressions);
    const char *shown = "";
    EACH (each, expressions)
        shown = each->weight != 0 ? text_of("%s%s %g, ", shown, each->name, each->weight) : shown;
    assert_string_equal(shown, "aa 0.4, ou 0.5, blinkLeft 1, happy 0.25, ");
}

static bool make_poser(bl_allocator allocator, const void *library) {
    bl_actor_poser *poser = poser_of(library, &(bl_actor_poser_options){.allocator = allocator});
    bool is_made = poser != NULL;
    bl_actor_poser_destroy(poser);
    return is_made;
}

TEST(survives_each_failed_allocation) {
    bl_library *library = library_with(replaced(CHAIN, "%s", "hero.vrm"));
    fail_each_allocation(make_poser, library);
    bl_library_destroy(library);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(in_a_chain_the_hips_stay_over_the_actor_and_face_as_at_rest),
        cmocka_unit_test(a_poser_outlives_the_one_whose_clips_it_shares),
        cmocka_unit_test(an_actor_with_no_avatar_has_no_pose),
        cmocka_unit_test(names_a_clip_that_a_link_has_yet_to_download),
        cmocka_unit_test(arkit_shapes_become_expressions_in_any_spelling),
        cmocka_unit_test(survives_each_failed_allocation),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
