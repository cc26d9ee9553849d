#include "support/allocator.h"
#include "support/corpus.h"
#include "support/projects.h"

#include <backlot/arsenal.h>

TEST(checks_an_arsenal) {
    static const fault_case cases[] = {
        {"{}", ""},
        {"{'slotType':'thrown','weaponSpeed':-1,'damage':null}", "warning null-number /A/damage"},
        {"{'slotType':'Melee'}", "warning unknown-value /A/slotType", "Did you mean 'melee'?"},
        {"{'damage':'20'}", "warning quoted-number /A/damage"},
        {"{'damage':'lots','ammoUse':1.5,'attackCooldown':-1}",
         "error wrong-type /A/damage; warning fraction /A/ammoUse; error out-of-range /A/attackCooldown"},
        {"{'projectiles':0}", "warning out-of-range /A/projectiles"},
        {"{'projectiles':1e10}", "error out-of-range /A/projectiles"},
        {"{'weaponSped':1}", "warning unknown-key /A/weaponSped", "'weaponSpeed'"},
        {"{'sound':{'soundsMap':{'start':1}}}", "error wrong-type /A/sound/soundsMap/start"},
        {"{'sound':{'soundsMap':{'start':null}}}", ""},
        {"{'slotType':'ranged','ammoUse':11}", "warning out-of-range /A/ammoUse", "can never attack"},
        {"3", "error wrong-type /A"},
        {"{},'':{}", "error blank /"},
    };
    assert_faults("arsenals", "{'A':@}", cases);
}

