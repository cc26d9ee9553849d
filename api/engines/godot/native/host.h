/** A link's host, whose hooks are the methods of addon/host.gd. That script knows a request by a number. */
#ifndef BL_ENGINES_GODOT_NATIVE_HOST_H
#define BL_ENGINES_GODOT_NATIVE_HOST_H

#include "engines/godot/native/engine.h"

#include <backlot/host.h>

/** Start from all zero, with `script` set. */
typedef struct bl_godot_host {
    bl_godot_id script;
    bl_host_socket *socket;     /**< NULL while it is closed. */
    bl_host_request **requests; /**< By number. NULL for one that is free. */
    int request_count;
    bl_host_name_visitor visit; /**< Only while the cache is being listed. */
    void *visitor;
} bl_godot_host;

/** With NULL for `url` it has only a clock. */
bl_host bl_godot_host_hooks(bl_godot_host *host, const char *url);

/* The script's answers, as in backlot/host.h. One that nothing asked for is ignored, and gives false. */

bool bl_godot_host_opened(bl_godot_host *host);
bool bl_godot_host_received(bl_godot_host *host, const char *text, size_t size);
bool bl_godot_host_closed(bl_godot_host *host, bool is_refused, const char *reason);
bool bl_godot_host_receive(bl_godot_host *host, int64_t request, const void *bytes, size_t size);
bool bl_godot_host_set_etag(bl_godot_host *host, int64_t request, const char *etag, size_t size);
bool bl_godot_host_finish(bl_godot_host *host, int64_t request, int status, double retry_after, const char *fault);
bool bl_godot_host_visit(bl_godot_host *host, const char *name);

#endif
