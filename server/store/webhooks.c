#include "store/webhooks.h"

#include "store/db.h"
#include "support/clock.h"

#define WEBHOOKS "SELECT id, url, secret, events, active, created FROM webhooks WHERE project = ? AND "
#define DELIVERY                                                                                                       \
    "SELECT deliveries.id, webhook, event, payload, deliveries.created, attempts, next_attempt, status, error"
#define ADD_DELIVERY "INSERT INTO deliveries (webhook, event, payload, created, next_attempt) "

static bool next_webhook(bl_db *db, sqlite3_stmt *query, bl_arena *arena, bl_webhook *webhook) {
    if (!bl_db_next(db, query))
        return false;
    *webhook =
        (bl_webhook){sqlite3_column_int64(query, 0), bl_column_keep(query, 1, arena), bl_column_keep(query, 2, arena),
                     sqlite3_column_int64(query, 3), sqlite3_column_int(query, 4),    sqlite3_column_int64(query, 5)};
    return true;
}

bool bl_db_find_webhook(bl_db *db, int64_t project, int64_t id, bl_arena *arena, bl_webhook *webhook) {
    return next_webhook(db, bl_db_query(db, WEBHOOKS "id = ?", "pi", project, id), arena, webhook);
}

void bl_db_list_webhooks(bl_db *db, int64_t project, int64_t from,
                         bool (*visit)(void *context, const bl_webhook *webhook), void *context) {
    sqlite3_stmt *query = bl_db_query(db, WEBHOOKS "id >= ? ORDER BY id", "pi", project, from);
    for (bl_webhook webhook; next_webhook(db, query, NULL, &webhook) && visit(context, &webhook);)
        continue;
}

void bl_db_keep_webhook(bl_db *db, int64_t project, bl_webhook *webhook) {
    static const char sql[] = "INSERT INTO webhooks VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7) "
                              "ON CONFLICT DO UPDATE SET url = ?3, events = ?5, active = ?6 RETURNING id";
    webhook->id = bl_db_integer(db, bl_db_query(db, sql, "npttiii", webhook->id, project, webhook->url, webhook->secret,
                                                webhook->events, (int64_t)webhook->is_active, webhook->created));
}

void bl_db_remove_webhook(bl_db *db, int64_t id) {
    bl_db_run(db, bl_db_query(db, "DELETE FROM webhooks WHERE id = ?", "i", id));
}

const char *bl_db_project_with_webhooks(bl_db *db, int64_t project, int64_t events) {
    static const char sql[] = "SELECT name FROM webhooks JOIN projects ON projects.id = project "
                              "WHERE project = ? AND active AND events & ?";
    sqlite3_stmt *query = bl_db_query(db, sql, "pi", project, events);
    return bl_db_next(db, query) ? bl_column_text(query, 0) : NULL;
}

void bl_db_add_deliveries(bl_db *db, int64_t project, int64_t events, const char *event, const char *payload) {
    static const char sql[] =
        ADD_DELIVERY "SELECT id, ?1, ?2, ?3, ?3 FROM webhooks WHERE project = ?4 AND active AND events & ?5";
    bl_db_run(db, bl_db_query(db, sql, "ttipi", event, payload, bl_now(), project, events));
}

void bl_db_add_delivery(bl_db *db, bl_delivery *delivery) {
    delivery->created = delivery->next_attempt = bl_now();
    bl_db_run(db, bl_db_query(db, ADD_DELIVERY "VALUES (?1, ?2, ?3, ?4, ?4)", "itti", delivery->webhook,
                              delivery->event, delivery->payload, delivery->created));
    delivery->id = sqlite3_last_insert_rowid(db->handle);
}

static bool next_delivery(bl_db *db, sqlite3_stmt *query, bl_arena *arena, bl_delivery *delivery) {
    if (!bl_db_next(db, query))
        return false;
    *delivery =
        (bl_delivery){sqlite3_column_int64(query, 0),  sqlite3_column_int64(query, 1), bl_column_keep(query, 2, arena),
                      bl_column_keep(query, 3, arena), sqlite3_column_int64(query, 4), sqlite3_column_int64(query, 5),
                      sqlite3_column_int64(query, 6),  sqlite3_column_int64(query, 7), bl_column_keep(query, 8, arena)};
    return true;
}

bool bl_db_find_delivery(bl_db *db, int64_t webhook, int64_t id, bl_arena *arena, bl_delivery *delivery) {
    return next_delivery(db,
                         bl_db_query(db, DELIVERY " FROM deliveries WHERE webhook = ? AND id = ?", "ii", webhook, id),
                         arena, delivery);
}

void bl_db_list_deliveries(bl_db *db, int64_t webhook, int64_t newest,
                           bool (*visit)(void *context, const bl_delivery *delivery), void *context) {
    sqlite3_stmt *query = bl_db_query(db, DELIVERY " FROM deliveries WHERE webhook = ? AND id <= ? ORDER BY id DESC",
                                      "ii", webhook, newest);
    for (bl_delivery delivery; next_delivery(db, query, NULL, &delivery) && visit(context, &delivery);)
        continue;
}

void bl_db_list_next_deliveries(bl_db *db,
                                bool (*visit)(void *context, const bl_webhook *webhook, const bl_delivery *delivery),
                                void *context) {
    static const char sql[] =
        DELIVERY ", url, secret FROM webhooks CROSS JOIN deliveries ON deliveries.id = "
                 "(SELECT id FROM deliveries WHERE webhook = webhooks.id AND next_attempt IS NOT NULL "
                 "ORDER BY next_attempt, id LIMIT 1) WHERE active ORDER BY next_attempt";
    sqlite3_stmt *query = bl_db_query(db, sql, "");
    bl_delivery delivery;
    while (
        next_delivery(db, query, NULL, &delivery) &&
        visit(context, &(bl_webhook){delivery.webhook, bl_column_text(query, 9), bl_column_text(query, 10)}, &delivery))
        continue;
}

void bl_db_note_attempt(bl_db *db, const bl_delivery *delivery) {
    bl_db_run(
        db, bl_db_query(db, "UPDATE deliveries SET attempts = ?, next_attempt = ?, status = ?, error = ? WHERE id = ?",
                        "innti", delivery->attempts, delivery->next_attempt, delivery->status, delivery->error,
                        delivery->id));
}
