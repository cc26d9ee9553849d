/** What an operator sees of requests: /metrics and the request log. */
#ifndef BL_ROUTES_ADMINISTRATION_MONITORING_H
#define BL_ROUTES_ADMINISTRATION_MONITORING_H

#include "routes/request/request.h"

/** Counts a request whose reply is made, and logs it if asked to. `started` is from bl_nanoseconds(). */
void bl_request_record(bl_request *request, int64_t started);

/** True for a request for /metrics with BACKLOT_METRICS_TOKEN, which opens nothing else. */
bool bl_request_has_metrics_token(const bl_request *request);

void bl_get_metrics(bl_request *request);

#endif
