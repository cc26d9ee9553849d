/* An animator's memory and its inputs. */
#include "animation/animator/animator.h"

#include "base/maths.h"

#include <math.h>

/** Enough nodes for every possible fade, but at most 64 or six times the current nodes, whichever is more. */
static int pool_size(const bl_node *root) {
    int generous = root->live_nodes * 6 > 64 ? root->live_nodes * 6 : 64;
    return root->fading_nodes < generous ? root->fading_nodes : generous;
}

/**
 * In one update the current nodes may enter, fire and exit, and as many new ones may then enter and fire. States that
 * were left may fire too, up to `room_to_finish`, and close their windows.
 */
static size_t most_events(const bl_graph *graph) {
    return (size_t)graph->root.live_events * (BL_MOST_ENTRIES + 3) + BL_SPARE_EVENTS;
}

static bool reserve_events(bl_animator *animator) {
    size_t room = most_events(animator->graph) + (size_t)animator->owed_count;
    animator->events = bl_arena_take_uncleared(&animator->arena, room, sizeof *animator->events);
    animator->event_causes = bl_arena_take_uncleared(&animator->arena, room, sizeof(const bl_timed_event *));
    animator->event_room = (int)room;
    return animator->events && animator->event_causes;
}

/** About what its arena will take, with a little for a reload's own use. The arena grows when that is too little. */
static size_t room_size(const bl_graph *graph) {
    enum { SLACK = 1024, MOST = 1 << 20 };
    uint64_t size = SLACK + (uint64_t)graph->value_count * (2 * sizeof(double) + sizeof(bl_press) + sizeof(bl_damper)) +
                    (uint64_t)pool_size(&graph->root) * sizeof(bl_playing) +
                    (uint64_t)graph->frozen_cell_count * sizeof(bl_cell) +
                    (uint64_t)graph->chain_count * sizeof(bl_reach) +
                    (uint64_t)most_events(graph) * (sizeof(bl_event) + sizeof(void *));
    return size < MOST ? (size_t)size : MOST;
}

bl_animator *bl_animator_create(const bl_graph *graph, const bl_animator_options *options) {
    return bl_animator_create_in(NULL, graph, options);
}

/** Clears `animator` but for its two blocks, and has its arena start in the first. */
static void take_room(bl_animator *animator, const bl_graph *graph, const bl_animator_options *options) {
    size_t size = room_size(graph);
    bl_arena_free(&animator->arena);
    if (size > animator->room_size) {
        bl_free(&options->allocator, animator->room);
        animator->room = bl_reallocate(&options->allocator, NULL, size);
        animator->room_size = animator->room ? size : 0;
    }
    if (!graph->skeleton || options->logic_only) {
        bl_free(&options->allocator, animator->pose);
        animator->pose = NULL;
    }
    bl_arena arena = {options->allocator, .free_space = animator->room, .free_size = animator->room_size,
                      .failed = !animator->room};
    *animator = (bl_animator){.graph = graph,
                              .set = graph->sets,
                              .random = options->seed,
                              .pose = animator->pose,
                              .arena = arena,
                              .room = animator->room,
                              .room_size = animator->room_size};
}

bl_animator *bl_animator_create_in(bl_animator *spare, const bl_graph *graph, const bl_animator_options *options) {
    bl_animator_options given = options ? *options : (bl_animator_options){0};
    bl_animator *animator = spare ? spare : bl_allocate(&given.allocator, 1, sizeof *animator);
    if (!animator)
        return NULL;
    take_room(animator, graph, &given);
    bl_arena *arena = &animator->arena;
    int pooled = pool_size(&graph->root);
    animator->wanted = bl_arena_take(arena, (size_t)graph->value_count, sizeof *animator->wanted);
    animator->values = bl_arena_take(arena, (size_t)graph->value_count, sizeof *animator->values);
    animator->dampers = bl_arena_take(arena, (size_t)graph->damped_count, sizeof *animator->dampers);
    animator->presses = bl_arena_take(arena, (size_t)graph->value_count, sizeof *animator->presses);
    animator->curves = bl_arena_take(arena, (size_t)graph->curves.count, sizeof *animator->curves);
    animator->reaches = bl_arena_take(arena, (size_t)graph->chain_count, sizeof *animator->reaches);
    animator->frozen_is_held = bl_arena_take(arena, (size_t)graph->frozen_pose_count, sizeof *animator->frozen_is_held);
    /* What is cleared lies together, and then come the nodes that play, so that a character touches few cache lines. */
    animator->untouched = bl_arena_take_uncleared(arena, (size_t)pooled, sizeof(bl_playing));
    animator->unused_count = pooled;
    animator->frozen_cells =
        bl_arena_take_uncleared(arena, (size_t)graph->frozen_cell_count, sizeof *animator->frozen_cells);
    animator->is_logic_only = given.logic_only;
    if (!reserve_events(animator) || arena->failed ||
        (graph->skeleton && !given.logic_only && !bl_pose_start(animator))) {
        bl_animator_destroy(animator);
        return NULL;
    }
    for (int i = 0; i < graph->value_count; i++)
        animator->wanted[i] = animator->values[i] = graph->inputs[i].initial;
    for (int i = 0; i < graph->damped_count; i++)
        animator->dampers[i] = (bl_damper){0, 1};
    animator->own_set = animator->set;
    bl_animator_use_set(animator, given.set);
    animator->inertia.set = animator->set;
    return animator;
}

