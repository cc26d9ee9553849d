/* Layer weights, masks, fades, limits and the look-at, on a rig whose results can be worked out by hand. */
#include "animation/graphs/graph.h"
#include "base/geometry.h"
#include "base/maths.h"
#include "support/poses.h"

#include <backlot/snapshot.h>

static const double EXACT = 1e-4, DEGREE = BL_PI / 180;

#define PLAY(name, slot, more) NODE(name, "simple", ",'animations':[{'slot':'" slot "'}]" more)

/**
 * "body", "hand" and "tip" in a row along x, 1 apart. The body's x goes from 0 to 10 in "one". In "short" each joint's
 * own x is 20. In "two" the body is turned 60° about z.
 */
static const bl_graph *graph_with(const char *more, const char *root, const char *old_text, const char *new_text) {
    rig_maker *maker = bl_arena_take(scratch(), 1, sizeof *maker);
    add_joint(maker, "body", -1, (bl_local_transform){0});
    add_joint(maker, "hand", 0, (bl_local_transform){{1, 0, 0}});
    add_joint(maker, "tip", 1, (bl_local_transform){{1, 0, 0}});
    add_second(maker, 0, BL_PROPERTY_TRANSLATION, 2, KEYS(0, 0, 0, 10, 0, 0));
    end_clip(maker, "one");
    for (int joint = 0; joint < 3; joint++)
        add_second(maker, joint, BL_PROPERTY_TRANSLATION, 2, KEYS(20, 0, 0, 20, 0, 0));
    end_clip(maker, "short");
    add_second(maker, 0, BL_PROPERTY_ROTATION, 2, KEYS(ABOUT_Z(60), ABOUT_Z(60)));
    end_clip(maker, "two");
    bl_file file = finish_rig(maker, "rig.glb", scratch());
    const char *text = rigged_graph(more, root);
    return bl_document_graph(read_with(&file, 1, old_text ? replaced(text, old_text, new_text) : text));
}

static bl_animator *start_with(const char *more, const char *root) {
    return start_graph(graph_with(more, root, NULL, NULL), NULL);
}

static double x_after(bl_animator *animator, double seconds) {
    bl_animator_update(animator, seconds);
    return position_of(animator, "body")[0];
}

static bl_vector bone_of(bl_animator *animator, const char *from, const char *to) {
    return bl_minus(bl_vector_at(position_of(animator, to)), bl_vector_at(position_of(animator, from)));
}

TEST(weighs_a_layer_by_an_expression_held_to_0_and_1) {
    bl_animator *animator =
        start_with("", LAYERS("root", PLAY("A", "one", "") "," PLAY("B", "short", ",'weight':'x / 2'")));
    bl_animator_update(animator, 0.4);
    static const double rows[][2] = {{-1, 4}, {0, 4}, {0.5, 8}, {2, 20}, {9, 20}};
    EACH (row, rows) {
        set(animator, "x", (*row)[0]);
        assert_near(x_after(animator, 0), (*row)[1], EXACT);
    }
}

TEST(poses_in_turn_and_keeps_the_detail_through_a_reload_and_a_restore) {
    const char *root = LAYERS("root", PLAY("A", "short", "") "," PLAY("B", "one", ""));
    bl_animator *animator = start_with("", root);
    assert_false(bl_animator_set_detail(animator, 0, 0, NULL) || bl_animator_set_detail(animator, 2, 0, "leg"));
    assert_true(bl_animator_set_detail(animator, 3, 1, "arm"));
    assert_at(animator, "body", 0, 0, 0, EXACT);
    static const double places[] = {0.5, 0.5, 1.5, 1.5, 1.5, 3, 3, 3, 4.5, 4.5};
    EACH (x, places)
        assert_near(x_after(animator, 0.05), *x, EXACT);
    bl_buffer saved = {0};
    bl_animator_save(animator, &saved);
    assert_true(bl_animator_reload(animator, graph_with("", root, NULL, NULL)));
    assert_int_equal(bl_animator_restore(animator, saved.bytes, saved.size), BL_RESTORED);
    bl_buffer_free(&saved);
    assert_at(animator, "tip", 5 + 1 + 20, 0, 0, EXACT);
    assert_near(x_after(animator, 0.05), 5, EXACT);
    assert_true(bl_animator_keeps_pose(animator));
    assert_true(bl_animator_set_detail(animator, 1, 0, NULL));
    assert_at(animator, "tip", 5.5 + 20 + 20, 0, 0, EXACT);
}

