#include "data/files/sounds.h"

/** Vorbis or Opus. Streams may be chained, one after another, and other streams may lie between their pages. */
static bl_sound_headers read_ogg(bl_window *f) {
    enum { HEADER = 27, FIRST_PAGE = 2, LAST_PAGE = 4, OPUS_RATE = 48000 };
    uint64_t at = 0, followed = 0, rate = 0, skipped = 0;
    unsigned flags = 0;
    double before = 0, length = -1;
    while (bl_window_has(f, at, "OggS")) {
        flags = bl_window_byte(f, at + 5);
        uint64_t samples = bl_window_number(f, at + 6, 8, false), stream = bl_window_number(f, at + 14, 4, false);
        uint64_t table = at + HEADER, body = table + bl_window_byte(f, table - 1);
        bool is_opus = bl_window_has(f, body, "OpusHead");
        if (!rate && (flags & FIRST_PAGE) && (is_opus || bl_window_has(f, body, "\001vorbis"))) {
            followed = stream;
            rate = is_opus ? OPUS_RATE : bl_window_number(f, body + 12, 4, false);
            skipped = is_opus ? bl_window_number(f, body + 10, 2, false) : 0;
            before = length > 0 ? length : 0;
        }
        for (at = body; table < body; table++)
            at += bl_window_byte(f, table);
        /* A page on which no packet ends has -1 for its samples. */
        if (rate && stream == followed && at <= f->size && samples >= skipped && samples <= INT64_MAX)
            length = before + (double)(samples - skipped) / (double)rate;
        if (stream == followed && (flags & LAST_PAGE))
            rate = 0;
    }
    return (bl_sound_headers){length, at <= f->size && (flags & LAST_PAGE)};
}

typedef struct mp3_frame {
    unsigned size; /**< 0 when no frame of layer III starts here. */
    unsigned rate, samples;
    unsigned body; /**< Where its side information ends. */
} mp3_frame;

static mp3_frame mp3_frame_at(bl_window *f, uint64_t at) {
    static const unsigned kilobits[2][16] = {{0, 8, 16, 24, 32, 40, 48, 56, 64, 80, 96, 112, 128, 144, 160},
                                             {0, 32, 40, 48, 56, 64, 80, 96, 112, 128, 160, 192, 224, 256, 320}};
    static const unsigned rates[4] = {44100, 48000, 32000}, divisors[4] = {4, 0, 2, 1};
    static const unsigned side_sizes[2][2] = {{17, 9}, {32, 17}};
    unsigned header = (unsigned)bl_window_number(f, at, 3, true), version = header >> 11 & 3;
    bool is_mpeg1 = version == 3, is_mono = bl_window_byte(f, at + 3) >> 6 == 3;
    unsigned rate = divisors[version] ? rates[header >> 2 & 3] / divisors[version] : 0;
    unsigned bits = kilobits[is_mpeg1][header >> 4 & 15], samples = is_mpeg1 ? 1152 : 576;
    if ((header & 0xffe600) != 0xffe200 || !rate || !bits)
        return (mp3_frame){0};
    return (mp3_frame){samples * 125 * bits / rate + (header >> 1 & 1), rate, samples,
                       4 + side_sizes[is_mpeg1][is_mono]};
}

/** The samples that a player leaves out: a first frame that is only a tag, and the encoder's padding that it names. */
static uint64_t mp3_unplayed(bl_window *f, uint64_t at, mp3_frame first) {
    static const unsigned field_sizes[] = {4, 4, 100, 4};
    uint64_t tag = at + first.body;
    if (!bl_window_has(f, tag, "Xing") && !bl_window_has(f, tag, "Info"))
        return bl_window_has(f, at + 36, "VBRI") ? first.samples : 0;
    uint64_t fields = bl_window_number(f, tag + 4, 4, true), encoder = tag + 8;
    for (unsigned i = 0; i < 4; i++)
        encoder += fields >> i & 1 ? field_sizes[i] : 0;
    bool has_padding = bl_window_has(f, encoder, "LAME") || bl_window_has(f, encoder, "Lav");
    uint64_t padding = has_padding ? bl_window_number(f, encoder + 21, 3, true) : 0;
    return first.samples + (padding >> 12) + (padding & 0xfff);
}

