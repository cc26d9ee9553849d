/* Poses, IK and root motion on small rigs whose results can be worked out by hand. */
#include "support/poses.h"
#include "base/geometry.h"
#include "base/maths.h"

static const double EXACT = 1e-5;

#define PLAY(name, slot, more) NODE(name, "simple", ",'animations':[{'slot':'" slot "'}]" more)
#define DIRECT(name, animations) NODE(name, "direct", ",'animations':[" animations "]")

/** Three joints in a row along x, 1 apart, and the morph targets m0 and m1. */
static rig_maker *start_arm(void) {
    rig_maker *maker = bl_arena_take(scratch(), 1, sizeof *maker);
    maker->morph_count = 2;
    add_joint(maker, "body", -1, (bl_local_transform){0});
    add_joint(maker, "hand", 0, (bl_local_transform){{1, 0, 0}});
    add_joint(maker, "tip", 1, (bl_local_transform){{1, 0, 0}});
    return maker;
}

enum { BODY, HAND, TIP };

static void add_move(rig_maker *maker, int joint, float from, float to) {
    add_second(maker, joint, BL_PROPERTY_TRANSLATION, 2, KEYS(from, 0, 0, to, 0, 0));
}

static bl_animator *start_on(rig_maker *maker, const char *more, const char *root) {
    bl_file file = finish_rig(maker, "rig.glb", scratch());
    return start_graph(bl_document_graph(read_with(&file, 1, rigged_graph(more, root))), NULL);
}

/** The body's x goes from 0 to 10 in "one", is 20 in "short", and is 5 in "two", where the hand's is 3. */
static bl_animator *start_sliding(const char *root) {
    rig_maker *maker = start_arm();
    add_move(maker, BODY, 0, 10);
    end_clip(maker, "one");
    add_move(maker, BODY, 20, 20);
    end_clip(maker, "short");
    add_move(maker, BODY, 5, 5);
    add_move(maker, HAND, 3, 3);
    end_clip(maker, "two");
    return start_on(maker, "", root);
}

static double x_after(bl_animator *animator, double seconds, const char *joint) {
    bl_animator_update(animator, seconds);
    return position_of(animator, joint)[0];
}

TEST(poses_each_type_of_leaf) {
    static const struct {
        const char *root;
        double x;
    } cases[] = {
        {LOOP("A", ""), 2.5},
        {ONE_SHOT("A", ""), 10},
        {LOOP("A", ",'timeMultiplier':-1"), 7.5},
        {NODE("A", "empty", ""), 0},
        {NODE("A", "timed", ",'input':'x','slot':'one'"), 5},
        {NODE("A", "blend1d", ",'input':'x','animations':[{'slot':'one','value':0},{'slot':'short','value':2}]"),
         2.5 * 0.75 + 20 * 0.25},
        {NODE("A", "blend2d",
              ",'inputX':'x','inputY':'y','animations':[{'slot':'one','x':0,'y':0},"
              "{'slot':'short','x':1,'y':0},{'slot':'two','x':0,'y':1}]"),
         2.5 * 0.25 + 20 * 0.5 + 5 * 0.25},
        {DIRECT("A", "{'slot':'short','input':'y'}"), 5},
        {DIRECT("A", "{'slot':'short','input':'y','max':0.25},{'slot':'two','input':'y','max':0.25}"), 12.5},
    };
    EACH (row, cases) {
        bl_animator *animator = start_sliding(row->root);
        assert_at(animator, "tip", 2, 0, 0, 0);
        set(animator, "x", 0.5);
        set(animator, "y", 0.25);
        assert_near(x_after(animator, 1.25, "body"), row->x, EXACT);
    }
}

TEST(takes_the_active_set_s_clip_at_its_speed) {
    bl_animator *animator = start_sliding(LOOP("A", ""));
    assert_near(x_after(animator, 0.25, "hand"), 3.5, EXACT);
    bl_animator_use_set(animator, 1);
    assert_near(x_after(animator, 1, "hand"), 8, EXACT);
    assert_string_equal(showing(animator), "A@0.75");
}

