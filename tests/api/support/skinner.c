/*
 * A renderer's view of a character, through the public API alone.
 *
 *     skinner FOLDER SECONDS    plays one.graph for that long, and prints its rig and its skinning matrices as JSON
 */
#include <backlot/folder.h>
#include <backlot/pose.h>

#include <stdio.h>
#include <stdlib.h>

enum { MOST_JOINTS = 256 };

static void print_matrices(const char *key, const bl_matrix *matrices, int count) {
    printf("\"%s\":[", key);
    for (int i = 0; matrices && i < 16 * count; i++)
        printf("%s%.9g", i ? "," : "", (double)matrices[i / 16].m[i % 16]);
    printf("],");
}

static void print_skin(bl_animator *animator, int skin) {
    const bl_graph *graph = bl_animator_graph(animator);
    bl_matrix matrices[MOST_JOINTS];
    int count = bl_graph_skin_joint_count(graph, skin);
    printf("%s{", skin ? "," : "");
    print_matrices("inverseBinds", bl_graph_inverse_bind_matrices(graph, skin), count);
    print_matrices("skinning", matrices, bl_animator_skinning_matrices(animator, skin, matrices, MOST_JOINTS));
    printf("\"nodes\":[");
    for (int i = 0; i < count; i++)
        printf("%s%d", i ? "," : "", bl_graph_joint_node(graph, bl_graph_skin_joints(graph, skin)[i]));
    printf("]}");
}

int main(int count, char **arguments) {
    bl_library *library = count == 3 ? bl_library_load(arguments[1], NULL) : NULL;
    const bl_graph *graph = library ? bl_library_graph(library, "one") : NULL;
    bl_animator *animator = graph ? bl_animator_create(graph, NULL) : NULL;
    if (!animator)
        return 1;
    bl_animator_update(animator, strtod(arguments[2], NULL));
    printf("{");
    print_matrices("pose", bl_animator_model_pose(animator), bl_graph_joint_count(graph));
    printf("\"nodes\":[");
    for (int joint = 0; joint < bl_graph_joint_count(graph); joint++)
        printf("%s%d", joint ? "," : "", bl_graph_joint_node(graph, joint));
    printf("],\"skins\":[");
    for (int skin = 0; skin < bl_graph_skin_count(graph); skin++)
        print_skin(animator, skin);
    puts("]}");
    bl_animator_destroy(animator);
    bl_library_destroy(library);
    return 0;
}
