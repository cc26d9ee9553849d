#include "graphs.h"

#include <math.h>

const char test_graph[] =
    "{'inputs':[{'name':'x'},{'name':'y'},{'name':'n','type':'int'},{'name':'a','type':'bool'},"
    "{'name':'b','type':'bool'},{'name':'c','type':'bool'},{'name':'t','type':'trigger'}],"
    "'slots':['one','short','two'],'masks':[{'name':'arm','bones':['hand']}],"
    "'sets':[{'name':'usual','animations':{'one':{'length':1},'short':{'length':0.8},'two':{'length':2}}},"
    "{'name':'slow','animations':{'one':{'length':4}}}],'root':@}";

const bl_graph *graph_of(const char *root) {
    const bl_document *document = read_as("graphs", replaced(test_graph, "@", root));
    if (!bl_document_is_valid(document))
        fail_msg("%s\n%s", root, messages_in(&document->json));
    return bl_document_graph(document);
}

bl_animator *start_graph(const bl_graph *graph, const bl_animator_options *options) {
    bl_animator **kept = bl_arena_take(scratch(), 1, sizeof(bl_animator *));
    assert_non_null(graph);
    *kept = bl_animator_create(graph, options);
    return *kept;
}

void set(bl_animator *animator, const char *input, double value) {
    assert_true(bl_animator_set(animator, input, value));
}

const char *run(bl_animator *animator, int count, double seconds) {
    bl_buffer out = {0};
    while (count-- > 0) {
        bl_animator_update(animator, seconds);
        int fired;
        const bl_event *events = bl_animator_events(animator, &fired);
        for (int i = 0; i < fired; i++) {
            bl_buffer_print(&out, "%s%s", out.size ? " " : "", events[i].name);
            if (events[i].count != 1)
                bl_buffer_print(&out, "*%d", events[i].count);
        }
    }
    return take_text(&out);
}

static double rounded(double value) {
    return round(value * 1e4) / 1e4 + 0;
}

const char *showing(bl_animator *animator) {
    const bl_frame *frame = bl_animator_frame(animator);
    bl_buffer out = {0};
    for (int i = 0; i < frame->active_count; i++) {
        const bl_active_node *node = &frame->active[i];
        const char *slash = strchr(node->path, '/');
        bl_buffer_print(&out, "%s%s@%g", i ? " " : "", slash ? slash + 1 : node->path, rounded(node->phase));
        if (rounded(node->weight) != 1)
            bl_buffer_print(&out, "*%g", rounded(node->weight));
    }
    return take_text(&out);
}

const char *clips_of(bl_animator *animator) {
    const bl_frame *frame = bl_animator_frame(animator);
    bl_buffer out = {0};
    for (const bl_active_node *node = frame->active; node < frame->active + frame->active_count; node++)
        for (int i = 0; i < node->clip_count; i++)
            bl_buffer_print(&out, "%s%s*%g", out.size ? " " : "", node->clips[i].slot, rounded(node->clips[i].weight));
    return take_text(&out);
}
