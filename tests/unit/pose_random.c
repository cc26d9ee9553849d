/* What must hold for any pose: random clips on random rigs, under random graphs and inputs. */
#include "animation/nodes/leaf.h"
#include "base/geometry.h"
#include "base/maths.h"
#include "rigs/reference.h"
#include "support/allocator.h"
#include "support/poses.h"
#include "support/random_graphs.h"

#include <backlot/snapshot.h>

#include <pthread.h>

enum { MOST_JOINTS = 120, MOST_MORPHS = 10, MOST_KEYS = 9, GRAPHS = 40, STEPS = 60 };

static float between(uint64_t *seed, double least, double most) {
    return (float)(least + (most - least) * bl_random(seed));
}

/** Rotations differ from none by about `spread`; at 100 they are anything at all. */
static void random_value(uint64_t *seed, bl_property property, double spread, float *value) {
    for (int i = 0; i < (property == BL_PROPERTY_WEIGHT ? 1 : 3); i++)
        value[i] = property == BL_PROPERTY_SCALE ? between(seed, 0.9, 1.1) : between(seed, -0.3, 0.3);
    if (property == BL_PROPERTY_ROTATION)
        bl_rotation_put(value, (bl_rotation){bl_times(bl_vector_at(value), spread), choose(seed, 2) ? 1 : -1});
}

static void add_random_channel(rig_maker *maker, uint64_t *seed, bl_clip_channel channel, double spread) {
    /* Evenly spaced, uneven, starting late, and with a time twice. */
    static float timelines[][MOST_KEYS] = {{0, 0.125F, 0.25F, 0.375F, 0.5F, 0.625F, 0.75F, 0.875F, 1},
                                           {0, 0.01F, 0.02F, 0.3F, 0.31F, 0.7F, 0.9F, 0.95F, 1},
                                           {0.2F, 0.3F, 0.3F, 0.4F, 0.5F, 0.6F, 0.7F, 0.8F, 0.9F}};
    static const int key_counts[] = {MOST_KEYS, MOST_KEYS, MOST_KEYS, MOST_KEYS, 2, 1};
    float values[MOST_KEYS * 3 * MOST_MORPHS] = {0};
    channel.times = timelines[choose(seed, 2) ? 0 : choose(seed, 3)];
    channel.key_count = CHOOSE(seed, key_counts);
    channel.interpolation = choose(seed, 2) ? BL_KEYS_LINEAR : (bl_interpolation)choose(seed, 3);
    channel.values = values;
    bool is_cubic = channel.interpolation == BL_KEYS_CUBIC, is_weight = channel.property == BL_PROPERTY_WEIGHT;
    int width = is_weight ? maker->morph_count : channel.property == BL_PROPERTY_ROTATION ? 4 : 3;
    for (int i = 0; i < channel.key_count * (is_cubic ? 3 : 1); i++) {
        float *value = values + (ptrdiff_t)i * width;
        if (is_weight || (is_cubic && i % 3 != 1))
            for (int k = 0; k < width; k++)
                value[k] = between(seed, -0.5, 0.5);
        else
            random_value(seed, channel.property, spread, value);
        /* A cubic between opposite quaternions passes near 0, where no two ways of rounding agree. */
        if (is_cubic && i % 3 == 1 && channel.property == BL_PROPERTY_ROTATION) {
            random_value(seed, channel.property, fmin(spread, 1), value);
            value[3] = fabsf(value[3]);
        }
    }
    add_channel(maker, channel);
}

