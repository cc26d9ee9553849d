#include "commits/commit.h"

#include "base/limits.h"
#include "base/path.h"
#include "base/table.h"
#include "commits/content.h"
#include "commits/kinds.h"
#include "commits/paths.h"
#include "data/documents/document.h"
#include "intake/names.h"
#include "project/breakage.h"
#include "project/changes.h"
#include "project/view.h"
#include "store/branches.h"
#include "store/protection.h"
#include "json/writer.h"

#include <stdlib.h>
#include <string.h>

/* The kind of a path can change between the check and the write. That is rare enough to just check again. */
enum { MOST_ATTEMPTS = 8, MOST_DIAGNOSTIC_BYTES = 32 << 20 };

typedef struct attempt {
    bl_committer *committer;
    bl_commit_request *request;
    bl_buffer diagnostics;
    bl_commit_outcome outcome;
    bool must_check_again;
    bl_project branch;
    bl_view view; /**< The project as the commit would leave it. */
} attempt;

BL_PRINTF(3, 4) static bool refuse(attempt *a, bl_commit_outcome outcome, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    a->request->reason = bl_arena_print_list(a->request->arena, format, arguments);
    va_end(arguments);
    a->outcome = outcome;
    return false;
}

static bool fail(attempt *a) {
    if (!a->request->fault.happened)
        a->request->fault = (bl_store_fault){.happened = true, .message = "out of memory"};
    a->outcome = BL_COMMIT_FAILED;
    return false;
}

static bool check_paths(attempt *a) {
    bl_table seen = {.arena = a->request->arena};
    for (int i = 0; i < a->request->change_count; i++) {
        const char *path = a->request->changes[i].path, *fault = bl_path_fault(path);
        if (fault)
            return refuse(a, BL_COMMIT_BAD_PATH, "The path \"%.200s\" %s.", path, fault);
        if (bl_table_claim(&seen, path, path))
            return refuse(a, BL_COMMIT_BAD_PATH, "The path \"%s\" is changed twice. List it once.", path);
    }
    return true;
}

/** Looks up what the path holds now, and checks that the change was meant for that. */
static bool check_current(attempt *a, bl_db *db, bl_change *change) {
    bl_project_state head = {a->request->project, .is_head = true};
    bool exists = bl_db_find_file(db, head, change->path, a->request->arena, &change->before);
    long long revision = change->before.revision;
    if (change->deletes && !exists && !change->may_be_gone)
        return refuse(a, BL_COMMIT_NO_FILE, "There is no file \"%s\" to delete.", change->path);
    if (change->if_revision != BL_ANY_REVISION && change->if_revision != revision)
        return exists ? refuse(a, BL_COMMIT_STALE, "\"%s\" has changed, and is now at revision %lld. Read it again.",
                               change->path, revision)
                      : refuse(a, BL_COMMIT_STALE, "\"%s\" is not there any more.", change->path);
    if (change->kind && change->before.kind && strcmp(change->before.kind, change->kind->name) != 0)
        return refuse(a, BL_COMMIT_CLASH, "\"%s\" is of the kind %s. Choose another name.", change->path,
                      change->before.kind);
    return true;
}

static void add_diagnostics(attempt *a, const bl_json *json, const char *path) {
    /* Errors go beyond the cap, since a client needs to know every file that was refused. */
    if (json->error_count && a->diagnostics.size >= MOST_DIAGNOSTIC_BYTES) {
        bl_json first = *json;
        first.diagnostics = (bl_diagnostic *)bl_diagnostics_first(json, BL_ERROR);
        first.diagnostic_count = 1;
        bl_diagnostics_write(&a->diagnostics, &first, path);
    } else if (a->diagnostics.size < MOST_DIAGNOSTIC_BYTES) {
        bl_diagnostics_write(&a->diagnostics, json, path);
    }
}

static void take_diagnostics(attempt *a, const bl_json *json, bl_change *change) {
    const char *path = change->path;
    add_diagnostics(a, json, path);
    const bl_diagnostic *error = bl_diagnostics_first(json, BL_ERROR);
    change->after.is_invalid |= error && change->may_be_invalid;
    if (error && !change->may_be_invalid && a->outcome == BL_COMMITTED)
        refuse(a, BL_COMMIT_INVALID, "Nothing was stored. %s:%d:%d: %s", path, error->line, error->column,
               error->message);
}

