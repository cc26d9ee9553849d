/** The handlers that are open to all: the health check, the API's description and the web pages. */
#ifndef BL_ROUTES_STATIC_H
#define BL_ROUTES_STATIC_H

#include "routes/request/request.h"

void bl_get_health(bl_request *request);
void bl_get_description(bl_request *request);
void bl_get_page(bl_request *request);
void bl_get_demo_game(bl_request *request);

#endif
