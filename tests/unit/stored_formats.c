/*
 * What a release wrote must read the same in every later one. The files in tests/stored are never edited: a new version
 * of a format adds its own.
 */
#include "animation/replay/player.h"
#include "kinds/recordings/recordings.h"
#include "support/graphs.h"
#include "support/projects.h"
#include "wire/frame.h"
#include "json/writer.h"

#include <stdio.h>

enum { LARGEST_SAMPLE = 64 << 10, STREAM = 300, FRAME_STEP = 10 };

static bl_file stored(const char *name) {
    char *bytes = bl_arena_take(scratch(), 1, LARGEST_SAMPLE);
    FILE *file = fopen(text_of("tests/stored/%s", name), "rb");
    assert_non_null(file);
    size_t size = fread(bytes, 1, LARGEST_SAMPLE - 1, file);
    assert_int_equal(fclose(file), 0);
    return (bl_file){name, bytes, size};
}

static const char *stored_text(const char *name) {
    return stored(name).bytes;
}

static const bl_json_value *parsed(const char *text) {
    bl_json json = {.arena = scratch()};
    assert_true(bl_json_read(&json, text, strlen(text), 0));
    return json.root;
}

/** An object may have gained members since it was stored. */
static void assert_says(const bl_json_value *actual, const bl_json_value *expected, double tolerance) {
    bool is_same = actual && actual->type == expected->type;
    if (is_same && expected->type == BL_JSON_NUMBER)
        is_same = actual->number - expected->number <= tolerance && expected->number - actual->number <= tolerance;
    else if (is_same && expected->type == BL_JSON_STRING)
        is_same = strcmp(actual->text, expected->text) == 0;
    else if (is_same && expected->type == BL_JSON_ARRAY)
        is_same = bl_json_count(actual) == bl_json_count(expected);
    if (!is_same)
        fail_msg("%s is not as it was stored", bl_json_pointer(scratch(), expected));
    const bl_json_value *next = bl_json_first(actual);
    BL_JSON_EACH (item, expected) {
        assert_says(item->key ? bl_json_member(actual, item->key) : next, item, tolerance);
        next = next ? next->next : NULL;
    }
}

static const bl_document *stored_recording(void) {
    const bl_document *document = read_file("a.recording", stored_text("1.0.recording"));
    assert_string_equal(faults_in(&document->json), "");
    return document;
}

TEST(a_recording_gives_the_same_frames_bit_for_bit) {
    assert_says(ask_with(stored_recording(), "frames", "").json, parsed(stored_text("1.0.recording.frames")), 0);
}

static void assert_restores(const bl_document *document, const bl_recorded_state *state) {
    bl_animator *animator = start_graph(bl_document_recording(document)->graphs[state->graph].logic, NULL);
    assert_int_equal(bl_animator_restore(animator, document->json.text + state->snapshot.source->start,
                                         state->snapshot.source->end - state->snapshot.source->start),
                     BL_RESTORED);
    bl_buffer out = {0};
    bl_animator_save(animator, &out);
    assert_says(parsed(replaced(take_text(&out), "\"1.1\"", "\"1.0\"")), state->snapshot.source, 0);
}

TEST(its_snapshots_restore_whole) {
    const bl_document *document = stored_recording();
    assert_restores(document, &bl_document_recording(document)->start);
    assert_restores(document, bl_document_recording(document)->steps[2].reload);
}

TEST(a_newer_recording_or_graph_is_refused_for_its_version_alone) {
    static const char *const cases[][2] = {{"recordings", "{'start':7,'steps':'packed','schemaVersion':'2.0'}"},
                                           {"graphs", "{'root':{'type':'motionMatch'},'schemaVersion':'2.0'}"}};
    EACH (row, cases) {
        const bl_document *document = read_as((*row)[0], (*row)[1]);
        assert_string_equal(faults_in(&document->json), "error schema-version /schemaVersion");
        assert_contains(messages_in(&document->json), "Upgrade Backlot");
    }
}

