/* What a debug session's ring adds to a frame of 1,000 of the demo's fighters, whose analogue inputs never rest. */
#include "animation/replay/session.h"
#include "base/maths.h"
#include "support/measure.h"

#include <backlot/folder.h>
#include <backlot/pose.h>

#include <stdio.h>
#include <stdlib.h>

enum { CHARACTERS = 1000, FRAMES = 512, ANALOGUE = 5, WARM_FRAMES = 2400 };

static const char *const analogue_names[ANALOGUE] = {"speed", "moveX", "moveZ", "aimHeight", "mood"};
static float waves[FRAMES][ANALOGUE];

typedef struct crowd {
    bool has_poses;
    int frame;
    int analogue[ANALOGUE], aiming, attack;
    bl_session *sessions[CHARACTERS];
    bl_animator *animators[CHARACTERS];
    size_t bytes;
} crowd;

static void require(bool holds, const char *what) {
    if (holds)
        return;
    fprintf(stderr, "%s\n", what);
    exit(1);
}

static void *counted_resize(void *bytes, void *memory, size_t size) {
    *(size_t *)bytes += size;
    if (size)
        return realloc(memory, size);
    free(memory);
    return NULL;
}

static void run_frame(void *context) {
    crowd *c = context;
    c->frame++;
    for (int i = 0; i < CHARACTERS; i++) {
        bl_animator *animator = c->animators[i];
        int own = (c->frame + i * 7) % FRAMES;
        for (int k = 0; k < ANALOGUE; k++)
            bl_animator_set_at(animator, c->analogue[k], waves[own][k]);
        bl_animator_set_at(animator, c->aiming, own > FRAMES * 3 / 4);
        bl_animator_set_at(animator, c->attack, own == 100);
        if (c->sessions[i])
            bl_session_update(c->sessions[i], 1.0 / 60);
        else
            bl_animator_update(animator, 1.0 / 60);
        if (c->has_poses)
            bl_animator_model_pose(animator);
    }
}

/** It runs until its rings have wrapped, so that no page is touched for the first time while it is timed. */
static crowd *gather(const bl_document *document, bool has_sessions, bool has_poses) {
    const bl_graph *graph = bl_document_graph(document);
    crowd *c = calloc(1, sizeof *c);
    require(c && bl_graph_joint_count(graph) > 0, "The demo's fighter has no rig.");
    for (int k = 0; k < ANALOGUE; k++)
        require((c->analogue[k] = bl_graph_find_input(graph, analogue_names[k])) >= 0, "The fighter lacks an input.");
    c->aiming = bl_graph_find_input(graph, "aiming");
    c->attack = bl_graph_find_input(graph, "attack");
    for (int i = 0; i < CHARACTERS; i++) {
        bl_animator_options options = {(uint64_t)i, .allocator = {counted_resize, &c->bytes}, .logic_only = !has_poses};
        c->sessions[i] = has_sessions ? bl_session_create(document, &(bl_session_options){options}) : NULL;
        c->animators[i] = c->sessions[i] ? bl_session_animator(c->sessions[i]) : bl_animator_create(graph, &options);
        require(c->animators[i] && (c->sessions[i] || !has_sessions), "There is not enough memory.");
    }
    for (int i = 0; i < WARM_FRAMES; i++)
        run_frame(c);
    c->has_poses = has_poses;
    return c;
}

int main(void) {
    bl_library *library = bl_library_load("examples/demo/project", NULL);
    const bl_document *document = library ? bl_library_document(library, "graphs/fighter.graph") : NULL;
    require(bl_document_graph(document) != NULL, "Run this from the root of the repository.");
    for (int frame = 0; frame < FRAMES; frame++)
        for (int k = 0; k < ANALOGUE; k++)
            waves[frame][k] = (float)((k ? 1 : 4) * (bl_sin(2 * BL_PI * frame / FRAMES + k) + (k ? 0 : 0.7)));
    crowd *bare = gather(document, false, true), *ringed = gather(document, true, true);
    contender all[] = {{run_frame, bare},
                       {run_frame, ringed},
                       {run_frame, gather(document, false, false)},
                       {run_frame, gather(document, true, false)}};
    double with_poses = measure_pair(all), logic_alone = measure_pair(all + 2);
    bl_step_range held = bl_session_history(ringed->sessions[0]);
    require(held.last - held.first >= 599, "The ring holds less than 10 s.");
    printf("%d fighters: %.0f ns each with poses, %.0f ns without; a session takes %.0f KiB\n", CHARACTERS,
           all[0].seconds / CHARACTERS * 1e9, all[2].seconds / CHARACTERS * 1e9,
           (double)(ringed->bytes - bare->bytes) / CHARACTERS / 1024);
    print_ratio("  a frame with poses, with rings / without", with_poses, 1.05);
    print_ratio("  a frame of logic alone, with rings / without", logic_alone, 0);
    return 0;
}
