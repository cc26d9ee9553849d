#include "animation/replay/recorder.h"

#include "animation/replay/snapshot.h"
#include "base/maths.h"
#include "data/documents/document.h"
#include "json/writer.h"

#include <limits.h>
#include <math.h>
#include <string.h>

/** Starts a line of the file with `text`, after a comma where one is needed. */
static void start_line(bl_buffer *out, const char *text) {
    bl_write_raw(out, NULL, "\n", 1);
    bl_buffer_add(out, text);
}

static void write_line(bl_buffer *out, const char *key, const char *text) {
    if (bl_text_is_blank(text))
        return;
    start_line(out, "\"");
    bl_buffer_print(out, "%s\":", key);
    bl_write_quoted(out, text, strlen(text));
}

void bl_recorder_start(bl_recorder *recorder, bl_buffer *out, bl_allocator allocator, const char *graph,
                       const bl_recording_notes *notes, int64_t steps) {
    *recorder = (bl_recorder){out, {.allocator = allocator}, .notes = notes, .seconds = NAN};
    recorder->poses = (bl_pose_digest){&recorder->arena, bl_pose_span_for(steps)};
    bl_buffer_add(out, "{\"type\":\"BacklotRecording\",\"schemaVersion\":\"1.1\"");
    write_line(out, "graph", graph);
    if (notes) {
        write_line(out, "note", notes->note);
        write_line(out, "game", notes->game);
        write_line(out, "instance", notes->instance);
    }
}

static void close_step(bl_recorder *recorder) {
    if (!recorder->is_step_open)
        return;
    if (recorder->repeats > 1)
        bl_write_integer(recorder->out, "count", recorder->repeats);
    bl_write_object_end(recorder->out);
    recorder->is_step_open = false;
}

static void open_step(bl_recorder *recorder) {
    close_step(recorder);
    start_line(recorder->out, "{");
    recorder->is_step_open = true;
    recorder->repeats = 0;
}

static int index_of(bl_recorder *recorder, const bl_document *document) {
    for (int i = 0; i < recorder->graph_count; i++)
        if (recorder->graphs[i] == document)
            return i;
    const bl_document **graphs =
        bl_arena_grow(&recorder->arena, (void *)recorder->graphs, recorder->graph_count, sizeof(const bl_document *));
    if (!graphs)
        return 0;
    recorder->graphs = graphs;
    graphs[recorder->graph_count] = document;
    return recorder->graph_count++;
}

void bl_recorder_add_state(bl_recorder *recorder, const bl_animator *animator, const bl_document *document) {
    bl_buffer *out = recorder->out;
    size_t input_count = (size_t)animator->graph->input_count;
    recorder->is_reloaded = recorder->graph_count > 0;
    int graph = index_of(recorder, document);
    if (recorder->is_reloaded) {
        open_step(recorder);
        bl_write_object(out, "reload");
    } else {
        start_line(out, "\"start\":{");
        recorder->steps = (bl_step_range){animator->updates, animator->updates - 1};
    }
    bl_write_integer(out, "graph", graph);
    bl_snapshot_write(out, "snapshot", animator);
    bl_write_object_end(out);
    if (!recorder->is_reloaded)
        start_line(out, "\"steps\":[");
    recorder->wanted = bl_arena_take(&recorder->arena, input_count, sizeof(double));
    if (recorder->wanted)
        memcpy(recorder->wanted, animator->wanted, input_count * sizeof(double));
    memcpy(recorder->reaches, animator->reaches, (size_t)animator->graph->chain_count * sizeof(bl_reach));
    recorder->set = animator->set;
    out->failed |= recorder->arena.failed;
}

/* The step after a reload writes every value, as a replay against the current graph skips the reload's snapshot. */

static bool input_is_new(const bl_recorder *recorder, const bl_animator *animator, int input) {
    return recorder->is_reloaded || !bl_same_bits(recorder->wanted[input], animator->wanted[input]);
}

static bool reach_is_new(const bl_recorder *recorder, const bl_animator *animator, int chain) {
    return recorder->is_reloaded || !bl_same_reach(&recorder->reaches[chain], &animator->reaches[chain]);
}

static void write_inputs(const bl_recorder *recorder, const bl_animator *animator) {
    bl_write_object(recorder->out, "inputs");
    for (int i = 0; i < animator->graph->input_count; i++) {
        const bl_input *input = &animator->graph->inputs[i];
        if (input_is_new(recorder, animator, i) && input->type >= BL_INPUT_BOOL)
            bl_write_flag(recorder->out, input->name, animator->wanted[i] != 0);
        else if (input_is_new(recorder, animator, i))
            bl_write_exact(recorder->out, input->name, animator->wanted[i]);
    }
    bl_write_object_end(recorder->out);
}

static void write_reaches(const bl_recorder *recorder, const bl_animator *animator) {
    bl_write_object(recorder->out, "ik");
    for (int i = 0; i < animator->graph->chain_count; i++)
        if (reach_is_new(recorder, animator, i))
            bl_write_reach(recorder->out, animator, i);
    bl_write_object_end(recorder->out);
}

static void remember(bl_recorder *recorder, const bl_animator *animator, double seconds) {
    const bl_graph *graph = animator->graph;
    for (int i = 0; i < graph->input_count; i++)
        recorder->wanted[i] = graph->inputs[i].type == BL_INPUT_TRIGGER ? 0 : animator->wanted[i];
    memcpy(recorder->reaches, animator->reaches, (size_t)graph->chain_count * sizeof(bl_reach));
    recorder->seconds = seconds;
    recorder->set = animator->set;
    recorder->forced = animator->forced;
    recorder->is_reloaded = false;
    recorder->repeats++;
}

