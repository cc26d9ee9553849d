#include "animation/replay/checkpoint.h"

#include "animation/replay/saved_pose.h"

#include <string.h>

typedef struct head {
    const bl_set *set;
    const bl_node *forced;
    uint64_t random;
    int64_t updates;
    double time;
    int owed_count;
    bool has_root, is_whole;
} head;

static unsigned char *put(unsigned char *at, const void *bytes, size_t size) {
    memcpy(at, bytes, size);
    return at + size;
}

static const unsigned char *get(const unsigned char *at, void *bytes, size_t size) {
    memcpy(bytes, at, size);
    return at + size;
}

static size_t inputs_size(const bl_animator *animator) {
    return (size_t)animator->graph->value_count * sizeof(double);
}

static size_t presses_size(const bl_animator *animator) {
    return (size_t)animator->graph->value_count * sizeof(bl_press);
}

static size_t curves_size(const bl_animator *animator) {
    return (size_t)animator->graph->curves.count * sizeof(double);
}

static size_t reaches_size(const bl_animator *animator) {
    return (size_t)animator->graph->chain_count * sizeof(bl_reach);
}

static size_t frozen_size(const bl_playing *playing) {
    return playing->holds_frozen ? (size_t)playing->node->frozen_size * sizeof(bl_cell) : 0;
}

static size_t size_without_tree(const bl_animator *animator) {
    size_t size = sizeof(head) + 2 * inputs_size(animator) + presses_size(animator) + curves_size(animator) +
                  reaches_size(animator);
    for (int i = 0; i < animator->owed_count; i++)
        size += strlen(animator->owed[i].name) + strlen(animator->owed[i].path) + 3;
    return size;
}

static size_t measure_tree(const bl_playing *playing, int *count) {
    size_t size = 0;
    for (; playing; playing = playing->next, ++*count)
        size += sizeof *playing + frozen_size(playing) + measure_tree(playing->first, count);
    return size;
}

size_t bl_checkpoint_size(const bl_animator *animator) {
    int count = 0;
    return size_without_tree(animator) + bl_pose_bytes_size(animator) + measure_tree(animator->root, &count);
}

size_t bl_checkpoint_usual_size(const bl_animator *animator) {
    return size_without_tree(animator) + (size_t)animator->graph->root.live_nodes * 2 * sizeof(bl_playing);
}

size_t bl_checkpoint_most_size(const bl_animator *animator) {
    int pooled = animator->unused_count;
    measure_tree(animator->root, &pooled);
    return size_without_tree(animator) + (size_t)pooled * sizeof(bl_playing) +
           (size_t)animator->graph->frozen_cell_count * sizeof(bl_cell);
}

/** The copied `first` and `next` are never followed: read_tree() only tests them against NULL. */
static unsigned char *write_tree(const bl_animator *animator, const bl_playing *playing, unsigned char *at) {
    for (; playing; playing = playing->next) {
        at = put(at, playing, sizeof *playing);
        at = put(at, animator->frozen_cells + playing->node->frozen_cell, frozen_size(playing));
        at = write_tree(animator, playing->first, at);
    }
    return at;
}

static const unsigned char *read_tree(bl_animator *animator, bl_playing **link, const unsigned char *at) {
    do {
        bl_playing *playing = *link = bl_playing_take(animator, NULL);
        at = get(at, playing, sizeof *playing);
        at = get(at, animator->frozen_cells + playing->node->frozen_cell, frozen_size(playing));
        if (playing->holds_frozen)
            animator->frozen_is_held[playing->node->frozen_pose] = true;
        if (playing->first)
            at = read_tree(animator, &playing->first, at);
        link = &playing->next;
    } while (*link);
    return at;
}

unsigned char *bl_checkpoint_write(const bl_animator *animator, unsigned char *at) {
    head start = {animator->set,  animator->forced,     animator->random,       animator->updates,
                  animator->time, animator->owed_count, animator->root != NULL, animator->is_whole};
    at = put(at, &start, sizeof start);
    at = put(at, animator->wanted, inputs_size(animator));
    at = put(at, animator->values, inputs_size(animator));
    at = put(at, animator->presses, presses_size(animator));
    at = put(at, animator->curves, curves_size(animator));
    at = put(at, animator->reaches, reaches_size(animator));
    at = bl_pose_bytes_write(animator, at);
    for (int i = 0; i < animator->owed_count; i++) {
        *at++ = (unsigned char)animator->owed[i].window;
        at = put(at, animator->owed[i].name, strlen(animator->owed[i].name) + 1);
        at = put(at, animator->owed[i].path, strlen(animator->owed[i].path) + 1);
    }
    return write_tree(animator, animator->root, at);
}

static const unsigned char *read_start(bl_animator *animator, const unsigned char *at, head *start) {
    at = get(at, start, sizeof *start);
    animator->set = animator->own_set = start->set;
    animator->forced = start->forced;
    animator->random = start->random;
    animator->updates = start->updates;
    animator->time = start->time;
    animator->is_whole = start->is_whole;
    bl_pose_forget(animator);
    at = get(at, animator->wanted, inputs_size(animator));
    at = get(at, animator->values, inputs_size(animator));
    at = get(at, animator->presses, presses_size(animator));
    at = get(at, animator->curves, curves_size(animator));
    return get(at, animator->reaches, reaches_size(animator));
}

void bl_checkpoint_read_inputs(bl_animator *animator, const unsigned char *at) {
    head start;
    read_start(animator, at, &start);
}

bool bl_checkpoint_read(bl_animator *animator, const unsigned char *at) {
    head start;
    at = bl_pose_bytes_read(animator, read_start(animator, at, &start));
    for (int i = 0; i < start.owed_count; i++) {
        bl_window_edge window = (bl_window_edge)*at++;
        const char *name = (const char *)at, *path = name + strlen(name) + 1;
        bl_animator_owe(animator, name, path, window);
        at = (const unsigned char *)path + strlen(path) + 1;
    }
    if (start.has_root)
        read_tree(animator, &animator->root, at);
    return bl_animator_make_ready(animator);
}
