#include "data/documents/document.h"

#include "base/limits.h"
#include "base/path.h"
#include "data/documents/kind_table.h"
#include "json/encoding.h"
#include "json/patch.h"

#include <string.h>

static const char WITH_MARK[] = "UTF-8 with a byte-order mark";

/** Reads the current text afresh. A mark that the syntax's owner refuses is no part of today's form. */
static void parse(bl_document *document, const bl_syntax *syntax, const bl_limits *limits) {
    size_t mark = syntax->refuses_mark ? bl_json_mark_size(document->current_text, document->current_size) : 0;
    document->current_text += mark;
    document->current_size -= mark;
    document->encoding = mark && !document->encoding ? WITH_MARK : document->encoding;
    document->json = (bl_json){&document->arena, .syntax = syntax};
    document->is_json = bl_json_read_within(&document->json, document->current_text, document->current_size, limits);
}

/** Gives a .json file the kind that its content shows, and reads it again where that kind's syntax could differ. */
static void recognise(bl_document *document, const bl_limits *limits) {
    const bl_json *json = &document->json;
    const bl_kind *kind = bl_kind_of_content(document->path, json->root);
    if (!kind && !document->is_json) {
        /* The most forgiving syntax can show what a text is that the first could not get through. */
        bl_arena scratch = {.allocator = document->arena.allocator};
        bl_json trial = {&scratch, .syntax = &bl_libgdx_json};
        kind = bl_json_read_within(&trial, json->text, json->size, limits)
                   ? bl_kind_of_content(document->path, trial.root)
                   : NULL;
        document->arena.failed |= scratch.failed;
        bl_arena_free(&scratch);
    }
    const bl_syntax *syntax = bl_kind_syntax(kind);
    bool is_plain =
        document->is_json && !json->is_relaxed && !json->has_repeats && !bl_json_mark_size(json->text, json->size);
    if (syntax != json->syntax && !is_plain)
        parse(document, syntax, limits);
    document->json.syntax = syntax;
    *(document->is_json ? &document->kind : &document->resembles) = kind;
}

/** A file of no kind is never refused. Its first syntax error becomes a warning, and the rest are dropped. */
static void report_as_plain_file(bl_document *document) {
    bl_json *json = &document->json;
    const bl_diagnostic *first = bl_diagnostics_first(json, BL_ERROR);
    bl_diagnostic fault = first ? *first : (bl_diagnostic){0};
    json->diagnostic_count = json->error_count = 0;
    json->diagnostic_bytes = 0;
    memset(json->omitted, 0, sizeof json->omitted);
    if (first)
        bl_report_at(json, BL_WARNING, fault.code, NULL, fault.offset,
                     "%s Until then this file is not JSON, so it has no kind and is not checked.", fault.message);
}

static void upgrade(bl_document *document, const bl_limits *limits) {
    bl_buffer patch_text = {.allocator = document->arena.allocator}, upgraded = patch_text;
    document->kind->upgrade(&document->json, document->reading.content, &patch_text);
    bl_json patch = {.arena = &document->arena};
    if (patch_text.size && bl_json_read(&patch, patch_text.bytes, patch_text.size, limits->nesting + 2) &&
        bl_patch_apply(&document->json, &patch, BL_MERGE_PATCH, limits, &upgraded) == BL_PATCH_APPLIED) {
        document->is_legacy = true;
        document->current_text = bl_arena_copy(&document->arena, upgraded.bytes, upgraded.size);
        document->current_size = upgraded.size;
        bl_report(&document->json, BL_INFO, "legacy-form", NULL,
                  "This %s is in the legacy form. It is converted when read, and an edit saves it in today's form.",
                  document->kind->noun);
    } else if (patch_text.size || patch_text.failed) {
        const bl_diagnostic *cause = bl_diagnostics_first(&patch, BL_ERROR);
        document->arena.failed |= !cause || patch_text.failed;
        bl_report(&document->json, BL_ERROR, "limit", NULL, "This legacy form can't be converted. %s",
                  cause ? cause->message : "");
    }
    bl_buffer_free(&patch_text);
    bl_buffer_free(&upgraded);
}

static void report_encoding(bl_document *document) {
    bl_json *json = &document->json;
    if (bl_document_is_in_doubt(document))
        bl_report(json, BL_WARNING, "encoding", NULL,
                  "This file is not UTF-8, and is read as Windows-1252, which may be wrong. Save it as UTF-8, or name "
                  "its encoding to `backlot recode`.");
    else if (json->syntax->needs_utf8)
        bl_report_refusal(json, "encoding", NULL, "", "It is in %s. Save it as UTF-8 with no byte-order mark.",
                          document->encoding);
    else
        bl_report(json, BL_INFO, "encoding", NULL,
                  "This file is in %s. It is converted when read, and an edit saves it as UTF-8.", document->encoding);
}

