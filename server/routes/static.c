#include "routes/static.h"
#include "support/embedded.h"

#include <string.h>

void bl_get_health(bl_request *request) {
    bl_buffer_add(bl_reply_json(request, 200), "{\"status\":\"ok\",\"version\":\"" BL_VERSION "\"}");
}

static const bl_embedded_file *find(const bl_embedded_file *files, const char *path) {
    while (files->path && strcmp(files->path, path) != 0)
        files++;
    return files->path ? files : NULL;
}

static bool reply_embedded(bl_request *request, const bl_embedded_file *files, const char *path) {
    const bl_embedded_file *file = find(files, path),
                           *packed = find(files, bl_arena_print(&request->arena, "%s.gz", path));
    if (!file)
        return bl_reply_problem(request, 404, "unknown-route", "There is nothing at %.200s.", request->target);
    const char *accepted = bl_request_header(request, "Accept-Encoding");
    file = packed && accepted && strstr(accepted, "gzip") ? packed : file;
    request->reply = (bl_reply){200, bl_media_type(path), .content = {.bytes = file->bytes, .size = file->size}};
    if (packed)
        bl_reply_header(request, "Vary", "Accept-Encoding");
    if (file == packed)
        bl_reply_header(request, "Content-Encoding", "gzip");
    return true;
}

void bl_get_description(bl_request *request) {
    /* Text editors and API tools fetch these from other origins, and they hold no secret. */
    if (reply_embedded(request, bl_embedded_api, request->target + strlen("/api/v1/")))
        bl_reply_header(request, "Access-Control-Allow-Origin", "*");
}

/** Replies with the page at `index`, or with one of its assets. `framers` may show the page in a frame. */
static void reply_page(bl_request *request, const char *index, const char *framers) {
    if (!reply_embedded(request, bl_embedded_web, request->name ? request->target + 1 : index))
        return;
    /* Scripts come only from here. The text editor and the menus add style elements, models bring their pictures and
     * sounds as blobs, and decoders and physics are WebAssembly. */
    const char *policy = bl_arena_print(
        &request->arena,
        "default-src 'self'; script-src 'self' 'wasm-unsafe-eval'; style-src 'self' 'unsafe-inline'; "
        "img-src 'self' blob: data:; media-src 'self' blob:; connect-src 'self' blob: data:; "
        "worker-src 'self' blob:; base-uri 'none'; form-action 'none'; frame-ancestors %s; object-src 'none'",
        framers);
    bl_reply_header(request, "Content-Security-Policy", policy);
    bl_reply_header(request, "Referrer-Policy", "no-referrer");
    /* The build names each asset after its content. */
    if (request->name)
        bl_reply_header(request, "Cache-Control", "public, max-age=31536000, immutable");
}

void bl_get_page(bl_request *request) {
    reply_page(request, "index.html", "'none'");
}

void bl_get_demo_game(bl_request *request) {
    /* The editor shows it beside the Animator. */
    reply_page(request, "play/index.html", "'self'");
}
