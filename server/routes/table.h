/** Every route, with who may call it, the size of its body and its worker pool. */
#ifndef BL_ROUTES_TABLE_H
#define BL_ROUTES_TABLE_H

#include "routes/request/request.h"

#define BL_ROUTE_PREFIX "/api/v1"

/** The `roles` of a route that needs no credentials. */
enum { BL_OPEN_ROUTE = 0 };

extern const bl_route bl_routes[];
extern const int bl_route_count;

#endif
