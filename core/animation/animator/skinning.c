/* The matrices with which a renderer bends a mesh. */
#include <backlot/pose.h>

#include <string.h>

/** In floats, and column by column, which compilers make vector instructions of. */
static void multiply(const bl_matrix *outer, const bl_matrix *inner, bl_matrix *out) {
    const bl_matrix a = *outer;
    for (size_t column = 0; column < 16; column += 4) {
        const float *b = inner->m + column;
        float sum[4];
        for (size_t row = 0; row < 4; row++)
            sum[row] = a.m[row] * b[0] + a.m[4 + row] * b[1] + a.m[8 + row] * b[2] + a.m[12 + row] * b[3];
        memcpy(out->m + column, sum, sizeof sum);
    }
}

int bl_animator_skinning_matrices(bl_animator *animator, int skin, bl_matrix *out, int room) {
    const bl_graph *graph = bl_animator_graph(animator);
    const bl_matrix *inverse_binds = bl_graph_inverse_bind_matrices(graph, skin);
    const int *joints = bl_graph_skin_joints(graph, skin);
    int count = bl_graph_skin_joint_count(graph, skin);
    const bl_matrix *pose = inverse_binds && count <= room ? bl_animator_model_pose(animator) : NULL;
    if (!pose)
        return 0;
    for (int i = 0; i < count; i++)
        multiply(&pose[joints[i]], &inverse_binds[i], &out[i]);
    return count;
}
