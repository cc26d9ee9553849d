/* Backups, the integrity check and pruning. Each reads the whole store, so only one runs at a time. */

#include "store/maintenance.h"
#include "project/problem_index.h"
#include "routes/administration/administration.h"
#include "support/clock.h"
#include "json/writer.h"

#include <unistd.h>

static void run_exclusively(bl_request *request, void (*work)(bl_request *request)) {
    if (atomic_exchange(&request->server->is_in_maintenance, true)) {
        bl_reply_problem(request, 409, "busy",
                         "A backup, a check or a pruning is under way. Try again when it has ended.");
        return;
    }
    work(request);
    atomic_store(&request->server->is_in_maintenance, false);
}

static void reply_failure(bl_request *request, const bl_store_fault *fault) {
    if (atomic_load(&request->server->is_stopping))
        bl_reply_problem(request, 503, "stopping", "The server is stopping.");
    else
        bl_reply_problem(request, fault->disk_is_full ? 507 : 500, fault->disk_is_full ? "disk-full" : "store-failed",
                         "%s", fault->message);
}

static bool note_backup(bl_request *request, bl_db *db, void *size) {
    bl_request_audit(request, db, "backup.made", NULL, "%zu bytes.", *(const size_t *)size);
    return true;
}

static void back_up(bl_request *request) {
    bl_store_fault fault;
    int file = bl_store_back_up(request->server->store, &request->server->is_stopping, &fault);
    if (file < 0) {
        reply_failure(request, &fault);
        return;
    }
    /* The request closes its body's file once the reply has been sent. */
    bl_body_free(&request->body);
    request->body.file = file;
    size_t size = (size_t)lseek(file, 0, SEEK_END);
    if (!bl_request_transact(request, note_backup, &size))
        return;
    request->reply = (bl_reply){200, "application/octet-stream", .content = {.size = size, .file = file}};
    bl_reply_header(request, "Content-Disposition",
                    bl_arena_print(&request->arena, "attachment; filename=\"%.10s.backlot-backup\"",
                                   bl_time_describe(bl_now()).text));
}

static void check(bl_request *request) {
    bl_integrity integrity = {&request->arena, &request->server->is_stopping};
    bl_store_fault fault;
    if (!bl_database_check(bl_store_database(request->server->store), &integrity, &fault)) {
        reply_failure(request, &fault);
        return;
    }
    bl_buffer *out = bl_reply_json(request, 200);
    bl_write_object(out, NULL);
    bl_write_flag(out, "sound", !integrity.fault_count);
    bl_write_integer(out, "contents", integrity.contents);
    bl_write_integer(out, "bytes", integrity.bytes);
    bl_write_texts(out, "faults", integrity.faults, integrity.fault_count);
    bl_write_object_end(out);
}

typedef struct pruning_form {
    const bl_json_value *source;
    int before, keep_days;
    bool is_dry_run;
} pruning_form;

static const bl_field pruning_fields[] = {
    {"before", BL_INTEGER, BL_AT(pruning_form, before), .rules = BL_NOT_NEGATIVE, .fallback = -1},
    {"keepDays", BL_INTEGER, BL_AT(pruning_form, keep_days), .rules = BL_NOT_NEGATIVE, .fallback = -1},
    {"dryRun", BL_FLAG, BL_AT(pruning_form, is_dry_run)},
};
static const bl_shape pruning_shape = {"pruning", BL_FIELDS(pruning_form, pruning_fields)};

static bool start_pruning(bl_request *request, bl_db *db, void *context) {
    const bl_pruning *pruning = context;
    bool is_main = request->project.id == request->project.main;
    bl_db_set_oldest(db, pruning->project, pruning->oldest);
    bl_request_audit(request, db, "history.pruned", request->project_name, "Before commit %lld%s%s.",
                     (long long)pruning->oldest, is_main ? "" : " of ", is_main ? "" : request->project.branch);
    return true;
}

static bool drop_history(bl_request *request, bl_pruning *pruning) {
    bl_server *server = request->server;
    bl_store_fault fault;
    if (!bl_request_transact(request, start_pruning, pruning))
        return false;
    /* Before, so that none catches up through commits that are half gone; after, for one made in an earlier read. */
    bl_problem_indexes_clear(&server->projects);
    bool is_pruned = bl_store_prune(server->store, pruning, &server->is_stopping, &fault);
    bl_problem_indexes_clear(&server->projects);
    if (!is_pruned)
        reply_failure(request, &fault);
    return is_pruned;
}

static void prune(bl_request *request) {
    bl_reader reader;
    pruning_form form;
    if (!bl_body_read(request, &reader, &pruning_shape, &form))
        return;
    bl_db *db = bl_request_db(request);
    int64_t project = request->project.id, head = bl_db_project_seq(db, project),
            oldest = bl_db_project_oldest(db, project);
    if ((form.before < 0) == (form.keep_days < 0))
        bl_fault(&reader, "conflicting-keys", form.source, "Send either \"before\" or \"keepDays\".");
    else if (form.before > head)
        bl_fault(&reader, "out-of-range", bl_field_place(form.source, "before"), "The newest commit is %lld.",
                 (long long)head);
    if (!bl_body_is_valid(request, &reader))
        return;
    int64_t wanted =
        form.before >= 0 ? form.before : bl_db_seq_at_time(db, project, bl_now() - form.keep_days * BL_DAY);
    bl_pruning pruning = {project, wanted > oldest ? wanted : oldest};
    if (form.is_dry_run)
        bl_db_estimate_pruning(db, &pruning);
    else if (!drop_history(request, &pruning))
        return;
    bl_buffer *out = bl_reply_json(request, 200);
    bl_write_object(out, NULL);
    bl_write_integer(out, "oldest", pruning.oldest);
    bl_write_integer(out, "revisions", pruning.revisions);
    bl_write_integer(out, "bytes", pruning.bytes);
    bl_write_object_end(out);
}

void bl_get_backup(bl_request *request) {
    run_exclusively(request, back_up);
}

void bl_get_integrity(bl_request *request) {
    run_exclusively(request, check);
}

void bl_post_prune(bl_request *request) {
    run_exclusively(request, prune);
}