TEST(lets_a_layer_change_only_what_it_masks_and_animates) {
    bl_animator *animator =
        start_sliding(LAYERS("L", PLAY("base", "short", "") "," PLAY("top", "two", ",'mask':'arm'")));
    assert_near(x_after(animator, 0, "hand"), 20 + 3, EXACT);
    animator = start_sliding(LAYERS("L", PLAY("base", "two", "") "," PLAY("top", "short", "")));
    assert_near(x_after(animator, 0, "hand"), 20 + 3, EXACT);
    const bl_frame *frame = bl_animator_frame(animator);
    assert_null(frame->active[0].layer);
    assert_string_equal(frame->active[1].layer, "L/top");
}

TEST(finds_one_layer_at_any_height_among_many) {
    enum { COUNT = 200 };
    for (int height = 1; height < COUNT; height += height % 64 == 1 ? 62 : 1) {
        /* Those below it would put the body at 20, and those above it animate nothing that they mask. */
        const char *layers = PLAY("base", "one", "");
        for (int i = 1; i < COUNT; i++)
            layers = bl_arena_print(scratch(), "%s," PLAY("n%d", "%s", "%s"), layers, i, i == height ? "two" : "short",
                                    i <= height ? "" : ",'mask':'arm'");
        bl_animator *animator = start_sliding(bl_arena_print(scratch(), LAYERS("L", "%s"), layers));
        assert_near(x_after(animator, 0, "hand"), 5 + 3, EXACT);
    }
}

TEST(shows_what_is_below_an_empty_state_during_a_fade) {
    bl_animator *animator = start_sliding(LAYERS(
        "L", PLAY("base", "two", "") "," MACHINE(
                 "top", ",'blendLength':1", NODE("off", "empty", WHEN("not a")) "," PLAY("on", "short", WHEN("a")))));
    assert_near(x_after(animator, 1, "body"), 5, EXACT);
    set(animator, "a", 1);
    assert_near(x_after(animator, 1, "body"), 5, EXACT);
    assert_near(x_after(animator, 0.2, "body"), 8, EXACT);
    set(animator, "a", 0);
    assert_near(x_after(animator, 1, "body"), 20, EXACT);
    assert_near(x_after(animator, 0.4, "body"), 14, EXACT);
}

#define NUMBERED(name, number) LOOP(name, WHEN("n = " #number))

TEST(holds_the_pose_that_froze) {
    bl_animator *animator = start_sliding(MACHINE("root", ",'blendLength':0.5", NUMBERED("A", 0) "," NUMBERED("B", 1)));
    run(animator, 1, 0);
    for (int n = 1; n <= 5; n++) {
        set(animator, "n", n % 2);
        run(animator, 1, n == 1 ? 0 : 0.25);
    }
    /* Each switch halved the rest. The first two entries froze when 0.75 s and 1 s old, which is at x = 7.5 and 0. */
    double older = (7.5 + 0) / 16 + 7.5 / 8 + 5.0 / 4 + 2.5 / 2;
    assert_near(position_of(animator, "body")[0], older, EXACT);
    assert_near(x_after(animator, 0.1, "body"), 0.2 * 1 + 0.8 * (older + 7.0 / 8), EXACT);
}

TEST(adds_a_clip_s_difference_from_its_first_frame) {
    rig_maker *maker = start_arm();
    add_second(maker, HAND, BL_PROPERTY_ROTATION, 1, KEYS(ABOUT_Z(30)));
    end_clip(maker, "one");
    add_second(maker, HAND, BL_PROPERTY_ROTATION, 2, KEYS(ABOUT_Z(10), ABOUT_Z(170)));
    add_second(maker, BODY, BL_PROPERTY_TRANSLATION, 2, KEYS(7, 7, 7, 7, 7, 11));
    end_clip(maker, "two");
    bl_animator *animator = start_on(
        maker, "", LAYERS("L", LOOP("base", "") "," DIRECT("top", "{'slot':'two','input':'x','additive':true}")));
    set(animator, "x", 0.5);
    run(animator, 1, 0.75);
    assert_at(animator, "tip", 1, 1, 1.5, 1e-4);
}

