/* What an import should send of the files that somebody has picked, by the rules that `push` follows. */
#include "base/path.h"
#include "intake/names.h"
#include "intake/screen.h"
#include "intake/secrets.h"
#include "routes/content/content.h"
#include "routes/content/references.h"
#include "json/writer.h"

#include <string.h>

typedef struct picked_form {
    const bl_json_value *source;
    const char *path, *sha256;
} picked_form;

typedef struct import_form {
    const bl_json_value *source;
    const picked_form *files;
    int count;
} import_form;

static const bl_field picked_fields[] = {
    {"path", BL_TEXT, BL_AT(picked_form, path), .rules = BL_REQUIRED},
    {"sha256", BL_TEXT, BL_AT(picked_form, sha256)},
};
static const bl_shape picked_shape = {"file", BL_FIELDS(picked_form, picked_fields)};
static const bl_field import_fields[] = {
    {"files", BL_LIST, BL_LIST_AT(import_form, files, count), .rules = BL_REQUIRED, .shape = &picked_shape},
};
static const bl_shape import_shape = {"import", BL_FIELDS(import_form, import_fields)};

typedef struct verdict {
    const char *to;
    const char *reason;
    bool is_doubted;
} verdict;

typedef struct import {
    bl_request *request;
    bl_view view;    /**< The project with the picked files in it. One that has not been sent is empty. */
    bl_table sent;   /**< Their content, by the path that was picked. */
    bl_patterns own; /**< Of BL_IGNORE_FILE. */
    bl_screen screen;
} import;

static void add_patterns(import *in, const bl_content *content, bl_patterns *patterns) {
    bl_buffer bytes = {0};
    if (!content)
        return;
    if (content->size > BL_LARGEST_IGNORE_FILE)
        bl_reply_problem(in->request, 413, "limit", "An ignore file may have at most 1 MiB.");
    else if (bl_db_read_content(in->view.db, content, &bytes))
        bl_patterns_add(in->view.arena, patterns, bl_buffer_text(&bytes), bytes.size);
    in->view.arena->failed |= bytes.failed;
    bl_buffer_free(&bytes);
}

/** A .gitignore speaks of the folder that it came with, so only one that was picked counts. */
static void read_gitignore(bl_screen *screen, const char *folder, bl_patterns *patterns) {
    import *in = screen->context;
    add_patterns(in, bl_table_get(&in->sent, bl_arena_print(screen->arena, "%s.gitignore", folder)), patterns);
}

static void read_own_patterns(import *in) {
    bl_stored_file stored;
    const bl_content *content = bl_table_get(&in->sent, BL_IGNORE_FILE);
    if (!content && bl_db_find_file(in->view.db, in->view.at, BL_IGNORE_FILE, in->view.arena, &stored))
        content = &stored.content;
    bl_patterns_add_usual(in->view.arena, &in->own);
    add_patterns(in, content, &in->own);
}

static void note_sent(import *in, const picked_form *file) {
    bl_content *content = file->sha256 ? bl_arena_take(in->view.arena, 1, sizeof *content) : NULL;
    if (content && bl_is_digest(file->sha256))
        memcpy(content->digest.hex, file->sha256, sizeof content->digest.hex);
    if (content && bl_db_find_content(in->view.db, in->view.at.project, content))
        bl_table_put(&in->sent, file->path, content);
    else if (content)
        bl_reply_problem(in->request, 422, "unknown-content", "The content of \"%.200s\" has not been sent.",
                         file->path);
}

