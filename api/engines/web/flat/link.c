#include "engines/web/flat/link.h"

#include "base/quickhull.h"
#include "engines/web/flat/project.h"
#include "link/link.h"
#include "json/writer.h"

#include <backlot/bundle.h>

#include <math.h>
#include <string.h>

static void destroy_link(void *object) {
    bl_flat_link *own = object;
    while (own->link && own->link->first)
        bl_flat_release_character(own->flat, own->link->first);
    bl_link_destroy(own->link);
    bl_buffer_free(&own->news);
    bl_free(NULL, own->bundle);
    bl_free(NULL, own);
}

static const bl_library *library_of(const void *object) {
    return bl_link_library(((const bl_flat_link *)object)->link);
}

const bl_flat_type bl_flat_link_type = {"link", destroy_link, library_of};

bl_buffer *bl_flat_start_news(bl_flat_link *link, const char *type) {
    bl_write_object(&link->news, NULL);
    bl_write_text(&link->news, "type", type);
    return &link->news;
}

static void hear_edit(void *context, const bl_library *library) {
    (void)library;
    bl_flat_link *own = context;
    bl_buffer *out = bl_flat_start_news(own, "edit");
    bl_write_array(out, "paths");
    const char *path;
    for (int cursor = 0; own->link && (path = bl_link_next_change(own->link, &cursor)) != NULL;)
        bl_write_text(out, NULL, path);
    bl_write_array_end(out);
    bl_write_object_end(out);
}

static void leave_alone(void *object) {
    (void)object;
}

static const bl_library *library_at(const void *object) {
    return *(const bl_library *const *)object;
}

static const char *check_edit(void *context, const bl_library *library) {
    static const bl_flat_type candidate_type = {"project", leave_alone, library_at};
    bl_flat_link *own = context;
    bl_handle candidate = bl_flat_add(own->flat, &candidate_type, (void *)&library);
    if (candidate < 0)
        return "The game is out of memory.";
    own->refusal.status = BL_STATUS_OK;
    own->check(candidate, &own->refusal);
    bl_flat_release(own->flat, candidate);
    return own->refusal.status ? own->refusal.message : NULL;
}

static void hear_log(void *link, const char *message) {
    bl_buffer *out = bl_flat_start_news(link, "log");
    bl_write_text(out, "message", message);
    bl_write_object_end(out);
}

static bl_library *read_bundle(bl_flat_link *own, const void *bundle, size_t size) {
    bl_error error = {BL_STATUS_NO_MEMORY, "There is not enough memory for the bundle."};
    bl_library_options options = {.hull_volume = bl_quickhull_volume, .error = &error};
    own->bundle = bl_reallocate(NULL, NULL, size + 1);
    bl_library *library =
        own->bundle ? bl_library_read_bundle(memcpy(own->bundle, bundle, size), size, &options, NULL) : NULL;
    if (!library)
        bl_flat_fail_with(own->flat, &error);
    return library;
}

static bool start_link(bl_flat_link *own, const bl_host *host, const char *settings, bl_library *library) {
    bl_arena arena = {0};
    bl_json json = {&arena};
    bl_error error;
    bl_json_read(&json, settings, strlen(settings), 0);
    bl_link_options options = {.project = bl_json_text(json.root, "project"),
                               .name = bl_json_text(json.root, "name"),
                               .channel = bl_json_text(json.root, "channel"),
                               .branch = bl_json_text(json.root, "branch"),
                               .published = bl_json_text(json.root, "published"),
                               .check_edit = own->check ? check_edit : NULL,
                               .on_edit = hear_edit,
                               .on_log = hear_log,
                               .context = own,
                               .hull_volume = bl_quickhull_volume,
                               .history = bl_json_number(json.root, "history", 0),
                               .refuses_control = bl_json_is(bl_json_member(json.root, "refusesControl"), BL_JSON_TRUE),
                               .library = library,
                               .error = &error};
    own->link = bl_link_create_with_host(&options, host);
    if (!own->link)
        bl_flat_fail_with(own->flat, &error);
    bl_arena_free(&arena);
    return own->link != NULL;
}

bl_handle bl_flat_link_create(bl_flat *flat, const bl_host *host, bl_flat_edit_check check, const char *settings,
                              const void *bundle, size_t size, bl_handle files) {
    bl_flat_link *own = bl_allocate(NULL, 1, sizeof *own);
    if (!own)
        return bl_flat_lack_memory(flat);
    own->flat = flat;
    own->check = check;
    bl_library *library = bundle  ? read_bundle(own, bundle, size)
                          : files ? bl_flat_change_library(flat, NULL, files)
                                  : NULL;
    if ((library || (!bundle && !files)) && start_link(own, host, settings, library))
        return bl_flat_add(flat, &bl_flat_link_type, own);
    destroy_link(own);
    return bl_flat_failure(flat);
}