TEST(adds_up_morph_targets_and_masks_them_by_name) {
    rig_maker *maker = start_arm();
    add_second(maker, BODY, BL_PROPERTY_WEIGHT, 1, KEYS(1, 0));
    end_clip(maker, "one");
    add_second(maker, BODY, BL_PROPERTY_WEIGHT, 1, KEYS(0, 1));
    end_clip(maker, "two");
    bl_file file = finish_rig(maker, "rig.glb", scratch());
    const char *text =
        rigged_graph("", LAYERS("L", DIRECT("face", "{'slot':'one','input':'x'},{'slot':'two','input':'y'}") "," PLAY(
                                         "top", "two", ",'mask':'arm'")));
    for (int is_masked = 0; is_masked < 2; is_masked++) {
        bl_animator *animator = start_graph(
            bl_document_graph(read_with(&file, 1, replaced(text, "'hand'", is_masked ? "'m1'" : "'hand'"))), NULL);
        set(animator, "x", 1);
        set(animator, "y", 0.5);
        run(animator, 1, 0);
        assert_near(bl_animator_morph_weights(animator)[0], 1, EXACT);
        assert_near(bl_animator_morph_weights(animator)[1], is_masked ? 1 : 0.5, EXACT);
    }
}

TEST(turns_at_an_even_speed_between_keys_far_apart) {
    rig_maker *maker = start_arm();
    add_second(maker, BODY, BL_PROPERTY_ROTATION, 2, KEYS(ABOUT_Z(0), ABOUT_Z(179)));
    end_clip(maker, "one");
    bl_animator *animator = start_on(maker, "", ONE_SHOT("A", ""));
    for (int step = 1; step <= 20; step++) {
        double angle = step / 20.0 * 179 * BL_PI / 180;
        run(animator, 1, 0.05);
        assert_at(animator, "hand", cos(angle), sin(angle), 0, 1e-4);
    }
}

TEST(blends_the_short_way_round) {
    rig_maker *maker = start_arm();
    add_second(maker, BODY, BL_PROPERTY_ROTATION, 1, KEYS(ABOUT_Z(170)));
    end_clip(maker, "one");
    add_second(maker, BODY, BL_PROPERTY_ROTATION, 1, KEYS(ABOUT_Z(-170)));
    end_clip(maker, "two");
    bl_animator *animator = start_on(
        maker, "",
        NODE("A", "blend1d", ",'input':'x','animations':[{'slot':'one','value':-1},{'slot':'two','value':1}]"));
    run(animator, 1, 0);
    assert_at(animator, "hand", -1, 0, 0, EXACT);
}

/* Root motion */

/** The body starts at z = 1 in a parent that lies on its back, as from a Z-up tool. It veers, turns and rises. */
static bl_animator *start_veering(const char *root_motion, const char *root) {
    rig_maker *maker = bl_arena_take(scratch(), 1, sizeof *maker);
    add_joint(maker, "armature", -1, (bl_local_transform){{0, 0, 1}, {ABOUT_X(-90)}, {0.01F, 0.01F, 0.01F}});
    int body = add_joint(maker, "body", 0, (bl_local_transform){0});
    add_joint(maker, "hand", body, (bl_local_transform){{50, 20, 30}});
    add_second(maker, body, BL_PROPERTY_TRANSLATION, 3, KEYS(0, 0, 100, 20, -100, 150, 100, -200, 100));
    add_second(maker, body, BL_PROPERTY_ROTATION, 3, KEYS(ABOUT_Z(0), ABOUT_Z(45), ABOUT_Z(90)));
    end_clip(maker, "one");
    add_second(maker, body, BL_PROPERTY_TRANSLATION, 2, KEYS(0, 0, 100, 0, -400, 100));
    end_clip(maker, "two");
    return start_on(maker, root_motion, root);
}

static bl_vector about_y(bl_vector a, double turn) {
    return (bl_vector){a.x * cos(turn) + a.z * sin(turn), a.y, a.z * cos(turn) - a.x * sin(turn)};
}

