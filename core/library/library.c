#include <backlot/library.h>

#include "base/path.h"
#include "base/table.h"
#include "document/document.h"

#include <stdlib.h>
#include <string.h>

/** A document, shared by each library that has it. */
typedef struct asset {
    bl_document *document;
    const char *stem;
    int holders;
} asset;

/** The assets that go by one name, best first. */
typedef struct named {
    const asset *asset;
    const struct named *next;
} named;

struct bl_library {
    bl_arena arena;
    bl_limits limits;
    asset **assets; /**< Sorted by path. */
    int count;
    bl_table by_path;
    bl_table by_name;
    const char *error;
};

bl_library *bl_library_create(const bl_library_options *options) {
    bl_library_options given = options ? *options : (bl_library_options){0};
    bl_library *library = bl_allocate(&given.allocator, 1, sizeof *library);
    if (library) {
        library->arena.allocator = given.allocator;
        library->limits = given.limits;
        library->by_path.arena = library->by_name.arena = &library->arena;
    }
    return library;
}

void bl_library_destroy(bl_library *library) {
    if (!library)
        return;
    for (int i = 0; i < library->count; i++)
        if (--library->assets[i]->holders == 0)
            bl_document_destroy(library->assets[i]->document);
    bl_allocator allocator = library->arena.allocator;
    bl_arena_free(&library->arena);
    bl_free(&allocator, library);
}

static void hold(bl_library *library, asset *held) {
    held->holders++;
    library->assets[library->count++] = held;
}

static void add_file(bl_library *library, const bl_file *file) {
    bl_document_options options = {file->path, file->kind, library->limits, library->arena.allocator};
    bl_document *document = bl_document_read(file->bytes, file->size, &options);
    if (document && document->resembles) {
        /* A game must hear that its weapons.json has a typing slip, and not just find it gone. */
        options.kind = document->resembles;
        bl_document_destroy(document);
        document = bl_document_read(file->bytes, file->size, &options);
    }
    asset *added = document ? bl_arena_take(&document->arena, 1, sizeof *added) : NULL;
    if (added)
        *added = (asset){document, bl_path_stem(&document->arena, file->path), 0};
    library->arena.failed |= !added || document->arena.failed;
    if (added && document->kind)
        hold(library, added);
    else
        bl_document_destroy(document);
}

static int by_path(const void *left, const void *right) {
    return strcmp((*(asset *const *)left)->document->path, (*(asset *const *)right)->document->path);
}

static void add_name(bl_library *library, const char *name, const asset *owner) {
    named *entry = bl_arena_take(&library->arena, 1, sizeof *entry);
    if (entry) {
        *entry = (named){owner, bl_table_get(&library->by_name, name)};
        bl_table_put(&library->by_name, name, entry);
    }
}

/** Each name added goes before the earlier ones, so this runs from the worst match to the best. */
static void index_assets(bl_library *library) {
    qsort(library->assets, (size_t)library->count, sizeof(asset *), by_path);
    for (int i = library->count - 1; i >= 0; i--) {
        const bl_document *document = library->assets[i]->document;
        const bl_diagnostic *error = bl_diagnostics_first(&document->json, BL_ERROR);
        bl_table_put(&library->by_path, document->path, library->assets[i]);
        add_name(library, library->assets[i]->stem, library->assets[i]);
        if (error)
            library->error = bl_arena_print(&library->arena, "%s:%d:%d: %s", document->path, error->line, error->column,
                                            error->message);
    }
    for (int i = library->count - 1; i >= 0; i--)
        add_name(library, bl_document_name(library->assets[i]->document), library->assets[i]);
}

bl_library *bl_library_change(const bl_library *old, const bl_file *files, int count) {
    bl_library *library = bl_library_create(&(bl_library_options){old->limits, old->arena.allocator});
    if (!library)
        return NULL;
    library->assets = bl_arena_take(&library->arena, (size_t)old->count + (size_t)count, sizeof(asset *));
    bl_table changed = {.arena = &library->arena};
    for (int i = count - 1; i >= 0 && !library->arena.failed; i--)
        if (!bl_table_claim(&changed, files[i].path, &files[i]) && files[i].bytes)
            add_file(library, &files[i]);
    for (int i = 0; i < old->count && !library->arena.failed; i++)
        if (!bl_table_get(&changed, old->assets[i]->document->path))
            hold(library, old->assets[i]);
    if (!library->arena.failed)
        index_assets(library);
    if (library->arena.failed) {
        bl_library_destroy(library);
        return NULL;
    }
    return library;
}

const char *bl_library_error(const bl_library *library) {
    return library->error;
}

const bl_document *bl_library_at(const bl_library *library, int index) {
    return index >= 0 && index < library->count ? library->assets[index]->document : NULL;
}

const bl_document *bl_library_document(const bl_library *library, const char *path) {
    const asset *found = bl_table_get(&library->by_path, path);
    return found ? found->document : NULL;
}

const bl_document *bl_library_find(const bl_library *library, const bl_kind *kind, const char *name) {
    const bl_document *document = bl_library_document(library, name);
    const named *next = bl_table_get(&library->by_name, name);
    for (; !bl_document_content(document, kind); next = next->next) {
        if (!next)
            return NULL;
        document = next->asset->document;
    }
    return document;
}

const bl_weapon *bl_library_weapon(const bl_library *library, const char *name) {
    return bl_document_weapon(bl_library_find(library, &bl_weapons_kind, name));
}

const bl_graph *bl_library_graph(const bl_library *library, const char *name) {
    return bl_document_graph(bl_library_find(library, &bl_graphs_kind, name));
}

const bl_play *bl_library_play(const bl_library *library, const char *name) {
    return bl_document_play(bl_library_find(library, &bl_plays_kind, name));
}

const bl_model_settings *bl_library_model_settings(const bl_library *library, const char *name) {
    return bl_document_model_settings(bl_library_find(library, &bl_model_settings_kind, name));
}

const bl_arsenal *bl_library_arsenal(const bl_library *library, const char *name) {
    return bl_document_arsenal(bl_library_find(library, &bl_arsenals_kind, name));
}
