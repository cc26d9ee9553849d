/* Any file by its path, as raw bytes. */
#include "data/files/conversions.h"
#include "routes/content/content.h"
#include "routes/content/documents.h"
#include "routes/content/writes.h"
#include "json/writer.h"

#include <string.h>

void bl_reply_file(bl_request *request, const bl_stored_file *file, const bl_buffer *converted) {
    bool is_known = bl_request_matches(request, "If-None-Match", file);
    bl_buffer *out = bl_reply_json(request, is_known ? 304 : 200);
    /* A stored script or page must never run as this site's own, so it is served as text. */
    const char *type = bl_media_type(file->path);
    request->reply.type = bl_text_starts_with(type, "text/") ? "text/plain; charset=utf-8" : type;
    if (converted)
        bl_buffer_append(out, converted->bytes, converted->size);
    else if (is_known || file->content.size > BL_CHUNK_SIZE)
        request->reply.content = file->content;
    else if (!bl_db_read_content(bl_request_db(request), &file->content, out))
        out->failed = true;
    request->reply.is_repeatable = !is_known && !request->reply.content.blob;
    bl_reply_header(request, "ETag", bl_etag(request, file));
    bl_reply_header(request, "Content-Security-Policy", "sandbox");
    bl_reply_header(request, "Cache-Control", "private, no-cache");
}

static bool refuse_missing(bl_request *request) {
    return bl_reply_problem(request, 404, "unknown-file", "There is no file \"%s\".", request->rest);
}

/** Looks up the request's path as it is written, and else as the project spells it, which the path then becomes. */
static bool find_file(bl_request *request, bl_project_state at, bl_stored_file *file) {
    bl_db *db = bl_request_db(request);
    if (bl_db_find_file(db, at, request->rest, &request->arena, file))
        return true;
    const char *spelled = bl_db_spell(db, at.project, request->rest, &request->arena);
    bool is_found = bl_db_find_file(db, at, spelled, &request->arena, file);
    /* A game is not told how the head spells what it can't read. */
    request->rest = is_found || request->identity.role != BL_ROLE_GAME ? spelled : request->rest;
    return is_found;
}

void bl_get_file(bl_request *request) {
    bl_project_state at;
    bl_stored_file file;
    if (!bl_request_check_path(request, request->rest) || !bl_request_state(request, &at))
        return;
    if (!find_file(request, at, &file)) {
        refuse_missing(request);
        return;
    }
    bl_reply_file(request, &file, NULL);
    bl_reply_range(request, bl_etag(request, &file));
}

static void change_file(bl_request *request, bl_change *change) {
    if (!bl_request_check_path(request, change->path))
        return;
    bl_project_state head = {request->project.id, .is_head = true};
    bool exists = find_file(request, head, &change->before);
    change->path = request->rest;
    if (!exists && change->deletes)
        refuse_missing(request);
    else if (bl_request_check_conditions(request, change, true))
        bl_request_write(request, change, NULL);
}

void bl_put_file(bl_request *request) {
    change_file(request, &(bl_change){request->rest, .content = bl_body_content(request)});
}

void bl_delete_file(bl_request *request) {
    change_file(request, &(bl_change){request->rest, .deletes = true});
}

void bl_put_blob(bl_request *request) {
    bl_content content = bl_body_content(request), earlier = {content.digest};
    bl_store_fault fault;
    if (!bl_is_digest(request->name)) {
        bl_reply_problem(request, 400, "bad-parameter",
                         "A blob's name is its SHA-256, as 64 lower-case hexadecimal digits.");
        return;
    }
    if (strcmp(content.digest.hex, request->name) != 0) {
        bl_reply_problem(request, 422, "wrong-hash", "The body's SHA-256 is %s, so it was not kept. Send it again.",
                         content.digest.hex);
        return;
    }
    bool is_new = !bl_db_find_content(bl_request_db(request), request->project.id, &earlier);
    if (!bl_request_end_read(request))
        return;
    if (!bl_store_stage(request->server->store, request->project.id, &content, &fault)) {
        bl_reply_fault(request, &fault);
        return;
    }
    /* The commit reports a refusal, since only it knows whether the file is to be stored all the same. */
    const char *path = bl_request_query(request, "path"), *refusal = NULL;
    bl_commit_request commit = {&request->arena, request->project.id};
    if (path && bl_path_is_converted(path) &&
        !bl_convert_ahead(&request->server->committer, &commit, path, content, &refusal)) {
        bl_reply_fault(request, &commit.fault);
        return;
    }
    bl_buffer *out = bl_reply_json(request, is_new ? 201 : 200);
    bl_write_object(out, NULL);
    bl_write_text(out, "sha256", content.digest.hex);
    bl_write_integer(out, "size", (int64_t)content.size);
    bl_write_object_end(out);
}
