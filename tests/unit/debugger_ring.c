/* A session's history: how much it holds, and that any part of it replays bit for bit. */
#include "animation/animator/animator.h"
#include "support/allocator.h"
#include "support/sessions.h"

#include <backlot/library.h>
#include <backlot/snapshot.h>

enum { GRAPHS = 120, STEPS = 300 };

#define IDLE_OR_RUN SWITCHING(LOOP("idle", WHEN("x <= 2")) "," LOOP("run", WHEN("x > 2")))

typedef struct expectation {
    const uint64_t *hashes;
    int64_t next;
} expectation;

static bool expect_frame(void *context, bl_animator *animator) {
    expectation *expected = context;
    assert_int_equal(animator->updates - 1, expected->next);
    assert_int_equal(frame_hash(animator), expected->hashes[expected->next++]);
    return true;
}

static void assert_replays(const bl_session *session, bl_step_range steps, const uint64_t *hashes) {
    bl_step_range held = bl_session_history(session);
    expectation expected = {hashes, steps.first > held.first ? steps.first : held.first};
    assert_true(bl_session_replay(session, steps, expect_frame, &expected));
    assert_int_equal(expected.next - 1, steps.last < held.last ? steps.last : held.last);
}

TEST(replays_from_any_point_through_controls_and_reloads) {
    for (uint64_t seed = 0; seed < GRAPHS; seed++) {
        bl_document *graphs[] = {random_graph(seed, (variety)(seed % VARIETY_COUNT)),
                                 random_graph(seed + 1003, WITH_LAYERS)};
        bl_session *session = bl_session_create(graphs[0], &(bl_session_options){{seed}, seed % 2 ? 2 : 100});
        uint64_t hashes[STEPS], picks = seed;
        for (int part = 0; part < 3; part++) {
            take_random_steps(session, graphs, seed * 3 + (uint64_t)part, STEPS / 3, hashes);
            bl_step_range held = bl_session_history(session);
            assert_int_equal(held.last, (part + 1) * STEPS / 3 - 1);
            assert_replays(session, BL_ALL_STEPS, hashes);
            int64_t first = held.first + choose(&picks, (int)(held.last - held.first + 1));
            assert_replays(session, (bl_step_range){first, first + choose(&picks, 20)}, hashes);
        }
        bl_session_destroy(session);
        EACH (graph, graphs)
            bl_document_destroy(*graph);
    }
}

TEST(changes_no_bit_of_what_the_game_sees) {
    for (uint64_t seed = 0; seed < GRAPHS / 2; seed++) {
        bl_document *graph = random_graph(seed, WITH_LAYERS);
        bl_session *session = bl_session_create(graph, &(bl_session_options){{seed}});
        bl_animator *alone = bl_animator_create(bl_document_graph(graph), &(bl_animator_options){seed});
        uint64_t inputs = seed, same_inputs = seed;
        assert_control(session, "{'action':'breakWhen','name':'n > 1 and n < 1'}");
        for (int step = 0; step < STEPS / 2; step++) {
            bl_animator_update(alone, stir(alone, &inputs));
            bl_session_update(session, stir(bl_session_animator(session), &same_inputs));
            assert_int_equal(frame_hash(bl_session_animator(session)), frame_hash(alone));
        }
        bl_animator_destroy(alone);
        bl_session_destroy(session);
        bl_document_destroy(graph);
    }
}

