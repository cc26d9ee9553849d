#include "base/number.h"
#include "routes/administration/administration.h"
#include "support/clock.h"
#include "webhooks/attempt.h"
#include "json/writer.h"

#include <string.h>

static void write_webhook(bl_buffer *out, const bl_webhook *webhook, const char *secret) {
    bl_write_object(out, NULL);
    bl_write_integer(out, "id", webhook->id);
    bl_write_text(out, "url", webhook->url);
    bl_write_array(out, "events");
    for (int type = 0; type < BL_EVENT_TYPE_COUNT; type++)
        if (webhook->events >> type & 1)
            bl_write_text(out, NULL, bl_event_names[type]);
    bl_write_array_end(out);
    bl_write_flag(out, "active", webhook->is_active);
    bl_write_text(out, "created", bl_time_describe(webhook->created).text);
    bl_write_optional_text(out, "secret", secret);
    bl_write_object_end(out);
}

static bool list_webhook(void *context, const bl_webhook *webhook) {
    bl_page *page = context;
    if (!bl_page_admit_number(page, webhook->id))
        return false;
    write_webhook(page->out, webhook, NULL);
    return true;
}

void bl_list_webhooks(bl_request *request) {
    bl_page page;
    int64_t from;
    if (!bl_page_start(request, &page, false) || !bl_page_from_number(&page, 0, &from))
        return;
    bl_db_list_webhooks(bl_request_db(request), request->project.id, from, list_webhook, &page);
    bl_page_end(&page);
    bl_write_object_end(page.out);
}

static bool find_webhook(bl_request *request, bl_db *db, bl_webhook *webhook) {
    int64_t id;
    *webhook = (bl_webhook){0};
    return (bl_integer_parse(request->name, &id) &&
            bl_db_find_webhook(db, request->project.id, id, &request->arena, webhook)) ||
           bl_reply_problem(request, 404, "unknown-webhook", "No webhook has the id \"%.80s\".", request->name);
}

typedef struct webhook_form {
    const bl_json_value *source;
    const char *url;
    const char **event_names;
    int event_count;
    bool is_active;
    int64_t events;
} webhook_form;

static const bl_field webhook_fields[] = {
    {"url", BL_TEXT, BL_AT(webhook_form, url)},
    {"events", BL_TEXTS, BL_LIST_AT(webhook_form, event_names, event_count)},
    {"active", BL_FLAG, BL_AT(webhook_form, is_active)},
};
static const bl_shape webhook_shape = {"webhook", BL_FIELDS(webhook_form, webhook_fields)};

static bool read_form(bl_request *request, webhook_form *form) {
    bl_reader reader;
    if (!bl_body_read(request, &reader, &webhook_shape, form))
        return false;
    const char *fault = form->url       ? bl_webhook_url_fault(form->url, request->server->webhook_networks)
                        : request->name ? NULL
                                        : "A webhook needs a \"url\".";
    if (fault)
        bl_fault(&reader, "unusable-url", bl_field_place(form->source, "url"), "%s", fault);
    bool are_known = true;
    for (int i = 0; i < form->event_count; i++) {
        int type = bl_names_find(bl_names_of(bl_event_names), form->event_names[i]);
        are_known &= type >= 0;
        form->events |= type >= 0 ? 1 << type : 0;
    }
    const bl_json_value *events = bl_json_given(form->source, "events");
    if (events && (!are_known || !form->events))
        bl_fault(&reader, "unknown-value", events,
                 "List one or more of \"commit\", \"release\", \"channel\", \"capture\" and \"branch\".");
    return bl_body_is_valid(request, &reader);
}

/** The audit log gets no URL, since many hold a secret. */
static void keep_webhook(bl_request *request, bl_db *db, const webhook_form *form, bl_webhook *webhook) {
    const char *action = webhook->id ? "webhook.changed" : "webhook.created";
    webhook->url = form->url ? form->url : webhook->url;
    webhook->events = form->events ? form->events : webhook->events;
    webhook->is_active = bl_json_given(form->source, "active") ? form->is_active : webhook->is_active;
    bl_db_keep_webhook(db, request->project.id, webhook);
    bl_request_audit(request, db, action, request->project_name, "Webhook %lld, %s.", (long long)webhook->id,
                     webhook->is_active ? "active" : "paused");
    bl_webhooks_wake(request->server->webhooks);
}

static bool add_webhook(bl_request *request, bl_db *db, void *form) {
    bl_webhook_secret secret;
    if (!bl_webhook_secret_create(&secret))
        return bl_reply_no_memory(request);
    bl_webhook webhook = {0, NULL, secret.text, (1 << BL_EVENT_TYPE_COUNT) - 1, true, bl_now()};
    keep_webhook(request, db, form, &webhook);
    write_webhook(bl_reply_json(request, 201), &webhook, secret.text);
    return true;
}

