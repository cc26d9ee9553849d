/*
 * A project may have hundreds of graphs, of which a game runs a few. So a library from a server or a bundle checks each
 * graph, makes sure of its files, and keeps only a stub: what it depends on, and the models that it has opened.
 * Whoever first asks for the graph reads it again in full, which bakes its clips.
 */
#include "base/error.h"
#include "data/library/entries.h"

#include <string.h>

bl_document *bl_stub_of(bl_document *document) {
    bl_allocator allocator = document->arena.allocator;
    bl_document *stub = bl_allocate(&allocator, 1, sizeof *stub);
    if (stub) {
        bl_arena *arena = &stub->arena;
        atomic_init(&stub->holders, 1);
        arena->allocator = allocator;
        stub->is_stub = true;
        stub->kind = document->kind;
        stub->path = bl_arena_copy_text(arena, document->path);
        stub->reading.name = bl_arena_copy_text(arena, document->reading.name);
        bl_files_move(&document->files, &stub->files, arena);
    }
    bl_document_destroy(document);
    if (!stub || !stub->arena.failed)
        return stub;
    bl_document_destroy(stub);
    return NULL;
}

const bl_document *bl_stub_whole(const bl_document *document) {
    return document && document->is_stub ? atomic_load(&document->whole) : document;
}

bool bl_stub_is_used(const bl_document *document) {
    return document && (bl_stub_whole(document) || atomic_load(&document->is_wanted));
}

void bl_stub_want(const bl_document *stub) {
    atomic_store(&((bl_document *)stub)->is_wanted, true);
}

bool bl_stub_share(const bl_document *document, bl_cache *cache) {
    const bl_document *whole = bl_stub_whole(document);
    return bl_cache_adopt(cache, &document->files) &&
           (!whole || whole == document || bl_cache_adopt(cache, &whole->files));
}

const bl_document *bl_stub_fill(const bl_document *stub, const bl_library_entry *file, const bl_source *source,
                                bl_error *error) {
    bl_document_options options = {stub->path, stub->kind, stub->files.limits, stub->arena.allocator};
    bl_document *whole = bl_document_read_among(file->bytes, file->listing.size, &options, source), *other = NULL;
    if (!whole)
        bl_error_set(error, BL_STATUS_NO_MEMORY, "There is not enough memory for \"%.200s\".", stub->path);
    else if (whole->files.is_incomplete)
        bl_error_set(error, BL_STATUS_IO, "The clips of \"%.200s\" can't be read.", stub->path);
    else if (!bl_document_is_valid(whole))
        bl_error_set(error, BL_STATUS_LIMIT, "With its clips, \"%.200s\" is over a limit.", stub->path);
    /* Another thread may have been quicker. */
    else if (!whole->is_stub && atomic_compare_exchange_strong(&((bl_document *)stub)->whole, &other, whole))
        return whole;
    bl_document_destroy(whole);
    return other;
}

/** Reads all of the file into `*shared`, which is NULL when out of memory. Returns false when it can't be read. */
static bool copy_file(const bl_outside_file *file, bl_allocator allocator, bl_shared_bytes **shared) {
    bl_buffer bytes = {.allocator = allocator};
    char *room = bl_buffer_extend(&bytes, file->size);
    bool is_read = room && bl_outside_file_read(file, 0, file->size, room);
    *shared = is_read ? bl_allocate(&allocator, 1, sizeof **shared) : NULL;
    if (*shared)
        **shared = (bl_shared_bytes){1, bytes};
    else
        bl_buffer_free(&bytes);
    return is_read || !room;
}

/** The same with no copy. Reading its first byte is what downloads it. */
static bool share_file(const bl_outside_file *file, bl_shared_bytes **shared) {
    char first;
    if (!bl_outside_file_read(file, 0, 1, &first))
        return false;
    *shared = file->share(file->context, file->location);
    return true;
}

bool bl_stub_keep_file(void *context, const bl_listing *listing) {
    bl_library *library = context;
    bl_library_entry *file = bl_library_entry_at(library, listing->path);
    const bl_outside_file *outside = &file->outside;
    bl_shared_bytes *shared;
    if (file->bytes || outside->is_lasting || !listing->size || atomic_load(&file->kept))
        return true;
    if (!(outside->share ? share_file(outside, &shared) : copy_file(outside, library->arena.allocator, &shared)))
        return false;
    library->arena.failed |= !shared;
    atomic_store(&file->kept, shared);
    return true;
}

/** A source's `read` that works on any thread. */
static bool read_kept_file(void *context, const bl_listing *listing, size_t offset, size_t size, void *out) {
    const bl_library_entry *file = bl_library_entry_at(context, listing->path);
    const bl_shared_bytes *kept = atomic_load(&file->kept);
    if (file->bytes || (!kept && !file->outside.is_remote))
        return bl_library_source(context).read(context, listing, offset, size, out);
    if (!kept || offset + size > kept->buffer.size)
        return false;
    memcpy(out, kept->buffer.bytes + offset, size);
    return true;
}

static const bl_document *bake(const bl_library *library, const bl_document *stub, bl_cache *cache, size_t most_misses,
                               bl_error *error) {
    /* Its own models come first, since their bytes may not be kept. Graphs on the same rig share their clips. */
    bool has_room = bl_stub_share(stub, cache);
    for (int i = 0; has_room && i < library->document_count; i++)
        if (bl_stub_whole(library->documents[i]))
            has_room = bl_stub_share(library->documents[i], cache);
    bl_source source = {bl_library_source(library).find, read_kept_file, (void *)library, cache, library->hull_volume,
                        .most_misses = most_misses};
    if (has_room)
        return bl_stub_fill(stub, bl_library_entry_at(library, stub->path), &source, error);
    bl_error_set(error, BL_STATUS_NO_MEMORY, "There is not enough memory for \"%.200s\".", stub->path);
    return NULL;
}

const bl_document *bl_library_bake(const bl_library *library, const bl_document *document, bl_error *error) {
    const bl_document *whole = bl_stub_whole(document);
    if (whole || !document)
        return whole;
    bl_cache cache = {.resources.allocator = library->arena.allocator};
    whole = bake(library, document, &cache, 0, error);
    bl_cache_clear(&cache);
    return whole;
}

bool bl_library_want_as(const bl_library *library, const bl_library *other) {
    bool has_any = false;
    for (int i = 0; i < library->document_count; i++) {
        const bl_document *document = library->documents[i];
        if (!bl_stub_whole(document) && bl_stub_is_used(bl_library_document_at(other, document->path))) {
            bl_stub_want(document);
            has_any = true;
        }
    }
    return has_any;
}

bool bl_library_bake_wanted(const bl_library *library, bl_cache *cache, bl_error *error) {
    /* Each call reads the graph again, so a larger one gets larger steps. */
    enum { LEAST_STEP = 8, FILES_FOR_ONE_MORE = 32 };
    for (int i = 0; i < library->document_count; i++) {
        bl_document *document = (bl_document *)library->documents[i];
        if (bl_stub_whole(document) || !bl_stub_is_used(document))
            continue;
        size_t step = LEAST_STEP + (size_t)document->files.held_count / FILES_FOR_ONE_MORE;
        if (!bake(library, document, cache, atomic_load(&cache->misses) + step, error) && error->status)
            atomic_store(&document->is_wanted, false);
        return true;
    }
    return false;
}
