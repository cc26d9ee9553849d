/* A whole third-person controller with its pose, against a blend of two clips on the same rig. */
#include "base/maths.h"
#include "base/memory.h"
#include "support/measure.h"

#include <backlot/library.h>
#include <backlot/pose.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define PACK "AnimationLibrary_Godot_Standard"

enum { CHARACTERS = 100, RATE = 60, MOST_BYTES = 16 << 20 };

static const char BLEND[] = "{\"rig\":\"" PACK ".gltf\",\"inputs\":[{\"name\":\"speed\"}],\"sets\":[{\"animations\":{"
                            "\"walk\":\"" PACK ".gltf#Walk_Loop\",\"jog\":\"" PACK ".gltf#Jog_Fwd_Loop\"}}],"
                            "\"masks\":[{\"name\":\"hands\",\"branches\":[\"DEF-hand.L\",\"DEF-hand.R\"]}],"
                            "\"root\":{\"type\":\"blend1d\",\"input\":\"speed\",\"animations\":["
                            "{\"slot\":\"walk\",\"value\":1},{\"slot\":\"jog\",\"value\":6}]}}";

static bl_arena memory;

/** Its `bytes` are NULL when it is absent. */
static bl_file read_file(const char *folder, const char *name) {
    FILE *file = fopen(bl_arena_print(&memory, "%s/%s", folder, name), "rb");
    void *bytes = file ? bl_arena_take(&memory, 1, MOST_BYTES) : NULL;
    size_t size = bytes ? fread(bytes, 1, MOST_BYTES, file) : 0;
    if (file)
        fclose(file);
    return (bl_file){name, bytes, size};
}

typedef struct crowd {
    bool is_played; /**< It stops, jumps, swings, aims, is hit and changes its set. Otherwise it only moves. */
    bool has_ik;
    int step;
    uint64_t seed;
    bl_animator *animators[CHARACTERS];
} crowd;

static void gather(crowd *c, const bl_graph *graph, double aiming) {
    for (int i = 0; i < CHARACTERS; i++) {
        bl_animator *animator = c->animators[i] = bl_animator_create(graph, NULL);
        if (!animator)
            abort();
        bl_animator_set(animator, "speed", 1.2 + 4 * bl_random(&c->seed));
        bl_animator_set(animator, "aiming", aiming);
        bl_animator_set(animator, "pitch", 0.5);
        bl_animator_update(animator, bl_random(&c->seed));
    }
}

static void make_move(bl_animator *animator, uint64_t *seed) {
    static const char *const presses[] = {"attack", "attack", "jump", "hurt"};
    double dice = bl_random(seed);
    bl_animator_set(animator, "speed", bl_random(seed) < 0.25 ? 0 : 1.2 + 4 * bl_random(seed));
    bl_animator_set(animator, "aiming", bl_random(seed) < 0.5);
    if (dice < 0.4)
        bl_animator_set(animator, presses[(int)(dice * 10)], 1);
    else if (dice < 0.5)
        bl_animator_use_set(animator, (int)(3 * bl_random(seed)));
}

/** Both feet stand on a slope, and the head follows a point. */
static void run_with_ik(bl_animator *animator) {
    float from[3], to[3];
    bl_animator_update(animator, 1.0 / RATE);
    for (int foot = 0; bl_animator_foot_ray(animator, foot, from, to); foot++)
        bl_animator_ground(animator, foot, (float[]){from[0], -0.3F * from[2], from[2]}, (float[]){0, 1, 0.3F});
    bl_animator_look_at(animator, (float[]){1, 1.5F, 3}, 1);
    bl_animator_model_pose(animator);
}

static void run(void *context) {
    crowd *c = context;
    /* Each character makes one move a second. */
    for (int i = c->step++ % RATE; c->is_played && i < CHARACTERS; i += RATE)
        make_move(c->animators[i], &c->seed);
    for (int i = 0; c->has_ik && i < CHARACTERS; i++)
        run_with_ik(c->animators[i]);
    if (!c->has_ik)
        bl_crowd_update(c->animators, CHARACTERS, 1.0 / RATE);
}

int main(void) {
    const char *corpus = getenv("BACKLOT_CORPUS");
    const char *pack = bl_arena_print(&memory, "%s/../packs/quaternius", corpus ? corpus : "../shared/corpus");
    bl_file files[] = {read_file(pack, PACK ".gltf"),
                       read_file(pack, PACK ".bin"),
                       read_file("tests/cases/controller", "controller.graph"),
                       {"blend.graph", BLEND, strlen(BLEND)}};
    if (!files[0].bytes) {
        puts("A whole controller: skipped, as the Quaternius pack is absent.");
        return 0;
    }
    const bl_library *library = bl_library_change(bl_library_create(NULL), files, sizeof files / sizeof *files);
    const bl_graph *controller = bl_library_graph(library, "controller");
    if (!controller || bl_graph_foot_count(controller) != 2) {
        fputs("The controller did not load.\n", stderr);
        return 1;
    }
    static crowd blend, aiming, played = {.is_played = true}, planted = {.is_played = true, .has_ik = true};
    gather(&blend, bl_library_graph(library, "blend"), 0);
    gather(&aiming, controller, 1);
    gather(&played, controller, 0);
    gather(&planted, controller, 0);
    static crowd seldom, handless;
    gather(&seldom, bl_library_graph(library, "blend"), 0);
    gather(&handless, bl_library_graph(library, "blend"), 0);
    static crowd far = {.is_played = true, .has_ik = true};
    gather(&far, controller, 0);
    for (int i = 0; i < CHARACTERS; i++)
        if (!bl_animator_set_detail(seldom.animators[i], 4, i, NULL) ||
            !bl_animator_set_detail(handless.animators[i], 1, i, "hands") ||
            !bl_animator_set_detail(far.animators[i], 4, i, NULL))
            abort();
    contender all[] = {{run, &blend}, {run, &aiming}, {run, &played},  {run, &planted},
                       {run, &far},   {run, &seldom}, {run, &handless}};
    measure(all, sizeof all / sizeof *all);
    printf("A whole controller: %d joints, %d characters; a blend of two clips takes %.0f ns for each\n",
           bl_graph_joint_count(controller), CHARACTERS, all[0].seconds / CHARACTERS * 1e9);
    print_ratio("  moving and aiming / the blend", all[1].seconds / all[0].seconds, 3);
    print_ratio("  with a random move each second / the blend", all[2].seconds / all[0].seconds, 3);
    print_ratio("  the same with planted feet and a look-at / the blend", all[3].seconds / all[0].seconds, 0);
    print_ratio("  the same, posed in one update of 4 / the blend", all[4].seconds / all[0].seconds, 0);
    print_ratio("  the blend, posed in one update of 4 / the blend", all[5].seconds / all[0].seconds, 0);
    print_ratio("  the blend without its hands / the blend", all[6].seconds / all[0].seconds, 0);
    return 0;
}
