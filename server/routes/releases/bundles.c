/* A release as one download. It is put together in a scratch file, so that no size of it is ever in memory. */
#include "data/library/bundle.h"
#include "routes/releases/common.h"
#include "routes/releases/releases.h"

#include <errno.h>

typedef struct bundling {
    bl_request *request;
    bl_bundle_index index;
    bl_table by_digest; /**< Of content that is written already. */
    bl_buffer part;
    size_t size;
    int error;
} bundling;

static bool add_part(bundling *b) {
    b->request->arena.failed |= b->part.failed;
    if (!b->error && !bl_write_all(b->request->body.file, b->part.bytes, b->part.size))
        b->error = errno;
    b->size += b->part.size;
    bl_buffer_clear(&b->part);
    return !b->error && !b->request->arena.failed;
}

static const bl_bundled_file *add_content(bundling *b, const bl_content *content) {
    bl_arena *arena = &b->request->arena;
    bl_bundled_file *placed = bl_table_get(&b->by_digest, content->digest.hex);
    if (placed || (placed = bl_arena_take(arena, 1, sizeof *placed)) == NULL)
        return placed;
    *placed = (bl_bundled_file){.sha256 = bl_arena_print(arena, "%s", content->digest.hex), b->size, content->size};
    for (size_t done = 0; done < content->size; done += BL_CHUNK_SIZE) {
        b->part.failed |=
            !bl_db_read_chunk(bl_request_db(b->request), content->blob, (int64_t)(done / BL_CHUNK_SIZE), &b->part);
        placed->crc = bl_crc32(placed->crc, b->part.bytes, b->part.size);
        if (!add_part(b))
            return NULL;
    }
    return bl_table_put(&b->by_digest, placed->sha256, placed) ? placed : NULL;
}

static bool add_file(void *context, const bl_stored_file *file) {
    bundling *b = context;
    bl_arena *arena = &b->request->arena;
    const bl_bundled_file *placed = add_content(b, &file->content);
    bl_bundled_file *files = placed ? bl_arena_grow(arena, b->index.files, b->index.count, sizeof *files) : NULL;
    if (!files)
        return false;
    b->index.files = files;
    files[b->index.count] = *placed;
    files[b->index.count].path = bl_arena_print(arena, "%s", file->path);
    files[b->index.count++].kind = file->kind ? bl_arena_print(arena, "%s", file->kind) : NULL;
    return true;
}

static bool find_release(bl_request *request, bl_project_state *at) {
    bl_release release;
    if (request->identity.role == BL_ROLE_GAME && !bl_request_find_state(request, request->name, at))
        return false;
    if (!bl_request_find_release(request, request->name, &release))
        return false;
    *at = bl_state_of_release(request->project.main, &release);
    return true;
}

void bl_get_bundle(bl_request *request) {
    bl_project_state at;
    if (!find_release(request, &at))
        return;
    /* The request has no body, and closes this file as it would a body's. */
    request->body.file = bl_store_scratch_file(request->server->store);
    bundling b = {request,
                  {request->project.name, at.release_name, at.seq},
                  {&request->arena},
                  .error = request->body.file < 0 ? errno : 0};
    bl_bundle_write_header(&b.part);
    if (add_part(&b))
        bl_db_list_files(bl_request_db(request), at, &(bl_file_filter){0}, add_file, &b);
    bl_bundle_write_end(&b.part, &b.index);
    if (add_part(&b)) {
        bl_reply_json(request, 200);
        request->reply.type = "application/octet-stream";
        request->reply.content = (bl_content){.size = b.size, .file = request->body.file};
        bl_reply_header(request, "Content-Disposition",
                        bl_arena_print(&request->arena, "attachment; filename=\"%s-%s.bundle\"", request->project.name,
                                       at.release_name));
    } else {
        bl_reply_fault(request, &(bl_store_fault){.happened = true,
                                                  .disk_is_full = b.error == ENOSPC || b.error == EDQUOT,
                                                  .message = "the bundle could not be written"});
    }
    bl_buffer_free(&b.part);
}
