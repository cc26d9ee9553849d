/* Running many recordings: all of a project's, or those of one graph. */
#include "project/tests.h"
#include "kinds/kinds.h"
#include "routes/content/content.h"
#include "routes/content/documents.h"

static bool run(bl_request *request, bl_project_state at, bl_test_choice choice, bl_suite *suite) {
    bl_view view;
    choice.with_captures = bl_request_asks_for(request, "captures");
    bl_view_start(&view, &request->server->projects, bl_request_db(request), at, &request->arena);
    *suite = bl_view_test(&view, &request->server->projects, &choice);
    return bl_request_end_read(request) &&
           (!suite->is_cancelled || bl_reply_problem(request, 503, "stopping", "The server is stopping."));
}

void bl_get_tests(bl_request *request) {
    bl_test_choice choice = {bl_request_query(request, "prefix"), bl_request_query(request, "graph")};
    bl_suite suite = {0};
    bl_project_state at;
    if (bl_request_state(request, &at) && run(request, at, choice, &suite))
        bl_suite_write(&suite, bl_reply_json(request, 200));
    bl_suite_free(&suite);
}

void bl_get_graph_coverage(bl_request *request) {
    bl_suite suite = {0};
    bl_project_state at;
    bl_stored_file file;
    request->kind = &bl_graphs_kind;
    if (!bl_request_state(request, &at) || !bl_request_find_document(request, at, &file))
        return;
    bl_view view;
    bl_view_start(&view, &request->server->projects, bl_request_db(request), at, &request->arena);
    bl_document *graph = bl_view_read(&view, file.path, request->kind);
    if (graph && !bl_document_is_valid(graph)) {
        bl_reply_diagnostics(request, 409, "invalid-document", &graph->json);
    } else if (graph && run(request, at, (bl_test_choice){.graph = file.path}, &suite)) {
        const bl_coverage *coverage = bl_suite_coverage(&suite, graph);
        if (coverage)
            bl_coverage_write(coverage, bl_reply_json(request, 200));
    }
    bl_suite_free(&suite);
    bl_document_destroy(graph);
}