/** Its second joint is "hand". One rig in five is larger than a span. */
static bl_file random_rig(uint64_t seed, double spread) {
    static const char *const clips[] = {"one", "short", "two"};
    rig_maker maker = {.morph_count = choose(&seed, MOST_MORPHS + 1)};
    for (int i = 0, count = choose(&seed, 5) ? 4 + choose(&seed, 16) : MOST_JOINTS; i < count; i++) {
        bl_local_transform rest;
        random_value(&seed, BL_PROPERTY_TRANSLATION, spread, rest.translation);
        random_value(&seed, BL_PROPERTY_ROTATION, spread, rest.rotation);
        random_value(&seed, BL_PROPERTY_SCALE, spread, rest.scale);
        add_joint(&maker, i == 1 ? "hand" : text_of("j%d", i), i < 4 ? i - 1 : choose(&seed, i + 1) - 1, rest);
    }
    EACH (clip, clips) {
        for (int joint = 0; joint < maker.joint_count; joint++)
            for (bl_property property = 0; property < BL_PROPERTY_WEIGHT; property++)
                if (choose(&seed, 4) < (property == BL_PROPERTY_ROTATION ? 3 : 1) || (joint == 0 && property == 0))
                    add_random_channel(&maker, &seed, (bl_clip_channel){property, joint}, spread);
        if (maker.morph_count && choose(&seed, 3))
            add_random_channel(&maker, &seed, (bl_clip_channel){BL_PROPERTY_WEIGHT}, spread);
        end_clip(&maker, *clip);
    }
    return finish_rig(&maker, "rig.glb", scratch());
}

/* The oracle works out one property of one joint at a time, from the bottom layer up, straight from the file's keys. */

typedef struct question {
    const bl_animator *animator;
    const read_rig *rig;
    bl_property property;
    int target;
} question;

typedef struct blend {
    double sum[4], weight, added[3];
} blend;

static void add_blend(blend *to, blend more, double weight) {
    for (int i = 0; i < 4; i++)
        to->sum[i] += more.sum[i] * weight;
    for (int i = 0; i < 3; i++)
        to->added[i] += more.added[i] * weight;
    to->weight += more.weight * weight;
}

static blend difference(const question *q, const float *first, const float *value) {
    bl_vector change = bl_minus(bl_vector_at(value), bl_vector_at(first));
    if (q->property == BL_PROPERTY_ROTATION) {
        bl_rotation turn = bl_rotation_product((bl_rotation){bl_vector_at(first), -first[3]}, bl_rotation_at(value));
        change = bl_times(bl_direction(turn.v, turn.v), atan(bl_length(turn.v) / turn.w));
    }
    return (blend){.added = {change.x, change.y, change.z}};
}

static bool has_type(const bl_playing *playing, const char *type) {
    return strcmp(bl_json_text(playing->node->source, "type"), type) == 0;
}

/** A `direct` node runs each clip on its own. A `simple` node's phase is reversed already, if its clip is. */
static double clip_phase(const bl_playing *leaf, const bl_slot_clip *clip) {
    bl_stretch stretch = leaf->phase;
    if (has_type(leaf, "direct"))
        stretch.to = leaf->seconds * clip->speed / clip->length;
    else if (clip->speed < 0 && !has_type(leaf, "simple"))
        stretch.to = 1 - stretch.to;
    return bl_phase_of(stretch);
}

static blend blend_of_clip(const question *q, const bl_playing *leaf, int animation) {
    const bl_slot_clip *slot = bl_leaf_clip(q->animator, leaf, animation);
    const char *name = strchr(slot->reference, '#') + 1;
    const bl_clip *clip = q->rig->clips[bl_model_file_find_clip(q->rig->model, name)];
    for (const bl_clip_channel *channel = clip->channels; channel < clip->channels + clip->channel_count; channel++) {
        if (channel->property != q->property || channel->target != q->target)
            continue;
        float value[4] = {0}, first[4] = {0};
        bl_clip_channel_sample(channel, (float)(clip_phase(leaf, slot) * clip->length), value);
        bl_clip_channel_sample(channel, 0, first);
        if (leaf->node->animations[animation].additive)
            return difference(q, first, value);
        double side = value[3] < 0 ? -1 : 1;
        return (blend){{value[0] * side, value[1] * side, value[2] * side, value[3] * side}, 1};
    }
    return (blend){0};
}

static blend blend_of_direct(const question *q, const bl_playing *leaf) {
    blend all = {0};
    for (int i = 0; i < leaf->node->animation_count; i++)
        add_blend(&all, blend_of_clip(q, leaf, i),
                  bl_clamp(q->animator->values[leaf->node->animations[i].input.input], 0, 1));
    for (int i = 0; i < 4 && q->property != BL_PROPERTY_WEIGHT; i++)
        all.sum[i] /= fmax(all.weight, 1);
    all.weight = fmin(all.weight, 1);
    return all;
}

