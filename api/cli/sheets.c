/* `backlot to-csv` and `backlot from-csv`, on files. */
#include "cli/commands.h"
#include "cli/local.h"
#include "cli/print.h"
#include "data/merge/diff.h"
#include "hosts/files/files.h"
#include "intake/decode.h"
#include "json/patch.h"

#include <errno.h>
#include <string.h>

typedef struct job {
    const bl_arguments *arguments;
    const char *path;
    bl_document *document;
    bl_arena arena;
    bl_buffer sheet, reply, patched;
} job;

static const char *parameter(void *context, const char *name) {
    return bl_argument(((const job *)context)->arguments, name);
}

static int print_errors(const char *path, const bl_json *json) {
    for (int i = 0; i < json->diagnostic_count; i++)
        if (json->diagnostics[i].severity == BL_ERROR)
            bl_print_diagnostic(stderr, path, &json->diagnostics[i]);
    return BL_EXIT_FAILED;
}

/** The kind's route for sheets with that method, or NULL. */
static const bl_operation *sheet_route(const bl_kind *kind, const char *method) {
    bool only_asks = strcmp(method, "GET") == 0;
    int count = !kind ? 0 : only_asks ? kind->operation_count : kind->edit_count;
    for (int i = 0; i < count; i++) {
        const bl_operation *route = only_asks ? &kind->operations[i] : &kind->edits[i];
        if (strcmp(route->route, "csv") == 0 && strcmp(route->method, method) == 0)
            return route;
    }
    return NULL;
}

static int call(job *j, const char *method, const char *sheet_path) {
    const bl_operation *route = sheet_route(j->document->kind, method);
    if (!route)
        return bl_complain("%s is neither an arsenal nor model settings, and has no schema.", j->path);
    bl_json report = {&j->arena, j->sheet.bytes, j->sheet.size};
    bl_reader reader = {&report, j->arguments->limits};
    bl_call made = {j->document, &reader, parameter, .context = j, .reply = &j->reply};
    bl_outcome outcome =
        bl_decode_sheet(&report, bl_argument(j->arguments, "encoding")) ? route->run(&made) : BL_REFUSED;
    bl_diagnostics_finish(&report);
    if (outcome == BL_DONE && !j->reply.failed) {
        for (int i = 0; i < report.diagnostic_count; i++)
            bl_print_diagnostic(stderr, sheet_path, &report.diagnostics[i]);
        return BL_EXIT_DONE;
    }
    print_errors(sheet_path, &report);
    return bl_complain("%s", made.failure         ? made.failure
                             : report.error_count ? "Nothing was changed."
                                                  : "There is not enough memory.");
}

static int export_sheet(job *j) {
    const char *target = j->arguments->operand_count > 1 ? j->arguments->operands[1] : NULL;
    if (target && bl_path_may_be_document(target))
        return bl_usage_error(j->arguments, "%s is a document's name. End a sheet's with .csv.", target);
    int status = call(j, "GET", j->path);
    if (status != BL_EXIT_DONE)
        return status;
    bool is_written = target ? bl_local_write(target, j->reply.bytes, j->reply.size)
                             : fwrite(j->reply.bytes, 1, j->reply.size, stdout) == j->reply.size && fflush(stdout) == 0;
    return is_written ? BL_EXIT_DONE
                      : bl_complain("Can't write %s: %s.", target ? target : "the output", strerror(errno));
}

static const char *identity_of(bl_arena *arena, const bl_diagnostic *diagnostic) {
    return bl_arena_print(arena, "%s %s", diagnostic->code, diagnostic->pointer);
}

/** Prints what a check says of the changed document and did not say before. Returns false when it has errors. */
static bool check_result(job *j) {
    bl_document_options options = {j->path, j->document->kind, j->arguments->limits};
    bl_document *result = bl_local_check_data(j->path, bl_document_read(j->patched.bytes, j->patched.size, &options));
    bl_table known = {&j->arena};
    for (int i = 0; i < j->document->json.diagnostic_count; i++)
        bl_table_put(&known, identity_of(&j->arena, &j->document->json.diagnostics[i]), j);
    for (int i = 0; result && i < result->json.diagnostic_count; i++)
        if (!bl_table_get(&known, identity_of(&j->arena, &result->json.diagnostics[i])))
            bl_print_diagnostic(stderr, j->path, &result->json.diagnostics[i]);
    bool is_valid = result && bl_document_is_valid(result);
    bl_document_destroy(result);
    return is_valid;
}

