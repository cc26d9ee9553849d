/*
 * What a game may cost: memory by its token, and messages by its connection and by its token. A connection that floods
 * the editors is closed. A token that sends too much is only read more slowly, since most of its players may be honest.
 */
#include "base/limits.h"
#include "hosts/platform.h"
#include "live/games.h"

#include <math.h>

enum {
    BYTES_IN_A_MESSAGE = 256, /* For a rate, a message counts once more for each of these. */
    MESSAGES_IN_A_READ = 64,
    BURST_SECONDS = 5,
    UNCOUNTED_BUFFER = 4096, /* What any connection has. `max-live-connections` bounds those. */
    SMALL_GAME = 256 << 10
};

/* The percentages of a token's memory at which each use of it stops. Large games leave room for small ones, reports
 * leave room for commits, and only past all of it is a connection closed. */
enum { FOR_LARGE_GAMES = 62, FOR_REPORTS = 75, FOR_COMMITS = 88, FOR_ALL = 100 };

static void set_counted(bl_peer *peer, size_t bytes) {
    bl_budgets *budgets = peer->hub->budgets;
    int64_t change = (int64_t)bytes - (int64_t)peer->counted_bytes;
    peer->counted_bytes = bytes;
    if (peer->is_budgeted_game) {
        bl_quota_add(&budgets->live_games, peer->holder, change);
        return;
    }
    bl_quota_add(&budgets->live_editors, 0, change);
    peer->hub->is_short_of_memory = atomic_load(&budgets->live_editors.used) > budgets->live_editors.size;
}

static void cut_off(bl_peer *game, const char *reason) {
    if (!game->close_reason)
        bl_count(&game->hub->budgets->games_cut_off);
    bl_peer_close(game, BL_CLOSE_POLICY, reason);
}

static size_t if_large(size_t bytes) {
    return bytes > UNCOUNTED_BUFFER ? bytes : 0;
}

void bl_peer_recount(bl_peer *peer) {
    size_t queued = if_large(peer->outbox.frames.capacity) + if_large(peer->incoming_bytes + peer->unsent_bytes);
    size_t bytes = queued + peer->remembered_bytes;
    if (bytes == peer->counted_bytes || peer->deliver)
        return;
    bool has_grown = bytes > peer->counted_bytes;
    set_counted(peer, bytes);
    if (peer->is_budgeted_game && has_grown && queued &&
        !bl_quota_is_under(&peer->hub->budgets->live_games, peer->holder, FOR_ALL))
        cut_off(peer, "This token's games take too much memory (max-token-mib, max-live-mib).");
}

void bl_peer_budget_as_game(bl_peer *peer) {
    if (peer->deliver)
        return;
    set_counted(peer, 0);
    peer->is_budgeted_game = true;
    bl_peer_recount(peer);
}

static void set_waiting(bl_peer *peer, bool is_waiting) {
    if (is_waiting && !peer->is_waiting)
        TAILQ_INSERT_TAIL(&peer->hub->waiting, peer, waiting_link);
    else if (!is_waiting && peer->is_waiting)
        TAILQ_REMOVE(&peer->hub->waiting, peer, waiting_link);
    peer->is_waiting = is_waiting;
}

void bl_peer_end_budget(bl_peer *peer) {
    set_waiting(peer, false);
    if (peer->counted_bytes)
        set_counted(peer, 0);
}

bool bl_game_has_room(bl_peer *game, size_t more) {
    bl_quota *quota = &game->hub->budgets->live_games;
    size_t most = (size_t)quota->most_each / 2;
    bl_peer_recount(game);
    if (game->remembered_bytes + more > most) {
        atomic_fetch_add(&quota->refusals, 1);
        bl_peer_send_error(game, "limit",
                           "This game's instances and weapons take more than %s, half of max-token-mib. Remove some.",
                           bl_size_describe(most).text);
        return false;
    }
    if (!game->is_budgeted_game)
        return true;
    int percent = game->remembered_bytes + more > SMALL_GAME ? FOR_LARGE_GAMES : FOR_REPORTS;
    bl_quota_add(quota, game->holder, (int64_t)more);
    bool fits = bl_quota_admits(quota, game->holder, percent);
    bl_quota_add(quota, game->holder, -(int64_t)more);
    if (fits)
        return true;
    bl_peer_send_error(game, "limit",
                       "The games of this token have reported all that the server keeps for them (max-token-mib, "
                       "max-live-mib), so editors are not told of this.");
    return false;
}

bool bl_peer_affords_commit(bl_peer *peer, size_t size) {
    if (!peer->is_budgeted_game || bl_outbox_size(&peer->outbox) + size <= UNCOUNTED_BUFFER / 2 ||
        bl_quota_is_under(&peer->hub->budgets->live_games, peer->holder, FOR_COMMITS))
        return true;
    peer->awaits_memory = true;
    set_waiting(peer, true);
    return false;
}

/** `paid_until` is when the messages so far would have been within the rate. Returns false once they are over it. */
static bool pay(double *paid_until, int64_t rate, size_t messages) {
    if (!rate)
        return true;
    double now = bl_clock();
    *paid_until = fmin(fmax(*paid_until, now) + (double)messages / (double)rate, now + BURST_SECONDS + 1);
    return *paid_until <= now + BURST_SECONDS;
}

bool bl_game_pay_for_report(bl_peer *game, size_t size, unsigned weight) {
    if (!game->is_budgeted_game ||
        pay(&game->paid_until, game->hub->caps.game_rate, weight + size / BYTES_IN_A_MESSAGE))
        return true;
    cut_off(game, "This game sends editors too many messages (max-game-rate).");
    return false;
}

void bl_peer_pay_for_input(bl_peer *peer, size_t size) {
    bl_hub *hub = peer->hub;
    /* An editor has asked for a watched game's frames, which are dropped if they are too many. */
    if (peer->watch_count ||
        pay(&hub->tokens_paid_until[peer->holder], hub->caps.token_rate, 1 + size / BYTES_IN_A_MESSAGE))
        return;
    bl_count(&hub->budgets->games_slowed);
    peer->is_slowed = true;
    set_waiting(peer, true);
    hub->set_reading(peer, false);
}

void bl_hub_resume_games(bl_hub *hub) {
    if (TAILQ_EMPTY(&hub->waiting))
        return;
    /* Each that is resumed may bring a whole read, so only as many are resumed as the rate has room for. */
    int resumed[BL_HOLDERS] = {0};
    int64_t most = hub->caps.token_rate ? hub->caps.token_rate / MESSAGES_IN_A_READ + 1 : INT32_MAX;
    for (bl_peer *peer = TAILQ_FIRST(&hub->waiting), *next; peer; peer = next) {
        next = TAILQ_NEXT(peer, waiting_link);
        if (resumed[peer->holder]++ >= most)
            continue;
        set_waiting(peer, false);
        peer->is_slowed = peer->awaits_memory = false;
        bool hello_is_being_read = peer->read && !peer->room;
        hub->set_reading(peer, !hello_is_being_read);
        if (peer->room)
            bl_peer_catch_up(peer);
    }
}