static blend blend_of(const question *q, const bl_playing *playing) {
    blend all = has_type(playing, "direct") ? blend_of_direct(q, playing) : (blend){0};
    for (int i = 0; i < playing->mix.count; i++)
        add_blend(&all, blend_of_clip(q, playing, playing->mix.animations[i]), playing->mix.weights[i]);
    bool is_in_mask =
        q->property != BL_PROPERTY_WEIGHT && strcmp(q->rig->model->rig.joints[q->target].name, "hand") == 0;
    for (const bl_playing *child = playing->first; child; child = child->next) {
        double progress = bl_fade_progress(playing);
        if (has_type(playing, "stateMachine")) {
            add_blend(&all, blend_of(q, child), child == playing->first ? progress : child->share * (1 - progress));
        } else if (!child->node->mask || is_in_mask) {
            blend below = all;
            all = blend_of(q, child);
            add_blend(&all, below, 1 - all.weight);
        }
    }
    return all;
}

static void expect(question q, bl_property property, float *value) {
    q.property = property;
    blend all = blend_of(&q, q.animator->root);
    double rest = (1 - all.weight) * (property == BL_PROPERTY_ROTATION && value[3] < 0 ? -1 : 1);
    if (property != BL_PROPERTY_ROTATION) {
        for (int i = 0; i < (property == BL_PROPERTY_WEIGHT ? 1 : 3); i++)
            value[i] = (float)(all.sum[i] + value[i] * rest + all.added[i]);
        return;
    }
    bl_vector added = {all.added[0], all.added[1], all.added[2]};
    bl_rotation mixed = {bl_plus((bl_vector){all.sum[0], all.sum[1], all.sum[2]}, bl_times(bl_vector_at(value), rest)),
                         all.sum[3] + value[3] * rest};
    bl_rotation turn = {bl_times(bl_direction(added, added), sin(bl_length(added))), cos(bl_length(added))};
    bl_rotation_put(value, bl_rotation_product(mixed, turn));
}

static void assert_as_the_oracle_says(bl_animator *animator, const read_rig *rig) {
    bl_local_transform pose[MOST_JOINTS];
    bl_matrix model[MOST_JOINTS];
    int count = rig->model->rig.joint_count;
    for (int joint = 0; joint < count; joint++) {
        question q = {animator, rig, .target = joint};
        pose[joint] = rig->model->rig.joints[joint].rest;
        expect(q, BL_PROPERTY_TRANSLATION, pose[joint].translation);
        expect(q, BL_PROPERTY_ROTATION, pose[joint].rotation);
        expect(q, BL_PROPERTY_SCALE, pose[joint].scale);
    }
    reference_matrices(&rig->model->rig, pose, model);
    assert_near(distance_between(bl_animator_model_pose(animator), model, count), 0, 5e-4);
    for (int morph = 0; morph < rig->model->rig.morph_count; morph++) {
        float weight = 0;
        expect((question){animator, rig, .target = morph}, BL_PROPERTY_WEIGHT, &weight);
        assert_near(bl_animator_morph_weights(animator)[morph], weight, 1e-5);
    }
}

static bool holds_frozen(const bl_playing *playing) {
    return playing && (playing->holds_frozen || holds_frozen(playing->first) || holds_frozen(playing->next));
}

static const bl_graph *graph_on(const bl_file *rig, const char *more, const char *root) {
    return bl_document_graph(read_with(rig, 1, rigged_graph(more, root)));
}

TEST(samples_any_clip_as_gltf_defines_it) {
    for (uint64_t seed = 0; seed < 20; seed++) {
        bl_file file = random_rig(seed, seed % 2 ? 100 : 1);
        const read_rig *rig = read_rig_file(&file, scratch());
        bl_animator *animator = start_graph(graph_on(&file, "", NODE("A", "timed", ",'input':'x','slot':'one'")), NULL);
        for (int step = 0; step <= 40; step++) {
            set(animator, "x", step / 40.0);
            bl_animator_update(animator, 0);
            assert_as_the_oracle_says(animator, rig);
        }
    }
}

