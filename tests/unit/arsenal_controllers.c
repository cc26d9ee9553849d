/* The thirteen combat weapons of a real game. Expected paths are closed forms, worked out from the file's numbers. */
#include "support/corpus.h"
#include "support/projects.h"

#include <math.h>

#define RADIANS (M_PI / 180)

static const bl_document *real_arsenal(void) {
    return read_file("weapons.json", corpus_text("arsenal/weapons.json"));
}

/** One attack on tick 0 at `at`, then `more` actions. */
static answer fire_with(const char *key, const char *at, const char *more, const char *extra) {
    const bl_document *document = real_arsenal();
    const char *slot = bl_arsenal_find(bl_document_arsenal(document), key)->slot;
    return ask(document, "simulate",
               text_of("{'ticks':400,'loadout':{'%s':'%s'},'actions':[{'tick':0,'do':'equip','slot':'%s'},"
                       "{'tick':0,'do':'attack','at':[%s]}%s]%s}",
                       slot, key, slot, at, more, extra),
               NULL, NULL);
}

static const bl_json_value *fire(const char *key, const char *at) {
    return fire_with(key, at, "", "").json;
}

static const bl_json_value *entity_of(const bl_json_value *result, int sequence) {
    return value_at(result, "/attacks/0/entities/%d", sequence);
}

static double coordinate(const bl_json_value *entity, int tick, int axis) {
    return value_at(entity, "/path/%d/%d", tick, axis)->number;
}

static double heading(const bl_json_value *entity, int tick) {
    return value_at(entity, "/rotation/%d", tick)->number;
}

static int last_tick(const bl_json_value *entity) {
    return bl_json_count(value_at(entity, "/path")) - 1;
}

#define assert_at(entity, tick, x, y)                                                                                  \
    (assert_near(coordinate(entity, tick, 0), x, 1e-9), assert_near(coordinate(entity, tick, 1), y, 1e-9))

TEST(each_weapon_has_its_controller_slot_ammo_and_cooldown) {
    static const struct {
        const char *key, *controller;
        int ammo_left, cooldown, entities, ticks;
    } cases[] = {
        {"MELEE_WRENCH", "swing", 30, 75, 1, 16},
        {"MELEE_KATANA", "swing", 30, 20, 1, 20},
        {"STICK", "swing", 29, 10, 1, 45},
        {"MELEE_LASER_SWORD", "chargedSwing", 27, 100, 1, 57},
        {"MELEE_BEE_STING", "burst", 25, 30, 8, 27},
        {"RANGED_NUKE", "drop", 0, 400, 1, 300},
        {"RANGED_SLINGSHOT", "straight", 10, 30, 1, 45},
        {"RANGED_SNIPER", "straight", 8, 100, 1, 180},
        {"RANGED_BOOMERANG", "boomerang", 9, 40, 1, 168},
        {"RANGED_BLUEMERANG", "boomerang", 8, 45, 2, 84},
        {"RANGED_GRENADE", "lob", 8, 45, 1, 108},
        {"RANGED_MISSILES", "swarm", 7, 150, 6, 63},
        {"RANGED_HOMING", "homing", 8, 80, 1, 270},
    };
    EACH (row, cases) {
        const bl_arsenal_weapon *weapon = bl_arsenal_find(bl_document_arsenal(real_arsenal()), row->key);
        const bl_json_value *result = fire(row->key, "5,0");
        assert_string_equal(weapon->rules.controller, row->controller);
        assert_int_equal(value_at(result, "/attacks/0/ammo")->number, row->ammo_left);
        assert_int_equal(value_at(result, "/states/0/slots/%s/cooldown", weapon->slot)->number, row->cooldown);
        assert_int_equal(bl_json_count(value_at(result, "/attacks/0/entities")), row->entities);
        assert_int_equal(last_tick(entity_of(result, row->entities - 1)), row->ticks);
        assert_string_equal(value_at(result, "/sounds/0/file")->text, weapon->sounds.cues[0].file);
    }
    assert_string_equal(column(value_at(fire("STICK", "5,0"), "/sounds"), "/tick"), "0 0");
}

