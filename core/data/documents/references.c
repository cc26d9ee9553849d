#include "data/documents/references.h"

#include "base/accents.h"
#include "base/limits.h"
#include "base/path.h"
#include "base/url.h"
#include "data/documents/document.h"

#include <string.h>

/** NULL when there is nothing to look for, or nowhere to look. */
static const char *text_to_follow(const bl_reader *reader, const bl_json_value *value) {
    return reader->files && bl_json_is(value, BL_JSON_STRING) && !bl_text_is_blank(value->text) ? value->text : NULL;
}

/** What an included file names is that file's own reference, and is rewritten there. */
void bl_refer_as(bl_reader *reader, bl_reference reference) {
    if (bl_json_graft_of(reference.value))
        return;
    bl_document *document = reader->document;
    bl_reference *all = bl_arena_grow(&document->arena, document->references, document->reference_count, sizeof *all);
    if (all) {
        all[document->reference_count++] = reference;
        document->references = all;
    }
}

void bl_refer(bl_reader *reader, const bl_json_value *value, const char *target, bl_reference_form form) {
    if (reader->files)
        bl_refer_as(reader,
                    (bl_reference){reader->json, value, "", bl_arena_print(reader->json->arena, "%s", target), form});
}

void bl_refer_through(bl_reader *reader, const bl_json_value *value, const char *through, const char *written,
                      const char *target) {
    bl_refer_as(reader,
                (bl_reference){reader->json, value, "", target, BL_IMPLIED, .through = through, .written = written});
}

void bl_refer_to_part(bl_reader *reader, const bl_json_value *value, const char *target, const bl_json_value *name) {
    bl_arena *arena = reader->json->arena;
    if (text_to_follow(reader, value))
        bl_refer_as(reader, (bl_reference){reader->json, value, "", bl_arena_print(arena, "%s", target), BL_BY_PART,
                                           .part = bl_json_pointer(arena, name)});
}

static void warn_missing(bl_reader *reader, const bl_json_value *value, const char *noun, const char *written) {
    bl_listings alike = bl_files_find(reader->files, bl_path_stem(reader->json->arena, written));
    const char *hint = "";
    for (int i = 0; i < alike.count && !*hint; i++)
        if (strcmp(alike.items[i].path, reader->path) != 0 && !bl_kind_of_path(alike.items[i].path))
            hint = bl_arena_print(reader->json->arena, " Did you mean \"%s\"?", alike.items[i].path);
    bl_report(reader->json, BL_WARNING, "missing-file", value, "The %s \"%.200s\" is not in the project.%s", noun,
              written, hint);
}

/** Reports nothing when there is no such file. */
static const bl_listing *follow_path(bl_reader *reader, const bl_json_value *value, const char *written,
                                     const char *suffix) {
    bool is_loose = false;
    const bl_json_value *graft = bl_json_graft_of(value);
    const bl_listing *file = bl_files_resolve(reader->files, graft ? graft->key : reader->path, written, &is_loose);
    if (file)
        bl_refer_as(reader, (bl_reference){reader->json, value, suffix, file->path, BL_BY_PATH});
    if (is_loose && file)
        bl_report(reader->json, BL_WARNING, "loose-path", value,
                  "This is taken to mean \"%s\". Write it with \"/\" and in that letter case%s, or a game on Linux "
                  "won't find it.",
                  file->path, bl_text_is_ascii(written) ? "" : ", with its accents encoded as they are there");
    return file;
}

const bl_listing *bl_refer_to_path(bl_reader *reader, const bl_json_value *value, const char *noun) {
    const char *text = text_to_follow(reader, value);
    const bl_listing *file = text ? follow_path(reader, value, text, "") : NULL;
    if (text && !file)
        warn_missing(reader, value, noun, text);
    return file;
}

const bl_listing *bl_refer_to_fragment(bl_reader *reader, const bl_json_value *value, const char *noun,
                                       const char **fragment) {
    const char *text = text_to_follow(reader, value);
    *fragment = NULL;
    if (!text)
        return NULL;
    /* Both a path and a clip's name may have a "#" of their own. */
    for (const char *end = text + strcspn(text, "#");; end += 1 + strcspn(end + 1, "#")) {
        const bl_listing *file =
            follow_path(reader, value, bl_arena_print(reader->json->arena, "%.*s", (int)(end - text), text), end);
        *fragment = file && *end ? end + 1 : NULL;
        if (file)
            return file;
        if (!*end || end - text > 1024)
            break;
    }
    warn_missing(reader, value, noun, bl_arena_print(reader->json->arena, "%.*s", (int)strcspn(text, "#"), text));
    return NULL;
}

const bl_listing *bl_refer_to_stem(bl_reader *reader, const bl_json_value *value, const char *noun,
                                   const char *const *extensions) {
    const char *text = text_to_follow(reader, value);
    const bl_listing *file = text ? bl_files_by_stem(reader->files, reader->path, text, extensions) : NULL;
    if (!file)
        return bl_refer_to_path(reader, value, noun);
    bl_refer_as(reader, (bl_reference){reader->json, value, "", file->path, BL_BY_STEM, extensions});
    return file;
}

const bl_listing *bl_refer_to_uri(bl_reader *reader, const bl_json_value *value) {
    const char *text = text_to_follow(reader, value);
    if (!text || text[strcspn(text, ":/")] == ':')
        return NULL;
    const char *path = bl_percent_decode(reader->json->arena, text, strlen(text));
    const bl_listing *file = bl_files_beside(reader->files, reader->path, path);
    if (file)
        bl_refer(reader, value, file->path, BL_BY_URI);
    else
        warn_missing(reader, value, "file", path);
    return file;
}