/** Runs for a minute with both floats and an IK target changing in each step. Returns the seconds that are held. */
static double seconds_held(double history, int rate, bool is_narrow) {
    static uint64_t hashes[60 * 1000];
    allocations counts = {0};
    bl_session *session = bl_session_create(graph_document(IDLE_OR_RUN),
                                            &(bl_session_options){{.allocator = counting_allocator(&counts)}, history});
    bl_animator *animator = bl_session_animator(session);
    assert_non_null(bl_animator_frame(animator));
    int made = counts.made;
    for (int step = 0; step < 60 * rate; step++) {
        double value = is_narrow ? (float)(step % 400) / 99 : (step % 400) / 99.0;
        set(animator, "x", value);
        set(animator, "y", -value);
        bl_animator_reach(animator, 0, (float[]){(float)value, 1, 2}, 0.5F);
        bl_session_update(session, 1.0 / rate);
        hashes[step] = frame_hash(animator);
    }
    assert_int_equal(counts.made, made);
    bl_step_range held = bl_session_history(session);
    if (held.last >= held.first)
        assert_replays(session, BL_ALL_STEPS, hashes);
    bl_session_destroy(session);
    assert_int_equal(counts.live, 0);
    return (double)(held.last - held.first + 1) / rate;
}

TEST(holds_its_seconds_without_allocating) {
    assert_near(seconds_held(0, 30, false), 10.7, 0.7);
    assert_near(seconds_held(0, 60, false), 10.7, 0.7);
    assert_near(seconds_held(0, 120, true), 10.7, 0.7);
    assert_near(seconds_held(2, 60, true), 2.15, 0.15);
    assert_near(seconds_held(-1, 60, true), 0, 0);
    /* Far above the rate that it is made for, it holds fewer seconds, and those still replay. */
    assert_near(seconds_held(0, 1000, false), 1.5, 0.7);
}

TEST(replays_hundreds_of_inputs) {
    const char *inputs = "{'name':'i0'}";
    for (int i = 1; i < 300; i++)
        inputs = text_of("%s,{'name':'i%d'}", inputs, i);
    bl_session *session = bl_session_create(graph_document(IDLE_OR_RUN), NULL);
    uint64_t hashes[100], seed = 1;
    take_random_steps(session, NULL, 1, 10, hashes);
    assert_true(bl_session_prepare_reload(
        session, read_as("graphs", text_of("{'inputs':[%s],'root':{'type':'empty'}}", inputs))));
    bl_session_finish_reload(session, true);
    for (int step = 10; step < BL_COUNT(hashes); step++) {
        for (int changes = 0; changes < 50; changes++)
            bl_animator_set_at(bl_session_animator(session), choose(&seed, 300), choose(&seed, 9) / 6.0);
        bl_session_update(session, 0.05);
        hashes[step] = frame_hash(bl_session_animator(session));
    }
    assert_int_equal(bl_session_history(session).first, 0);
    assert_replays(session, BL_ALL_STEPS, hashes);
    bl_session_destroy(session);
}

TEST(outlives_the_library_of_its_graphs) {
    const char *text = graph_document(IDLE_OR_RUN)->current_text;
    bl_library *empty = bl_library_create(NULL);
    bl_library *library = bl_library_change(empty, &(bl_file){"a.graph", text, strlen(text)}, 1);
    bl_session *session = bl_session_create(bl_library_document(library, "a.graph"), NULL);
    bl_library_destroy(library);
    bl_library_destroy(empty);
    uint64_t hashes[20];
    take_random_steps(session, NULL, 1, 10, hashes);
    assert_true(bl_session_prepare_reload(session, graph_document(LOOP("other", ""))));
    bl_session_finish_reload(session, true);
    take_random_steps(session, NULL, 2, 10, hashes);
    assert_replays(session, BL_ALL_STEPS, hashes);
    bl_session_destroy(session);
}

TEST(leaves_out_a_step_whose_restored_state_is_larger_than_the_ring) {
    bl_session *session = bl_session_create(graph_document(IDLE_OR_RUN), &(bl_session_options){.history = 0.1});
    bl_animator *animator = bl_session_animator(session);
    const char *exit = text_of("{'name':'%s','path':'root/gone'}", repeated("e", 200));
    const char *saved =
        quoted(text_of("{'type':'BacklotSnapshot','step':5,'owed':[%s%s]}", repeated(text_of("%s,", exit), 199), exit));
    uint64_t hashes[20];
    take_steps(session, 3, 0.01);
    assert_int_equal(bl_animator_restore(animator, saved, strlen(saved)), BL_RESTORED);
    take_steps(session, 1, 0.01);
    assert_int_equal(animator->event_count, 200);
    assert_true(bl_session_history(session).last < bl_session_history(session).first);
    for (int step = 6; step < 9; step++) {
        take_steps(session, 1, 0.01);
        hashes[step] = frame_hash(animator);
    }
    assert_int_equal(bl_session_history(session).first, 6);
    assert_replays(session, BL_ALL_STEPS, hashes);
    bl_session_destroy(session);
}

