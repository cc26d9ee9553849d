/** Holds a request to the server's budgets. Those that return false have replied. */
#ifndef BL_ROUTES_REQUEST_BUDGETS_H
#define BL_ROUTES_REQUEST_BUDGETS_H

#include "routes/request/request.h"

/** Counts a game's request against its token. `body_size` is SIZE_MAX when the head does not give it. */
bool bl_request_reserve(bl_request *request, size_t body_size);

/** Counts what a game's request holds while its reply is sent, in place of what was reserved. */
void bl_request_recount(bl_request *request);

void bl_request_release(bl_request *request);

/** Calls `run` on this worker, within the budget for work. If memory is refused, that becomes the reply. */
void bl_request_run_metered(bl_request *request, void (*run)(bl_request *request));

#endif
