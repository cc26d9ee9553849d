/* What uses a file, and what it uses. */
#include "routes/content/references.h"
#include "project/problem_index.h"
#include "routes/content/content.h"
#include "json/writer.h"

#include <string.h>

bl_problem_index *bl_request_problem_index(bl_request *request, bl_project_state at) {
    bl_problem_index *index = bl_problem_index_open(&request->server->projects, bl_request_db(request), at);
    if (!index && bl_request_end_read(request))
        bl_reply_no_memory(request);
    return index;
}

bool bl_use_refers_to(const bl_indexed_file *user, const bl_use *use, const char *path) {
    return strcmp(use->target, path) == 0 && strcmp(user->path, path) != 0;
}

static void write_use(bl_buffer *out, const char *path, const char *pointer) {
    bl_write_object(out, NULL);
    bl_write_text(out, "path", path);
    bl_write_text(out, "pointer", pointer);
    bl_write_object_end(out);
}

static void write_references(bl_request *request, const bl_problem_index *index, const char *path) {
    bl_buffer *out = bl_reply_json(request, 200);
    bl_write_object(out, NULL);
    bl_write_array(out, "usedBy");
    bl_indexed_files others = bl_problem_index_dependents(index, path, &request->arena);
    for (int i = 0; i < others.count; i++)
        for (const bl_use *use = others.items[i]->uses; use < others.items[i]->uses + others.items[i]->use_count; use++)
            if (bl_use_refers_to(others.items[i], use, path))
                write_use(out, others.items[i]->path, use->pointer);
    bl_write_array_end(out);
    bl_write_array(out, "uses");
    const bl_indexed_file *own = bl_problem_index_find(index, path);
    for (int i = 0; own && i < own->use_count; i++)
        if (strcmp(own->uses[i].target, path) != 0)
            write_use(out, own->uses[i].target, own->uses[i].pointer);
    bl_write_array_end(out);
    bl_write_object_end(out);
}

void bl_get_references(bl_request *request) {
    bl_project_state at;
    bl_stored_file file;
    if (!bl_request_check_path(request, request->rest) || !bl_request_state(request, &at))
        return;
    if (!bl_db_find_file(bl_request_db(request), at, request->rest, &request->arena, &file)) {
        bl_reply_problem(request, 404, "unknown-file", "There is no file \"%s\".", request->rest);
        return;
    }
    bl_problem_index *index = bl_request_problem_index(request, at);
    if (index)
        write_references(request, index, request->rest);
    bl_problem_index_close(index);
}
