/* Addresses are only judged here, as numbers. Nothing is connected to. */
#include "support/unit.h"

#include "webhooks/networks.c" // NOLINT(bugprone-suspicious-include): the server is in no library

static bool allows(const char *address, const char *networks) {
    bl_ip ip;
    assert_true(bl_ip_parse(address, &ip));
    return bl_ip_is_allowed(ip, networks);
}

/* The blocks are those of RFC 1122, 1918, 3927, 6598, 2544, 5771, 4193, 4291, 6052, 3056 and 4380. */
TEST(refuses_both_ends_of_each_block_that_is_not_public) {
    static const char *const addresses[] = {"0.0.0.0",
                                            "0.255.255.255",
                                            "10.0.0.0",
                                            "10.255.255.255",
                                            "100.64.0.0",
                                            "100.127.255.255",
                                            "127.0.0.0",
                                            "127.255.255.255",
                                            "169.254.0.0",
                                            "169.254.255.255",
                                            "172.16.0.0",
                                            "172.31.255.255",
                                            "192.168.0.0",
                                            "192.168.255.255",
                                            "198.18.0.0",
                                            "198.19.255.255",
                                            "224.0.0.0",
                                            "255.255.255.255",
                                            "::",
                                            "::1",
                                            "::127.0.0.1",
                                            "::ffff:127.0.0.1",
                                            "::ffff:a00:1",
                                            "64:ff9b::10.0.0.1",
                                            "64:ff9b:1::1",
                                            "2001::1",
                                            "2002:7f00:1::",
                                            "fc00::",
                                            "fdff:ffff::1",
                                            "fe80::1",
                                            "ff02::1"};
    EACH (address, addresses)
        if (allows(*address, NULL))
            fail_msg("%s is allowed", *address);
}

TEST(allows_their_neighbours) {
    static const char *const addresses[] = {"1.0.0.0",         "9.255.255.255",     "11.0.0.0",   "100.63.255.255",
                                            "100.128.0.0",     "126.255.255.255",   "128.0.0.0",  "169.253.255.255",
                                            "169.255.0.0",     "172.15.255.255",    "172.32.0.0", "192.167.255.255",
                                            "192.169.0.0",     "198.17.255.255",    "198.20.0.0", "223.255.255.255",
                                            "::ffff:11.0.0.0", "64:ff9b::11.0.0.0", "2001:200::", "2003::"};
    EACH (address, addresses)
        if (!allows(*address, NULL))
            fail_msg("%s is refused", *address);
}

TEST(allows_what_is_listed_and_no_more) {
    const char *networks = "10.1.16.0/20, ::1,192.168.0.7";
    assert_true(allows("10.1.16.0", networks) && allows("10.1.31.255", networks) && allows("::1", networks) &&
                allows("::ffff:192.168.0.7", networks));
    assert_false(allows("10.1.15.255", networks) || allows("10.1.32.0", networks) || allows("127.0.0.1", networks) ||
                 allows("192.168.0.6", networks));
    assert_true(bl_networks_are_valid(networks));
    static const char *const unsound[] = {"localhost",   "10.0.0.0/33", "::/129", "10.0.0.0/",
                                          "10.0.0.0/-1", "::1,10.0",    ","};
    EACH (list, unsound)
        assert_false(bl_networks_are_valid(*list));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(refuses_both_ends_of_each_block_that_is_not_public),
        cmocka_unit_test(allows_their_neighbours),
        cmocka_unit_test(allows_what_is_listed_and_no_more),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
