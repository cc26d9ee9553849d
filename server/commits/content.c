#include "commits/content.h"

#include "base/path.h"
#include "base/url.h"
#include "commits/containers.h"
#include "data/files/conversions.h"
#include "import/import.h"
#include "intake/screen.h"
#include "kinds/arsenals/arsenal.h"
#include "project/problem_index.h"
#include "json/encoding.h"

#include <string.h>

/** One version of a file, among the files that go with it. */
typedef struct version {
    bl_project_context *projects;
    bl_view *view;
    const char *path;
    const bl_content *content;
    /* Why it is not whole. */
    const char *fault;
    int line, column;
} version;

static bl_wholeness fail(version *v, bl_wholeness wholeness, const char *fault) {
    v->fault = bl_arena_print(v->view->arena, "%s", fault);
    return wholeness;
}

/** For a text that is too large or too deep to read. */
static bl_wholeness check_last_bracket(version *v) {
    char end[64];
    size_t size = v->content->size < sizeof end ? v->content->size : sizeof end;
    if (!bl_db_read_part(v->view->db, v->content, v->content->size - size, size, end))
        size = 0;
    while (size && (!end[size - 1] || bl_is_space(end[size - 1])))
        size--;
    return size && strchr("]}", end[size - 1]) ? BL_WHOLE : fail(v, BL_BROKEN, "It is cut short.");
}

/** The first error that makes a text no JSON. Backlot's reader also refuses two things that JSON allows. */
static const bl_diagnostic *first_syntax_error(const bl_json *json) {
    for (const bl_diagnostic *error = json->diagnostics; error < json->diagnostics + json->diagnostic_count; error++) {
        bool is_nul = strcmp(error->code, "escape") == 0 && bl_text_starts_with(json->text + error->offset, "\\u0000");
        bool is_huge = strcmp(error->code, "number") == 0 && strstr(error->message, "too large");
        if (error->severity == BL_ERROR && !is_nul && !is_huge)
            return error;
    }
    return NULL;
}

/** Many games read JSON with comments or trailing commas, so such a file is guarded against being cut short too. */
static bl_wholeness check_json(version *v) {
    if (v->content->size > v->view->limits.document)
        return check_last_bracket(v);
    bl_arena scratch = {0};
    bl_buffer bytes = {0};
    bl_json json = {&scratch};
    v->view->arena->failed |= !bl_db_read_content(v->view->db, v->content, &bytes);
    const char *text = bl_buffer_text(&bytes);
    size_t size = bytes.size;
    bl_encoding_keep(&scratch, &text, &size);
    bl_buffer_free(&bytes);
    bl_wholeness wholeness = BL_WHOLE;
    if (text && !bl_json_read_within(&json, text, size, &v->view->limits)) {
        bl_diagnostics_finish(&json);
        const bl_diagnostic *error = first_syntax_error(&json);
        if (error ? strcmp(error->code, "limit") == 0 : !json.complete) {
            wholeness = check_last_bracket(v);
        } else if (error) {
            wholeness = fail(v, json.complete ? BL_UNCLEAR : BL_BROKEN, error->message);
            v->line = error->line;
            v->column = error->column;
        }
    }
    v->view->arena->failed |= scratch.failed;
    bl_arena_free(&scratch);
    return wholeness;
}

static bl_wholeness check_container(version *v) {
    bl_wholeness wholeness = bl_container_check(v->view->db, v->content);
    return fail(v, wholeness,
                wholeness == BL_UNCLEAR
                    ? "It doesn't start as a file of its sort does."
                    : "It is cut short, or only stands for the real file. Copy or export it again.");
}

/** The buffers of the .gltf file at `model`, or only the one at `only`. One that is missing may yet arrive. */
static bl_wholeness check_buffers(version *v, const char *model, const char *only) {
    bl_arena scratch = {0};
    bl_files files = {&v->view->source, &scratch, v->view->limits};
    bl_json json = {&scratch};
    const bl_listing *listing = bl_files_at(&files, model);
    if (listing && listing->size <= files.limits.document)
        bl_files_read_json(&files, listing, &json);
    bl_wholeness wholeness = BL_WHOLE;
    BL_JSON_EACH (buffer, bl_json_member(json.root, "buffers")) {
        const char *uri = bl_json_text(buffer, "uri");
        const bl_listing *file = uri && !bl_text_starts_with(uri, "data:")
                                     ? bl_files_beside(&files, model, bl_percent_decode(&scratch, uri, strlen(uri)))
                                     : NULL;
        double needed = bl_json_number(buffer, "byteLength", 0);
        if (file && (double)file->size < needed && (!only || strcmp(only, file->path) == 0))
            wholeness = fail(v, BL_BROKEN,
                             bl_arena_print(&scratch,
                                            "\"%s\" has %zu of the %.0f bytes that \"%s\" needs. Send the two in one "
                                            "commit, once both are written.",
                                            file->path, file->size, needed, model));
    }
    v->view->arena->failed |= scratch.failed;
    bl_arena_free(&scratch);
    return wholeness;
}

