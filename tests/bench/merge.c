/* A three-way merge, against reading and checking the three versions and the result, which any merge must do. */
#include "data/merge/merge.h"
#include "support/measure.h"

#include <stdlib.h>

enum { ITEMS = 5000 };

typedef struct sample {
    const char *what, *path;
    int step; /**< Each side changes one item in this many. */
    bool is_play, has_one_clip;
    bl_buffer texts[3];
} sample;

static void write_version(sample *s, int side) {
    bl_buffer *out = &s->texts[side];
    bl_buffer_add(out, s->is_play ? "{\"actors\": [{\"id\": \"a\"}], \"timeline\": [\n" : "{\n");
    for (int i = 0; i < ITEMS; i++) {
        int mine = side == 1 && i % s->step == 0, theirs = side == 2 && i % s->step == 0;
        bl_buffer_add(out, i ? ",\n" : "");
        if (s->is_play)
            bl_buffer_print(
                out, "{\"action\": \"animate\", \"actor\": \"a\", \"clip\": \"c%d\", \"start\": %d, \"duration\": %d}",
                s->has_one_clip ? 0 : i, 3 * i + mine, 1 + theirs);
        else
            bl_buffer_print(out, "\"%d\": {\"name\": \"model %d\", \"mass\": %d, \"drag\": %d}", i, i, 1 + mine,
                            1 + theirs);
    }
    bl_buffer_add(out, s->is_play ? "]}" : "}");
}

static void read_versions(void *context) {
    const sample *s = context;
    for (int i = 0; i < 4; i++)
        bl_document_destroy(
            bl_document_read(s->texts[i % 3].bytes, s->texts[i % 3].size, &(bl_document_options){s->path}));
}

static void merge_versions(void *context) {
    const sample *s = context;
    bl_version v[3];
    for (int i = 0; i < 3; i++)
        v[i] = (bl_version){s->texts[i].bytes, s->texts[i].size};
    bl_arena arena = {0};
    bl_merge merge;
    if (!bl_merge_versions(&arena, v[0], v[1], v[2], &(bl_merge_options){s->path}, &merge) || merge.conflict_count ||
        merge.whole)
        abort();
    bl_arena_free(&arena);
}

int main(void) {
    sample samples[] = {
        {"merge / read: 5,000 models, one changed on both sides", "models.json", ITEMS, false},
        {"merge / read: 5,000 models, all changed on both sides", "models.json", 1, false},
        {"merge / read: 5,000 cues, all moved and all resized", "play.json", 1, true},
        {"merge / read: 5,000 cues of one clip, all moved and all resized", "play.json", 1, true, true},
    };
    for (int i = 0; i < BL_COUNT(samples); i++) {
        for (int side = 0; side < 3; side++)
            write_version(&samples[i], side);
        contender contenders[] = {{merge_versions, &samples[i]}, {read_versions, &samples[i]}};
        measure(contenders, 2);
        print_ratio(samples[i].what, contenders[0].seconds / contenders[1].seconds, 0);
        for (int side = 0; side < 3; side++)
            bl_buffer_free(&samples[i].texts[side]);
    }
    return 0;
}
