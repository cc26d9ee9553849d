/*
 * Slows the guessing of passwords without letting a guesser lock the owner out. Tries are counted three ways:
 *
 * - For a name from one address, with a wait that doubles. This is what one guesser meets.
 * - For a name, and for an address, at a steady rate. These bound guessing from many addresses, or at many names. One
 *   guesser can't use up a name's rate, and neither count applies where that person has signed in before.
 *
 * A try is counted before its password is checked, so that guessing many at once gains nothing.
 */
#include "auth/auth.h"
#include "base/text.h"
#include "support/clock.h"

#include <arpa/inet.h>
#include <string.h>

enum { FREE_GUESSES = 5, LONGEST_WAIT_SECONDS = 300 };

typedef struct rate {
    int64_t burst, milliseconds; /**< After the burst, one try in this time. */
} rate;

static const rate NAME_RATE = {30, 60000}, ADDRESS_RATE = {100, 10000};

/** One IPv6 host has a whole /64 to choose from. */
static const char *network_of(bl_arena *arena, const char *address) {
    struct in6_addr bits;
    char text[INET6_ADDRSTRLEN];
    if (!address || inet_pton(AF_INET6, address, &bits) != 1)
        return address ? address : "";
    bool is_ipv4 = IN6_IS_ADDR_V4MAPPED(&bits);
    if (!is_ipv4)
        memset(bits.s6_addr + 8, 0, 8);
    inet_ntop(is_ipv4 ? AF_INET : AF_INET6, bits.s6_addr + (is_ipv4 ? 12 : 0), text, sizeof text);
    return bl_arena_print(arena, "%s", text);
}

/* The names are hashed, since people type passwords into the wrong box. */
bl_guesser bl_guesser_of(bl_arena *arena, const char *name, const char *address) {
    const char *folded = bl_text_folded(arena, name), *network = network_of(arena, address);
    return (bl_guesser){network, bl_secret_hash(bl_arena_print(arena, "both %s %s", network, folded)),
                        bl_secret_hash(bl_arena_print(arena, "name %s", folded)),
                        bl_secret_hash(bl_arena_print(arena, "address %s", network))};
}

/* These two give milliseconds. More than the longest wait is left only when the clock was set back. */

static int64_t doubling_wait(bl_guesses guesses, int64_t now) {
    if (guesses.count < FREE_GUESSES)
        return 0;
    int64_t doublings = guesses.count - FREE_GUESSES;
    int64_t wait = (doublings < 8 ? (int64_t)2 << doublings : LONGEST_WAIT_SECONDS) * 1000;
    int64_t left = guesses.time + wait - now;
    return left <= 0 || left > wait ? 0 : left;
}

/** Adds one try to `guesses`, whose time is when all of its tries will have been paid for. */
static int64_t steady_wait(bl_guesses *guesses, rate allowed, int64_t now) {
    int64_t most = allowed.burst * allowed.milliseconds, owed = guesses->time - now;
    owed = (owed < 0 || owed > most ? 0 : owed) + allowed.milliseconds;
    guesses->time = now + owed;
    return owed > most ? owed - most : 0;
}

int bl_guesser_try(bl_db *db, const bl_guesser *guesser, int64_t person) {
    int64_t now = bl_now();
    bl_guesses both = bl_db_find_guesses(db, &guesser->both), name = bl_db_find_guesses(db, &guesser->name),
               address = bl_db_find_guesses(db, &guesser->address);
    bool is_known = bl_db_is_known_address(db, person, guesser->network);
    const int64_t waits[] = {doubling_wait(both, now), is_known ? 0 : steady_wait(&name, NAME_RATE, now),
                             is_known ? 0 : steady_wait(&address, ADDRESS_RATE, now)};
    int64_t longest = 0;
    for (int i = 0; i < BL_COUNT(waits); i++)
        longest = waits[i] > longest ? waits[i] : longest;
    if (longest)
        return (int)((longest + 999) / 1000);
    bl_db_put_guesses(db, &guesser->both, (bl_guesses){both.count + 1, now});
    bl_db_put_guesses(db, &guesser->name, name);
    bl_db_put_guesses(db, &guesser->address, address);
    return 0;
}

void bl_guesser_admit(bl_db *db, const bl_guesser *guesser, int64_t person) {
    bl_db_forget_guesses(db, &guesser->both);
    bl_db_add_known_address(db, person, guesser->network);
}
