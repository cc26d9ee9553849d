/* `backlot check`: the server's checks, with no server. */
#include "base/path.h"
#include "cli/commands.h"
#include "cli/local.h"
#include "cli/print.h"
#include "data/documents/examine.h"
#include "data/library/library.h"
#include "hosts/files/walk.h"
#include "intake/checker.h"
#include "json/writer.h"

#include <backlot/folder.h>
#include <backlot/hull.h>

#include <errno.h>
#include <string.h>

typedef struct checker {
    const bl_limits *limits;
    bool prints_json;
    bl_buffer files, diagnostics; /**< The items of the two lists in the JSON. */
    int file_count, other_count;
    int counts[BL_ERROR + 1];
    bl_cache cache; /**< For the folder in hand. */
} checker;

static void report(checker *c, const char *path, const bl_json *json) {
    for (int i = 0; i < json->diagnostic_count; i++) {
        c->counts[json->diagnostics[i].severity]++;
        if (!c->prints_json)
            bl_print_diagnostic(stdout, path, &json->diagnostics[i]);
    }
    if (c->prints_json)
        bl_diagnostics_write(&c->diagnostics, json, path);
}

static void report_one(checker *c, const char *path, bl_severity severity, const char *code, const char *message) {
    bl_diagnostic diagnostic = {severity, code, message, .pointer = "", .line = 1, .column = 1};
    report(c, path, &(bl_json){.diagnostics = &diagnostic, .diagnostic_count = 1});
}

static void report_unreadable(checker *c, const char *path, int cause) {
    char message[256];
    snprintf(message, sizeof message, "This can't be read: %s.", strerror(cause));
    report_one(c, path, BL_ERROR, "unreadable", message);
}

static void pass_over(checker *c, const char *path, bool is_named) {
    c->other_count++;
    if (is_named)
        report_one(c, path, BL_INFO, "no-kind", "This is of no kind that Backlot checks. It would be stored as it is.");
}

static void report_document(checker *c, const char *path, const bl_document *document) {
    bool is_valid = bl_document_is_valid(document);
    c->file_count++;
    report(c, path, &document->json);
    if (c->prints_json) {
        bl_write_object(&c->files, NULL);
        bl_write_text(&c->files, "path", path);
        bl_write_text(&c->files, "kind", bl_kind_name(document->kind));
        bl_write_flag(&c->files, "valid", is_valid);
        bl_write_text(&c->files, "summary", bl_document_summary(document));
        bl_write_object_end(&c->files);
    } else if (is_valid && document->kind) {
        bl_print_line(stdout, "%s: valid %s, %s", path, document->kind->noun, bl_document_summary(document));
    }
}

static void check_file(checker *c, const char *path, bool is_named) {
    if (!bl_path_may_be_document(path)) {
        pass_over(c, path, is_named);
        return;
    }
    bl_document *document = bl_local_check_data(path, bl_local_read(path, c->limits, is_named));
    if (!document)
        report_unreadable(c, path, errno);
    else if (document->kind || document->json.diagnostic_count)
        report_document(c, path, document);
    else
        pass_over(c, path, is_named);
    bl_document_destroy(document);
}

/** The document that a side file belongs to, or NULL. */
static const bl_document *find_owner(const bl_library *library, const char *path) {
    const bl_document *document = NULL;
    for (int i = 0; bl_path_is_side_file(path) && (document = bl_library_at(library, i)) != NULL; i++)
        if (bl_text_equal(document->side_path, path))
            break;
    return document;
}

/** For what games don't read or don't check, and so the library has not. */
static void check_unread(checker *c, const bl_library *library, const bl_found *file) {
    bl_source source = bl_library_source(library);
    source.cache = &c->cache;
    source.checker = &bl_data_checker;
    bl_document *document = bl_examine(&source, &(bl_document_options){file->path, .limits = *c->limits}).document;
    if (document && !document->kind && !document->json.diagnostic_count)
        pass_over(c, file->full_path, false);
    else if (document)
        report_document(c, file->full_path, document);
    else
        check_file(c, file->full_path, false);
    bl_document_destroy(document);
}

