/** One attempt at one delivery, signed as Standard Webhooks 1.0 describes. */
#ifndef BL_WEBHOOKS_ATTEMPT_H
#define BL_WEBHOOKS_ATTEMPT_H

#include "store/webhooks.h"

typedef struct bl_webhook_secret {
    char text[40];
} bl_webhook_secret;

bool bl_webhook_secret_create(bl_webhook_secret *secret);

/** Why no webhook can have this URL, or NULL. It resolves no host name: a name's addresses are checked at each attempt.
 */
const char *bl_webhook_url_fault(const char *url, const char *networks);

typedef struct bl_attempt {
    void *handle; /**< libcurl's. NULL while the call is not in use. */
    struct curl_slist *headers;
    const char *networks;
    bool met_private_address, opened_socket;
    bool has_ended;
    bl_delivery delivery; /**< Without its event and its payload. */
    char error[256];
} bl_attempt;

/** Makes the handle, for the caller to run. `call` must not move. Returns false when out of memory. */
bool bl_attempt_start(bl_attempt *call, const bl_webhook *webhook, const bl_delivery *delivery, const char *epoch,
                      const char *networks);

/** Takes libcurl's result, and brings `delivery` up to date. */
void bl_attempt_end(bl_attempt *call, int result);

void bl_attempt_free(bl_attempt *call);

#endif
