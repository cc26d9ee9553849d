/* Snapshots and recordings: what is saved replays bit for bit, whatever the text has been through. */
#include "animation/replay/what_if.h"
#include "data/documents/examine.h"
#include "data/library/library.h"
#include "kinds/recordings/suite.h"
#include "support/allocator.h"
#include "support/poses.h"
#include "support/sessions.h"
#include "json/patch.h"

#include <math.h>

enum { GRAPHS = 45, STEPS = 120 };

static const char *saved(const bl_animator *animator) {
    bl_buffer out = {0};
    bl_animator_save(animator, &out);
    return take_text(&out);
}

static bl_restore_result restore(bl_animator *animator, const char *text) {
    return bl_animator_restore(animator, text, strlen(text));
}

TEST(a_snapshot_goes_on_with_the_same_bits) {
    for (uint64_t graph = 0; graph < GRAPHS * 2; graph++) {
        bl_document *document = random_graph(graph, (variety)(graph % VARIETY_COUNT));
        bl_animator *original = bl_animator_create(bl_document_graph(document), &(bl_animator_options){~graph});
        bl_animator *copy = bl_animator_create(bl_document_graph(document), NULL);
        uint64_t seed = graph, same_seed = graph;
        for (int step = 0; step < STEPS; step++) {
            if (step % 20 == 0) {
                assert_int_equal(restore(copy, saved(original)), BL_RESTORED);
                assert_string_equal(saved(copy), saved(original));
            }
            bl_animator_update(original, stir(original, &seed));
            bl_animator_update(copy, stir(copy, &same_seed));
            assert_int_equal(frame_hash(copy), frame_hash(original));
        }
        bl_animator_destroy(original);
        bl_animator_destroy(copy);
        bl_document_destroy(document);
    }
}

TEST(a_snapshot_follows_ids_and_names_into_an_edited_graph) {
    bl_animator *old = start(LAYERS(
        "root", SWITCHING(LOOP("idle", WHEN("not a")) "," LOOP("walk", WHEN("a") ",'id':'w'")) "," LOOP("face", "")));
    set(old, "a", 1);
    run(old, 1, 0.25);
    bl_animator *edited = start(LAYERS("root", LOOP("new", "") "," SWITCHING(LOOP("stroll", WHEN("a") ",'id':'w'"))));
    assert_int_equal(restore(edited, saved(old)), BL_RESTORED);
    assert_runs_to(edited, 1, 0.25, "new@0.25 root/stroll@0.5");
    assert_int_equal(restore(edited, "{"), BL_RESTORE_DAMAGED);
    assert_int_equal(restore(edited, "{}"), BL_RESTORE_DAMAGED);
    assert_int_equal(restore(edited, replaced(saved(old), "\"1.1\"", "\"2.0\"")), BL_RESTORE_TOO_NEW);
    assert_runs_to(edited, 1, 0.25, "new@0.5 root/stroll@0.75");
}

/** `text` with some of its numbers and path parts replaced. */
static const char *damaged(const char *text, uint64_t *seed) {
    static const char *const numbers[] = {"0", "1", "2", "-1", "7", "0.5", "1e308", "-1e308", "1e-320"};
    bl_buffer out = {0};
    for (const char *at = text; *at;) {
        bool is_hit = at > text && bl_is_digit(*at) && strchr(":/", at[-1]) && choose(seed, 8) == 0;
        if (is_hit)
            bl_buffer_add(&out, numbers[choose(seed, at[-1] == '/' ? 3 : BL_COUNT(numbers))]);
        else
            bl_buffer_add_byte(&out, *at);
        at += is_hit ? strspn(at, "0123456789.e+-") : 1;
    }
    return take_text(&out);
}

