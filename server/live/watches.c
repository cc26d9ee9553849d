/* Which editors are attached to which instances, and the history that each gets first. */
#include "live/games.h"
#include "json/writer.h"

#include <stdlib.h>
#include <string.h>

bl_buffer *bl_instance_start_message(const bl_instance *instance, bl_message_type type) {
    bl_buffer *out = &instance->game->hub->scratch;
    bl_message_start(out, type);
    if (type != BL_MESSAGE_HISTORY_WANTED)
        bl_write_text(out, "game", instance->game->id);
    bl_write_text(out, "instance", instance->name);
    return out;
}

static const bl_buffer *describe(const bl_watch *watch, bl_message_type type, bool with_pose) {
    bl_buffer *out = bl_instance_start_message(watch->instance, type);
    bl_write_text(out, "editor", watch->editor->id);
    if (type != BL_MESSAGE_HISTORY_WANTED)
        bl_write_text(out, "name", watch->editor->name);
    if (with_pose)
        bl_write_flag(out, "pose", true);
    bl_write_object_end(out);
    return out;
}

/** A game hears only of an instance's first watcher and of changes to `pose`, so that it needs no count of its own. */
static void tell_game_of_watchers(bl_instance *instance, const bl_watch *named, bool is_first) {
    bool wants_pose = false;
    const bl_watch *watch;
    LIST_FOREACH (watch, &instance->watches, instance_link)
        wants_pose |= watch->wants_pose;
    if (is_first || wants_pose != instance->sends_pose)
        bl_peer_send(instance->game, describe(named, BL_MESSAGE_DEBUGGER_ATTACHED, wants_pose));
    instance->sends_pose = wants_pose;
}

/** An editor's controls end with its watch. All do when only viewers stay, who could never resume the instance. */
static void undo_orphaned_controls(const bl_watch *ended) {
    bl_instance *instance = ended->instance;
    const bl_watch *watch;
    LIST_FOREACH (watch, &instance->watches, instance_link) {
        if (bl_editor_may_control(watch->editor, instance->game)) {
            bl_watch_undo_controls(ended);
            return;
        }
    }
    bl_instance_forget_claims(instance);
    if (instance->is_controlled && !LIST_EMPTY(&instance->watches)) {
        bl_buffer *out = bl_instance_start_message(instance, BL_MESSAGE_CONTROL);
        bl_write_text(out, "action", "reset");
        bl_write_object_end(out);
        bl_peer_send(instance->game, out);
    }
    instance->is_controlled = false;
}

static void end_watch(bl_watch *watch) {
    bl_instance *instance = watch->instance;
    LIST_REMOVE(watch, editor_link);
    LIST_REMOVE(watch, instance_link);
    instance->game->watch_count--;
    if (instance->history_watch == watch)
        instance->history_watch = NULL;
    const bl_buffer *message = describe(watch, BL_MESSAGE_DEBUGGER_DETACHED, false);
    bl_room_tell_editors(instance->game->room, message);
    if (LIST_EMPTY(&instance->watches))
        bl_peer_send(instance->game, message);
    else
        tell_game_of_watchers(instance, LIST_FIRST(&instance->watches), false);
    undo_orphaned_controls(watch);
    free(watch);
}

void bl_instance_end_watches(bl_instance *instance) {
    bl_instance_forget_claims(instance);
    instance->is_controlled = false;
    for (bl_watch *watch = LIST_FIRST(&instance->watches), *next; watch; watch = next) {
        next = LIST_NEXT(watch, instance_link);
        end_watch(watch);
    }
}

void bl_editor_end_watches(bl_peer *editor, const bl_peer *game) {
    for (bl_watch *watch = LIST_FIRST(&editor->watches), *next; watch; watch = next) {
        next = LIST_NEXT(watch, editor_link);
        if (!game || watch->instance->game == game)
            end_watch(watch);
    }
}

bool bl_editor_watches(const bl_peer *editor, const bl_peer *game) {
    const bl_watch *watch;
    LIST_FOREACH (watch, &editor->watches, editor_link)
        if (watch->instance->game == game)
            return true;
    return false;
}

static bl_instance *find_named(bl_peer *editor, const bl_message *message) {
    const bl_peer *game = bl_game_find(editor, message->game);
    return game ? bl_instance_find(editor, game, message->instance) : NULL;
}

bl_watch *bl_watch_find(const bl_peer *editor, const bl_instance *instance) {
    bl_watch *watch;
    LIST_FOREACH (watch, &instance->watches, instance_link)
        if (watch->editor == editor)
            return watch;
    return NULL;
}

/** One at a time, since each costs the game a replay. */
static void ask_for_history(bl_watch *watch) {
    watch->wants_history_again = watch->awaits_history;
    if (!watch->awaits_history)
        bl_peer_send(watch->instance->game, describe(watch, BL_MESSAGE_HISTORY_WANTED, watch->wants_pose));
    watch->awaits_history = true;
}

void bl_editor_attach(bl_peer *editor, const bl_message *message) {
    bl_instance *instance = find_named(editor, message);
    if (!instance)
        return;
    bool is_first = LIST_EMPTY(&instance->watches);
    bl_watch *watch = bl_watch_find(editor, instance);
    if (!watch && (watch = malloc(sizeof *watch)) != NULL) {
        *watch = (bl_watch){editor, instance};
        LIST_INSERT_HEAD(&editor->watches, watch, editor_link);
        LIST_INSERT_HEAD(&instance->watches, watch, instance_link);
        instance->game->watch_count++;
    }
    if (!watch) {
        bl_peer_close_for_memory(editor);
        return;
    }
    watch->wants_pose = message->pose;
    tell_game_of_watchers(instance, watch, is_first);
    bl_room_tell_editors(editor->room, describe(watch, BL_MESSAGE_DEBUGGER_ATTACHED, false));
    if (message->history && instance->game->features & BL_FEATURE_HISTORY)
        ask_for_history(watch);
}

void bl_editor_detach(bl_peer *editor, const bl_message *message) {
    const bl_instance *instance = find_named(editor, message);
    bl_watch *watch = instance ? bl_watch_find(editor, instance) : NULL;
    if (watch)
        end_watch(watch);
    else if (instance)
        bl_peer_send_error(editor, "not-attached", "This editor is not attached to \"%.200s\".", message->instance);
}

/** Takes `history` and `history.end`. The editor may have gone since it asked. */
void bl_game_report_history(bl_peer *game, const bl_message *message) {
    bl_instance *instance = bl_instance_find(game, game, message->instance);
    if (!instance)
        return;
    bl_watch *watch;
    LIST_FOREACH (watch, &instance->watches, instance_link)
        if (watch->awaits_history && strcmp(watch->editor->id, message->editor) == 0)
            break;
    bool is_end = message->type == BL_MESSAGE_HISTORY_END;
    instance->history_watch = is_end ? NULL : watch;
    if (!watch || (!is_end && watch->history_has_begun))
        return;
    watch->history_has_begun = !is_end;
    bl_peer_send(watch->editor, bl_game_pass_on(game, message));
    if (is_end) {
        watch->awaits_history = false;
        if (watch->wants_history_again)
            ask_for_history(watch);
    }
}
