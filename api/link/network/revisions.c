#include "link/network/revisions.h"

#include "link/network/cache.h"

bl_revision *bl_revisions_add(bl_revisions *revisions) {
    const bl_allocator *allocator = &revisions->network->allocator;
    bl_revision *revision = bl_allocate(allocator, 1, sizeof *revision);
    if (!revision)
        return NULL;
    *revision = (bl_revision){.seq = revisions->mirror->seq,
                              .is_released = true,
                              .manifest.allocator = *allocator,
                              .older = revisions->newest};
    return revisions->newest = revision;
}

void bl_revisions_offer(bl_revisions *revisions) {
    bl_network *network = revisions->network;
    bl_revision *revision = revisions->newest;
    atomic_store(&revision->is_released, false);
    bl_revision *skipped = atomic_exchange(&network->offered, revision);
    if (skipped)
        atomic_store(&skipped->is_released, true);
    if (network->cache && !revision->is_cached && !revision->has_trial && !network->loan)
        bl_cache_write_manifest(revisions->mirror, &revision->manifest);
}

bool bl_revisions_bake(bl_revisions *revisions) {
    bl_network *network = revisions->network;
    if (!atomic_exchange(&network->wants_graphs, false))
        return false;
    bl_error error = {0};
    revisions->baked.resources.allocator = network->allocator;
    const bl_revision *revision = revisions->newest;
    while (revision && (atomic_load(&revision->is_released) ||
                        !bl_library_bake_wanted(revision->library, &revisions->baked, &error)))
        revision = revision->older;
    if (error.status)
        bl_network_note(network, "%s", error.message);
    if (error.status || !revision)
        bl_cache_clear(&revisions->baked);
    if (revision)
        atomic_store(&network->wants_graphs, true);
    return revision != NULL;
}

/** The cache gets the newest revision that the game took, so that it never starts on one that it refused. */
static void save_applied(bl_revisions *revisions) {
    bool is_saved = false;
    for (bl_revision *revision = revisions->newest; revision; revision = revision->older) {
        if (!is_saved && revision->manifest.size && !revision->manifest.failed && atomic_load(&revision->is_applied)) {
            is_saved = true;
            bl_cache_settle(revisions->network, &revision->manifest, revisions->mirror);
        }
        if (is_saved)
            bl_buffer_free(&revision->manifest);
    }
}

static void free_released(bl_revisions *revisions, bool frees_all) {
    for (bl_revision **place = &revisions->newest; *place;) {
        bl_revision *revision = *place;
        if (frees_all || (revision != revisions->base && atomic_load(&revision->is_released))) {
            *place = revision->older;
            bl_library_destroy(revision->library);
            bl_buffer_free(&revision->manifest);
            bl_free(&revisions->network->allocator, revision);
        } else {
            place = &revision->older;
        }
    }
}

void bl_revisions_settle(bl_revisions *revisions) {
    save_applied(revisions);
    free_released(revisions, false);
}

void bl_revisions_free(bl_revisions *revisions) {
    save_applied(revisions);
    free_released(revisions, true);
    bl_cache_clear(&revisions->baked);
}
