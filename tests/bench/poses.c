/* The runtime against the plain reference: sample two clips, blend them and build model matrices, for a crowd. */
#include "animation/animator/pose.h"
#include "base/geometry.h"
#include "base/maths.h"
#include "rigs/maker.h"
#include "rigs/reference.h"
#include "support/measure.h"

#include <stdio.h>
#include <stdlib.h>

enum { CHARACTERS = 100, KEYS = 31, MOST_JOINTS = 128 };

static const double STEP = 1.0 / 60;

static bl_arena memory;

static void *take(size_t count, size_t size) {
    void *taken = bl_arena_take(&memory, count, size);
    if (!taken)
        abort();
    return taken;
}

static void require(bool holds, const char *what) {
    if (holds)
        return;
    fprintf(stderr, "%s\n", what);
    exit(1);
}

static int add_limb(rig_maker *maker, int parent, int count, float length) {
    while (count-- > 0)
        parent = add_joint(maker, bl_arena_print(&memory, "j%d", maker->joint_count), parent,
                           (bl_local_transform){{0.01F, length, 0}});
    return parent;
}

/** Mixamo's 67 joints. Both clips last 1 s, with 31 keys on every rotation and on the root's translation. */
static bl_file make_human(void) {
    static rig_maker maker;
    int hips = add_limb(&maker, -1, 1, 1), chest = add_limb(&maker, hips, 3, 0.12F),
        head = add_limb(&maker, chest, 2, 0.1F);
    for (int i = 0; i < 3; i++)
        add_limb(&maker, head, 1, 0.1F);
    for (int side = 0; side < 2; side++)
        for (int finger = 0, hand = add_limb(&maker, chest, 4, 0.18F); finger < 5; finger++)
            add_limb(&maker, hand, 4, 0.03F);
    for (int side = 0; side < 2; side++)
        add_limb(&maker, hips, 5, -0.22F);
    require(maker.joint_count == 67, "The rig should have 67 joints.");
    uint64_t seed = 1;
    float times[KEYS], values[KEYS][4], places[KEYS][3];
    for (int clip = 0; clip < 2; clip++) {
        for (int joint = 0; joint < maker.joint_count; joint++) {
            bl_vector axis = {bl_random(&seed) - 0.5, bl_random(&seed) - 0.5, bl_random(&seed) - 0.5};
            double offset = bl_random(&seed);
            for (int key = 0; key < KEYS; key++) {
                times[key] = (float)key / (KEYS - 1);
                double swing = sin(2 * BL_PI * (times[key] + offset));
                bl_rotation_put(values[key], (bl_rotation){bl_times(axis, swing), 1});
                bl_vector_put(places[key], (bl_vector){0.03 * swing, 1 + 0.02 * swing, 0});
            }
            add_channel(&maker, (bl_clip_channel){BL_PROPERTY_ROTATION, joint, .key_count = KEYS, .times = times,
                                                  .values = *values});
        }
        add_channel(&maker, (bl_clip_channel){BL_PROPERTY_TRANSLATION, hips, .key_count = KEYS, .times = times,
                                              .values = *places});
        end_clip(&maker, clip ? "run" : "walk");
    }
    return finish_rig(&maker, "rig.glb", &memory);
}

static const char GRAPH[] =
    "{\"rig\":\"rig.glb\",\"inputs\":[{\"name\":\"mix\"},{\"name\":\"speed\",\"default\":1},{\"name\":\"hit\",\"type\":"
    "\"trigger\"}],"
    "\"sets\":[{\"animations\":{\"a\":\"rig.glb#%s\",\"b\":\"rig.glb#%s\"}}],"
    "\"root\":{\"type\":\"stateMachine\",\"children\":["
    "{\"name\":\"idle\",\"type\":\"simple\",\"selectable\":true,\"condition\":\"speed < "
    "0.1\",\"animations\":[{\"slot\":\"a\"}]},"
    "{\"name\":\"move\",\"type\":\"blend1d\",\"selectable\":true,\"condition\":\"speed >= 0.1\",\"input\":\"mix\","
    "\"animations\":[{\"slot\":\"a\",\"value\":0},{\"slot\":\"b\",\"value\":1}],"
    "\"events\":[{\"name\":\"left\",\"time\":0},{\"name\":\"right\",\"time\":0.5}]},"
    "{\"name\":\"flinch\",\"type\":\"simple\",\"interrupt\":true,\"condition\":\"hit\",\"loop\":false,\"animations\":[{"
    "\"slot\":\"b\"}]}]}}";

