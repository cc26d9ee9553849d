/* Lists of a project's files. */
#include "hosts/hasher.h"
#include "routes/content/content.h"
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
    if (file->is_invalid)
        bl_write_flag(out, "draft", true);
    bl_write_object_end(out);
    return !out->failed;
}

static void list(bl_request *request, bl_file_filter filter, bool is_whole) {
    bl_project_state at;
    bl_page page;
    if (!bl_request_state(request, &at) || !bl_page_start(request, &page, is_whole))
        return;
    filter.from = page.from;
    bl_db_list_files(bl_request_db(request), at, &filter, list_file, &page);
    bl_page_end(&page);
    bl_write_integer(page.out, "seq", at.seq);
    bl_write_text(page.out, "commit", bl_db_commit_id(bl_request_db(request), at.project, at.seq).text);
    bl_write_optional_text(page.out, "release", at.release_name);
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

static const bl_buffer *write_manifest(void *context) {
    bl_request *request = context;
    list(request, (bl_file_filter){0}, true);
    const bl_reply *reply = &request->reply;
    bool has_failed = reply->text.failed || request->arena.failed || bl_db_has_failed(bl_request_db(request));
    return reply->status == 200 && !has_failed ? &reply->text : NULL;
}

void bl_get_manifest(bl_request *request) {
    bl_project_state at;
    if (bl_request_query(request, "cursor") || bl_request_query(request, "limit")) {
        write_manifest(request);
        return;
    }
    if (!bl_request_state(request, &at))
        return;
    const char *state =
        bl_arena_print(&request->arena, "%lld %lld %s %d %lld %s", (long long)at.project, (long long)at.seq,
                       bl_db_commit_id(bl_request_db(request), at.project, at.seq).text, at.hides_invalid,
                       (long long)at.release, at.release_name ? at.release_name : "");
    bl_digest key = bl_digest_of(state, strlen(state));
    request->arena.failed |= !*key.hex;
    if (!request->arena.failed)
        request->manifest = bl_manifests_share(&request->server->projects.manifests, key, write_manifest, request);
    if (!request->manifest)
        return;
    bl_buffer_free(bl_reply_json(request, 200));
    request->reply.content = (bl_content){.bytes = request->manifest->bytes, .size = request->manifest->size};
}
