/**
 * The link's two threads. One keeps the live connection. The other downloads and reads files, so that a large one
 * holds up no frame and no ping.
 */
#ifndef BL_LINK_NETWORK_SHARED_H
#define BL_LINK_NETWORK_SHARED_H

#include "hosts/http.h"
#include "hosts/platform.h"
#include "hosts/socket.h"
#include "link/network.h"
#include "wire/queue.h"

struct bl_network {
    /* Fixed once the threads run. */
    bl_arena arena;
    bl_address address;
    const char *project, *name, *channel;
    const char *cache, *captures; /**< Folders, or NULL. */
    bl_library_options library_options;
    bl_socket *socket;
    bl_thread talker, loader;
    bool refuses_control;

    /* The talker's own. */
    int64_t heard_seq; /**< -1 until the first welcome. */
    char epoch[128];
    uint64_t connection_count;
    bool is_trying; /**< A `try` has come on this connection. */

    /** The loader's own: every revision that is not yet freed, newest first. */
    bl_revision *revisions;

    /* Guarded by the monitor, which is held only to exchange buffers and pointers. */
    bl_monitor monitor;
    bl_news news;
    bl_note last_note;
    bl_buffer outgoing;
    bl_buffer commits; /**< Messages for the loader. A NUL ends each. */
    bl_buffer trial;   /**< The newest `try`, which follows those commits; or nothing, to end a trial. */
    bool has_trial_news;
    bool needs_manifest; /**< The commits so far don't tell the loader all that changed. */
    bool has_captures;
    bool must_reconnect;
    bool is_stopping;
};

/** Tells the game, unless that is what it was told last. */
void bl_network_note(bl_network *network, const char *format, ...) BL_PRINTF(2, 3);

bool bl_network_is_stopping(void *context);

typedef struct bl_capture_name {
    char text[128];
} bl_capture_name;

/** Uploads the capture that comes after `last`, and puts its name there. Returns false, and leaves "", at the end. */
bool bl_upload_next_capture(bl_network *network, bl_client *client, bl_capture_name *last);

/** Makes the socket that the talker runs. */
bl_socket *bl_talker_create_socket(bl_network *network);

/** The threads. Here and above, `context` is the network. */
void bl_talker_run(void *context);
void bl_loader_run(void *context);

#endif
