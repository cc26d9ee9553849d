/*
 * Telling editors of games, at each editor's own pace. A new editor is briefed on each game from what the hub
 * remembers, a little whenever its queue has drained. One that is too far behind for a game's report is briefed on that
 * game afresh. So nothing that games say can fill an editor's queue.
 */
#include "live/games.h"

#include <stdlib.h>

enum { BRIEFING_STEP = 512 << 10, SHORT_BRIEFING_STEP = 64 << 10 };

/** What one editor has yet to be told of one game. */
struct bl_briefing {
    bl_peer *editor, *game;
    bool is_stale;           /**< The editor knows the game, but has missed a report. */
    bool is_begun;           /**< It has had this briefing's `game.joined`, */
    const bl_instance *last; /**< and the instances up to this one, or none. */
    uint64_t last_number;    /**< Stays when that instance is removed. */
    TAILQ_ENTRY(bl_briefing) editor_link;
    LIST_ENTRY(bl_briefing) game_link;
};

static bl_briefing *add_briefing(bl_peer *editor, bl_peer *game) {
    bl_briefing *briefing = malloc(sizeof *briefing);
    if (!briefing) {
        bl_peer_close_for_memory(editor);
        return NULL;
    }
    *briefing = (bl_briefing){editor, game};
    TAILQ_INSERT_TAIL(&editor->briefings_due, briefing, editor_link);
    LIST_INSERT_HEAD(&game->briefings, briefing, game_link);
    return briefing;
}

static void end_briefing(bl_briefing *briefing) {
    TAILQ_REMOVE(&briefing->editor->briefings_due, briefing, editor_link);
    LIST_REMOVE(briefing, game_link);
    free(briefing);
}

static void tell_of_game(bl_briefing *briefing) {
    bl_peer *editor = briefing->editor, *game = briefing->game;
    if (briefing->is_stale) {
        bl_editor_end_watches(editor, game);
        bl_peer_send(editor, bl_game_describe(game, BL_MESSAGE_GAME_LEFT));
    }
    bl_peer_send(editor, bl_game_describe(game, BL_MESSAGE_GAME_JOINED));
    bl_peer_send_text(editor, game->revision_message);
    bl_peer_send_text(editor, game->rejection_message);
    if (game->trial)
        bl_peer_send(editor, bl_game_describe_trial(game));
    briefing->is_begun = true;
}

static void tell_of_instance(bl_briefing *briefing, const bl_instance *instance) {
    bl_peer_send_text(briefing->editor, instance->message);
    bl_peer_send_text(briefing->editor, instance->controls);
    for (const bl_slot_report *weapon = instance->weapons; weapon; weapon = weapon->next)
        bl_peer_send_text(briefing->editor, weapon->message);
    briefing->last = instance;
    briefing->last_number = instance->number;
}

static const bl_instance *next_instance(const bl_briefing *briefing) {
    return briefing->last ? TAILQ_NEXT(briefing->last, link) : TAILQ_FIRST(&briefing->game->instances);
}

static bool takes_briefing(const bl_peer *editor) {
    size_t step = editor->hub->is_short_of_memory ? SHORT_BRIEFING_STEP : BRIEFING_STEP;
    return !editor->close_reason && bl_outbox_size(&editor->outbox) < step;
}

void bl_editor_continue_briefings(bl_peer *editor) {
    for (bl_briefing *briefing = TAILQ_FIRST(&editor->briefings_due), *next; briefing && takes_briefing(editor);
         briefing = next) {
        next = TAILQ_NEXT(briefing, editor_link);
        if (!briefing->is_begun)
            tell_of_game(briefing);
        while (next_instance(briefing) && takes_briefing(editor))
            tell_of_instance(briefing, next_instance(briefing));
        if (!next_instance(briefing)) {
            end_briefing(briefing);
            continue;
        }
        /* A large game takes turns with the others. */
        TAILQ_REMOVE(&editor->briefings_due, briefing, editor_link);
        TAILQ_INSERT_TAIL(&editor->briefings_due, briefing, editor_link);
    }
}

void bl_editor_learn_games(bl_peer *editor) {
    bl_peer *game;
    TAILQ_FOREACH (game, &editor->room->peers[BL_LIVE_GAME], room_link)
        add_briefing(editor, game);
    bl_editor_continue_briefings(editor);
}

void bl_peer_end_briefings(bl_peer *peer) {
    for (bl_briefing *briefing = TAILQ_FIRST(&peer->briefings_due), *next; briefing; briefing = next) {
        next = TAILQ_NEXT(briefing, editor_link);
        end_briefing(briefing);
    }
    for (bl_briefing *briefing = LIST_FIRST(&peer->briefings), *next; briefing; briefing = next) {
        next = LIST_NEXT(briefing, game_link);
        end_briefing(briefing);
    }
}

void bl_instance_leave_briefings(const bl_instance *instance) {
    bl_briefing *briefing;
    LIST_FOREACH (briefing, &instance->game->briefings, game_link)
        if (briefing->last == instance)
            briefing->last = TAILQ_PREV(instance, bl_instances, link);
}

/** A game that the editor watches gets more room, so that another's flood does not end the watch. */
static bool takes_report(const bl_peer *editor, const bl_peer *game) {
    return game->owner || bl_peer_has_room_for_report(editor, false) ||
           (game->watch_count && bl_peer_has_room_for_report(editor, true) && bl_editor_watches(editor, game));
}

static void tell_editor(bl_peer *editor, bl_briefing *briefing, const bl_report_to_editors *report) {
    bool is_told_later = briefing && (!briefing->is_begun || report->instance > briefing->last_number);
    if (report->type == BL_MESSAGE_GAME_LEFT) {
        if (!is_told_later || briefing->is_stale)
            bl_peer_send(editor, report->text);
    } else if (report->type == BL_MESSAGE_WEAPON_FAILED) {
        /* Nothing remembers it, so it can't be told later. */
        if (!is_told_later && takes_report(editor, report->game))
            bl_peer_send(editor, report->text);
        else
            bl_peer_count_dropped(editor);
    } else if (!is_told_later && takes_report(editor, report->game)) {
        bl_peer_send(editor, report->text);
    } else if (!is_told_later && (briefing || (briefing = add_briefing(editor, report->game)) != NULL)) {
        atomic_fetch_add(&editor->hub->budgets->live_editors.refusals, 1);
        briefing->is_stale = report->type != BL_MESSAGE_GAME_JOINED;
        briefing->is_begun = false;
        briefing->last = NULL;
        briefing->last_number = 0;
    }
}

void bl_game_tell_editors(const bl_report_to_editors *report) {
    bl_briefing *briefing;
    LIST_FOREACH (briefing, &report->game->briefings, game_link)
        briefing->editor->briefing_on_sender = briefing;
    bl_peer *editor;
    TAILQ_FOREACH (editor, &report->game->room->peers[BL_LIVE_EDITOR], room_link) {
        tell_editor(editor, editor->briefing_on_sender, report);
        editor->briefing_on_sender = NULL;
    }
}
