/* A graph's blend spaces as it has worked them out, for an editor to draw. */
#include "kinds/graphs/graphs.h"

#include "json/writer.h"

/** Writes groups of `width` points, each as the index of its animation. */
static void write_shapes(bl_buffer *out, const char *key, const bl_blend_space *space, const int *points, int count,
                         int width) {
    bl_write_array(out, key);
    for (int i = 0; i < count; i++) {
        bl_write_array(out, NULL);
        for (int corner = 0; corner < width; corner++)
            bl_write_integer(out, NULL, space->points[points[i * width + corner]].animation);
        bl_write_array_end(out);
    }
    bl_write_array_end(out);
}

static void write_space(bl_buffer *out, const bl_node *node) {
    const bl_blend_space *space = &node->space;
    bl_write_object(out, NULL);
    bl_write_text(out, "path", node->path);
    bl_write_array(out, "points");
    for (int i = 0; i < node->animation_count + node->child_count; i++) {
        const bl_animation *animation = &node->points[i];
        bl_write_object(out, NULL);
        if (animation->node)
            bl_write_text(out, "node", node->children[i].path);
        else
            bl_write_text(out, "slot", animation->slot_name);
        bl_write_number(out, "x", animation->x);
        bl_write_number(out, "y", animation->y);
        bl_write_object_end(out);
    }
    bl_write_array_end(out);
    write_shapes(out, "triangles", space, space->triangles, space->triangle_count, 3);
    write_shapes(out, "hull", space, space->edges, space->edge_count, 2);
    bl_write_object_end(out);
}

static void write_spaces(bl_buffer *out, const bl_node *node) {
    if (node->space.axis_count == 2)
        write_space(out, node);
    for (int i = 0; i < node->child_count; i++)
        write_spaces(out, &node->children[i]);
}

bl_outcome bl_graph_list_spaces(bl_call *call) {
    const bl_graph *graph = bl_document_graph(call->document);
    bl_write_object(call->reply, NULL);
    bl_write_array(call->reply, "spaces");
    write_spaces(call->reply, &graph->root);
    bl_write_array_end(call->reply);
    bl_write_object_end(call->reply);
    return BL_DONE;
}
