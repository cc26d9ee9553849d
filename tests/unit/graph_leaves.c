/* The nodes that play clips: their mixes, their clocks and their events. */
#include "animation/graphs/blend_space.h"
#include "base/maths.h"
#include "support/graphs.h"

#include <math.h>

#define BLEND_1D(more)                                                                                                 \
    NODE("B", "blend1d",                                                                                               \
         ",'input':'x','animations':[{'slot':'two','value':4},{'slot':'one','value':0},{'slot':'short','value':1}"     \
         "]" more)

static bl_animator *start_with(const char *old, const char *replacement, const char *root) {
    return start_graph(
        bl_document_graph(read_as("graphs", replaced(replaced(test_graph, old, replacement), "@", root))), NULL);
}

TEST(fires_each_crossing_once_at_any_step_size) {
    static const struct {
        const char *root;
        double seconds;
        const char *events;
    } cases[] = {
        {ONE_SHOT("A", EVENT("e", 1)), 3, "e"},
        {ONE_SHOT("A", EVENT("e", 0)), 3, "e"},
        {LOOP("A", EVENT("e", 0)), 2.5, "e e e"},
        {LOOP("A", EVENT("e", 1)), 2.5, "e e"},
        {LOOP("A", EVENT("e", 0.5)), 2.5, "e e e"},
        {LOOP("A", EVENT("e", 0.25)), -2.5, "e e"},
        {LOOP("A", ",'events':[{'name':'late','time':0.7},{'name':'early','time':0.2}]"), 1.5, "early late early"},
        {LOOP("A", ",'timeMultiplier':-2,'events':[{'name':'late','time':0.7},{'name':'early','time':0.2}]"), 0.75,
         "late early late"},
        {ONE_SHOT("A", ",'timeMultiplier':-1,'events':[{'name':'start','time':0},{'name':'end','time':1}]"), 3,
         "end start"},
        {LOOP("A", ",'timeMultiplier':0" EVENT("e", 0)), 3, "e"},
        {MACHINE("M", EVENT("e", 0.5), LOOP("A", "")), 2, "e e"},
    };
    static const int counts[] = {1, 2, 5, 7, 25, 30, 180};
    EACH (row, cases)
        EACH (count, counts)
            assert_string_equal(run(start(row->root), *count, row->seconds / *count), row->events);
}

TEST(folds_the_events_of_a_huge_step) {
    assert_string_equal(run(start(LOOP("A", EVENT("e", 0.5))), 1, 1000), "e*1000");
}

TEST(fires_timed_events_of_the_current_state_only_with_its_weight) {
    bl_animator *animator = start(MACHINE(
        "root", ",'blendLength':2", LOOP("A", WHEN("not a") EVENT("a", 0.5)) "," LOOP("B", WHEN("a") EVENT("b", 0.5))));
    run(animator, 1, 0);
    set(animator, "a", 1);
    run(animator, 1, 0);
    assert_string_equal(run(animator, 1, 0.5), "b");
    assert_near(bl_animator_frame(animator)->events->weight, 0.25, 0);
    assert_string_equal(bl_animator_frame(animator)->events->path, "root/B");
}

TEST(steps_backwards) {
    bl_animator *animator = start(LOOP("A", ""));
    run(animator, 1, 0.1);
    assert_runs_to(animator, 1, -0.3, "A@0.8");
    assert_runs_to(animator, 1, NAN, "A@0.8");
    animator = start(ONE_SHOT("A", ",'timeMultiplier':-1"));
    assert_runs_to(animator, 1, 0.25, "A@0.75");
    assert_runs_to(animator, 1, 5, "A@0");
}

TEST(picks_by_weight_from_the_seed) {
    const bl_graph *graph = graph_of(
        NODE("A", "simple", ",'animations':[{'slot':'one','weight':3},{'slot':'short','weight':0},{'slot':'two'}]"));
    int ones = 0, twos = 0;
    for (uint64_t seed = 0; seed < 1000; seed++) {
        bl_animator *animator = start_graph(graph, &(bl_animator_options){.seed = seed});
        run(animator, 1, 0.1);
        const char *picked = clips_of(animator);
        run(animator, 3, 1);
        assert_string_equal(clips_of(animator), picked);
        ones += strcmp(picked, "one*1") == 0;
        twos += strcmp(picked, "two*1") == 0;
    }
    assert_int_equal(ones + twos, 1000);
    assert_in_range(ones, 700, 800);
}