static bool change_webhook(bl_request *request, bl_db *db, void *form) {
    bl_webhook webhook;
    if (!find_webhook(request, db, &webhook))
        return false;
    keep_webhook(request, db, form, &webhook);
    write_webhook(bl_reply_json(request, 200), &webhook, NULL);
    return true;
}

static bool remove_webhook(bl_request *request, bl_db *db, void *context) {
    (void)context;
    bl_webhook webhook;
    if (!find_webhook(request, db, &webhook))
        return false;
    bl_db_remove_webhook(db, webhook.id);
    bl_request_audit(request, db, "webhook.removed", request->project_name, "Webhook %lld.", (long long)webhook.id);
    request->reply.status = 204;
    return true;
}

void bl_post_webhook(bl_request *request) {
    webhook_form form;
    if (read_form(request, &form))
        bl_request_transact(request, add_webhook, &form);
}

void bl_patch_webhook(bl_request *request) {
    webhook_form form;
    if (read_form(request, &form))
        bl_request_transact(request, change_webhook, &form);
}

void bl_delete_webhook(bl_request *request) {
    bl_request_transact(request, remove_webhook, NULL);
}

static void write_delivery(bl_buffer *out, const bl_delivery *delivery) {
    bl_write_object(out, NULL);
    bl_write_integer(out, "id", delivery->id);
    bl_write_text(out, "event", delivery->event);
    bl_write_text(out, "state", delivery->next_attempt ? "pending" : delivery->error ? "failed" : "delivered");
    bl_write_integer(out, "attempts", delivery->attempts);
    bl_write_text(out, "created", bl_time_describe(delivery->created).text);
    bl_time_text next = bl_time_describe(delivery->next_attempt);
    bl_write_text(out, "nextAttempt", delivery->next_attempt ? next.text : NULL);
    if (delivery->status)
        bl_write_integer(out, "status", delivery->status);
    else
        bl_write_text(out, "status", NULL);
    bl_write_text(out, "error", delivery->error);
    bl_write_raw(out, "payload", delivery->payload, strlen(delivery->payload));
    bl_write_object_end(out);
}

static bool list_delivery(void *context, const bl_delivery *delivery) {
    bl_page *page = context;
    if (!bl_page_admit_number(page, delivery->id))
        return false;
    write_delivery(page->out, delivery);
    return true;
}

void bl_list_deliveries(bl_request *request) {
    bl_webhook webhook;
    bl_page page;
    int64_t newest;
    if (!find_webhook(request, bl_request_db(request), &webhook) || !bl_page_start(request, &page, false) ||
        !bl_page_from_number(&page, INT64_MAX, &newest))
        return;
    bl_db_list_deliveries(bl_request_db(request), webhook.id, newest, list_delivery, &page);
    bl_page_end(&page);
    bl_write_object_end(page.out);
}

typedef struct delivery_form {
    const bl_json_value *source;
    int repeat;
} delivery_form;

static const bl_field delivery_fields[] = {{"repeat", BL_INTEGER, BL_AT(delivery_form, repeat), .rules = BL_POSITIVE}};
static const bl_shape delivery_shape = {"delivery", BL_FIELDS(delivery_form, delivery_fields)};

static const char *ping_payload(bl_request *request) {
    bl_buffer out = {0};
    bl_payload_start(&out, "ping", request->project_name, request->identity.name);
    bl_write_raw(&out, "data", "{}", 2);
    bl_write_object_end(&out);
    const char *payload = bl_arena_print(&request->arena, "%s", bl_buffer_text(&out));
    request->arena.failed |= out.failed;
    bl_buffer_free(&out);
    return payload;
}

static bool add_delivery(bl_request *request, bl_db *db, void *context) {
    const delivery_form *form = context;
    bl_webhook webhook;
    bl_delivery like = {.event = "ping", .payload = ping_payload(request)};
    if (!find_webhook(request, db, &webhook))
        return false;
    if (form->repeat && !bl_db_find_delivery(db, webhook.id, form->repeat, &request->arena, &like))
        return bl_reply_problem(request, 404, "unknown-delivery", "This webhook has no delivery %d.", form->repeat);
    bl_delivery delivery = {0, webhook.id, like.event, like.payload};
    bl_db_add_delivery(db, &delivery);
    bl_webhooks_wake(request->server->webhooks);
    write_delivery(bl_reply_json(request, 202), &delivery);
    return true;
}

void bl_post_delivery(bl_request *request) {
    bl_reader reader;
    delivery_form form;
    if (bl_body_read(request, &reader, &delivery_shape, &form))
        bl_request_transact(request, add_delivery, &form);
}
