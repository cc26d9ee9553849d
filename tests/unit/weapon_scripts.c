#include "support/allocator.h"
#include "support/documents.h"

#include <backlot/script.h>

static const char sword[] = "{'id':'weapon_sword','postures':[{'id':'default','name':'Default'},"
                            "{'id':'ready','name':'On guard'}]}";

static bl_equipment player;

static bl_equipment *find(void *context, const char *character) {
    (void)context;
    return strcmp(character, "player-1") == 0 || strcmp(character, "Dr. No") == 0 ? &player : NULL;
}

static int start(void **state) {
    bl_library *empty = bl_library_create(NULL);
    player = (bl_equipment){bl_library_change(empty, &(bl_file){"blade.smweapon", quoted(sword), strlen(sword)}, 1)};
    bl_library_destroy(empty);
    *state = bl_script_create(&(bl_script_options){find});
    return 0;
}

static int end(void **state) {
    bl_script_destroy(*state);
    bl_library_destroy((bl_library *)player.library);
    return 0;
}

/** What the right hand holds afterwards, then the fault. */
static const char *run(bl_script *script, const char *text) {
    bl_script_result result = bl_script_run(script, quoted(text));
    const bl_posture *posture = player.slots[BL_SLOT_RIGHT_HAND].posture;
    const char *held = posture ? posture->id : "nothing";
    return result.is_done ? held : text_of("%s %d:%d %s", held, result.line, result.column, result.error.message);
}

TEST(runs_the_three_statements) {
    assert_string_equal(run(*state, "player-1.weapon = 'weapon_sword'"), "default");
    assert_string_equal(run(*state, "player-1.weapon.posture='on GUARD' // by name"), "ready");
    assert_string_equal(run(*state, " player-1 . weapon = empty\r\n"), "nothing");
    assert_string_equal(run(*state, "'Dr. No'.weapon = 'blade'; 'Dr. No'.Weapon.Posture = 'ready'"), "ready");
}

TEST(keeps_variables_between_runs) {
    assert_string_equal(run(*state, "kind = 'sword'\nchosen = 'weapon_' + kind\n\npose = 'a\\'b'"), "nothing");
    assert_string_equal(bl_script_variable(*state, "pose"), "a\"b");
    assert_string_equal(run(*state, "pose = 'ready'; player-1.weapon = chosen; player-1.weapon.posture = pose"),
                        "ready");
    assert_null(bl_script_variable(*state, "Pose"));
}

TEST(says_where_and_why_it_fails) {
    static const char *const cases[][2] = {
        {"player-1.weapon.posture = 'ready'", "nothing 1:1 The slot 'rightHand' holds no weapon."},
        {"player-1.weapon = 'bow'", "nothing 1:1 No weapon has the id or the file name 'bow'."},
        {"ghost.weapon = empty", "nothing 1:1 No character is called 'ghost'."},
        {"player-1.weapon = blade", "nothing 1:19 No variable is called blade."},
        {"player-1.weapon = 'blade'\né = 'x", "nothing 2:5 This text has no closing quote."},
        {"player-1.weapon = 'blade' now", "nothing 1:27 The statement should end here."},
        {"player-1.hat = 'blade'", "nothing 1:10 Write NAME.weapon"},
        {"player-1.weapon.colour = 'red'", "nothing 1:17 Only 'posture'"},
        {"player-1.weapon 'blade'", "nothing 1:17 Write '='"},
        {"player-1.weapon =", "nothing 1:18 Write text in double quotes"},
        {"player-1.weapon.posture = empty", "nothing 1:27 Only a weapon can be empty"},
        {"empty = 'a'", "nothing 1:1 A variable can"},
        {"player-1.weapon = 'blade'\n  player-1.weapon.posture = 'x'\nplayer-1.weapon = empty",
         "default 2:3 The weapon 'weapon_sword' has no posture 'x'."},
    };
    EACH (row, cases)
        assert_contains(run(*state, (*row)[0]), quoted((*row)[1]));
    assert_int_equal(bl_script_check("a = b; c.weapon = d").statements, 2);
}

TEST(bounds_its_variables) {
    assert_contains(run(*state, text_of("a = 'x'%s", repeated("; a = a + a", 8))), "longer than 255 bytes");
    for (int i = 1; i < 1024; i++)
        assert_string_equal(run(*state, text_of("v%d = ''", i)), "nothing");
    assert_contains(run(*state, "more = ''"), "1024 variables");
}

static bool set_variables(bl_allocator allocator, const void *context) {
    (void)context;
    bl_script *script = bl_script_create(&(bl_script_options){find, .allocator = allocator});
    bool is_done = script && bl_script_run(script, quoted("a = 'x'; b = a")).is_done;
    bl_script_destroy(script);
    return is_done;
}

TEST(survives_each_failed_allocation) {
    fail_each_allocation(set_variables, NULL);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(runs_the_three_statements, start, end),
        cmocka_unit_test_setup_teardown(keeps_variables_between_runs, start, end),
        cmocka_unit_test_setup_teardown(says_where_and_why_it_fails, start, end),
        cmocka_unit_test_setup_teardown(bounds_its_variables, start, end),
        cmocka_unit_test(survives_each_failed_allocation),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
