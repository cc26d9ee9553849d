/* A game's library of documents, and the equipment that draws on it. */
#include "support/allocator.h"
#include "support/documents.h"

#include <backlot/equipment.h>

static const char sword[] = "{'id':'iron','postures':[{'id':'ready','name':'Ready','attachTo':'hand'},"
                            "{'id':'carry','name':'On the back','attachTo':'spine'}]}";

static bl_file file(const char *path, const char *text) {
    return (bl_file){path, text ? quoted(text) : NULL, text ? strlen(text) : 0};
}

static bl_library *make_library(bl_allocator allocator) {
    bl_file files[] = {
        file("b/sword.smweapon", sword),
        file("a/iron.smweapon", "{'id':'axe'}"),
        file("sword.graph", "{'root':{'type':'empty'}}"),
        file("weapons.json", "{'A':{'slotType':'melee'}}"),
        file("models.json", "{'1':{'mass':1}}"),
        file("scene.json", "{'actors':[],'timeline':[]}"),
        file("notes.txt", "hello"),
    };
    bl_library *empty = bl_library_create(&(bl_library_options){.allocator = allocator});
    bl_library *library = empty ? bl_library_change(empty, files, BL_COUNT(files)) : NULL;
    bl_library_destroy(empty);
    return library;
}

/** Replaces the library with an edited one, as a game does. */
static void edit(bl_library **library, bl_equipment *equipment, bl_file change) {
    bl_library *edited = bl_library_change(*library, &change, 1);
    if (equipment)
        bl_equipment_reload(equipment, edited);
    bl_library_destroy(*library);
    *library = edited;
}

TEST(finds_by_path_then_id_then_stem) {
    bl_library *library = make_library((bl_allocator){0});
    assert_string_equal(bl_library_weapon(library, "a/iron.smweapon")->id, "axe");
    assert_string_equal(bl_library_weapon(library, "iron")->id, "iron");
    assert_string_equal(bl_library_weapon(library, "sword")->id, "iron");
    assert_true(bl_library_graph(library, "sword") && bl_library_arsenal(library, "weapons") &&
                bl_library_model_settings(library, "models") && bl_library_play(library, "scene"));
    assert_true(!bl_library_graph(library, "iron") && !bl_library_document(library, "notes.txt"));
    assert_string_equal(bl_document_path(bl_library_at(library, 0)), "a/iron.smweapon");
    assert_null(bl_library_at(library, 6));
    assert_null(bl_library_error(library));
    bl_library_destroy(library);
}

TEST(shares_what_an_edit_leaves_alone) {
    bl_library *library = make_library((bl_allocator){0});
    const bl_graph *graph = bl_library_graph(library, "sword");
    edit(&library, NULL, file("b/sword.smweapon", NULL));
    assert_ptr_equal(bl_library_graph(library, "sword"), graph);
    assert_null(bl_library_weapon(library, "sword"));
    assert_string_equal(bl_library_weapon(library, "iron")->id, "axe");
    bl_library_destroy(library);
}

TEST(tells_of_a_broken_file) {
    bl_library *library = make_library((bl_allocator){0});
    edit(&library, NULL, file("weapons.json", "{'A':{'slotType':'melee'},,\n}"));
    assert_string_equal(bl_library_error(library),
                        "weapons.json:1:27: Expected a key in double quotes, or \"}\", not \",\".");
    assert_null(bl_library_arsenal(library, "weapons"));
    bl_library_destroy(library);
}

static bool make_and_destroy(bl_allocator allocator, const void *context) {
    (void)context;
    bl_library *library = make_library(allocator);
    bool was_made = library != NULL;
    bl_library_destroy(library);
    return was_made;
}

TEST(survives_each_failed_allocation) {
    fail_each_allocation(make_and_destroy, NULL);
}

static void note(void *log, const bl_weapon_event *event) {
    bl_buffer_print(log, "%c%s %s %s %s;", "+-!"[event->change], bl_weapon_slot_name(event->slot), event -> weapon,
                    event -> posture, event -> reason ? event -> reason : event -> attachment_point);
}

