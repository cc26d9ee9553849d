/** Telling peers of commits. One that is up to date is sent each announcement. One that is behind, because it is slow
 * or has just reconnected, is sent a backlog that is read from the store. */
#ifndef BL_LIVE_COMMITS_H
#define BL_LIVE_COMMITS_H

#include "live/hub.h"

/** The messages for a run of commits that a peer lacks. */
typedef struct bl_backlog {
    int64_t branch;
    int64_t after; /**< The last commit that the peer has. */
    bl_live_role role;

    /* Results. */
    int64_t head;
    bl_buffer messages;    /**< One for each commit from `after` + 1, each ending with a NUL. Free it afterwards. */
    bl_commit_id reset_to; /**< When not "", the first commit has been pruned and this is the newest. */
} bl_backlog;

/** Reads as many commits as an empty outbox takes, on the reader thread. */
void bl_backlog_read(bl_backlog *backlog, bl_db *db, const bl_limits *limits);

/** Queues as much of it as the peer lacks and has room for. */
void bl_peer_send_backlog(bl_peer *peer, const bl_backlog *backlog);

#endif
