/* `backlot test`: replays the recordings of a folder or a project against its graphs. */
#include "cli/commands.h"
#include "cli/local.h"
#include "cli/print.h"
#include "cli/remote.h"
#include "cli/test/report.h"
#include "data/documents/examine.h"
#include "data/library/library.h"
#include "hosts/files/files.h"
#include "hosts/files/walk.h"
#include "kinds/kinds.h"
#include "kinds/recordings/suite.h"
#include "json/patch.h"

#include <backlot/folder.h>

#include <errno.h>
#include <string.h>

/** Rewrites one recording. Returns NULL, or why it could not. */
typedef const char *(*accepter)(void *context, const char *path);

static bool save_junit(const char *path, const bl_json_value *report) {
    bl_arena arena = {0};
    bl_buffer xml = {0};
    bl_report_write_junit(report, &xml);
    errno = ENOMEM;
    bool is_saved =
        !xml.failed && bl_make_folders(bl_local_folder(&arena, path)) && bl_local_write(path, xml.bytes, xml.size);
    if (!is_saved)
        bl_complain("Can't write %s: %s.", path, strerror(errno));
    bl_buffer_free(&xml);
    bl_arena_free(&arena);
    return is_saved;
}

static int conclude(const bl_arguments *arguments, const bl_json *report, accepter accept, void *context) {
    const bl_json_value *results = bl_json_member(report->root, "results");
    const char *junit = bl_argument(arguments, "junit");
    bool prints_json = bl_argument(arguments, "json") != NULL;
    if (prints_json)
        bl_print_json(stdout, report->text, report->size);
    else
        bl_report_print(report->root, bl_argument(arguments, "coverage") != NULL);
    bool is_sound = !junit || save_junit(junit, report->root);
    /* A mistyped folder or prefix must not look like a success. */
    if (!bl_json_first(results))
        return bl_complain("There is no recording to replay.");
    BL_JSON_EACH (result, results) {
        const char *path = bl_json_text(result, "path");
        if (!path || !bl_result_is(result, "failed") || !bl_argument(arguments, "accept")) {
            is_sound &= bl_result_is(result, "passed");
            continue;
        }
        const char *fault = accept(context, path);
        if (fault)
            bl_complain("Can't accept %s: %s", path, fault);
        else
            bl_print_line(prints_json ? stderr : stdout, "Accepted %s.", path);
        is_sound &= !fault;
    }
    return is_sound ? BL_EXIT_DONE : BL_EXIT_FAILED;
}

/* A folder */

typedef struct folder {
    const char *root;
    bl_limits limits;
    bl_arena arena;
    bl_cache cache;
    bl_source source;
} folder;

static bl_document *read_recording(const folder *f, const char *path) {
    return bl_examine(&f->source, &(bl_document_options){path, &bl_recordings_kind, f->limits}).document;
}

static const char *accept_in_folder(void *context, const char *path) {
    folder *f = context;
    bl_document *document = read_recording(f, path);
    const bl_recording *recording = bl_document_recording(document);
    bl_arena scratch = {0};
    bl_json patch = {.arena = &scratch};
    bl_buffer patch_text = {0}, text = {0};
    const char *fault = "It can't be read any more.";
    if (recording && recording->current) {
        bl_recording_accept(recording, &patch_text);
        if (!bl_json_read(&patch, bl_buffer_text(&patch_text), patch_text.size, 0) ||
            bl_patch_apply(&document->json, &patch, BL_JSON_PATCH, &f->limits, &text) != BL_PATCH_APPLIED ||
            text.failed)
            fault = "It would be over the document limit (max-document), or there is not enough memory.";
        else
            fault = bl_file_write_beneath(f->root, path, text.bytes, text.size, true)
                        ? NULL
                        : bl_arena_print(&f->arena, "%s.", strerror(errno));
    }
    bl_buffer_free(&patch_text);
    bl_buffer_free(&text);
    bl_arena_free(&scratch);
    bl_document_destroy(document);
    return fault;
}

