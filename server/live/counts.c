/* The hub's part of /metrics. It is written on the live thread, so counting there needs no atomic operation. */
#include "live/hub.h"
#include "support/metrics.h"

void bl_call_write_metrics(bl_peer *caller, const void *nothing) {
    (void)nothing;
    static const char name[] = "backlot_live_connections";
    bl_hub *hub = caller->hub;
    int games = 0, editors = 0, silent = 0;
    bl_peer *peer;
    LIST_FOREACH (peer, &hub->peers, hub_link)
        if (!peer->deliver)
            ++*(!peer->room ? &silent : peer->role == BL_LIVE_GAME ? &games : &editors);
    bl_buffer *out = &hub->scratch;
    bl_buffer_clear(out);
    bl_metric_start(out, name, "Open WebSockets. One that has not said hello has no role.");
    bl_metric_add(out, name, "{role=\"game\"}", games);
    bl_metric_add(out, name, "{role=\"editor\"}", editors);
    bl_metric_add(out, name, "{role=\"none\"}", silent);
    bl_metric_write(out, "backlot_live_frames_total", "Frames due to editors.", (double)hub->frames_due);
    bl_metric_write(out, "backlot_live_dropped_frames_total", "Frames that a slow editor was not sent.",
                    (double)hub->frames_dropped);
    bl_peer_send(caller, out);
}
