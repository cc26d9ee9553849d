/* bl_link_create(): the platform's own host, and the files to start on. */
#include "hosts/default/host.h"

#include "base/error.h"
#include "hosts/platform.h"
#include "link/link.h"

#include <backlot/bundle.h>
#include <backlot/folder.h>

static double read_clock(void *context) {
    (void)context;
    return bl_clock();
}

static void destroy(void *context) {
    bl_default_host *host = context;
    bl_allocator allocator = host->arena.allocator;
#ifndef BACKLOT_NO_LINK
    bl_default_network_free(host);
#endif
    bl_arena_free(&host->arena);
    bl_free(&allocator, host);
}

static bl_status make_host(bl_host *hooks, const bl_link_options *options, bl_error *error) {
    bl_default_host *host = bl_allocate(&options->allocator, 1, sizeof *host);
    if (host) {
        *hooks = (bl_host){host, .clock = read_clock, .destroy = destroy};
        host->arena.allocator = options->allocator;
        host->cache = bl_arena_copy_text(&host->arena, options->cache);
    }
    if (!host || host->arena.failed)
        return bl_error_set(error, BL_STATUS_NO_MEMORY, "There is not enough memory for the link.");
    if (host->cache)
        bl_default_host_add_cache(hooks);
#ifndef BACKLOT_NO_LINK
    if (options->project)
        return bl_default_host_add_network(hooks, options, error);
#endif
    return BL_STATUS_OK;
}

/** Turns `folder` or `bundle` into `library`. */
static bl_status load_files(bl_link_options *options, bl_error *error) {
    bl_library_options settings = {options->limits, options->allocator, options->hull_volume, error};
    if (!options->bundle && !options->folder)
        return BL_STATUS_OK;
    if (options->library)
        return bl_error_set(error, BL_STATUS_INVALID, "A link can't start on both a library and a folder or a bundle.");
    options->library = options->bundle ? bl_library_load_bundle(options->bundle, &settings, NULL)
                                       : bl_library_load(options->folder, &settings);
    options->bundle = options->folder = NULL;
    return options->library ? BL_STATUS_OK : error->status;
}

bl_link *bl_link_create(const bl_link_options *options) {
    bl_link_options loaded = *options;
    bl_host hooks = {0};
    bl_error error;
    if (load_files(&loaded, &error) == BL_STATUS_OK && make_host(&hooks, options, &error) == BL_STATUS_OK)
        return bl_link_create_with_host(&loaded, &hooks);
    return bl_link_abandon_creation(&loaded, &hooks, &error);
}
