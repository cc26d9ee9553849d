/* Starts an animator from a snapshot, which may be of an edited graph, or damaged. What doesn't fit is left out. */
#include "animation/replay/snapshot.h"

#include "base/limits.h"
#include "base/maths.h"
#include "base/number.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Wider than any weight, rounding included, and any count of loops or seconds; but every sum stays finite. */
static const double LEAST_WEIGHT = -1e-6, MOST_WEIGHT = 1 + 1e-6, MOST_COUNTED = 1e30;

typedef struct restorer {
    bl_animator *animator;
    const bl_saved_node *end;
    int reserved; /**< Room in the pool for the current nodes still to come, which go before any fade. */
} restorer;

static double weight_of(double value) {
    return bl_clamp(value, LEAST_WEIGHT, MOST_WEIGHT);
}

static double count_of(double value) {
    return bl_clamp(value, -MOST_COUNTED, MOST_COUNTED);
}

/** The first node after `saved` that is not inside it. */
static const bl_saved_node *skip(const restorer *r, const bl_saved_node *saved) {
    size_t size = strlen(saved->path);
    const bl_saved_node *next = saved + 1;
    while (next < r->end && strncmp(next->path, saved->path, size) == 0 && next->path[size] == '/')
        next++;
    return next;
}

static const bl_node *child_for(const bl_node *parent, const bl_saved_node *above, const bl_saved_node *saved) {
    return bl_node_find_child(parent, saved->id, saved->path + strlen(above->path) + 1);
}

/** Keeps the fresh mix unless all of the saved one still fits. */
static void restore_mix(const bl_saved_node *saved, bl_playing *leaf) {
    bl_mix mix = {saved->clip_count};
    int most = leaf->node->space.point_count ? BL_COUNT(mix.animations) : leaf->mix.count;
    if (mix.count == 0 || mix.count > most)
        return;
    for (int i = 0; i < mix.count; i++) {
        mix.animations[i] = bl_node_find_animation(leaf->node, saved->clips[i].index, saved->clips[i].slot);
        mix.weights[i] = leaf->node->space.point_count ? weight_of(saved->clips[i].weight) : 1;
        if (mix.animations[i] < 0)
            return;
    }
    leaf->mix = mix;
}

static void restore_leaf(bl_animator *animator, const bl_saved_node *saved, bl_playing *leaf) {
    const bl_playing *old = &saved->playing;
    bl_leaf_start(animator, leaf, bl_clamp(bl_phase_of(old->phase), 0, 1));
    restore_mix(saved, leaf);
    leaf->has_advanced = old->has_advanced;
    if (old->phase.loops != leaf->phase.loops)
        return;
    leaf->phase = old->phase;
    leaf->phase.from = old->phase.loops ? count_of(old->phase.from) : bl_clamp(old->phase.from, 0, 1);
    leaf->phase.to = old->phase.loops ? count_of(old->phase.to) : bl_clamp(old->phase.to, 0, 1);
    leaf->played_before = count_of(old->played_before);
    leaf->played = count_of(old->played);
    leaf->seconds_before = count_of(old->seconds_before);
    leaf->seconds = count_of(old->seconds);
    leaf->has_ended |= old->has_ended && !old->phase.loops;
}

static bool restore_cell(bl_animator *animator, const bl_node *machine, const bl_saved_cell *saved) {
    const bl_node *leaf = bl_graph_find_node(animator->graph, saved->path, NULL);
    if (!leaf || !bl_node_is_leaf(leaf) || !bl_node_holds(machine, leaf))
        return false;
    bl_cell *cells = animator->frozen_cells + machine->frozen_cell + (leaf->first_cell - machine->first_cell);
    cells[0] = (bl_cell){weight_of(saved->weight), bl_clamp(saved->phase, 0, 1), true};
    for (int i = 0; i < saved->clip_count; i++) {
        int animation = bl_node_find_animation(leaf, saved->clips[i].index, saved->clips[i].slot);
        if (animation < 0)
            return false;
        cells[1 + animation] = (bl_cell){weight_of(saved->clips[i].weight), 0, true};
    }
    return true;
}

/** Returns false when the machine had a frozen pose and loses it. */
static bool restore_frozen(bl_animator *animator, const bl_saved_node *saved, bl_playing *machine) {
    const bl_node *node = machine->node;
    if (saved->frozen_count == 0 || animator->frozen_is_held[node->machine])
        return saved->frozen_count == 0;
    memset(animator->frozen_cells + node->frozen_cell, 0, (size_t)node->cell_count * sizeof(bl_cell));
    for (int i = 0; i < saved->frozen_count; i++)
        if (!restore_cell(animator, node, &saved->frozen[i]))
            return false;
    machine->holds_frozen = animator->frozen_is_held[node->machine] = true;
    machine->frozen_share = bl_clamp(saved->playing.frozen_share, 0, MOST_WEIGHT);
    return true;
}

