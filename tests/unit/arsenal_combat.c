/* The inventory's rules, hits and sounds, and a game's own use of a combat. */
#include "base/limits.h"
#include "base/maths.h"
#include "kinds/kinds.h"
#include "support/allocator.h"
#include "support/projects.h"

#include <backlot/combat.h>

#include <math.h>
#include <stdlib.h>

static const char weapons[] =
    "{'CLUB':{'slotType':'melee','damage':7,'ammoUse':12,'attackCooldown':3,'weaponDuration':10,'weaponSpeed':10},"
    "'DART':{'slotType':'ranged','damage':30,'health':1,'ammoUse':4,'attackCooldown':10,'weaponSpeed':300,"
    "'weaponDuration':10,'imageScale':0.2,'sound':{'soundsMap':{'start':'a.wav','mid':'b.wav','end':'c.wav',"
    "'hit':'d.wav'}}},'MALLET':{'slotType':'building'},'ANY':{'weaponSpeed':1}}";

static const bl_json_value *play(const char *arsenal, const char *plan) {
    answer result = ask(read_as("arsenals", arsenal), "simulate",
                        text_of("{'ticks':200,'loadout':{'melee':'CLUB','ranged':'DART'},%s}", plan), NULL, NULL);
    assert_int_equal(result.outcome, BL_DONE);
    return result.json;
}

/** Actions from "0 attack; 3 equip ranged". */
static const char *script(const char *text) {
    bl_buffer out = {0};
    for (char *at = (char *)text; *at; at += strspn(at, "; ")) {
        long tick = strtol(at, &at, 10);
        int size = (int)strcspn(++at, ";");
        bl_buffer_print(&out, "%s{'tick':%ld,'do':'%s'}", out.size ? "," : "", tick,
                        *at == 'e' ? text_of("equip','slot':'%.*s", size - 6, at + 6) : text_of("%.*s", size, at));
        at += size;
    }
    return text_of("'actions':[%s]", take_text(&out));
}

TEST(follows_the_rules_of_ammo_and_cooldown) {
    static const struct {
        const char *script, *reasons, *ammo;
    } cases[] = {
        {"0 attack; 0 attack; 2 attack; 3 attack; 6 attack", "- cooldown cooldown - ammo", "18 18 18 6 6"},
        {"0 equip ranged; 0 attack; 10 attack; 20 attack; 20 equip melee; 20 attack", "- - ammo -", "6 2 2 18"},
        /* Ticks 2 to 50 are spent on the other slot, so the cooldown of 3 falls on ticks 1, 51 and 52. */
        {"0 attack; 1 equip ranged; 50 equip melee; 51 attack; 52 attack", "- cooldown -", "18 18 6"},
        {"0 attack; 3 reload; 122 attack; 123 attack", "- reloading -", "18 18 18"},
        {"0 attack; 2 reload; 3 attack", "- -", "18 6"},
        {"0 attack; 3 reload; 4 equip ranged; 5 attack; 123 attack; 124 equip melee; 124 attack", "- reloading - -",
         "18 10 6 18"},
        {"0 equip building; 0 attack", "empty", "100"},
        {"9 attack; 1 attack; 200 attack", "- -", "18 6"},
    };
    EACH (row, cases) {
        const bl_json_value *attacks = value_at(play(weapons, script(row->script)), "/attacks");
        assert_string_equal(column(attacks, "/reason"), row->reasons);
        assert_string_equal(column(attacks, "/ammo"), row->ammo);
    }
    const bl_json_value *result = play(weapons, script("0 attack; 2 reload; 3 reload; 4 reload"));
    assert_string_equal(column(value_at(result, "/reloads"), "/reason"), "cooldown - reloading");
    assert_string_equal(column(value_at(result, "/reloads"), "/ends"), "- 123 -");
    assert_memory_equal(column(value_at(result, "/states"), "/slots/melee/cooldown"), "3 2 1 0 0", 9);
    assert_int_equal(value_at(result, "/states/122/slots/melee/ammo")->number, 18);
    assert_int_equal(value_at(result, "/states/123/slots/melee/ammo")->number, 30);
}

#define DUMMIES "'targets':[{'id':'far','at':[3,0]},{'id':'near','at':[2,0],'radius':0.1,'health':20},{'at':[2,1]}],"

TEST(a_fast_shot_stops_at_the_first_target_on_its_way) {
    const bl_json_value *result = play(weapons, text_of(DUMMIES "%s", script("0 equip ranged; 0 attack; 10 attack")));
    const bl_json_value *hits = value_at(result, "/hits");
    assert_string_equal(column(hits, "/target"), "near far");
    assert_string_equal(column(hits, "/tick"), "1 11");
    assert_string_equal(column(hits, "/at/0"), "1.8 2.4");
    assert_string_equal(column(value_at(result, "/targets"), "/health"), "70 0 100");
    assert_string_equal(column(value_at(result, "/attacks/0/entities/0/path"), "/0"), "0.5 1.8");
    assert_string_equal(column(value_at(result, "/sounds"), "/cue"), "start mid hit end start mid hit end");
}

