/* One clip of a graph, for its timeline: its pose at any phase, and its footfalls. */
#include "animation/graphs/graph.h"
#include "engines/web/editor/editor.h"
#include "engines/web/editor/footfalls.h"
#include "json/diagnostics.h"
#include "json/writer.h"

typedef struct open_clip {
    bl_document *document;
    bl_animator *animator;
} open_clip;

static void destroy(void *object) {
    open_clip *clip = object;
    bl_animator_destroy(clip->animator);
    bl_document_destroy(clip->document);
    bl_free(NULL, clip);
}

static const bl_flat_type clip_type = {"clip", destroy};

/** The graph at `path` is one `timed` node, whose phase is its first input. Replies with the clip's seconds. */
BL_FLAT bl_handle bl_page_open_clip(bl_flat *flat, bl_handle library_handle, const char *path) {
    const bl_library *library = bl_flat_library(flat, library_handle);
    if (!library)
        return bl_flat_failure(flat);
    const bl_document *document = bl_library_document(library, path);
    const bl_graph *graph = bl_document_graph(document);
    if (!graph || graph->slot_count != 1) {
        const bl_diagnostic *error = document ? bl_diagnostics_first(&document->json, BL_ERROR) : NULL;
        return bl_flat_fail(flat, BL_STATUS_INVALID, "Mend the clip's errors first. %s", error ? error->message : "");
    }
    open_clip *clip = bl_allocate(NULL, 1, sizeof *clip);
    if (!clip)
        return bl_flat_lack_memory(flat);
    *clip = (open_clip){bl_document_hold(document), bl_animator_create(graph, NULL)};
    bl_buffer *out = bl_flat_start_reply(flat);
    bl_write_number(out, NULL, graph->sets->by_slot[0]->length);
    if (clip->animator && !out->failed)
        return bl_flat_add(flat, &clip_type, clip);
    destroy(clip);
    return bl_flat_lack_memory(flat);
}

static void seek(const open_clip *clip, double phase) {
    bl_animator_set_at(clip->animator, 0, phase);
    bl_animator_update(clip->animator, 0);
}

/** Replies with floats: ten for each joint, then one for each morph. Returns the number of joints. */
BL_FLAT int bl_page_clip_pose(bl_flat *flat, bl_handle handle, double phase) {
    const open_clip *clip = bl_flat_get(flat, &clip_type, handle);
    if (!clip)
        return bl_flat_failure(flat);
    const bl_graph *graph = bl_document_graph(clip->document);
    seek(clip, phase);
    const bl_local_transform *pose = bl_animator_local_pose(clip->animator);
    if (!pose)
        return 0;
    bl_buffer *out = bl_flat_start_reply(flat);
    bl_buffer_append(out, pose, (size_t)bl_graph_joint_count(graph) * sizeof *pose);
    bl_buffer_append(out, bl_animator_morph_weights(clip->animator),
                     (size_t)bl_graph_morph_count(graph) * sizeof(float));
    return out->failed ? bl_flat_lack_memory(flat) : bl_graph_joint_count(graph);
}

/** The ankle's first child, or the ankle if it has none. */
static int ball_of_foot(const bl_graph *graph, int ankle) {
    for (int joint = ankle + 1; joint < bl_graph_joint_count(graph); joint++)
        if (bl_graph_joint_parent(graph, joint) == ankle)
            return joint;
    return ankle;
}

static void trace(const open_clip *clip, int hip, int foot, bl_stride *stride) {
    for (int i = 0; i <= BL_STRIDE_STEPS; i++) {
        seek(clip, (double)i / BL_STRIDE_STEPS);
        const bl_matrix *model = bl_animator_model_pose(clip->animator);
        stride->hip[i] = bl_vector_at(model[hip].m + 12);
        stride->foot[i] = bl_vector_at(model[foot].m + 12);
    }
}

/** Returns false when the rig lacks the leg. */
static bool find_for_foot(const open_clip *clip, int foot, bl_footfalls *found) {
    const bl_graph *graph = bl_document_graph(clip->document);
    int count;
    const int *joints = bl_graph_chain_joints(graph, graph->feet.first_chain + foot, &count);
    if (!joints)
        return false;
    bl_stride stride;
    trace(clip, joints[0], ball_of_foot(graph, joints[count - 1]), &stride);
    bl_find_footfalls(&stride, found);
    return true;
}

static void write_footfalls(bl_buffer *out, const char *leg, const bl_footfalls *found) {
    for (const bl_footfall *each = found->items; each < found->items + found->count; each++) {
        bl_write_object(out, NULL);
        bl_write_text(out, "leg", leg);
        bl_write_number(out, "time", each->phase);
        bl_write_flag(out, "isLift", each->is_lift);
        bl_write_object_end(out);
    }
}

/** Replies with a list of `{leg, time, isLift}`, for the legs of the graph's `feet`. */
BL_FLAT int bl_page_find_footfalls(bl_flat *flat, bl_handle handle) {
    const open_clip *clip = bl_flat_get(flat, &clip_type, handle);
    if (!clip)
        return bl_flat_failure(flat);
    const bl_graph *graph = bl_document_graph(clip->document);
    int feet = bl_graph_foot_count(graph);
    bl_footfalls found[BL_MOST_FEET];
    for (int foot = 0; foot < feet; foot++)
        if (!find_for_foot(clip, foot, &found[foot]))
            return bl_flat_fail(flat, BL_STATUS_INVALID,
                                "The rig's legs are not known. Turn on the feet under Body, and name them there.");
    bl_buffer *out = bl_flat_start_reply(flat);
    bl_write_array(out, NULL);
    for (int foot = 0; foot < feet; foot++) {
        if (feet == 2)
            bl_footfalls_alternate(&found[foot], &found[1 - foot]);
        write_footfalls(out, bl_graph_chain_name(graph, graph->feet.first_chain + foot), &found[foot]);
    }
    bl_write_array_end(out);
    return bl_flat_end_reply(flat);
}
