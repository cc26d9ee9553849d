/* The length of a sound, and the loudness of a WAV file. */
#include "base/bytes.h"
#include "base/text.h"
#include "data/files/sounds.h"
#include "kinds/plays/speech.h"
#include "kinds/plays/track.h"

#include <math.h>
#include <string.h>

enum { PCM = 1, FLOATS = 3, EXTENSIBLE = 0xfffe };
enum { WINDOWS_A_SECOND = 30, LEAST_RATE = 1000, MOST_CHUNKS = 1000, BLOCK_SIZE = 1 << 18 };

/* A program that writes to a pipe gives its samples a size near 2 or 4 GiB. */
enum { LEAST_PIPED_SIZE = 0x7fff0000 };

/* Below this, 60 dB under full scale, a whole recording counts as silence. */
static const double SILENCE = 0.001;
static const double WIDEST_JAW = 0.7;

typedef struct wave {
    uint32_t encoding, channels, rate, bytes_a_second, frame_size, bits;
    size_t start, size; /**< Of the samples. */
    size_t promised;    /**< Their size by the header. */
} wave;

static uint32_t little_endian(const unsigned char *bytes, size_t size) {
    return (uint32_t)bl_little_endian(bytes, size);
}

static void read_format(bl_opening *opening, size_t at, size_t size, wave *out) {
    unsigned char bytes[26] = {0};
    if (!bl_files_read(opening->files, opening->file, at, size < sizeof bytes ? size : sizeof bytes, bytes))
        return;
    out->encoding = little_endian(bytes, 2) == EXTENSIBLE ? little_endian(bytes + 24, 2) : little_endian(bytes, 2);
    out->channels = little_endian(bytes + 2, 2);
    out->rate = little_endian(bytes + 4, 4);
    out->bytes_a_second = little_endian(bytes + 8, 4);
    out->frame_size = little_endian(bytes + 12, 2);
    out->bits = little_endian(bytes + 14, 2);
}

static void read_chunks(bl_opening *opening, wave *out) {
    unsigned char header[8];
    size_t at = 12;
    for (int i = 0; i < MOST_CHUNKS && !(out->start && out->rate); i++) {
        if (!bl_files_read(opening->files, opening->file, at, sizeof header, header))
            return;
        at += sizeof header;
        /* A program that writes to a pipe can't go back to put in the size, and leaves 0 or too much. */
        size_t given = little_endian(header + 4, 4), left = opening->file->size - at;
        bool is_data = memcmp(header, "data", 4) == 0;
        size_t size = given < left && (given || !is_data) ? given : left;
        if (memcmp(header, "fmt ", 4) == 0) {
            read_format(opening, at, size, out);
        } else if (is_data) {
            out->start = at;
            out->size = size;
            out->promised = given < LEAST_PIPED_SIZE ? given : size;
        }
        at += size + size % 2;
    }
}

static bool has_plain_samples(const wave *w) {
    bool is_known = w->encoding == PCM ? w->bits && w->bits % 8 == 0 && w->bits <= 32
                                       : w->encoding == FLOATS && (w->bits == 32 || w->bits == 64);
    return is_known && w->frame_size == w->channels * w->bits / 8;
}

/** From -1 to 1. */
static double decode(const wave *w, const unsigned char *bytes) {
    if (w->encoding == PCM) {
        double half = (double)(1U << (w->bits - 1)), value = little_endian(bytes, w->bits / 8);
        return (w->bits == 8 ? value - half : value < half ? value : value - 2 * half) / half;
    }
    uint32_t low = little_endian(bytes, 4);
    uint64_t both = w->bits == 64 ? (uint64_t)little_endian(bytes + 4, 4) << 32 | low : 0;
    float narrow;
    double wide;
    memcpy(&narrow, &low, sizeof narrow);
    memcpy(&wide, &both, sizeof wide);
    double value = w->bits == 64 ? wide : narrow;
    return fabs(value) <= 16 ? value : 0;
}

