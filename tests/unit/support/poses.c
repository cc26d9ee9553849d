#include "poses.h"

#include "base/maths.h"

#include <math.h>

float half_sine(double degrees) {
    return (float)sin(degrees * BL_PI / 360);
}

void add_second(rig_maker *maker, int joint, bl_property property, int count, float *values) {
    float *times = bl_arena_take(scratch(), (size_t)count, sizeof *times);
    for (int i = 0; i < count; i++)
        times[i] = count == 1 ? 1 : (float)i / (float)(count - 1);
    add_channel(maker, (bl_clip_channel){property, joint, .key_count = count, .times = times, .values = values});
}

const bl_document *read_with(const bl_file *files, int count, const char *text) {
    bl_file *all = bl_arena_take(scratch(), (size_t)count + 1, sizeof *all);
    bl_library **kept = bl_arena_take(scratch(), 1, sizeof(bl_library *)), *empty = bl_library_create(NULL);
    for (int i = 0; i < count; i++)
        all[i] = files[i];
    all[count] = (bl_file){"a.graph", quoted(text), strlen(text)};
    *kept = bl_library_change(empty, all, count + 1);
    bl_library_destroy(empty);
    return bl_library_document(*kept, "a.graph");
}

const char *rigged_graph(const char *more, const char *root) {
    const char *text = replaced(test_graph, "'one':{'length':1},'short':{'length':0.8},'two':{'length':2}",
                                "'one':'rig.glb#one','short':'rig.glb#short','two':'rig.glb#two'");
    text = replaced(text, "'one':{'length':4}", "'one':{'clip':'rig.glb#two','speed':-0.5}");
    return replaced(text, "'root':@", text_of("'rig':'rig.glb',%s'root':%s", more, root));
}

const float *position_of(bl_animator *animator, const char *joint) {
    int index = bl_graph_find_joint(bl_animator_graph(animator), joint);
    assert_true(index >= 0);
    return bl_animator_model_pose(animator)[index].m + 12;
}

double distance_between(const bl_matrix *a, const bl_matrix *b, int count) {
    double most = 0;
    for (int joint = 0; joint < count; joint++) {
        for (int i = 0; i < 16; i++) {
            double apart = fabs((double)a[joint].m[i] - b[joint].m[i]);
            most = isnan(apart) ? INFINITY : apart > most ? apart : most;
        }
    }
    return most;
}
