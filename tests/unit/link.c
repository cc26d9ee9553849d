/* The parts of the link that need no server. tests/api/arena.test.ts has the rest. */
#include "hosts/hasher.h"
#include "link/network/mirror.h"
#include "support/allocator.h"
#include "support/unit.h"

#include <backlot/folder.h>
#include <backlot/link.h>

#define DEMO "examples/demo/project"

static void keep_log(void *context, const char *message) {
    *(const char **)context = text_of("%s", message);
}

TEST(a_character_that_cannot_be_made_says_why) {
    static const struct {
        bl_character_options options;
        const char *message;
    } cases[] = {
        {{.graph = "fighter"}, "needs an id"},
        {{.id = "first", .graph = "fighter"}, "\"first\" already"},
        {{.id = "second", .graph = "sword"}, "no graph \"sword\""},
        {{.id = "second", .graph = "fighter", .set = "ogre"}, "no set \"ogre\""},
    };
    const char *log = "";
    bl_link *link = bl_link_create(&(bl_link_options){.folder = DEMO, .on_log = keep_log, .context = &log});
    assert_true(bl_link_wait(link, 0));
    bl_character *first = bl_character_create(link, &(bl_character_options){.id = "first", .graph = "fighter"});
    EACH (each, cases) {
        assert_null(bl_character_create(link, &each->options));
        assert_string_equal(bl_link_error(link)->message, log);
        assert_contains(log, each->message);
    }
    bl_character_destroy(first);
    assert_non_null(bl_character_create(link, &(bl_character_options){.id = "first", .graph = "fighter"}));
    bl_link_destroy(link);
}

TEST(a_link_that_cannot_be_made_says_why) {
    static const struct {
        bl_link_options options;
        const char *message;
        bl_status status;
    } cases[] = {
        {{.folder = DEMO "/missing"}, "No such file", BL_STATUS_NOT_FOUND},
        {{.folder = DEMO, .limits.document = 100}, "max-document", BL_STATUS_INVALID},
        {{.project = "demo", .url = "ftp://127.0.0.1"}, "not a server's address", BL_STATUS_INVALID},
        {{.project = "demo", .url = "http://127.0.0.1:1", .token = "a\r\nb: c"}, "line end", BL_STATUS_INVALID},
        {{.bundle = DEMO "/graphs/fighter.graph"}, "is not a bundle", BL_STATUS_DAMAGED},
    };
    EACH (each, cases) {
        const char *log = "";
        bl_link_options options = each->options;
        bl_error error;
        options.error = &error;
        options.on_log = keep_log;
        options.context = &log;
        assert_null(bl_link_create(&options));
        assert_int_equal(error.status, each->status);
        assert_string_equal(error.message, log);
        assert_contains(log, each->message);
    }
}

static bool start_a_game(bl_allocator allocator, const void *context) {
    (void)context;
    const char *const tags[] = {"boss"};
    bl_link *link = bl_link_create(&(bl_link_options){.folder = DEMO, .allocator = allocator});
    bl_character *character =
        link ? bl_character_create(
                   link, &(bl_character_options){.id = "one", .graph = "fighter", .tags = tags, .tag_count = 1})
             : NULL;
    bool is_armed = character && bl_equipment_equip(bl_character_equipment(character), BL_SLOT_BACK, "sword", NULL);
    bl_link_destroy(link);
    return is_armed;
}

TEST(any_allocation_may_fail) {
    fail_each_allocation(start_a_game, NULL);
}

static const char *weapon(int version) {
    return quoted(text_of("{'id': 'v%d', 'postures': [{'id': 'a', 'name': 'A'}]}", version));
}

/** Version 0 is a deletion. */
static void commit(bl_mirror *mirror, const char *path, int version) {
    bl_digest digest = bl_digest_of(weapon(version), strlen(weapon(version)));
    bl_listed_file file = {.path = path, .kind = "weapons", .sha256 = version ? digest.hex : NULL};
    assert_true(bl_mirror_update(mirror, mirror->seq + 1, &file, 1, false));
}

static void download(bl_mirror *mirror, const char *path, int version) {
    bl_buffer bytes = {0};
    bl_buffer_add(&bytes, weapon(version));
    bl_digest digest = version ? bl_digest_of(bytes.bytes, bytes.size) : (bl_digest){""};
    bl_mirrored_receive(bl_table_get(&mirror->files, path), &bytes, digest);
}

