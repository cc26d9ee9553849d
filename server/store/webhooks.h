/** Webhooks, and the deliveries that wait for them. A visitor's strings last only for the call. */
#ifndef BL_STORE_WEBHOOKS_H
#define BL_STORE_WEBHOOKS_H

#include "store/store.h"

typedef struct bl_webhook {
    int64_t id;
    const char *url;
    const char *secret;
    int64_t events; /**< A bit for each bl_event_type. */
    bool is_active;
    int64_t created;
} bl_webhook;

bool bl_db_find_webhook(bl_db *db, int64_t project, int64_t id, bl_arena *arena, bl_webhook *webhook);
void bl_db_list_webhooks(bl_db *db, int64_t project, int64_t from,
                         bool (*visit)(void *context, const bl_webhook *webhook), void *context);
/** Adds one whose id is 0, and fills that in; or else changes it. */
void bl_db_keep_webhook(bl_db *db, int64_t project, bl_webhook *webhook);
void bl_db_remove_webhook(bl_db *db, int64_t id);

/** The project's name, if it has an active webhook for one of `events`; else NULL. It lasts until the next call. */
const char *bl_db_project_with_webhooks(bl_db *db, int64_t project, int64_t events);

typedef struct bl_delivery {
    int64_t id;
    int64_t webhook;
    const char *event;
    const char *payload;
    int64_t created;
    int64_t attempts;
    int64_t next_attempt; /**< 0 once it is delivered or given up. */
    int64_t status;       /**< 0 when no answer came. */
    const char *error;    /**< NULL unless the last attempt failed. */
} bl_delivery;

/** Adds one for each of the project's active webhooks that want one of `events`. */
void bl_db_add_deliveries(bl_db *db, int64_t project, int64_t events, const char *event, const char *payload);

/** Fills in the id and the times. */
void bl_db_add_delivery(bl_db *db, bl_delivery *delivery);

bool bl_db_find_delivery(bl_db *db, int64_t webhook, int64_t id, bl_arena *arena, bl_delivery *delivery);
void bl_db_list_deliveries(bl_db *db, int64_t webhook, int64_t newest,
                           bool (*visit)(void *context, const bl_delivery *delivery), void *context);

/** Visits the next delivery of each active webhook, soonest first. Of the webhook it gives the URL and the secret. */
void bl_db_list_next_deliveries(bl_db *db,
                                bool (*visit)(void *context, const bl_webhook *webhook, const bl_delivery *delivery),
                                void *context);

/** Stores `attempts` and what follows it. */
void bl_db_note_attempt(bl_db *db, const bl_delivery *delivery);

#endif
