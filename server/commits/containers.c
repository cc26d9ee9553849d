#include "commits/containers.h"

#include "data/files/sounds.h"

typedef struct stored {
    bl_db *db;
    const bl_content *content;
} stored;

static bool read_stored(void *context, size_t offset, size_t size, void *out) {
    const stored *source = context;
    return bl_db_read_part(source->db, source->content, offset, size, out);
}

/** A program that writes to a pipe can't go back to put in a size, and leaves one near 2 or 4 GiB. */
static bool fits_or_is_streamed(const bl_window *f, uint64_t at, uint64_t size) {
    return at + size <= f->size || size >= 0x7f000000;
}

/** WAV and AIFF. Until its exporter closes it, the size of the samples is 0 or more than there is. */
static bool has_all_samples(bl_window *f, const char *name, bool is_big_endian) {
    for (uint64_t at = 12; at + 8 <= f->size;) {
        uint64_t size = bl_window_number(f, at + 4, 4, is_big_endian);
        if (bl_window_has(f, at, name))
            return size && at + 8 < f->size && fits_or_is_streamed(f, at + 8, size);
        at += 8 + size + size % 2;
    }
    return false;
}

static bool is_whole_riff(bl_window *f) {
    return bl_window_has(f, 8, "WAVE") ? has_all_samples(f, "data", bl_window_has(f, 0, "RIFX"))
                                       : f->size > 12 && 8 + bl_window_number(f, 4, 4, false) <= f->size;
}

static bool is_whole_aiff(bl_window *f) {
    return has_all_samples(f, "SSND", true);
}

static bool is_whole_mp4(bl_window *f) {
    bool has_index = false;
    uint64_t at = 0;
    while (at + 8 <= f->size) {
        uint64_t size = bl_window_number(f, at, 4, true);
        size = size == 1 ? bl_window_number(f, at + 8, 8, true) : size ? size : f->size - at;
        if (size < 8 || size > f->size - at)
            return false;
        has_index |= bl_window_has(f, at + 4, "moov") || bl_window_has(f, at + 4, "meta");
        at += size;
    }
    return has_index;
}

static bool is_whole_png(bl_window *f) {
    for (uint64_t at = 8; at + 12 <= f->size; at += 12 + bl_window_number(f, at, 4, true))
        if (bl_window_has(f, at + 4, "IEND"))
            return true;
    return false;
}

/** Segments are stepped over, since one may hold a thumbnail with an end mark of its own. */
static bool is_whole_jpeg(bl_window *f) {
    enum { END = 0xd9, FIRST_RESTART = 0xd0, LAST_RESTART = 0xd7 };
    for (uint64_t at = 2; at + 1 < f->size; at++) {
        unsigned mark = bl_window_byte(f, at) == 0xff ? bl_window_byte(f, at + 1) : 0;
        if (mark == END)
            return true;
        if (mark >= 0xc0 && mark != 0xff && (mark < FIRST_RESTART || mark > LAST_RESTART))
            at += 1 + bl_window_number(f, at + 2, 2, true);
    }
    return false;
}

static bool is_whole_glb(bl_window *f) {
    uint64_t stated = bl_window_number(f, 8, 4, false);
    return stated > 20 && stated <= f->size;
}

static bool is_never_whole(bl_window *f) {
    (void)f;
    return false;
}

bl_wholeness bl_container_check(bl_db *db, const bl_content *content) {
    static const struct {
        unsigned offset;
        const char *signature;
        bool (*is_whole)(bl_window *f);
    } formats[] = {
        {0, "RIFF", is_whole_riff},         {0, "RIFX", is_whole_riff}, {0, "RF64", is_whole_riff},
        {0, "FORM", is_whole_aiff},         {4, "ftyp", is_whole_mp4},  {0, "\x89PNG", is_whole_png},
        {0, "\xff\xd8\xff", is_whole_jpeg}, {0, "glTF", is_whole_glb},  {0, "version https://git-lfs", is_never_whole},
    };
    bl_window f = {read_stored, &(stored){db, content}, content->size};
    for (int i = 0; i < BL_COUNT(formats); i++)
        if (bl_window_has(&f, formats[i].offset, formats[i].signature))
            return formats[i].is_whole(&f) ? BL_WHOLE : BL_BROKEN;
    bl_sound_headers sound;
    if (bl_sound_read_headers(&f, &sound))
        return sound.is_whole ? BL_WHOLE : BL_BROKEN;
    return f.size ? BL_UNCLEAR : BL_BROKEN;
}
