/* History, and commits of several files. */
#include "data/documents/references.h"
#include "project/changes.h"
#include "project/renames.h"
#include "routes/content/content.h"
#include "routes/content/writes.h"
#include "support/clock.h"
#include "json/writer.h"

#include <string.h>

enum { MOST_CHANGES_LISTED = 1000 };

typedef struct history {
    bl_page page;
    const char *path;
    const char *side_path; /**< This and `rename` are set only while a file is followed. */
    bl_rename rename;
    int64_t change_count;
} history;

static bool list_change(void *context, const bl_stored_file *file) {
    history *h = context;
    if (h->change_count++ < MOST_CHANGES_LISTED)
        bl_change_write(h->page.out, file);
    return true;
}

static bool list_commit(void *context, const bl_commit *commit) {
    history *h = context;
    bl_request *request = h->page.request;
    bl_buffer *out = h->page.out;
    if (!bl_page_admit_number(&h->page, commit->seq))
        return false;
    bl_write_object(out, NULL);
    bl_write_integer(out, "seq", commit->seq);
    bl_write_text(out, "commit", bl_db_commit_id(bl_request_db(request), request->project.id, commit->seq).text);
    bl_write_text(out, "author", commit->author);
    bl_write_text(out, "time", bl_time_describe(commit->time).text);
    bl_write_text(out, "message", commit->message);
    bl_write_array(out, "changes");
    h->change_count = 0;
    bl_db_list_changes(bl_request_db(request), request->project.id, commit->seq, h->path, list_change, h);
    if (h->side_path)
        bl_db_list_changes(bl_request_db(request), request->project.id, commit->seq, h->side_path, list_change, h);
    bl_write_array_end(out);
    bl_write_integer(out, "changeCount", h->change_count);
    if (h->rename.from) {
        bl_write_object(out, "renamed");
        bl_write_text(out, "from", h->rename.from);
        bl_write_text(out, "to", h->rename.to);
        bl_write_object_end(out);
    }
    bl_write_object_end(out);
    return !out->failed;
}

/** Only a document has a side file. A model of the same stem doesn't. */
static const char *side_path_of(bl_request *request, const char *path) {
    bl_db *db = bl_request_db(request);
    bl_project_state last = {request->project.id, bl_db_last_revision(db, request->project.id, path)};
    bl_stored_file file;
    bool is_document = bl_db_find_file(db, last, path, &request->arena, &file) && file.kind;
    return is_document && bl_path_may_have_side_file(path) ? bl_side_path(&request->arena, path) : NULL;
}

/** Each page starts at `head`, as only the renames since then say what the file was called at `newest`. */
static void follow_file(history *h, int64_t head, int64_t newest) {
    bl_request *request = h->page.request;
    bl_db *db = bl_request_db(request);
    bl_arena *arena = &request->arena;
    int64_t project = request->project.id;
    h->side_path = side_path_of(request, h->path);
    for (int64_t seq = head; !arena->failed;) {
        bl_commit own = bl_last_commit(db, project, seq, h->path, arena);
        bl_commit side = h->side_path ? bl_last_commit(db, project, seq, h->side_path, arena) : (bl_commit){0};
        const bl_commit *commit = side.seq > own.seq ? &side : &own;
        if (!commit->seq)
            return;
        h->rename = bl_rename_in(db, project, commit, h->path, arena);
        if (commit->seq <= newest && !list_commit(h, commit))
            return;
        if (h->rename.from) {
            h->path = h->rename.from;
            h->side_path = side_path_of(request, h->path);
        }
        seq = commit->seq - 1;
    }
}

void bl_list_commits(bl_request *request) {
    history h = {.path = bl_request_query(request, "path")};
    bl_project_state at;
    int64_t newest;
    if ((h.path && !bl_request_check_path(request, h.path)) || !bl_request_state(request, &at) ||
        !bl_page_start(request, &h.page, false) || !bl_page_from_number(&h.page, at.seq, &newest))
        return;
    if (h.path && bl_request_asks_for(request, "follow"))
        follow_file(&h, at.seq, newest);
    else
        bl_db_list_commits(bl_request_db(request), request->project.id, newest < at.seq ? newest : at.seq, h.path,
                           list_commit, &h);
    bl_page_end(&h.page);
    bl_write_object_end(h.page.out);
}

typedef struct change_form {
    const bl_json_value *source;
    enum { PUT, DELETE } op;
    const char *path;
    const char *text;
    const char *sha256;
    int if_revision;
    bool allows_secret, allows_unreadable;
} change_form;

typedef struct commit_form {
    const bl_json_value *source;
    const char *message;
    const change_form *changes;
    int change_count;
} commit_form;

static const char *const ops[] = {"put", "delete", NULL};
static const bl_field change_fields[] = {
    {"op", BL_CHOICE, BL_AT(change_form, op), .rules = BL_REQUIRED, .choices = ops},
    {"path", BL_TEXT, BL_AT(change_form, path), .rules = BL_REQUIRED},
    {"text", BL_TEXT, BL_AT(change_form, text), .only = 1U << PUT},
    {"sha256", BL_TEXT, BL_AT(change_form, sha256), .only = 1U << PUT},
    {"ifRevision", BL_INTEGER, BL_AT(change_form, if_revision), .rules = BL_NOT_NEGATIVE, .fallback = BL_ANY_REVISION},
    {"allowSecret", BL_FLAG, BL_AT(change_form, allows_secret), .only = 1U << PUT},
    {"allowUnreadable", BL_FLAG, BL_AT(change_form, allows_unreadable), .only = 1U << PUT},
};
static const bl_shape change_shape = {"change", BL_FIELDS(change_form, change_fields), .tagged = true};

static const bl_field commit_fields[] = {
    {"message", BL_TEXT, BL_AT(commit_form, message), .fallback_text = ""},
    {"changes", BL_LIST, BL_LIST_AT(commit_form, changes, change_count), .rules = BL_REQUIRED, .shape = &change_shape},
};
static const bl_shape commit_shape = {"commit", BL_FIELDS(commit_form, commit_fields)};

static bl_change read_change(bl_reader *reader, const change_form *form) {
    bl_change change = {form->path, .deletes = form->op == DELETE, .if_revision = form->if_revision,
                        .allows_secret = form->allows_secret, .allows_unreadable = form->allows_unreadable};
    if (change.deletes)
        return change;
    if (!form->text == !form->sha256)
        bl_fault(reader, "missing", form->source, "A put has either \"text\" or \"sha256\".");
    else if (form->text)
        change.content = bl_content_of(form->text, strlen(form->text));
    else if (bl_is_digest(form->sha256))
        memcpy(change.content.digest.hex, form->sha256, sizeof change.content.digest.hex);
    else
        bl_fault(reader, "wrong-type", bl_field_place(form->source, "sha256"),
                 "\"sha256\" is 64 lower-case hexadecimal digits.");
    return change;
}

void bl_post_commit(bl_request *request) {
    bl_reader reader;
    commit_form form;
    if (!bl_body_read(request, &reader, &commit_shape, &form))
        return;
    bl_commit_request commit = {.message = form.message, .change_count = form.change_count};
    commit.changes = bl_reader_take(&reader, form.change_count, sizeof *commit.changes);
    for (int i = 0; commit.changes && i < form.change_count; i++)
        commit.changes[i] = read_change(&reader, &form.changes[i]);
    if (bl_body_is_valid(request, &reader))
        bl_request_commit_and_reply(request, &commit);
}