TEST(a_damaged_or_foreign_snapshot_gives_a_sound_animator_or_none) {
    int restored = 0;
    for (uint64_t graph = 0; graph < GRAPHS * 3; graph++) {
        variety wanted = graph % 3 ? ALWAYS_FADING : EVERY_FIELD;
        bl_document *documents[] = {random_graph(graph, wanted), random_graph(graph + 4, wanted)};
        bl_animator *original = bl_animator_create(bl_document_graph(documents[0]), NULL);
        uint64_t seed = graph;
        for (int step = 0; step < 40; step++)
            bl_animator_update(original, fmin(stir(original, &seed), 0.1));
        for (int attempt = 0; attempt < 4; attempt++) {
            bl_animator *copy = bl_animator_create(bl_document_graph(documents[attempt % 2]), NULL);
            restored += restore(copy, damaged(saved(original), &seed)) == BL_RESTORED;
            for (int step = 0; step < 10; step++) {
                bl_animator_update(copy, stir(copy, &seed));
                const bl_frame *frame = bl_animator_frame(copy);
                assert_true(frame->active_count > 0);
                for (const bl_active_node *node = frame->active; node < frame->active + frame->active_count; node++)
                    assert_true(node->weight > -1e-3 && node->weight < 99 && node->phase >= 0 && node->phase <= 1);
            }
            bl_animator_destroy(copy);
        }
        bl_animator_destroy(original);
        EACH (document, documents)
            bl_document_destroy(*document);
    }
    assert_true(restored > GRAPHS * 4);
}

/** Reads a recording in a project whose graph has this text. The caller destroys it. */
static bl_document *read_beside(const char *recording, const char *path, const char *graph, bl_allocator allocator,
                                bl_file other) {
    bl_file files[] = {{"a.recording", recording, strlen(recording)}, {path, graph, strlen(graph)}, other};
    bl_library *empty = bl_library_create(NULL), *library = bl_library_change(empty, files, BL_COUNT(files));
    bl_source source = bl_library_source(library);
    assert_null(bl_library_document(library, "a.recording"));
    bl_document *document = bl_examine(&source, &(bl_document_options){"a.recording", .allocator = allocator}).document;
    bl_library_destroy(library);
    bl_library_destroy(empty);
    return document;
}

static bl_document *read_among(const char *recording, const char *path, const char *graph, bl_allocator allocator) {
    return read_beside(recording, path, graph, allocator,
                       (bl_file){"sub.graph", sub_graph_text(), strlen(sub_graph_text())});
}

/** Returns how many steps it has. With `fills`, it puts their hashes in `hashes`, and otherwise compares them. */
static int play(const bl_document *document, bool is_current, uint64_t *hashes, bool fills) {
    bl_replayer player = {bl_document_recording(document), is_current};
    int count = 0;
    assert_non_null(player.recording);
    for (; bl_replayer_read(&player); count++) {
        bl_animator_update(player.animator, player.seconds);
        if (fills)
            hashes[player.animator->updates - 1] = frame_hash(player.animator);
        assert_int_equal(frame_hash(player.animator), hashes[player.animator->updates - 1]);
    }
    bl_replayer_free(&player);
    return count;
}

static const char *difference_in(const bl_document *document) {
    bl_what_if question = {bl_document_recording(document), scratch()};
    bl_what_if_run(&question);
    return question.sentence ? question.sentence : "";
}

static const char *accepted(const bl_document *document) {
    bl_buffer text = {0}, out = {0};
    bl_json patch = {.arena = scratch()};
    bl_recording_accept(bl_document_recording(document), &text);
    size_t size = text.size;
    assert_true(bl_json_read(&patch, take_text(&text), size, 0));
    assert_int_equal(bl_patch_apply(&document->json, &patch, BL_JSON_PATCH, NULL, &out), BL_PATCH_APPLIED);
    return take_text(&out);
}

TEST(a_recording_of_any_steps_replays_them_and_can_be_accepted) {
    int differing = 0;
    for (uint64_t seed = 0; seed < GRAPHS; seed++) {
        bl_document *graphs[] = {random_graph(seed, (variety)(seed % VARIETY_COUNT)),
                                 random_graph(seed + 1003, WITH_LAYERS)};
        bl_session *session = bl_session_create(graphs[0], &(bl_session_options){{seed}, 1000});
        uint64_t hashes[STEPS], picks = seed;
        bool reloads = seed / VARIETY_COUNT % 2;
        take_random_steps(session, reloads ? graphs : NULL, seed, STEPS, hashes);
        bl_step_range steps = {choose(&picks, 3) ? choose(&picks, STEPS / 2) : 0,
                               STEPS / 2 + choose(&picks, STEPS / 2)};
        const char *text = recording_of(session, steps), *current = graphs[reloads]->current_text;
        bl_document *recording = read_among(text, "a.graph", current, (bl_allocator){0});
        assert_string_equal(faults_in(&recording->json), "");
        assert_int_equal(play(recording, false, hashes, false), steps.last - steps.first + 1);
        /* With the graph unchanged, a test must pass. Once a change is accepted, it expects just that change. */
        differing += *difference_in(recording) != '\0';
        play(recording, true, hashes, reloads);
        bl_document *after = read_among(accepted(recording), "a.graph", current, (bl_allocator){0});
        assert_int_equal(play(after, false, hashes, false), steps.last - steps.first + 1);
        assert_string_equal(difference_in(after), "");
        bl_document_destroy(after);
        bl_document_destroy(recording);
        bl_session_destroy(session);
        EACH (graph, graphs)
            bl_document_destroy(*graph);
    }
    assert_in_range(differing, GRAPHS / 3, GRAPHS / 2);
}