TEST(blends_two_neighbours_on_one_phase) {
    static const struct {
        double x;
        const char *clips;
    } cases[] = {
        {-1e300, "one*1"}, {0.25, "one*0.75 short*0.25"}, {1, "short*1"}, {2.5, "two*0.5 short*0.5"}, {1e300, "two*1"}};
    bl_animator *animator = start(BLEND_1D(""));
    EACH (row, cases) {
        set(animator, "x", row->x);
        run(animator, 1, 0);
        assert_string_equal(clips_of(animator), row->clips);
    }
    set(animator, "x", 0.5);
    assert_runs_to(animator, 1, 0.45, "B@0.5");
    assert_runs_to(animator, 1, 0.9, "B@0.5");
}

TEST(blends_in_a_triangle_or_at_the_nearest_point_of_the_hull) {
    static const struct {
        double x, y;
        const char *clips;
    } cases[] = {{0.5, 1, "one*0.25 short*0.25 two*0.5"},
                 {1, -5, "one*0.5 short*0.5"},
                 {3, 2, "short*0.75 two*0.25"},
                 {-1, 9, "two*1"}};
    bl_animator *animator = start(NODE("B", "blend2d",
                                       ",'inputX':'x','inputY':'y','animations':[{'slot':'one','x':0,'y':0},"
                                       "{'slot':'short','x':2,'y':0},{'slot':'two','x':0,'y':2}]"));
    EACH (row, cases) {
        set(animator, "x", row->x);
        set(animator, "y", row->y);
        run(animator, 1, 0);
        assert_string_equal(clips_of(animator), row->clips);
    }
}

static void assert_no_point_in_a_circumcircle(const bl_blend_space *space) {
    for (int i = 0; i < space->triangle_count; i++) {
        const int *triangle = space->triangles + (size_t)i * 3;
        bl_blend_point a = space->points[triangle[0]], b = space->points[triangle[1]], c = space->points[triangle[2]];
        double bx = b.x - a.x, by = b.y - a.y, cx = c.x - a.x, cy = c.y - a.y, twice = 2 * (bx * cy - by * cx);
        double x = (cy * (bx * bx + by * by) - by * (cx * cx + cy * cy)) / twice;
        double y = (bx * (cx * cx + cy * cy) - cx * (bx * bx + by * by)) / twice;
        for (int k = 0; k < space->point_count; k++)
            assert_true(hypot(space->points[k].x - a.x - x, space->points[k].y - a.y - y) > hypot(x, y) - 1e-6);
    }
}

/** The mixed place is the hull's nearest to (x, y) exactly when no point lies beyond it, as seen from (x, y). */
static void assert_mix_is_nearest(const bl_blend_space *space, const bl_blend_point *given, double x, double y) {
    bl_mix mix = bl_blend_space_mix(space, x, y);
    double sum = 0, at_x = 0, at_y = 0;
    for (int i = 0; i < mix.count; i++) {
        sum += mix.weights[i];
        at_x += mix.weights[i] * given[mix.animations[i]].x;
        at_y += mix.weights[i] * given[mix.animations[i]].y;
    }
    assert_near(sum, 1, 1e-12);
    for (int i = 0; i < space->point_count; i++)
        assert_true((x - at_x) * (space->points[i].x - at_x) + (y - at_y) * (space->points[i].y - at_y) < 1e-7);
}

/* Points typed on a grid of tenths are often in line, on one circle or the same, but for rounding. */
TEST(triangulates_any_points) {
    uint64_t seed = 10;
    for (int round = 0; round < 3000; round++) {
        bl_blend_point given[20], sorted[20];
        int count = 1 + choose(&seed, BL_COUNT(given)), grid = round % 3 ? 6 : 1000;
        for (int i = 0; i < count; i++) {
            int column = choose(&seed, grid), row = round % 10 == 1 ? grid - column : choose(&seed, grid);
            given[i] = sorted[i] = (bl_blend_point){column / (grid * 10 / 6.0), row / (grid * 10 / 6.0), i};
        }
        bl_blend_space space = bl_blend_space_build(scratch(), sorted, count, 2);
        assert_no_point_in_a_circumcircle(&space);
        for (int i = 0; i < count; i++) {
            double x = bl_random(&seed) - 0.2;
            assert_mix_is_nearest(&space, given, x, bl_random(&seed) - 0.2);
            assert_mix_is_nearest(&space, given, given[i].x, given[i].y);
        }
    }
}

TEST(weights_each_direct_animation_by_its_own_input) {
    bl_animator *animator = start(
        NODE("D", "direct",
             ",'animations':[{'slot':'one','input':'x','min':2,'max':6},{'slot':'two','input':'y','min':1,'max':0}]"));
    set(animator, "x", 3);
    set(animator, "y", -4);
    run(animator, 1, 0.1);
    assert_string_equal(clips_of(animator), "one*0.25 two*1");
}

