#include "net/http_forms.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { STREAM_BLOCK = 64 << 10, LONGEST_KEPT_HEAD = 2048 };

/** A large file on its way out, one chunk in memory at a time. */
typedef struct stream {
    bl_store *store;
    int64_t blob;
    size_t start;
    int64_t number;
    bl_buffer chunk;
} stream;

static ssize_t read_stream(void *context, uint64_t position, char *out, size_t room) {
    stream *s = context;
    position += s->start;
    int64_t number = (int64_t)(position / BL_CHUNK_SIZE);
    size_t offset = position % BL_CHUNK_SIZE;
    if (number != s->number) {
        bl_buffer_clear(&s->chunk);
        bl_db *db = bl_store_begin_read(s->store);
        bool found = bl_db_read_chunk(db, s->blob, number, &s->chunk);
        if (!bl_store_end_read(db, NULL) || !found)
            return MHD_CONTENT_READER_END_WITH_ERROR;
        s->number = number;
    }
    if (offset >= s->chunk.size)
        return MHD_CONTENT_READER_END_WITH_ERROR;
    size_t size = s->chunk.size - offset < room ? s->chunk.size - offset : room;
    memcpy(out, s->chunk.bytes + offset, size);
    return (ssize_t)size;
}

static void free_stream(void *context) {
    stream *s = context;
    bl_buffer_free(&s->chunk);
    free(s);
}

static struct MHD_Response *stream_response(bl_store *store, const bl_content *content, size_t start) {
    stream *s = malloc(sizeof *s);
    if (!s)
        return NULL;
    *s = (stream){store, content->blob, start, -1};
    struct MHD_Response *response =
        MHD_create_response_from_callback(content->size, STREAM_BLOCK, read_stream, s, free_stream);
    if (!response)
        free(s);
    return response;
}

/** The request closes its own descriptor, and the response this one. */
static struct MHD_Response *file_response(const bl_content *content) {
    int file = fcntl(content->file, F_DUPFD_CLOEXEC, 0);
    struct MHD_Response *response = file < 0 ? NULL : MHD_create_response_from_fd64(content->size, file);
    if (!response && file >= 0)
        close(file);
    return response;
}

struct MHD_Response *bl_response_create(bl_store *store, const bl_reply *reply, bool is_kept) {
    if (reply->content.file > 0)
        return file_response(&reply->content);
    if (reply->content.blob)
        return stream_response(store, &reply->content, reply->offset);
    if (is_kept)
        return MHD_create_response_from_buffer(reply->text.size, reply->text.bytes, MHD_RESPMEM_MUST_COPY);
    const char *bytes = reply->content.bytes ? reply->content.bytes : bl_buffer_text(&reply->text);
    return MHD_create_response_from_buffer(reply->content.bytes ? reply->content.size : reply->text.size, (void *)bytes,
                                           MHD_RESPMEM_PERSISTENT);
}

void bl_response_add_headers(struct MHD_Response *response, const bl_reply *reply) {
    bool says_how_to_cache = false;
    for (int i = 0; i < reply->header_count; i++) {
        MHD_add_response_header(response, reply->headers[i][0], reply->headers[i][1]);
        says_how_to_cache |= strcmp(reply->headers[i][0], "Cache-Control") == 0;
    }
    if (reply->type)
        MHD_add_response_header(response, "Content-Type", reply->type);
    if (!reply->upgrades)
        MHD_add_response_header(response, "X-Content-Type-Options", "nosniff");
    if (!reply->upgrades && !says_how_to_cache)
        MHD_add_response_header(response, "Cache-Control", "no-store");
}

typedef struct head {
    char bytes[LONGEST_KEPT_HEAD];
    size_t size; /**< More than fits, once it has overflowed. */
} head;

static void add_to_head(head *h, const char *text) {
    size_t size = strlen(text) + 1;
    if (h->size + size <= sizeof h->bytes)
        memcpy(h->bytes + h->size, text, size);
    h->size += size;
}

static enum MHD_Result add_field(void *h, enum MHD_ValueKind kind, const char *name, const char *value) {
    add_to_head(h, kind == MHD_HEADER_KIND ? ":" : value ? "=" : "?");
    add_to_head(h, name);
    add_to_head(h, value ? value : "");
    return MHD_YES;
}

bl_digest bl_connection_digest(struct MHD_Connection *connection, const char *target) {
    head h;
    h.size = 0;
    add_to_head(&h, target);
    MHD_get_connection_values(connection, MHD_HEADER_KIND, add_field, &h);
    MHD_get_connection_values(connection, MHD_GET_ARGUMENT_KIND, add_field, &h);
    return h.size <= sizeof h.bytes ? bl_digest_of(h.bytes, h.size) : (bl_digest){""};
}
