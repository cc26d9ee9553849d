/* What an update looked like, for debuggers. */
#include "animation/animator/node.h"

#include "json/writer.h"

#include <string.h>

/* An event that fired more often than this in one step is written this often. */
enum { MOST_REPEATS_WRITTEN = 10000 };

/** Made on first use, since most characters are never watched. */
typedef struct bl_frame_space {
    bl_frame frame;
    bl_cell *cells;
    bl_active_node *nodes;
    bl_active_clip *clips;
} bl_frame_space;

static bl_frame_space *make_space(bl_animator *animator) {
    const bl_graph *graph = animator->graph;
    bl_arena *arena = &animator->arena;
    bl_frame_space *space = bl_arena_take(arena, 1, sizeof *space);
    if (!space)
        return NULL;
    space->cells = bl_arena_take(arena, (size_t)graph->root.cell_count, sizeof *space->cells);
    space->nodes = bl_arena_take(arena, (size_t)graph->leaf_count, sizeof *space->nodes);
    space->clips = bl_arena_take(arena, (size_t)(graph->root.cell_count - graph->leaf_count), sizeof *space->clips);
    return space->cells && space->nodes && space->clips ? space : NULL;
}

const bl_frame *bl_animator_frame(bl_animator *animator) {
    const bl_graph *graph = animator->graph;
    if (!animator->frame_space)
        animator->frame_space = make_space(animator);
    bl_frame_space *space = animator->frame_space;
    if (!space)
        return NULL;
    space->frame = (bl_frame){.step = animator->updates - 1,
                              .time = animator->time,
                              .inputs = graph->inputs,
                              .values = animator->values,
                              .input_count = graph->input_count,
                              .active = space->nodes,
                              .events = animator->events,
                              .event_count = animator->event_count};
    memset(space->cells, 0, (size_t)graph->root.cell_count * sizeof *space->cells);
    if (animator->root)
        bl_node_describe(animator, animator->root, 1, &graph->root, space->cells);
    bl_active_clip *clip = space->clips;
    for (int i = 0; i < graph->leaf_count; i++) {
        const bl_node *leaf = graph->leaves[i];
        const bl_cell *cells = space->cells + leaf->first_cell;
        if (!cells->is_active)
            continue;
        bl_active_node *active = &space->nodes[space->frame.active_count++];
        *active = (bl_active_node){leaf->path, cells->weight, cells->phase, clip, 0, leaf->layer};
        for (int k = 0; k < leaf->animation_count; k++)
            if (cells[1 + k].is_active)
                clip[active->clip_count++] = (bl_active_clip){leaf->animations[k].slot_name, cells[1 + k].weight};
        clip += active->clip_count;
    }
    return &space->frame;
}

static void write_active(bl_buffer *out, const bl_active_node *node) {
    bl_write_object(out, NULL);
    bl_write_text(out, "path", node->path);
    if (node->layer)
        bl_write_text(out, "layer", node->layer);
    bl_write_number(out, "weight", node->weight);
    bl_write_number(out, "phase", node->phase);
    bl_write_array(out, "clips");
    for (int i = 0; i < node->clip_count; i++) {
        bl_write_object(out, NULL);
        bl_write_text(out, "slot", node->clips[i].slot);
        bl_write_number(out, "weight", node->clips[i].weight);
        bl_write_object_end(out);
    }
    bl_write_array_end(out);
    bl_write_object_end(out);
}

void bl_frame_write(bl_buffer *out, const bl_frame *frame) {
    bl_write_integer(out, "step", frame->step);
    bl_write_number(out, "time", frame->time);
    bl_write_object(out, "inputs");
    for (int i = 0; i < frame->input_count; i++) {
        if (frame->inputs[i].type >= BL_INPUT_BOOL)
            bl_write_flag(out, frame->inputs[i].name, frame->values[i] != 0);
        else
            bl_write_number(out, frame->inputs[i].name, frame->values[i]);
    }
    bl_write_object_end(out);
    bl_write_array(out, "active");
    for (int i = 0; i < frame->active_count; i++)
        write_active(out, &frame->active[i]);
    bl_write_array_end(out);
    bl_write_array(out, "events");
    for (const bl_event *event = frame->events; event < frame->events + frame->event_count; event++) {
        for (int i = 0; i < event->count && i < MOST_REPEATS_WRITTEN && !out->failed; i++) {
            bl_write_object(out, NULL);
            bl_write_text(out, "name", event->name);
            bl_write_text(out, "path", event->path);
            bl_write_number(out, "weight", event->weight);
            bl_write_object_end(out);
        }
    }
    bl_write_array_end(out);
}
