/* Clips on other rigs, played by graphs. The same motion written in two ways must come out the same. */
#include "animation/animator/animator.h"
#include "base/maths.h"
#include "rigs/bodies.h"
#include "support/allocator.h"
#include "support/poses.h"

static const double MILLIMETRE = 0.001;

/** `clip` is what the set has, and `more` is members of the graph, each with a comma. */
static const char *graph_text(const char *rig, const char *clip, const char *more) {
    return text_of("{'rig':'%s',%s'sets':[{'animations':{'a':%s}}],"
                   "'root':{'type':'simple','loop':false,'animations':[{'slot':'a'}]}}",
                   rig, more, clip);
}

static const bl_document *read_pair(const bl_file files[2], const char *rig, const char *clip, const char *more) {
    return read_with(files, 2, graph_text(rig, clip, more));
}

static bl_animator *play(const bl_file files[2], const char *rig, const char *clip, const char *more) {
    const bl_document *document = read_pair(files, rig, clip, more);
    assert_string_equal(messages_in(&document->json), "");
    return start_graph(bl_document_graph(document), NULL);
}

static bl_vector joint_at(bl_animator *animator, int joint) {
    return bl_vector_at(bl_animator_model_pose(animator)[joint].m + 12);
}

static bl_vector bone_at(bl_animator *animator, int bone) {
    const bl_rig *rig = animator->graph->skeleton->rig;
    return joint_at(animator, rig->humanoid[bone]);
}

static body_style random_style(uint64_t *seed) {
    static const double units[] = {1, 0.01, 0.0254, 2};
    body_style style = {choose(seed, 2), .unit = CHOOSE(seed, units)};
    style.axes = (uint64_t)choose(seed, 1000);
    style.pose = choose(seed, 4) ? (uint64_t)choose(seed, 1000) : 0;
    style.facing = choose(seed, 2) ? choose(seed, 4) * BL_PI / 2 : (5 + choose(seed, 80)) * BL_PI / 180;
    return style;
}

TEST(gives_the_same_motion_whatever_the_names_axes_units_facing_and_rest_pose) {
    for (uint64_t round = 1; round <= 60; round++) {
        uint64_t seed = round;
        body_style from = random_style(&seed), to = random_style(&seed);
        bl_file files[] = {body_file("from.glb", from, 1, 6, scratch()), body_file("to.glb", to, 0, 0, scratch())};
        bl_animator *own = play(files, "from.glb", "'from.glb'", ""), *other = play(files, "to.glb", "'from.glb'", "");
        for (int step = 0; step < 7; step++) {
            bl_crowd_update((bl_animator *[]){own, other}, 2, 0.023);
            for (int bone = 0; bone < BL_HUMANOID_BONE_COUNT; bone++) {
                bl_vector apart =
                    bl_minus(body_unstyled(from, bone_at(own, bone)), body_unstyled(to, bone_at(other, bone)));
                if (!(bl_length(apart) < MILLIMETRE))
                    fail_msg("Seed %d: %s is %g m off", (int)round, bl_humanoid_bones[bone], bl_length(apart));
            }
        }
    }
}

static bl_vector limb_of(bl_animator *animator, body_style style, int bone) {
    return bl_direction(body_unstyled(style, bl_minus(bone_at(animator, bone + 1), bone_at(animator, bone))),
                        (bl_vector){0});
}

TEST(points_the_limbs_of_any_build_as_the_source_does) {
    static const int limbs[] = {BL_HUMANOID_LEFT_UPPER_ARM, BL_HUMANOID_RIGHT_LOWER_ARM, BL_HUMANOID_RIGHT_UPPER_LEG,
                                BL_HUMANOID_LEFT_LOWER_LEG};
    for (uint64_t round = 1; round <= 20; round++) {
        uint64_t seed = round;
        body_style from = random_style(&seed), to = random_style(&seed);
        to.build = round;
        to.naming = round % 2 ? 2 : to.naming;
        to.pose = round % 2 ? 0 : to.pose;
        bl_file files[] = {body_file("from.glb", from, 1, 6, scratch()), body_file("to.glb", to, 0, 0, scratch())};
        bl_animator *own = play(files, "from.glb", "'from.glb'", ""), *other = play(files, "to.glb", "'from.glb'", "");
        bl_crowd_update((bl_animator *[]){own, other}, 2, 0.11);
        EACH (bone, limbs)
            assert_true(bl_dot(limb_of(own, from, *bone), limb_of(other, to, *bone)) > cos(5 * BL_PI / 180));
    }
}