TEST(a_swing_sweeps_across_the_aim_and_follows_the_player) {
    double x = 0.8 * cos(25 * RADIANS), y = 0.8 * sin(25 * RADIANS);
    const bl_json_value *wrench = entity_of(fire("MELEE_WRENCH", "5,0"), 0);
    assert_at(wrench, 0, x, y);
    assert_at(wrench, 16, x, y - 0.8);
    assert_at(entity_of(fire("MELEE_KATANA", "-5,0"), 0), 20, -x, y - 1);
    assert_at(entity_of(fire("MELEE_KATANA", "0,2"), 0), 20, 1 - y, x);
    assert_at(entity_of(fire("STICK", "5,0"), 0), 45, x, y - 0.3375);
    wrench = entity_of(fire_with("MELEE_WRENCH", "5,0", ",{'tick':4,'do':'move','to':[10,20]}", "").json, 0);
    assert_at(wrench, 3, x, y - 0.15);
    assert_at(wrench, 4, 10 + x, 20 + y - 0.2);
}

TEST(the_laser_sword_holds_still_until_the_last_18_ticks) {
    const bl_json_value *sword = entity_of(fire("MELEE_LASER_SWORD", "5,0"), 0);
    double x = 0.8 * cos(25 * RADIANS), y = 0.8 * sin(25 * RADIANS);
    assert_at(sword, 39, x, y);
    assert_at(sword, 40, x, y - 0.12);
    assert_at(sword, 47, x, y - 8 * 0.12);
    assert_at(sword, 57, x, y - 8 * 0.12);
    const bl_json_value *result = fire_with("MELEE_LASER_SWORD", "5,0", "", ",'targets':[{'at':[1,0]}]").json;
    assert_string_equal(column(value_at(result, "/hits"), "/tick"), "40");
}

TEST(bees_fan_out_unevenly) {
    double slowest = 9, fastest = 0, latest = 0;
    for (int seed = 0; seed < 12; seed++) {
        const bl_json_value *result = fire_with("MELEE_BEE_STING", "0,3", "", text_of(",'seed':%d", seed)).json;
        for (int i = 0; i < 8; i++) {
            const bl_json_value *bee = entity_of(result, i);
            double factor = (hypot(coordinate(bee, 27, 0), coordinate(bee, 27, 1)) - 0.5) / (27 * 0.08);
            assert_near(atan2(coordinate(bee, 27, 1), coordinate(bee, 27, 0)) / RADIANS, 45 + i * 90.0 / 7, 1e-9);
            slowest = fmin(slowest, factor);
            fastest = fmax(fastest, factor);
            latest = fmax(latest, value_at(bee, "/delay")->number);
        }
    }
    assert_near(slowest, 0.725, 0.025);
    assert_near(fastest, 1.475, 0.025);
    assert_int_equal(latest, 6);
    const char *first = fire_with("MELEE_BEE_STING", "0,3", "", ",'seed':1").text;
    assert_int_equal(strcmp(first, fire_with("MELEE_BEE_STING", "0,3", "", ",'seed':1").text), 0);
    assert_int_not_equal(strcmp(first, fire_with("MELEE_BEE_STING", "0,3", "", ",'seed':2").text), 0);
}

TEST(shots_fly_straight_and_leave_the_player_behind) {
    const bl_json_value *stone =
        entity_of(fire_with("RANGED_SLINGSHOT", "3,4", ",{'tick':4,'do':'move','to':[9,9]}", "").json, 0);
    assert_at(stone, 0, 0.3, 0.4);
    assert_at(stone, 45, 3, 4);
    assert_at(entity_of(fire("RANGED_SNIPER", "-1,0"), 0), 180, -63.5, 0);
}

/** The end of `ticks` steps that each first turn by -`turn`, from 0.8 along `start`: a sum of a geometric series. */
static void assert_arc(const bl_json_value *entity, int ticks, double start, double turn, double step, double mirror) {
    double chord = step * sin(ticks * turn / 2 * RADIANS) / sin(turn / 2 * RADIANS);
    double along = (start - (ticks + 1) * turn / 2) * RADIANS;
    assert_at(entity, ticks, mirror * (0.8 * cos(start * RADIANS) + chord * cos(along)),
              0.8 * sin(start * RADIANS) + chord * sin(along));
}

TEST(boomerangs_curve_back) {
    const bl_json_value *one = entity_of(fire("RANGED_BOOMERANG", "5,0"), 0), *pair = fire("RANGED_BLUEMERANG", "5,0");
    assert_near(heading(one, 0), 75, 1e-12);
    assert_arc(one, 84, 75, 2, 0.04, 1);
    assert_arc(one, 168, 75, 2, 0.04, 1);
    assert_true(hypot(coordinate(one, 168, 0), coordinate(one, 168, 1)) < 0.5);
    assert_arc(entity_of(pair, 0), 84, 75, 2, 0.06, 1);
    assert_arc(entity_of(pair, 1), 84, -75, -2, 0.06, 1);
    const bl_json_value *moved = fire_with("RANGED_BOOMERANG", "5,0", ",{'tick':9,'do':'move','to':[0,7]}", "").json;
    assert_at(entity_of(moved, 0), 168, coordinate(one, 168, 0), coordinate(one, 168, 1) + 7);
}