static bl_sound_headers read_mp3(bl_window *f) {
    uint64_t at = 0, samples = 0;
    while (bl_window_has(f, at, "ID3")) {
        uint64_t size = 0;
        for (unsigned i = 6; i < 10; i++)
            size = size << 7 | (bl_window_byte(f, at + i) & 0x7f);
        at += 10 + size;
    }
    /* Some taggers pad past the size that they give. */
    while (at < f->size && !bl_window_byte(f, at))
        at++;
    mp3_frame first = mp3_frame_at(f, at);
    if (!first.size)
        return (bl_sound_headers){-1, at + 4 <= f->size};
    uint64_t unplayed = mp3_unplayed(f, at, first);
    for (mp3_frame frame = first; frame.size; frame = mp3_frame_at(f, at)) {
        at += frame.size;
        samples += frame.samples;
    }
    /* Some encoders count a last byte of padding that they don't write. */
    return (bl_sound_headers){samples > unplayed ? (double)(samples - unplayed) / first.rate : 0, at <= f->size + 1};
}

/** 0 when the encoder wrote to a pipe. */
static uint64_t flac_samples(bl_window *f) {
    return bl_window_number(f, 21, 5, true) & 0xfffffffffU;
}

/** Whether the frame at `at` reaches the count of samples in the header. Its number is coded as UTF-8 is. */
static bool is_last_flac_frame(bl_window *f, uint64_t at) {
    unsigned first = bl_window_byte(f, at + 4), length = 0;
    while (length < 7 && first << length & 0x80)
        length++;
    uint64_t number = first & 0x7fU >> length, block = bl_window_number(f, 10, 2, true);
    for (unsigned i = 1; i < length; i++)
        number = number << 6 | (bl_window_byte(f, at + 4 + i) & 0x3f);
    bool counts_samples = bl_window_byte(f, at + 1) & 1;
    return (counts_samples ? number : number * block) + block >= flac_samples(f);
}

/** FLAC doesn't say how many bytes its sound takes, but each frame ends in a CRC-16 that makes the frame's own 0. */
static bool is_whole_flac(bl_window *f) {
    enum { LONGEST_FRAME = 256 << 10, MOST_TRIES = 64, TAG_SIZE = 128 };
    uint64_t end = f->size > TAG_SIZE && bl_window_has(f, f->size - TAG_SIZE, "TAG") ? f->size - TAG_SIZE : f->size;
    uint64_t starts[MOST_TRIES], count = 0;
    for (uint64_t at = end > LONGEST_FRAME ? end - LONGEST_FRAME : 0; at + 1 < end; at++)
        if (bl_window_byte(f, at) == 0xff && bl_window_byte(f, at + 1) >> 1 == 0x7c)
            starts[count++ % MOST_TRIES] = at;
    for (uint64_t tries = 1; tries <= count && tries <= MOST_TRIES; tries++) {
        unsigned crc = 0;
        uint64_t start = starts[(count - tries) % MOST_TRIES];
        for (uint64_t at = start; at < end; at++) {
            crc ^= bl_window_byte(f, at) << 8;
            for (int bit = 0; bit < 8; bit++)
                crc = (crc << 1 ^ (crc & 0x8000 ? 0x8005 : 0)) & 0xffff;
        }
        if (!crc)
            return is_last_flac_frame(f, start);
    }
    return false;
}

static bl_sound_headers read_flac(bl_window *f) {
    uint64_t rate = bl_window_number(f, 18, 3, true) >> 4, samples = flac_samples(f);
    return (bl_sound_headers){rate && samples ? (double)samples / (double)rate : -1, is_whole_flac(f)};
}

bool bl_sound_read_headers(bl_window *file, bl_sound_headers *out) {
    if (bl_window_has(file, 0, "OggS"))
        *out = read_ogg(file);
    else if (bl_window_has(file, 0, "fLaC"))
        *out = read_flac(file);
    else if (bl_window_has(file, 0, "ID3") || mp3_frame_at(file, 0).size)
        *out = read_mp3(file);
    else
        return false;
    return true;
}
