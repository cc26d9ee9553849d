#include "link/network/shared.h"

#include "base/error.h"

#include <string.h>

void bl_network_note(bl_network *network, const char *format, ...) {
    bl_error note;
    va_list values;
    va_start(values, format);
    bl_error_set_list(&note, BL_STATUS_OK, format, values);
    va_end(values);
    bl_mailbox_post(&network->notes, note.message, strlen(note.message));
}

void bl_network_wake_loader(bl_network *network) {
    if (network->loader && atomic_fetch_add(&network->job.wakes, 1) == 0 && network->host.start_job)
        network->host.start_job(network->host.context, &network->job);
}

bool bl_network_time_has_come(bl_network *network, double time) {
    bool has_come = network->host.clock(network->host.context) >= time;
    if (!has_come)
        atomic_store(&network->needs_timer, true);
    return has_come;
}

void bl_network_discard_trial(bl_network *network, bl_mail *trial) {
    if (trial != network->no_trial)
        bl_free(&network->allocator, trial);
}