static void assert_blasts(const bl_json_value *result, const char *ticks, double damage, double radius) {
    assert_string_equal(column(value_at(result, "/explosions"), "/tick"), ticks);
    BL_JSON_EACH (blast, value_at(result, "/explosions"))
        assert_true(bl_json_number(blast, "damage", 0) == damage && bl_json_number(blast, "radius", 0) == radius);
}

TEST(a_grenade_is_lobbed_and_explodes) {
    assert_arc(entity_of(fire("RANGED_GRENADE", "5,0"), 0), 108, 45, 1, 0.04, 1);
    assert_arc(entity_of(fire("RANGED_GRENADE", "-5,0"), 0), 108, 45, 1, 0.04, -1);
    /* It lands at (4.22, -0.05). */
    const bl_json_value *result =
        fire_with("RANGED_GRENADE", "5,0", "",
                  ",'targets':[{'at':[6.7,0],'radius':0},{'at':[6.8,0],'radius':0},{'at':[7.2,0]}]")
            .json;
    assert_blasts(result, "108", 20, 2.5);
    assert_string_equal(column(value_at(result, "/targets"), "/health"), "80 100 80");
}

TEST(missiles_swarm) {
    double widest = 0;
    for (int seed = 0; seed < 12; seed++) {
        const bl_json_value *result = fire_with("RANGED_MISSILES", "5,0", "", text_of(",'seed':%d", seed)).json;
        assert_string_equal(column(value_at(result, "/attacks/0/entities"), "/delay"), "6 24 39 51 63 72");
        assert_blasts(result, "69 87 102 114 126 135", 20, 2.5);
        for (int i = 0; i < 6; i++) {
            const bl_json_value *missile = entity_of(result, i);
            assert_near(hypot(coordinate(missile, 63, 0), coordinate(missile, 63, 1)),
                        0.5 + (2 * 63 + 0.3 * 63 * 64 / 2) / 100, 1e-9);
            widest = fmax(widest, fabs(atan2(coordinate(missile, 63, 1), coordinate(missile, 63, 0)) / RADIANS));
        }
    }
    assert_near(widest, 14.5, 0.5);
}

TEST(a_homing_missile_turns_toward_the_cursor) {
    const bl_json_value *result = fire_with("RANGED_HOMING", "5,0", ",{'tick':10,'do':'aim','at':[-3,-4]}",
                                            ",'targets':[{'at':[-3,-4],'health':500}]")
                                      .json;
    const bl_json_value *missile = entity_of(result, 0);
    assert_at(missile, 10, 1, 0);
    for (int tick = 10; tick <= 30; tick++)
        assert_near(heading(missile, tick), -5 * (tick - 10), 1e-9);
    assert_near(hypot(coordinate(missile, last_tick(missile), 0) + 3, coordinate(missile, last_tick(missile), 1) + 4),
                0.5 + 0.4, 1e-9);
    assert_string_equal(column(value_at(result, "/hits"), "/damage"), "100 20");
    assert_blasts(fire("RANGED_HOMING", "500,0"), "270", 20, 2.5);
}

TEST(the_nuke_drops_at_the_click) {
    const bl_json_value *result =
        fire_with("RANGED_NUKE", "7,-2", "", ",'targets':[{'at':[57,-2]},{'at':[58,-2]}]").json;
    assert_int_equal(value_at(entity_of(result, 0), "/delay")->number, 48);
    assert_at(entity_of(result, 0), 0, 7, -2);
    assert_at(entity_of(result, 0), 300, 7, -2);
    assert_blasts(result, "348", 50, 50);
    assert_true(value_at(result, "/explosions/0/seconds")->number > 0);
    assert_string_equal(column(value_at(result, "/targets"), "/health"), "50 100");
}

