#include "data/library/library.h"

#include "base/error.h"
#include "base/hash.h"
#include "base/limits.h"
#include "base/path.h"
#include "data/library/entries.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef bl_library_entry entry;
typedef bl_library_asset asset;

/** The documents that go by one name, best first. */
typedef struct named {
    const bl_document *document;
    const struct named *next;
} named;

bl_library *bl_library_create(const bl_library_options *options) {
    bl_library_options given = options ? *options : (bl_library_options){0};
    bl_library *library = bl_allocate(&given.allocator, 1, sizeof *library);
    if (library) {
        library->arena.allocator = given.allocator;
        library->limits = given.limits;
        library->hull_volume = given.hull_volume;
        library->omitted.arena = &library->arena;
        library->by_path.arena = library->by_name.arena = library->index.by_key.arena = &library->arena;
    }
    return library;
}

static void release_document(asset *held) {
    bl_document_destroy(held->document);
    bl_document_destroy(held->unusable);
    held->document = held->unusable = NULL;
}

void bl_library_destroy(bl_library *library) {
    if (!library)
        return;
    for (asset *held = library->assets; held && held < library->assets + library->count; held++) {
        release_document(held);
        bl_arena arena = held->file->arena;
        if (--held->file->holders > 0)
            continue;
        bl_shared_bytes_release(atomic_load(&held->file->kept));
        bl_arena_free(&arena);
    }
    bl_allocator allocator = library->arena.allocator;
    bl_arena_free(&library->arena);
    bl_free(&allocator, library);
}

static void hold(bl_library *library, asset held) {
    held.file->holders++;
    if (held.document)
        bl_document_hold(held.document);
    if (held.unusable)
        bl_document_hold(held.unusable);
    library->assets[library->count++] = held;
}

static bl_document *read_entry(const bl_library *library, const entry *file, const bl_source *source) {
    bl_document_options options = {file->listing.path, file->kind, library->limits, library->arena.allocator};
    bl_document *document = bl_document_read_among(file->bytes, file->listing.size, &options, source);
    if (!document || !document->resembles)
        return document;
    /* A game must hear that its weapons.json has a typing slip, and not just find it gone. */
    options.kind = document->resembles;
    bl_document_destroy(document);
    return bl_document_read_among(file->bytes, file->listing.size, &options, source);
}

/** Others may look it up by that name before it has been read among them. */
static void learn_name(const bl_library *library, entry *file) {
    bl_document *document = read_entry(library, file, NULL);
    file->listing.name = document ? bl_arena_print(&file->arena, "%s", bl_document_name(document)) : NULL;
    file->arena.failed |= !document;
    bl_document_destroy(document);
}

static void add_entry(bl_library *library, const bl_library *old, const bl_file *inside,
                      const bl_outside_file *outside) {
    /* Most files are only listed, and there may be 100,000. */
    bl_arena arena = {.allocator = library->arena.allocator, .next_block_size = 128};
    entry *file = bl_arena_take(&arena, 1, sizeof *file);
    library->arena.failed |= !file;
    if (!file)
        return;
    file->arena = arena;
    uint64_t version = !outside ? bl_hash_bytes(inside->size, inside->bytes, inside->size) : outside->version;
    file->listing = (bl_listing){bl_arena_print(&file->arena, "%s", inside->path), NULL, inside->size,
                                 version ? version : library->generation};
    file->kind = inside->kind ? inside->kind : bl_kind_of_path(inside->path);
    if (outside) {
        file->outside = *outside;
        file->outside.location = bl_arena_print(&file->arena, "%s", outside->location);
    }
    if (inside->bytes)
        file->bytes = bl_arena_copy(&file->arena, inside->bytes, inside->size);
    library->arena.failed |= file->arena.failed;
    const asset *before = bl_table_get(&old->by_path, inside->path);
    uint64_t lineage = bl_hash_bytes(library->generation, inside->path, strlen(inside->path));
    hold(library, (asset){file, before ? before->document : NULL, .lineage = before ? before->lineage : lineage,
                          .is_new = true});
}

static void find_files(void *context, const char *key, bl_listing_visitor visit, void *visitor) {
    bl_index_find(&((const bl_library *)context)->index, key, visit, visitor);
}

