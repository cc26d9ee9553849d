#include "base/limits.h"
#include "routes/request/request.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

enum { SMALL_BODY = 64 << 10, LARGE_DOCUMENT = 256 << 10 };

static bool has_other_value(const bl_request *request, const char *header, const char *plain) {
    const char *value = bl_request_header(request, header);
    return value && *value && strcasecmp(value, plain) != 0;
}

bool bl_body_is_plain(bl_request *request) {
    static const char form[] = "multipart/form-data";
    const char *type = bl_request_header(request, "Content-Type");
    if (request->route->body == BL_BODY_NONE)
        return true;
    if (bl_request_header(request, "Content-Range"))
        return bl_reply_problem(request, 400, "bad-request", "A write takes no Content-Range. Send the whole content.");
    if (has_other_value(request, "Transfer-Encoding", "chunked"))
        return bl_reply_problem(request, 400, "bad-request", "The only Transfer-Encoding is \"chunked\".");
    if (has_other_value(request, "Content-Encoding", "identity")) {
        bl_reply_problem(request, 415, "unknown-encoding", "A body takes no Content-Encoding. Send it uncompressed.");
        bl_reply_header(request, "Accept-Encoding", "identity");
        return false;
    }
    return request->route->body != BL_BODY_FILE || !type || strncasecmp(type, form, sizeof form - 1) != 0 ||
           bl_reply_problem(request, 415, "unknown-encoding",
                            "The body must be the file itself, not a form. With curl, use --data-binary @FILE.");
}

bool bl_body_fits(bl_request *request, size_t size) {
    const bl_limits *limits = &request->server->limits;
    bl_body_rule rule = request->route->body;
    if (rule == BL_BODY_FILE && request->rest && bl_kind_of_path(request->rest))
        rule = BL_BODY_DOCUMENT;
    size_t most = rule == BL_BODY_FILE ? limits->file : rule == BL_BODY_DOCUMENT ? limits->document : SMALL_BODY;
    if (size <= most)
        return true;
    return bl_reply_problem(request, 413, "limit", "The body is larger than %s limit of %s%s.",
                            rule == BL_BODY_FILE       ? "the file"
                            : rule == BL_BODY_DOCUMENT ? "the document"
                                                       : "this route's",
                            bl_size_describe(most).text,
                            rule == BL_BODY_FILE       ? " (max-file)"
                            : rule == BL_BODY_DOCUMENT ? " (max-document)"
                                                       : "");
}

bl_pool bl_body_pool(const bl_request *request) {
    if (bl_identity_is_game(&request->identity))
        return BL_POOL_GAMES;
    if (request->needs_worker)
        return BL_POOL_COMPUTING;
    bool is_document =
        request->route->body == BL_BODY_DOCUMENT || (request->rest && bl_path_may_be_document(request->rest));
    return request->route->pool == BL_POOL_BLOCKING && is_document && request->body.size > LARGE_DOCUMENT
               ? BL_POOL_LARGE
               : request->route->pool;
}

bool bl_write_all(int file, const char *bytes, size_t size) {
    for (ssize_t count; size; bytes += count, size -= (size_t)count)
        if ((count = write(file, bytes, size)) < 0)
            return false;
    return true;
}

static bool spill(bl_request *request, const char *bytes, size_t size) {
    bl_body *body = &request->body;
    if (!body->file)
        body->file = bl_store_scratch_file(request->server->store);
    if (body->file > 0 && bl_write_all(body->file, body->bytes.bytes, body->bytes.size) &&
        bl_write_all(body->file, bytes, size)) {
        bl_buffer_free(&body->bytes);
        return true;
    }
    bl_store_fault fault = {.happened = true, .disk_is_full = errno == ENOSPC || errno == EDQUOT};
    snprintf(fault.message, sizeof fault.message, "the upload could not be kept (error %d)", errno);
    return bl_reply_fault(request, &fault);
}

bool bl_body_add(bl_request *request, const char *bytes, size_t size) {
    bl_body *body = &request->body;
    body->size += size;
    if (!bl_body_fits(request, body->size))
        return false;
    bl_hasher_add(&body->hasher, bytes, size);
    if (body->size > BL_CHUNK_SIZE)
        return spill(request, bytes, size);
    bl_buffer_append(&body->bytes, bytes, size);
    return !body->bytes.failed || bl_reply_no_memory(request);
}

bl_content bl_body_content(bl_request *request) {
    bl_body *body = &request->body;
    return (bl_content){bl_hasher_finish(&body->hasher), body->size, body->file ? NULL : bl_buffer_text(&body->bytes),
                        body->file};
}

bool bl_body_load(bl_request *request) {
    bl_body *body = &request->body;
    return body->bytes.size == body->size ||
           bl_db_read_content(NULL, &(bl_content){.size = body->size, .file = body->file}, &body->bytes) ||
           bl_reply_no_memory(request);
}

bool bl_body_read_json(bl_request *request, bl_json *json) {
    *json = (bl_json){.arena = &request->arena};
    if (!bl_body_load(request))
        return false;
    bl_limits limits = request->server->limits;
    limits.nesting += 2; /* A patch wraps a document's values in two more levels. */
    return bl_json_read_within(json, request->body.bytes.bytes, request->body.size, &limits) ||
           bl_reply_diagnostics(request, 400, "bad-json", json);
}

bool bl_body_is_valid(bl_request *request, const bl_reader *reader) {
    return (!reader->json->error_count && !request->arena.failed) ||
           bl_reply_diagnostics(request, 422, "bad-request", reader->json);
}

bool bl_body_read(bl_request *request, bl_reader *reader, const bl_shape *shape, void *out) {
    *reader = (bl_reader){bl_arena_take(&request->arena, 1, sizeof(bl_json)), request->server->limits, .strict = true};
    if (!reader->json || !bl_body_read_json(request, reader->json))
        return false;
    bl_read_object(reader, reader->json->root, shape, out);
    return bl_body_is_valid(request, reader);
}

void bl_body_free(bl_body *body) {
    if (body->hasher.state)
        bl_hasher_finish(&body->hasher);
    if (body->file > 0)
        close(body->file);
    bl_buffer_free(&body->bytes);
    *body = (bl_body){0};
}