static bl_link *link_of(bl_flat *flat, bl_handle handle) {
    const bl_flat_link *own = bl_flat_get(flat, &bl_flat_link_type, handle);
    return own ? own->link : NULL;
}

/** Returns 1 when there is loading left for the next poll to do. */
BL_FLAT int bl_flat_link_poll(bl_flat *flat, bl_handle handle) {
    bl_link *link = link_of(flat, handle);
    if (!link)
        return bl_flat_failure(flat);
    bl_link_poll(link);
    return link->network && bl_network_is_busy(link->network);
}

/** Polls, and succeeds once there are files to start on. When it is late, the cache's will do. */
BL_FLAT int bl_flat_link_wait(bl_flat *flat, bl_handle handle, bool is_late) {
    bl_link *link = link_of(flat, handle);
    if (!link)
        return bl_flat_failure(flat);
    return bl_link_wait(link, is_late ? 0 : INFINITY) ? 0 : bl_flat_fail_with(flat, bl_link_error(link));
}

/** Returns 1, and replies with a list of all that has happened since the last call; or 0 when nothing has. */
BL_FLAT int bl_flat_link_news(bl_flat *flat, bl_handle handle) {
    bl_flat_link *own = bl_flat_get(flat, &bl_flat_link_type, handle);
    if (!own)
        return bl_flat_failure(flat);
    if (!own->news.size && !own->news.failed)
        return 0;
    bl_buffer *out = bl_flat_start_reply(flat);
    bl_buffer_print(out, "[%s]", bl_buffer_text(&own->news));
    out->failed |= own->news.failed;
    bl_buffer_clear(&own->news);
    return out->failed ? bl_flat_lack_memory(flat) : 1;
}

BL_FLAT int bl_flat_link_is_connected(bl_flat *flat, bl_handle handle) {
    const bl_link *link = link_of(flat, handle);
    return link ? bl_link_is_connected(link) : bl_flat_failure(flat);
}

/** Replies with the number of the commit that the game runs, or with -1. */
BL_FLAT int bl_flat_link_revision(bl_flat *flat, bl_handle handle) {
    const bl_link *link = link_of(flat, handle);
    if (!link)
        return bl_flat_failure(flat);
    bl_write_integer(bl_flat_start_reply(flat), NULL, bl_link_revision(link));
    return bl_flat_end_reply(flat);
}

/** Replies with the file's bytes. After BL_STATUS_PENDING, ask again with each edit. */
BL_FLAT int bl_flat_link_read_file(bl_flat *flat, bl_handle handle, const char *path) {
    bl_link *link = link_of(flat, handle);
    if (!link)
        return bl_flat_failure(flat);
    bl_status status = bl_link_read_file(link, path, bl_flat_start_reply(flat));
    return status == BL_STATUS_OK ? bl_flat_end_reply(flat) : bl_flat_fail_with(flat, bl_link_error(link));
}

/** Returns 1 when the graph is ready, and 0 while polls have still to bake it. */
BL_FLAT int bl_flat_link_prepare_graph(bl_flat *flat, bl_handle handle, const char *graph) {
    bl_link *link = link_of(flat, handle);
    if (!link)
        return bl_flat_failure(flat);
    bl_status status = bl_link_prepare_graph(link, graph);
    return status == BL_STATUS_OK ? 1 : status == BL_STATUS_PENDING ? 0 : bl_flat_fail_with(flat, bl_link_error(link));
}

/** Applies the files of bl_flat_files_create() as an edit, to a link that has no server. */
BL_FLAT int bl_flat_link_change(bl_flat *flat, bl_handle handle, bl_handle files) {
    bl_link *link = link_of(flat, handle);
    if (link && link->network)
        return bl_flat_fail(flat, BL_STATUS_INVALID, "This link gets its files from a server.");
    bl_library *library = link ? bl_flat_change_library(flat, bl_link_library(link), files) : NULL;
    if (!library)
        return bl_flat_failure(flat);
    bl_status status = bl_link_use_library(link, library, bl_link_revision(link) + 1);
    return status == BL_STATUS_OK ? 0 : bl_flat_fail_with(flat, bl_link_error(link));
}

BL_FLAT int bl_flat_link_capture(bl_flat *flat, bl_handle handle, const char *note) {
    bl_link *link = link_of(flat, handle);
    if (!link)
        return bl_flat_failure(flat);
    return bl_link_capture(link, note) ? 0 : bl_flat_fail_with(flat, bl_link_error(link));
}