TEST(mixes_any_graph_as_the_oracle_does) {
    int compared = 0;
    for (uint64_t graph = 0, seed = 0; graph < GRAPHS; graph++) {
        bl_file file = random_rig(graph, 1);
        const read_rig *rig = read_rig_file(&file, scratch());
        bl_animator *animator =
            start_graph(graph_on(&file, "'setBlendLength':0,", random_root(graph, WITH_LAYERS)), NULL);
        for (int step = 0; step < STEPS; step++) {
            bl_animator_update(animator, stir(animator, &seed));
            if (step % (rig->model->rig.joint_count < MOST_JOINTS ? 3 : 20) == 0 && !holds_frozen(animator->root)) {
                assert_as_the_oracle_says(animator, rig);
                compared++;
            }
        }
    }
    assert_true(compared > 200);
}

#define EVERYTHING "'ik':[{'name':'reach','bones':['j0','hand','j2','j3']}],'rootMotion':{'bone':'j0'},"

TEST(gives_the_same_finite_bits_on_every_path_without_allocating) {
    print_message("The quickest path here is the %s one.\n", bl_best_kernels()->name);
    for (uint64_t number = 0; number < GRAPHS; number++) {
        bl_file file = random_rig(number, 100);
        const bl_graph *graph = graph_on(&file, EVERYTHING, random_root(number, WITH_LAYERS));
        size_t count = (size_t)bl_graph_joint_count(graph);
        allocations counts = {0};
        bl_animator_options options = {.allocator = counting_allocator(&counts)};
        bl_animator *both[] = {bl_animator_create(graph, &options), bl_animator_create(graph, &options)};
        both[0]->pose->kernels = number % 2 ? bl_simd128_kernels() : bl_best_kernels();
        both[1]->pose->kernels = &bl_portable_kernels;
        int made = counts.made;
        for (uint64_t step = 0; step < STEPS / 2; step++) {
            EACH (animator, both) {
                uint64_t seed = number * STEPS + step;
                float target[] = {between(&seed, -1, 1), between(&seed, -1, 1), between(&seed, -1, 1)};
                bl_animator_reach(*animator, 0, target, between(&seed, -1, 1));
                bl_crowd_update(animator, 1, stir(*animator, &seed));
                bl_motion motion = bl_animator_root_motion(*animator);
                assert_true(
                    isfinite(motion.translation[0] + motion.translation[1] + motion.translation[2] + motion.turn));
            }
            /* A local pose that is worked out alone is the one that comes with the matrices. */
            if (step % 2) {
                both[0]->posed = BL_NOT_POSED;
                both[0]->pose->needs_both = false;
                assert_memory_equal(bl_animator_local_pose(both[0]), bl_animator_local_pose(both[1]),
                                    count * sizeof(bl_local_transform));
            }
            assert_near(distance_between(bl_animator_model_pose(both[0]), bl_animator_model_pose(both[1]), (int)count),
                        0, 0);
            assert_memory_equal(bl_animator_model_pose(both[0]), bl_animator_model_pose(both[1]),
                                count * sizeof(bl_matrix));
            assert_memory_equal(bl_animator_local_pose(both[0]), bl_animator_local_pose(both[1]),
                                count * sizeof(bl_local_transform));
            assert_memory_equal(bl_animator_morph_weights(both[0]), bl_animator_morph_weights(both[1]),
                                (size_t)bl_graph_morph_count(graph) * sizeof(float));
        }
        assert_int_equal(counts.made, made);
        EACH (animator, both)
            bl_animator_destroy(*animator);
    }
}

