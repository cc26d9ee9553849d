#include "routes/content/writes.h"
#include "base/url.h"
#include "project/versions.h"
#include "routes/content/references.h"
#include "support/clock.h"
#include "json/writer.h"

#include <stdlib.h>
#include <string.h>

enum { LONGEST_MESSAGE = 4096 };

/** A revision's number alone won't do: a server that is put back from a copy gives it to other content. */
const char *bl_etag(bl_request *request, const bl_stored_file *file) {
    bool has_hash = file->revision > request->project.last_plain_etag;
    return bl_arena_print(&request->arena, "\"%s%s%.*s-%lld-%lld\"", bl_store_epoch(request->server->store),
                          has_hash ? "." : "", has_hash ? BL_SHORT_HASH_DIGITS : 0, file->content.digest.hex,
                          (long long)request->project.main, (long long)file->revision);
}

static bool is_wildcard(const char *header) {
    return header && header[strspn(header, " ")] == '*';
}

/* A tag has its quotes, so none is part of another. A weak one counts too: proxies that compress weaken them. */
bool bl_request_matches(bl_request *request, const char *name, const bl_stored_file *file) {
    const char *header = bl_request_header(request, name);
    return is_wildcard(header) || (header && strstr(header, bl_etag(request, file)));
}

/** The revision of `path` whose ETag is in `header`, or 0 when history has none such. */
static int64_t revision_in(bl_request *request, const char *path, const char *header) {
    const char *dash = header ? strrchr(header, '-') : NULL;
    int64_t revision = dash ? strtoll(dash + 1, NULL, 10) : 0;
    bl_stored_file file;
    bool is_found = revision > 0 && bl_revision_find(bl_request_db(request), request->project.id, path, revision,
                                                     &request->arena, &file);
    return is_found && strstr(header, bl_etag(request, &file)) ? revision : 0;
}

bool bl_request_check_conditions(bl_request *request, bl_change *change, bool needs_if_match) {
    const char *if_match = bl_request_header(request, "If-Match");
    int64_t revision = change->before.revision;
    bool forced = is_wildcard(if_match) && !bl_request_header(request, "If-None-Match");
    change->if_revision = forced ? BL_ANY_REVISION : revision;
    bool merges = bl_request_asks_for(request, "merge");
    int64_t base = merges ? revision_in(request, change->path, if_match) : 0;
    if (base || (merges && !if_match && is_wildcard(bl_request_header(request, "If-None-Match")))) {
        change->if_revision = base;
        return true;
    }
    if (revision && bl_request_matches(request, "If-None-Match", &change->before))
        return bl_reply_problem(request, 412, "exists", "\"%s\" is there already.", change->path);
    if (revision && needs_if_match && !if_match)
        return bl_reply_problem(
            request, 428, "needs-if-match",
            "\"%s\" is there already. Send its ETag as If-Match, or \"If-Match: *\" to go ahead whatever it holds.",
            change->path);
    if (!if_match || bl_request_matches(request, "If-Match", &change->before))
        return true;
    if (!revision)
        return bl_reply_problem(request, 412, "stale", "\"%s\" is not there any more.", change->path);
    bl_reply_problem(request, 412, "stale", "\"%s\" has changed, and is now at revision %lld. Read it again.",
                     change->path, (long long)revision);
    return false;
}

bool bl_request_read_choices(bl_request *request, bl_commit_request *commit) {
    const char *prefer = bl_request_query(request, "prefer");
    commit->resolve = bl_request_query(request, "resolve");
    commit->prefer = bl_side_named(prefer);
    if (bl_resolve_is_valid(commit->resolve) && (!prefer || commit->prefer))
        return true;
    commit->reason = "\"resolve\" has the form ID:mine,ID:theirs, and \"prefer\" is mine or theirs.";
    return false;
}

