#include "sessions.h"

#include "animation/animator/animator.h"

const bl_document *graph_document(const char *root) {
    const char *text = replaced(test_graph, "@", text_of("%s,'ik':[{'name':'arm','bones':['a','b']}]", root));
    const bl_document *document = read_file("graphs/a.graph", quoted(text));
    assert_true(bl_document_is_valid(document));
    return document;
}

const char *control(bl_session *session, const char *json) {
    bl_json text = {.arena = scratch()};
    bl_reader reader = {&text, .strict = true};
    bl_control read;
    assert_true(bl_json_read(&text, quoted(json), strlen(json), 0));
    assert_true(bl_read_object(&reader, text.root, &bl_control_shape, &read));
    assert_string_equal(faults_in(&text), "");
    const char *fault = bl_session_control(session, &read, scratch());
    return fault ? fault : "";
}

bl_step_result take_steps(bl_session *session, int count, double seconds) {
    bl_step_result result = BL_STEP_SKIPPED;
    for (int i = 0; i < count; i++)
        result = bl_session_update(session, seconds);
    return result;
}

const char *recording_of(const bl_session *session, bl_step_range steps) {
    bl_buffer out = {0};
    bl_session_write_recording(session, steps, NULL, &out);
    assert_false(out.failed);
    return take_text(&out);
}

static void add(uint64_t *hash, const void *bytes, size_t size) {
    for (size_t i = 0; i < size; i++)
        *hash = (*hash ^ ((const unsigned char *)bytes)[i]) * 0x100000001b3U;
}

static void add_named(uint64_t *hash, const char *name, double value) {
    add(hash, name, strlen(name) + 1);
    add(hash, &value, sizeof value);
}

uint64_t frame_hash(bl_animator *animator) {
    const bl_frame *frame = bl_animator_frame(animator);
    uint64_t hash = (uint64_t)frame->step;
    add_named(&hash, animator->set->name ? animator->set->name : "", frame->time);
    add(&hash, frame->values, (size_t)frame->input_count * sizeof(double));
    add(&hash, animator->reaches, (size_t)animator->graph->chain_count * sizeof(bl_reach));
    for (const bl_active_node *node = frame->active; node < frame->active + frame->active_count; node++) {
        add_named(&hash, node->path, node->weight);
        add_named(&hash, "", node->phase);
        for (int i = 0; i < node->clip_count; i++)
            add_named(&hash, node->clips[i].slot, node->clips[i].weight);
    }
    for (int i = 0; i < frame->event_count; i++) {
        add_named(&hash, frame->events[i].name, frame->events[i].weight);
        add_named(&hash, frame->events[i].path, frame->events[i].count);
    }
    for (int i = 0; i < frame->curve_count; i++)
        add_named(&hash, frame->curves[i].name, frame->curves[i].value);
    return hash;
}

void take_random_steps(bl_session *session, bl_document *const *graphs, uint64_t seed, int count, uint64_t *hashes) {
    /* Some of these name what a graph lacks, and are refused. */
    static const char *const controls[] = {"{'action':'input','name':'x','value':-0.0}",
                                           "{'action':'input','name':'t','value':true}",
                                           "{'action':'input','name':'a','value':true}",
                                           "{'action':'state','name':'0/1'}",
                                           "{'action':'state','name':'0/0/1'}",
                                           "{'action':'state','clear':true}",
                                           "{'action':'set','name':'slow'}",
                                           "{'action':'timeScale','value':0.3}",
                                           "{'action':'reset'}",
                                           "{'action':'reset'}"};
    bl_animator *animator = bl_session_animator(session);
    for (int i = 0; i < count; i++) {
        if (choose(&seed, 15) == 0)
            control(session, CHOOSE(&seed, controls));
        double seconds = stir(animator, &seed);
        while (graphs && choose(&seed, 25) == 0) {
            assert_true(bl_session_prepare_reload(session, graphs[choose(&seed, 2)]));
            bl_session_finish_reload(session, choose(&seed, 5) != 0);
        }
        assert_int_equal(bl_session_update(session, seconds > 100 ? 3 : seconds), BL_STEP_TAKEN);
        hashes[animator->updates - 1] = frame_hash(animator);
    }
}
