/* A link, its host's hooks and its files. */
#include "engines/dotnet/native/glue.h"

#include "base/error.h"
#include "base/quickhull.h"
#include "data/documents/document.h"
#include "data/documents/kind.h"
#include "json/json.h"

#include <backlot/bundle.h>

#include <string.h>

bl_buffer *bl_dotnet_start_reply(bl_dotnet_link *own) {
    bl_buffer_free(&own->reply);
    return &own->reply;
}

void bl_dotnet_lack_memory(bl_dotnet_link *own) {
    bl_error_set(&own->error, BL_STATUS_NO_MEMORY, "There is not enough memory.");
}

bool bl_dotnet_end_reply(bl_dotnet_link *own) {
    if (own->reply.failed)
        bl_dotnet_lack_memory(own);
    return !own->reply.failed;
}

BL_API const char *bl_dotnet_reply(const bl_dotnet_link *own, size_t *size) {
    *size = own->reply.size;
    return bl_buffer_text(&own->reply);
}

/** Gives the message, and the name of the status. */
BL_API const char *bl_dotnet_error(const bl_dotnet_link *own, const char **status) {
    *status = bl_status_name(own->error.status);
    return own->error.message;
}

static bool pass_on_error(bl_dotnet_link *own, bool has_succeeded) {
    if (!has_succeeded)
        own->error = *bl_link_error(own->link);
    return has_succeeded;
}

/** Add the groups of hooks that the host has, and then start it. NULL when out of memory. */
BL_API bl_dotnet_link *bl_dotnet_link_create(void *context, double (*clock)(void *), bl_dotnet_event_hook on_event,
                                             bl_dotnet_weapon_hook on_weapon) {
    bl_dotnet_link *own = bl_allocate(NULL, 1, sizeof *own);
    if (own)
        *own = (bl_dotnet_link){NULL, {.context = context, .clock = clock}, on_event, on_weapon};
    return own;
}

BL_API void bl_dotnet_link_add_socket(bl_dotnet_link *own, void (*open)(void *, bl_host_socket *),
                                      void (*send)(void *, const void *, size_t, bool), size_t (*backlog)(void *),
                                      void (*close)(void *)) {
    own->host.open_socket = open;
    own->host.send = send;
    own->host.backlog = backlog;
    own->host.close_socket = close;
}

BL_API void bl_dotnet_link_add_work(bl_dotnet_link *own,
                                    void (*start_request)(void *, bl_host_request *, const char *, const char *,
                                                          const void *, size_t),
                                    void (*start_job)(void *, bl_host_job *), void (*wait)(void *, double),
                                    void (*stop)(void *)) {
    own->host.start_request = start_request;
    own->host.start_job = start_job;
    own->host.wait = wait;
    own->host.stop = stop;
}

BL_API void bl_dotnet_link_add_cache(bl_dotnet_link *own, void (*read)(void *, bl_host_request *, const char *),
                                     bool (*write)(void *, const char *, const void *, size_t, bl_error *),
                                     void (*remove)(void *, const char *),
                                     void (*list)(void *, const char *, bl_host_name_visitor, void *)) {
    own->host.read_cache = read;
    own->host.write_cache = write;
    own->host.remove_from_cache = remove;
    own->host.list_cache = list;
}

BL_API void bl_dotnet_visit(bl_host_name_visitor visit, void *visitor, const char *name) {
    visit(visitor, name);
}

BL_API void bl_dotnet_fail_write(bl_error *error, const char *message) {
    bl_error_set(error, BL_STATUS_IO, "%s", message);
}

BL_API const char *bl_dotnet_live_path(void) {
    return BL_LIVE_PATH;
}

BL_API const char *bl_dotnet_live_protocol(void) {
    return BL_LIVE_PROTOCOL;
}

static bl_library *read_bundle(bl_dotnet_link *own, const void *bundle, size_t size) {
    own->bundle = bl_reallocate(NULL, NULL, size + 1);
    if (!own->bundle) {
        bl_dotnet_lack_memory(own);
        return NULL;
    }
    bl_library_options options = {.hull_volume = bl_quickhull_volume, .error = &own->error};
    return bl_library_read_bundle(memcpy(own->bundle, bundle, size), size, &options, NULL);
}

/** NULL, with the error set, when it fails. `bundle` may be NULL, and is copied. */
BL_API bl_link *bl_dotnet_link_start(bl_dotnet_link *own, const char *url, const char *project, const char *name,
                                     const char *channel, const char *branch, bool is_published, double history,
                                     bool refuses_control, const void *bundle, size_t size,
                                     void (*on_edit)(void *, const bl_library *),
                                     void (*on_log)(void *, const char *)) {
    bl_link_options options = {.project = project,
                               .name = name,
                               .channel = channel,
                               .branch = branch,
                               .published = is_published ? url : NULL,
                               .on_edit = on_edit,
                               .on_log = on_log,
                               .context = own->host.context,
                               .hull_volume = bl_quickhull_volume,
                               .history = history,
                               .refuses_control = refuses_control,
                               .library = bundle ? read_bundle(own, bundle, size) : NULL,
                               .error = &own->error};
    bl_host host = own->host;
    host.url = url;
    if (!bundle || options.library)
        own->link = bl_link_create_with_host(&options, &host);
    return own->link;
}

/** Destroy its characters first. */
BL_API void bl_dotnet_link_destroy(bl_dotnet_link *own) {
    bl_link_destroy(own->link);
    bl_buffer_free(&own->reply);
    bl_free(NULL, own->bundle);
    bl_free(NULL, own);
}

BL_API bool bl_dotnet_link_wait(bl_dotnet_link *own, double seconds) {
    return pass_on_error(own, bl_link_wait(own->link, seconds));
}

BL_API bool bl_dotnet_link_capture(bl_dotnet_link *own, const char *note) {
    return pass_on_error(own, bl_link_capture(own->link, note));
}

BL_API bool bl_dotnet_link_prepare_graph(bl_dotnet_link *own, const char *graph) {
    return pass_on_error(own, bl_link_prepare_graph(own->link, graph) == BL_STATUS_OK);
}

/** Replies with the file's bytes. */
BL_API bool bl_dotnet_link_read_file(bl_dotnet_link *own, const char *path) {
    bl_status status = bl_link_read_file(own->link, path, bl_dotnet_start_reply(own));
    return pass_on_error(own, status == BL_STATUS_OK) && bl_dotnet_end_reply(own);
}

/** Replies with the JSON, in today's form, of the valid document with this path, id or stem. */
BL_API bool bl_dotnet_link_read_document(bl_dotnet_link *own, const char *kind_name, const char *name) {
    const bl_kind *kind = bl_kind_named(kind_name);
    const bl_document *document = kind ? bl_library_find(bl_link_library(own->link), kind, name) : NULL;
    if (!document) {
        bl_error_set(&own->error, BL_STATUS_NOT_FOUND, "There is no %.200s \"%.200s\".", kind ? kind->noun : kind_name,
                     name);
        return false;
    }
    bl_document_write_strict(document, bl_dotnet_start_reply(own));
    return bl_dotnet_end_reply(own);
}
