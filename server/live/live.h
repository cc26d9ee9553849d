/** The live stream, as the rest of the server sees it. It runs on one thread of its own; these may be called from any.
 */
#ifndef BL_LIVE_LIVE_H
#define BL_LIVE_LIVE_H

#include "auth/auth.h"

typedef struct bl_live bl_live;

/** Returns NULL when it can't start. */
bl_live *bl_live_start(bl_store *store, const bl_limits *limits);

/** Takes a socket whose WebSocket handshake is done. `release` is called once, when the caller should close it. */
void bl_live_adopt(bl_live *live, int socket, const bl_identity *identity, void (*release)(void *handle), void *handle);

/** Says that a project has reached the commit `seq`. Every announcement goes through here. */
void bl_live_announce(bl_live *live, int64_t project, int64_t seq);

/** Says that one of a project's channels has moved or is gone. */
void bl_live_announce_channels(bl_live *live, int64_t project);

/** Closes those connections of a person, or else of a token, whose rights have ended or changed in the store. */
void bl_live_review(bl_live *live, int64_t token, int64_t person);

/** Closes every connection. Later calls to the functions above do nothing but release what they are given. */
void bl_live_stop(bl_live *live);

void bl_live_destroy(bl_live *live);

#endif
