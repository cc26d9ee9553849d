#include "support/corpus.h"
#include "support/documents.h"

#include <backlot/arsenal.h>

TEST(checks_an_arsenal) {
    static const fault_case cases[] = {
        {"{}", ""},
        {"{'slotType':'thrown','weaponSpeed':-1,'damage':null}", ""},
        {"{'slotType':'Melee'}", "warning unknown-value /A/slotType", "Did you mean 'melee'?"},
        {"{'damage':'20'}", "warning quoted-number /A/damage"},
        {"{'damage':'lots','ammoUse':1.5,'attackCooldown':-1}",
         "error wrong-type /A/damage; error out-of-range /A/ammoUse; error out-of-range /A/attackCooldown"},
        {"{'projectiles':0}", "warning out-of-range /A/projectiles"},
        {"{'projectiles':1e10}", "error out-of-range /A/projectiles"},
        {"{'weaponSped':1}", "warning unknown-key /A/weaponSped", "'weaponSpeed'"},
        {"{'sound':{'soundsMap':{'start':1}}}", "error wrong-type /A/sound/soundsMap/start"},
        {"{'sound':{'soundsMap':{'start':null}}}", ""},
        {"3", "error wrong-type /A"},
        {"{},'':{}", "error blank /"},
    };
    assert_faults("arsenals", "{'A':@}", cases);
}

TEST(fills_in_defaults) {
    const bl_arsenal *arsenal = bl_document_arsenal(read_as("arsenals", "{'A':{},'A':{'damage':9}}"));
    const bl_arsenal_weapon *weapon = bl_arsenal_find(arsenal, "A");
    assert_int_equal(arsenal->weapon_count, 1);
    assert_string_equal(text_of("%g %g %g %g %g %g %d %d", weapon->damage, weapon->health, weapon->speed,
                                weapon->rotation_speed, weapon->duration, weapon->cooldown, weapon->ammo_use,
                                weapon->projectiles),
                        "0 30 0 0 5000 5 1 1");
    assert_null(weapon->slot);
    assert_null(bl_arsenal_find(arsenal, "a"));
}

TEST(reads_a_real_arsenal) {
    const bl_arsenal *arsenal = bl_document_arsenal(read_file("weapons.json", corpus_text("arsenal/weapons.json")));
    const bl_arsenal_weapon *sling = bl_arsenal_find(arsenal, "RANGED_SLINGSHOT");
    assert_true(sling->damage == 20 && sling->speed == 10 && sling->cooldown == 30 && sling->ammo_use == 0);
    assert_string_equal(sling->sounds.cues[0].cue, "start");
    assert_string_equal(sling->sounds.cues[0].file, "sounds/weapons/slingshot.wav");
    assert_string_equal(bl_arsenal_find(arsenal, "RANGED_NUKE")->slot, "melee");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(checks_an_arsenal),
        cmocka_unit_test(fills_in_defaults),
        cmocka_unit_test(reads_a_real_arsenal),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