TEST(fills_in_defaults) {
    const bl_arsenal *arsenal = bl_document_arsenal(read_as("arsenals", "{'A':{'damage':9},'A':{}}"));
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

static const char trio[] =
    "{'A':{'slotType':'ranged','weaponSpeed':4},'B':{'slotType':'melee'},'C':{'slotType':'tool'}}";

static const bl_document *with_side_file(const char *side) {
    return bl_library_document(LIBRARY_OF("w.json", trio, "w.backlot.json", side), "w.json");
}

TEST(a_reply_about_every_weapon_keeps_to_the_limit) {
    static const char *const routes[] = {"resolved", "balance"};
    EACH (route, routes) {
        assert_int_equal(ask(read_as("arsenals", trio), *route, NULL, NULL, NULL).outcome, BL_DONE);
        answer over = ask(read_as("arsenals", trio), *route, NULL, NULL, &(bl_limits){.reply = 200});
        assert_int_equal(over.outcome, BL_OVER_LIMIT);
        assert_contains(over.text, "200 bytes (max-reply)");
    }
}

TEST(checks_a_side_file) {
    static const fault_case cases[] = {
        {"{'schemaVersion':'2.0'}", "error schema-version /schemaVersion"},
        {"{'weapons':{'D':{}},'slots':{'tol':{}}}",
         "warning unknown-weapon /weapons/D; warning unknown-slot /slots/tol"},
        {"{'weapons':{'A':{'controller':'homming'}}}", "warning own-controller /weapons/A/controller"},
        {"{'weapons':{'A':{'controller':'vortex'}}}", ""},
        {"{'weapons':{'A':{'explosionDamage':5,'delay':-1}}}",
         "warning unused-key /weapons/A/explosionDamage; error out-of-range /weapons/A/delay"},
        {"{'upgrades':[{'weapon':'A'},{'weapon':'A'},{'weapon':'B','after':'C'},{}]}",
         "error repeated-name /upgrades/1/weapon; error unknown-weapon /upgrades/2/after; error missing /upgrades/3"},
        {"{'upgrades':[{'weapon':'C','after':'A'},{'weapon':'A','after':'B'},{'weapon':'B','after':'A'}]}",
         "error cycle /upgrades/1/after"},
    };
    EACH (row, cases)
        assert_string_equal(faults_in(&with_side_file(row->text)->side), row->faults);
}

static const char side_file[] =
    "{'slots':{'ranged':{'ammo':4},'tool':{'reloadSeconds':1}},'weapons':{'A':{'controller':'lob','angle':0,"
    "'explosionRadius':9}},'upgrades':[{'weapon':'C','after':'GONE'},{'weapon':'GONE','after':'A'},{'weapon':'B'},"
    "{'weapon':'A','after':'B','cost':5}]}";

TEST(a_side_file_sets_controllers_slots_and_the_tree) {
    const bl_document *document = with_side_file(side_file);
    const bl_arsenal *arsenal = bl_document_arsenal(document);
    const bl_json_value *slots = value_at(ask_with(document, "resolved", "").json, "/slots");
    assert_string_equal(text_of("%s, %s", column(slots, "/ammo"), column(slots, "/reloadSeconds")), "30 4 100, 2 2 1");
    bl_attack_rules rules = arsenal->weapons[0].rules;
    assert_true(rules.type == BL_LOB && rules.angle == 0 && rules.explosion_radius == 9 &&
                rules.explosion_damage == 20 && rules.start_speed == 4);
    const bl_json_value *tree = value_at(ask_with(document, "upgrades", "").json, "/upgrades");
    assert_string_equal(text_of("%s, %s", column(tree, "/weapon"), column(tree, "/after")), "B A C, null B A");
    const char *owned[] = {"A"};
    assert_true(bl_arsenal_can_unlock(arsenal, "A", NULL, 0) && bl_arsenal_can_unlock(arsenal, "C", owned, 1));
    assert_false(bl_arsenal_can_unlock(arsenal, "C", NULL, 0) || bl_arsenal_can_unlock(arsenal, "A", owned, 1) ||
                 bl_arsenal_can_unlock(arsenal, "B", NULL, 0));
    const bl_arsenal *broken = bl_document_arsenal(with_side_file(replaced(side_file, "'ammo':4", "'ammo':-4")));
    assert_true(broken->weapons[0].rules.type == BL_STRAIGHT && broken->upgrade_count == 0);
}

static const char drawn[] = "{'A':{'slotType':'melee','weaponDuration':40,'textureAtlas':'art/a.atlas'}}";

static const bl_document *with_atlas(const char *atlas) {
    return bl_library_document(LIBRARY_OF("configs/w.json", drawn, "art/a.atlas", atlas, "art/a.png", ""),
                               "configs/w.json");
}

static const char later_layout[] = "\xEF\xBB\xBF\r\na.png\r\nsize:64,32\r\nfilter:Linear,Linear\r\nspin\r\nindex:1\r\n"
                                   "bounds:2,3,10,20\r\noffsets:1,2,16,24\r\nrotate:90\r\n\r\nb.png\r\nspin\r\n"
                                   "bounds:0,0,8,8\r\nsplit:1,1,1,1\r\nindex:0";

TEST(reads_atlases) {
    const bl_document *document = with_atlas(later_layout);
    const bl_atlas *atlas = bl_document_arsenal(document)->weapons[0].atlas;
    const bl_atlas_region *frames = bl_atlas_find(atlas, "spin")->frames, *r = &frames[1];
    assert_string_equal(text_of("%d %d %d %d %d %d %d %d %d %d", r->page, r->x, r->y, r->width, r->height, r->degrees,
                                r->offset_x, r->offset_y, r->original_width, r->original_height),
                        "0 2 3 10 20 90 1 2 16 24");
    assert_true(frames[0].page == 1 && frames[0].original_width == 8 && atlas->pages[0].width == 64);
    assert_string_equal(atlas->pages[0].path, "art/a.png");
    assert_string_equal(messages_in(&document->json), quoted("The picture 'b.png' is not beside 'art/a.atlas'.\n"));
    assert_contains(messages_in(&with_atlas("a.png\nx\n  xy: 1\n")->json), "On line 3, \"xy\" must be 2 whole numbers");
    assert_contains(messages_in(&with_atlas("a.png\nx\n")->json), "has no size");
    assert_contains(messages_in(&with_atlas("")->json), "no regions");
}

TEST(plays_the_regions_of_a_real_atlas) {
    const bl_document *document = with_atlas(corpus_text("arsenal/wrench.atlas"));
    const bl_atlas *atlas = bl_document_arsenal(document)->weapons[0].atlas;
    const bl_atlas_region *left = bl_atlas_find(atlas, "ATTACK2")->frames;
    assert_true(atlas->region_count == 6 && left[0].x == 140 && left[1].width == 78 && left[2].x == 0);
    const char *plan = "{'ticks':20,'loadout':{'melee':'A'},'actions':[{'tick':0,'do':'attack','at':[1,0]},"
                       "{'tick':13,'do':'attack','at':[-1,0]}]}";
    const bl_json_value *attacks = value_at(ask(document, "simulate", plan, NULL, NULL).json, "/attacks");
    assert_string_equal(column(value_at(attacks, "/0/entities/0/frames"), ""),
                        "0 0 0 0 0 0 1 1 1 1 1 1 2 2 2 2 2 2 2 2");
    assert_string_equal(column(value_at(attacks, "/1/entities/0/frames"), ""), "3 3 3 3 3 3 4");
    assert_string_equal(column(attacks, "/entities/0/spriteRotation/0"), "0 360");
}

static bool load_all(bl_allocator allocator, const void *context) {
    (void)context;
    const char *arsenal = quoted(replaced(trio, "'weaponSpeed'", "'textureAtlas':'a.atlas','weaponSpeed'"));
    bl_file files[] = {{"w.json", arsenal, strlen(arsenal)},
                       {"w.backlot.json", quoted(side_file), strlen(side_file)},
                       {"a.atlas", later_layout, strlen(later_layout)}};
    bl_library *empty = bl_library_create(&(bl_library_options){.allocator = allocator});
    bl_library *library = empty ? bl_library_change(empty, files, BL_COUNT(files)) : NULL;
    bool is_loaded = library && bl_library_arsenal(library, "w")->weapons[0].atlas;
    bl_library_destroy(library);
    bl_library_destroy(empty);
    return is_loaded;
}

TEST(survives_each_failed_allocation_and_a_cut_atlas) {
    fail_each_allocation(load_all, NULL);
    for (int size = 0; size < (int)strlen(later_layout); size++)
        assert_true(bl_document_is_valid(with_atlas(text_of("%.*s", size, later_layout))));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(checks_an_arsenal),
        cmocka_unit_test(fills_in_defaults),
        cmocka_unit_test(reads_a_real_arsenal),
        cmocka_unit_test(a_reply_about_every_weapon_keeps_to_the_limit),
        cmocka_unit_test(checks_a_side_file),
        cmocka_unit_test(a_side_file_sets_controllers_slots_and_the_tree),
        cmocka_unit_test(reads_atlases),
        cmocka_unit_test(plays_the_regions_of_a_real_atlas),
        cmocka_unit_test(survives_each_failed_allocation_and_a_cut_atlas),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