TEST(gives_each_joint_of_a_branch_its_share) {
    const bl_graph *graph = graph_with("", LAYERS("root", PLAY("A", "one", "") "," PLAY("B", "short", ",'mask':'arm'")),
                                       "'bones':['hand']", "'branches':['hand'],'weights':{'hand':0.25}");
    bl_animator *animator = start_graph(graph, NULL);
    assert_near(x_after(animator, 0.4), 4, EXACT);
    assert_near(bone_of(animator, "body", "hand").x, 0.75 * 1 + 0.25 * 20, EXACT);
    assert_near(bone_of(animator, "hand", "tip").x, 20, EXACT);
}

TEST(adds_a_share_of_the_turn_from_a_reference) {
    const char *root = LAYERS("root", PLAY("A", "two", "") "," PLAY("B", "short", ",'additive':true,'weight':0.5"));
    bl_animator *animator =
        start_graph(graph_with("", root, "'rig.glb#short'", "{'clip':'rig.glb#two','reference':'rest'}"), NULL);
    bl_animator_update(animator, 0.1);
    assert_at(animator, "tip", 0, 2, 0, EXACT);
    animator =
        start_graph(graph_with("", root, "'rig.glb#short'", "{'clip':'rig.glb#two','reference':'rig.glb#two'}"), NULL);
    bl_animator_update(animator, 0.1);
    assert_at(animator, "tip", 1, sqrt(3), 0, EXACT);
}

static bl_animator *start_switching(const char *from, const char *how) {
    return start_with(
        "", text_of(MACHINE("root", ",'blendLength':1",
                            PLAY("A", "%s", WAYS("{'to':'B','condition':'t',%s}")) "," PLAY("B", "short", "")),
                    from, how));
}

TEST(eases_a_fade) {
    static const struct {
        const char *name;
        double share;
    } rows[] = {{"linear", 0.25}, {"smooth", 0.15625}, {"in", 0.0625}, {"out", 0.4375}};
    EACH (row, rows) {
        bl_animator *animator = start_switching("two", text_of("'easing':'%s'", row->name));
        bl_animator_update(animator, 0.1);
        set(animator, "t", 1);
        assert_near(x_after(animator, 0.1), 0, EXACT);
        assert_near(x_after(animator, 0.25), 20 * row->share, EXACT);
    }
}

TEST(drops_the_old_state_of_an_inertial_fade_but_keeps_its_place_and_velocity) {
    bl_animator *animator = start_switching("one", "'inertial':true");
    bl_animator_update(animator, 0.3);
    set(animator, "t", 1);
    assert_near(x_after(animator, 0.1), 4, EXACT);
    assert_string_equal(showing(animator), "B@0");
    assert_near((x_after(animator, 0.002) - 4) / 0.002, 10, 0.2);
    assert_near(x_after(animator, 1), 20, EXACT);
}

TEST(fades_a_change_of_set_over_its_blend_length) {
    static const struct {
        const char *setting;
        double after_a_tenth;
    } rows[] = {{"", 10}, {"'setBlendLength':0.4,", 20 * 0.84375}, {"'setBlendLength':0,", 0}};
    EACH (row, rows) {
        const bl_graph *graph =
            graph_with(row->setting, PLAY("A", "one", ""), "'one':'rig.glb#one'", "'one':'rig.glb#short'");
        bl_animator *animator = start_graph(graph, NULL);
        assert_near(x_after(animator, 0.1), 20, EXACT);
        bl_animator_use_set(animator, 1);
        assert_near(x_after(animator, 0.1), row->after_a_tenth, EXACT);
        assert_near(x_after(animator, 0.4), 0, EXACT);
    }
}

TEST(holds_a_joint_within_its_limits) {
    bl_animator *animator =
        start_with("'ik':[{'name':'arm','bones':['body','hand','tip'],'limits':{'hand':{'min':20,'max':90}}}],",
                   NODE("A", "empty", ""));
    bl_animator_update(animator, 0);
    /* A bend of b puts the tip 2 cos(b / 2) away. */
    static const double rows[][2] = {{5, 20}, {1.7320508, 60}, {0.2, 90}};
    EACH (row, rows) {
        bl_animator_reach(animator, 0, KEYS(0, (float)(*row)[0], 0), 1);
        assert_near(bl_dot(bone_of(animator, "body", "hand"), bone_of(animator, "hand", "tip")),
                    cos((*row)[1] * DEGREE), EXACT);
        assert_at(animator, "tip", 0, 2 * cos((*row)[1] * DEGREE / 2), 0, EXACT);
    }
}

