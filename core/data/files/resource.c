#include "data/files/resource.h"

enum { DEEPEST_NESTING = 8, TEXT_BLOCK = 128 };

void *bl_opening_fail(bl_opening *opening, const char *format, ...) {
    va_list values;
    va_start(values, format);
    if (!opening->fault)
        opening->fault = bl_arena_print_list(opening->arena, format, values);
    va_end(values);
    return NULL;
}

static void release(bl_resource *resource) {
    if (!resource || atomic_fetch_sub(&resource->holders, 1) > 1)
        return;
    if (resource->content && resource->format->destroy)
        resource->format->destroy(resource->content);
    bl_files_let_go(&resource->files);
    bl_allocator allocator = resource->arena.allocator;
    bl_arena_free(&resource->arena);
    bl_free(&allocator, resource);
}

void bl_files_let_go(bl_files *files) {
    for (int i = 0; i < files->held_count; i++)
        release(files->held[i]);
    files->held = NULL;
    files->held_count = 0;
}

void bl_files_move(bl_files *from, bl_files *to, bl_arena *arena) {
    bl_needs needs = from->needs;
    bl_need *items = bl_arena_take(arena, (size_t)needs.count, sizeof *items);
    for (int i = 0; items && i < needs.count; i++)
        items[i] = (bl_need){bl_arena_copy_text(arena, needs.items[i].key), needs.items[i].fingerprint};
    int count = from->held_count;
    bl_resource **held = count ? bl_arena_take(arena, (size_t)count, sizeof(bl_resource *)) : NULL;
    for (int i = 0; held && i < count; i++)
        held[i] = from->held[i];
    from->held_count = held ? 0 : count;
    *to = (bl_files){NULL,
                     arena,
                     from->limits,
                     {items, needs.count},
                     from->is_incomplete,
                     .held = held,
                     .held_count = held ? count : 0};
}

static void set_locked(const bl_cache *cache, bool is_locked) {
    if (cache->lock)
        cache->lock(cache->context, is_locked);
}

void bl_cache_clear(bl_cache *cache) {
    bl_resource *resource;
    for (size_t cursor = 0; (resource = bl_table_next(&cache->resources, &cursor)) != NULL;)
        release(resource);
    bl_allocator allocator = cache->resources.allocator;
    bl_table_free(&cache->resources);
    cache->resources = (bl_table){.allocator = allocator};
    cache->size = 0;
    cache->oldest = cache->newest = NULL;
}

static size_t size_of(const bl_resource *resource) {
    return sizeof *resource + resource->arena.size;
}

static void take_from_order(bl_cache *cache, bl_resource *resource) {
    if (!cache->budget)
        return;
    *(resource->older ? &resource->older->newer : &cache->oldest) = resource->newer;
    *(resource->newer ? &resource->newer->older : &cache->newest) = resource->older;
}

static void make_newest(bl_cache *cache, bl_resource *resource) {
    if (!cache->budget)
        return;
    resource->older = cache->newest;
    resource->newer = NULL;
    *(cache->newest ? &cache->newest->newer : &cache->oldest) = resource;
    cache->newest = resource;
}

static void drop(bl_cache *cache, bl_resource *resource) {
    bl_table_remove(&cache->resources, resource->name);
    take_from_order(cache, resource);
    cache->size -= size_of(resource);
    release(resource);
}

/** Returns false when out of memory. */
static bool keep(bl_cache *cache, bl_resource *resource) {
    set_locked(cache, true);
    bl_resource *old = bl_table_get(&cache->resources, resource->name);
    if (old)
        drop(cache, old);
    bool fits = !cache->budget || size_of(resource) <= cache->budget;
    while (fits && cache->oldest && cache->size + size_of(resource) > cache->budget)
        drop(cache, cache->oldest);
    bool is_kept = fits && bl_table_put(&cache->resources, resource->name, resource);
    if (is_kept) {
        atomic_fetch_add(&resource->holders, 1);
        cache->size += size_of(resource);
        make_newest(cache, resource);
    }
    set_locked(cache, false);
    return is_kept || !fits;
}