TEST(takes_a_timed_node_s_phase_from_its_input) {
    static const struct {
        double x;
        const char *events, *showing;
    } cases[] = {{0.2, "", "T@0.2"}, {0.5, "e", "T@0.5"}, {0.5, "", "T@0.5"}, {7, "", "T@1"}, {-1, "e", "T@0"}};
    bl_animator *animator = start(NODE("T", "timed", ",'input':'x','slot':'one'" EVENT("e", 0.5)));
    EACH (row, cases) {
        set(animator, "x", row->x);
        assert_string_equal(run(animator, 1, 0.1), row->events);
        assert_string_equal(showing(animator), row->showing);
    }
}

TEST(takes_a_slot_from_the_active_set_or_else_the_first) {
    const bl_graph *graph =
        graph_of(LAYERS("L", LOOP("A", "") "," NODE("B", "simple", ",'animations':[{'slot':'two'}]")));
    bl_animator *animator = start_graph(graph, NULL);
    assert_runs_to(animator, 1, 0.25, "A@0.25 B@0.125");
    assert_true(bl_animator_use_set(animator, bl_graph_find_set(graph, "slow")));
    assert_false(bl_animator_use_set(animator, 2));
    assert_runs_to(animator, 1, 1, "A@0.5 B@0.625");
}

TEST(fires_the_events_of_the_heaviest_clip_at_its_speed) {
    bl_animator *animator = start_with(
        "'one':{'length':1},'short':{'length':0.8}",
        "'one':{'length':2,'speed':2" EVENT("walk", 0.5) "},'short':{'length':1" EVENT("run", 0.5) "}", BLEND_1D(""));
    set(animator, "x", 0.4);
    assert_string_equal(run(animator, 20, 0.1), "walk walk");
    set(animator, "x", 0.6);
    assert_string_equal(run(animator, 10, 0.1), "run");
}

TEST(damps_each_input_by_each_step_s_own_length) {
    static const double steps[] = {0, 0.1, 0.1, 0.25, -0.25, 0, 0.1};
    bl_animator *animator =
        start_with("{'name':'x'},{'name':'y'}", "{'name':'x','damping':0.5},{'name':'y','damping':2}", LOOP("A", ""));
    double time = 0;
    set(animator, "x", 1);
    set(animator, "y", 1);
    EACH (step, steps) {
        run(animator, 1, *step);
        time += fabs(*step);
        assert_near(bl_animator_frame(animator)->values[0], 1 - exp(-time / 0.5), 1e-14);
        assert_near(bl_animator_frame(animator)->values[1], 1 - exp(-time / 2), 1e-14);
    }
}

TEST(holds_inputs_to_their_types) {
    bl_animator *animator = start_with("{'name':'x'}", "{'name':'x','default':1,'damping':0.5}", LOOP("A", ""));
    assert_false(bl_animator_set(animator, NULL, 1));
    assert_false(bl_animator_set(animator, "X", 1) || bl_animator_set(animator, "x", NAN) ||
                 bl_animator_set_at(animator, 7, 1));
    set(animator, "x", 3);
    set(animator, "n", -2.9);
    set(animator, "a", 5);
    set(animator, "t", 1);
    run(animator, 1, 0.1);
    const double *values = bl_animator_frame(animator)->values;
    assert_true(values[2] == -2 && values[3] == 1 && values[6] == 1);
    run(animator, 4, 0.1);
    assert_near(values[0], 3 - 2 * exp(-1), 1e-12);
    assert_true(values[3] == 1 && values[6] == 0);
    run(animator, 200, 0.1);
    assert_near(values[0], 3, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(fires_each_crossing_once_at_any_step_size),
        cmocka_unit_test(folds_the_events_of_a_huge_step),
        cmocka_unit_test(fires_timed_events_of_the_current_state_only_with_its_weight),
        cmocka_unit_test(steps_backwards),
        cmocka_unit_test(picks_by_weight_from_the_seed),
        cmocka_unit_test(blends_two_neighbours_on_one_phase),
        cmocka_unit_test(blends_in_a_triangle_or_at_the_nearest_point_of_the_hull),
        cmocka_unit_test(triangulates_any_points),
        cmocka_unit_test(weights_each_direct_animation_by_its_own_input),
        cmocka_unit_test(takes_a_timed_node_s_phase_from_its_input),
        cmocka_unit_test(takes_a_slot_from_the_active_set_or_else_the_first),
        cmocka_unit_test(fires_the_events_of_the_heaviest_clip_at_its_speed),
        cmocka_unit_test(damps_each_input_by_each_step_s_own_length),
        cmocka_unit_test(holds_inputs_to_their_types),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
