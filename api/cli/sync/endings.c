/* Text that git has checked out with other line endings than the project's counts as the same text. */
#include "cli/sync/sync.h"
#include "hosts/files/files.h"

#include <string.h>

bool bl_is_plain_text(const char *bytes, size_t size) {
    return !memchr(bytes, '\0', size);
}

void bl_convert_line_endings(bl_buffer *text, bl_line_endings endings) {
    if (!endings || !bl_is_plain_text(bl_buffer_text(text), text->size))
        return;
    bl_buffer out = {0};
    for (const char *line = bl_buffer_text(text); *line;) {
        size_t size = strcspn(line, "\n");
        bool is_ended = line[size] == '\n';
        bl_buffer_append(&out, line, size - (is_ended && size && line[size - 1] == '\r'));
        if (is_ended)
            bl_buffer_add(&out, endings == BL_ENDINGS_CRLF ? "\r\n" : "\n");
        line += size + is_ended;
    }
    bl_buffer_free(text);
    *text = out;
}

void bl_sync_use_flipped(bl_sync_file *file) {
    file->local = file->flipped;
    file->base.endings = file->flipped_endings;
    file->flipped = (bl_digest){""};
}

static bool is_known(const bl_sync_file *file, const char *sha256) {
    return strcmp(sha256, file->base.sha256) == 0 || strcmp(sha256, bl_remote_digest(file)) == 0;
}

/** Sets `flipped`, unless the file is no text, or converting it changes nothing. */
static void hash_converted(bl_sync *sync, bl_sync_file *file) {
    bl_buffer text = {.limit = bl_sync_largest_text(sync)};
    if (file->found->entry.size < text.limit &&
        bl_stream_read(bl_file_open_beneath(sync->options->folder, file->path), &text) &&
        bl_is_plain_text(bl_buffer_text(&text), text.size)) {
        size_t size = text.size;
        file->flipped_endings = file->base.endings                      ? file->base.endings
                                : strstr(bl_buffer_text(&text), "\r\n") ? BL_ENDINGS_LF
                                                                        : BL_ENDINGS_CRLF;
        bl_convert_line_endings(&text, file->flipped_endings);
        if (!text.failed && text.size != size)
            file->flipped = bl_digest_of(bl_buffer_text(&text), text.size);
    }
    bl_buffer_free(&text);
}

void bl_sync_match_endings(bl_sync *sync, bl_sync_file *file) {
    bool matches_as_it_is = is_known(file, file->local.hex);
    if (!sync->manifest.seq || (matches_as_it_is && !file->base.endings))
        return;
    hash_converted(sync, file);
    if (!file->flipped.hex[0])
        return;
    if (matches_as_it_is) {
        /* The project has changed to the folder's line endings. */
        file->base.endings = BL_ENDINGS_AS_THEY_ARE;
        file->flipped = (bl_digest){""};
    } else if (file->base.endings || is_known(file, file->flipped.hex) ||
               bl_base_find_earlier(&file->base, file->flipped.hex) >= 0) {
        bl_sync_use_flipped(file);
    }
}
