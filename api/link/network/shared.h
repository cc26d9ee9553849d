/**
 * What the three parties to a link's network share. The game polls. The host answers, on any thread. The loader, which
 * downloads and reads files, runs as the host's job or in slices of the poll. They meet only in mailboxes and atomics.
 */
#ifndef BL_LINK_NETWORK_SHARED_H
#define BL_LINK_NETWORK_SHARED_H

#include "link/network/network.h"
#include "wire/retry.h"

typedef enum bl_socket_state {
    BL_SOCKET_CLOSED,
    BL_SOCKET_OPENING, /**< Until the server's welcome. */
    BL_SOCKET_WELCOMED,
    BL_SOCKET_ENDED /**< The host has closed it, and the game has yet to hear. */
} bl_socket_state;

struct bl_host_socket {
    bl_network *network;
    atomic_int state;
    atomic_bool must_close, is_refused;

    /* For the host's answers. The game reads them only once the socket has ended. */
    bool was_open;
    bool is_trying;        /**< A `try` has come on this connection. */
    bool has_loan;         /**< It follows a branch that an editor gave it on this connection. */
    int64_t heard_seq;     /**< -1 until the first welcome. */
    char heard_commit[64]; /**< The id of that commit, or "" from a server that gives none. */
    char epoch[128];

    /* The game's own. */
    bl_backoff backoff;
    bool is_closing, is_away;
};

struct bl_host_job {
    bl_network *network;
    atomic_int wakes; /**< Not yet acted on. While there are any, a job is started or running. */
};

struct bl_network {
    /* Fixed. */
    bl_arena arena;
    bl_allocator allocator;
    bl_host host;
    const char *project, *name, *branch, *channel;
    const char *cache; /**< The folder of this project and channel or branch in the host's cache, or NULL. */
    bl_library_options library_options;
    bool refuses_control;
    bool is_published; /**< The host's address is a published folder. The socket is never opened. */

    bl_host_socket socket;
    bl_host_job job;
    struct bl_loader *loader; /**< NULL when the host has no requests. */

    /* For the game. */
    bl_mailbox messages, notes;
    _Atomic(bl_revision *) offered;
    atomic_bool lacks_release; /**< The last attempt to get a published one failed. */
    atomic_bool needs_timer;   /**< The loader waits for a time, so the poll is to wake it now and then. */
    double next_timer;         /**< The game's own. */

    /* For the loader. */
    bl_mailbox commits, wanted_files;
    _Atomic(bl_mail *) trial;     /**< The newest `try`, which follows those commits; or `no_trial`, to end one. */
    _Atomic(bl_mail *) next_loan; /**< The query that reads a lent branch; or `no_trial`, to end the loan. */
    bl_mail *no_trial;            /**< Made beforehand, since ending either must not fail. */
    bl_mail *loan;                /**< The loader's own: the query in force, or NULL. */
    atomic_bool needs_manifest;   /**< The commits so far don't tell all that changed. */
    atomic_bool wants_graphs;     /**< The game has marked a stub to be baked. */
    atomic_bool has_captures, is_stopping;
};

/** Tells the game's log. */
void bl_network_note(bl_network *network, const char *format, ...) BL_PRINTF(2, 3);

/** Has the loader look for work soon. */
void bl_network_wake_loader(bl_network *network);

/** For the loader: true once the host's clock has reached `time`. Until then it is woken now and then. */
bool bl_network_time_has_come(bl_network *network, double time);

/** Frees what was in `trial` or in a loan, or nothing for NULL. */
void bl_network_discard_trial(bl_network *network, bl_mail *trial);

#endif