bl_commit_outcome bl_request_commit(bl_request *request, bl_commit_request *commit) {
    commit->arena = &request->arena;
    commit->project = request->project.id;
    commit->author = request->identity.name;
    commit->author_id = bl_identity_owner(&request->identity);
    size_t size = strlen(commit->message);
    if (size > LONGEST_MESSAGE || !bl_utf8_is_valid(commit->message, size)) {
        commit->reason = "A commit's message is UTF-8 of at most 4096 bytes.";
        return BL_COMMIT_BAD_REQUEST;
    }
    if (!bl_request_read_choices(request, commit))
        return BL_COMMIT_BAD_REQUEST;
    commit->merges |= bl_request_asks_for(request, "merge");
    commit->holds_file_mutex = request->holds_file_mutex;
    bool allows_invalid = bl_request_asks_for(request, "draft");
    bool allows_secret = bl_request_asks_for(request, "allowSecret");
    bool allows_unreadable = bl_request_asks_for(request, "allowUnreadable");
    for (int i = 0; i < commit->change_count; i++) {
        commit->changes[i].may_be_invalid |= allows_invalid;
        commit->changes[i].allows_secret |= allows_secret;
        commit->changes[i].allows_unreadable |= allows_unreadable;
    }
    bl_commit_outcome guarded = bl_request_guard_deletions(request, commit);
    if (guarded != BL_COMMITTED)
        return guarded;
    commit->read = request->db;
    request->db = NULL;
    return (commit->merges ? bl_commit_merging : bl_commit_changes)(&request->server->committer, commit);
}

void bl_lock_write(bl_buffer *out, const char *key, const bl_lock *lock, const bl_identity *caller) {
    bl_write_object(out, key);
    bl_write_text(out, "path", lock->path);
    bl_write_text(out, "owner", lock->owner);
    bl_write_flag(out, "own", bl_owner_id_equal(lock->owner_id, bl_identity_owner(caller)));
    bl_write_text(out, "note", lock->note);
    bl_write_text(out, "created", bl_time_describe(lock->created).text);
    bl_write_text(out, "expires", bl_time_describe(lock->expires).text);
    bl_write_object_end(out);
}

bool bl_reply_locked(bl_request *request, const bl_lock *lock) {
    bl_reply_problem(request, 409, "locked",
                     "\"%s\" is locked by %s until %s. Ask them, or have an administrator break the lock.", lock->path,
                     lock->owner, bl_time_describe(lock->expires).text);
    bl_buffer *out = bl_problem_extend(request);
    bl_lock_write(out, "lock", lock, &request->identity);
    bl_write_object_end(out);
    return false;
}

void bl_reply_refused_commit(bl_request *request, const bl_commit_request *commit, bl_commit_outcome outcome) {
    static const struct {
        int status;
        const char *code;
    } replies[] = {
        [BL_COMMIT_BAD_REQUEST] = {400, "bad-request"},
        [BL_COMMIT_BAD_PATH] = {400, "bad-path"},
        [BL_COMMIT_INVALID] = {422, "invalid-document"},
        [BL_COMMIT_STALE] = {412, "stale"},
        [BL_COMMIT_NO_FILE] = {404, "unknown-file"},
        [BL_COMMIT_NO_CONTENT] = {422, "unknown-content"},
        [BL_COMMIT_CLASH] = {409, "path-clash"},
        [BL_COMMIT_TOO_LARGE] = {413, "limit"},
        [BL_COMMIT_IN_USE] = {409, "in-use"},
        [BL_COMMIT_CONFLICT] = {409, "merge-conflict"},
        [BL_COMMIT_NO_BRANCH] = {404, "unknown-branch"},
        [BL_COMMIT_BRANCH_MOVED] = {412, "branch-moved"},
        [BL_COMMIT_PROTECTED] = {403, "protected"},
        [BL_COMMIT_UNREVIEWED] = {409, "unapproved"},
    };
    if (outcome == BL_COMMIT_FAILED) {
        bl_reply_fault(request, &commit->fault);
        return;
    }
    if (outcome == BL_COMMIT_LOCKED) {
        bl_reply_locked(request, &commit->lock);
        return;
    }
    bl_reply_problem(request, replies[outcome].status, replies[outcome].code, "%s", commit->reason);
    if (outcome == BL_COMMIT_INVALID) {
        bl_buffer *out = bl_problem_extend(request);
        bl_write_raw(out, "diagnostics", commit->diagnostics, strlen(commit->diagnostics));
        bl_write_object_end(out);
    } else if (outcome == BL_COMMIT_IN_USE) {
        bl_buffer *out = bl_problem_extend(request);
        bl_write_texts(out, "usedBy", commit->users, commit->user_count);
        bl_write_object_end(out);
    } else if (outcome == BL_COMMIT_CONFLICT) {
        bl_buffer *out = bl_problem_extend(request);
        bl_write_array(out, "conflicts");
        bl_conflicts_write(out, commit->conflicts, commit->conflict_count);
        bl_write_array_end(out);
        bl_write_object_end(out);
    }
}

