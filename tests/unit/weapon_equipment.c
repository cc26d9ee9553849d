/* Weapons among other files: equipping on a rig, their places, and the events that switch postures. */
#include "support/allocator.h"
#include "support/projects.h"

#include <backlot/equipment.h>

/* The hand is at (0, 1, -1), scaled by 0.01 as Mixamo's are, and turned a quarter about Y: +X becomes -Z. */
static const char rig[] = "{'asset':{'version':'2.0'},'scene':0,'scenes':[{'nodes':[0]}],'nodes':["
                          "{'name':'hips','translation':[0,1,0],'scale':[0.01,0.01,0.01],"
                          "'rotation':[0,0.70710678,0,0.70710678],'children':[1]},"
                          "{'name':'hand','translation':[100,0,0]}]}";

static const char graph[] =
    "{'rig':'rig.gltf','sets':[{'name':'s','animations':{'a':{'length':1}}}],'root':{'name':'r','type':'simple',"
    "'animations':[{'slot':'a'}],'events':[{'name':'swing','time':0.25},{'name':'rest','time':0.6}]}}";

static const char axe[] =
    "{'id':'weapon_axe','modelAssetId':'blade','defaultPostureId':'ready','postures':["
    "{'id':'carry','name':'On the Hip','attachmentPoint':'hips'},"
    "{'id':'ready','name':'Ready','attachmentPoint':'hand','transform':{'offsetX':0.5,'scaleY':2}},"
    "{'id':'tail','name':'Tail','attachmentPoint':'tail'},{'id':'loose','name':'Loose','attachmentPoint':''}],"
    "'colliders':[{'name':'edge','transform':{'offsetY':1,'scaleX':0.2,'scaleY':0.4,'scaleZ':0.6}}]}";

static const bl_library *armoury(void) {
    return LIBRARY_OF("rig.gltf", rig, "hero.graph", graph, "models/blade.glb", "", "axe.smweapon", axe,
                      "axe.backlot.json",
                      "{'events':[{'event':'swing','posture':'on the hip'},{'event':'rest','posture':'ready'}]}",
                      "ghost.smweapon", "{'id':'ghost','modelAssetId':'mist','defaultAttachmentPoint':'hand'}");
}

static const char marks[] = {[BL_WEAPON_ATTACHED] = '+', [BL_WEAPON_DETACHED] = '-', [BL_WEAPON_FAILED] = '!'};
static bl_buffer heard;

static void note(void *context, const bl_weapon_event *event) {
    (void)context;
    bl_buffer_print(&heard, "%c%s:%s@%s/%s %s", marks[event->change], event->weapon, event->posture,
                    event->attachment_point, bl_weapon_slot_name(event->slot), event->reason ? event->reason : "");
}

static bl_equipment hero(const bl_library *library) {
    bl_buffer_free(&heard);
    return (bl_equipment){library, note, .animator = bl_animator_create(bl_library_graph(library, "hero"), NULL)};
}

TEST(equips_by_slot_and_says_why_it_fails) {
    bl_equipment e = hero(armoury());
    assert_true(bl_equipment_equip(&e, BL_SLOT_RIGHT_HAND, "axe", NULL));
    assert_true(bl_equipment_equip(&e, BL_SLOT_BELT, "weapon_axe", "ON THE HIP"));
    assert_true(bl_equipment_set_posture(&e, BL_SLOT_BELT, "loose"));
    bl_equipment_unequip(&e, BL_SLOT_BELT);
    assert_string_equal(take_text(&heard),
                        "+weapon_axe:ready@hand/rightHand +weapon_axe:carry@hips/belt "
                        "-weapon_axe:carry@hips/belt +weapon_axe:loose@/belt -weapon_axe:loose@/belt ");
    static const char *const failures[][3] = {
        {"sword", NULL, "No weapon has the id or the file name \"sword\""},
        {"axe", "block", "has no posture \"block\""},
        {"axe", "tail", "!weapon_axe:tail@tail/rightHand The character has no joint \"tail\""},
        {"ghost", NULL, "The model \"mist\" of the weapon \"ghost\" was not found"},
    };
    EACH (row, failures) {
        assert_false(bl_equipment_equip(&e, BL_SLOT_RIGHT_HAND, (*row)[0], (*row)[1]));
        assert_contains(take_text(&heard), (*row)[2]);
        assert_string_equal(e.slots[BL_SLOT_RIGHT_HAND].posture->id, "ready");
    }
    assert_false(bl_equipment_set_posture(&e, BL_SLOT_BACK, "carry"));
    assert_contains(take_text(&heard), "\"back\" holds no weapon");
    bl_animator_destroy(e.animator);
}

