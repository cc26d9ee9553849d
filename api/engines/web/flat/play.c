#include "engines/web/flat/play.h"

#include "data/documents/document.h"
#include "engines/web/flat/project.h"
#include "json/writer.h"

static void destroy_play(void *object) {
    bl_flat_play *own = object;
    bl_play_controller_destroy(own->controller);
    bl_document_destroy(own->document);
    bl_free(NULL, own);
}

const bl_flat_type bl_flat_play_type = {"play", destroy_play};

static void hear_cue(void *context, const bl_cue *cue) {
    const bl_flat_play *own = context;
    bl_cues cues = bl_play_performance(bl_document_play(own->document))->cues;
    for (int i = 0; i < cues.count; i++)
        if (cues.items[i] == cue)
            bl_write_integer(own->cues, NULL, i);
}

BL_FLAT bl_handle bl_flat_play_create(bl_flat *flat, bl_handle project, const char *name) {
    const bl_library *library = bl_flat_library(flat, project);
    const bl_document *document = library ? bl_flat_find(flat, library, "plays", name) : NULL;
    if (!document)
        return bl_flat_failure(flat);
    bl_flat_play *own = bl_allocate(NULL, 1, sizeof *own);
    bl_play_controller_options options = {hear_cue, own};
    bl_play_controller *controller = own ? bl_play_controller_create(bl_document_play(document), &options) : NULL;
    if (!controller) {
        bl_free(NULL, own);
        return bl_flat_lack_memory(flat);
    }
    *own = (bl_flat_play){controller, bl_document_hold(document)};
    return bl_flat_add(flat, &bl_flat_play_type, own);
}

/** Goes on with the play as the project has it now, if it still has it. Returns 1 when that is another. */
BL_FLAT int bl_flat_play_follow(bl_flat *flat, bl_handle handle, bl_handle project, const char *name) {
    bl_flat_play *own = bl_flat_get(flat, &bl_flat_play_type, handle);
    const bl_library *library = own ? bl_flat_library(flat, project) : NULL;
    if (!library)
        return bl_flat_failure(flat);
    const bl_document *document = bl_flat_find(flat, library, "plays", name);
    if (!document || document == own->document)
        return 0;
    bl_play_controller_reload(own->controller, bl_document_play(document));
    bl_document_destroy(own->document);
    own->document = bl_document_hold(document);
    return 1;
}

/** `action` is "play", "pause", "stop", "seek" or "update", and `seconds` is for the last two. The reply has `cues`,
 * the indexes of those that it fired, and the `time` and `status` that it left. */
BL_FLAT int bl_flat_play_control(bl_flat *flat, bl_handle handle, const char *action, double seconds) {
    static const char *const statuses[] = {"stopped", "playing", "paused", "finished"};
    bl_flat_play *own = bl_flat_get(flat, &bl_flat_play_type, handle);
    if (!own)
        return bl_flat_failure(flat);
    bl_buffer *out = own->cues = bl_flat_start_reply(flat);
    bl_write_object(out, NULL);
    bl_write_array(out, "cues");
    if (bl_text_equal(action, "play"))
        bl_play_controller_play(own->controller);
    else if (bl_text_equal(action, "pause"))
        bl_play_controller_pause(own->controller);
    else if (bl_text_equal(action, "stop"))
        bl_play_controller_stop(own->controller);
    else if (bl_text_equal(action, "seek"))
        bl_play_controller_seek(own->controller, seconds);
    else
        bl_play_controller_update(own->controller, seconds);
    bl_write_array_end(out);
    bl_write_number(out, "time", bl_play_controller_time(own->controller));
    bl_write_text(out, "status", statuses[bl_play_controller_status(own->controller)]);
    bl_write_object_end(out);
    return bl_flat_end_reply(flat);
}

/** bl_flat_run() on the play that it performs. */
BL_FLAT int bl_flat_play_ask(bl_flat *flat, bl_handle handle, const char *route, const char *query) {
    const bl_flat_play *own = bl_flat_get(flat, &bl_flat_play_type, handle);
    return own ? bl_flat_run(flat, NULL, own->document, route, query, NULL) : bl_flat_failure(flat);
}