/** Adds a key in the middle of each window with its root mean square, and returns the greatest. */
static double measure(bl_opening *opening, const wave *w, unsigned char *block, bl_track_builder *levels) {
    size_t width = w->bits / 8, total = w->size / w->frame_size * w->channels, in_block = BLOCK_SIZE / width;
    size_t window = (size_t)(w->rate / WINDOWS_A_SECOND) * w->channels, summed = 0;
    double sum = 0, loudest = 0;
    for (size_t i = 0; i < total; i++) {
        size_t count = total - i < in_block ? total - i : in_block;
        if (i % in_block == 0 &&
            !bl_files_read(opening->files, opening->file, w->start + i * width, count * width, block))
            break;
        double sample = decode(w, block + i % in_block * width);
        sum += sample * sample;
        if (++summed < window && i + 1 < total)
            continue;
        double level = sqrt(sum / (double)summed);
        bl_track_add(levels, ((double)i + 1 - (double)summed / 2) / w->channels / w->rate, &level);
        loudest = fmax(loudest, level);
        sum = 0;
        summed = 0;
    }
    return loudest;
}

static bl_play_track scale(bl_arena *arena, const bl_play_track *levels, double factor, const char *const *names) {
    bl_track_builder scaled = {arena, {.width = 1, .names = names}};
    for (int i = 0; i < levels->key_count; i++) {
        const double *key = bl_track_key(levels, i);
        bl_track_add(&scaled, key[0], &(double){round(key[1] * factor * 1000) / 1000});
    }
    return scaled.track;
}

bl_mouth bl_mouth_from_loudness(bl_arena *arena, const char *path, const bl_play_track *levels, double factor) {
    static const char *const vrm_names[] = {"aa"}, *const arkit_names[] = {"jawOpen"};
    return (bl_mouth){path, "loudness", scale(arena, levels, factor, vrm_names),
                      scale(arena, levels, factor * WIDEST_JAW, arkit_names)};
}

static bl_mouth follow_loudness(bl_opening *opening, const wave *w, double length) {
    bl_arena scratch = {.allocator = opening->arena->allocator};
    bl_track_builder levels = {&scratch, {.width = 1}};
    unsigned char *block = bl_arena_take(&scratch, BLOCK_SIZE, 1);
    double loudest = block ? measure(opening, w, block, &levels) : 0, factor = loudest > SILENCE ? 1 / loudest : 0;
    bl_track_add(&levels, length, &(double){0});
    bl_mouth mouth = bl_mouth_from_loudness(opening->arena, opening->file->path, &levels.track, factor);
    opening->arena->failed |= scratch.failed;
    bl_arena_free(&scratch);
    return mouth;
}

static bool read_part(void *context, size_t offset, size_t size, void *out) {
    bl_opening *opening = context;
    return bl_files_read(opening->files, opening->file, offset, size, out);
}

static const void *read_compressed(bl_opening *opening, bl_speech *speech) {
    bl_window file = {read_part, opening, opening->file->size};
    bl_sound_headers sound = {-1, true};
    if (!bl_sound_read_headers(&file, &sound) && bl_text_ends_with_ignoring_case(opening->file->path, ".wav"))
        return bl_opening_fail(opening, "It is not a WAV file, whatever its name says.");
    speech->length = sound.length;
    speech->is_cut_short = !sound.is_whole;
    return speech;
}

static const void *read_audio(bl_opening *opening) {
    bl_speech *speech = bl_arena_take(opening->arena, 1, sizeof *speech);
    char start[12] = {0};
    if (!speech)
        return NULL;
    bl_files_read(opening->files, opening->file, 0, sizeof start, start);
    if (memcmp(start, "RIFF", 4) != 0 || memcmp(start + 8, "WAVE", 4) != 0)
        return read_compressed(opening, speech);
    wave w = {0};
    read_chunks(opening, &w);
    bool is_plain = has_plain_samples(&w);
    if (!w.start || !w.frame_size || w.rate < LEAST_RATE || !(is_plain || w.bytes_a_second))
        return bl_opening_fail(opening, "It has no samples, or doesn't say how they are stored. Export it again.");
    size_t frames = w.size / w.frame_size;
    speech->length = is_plain ? (double)frames / w.rate : (double)w.size / w.bytes_a_second;
    if (w.promised / w.frame_size > frames)
        speech->promised = (double)w.promised / (is_plain ? (double)w.frame_size * w.rate : w.bytes_a_second);
    if (is_plain)
        speech->mouth = follow_loudness(opening, &w, speech->length);
    return speech;
}

const bl_format bl_audio_format = {"audio", read_audio};