/** No switch, freeze or reload moves a joint in an update of no time. Floats are left alone, as they would. */
TEST(never_jumps) {
    int frozen = 0;
    for (uint64_t number = 0, seed = 0; number < GRAPHS; number++) {
        bl_file file = random_rig(number, 1);
        const read_rig *rig = read_rig_file(&file, scratch());
        const char *root = random_root(number, ALWAYS_FADING);
        const bl_graph *graphs[] = {graph_on(&file, "", root), graph_on(&file, "", root)};
        bl_animator *animator = start_graph(graphs[0], NULL);
        int count = rig->model->rig.joint_count;
        for (int step = 0; step < STEPS; step++) {
            bl_matrix before[MOST_JOINTS];
            bl_animator_update(animator, stir(animator, &seed));
            reference_matrices(&rig->model->rig, bl_animator_local_pose(animator), before);
            if (step % 10 == 9)
                assert_true(bl_animator_reload(animator, graphs[step % 20 == 9]));
            set(animator, "a", choose(&seed, 2));
            set(animator, "b", choose(&seed, 2));
            set(animator, "t", choose(&seed, 2));
            bl_animator_update(animator, 0);
            assert_near(distance_between(bl_animator_model_pose(animator), before, count), 0, 1e-4);
            frozen += holds_frozen(animator->root);
        }
    }
    assert_true(frozen > 200);
}

/** Every field of a node, with markers, references, a weighted mask, limits, feet and a look-at. */
static const bl_graph *graph_with_everything(uint64_t number, const bl_file *rig) {
    const char *text = rigged_graph(
        "'ik':[{'name':'reach','bones':['j0','hand','j2','j3'],'limits':{'hand':{'min':5,'max':140},'j3':{'max':30}}}],"
        "'feet':{'legs':[{'name':'leg','bones':['hand','j2','j3']}],'weight':'1 - x'},'lookAt':{'bones':['hand','j3']},"
        "'rootMotion':{'bone':'j0'},",
        random_root(number * VARIETY_COUNT, EVERY_FIELD));
    text = replaced(
        text, "'rig.glb#one'",
        "{'clip':'rig.glb#one','reference':'rest','curves':{'c':[[0,0],[1,1]]},'events':[{'name':'l','time':0.1},"
        "{'name':'r','time':0.6},{'name':'w','time':0.3,'until':0.7}]}");
    text = replaced(text, "'rig.glb#short'",
                    "{'clip':'rig.glb#short','reference':'rig.glb#two','events':[{'name':'r','time':0.2},{'name':'l','"
                    "time':0.9}]}");
    text = replaced(text, "'bones':['hand']", "'branches':['hand'],'weights':{'j2':0.3}");
    bl_file files[] = {*rig, {"sub.graph", sub_graph_text(), strlen(sub_graph_text())}};
    const bl_graph *graph = bl_document_graph(read_with(files, BL_COUNT(files), text));
    assert_true(graph && graph->feet.stance.hips.count && graph->chains[graph->look_at.chain].chain.count);
    return graph;
}

static void play_at_random(bl_animator *animator, uint64_t seed) {
    float numbers[16];
    EACH (number, numbers)
        *number = between(&seed, -1, 1);
    bl_animator_update(animator, stir(animator, &seed));
    bl_animator_reach(animator, 0, numbers, numbers[3]);
    bl_animator_pole(animator, 0, choose(&seed, 2) ? numbers + 4 : NULL);
    bl_animator_orient(animator, 0, choose(&seed, 2) ? numbers + 6 : NULL);
    bl_animator_look_at(animator, numbers + 9, numbers[12]);
    bl_animator_ground(animator, 0, choose(&seed, 4) ? numbers + 13 : NULL, numbers + 1);
}

static void assert_same_pose(bl_animator *a, bl_animator *b) {
    int count = bl_graph_joint_count(a->graph);
    assert_memory_equal(bl_animator_local_pose(a), bl_animator_local_pose(b),
                        (size_t)count * sizeof(bl_local_transform));
    assert_near(distance_between(bl_animator_model_pose(a), bl_animator_model_pose(b), count), 0, 0);
    assert_memory_equal(bl_animator_morph_weights(a), bl_animator_morph_weights(b),
                        (size_t)bl_graph_morph_count(a->graph) * sizeof(float));
}

