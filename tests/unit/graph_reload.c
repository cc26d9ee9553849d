#include "support/allocator.h"
#include "support/graphs.h"

#include <backlot/snapshot.h>

static const char root[] = MACHINE("root", ",'blendLength':1",
                                   LOOP("idle", WHEN("x < 1") IN_OUT("idle")) "," LOOP(
                                       "walk", ",'id':'w'" WHEN("x >= 1") IN_OUT("walk") EVENT("step", 0.25)));

static void reload(bl_animator *animator, const char *edited_root) {
    assert_true(bl_animator_reload(animator, graph_of(edited_root)));
}

/** A quarter of the way through the fade from idle to walk. */
static bl_animator *start_walking(const bl_animator_options *options) {
    bl_animator *animator = start_graph(graph_of(root), options);
    run(animator, 1, 0.25);
    set(animator, "x", 2);
    assert_string_equal(run(animator, 2, 0.25), "-idle +walk step");
    return animator;
}

TEST(keeps_inputs_states_phases_and_fades) {
    bl_animator *animator = start_walking(NULL);
    const char *reordered = replaced(test_graph, "{'name':'x'},{'name':'y'}", "{'name':'y'},{'name':'x'}");
    const char *edited = replaced(root, "'children':[", "'children':[" LOOP("new", WHEN("a")) ",");
    assert_true(bl_animator_reload(animator, bl_document_graph(read_as("graphs", replaced(reordered, "@", edited)))));
    assert_string_equal(run(animator, 1, 0.125), "");
    assert_string_equal(showing(animator), "idle@0.875*0.625 walk@0.375*0.375");
    assert_int_equal(bl_animator_frame(animator)->step, 3);
}

TEST(applies_an_edited_condition_in_the_next_update) {
    bl_animator *animator = start_walking(NULL);
    reload(animator, replaced(replaced(root, "x < 1", "x < 5"), "x >= 1", "x >= 5"));
    assert_string_equal(run(animator, 1, 0.1), "-walk +idle");
}

TEST(follows_an_id_through_a_rename) {
    bl_animator *animator = start_walking(NULL);
    reload(animator, replaced(root, "'walk'", "'stroll'"));
    assert_runs_to(animator, 1, 0, "idle@0.75*0.75 stroll@0.25*0.25");
}

TEST(fires_the_exit_events_of_a_state_that_is_gone) {
    bl_animator *animator = start_walking(NULL);
    reload(animator, SWITCHING(LOOP("idle", IN_OUT("idle"))));
    reload(animator, SWITCHING(LOOP("rest", IN_OUT("rest"))));
    assert_string_equal(run(animator, 2, 0.1), "-walk +rest");
}

TEST(enters_an_added_layer_alone) {
    bl_animator *animator = start(LAYERS("L", LOOP("A", IN_OUT("A"))));
    run(animator, 1, 0.5);
    reload(animator, LAYERS("L", LOOP("B", IN_OUT("B")) "," LOOP("A", IN_OUT("A"))));
    assert_string_equal(run(animator, 1, 0.25), "+B");
    assert_string_equal(showing(animator), "B@0.25 A@0.75");
}

TEST(keeps_each_layer_through_a_change_of_order_as_a_restore_does) {
    const char *layers[] = {LOOP("A", ""), LOOP("B", ",'timeMultiplier':2"), LOOP("C", ",'timeMultiplier':3"),
                            LOOP("D", ",'timeMultiplier':4")};
    const char *form = LAYERS("L", "@");
    bl_animator *animator =
        start(replaced(form, "@", text_of("%s,%s,%s,%s", layers[0], layers[1], layers[2], layers[3])));
    run(animator, 1, 0.125);
    bl_buffer saved = {0};
    bl_animator_save(animator, &saved);
    const char *text = take_text(&saved);
    const char *edited = replaced(form, "@", text_of("%s,%s,%s", layers[3], layers[0], layers[2]));
    bl_animator *restored = start(edited);
    assert_int_equal(bl_animator_restore(restored, text, strlen(text)), BL_RESTORED);
    reload(animator, edited);
    assert_runs_to(animator, 1, 0, "D@0.5 A@0.125 C@0.375");
    assert_runs_to(restored, 1, 0, "D@0.5 A@0.125 C@0.375");
}

TEST(gives_a_leaf_the_phase_of_the_machine_that_it_replaces) {
    bl_animator *animator = start_walking(NULL);
    reload(animator, LOOP("root", ""));
    assert_string_equal(run(animator, 1, 0), "-walk");
    assert_near(bl_animator_frame(animator)->active->phase, 0.25, 0);
}

TEST(keeps_the_set_by_its_name) {
    bl_animator *animator = start_graph(graph_of(LOOP("A", "")), &(bl_animator_options){.set = 1});
    const char *more_sets = replaced(test_graph, "{'name':'slow'", "{'name':'new'},{'name':'slow'");
    assert_true(
        bl_animator_reload(animator, bl_document_graph(read_as("graphs", replaced(more_sets, "@", LOOP("A", ""))))));
    assert_runs_to(animator, 1, 1, "A@0.25");
}

TEST(lets_the_old_graph_be_destroyed) {
    const char *text = quoted(replaced(test_graph, "@", root));
    bl_document *old = bl_document_read(text, strlen(text), &(bl_document_options){.path = "a.graph"});
    bl_animator *animator = start_graph(bl_document_graph(old), NULL);
    run(animator, 1, 0.1);
    reload(animator, SWITCHING(LOOP("other", "")));
    bl_document_destroy(old);
    assert_string_equal(run(animator, 1, 0.1), "-idle");
    assert_string_equal(bl_animator_frame(animator)->events->path, "root/idle");
}

static bool create_and_reload(bl_allocator allocator, const void *context) {
    (void)context;
    bl_animator *animator = bl_animator_create(graph_of(root), &(bl_animator_options){.allocator = allocator});
    if (!animator)
        return false;
    run(animator, 1, 0.1);
    bool reloaded = bl_animator_reload(animator, graph_of(SWITCHING(LOOP("other", ""))));
    assert_string_equal(run(animator, 1, 0.1), reloaded ? "-idle" : "");
    bool described = bl_animator_frame(animator) != NULL;
    bl_animator_destroy(animator);
    return reloaded && described;
}

TEST(changes_nothing_when_an_allocation_fails) {
    fail_each_allocation(create_and_reload, NULL);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(keeps_inputs_states_phases_and_fades),
        cmocka_unit_test(applies_an_edited_condition_in_the_next_update),
        cmocka_unit_test(follows_an_id_through_a_rename),
        cmocka_unit_test(fires_the_exit_events_of_a_state_that_is_gone),
        cmocka_unit_test(enters_an_added_layer_alone),
        cmocka_unit_test(keeps_each_layer_through_a_change_of_order_as_a_restore_does),
        cmocka_unit_test(gives_a_leaf_the_phase_of_the_machine_that_it_replaces),
        cmocka_unit_test(keeps_the_set_by_its_name),
        cmocka_unit_test(lets_the_old_graph_be_destroyed),
        cmocka_unit_test(changes_nothing_when_an_allocation_fails),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