TEST(a_shot_with_more_health_hits_each_target_once) {
    const char *slow = replaced(replaced(weapons, "'health':1", "'health':3"), "300", "50");
    const bl_json_value *result = play(slow, text_of(DUMMIES "%s", script("0 equip ranged; 0 attack")));
    assert_string_equal(column(value_at(result, "/hits"), "/target"), "near far");
    assert_string_equal(column(value_at(result, "/sounds"), "/file"), "a.wav b.wav d.wav d.wav c.wav");
    assert_string_equal(column(value_at(result, "/sounds"), "/tick"), "0 0 3 4 6");
}

TEST(a_move_may_take_ticks) {
    const bl_json_value *result = play(weapons, "'actions':[{'tick':1,'do':'move','to':[0,6],'ticks':3}]");
    assert_memory_equal(column(value_at(result, "/states"), "/player/1"), "0 0 2 4 6 6", 11);
}

TEST(refuses_a_plan_with_mistakes) {
    static const fault_case cases[] = {
        {NULL, "error missing"},
        {"{'ticks':1,'seed':0.5,'loadout':{'melee':'DART','ranged':'DRAT','belt':'ANY','building':3}}",
         "error out-of-range /seed; error wrong-slot /loadout/melee; error unknown-weapon /loadout/ranged; "
         "error unknown-slot /loadout/belt; error wrong-type /loadout/building"},
        {"{'ticks':1,'actions':[{'tick':0,'do':'atack'},{'tick':0,'do':'equip','slot':'x'},{'tick':0,'do':'aim'},"
         "{'tick':0,'do':'attack','at':[1,2,3]},{'tick':0,'do':'move','to':[1e300,0]}]}",
         "error unknown-value /actions/0/do; error unknown-slot /actions/1/slot; error missing /actions/2; "
         "error wrong-type /actions/3/at; error wrong-type /actions/4/to"},
        {"{'ticks':1,'targets':[{'at':[0,0]},{'id':'0','at':[0,0]}]}", "error repeated-name /targets/1/id"},
    };
    EACH (row, cases)
        assert_string_equal(ask(read_as("arsenals", weapons), "simulate", row->text, NULL, NULL).text, row->faults);
}

TEST(keeps_within_the_limits) {
    const bl_document *crowd = read_as("arsenals", "{'A':{'projectiles':100},'B':{'projectiles':2000000000}}");
    const char *plan = "{'ticks':100,'loadout':{'melee':'A'},'actions':[{'tick':0,'do':'attack'}]}";
    assert_contains(ask(crowd, "simulate", plan, NULL, &(bl_limits){.simulation = 5000}).text, "max-simulation");
    assert_contains(ask(crowd, "simulate", plan, NULL, &(bl_limits){.reply = 100000}).text, "max-reply");
    assert_contains(ask(crowd, "simulate", "{'ticks':2000000000}", NULL, NULL).text, "max-simulation");
    assert_contains(ask(crowd, "simulate", replaced(plan, "'A'", "'B'"), NULL, NULL).text, "\"room\"");
}

TEST(survives_numbers_at_the_edge) {
    const bl_document *document = read_as(
        "arsenals", "{'HOMING':{'damage':1e308,'weaponSpeed':1e308,'rotationSpeed':1e308,'weaponDuration':1e308,"
                    "'attackCooldown':1e308},'GRENADE':{'weaponSpeed':-1e308,'rotationSpeed':-1e308,'health':0}}");
    assert_int_equal(ask(document, "simulate",
                         "{'ticks':300,'loadout':{'melee':'HOMING','ranged':'GRENADE'},'targets':[{'at':[3,0]}],"
                         "'actions':[{'tick':0,'do':'attack','at':[0,0]},{'tick':0,'do':'equip','slot':'ranged'},"
                         "{'tick':0,'do':'attack'}]}",
                         NULL, NULL)
                         .outcome,
                     BL_DONE);
    assert_int_equal(ask(document, "balance", NULL, NULL, &(bl_limits){.simulation = 10000}).outcome, BL_OVER_LIMIT);
}

#define NOTING(name, letter)                                                                                           \
    static void name(void *context, bl_attack_entity *entity, const bl_player *player) {                               \
        (void)entity, (void)player;                                                                                    \
        bl_buffer_add_byte(context, letter);                                                                           \
    }
NOTING(note_rotation, 'r')
NOTING(note_position, 'p')
NOTING(note_animation, 'a')

static void point_up(void *context, bl_attack_entity *entity, const bl_player *player) {
    (void)player;
    bl_buffer_add_byte(context, 'R');
    entity->rotation = bl_json_number(entity->weapon->rules.parameters, "degrees", 0);
}