static int test_files(const bl_arguments *arguments, folder *f, const bl_found *found, int count) {
    const char *prefix = bl_argument(arguments, "only");
    bl_suite suite = {&f->arena, f->limits};
    for (const bl_found *file = found; file < found + count; file++) {
        if (file->entry.type != BL_ENTRY_FILE || !bl_path_is_test(file->path) ||
            (prefix && !bl_text_starts_with(file->path, prefix)))
            continue;
        bl_document *document = read_recording(f, file->path);
        bl_suite_run(&suite, file->path, document);
        bl_document_destroy(document);
    }
    bl_buffer text = {0};
    bl_json report = {.arena = &f->arena};
    bl_suite_write(&suite, &text);
    int status = !text.failed && bl_json_read(&report, text.bytes, text.size, 0)
                     ? conclude(arguments, &report, accept_in_folder, f)
                     : bl_complain("There is not enough memory.");
    bl_buffer_free(&text);
    bl_suite_free(&suite);
    return status;
}

static int test_folder(const bl_arguments *arguments, const char *root) {
    folder f = {root, arguments->limits, .cache.budget = 256 << 20};
    int count;
    const bl_found *found = bl_folder_walk(&f.arena, root, &count);
    bl_library *library = found ? bl_library_load(root, &(bl_library_options){f.limits}) : NULL;
    f.source = bl_library_source(library);
    f.source.cache = &f.cache;
    int status = library ? test_files(arguments, &f, found, count)
                         : bl_complain("Can't read the folder %s: %s.", root, strerror(errno));
    bl_cache_clear(&f.cache);
    bl_library_destroy(library);
    bl_arena_free(&f.arena);
    return status;
}

/* A project */

static const char *accept_in_project(void *remote, const char *path) {
    return bl_remote_accept(remote, path) ? NULL : ((bl_remote *)remote)->fault;
}

static int test_project(const bl_arguments *arguments, bl_remote *remote) {
    bl_json report = {.arena = &remote->arena};
    return bl_remote_test(remote, bl_argument(arguments, "at"), bl_argument(arguments, "only"), &report)
               ? conclude(arguments, &report, accept_in_project, remote)
               : bl_remote_complain(remote);
}

static bool is_local(const bl_arguments *arguments) {
    return !bl_argument(arguments, "project");
}

static int run(const bl_arguments *arguments) {
    bool has_project = !is_local(arguments);
    if (has_project == (arguments->operand_count > 0))
        return bl_usage_error(arguments, "Give a folder or --project%s.", has_project ? ", not both" : "");
    if (bl_argument(arguments, "at") && (!has_project || bl_argument(arguments, "accept")))
        return bl_usage_error(arguments, "--at needs --project, and what it names can't be changed by --accept.");
    if (bl_argument(arguments, "branch") && !has_project)
        return bl_usage_error(arguments, "--branch needs --project.");
    if (has_project && !bl_argument(arguments, "token"))
        return bl_usage_error(arguments, "--project needs --token or BACKLOT_TOKEN.");
    return has_project ? bl_remote_run(arguments, test_project) : test_folder(arguments, arguments->operands[0]);
}

static const bl_option options[] = {
    {"project", "P", "In place of a folder: the project's id. The server replays."},
    BL_URL_OPTION,
    {"token", "TOKEN", "Who is calling.", .variable = "BACKLOT_TOKEN"},
    {"branch", "NAME", "In place of main."},
    {"at", "WHEN", "A commit's seq, a release or a channel."},
    {"only", "PREFIX", "Just the recordings whose paths start with this."},
    {"accept", NULL, "Rewrites each recording that differs, so that it expects what its graph does now."},
    {"coverage", NULL, "Lists the states and transitions that no recording uses."},
    {"junit", "FILE", "Also writes the results as JUnit XML."},
    {"json", NULL, "Prints one JSON object, with the results and the coverage."},
};

const bl_command bl_test_command = {
    .name = "test",
    .operands = "[DIR]",
    .most_operands = 1,
    .summary = "Replays recordings against their graphs, and names the first frame that differs.",
    .details = "Exits with 1 when one differs and is not accepted, when one can't be run, or when there is none.",
    .options = options,
    .option_count = BL_COUNT(options),
    .takes_limits = true,
    .run = run,
    .is_local = is_local,
};