TEST(reaches_closely_below_an_uneven_scale) {
    rig_maker *maker = bl_arena_take(scratch(), 1, sizeof *maker);
    add_joint(maker, "squashed", -1, (bl_local_transform){.scale = {1.05F, 0.95F, 1}});
    add_joint(maker, "body", 0, (bl_local_transform){0});
    add_joint(maker, "hand", 1, (bl_local_transform){{1, 0, 0}, {ABOUT_Z(40)}});
    add_joint(maker, "tip", 2, (bl_local_transform){{1, 0, 0}});
    bl_file file = finish_rig(maker, "rig.glb", scratch());
    const char *text = rigged_graph("'ik':[{'name':'arm','bones':['body','hand','tip']}],", NODE("A", "empty", ""));
    bl_animator *animator = start_graph(bl_document_graph(read_with(&file, 1, text)), NULL);
    assert_true(bl_animator_reach(animator, 0, KEYS(0.3F, 1.2F, 0.5F), 1));
    assert_at(animator, "tip", 0.3, 1.2, 0.5, 1e-3);
}

TEST(adds_up_additive_turns_past_half_a_turn) {
    const char *layers = PLAY("A", "two", "");
    for (int added = 1; added <= 8; added++) {
        layers = text_of("%s," PLAY("B%d", "short", ",'additive':true"), layers, added);
        bl_animator *animator = start_graph(graph_with("", text_of(LAYERS("root", "%s"), layers), "'rig.glb#short'",
                                                       "{'clip':'rig.glb#two','reference':'rest'}"),
                                            NULL);
        bl_animator_update(animator, 0.1);
        double angle = 60 * (added + 1) * DEGREE;
        assert_at(animator, "tip", 2 * cos(angle), 2 * sin(angle), 0, EXACT);
    }
}

/** Each joint goes out along x and back, and turns at a time of its own. */
TEST(samples_joints_with_their_own_key_times_as_one_track) {
    rig_maker *maker = bl_arena_take(scratch(), 1, sizeof *maker);
    for (int joint = 0; joint < 4; joint++) {
        float middle = 0.2F * (float)(joint + 1);
        add_joint(maker, text_of("j%d", joint), -1, (bl_local_transform){0});
        add_channel(maker, (bl_clip_channel){BL_PROPERTY_TRANSLATION, joint, .key_count = 3,
                                             .times = KEYS(0, middle, 1), .values = KEYS(0, 0, 0, 1, 0, 0, 0, 0, 0)});
    }
    end_clip(maker, "one");
    bl_file file = finish_rig(maker, "rig.glb", scratch());
    const bl_graph *graph = bl_document_graph(read_with(&file, 1, rigged_graph("", PLAY("A", "one", ""))));
    const bl_baked_clip *baked = bl_clip_bake(scratch(), read_rig_file(&file, scratch())->clips[0], graph->skeleton);
    assert_int_equal(baked->groups[0].track_counts[BL_PART_TRANSLATION], 1);
    bl_animator *animator = start_graph(graph, NULL);
    bl_animator_update(animator, 0.5);
    static const double places[] = {0.5 / 0.8, 0.5 / 0.6, 0.5 / 0.6, 0.5 / 0.8};
    for (int joint = 0; joint < 4; joint++)
        assert_at(animator, text_of("j%d", joint), places[joint], 0, 0, EXACT);
}

TEST(looks_at_a_point_by_its_weight_and_up_to_its_limit) {
    bl_animator *animator =
        start_with("'lookAt':{'bones':['body','hand'],'forward':[1,0,0],'limit':60},", NODE("A", "empty", ""));
    bl_animator_update(animator, 0);
    static const double rows[][3] = {{30, 1, 30}, {-45, 1, -45}, {30, 0.5, 15}, {80, 1, 60}, {180, 1, 0}};
    EACH (row, rows) {
        double asked = (*row)[0] * DEGREE, turned = (*row)[2] * DEGREE;
        assert_true(bl_animator_look_at(animator, KEYS((float)(1e5 * cos(asked)), 0, (float)(1e5 * sin(asked))),
                                        (float)(*row)[1]));
        assert_near(bone_of(animator, "hand", "tip").z, sin(turned), 1e-3);
        assert_near(bone_of(animator, "body", "hand").z, sin(turned / 3), 1e-3);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(weighs_a_layer_by_an_expression_held_to_0_and_1),
        cmocka_unit_test(poses_in_turn_and_keeps_the_detail_through_a_reload_and_a_restore),
        cmocka_unit_test(gives_each_joint_of_a_branch_its_share),
        cmocka_unit_test(adds_a_share_of_the_turn_from_a_reference),
        cmocka_unit_test(eases_a_fade),
        cmocka_unit_test(drops_the_old_state_of_an_inertial_fade_but_keeps_its_place_and_velocity),
        cmocka_unit_test(fades_a_change_of_set_over_its_blend_length),
        cmocka_unit_test(holds_a_joint_within_its_limits),
        cmocka_unit_test(reaches_closely_below_an_uneven_scale),
        cmocka_unit_test(adds_up_additive_turns_past_half_a_turn),
        cmocka_unit_test(samples_joints_with_their_own_key_times_as_one_track),
        cmocka_unit_test(looks_at_a_point_by_its_weight_and_up_to_its_limit),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
