/* What a graph takes over from a sub-graph, where it has none of that name: inputs, clips, sets and masks. */
#include "kinds/graphs/graphs.h"

#include <string.h>

enum { MOST_SET_PAIRS = 1000000 };

/** A copy of a list with room for more, or NULL. */
static void *with_room(bl_reader *reader, const void *items, int count, int more, size_t size) {
    void *all = bl_reader_take(reader, count + more, size);
    return all && count ? memcpy(all, items, (size_t)count * size) : all;
}

static void adopt_inputs(bl_reader *reader, bl_adoption *into, const bl_graph *inner, const bl_inclusion *use) {
    bl_graph *graph = into->graph;
    bl_input *inputs = NULL;
    for (const bl_input *input = inner->inputs; input < inner->inputs + inner->input_count; input++) {
        if (bl_json_given(use->given_inputs, input->name) || bl_table_claim(&into->symbols, input->name, input))
            continue;
        inputs =
            inputs ? inputs : with_room(reader, graph->inputs, graph->input_count, inner->input_count, sizeof *inputs);
        if (!inputs)
            return;
        graph->inputs = inputs;
        inputs[graph->input_count++] = *input;
        graph->adopted_input_count++;
    }
}

/**
 * What a slot or a mask of the sub-graph is called in the graph. It is the same, unless another sub-graph has brought
 * its own by that name. `owners` has the file that each came from, or "" for the graph's own.
 */
static const char *outer_name(bl_reader *reader, const bl_table *owners, const bl_table *brought, const char *name,
                              const char *path) {
    const char *owner = name && bl_table_get(brought, name) ? bl_table_get(owners, name) : NULL;
    return owner && *owner && strcmp(owner, path) != 0 ? bl_arena_print(reader->json->arena, "%s (%s)", name, path)
                                                       : name;
}

typedef struct renaming {
    bl_reader *reader;
    const bl_adoption *into;
    bl_table slots, masks; /**< Those that the sub-graph brings. */
    const char *path;
} renaming;

static const char *slot_name(const renaming *r, const char *name) {
    return outer_name(r->reader, &r->into->slots, &r->slots, name, r->path);
}

static const char *mask_name(const renaming *r, const char *name) {
    return outer_name(r->reader, &r->into->masks, &r->masks, name, r->path);
}

static void rename_in(const renaming *r, bl_node *node) {
    node->slot_name = slot_name(r, node->slot_name);
    node->mask_name = mask_name(r, node->mask_name);
    for (int i = 0; i < node->animation_count; i++)
        node->animations[i].slot_name = slot_name(r, node->animations[i].slot_name);
    for (int i = 0; i < node->child_count; i++)
        rename_in(r, &node->children[i]);
}

static void adopt_masks(const renaming *r, bl_adoption *into, const bl_graph *inner) {
    bl_graph *graph = into->graph;
    void *masks = with_room(r->reader, graph->masks, graph->mask_count, inner->mask_count, sizeof *graph->masks);
    graph->masks = masks ? masks : graph->masks;
    for (int i = 0; masks && i < inner->mask_count; i++) {
        const char *name = mask_name(r, inner->masks[i].name);
        if (bl_table_claim(&into->masks, name, r->path))
            continue;
        graph->masks[graph->mask_count] = inner->masks[i];
        graph->masks[graph->mask_count++].name = name;
    }
}

/** Gives `set` the clips of `from` that it lacks. With `yields`, it leaves those that the graph's first set has. */
static void adopt_clips(const renaming *r, bl_set *set, const bl_set *from, const bl_table *yields) {
    bl_table own = {.arena = r->reader->json->arena};
    bl_slot_clip *clips = with_room(r->reader, set->clips, set->clip_count, from->clip_count, sizeof *clips);
    if (!clips)
        return;
    set->clips = clips;
    for (int i = 0; i < set->clip_count; i++)
        bl_table_put(&own, clips[i].source->key, clips);
    for (const bl_slot_clip *clip = from->clips; clip < from->clips + from->clip_count; clip++) {
        const char *name = slot_name(r, clip->source->key);
        if (bl_table_get(&own, name) || (yields && bl_table_get(yields, name)))
            continue;
        /* A clip's slot is the key of its source, and this tree was read for this use alone. */
        ((bl_json_value *)clip->source)->key = name;
        clips[set->clip_count++] = *clip;
    }
}