static bool is_tail(void *context, const char *joint) {
    return strcmp(joint, context) == 0;
}

static bool has_any_model(void *context, const bl_weapon *weapon) {
    return context && weapon;
}

TEST(an_engine_may_answer_for_joints_and_models) {
    bl_equipment e = {armoury(), .checks = {is_tail, has_any_model, "tail"}};
    assert_true(bl_equipment_equip(&e, BL_SLOT_BACK, "axe", "tail"));
    assert_false(bl_equipment_set_posture(&e, BL_SLOT_BACK, "ready"));
    e.checks.has_joint = NULL;
    assert_true(bl_equipment_equip(&e, BL_SLOT_BACK, "ghost", NULL));
}

TEST(a_weapon_that_an_edit_breaks_comes_back_when_mended) {
    const bl_library *library = armoury();
    bl_equipment e = hero(library);
    bl_equipment_equip(&e, BL_SLOT_RIGHT_HAND, "axe", NULL);
    bl_buffer_free(&heard);
    library = LIBRARY_AFTER(library, "axe.smweapon", replaced(axe, "'hand'", "'hnad'"));
    bl_equipment_reload(&e, library);
    assert_contains(take_text(&heard), "needs.-weapon_axe:ready@hand/rightHand");
    assert_null(e.slots[BL_SLOT_RIGHT_HAND].weapon);
    library = LIBRARY_AFTER(library, "notes.txt", "");
    bl_equipment_reload(&e, library);
    assert_string_equal(take_text(&heard), "");
    bl_equipment_reload(&e, LIBRARY_AFTER(library, "axe.smweapon", axe));
    assert_string_equal(take_text(&heard), "+weapon_axe:ready@hand/rightHand ");
    bl_animator_destroy(e.animator);
}

TEST(a_graphs_event_switches_the_posture) {
    bl_equipment e = hero(armoury());
    e.on_event = NULL;
    bl_equipment_equip(&e, BL_SLOT_LEFT_HAND, "axe", NULL);
    const char *const expected[] = {"ready", "carry", "carry", "ready"};
    EACH (posture, expected) {
        bl_animator_update(e.animator, 0.18);
        bl_equipment_follow_events(&e);
        assert_string_equal(e.slots[BL_SLOT_LEFT_HAND].posture->id, *posture);
    }
    bl_animator_destroy(e.animator);
}

static void assert_floats(const float *actual, const double *expected, int count) {
    for (int i = 0; i < count; i++)
        assert_near(actual[i], expected[i], 1e-5);
}

TEST(the_scale_of_the_joint_and_of_the_character_is_cancelled) {
    bl_equipment e = hero(armoury());
    e.on_event = NULL;
    bl_matrix weapon, giant = {{3, 0, 0, 0, 0, 3, 0, 0, 0, 0, 3, 0, 10, 0, 0, 1}};
    assert_false(bl_equipment_place(&e, BL_SLOT_RIGHT_HAND, NULL, &weapon));
    bl_equipment_equip(&e, BL_SLOT_RIGHT_HAND, "axe", NULL);
    assert_true(bl_equipment_place(&e, BL_SLOT_RIGHT_HAND, NULL, &weapon));
    assert_floats(weapon.m, (double[]){0, 0, -1, 0, 0, 2, 0, 0, 1, 0, 0, 0, 0, 1, -1.5, 1}, 16);
    assert_true(bl_equipment_place(&e, BL_SLOT_RIGHT_HAND, &giant, &weapon));
    assert_floats(weapon.m, (double[]){0, 0, -1, 0, 0, 2, 0, 0, 1, 0, 0, 0, 10, 3, -3.5, 1}, 16);
    bl_placed_collider edge = bl_collider_place(e.slots[BL_SLOT_RIGHT_HAND].weapon->colliders, &weapon);
    assert_floats(&edge.matrix.m[12], (double[]){10, 5, -3.5}, 3);
    assert_floats(edge.half_extents, (double[]){0.1, 0.4, 0.3}, 3);
    assert_floats(edge.rotation, (double[]){0, 0.70710678, 0, 0.70710678}, 4);
    assert_near(edge.radius, 0.4, 1e-6);
    bl_equipment_set_posture(&e, BL_SLOT_RIGHT_HAND, "loose");
    assert_true(bl_equipment_place(&e, BL_SLOT_RIGHT_HAND, &giant, &weapon));
    assert_floats(weapon.m, (double[]){1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 10, 0, 0, 1}, 16);
    bl_animator_destroy(e.animator);
}

