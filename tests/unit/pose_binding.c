/* A graph among its files: lengths, warnings, sharing, and what `simulate` gives. */
#include "animation/animator/animator.h"
#include "support/allocator.h"
#include "support/poses.h"

/** "body" slides to x = 4 in "slide", which lasts 2 s, and "still" is one key at 0. "elbow" and "hand" are 1 apart. */
static bl_file make_rig(const char *path, const char *first_joint) {
    rig_maker maker = {.morph_count = 1};
    add_joint(&maker, first_joint, -1, (bl_local_transform){0});
    add_joint(&maker, "elbow", 0, (bl_local_transform){{1, 0, 0}});
    add_joint(&maker, "hand", 1, (bl_local_transform){{1, 0, 0}});
    add_channel(&maker, (bl_clip_channel){BL_PROPERTY_TRANSLATION, .key_count = 2, .times = KEYS(0, 2),
                                          .values = KEYS(0, 0, 0, 4, 0, 0)});
    end_clip(&maker, "slide");
    add_channel(&maker,
                (bl_clip_channel){BL_PROPERTY_TRANSLATION, .key_count = 1, .times = KEYS(0), .values = KEYS(9, 0, 0)});
    end_clip(&maker, "still");
    return finish_rig(&maker, path, scratch());
}

static const char GRAPH[] =
    "{'rig':'rig.glb','sets':[{'animations':{'a':'rig.glb#slide'}}],'masks':[{'name':'m','bones':['elbow','m0']}],"
    "'ik':[{'name':'arm','bones':['body','elbow','hand']}],'root':{'name':'A','type':'simple','animations':[{'slot':'a'"
    "}]}}";

static const bl_document *read_changed(const char *old, const char *replacement) {
    bl_file files[] = {make_rig("rig.glb", "body"), make_rig("other.glb", "tail"), {"bad.glb", "glTF", 4}};
    return read_with(files, BL_COUNT(files), replaced(GRAPH, old, replacement));
}

TEST(warns_of_what_the_files_lack_and_runs_without_it) {
    static const struct {
        const char *old, *replacement, *faults, *message;
    } cases[] = {
        {"#slide", "#0", "", ""},
        {"'rig.glb'", "'rag.glb'", "warning missing-file /rig", "rig"},
        {"'rig.glb'", "'bad.glb'", "warning unusable-file /rig", "bad.glb"},
        {"rig.glb#", "rag.glb#", "warning missing-file /sets/0/animations/a", "clip"},
        {"#slide", "#slid", "warning missing-clip /sets/0/animations/a", "\"slide\"?"},
        {"'rig.glb#slide'", "{'clip':'rig.glb#7'}", "warning missing-clip /sets/0/animations/a/clip", "2 clips"},
        {"rig.glb#", "other.glb#", "warning unbound-clip /sets/0/animations/a", "\"tail\""},
        {"'elbow','m0'", "'m0','elbw'", "warning missing-bone /masks/0/bones/1", "\"elbow\"?"},
        {"'hand']", "'hnd']", "warning missing-bone /ik/0/bones/2", "\"hand\"?"},
        {"'body','elbow','hand'", "'hand','elbow','body'", "warning broken-chain /ik/0/bones/1", "parent to child"},
        {"'body','elbow','hand'", "'body','hand'", "warning broken-chain /ik/0/bones/1", "but of \"elbow\""},
        {"'root'", "'rootMotion':{'bone':'bdy'},'root'", "warning missing-bone /rootMotion/bone", "\"body\"?"},
    };
    EACH (row, cases) {
        const bl_document *document = read_changed(row->old, row->replacement);
        assert_string_equal(faults_in(&document->json), row->faults);
        assert_contains(messages_in(&document->json), row->message);
        bl_animator *animator = start_graph(bl_document_graph(document), NULL);
        assert_true(bl_animator_reach(animator, 0, KEYS(0, 1, 0), 1));
        bl_crowd_update(&animator, 1, 0.1);
        assert_int_equal(bl_animator_model_pose(animator) == NULL, strstr(row->faults, " /rig") != NULL);
    }
}

TEST(takes_each_clip_s_length_from_its_file) {
    static const char *const cases[][3] = {{"#slide", "", "A@0.25"},
                                           {"'rig':'rig.glb',", "", "A@0.25"},
                                           {"#slide", "#still", "A@0.5"},
                                           {"#slide", "#missing", "A@0.5"},
                                           {"'rig.glb#slide'", "{'clip':'rig.glb','length':5}", "A@0.25"},
                                           {"'rig.glb#slide'", "{'clip':'later.glb','length':5}", "A@0.1"}};
    EACH (row, cases) {
        bl_animator *animator = start_graph(bl_document_graph(read_changed((*row)[0], (*row)[1])), NULL);
        assert_runs_to(animator, 1, 0.5, (*row)[2]);
    }
}

TEST(names_the_rig_s_parts) {
    const bl_graph *graph = bl_document_graph(read_changed("", ""));
    assert_int_equal(bl_graph_joint_count(graph), 3);
    assert_string_equal(bl_graph_joint_name(graph, bl_graph_joint_parent(graph, bl_graph_find_joint(graph, "hand"))),
                        "elbow");
    assert_string_equal(bl_graph_morph_name(graph, bl_graph_find_morph(graph, "m0")), "m0");
    assert_true(!bl_graph_joint_name(graph, 3) && !bl_graph_morph_name(graph, -1) &&
                bl_graph_find_joint(graph, NULL) < 0);
}

