/* Each webhook has at most one call under way, so a slow receiver holds up only its own deliveries. */
#include "hosts/platform.h"
#include "support/clock.h"
#include "webhooks/attempt.h"
#include "webhooks/webhooks.h"

#include <curl/curl.h>
#include <stdatomic.h>
#include <stdlib.h>

enum { MOST_CALLS = 32, IDLE_MILLISECONDS = 60000, TROUBLE_MILLISECONDS = 5000 };

struct bl_webhooks {
    bl_store *store;
    const char *networks;
    CURLM *multi;
    bl_thread thread;
    atomic_bool is_woken, is_stopping;
    int64_t next_look; /**< When to check the store for deliveries again, if nothing happens before. */
    bl_attempt calls[MOST_CALLS];
};

static void look_by(bl_webhooks *webhooks, int64_t time) {
    webhooks->next_look = time < webhooks->next_look ? time : webhooks->next_look;
}

static void drop_call(bl_webhooks *webhooks, bl_attempt *call) {
    if (call->handle)
        curl_multi_remove_handle(webhooks->multi, call->handle);
    bl_attempt_free(call);
}

static bool start_call(void *context, const bl_webhook *webhook, const bl_delivery *delivery) {
    bl_webhooks *webhooks = context;
    bl_attempt *spare = NULL;
    for (bl_attempt *call = webhooks->calls; call < webhooks->calls + MOST_CALLS; call++) {
        if (call->handle && call->delivery.webhook == webhook->id)
            return true;
        spare = call->handle ? spare : call;
    }
    if (delivery->next_attempt > bl_now()) {
        look_by(webhooks, delivery->next_attempt);
        return false;
    }
    if (spare && (!bl_attempt_start(spare, webhook, delivery, bl_store_epoch(webhooks->store), webhooks->networks) ||
                  curl_multi_add_handle(webhooks->multi, spare->handle) != CURLM_OK)) {
        bl_attempt_free(spare);
        look_by(webhooks, bl_now() + TROUBLE_MILLISECONDS);
    }
    return spare != NULL;
}

static bool note_attempts(bl_db *db, void *context) {
    const bl_webhooks *webhooks = context;
    for (const bl_attempt *call = webhooks->calls; call < webhooks->calls + MOST_CALLS; call++)
        if (call->has_ended)
            bl_db_note_attempt(db, &call->delivery);
    return true;
}

static void look(bl_webhooks *webhooks) {
    /* Even with nothing to note, this waits out the write that woke the thread, so the read sees what that added. */
    bool is_noted = bl_store_write(webhooks->store, note_attempts, webhooks, NULL);
    webhooks->next_look = bl_now() + (is_noted ? IDLE_MILLISECONDS : TROUBLE_MILLISECONDS);
    for (bl_attempt *call = webhooks->calls; is_noted && call < webhooks->calls + MOST_CALLS; call++)
        if (call->has_ended)
            drop_call(webhooks, call);
    bl_db *db = bl_store_begin_read(webhooks->store);
    bl_db_list_next_deliveries(db, start_call, webhooks);
    bl_store_end_read(db, NULL);
}

static void advance_calls(bl_webhooks *webhooks) {
    int count;
    curl_multi_perform(webhooks->multi, &count);
    for (const CURLMsg *done; (done = curl_multi_info_read(webhooks->multi, &count)) != NULL;) {
        for (bl_attempt *call = webhooks->calls; call < webhooks->calls + MOST_CALLS; call++)
            if (call->handle == done->easy_handle)
                bl_attempt_end(call, (int)done->data.result);
        webhooks->next_look = 0;
    }
}

static void run(void *context) {
    bl_webhooks *webhooks = context;
    while (!atomic_load(&webhooks->is_stopping)) {
        int64_t wait = webhooks->next_look - bl_now();
        /* More than the longest wait is left only when the clock was set back. */
        if (atomic_exchange(&webhooks->is_woken, false) || wait <= 0 || wait > IDLE_MILLISECONDS)
            look(webhooks);
        else
            curl_multi_poll(webhooks->multi, NULL, 0, (int)wait, NULL);
        advance_calls(webhooks);
    }
    bl_store_write(webhooks->store, note_attempts, webhooks, NULL);
}

bl_webhooks *bl_webhooks_start(bl_store *store, const char *networks) {
    bl_webhooks *webhooks = calloc(1, sizeof *webhooks);
    if (!webhooks)
        return NULL;
    webhooks->store = store;
    webhooks->networks = networks;
    webhooks->multi = curl_global_init(CURL_GLOBAL_DEFAULT) == CURLE_OK ? curl_multi_init() : NULL;
    if (webhooks->multi && bl_thread_start(&webhooks->thread, run, webhooks))
        return webhooks;
    curl_multi_cleanup(webhooks->multi);
    free(webhooks);
    return NULL;
}

void bl_webhooks_wake(bl_webhooks *webhooks) {
    if (!atomic_exchange(&webhooks->is_woken, true))
        curl_multi_wakeup(webhooks->multi);
}

void bl_webhooks_stop(bl_webhooks *webhooks) {
    if (!webhooks)
        return;
    atomic_store(&webhooks->is_stopping, true);
    curl_multi_wakeup(webhooks->multi);
    bl_thread_join(&webhooks->thread);
    for (int i = 0; i < MOST_CALLS; i++)
        drop_call(webhooks, &webhooks->calls[i]);
    curl_multi_cleanup(webhooks->multi);
    free(webhooks);
}