TEST(checks_a_weapon_against_the_other_files) {
    static const struct {
        const char *metadata, *side, *faults, *side_faults;
    } cases[] = {
        {"", "{}", "", ""},
        {"'previewPlayerModelAssetId':'rig'", "{}", "warning unknown-joint /defaultAttachmentPoint", ""},
        {"'previewPlayerModelAssetId':'fighter1'", "{}",
         "warning missing-file /designerMetadata/previewPlayerModelAssetId", ""},
        {"'previewPlayerModelAssetId':'fighter1'", "{'previewRig':'rig.gltf'}",
         "warning unknown-joint /defaultAttachmentPoint", ""},
        {"", "{'previewRig':'blade'}", "", "warning unusable-file /previewRig"},
        {"", "{'events':[{'event':'a','posture':'redy'},{'event':'a','posture':'Default'}]}", "",
         "warning unknown-posture /events/0/posture; warning repeated-name /events/1/event"},
        {"", "{'events':[{'event':'a'}]}", "warning side-file", "error missing /events/0"},
    };
    EACH (row, cases) {
        const char *text = text_of("{'id':'w','modelAssetId':'blade','defaultAttachmentPoint':'hnad',"
                                   "'designerMetadata':{%s}}",
                                   row->metadata);
        const bl_document *document = bl_library_document(
            LIBRARY_OF("rig.gltf", rig, "blade.glb", "", "w.smweapon", text, "w.backlot.json", row->side),
            "w.smweapon");
        assert_string_equal(faults_in(&document->json), row->faults);
        assert_string_equal(faults_in(&document->side), row->side_faults);
    }
    const bl_library *twins = LIBRARY_OF("a.smweapon", "{'id':'x'}", "b.smweapon", "{'id':'x'}");
    assert_contains(messages_in(&bl_library_document(twins, "a.smweapon")->json), "\"b.smweapon\" has this id too");
}

static bool load_all(bl_allocator allocator, const void *context) {
    (void)context;
    const char *side = quoted("{'previewRig':'rig','events':[{'event':'swing','posture':'carry'}]}");
    bl_file files[] = {{"axe.smweapon", quoted(axe), strlen(axe)},
                       {"axe.backlot.json", side, strlen(side)},
                       {"rig.gltf", quoted(rig), strlen(rig)}};
    bl_library *empty = bl_library_create(&(bl_library_options){.allocator = allocator});
    bl_library *library = empty ? bl_library_change(empty, files, BL_COUNT(files)) : NULL;
    bool is_loaded = library && bl_library_weapon(library, "axe")->preview_rig;
    bl_library_destroy(library);
    bl_library_destroy(empty);
    return is_loaded;
}

TEST(survives_each_failed_allocation) {
    fail_each_allocation(load_all, NULL);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(equips_by_slot_and_says_why_it_fails),
        cmocka_unit_test(an_engine_may_answer_for_joints_and_models),
        cmocka_unit_test(a_weapon_that_an_edit_breaks_comes_back_when_mended),
        cmocka_unit_test(a_graphs_event_switches_the_posture),
        cmocka_unit_test(the_scale_of_the_joint_and_of_the_character_is_cancelled),
        cmocka_unit_test(checks_a_weapon_against_the_other_files),
        cmocka_unit_test(survives_each_failed_allocation),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