TEST(announces_each_change_of_equipment) {
    bl_library *library = make_library((bl_allocator){0});
    bl_buffer log = {0};
    bl_equipment equipment = {library, note, &log};
    assert_true(bl_equipment_equip(&equipment, BL_SLOT_RIGHT_HAND, "sword", NULL));
    assert_string_equal(take_text(&log), "+rightHand iron ready hand;");
    assert_true(bl_equipment_set_posture(&equipment, BL_SLOT_RIGHT_HAND, "on the BACK"));
    assert_string_equal(take_text(&log), "-rightHand iron ready hand;+rightHand iron carry spine;");
    assert_true(bl_equipment_set_posture(&equipment, BL_SLOT_RIGHT_HAND, "carry"));
    assert_true(bl_equipment_equip(&equipment, BL_SLOT_WEAPON_SECONDARY, "axe", NULL));
    assert_string_equal(take_text(&log), "+weaponSecondary axe default RightHandSocket;");
    bl_equipment_unequip(&equipment, BL_SLOT_RIGHT_HAND);
    bl_equipment_unequip(&equipment, BL_SLOT_RIGHT_HAND);
    assert_string_equal(take_text(&log), "-rightHand iron carry spine;");
    bl_library_destroy(library);
}

TEST(keeps_the_weapon_when_a_change_fails) {
    bl_library *library = make_library((bl_allocator){0});
    bl_buffer log = {0};
    bl_equipment equipment = {library, note, &log};
    assert_false(bl_equipment_set_posture(&equipment, BL_SLOT_BACK, "carry"));
    assert_contains(take_text(&log), "holds no weapon");
    bl_equipment_equip(&equipment, BL_SLOT_BACK, "iron", "carry");
    assert_false(bl_equipment_equip(&equipment, BL_SLOT_BACK, "bow", NULL));
    assert_contains(take_text(&log), "!back bow  No weapon has");
    assert_false(bl_equipment_equip(&equipment, BL_SLOT_BACK, "axe", "carry"));
    assert_contains(take_text(&log), "has no posture \"carry\"");
    assert_false(bl_equipment_equip(&equipment, BL_SLOT_COUNT, "axe", NULL));
    assert_string_equal(equipment.slots[BL_SLOT_BACK].weapon->id, "iron");
    bl_library_destroy(library);
}

TEST(follows_edits_of_a_held_weapon) {
    bl_library *library = make_library((bl_allocator){0});
    bl_buffer log = {0};
    bl_equipment equipment = {library, note, &log};
    bl_equipment_equip(&equipment, BL_SLOT_BELT, "iron", "carry");
    edit(&library, &equipment, file("scene.json", NULL));
    assert_string_equal(take_text(&log), "+belt iron carry spine;");
    edit(&library, &equipment, file("b/sword.smweapon", replaced(sword, "spine", "hip")));
    assert_string_equal(take_text(&log), "-belt iron carry spine;+belt iron carry hip;");
    edit(&library, &equipment, file("b/sword.smweapon", replaced(sword, "carry", "stow")));
    assert_string_equal(take_text(&log), "-belt iron carry hip;+belt iron ready hand;");
    /* Another weapon's file has the stem "iron", which must not put that weapon in the slot. */
    edit(&library, &equipment, file("b/sword.smweapon", NULL));
    assert_string_equal(take_text(&log), "-belt iron ready hand;");
    bl_library_destroy(library);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(finds_by_path_then_id_then_stem),
        cmocka_unit_test(shares_what_an_edit_leaves_alone),
        cmocka_unit_test(tells_of_a_broken_file),
        cmocka_unit_test(survives_each_failed_allocation),
        cmocka_unit_test(announces_each_change_of_equipment),
        cmocka_unit_test(keeps_the_weapon_when_a_change_fails),
        cmocka_unit_test(follows_edits_of_a_held_weapon),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