static bl_playing *restore(restorer *r, const bl_saved_node *saved, const bl_node *node, bool is_current);

static bool restore_machine(restorer *r, const bl_saved_node *saved, bl_playing *machine, bool is_current) {
    const bl_saved_node *entry = saved + 1, *end = skip(r, saved);
    machine->first = entry < end ? restore(r, entry, child_for(machine->node, saved, entry), is_current) : NULL;
    if (!machine->first)
        return false;
    machine->done_pass = saved->playing.done_pass;
    bool is_intact = restore_frozen(r->animator, saved, machine);
    double total = machine->frozen_share;
    bl_playing *last = machine->first;
    for (int kept = 1; (entry = skip(r, entry)) < end;) {
        last->next = kept < BL_MOST_ENTRIES ? restore(r, entry, child_for(machine->node, saved, entry), false) : NULL;
        is_intact &= last->next != NULL;
        if (last->next) {
            last = last->next;
            total += last->share = bl_clamp(entry->playing.share, 0, MOST_WEIGHT);
            kept++;
        }
    }
    if (!(total > 0) || saved->playing.fade_length == 0) {
        bl_fade_finish(r->animator, machine);
        return true;
    }
    /* Dividing by a sum that is 1 but for rounding would change the bits of a fade that lost nothing. */
    double scale = is_intact && fabs(total - 1) < 1e-6 ? 1 : total;
    machine->frozen_share /= scale;
    for (bl_playing *older = machine->first->next; older; older = older->next)
        older->share /= scale;
    machine->fade_length = saved->playing.fade_length;
    machine->faded = fmin(saved->playing.faded, machine->fade_length);
    return true;
}

static bool restore_layers(restorer *r, const bl_saved_node *saved, bl_playing *layers, bool is_current) {
    int restored = 0;
    for (const bl_saved_node *entry = saved + 1, *end = skip(r, saved); entry < end; entry = skip(r, entry)) {
        const bl_node *node = child_for(layers->node, saved, entry);
        bl_playing **link = &layers->first;
        while (node && *link && (*link)->node < node)
            link = &(*link)->next;
        bl_playing *layer = *link && (*link)->node == node ? NULL : restore(r, entry, node, is_current);
        if (layer) {
            layer->next = *link;
            *link = layer;
            restored++;
        }
    }
    return restored == layers->node->child_count;
}

/** As in a reload: the next update enters what a current node lacks, and one that is fading is whole or left out. */
static bl_playing *restore(restorer *r, const bl_saved_node *saved, const bl_node *node, bool is_current) {
    if (!node || (!is_current && r->animator->unused_count <= r->reserved))
        return NULL;
    r->reserved -= is_current;
    bl_playing *playing = bl_playing_take(r->animator, node);
    bool is_whole = true;
    if (node->type == BL_NODE_MACHINE)
        is_whole = restore_machine(r, saved, playing, is_current);
    else if (node->type == BL_NODE_LAYERS)
        is_whole = restore_layers(r, saved, playing, is_current);
    else
        restore_leaf(r->animator, saved, playing);
    if (is_whole || is_current)
        return playing;
    bl_playing_release(r->animator, playing);
    return NULL;
}

/** No fewer than the current nodes that restore() takes, nor more than the graph can have. */
static int count_current(const restorer *r, const bl_saved_node *saved, const bl_node *node) {
    if (!node)
        return 0;
    int count = 1;
    const bl_saved_node *end = skip(r, saved);
    for (const bl_saved_node *entry = saved + 1; entry < end && count < node->live_nodes; entry = skip(r, entry)) {
        count += count_current(r, entry, child_for(node, saved, entry));
        if (node->type == BL_NODE_MACHINE)
            break;
    }
    return count < node->live_nodes ? count : node->live_nodes;
}

void bl_use_saved_set(bl_animator *animator, const bl_json_value *set) {
    int index = bl_json_is(set, BL_JSON_NUMBER) ? (int)bl_clamp(set->number, -1, animator->graph->set_count)
                : set                           ? bl_graph_find_set(animator->graph, set->text)
                                                : 0;
    if (!bl_animator_use_set(animator, index))
        bl_animator_use_set(animator, 0);
}

