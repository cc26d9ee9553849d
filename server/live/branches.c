/* The branch that each peer follows. */
#include "live/thread.h"
#include "json/writer.h"

#include <string.h>

bl_followed bl_followed_of(const bl_project *branch) {
    bl_followed followed = {branch->id};
    if (branch->id != branch->main)
        memcpy(followed.name, branch->branch, sizeof followed.name);
    return followed;
}

void bl_followed_write(bl_buffer *out, const bl_followed *branch) {
    bl_write_optional_text(out, "branch", branch->name[0] ? branch->name : NULL);
}

static void close_followers(bl_peer *caller, const void *argument) {
    const bl_project *branch = argument;
    for (int role = 0; role < BL_COUNT(caller->room->peers); role++) {
        bl_peer *peer;
        TAILQ_FOREACH (peer, &caller->room->peers[role], room_link)
            if (peer->branch.id == branch->id)
                bl_peer_close(peer, BL_CLOSE_POLICY, "The branch was deleted.");
    }
    bl_peer_send_text(caller, "{}");
}

void bl_live_end_branch(bl_live *live, const bl_project *branch) {
    /* With this lock, a hello either has joined by now, or is read after the deletion. */
    pthread_mutex_lock(&live->read_order);
    bl_live_run(live, branch->main, close_followers, branch);
    pthread_mutex_unlock(&live->read_order);
}
