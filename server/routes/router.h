/** Finds a request's route, checks its caller's role, and runs its handler. */
#ifndef BL_ROUTES_ROUTER_H
#define BL_ROUTES_ROUTER_H

#include "routes/request/request.h"

/** Routes and authorises a request from its head alone. Returns false when that has made the reply. */
bool bl_request_admit(bl_request *request);

/** Makes the reply, once the body is in. Off a worker it may make none, and set `needs_worker`. */
void bl_request_run(bl_request *request);

#endif
