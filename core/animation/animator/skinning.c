/* An animator's skinning matrices. */
#include "animation/rig/rig.h"

#include <backlot/pose.h>

int bl_animator_skinning_matrices(bl_animator *animator, int skin, bl_matrix *out, int room) {
    const bl_graph *graph = bl_animator_graph(animator);
    const bl_matrix *inverse_binds = bl_graph_inverse_bind_matrices(graph, skin);
    const int *joints = bl_graph_skin_joints(graph, skin);
    int count = bl_graph_skin_joint_count(graph, skin);
    const bl_matrix *pose = inverse_binds && count <= room ? bl_animator_model_pose(animator) : NULL;
    if (!pose)
        return 0;
    bl_skin_matrices(&(bl_skin){joints, inverse_binds, count}, pose, out);
    return count;
}
