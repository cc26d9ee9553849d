/** The handlers for releases, channels and bundles. */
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

/* releases.c */
void bl_list_releases(bl_request *request);
void bl_get_release(bl_request *request);
void bl_post_release(bl_request *request);
void bl_delete_release(bl_request *request);

#endif