static int store(job *j) {
    const bl_json *old = &j->document->json;
    bool is_dry = bl_argument(j->arguments, "dry-run");
    bl_merge_options options = {j->path, j->document->kind, j->arguments->limits};
    bl_diff diff;
    if (!bl_diff_versions(&j->arena, (bl_version){old->text, old->size},
                          (bl_version){j->patched.bytes, j->patched.size}, &options, &diff))
        return bl_complain("There is not enough memory.");
    if (diff.total && !is_dry && !bl_local_write(j->path, j->patched.bytes, j->patched.size))
        return bl_complain("Can't write %s: %s.", j->path, strerror(errno));
    for (int i = 0; i < diff.count; i++)
        bl_print_line(stdout, "  %s", diff.differences[i].text);
    bl_print_line(stdout, "%s %s to %s.", is_dry ? "Would make" : "Made", bl_counted(&j->arena, diff.total, "change"),
                  j->path);
    if (diff.total && !is_dry && j->document->encoding)
        bl_print_line(stdout, "It was in %s, and is now in UTF-8.", j->document->encoding);
    return BL_EXIT_DONE;
}

static int import_sheet(job *j) {
    const char *sheet_path = j->arguments->operands[1];
    const bl_limits *limits = &j->arguments->limits;
    j->sheet.limit = limits->document;
    if (!bl_stream_read(bl_file_open(sheet_path), &j->sheet))
        return bl_complain("Can't read %s: %s.", sheet_path,
                           j->sheet.full ? "it is over the limit max-document" : strerror(errno));
    int status = call(j, bl_argument(j->arguments, "replace") ? "PUT" : "PATCH", sheet_path);
    if (status != BL_EXIT_DONE)
        return status;
    bl_json patch = {&j->arena};
    if (!bl_json_read(&patch, j->reply.bytes, j->reply.size, 0) ||
        bl_patch_apply(&j->document->json, &patch, BL_JSON_PATCH, limits, &j->patched) != BL_PATCH_APPLIED)
        return bl_complain("%s", patch.diagnostic_count ? patch.diagnostics->message : "There is not enough memory.");
    return check_result(j) ? store(j) : bl_complain("Nothing was changed.");
}

static int run(const bl_arguments *arguments) {
    job j = {arguments, arguments->operands[0]};
    const char *decimal = bl_argument(arguments, "decimal");
    if (decimal && strcmp(decimal, "point") != 0 && strcmp(decimal, "comma") != 0)
        return bl_usage_error(arguments, "--decimal takes \"point\" or \"comma\".");
    j.document = bl_local_check_data(j.path, bl_local_read(j.path, &arguments->limits, true));
    int status = !j.document                                ? bl_complain("Can't read %s: %s.", j.path, strerror(errno))
                 : !bl_document_is_valid(j.document)        ? print_errors(j.path, &j.document->json)
                 : arguments->command == &bl_to_csv_command ? export_sheet(&j)
                                                            : import_sheet(&j);
    bl_document_destroy(j.document);
    bl_arena_free(&j.arena);
    bl_buffer_free(&j.sheet);
    bl_buffer_free(&j.reply);
    bl_buffer_free(&j.patched);
    return status;
}

static const bl_option export_options[] = {
    {"decimal", "MARK", "point, or comma for decimal commas with semicolons between cells. Default: point."},
};

static const bl_option import_options[] = {
    {"decimal", "MARK", "point or comma, for a number such as 1,234. Default: what the other numbers show."},
    {"encoding", "NAME", "For a sheet that is neither UTF-8 nor UTF-16, such as windows-1252 or shift_jis."},
    {"replace", NULL, "Also removes each weapon or model that has no row."},
    {"dry-run", NULL, "Lists the changes, and makes none."},
};

const bl_command bl_to_csv_command = {
    .name = "to-csv",
    .operands = "FILE [SHEET]",
    .least_operands = 1,
    .most_operands = 2,
    .summary = "Writes an arsenal, model settings or a data table as CSV, for a spreadsheet.",
    .details = "It needs no server. With no SHEET it prints the CSV.",
    .options = export_options,
    .option_count = BL_COUNT(export_options),
    .takes_limits = true,
    .run = run,
};

const bl_command bl_from_csv_command = {
    .name = "from-csv",
    .operands = "FILE SHEET",
    .least_operands = 2,
    .most_operands = 2,
    .summary = "Puts a CSV file's values into an arsenal, model settings or a data table.",
    .details = "It needs no server, and rewrites only the values that differ. After any fault it changes nothing.",
    .options = import_options,
    .option_count = BL_COUNT(import_options),
    .takes_limits = true,
    .run = run,
};