/** Fades, frozen poses and inertia that are under way at the first step must all be in its snapshot. */
TEST(a_recording_of_a_posed_character_passes_from_any_step) {
    rig_maker maker = {0};
    int hand = add_joint(&maker, "hand", add_joint(&maker, "arm", -1, (bl_local_transform){0}),
                         (bl_local_transform){{0, 1, 0}});
    static const char *const clips[] = {"one", "short", "two"};
    for (int i = 0; i < BL_COUNT(clips); i++) {
        add_second(&maker, i ? hand : 0, BL_PROPERTY_ROTATION, 2, KEYS(ABOUT_X(20 * i), ABOUT_Z(70)));
        end_clip(&maker, clips[i]);
    }
    bl_file rig = finish_rig(&maker, "rig.glb", scratch());
    for (uint64_t seed = 0; seed < GRAPHS; seed++) {
        const char *graph = rigged_graph("", random_root(seed, ALWAYS_FADING));
        bl_session *session = bl_session_create(read_with(&rig, 1, graph), &(bl_session_options){{seed}, 1000});
        uint64_t hashes[STEPS];
        take_random_steps(session, NULL, seed, STEPS, hashes);
        const char *text = recording_of(session, (bl_step_range){(int64_t)seed, STEPS});
        bl_document *recording = read_beside(text, "a.graph", quoted(graph), (bl_allocator){0}, rig);
        assert_non_null(bl_document_recording(recording)->poses.digests->first);
        assert_string_equal(difference_in(recording), "");
        bl_document_destroy(recording);
        bl_session_destroy(session);
    }
}

#define IDLE LOOP("idle", WAYS("{'to':'run','condition':'x > 2'},{'to':'lost','condition':'b'}"))
#define RUN LOOP("run", ",'id':'r'" EVENT("foot", 0.5) WAYS("{'to':'idle','condition':'x < 1'}"))
#define RUNNER MACHINE("root", ",'blendLength':0.2", IDLE "," RUN "," LOOP("lost", ""))

/** Twenty steps of 0.1 s, in which x is a quarter of the step: 2.25 in step 9. */
static const char *runner_recording(void) {
    bl_session *session = bl_session_create(graph_document(RUNNER), NULL);
    for (int step = 0; step < 20; step++) {
        set(bl_session_animator(session), "x", step / 4.0);
        bl_session_update(session, 0.1);
    }
    const char *text = recording_of(session, BL_ALL_STEPS);
    bl_session_destroy(session);
    return text;
}

TEST(what_if_names_the_first_frame_that_differs) {
    static const char *const cases[][3] = {
        {"x > 2", "x > 2.1", ""},
        {"x > 2", "x > 3", "Step 9 differs, at 1 s: `root/run` was active, and now is not."},
        {"x > 2", "x > 1", "Step 5 differs, at 0.6 s: `root/run` is active, and was not."},
        {"'blendLength':0.2", "'blendLength':0.4",
         "Step 10 differs, at 1.1 s: the weight of `root/idle` is 0.75, and was 0.5."},
        {"'time':0.5", "'time':0.7", "Step 14 differs, at 1.5 s: `root/run` fired `foot`, and now does not."},
        {"'id':'r'", "'timeMultiplier':2", "Step 10 differs, at 1.1 s: the phase of `root/run` is 0.2, and was 0.1."},
        {"'run','type':'simple','animations':[{'slot':'one'}]",
         "'run','type':'simple','timeMultiplier':2,'animations':[{'slot':'two'}]",
         "Step 10 differs, at 1.1 s: the weight in the mix of `one` is 0, and was 0.5."},
    };
    const char *text = runner_recording();
    EACH (row, cases) {
        const char *graph = graph_document(replaced(RUNNER, (*row)[0], (*row)[1]))->current_text;
        bl_document *recording = read_among(text, "graphs/a.graph", graph, (bl_allocator){0});
        assert_string_equal(difference_in(recording), (*row)[2]);
        bl_document_destroy(recording);
    }
    const char *renamed = graph_document(replaced(replaced(RUNNER, "'run'", "'jog'"), "'run'", "'jog'"))->current_text;
    bl_document *recording = read_among(text, "graphs/a.graph", renamed, (bl_allocator){0});
    assert_string_equal(difference_in(recording), "");
    bl_document_destroy(recording);
}