typedef struct crowd {
    const bl_graph *graph;
    int count;
    bl_animator **animators;
    /* The same characters for the reference. */
    const bl_rig *rig;
    const bl_clip *clips[2];
    float phases[CHARACTERS], weights[CHARACTERS];
    bl_matrix *models;
} crowd;

static crowd *gather(const bl_graph *graph, int count, const bl_kernels *kernels) {
    crowd *c = take(1, sizeof *c);
    *c = (crowd){graph, count, take((size_t)count, sizeof(bl_animator *))};
    uint64_t seed = 2;
    for (int i = 0; i < count; i++) {
        bl_animator *animator = c->animators[i] = bl_animator_create(graph, NULL);
        require(animator && animator->pose, "The graph has no poses.");
        animator->pose->kernels = kernels;
        bl_animator_set(animator, "mix", c->weights[i % CHARACTERS] = (float)(0.05 + 0.9 * bl_random(&seed)));
        bl_animator_update(animator, bl_random(&seed));
        c->phases[i % CHARACTERS] = (float)bl_phase_of(animator->root->first->phase);
    }
    return c;
}

static void run_reference(void *context) {
    crowd *c = context;
    bl_local_transform poses[2][MOST_JOINTS];
    for (int i = 0; i < c->count; i++) {
        c->phases[i] += (float)STEP - (float)(c->phases[i] + (float)STEP >= 1);
        for (int clip = 0; clip < 2; clip++)
            reference_sample(c->rig, c->clips[clip], c->phases[i] * (float)c->clips[clip]->length, poses[clip]);
        reference_blend(poses[0], poses[1], c->weights[i], c->rig->joint_count, poses[0]);
        reference_matrices(c->rig, poses[0], c->models + (ptrdiff_t)i * c->rig->joint_count);
    }
}

/** Moves each clock on by hand, as the reference does, so that none of the graph's logic runs. */
static void run_poses(void *context) {
    crowd *c = context;
    for (int i = 0; i < c->count; i++) {
        c->animators[i]->root->first->phase.to += STEP;
        c->animators[i]->posed = BL_NOT_POSED;
    }
    bl_crowd_pose(c->animators, c->count);
}

static void run_updates(void *context) {
    crowd *c = context;
    bl_crowd_update(c->animators, c->count, STEP);
}

static void run_local_poses(void *context) {
    crowd *c = context;
    for (int i = 0; i < c->count; i++) {
        bl_animator_update(c->animators[i], STEP);
        bl_animator_local_pose(c->animators[i]);
    }
}

/** In millimetres. It is mostly what the reference's nlerp loses to slerp. */
static double disagreement(crowd *c) {
    run_reference(c);
    run_poses(c);
    double most = 0;
    for (int i = 0; i < c->count; i++) {
        const bl_matrix *ours = bl_animator_model_pose(c->animators[i]),
                        *theirs = c->models + (ptrdiff_t)i * c->rig->joint_count;
        for (int joint = 0; joint < c->rig->joint_count; joint++)
            most = fmax(
                most, 1000 * bl_length(bl_minus(bl_vector_at(ours[joint].m + 12), bl_vector_at(theirs[joint].m + 12))));
    }
    return most;
}

/** Times that channels have in common count once. */
static size_t key_bytes(const bl_clip *clip) {
    size_t floats = 0;
    for (const bl_clip_channel *channel = clip->channels; channel < clip->channels + clip->channel_count; channel++) {
        size_t count = (size_t)channel->key_count;
        bool is_shared = false;
        for (const bl_clip_channel *earlier = clip->channels; earlier < channel; earlier++)
            is_shared |= earlier->key_count == channel->key_count &&
                         memcmp((void *)earlier->times, (void *)channel->times, count * sizeof(float)) == 0;
        floats += count * (size_t)(!is_shared + channel->width * (channel->interpolation == BL_KEYS_CUBIC ? 3 : 1));
    }
    return floats * sizeof(float);
}