typedef struct standing {
    bl_vector place;
    double heading;
} standing;

static standing walk(bl_animator *animator, int steps, double seconds) {
    standing now = {0};
    while (steps-- > 0) {
        bl_animator_update(animator, seconds);
        bl_motion m = bl_animator_root_motion(animator);
        now.place =
            bl_plus(now.place, about_y((bl_vector){m.translation[0], m.translation[1], m.translation[2]}, now.heading));
        now.heading += m.turn;
    }
    return now;
}

#define CARRIED(more) "'rootMotion':{'bone':'body'" more "},"

TEST(gives_the_clip_back_when_the_game_applies_the_motion) {
    static const struct {
        const char *rule;
        double y, heading;
    } cases[] = {
        {CARRIED(""), 1.5, BL_PI / 4}, {CARRIED(",'turn':false"), 1.5, 0}, {CARRIED(",'vertical':true"), 1, BL_PI / 4}};
    bl_animator *plain = start_veering("", LOOP("A", ""));
    assert_near(walk(plain, 1, 0.5).place.z, 0, 0);
    const float *hand = position_of(plain, "hand");
    EACH (row, cases) {
        bl_animator *animator = start_veering(row->rule, LOOP("A", ""));
        standing now = walk(animator, 7, 0.5 / 7);
        assert_near(now.heading, row->heading, EXACT);
        assert_at(animator, "body", 0, row->y, 1, EXACT);
        bl_vector seen = bl_plus(now.place, about_y(bl_vector_at(position_of(animator, "hand")), now.heading));
        assert_near(bl_length(bl_minus(seen, bl_vector_at(hand))), 0, 1e-4);
    }
}

TEST(carries_motion_through_loops_at_any_step_size) {
    static const int counts[] = {1, 3, 100};
    EACH (count, counts) {
        for (int sign = -1; sign <= 1; sign += 2) {
            /* Four quarter turns make a square. */
            standing now = walk(start_veering(CARRIED(""), LOOP("A", "")), *count, sign * 4.0 / *count);
            assert_near(now.heading, sign * 2 * BL_PI, EXACT);
            assert_near(bl_length(now.place), 0, 1e-4);
        }
        assert_near(walk(start_veering(CARRIED(""), PLAY("A", "two", "")), *count, 2.5 / *count).place.z, 10, EXACT);
        assert_near(walk(start_veering(CARRIED(""), PLAY("A", "two", ",'loop':false")), *count, 2.5 / *count).place.z,
                    4, EXACT);
    }
}

TEST(mixes_motion_as_it_mixes_the_bone) {
    static const struct {
        const char *root;
        double z;
    } cases[] = {
        {NODE("A", "blend1d", ",'input':'x','animations':[{'slot':'one','value':-1},{'slot':'two','value':1}]"), 3},
        {LAYERS("L", PLAY("base", "two", "") "," LOOP("top", "")), 2},
        {LAYERS("L", PLAY("base", "two", "") "," LOOP("top", ",'mask':'arm'")), 4},
        {LAYERS("L", PLAY("base", "two", "") "," DIRECT("top", "{'slot':'one','input':'x','min':-1}")), 3},
        {LAYERS("L", PLAY("base", "two", "") "," DIRECT("top", "{'slot':'one','input':'x','min':-1,'additive':true}")),
         4},
        {SWITCHING(PLAY("A", "two", WAYS("{'to':'B','exitTime':1}")) "," LOOP("B", "")), 4},
    };
    EACH (row, cases) {
        const bl_graph *graph = bl_animator_graph(start_veering(CARRIED(",'turn':false"), row->root));
        bl_animator *animator = start_graph(graph, &(bl_animator_options){.logic_only = true});
        assert_near(walk(animator, 4, 0.25).place.z, row->z, EXACT);
        assert_null(bl_animator_model_pose(animator));
    }
}

/* IK */