static verdict judge(import *in, const char *path) {
    bl_arena *arena = in->view.arena;
    bl_stored_file stored;
    const char *fault = bl_path_fault(path), *to = path;
    if (!fault && !bl_db_find_file(in->view.db, in->view.at, path, arena, &stored)) {
        to = bl_db_spell(in->view.db, in->view.at.project, path, arena);
        fault = bl_db_find_file(in->view.db, in->view.at, to, arena, &stored) ? NULL : bl_new_path_fault(arena, to);
    }
    const char *secret = bl_screen_vouches_for(&in->screen, path) ? NULL : bl_secret_reason(path, NULL, 0);
    if (fault || secret)
        return (verdict){to, fault ? bl_arena_print(arena, "Its path %s.", fault) : secret};
    if (bl_patterns_cover(&in->own, path))
        return (verdict){to, "It is ignored, by " BL_IGNORE_FILE " or as a scratch file."};
    const bl_content *sent = bl_table_get(&in->sent, path);
    if (!bl_table_get(&in->view.changed, to))
        bl_view_change(&in->view, to, sent ? sent : &(bl_content){.bytes = ""}, NULL);
    return (verdict){to, .is_doubted = bl_screen_doubts(&in->screen, path) > 0};
}

/** A document of the project may have been waiting for one of the files. */
static void note_uses(import *in, const verdict *verdicts, int count) {
    bl_problem_index *index = bl_request_problem_index(in->request, in->view.at);
    bl_table users = {in->view.arena};
    for (const verdict *v = verdicts; index && v < verdicts + count; v++) {
        bl_indexed_files found =
            v->is_doubted ? bl_problem_index_dependents(index, v->to, users.arena) : (bl_indexed_files){0};
        for (int i = 0; i <= found.count && !v->reason; i++) {
            const char *path = i < found.count ? bl_arena_print(users.arena, "%s", found.items[i]->path) : v->to;
            bl_table_claim(&users, path, path);
        }
    }
    if (index)
        bl_problem_index_close(index);
    /* What is worked out from a file that only stands in for one must not be remembered. */
    in->view.source.cache = NULL;
    const char *path;
    for (size_t cursor = 0; (path = bl_table_next(&users, &cursor)) != NULL;)
        bl_screen_note_uses(&in->screen, &in->view.source, path, &in->view.limits);
}

static void reply(import *in, const import_form *form, const verdict *verdicts) {
    bl_buffer *out = bl_reply_json(in->request, 200);
    bl_write_object(out, NULL);
    bl_write_array(out, "items");
    for (int i = 0; i < form->count; i++) {
        bool is_unused = verdicts[i].is_doubted && !bl_table_get(&in->screen.used, verdicts[i].to);
        bl_write_object(out, NULL);
        bl_write_text(out, "path", form->files[i].path);
        bl_write_text(out, "to", verdicts[i].to);
        bl_write_optional_text(out, "reason", is_unused ? BL_UNUSED_REASON : verdicts[i].reason);
        if (is_unused)
            bl_write_flag(out, "unused", true);
        if (bl_screen_vouches_for(&in->screen, form->files[i].path))
            bl_write_flag(out, "allowSecret", true);
        bl_write_object_end(out);
    }
    bl_write_array_end(out);
    bl_write_object_end(out);
}

void bl_post_import_plan(bl_request *request) {
    bl_reader reader;
    import_form form;
    if (!bl_body_read(request, &reader, &import_shape, &form))
        return;
    bl_arena *arena = &request->arena;
    verdict *verdicts = bl_arena_take(arena, (size_t)form.count, sizeof *verdicts);
    if (!verdicts || !bl_body_is_valid(request, &reader))
        return;
import in = {request, .sent = {arena }, .screen = { arena, & in.own, read_gitignore, & in, "" } };
    bl_view_start(&in.view, &request->server->projects, bl_request_db(request),
                  (bl_project_state){request->project.id, .is_head = true}, arena);
    for (int i = 0; i < form.count && !request->reply.status; i++)
        note_sent(&in, &form.files[i]);
    read_own_patterns(&in);
    bool has_doubts = false;
    for (int i = 0; i < form.count && !request->reply.status; i++) {
        verdicts[i] = judge(&in, form.files[i].path);
        has_doubts |= verdicts[i].is_doubted;
    }
    if (has_doubts && !request->reply.status)
        note_uses(&in, verdicts, form.count);
    if (!request->reply.status)
        reply(&in, &form, verdicts);
}