TEST(runs_a_controller_that_the_game_registers) {
    const bl_library *library = LIBRARY_OF("a.json", weapons, "a.backlot.json",
                                           "{'weapons':{'DART':{'controller':'geyser','parameters':{'degrees':90}}}}");
    bl_buffer calls = {0};
    bl_controller own = {"geyser",      point_up,      NULL,           note_animation,
                         note_rotation, note_position, note_animation, &calls};
    bl_combat *combat = bl_combat_create(bl_library_arsenal(library, "a"), &(bl_combat_options){0, &own, 1});
    assert_true(bl_combat_give(combat, NULL, "DART") && bl_combat_equip(combat, "ranged"));
    assert_int_equal(bl_combat_attack(combat, (bl_point){5, 0}), BL_ACCEPTED);
    bl_combat_tick(combat);
    bl_combat_tick(combat);
    assert_string_equal(take_text(&calls), "Rarparpa");
    assert_near(bl_combat_entity(combat, 0)->at.y, 0.5, 1e-15);
    assert_null(bl_combat_entity(combat, 1));
    bl_combat_destroy(combat);
}

static bool fight_through_an_edit(bl_allocator allocator, const void *context) {
    const bl_arsenal *const *arsenals = context;
    bl_target targets[] = {{7, {1, 0}, 0.5, 100}, {8, {1, 0.1}, 0.5, 100}};
    bl_combat *combat = bl_combat_create(arsenals[0], &(bl_combat_options){.allocator = allocator});
    if (!combat)
        return false;
    bl_combat_set_targets(combat, targets, 2);
    bl_combat_give(combat, NULL, "CLUB");
    bl_combat_give(combat, NULL, "DART");
    bool is_done = bl_combat_attack(combat, (bl_point){5, 0}) == BL_ACCEPTED && targets[1].health == 93 &&
                   bl_combat_use(combat, arsenals[1]);
    if (is_done) {
        const bl_slot_state *slots = bl_combat_slots(combat);
        assert_true(slots[0].ammo == 18 && slots[0].cooldown == 3 && slots[0].weapon->damage == 9);
        assert_ptr_equal(bl_combat_entity(combat, 0)->weapon, slots[0].weapon);
        assert_null(slots[1].weapon);
    }
    bl_combat_destroy(combat);
    return is_done;
}

TEST(takes_an_edit_and_survives_each_failed_allocation) {
    const char *edited = replaced(replaced(weapons, "'damage':7", "'damage':9"), "DART", "BOLT");
    const bl_arsenal *arsenals[] = {bl_document_arsenal(read_as("arsenals", weapons)),
                                    bl_document_arsenal(read_as("arsenals", edited))};
    fail_each_allocation(fight_through_an_edit, (const void *)arsenals);
}

static const char *no_parameter(void *context, const char *name) {
    (void)context, (void)name;
    return NULL;
}

static bool simulate_once(bl_allocator allocator, const void *document) {
    const char *plan = quoted(text_of("{'ticks':40,'loadout':{'melee':'CLUB','ranged':'DART'}," DUMMIES "%s}",
                                      script("0 attack; 1 equip ranged; 1 attack; 20 reload")));
    bl_arena arena = {.allocator = allocator};
    bl_json request = {.arena = &arena};
    bl_reader reader = {&request, bl_limits_resolve(NULL), .strict = true};
    bl_buffer reply = {.allocator = allocator};
    const bl_operation *all = bl_arsenals_kind.operations;
    int index = bl_names_find(BL_NAMES(all, bl_arsenals_kind.operation_count, route), "simulate");
    bool is_done = bl_json_read(&request, plan, strlen(plan), 0) &&
                   all[index].run(&(bl_call){document, &reader, no_parameter, .reply = &reply}) == BL_DONE &&
                   !reply.failed;
    bl_buffer_free(&reply);
    bl_arena_free(&arena);
    return is_done;
}

TEST(a_simulation_survives_each_failed_allocation) {
    fail_each_allocation(simulate_once, read_as("arsenals", weapons));
}

TEST(the_arc_tangent_agrees_with_the_c_library) {
    uint64_t seed = 4;
    for (int round = 0; round < 2000; round++) {
        double x = choose(&seed, 201) - 100, y = (choose(&seed, 201) - 100) * (round % 2 ? 1 : 0.013);
        assert_near(bl_atan2(y, x), atan2(y, x), 1e-15);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(follows_the_rules_of_ammo_and_cooldown),
        cmocka_unit_test(a_fast_shot_stops_at_the_first_target_on_its_way),
        cmocka_unit_test(a_shot_with_more_health_hits_each_target_once),
        cmocka_unit_test(a_move_may_take_ticks),
        cmocka_unit_test(refuses_a_plan_with_mistakes),
        cmocka_unit_test(keeps_within_the_limits),
        cmocka_unit_test(survives_numbers_at_the_edge),
        cmocka_unit_test(runs_a_controller_that_the_game_registers),
        cmocka_unit_test(takes_an_edit_and_survives_each_failed_allocation),
        cmocka_unit_test(a_simulation_survives_each_failed_allocation),
        cmocka_unit_test(the_arc_tangent_agrees_with_the_c_library),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
