/* Starts an animator from a snapshot, which may be of an edited graph, or damaged. What doesn't fit is left out. */
#include "animation/replay/snapshot.h"

#include "animation/animator/restore.h"
#include "base/limits.h"
#include "base/maths.h"
#include "base/number.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static const bl_saved_node *saved_node_of(const bl_playing *old) {
    return (const void *)((const char *)old - offsetof(bl_saved_node, playing));
}

static const bl_node *find_child(const bl_playing *old_parent, const bl_playing *old, const bl_node *parent) {
    const bl_saved_node *saved = saved_node_of(old);
    return bl_node_find_child(parent, saved->id, saved->path + strlen(saved_node_of(old_parent)->path) + 1);
}

static bl_mix find_mix(const bl_playing *old, const bl_node *leaf) {
    const bl_saved_node *saved = saved_node_of(old);
    bl_mix mix = {saved->clip_count <= BL_COUNT(mix.animations) ? saved->clip_count : 0};
    for (int i = 0; i < mix.count; i++) {
        mix.animations[i] = bl_node_find_animation(leaf, saved->clips[i].index, saved->clips[i].slot);
        mix.weights[i] = bl_clamp_weight(saved->clips[i].weight);
        if (mix.animations[i] < 0)
            return (bl_mix){0};
    }
    return mix;
}

static bool restore_cell(bl_animator *animator, const bl_node *machine, const bl_saved_cell *saved) {
    const bl_node *leaf = bl_graph_find_node(animator->graph, saved->path, NULL);
    if (!leaf || !leaf->type->is_leaf || !bl_node_holds(machine, leaf))
        return false;
    bl_cell *cells = animator->frozen_cells + machine->frozen_cell + (leaf->first_cell - machine->first_cell);
    cells[0] = (bl_cell){bl_clamp_weight(saved->weight), bl_clamp(saved->phase, 0, 1), true};
    for (int i = 0; i < saved->clip_count; i++) {
        int animation = bl_node_find_animation(leaf, saved->clips[i].index, saved->clips[i].slot);
        if (animation < 0)
            return false;
        cells[1 + animation] = (bl_cell){bl_clamp_weight(saved->clips[i].weight), 0, true};
    }
    return true;
}

/** These are the weights of a frozen pose. Its joints are in saved_pose.c. */
static bool copy_frozen(const bl_restorer *restorer, const bl_playing *old, const bl_node *node) {
    const bl_saved_node *saved = saved_node_of(old);
    for (int i = 0; i < saved->frozen_count; i++)
        if (!restore_cell(restorer->animator, node, &saved->frozen[i]))
            return false;
    for (const bl_saved_curve *curve = saved->curves; curve < saved->curves + saved->curve_count; curve++) {
        int index = bl_signal_index(&restorer->animator->graph->curves, curve->source->key);
        if (index >= 0)
            bl_frozen_curves(restorer->animator, node)[index] =
                (bl_cell){bl_clamp_weight(curve->used), bl_clamp_count(curve->value)};
    }
    return true;
}

static void carry_pending(bl_restorer *restorer, const bl_playing *old, bl_playing *playing) {
    const bl_saved_node *saved = saved_node_of(old);
    for (int i = 0; i < saved->window_count; i++)
        bl_restore_window(restorer, playing, saved->windows[i], saved->path);
    for (int i = 0; i < saved->press_count; i++)
        bl_restore_press(restorer->animator, playing, saved->presses[i].transition, saved->presses[i].input);
}

bool bl_snapshot_has_first_rules(const bl_snapshot *snapshot) {
    return strcmp(snapshot->schema_version, "1.0") == 0 || strcmp(snapshot->schema_version, "1") == 0;
}

const bl_set *bl_find_saved_set(const bl_graph *graph, const bl_json_value *set) {
    int index = bl_json_is(set, BL_JSON_NUMBER) ? (int)bl_clamp(set->number, -1, graph->set_count)
                : set                           ? bl_graph_find_set(graph, set->text)
                                                : 0;
    return &graph->sets[index >= 0 && index < graph->set_count ? index : 0];
}

void bl_use_saved_set(bl_animator *animator, const bl_json_value *set) {
    bl_animator_use_set(animator, (int)(bl_find_saved_set(animator->graph, set) - animator->graph->sets));
}

bool bl_read_rotation(const bl_json_value *list, float rotation[4]) {
    int count = 0;
    BL_JSON_EACH (number, bl_json_is(list, BL_JSON_ARRAY) ? list : NULL) {
        if (count == 4 || !bl_json_is(number, BL_JSON_NUMBER))
            return false;
        rotation[count++] = bl_finite_float(number->number);
    }
    return count == 4;
}

void bl_use_saved_reaches(bl_animator *animator, const bl_saved_reach *reaches, int count) {
    for (const bl_saved_reach *saved = reaches; saved < reaches + count; saved++) {
        int chain = bl_graph_find_chain(animator->graph, saved->source->key);
        float target[3], pole[3], rotation[4];
        for (int i = 0; i < 3; i++) {
            target[i] = bl_finite_float(saved->target[i]);
            pole[i] = bl_finite_float(saved->pole[i]);
        }
        bl_animator_reach(animator, chain, target, (float)bl_clamp(saved->weight, 0, 1));
        bl_animator_pole(animator, chain, bl_json_given(saved->source, "pole") ? pole : NULL);
        bl_animator_orient(animator, chain, bl_read_rotation(saved->rotation, rotation) ? rotation : NULL);
    }
}