/** Joints j0 to j`count` in a row along x, each `bend` degrees from the last. The clip only keeps the file whole. */
static bl_animator *start_chain(int count, float length, double bend, float scale) {
    rig_maker *maker = bl_arena_take(scratch(), 1, sizeof *maker);
    const char *bones = "'j0'";
    add_joint(maker, "hand", -1, (bl_local_transform){.scale = {scale, fabsf(scale), fabsf(scale)}});
    add_joint(maker, "j0", 0, (bl_local_transform){0});
    for (int i = 1; i <= count; i++) {
        add_joint(maker, text_of("j%d", i), i, (bl_local_transform){{length, 0, 0}, {ABOUT_Z(bend)}});
        bones = text_of("%s,'j%d'", bones, i);
    }
    add_joint(maker, "nail", count + 1, (bl_local_transform){{length, 0, 0}});
    add_move(maker, 0, 0, 0);
    end_clip(maker, "one");
    return start_on(maker,
                    text_of("'ik':[{'name':'first','bones':[%s]},{'name':'second','bones':[%s]}],", bones, bones),
                    LOOP("A", ""));
}

static void reach(bl_animator *animator, int chain, bl_vector target, float weight) {
    float values[3];
    bl_vector_put(values, target);
    assert_true(bl_animator_reach(animator, chain, values, weight));
}

TEST(reaches_any_target_in_range_and_keeps_every_length) {
    uint64_t seed = 1;
    for (int round = 0; round < 60; round++) {
        int count = 1 + round % 15;
        float scale = round % 4 == 1 ? -2 : 1;
        double length = 0.5 / count, total = length * count * fabsf(scale);
        bl_animator *animator = start_chain(count, (float)length, round % 2 ? 0 : 20, scale);
        for (int attempt = 0; attempt < 30; attempt++) {
            static const double parts[] = {0, 0.01, 0.3, 0.7, 0.999, 1, 3};
            bl_vector way = {bl_random(&seed) - 0.5, bl_random(&seed) - 0.5, bl_random(&seed) - 0.5};
            way = attempt < 14 ? (bl_vector){attempt % 2 ? 1 : -1, 0, 0} : bl_direction(way, way);
            double part = count == 1 ? 2 : parts[attempt % BL_COUNT(parts)];
            reach(animator, 0, bl_times(way, part * total), 1);
            bl_vector end = bl_times(way, fmin(part, 1) * total);
            assert_at(animator, text_of("j%d", count), end.x, end.y, end.z, EXACT);
            const bl_matrix *model = bl_animator_model_pose(animator);
            for (int joint = 2; joint < count + 3; joint++)
                assert_near(
                    bl_length(bl_minus(bl_vector_at(model[joint].m + 12), bl_vector_at(model[joint - 1].m + 12))),
                    total / count, EXACT);
        }
    }
}

TEST(keeps_an_elbow_on_its_side_and_goes_part_of_the_way) {
    bl_animator *animator = start_chain(2, 1, 90, 1);
    reach(animator, 0, (bl_vector){1.2, 0, 0}, 1);
    assert_at(animator, "j1", 0.6, -0.8, 0, EXACT);
    reach(animator, 0, (bl_vector){0, 1, 1}, 0.5F);
    assert_at(animator, "j2", 0.5, 1, 0.5, EXACT);
    reach(animator, 0, (bl_vector){0, 1, 1}, 0);
    reach(animator, 1, (bl_vector){0, 0, 1}, 1);
    assert_at(animator, "j2", 0, 0, 1, EXACT);
    assert_true(bl_animator_reload(animator, bl_animator_graph(start_chain(2, 1, 45, 1))));
    assert_at(animator, "j2", 0, 0, 1, EXACT);
    assert_false(bl_animator_reach(animator, 2, KEYS(0, 0, 0), 1) ||
                 bl_animator_reach(animator, 0, KEYS(NAN, 0, 0), 1));
}

