/** CORS, for the origins in --allow-origin. */
#ifndef BL_ROUTES_REQUEST_ORIGINS_H
#define BL_ROUTES_REQUEST_ORIGINS_H

#include "routes/request/request.h"

/** Checks the value of --allow-origin. Returns NULL, or where the first invalid origin starts. */
const char *bl_origins_find_fault(const char *origins);
/** Replies to a browser's preflight request, and returns true if this is one. */
bool bl_request_answer_preflight(bl_request *request);
/** Lets a listed origin read the finished reply. */
void bl_reply_add_cors(bl_request *request);

#endif
