/* Model settings against a bare parse, and how both kinds grow. */
#include "base/buffer.h"
#include "bench/support/measure.h"

#include <backlot/hull.h>
#include <backlot/library.h>
#include <backlot/performance.h>

#include <cjson/cJSON.h>
#include <malloc.h>
#include <stdio.h>
#include <stdlib.h>

enum { LOOK_UPS = 4096 };

static volatile double sink;

static void parse(void *text) {
    cJSON_Delete(cJSON_Parse(bl_buffer_text(text)));
}

static bl_document *read_text(const bl_buffer *text) {
    bl_document *document = bl_document_read(text->bytes, text->size, &(bl_document_options){.path = "a.json"});
    if (!document || !bl_document_kind(document) || !bl_document_is_valid(document))
        abort();
    return document;
}

static void read_alone(void *text) {
    bl_document_destroy(read_text(text));
}

/** A document, and its side file if that has any text. */
static void read_in_project(void *context) {
    const bl_buffer *texts = context;
    bl_file files[] = {{"a.json", texts[0].bytes, texts[0].size}, {"a.backlot.json", texts[1].bytes, texts[1].size}};
    bl_library *empty = bl_library_create(&(bl_library_options){.hull_volume = bl_hull_volume});
    bl_library *library = empty ? bl_library_change(empty, files, texts[1].size ? 2 : 1) : NULL;
    if (!library || bl_library_error(library))
        abort();
    bl_library_destroy(library);
    bl_library_destroy(empty);
}

static int id_of(int index) {
    return 321 + index * 7;
}

static void write_models(bl_buffer *texts, int count) {
    bl_buffer_add(&texts[0], "{");
    bl_buffer_add(&texts[1], "{\"catalogue\": {");
    for (int i = 0; i < count; i++) {
        const char *end = i + 1 < count ? "," : "}";
        bl_buffer_print(&texts[0],
                        "\n    \"%d\": {\n        \"name\": \"prop_%d\",\n        \"shape\": \"%s\",\n"
                        "        \"offset\": [0.078, 0.034, 0.%03d],\n        \"bounce\": 0.5\n    }%s",
                        id_of(i), i, i % 2 ? "box" : "model", i % 1000, end);
        bl_buffer_print(&texts[1],
                        "\n\"%d\": {\"boxes\": [{\"min\": [0, 0, 0], \"max\": [1, 1, %d], \"surface\": \"DOOR\"}]}%s",
                        id_of(i), 1 + i % 9, end);
    }
    bl_buffer_add(&texts[1], "}");
}

/** The events are not in the order of time. */
static bl_buffer write_play(int count) {
    static const char *const actions[] = {"\"action\": \"move\", \"duration\": 30, \"to\": {\"x\": 1, \"z\": 2}",
                                          "\"clip\": \"walk.vrma\", \"loop\": true",
                                          "\"text\": \"A line\", \"duration\": 0.1",
                                          "\"action\": \"expression\", \"expression\": \"happy\", \"duration\": 1",
                                          "\"action\": \"camera\", \"duration\": 1"};
    bl_buffer text = {0};
    bl_buffer_add(&text, "{\"actors\": [{\"id\": \"a\"}, {\"id\": \"b\"}], \"timeline\": [");
    for (int i = 0; i < count; i++)
        bl_buffer_print(&text, "\n{\"actor\": \"%c\", \"start\": %d.5, %s}%s", 'a' + i % 2, i * 7919 % count,
                        actions[i % BL_COUNT(actions)], i + 1 < count ? "," : "]}");
    return text;
}

typedef struct search {
    bl_document *document;
    int ids[LOOK_UPS];
} search;

static void look_up(void *context) {
    const search *s = context;
    const bl_model_settings *settings = bl_document_model_settings(s->document);
    int found = 0;
    for (int i = 0; i < LOOK_UPS; i++)
        found += bl_model_settings_find(settings, s->ids[i]) != NULL;
    if (found != LOOK_UPS)
        abort();
}

static void seek(void *document) {
    const bl_performance *performance = bl_play_performance(bl_document_play(document));
    for (int i = 0; i < 100; i++) {
        double time = performance->duration * (i * 37 % 100) / 100;
        bl_shown_clip clips[8];
        sink = bl_performer_at(performance->performers, time).heading +
               bl_performer_clips(performance->performers, time, clips, 8);
    }
}

static void compare(const char *what, contender ours, contender baseline, double most) {
    contender both[] = {ours, baseline};
    measure(both, 2);
    print_ratio(what, both[0].seconds / both[1].seconds, most);
}

static void compare_real_file(void) {
    const char *folder = getenv("BACKLOT_CORPUS");
    bl_buffer path = {0}, texts[2] = {0};
    bl_buffer_print(&path, "%s/model-settings/models.json", folder ? folder : "../shared/corpus");
    FILE *file = fopen(bl_buffer_text(&path), "rb");
    bl_buffer_free(&path);
    if (!file) {
        puts("Skipped the 203 real models: the corpus is absent.");
        return;
    }
    for (int byte; (byte = fgetc(file)) != EOF;)
        bl_buffer_add_byte(texts, (char)byte);
    fclose(file);
    compare("203 models: read and checked / cJSON_Parse", (contender){read_alone, texts}, (contender){parse, texts}, 2);
    compare("203 models: the same in a project / cJSON_Parse", (contender){read_in_project, texts},
            (contender){parse, texts}, 2);
    bl_buffer_free(texts);
}

int main(void) {
    static const int counts[] = {10, 1000, 10000};
    static bl_buffer models[3][2], plays[2];
    static search searches[3];
    /* Otherwise glibc keeps the small cases' memory and gives back the large ones', which then pay for page faults. */
    mallopt(M_MMAP_THRESHOLD, 32 << 20);
    mallopt(M_TRIM_THRESHOLD, 1 << 30);
    compare_real_file();
    for (int i = 0; i < 3; i++) {
        write_models(models[i], counts[i]);
        searches[i].document = read_text(models[i]);
        for (int j = 0; j < LOOK_UPS; j++)
            searches[i].ids[j] = id_of(j * 7919 % counts[i]);
    }
    compare("A look-up among 10,000 models / among 10", (contender){look_up, &searches[2]},
            (contender){look_up, &searches[0]}, 1.25);
    compare("Reading 10,000 models / 1,000", (contender){read_alone, models[2]}, (contender){read_alone, models[1]},
            12);
    compare("Reading 10,000 models with a catalogue / 1,000", (contender){read_in_project, models[2]},
            (contender){read_in_project, models[1]}, 12);
    plays[0] = write_play(1000);
    plays[1] = write_play(10000);
    compare("Compiling 10,000 cues / 1,000", (contender){read_alone, &plays[1]}, (contender){read_alone, &plays[0]},
            12);
    compare("The state among 10,000 cues / among 1,000", (contender){seek, read_text(&plays[1])},
            (contender){seek, read_text(&plays[0])}, 0);
    return 0;
}
