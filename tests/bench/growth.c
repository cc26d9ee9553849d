/* Reading a file ten times the size: the processor time and the peak of memory, as ratios. */
#include "base/buffer.h"
#include "data/library/library.h"
#include "kinds/model_settings/collision.h"
#include "support/measure.h"

#include <malloc.h>
#include <stdio.h>
#include <stdlib.h>

enum { SMALL = 900, MOST_RATIO = 15 };

/** A file is these texts in turn. The second and the fourth are repeated, with the item's number for each `@`. */
typedef struct sample {
    const char *what, *path, *texts[5];
} sample;

static const char TRIANGLE[] =
    "{'asset': {'version': '2.0'}, 'buffers': [{'byteLength': 36, 'uri': "
    "'data:;base64,AAAAAAAAAAAAAAAAAACAPwAAAAAAAAAAAAAAAAAAgD8AAAAA'}], 'bufferViews': [{'buffer': 0, 'byteLength': "
    "36}], 'accessors': [{'bufferView': 0, 'componentType': 5126, 'count': 3, 'type': 'VEC3'}], 'meshes': [{";

static const sample samples[] = {
    {"postures",
     "a.smweapon",
     {"{'id': 'a', 'postures': [", "{'id': 'p@', 'name': 'P@'},", "{'id': 'z', 'name': 'Z'}]}"}},
    {"graph nodes",
     "a.graph",
     {"{'inputs': [{'name': 'x', 'type': 'float'}], 'root': {'name': 'r', 'type': 'stateMachine', 'children': [",
      "{'name': 'n@', 'type': 'empty', 'condition': 'x > @', 'transitions': [{'to': 'z'}]},",
      "{'name': 'z', 'type': 'empty'}]}}"}},
    {"weapons of an arsenal", "a.json", {"{", "'W@': {'slotType': 'melee'},", "'Z': {'slotType': 'melee'}}"}},
    {"models", "a.json", {"{", "'1@': {'mass': 1},", "'2': {'mass': 1}}"}},
    {"glTF nodes that share a mesh of as many keys",
     "a.gltf",
     {TRIANGLE, "'key@': 0,", "'primitives': [{'attributes': {'POSITION': 0}}]}], 'nodes': [", "{'mesh': 0},",
      "{'mesh': 0}]}"}},
};

typedef struct reading {
    const sample *sample;
    bl_buffer text;
    size_t held, peak;
} reading;

static void *resize(void *context, void *memory, size_t size) {
    reading *r = context;
    r->held -= malloc_usable_size(memory);
    if (!size) {
        free(memory);
        return NULL;
    }
    memory = realloc(memory, size);
    r->held += malloc_usable_size(memory);
    r->peak = r->held > r->peak ? r->held : r->peak;
    return memory;
}

static void read_once(void *context) {
    reading *r = context;
    bl_arena arena = {.allocator = {resize, r}};
    bl_library *empty = bl_library_create(&(bl_library_options){.allocator = arena.allocator});
    bl_library *library = bl_library_change(empty, &(bl_file){r->sample->path, r->text.bytes, r->text.size}, 1);
    const char *fault = bl_library_error(library);
    if (!bl_path_may_be_document(r->sample->path)) {
        bl_source source = bl_library_source(library);
        bl_files files = {&source, &arena};
        if (bl_files_open(&files, bl_files_at(&files, r->sample->path), &bl_collision_format, NULL, &fault))
            fault = NULL;
        bl_files_let_go(&files);
    }
    if (fault) {
        fprintf(stderr, "The sample of %s is refused: %s\n", r->sample->what, fault);
        exit(1);
    }
    bl_arena_free(&arena);
    bl_library_destroy(library);
    bl_library_destroy(empty);
}

static reading make(const sample *from, int count) {
    reading r = {from};
    for (int part = 0; part < BL_COUNT(from->texts) && from->texts[part]; part++)
        for (int item = 0; item < (part % 2 ? count : 1); item++)
            for (const char *at = from->texts[part]; *at; at++)
                if (*at == '@')
                    bl_buffer_print(&r.text, "%04d", item);
                else
                    bl_buffer_add_byte(&r.text, (char)(*at == '\'' ? '"' : *at));
    return r;
}

int main(void) {
    /* Otherwise only the larger file would pay for page faults. */
    mallopt(M_TRIM_THRESHOLD, 1 << 30);
    mallopt(M_MMAP_THRESHOLD, 1 << 25);
    for (int i = 0; i < BL_COUNT(samples); i++) {
        reading small = make(&samples[i], SMALL), large = make(&samples[i], 10 * SMALL);
        contender pair[] = {{read_once, &small}, {read_once, &large}};
        measure(pair, 2);
        char what[100];
        snprintf(what, sizeof what, "Ten times the %s: time", samples[i].what);
        print_ratio(what, pair[1].seconds / pair[0].seconds, MOST_RATIO);
        print_ratio("  and memory", (double)large.peak / (double)small.peak, MOST_RATIO);
        bl_buffer_free(&small.text);
        bl_buffer_free(&large.text);
    }
    return 0;
}
