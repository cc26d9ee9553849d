/* What a renderer is given: nodes, skins and skinning matrices. The expected values are worked out from the sample. */
#include "support/allocator.h"
#include "support/models.h"
#include "support/poses.h"

/** The sample's skin is "Root" alone, bound 3 along z. These skins follow it. */
static const bl_graph *graph_with(const char *more_skins) {
    const char *model = quoted(
        replaced(SAMPLE_MODEL, "'inverseBindMatrices': 6}", text_of("'inverseBindMatrices': 6}, %s", more_skins)));
    bl_file files[] = {{"a.gltf", model, strlen(model)}, {"a b.bin", SAMPLE_NUMBERS, sizeof SAMPLE_NUMBERS}};
    return bl_document_graph(
        read_with(files, BL_COUNT(files), "{'rig':'a.gltf','root':{'name':'root','type':'empty'}}"));
}

TEST(gives_each_skins_own_joints_and_matrices) {
    const bl_graph *graph = graph_with("{'joints': [2, 1]}");
    bl_animator *animator = start_graph(graph, NULL);
    bl_matrix out[2];
    assert_int_equal(bl_graph_skin_count(graph), 2);
    assert_near(bl_graph_inverse_bind_matrices(graph, 0)->m[14], -3, 0);
    assert_int_equal(bl_animator_skinning_matrices(animator, 0, out, 2), 1);
    assert_near(distance_between(out, &(bl_matrix){{1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 1, -3, 1}}, 1), 0, 0);
    assert_string_equal(bl_graph_joint_name(graph, bl_graph_skin_joints(graph, 1)[0]), "Socket");
    assert_int_equal(bl_graph_joint_node(graph, bl_graph_skin_joints(graph, 1)[0]), 2);
    assert_int_equal(bl_animator_skinning_matrices(animator, 1, out, 2), 2);
    assert_near(distance_between(out + 1, &(bl_matrix){{0, 2, 0, 0, -2, 0, 0, 0, 0, 0, 2, 0, 1, 1, 0, 1}}, 1), 0, 1e-6);
    assert_true(bl_graph_morph_node(graph, 1) == 3 && bl_graph_morph_target(graph, 1) == 1);
}

TEST(writes_nothing_when_it_cannot_write_all) {
    const bl_graph *graph = graph_with("{'joints': [2, 1]}, {'joints': [2, 1], 'inverseBindMatrices': 6}");
    bl_animator *animator = start_graph(graph, NULL);
    bl_matrix out[2] = {0};
    assert_int_equal(bl_animator_skinning_matrices(animator, 1, out, 1), 0);
    assert_int_equal(bl_graph_skin_joint_count(graph, 2), 2);
    assert_null(bl_graph_inverse_bind_matrices(graph, 2));
    static const int skins[] = {2, 3, -1};
    EACH (skin, skins)
        assert_int_equal(bl_animator_skinning_matrices(animator, *skin, out, 2), 0);
    assert_int_equal(
        bl_animator_skinning_matrices(start_graph(graph, &(bl_animator_options){.logic_only = true}), 0, out, 2), 0);
    assert_int_equal(bl_animator_skinning_matrices(start(LOOP("a", "")), 0, out, 2), 0);
    assert_near(distance_between(out, (bl_matrix[2]){0}, 2), 0, 0);
    assert_null(bl_graph_skin_joints(graph, 3));
    assert_true(bl_graph_joint_node(graph, 3) == -1 && bl_graph_morph_node(graph, 2) == -1 &&
                bl_graph_morph_target(graph, -1) == -1);
}

TEST(allocates_nothing_in_a_frame) {
    allocations counts = {0};
    bl_animator *animator = bl_animator_create(graph_with("{'joints': [1]}"),
                                               &(bl_animator_options){.allocator = counting_allocator(&counts)});
    bl_matrix out;
    int made = counts.made;
    assert_int_not_equal(made, 0);
    bl_animator_update(animator, 0.1);
    assert_int_equal(bl_animator_skinning_matrices(animator, 0, &out, 1), 1);
    assert_int_equal(counts.made, made);
    bl_animator_destroy(animator);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(gives_each_skins_own_joints_and_matrices),
        cmocka_unit_test(writes_nothing_when_it_cannot_write_all),
        cmocka_unit_test(allocates_nothing_in_a_frame),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