static void add_step(bl_recorder *recorder, const bl_animator *animator, double seconds) {
    bl_buffer *out = recorder->out;
    if (out->failed)
        return;
    bool has_inputs = false, has_reaches = false, has_seconds = !bl_same_bits(seconds, recorder->seconds);
    bool has_set = recorder->is_reloaded || animator->set != recorder->set;
    bool has_force = animator->forced != recorder->forced || (recorder->is_reloaded && animator->forced);
    for (int i = 0; i < animator->graph->input_count; i++)
        has_inputs |= input_is_new(recorder, animator, i);
    for (int i = 0; i < animator->graph->chain_count; i++)
        has_reaches |= reach_is_new(recorder, animator, i);
    bool is_new = has_inputs || has_reaches || has_seconds || has_set || has_force || recorder->repeats == INT_MAX;
    if (is_new && !recorder->is_reloaded)
        open_step(recorder);
    if (has_seconds)
        bl_write_exact(out, "dt", seconds);
    if (has_inputs)
        write_inputs(recorder, animator);
    if (has_set)
        bl_write_set(out, animator);
    if (has_force)
        bl_write_text(out, "force", animator->forced ? animator->forced->path : "");
    if (has_reaches)
        write_reaches(recorder, animator);
    remember(recorder, animator, seconds);
}

void bl_recorder_take_step(bl_recorder *recorder, bl_animator *animator, double seconds) {
    add_step(recorder, animator, seconds);
    bl_animator_update(animator, seconds);
    recorder->steps.last++;
    if (recorder->graph_count == 1)
        bl_pose_digest_add(&recorder->poses, animator);
}

static void write_travels(bl_buffer *out, const bl_graph *graph) {
    if (!graph->root_motion.source)
        return;
    bl_write_array(out, "travels");
    for (const bl_set *set = graph->sets; set < graph->sets + graph->set_count; set++)
        for (int i = 0; i < set->clip_count; i++)
            bl_write_flag(out, NULL, set->clips[i].travels);
    bl_write_array_end(out);
}

static void write_sub_graphs(bl_buffer *out, const bl_graph *graph) {
    if (!graph->inclusion_count)
        return;
    bl_write_array(out, "subGraphs");
    for (const bl_inclusion *use = graph->inclusions; use < graph->inclusions + graph->inclusion_count; use++) {
        const bl_inclusion *first = graph->inclusions;
        while (!bl_text_equal(first->from, use->from) || !bl_text_equal(first->written, use->written))
            first++;
        if (first != use)
            continue;
        bl_write_object(out, NULL);
        bl_write_text(out, "from", use->from);
        bl_write_text(out, "graph", use->written);
        bl_write_text(out, "path", use->path);
        bl_write_text(out, "text", use->text);
        bl_write_object_end(out);
    }
    bl_write_array_end(out);
}

void bl_recorder_write_graph(bl_buffer *out, const bl_document *document) {
    const bl_graph *graph = bl_graph_in(document);
    start_line(out, "{");
    bl_write_array(out, "lengths");
    for (const bl_set *set = graph->sets; set < graph->sets + graph->set_count; set++)
        for (int i = 0; i < set->clip_count; i++)
            bl_write_number(out, NULL, set->clips[i].length);
    bl_write_array_end(out);
    write_travels(out, graph);
    bl_write_text(out, "text", document->current_text);
    write_sub_graphs(out, graph);
    bl_write_object_end(out);
}

void bl_recorded_weapon_write(bl_buffer *out, const bl_recorded_weapon *held, double step) {
    bl_write_object(out, NULL);
    bl_write_number(out, "step", step);
    bl_write_text(out, "slot", held->slot);
    bl_write_optional_text(out, "weapon", held->weapon);
    bl_write_optional_text(out, "posture", held->posture);
    bl_write_object_end(out);
}

/** Writes what each slot held at the first step, and its last change before each later one. */
static void write_weapons(const bl_recorder *recorder) {
    const bl_recorded_weapon *held = recorder->notes->weapons, *end = held + recorder->notes->weapon_count;
    start_line(recorder->out, "\"weapons\":[");
    for (; held < end && held->step <= (double)recorder->steps.last; held++) {
        double step = fmax(held->step, (double)recorder->steps.first);
        bool is_outdone = !held->weapon && step == (double)recorder->steps.first;
        for (const bl_recorded_weapon *later = held + 1; !is_outdone && later < end && later->step <= step; later++)
            is_outdone = bl_text_equal(later->slot, held->slot);
        if (!is_outdone)
            bl_recorded_weapon_write(recorder->out, held, step);
    }
    bl_write_array_end(recorder->out);
}

void bl_recorder_finish(bl_recorder *recorder) {
    bl_buffer *out = recorder->out;
    close_step(recorder);
    bl_buffer_add(out, "\n]");
    if (recorder->notes && recorder->notes->weapon_count)
        write_weapons(recorder);
    /* A test runs one graph throughout, so the poses of a recording that spans an edit say nothing. */
    if (recorder->graph_count == 1 && recorder->poses.steps)
        bl_pose_digest_write(out, "poses", &recorder->poses, bl_graph_in(recorder->graphs[0]));
    start_line(out, "\"graphs\":[");
    for (int i = 0; i < recorder->graph_count; i++)
        bl_recorder_write_graph(out, recorder->graphs[i]);
    bl_buffer_add(out, "\n]}\n");
    out->failed |= recorder->arena.failed;
    bl_arena_free(&recorder->arena);
}