TEST(mirrors_a_pose_and_its_root_motion) {
    for (uint64_t round = 1; round <= 10; round++) {
        uint64_t seed = round;
        body_style from = random_style(&seed), to = random_style(&seed);
        to.naming = 0;
        bl_file files[] = {body_file("from.glb", from, 1, 6, scratch()), body_file("to.glb", to, 0, 0, scratch())};
        const char *more = "'rootMotion':{'bone':'hips','turn':false},";
        bl_animator *both[] = {play(files, "to.glb", "'from.glb'", more),
                               play(files, "to.glb", "{'clip':'from.glb','mirror':true}", more)};
        bl_crowd_update(both, 2, 0.11);
        for (int bone = 0; bone <= BL_HUMANOID_BONE_COUNT; bone++) {
            bl_vector ends[2];
            for (int i = 0; i < 2; i++) {
                bl_motion motion = bl_animator_root_motion(both[i]);
                ends[i] = bone == BL_HUMANOID_BONE_COUNT
                              ? (bl_vector){motion.translation[0], motion.translation[1], motion.translation[2]}
                              : bone_at(both[i], i ? bl_humanoid_on(bl_humanoid_side(bone) == BL_LEFT, bone) : bone);
                ends[i] = body_unstyled(to, ends[i]);
            }
            assert_true(bone < BL_HUMANOID_BONE_COUNT || fabs(ends[0].x) > 5 * MILLIMETRE);
            ends[1].x = -ends[1].x;
            assert_near(bl_length(bl_minus(ends[0], ends[1])), 0, MILLIMETRE);
        }
    }
}

TEST(gives_the_hips_travel_to_the_joint_that_carries_root_motion) {
    bl_file files[] = {body_file("from.glb", (body_style){1}, 1, 31, scratch()),
                       body_file("to.glb", (body_style){.axes = 3}, 0, 0, scratch())};
    bl_animator *own = play(files, "from.glb", "'from.glb'", "");
    bl_animator *other = play(files, "to.glb", "'from.glb'", "'rootMotion':{'bone':'Armature'},");
    bl_animator_update(own, 0);
    bl_vector start = bone_at(own, BL_HUMANOID_HIPS);
    bl_crowd_update((bl_animator *[]){own, other}, 2, 1);
    assert_near(bl_animator_root_motion(other).translation[2], bone_at(own, BL_HUMANOID_HIPS).z - start.z, MILLIMETRE);
    assert_near(bone_at(other, BL_HUMANOID_HIPS).z, start.z, MILLIMETRE);
}

/** A body with a tail of two joints that lies along -Z. `bend` raises the tail at rest, and the clip wags it. */
static bl_file make_creature(const char *path, const char *prefix, float unit, float bend) {
    rig_maker maker = {0};
    add_joint(&maker, text_of("%sbody", prefix), -1, (bl_local_transform){{0, unit, 0}});
    add_joint(&maker, text_of("%shead", prefix), 0, (bl_local_transform){{0, unit, 2 * unit}});
    add_joint(&maker, text_of("%stail", prefix), 0, (bl_local_transform){{0, 0, -unit}, {ABOUT_X(bend)}});
    add_joint(&maker, text_of("%stip", prefix), 2, (bl_local_transform){{0, 0, -unit}});
    add_second(&maker, 2, BL_PROPERTY_ROTATION, 2, KEYS(ABOUT_Y(0), ABOUT_Y(90)));
    add_second(&maker, 2, BL_PROPERTY_SCALE, 2, KEYS(1, 1, 1, 1, 1, 2));
    add_second(&maker, 0, BL_PROPERTY_TRANSLATION, 2, KEYS(0, unit, 0, 0, unit, 3 * unit));
    end_clip(&maker, "wag");
    return finish_rig(&maker, path, scratch());
}

TEST(corrects_shared_names_for_units_and_rest_pose) {
    bl_file files[] = {make_creature("from.glb", "Fox_", 100, 0), make_creature("to.glb", "wolf:", 1, 40)};
    bl_animator *animator = play(files, "to.glb", "'from.glb'", "");
    bl_animator_update(animator, 1);
    assert_at(animator, "wolf:tip", -2, 1, 2, MILLIMETRE);
    animator = play(files, "to.glb", "{'clip':'from.glb','mirror':true}", "");
    bl_animator_update(animator, 1);
    assert_at(animator, "wolf:tip", 2, 1, 2, MILLIMETRE);
}

TEST(binds_nothing_by_a_stray_name) {
    rig_maker maker = {0};
    add_joint(&maker, "hips", -1, (bl_local_transform){{0, 3, 0}});
    add_joint(&maker, "fin", 0, (bl_local_transform){{1, 0, 0}});
    bl_file files[] = {body_file("from.glb", (body_style){0}, 1, 6, scratch()),
                       finish_rig(&maker, "to.glb", scratch())};
    const bl_document *document = read_pair(files, "to.glb", "'from.glb'", "");
    assert_string_equal(faults_in(&document->json), "warning unbound-clip /sets/0/animations/a");
    assert_contains(messages_in(&document->json), "\"humanoid\" in its side file");
    bl_animator *animator = start_graph(bl_document_graph(document), NULL);
    bl_animator_update(animator, 0.1);
    assert_at(animator, "fin", 1, 3, 0, 0);
}