static bool read_file(void *context, const bl_listing *listing, size_t offset, size_t size, void *out) {
    const entry *file = bl_library_entry_at(context, listing->path);
    if (!file->bytes)
        return bl_outside_file_read(&file->outside, offset, size, out);
    memcpy(out, file->bytes + offset, size);
    return true;
}

bl_source bl_library_source(const bl_library *library) {
    return (bl_source){find_files, read_file, (void *)library};
}

/** True for a valid document of `kind`, or its stub. */
static bool is_of_kind(const bl_document *document, const bl_kind *kind) {
    return bl_document_content(document, kind) || (document && document->is_stub && document->kind == kind);
}

/** The last good version of a document outlasts the files that it came from, so it can't stay a stub. */
static void keep_last_version(bl_library *library, const bl_library *old, asset *held) {
    const bl_document *whole = bl_library_bake(old, held->document, NULL);
    bl_document *stub = held->document;
    library->arena.failed |= !whole;
    held->document = whole ? bl_document_hold(whole) : NULL;
    bl_document_destroy(stub);
}

static void read_asset(bl_library *library, const bl_library *old, asset *held, const bl_source *source) {
    const entry *file = held->file;
    bool is_read =
        !file->outside.fetch && (file->kind ? !file->kind->is_for_tools : bl_path_may_be_document(file->listing.path));
    bl_document *document = is_read ? read_entry(library, file, source) : NULL;
    /* One with errors is never run, and is kept for what it says of them. */
    if (document && document->is_stub && !bl_document_is_valid(document))
        document->is_stub = false;
    if (document && document->is_stub)
        document = bl_stub_of(document);
    library->arena.failed |= is_read && !document;
    if (document && file->is_accepted && !bl_document_is_valid(document)) {
        if (is_of_kind(held->document, document->kind))
            keep_last_version(library, old, held);
        else
            release_document(held);
        bl_document_destroy(held->unusable);
        held->unusable = document;
        return;
    }
    release_document(held);
    held->document = document;
    if (document && (!document->kind || document->kind->is_for_tools))
        release_document(held);
}

static int by_path(const void *left, const void *right) {
    return strcmp(((const asset *)left)->file->listing.path, ((const asset *)right)->file->listing.path);
}

static void index_files(bl_library *library) {
    qsort(library->assets, (size_t)library->count, sizeof(asset), by_path);
    for (int i = 0; i < library->count; i++) {
        bl_table_put(&library->by_path, library->assets[i].file->listing.path, &library->assets[i]);
        bl_index_add(&library->index, &library->assets[i].file->listing);
    }
}

static void add_name(bl_library *library, const char *name, const bl_document *document) {
    named *added = bl_arena_take(&library->arena, 1, sizeof *added);
    if (added) {
        *added = (named){document, bl_table_get(&library->by_name, name)};
        bl_table_put(&library->by_name, name, added);
    }
}

/** May give NULL. */
static const char *first_error(bl_library *library, const char *path, const bl_json *json) {
    const bl_diagnostic *error = bl_diagnostics_first(json, BL_ERROR);
    return error ? bl_arena_print(&library->arena, "%s:%d:%d: %s", path, error->line, error->column, error->message)
                 : NULL;
}

static void note_omission(bl_library *library, const char *message, bool is_side_file) {
    bl_library_omission *all =
        message ? bl_arena_grow(&library->arena, library->omissions, library->omission_count, sizeof *all) : NULL;
    if (!all)
        return;
    all[library->omission_count++] = (bl_library_omission){message, is_side_file};
    library->omissions = all;
    bl_table_claim(&library->omitted, message, message);
}

/** A side file may reach a server before its owner, and unchecked. So its errors cost the game only that file. */
static void note_faults(bl_library *library, const asset *held) {
    const bl_document *document = held->document;
    if (held->unusable)
        note_omission(library, first_error(library, held->unusable->path, &held->unusable->json), false);
    if (document)
        note_omission(library, first_error(library, document->side_path, &document->side), true);
    if (document && !library->error)
        library->error = first_error(library, document->path, &document->json);
}