static void check_among(checker *c, const bl_library *library, const bl_found *file) {
    const bl_document *document = library ? bl_library_document(library, file->path) : NULL;
    const bl_document *owner = library ? find_owner(library, file->path) : NULL;
    if (document && document->kind != &bl_data_kind) {
        report_document(c, file->full_path, document);
    } else if (owner) {
        c->file_count++;
        report(c, file->full_path, &owner->side);
    } else if (library && bl_path_may_be_document(file->path) && !bl_path_is_side_file(file->path)) {
        check_unread(c, library, file);
    } else {
        check_file(c, file->full_path, false);
    }
}

/** A folder is checked as a project. When part of it can't be read, the rest is checked file by file. */
static void check_folder(checker *c, const char *folder) {
    bl_arena arena = {0};
    int count;
    const bl_found *found = bl_folder_walk(&arena, folder, &count);
    if (!found)
        report_unreadable(c, folder, errno);
    bl_library *library = bl_library_load(folder, &(bl_library_options){*c->limits, .hull_volume = bl_hull_volume});
    for (int i = 0; found && i < count; i++) {
        if (found[i].error)
            report_unreadable(c, found[i].full_path, found[i].error);
        else if (found[i].entry.type == BL_ENTRY_FILE)
            check_among(c, library, &found[i]);
    }
    bl_cache_clear(&c->cache);
    bl_library_destroy(library);
    bl_arena_free(&arena);
}

static void print_summary(const checker *c) {
    bl_arena arena = {0};
    printf("Checked %s: %s, %s.", bl_counted(&arena, c->file_count, "file"),
           bl_counted(&arena, c->counts[BL_ERROR], "error"), bl_counted(&arena, c->counts[BL_WARNING], "warning"));
    if (c->other_count)
        printf(" Passed over %s of no kind.", bl_counted(&arena, c->other_count, "file"));
    putchar('\n');
    bl_arena_free(&arena);
}

static bool print_json(checker *c) {
    bl_buffer out = {0};
    bl_write_object(&out, NULL);
    bl_write_flag(&out, "valid", c->counts[BL_ERROR] == 0);
    bl_write_integer(&out, "errors", c->counts[BL_ERROR]);
    bl_write_integer(&out, "warnings", c->counts[BL_WARNING]);
    bl_write_array(&out, "files");
    bl_buffer_add(&out, bl_buffer_text(&c->files));
    bl_write_array_end(&out);
    bl_write_array(&out, "diagnostics");
    bl_buffer_add(&out, bl_buffer_text(&c->diagnostics));
    bl_write_array_end(&out);
    bl_write_object_end(&out);
    bool is_whole = !out.failed && !c->files.failed && !c->diagnostics.failed;
    if (is_whole)
        bl_print_json(stdout, out.bytes, out.size);
    bl_buffer_free(&out);
    bl_buffer_free(&c->files);
    bl_buffer_free(&c->diagnostics);
    return is_whole;
}

static int run(const bl_arguments *arguments) {
    checker c = {&arguments->limits, .prints_json = bl_argument(arguments, "json") != NULL};
    for (int i = 0; i < arguments->operand_count; i++) {
        const char *path = arguments->operands[i];
        bl_entry_type type = bl_entry_at(path, true).type;
        if (type == BL_ENTRY_NONE)
            report_unreadable(&c, path, errno);
        else if (type == BL_ENTRY_FOLDER)
            check_folder(&c, path);
        else
            check_file(&c, path, true);
    }
    if (!c.prints_json)
        print_summary(&c);
    else if (!print_json(&c))
        return bl_complain("There is not enough memory.");
    bool is_strict = bl_argument(arguments, "strict") != NULL;
    return c.counts[BL_ERROR] || (is_strict && c.counts[BL_WARNING]) ? BL_EXIT_FAILED : BL_EXIT_DONE;
}

static const bl_option options[] = {
    {"json", NULL, "Prints one JSON object, with the files and the diagnostics."},
    {"strict", NULL, "Exits with 1 for a warning too."},
};

const bl_command bl_check_command = {
    .name = "check",
    .operands = "PATH...",
    .least_operands = 1,
    .most_operands = -1,
    .summary = "Checks files and folders, with no server.",
    .details = "Prints file:line:column: severity: message. Exits with 1 when there is an error.",
    .options = options,
    .option_count = BL_COUNT(options),
    .takes_limits = true,
    .run = run,
};