static bl_file graph_file(const char *path, const char *text) {
    return (bl_file){path, quoted(text), strlen(text)};
}

static const bl_baked_clip *clip_in(const bl_library *library, const char *name) {
    return bl_library_graph(library, name)->sets->clips->baked;
}

TEST(shares_a_clip_between_graphs_and_through_edits_until_its_rig_changes) {
    bl_file files[] = {make_rig("rig.glb", "body"), graph_file("a.graph", GRAPH), graph_file("b.graph", GRAPH)};
    bl_file edit = graph_file("a.graph", replaced(GRAPH, "'A'", "'B'")), other_rig = make_rig("rig.glb", "trunk");
    bl_library *all[4] = {bl_library_create(NULL)};
    all[1] = bl_library_change(all[0], files, BL_COUNT(files));
    all[2] = bl_library_change(all[1], &edit, 1);
    all[3] = bl_library_change(all[2], &other_rig, 1);
    assert_ptr_equal(clip_in(all[1], "a"), clip_in(all[1], "b"));
    assert_ptr_equal(clip_in(all[1], "a"), clip_in(all[2], "a"));
    assert_ptr_not_equal(clip_in(all[2], "a"), clip_in(all[3], "a"));
    assert_string_equal(bl_graph_joint_name(bl_library_graph(all[3], "b"), 0), "trunk");
    EACH (library, all)
        bl_library_destroy(*library);
}

static bool load_and_pose(bl_allocator allocator, const void *files) {
    bl_library *empty = bl_library_create(&(bl_library_options){.allocator = allocator});
    bl_library *library = empty ? bl_library_change(empty, files, 2) : NULL;
    bl_animator *animator =
        library ? bl_animator_create(bl_library_graph(library, "a"), &(bl_animator_options){.allocator = allocator})
                : NULL;
    if (animator) {
        bl_animator_update(animator, 0.5);
        assert_near(bl_animator_root_motion(animator).translation[0], 1, 1e-6);
        assert_at(animator, "hand", 2, 0, 0, 1e-6);
    }
    bl_animator_destroy(animator);
    bl_library_destroy(library);
    bl_library_destroy(empty);
    return animator != NULL;
}

TEST(survives_each_failed_allocation) {
    bl_file files[] = {make_rig("rig.glb", "body"),
                       graph_file("a.graph", replaced(GRAPH, "'root'", "'rootMotion':{'bone':'body'},'root'"))};
    fail_each_allocation(load_and_pose, files);
}

TEST(simulates_bones_ik_and_whole_poses) {
    const bl_document *document = read_changed("", "");
    const char *text =
        ask(document, "simulate",
            "{'steps':2,'dt':0.5,'bones':['hand','body','hand'],'ik':[{'step':1,'chain':'arm','target':[2,9,0]}]}",
            NULL, NULL)
            .text;
    assert_contains(text, quoted("'bones':{'hand':[3,0,0],'body':[1,0,0]}}"));
    const bl_json_value *frames =
        bl_json_member(ask(document, "simulate",
                           "{'steps':1,'dt':1,'bones':['hand'],'ik':[{'chain':'arm','target':[2,9,0]}]}", NULL, NULL)
                           .json,
                       "frames");
    assert_near(bl_json_member(bl_json_member(frames->first, "bones"), "hand")->first->next->number, 2, 1e-5);
    text = ask(read_changed("'root'", "'rootMotion':{'bone':'body'},'root'"), "simulate",
               "{'steps':1,'dt':0.5,'pose':true}", NULL, NULL)
               .text;
    assert_contains(text, quoted("'pose':{'transforms':[0,0,0,0,0,0,1,1,1,1,1,0,0,0,0,0,1,1,1,1,1,0,0,0,0,0,1,1,1,1],"
                                 "'morphs':[0],'motion':[1,0,0,0]}"));
}

TEST(refuses_a_simulation_of_what_the_graph_lacks) {
    static const char *const cases[][2] = {
        {"'bones':['hand','foot']", "error unknown-bone /bones/1"},
        {"'bones':[3]", "error wrong-type /bones/0"},
        {"'ik':[{'chain':'leg','target':[0,0,0]}]", "error unknown-chain /ik/0/chain"},
        {"'ik':[{'chain':'arm','target':[1e300,0,0]}]", "error out-of-range /ik/0/target"},
        {"'ik':[{'chain':'arm','target':[0,0,0],'weight':2}]", "error out-of-range /ik/0/weight"}};
    EACH (row, cases)
        assert_string_equal(
            ask(read_changed("", ""), "simulate", text_of("{'steps':1,'dt':1,%s}", (*row)[0]), NULL, NULL).text,
            (*row)[1]);
    assert_string_equal(
        ask(read_changed("'rig':'rig.glb',", ""), "simulate", "{'steps':1,'dt':1,'bones':['hand']}", NULL, NULL).text,
        "error no-rig /bones");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(warns_of_what_the_files_lack_and_runs_without_it),
        cmocka_unit_test(takes_each_clip_s_length_from_its_file),
        cmocka_unit_test(names_the_rig_s_parts),
        cmocka_unit_test(shares_a_clip_between_graphs_and_through_edits_until_its_rig_changes),
        cmocka_unit_test(survives_each_failed_allocation),
        cmocka_unit_test(simulates_bones_ik_and_whole_poses),
        cmocka_unit_test(refuses_a_simulation_of_what_the_graph_lacks),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