TEST(reports_each_fault_of_a_recording) {
    static const char *const cases[][3] = {
        {"\"1.1\"", "\"2.0\"", "error schema-version /schemaVersion"},
        {"\"graph\":0", "\"graph\":1", "error out-of-range /start/graph"},
        {"\"dt\":0.1", "\"count\":2", "error missing /steps/0"},
        {"\"x\":0.25", "\"x\":\"fast\"", "error wrong-type /steps/1/inputs/x"},
        {"\"inputs\":{\"x\":0.25}", "\"reload\":{}", "error missing /steps/1/reload"},
        {"\"random\":\"0\"", "\"random\":\"zz\"", "error wrong-type /start/snapshot/random"},
        {"\"lengths\":[", "\"lengths\":[0,", "error wrong-type /graphs/0/lengths"},
        {"x > 2", "x >", "error bad-graph /graphs/0/text"},
        {"graphs/a.graph", "", "warning no-graph /graph"},
    };
    const char *text = runner_recording();
    EACH (row, cases)
        assert_string_equal(faults_in(&read_file("a.recording", replaced(text, (*row)[0], (*row)[1]))->json),
                            (*row)[2]);
    const bl_document *endless =
        read_file("a.recording", replaced(text, "\"dt\":0.1", "\"dt\":0.1,\"count\":2000000000"));
    assert_contains(ask(endless, "frames", "{}", NULL, NULL).text, "max-simulation");
}

static bool test_once(bl_allocator allocator, const void *context) {
    const char *const *texts = context;
    bl_document *document = read_among(texts[0], "graphs/a.graph", texts[1], allocator);
    if (!document)
        return false;
    bl_arena arena = {.allocator = allocator};
    bl_buffer out = {.allocator = allocator};
    bl_suite suite = {&arena, {.simulation = 1000}};
    bl_test_result result = bl_suite_run(&suite, "a.recording", document);
    bl_suite_write(&suite, &out);
    assert_true(out.failed || result.outcome == BL_TEST_FAILED);
    bl_recording_accept(bl_document_recording(document), &out);
    bool is_done = !out.failed;
    bl_suite_free(&suite);
    bl_buffer_free(&out);
    bl_arena_free(&arena);
    bl_document_destroy(document);
    return is_done;
}

static bool save_and_restore(bl_allocator allocator, const void *graph) {
    bl_animator *animator = bl_animator_create(graph, &(bl_animator_options){.allocator = allocator});
    bl_buffer out = {.allocator = allocator};
    if (!animator)
        return false;
    bl_animator_update(animator, 0.5);
    bl_animator_save(animator, &out);
    bl_restore_result result = out.failed ? BL_RESTORE_NO_MEMORY : bl_animator_restore(animator, out.bytes, out.size);
    assert_true(result == BL_RESTORED || result == BL_RESTORE_NO_MEMORY);
    assert_near(animator->time, 0.5, 0);
    bl_buffer_free(&out);
    bl_animator_destroy(animator);
    return result == BL_RESTORED;
}

TEST(survives_each_failed_allocation) {
    fail_each_allocation(test_once, (const char *[]){runner_recording(),
                                                     graph_document(replaced(RUNNER, "x > 2", "x > 3"))->current_text});
    fail_each_allocation(save_and_restore, graph_of(RUNNER));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_snapshot_goes_on_with_the_same_bits),
        cmocka_unit_test(a_snapshot_follows_ids_and_names_into_an_edited_graph),
        cmocka_unit_test(a_damaged_or_foreign_snapshot_gives_a_sound_animator_or_none),
        cmocka_unit_test(a_recording_of_any_steps_replays_them_and_can_be_accepted),
        cmocka_unit_test(a_recording_of_a_posed_character_passes_from_any_step),
        cmocka_unit_test(what_if_names_the_first_frame_that_differs),
        cmocka_unit_test(reports_each_fault_of_a_recording),
        cmocka_unit_test(survives_each_failed_allocation),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
