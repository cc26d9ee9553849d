/* Renaming a file, a folder or a name inside a document, with every reference to it, in one commit. */
#include "base/path.h"
#include "data/documents/rename.h"
#include "data/files/conversions.h"
#include "import/side_file.h"
#include "kinds/data/rows.h"
#include "kinds/kinds.h"
#include "project/problem_index.h"
#include "routes/content/content.h"
#include "routes/content/references.h"
#include "routes/content/writes.h"
#include "json/patch.h"

#include <string.h>

/* When a file changes under it, a renaming is worked out again. */
enum { MOST_ATTEMPTS = 8 };

typedef struct rename_form {
    const bl_json_value *source;
    const char *path, *pointer, *to, *message;
} rename_form;

static const bl_field rename_fields[] = {
    {"path", BL_TEXT, BL_AT(rename_form, path), .rules = BL_REQUIRED},
    {"pointer", BL_TEXT, BL_AT(rename_form, pointer)},
    {"to", BL_TEXT, BL_AT(rename_form, to), .rules = BL_REQUIRED},
    {"message", BL_TEXT, BL_AT(rename_form, message)},
};
static const bl_shape rename_shape = {"renaming", BL_FIELDS(rename_form, rename_fields)};

typedef struct plan {
    bl_request *request;
    const rename_form *form;
    bl_view before, after;
    bl_files files_after;
    bl_renaming renaming;
    bl_table affected; /**< Paths, as they are before. */
    bl_commit_request commit;
} plan;

static void add_change(plan *p, bl_change change) {
    bl_change *changes = bl_arena_grow(&p->request->arena, p->commit.changes, p->commit.change_count, sizeof *changes);
    if (changes) {
        changes[p->commit.change_count++] = change;
        p->commit.changes = changes;
    }
}

static bool find(plan *p, const char *path, bl_stored_file *file) {
    return bl_db_find_file(p->before.db, p->before.at, path, &p->request->arena, file);
}

static void add_move(plan *p, const bl_stored_file *file, const char *to) {
    bl_arena *arena = &p->request->arena;
    const char *from = bl_arena_print(arena, "%s", file->path);
    bl_table_put(&p->renaming.moves, from, to);
    bl_view_change(&p->after, from, NULL, NULL);
    bl_view_change(&p->after, to, &file->content, file->name ? bl_arena_print(arena, "%s", file->name) : NULL);
}

static bool move_with_folder(void *context, const bl_stored_file *file) {
    plan *p = context;
    add_move(p, file, bl_arena_print(&p->request->arena, "%s%s", p->form->to, file->path + strlen(p->form->path)));
    return true;
}

static bool plan_moves(plan *p) {
    bl_request *request = p->request;
    const rename_form *form = p->form;
    bl_stored_file file, side;
    if (!bl_request_check_path(request, form->to))
        return false;
    if (find(p, form->path, &file)) {
        add_move(p, &file, form->to);
        bl_files files = bl_view_files(&p->before);
        if ((file.kind ? bl_path_may_have_side_file(form->path) : bl_model_owns_side_file(&files, form->path)) &&
            find(p, bl_side_path(&request->arena, form->path), &side) &&
            !bl_text_equal(side.path, bl_side_path(&request->arena, form->to)))
            add_move(p, &side, bl_side_path(&request->arena, form->to));
        if (bl_path_is_converted(form->path) && bl_path_is_converted(form->to) &&
            find(p, bl_gltf_path(&request->arena, form->path), &side))
            add_move(p, &side, bl_gltf_path(&request->arena, form->to));
    } else {
        bl_file_filter filter = {.prefix = bl_arena_print(&request->arena, "%s/", form->path)};
        bl_db_list_files(p->before.db, p->before.at, &filter, move_with_folder, p);
    }
    if (!p->renaming.moves.count)
        return bl_reply_problem(request, 404, "unknown-file", "There is no file or folder \"%s\".", form->path);
    const char *to;
    for (size_t cursor = 0; (to = bl_table_next(&p->renaming.moves, &cursor)) != NULL;)
        if (find(p, to, &file))
            return bl_reply_problem(request, 409, "exists", "\"%s\" is there already. Choose another name.", to);
    return true;
}

static bool refuse_same_name(void *context, const bl_stored_file *file) {
    plan *p = context;
    return strcmp(file->path, p->form->path) == 0 || strcmp(file->name, p->form->to) != 0 ||
           bl_reply_problem(p->request, 409, "exists", "\"%s\" has that name already. Choose another.", file->path);
}

