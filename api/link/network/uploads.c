#include "link/network/uploads.h"

#include "link/network/cache.h"

#include <stdio.h>
#include <string.h>

typedef struct search {
    const char *project, *after;
    bl_capture_name found;
} search;

/** A game with no project writes no "@PROJECT", and any game may send that. */
static bool is_for(const char *name, const char *project) {
    const char *at = strrchr(name, '@');
    size_t size = strlen(project);
    return !at || (strncmp(at + 1, project, size) == 0 && strcmp(at + 1 + size, ".json") == 0);
}

static void consider(void *context, const char *name) {
    search *state = context;
    if (bl_text_ends_with_ignoring_case(name, ".json") && strlen(name) < sizeof state->found.text &&
        is_for(name, state->project) && strcmp(name, state->after) > 0 &&
        (!state->found.text[0] || strcmp(name, state->found.text) < 0))
        snprintf(state->found.text, sizeof state->found.text, "%s", name);
}

static void read_next(bl_uploads *uploads, bl_network *network) {
    search state = {network->project, uploads->name.text};
    bl_request_clear(&uploads->request);
    network->host.list_cache(network->host.context, BL_CAPTURES_FOLDER, consider, &state);
    uploads->name = state.found;
    uploads->stage = state.found.text[0] ? BL_UPLOADS_READING : BL_UPLOADS_IDLE;
    if (uploads->stage == BL_UPLOADS_READING)
        bl_request_read_cache(&uploads->request, network, BL_CAPTURES_FOLDER, uploads->name.text,
                              BL_LARGEST_RECORDING * 2UL);
}

bool bl_uploads_step(bl_uploads *uploads, bl_network *network) {
    bl_host_request *request = &uploads->request;
    if (uploads->stage == BL_UPLOADS_IDLE ? !atomic_exchange(&network->has_captures, false)
                                          : !bl_request_is_over(request))
        return false;
    bool has_succeeded = bl_http_is_success(request->status);
    if (uploads->stage == BL_UPLOADS_READING && has_succeeded && request->reply.size) {
        uploads->stage = BL_UPLOADS_POSTING;
        bl_request_post(request, network, "/captures", &request->reply);
        return true;
    }
    if (uploads->stage == BL_UPLOADS_POSTING && has_succeeded)
        bl_cache_remove(network, BL_CAPTURES_FOLDER, uploads->name.text);
    else if (uploads->stage == BL_UPLOADS_POSTING)
        bl_network_note(network, "The capture %s stays on disk: %s", uploads->name.text, request->fault);
    read_next(uploads, network);
    return true;
}