/** Each name added goes before the earlier ones, so this runs from the worst match to the best. */
static void index_documents(bl_library *library) {
    for (int i = 0; i < library->count; i++) {
        note_faults(library, &library->assets[i]);
        if (library->assets[i].document)
            library->documents[library->document_count++] = library->assets[i].document;
    }
    for (int i = library->document_count - 1; i >= 0; i--) {
        const bl_document *document = library->documents[i];
        add_name(library, bl_path_stem(&library->arena, document->path), document);
    }
    for (int i = library->document_count - 1; i >= 0; i--)
        add_name(library, bl_document_name(library->documents[i]), library->documents[i]);
}

static void add_files(bl_library *library, const bl_library *old, const bl_file *files, int count,
                      const bl_outside_file *outside, int outside_count) {
    bl_arena *arena = &library->arena;
    size_t most = (size_t)old->count + (size_t)count + (size_t)outside_count;
    library->generation = old->generation + 1;
    library->assets = bl_arena_take(arena, most, sizeof(asset));
    library->documents = bl_arena_take(arena, most, sizeof(bl_document *));
    bl_table changed = {.arena = arena};
    for (int i = count - 1; i >= 0 && !arena->failed; i--)
        if (!bl_table_claim(&changed, files[i].path, &files[i]) && files[i].bytes)
            add_entry(library, old, &files[i], NULL);
    for (int i = 0; i < outside_count && !arena->failed; i++)
        if (!bl_table_claim(&changed, outside[i].path, &outside[i]))
            add_entry(library, old, &(bl_file){outside[i].path, outside[i].bytes, outside[i].size}, &outside[i]);
    for (int i = 0; i < old->count && !arena->failed; i++)
        if (!bl_table_get(&changed, old->assets[i].file->listing.path))
            hold(library, old->assets[i]);
}

struct bl_library_build {
    bl_library *library;
    enum { LEARNING_NAMES, READING_DOCUMENTS, BAKING, BUILT } stage;
    int next; /**< The asset that the stage has come to. */
    /** Starts with what the old documents had opened, so that an edit to a graph doesn't read its clips again. */
    bl_cache cache;
    const bl_library *old;
    bl_table moves; /**< By path. */
    bool makes_stubs;
};

bl_library_build *bl_library_build_start(const bl_library *old, const bl_file *files, int count,
                                         const bl_outside_file *outside, int outside_count) {
    bl_library *library = bl_library_create(&(bl_library_options){old->limits, old->arena.allocator, old->hull_volume});
    bl_library_build *build = library ? bl_arena_take(&library->arena, 1, sizeof *build) : NULL;
    if (!build) {
        bl_library_destroy(library);
        return NULL;
    }
    *build = (bl_library_build){library, .cache.resources.allocator = library->arena.allocator, .old = old,
                                .moves = {&library->arena}};
    add_files(library, old, files, count, outside, outside_count);
    for (int i = 0; i < old->document_count; i++)
        library->arena.failed |= !bl_stub_share(old->documents[i], &build->cache);
    return build;
}

void bl_library_build_accept(bl_library_build *build) {
    build->makes_stubs = true;
    for (int i = 0; i < build->library->count; i++)
        if (build->library->assets[i].is_new)
            build->library->assets[i].file->is_accepted = true;
}

void bl_library_build_note_move(bl_library_build *build, const char *path, bl_library_move move) {
    bl_arena *arena = &build->library->arena;
    bl_library_move *kept = bl_arena_take(arena, 1, sizeof *kept);
    if (!kept)
        return;
    *kept = move;
    kept->origin = move.origin ? bl_arena_print(arena, "%s", move.origin) : NULL;
    bl_table_put(&build->moves, bl_arena_print(arena, "%s", path), kept);
}

static bl_library_assets assets_of(const bl_library *library) {
    return (bl_library_assets){library->assets, library->count, &library->by_path};
}

static void learn_next_name(bl_library_build *build) {
    bl_library *library = build->library;
    while (build->next < library->count) {
        const asset *held = &library->assets[build->next++];
        entry *file = held->file;
        if (held->is_new && !file->outside.fetch && file->kind && file->kind->names_itself) {
            learn_name(library, file);
            library->arena.failed |= file->arena.failed;
            return;
        }
    }
    index_files(library);
    build->stage = READING_DOCUMENTS;
    build->next = 0;
}

