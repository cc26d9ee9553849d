#include "commits/containers.h"

#include <string.h>

enum { WINDOW = 16 << 10 };

/** Reads anywhere in a file, through a window. Past the end it gives zeros. */
typedef struct file {
    bl_db *db;
    const bl_content *content;
    uint64_t size, start, end;
    unsigned char window[WINDOW];
} file;

static unsigned byte_at(file *f, uint64_t at) {
    if (at >= f->size)
        return 0;
    if (at < f->start || at >= f->end) {
        f->start = at;
        f->end = f->size - at < WINDOW ? f->size : at + WINDOW;
        if (!bl_db_read_part(f->db, f->content, at, f->end - at, f->window))
            memset(f->window, 0, WINDOW);
    }
    return f->window[at - f->start];
}

static uint64_t number_at(file *f, uint64_t at, unsigned size, bool is_big_endian) {
    uint64_t value = 0;
    for (unsigned i = 0; i < size; i++)
        value |= (uint64_t)byte_at(f, at + i) << 8 * (is_big_endian ? size - 1 - i : i);
    return value;
}

static bool has(file *f, uint64_t at, const char *text) {
    for (; *text; text++)
        if (byte_at(f, at++) != (unsigned char)*text)
            return false;
    return true;
}

/** A program that writes to a pipe can't go back to put in a size, and leaves one near 2 or 4 GiB. */
static bool fits_or_is_streamed(const file *f, uint64_t at, uint64_t size) {
    return at + size <= f->size || size >= 0x7f000000;
}

/** WAV and AIFF. Until its exporter closes it, the size of the samples is 0 or more than there is. */
static bool has_all_samples(file *f, const char *name, bool is_big_endian) {
    for (uint64_t at = 12; at + 8 <= f->size;) {
        uint64_t size = number_at(f, at + 4, 4, is_big_endian);
        if (has(f, at, name))
            return size && at + 8 < f->size && fits_or_is_streamed(f, at + 8, size);
        at += 8 + size + size % 2;
    }
    return false;
}

static bool is_whole_riff(file *f) {
    return has(f, 8, "WAVE") ? has_all_samples(f, "data", has(f, 0, "RIFX"))
                             : f->size > 12 && 8 + number_at(f, 4, 4, false) <= f->size;
}

static bool is_whole_aiff(file *f) {
    return has_all_samples(f, "SSND", true);
}

static bool is_whole_ogg(file *f) {
    enum { HEADER = 27, LAST_PAGE = 4 };
    uint64_t at = 0;
    unsigned flags = 0;
    while (has(f, at, "OggS")) {
        flags = byte_at(f, at + 5);
        uint64_t table = at + HEADER, count = byte_at(f, table - 1);
        at = table + count;
        for (uint64_t i = 0; i < count; i++)
            at += byte_at(f, table + i);
    }
    return at <= f->size && (flags & LAST_PAGE);
}

/** Of a frame of MPEG audio, layer III; 0 when none starts here. */
static uint64_t mp3_frame_size(file *f, uint64_t at) {
    static const unsigned kilobits[2][16] = {{0, 8, 16, 24, 32, 40, 48, 56, 64, 80, 96, 112, 128, 144, 160},
                                             {0, 32, 40, 48, 56, 64, 80, 96, 112, 128, 160, 192, 224, 256, 320}};
    static const unsigned rates[4] = {44100, 48000, 32000}, divisors[4] = {4, 0, 2, 1};
    uint64_t header = number_at(f, at, 3, true);
    unsigned version = header >> 11 & 3, rate = rates[header >> 2 & 3], bits = kilobits[version == 3][header >> 4 & 15];
    if ((header & 0xffe600) != 0xffe200 || !divisors[version] || !rate || !bits)
        return 0;
    return (version == 3 ? 144000 : 72000) * bits / (rate / divisors[version]) + (header >> 1 & 1);
}

/** One that is cut between two frames is a shorter sound, and passes. */
static bool is_whole_mp3(file *f) {
    uint64_t at = 0;
    for (unsigned i = 6; i < 10 && has(f, 0, "ID3"); i++)
        at = at << 7 | (byte_at(f, i) & 0x7f);
    at += has(f, 0, "ID3") ? 10 : 0;
    if (at + 4 > f->size)
        return false;
    for (uint64_t size; (size = mp3_frame_size(f, at)) != 0;)
        at += size;
    /* Some encoders count a last byte of padding that they don't write. */
    return at <= f->size + 1;
}