/** References would come to mean the other item of the list that has that name. */
static void refuse_sibling(plan *p, const bl_json_value *name) {
    const bl_json_value *item = name->parent, *list = item ? item->parent : NULL;
    if (!bl_json_is(list, BL_JSON_ARRAY) || !name->key)
        return;
    BL_JSON_EACH (other, list) {
        const char *names[] = {bl_json_text(other, "id"), bl_json_text(other, "name")};
        for (int i = 0; i < BL_COUNT(names) && other != item && !p->request->reply.status; i++)
            if (names[i] && bl_text_equal_ignoring_case(names[i], p->form->to))
                bl_reply_problem(p->request, 409, "exists", "%s has that name already. Choose another.",
                                 bl_json_pointer(&p->request->arena, other));
    }
}

static void refuse_same_row(plan *p, const bl_json_value *name) {
    bool is_keyed = name->type == BL_JSON_OBJECT || !name->key;
    const bl_json_value *row = is_keyed ? name : name->parent;
    BL_JSON_EACH (other, row->parent && (is_keyed || !row->key) ? row->parent : NULL)
        if (other != row && !p->request->reply.status &&
            bl_text_equal(bl_row_key(&p->request->arena, other, name->key), p->form->to))
            bl_reply_problem(p->request, 409, "exists", "%s has that key already. Choose another.",
                             bl_json_pointer(&p->request->arena, other));
}

static bool plan_name(plan *p) {
    bl_request *request = p->request;
    const rename_form *form = p->form;
    bl_examined file = bl_view_examine(&p->before, form->path);
    const bl_kind *kind = file.document && file.json == &file.document->json ? file.document->kind : NULL;
    const bl_json_value *name = kind ? bl_json_at(&request->arena, file.json->root, form->pointer) : NULL;
    /* In a game's own data, a row's key may be a number, or the key of the row's member. */
    bool is_data = kind == &bl_data_kind;
    p->renaming.is_key = is_data && bl_json_is(name, BL_JSON_OBJECT) && name->key;
    if (!name ||
        !(p->renaming.is_key || bl_json_is(name, is_data ? BL_JSON_STRING | BL_JSON_NUMBER : BL_JSON_STRING))) {
        bl_reply_problem(request, 404, "unknown-name", "No document at \"%s\" has text at \"%.200s\".", form->path,
                         form->pointer);
    } else {
        bool is_own = kind->names_itself && name->text == bl_document_name(file.document);
        p->renaming.path = form->path;
        p->renaming.pointer = form->pointer;
        p->renaming.old_name =
            bl_arena_print(&request->arena, "%s", p->renaming.is_key ? name->key : bl_key_text(&request->arena, name));
        p->renaming.new_name = form->to;
        p->renaming.form = is_own ? BL_BY_NAME : BL_BY_PART;
        if (is_own)
            bl_db_list_named(p->before.db, p->before.at, kind->name, form->to, refuse_same_name, p);
        else if (is_data)
            refuse_same_row(p, name);
        else
            refuse_sibling(p, name);
    }
    bl_document_destroy(file.document);
    return !request->reply.status;
}

static void add_dependents(plan *p, const bl_problem_index *index, const char *path) {
    bl_arena *arena = &p->request->arena;
    bl_indexed_files found = bl_problem_index_dependents(index, path, arena);
    for (int i = 0; i < found.count; i++) {
        const char *copy = bl_arena_print(arena, "%s", found.items[i]->path);
        bl_table_claim(&p->affected, copy, copy);
    }
}

/** Files that looked up the new name count too, since the moved file must not replace what they find now. */
static bool find_affected(plan *p) {
    bl_problem_index *index = bl_request_problem_index(p->request, p->before.at);
    if (!index)
        return false;
    const bl_table *moves = &p->renaming.moves;
    for (const bl_table_entry *move = moves->entries; move && move < moves->entries + moves->capacity; move++) {
        if (!move->key)
            continue;
        bl_table_claim(&p->affected, move->key, move->key);
        add_dependents(p, index, move->key);
        add_dependents(p, index, move->value);
    }
    if (p->renaming.path)
        add_dependents(p, index, p->renaming.path);
    bl_problem_index_close(index);
    return true;
}