static void read_next_document(bl_library_build *build) {
    bl_library *library = build->library;
    bl_source source = {find_files, read_file, library, &build->cache, library->hull_volume};
    bool has_new_settings =
        bl_library_file_version(build->old, BL_SETTINGS_PATH) != bl_library_file_version(library, BL_SETTINGS_PATH);
    while (build->next < library->count) {
        asset *held = &library->assets[build->next++];
        const bl_files *files = held->document ? &held->document->files : NULL;
        bool may_change_kind = has_new_settings && !held->file->kind;
        if (held->is_new || may_change_kind ||
            (files && (files->is_incomplete || !bl_needs_hold(files->needs, &source)))) {
            held->is_new = false;
            source.keep = build->makes_stubs && !bl_stub_is_used(held->document) ? bl_stub_keep_file : NULL;
            read_asset(library, build->old, held, &source);
            return;
        }
    }
    index_documents(library);
    library->arena.failed |=
        !bl_library_trace_renames(assets_of(build->old), assets_of(library), &build->moves, library->arena.allocator);
    bl_library_want_as(library, build->old);
    build->stage = BAKING;
    build->next = 0;
}

/** Catches the graphs in use that were read as stubs: one that was renamed, or first used during this build. */
static void bake_next_stub(bl_library_build *build) {
    bl_library *library = build->library;
    bl_source source = {find_files, read_file, library, &build->cache, library->hull_volume};
    while (build->next < library->document_count) {
        const bl_document *document = library->documents[build->next++];
        if (!bl_stub_whole(document) && bl_stub_is_used(document) && !document->files.is_incomplete) {
            bl_error error = {0};
            bl_stub_fill(document, bl_library_entry_at(library, document->path), &source, &error);
            library->arena.failed |= error.status == BL_STATUS_NO_MEMORY;
            return;
        }
    }
    build->stage = BUILT;
}

bool bl_library_build_step(bl_library_build *build) {
    if (build->library->arena.failed || build->stage == BUILT)
        return false;
    static void (*const stages[])(bl_library_build *) = {learn_next_name, read_next_document, bake_next_stub};
    stages[build->stage](build);
    return true;
}

bl_library *bl_library_build_end(bl_library_build *build) {
    if (!build)
        return NULL;
    bl_library *library = build->library;
    bl_cache_clear(&build->cache);
    if (build->stage == BUILT && !library->arena.failed)
        return library;
    bl_library_destroy(library);
    return NULL;
}

bl_library *bl_library_build_finish(bl_library_build *build) {
    while (build && bl_library_build_step(build))
        continue;
    return bl_library_build_end(build);
}

bl_library *bl_library_change_outside(const bl_library *old, const bl_file *files, int count,
                                      const bl_outside_file *outside, int outside_count) {
    return bl_library_build_finish(bl_library_build_start(old, files, count, outside, outside_count));
}

bl_library *bl_library_change(const bl_library *old, const bl_file *files, int count) {
    return bl_library_change_outside(old, files, count, NULL, 0);
}

const char *bl_library_error(const bl_library *library) {
    return library->error;
}

const char *bl_library_warning(const bl_library *library, int index) {
    return index >= 0 && index < library->omission_count ? library->omissions[index].message : NULL;
}

const bl_library_omission *bl_library_next_omission(const bl_library *library, const bl_library *old, int *cursor) {
    while (*cursor < library->omission_count) {
        const bl_library_omission *omission = &library->omissions[(*cursor)++];
        if (!old || !bl_table_get(&old->omitted, omission->message))
            return omission;
    }
    return NULL;
}

/** The asset of `other` with the path of the one at `index`. Most edits leave each at its index, which spares a
 * look-up. */
static const asset *counterpart(const bl_library *library, int index, const bl_library *other) {
    const entry *file = library->assets[index].file;
    return index < other->count && other->assets[index].file == file
               ? &other->assets[index]
               : bl_table_get(&other->by_path, file->listing.path);
}

const char *bl_library_next_change(const bl_library *library, const bl_library *old, int *cursor) {
    while (*cursor >= 0 && *cursor < library->count) {
        const asset *before = counterpart(library, *cursor, old), *held = &library->assets[(*cursor)++];
        if (!before || before->file->listing.version != held->file->listing.version ||
            !before->document != !held->document)
            return held->file->listing.path;
    }
    while (*cursor >= 0 && *cursor - library->count < old->count) {
        int index = (*cursor)++ - library->count;
        if (!counterpart(old, index, library))
            return old->assets[index].file->listing.path;
    }
    return NULL;
}