TEST(moves_a_chain_smoothly_as_its_target_moves) {
    for (int bend = 0; bend <= 20; bend += 20) {
        bl_animator *animator = start_chain(4, 0.25F, bend, 1);
        bl_matrix before[7];
        for (int step = 0; step <= 400; step++) {
            double angle = step * 0.005, distance = 0.9 - step * 0.001;
            reach(animator, 0, (bl_vector){distance * cos(angle), 0.3 * sin(angle), distance * sin(angle)}, 1);
            if (step)
                assert_near(distance_between(before, bl_animator_model_pose(animator), 7), 0, 0.03);
            memcpy(before, bl_animator_model_pose(animator), sizeof before);
        }
    }
}

/* The cases that other engines got wrong, as far as they concern poses. The rest are in graph_cases.c. */

TEST(goes_back_at_40_percent_of_a_fade_with_no_jump) {
    bl_animator *animator = start_sliding(
        MACHINE("root", ",'blendLength':1", PLAY("A", "two", WHEN("not a")) "," PLAY("B", "short", WHEN("a"))));
    run(animator, 1, 0);
    set(animator, "a", 1);
    run(animator, 1, 0);
    assert_near(x_after(animator, 0.4, "body"), 11, EXACT);
    set(animator, "a", 0);
    for (int step = 0; step <= 10; step++)
        assert_near(x_after(animator, step ? 0.1 : 0, "body"), 11 - 0.6 * step, EXACT);
}

#define FIVE(name, condition) PLAY(name, "two", WHEN(condition))

TEST(holds_5_through_every_fade_of_nested_machines) {
    bl_animator *animator =
        start_sliding(MACHINE("root", ",'blendLength':2",
                              MACHINE("M", WHEN("a"), FIVE("P", "b") "," FIVE("Q", "not b")) "," MACHINE(
                                  "N", WHEN("not a"), FIVE("P", "c") "," FIVE("Q", "not c"))));
    uint64_t seed = 1;
    for (int step = 0; step < 500; step++) {
        static const char *const inputs[] = {"a", "b", "c"};
        const char *input = CHOOSE(&seed, inputs);
        set(animator, input, choose(&seed, 2));
        assert_near(x_after(animator, 0.02, "body"), 5, EXACT);
    }
}

TEST(reaches_100_along_three_straight_bones_of_40) {
    bl_animator *animator = start_chain(3, 40, 0, 1);
    reach(animator, 0, (bl_vector){100, 0, 0}, 1);
    assert_at(animator, "j3", 100, 0, 0, 1e-4);
    for (int i = 0; i < 3; i++)
        assert_near(bl_length(bl_minus(bl_vector_at(position_of(animator, text_of("j%d", i))),
                                       bl_vector_at(position_of(animator, text_of("j%d", i + 1))))),
                    40, 1e-4);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(poses_each_type_of_leaf),
        cmocka_unit_test(takes_the_active_set_s_clip_at_its_speed),
        cmocka_unit_test(lets_a_layer_change_only_what_it_masks_and_animates),
        cmocka_unit_test(finds_one_layer_at_any_height_among_many),
        cmocka_unit_test(shows_what_is_below_an_empty_state_during_a_fade),
        cmocka_unit_test(holds_the_pose_that_froze),
        cmocka_unit_test(adds_a_clip_s_difference_from_its_first_frame),
        cmocka_unit_test(adds_up_morph_targets_and_masks_them_by_name),
        cmocka_unit_test(turns_at_an_even_speed_between_keys_far_apart),
        cmocka_unit_test(blends_the_short_way_round),
        cmocka_unit_test(gives_the_clip_back_when_the_game_applies_the_motion),
        cmocka_unit_test(carries_motion_through_loops_at_any_step_size),
        cmocka_unit_test(mixes_motion_as_it_mixes_the_bone),
        cmocka_unit_test(reaches_any_target_in_range_and_keeps_every_length),
        cmocka_unit_test(keeps_an_elbow_on_its_side_and_goes_part_of_the_way),
        cmocka_unit_test(moves_a_chain_smoothly_as_its_target_moves),
        cmocka_unit_test(goes_back_at_40_percent_of_a_fade_with_no_jump),
        cmocka_unit_test(holds_5_through_every_fade_of_nested_machines),
        cmocka_unit_test(reaches_100_along_three_straight_bones_of_40),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
