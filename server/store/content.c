/* Content, kept once by its hash, in chunks. */
#include "store/db.h"
#include "support/clock.h"

#include <string.h>
#include <unistd.h>

static const int64_t STAGED_FOR = (int64_t)24 * 60 * 60 * 1000;

bl_content bl_content_of(const char *bytes, size_t size) {
    return (bl_content){bl_digest_of(bytes, size), size, bytes ? bytes : ""};
}

static int64_t find_blob(bl_db *db, const bl_content *content) {
    return bl_db_integer(db, bl_db_query(db, "SELECT id FROM blobs WHERE sha256 = ?", "t", content->digest.hex));
}

static int64_t add_blob(bl_db *db, const char *sha256, size_t size, bool expires) {
    bl_db_run(db, bl_db_query(db, "INSERT INTO blobs (sha256, size, expires) VALUES (?, ?, ?)", "tin", sha256,
                              (int64_t)size, expires ? bl_now() + STAGED_FOR : 0));
    return sqlite3_last_insert_rowid(db->handle);
}

static void add_chunk(bl_db *db, int64_t blob, int64_t number, const char *bytes, size_t size) {
    bl_db_run(db, bl_db_query(db, "INSERT INTO chunks VALUES (?, ?, ?)", "iib", blob, number, bytes, size));
}

int64_t bl_db_hold_content(bl_db *db, int64_t project, const bl_content *content, bool expires) {
    int64_t blob = find_blob(db, content);
    if (blob && !expires)
        bl_db_run(db,
                  bl_db_query(db, "UPDATE blobs SET expires = NULL WHERE id = ? AND expires IS NOT NULL", "i", blob));
    if (!blob && content->bytes && content->size <= BL_CHUNK_SIZE) {
        blob = add_blob(db, content->digest.hex, content->size, expires);
        if (content->size)
            add_chunk(db, blob, 0, content->bytes, content->size);
    }
    if (blob)
        bl_db_run(db, bl_db_query(db, "INSERT OR IGNORE INTO holdings VALUES (?, ?)", "ip", blob, project));
    return blob;
}

bool bl_db_find_content(bl_db *db, int64_t project, bl_content *content) {
    sqlite3_stmt *query =
        bl_db_query(db, "SELECT id, size FROM blobs JOIN holdings ON blob = id WHERE sha256 = ? AND project = ?", "tp",
                    content->digest.hex, project);
    if (!bl_db_next(db, query))
        return false;
    content->blob = sqlite3_column_int64(query, 0);
    content->size = (size_t)sqlite3_column_int64(query, 1);
    return true;
}

bool bl_db_read_chunk(bl_db *db, int64_t blob, int64_t number, bl_buffer *out) {
    sqlite3_stmt *query = bl_db_query(db, "SELECT data FROM chunks WHERE blob = ? AND number = ?", "ii", blob, number);
    const void *bytes = bl_db_next(db, query) ? sqlite3_column_blob(query, 0) : NULL;
    if (bytes)
        bl_buffer_append(out, bytes, (size_t)sqlite3_column_bytes(query, 0));
    return bytes && !out->failed;
}

static bool read_file_part(int file, size_t offset, size_t size, char *room) {
    for (size_t done = 0; room && done < size;) {
        ssize_t count = pread(file, room + done, size - done, (off_t)(offset + done));
        if (count <= 0)
            return false;
        done += (size_t)count;
    }
    return room != NULL;
}

/** A model is read in many small parts, so the query stays on its row for the next. */
static const bl_open_chunk *open_chunk(bl_db *db, int64_t blob, int64_t number) {
    if (bl_db_has_failed(db))
        return NULL;
    if (!db->chunk.bytes || db->chunk.blob != blob || db->chunk.number != number) {
        sqlite3_stmt *query =
            bl_db_query(db, "SELECT data FROM chunks WHERE number = ? AND blob = ?", "ii", number, blob);
        const char *bytes = bl_db_next(db, query) ? sqlite3_column_blob(query, 0) : NULL;
        db->chunk = (bl_open_chunk){blob, number, bytes, bytes ? (size_t)sqlite3_column_bytes(query, 0) : 0};
    }
    return db->chunk.bytes ? &db->chunk : NULL;
}