static void compare_sizes(const read_rig *rig, const bl_skeleton *skeleton) {
    double ours = 0, theirs = 0, worst = 0;
    int larger = 0;
    for (int i = 0; i < rig->model->clip_count; i++) {
        double size = (double)bl_clip_bake(&memory, rig->clips[i], skeleton)->size,
               keys = (double)key_bytes(rig->clips[i]);
        ours += size;
        theirs += keys;
        larger += size > keys;
        worst = size > keys ? fmax(worst, size) : worst;
    }
    print_ratio(bl_arena_print(&memory, "  %d clips (%.0f kB) / their glTF keys", rig->model->clip_count, ours / 1000),
                ours / theirs, 1);
    if (larger)
        printf("  %d of them are larger than their keys; the largest of those takes %.0f bytes\n", larger, worst);
}

static const bl_graph *compare(const char *name, bl_file file, const char *first, const char *second) {
    const char *text = bl_arena_print(&memory, GRAPH, first, second);
    bl_file files[] = {file, {"a.graph", text, strlen(text)}};
    const bl_graph *graph = bl_library_graph(bl_library_change(bl_library_create(NULL), files, 2), "a");
    const read_rig *rig = read_rig_file(&file, &memory);
    crowd *c = gather(graph, CHARACTERS, bl_best_kernels()), *narrow = gather(graph, CHARACTERS, bl_simd128_kernels()),
          *portable = gather(graph, CHARACTERS, &bl_portable_kernels);
    c->rig = &rig->model->rig;
    c->clips[0] = rig->clips[bl_model_file_find_clip(rig->model, first)];
    c->clips[1] = rig->clips[bl_model_file_find_clip(rig->model, second)];
    c->models = bl_cache_align(take((size_t)CHARACTERS * (size_t)c->rig->joint_count + 1, sizeof *c->models));
    double apart = disagreement(c);
    require(apart < 10, "The runtime and the reference give different poses.");
    contender all[] = {{run_reference, c},  {run_poses, c},        {run_updates, c},
                       {run_poses, narrow}, {run_poses, portable}, {run_local_poses, c}};
    measure(all, BL_COUNT(all));
    printf("%s: %d joints, %d characters; the reference takes %.0f ns for each, and agrees to %.2f mm\n", name,
           c->rig->joint_count, CHARACTERS, all[0].seconds / CHARACTERS * 1e9, apart);
    const char *const rows[] = {"",      "poses", "graph updates with poses",
                                "poses", "poses", "graph updates with local poses"};
    const double targets[] = {0, 0.2, 0.35, 0, 0, 0};
    for (int i = 1; i < BL_COUNT(all); i++)
        print_ratio(bl_arena_print(&memory, "  %s, %s (%.0f ns) / reference", rows[i],
                                   ((crowd *)all[i].context)->animators[0]->pose->kernels->name,
                                   all[i].seconds / CHARACTERS * 1e9),
                    all[i].seconds / all[0].seconds, targets[i]);
    compare_sizes(rig, graph->skeleton);
    return graph;
}

static void compare_crowds(const bl_graph *graph) {
    contender all[] = {{run_updates, gather(graph, 1000, bl_best_kernels())},
                       {run_updates, gather(graph, 10000, bl_best_kernels())}};
    measure(all, BL_COUNT(all));
    double few = all[0].seconds / 1000, many = all[1].seconds / 10000;
    print_ratio(
        bl_arena_print(&memory, "  a character of 10,000 (%.0f ns) / one of 1,000 (%.0f ns)", many * 1e9, few * 1e9),
        many / few, 2);
}

static void compare_knight(void) {
    enum { MOST_BYTES = 16 << 20 };
    const char *corpus = getenv("BACKLOT_CORPUS");
    FILE *file =
        fopen(bl_arena_print(&memory, "%s/models/kaykit/Knight.glb", corpus ? corpus : "../shared/corpus"), "rb");
    if (!file) {
        puts("The Knight: skipped, as the corpus is absent.");
        return;
    }
    void *bytes = take(1, MOST_BYTES);
    size_t size = fread(bytes, 1, MOST_BYTES, file);
    fclose(file);
    compare("The Knight", (bl_file){"rig.glb", bytes, size}, "Walking_A", "Running_A");
}

int main(void) {
    compare_crowds(compare("A human", make_human(), "walk", "run"));
    compare_knight();
    return 0;
}
