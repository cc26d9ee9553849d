/* A link that follows a published channel, on a host whose clock the test moves. */
#include "support/allocator.h"
#include "support/memory_host.h"

#include <math.h>

#define WEAPON "club.smweapon"
#define SOUND "hit.wav"

static bl_link *follow(memory_host *host, bl_allocator allocator) {
    bl_host hooks = memory_host_hooks(host);
    return bl_link_create_with_host(&(bl_link_options){"demo", .published = hooks.url, .allocator = allocator}, &hooks);
}

/** A weapon and a sound, both of which say `version`. */
static void commit(memory_host *host, const char *version) {
    const char *weapon =
        quoted(text_of("{'id':'%s','postures':[{'id':'a','name':'A','attachmentPoint':'h'}]}", version));
    memory_file files[] = {{WEAPON, "weapons", weapon, strlen(weapon)}, {SOUND, NULL, version, strlen(version)}};
    memory_host_commit_all(host, files, BL_COUNT(files));
}

/** At 4 frames a second. With `sound`, the game asks for that in each, and gets "" while it has not come. */
static void pass_time(memory_host *host, bl_link *link, double seconds, const char **sound) {
    for (double end = host->now + seconds; host->now < end; host->now += 0.25 - 1.0 / 60) {
        memory_host_run(host, link, 1);
        bl_buffer bytes = {0};
        if (sound)
            *sound = bl_link_read_file(link, SOUND, &bytes) == BL_STATUS_OK ? text_of("%s", bytes.bytes) : "";
        bl_buffer_free(&bytes);
    }
}

static double time_to_next_poll(memory_host *host, bl_link *link) {
    double start = host->now;
    for (int count = host->poll_count; host->poll_count == count && host->now < start + 1000;)
        pass_time(host, link, 0.1, NULL);
    return host->now - start;
}

TEST(polls_are_conditional_and_spread_out) {
    memory_host host = {.now = 1234.5678};
    commit(&host, "one");
    memory_host_publish(&host, NULL);
    bl_link *link = follow(&host, (bl_allocator){0});
    time_to_next_poll(&host, link);
    double least = INFINITY, most = 0;
    for (int i = 0; i < 32; i++) {
        double seconds = time_to_next_poll(&host, link);
        least = fmin(least, seconds);
        most = fmax(most, seconds);
    }
    assert_true(least >= 45 && least < 52 && most > 68 && most <= 76);
    assert_int_equal(host.unchanged_count, 30);
    assert_int_equal(host.request_count - host.poll_count, 2); /* The manifest and the weapon. */
    assert_int_equal(host.connection_count, 0);
    bl_link_destroy(link);
    memory_host_free(&host);
}

TEST(a_host_that_is_away_is_asked_less_and_less_and_the_cache_is_run) {
    memory_host host = {0};
    commit(&host, "one");
    memory_host_publish(&host, NULL);
    bl_link *link = follow(&host, (bl_allocator){0});
    pass_time(&host, link, 5, NULL);
    bl_link_destroy(link);

    host.is_down = true;
    link = follow(&host, (bl_allocator){0});
    time_to_next_poll(&host, link);
    assert_true(bl_link_wait(link, 100) && bl_library_weapon(bl_link_library(link), "one"));
    for (int i = 0; i < 9; i++) {
        double seconds = time_to_next_poll(&host, link), usual = fmin(1 << i, 60);
        assert_true(seconds >= 0.75 * usual && seconds <= 1.25 * usual + 1);
    }
    const char *sound = "";
    pass_time(&host, link, 5, &sound);
    assert_string_equal(sound, "");
    host.is_down = false;
    pass_time(&host, link, 80, &sound);
    assert_string_equal(sound, "one");
    bl_link_destroy(link);
    memory_host_free(&host);
}

/** Also whichever allocation fails. */
TEST(a_game_gets_its_own_releases_files_while_the_next_is_half_uploaded) {
    allocations counts = {.failing = -1};
    do {
        counts = (allocations){.failing = counts.failing + 1};
        memory_host host = {0};
        commit(&host, "one");
        memory_host_publish(&host, NULL);
        bl_link *link = follow(&host, counting_allocator(&counts));
        if (link) {
            const char *sound = "";
            pass_time(&host, link, 10, NULL);
            commit(&host, "two");
            memory_host_publish(&host, WEAPON);
            pass_time(&host, link, 80, NULL);
            pass_time(&host, link, 5, &sound);
            assert_true(counts.failing || strcmp(sound, "one") == 0);
            assert_non_null(bl_library_weapon(bl_link_library(link), "one"));
            memory_host_publish(&host, NULL);
            pass_time(&host, link, 160, &sound);
            assert_non_null(bl_library_weapon(bl_link_library(link), "two"));
            assert_string_equal(sound, "two");
        }
        bl_link_destroy(link);
        memory_host_free(&host);
        assert_int_equal(counts.live, 0);
    } while (counts.made >= counts.failing);
    assert_true(counts.failing > 50);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(polls_are_conditional_and_spread_out),
        cmocka_unit_test(a_host_that_is_away_is_asked_less_and_less_and_the_cache_is_run),
        cmocka_unit_test(a_game_gets_its_own_releases_files_while_the_next_is_half_uploaded),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
