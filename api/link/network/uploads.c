/* Sending the captures on disk to the server, also those that an earlier run left. */
#include "link/network/shared.h"

#include "base/url.h"
#include "link/disk.h"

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

bool bl_upload_next_capture(bl_network *network, bl_client *client, bl_capture_name *last) {
    search state = {network->project, last->text};
    bl_folder_list(network->captures, consider, &state);
    *last = state.found;
    if (!last->text[0])
        return false;
    bl_allocator allocator = network->arena.allocator;
    bl_buffer target = {.allocator = allocator}, body = {.limit = BL_LARGEST_RECORDING * 2UL, .allocator = allocator};
    bl_buffer_add(&target, "/projects/");
    bl_percent_encode(&target, network->project);
    bl_buffer_add(&target, "/captures");
    if (!target.failed && bl_disk_read(network->captures, last->text, &body)) {
        bl_exchange exchange = {"POST",
                                target.bytes,
                                "application/json",
                                .body = body.bytes,
                                .body_size = body.size,
                                .reply.allocator = allocator};
        if (bl_client_send(client, &exchange))
            bl_file_remove_beneath(network->captures, last->text);
        else
            bl_network_note(network, "The capture %s stays on disk: %s", last->text, exchange.fault);
        bl_buffer_free(&exchange.reply);
    }
    bl_buffer_free(&target);
    bl_buffer_free(&body);
    return true;
}
