#include "data/library/bundle.h"

#include "base/bytes.h"
#include "base/error.h"
#include "base/path.h"
#include "json/writer.h"

#include <string.h>

static const char MARK[8] = {'B', 'L', 'B', 'U', 'N', 'D', 'L', 'E'};

/* The table is made at each call, as core has no globals that change, and callers pass large parts. */
uint32_t bl_crc32(uint32_t crc, const void *bytes, size_t size) {
    /* Row `k` is for a byte that has `k` more after it, so that eight are taken at a time. */
    uint32_t table[8][256];
    for (uint32_t i = 0; i < 256; i++) {
        table[0][i] = i;
        for (int bit = 0; bit < 8; bit++)
            table[0][i] = table[0][i] >> 1 ^ (table[0][i] & 1 ? 0xedb88320U : 0);
    }
    for (int k = 1; k < 8; k++)
        for (int i = 0; i < 256; i++)
            table[k][i] = table[k - 1][i] >> 8 ^ table[0][table[k - 1][i] & 0xff];
    const unsigned char *at = bytes;
    crc = ~crc;
    for (; size >= 8; size -= 8, at += 8)
        crc = table[7][(crc & 0xff) ^ at[0]] ^ table[6][(crc >> 8 & 0xff) ^ at[1]] ^
              table[5][(crc >> 16 & 0xff) ^ at[2]] ^ table[4][crc >> 24 ^ at[3]] ^ table[3][at[4]] ^ table[2][at[5]] ^
              table[1][at[6]] ^ table[0][at[7]];
    for (; size; size--)
        crc = crc >> 8 ^ table[0][(crc ^ *at++) & 0xff];
    return ~crc;
}

static void add_integer(bl_buffer *out, uint64_t value, size_t size) {
    bl_put_little_endian(bl_buffer_extend(out, size), size, value);
}

uint32_t bl_bundle_index_crc(const unsigned char trailer[BL_BUNDLE_TRAILER_SIZE]) {
    return (uint32_t)bl_little_endian(trailer + 8, 4);
}

void bl_bundle_write_header(bl_buffer *out) {
    bl_buffer_append(out, MARK, sizeof MARK);
    add_integer(out, BL_BUNDLE_VERSION, 4);
}

void bl_bundle_write_end(bl_buffer *out, const bl_bundle_index *index) {
    bl_write_object(out, NULL);
    bl_write_text(out, "project", index->project);
    bl_write_text(out, "release", index->release);
    bl_write_integer(out, "seq", index->seq);
    bl_write_array(out, "files");
    for (int i = 0; i < index->count; i++) {
        const bl_bundled_file *file = &index->files[i];
        bl_write_object(out, NULL);
        bl_write_text(out, "path", file->path);
        bl_write_text(out, "kind", file->kind);
        bl_write_text(out, "sha256", file->sha256);
        bl_write_integer(out, "offset", (int64_t)file->offset);
        bl_write_integer(out, "size", (int64_t)file->size);
        bl_write_integer(out, "crc32", file->crc);
        bl_write_object_end(out);
    }
    bl_write_array_end(out);
    bl_write_object_end(out);
    size_t size = out->size;
    uint32_t crc = bl_crc32(0, out->bytes, size);
    add_integer(out, size, 8);
    add_integer(out, crc, 4);
    bl_buffer_append(out, MARK, sizeof MARK);
}

static bool read_size(const bl_json_value *object, const char *key, size_t most, size_t *size) {
    double number = bl_json_number(object, key, -1);
    if (!(number >= 0 && number <= (double)most))
        return false;
    *size = (size_t)number;
    return true;
}

static bool read_files(const bl_json_value *root, size_t end, bl_arena *arena, bl_bundle_index *index) {
    const bl_json_value *files = bl_json_member(root, "files");
    size_t seq, crc;
    if (!bl_json_is(files, BL_JSON_ARRAY) || !read_size(root, "seq", INT32_MAX, &seq))
        return false;
    *index = (bl_bundle_index){bl_json_text(root, "project"), bl_json_text(root, "release"), (int64_t)seq,
                               bl_arena_take(arena, (size_t)bl_json_count(files), sizeof *index->files)};
    BL_JSON_EACH (item, index->files ? files : NULL) {
        bl_bundled_file file = {bl_json_text(item, "path"), bl_json_text(item, "kind"), bl_json_text(item, "sha256")};
        if (!file.path || bl_path_fault(file.path) || !read_size(item, "offset", end, &file.offset) ||
            !read_size(item, "size", end - file.offset, &file.size) || !read_size(item, "crc32", UINT32_MAX, &crc) ||
            (index->count && strcmp(index->files[index->count - 1].path, file.path) >= 0))
            return false;
        file.crc = (uint32_t)crc;
        index->files[index->count++] = file;
    }
    return index->project && index->release && index->files;
}

bl_status bl_bundle_read_index(const bl_outside_file *bundle, bl_arena *arena, bl_bundle_index *index,
                               bl_error *error) {
    unsigned char header[BL_BUNDLE_HEADER_SIZE], trailer[BL_BUNDLE_TRAILER_SIZE];
    if (bundle->size < sizeof header || !bl_outside_file_read(bundle, 0, sizeof header, header) ||
        memcmp(header, MARK, sizeof MARK) != 0)
        return bl_error_set(error, BL_STATUS_DAMAGED, "%s is not a bundle.", bundle->path);
    if (bl_little_endian(header + sizeof MARK, 4) != BL_BUNDLE_VERSION)
        return bl_error_set(error, BL_STATUS_TOO_NEW, "%s is of a newer version. Upgrade Backlot.", bundle->path);
    if (bundle->size < sizeof header + sizeof trailer ||
        !bl_outside_file_read(bundle, bundle->size - sizeof trailer, sizeof trailer, trailer) ||
        memcmp(trailer + 12, MARK, sizeof MARK) != 0)
        return bl_error_set(error, BL_STATUS_DAMAGED, "%s is cut short.", bundle->path);
    if (bl_little_endian(trailer, 8) > bundle->size - sizeof header - sizeof trailer)
        return bl_error_set(error, BL_STATUS_DAMAGED, "%s is damaged.", bundle->path);
    size_t size = (size_t)bl_little_endian(trailer, 8), start = bundle->size - sizeof trailer - size;
    char *text = bl_arena_take(arena, size + 1, 1);
    bl_json json = {.arena = arena};
    bool is_read = text && bl_outside_file_read(bundle, start, size, text) &&
                   bl_crc32(0, text, size) == bl_bundle_index_crc(trailer) && bl_json_read(&json, text, size, 0) &&
                   read_files(json.root, start, arena, index);
    if (arena->failed)
        return bl_error_set(error, BL_STATUS_NO_MEMORY, "%s needs more memory than there is.", bundle->path);
    return is_read ? BL_STATUS_OK : bl_error_set(error, BL_STATUS_DAMAGED, "%s is damaged.", bundle->path);
}