static bl_packed_frame unpacked(const char *layout_text, const void *bytes, size_t size) {
    bl_json json = {.arena = scratch()};
    bl_layout *layout = bl_arena_take(scratch(), 1, sizeof *layout);
    bl_packed_frame frame;
    assert_true(bl_json_read(&json, layout_text, strlen(layout_text), 0));
    assert_true(bl_read_object(&(bl_reader){.json = &json}, json.root, &bl_layout_shape, layout));
    assert_string_equal(faults_in(&json), "");
    assert_null(bl_frame_open(&frame, bytes, size));
    assert_null(bl_frame_unpack(&frame, layout, scratch()));
    return frame;
}

/** Its bytes were put together from the manual's table, by other code than ours. */
static bl_packed_frame stored_frame(void) {
    bl_file file = stored("1.frame");
    return unpacked(stored_text("1.layout"), file.bytes, file.size);
}

TEST(a_binary_frame_says_the_same) {
    bl_packed_frame frame = stored_frame();
    bl_buffer out = {0};
    bl_write_object(&out, NULL);
    bl_frame_spell(&out, &frame, true);
    bl_write_object_end(&out);
    assert_int_equal(frame.stream, STREAM);
    assert_says(parsed(take_text(&out)), parsed(stored_text("1.frame.spelled")), 1e-6);
}

TEST(a_game_packs_the_same_bytes) {
    bl_packed_frame frame = stored_frame();
    bl_replayer player = {bl_document_recording(stored_recording())};
    bl_buffer expected = {0}, actual = {0};
    assert_true(bl_replayer_seek(&player, FRAME_STEP));
    bl_animator_update(player.animator, player.seconds);
    bl_frame_pack(&actual, player.animator, STREAM, BL_FRAME_IS_PAST);
    bl_frame_repack(&expected, &frame, STREAM, false);
    assert_int_equal(actual.size, expected.size);
    assert_memory_equal(actual.bytes, expected.bytes, expected.size);
    bl_buffer_free(&actual);
    bl_buffer_free(&expected);
    bl_replayer_free(&player);
}

TEST(a_newer_binary_frame_is_refused_for_its_format) {
    bl_packed_frame frame;
    assert_contains(bl_frame_open(&frame, "\2\1\0", 3), "Upgrade Backlot");
    assert_contains(bl_frame_open(&frame, "{}", 2), "Send JSON as a text message");
}

TEST(a_frame_fits_its_layout_in_a_set_with_no_name) {
    static const char *const cases[][2] = {{"{},{'name':'slow'}", "slow"}, {"{'name':'usual'},{}", "1"}};
    EACH (row, cases) {
        const bl_graph *graph =
            bl_document_graph(read_as("graphs", text_of("{'sets':[%s],'root':{'type':'empty'}}", (*row)[0])));
        bl_animator *animator = start_graph(graph, &(bl_animator_options){.set = 1});
        bl_buffer layout = {0}, bytes = {0};
        bl_write_object(&layout, NULL);
        bl_layout_write(&layout, graph);
        bl_write_object_end(&layout);
        bl_animator_update(animator, 0.1);
        bl_frame_pack(&bytes, animator, STREAM, 0);
        assert_string_equal(unpacked(take_text(&layout), bytes.bytes, bytes.size).set, (*row)[1]);
        bl_buffer_free(&bytes);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_recording_gives_the_same_frames_bit_for_bit),
        cmocka_unit_test(its_snapshots_restore_whole),
        cmocka_unit_test(a_newer_recording_or_graph_is_refused_for_its_version_alone),
        cmocka_unit_test(a_binary_frame_says_the_same),
        cmocka_unit_test(a_game_packs_the_same_bytes),
        cmocka_unit_test(a_newer_binary_frame_is_refused_for_its_format),
        cmocka_unit_test(a_frame_fits_its_layout_in_a_set_with_no_name),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