/** The three are one on each path, and one that is restored from a snapshot and seldom asked for a pose. */
TEST(gives_the_same_bits_with_every_field_and_after_a_snapshot) {
    int frozen = 0, inertial = 0;
    bl_buffer saved = {0};
    for (uint64_t number = 0; number < GRAPHS; number++) {
        bl_file file = random_rig(number, number % 2 ? 100 : 1);
        const bl_graph *graph = graph_with_everything(number, &file);
        allocations counts = {0};
        bl_animator_options options = {.allocator = counting_allocator(&counts)};
        bl_animator *all[] = {bl_animator_create(graph, &options), bl_animator_create(graph, &options),
                              bl_animator_create(graph, NULL)};
        all[1]->pose->kernels = &bl_portable_kernels;
        for (uint64_t step = 0; step < STEPS; step++) {
            int made = counts.made;
            EACH (animator, all)
                play_at_random(*animator, number * STEPS + step);
            assert_same_pose(all[0], all[1]);
            assert_int_equal(counts.made, made);
            if (step % 6 != 5)
                continue;
            assert_same_pose(all[0], all[2]);
            bl_buffer_clear(&saved);
            bl_animator_save(all[0], &saved);
            bl_animator_destroy(all[2]);
            all[2] = bl_animator_create(graph, NULL);
            assert_int_equal(bl_animator_restore(all[2], saved.bytes, saved.size), BL_RESTORED);
            assert_same_pose(all[0], all[2]);
            frozen += holds_frozen(all[0]->root);
            inertial += all[0]->inertia.length > 0;
        }
        EACH (animator, all)
            bl_animator_destroy(*animator);
    }
    bl_buffer_free(&saved);
    assert_true(frozen > 5 && inertial > 20);
}

static void assert_same_logic(bl_animator *a, bl_animator *b) {
    bl_buffer told[2] = {0};
    for (int i = 0; i < 2; i++) {
        bl_animator *animator = i ? b : a;
        bl_motion motion = bl_animator_root_motion(animator);
        bl_animator_save(animator, &told[i]);
        bl_frame_write(&told[i], bl_animator_frame(animator));
        bl_buffer_append(&told[i], &motion, sizeof motion);
    }
    assert_int_equal(told[0].size, told[1].size);
    assert_memory_equal(told[0].bytes, told[1].bytes, told[0].size);
    EACH (buffer, told)
        bl_buffer_free(buffer);
}

/** The mask has the second joint and those below it, but only a share of the third. */
static void assert_without_the_arm(bl_animator *far, bl_animator *near) {
    const bl_skeleton *skeleton = far->graph->skeleton;
    const bl_local_transform *pose = bl_animator_local_pose(far), *whole = bl_animator_local_pose(near);
    for (int joint = 0; joint < skeleton->joint_count; joint++) {
        float share = far->detail.without->shares[joint / BL_LANES].lane[joint % BL_LANES];
        bl_affine is = bl_affine_compose(&pose[joint]),
                  due = bl_affine_compose(share == 1 ? &skeleton->rig->joints[joint].rest : &whole[joint]);
        bl_matrix both[] = {bl_matrix_of(&is), bl_matrix_of(&due)};
        if (share == 0 || share == 1)
            assert_near(distance_between(both, both + 1, 1), 0, 1e-5);
    }
}

TEST(keeps_its_logic_at_any_detail) {
    int kept = 0;
    for (uint64_t number = 0; number < GRAPHS / 2; number++) {
        bl_file file = random_rig(number, 1);
        const bl_graph *graph = graph_with_everything(number, &file);
        bl_animator *all[] = {start_graph(graph, NULL), start_graph(graph, NULL), start_graph(graph, NULL)};
        bl_animator *near = all[0], *seldom = all[1], *armless = all[2];
        bl_matrix last[MOST_JOINTS];
        size_t size = (size_t)bl_graph_joint_count(graph) * sizeof *last;
        assert_true(bl_animator_set_detail(armless, 1, 0, "arm"));
        for (uint64_t step = 0; step < STEPS / 2; step++) {
            assert_true(bl_animator_set_detail(seldom, 3, (int)number, NULL));
            EACH (animator, all) {
                uint64_t seed = number * STEPS + step;
                if (number % 2)
                    play_at_random(*animator, seed);
                else
                    bl_animator_update(*animator, stir(*animator, &seed));
            }
            if (bl_animator_keeps_pose(seldom)) {
                assert_memory_equal(bl_animator_model_pose(seldom), last, size);
                kept++;
            } else {
                assert_same_pose(seldom, near);
            }
            memcpy(last, bl_animator_model_pose(seldom), size);
            if (number % 2 == 0)
                assert_without_the_arm(armless, near);
            assert_same_logic(near, seldom);
            assert_same_logic(near, armless);
        }
    }
    assert_true(kept > 200);
}

