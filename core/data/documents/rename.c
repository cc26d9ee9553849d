#include "data/documents/rename.h"

#include "base/number.h"
#include "base/path.h"
#include "base/url.h"
#include "json/patch.h"
#include "json/writer.h"

#include <stdlib.h>
#include <string.h>

/** One reference, as it must resolve after the renaming. */
typedef struct link {
    bl_files *files;
    const bl_reference *reference;
    const char *from, *target;
} link;

static const char *moved(const bl_renaming *renaming, const char *path) {
    const char *new_path = bl_table_get(&renaming->moves, path);
    return new_path ? new_path : path;
}

static bool is_target(const link *l, const bl_listing *file) {
    return file && strcmp(file->path, l->target) == 0;
}

/** Another letter case finds the file too, but not for a game on Linux, so it won't do for a file that moves. */
static bool leads_there(const link *l, const char *path) {
    bool is_loose = false;
    return path && is_target(l, bl_files_resolve(l->files, l->from, path, &is_loose)) &&
           (!is_loose || strcmp(l->target, l->reference->target) == 0);
}

static bool is_beside(const link *l, const char *path) {
    return is_target(l, bl_files_beside(l->files, l->from, path)) && leads_there(l, path);
}

/** From the folder of `from`, with as many "../" as it takes. */
static const char *relative_path(const link *l) {
    size_t shared = 0;
    for (size_t i = 0; l->from[i] && l->from[i] == l->target[i]; i++)
        shared = l->from[i] == '/' ? i + 1 : shared;
    const char *path = l->target + shared;
    for (const char *at = l->from + shared; (at = strchr(at, '/')) != NULL; at++)
        path = bl_arena_print(l->files->arena, "../%s", path);
    return path;
}

/** The new path from the same folder as the old was written from, and with the same start; or NULL. */
static const char *same_style(const link *l, const char *written) {
    int start = bl_text_starts_with(written, "./") ? 2 : written[0] == '/';
    const char *old = l->reference->target;
    if (!bl_text_ends_with_ignoring_case(old, written + start))
        return NULL;
    size_t base = strlen(old) - strlen(written + start);
    return strncmp(old, l->target, base) == 0
               ? bl_arena_print(l->files->arena, "%.*s%s", start, written, l->target + base)
               : NULL;
}

static const char *new_path(const link *l, const char *written) {
    const char *choices[] = {written, same_style(l, written), l->target};
    for (int i = 0; i < BL_COUNT(choices); i++)
        if (leads_there(l, choices[i]))
            return choices[i];
    return relative_path(l);
}

static const char *new_stem(const link *l, const char *written) {
    const char *const *extensions = l->reference->extensions;
    const char *stem = bl_path_stem(l->files->arena, l->target);
    bool keeps_stem = strcmp(stem, bl_path_stem(l->files->arena, l->reference->target)) == 0;
    if (extensions && keeps_stem && is_target(l, bl_files_by_stem(l->files, l->from, written, extensions)))
        return written;
    return !extensions || is_target(l, bl_files_by_stem(l->files, l->from, stem, extensions)) ? stem
                                                                                              : new_path(l, l->target);
}

static const char *new_uri(const link *l, const char *written) {
    bl_arena *arena = l->files->arena;
    if (is_beside(l, bl_percent_decode(arena, written, strlen(written))))
        return written;
    bl_buffer uri = {.allocator = arena->allocator};
    bl_percent_encode(&uri, relative_path(l));
    return bl_buffer_keep(&uri, arena);
}

/** "" for a number, which only the key of a row can be. */
static const char *text_of(const bl_reference *reference) {
    return reference->is_key ? reference->value->key : reference->value->text ? reference->value->text : "";
}

static const char *new_text(const bl_renaming *renaming, const link *l) {
    const bl_reference *reference = l->reference;
    const char *text = text_of(reference);
    const char *written =
        bl_arena_print(l->files->arena, "%.*s", (int)(strlen(text) - strlen(reference->suffix)), text);
    if (renaming->path)
        return reference->form == renaming->form && strcmp(reference->target, renaming->path) == 0 &&
                       (reference->part ? strcmp(reference->part, renaming->pointer) == 0
                                        : bl_text_equal_ignoring_case(text, renaming->old_name))
                   ? renaming->new_name
                   : text;
    if (reference->form == BL_BY_PATH)
        return bl_arena_print(l->files->arena, "%s%s", new_path(l, written), reference->suffix);
    if (reference->form == BL_BY_URI)
        return bl_arena_print(l->files->arena, "%s%s", new_uri(l, written), reference->suffix);
    return reference->form == BL_BY_STEM ? new_stem(l, written) : text;
}

