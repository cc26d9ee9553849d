/* History, and commits of several files. */
#include "project/changes.h"
#include "routes/content/content.h"
#include "routes/content/writes.h"
#include "support/clock.h"
#include "json/writer.h"

#include <string.h>

enum { MOST_CHANGES_LISTED = 1000 };

typedef struct history {
    bl_page page;
    const char *path;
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
    bl_write_array_end(out);
    bl_write_integer(out, "changeCount", h->change_count);
    bl_write_object_end(out);
    return !out->failed;
}

void bl_list_commits(bl_request *request) {
    history h = {.path = bl_request_query(request, "path")};
    bl_project_state at;
    int64_t newest;
    if ((h.path && !bl_request_check_path(request, h.path)) || !bl_request_state(request, &at) ||
        !bl_page_start(request, &h.page, false) || !bl_page_from_number(&h.page, at.seq, &newest))
        return;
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
    bl_change change = {form->path, form->op == DELETE, .if_revision = form->if_revision,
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