static bl_wholeness check_buffer(version *v) {
    bl_problem_index *index =
        bl_problem_index_open(v->projects, v->view->db, (bl_project_state){v->view->at.project, .is_head = true});
    v->view->arena->failed |= !index;
    if (!index)
        return BL_WHOLE;
    bl_indexed_files users = bl_problem_index_dependents(index, v->path, v->view->arena);
    bl_wholeness wholeness = BL_WHOLE;
    for (int i = 0; i < users.count && wholeness == BL_WHOLE; i++)
        if (bl_text_ends_with_ignoring_case(users.items[i]->path, ".gltf"))
            wholeness = check_buffers(v, users.items[i]->path, v->path);
    bl_problem_index_close(index);
    return wholeness;
}

/** Why the file can't be opened as `format`, or NULL. */
static const char *try_to_open(version *v, const bl_format *format) {
    bl_files files = bl_view_files(v->view);
    const bl_listing *file = bl_files_at(&files, v->path);
    const char *fault = "It could not be read.";
    if (file)
        bl_files_open(&files, file, format, NULL, &fault);
    bl_files_let_go(&files);
    return fault;
}

static bl_wholeness check_atlas(version *v) {
    const char *fault = v->content->size ? try_to_open(v, &bl_atlas_format) : "";
    return fault ? fail(v, v->content->size ? BL_UNCLEAR : BL_BROKEN, fault) : BL_WHOLE;
}

/** A model that is whole and that Backlot can't read, say for a limit, may still be one that the game draws. */
static bl_wholeness check_model(version *v) {
    bool is_text = bl_text_ends_with_ignoring_case(v->path, ".gltf");
    if (is_text && check_buffers(v, v->path, NULL) == BL_BROKEN)
        return BL_BROKEN;
    const char *fault = try_to_open(v, &bl_model_file_format);
    if (!fault)
        return BL_WHOLE;
    return fail(v, (is_text ? check_last_bracket(v) : check_container(v)) == BL_WHOLE ? BL_UNCLEAR : BL_BROKEN, fault);
}

typedef bl_wholeness (*checker)(version *v);

static checker checker_of(const char *path) {
    if (bl_path_is_converted(path))
        return NULL;
    for (const char *const *extension = bl_model_extensions; *extension; extension++)
        if (bl_text_ends_with_ignoring_case(path, *extension))
            return check_model;
    return bl_text_ends_with_ignoring_case(path, ".vrma")    ? check_model
           : bl_text_ends_with_ignoring_case(path, ".bin")   ? check_buffer
           : bl_text_ends_with_ignoring_case(path, ".atlas") ? check_atlas
           : bl_path_may_be_document(path)                   ? check_json
           : bl_path_is_media(path)                          ? check_container
                                                             : NULL;
}

/** It is held against what games have, which is not a flagged revision. */
static void check_replacement(bl_project_context *projects, bl_view *after, const bl_change *change, bl_json *report) {
    checker check = checker_of(change->path);
    version fresh = {projects, after, change->path, &change->after.content};
    bl_wholeness wholeness = check ? check(&fresh) : BL_WHOLE;
    if (wholeness == BL_WHOLE)
        return;
    bl_view before;
    bl_stored_file good;
    bl_project_state shown = {after->at.project, .is_head = true, .hides_invalid = true};
    bl_view_start(&before, projects, after->db, shown, after->arena);
    if (!bl_db_find_file(after->db, shown, change->path, after->arena, &good) ||
        check(&(version){projects, &before, change->path, &good.content}) <= wholeness)
        return;
    bl_report(report, BL_ERROR, "unreadable", NULL, "%s This would replace a version that can be read.",
              change->after.content.size ? fresh.fault : "It is empty.");
    bl_diagnostics_finish(report);
    if (fresh.line && report->diagnostic_count) {
        report->diagnostics->line = fresh.line;
        report->diagnostics->column = fresh.column;
    }
}

void bl_change_check_content(bl_project_context *projects, bl_view *after, const bl_change *change, bl_json *report) {
    if (!change->before.is_invalid && strcmp(change->before.content.digest.hex, change->after.content.digest.hex) == 0)
        return;
    const char *secret =
        change->allows_secret ? NULL : bl_view_find_secret(after, change->path, &change->after.content);
    if (secret) {
        bl_report(report, BL_ERROR, "secret", NULL, "%s Every player could read it.", secret);
        bl_diagnostics_finish(report);
    } else if (change->conversion_fault) {
        bl_report(report, change->allows_unreadable ? BL_WARNING : BL_ERROR, "unreadable", NULL, "%s",
                  change->conversion_fault);
        bl_diagnostics_finish(report);
    } else if (change->has_own_conversion) {
        bl_report(report, BL_WARNING, "own-conversion", NULL,
                  "Another program wrote \"%s.glb\", which is used in its place. Update that too, or delete it to have "
                  "this converted.",
                  change->path);
        bl_diagnostics_finish(report);
    } else if (change->before.revision && !change->allows_unreadable) {
        check_replacement(projects, after, change, report);
    }
}