static void describe(attempt *a, bl_change *change, const bl_document *document) {
    bl_arena *arena = a->request->arena;
    bl_stored_file *file = &change->after;
    take_diagnostics(a, &document->json, change);
    if (!document->kind)
        return;
    file->kind = document->kind->name;
    file->name = bl_arena_print(arena, "%s", bl_document_name(document));
    file->stem = bl_path_stem(arena, change->path);
    file->summary = bl_arena_print(arena, "%s", bl_document_summary(document));
    file->is_converted = !file->is_invalid && (bl_document_is_converted(document) || document->json.is_relaxed);
}

void bl_note_conversion(bl_json *note, const bl_document *document) {
    if (document->encoding)
        bl_report(note, BL_INFO, "converted", NULL, "This was in %s, and is now stored converted to UTF-8.",
                  document->encoding);
    if (document->is_legacy)
        bl_report(note, BL_INFO, "converted", NULL,
                  "This was in the legacy form, and is now stored converted to today's.");
    bl_diagnostics_finish(note);
}

/** Replaces the content with its conversion to the current format, and reads that. Destroys `document`. */
static bl_document *convert(attempt *a, bl_change *change, bl_document *document, const bl_document_options *options) {
    bl_arena *arena = a->request->arena;
    const char *text = bl_arena_copy(arena, document->current_text, document->current_size);
    change->after.content = bl_content_of(text, text ? document->current_size : 0);
    bl_json note = {.arena = arena};
    bl_note_conversion(&note, document);
    add_diagnostics(a, &note, change->path);
    bl_document_destroy(document);
    return text ? bl_document_read_among(text, change->after.content.size, options, &a->view.source) : NULL;
}

/** What is stored already still opens. A new text whose letters could only be assumed is not taken. */
static void refuse_doubt(const attempt *a, const bl_change *change, bl_document *document) {
    bool was_stored = change->is_moved || change->is_rejudged || a->request->is_restore ||
                      strcmp(change->content.digest.hex, change->before.content.digest.hex) == 0;
    if (!document->kind || !bl_document_is_in_doubt(document) || change->allows_unreadable || was_stored)
        return;
    for (int i = 0; i < document->json.diagnostic_count; i++) {
        bl_diagnostic *diagnostic = &document->json.diagnostics[i];
        if (diagnostic->severity == BL_WARNING && strcmp(diagnostic->code, "encoding") == 0) {
            diagnostic->severity = BL_ERROR;
            document->json.error_count++;
        }
    }
}

static bool check_document(attempt *a, bl_db *db, bl_change *change) {
    bl_ruling ruling = bl_view_ruling(&a->view, change->path);
    bl_document_options options = {change->path, bl_change_kind(change, ruling), a->committer->projects->limits};
    if (ruling.is_given && ruling.kind != options.kind)
        return refuse(a, BL_COMMIT_CLASH, "backlot.json gives \"%s\" the kind %s. Choose another path.", change->path,
                      ruling.kind ? ruling.kind->name : "none");
    if (change->content.size > options.limits.document)
        return !options.kind ||
               refuse(a, BL_COMMIT_TOO_LARGE, "\"%s\" is larger than the document limit of %s (max-document).",
                      change->path, bl_size_describe(options.limits.document).text);
    bl_buffer bytes = {0};
    a->view.source.only_checked = change->path;
    bl_document *document = bl_db_read_content(db, &change->content, &bytes)
                                ? bl_document_read_among(bytes.bytes, bytes.size, &options, &a->view.source)
                                : NULL;
    a->view.source.only_checked = NULL;
    if (document && bl_change_declares_other_kind(change, ruling, document)) {
        bl_document_destroy(document);
        options.kind = NULL;
        document = bl_document_read_among(bytes.bytes, bytes.size, &options, &a->view.source);
    }
    bl_buffer_free(&bytes);
    if (document)
        refuse_doubt(a, change, document);
    if (document && change->kind && bl_document_is_valid(document) && bl_document_is_converted(document))
        document = convert(a, change, document, &options);
    if (!document)
        return fail(a);
    describe(a, change, document);
    bl_json breakage = {a->request->arena};
    bl_view_report_breakage(a->committer->projects, &a->view, document, &breakage);
    add_diagnostics(a, &breakage, change->path);
    bl_document_destroy(document);
    return true;
}

