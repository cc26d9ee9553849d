/* Merges that store nothing, and differences in words. */
#include "data/merge/diff.h"
#include "project/versions.h"
#include "routes/content/branches.h"
#include "routes/content/content.h"
#include "routes/content/writes.h"
#include "json/encoding.h"
#include "json/writer.h"

#include <string.h>

typedef struct merge_form {
    const bl_json_value *source;
    const char *path;
    int base_revision;
    const char *text;
} merge_form;

static const bl_field merge_fields[] = {
    {"path", BL_TEXT, BL_AT(merge_form, path), .rules = BL_REQUIRED},
    {"baseRevision", BL_INTEGER, BL_AT(merge_form, base_revision), .rules = BL_REQUIRED | BL_NOT_NEGATIVE},
    {"text", BL_TEXT, BL_AT(merge_form, text)},
};
static const bl_shape merge_shape = {"merge", BL_FIELDS(merge_form, merge_fields)};

static void write_merged_text(bl_request *request, bl_buffer *out, const bl_change *change) {
    bl_buffer bytes = {0}, converted = {0};
    bool is_text = !change->deletes && change->content.size <= request->server->limits.document;
    out->failed |= is_text && !bl_db_read_content(bl_request_db(request), &change->content, &bytes);
    bool is_converted = bl_encoding_convert(bl_buffer_text(&bytes), bytes.size, &converted) != NULL;
    out->failed |= converted.failed;
    bl_write_text(out, "text", is_text ? bl_buffer_text(is_converted ? &converted : &bytes) : NULL);
    bl_buffer_free(&bytes);
    bl_buffer_free(&converted);
}

void bl_post_merge(bl_request *request) {
    bl_reader reader;
    merge_form form;
    bl_commit_request commit = {&request->arena, request->project.id};
    if (!bl_body_read(request, &reader, &merge_shape, &form))
        return;
    if (!form.text)
        bl_fault(&reader, "missing", form.source, "A merge needs \"text\".");
    if (!bl_body_is_valid(request, &reader) || !form.text || !bl_request_check_path(request, form.path))
        return;
    bl_change change = {form.path, .content = bl_content_of(form.text, strlen(form.text)),
                        .if_revision = form.base_revision};
    commit.changes = &change;
    commit.change_count = 1;
    if (!bl_request_read_choices(request, &commit)) {
        bl_reply_refused_commit(request, &commit, BL_COMMIT_BAD_REQUEST);
        return;
    }
    if (!bl_changes_merge(&request->server->committer, bl_request_db(request), &commit)) {
        bl_reply_refused_commit(request, &commit, BL_COMMIT_STALE);
        return;
    }
    bl_buffer *out = bl_reply_json(request, 200);
    bl_write_object(out, NULL);
    bl_write_integer(out, "revision", change.before.revision);
    if (change.before.revision)
        bl_write_text(out, "etag", bl_etag(request, &change.before));
    write_merged_text(request, out, &change);
    bl_write_array(out, "conflicts");
    bl_conflicts_write(out, commit.conflicts, commit.conflict_count);
    bl_write_array_end(out);
    bl_write_object_end(out);
}

static void write_file_diff(bl_request *request, bl_buffer *out, const bl_file_pair *pair) {
    bl_arena scratch = {0};
    bl_db *db = bl_request_db(request);
    const bl_limits *limits = &request->server->limits;
    const char *kind = pair->newer.revision ? pair->newer.kind : pair->older.kind;
    bl_diff diff;
    out->failed |= !bl_diff_versions(&scratch, bl_version_load(db, &scratch, limits, pair->path, &pair->older.content),
                                     bl_version_load(db, &scratch, limits, pair->path, &pair->newer.content),
                                     &(bl_merge_options){pair->path, bl_kind_named(kind), *limits}, &diff);
    bl_write_object(out, NULL);
    bl_write_text(out, "path", pair->path);
    bl_write_text(out, "kind", kind);
    bl_write_text(out, "op", !pair->older.revision ? "add" : pair->newer.revision ? "change" : "remove");
    bl_write_integer(out, "fromRevision", pair->older.revision);
    bl_write_integer(out, "toRevision", pair->newer.revision);
    if (!out->failed)
        bl_diff_write(out, &diff);
    bl_write_object_end(out);
    bl_arena_free(&scratch);
}

void bl_page_add_diffs(bl_page *page, bl_file_pairs pairs) {
    for (int i = 0; i < pairs.count && !page->next; i++) {
        if (page->out->size > page->request->server->limits.document)
            page->room = 0;
        if (strcmp(pairs.items[i].path, page->from) >= 0 && bl_page_admit(page, pairs.items[i].path))
            write_file_diff(page->request, page->out, &pairs.items[i]);
    }
}

void bl_get_diff(bl_request *request) {
    const char *path = bl_request_query(request, "path"), *from = bl_request_query(request, "from");
    bl_project_state older, newer;
    bl_page page;
    if ((path && !bl_request_check_path(request, path)) ||
        !bl_request_find_state(request, bl_request_query(request, "to"), &newer))
        return;
    if (!from)
        from = bl_arena_print(&request->arena, "%lld", (long long)(newer.seq ? newer.seq - 1 : 0));
    if (!bl_request_find_state(request, from, &older) || !bl_page_start(request, &page, false))
        return;
    bl_page_add_diffs(&page, bl_states_compare(bl_request_db(request), &request->arena, older, newer, path));
    bl_page_end(&page);
    bl_write_object_end(page.out);
}