bool bl_cache_adopt(bl_cache *cache, const bl_files *files) {
    for (int i = 0; i < files->held_count; i++) {
        bl_resource *resource = files->held[i];
        bool is_new = !resource->files.is_incomplete && !bl_table_get(&cache->resources, resource->name);
        if (is_new && !(keep(cache, resource) && bl_cache_adopt(cache, &resource->files)))
            return false;
    }
    return true;
}

static bl_resource *recall(bl_files *files, const char *name) {
    const bl_source *source = files->source;
    if (!source->cache)
        return NULL;
    set_locked(source->cache, true);
    bl_resource *resource = bl_table_get(&source->cache->resources, name);
    if (resource) {
        atomic_fetch_add(&resource->holders, 1);
        take_from_order(source->cache, resource);
        make_newest(source->cache, resource);
    }
    set_locked(source->cache, false);
    if (!resource || bl_files_agree(files, resource->files.needs))
        return resource;
    release(resource);
    return NULL;
}

/** Moves a resource whose content is a text into an arena that has room for little else. */
static void shrink(bl_resource *resource) {
    bl_files_let_go(&resource->files);
    bl_arena old = resource->arena, *arena = &resource->arena;
    *arena = (bl_arena){.allocator = old.allocator, .next_block_size = TEXT_BLOCK, .failed = old.failed};
    bl_files_move(&resource->files, &resource->files, arena);
    resource->name = bl_arena_copy_text(arena, resource->name);
    resource->fault = resource->content ? NULL : bl_arena_copy_text(arena, resource->fault);
    resource->content = bl_arena_copy_text(arena, resource->content);
    bl_arena_free(&old);
}

static bl_resource *make(const bl_files *parent, const bl_listing *file, const bl_format *format, const char *variant,
                         const char *name) {
    bl_resource *resource = bl_allocate(&parent->arena->allocator, 1, sizeof *resource);
    if (!resource)
        return NULL;
    bl_arena *arena = &resource->arena;
    arena->allocator = parent->arena->allocator;
    atomic_init(&resource->holders, 1);
    resource->name = bl_arena_print(arena, "%s", name);
    resource->format = format;
    resource->files = (bl_files){parent->source, arena, parent->limits, .depth = parent->depth + 1};
    bl_opening opening = {arena, &resource->files, bl_files_at(&resource->files, file->path),
                          bl_arena_print(arena, "%s", variant)};
    if (opening.file && !arena->failed && parent->depth < DEEPEST_NESTING)
        resource->content = format->read(&opening);
    resource->fault = opening.fault && !resource->files.is_incomplete ? opening.fault : "It could not be read.";
    resource->files.source = NULL;
    if (format->is_text)
        shrink(resource);
    if (parent->source->cache)
        atomic_fetch_add(&parent->source->cache->misses, 1);
    if (!arena->failed &&
        (!parent->source->cache || resource->files.is_incomplete || keep(parent->source->cache, resource)))
        return resource;
    release(resource);
    return NULL;
}

const void *bl_files_open(bl_files *files, const bl_listing *file, const bl_format *format, const char *variant,
                          const char **fault) {
    variant = variant ? variant : "";
    const char *name = bl_arena_print(files->arena, "%s\n%llx\n%s\n%s", format->name, (unsigned long long)file->version,
                                      file->path, variant);
    bl_resource **held = bl_arena_grow(files->arena, files->held, files->held_count, sizeof(bl_resource *));
    bl_resource *resource = NULL;
    if (held && !files->arena->failed) {
        resource = recall(files, name);
        resource = resource ? resource : make(files, file, format, variant, name);
    }
    if (!resource) {
        files->arena->failed = true;
        *fault = "There is not enough memory to read it.";
        return NULL;
    }
    files->held = held;
    held[files->held_count++] = resource;
    bl_files_inherit(files, resource->files.needs);
    files->is_incomplete |= resource->files.is_incomplete;
    *fault = resource->content ? NULL : bl_arena_print(files->arena, "%s", resource->fault);
    return resource->content;
}