/** A side file is checked by its owner's kind. Returns false when it has no owner yet, and so is only JSON. */
static bool check_side_file(attempt *a, bl_change *change) {
    bl_files files = bl_view_files(&a->view);
    const bl_listing *found = bl_path_is_side_file(change->path) ? bl_files_owner(&files, change->path) : NULL;
    bl_document *owner = found ? bl_view_examine(&a->view, found->path).document : NULL;
    bool is_owned = owner && owner->side_path;
    if (is_owned)
        take_diagnostics(a, &owner->side, change);
    bl_document_destroy(owner);
    return is_owned;
}

static bool admit_change(attempt *a, bl_db *db, bl_change *change) {
    bl_content *content = &change->content;
    if (!check_current(a, db, change))
        return false;
    if (change->deletes) {
        bl_view_change(&a->view, change->path, NULL, NULL);
        return true;
    }
    const char *fault =
        change->before.revision || a->request->is_restore ? NULL : bl_new_path_fault(a->request->arena, change->path);
    if (fault)
        return refuse(a, BL_COMMIT_BAD_PATH, "The path \"%.200s\" %s.", change->path, fault);
    if (!content->digest.hex[0])
        return fail(a);
    if (!content->bytes && !content->file && !bl_db_find_content(db, a->request->project, content))
        return refuse(a, BL_COMMIT_NO_CONTENT, "The content of \"%s\" has not been sent. PUT it to blobs/%s first.",
                      change->path, content->digest.hex);
    if (content->size > a->committer->projects->limits.file)
        return refuse(a, BL_COMMIT_TOO_LARGE, "\"%s\" is larger than the file limit of %s (max-file).", change->path,
                      bl_size_describe(a->committer->projects->limits.file).text);
    change->after = (bl_stored_file){.path = change->path, .content = *content};
    /* Other files of the commit may refer to it by its own name. */
    bl_view_change(&a->view, change->path, content,
                   a->request->change_count > 1 ? bl_view_name_of(&a->view, change->path, content) : NULL);
    return true;
}

static bool check_change(attempt *a, bl_db *db, bl_change *change) {
    if (change->deletes || check_side_file(a, change))
        return true;
    if (bl_path_may_be_document(change->path) && !check_document(a, db, change))
        return false;
    bl_json report = {a->request->arena};
    if (!change->after.kind)
        bl_change_check_content(a->committer->projects, &a->view, change, &report);
    take_diagnostics(a, &report, change);
    /* A flagged revision comes back flagged, also where it replaces nothing. */
    change->after.is_invalid |=
        a->request->is_restore && !change->allows_unreadable && !change->was_merged && !change->after.kind;
    return true;
}

/** An invalid document doesn't stop the check, so that one pass reports the faults of every file. */
static bool check(attempt *a) {
    bl_commit_request *request = a->request;
    bl_write_array(&a->diagnostics, NULL);
    bl_db *db = request->read ? request->read : bl_store_begin_read(a->committer->store);
    request->read = NULL;
    bl_view_start(&a->view, a->committer->projects, db, (bl_project_state){request->project, .is_head = true},
                  request->arena);
    bool is_going = check_paths(a);
    for (int i = 0; i < request->change_count && is_going; i++)
        is_going = admit_change(a, db, &request->changes[i]);
    int admitted = request->change_count;
    if (is_going)
        bl_commit_add_rejudged(a->committer->projects, &a->view, request);
    for (int i = admitted; i < request->change_count && is_going; i++)
        is_going = admit_change(a, db, &request->changes[i]);
    for (int i = 0; i < request->change_count && is_going; i++)
        is_going = check_change(a, db, &request->changes[i]);
    bl_write_array_end(&a->diagnostics);
    request->diagnostics = bl_arena_copy(request->arena, a->diagnostics.bytes, a->diagnostics.size);
    if (!bl_store_end_read(db, &request->fault) || a->diagnostics.failed || request->arena->failed)
        return fail(a);
    return a->outcome == BL_COMMITTED;
}

