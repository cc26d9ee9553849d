/* Telling editors that something has changed which they read by REST. */
#include "live/thread.h"
#include "json/writer.h"

#include <stdlib.h>

void bl_room_tell_change(bl_hub *hub, const bl_room *room, const char *what, int64_t except_branch) {
    bl_peer *editor;
    bl_message_start(&hub->scratch, BL_MESSAGE_CHANGED);
    bl_write_text(&hub->scratch, "what", what);
    bl_write_object_end(&hub->scratch);
    TAILQ_FOREACH (editor, &room->peers[BL_LIVE_EDITOR], room_link)
        if (editor->branch.id != except_branch)
            bl_peer_send(editor, &hub->scratch);
}

typedef struct change {
    bl_job task;
    bl_hub *hub;
    int64_t project;
    const char *what;
} change;

static void tell(void *context) {
    change *news = context;
    const bl_room *room = bl_room_find(news->hub, news->project);
    if (room)
        bl_room_tell_change(news->hub, room, news->what, 0);
    free(news);
}

void bl_live_announce_change(bl_live *live, int64_t project, const char *what) {
    change *news = malloc(sizeof *news);
    if (!news)
        return;
    *news = (change){{tell, news}, &live->hub, project, what};
    if (!bl_live_post(live, &news->task))
        free(news);
}