static bool read_chunks(bl_db *db, int64_t blob, size_t offset, size_t size, char *out) {
    for (size_t part; size; offset += part, size -= part, out += part) {
        size_t skipped = offset % BL_CHUNK_SIZE;
        part = size < BL_CHUNK_SIZE - skipped ? size : BL_CHUNK_SIZE - skipped;
        const bl_open_chunk *chunk = open_chunk(db, blob, (int64_t)(offset / BL_CHUNK_SIZE));
        if (!chunk || chunk->size < skipped + part)
            return false;
        memcpy(out, chunk->bytes + skipped, part);
    }
    return true;
}

bool bl_db_read_part(bl_db *db, const bl_content *content, size_t offset, size_t size, void *out) {
    if (content->file)
        return read_file_part(content->file, offset, size, out);
    if (!content->bytes)
        return read_chunks(db, content->blob, offset, size, out);
    memcpy(out, content->bytes + offset, size);
    return true;
}

bool bl_db_read_content(bl_db *db, const bl_content *content, bl_buffer *out) {
    char *room = bl_buffer_extend(out, content->size);
    return room && bl_db_read_part(db, content, 0, content->size, room);
}

typedef struct upload {
    int64_t project;
    bl_content *content;
    int64_t partial; /**< The blob that the chunks go into, which has no hash until the last is in. */
    size_t offset;
    const char *chunk;
    size_t chunk_size;
} upload;

/** Also keeps content that was staged before from expiring now. */
static bool claim(bl_db *db, void *context) {
    upload *up = context;
    up->content->blob = bl_db_hold_content(db, up->project, up->content, true);
    bl_db_run(db, bl_db_query(db, "UPDATE blobs SET expires = ? WHERE id = ? AND expires IS NOT NULL", "ii",
                              bl_now() + STAGED_FOR, up->content->blob));
    return true;
}

static bool write_chunk(bl_db *db, void *context) {
    upload *up = context;
    if (!up->partial)
        up->partial = add_blob(db, NULL, up->content->size, true);
    add_chunk(db, up->partial, (int64_t)(up->offset / BL_CHUNK_SIZE), up->chunk, up->chunk_size);
    if (up->offset + up->chunk_size < up->content->size)
        return true;
    /* When another upload of the same bytes finished first, this blob gets no hash, and expires. */
    bl_db_run(db, bl_db_query(db, "UPDATE OR IGNORE blobs SET sha256 = ? WHERE id = ?", "ti", up->content->digest.hex,
                              up->partial));
    return claim(db, up);
}

bool bl_store_stage(bl_store *store, int64_t project, bl_content *content, bl_store_fault *fault) {
    upload up = {project, content};
    bl_buffer from_file = {0};
    bool sound = bl_store_write(store, claim, &up, fault);
    for (; sound && !content->blob && up.offset < content->size; up.offset += BL_CHUNK_SIZE) {
        up.chunk_size = content->size - up.offset < BL_CHUNK_SIZE ? content->size - up.offset : BL_CHUNK_SIZE;
        bl_buffer_clear(&from_file);
        sound = content->bytes ||
                read_file_part(content->file, up.offset, up.chunk_size, bl_buffer_extend(&from_file, up.chunk_size));
        if (!sound)
            *fault = (bl_store_fault){.happened = true, .message = "the upload could not be read back"};
        up.chunk = content->bytes ? content->bytes + up.offset : from_file.bytes;
        sound = sound && bl_store_write(store, write_chunk, &up, fault);
    }
    bl_buffer_free(&from_file);
    return sound;
}