void bl_animator_owe(bl_animator *animator, const char *name, const char *path, bl_window_edge window) {
    bl_arena *arena = &animator->arena;
    bl_event *owed = bl_arena_grow(arena, animator->owed, animator->owed_count, sizeof *owed);
    name = bl_arena_copy(arena, name, strlen(name));
    path = bl_arena_copy(arena, path, strlen(path));
    if (!owed || !name || !path)
        return;
    animator->owed = owed;
    owed[animator->owed_count++] = (bl_event){name, path, 0, 1, window};
}

bool bl_animator_make_ready(bl_animator *animator) {
    return (!animator->owed_count || reserve_events(animator)) && !animator->arena.failed;
}

void bl_animator_destroy(bl_animator *animator) {
    if (!animator)
        return;
    bl_allocator allocator = animator->arena.allocator;
    bl_free(&allocator, animator->pose);
    bl_free(&allocator, animator->room);
    bl_arena_free(&animator->arena);
    bl_free(&allocator, animator);
}

bl_playing *bl_playing_take(bl_animator *animator, const bl_node *node) {
    bl_playing *playing = animator->unused ? animator->unused : animator->untouched++;
    animator->unused = animator->unused ? playing->next : NULL;
    animator->unused_count--;
    *playing = (bl_playing){.node = node, .done_pass = -1};
    return playing;
}

void bl_playing_release(bl_animator *animator, bl_playing *playing) {
    while (playing) {
        bl_playing *next = playing->next;
        bl_playing_release(animator, playing->first);
        playing->first = NULL;
        if (playing->windows)
            bl_close_windows(animator, playing, 0);
        if (playing->holds_frozen)
            animator->frozen_is_held[playing->node->frozen_pose] = false;
        playing->next = animator->unused;
        animator->unused = playing;
        animator->unused_count++;
        playing = next;
    }
}

const bl_graph *bl_animator_graph(const bl_animator *animator) {
    return animator->graph;
}

static double as_type(bl_input_type type, double value) {
    return type == BL_INPUT_FLOAT ? value : type == BL_INPUT_INT ? trunc(value) : value != 0;
}

bool bl_animator_set_at(bl_animator *animator, int input, double value) {
    if (input < 0 || input >= animator->graph->input_count || !isfinite(value))
        return false;
    value = as_type(animator->graph->inputs[input].type, value);
    animator->changes |= bl_same_bits(value, animator->wanted[input]) ? 0 : bl_input_bit(input);
    animator->wanted[input] = value;
    return true;
}

bool bl_animator_set(bl_animator *animator, const char *input, double value) {
    return bl_animator_set_at(animator, bl_graph_find_input(animator->graph, input), value);
}

void bl_animator_resume_input(bl_animator *animator, const char *name, double value, double wanted, double wait) {
    const bl_graph *graph = animator->graph;
    int input = bl_graph_find_input(graph, name);
    const bl_input *fed = input < 0 ? bl_table_get(&graph->fed_inputs, name) : NULL;
    input = fed ? (int)(fed - graph->inputs) : input;
    if (input < 0)
        return;
    animator->values[input] = as_type(graph->inputs[input].type, value);
    animator->wanted[input] = as_type(graph->inputs[input].type, wanted);
    animator->presses[input].wait = fmax(fmin(wait, graph->feeds[input].hold), 0);
}

bool bl_animator_use_set(bl_animator *animator, int set) {
    if (set < 0 || set >= animator->graph->set_count)
        return false;
    animator->set = animator->own_set = &animator->graph->sets[set];
    bl_pose_forget(animator);
    return true;
}

bl_animator_options bl_animator_options_of(const bl_animator *animator) {
    return (bl_animator_options){.allocator = animator->arena.allocator, .logic_only = animator->is_logic_only};
}

void bl_animator_stand_still(bl_animator *animator) {
    animator->motion = (bl_motion){0};
    animator->event_count = 0;
    bl_pose_catch_up(animator);
}

bl_motion bl_animator_root_motion(const bl_animator *animator) {
    return animator->motion;
}

const bl_event *bl_animator_events(const bl_animator *animator, int *count) {
    *count = animator->event_count;
    return animator->events;
}
