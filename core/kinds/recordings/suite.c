#include "kinds/recordings/suite.h"

#include "animation/replay/what_if.h"
#include "data/documents/document.h"
#include "json/writer.h"

#include <string.h>

static const char *const outcome_names[] = {"passed", "failed", "error"};

bl_coverage *bl_suite_coverage(bl_suite *suite, const bl_document *graph) {
    for (int i = 0; i < suite->graph_count; i++)
        if (strcmp(suite->graphs[i]->graph->path, graph->path) == 0)
            return suite->graphs[i];
    bl_coverage **graphs =
        bl_arena_grow(suite->arena, (void *)suite->graphs, suite->graph_count, sizeof(bl_coverage *));
    bl_coverage *coverage = bl_arena_take(suite->arena, 1, sizeof *coverage);
    if (!graphs || !coverage)
        return NULL;
    *coverage = (bl_coverage){bl_document_hold(graph), suite->arena};
    suite->graphs = graphs;
    return graphs[suite->graph_count++] = coverage;
}

/** NULL when it can be run. */
static const char *obstacle(const bl_suite *suite, const bl_document *document) {
    const bl_diagnostic *error = document ? bl_diagnostics_first(&document->json, BL_ERROR) : NULL;
    const bl_recording *recording = bl_document_recording(document);
    if (error)
        return bl_arena_print(suite->arena, "It has an error at line %d: %s", error->line, error->message);
    if (!recording)
        return "It can't be read, or is larger than the document limit (max-document).";
    if (!recording->current)
        return bl_arena_print(suite->arena, "%s", recording->no_current);
    return bl_recording_over_limit(recording, &suite->limits, suite->arena);
}

static bl_test_result replay(bl_suite *suite, const bl_recording *recording) {
    bl_arena scratch = {.allocator = suite->arena->allocator};
    bl_what_if question = {recording, &scratch, suite->cancel, bl_suite_coverage(suite, recording->current),
                           &suite->results};
    bl_write_text(&suite->results, "graph", recording->current->path);
    bl_write_integer(&suite->results, "first", recording->range.first);
    bl_write_integer(&suite->results, "last", recording->range.last);
    bl_what_if_run(&question);
    bl_test_result result = {BL_TEST_PASSED};
    if (question.sentence)
        result = (bl_test_result){BL_TEST_FAILED, bl_arena_print(suite->arena, "%s", question.sentence)};
    suite->is_cancelled |= question.is_cancelled;
    suite->arena->failed |= scratch.failed;
    bl_arena_free(&scratch);
    return result;
}

bl_test_result bl_suite_run(bl_suite *suite, const char *path, const bl_document *document) {
    const bl_recording *recording = bl_document_recording(document);
    bl_buffer *out = &suite->results;
    bl_test_result result = {BL_TEST_ERROR, obstacle(suite, document)};
    out->allocator = suite->arena->allocator;
    bl_write_object(out, NULL);
    bl_write_text(out, "path", path);
    bl_write_optional_text(out, "note", recording ? recording->notes.note : NULL);
    if (recording && !result.sentence)
        result = replay(suite, recording);
    bl_write_text(out, "outcome", outcome_names[result.outcome]);
    bl_write_optional_text(out, "sentence", result.sentence);
    bl_write_object_end(out);
    suite->failed_count += result.outcome != BL_TEST_PASSED;
    suite->arena->failed |= out->failed;
    return result;
}

void bl_suite_write(const bl_suite *suite, bl_buffer *out) {
    bl_write_object(out, NULL);
    bl_write_flag(out, "passed", suite->failed_count == 0);
    bl_write_array(out, "results");
    bl_write_raw(out, NULL, suite->results.bytes, suite->results.size);
    bl_write_array_end(out);
    bl_write_array(out, "coverage");
    for (int i = 0; i < suite->graph_count; i++)
        bl_coverage_write(suite->graphs[i], out);
    bl_write_array_end(out);
    bl_write_object_end(out);
    out->failed |= suite->arena->failed;
}

void bl_suite_free(bl_suite *suite) {
    for (int i = 0; i < suite->graph_count; i++)
        bl_document_destroy((bl_document *)suite->graphs[i]->graph);
    bl_buffer_free(&suite->results);
    suite->graph_count = 0;
}