/** Puts the rewritten text in `content`, and returns true, when the file needs any. */
static bool rewrite(plan *p, const char *path, bl_content *content) {
    bl_arena *arena = &p->request->arena;
    bl_examined file = bl_path_is_examined(path) ? bl_view_check(&p->before, path) : (bl_examined){0};
    bl_buffer text = {0};
    if (file.document && !bl_rewrite_references(&p->renaming, path, file, &text))
        bl_commit_note_user(&p->commit, path);
    bool is_needed = text.size > 0;
    if (is_needed)
        *content = bl_content_of(bl_arena_copy(arena, text.bytes, text.size), text.size);
    arena->failed |= text.failed;
    bl_buffer_free(&text);
    bl_document_destroy(file.document);
    return is_needed;
}

static bool keeps_its_settings(plan *p, const char *from, const char *to) {
    bl_files files = bl_view_files(&p->before);
    bool keeps = bl_settings_follow_move(bl_settings_open(&files), from, to);
    bl_files_let_go(&files);
    return keeps;
}

static void plan_changes(plan *p, const char *path) {
    const char *to = bl_table_get(&p->renaming.moves, path);
    bl_stored_file file;
    if (!find(p, path, &file))
        return;
    bl_content content = {file.content.digest};
    if (rewrite(p, path, &content) && !to)
        add_change(p, (bl_change){path, .content = content, .if_revision = file.revision});
    if (!to)
        return;
    if (!keeps_its_settings(p, path, to))
        bl_commit_note_user(&p->commit, BL_SETTINGS_PATH);
    /* Under a new name nothing would stand in for it, and games would get it as it is. */
    if (file.is_invalid && !bl_kind_of_path(to))
        bl_reply_problem(p->request, 409, "invalid-document", "\"%s\" is flagged. Mend or delete it first.", path);
    add_change(p, (bl_change){path, .deletes = true, .if_revision = file.revision});
    add_change(p,
               (bl_change){to, .content = content, .if_revision = BL_NO_FILE, .allows_secret = true, .is_moved = true});
}

static const char *usual_message(const plan *p) {
    const rename_form *form = p->form;
    return form->pointer ? bl_arena_print(&p->request->arena, "Rename %.200s to %.200s in %s", p->renaming.old_name,
                                          form->to, form->path)
                         : bl_arena_print(&p->request->arena, "Rename %s to %s", form->path, form->to);
}

/** Returns true when it should be tried again. */
static bool try_rename(bl_request *request, const rename_form *form) {
    bl_arena *arena = &request->arena;
    bl_project_state head = {request->project.id, .is_head = true};
    plan p = {request, form, .renaming = {{arena}, &p.files_after}, .affected = {arena},
              .commit = {arena, .is_forced = true}};
    bl_view_start(&p.before, &request->server->projects, bl_request_db(request), head, arena);
    bl_view_start(&p.after, &request->server->projects, p.before.db, head, arena);
    p.files_after = bl_view_files(&p.after);
    if (!(form->pointer ? plan_name(&p) : plan_moves(&p)) || !find_affected(&p))
        return false;
    const char *path;
    for (size_t cursor = 0; (path = bl_table_next(&p.affected, &cursor)) != NULL;)
        plan_changes(&p, path);
    if (request->reply.status || arena->failed)
        return false;
    p.commit.message = form->message ? form->message : usual_message(&p);
    bool is_refused = p.commit.user_count && !bl_request_asks_for(request, "force");
    if (is_refused)
        p.commit.reason = bl_arena_print(arena,
                                         "\"%s\" finds this file by its name alone, so nothing there can be rewritten. "
                                         "Send ?force=true to go ahead.",
                                         p.commit.users[0]);
    bl_commit_outcome outcome = is_refused ? BL_COMMIT_IN_USE : bl_request_commit(request, &p.commit);
    if (outcome == BL_COMMITTED)
        bl_reply_committed(request, &p.commit);
    else
        bl_reply_refused_commit(request, &p.commit, outcome);
    return outcome == BL_COMMIT_STALE;
}

void bl_post_rename(bl_request *request) {
    bl_reader reader;
    rename_form form;
    if (!bl_body_read(request, &reader, &rename_shape, &form) || !bl_request_check_path(request, form.path))
        return;
    for (int tries = 1; try_rename(request, &form) && tries < MOST_ATTEMPTS; tries++)
        request->reply.status = 0;
}