static bool is_still_implied(const bl_renaming *renaming, const link *l) {
    const bl_reference *reference = l->reference;
    if (reference->through)
        return is_beside(&(link){l->files, reference, moved(renaming, reference->through), l->target},
                         reference->written);
    return strcmp(bl_path_name(l->target), bl_path_name(reference->target)) == 0;
}

/** A value or a key, and the name that takes its place. Unlike a JSON Patch, this leaves a renamed key where it is. */
typedef struct splice {
    size_t start, end;
    const char *name;
    bool is_number;
} splice;

typedef struct splices {
    splice *items;
    int count;
} splices;

static size_t end_of_key(const bl_json *json, const bl_json_value *member) {
    size_t at = member->key_start + 1;
    while (at < member->start && json->text[at] != json->text[member->key_start])
        at += json->text[at] == '\\' ? 2 : 1;
    return at + 1;
}

static void add_splice(bl_arena *arena, splices *all, const bl_json *json, const bl_json_value *value, bool is_key,
                       const char *name) {
    splice *items = value ? bl_arena_grow(arena, all->items, all->count, sizeof *items) : NULL;
    double number;
    if (!items)
        return;
    all->items = items;
    items[all->count++] = is_key ? (splice){value->key_start, end_of_key(json, value), name}
                                 : (splice){value->start, value->end, name,
                                            value->type == BL_JSON_NUMBER && bl_number_parse(name, &number)};
}

static int by_start(const void *left, const void *right) {
    size_t a = ((const splice *)left)->start, b = ((const splice *)right)->start;
    return (a > b) - (a < b);
}

static void write_spliced(const bl_json *json, splices all, bl_buffer *out) {
    qsort(all.items, (size_t)all.count, sizeof *all.items, by_start);
    size_t done = 0;
    for (const splice *next = all.items; next < all.items + all.count; next++) {
        if (next->start < done)
            continue;
        bl_buffer_append(out, json->text + done, next->start - done);
        if (next->is_number)
            bl_buffer_add(out, next->name);
        else
            bl_write_quoted(out, next->name, strlen(next->name));
        done = next->end;
    }
    bl_buffer_append(out, json->text + done, json->size - done);
}

typedef struct name_search {
    const bl_renaming *renaming;
    const bl_json *json;
    splices *all;
} name_search;

static void follow_name(void *context, const bl_name_use *use) {
    const name_search *search = context;
    const bl_renaming *renaming = search->renaming;
    bl_arena *arena = renaming->after->arena;
    if (!bl_text_equal(use->name->text, renaming->old_name) || !bl_text_equal(use->path, renaming->path) ||
        !bl_text_equal(bl_json_pointer(arena, use->name), renaming->pointer))
        return;
    const char *text = use->value->text;
    add_splice(
        arena, search->all, search->json, use->value, false,
        bl_arena_print(arena, "%.*s%s%s", (int)use->start, text, renaming->new_name, text + use->start + use->size));
}

bool bl_rewrite_references(const bl_renaming *renaming, const char *path, bl_examined file, bl_buffer *text) {
    bl_arena *arena = renaming->after->arena;
    splices all = {0};
    bool is_whole = true;
    if (bl_text_equal(path, renaming->path))
        add_splice(arena, &all, file.json, bl_json_at(arena, file.json->root, renaming->pointer), renaming->is_key,
                   renaming->new_name);
    for (int i = 0; i < file.document->reference_count; i++) {
        const bl_reference *reference = &file.document->references[i];
        link l = {renaming->after, reference, moved(renaming, path), moved(renaming, reference->target)};
        if (reference->json != file.json || reference->form == BL_BY_SETTINGS)
            continue;
        if (reference->form == BL_IMPLIED) {
            is_whole &= is_still_implied(renaming, &l);
            continue;
        }
        const char *name = new_text(renaming, &l);
        if (strcmp(name, text_of(reference)) != 0)
            add_splice(arena, &all, file.json, reference->value, reference->is_key, name);
    }
    const bl_kind *kind = file.json == &file.document->json ? file.document->kind : NULL;
    const void *content =
        renaming->path && kind && kind->list_name_uses ? bl_document_content(file.document, kind) : NULL;
    if (content)
        kind->list_name_uses(content, path, follow_name, &(name_search){renaming, file.json, &all});
    if (all.count)
        write_spliced(file.json, all, text);
    return is_whole;
}
