/** The handlers for releases, channels, bundles and protection. */
#ifndef BL_ROUTES_RELEASES_RELEASES_H
#define BL_ROUTES_RELEASES_RELEASES_H

#include "routes/request/request.h"

/* bundles.c */
void bl_get_bundle(bl_request *request);

/* channels.c */
void bl_list_channels(bl_request *request);
void bl_get_channel(bl_request *request);
void bl_list_moves(bl_request *request);
void bl_check_release(bl_request *request);
void bl_put_channel(bl_request *request);
void bl_post_rollback(bl_request *request);
void bl_delete_channel(bl_request *request);

/* protection.c */
void bl_get_protection(bl_request *request);
void bl_put_protection(bl_request *request);

/** Call it in the write that moves, makes or deletes the channel that the route names. False means that it has
 * replied. */
bool bl_request_check_mover(bl_request *request, bl_db *db);

/* releases.c */
void bl_list_releases(bl_request *request);
void bl_get_release(bl_request *request);
void bl_post_release(bl_request *request);
void bl_delete_release(bl_request *request);

#endif
