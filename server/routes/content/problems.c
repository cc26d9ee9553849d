/* Every diagnostic in a project. */
#include "project/problem_index.h"
#include "routes/content/content.h"
#include "routes/content/references.h"
#include "json/writer.h"

#include <string.h>

/** A page may start inside a file, so its key is "INDEX:PATH". */
static void list_problems_of(bl_page *page, const bl_indexed_file *file, int64_t skipped) {
    bl_arena scratch = {0};
    bl_json json = {.arena = &scratch};
    page->out->failed |= !bl_json_read(&json, file->diagnostics, strlen(file->diagnostics), 0);
    for (const bl_json_value *item = bl_json_first(json.root); item && !page->next; item = item->next) {
        if (item->index >= skipped &&
            bl_page_admit(page, bl_arena_print(&scratch, "%u:%s", (unsigned)item->index, file->path)))
            bl_write_raw(page->out, NULL, json.text + item->start, item->end - item->start);
    }
    bl_arena_free(&scratch);
}

void bl_list_problems(bl_request *request) {
    bl_project_state at;
    bl_page page;
    int64_t skipped;
    if (!bl_request_state(request, &at) || !bl_page_start(request, &page, false))
        return;
    const char *colon = strchr(page.from, ':'), *first = colon ? colon + 1 : "",
               *prefix = bl_request_query(request, "prefix");
    if (colon)
        page.from = bl_arena_print(&request->arena, "%.*s", (int)(colon - page.from), page.from);
    bl_problem_index *index = bl_page_from_number(&page, 0, &skipped) ? bl_request_problem_index(request, at) : NULL;
    if (!index)
        return;
    bl_indexed_files files = bl_problem_index_problems(index, &request->arena);
    for (int i = 0; i < files.count && !page.next; i++) {
        int order = strcmp(files.items[i]->path, first);
        if (order >= 0 && (!prefix || bl_text_starts_with(files.items[i]->path, prefix)))
            list_problems_of(&page, files.items[i], order == 0 ? skipped : 0);
    }
    bl_page_end(&page);
    bl_write_integer(page.out, "seq", bl_problem_index_seq(index));
    bl_write_object_end(page.out);
    bl_problem_index_close(index);
}