static const void *read_document(bl_opening *opening) {
    bl_arena scratch = {.allocator = opening->arena->allocator};
    bl_document_options options = {opening->file->path, bl_kind_named(opening->variant), opening->files->limits,
                                   scratch.allocator};
    const char *bytes = opening->file->size <= options.limits.document
                            ? bl_files_read_all(opening->files, opening->file, &scratch)
                            : NULL;
    bl_document *document = bytes ? bl_document_read(bytes, opening->file->size, &options) : NULL;
    opening->arena->failed |= scratch.failed || (bytes && !document);
    opening->arena->size += document ? document->arena.size : 0;
    bl_arena_free(&scratch);
    if (!document || bl_document_is_valid(document))
        return document;
    bl_document_destroy(document);
    return bl_opening_fail(opening, "It has errors.");
}

static void destroy_document(const void *content) {
    bl_document_destroy((bl_document *)content);
}

static const bl_format document_format = {"document", read_document, destroy_document};

const bl_document *bl_files_open_document(bl_files *files, const bl_listing *file, const bl_kind *kind,
                                          const char **fault) {
    return bl_files_open(files, file, &document_format, kind->name, fault);
}

const bl_document *bl_refer_to_document(bl_reader *reader, const bl_json_value *value, const bl_kind *kind) {
    const char *text = text_to_follow(reader, value);
    if (!text)
        return NULL;
    bl_arena *arena = reader->json->arena;
    bl_listings found = bl_files_find(reader->files, kind->goes_by_any_case ? bl_text_trimmed(arena, text) : text);
    /* By its name, then by its stem; then both again, for a kind that takes any letter case. */
    for (int round = 0; round < (kind->goes_by_any_case ? 4 : 2); round++) {
        bl_reference_form form = round % 2 ? BL_BY_STEM : BL_BY_NAME;
        for (const bl_listing *file = found.items; file && file < found.items + found.count; file++) {
            const char *own = form == BL_BY_STEM   ? bl_path_stem(arena, file->path)
                              : kind->names_itself ? file->name
                                                   : NULL;
            if (own && bl_text_ends_with_ignoring_case(file->path, kind->extension) &&
                (round < 2 ? bl_text_equal(text, own) : bl_text_is_same_word(text, own))) {
                bl_refer(reader, value, file->path, form);
                return bl_reader_open(reader, value, file, &document_format, kind->name);
            }
        }
    }
    bl_report(reader->json, BL_WARNING, "missing-file", value,
              "No %s in the project has the id or the file name \"%.200s\".", kind->noun, text);
    return NULL;
}

const void *bl_reader_open(bl_reader *reader, const bl_json_value *value, const bl_listing *file,
                           const bl_format *format, const char *variant) {
    const char *fault = NULL;
    const void *content = file ? bl_files_open(reader->files, file, format, variant, &fault) : NULL;
    if (fault)
        bl_report(reader->json, BL_WARNING, "unusable-file", value, "\"%s\" can't be used. %s", file->path, fault);
    return content;
}

const char *bl_side_path(bl_arena *arena, const char *path) {
    return bl_arena_print(arena, "%.*s%s" BL_SIDE_ENDING, (int)(bl_path_name(path) - path), path,
                          bl_path_stem(arena, path));
}

bool bl_path_may_have_side_file(const char *path) {
    const bl_kind *kind = bl_kind_of_path(path);
    return kind ? kind->side_shape != NULL : bl_path_may_be_document(path);
}

const bl_listing *bl_files_owner(bl_files *files, const char *path) {
    int size = (int)(strlen(path) - strlen(BL_SIDE_ENDING));
    const char *name = bl_path_name(path);
    bl_listings found = bl_files_find(files, bl_arena_print(files->arena, "%.*s", size - (int)(name - path), name));
    /* The kinds with an extension of their own come first: a .json file may turn out to have no kind. */
    for (int needs_kind = 1; needs_kind >= 0; needs_kind--)
        for (const bl_listing *file = found.items; file && file < found.items + found.count; file++)
            if ((!needs_kind || bl_kind_of_path(file->path)) && bl_path_may_have_side_file(file->path) &&
                bl_text_equal(bl_side_path(files->arena, file->path), path))
                return file;
    return NULL;
}

static bool parse_side_file(bl_document *document, const bl_listing *file) {
    bl_json *json = &document->side;
    bl_limits *limits = &document->files.limits;
    if (file->size > limits->document) {
        bl_report(json, BL_ERROR, "limit", NULL, "This file is larger than the document limit of %s (max-document).",
                  bl_size_describe(limits->document).text);
        return false;
    }
    json->syntax = &bl_commented_json;
    return bl_files_read_json(&document->files, file, json);
}

bl_reader *bl_read_side_file(bl_reader *reader, void *out) {
    bl_document *document = reader->document;
    const bl_listing *file =
        reader->files ? bl_files_at(reader->files, bl_side_path(&document->arena, reader->path)) : NULL;
    const bl_listing *owner = file ? bl_files_owner(reader->files, file->path) : NULL;
    bl_reader *side = file ? bl_arena_take(&document->arena, 1, sizeof *side) : NULL;
    if (!side || (owner && strcmp(owner->path, reader->path) != 0))
        return NULL;
    document->side_path = file->path;
    *side =
        (bl_reader){&document->side, reader->limits, .path = file->path, .files = reader->files, .document = document};
    if (!parse_side_file(document, file) || !bl_read_object(side, document->side.root, document->kind->side_shape, out))
        return NULL;
    bl_check_schema_version(side, bl_json_text(document->side.root, "schemaVersion"), BL_ERROR);
    return side;
}