const bl_document *bl_library_follow(const bl_library *old, const char *path, const bl_library *library) {
    const asset *before = bl_table_get(&old->by_path, path), *found = bl_table_get(&library->by_path, path);
    for (int i = 0; before && !found && i < library->count; i++)
        found = library->assets[i].lineage == before->lineage ? &library->assets[i] : NULL;
    return found && found->document && bl_document_is_valid(found->document) ? found->document : NULL;
}

const bl_document *bl_library_at(const bl_library *library, int index) {
    return index >= 0 && index < library->document_count ? bl_library_bake(library, library->documents[index], NULL)
                                                         : NULL;
}

const char *bl_library_path_at(const bl_library *library, int index) {
    return index >= 0 && index < library->count ? library->assets[index].file->listing.path : NULL;
}

uint64_t bl_library_file_version(const bl_library *library, const char *path) {
    const entry *file = bl_library_entry_at(library, path);
    return file ? file->listing.version : 0;
}

bl_status bl_library_read_file(const bl_library *library, const char *path, bl_buffer *out, bl_error *error) {
    const entry *file = bl_library_entry_at(library, path);
    if (!file)
        return bl_error_set(error, BL_STATUS_NOT_FOUND, "There is no file \"%.400s\".", path);
    size_t size = file->listing.size, limit = bl_limits_resolve(&library->limits).file, before = out->size;
    if (size > limit)
        return bl_error_set(error, BL_STATUS_LIMIT, "\"%.400s\" is larger than the file limit of %s (max-file).", path,
                            bl_size_describe(limit).text);
    if (!file->bytes && file->outside.is_remote)
        return bl_error_set(error, BL_STATUS_PENDING, "\"%.400s\" has not been downloaded yet.", path);
    char *room = bl_buffer_extend(out, size);
    if (!room)
        return bl_error_set(error, out->full ? BL_STATUS_LIMIT : BL_STATUS_NO_MEMORY,
                            "There is no room in the buffer for \"%.400s\".", path);
    if (read_file((void *)library, &file->listing, 0, size, room))
        return BL_STATUS_OK;
    bl_buffer_cut(out, before);
    return bl_error_set(error, BL_STATUS_IO, "\"%.400s\" can't be read.", path);
}

bool bl_library_has(const bl_library *library, const bl_kind *kind, const char *path) {
    return is_of_kind(bl_library_document_at(library, path), kind);
}

const bl_document *bl_library_document(const bl_library *library, const char *path) {
    return bl_library_bake(library, bl_library_document_at(library, path), NULL);
}

/** It allocates nothing, as a game may ask in any frame. A name comes before a stem. */
static const bl_document *find_in_any_case(const bl_library *library, const bl_kind *kind, const char *name) {
    const bl_document *by_stem = NULL;
    for (int i = 0; i < library->document_count; i++) {
        const bl_document *document = library->documents[i];
        if (!bl_document_content(document, kind))
            continue;
        if (bl_text_is_same_word(bl_document_name(document), name))
            return document;
        char stem[256];
        const char *file = bl_path_name(document->path);
        snprintf(stem, sizeof stem, "%.*s", (int)(strlen(file) - strlen(kind->extension)), file);
        by_stem = !by_stem && bl_text_is_same_word(stem, name) ? document : by_stem;
    }
    return by_stem;
}

const bl_document *bl_library_peek(const bl_library *library, const bl_kind *kind, const char *name) {
    const bl_document *document = bl_library_document_at(library, name);
    const named *next = bl_table_get(&library->by_name, name);
    for (; !is_of_kind(document, kind); next = next->next) {
        if (!next)
            return kind && kind->goes_by_any_case ? find_in_any_case(library, kind, name) : NULL;
        document = next->document;
    }
    return document;
}

const bl_document *bl_library_find(const bl_library *library, const bl_kind *kind, const char *name) {
    return bl_library_bake(library, bl_library_peek(library, kind, name), NULL);
}