static bool stage_large_content(attempt *a) {
    for (int i = 0; i < a->request->change_count; i++) {
        bl_content *content = &a->request->changes[i].after.content;
        if (!content->blob && (content->file || content->size > BL_CHUNK_SIZE) &&
            !bl_store_stage(a->committer->store, a->request->project, content, &a->request->fault))
            return fail(a);
    }
    return true;
}

static bool add_file(attempt *a, bl_db *db, bl_change *change) {
    bl_commit_request *request = a->request;
    const char *clash = change->before.revision || request->is_whole_state
                            ? NULL
                            : bl_path_find_clash(db, request->project, change->path, request->arena);
    if (clash)
        return refuse(a, BL_COMMIT_CLASH, "%s", clash);
    change->after.revision = request->seq;
    change->after.last_valid = change->before.is_invalid ? change->before.last_valid : change->before.revision;
    /* An invalid revision keeps the old name, since games find the file by name and then get its last valid revision.
     */
    if (change->after.is_invalid && change->before.name)
        change->after.name = change->before.name;
    if (bl_db_add_file(db, request->project, &change->after, &change->before, request->arena))
        return true;
    return request->arena->failed
               ? fail(a)
               : refuse(a, BL_COMMIT_NO_CONTENT, "The content of \"%s\" has expired. Send it again.", change->path);
}

/** The change as history has it, in enough detail for bl_change_write(). */
static bl_stored_file recorded_form(const bl_change *change) {
    bl_stored_file file = change->deletes ? (bl_stored_file){change->path, .kind = change->before.kind} : change->after;
    file.content.blob = !change->deletes; /* Only whether there is one counts. */
    return file;
}

static bool queue_event(const attempt *a, bl_db *db) {
    enum { MOST_LISTED = 100 };
    const bl_commit_request *request = a->request;
    bool is_main = a->branch.id == a->branch.main;
    bl_webhook_event event = {is_main ? BL_EVENT_COMMIT : BL_EVENT_BRANCH, request->project, request->author};
    if (!bl_webhook_event_start(&event, db))
        return true;
    bl_buffer *out = &event.payload;
    int count = 0;
    bl_write_object(out, "data");
    if (!is_main) {
        bl_write_text(out, "action", "committed");
        bl_write_text(out, "branch", a->branch.branch);
    }
    bl_write_integer(out, "seq", request->seq);
    bl_write_text(out, "message", request->message);
    bl_write_array(out, "changes");
    for (const bl_change *change = request->changes; change < request->changes + request->change_count; change++) {
        if (!change->is_needed || count++ >= MOST_LISTED)
            continue;
        bl_stored_file file = recorded_form(change);
        bl_change_write(out, &file);
    }
    bl_write_array_end(out);
    bl_write_integer(out, "changeCount", count);
    bl_write_object_end(out);
    return bl_webhook_event_queue(&event, db, a->committer->webhooks);
}

static bool start_commit(bl_db *db, bl_commit_request *request) {
    bl_hasher changes = {0};
    for (const bl_change *change = request->changes; change < request->changes + request->change_count; change++)
        if (change->is_needed)
            bl_hash_change(&changes, change->path, change->deletes ? NULL : &change->after.content);
    request->seq = bl_db_add_commit(db, request->project, request->author, request->message, &changes, &request->id);
    return request->id.text[0] != '\0';
}

