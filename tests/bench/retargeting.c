/* What retargeting costs: in a frame against a native clip, and when a pack of clips is baked. */
#include "bench/support/measure.h"
#include "rigs/bodies.h"

#include <backlot/animator.h>
#include <backlot/pose.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { CLIPS = 46, KEYS = 46, CROWD = 200, MOST_FILES = 4 };

static bl_arena arena;

/** A graph that has all the clips of `source`, and plays the first. */
static bl_file graph_file(const char *rig, const char *source) {
    bl_buffer text = {0};
    bl_buffer_print(&text, "{\"rig\": \"%s\", \"sets\": [", rig);
    for (int i = 0; i < CLIPS; i++)
        bl_buffer_print(&text, "%s{\"animations\": {\"a\": \"%s#%d\"}}", i ? "," : "", source, i);
    bl_buffer_add(&text, "], \"root\": {\"type\": \"simple\", \"animations\": [{\"slot\": \"a\"}]}}");
    bl_file file = {"a.graph", bl_arena_copy(&arena, text.bytes, text.size), text.size};
    bl_buffer_free(&text);
    return file;
}

typedef struct project {
    bl_file files[MOST_FILES]; /**< The graph is last. */
    int count;
    bl_library *models; /**< With the models read, and no clip baked. */
} project;

static bl_library *load(const project *p) {
    bl_library *library = bl_library_change(p->models, &p->files[p->count - 1], 1);
    const bl_graph *graph = library ? bl_library_graph(library, "a") : NULL;
    if (!graph)
        abort();
    return library;
}

static void bake(void *context) {
    bl_library_destroy(load(context));
}

static project make_project(const bl_file *models, int count, const char *rig, const char *source) {
    project p = {.count = count + 1};
    memcpy(p.files, models, (size_t)count * sizeof *models);
    /* A graph with no clips keeps the two models in the library. */
    bl_file first[MOST_FILES + 1];
    memcpy(first, models, (size_t)count * sizeof *models);
    for (int i = 0; i < 2; i++) {
        const char *text =
            bl_arena_print(&arena, "{\"rig\": \"%s\", \"root\": {\"type\": \"empty\"}}", i ? rig : source);
        first[count + i] = (bl_file){i ? "rig.graph" : "source.graph", text, strlen(text)};
    }
    p.models = bl_library_change(bl_library_create(NULL), first, count + 2);
    p.files[count] = graph_file(rig, source);
    return p;
}

static void update(void *crowd) {
    bl_crowd_update(crowd, CROWD, 1.0 / 60);
}

static void start_crowd(const project *p, bl_animator **crowd) {
    const bl_graph *graph = bl_library_graph(load(p), "a");
    for (int i = 0; i < CROWD; i++) {
        crowd[i] = bl_animator_create(graph, &(bl_animator_options){.set = i % CLIPS});
        bl_animator_update(crowd[i], i * 0.037);
    }
}

static void compare(const char *what, project *native, project *retargeted, bool has_same_joints) {
    static bl_animator *crowds[2][CROWD];
    contender baking[] = {{bake, native}, {bake, retargeted}}, frames[] = {{update, crowds[0]}, {update, crowds[1]}};
    measure(baking, 2);
    printf("%s: %d clips bake in %.1f ms, and in %.1f ms on their own rig\n", what, CLIPS, baking[1].seconds * 1e3,
           baking[0].seconds * 1e3);
    print_ratio("baking, over 100 ms", baking[1].seconds / 0.1, 1);
    start_crowd(native, crowds[0]);
    start_crowd(retargeted, crowds[1]);
    print_ratio("a frame, retargeted over native", measure_pair(frames), has_same_joints ? 1.15 : 0);
}

static bl_file read_file(const char *path) {
    FILE *file = fopen(path, "rb");
    long size = file && fseek(file, 0, SEEK_END) == 0 ? ftell(file) : -1;
    char *bytes = size > 0 ? bl_arena_take(&arena, (size_t)size, 1) : NULL;
    if (!bytes || fseek(file, 0, SEEK_SET) != 0 || fread(bytes, 1, (size_t)size, file) != (size_t)size)
        abort();
    fclose(file);
    return (bl_file){strrchr(path, '/') ? strrchr(path, '/') + 1 : path, bytes, (size_t)size};
}

/** With arguments it measures those files: a character, a file of at least 46 clips, and its buffer if it has one. */
int main(int count, char **arguments) {
    bl_file files[MOST_FILES] = {body_file("to.glb", (body_style){0, 1, 1, 1}, 0, 0, &arena),
                                 body_file("from.glb", (body_style){1}, CLIPS, KEYS, &arena)};
    int given = count > 2 && count <= MOST_FILES ? count - 1 : 0;
    for (int i = 0; i < given; i++)
        files[i] = read_file(arguments[i + 1]);
    project native = make_project(files, given ? given : 2, files[1].path, files[1].path);
    project retargeted = make_project(files, given ? given : 2, files[0].path, files[1].path);
    compare(given ? files[0].path : "55 bones of another build", &native, &retargeted, !given);
    return 0;
}
