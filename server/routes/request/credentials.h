/** Reading credentials from a request. Those that return false have replied. */
#ifndef BL_ROUTES_REQUEST_CREDENTIALS_H
#define BL_ROUTES_REQUEST_CREDENTIALS_H

#include "routes/request/request.h"

#define BL_SESSION_COOKIE "backlot_session"

/** The token in the Authorization header, or NULL. */
const char *bl_request_bearer(const bl_request *request);
/** True when it came by TLS, to this server or to a proxy. */
bool bl_request_is_secure(const bl_request *request);
/** Fills in the identity from a token or a cookie; or from a ticket, if the request `is_live`. */
bool bl_request_identify(bl_request *request, bool is_live);
/** Refuses what does not come from the server's own pages. */
bool bl_request_check_origin(bl_request *request);
bool bl_reply_bad_token(bl_request *request);

#endif