/** Moves `*library` on, and returns the id of the weapon at "a", or "none". */
static const char *build(bl_mirror *mirror, bl_library **library) {
    assert_true(bl_mirror_is_ready(mirror));
    bl_library_build *steps = bl_mirror_start_build(mirror, *library);
    while (bl_library_build_step(steps))
        continue;
    bl_library *next = bl_mirror_end_build(mirror, steps);
    bl_library_destroy(*library);
    *library = next;
    return bl_library_weapon(next, "a") ? bl_library_weapon(next, "a")->id : "none";
}

TEST(a_download_that_is_ahead_waits_for_its_commit) {
    bl_mirror mirror = {0};
    bl_library *library = bl_library_create(NULL);
    commit(&mirror, "a", 1);
    download(&mirror, "a", 3);
    assert_false(bl_mirror_is_ready(&mirror));
    commit(&mirror, "a", 2);
    assert_false(bl_mirror_is_ready(&mirror));
    commit(&mirror, "a", 3);
    assert_string_equal(build(&mirror, &library), "v3");

    commit(&mirror, "a", 4);
    download(&mirror, "a", 0);
    assert_false(bl_mirror_is_ready(&mirror));
    commit(&mirror, "a", 0);
    assert_string_equal(build(&mirror, &library), "none");
    assert_int_equal(mirror.files.count, 0);
    bl_library_destroy(library);
    bl_mirror_free(&mirror);
}

TEST(a_manifest_removes_what_it_leaves_out_and_bad_paths_are_not_wanted) {
    bl_mirror mirror = {0};
    bl_library *library = bl_library_create(NULL);
    commit(&mirror, "a", 1);
    download(&mirror, "a", 1);
    commit(&mirror, "../b", 1);
    assert_string_equal(build(&mirror, &library), "v1");
    assert_true(bl_mirror_update(&mirror, 9, NULL, 0, true));
    assert_string_equal(build(&mirror, &library), "none");
    bl_library_destroy(library);
    bl_mirror_free(&mirror);
}

TEST(the_links_own_sha256_agrees_with_openssl_however_the_bytes_are_cut) {
    uint64_t seed = 1;
    char bytes[300];
    for (size_t size = 0; size < sizeof bytes; size++) {
        bytes[size] = (char)choose(&seed, 256);
        size_t cut = (size_t)choose(&seed, (int)size + 1);
        bl_sha256 hash = {0};
        bl_sha256_add(&hash, bytes, cut);
        bl_sha256_add(&hash, bytes + cut, size - cut);
        bl_digest ours = bl_sha256_finish(&hash), theirs = bl_digest_of(bytes, size);
        assert_string_equal(ours.hex, theirs.hex);
    }
}

TEST(a_game_can_move_to_libraries_of_its_own) {
    bl_link *link = bl_link_create(&(bl_link_options){.library = bl_library_load(DEMO, NULL)});
    bl_character *hero = bl_character_create(link, &(bl_character_options){.id = "hero", .graph = "fighter"});
    assert_true(bl_equipment_equip(bl_character_equipment(hero), BL_SLOT_BACK, "sword", NULL));
    bl_library *next = bl_library_change(bl_link_library(link), &(bl_file){"graphs/fighter.graph", "{}", 2}, 1);
    assert_int_equal(bl_link_use_library(link, next, 7), BL_STATUS_INVALID);
    assert_int_equal(bl_link_revision(link), -1);
    next = bl_library_change(bl_link_library(link), &(bl_file){"resources/weapons/sword.smweapon"}, 1);
    assert_int_equal(bl_link_use_library(link, next, 8), BL_STATUS_OK);
    assert_int_equal(bl_link_revision(link), 8);
    assert_null(bl_character_equipment(hero)->slots[BL_SLOT_BACK].weapon);
    bl_link_destroy(link);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_character_that_cannot_be_made_says_why),
        cmocka_unit_test(a_link_that_cannot_be_made_says_why),
        cmocka_unit_test(any_allocation_may_fail),
        cmocka_unit_test(the_links_own_sha256_agrees_with_openssl_however_the_bytes_are_cut),
        cmocka_unit_test(a_game_can_move_to_libraries_of_its_own),
        cmocka_unit_test(a_download_that_is_ahead_waits_for_its_commit),
        cmocka_unit_test(a_manifest_removes_what_it_leaves_out_and_bad_paths_are_not_wanted),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