/** Sets are matched by name. The first also gets what it still lacks from the sub-graph's first. */
static void adopt_sets(const renaming *r, bl_adoption *into, const bl_graph *inner) {
    bl_graph *graph = into->graph;
    bl_set *sets = with_room(r->reader, graph->sets, graph->set_count, inner->set_count, sizeof *sets);
    if (!sets || !inner->set_count)
        return;
    graph->sets = sets;
    bool has_first = graph->set_count > 0;
    for (const bl_set *from = inner->sets; from < inner->sets + inner->set_count; from++) {
        int same = from->name ? bl_names_find(BL_NAMES(sets, graph->set_count, name), from->name) : -1;
        /* The graph's first set stands for the sub-graph's, unless it has the name of another of them. */
        if (same < 0 && from == inner->sets && has_first &&
            (!sets->name || bl_names_find(BL_NAMES(inner->sets, inner->set_count, name), sets->name) < 0))
            continue;
        if (same < 0)
            sets[same = graph->set_count++] = (bl_set){from->source, from->name};
        adopt_clips(r, &sets[same], from, same < into->own_set_count ? &into->first_set : NULL);
    }
    adopt_clips(r, sets, inner->sets, NULL);
}

/** Lists the graph's own names, before any are adopted. */
static void start(bl_reader *reader, bl_adoption *into) {
    const bl_graph *graph = into->graph;
    bl_table empty = {.arena = reader->json->arena};
    *into = (bl_adoption){into->graph, empty, empty, empty, empty, empty, graph->set_count};
    for (int i = 0; i < graph->input_count; i++)
        bl_table_put(&into->symbols, graph->inputs[i].name ? graph->inputs[i].name : "", graph);
    for (int i = 0; i < graph->constant_count; i++)
        bl_table_put(&into->symbols, graph->constants[i].name ? graph->constants[i].name : "", graph);
    for (int i = 0; i < graph->mask_count; i++)
        bl_table_put(&into->masks, graph->masks[i].name ? graph->masks[i].name : "", "");
    for (const bl_set *set = graph->sets; set < graph->sets + graph->set_count; set++) {
        for (int i = 0; i < set->clip_count; i++) {
            bl_table_put(&into->slots, set->clips[i].source->key, "");
            if (set == graph->sets)
                bl_table_put(&into->first_set, set->clips[i].source->key, graph);
        }
    }
}

/** A copy of an object with one more member, for code that looks a field up in its source. */
static const bl_json_value *with_member(bl_reader *reader, const bl_json_value *object, const bl_json_value *member) {
    bl_json_value *copies = bl_reader_take(reader, 2, sizeof *copies);
    if (!copies)
        return object;
    copies[0] = *object;
    copies[1] = *member;
    copies[0].members = NULL;
    copies[0].first = &copies[1];
    copies[1].next = object->first;
    copies[1].previous = object->first->previous;
    return copies;
}

/** A graph whose root is a sub-graph takes the rig, the IK, the root motion and so on that it doesn't mention. */
static void adopt_settings(bl_reader *reader, bl_graph *graph, const bl_graph *inner) {
    static const char *const merged[] = {"type", "schemaVersion", "inputs", "constants", "slots",
                                         "sets", "masks",         "root",   "editor",    NULL};
    for (const bl_field *field = bl_graph_shape.fields; field < bl_graph_shape.fields + bl_graph_shape.field_count;
         field++) {
        const bl_json_value *member = bl_json_given(inner->source, field->name);
        if (member && !bl_json_member(graph->source, field->name) &&
            bl_names_find(bl_names_of(merged), field->name) < 0) {
            bl_copy_field(field, graph, inner);
            graph->source = with_member(reader, graph->source, member);
        }
    }
}

void bl_graph_adopt(bl_reader *reader, bl_adoption *into, bl_graph *inner, const bl_inclusion *use, bool is_root) {
    if (!into->files.arena)
        start(reader, into);
    renaming r = {reader, into, {.arena = reader->json->arena}, {.arena = reader->json->arena}, use->path};
    for (int i = 0; i < inner->mask_count; i++)
        bl_table_put(&r.masks, inner->masks[i].name, inner);
    for (const bl_set *set = inner->sets; set < inner->sets + inner->set_count; set++) {
        for (int i = 0; i < set->clip_count; i++) {
            bl_table_put(&r.slots, set->clips[i].source->key, inner);
            bl_table_claim(&into->slots, set->clips[i].source->key, use->path);
        }
    }
    adopt_inputs(reader, into, inner, use);
    rename_in(&r, &inner->root);
    if (bl_table_claim(&into->files, use->path, inner))
        return;
    if ((int64_t)inner->set_count * (into->graph->set_count + inner->set_count) > MOST_SET_PAIRS) {
        bl_fault(reader, "limit", use->host, "This graph and \"%s\" have too many sets between them.", use->path);
        return;
    }
    adopt_masks(&r, into, inner);
    adopt_sets(&r, into, inner);
    if (is_root)
        adopt_settings(reader, into->graph, inner);
}
