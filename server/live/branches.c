/*
 * The branch that each peer follows, and loans: an editor can have one running game follow another branch for a while.
 * That game's token may not read the branch, and other games may share the token. So the game gets a pass, which opens
 * that one branch for as long as the loan lasts.
 */
#include "live/games.h"
#include "live/thread.h"
#include "json/writer.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

bl_followed bl_followed_of(const bl_project *branch) {
    bl_followed followed = {branch->id};
    if (branch->id != branch->main)
        memcpy(followed.name, branch->branch, sizeof followed.name);
    return followed;
}

void bl_followed_write(bl_buffer *out, const bl_followed *branch) {
    bl_write_optional_text(out, "branch", branch->name[0] ? branch->name : NULL);
}

void bl_game_write_branch(bl_buffer *out, const bl_peer *game) {
    bl_followed_write(out, &game->branch);
    bl_write_optional_text(out, "lentBy", game->loan ? game->loan->lender : NULL);
}

bool bl_live_pass_opens(bl_live *live, const char *pass, int64_t branch) {
    bl_digest hash = bl_secret_hash(pass);
    bool opens = false;
    const bl_loan *loan;
    pthread_mutex_lock(&live->lock);
    LIST_FOREACH (loan, &live->loans, link)
        opens |= loan->branch == branch && strcmp(loan->pass.hex, hash.hex) == 0;
    pthread_mutex_unlock(&live->lock);
    return opens;
}

/** Replaces the game's loan, which ends its pass. Either may be NULL. */
static void set_loan(bl_peer *game, bl_loan *loan) {
    bl_live *live = (bl_live *)game->hub;
    pthread_mutex_lock(&live->lock);
    if (game->loan)
        LIST_REMOVE(game->loan, link);
    if (loan)
        LIST_INSERT_HEAD(&live->loans, loan, link);
    pthread_mutex_unlock(&live->lock);
    free(game->loan);
    game->loan = loan;
}

void bl_game_drop_loan(bl_peer *game) {
    if (game->loan)
        set_loan(game, NULL);
}

static bl_position position_of(const bl_peer *game) {
    return (bl_position){game->branch, game->seq, game->release};
}

/** The game compares the manifest, so it may be sent commits that it then has already. */
static void move(bl_peer *game, const bl_position *to, const char *pass) {
    game->branch = to->branch;
    game->seq = game->newest = to->seq;
    game->release = to->release;
    game->may_be_behind = true;
    bl_buffer *out = &game->hub->scratch;
    bl_message_start(out, BL_MESSAGE_FOLLOW);
    if (pass) {
        bl_write_text(out, "branch", to->branch.name[0] ? to->branch.name : BL_MAIN);
        bl_write_text(out, "pass", pass);
    }
    bl_write_object_end(out);
    bl_peer_send(game, out);
    bl_message_start(out, BL_MESSAGE_GAME_BRANCH);
    bl_write_text(out, "game", game->id);
    bl_game_write_branch(out, game);
    bl_write_object_end(out);
    bl_game_tell_editors(&(bl_report_to_editors){game, BL_MESSAGE_GAME_BRANCH, out});
}

static void end_loan(bl_peer *game) {
    bl_position home = game->loan->home;
    set_loan(game, NULL);
    move(game, &home, NULL);
}

static void lend(bl_peer *caller, bl_peer *game, const bl_lending *lending) {
    bl_loan *loan = malloc(sizeof *loan);
    if (!loan) {
        bl_peer_send_error(caller, "limit", "The server is out of memory.");
        return;
    }
    *loan = (bl_loan){lending->branch->id, lending->pass->hash, game->loan ? game->loan->home : position_of(game)};
    snprintf(loan->lender, sizeof loan->lender, "%s", caller->name);
    set_loan(game, loan);
    move(game, &(bl_position){bl_followed_of(lending->branch), lending->branch->seq}, lending->pass->text);
    bl_peer_send_text(caller, "{}");
}

void bl_call_lend_branch(bl_peer *caller, const void *argument) {
    const bl_lending *lending = argument;
    bl_message asked = {.type = BL_MESSAGE_FOLLOW, .game = lending->game};
    bl_peer *game = bl_game_find_able(caller, &asked, BL_FEATURE_FOLLOW);
    if (game && lending->branch) {
        lend(caller, game, lending);
    } else if (game) {
        if (game->loan)
            end_loan(game);
        bl_peer_send_text(caller, "{}");
    }
}

static void leave_branch(bl_peer *caller, const void *argument) {
    const bl_project *branch = argument;
    for (int role = 0; role < BL_COUNT(caller->room->peers); role++) {
        bl_peer *peer;
        TAILQ_FOREACH (peer, &caller->room->peers[role], room_link) {
            if ((peer->loan ? peer->loan->home.branch.id : peer->branch.id) == branch->id)
                bl_peer_close(peer, BL_CLOSE_POLICY, "The branch was deleted.");
            else if (peer->loan && peer->loan->branch == branch->id)
                end_loan(peer);
        }
    }
    bl_peer_send_text(caller, "{}");
}

void bl_live_end_branch(bl_live *live, const bl_project *branch) {
    /* With this lock, a hello either has joined by now, or is read after the deletion. */
    pthread_mutex_lock(&live->read_order);
    bl_live_run(live, branch->main, leave_branch, branch);
    pthread_mutex_unlock(&live->read_order);
}