TEST(the_upgrade_tree_is_the_games_own) {
    const bl_document *document = real_arsenal();
    const bl_json_value *tree = value_at(ask_with(document, "upgrades", "").json, "/upgrades");
    assert_string_equal(
        column(tree, "/weapon"),
        "MELEE_WRENCH MELEE_KATANA MELEE_BEE_STING MELEE_LASER_SWORD RANGED_NUKE RANGED_BOOMERANG "
        "RANGED_BLUEMERANG RANGED_SLINGSHOT RANGED_SNIPER RANGED_GRENADE RANGED_MISSILES RANGED_HOMING");
    assert_string_equal(column(tree, "/after"),
                        "null MELEE_WRENCH MELEE_KATANA MELEE_KATANA MELEE_LASER_SWORD null RANGED_BOOMERANG "
                        "RANGED_BLUEMERANG RANGED_SLINGSHOT RANGED_BLUEMERANG RANGED_GRENADE RANGED_GRENADE");
    answer first = ask(document, "simulate", "{'ticks':1,'actions':[{'tick':0,'do':'attack'}]}", NULL, NULL);
    assert_string_equal(value_at(first.json, "/attacks/0/weapon")->text, "MELEE_WRENCH");
}

static const char *figures(const char *query) {
    const bl_json_value *rows = value_at(ask_with(real_arsenal(), "balance", query).json, "/weapons");
    return text_of("%s %s %s %s %s", column(rows, "/damagePerAttack"), column(rows, "/burstDps"),
                   column(rows, "/sustainedDps"), column(rows, "/reach"), column(rows, "/timeToKill"));
}

TEST(the_balance_report_agrees_with_arithmetic) {
    /* Five shots 100 ticks apart, then 120 ticks of reloading. At 10 units the bullet has 8.75 to go: 25 ticks. */
    assert_string_equal(figures("weapon=RANGED_SNIPER&distance=9.9"),
                        text_of("100 60 %g 63.75 %g", 500 * 60 / 620.0, 25 / 60.0));
    assert_string_equal(figures("weapon=RANGED_SNIPER&distance=1&health=600"),
                        text_of("100 60 %g 63.75 %g", 500 * 60 / 620.0, 620 / 60.0));
    assert_string_equal(figures("weapon=RANGED_SLINGSHOT"), "20 40 40 5.2 2");
    assert_string_equal(figures("weapon=RANGED_SLINGSHOT&distance=6"), "0 0 0 5.2 null");
    assert_string_equal(figures("weapon=RANGED_NUKE"), text_of("50 7.5 %g null %g", 3000 / 520.0, (520 + 348) / 60.0));
    assert_string_equal(figures("weapon=WOODHAMMER"), "0 0 0 0 null");
    /* The outer two of the eight bees pass the dummy at sin 45°, which is more than its radius and theirs. */
    const bl_json_value *rows = value_at(ask_with(real_arsenal(), "balance", "").json, "/weapons");
    assert_string_equal(column(rows, "/damagePerAttack"), "20 100 25 50 120 20 50 120 33 50 300 100 1 0 0 0");
    assert_int_equal(ask_with(real_arsenal(), "balance", "health=0").outcome, BL_REFUSED);
    assert_contains(ask_with(real_arsenal(), "balance", "weapon=STIK").text, "\"STICK\"");
}

TEST(older_files_run_too) {
    const bl_document *oldest = read_file("weapons.json", corpus_text("arsenal/weapons-2023-09-10.json"));
    const bl_json_value *weapons = value_at(ask_with(oldest, "resolved", "").json, "/weapons");
    assert_string_equal(column(weapons, "/attack/controller"),
                        "straight swing straight swing swing straight straight straight");
    const bl_document *older = read_file("weapons.json", corpus_text("arsenal/weapons-2023-09-29.json"));
    assert_string_equal(column(value_at(ask_with(older, "upgrades", "").json, "/upgrades"), "/after"),
                        "null MELEE_WRENCH MELEE_KATANA null RANGED_BOOMERANG RANGED_BOOMERANG");
    assert_int_equal(ask_with(older, "balance", "").outcome, BL_DONE);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_weapon_has_its_controller_slot_ammo_and_cooldown),
        cmocka_unit_test(a_swing_sweeps_across_the_aim_and_follows_the_player),
        cmocka_unit_test(the_laser_sword_holds_still_until_the_last_18_ticks),
        cmocka_unit_test(bees_fan_out_unevenly),
        cmocka_unit_test(shots_fly_straight_and_leave_the_player_behind),
        cmocka_unit_test(boomerangs_curve_back),
        cmocka_unit_test(a_grenade_is_lobbed_and_explodes),
        cmocka_unit_test(missiles_swarm),
        cmocka_unit_test(a_homing_missile_turns_toward_the_cursor),
        cmocka_unit_test(the_nuke_drops_at_the_click),
        cmocka_unit_test(the_upgrade_tree_is_the_games_own),
        cmocka_unit_test(the_balance_report_agrees_with_arithmetic),
        cmocka_unit_test(older_files_run_too),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
