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
    const char **event_data;
    bl_curve_value *curves;
    bl_open_window *windows;
    bl_waiting_trigger *waiting;
    int window_room, waiting_room;
} bl_frame_space;

/** Makes `*list` hold one more than `count`. Returns false when out of memory. */
static bool make_room(bl_arena *arena, void **list, int *room, int count, size_t size) {
    if (count < *room)
        return true;
    void *grown = bl_arena_take(arena, (size_t)count * 2 + 8, size);
    if (!grown)
        return false;
    *list = count ? memcpy(grown, *list, (size_t)count * size) : grown;
    *room = count * 2 + 8;
    return true;
}

static bool add_waiting(bl_animator *animator, bl_waiting_trigger trigger) {
    bl_frame_space *space = animator->frame_space;
    int *count = &space->frame.waiting_count;
    for (int i = *count - 1; trigger.path && i >= 0 && space->waiting[i].path == trigger.path; i--)
        if (space->waiting[i].name == trigger.name)
            return true;
    if (!make_room(&animator->arena, (void **)&space->waiting, &space->waiting_room, *count, sizeof trigger))
        return false;
    space->waiting[(*count)++] = trigger;
    return true;
}

/** Lists open windows, and the presses that current states keep. Returns false when out of memory. */
static bool list_pending(bl_animator *animator, const bl_playing *playing, bool is_current) {
    const bl_graph *graph = animator->graph;
    const bl_node *node = playing->node;
    bl_frame_space *space = animator->frame_space;
    for (int i = 0; playing->windows && i < graph->windows.count; i++) {
        if (!(playing->windows >> i & 1))
            continue;
        if (!make_room(&animator->arena, (void **)&space->windows, &space->window_room, space->frame.window_count,
                       sizeof *space->windows))
            return false;
        space->windows[space->frame.window_count++] = (bl_open_window){graph->windows.names[i], node->path};
    }
    for (int i = 0; is_current && i < node->awaited_count; i++)
        if (playing->presses >> i & 1 &&
            !add_waiting(animator, (bl_waiting_trigger){graph->inputs[node->awaited[i].input].name, node->path}))
            return false;
    for (const bl_playing *child = playing->first; child; child = child->next)
        if (!list_pending(animator, child, is_current && (child == playing->first || !node->type->has_states)))
            return false;
    return true;
}

/** Adds all but the inputs, the nodes and the events. Returns false when out of memory. */
static bool describe_signals(bl_animator *animator) {
    const bl_graph *graph = animator->graph;
    bl_frame_space *space = animator->frame_space;
    for (int i = 0; i < animator->event_count; i++)
        space->event_data[i] = bl_animator_event_text(animator, i);
    for (int i = 0; i < graph->curves.count; i++)
        space->curves[i] = (bl_curve_value){graph->curves.names[i], animator->curves[i]};
    for (int i = 0; i < graph->value_count; i++)
        if (animator->presses[i].wait > 0 &&
            !add_waiting(animator, (bl_waiting_trigger){graph->inputs[i].name, NULL, animator->presses[i].wait}))
            return false;
    if (animator->root && !list_pending(animator, animator->root, true))
        return false;
    space->frame.event_data = space->event_data;
    space->frame.curves = space->curves;
    space->frame.curve_count = graph->curves.count;
    space->frame.windows = space->windows;
    space->frame.waiting = space->waiting;
    return true;
}

static bl_frame_space *make_space(bl_animator *animator) {
    const bl_graph *graph = animator->graph;
    bl_arena *arena = &animator->arena;
    bl_frame_space *space = bl_arena_take(arena, 1, sizeof *space);
    if (!space)
        return NULL;
    space->cells = bl_arena_take(arena, (size_t)graph->root.cell_count, sizeof *space->cells);
    space->nodes = bl_arena_take(arena, (size_t)graph->leaf_count, sizeof *space->nodes);
    space->clips = bl_arena_take(arena, (size_t)(graph->root.cell_count - graph->leaf_count), sizeof *space->clips);
    space->event_data = bl_arena_take(arena, (size_t)animator->event_room, sizeof(const char *));
    space->curves = bl_arena_take(arena, (size_t)graph->curves.count, sizeof *space->curves);
    space->windows = bl_arena_take(arena, (size_t)(space->window_room = graph->windows.count * BL_MOST_ENTRIES),
                                   sizeof *space->windows);
    space->waiting = bl_arena_take(arena, (size_t)(space->waiting_room = graph->value_count), sizeof *space->waiting);
    return space->cells && space->nodes && space->clips && space->event_data && space->curves && space->windows &&
                   space->waiting
               ? space
               : NULL;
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
    return describe_signals(animator) ? &space->frame : NULL;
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

/** Each list is left out when it is empty. */
static void write_signals(bl_buffer *out, const bl_frame *frame) {
    if (frame->window_count) {
        bl_write_array(out, "windows");
        for (const bl_open_window *window = frame->windows; window < frame->windows + frame->window_count; window++) {
            bl_write_object(out, NULL);
            bl_write_text(out, "name", window->name);
            bl_write_text(out, "path", window->path);
            bl_write_object_end(out);
        }
        bl_write_array_end(out);
    }
    if (frame->curve_count) {
        bl_write_object(out, "curves");
        for (int i = 0; i < frame->curve_count; i++)
            bl_write_number(out, frame->curves[i].name, frame->curves[i].value);
        bl_write_object_end(out);
    }
    if (frame->waiting_count) {
        bl_write_array(out, "waiting");
        for (const bl_waiting_trigger *press = frame->waiting; press < frame->waiting + frame->waiting_count; press++) {
            bl_write_object(out, NULL);
            bl_write_text(out, "name", press->name);
            if (press->path)
                bl_write_text(out, "path", press->path);
            else
                bl_write_number(out, "seconds", press->seconds);
            bl_write_object_end(out);
        }
        bl_write_array_end(out);
    }
}

void bl_event_write(bl_buffer *out, const bl_event *event, const char *data) {
    bl_write_text(out, "name", event->name);
    bl_write_text(out, "path", event->path);
    bl_write_number(out, "weight", event->weight);
    if (event->window)
        bl_write_text(out, "window", event->window == BL_WINDOW_OPENS ? "open" : "close");
    if (data)
        bl_write_raw(out, "data", data, strlen(data));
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
            bl_event_write(out, event, frame->event_data ? frame->event_data[event - frame->events] : NULL);
            bl_write_object_end(out);
        }
    }
    bl_write_array_end(out);
    write_signals(out, frame);
}