/** Each interpolation moves a joint of its own, with keys from 0.5 s to 2 s. */
static bl_file make_sliders(void) {
    rig_maker maker = {0};
    float *values = KEYS(0, 0, 0, 1, 2, 0, 3, -1, 0, 2, 2, 2, 4, 0, 1, -3, 0, 5, 1, 1, 1, 0, 7, 0, 0, 0, 0);
    for (bl_interpolation each = BL_KEYS_LINEAR; each <= BL_KEYS_CUBIC; each++)
        add_channel(&maker, (bl_clip_channel){BL_PROPERTY_TRANSLATION,
                                              add_joint(&maker, text_of("j%d", each), -1, (bl_local_transform){0}),
                                              each, 3, 3, KEYS(0.5F, 1, 2), values});
    end_clip(&maker, "slide");
    return finish_rig(&maker, "to.glb", scratch());
}

TEST(plays_a_part_exactly_as_the_whole_does) {
    static const struct {
        const char *fields;
        double from, length;
    } parts[] = {{"", 0.5, 1.5},
                 {",'from':0.7", 0.7, 1.3},
                 {",'from':0.6,'to':0.9", 0.6, 0.3},
                 {",'from':0.25,'to':1", 0.25, 0.75},
                 {",'from':1,'to':1.5", 1, 0.5},
                 {",'from':0.1,'to':0.3", 0.1, 0.2},
                 {",'from':1.25,'to':1.25", 1.25, 0}};
    bl_file files[] = {make_sliders(), {"other.txt", "", 0}};
    EACH (row, parts) {
        bl_animator *whole = play(files, "to.glb", "{'clip':'to.glb','from':0}", "");
        bl_animator *part = play(files, "to.glb", text_of("{'clip':'to.glb'%s}", row->fields), "");
        assert_near(part->graph->sets->clips->length, row->length != 0 ? row->length : 1, 1e-6);
        bl_animator_update(whole, row->from);
        for (int step = 0; step < 7; step++) {
            bl_crowd_update((bl_animator *[]){whole, part}, 2, row->length / 7.1);
            assert_near(distance_between(bl_animator_model_pose(whole), bl_animator_model_pose(part), 3), 0, 1e-4);
        }
    }
}

TEST(says_when_a_part_is_not_in_the_clip) {
    static const char *const cases[][2] = {{"'from':30", "warning missing-clip /sets/0/animations/a/from"},
                                           {"'to':60", "warning beyond-clip /sets/0/animations/a/to"},
                                           {"'from':1,'to':0.9", "error out-of-range /sets/0/animations/a/to"},
                                           {"'from':-1", "error out-of-range /sets/0/animations/a/from"}};
    bl_file files[] = {make_sliders(), {"other.txt", "", 0}};
    EACH (row, cases)
        assert_string_equal(
            faults_in(&read_pair(files, "to.glb", text_of("{'clip':'to.glb',%s}", (*row)[0]), "")->json), (*row)[1]);
}

static bl_file text_file(const char *path, const char *text) {
    return (bl_file){path, quoted(text), strlen(text)};
}

static bool load(bl_allocator allocator, const void *files) {
    bl_library *empty = bl_library_create(&(bl_library_options){.allocator = allocator});
    bl_library *library = empty ? bl_library_change(empty, files, 4) : NULL;
    bool is_loaded = library != NULL;
    if (library)
        assert_non_null(bl_library_graph(library, "a")->sets->clips->baked);
    bl_library_destroy(library);
    bl_library_destroy(empty);
    return is_loaded;
}

TEST(survives_each_failed_allocation) {
    bl_file files[] = {body_file("from.glb", (body_style){1, 1, 1}, 1, 3, scratch()),
                       body_file("to.glb", (body_style){2, .build = 1}, 0, 0, scratch()),
                       text_file("to.backlot.json", "{'humanoid':{'jaw':'j8'}}"),
                       text_file("a.graph", graph_text("to.glb", "{'clip':'from.glb','from':0.01,'mirror':true}", ""))};
    fail_each_allocation(load, files);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(gives_the_same_motion_whatever_the_names_axes_units_facing_and_rest_pose),
        cmocka_unit_test(points_the_limbs_of_any_build_as_the_source_does),
        cmocka_unit_test(mirrors_a_pose_and_its_root_motion),
        cmocka_unit_test(gives_the_hips_travel_to_the_joint_that_carries_root_motion),
        cmocka_unit_test(corrects_shared_names_for_units_and_rest_pose),
        cmocka_unit_test(binds_nothing_by_a_stray_name),
        cmocka_unit_test(plays_a_part_exactly_as_the_whole_does),
        cmocka_unit_test(says_when_a_part_is_not_in_the_clip),
        cmocka_unit_test(survives_each_failed_allocation),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