void bl_use_saved_reaches(bl_animator *animator, const bl_saved_reach *reaches, int count) {
    for (int i = 0; i < count; i++) {
        float target[3];
        for (int k = 0; k < 3; k++)
            target[k] = (float)bl_clamp(reaches[i].target[k], -FLT_MAX, FLT_MAX);
        bl_animator_reach(animator, bl_graph_find_chain(animator->graph, reaches[i].source->key), target,
                          (float)bl_clamp(reaches[i].weight, 0, 1));
    }
}

static void restore_inputs(bl_animator *animator, const bl_snapshot *snapshot) {
    for (int i = 0; i < snapshot->input_count; i++) {
        const bl_saved_input *saved = &snapshot->inputs[i];
        bl_animator_resume_input(animator, saved->source->key, saved->value, saved->wanted);
    }
    bl_use_saved_set(animator, snapshot->set);
    bl_use_saved_reaches(animator, snapshot->reaches, snapshot->reach_count);
}

bl_animator *bl_snapshot_start(const bl_snapshot *snapshot, const bl_graph *graph, const bl_animator_options *options) {
    bl_animator *animator = bl_animator_create(graph, options);
    if (!animator)
        return NULL;
    animator->updates = (int64_t)snapshot->updates;
    animator->time = count_of(snapshot->time);
    restore_inputs(animator, snapshot);
    if (snapshot->node_count) {
        restorer r = {animator, snapshot->nodes + snapshot->node_count};
        r.reserved = count_current(&r, snapshot->nodes, &graph->root);
        animator->root = restore(&r, snapshot->nodes, &graph->root, true);
    }
    animator->random = strtoull(snapshot->random, NULL, 16);
    for (int i = 0; i < snapshot->owed_count; i++)
        bl_animator_owe(animator, snapshot->owed[i].name, snapshot->owed[i].path);
    if (bl_animator_make_ready(animator))
        return animator;
    bl_animator_destroy(animator);
    return NULL;
}

static bool is_known_version(const char *version) {
    return !version || strcmp(version, "1") == 0 || bl_text_starts_with(version, "1.");
}

void bl_snapshot_check(bl_reader *reader, const bl_snapshot *snapshot) {
    const bl_json_value *source = snapshot->source;
    size_t digits = strspn(snapshot->random, "0123456789abcdef");
    if (snapshot->type && strcmp(snapshot->type, "BacklotSnapshot") != 0)
        bl_fault(reader, "unknown-value", bl_field_place(source, "type"), "\"type\" must be \"BacklotSnapshot\".");
    if (!is_known_version(snapshot->schema_version))
        bl_fault(reader, "schema-version", bl_field_place(source, "schemaVersion"),
                 "This Backlot knows snapshots of version 1.0, not \"%.40s\". Upgrade Backlot.",
                 snapshot->schema_version);
    if (snapshot->updates != floor(snapshot->updates) || snapshot->updates > BL_LARGEST_INTEGER / 2)
        bl_fault(reader, "out-of-range", bl_field_place(source, "step"), "\"step\" must be a whole number below 2^52.");
    if (digits == 0 || digits > 16 || snapshot->random[digits])
        bl_fault(reader, "wrong-type", bl_field_place(source, "random"),
                 "\"random\" must be 1 to 16 hexadecimal digits, in lower case.");
}

static bl_restore_result restore_from(bl_animator *animator, bl_json *json) {
    bl_reader reader = {json, bl_limits_resolve(NULL)};
    bl_snapshot snapshot;
    if (!is_known_version(bl_json_text(json->root, "schemaVersion")))
        return BL_RESTORE_TOO_NEW;
    if (bl_read_object(&reader, json->root, &bl_snapshot_shape, &snapshot))
        bl_snapshot_check(&reader, &snapshot);
    if (json->error_count || json->arena->failed)
        return BL_RESTORE_DAMAGED;
    bl_animator_options options = bl_animator_options_of(animator);
    bl_animator *restored = bl_snapshot_start(&snapshot, animator->graph, &options);
    if (!restored)
        return BL_RESTORE_NO_MEMORY;
    bl_animator_swap(animator, restored);
    bl_animator_destroy(restored);
    return BL_RESTORED;
}

bl_restore_result bl_animator_restore(bl_animator *animator, const char *text, size_t size) {
    bl_arena arena = {.allocator = animator->arena.allocator};
    bl_json json = {.arena = &arena};
    const char *copy = bl_arena_copy(&arena, text, size);
    bl_restore_result result =
        copy && bl_json_read(&json, copy, size, 0) ? restore_from(animator, &json) : BL_RESTORE_DAMAGED;
    result = arena.failed ? BL_RESTORE_NO_MEMORY : result;
    bl_arena_free(&arena);
    return result;
}
