/* Lists of a project's files and of their problems. */
#include "base/number.h"
#include "http/handlers.h"
#include "json/writer.h"

#include <string.h>

static bool list_file(void *context, const bl_stored_file *file) {
    bl_page *page = context;
    if (!bl_page_admit(page, file->path))
        return false;
    bl_buffer *out = page->out;
    bl_write_object(out, NULL);
    bl_write_text(out, "path", file->path);
    bl_write_integer(out, "revision", file->revision);
    bl_write_text(out, "sha256", file->content.digest.hex);
    bl_write_integer(out, "size", (int64_t)file->content.size);
    bl_write_text(out, "kind", file->kind);
    bl_write_optional_text(out, "name", file->name);
    bl_write_optional_text(out, "summary", file->summary);
    bl_write_object_end(out);
    return !out->failed;
}

static void list(bl_request *request, bl_file_filter filter, bool is_whole) {
    bl_moment at;
    bl_page page;
    if (!bl_request_moment(request, &at) || !bl_page_start(request, &page, is_whole))
        return;
    filter.from = page.from;
    bl_db_list_files(bl_request_db(request), at, &filter, list_file, &page);
    bl_page_end(&page);
    bl_write_integer(page.out, "seq", at.seq);
    bl_write_text(page.out, "epoch", bl_store_epoch(request->server->store));
    bl_write_object_end(page.out);
}

void bl_list_files(bl_request *request) {
    const char *search = bl_request_query(request, "q");
    list(request,
         (bl_file_filter){.prefix = bl_request_query(request, "prefix"),
                          .kind = bl_kind_name(request->kind),
                          .search = search ? bl_text_folded(&request->arena, search) : NULL},
         false);
}

void bl_get_manifest(bl_request *request) {
    list(request, (bl_file_filter){0}, true);
}

/** A page of problems may start inside a file, so its key is "INDEX:PATH". */
typedef struct problem_page {
    bl_page page;
    const char *first_path;
    int64_t skipped;
} problem_page;

static bool list_problems_of(void *context, const bl_stored_file *file) {
    problem_page *problems = context;
    bl_page *page = &problems->page;
    bl_arena scratch = {0};
    bl_json json = {.arena = &scratch};
    page->out->failed |= !bl_json_read(&json, file->diagnostics, strlen(file->diagnostics), 0);
    int64_t skipped = strcmp(file->path, problems->first_path) == 0 ? problems->skipped : 0;
    for (const cJSON *item = bl_json_first(json.root); item && !page->next; item = item->next) {
        const bl_json_place *place = bl_json_place_of(item);
        if (place->index >= skipped &&
            bl_page_admit(page, bl_arena_print(&scratch, "%u:%s", (unsigned)place->index, file->path)))
            bl_write_raw(page->out, NULL, json.text + place->start, place->end - place->start);
    }
    bl_arena_free(&scratch);
    return !page->next && !page->out->failed;
}

void bl_list_problems(bl_request *request) {
    bl_moment at;
    problem_page problems = {.first_path = ""};
    bl_page *page = &problems.page;
    if (!bl_request_moment(request, &at) || !bl_page_start(request, page, false))
        return;
    const char *colon = strchr(page->from, ':');
    if (colon) {
        problems.first_path = colon + 1;
        page->from = bl_arena_print(&request->arena, "%.*s", (int)(colon - page->from), page->from);
    }
    if (!bl_page_from_number(page, 0, &problems.skipped))
        return;
    bl_file_filter filter = {problems.first_path, bl_request_query(request, "prefix"), .only_problems = true};
    bl_db_list_files(bl_request_db(request), at, &filter, list_problems_of, &problems);
    bl_page_end(page);
    bl_write_integer(page->out, "seq", at.seq);
    bl_write_object_end(page->out);
}
