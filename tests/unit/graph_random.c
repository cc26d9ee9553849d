/* What must hold for any graph, on random graphs under random inputs. */
#include "animation/animator/node.h"
#include "support/allocator.h"
#include "support/random_graphs.h"

#include <math.h>

enum { GRAPHS = 150, STEPS = 200, MOST_NODES = 400 };

static const variety VARIETIES[] = {MACHINES, WITH_LAYERS, EVERY_FIELD};

static bool is_fraction(double value) {
    return value >= 0 && value <= 1 + 1e-9;
}

static void assert_sound_frame(const bl_frame *frame) {
    double sum = 0;
    for (const bl_active_node *node = frame->active; node < frame->active + frame->active_count; node++) {
        assert_true(is_fraction(node->weight) && is_fraction(node->phase));
        for (int i = 0; i < node->clip_count; i++)
            assert_true(node->clips[i].weight >= 0 && node->clips[i].weight <= node->weight + 1e-9);
        sum += node->layer ? 0 : node->weight;
    }
    assert_near(sum, 1, 1e-9);
    for (int i = 0; i < frame->event_count; i++)
        assert_true(is_fraction(frame->events[i].weight));
}

/** The paths that have been entered and not left, and the windows that have been opened and not closed. */
typedef struct open_nodes {
    const char *paths[MOST_NODES];
    int count;
} open_nodes;

static void assert_events_pair(open_nodes *open, const bl_frame *frame) {
    for (const bl_event *event = frame->events; event < frame->events + frame->event_count; event++) {
        bool opens = event->window == BL_WINDOW_OPENS || strcmp(event->name, "in") == 0;
        if (!opens && event->window != BL_WINDOW_CLOSES && strcmp(event->name, "out") != 0)
            continue;
        const char *key = text_of("%s %s", event->path, event->window ? event->name : "");
        int at = bl_names_find((bl_names){open->paths, open->count, sizeof(char *)}, key);
        /* A state that is entered again while it still finishes may have one window open twice. */
        assert_true(opens ? at < 0 || event->window : at >= 0);
        if (opens)
            open->paths[open->count++] = key;
        else
            open->paths[at] = open->paths[--open->count];
    }
}

TEST(keeps_weights_whole_and_events_paired_without_allocating) {
    for (uint64_t graph = 0; graph < GRAPHS * 3; graph++) {
        bl_document *document = random_graph(graph, VARIETIES[graph / GRAPHS]);
        allocations counts = {0};
        bl_animator *animator = bl_animator_create(bl_document_graph(document),
                                                   &(bl_animator_options){.allocator = counting_allocator(&counts)});
        open_nodes open = {0};
        uint64_t seed = graph;
        for (int step = 0; step < STEPS; step++) {
            int made = counts.made;
            size_t free_size = animator->arena.free_size;
            bl_animator_update(animator, stir(animator, &seed));
            assert_true(counts.made == made && animator->arena.free_size == free_size);
            assert_sound_frame(bl_animator_frame(animator));
            assert_events_pair(&open, bl_animator_frame(animator));
        }
        bl_animator_destroy(animator);
        bl_document_destroy(document);
    }
}

TEST(keeps_them_through_reloads_of_other_graphs) {
    for (uint64_t graph = 0; graph < GRAPHS; graph++) {
        bl_document *documents[] = {random_graph(graph, VARIETIES[graph % 3]),
                                    random_graph(graph + 1003, VARIETIES[graph % 3])};
        bl_animator *animator = bl_animator_create(bl_document_graph(documents[0]), NULL);
        open_nodes open = {0};
        uint64_t seed = graph;
        for (int step = 0; step < STEPS; step++) {
            while (choose(&seed, 10) == 0)
                assert_true(bl_animator_reload(animator, bl_document_graph(CHOOSE(&seed, documents))));
            bl_animator_update(animator, stir(animator, &seed));
            assert_sound_frame(bl_animator_frame(animator));
            assert_events_pair(&open, bl_animator_frame(animator));
        }
        bl_animator_destroy(animator);
        EACH (document, documents)
            bl_document_destroy(*document);
    }
}

static void assert_same_frame(bl_animator *a, bl_animator *b) {
    bl_buffer of_a = {0}, of_b = {0};
    bl_frame_write(&of_a, bl_animator_frame(a));
    bl_frame_write(&of_b, bl_animator_frame(b));
    assert_string_equal(of_a.bytes, of_b.bytes);
    bl_buffer_free(&of_a);
    bl_buffer_free(&of_b);
}

TEST(gives_the_same_bits_when_watched_and_when_reloaded_unchanged) {
    for (uint64_t graph = 0; graph < GRAPHS; graph++) {
        variety wanted = graph % 3 ? EVERY_FIELD : WITH_LAYERS;
        bl_document *document = random_graph(graph, wanted), *copy = random_graph(graph, wanted);
        bl_animator_options options = {.seed = graph};
        bl_animator *alone = bl_animator_create(bl_document_graph(document), &options);
        bl_animator *watched = bl_animator_create(bl_document_graph(copy), &options);
        uint64_t seed = graph, same_seed = graph;
        for (int step = 1; step <= STEPS; step++) {
            assert_string_equal(run(alone, 1, stir(alone, &seed)), run(watched, 1, stir(watched, &same_seed)));
            assert_non_null(bl_animator_frame(watched));
            if (step % 25 == 0)
                assert_same_frame(alone, watched);
            if (step % 12 == 0)
                assert_true(bl_animator_reload(watched, bl_document_graph(step % 24 ? document : copy)));
        }
        bl_animator_destroy(alone);
        bl_animator_destroy(watched);
        bl_document_destroy(document);
        bl_document_destroy(copy);
    }
}

/** A switch changes no weight in the update that makes it, unless it has no fade. */
TEST(never_jumps_at_a_switch) {
    for (uint64_t graph = 0; graph < GRAPHS; graph++) {
        bl_document *document = random_graph(graph, ALWAYS_FADING);
        bl_animator *animator = bl_animator_create(bl_document_graph(document), NULL);
        uint64_t seed = graph;
        for (int step = 0; step < STEPS; step++) {
            bl_cell before[MOST_NODES * 5] = {0}, after[MOST_NODES * 5] = {0};
            bl_animator_update(animator, stir(animator, &seed));
            bl_node_describe(animator, animator->root, 1, &animator->graph->root, before);
            stir(animator, &seed);
            bl_animator_update(animator, 0);
            bl_node_describe(animator, animator->root, 1, &animator->graph->root, after);
            for (int i = 0; i < animator->graph->leaf_count; i++) {
                int cell = animator->graph->leaves[i]->first_cell;
                assert_near(after[cell].weight, before[cell].weight, 1e-9);
            }
        }
        bl_animator_destroy(animator);
        bl_document_destroy(document);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(keeps_weights_whole_and_events_paired_without_allocating),
        cmocka_unit_test(keeps_them_through_reloads_of_other_graphs),
        cmocka_unit_test(gives_the_same_bits_when_watched_and_when_reloaded_unchanged),
        cmocka_unit_test(never_jumps_at_a_switch),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