/** The reload is to another graph altogether. */
TEST(never_jumps_at_a_reload_or_a_change_of_set) {
    for (uint64_t number = 0, seed = 0; number < GRAPHS / 2; number++) {
        bl_file file = random_rig(number, 1);
        const bl_graph *graphs[] = {graph_on(&file, "", random_root(number, ALWAYS_FADING)),
                                    graph_on(&file, "", random_root(number + GRAPHS, ALWAYS_FADING))};
        bl_animator *animator = start_graph(graphs[0], NULL);
        int count = bl_graph_joint_count(graphs[0]);
        for (int step = 0; step < STEPS / 2; step++) {
            bl_matrix before[MOST_JOINTS];
            bl_animator_update(animator, stir(animator, &seed));
            memcpy(before, bl_animator_model_pose(animator), (size_t)count * sizeof *before);
            if (step % 3 == 0)
                assert_true(bl_animator_reload(animator, graphs[step % 2 == 0]));
            else
                assert_true(bl_animator_use_set(animator, !animator->set));
            assert_near(distance_between(bl_animator_model_pose(animator), before, count), 0, 1e-3);
            bl_animator_update(animator, 0);
            assert_near(distance_between(bl_animator_model_pose(animator), before, count), 0, 1e-3);
        }
    }
}

enum { PART = 8 };

static void *run_part(void *animators) {
    for (int step = 0; step < STEPS; step++)
        bl_crowd_update(animators, PART, 0.02);
    return NULL;
}

TEST(gives_a_crowd_on_two_threads_the_poses_of_each_alone) {
    bl_animator *crowd[2 * PART], *alone[2 * PART];
    const bl_graph *graphs[2];
    for (uint64_t i = 0; i < 2; i++) {
        bl_file file = random_rig(i, 100);
        graphs[i] = graph_on(&file, EVERYTHING, random_root(i + 2, WITH_LAYERS));
    }
    for (uint64_t i = 0; i < BL_COUNT(crowd); i++) {
        bl_animator_options options = {.seed = i, .logic_only = i == 5};
        uint64_t seed = i, same_seed = i;
        stir(crowd[i] = start_graph(graphs[i % 3 == 0], &options), &seed);
        stir(alone[i] = start_graph(graphs[i % 3 == 0], &options), &same_seed);
    }
    pthread_t other;
    assert_int_equal(pthread_create(&other, NULL, run_part, crowd + PART), 0);
    run_part(crowd);
    pthread_join(other, NULL);
    for (int i = 0; i < BL_COUNT(crowd); i++) {
        run(alone[i], STEPS, 0.02);
        assert_int_equal(crowd[i]->posed, i == 5 ? BL_NOT_POSED : BL_POSED_MODEL);
        assert_near(distance_between(bl_animator_model_pose(crowd[i]), bl_animator_model_pose(alone[i]),
                                     i == 5 ? 0 : bl_graph_joint_count(crowd[i]->graph)),
                    0, 0);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(samples_any_clip_as_gltf_defines_it),
        cmocka_unit_test(mixes_any_graph_as_the_oracle_does),
        cmocka_unit_test(gives_the_same_finite_bits_on_every_path_without_allocating),
        cmocka_unit_test(never_jumps),
        cmocka_unit_test(gives_the_same_bits_with_every_field_and_after_a_snapshot),
        cmocka_unit_test(keeps_its_logic_at_any_detail),
        cmocka_unit_test(never_jumps_at_a_reload_or_a_change_of_set),
        cmocka_unit_test(gives_a_crowd_on_two_threads_the_poses_of_each_alone),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