static void restore_inputs(bl_animator *animator, const bl_snapshot *snapshot) {
    for (int i = 0; i < snapshot->input_count; i++) {
        const bl_saved_input *saved = &snapshot->inputs[i];
        bl_animator_resume_input(animator, saved->source->key, saved->value, saved->wanted, saved->wait);
    }
    for (const bl_saved_curve *curve = snapshot->curves; curve < snapshot->curves + snapshot->curve_count; curve++) {
        int index = bl_signal_index(&animator->graph->curves, curve->source->key);
        if (index >= 0)
            animator->curves[index] = bl_clamp_count(curve->value);
    }
    bl_use_saved_set(animator, snapshot->set);
    bl_use_saved_reaches(animator, snapshot->reaches, snapshot->reach_count);
}

static void owe_closes(bl_animator *animator, const bl_playing *old) {
    for (; old; old = old->next) {
        const bl_saved_node *saved = saved_node_of(old);
        owe_closes(animator, old->first);
        for (int i = 0; i < saved->window_count; i++)
            bl_animator_owe(animator, saved->windows[i], saved->path, BL_WINDOW_CLOSES);
    }
}

bl_animator *bl_snapshot_start(const bl_snapshot *snapshot, const bl_graph *graph, const bl_animator_options *options) {
    bl_animator *animator = bl_animator_create(graph, options);
    if (!animator)
        return NULL;
    animator->updates = (int64_t)snapshot->updates;
    animator->time = bl_clamp_count(snapshot->time);
    restore_inputs(animator, snapshot);
    owe_closes(animator, snapshot->node_count ? &snapshot->nodes->playing : NULL);
    if (snapshot->node_count)
        bl_restore_tree(&(bl_restorer){animator, find_child, find_mix, copy_frozen, NULL, carry_pending,
                                       bl_snapshot_has_first_rules(snapshot)},
                        &snapshot->nodes->playing);
    bl_saved_pose_use(animator, &snapshot->pose);
    animator->random = strtoull(snapshot->random, NULL, 16);
    for (int i = 0; i < snapshot->owed_count; i++)
        bl_animator_owe(animator, snapshot->owed[i].name, snapshot->owed[i].path,
                        snapshot->owed[i].closes ? BL_WINDOW_CLOSES : BL_NO_WINDOW);
    if (bl_animator_make_ready(animator))
        return animator;
    bl_animator_destroy(animator);
    return NULL;
}

static bool is_known_version(const char *version) {
    return !version || strcmp(version, "1") == 0 || bl_text_starts_with(version, "1.");
}

static bool is_inside(const bl_saved_node *saved, const bl_saved_node *outer) {
    size_t size = strlen(outer->path);
    return strncmp(saved->path, outer->path, size) == 0 && saved->path[size] == '/';
}

/** Makes a tree of the list of nodes, by their paths. It ends at the first node that is not inside the root. */
static void link_nodes(bl_snapshot *snapshot) {
    for (int i = 0; i < snapshot->node_count; i++) {
        bl_saved_node *saved = &snapshot->nodes[i];
        saved->playing.holds_frozen = saved->frozen_count > 0;
        if (i == 0)
            continue;
        bl_playing **link = &saved[-1].playing.first;
        for (saved->parent = saved - 1; saved->parent && !is_inside(saved, saved->parent);
             saved->parent = saved->parent->parent)
            link = &saved->parent->playing.next;
        if (!saved->parent)
            return;
        *link = &saved->playing;
    }
}

void bl_snapshot_prepare(bl_reader *reader, bl_snapshot *snapshot) {
    const bl_json_value *source = snapshot->source;
    size_t digits = strspn(snapshot->random, "0123456789abcdef");
    if (snapshot->type && strcmp(snapshot->type, "BacklotSnapshot") != 0)
        bl_fault(reader, "unknown-value", bl_field_place(source, "type"), "\"type\" must be \"BacklotSnapshot\".");
    if (!is_known_version(snapshot->schema_version))
        bl_fault(reader, "schema-version", bl_field_place(source, "schemaVersion"),
                 "This Backlot knows snapshots of versions 1.0 and 1.1, not \"%.40s\". Upgrade Backlot.",
                 snapshot->schema_version);
    if (snapshot->updates != floor(snapshot->updates) || snapshot->updates > BL_LARGEST_INTEGER / 2)
        bl_fault(reader, "out-of-range", bl_field_place(source, "step"), "\"step\" must be a whole number below 2^52.");
    if (digits == 0 || digits > 16 || snapshot->random[digits])
        bl_fault(reader, "wrong-type", bl_field_place(source, "random"),
                 "\"random\" must be 1 to 16 hexadecimal digits, in lower case.");
    if (!reader->json->error_count && !reader->json->arena->failed)
        link_nodes(snapshot);
}

static bl_restore_result restore_from(bl_animator *animator, bl_json *json) {
    bl_reader reader = {json, bl_limits_resolve(NULL)};
    bl_snapshot snapshot;
    if (!is_known_version(bl_json_text(json->root, "schemaVersion")))
        return BL_RESTORE_TOO_NEW;
    if (bl_read_object(&reader, json->root, &bl_snapshot_shape, &snapshot))
        bl_snapshot_prepare(&reader, &snapshot);
    if (json->error_count || json->arena->failed)
        return BL_RESTORE_DAMAGED;
    bl_animator_options options = bl_animator_options_of(animator);
    bl_animator *restored = bl_snapshot_start(&snapshot, animator->graph, &options);
    if (!restored)
        return BL_RESTORE_NO_MEMORY;
    bl_detail_carry(restored, animator);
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
