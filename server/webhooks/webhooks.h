/** Tells other systems what happened. Events are queued in the write that causes them, and sent from one thread. */
#ifndef BL_WEBHOOKS_WEBHOOKS_H
#define BL_WEBHOOKS_WEBHOOKS_H

#include "store/webhooks.h"

typedef struct bl_webhooks bl_webhooks;

/* sender.c */

/** `networks` are the private ones that may be called. Returns NULL when it can't start. */
bl_webhooks *bl_webhooks_start(bl_store *store, const char *networks);

/** Says that there may be something to send. It may be called inside the write that adds it. */
void bl_webhooks_wake(bl_webhooks *webhooks);

/** Calls under way are dropped, and made again after the next start. */
void bl_webhooks_stop(bl_webhooks *webhooks);

/* events.c */

/** The order is that of the stored bits. */
typedef enum bl_event_type {
    BL_EVENT_COMMIT,
    BL_EVENT_RELEASE,
    BL_EVENT_CHANNEL,
    BL_EVENT_CAPTURE,
    BL_EVENT_BRANCH,
    BL_EVENT_PROPOSAL,
    BL_EVENT_PROTECTION,
    BL_EVENT_TYPE_COUNT
} bl_event_type;

/** Indexed by bl_event_type, and ends with NULL. */
extern const char *const bl_event_names[];

typedef struct bl_webhook_event {
    bl_event_type type;
    int64_t project;
    const char *author;
    bl_buffer payload;
} bl_webhook_event;

/** Returns false when no webhook wants it. Otherwise write one object with the key "data" to `payload`, and queue it.
 */
bool bl_webhook_event_start(bl_webhook_event *event, bl_db *db);

/** Frees the payload. Returns false when out of memory. */
bool bl_webhook_event_queue(bl_webhook_event *event, bl_db *db, bl_webhooks *webhooks);

/** Writes the members that every payload has, and leaves the object open. */
void bl_payload_start(bl_buffer *out, const char *type, const char *project, const char *author);

#endif