TEST(starts_afresh_when_the_owner_restores_a_snapshot) {
    bl_session *session = bl_session_create(graph_document(IDLE_OR_RUN), NULL);
    bl_buffer saved = {0};
    uint64_t hashes[20];
    take_random_steps(session, NULL, 1, 5, hashes);
    bl_animator_save(bl_session_animator(session), &saved);
    take_random_steps(session, NULL, 2, 10, hashes);
    assert_int_equal(bl_animator_restore(bl_session_animator(session), saved.bytes, saved.size), BL_RESTORED);
    take_random_steps(session, NULL, 3, 3, hashes);
    assert_int_equal(bl_session_history(session).first, 5);
    assert_replays(session, (bl_step_range){5, 7}, hashes);
    bl_buffer_free(&saved);
    bl_session_destroy(session);
}

static bool see_frame(void *is_seen, bl_animator *animator) {
    return (*(bool *)is_seen &= bl_animator_frame(animator) != NULL);
}

static bool debug_once(bl_allocator allocator, const void *context) {
    const bl_document *const *graphs = context;
    bl_session *session = bl_session_create(graphs[0], &(bl_session_options){{.allocator = allocator}});
    if (!session)
        return false;
    bl_arena arena = {.allocator = allocator};
    bl_buffer out = {.allocator = allocator};
    take_steps(session, 3, 0.1);
    bool is_done = !bl_session_control(session, &(bl_control){NULL, BL_CONTROL_BREAK_WHEN, "x > 1"}, &arena) &&
                   !bl_session_control(session, &(bl_control){NULL, BL_CONTROL_STATE, "root/run"}, &arena);
    take_steps(session, 3, 0.1);
    is_done &= bl_session_prepare_reload(session, graphs[1]);
    bl_session_finish_reload(session, true);
    assert_int_equal(take_steps(session, 3, 0.1), BL_STEP_TAKEN);
    is_done = bl_session_replay(session, BL_ALL_STEPS, see_frame, &is_done) && is_done;
    bl_session_write_recording(session, BL_ALL_STEPS, NULL, &out);
    is_done &= !bl_session_why_not(session, 1, "root/run", &out, &arena) && !out.failed;
    bl_buffer_free(&out);
    bl_arena_free(&arena);
    bl_session_destroy(session);
    return is_done;
}

TEST(survives_each_failed_allocation) {
    const bl_document *graphs[] = {
        graph_document(SWITCHING(LOOP("idle", WHEN("x <= 2")) "," LOOP("run", WHEN("x > 2") IN_OUT("run")))),
        graph_document(LAYERS("root", LOOP("a", "") "," LOOP("b", "") "," LOOP("c", "") "," LOOP("d", "")))};
    fail_each_allocation(debug_once, graphs);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(replays_from_any_point_through_controls_and_reloads),
        cmocka_unit_test(changes_no_bit_of_what_the_game_sees),
        cmocka_unit_test(holds_its_seconds_without_allocating),
        cmocka_unit_test(replays_hundreds_of_inputs),
        cmocka_unit_test(outlives_the_library_of_its_graphs),
        cmocka_unit_test(leaves_out_a_step_whose_restored_state_is_larger_than_the_ring),
        cmocka_unit_test(starts_afresh_when_the_owner_restores_a_snapshot),
        cmocka_unit_test(survives_each_failed_allocation),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
