/** Between libmicrohttpd's forms of requests and replies, and ours. */
#ifndef BL_NET_HTTP_FORMS_H
#define BL_NET_HTTP_FORMS_H

#include "routes/request/request.h"

#include <microhttpd.h>

/** The body of `reply`, which must outlive the sending unless the response `is_kept`. NULL on a failure. */
struct MHD_Response *bl_response_create(bl_store *store, const bl_reply *reply, bool is_kept);

void bl_response_add_headers(struct MHD_Response *response, const bl_reply *reply);

/** Of the target, the query and every header of its request; "" when those are long. */
bl_digest bl_connection_digest(struct MHD_Connection *connection, const char *target);

#endif