static void write_flags(bl_buffer *out, const bl_change *change) {
    if (change->after.is_invalid)
        bl_write_flag(out, "draft", true);
    if (change->was_merged)
        bl_write_flag(out, "merged", true);
}

void bl_reply_committed(bl_request *request, const bl_commit_request *commit) {
    bl_buffer *out = bl_reply_json(request, commit->made_commit ? 201 : 200);
    bl_write_object(out, NULL);
    bl_write_integer(out, "seq", commit->seq);
    bl_write_text(out, "commit", commit->id.text);
    bl_write_array(out, "changes");
    for (const bl_change *change = commit->changes; change < commit->changes + commit->change_count; change++) {
        bl_write_object(out, NULL);
        bl_write_text(out, "path", change->path);
        bl_write_integer(out, "revision", change->after.revision);
        bl_write_flag(out, "changed", change->is_needed);
        write_flags(out, change);
        bl_write_object_end(out);
    }
    bl_write_array_end(out);
    bl_write_raw(out, "diagnostics", commit->diagnostics, strlen(commit->diagnostics));
    bl_write_object_end(out);
}

bool bl_request_commit_and_reply(bl_request *request, bl_commit_request *commit) {
    bl_commit_outcome outcome = bl_request_commit(request, commit);
    if (outcome == BL_COMMITTED)
        bl_reply_committed(request, commit);
    else
        bl_reply_refused_commit(request, commit, outcome);
    return outcome == BL_COMMITTED;
}

static const char *file_url(bl_request *request, const char *path) {
    bl_buffer url = {0};
    bl_buffer_print(&url, "/api/v1/projects/%s/files/", request->project.name);
    bl_percent_encode(&url, path);
    if (request->project.id != request->project.main)
        bl_buffer_print(&url, "?branch=%s", request->project.branch);
    const char *kept = bl_arena_print(&request->arena, "%s", bl_buffer_text(&url));
    bl_buffer_free(&url);
    return kept;
}

bl_commit_outcome bl_request_write(bl_request *request, bl_change *change, const bl_json *note) {
    const char *message = bl_request_query(request, "message");
    const char *verb = change->deletes ? "Delete" : change->before.revision ? "Change" : "Add";
    bl_commit_request commit = {.message =
                                    message ? message : bl_arena_print(&request->arena, "%s %s", verb, change->path),
                                .changes = change,
                                .change_count = 1};
    bl_commit_outcome outcome = bl_request_commit(request, &commit);
    if (outcome != BL_COMMITTED) {
        bl_reply_refused_commit(request, &commit, outcome);
        return outcome;
    }
    bl_buffer *out = bl_reply_json(request, change->before.revision || change->deletes ? 200 : 201);
    bl_write_object(out, NULL);
    bl_write_text(out, "path", change->path);
    bl_write_integer(out, "revision", change->after.revision);
    write_flags(out, change);
    bl_write_raw(out, "diagnostics", commit.diagnostics, strlen(commit.diagnostics) - 1);
    if (note)
        bl_diagnostics_write(out, note, change->path);
    bl_write_array_end(out);
    bl_write_object_end(out);
    /* A merge gets no ETag. With one, the caller's next write of its own text would undo the other people's edits. */
    if (!change->deletes && !change->was_merged)
        bl_reply_header(request, "ETag", bl_etag(request, &change->after));
    if (!change->before.revision && !change->deletes)
        bl_reply_header(request, "Location", file_url(request, change->path));
    return outcome;
}