static bool write_changes(bl_db *db, void *context) {
    attempt *a = context;
    bl_commit_request *request = a->request;
    bl_change *end = request->changes + request->change_count;
    if (!bl_db_read_branch(db, request->project, &a->branch))
        return refuse(a, BL_COMMIT_NO_BRANCH, "The branch was just deleted.");
    bool any_needed = request->may_be_empty, may_be_refused = request->finish != NULL;
    for (bl_change *change = request->changes; change < end; change++) {
        const char *checked_as = change->before.kind;
        if (!check_current(a, db, change))
            return false;
        a->must_check_again |= !change->deletes && !change->kind && !bl_text_equal(checked_as, change->before.kind);
        change->is_needed =
            change->deletes ? change->before.revision != 0
                            : change->before.is_invalid != change->after.is_invalid ||
                                  strcmp(change->before.content.digest.hex, change->after.content.digest.hex) != 0 ||
                                  !bl_text_equal(change->before.kind, change->after.kind);
        change->after.revision = change->before.revision;
        any_needed |= change->is_needed;
        /* A new path may clash with another, and staged content may have expired. */
        may_be_refused |= !change->deletes && (!change->before.revision || change->after.content.blob);
        if (change->is_needed && !request->passes_locks &&
            bl_db_find_lock(db, request->project, change->path, request->arena, &request->lock) &&
            !bl_owner_id_equal(request->lock.owner_id, request->author_id))
            return refuse(a, BL_COMMIT_LOCKED, "\"%s\" is locked by %s.", change->path, request->lock.owner);
    }
    if (!any_needed || a->must_check_again) {
        request->seq = a->branch.seq;
        request->id = bl_db_commit_id(db, request->project, request->seq);
        return false;
    }
    if (a->branch.id == a->branch.main && !request->is_proposed &&
        bl_db_protection(db, request->project).requires_proposal)
        return refuse(a, BL_COMMIT_PROTECTED, "Main is protected. Make this change on a branch, and propose it.");
    if (!may_be_refused)
        bl_db_release_savepoint(db);
    if (!start_commit(db, request))
        return fail(a);
    /* Deletions come first, so that one commit can rename a file to another letter case. */
    for (bl_change *change = request->changes; change < end; change++) {
        if (change->is_needed && change->deletes)
            bl_db_delete_file(db, request->project, request->seq, &change->before);
        if (change->deletes)
            change->after.revision = request->seq;
    }
    for (bl_change *change = request->changes; change < end; change++)
        if (change->is_needed && !change->deletes && !add_file(a, db, change))
            return false;
    if (request->arena->failed || !queue_event(a, db))
        return fail(a);
    a->outcome = request->finish ? request->finish(request, db) : BL_COMMITTED;
    request->made_commit = a->outcome == BL_COMMITTED;
    return request->made_commit;
}

static int by_path(const void *left, const void *right) {
    return strcmp(((const bl_stored_file *)left)->path, ((const bl_stored_file *)right)->path);
}

/** The store calls this in the order of the commits, which is the order in which clients must hear of them. */
static void announce(void *context) {
    const attempt *a = context;
    const bl_commit_request *request = a->request;
    bl_stored_file *files = malloc(((size_t)request->change_count + 1) * sizeof *files);
    int count = 0;
    for (int i = 0; files && i < request->change_count; i++)
        if (request->changes[i].is_needed)
            files[count++] = recorded_form(&request->changes[i]);
    if (files)
        qsort(files, (size_t)count, sizeof *files, by_path);
    bl_count(&a->committer->metrics->commits);
    bl_live_announce(a->committer->live, &a->branch, &request->id, files, count);
    free(files);
}

bl_commit_outcome bl_commit_exactly(bl_committer *committer, bl_commit_request *request) {
    attempt a = {.must_check_again = true};
    for (int tries = 0; a.must_check_again && tries < MOST_ATTEMPTS; tries++) {
        a = (attempt){committer, request};
        bl_change *own = request->changes;
        int own_count = request->change_count;
        if (check(&a) && stage_large_content(&a) &&
            !bl_store_write_then(committer->store, write_changes, announce, &a, &request->fault))
            fail(&a);
        /* The check may have added changes, in an array of its own. */
        if (request->changes != own)
            request->changes = memcpy(own, request->changes, (size_t)own_count * sizeof *own);
        request->change_count = own_count;
        bl_buffer_free(&a.diagnostics);
        if (a.outcome != BL_COMMITTED)
            return a.outcome;
    }
    if (a.must_check_again)
        refuse(&a, BL_COMMIT_CLASH, "Others keep deleting and creating these files. Try again.");
    return a.outcome;
}