static void read_content(bl_document *document, const bl_limits *limits) {
    bl_json *json = &document->json;
    if (document->encoding)
        report_encoding(document);
    if (!json->complete)
        return;
    bl_files *files = document->files.source ? &document->files : NULL;
    bl_reader reader = {json, *limits, .path = document->path, .files = files, .document = document};
    document->reading = document->kind->read(&reader);
    if (document->side.error_count)
        bl_report(json, BL_WARNING, "side-file", NULL, "\"%s\" has errors, so it is not used.", document->side_path);
    if (document->kind->upgrade && json->error_count == 0 && !document->arena.failed)
        upgrade(document, limits);
}

static void read_file(bl_document *document, const char *bytes, size_t size, const bl_limits *limits) {
    bl_ruling ruling =
        document->kind ? (bl_ruling){true, document->kind} : bl_kind_ruling(&document->files, document->path);
    document->kind = ruling.kind;
    if (size > limits->document) {
        bl_report(&document->json, document->kind ? BL_ERROR : BL_WARNING, "limit", NULL,
                  "This file is larger than the document limit of %s (max-document), so it is not read.",
                  bl_size_describe(limits->document).text);
        return;
    }
    document->encoding = bl_encoding_keep(&document->arena, &bytes, &size);
    document->current_text = bytes;
    document->current_size = size;
    if (!bytes)
        return;
    parse(document, bl_kind_syntax(document->kind), limits);
    if (!ruling.is_given && !bl_path_is_side_file(document->path))
        recognise(document, limits);
    if (document->kind)
        read_content(document, limits);
    else
        report_as_plain_file(document);
}

bl_document *bl_document_read(const void *bytes, size_t size, const bl_document_options *options) {
    return bl_document_read_among(bytes, size, options, NULL);
}

bl_document *bl_document_read_among(const void *bytes, size_t size, const bl_document_options *options,
                                    const bl_source *source) {
    bl_document_options given = options ? *options : (bl_document_options){0};
    bl_limits limits = bl_limits_resolve(&given.limits);
    bl_document *document = bl_allocate(&given.allocator, 1, sizeof *document);
    if (!document)
        return NULL;
    atomic_init(&document->holders, 1);
    document->arena.allocator = given.allocator;
    document->json.arena = document->side.arena = &document->arena;
    document->files = (bl_files){source, &document->arena, limits};
    document->path = bl_arena_print(&document->arena, "%s", given.path ? given.path : "");
    document->kind = given.kind ? given.kind : bl_kind_of_path(document->path);
    if (document->kind || !given.path || bl_path_may_be_document(given.path))
        read_file(document, bytes, size, &limits);
    if (!document->reading.name)
        document->reading.name = bl_path_stem(&document->arena, document->path);
    document->files.source = NULL;
    bl_diagnostics_finish(&document->json);
    bl_diagnostics_finish(&document->side);
    if (document->arena.failed) {
        bl_document_destroy(document);
        return NULL;
    }
    return document;
}

bl_document *bl_document_hold(const bl_document *document) {
    bl_document *held = (bl_document *)document;
    atomic_fetch_add(&held->holders, 1);
    return held;
}

void bl_document_destroy(bl_document *document) {
    if (!document || atomic_fetch_sub(&document->holders, 1) > 1)
        return;
    bl_document_destroy(atomic_load(&document->whole));
    bl_files_let_go(&document->files);
    bl_allocator allocator = document->arena.allocator;
    bl_arena_free(&document->arena);
    bl_free(&allocator, document);
}

const bl_kind *bl_document_kind(const bl_document *document) {
    return document->kind;
}

bool bl_document_is_valid(const bl_document *document) {
    return document->json.error_count == 0;
}

bool bl_document_is_in_doubt(const bl_document *document) {
    return bl_text_equal(document->encoding, BL_ASSUMED_ENCODING);
}

void bl_document_write_strict(const bl_document *document, bl_buffer *out) {
    bl_arena scratch = {.allocator = out->allocator};
    bl_json upgraded = {&scratch, .syntax = document->json.syntax};
    const bl_json *json = document->is_legacy ? &upgraded : &document->json;
    if (document->is_legacy)
        bl_json_read(&upgraded, document->current_text, document->current_size, SIZE_MAX);
    size_t mark = bl_json_mark_size(json->text, json->size);
    if (json->root && (json->is_relaxed || json->has_repeats))
        bl_json_write(out, NULL, json, json->root);
    else
        bl_buffer_append(out, json->text + mark, json->size - mark);
    out->failed |= scratch.failed;
    bl_arena_free(&scratch);
}

bool bl_document_is_converted(const bl_document *document) {
    return document->kind && (document->encoding || document->is_legacy);
}

const bl_diagnostic *bl_document_diagnostics(const bl_document *document, int *count) {
    *count = document->json.diagnostic_count;
    return document->json.diagnostics;
}

const char *bl_document_path(const bl_document *document) {
    return document->path;
}

const char *bl_document_name(const bl_document *document) {
    return document->reading.name;
}

const char *bl_document_summary(const bl_document *document) {
    return bl_document_is_valid(document) && document->reading.summary ? document->reading.summary : "";
}

const void *bl_document_content(const bl_document *document, const bl_kind *kind) {
    return document && document->kind == kind && bl_document_is_valid(document) ? document->reading.content : NULL;
}
