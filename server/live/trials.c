/* Unsaved edits that one game is trying. */
#include "base/path.h"
#include "live/games.h"
#include "json/writer.h"

#include <string.h>

void bl_trial_free(bl_trial *trial) {
    bl_arena arena = trial ? trial->arena : (bl_arena){0};
    bl_arena_free(&arena);
}

bool bl_editor_check_files(bl_peer *editor, const bl_message *message) {
    bl_table seen = {0};
    const char *fault = NULL;
    for (int i = 0; i < message->file_count && !fault; i++) {
        const char *path = message->files[i].path;
        fault = bl_table_get(&seen, path) ? "is listed twice." : bl_path_fault(path);
        if (fault)
            bl_peer_send_error(editor, "bad-message", "The path \"%.400s\" %s", path, fault);
        bl_table_put(&seen, path, path);
    }
    bl_table_free(&seen);
    return !fault;
}

static bl_trial *create_trial(bl_peer *editor, const bl_peer *game, const bl_message *message) {
    bl_arena first = {0};
    bl_trial *trial = bl_arena_take(&first, 1, sizeof *trial);
    if (!trial)
        return NULL;
    *trial = (bl_trial){first, ++editor->hub->last_request, .file_count = message->file_count};
    bl_arena *arena = &trial->arena;
    trial->name = bl_arena_print(arena, "%s", editor->name);
    trial->editor = editor->deliver ? NULL : bl_arena_print(arena, "%s", editor->id);
    const bl_peer *source = editor->deliver ? game : editor;
    trial->branch = source->branch.id;
    trial->files = bl_arena_take(arena, (size_t)trial->file_count, sizeof *trial->files);
    trial->since = bl_arena_take(arena, (size_t)trial->file_count, sizeof *trial->since);
    bl_table earlier = {.arena = arena};
    for (int i = 0; game->trial && game->trial->branch == trial->branch && i < game->trial->file_count; i++)
        bl_table_put(&earlier, game->trial->files[i].path, &game->trial->since[i]);
    for (int i = 0; i < trial->file_count && !arena->failed; i++) {
        const bl_unsaved_file *file = &message->files[i];
        const int64_t *since = bl_table_get(&earlier, file->path);
        trial->files[i] = (bl_unsaved_file){NULL, bl_arena_print(arena, "%s", file->path),
                                            bl_arena_copy(arena, file->text, strlen(file->text)), file->if_revision};
        trial->since[i] = since ? *since : source->newest;
    }
    if (!arena->failed)
        return trial;
    bl_trial_free(trial);
    return NULL;
}

void bl_editor_try(bl_peer *editor, const bl_message *message) {
    bl_peer *game = bl_game_find_able(editor, message, BL_FEATURE_TRY);
    if (!game || !bl_editor_check_files(editor, message))
        return;
    bl_trial *trial = create_trial(editor, game, message);
    if (trial)
        bl_game_ask(game, editor, message, trial);
    else
        bl_peer_send_error(editor, "limit", "The server is out of memory.");
}

void bl_trial_describe(bl_buffer *out, const bl_trial *trial) {
    bl_write_array(out, "paths");
    for (int i = 0; trial && i < trial->file_count; i++)
        bl_write_text(out, NULL, trial->files[i].path);
    bl_write_array_end(out);
    bl_write_optional_text(out, "name", trial ? trial->name : NULL);
    bl_write_optional_text(out, "editor", trial ? trial->editor : NULL);
}

const bl_buffer *bl_game_describe_trial(bl_peer *game) {
    bl_buffer *out = &game->hub->scratch;
    bl_message_start(out, BL_MESSAGE_TRIAL);
    bl_write_text(out, "game", game->id);
    bl_trial_describe(out, game->trial);
    bl_write_object_end(out);
    return out;
}

static void write_files(bl_buffer *out, const bl_trial *trial, bool for_commit) {
    bl_write_array(out, "files");
    for (int i = 0; trial && i < trial->file_count; i++) {
        bl_write_object(out, NULL);
        bl_write_text(out, "path", trial->files[i].path);
        bl_write_text(out, "text", trial->files[i].text);
        if (for_commit) {
            bl_write_number(out, "ifRevision", trial->files[i].if_revision);
            bl_write_integer(out, "since", trial->since[i]);
        }
        bl_write_object_end(out);
    }
    bl_write_array_end(out);
}

void bl_game_restate_trial(bl_peer *game) {
    bl_buffer out = {0};
    bl_message_start(&out, BL_MESSAGE_TRY);
    bl_write_text(&out, "game", game->id);
    write_files(&out, game->trial, false);
    bl_write_object_end(&out);
    bl_peer_send(game, &out);
    bl_buffer_free(&out);
}

void bl_game_set_trial(bl_peer *game, bl_trial *trial) {
    bl_trial_free(game->trial);
    game->trial = trial && trial->file_count ? trial : NULL;
    if (!game->trial)
        bl_trial_free(trial);
    bl_game_tell_editors(&(bl_report_to_editors){game, BL_MESSAGE_TRIAL, bl_game_describe_trial(game)});
}

static void end_trial(bl_peer *game) {
    bl_game_set_trial(game, NULL);
    if (!bl_game_is_asked(game, BL_MESSAGE_TRY))
        bl_game_restate_trial(game);
}

void bl_editor_end_trials(bl_peer *editor) {
    bl_peer *game;
    TAILQ_FOREACH (game, &editor->room->peers[BL_LIVE_GAME], room_link)
        if (game->trial && bl_text_equal(game->trial->editor, editor->id))
            end_trial(game);
}

void bl_call_read_trial(bl_peer *caller, const void *game_name) {
    const bl_peer *game = bl_game_find(caller, game_name);
    if (!game)
        return;
    bl_buffer out = {0};
    bl_message_start(&out, BL_MESSAGE_REPLY);
    bl_write_integer(&out, "number", game->trial ? (int64_t)game->trial->number : 0);
    bl_write_integer(&out, "branch", game->trial ? game->trial->branch : 0);
    write_files(&out, game->trial, true);
    bl_write_object_end(&out);
    bl_peer_send(caller, &out);
    bl_buffer_free(&out);
}

void bl_call_end_trial(bl_peer *caller, const void *number) {
    bl_peer *game;
    TAILQ_FOREACH (game, &caller->room->peers[BL_LIVE_GAME], room_link)
        if (game->trial && game->trial->number == *(const uint64_t *)number)
            end_trial(game);
    bl_peer_send_text(caller, "{}");
}