/** Whether the frame at `at` reaches the count of samples in the header. Its number is coded as UTF-8 is. */
static bool is_last_flac_frame(file *f, uint64_t at) {
    unsigned first = byte_at(f, at + 4), length = 0;
    while (length < 7 && first << length & 0x80)
        length++;
    uint64_t number = first & 0x7fU >> length, block = number_at(f, 10, 2, true);
    for (unsigned i = 1; i < length; i++)
        number = number << 6 | (byte_at(f, at + 4 + i) & 0x3f);
    bool counts_samples = byte_at(f, at + 1) & 1;
    return (counts_samples ? number : number * block) + block >= (number_at(f, 21, 5, true) & 0xfffffffffU);
}

/** FLAC doesn't say how many bytes its sound takes, but each frame ends in a CRC-16 that makes the frame's own 0. */
static bool is_whole_flac(file *f) {
    enum { LONGEST_FRAME = 256 << 10, MOST_TRIES = 64, TAG_SIZE = 128 };
    uint64_t end = f->size > TAG_SIZE && has(f, f->size - TAG_SIZE, "TAG") ? f->size - TAG_SIZE : f->size;
    uint64_t starts[MOST_TRIES], count = 0;
    for (uint64_t at = end > LONGEST_FRAME ? end - LONGEST_FRAME : 0; at + 1 < end; at++)
        if (byte_at(f, at) == 0xff && byte_at(f, at + 1) >> 1 == 0x7c)
            starts[count++ % MOST_TRIES] = at;
    for (uint64_t tries = 1; tries <= count && tries <= MOST_TRIES; tries++) {
        unsigned crc = 0;
        uint64_t start = starts[(count - tries) % MOST_TRIES];
        for (uint64_t at = start; at < end; at++) {
            crc ^= byte_at(f, at) << 8;
            for (int bit = 0; bit < 8; bit++)
                crc = (crc << 1 ^ (crc & 0x8000 ? 0x8005 : 0)) & 0xffff;
        }
        if (!crc)
            return is_last_flac_frame(f, start);
    }
    return false;
}

static bool is_whole_mp4(file *f) {
    bool has_index = false;
    uint64_t at = 0;
    while (at + 8 <= f->size) {
        uint64_t size = number_at(f, at, 4, true);
        size = size == 1 ? number_at(f, at + 8, 8, true) : size ? size : f->size - at;
        if (size < 8 || size > f->size - at)
            return false;
        has_index |= has(f, at + 4, "moov") || has(f, at + 4, "meta");
        at += size;
    }
    return has_index;
}

static bool is_whole_png(file *f) {
    for (uint64_t at = 8; at + 12 <= f->size; at += 12 + number_at(f, at, 4, true))
        if (has(f, at + 4, "IEND"))
            return true;
    return false;
}

/** Segments are stepped over, since one may hold a thumbnail with an end mark of its own. */
static bool is_whole_jpeg(file *f) {
    enum { END = 0xd9, FIRST_RESTART = 0xd0, LAST_RESTART = 0xd7 };
    for (uint64_t at = 2; at + 1 < f->size; at++) {
        unsigned mark = byte_at(f, at) == 0xff ? byte_at(f, at + 1) : 0;
        if (mark == END)
            return true;
        if (mark >= 0xc0 && mark != 0xff && (mark < FIRST_RESTART || mark > LAST_RESTART))
            at += 1 + number_at(f, at + 2, 2, true);
    }
    return false;
}

static bool is_whole_glb(file *f) {
    uint64_t stated = number_at(f, 8, 4, false);
    return stated > 20 && stated <= f->size;
}

static bool is_never_whole(file *f) {
    (void)f;
    return false;
}

bl_wholeness bl_container_check(bl_db *db, const bl_content *content) {
    static const struct {
        unsigned offset;
        const char *signature;
        bool (*is_whole)(file *f);
    } formats[] = {
        {0, "RIFF", is_whole_riff},
        {0, "RIFX", is_whole_riff},
        {0, "RF64", is_whole_riff},
        {0, "FORM", is_whole_aiff},
        {0, "OggS", is_whole_ogg},
        {0, "ID3", is_whole_mp3},
        {0, "fLaC", is_whole_flac},
        {4, "ftyp", is_whole_mp4},
        {0, "\x89PNG", is_whole_png},
        {0, "\xff\xd8\xff", is_whole_jpeg},
        {0, "glTF", is_whole_glb},
        {0, "version https://git-lfs", is_never_whole},
    };
    file f = {db, content, content->size};
    for (int i = 0; i < BL_COUNT(formats); i++)
        if (has(&f, formats[i].offset, formats[i].signature))
            return formats[i].is_whole(&f) ? BL_WHOLE : BL_BROKEN;
    if (mp3_frame_size(&f, 0))
        return is_whole_mp3(&f) ? BL_WHOLE : BL_BROKEN;
    return f.size ? BL_UNCLEAR : BL_BROKEN;
}
