/* Locks, for files that can't merge. commits/commit.c enforces them. */
#include "routes/content/writes.h"
#include "routes/team/team.h"
#include "support/clock.h"
#include "json/writer.h"

#include <math.h>

enum { USUAL_SECONDS = 8 * 3600, MOST_SECONDS = 30 * 24 * 3600 };

static bool list_lock(void *context, const bl_lock *lock) {
    bl_page *page = context;
    if (!bl_page_admit(page, lock->path))
        return false;
    bl_lock_write(page->out, NULL, lock, &page->request->identity);
    return true;
}

void bl_list_locks(bl_request *request) {
    bl_page page;
    if (!bl_page_start(request, &page, false))
        return;
    bl_db_list_locks(bl_request_db(request), request->project.id, page.from, list_lock, &page);
    bl_page_end(&page);
    bl_write_object_end(page.out);
}

typedef struct lock_form {
    const bl_json_value *source;
    double seconds;
    const char *note;
} lock_form;

static const bl_field lock_fields[] = {
    {"seconds", BL_NUMBER, BL_AT(lock_form, seconds), .rules = BL_POSITIVE, .fallback = USUAL_SECONDS},
    {"note", BL_TEXT, BL_AT(lock_form, note)},
};
static const bl_shape lock_shape = {"lock", BL_FIELDS(lock_form, lock_fields)};

static bool take_lock(bl_request *request, bl_db *db, void *context) {
    const lock_form *form = context;
    bl_owner_id caller = bl_identity_owner(&request->identity);
    bl_lock lock = {request->rest, request->identity.name, "", bl_now(), .owner_id = caller};
    bool is_held = bl_db_find_lock(db, request->project.id, request->rest, &request->arena, &lock);
    if (!bl_owner_id_equal(lock.owner_id, caller))
        return bl_reply_locked(request, &lock);
    lock.note = form->note ? form->note : lock.note;
    lock.expires = bl_now() + (int64_t)ceil(form->seconds * 1000);
    bl_db_put_lock(db, request->project.id, &lock);
    bl_lock_write(bl_reply_json(request, is_held ? 200 : 201), NULL, &lock, &request->identity);
    return true;
}

void bl_put_lock(bl_request *request) {
    bl_reader reader;
    lock_form form = {.seconds = USUAL_SECONDS};
    if (!bl_request_check_path(request, request->rest) ||
        (request->body.size && !bl_body_read(request, &reader, &lock_shape, &form)))
        return;
    if (form.seconds <= MOST_SECONDS) {
        bl_request_transact(request, take_lock, &form);
        return;
    }
    bl_fault(&reader, "out-of-range", bl_field_place(form.source, "seconds"),
             "A lock lasts at most %d seconds, which is 30 days. Renew it before then.", MOST_SECONDS);
    bl_body_is_valid(request, &reader);
}

static bool release_lock(bl_request *request, bl_db *db, void *context) {
    (void)context;
    bl_lock lock;
    if (!bl_db_find_lock(db, request->project.id, request->rest, &request->arena, &lock))
        return bl_reply_problem(request, 404, "unknown-lock", "\"%s\" is not locked.", request->rest);
    bool is_own = bl_owner_id_equal(lock.owner_id, bl_identity_owner(&request->identity));
    if (!is_own && !bl_request_asks_for(request, "force"))
        return bl_reply_locked(request, &lock);
    if (!is_own && request->identity.role != BL_ROLE_ADMIN)
        return bl_reply_problem(request, 403, "wrong-role", "Only an administrator may break the lock of %s.",
                                lock.owner);
    if (!is_own)
        bl_request_audit(request, db, "lock.broken", request->project_name, "%s, held by %s.", lock.path, lock.owner);
    bl_db_remove_lock(db, request->project.id, request->rest);
    bl_reply_json(request, 204);
    return true;
}

void bl_delete_lock(bl_request *request) {
    if (bl_request_check_path(request, request->rest))
        bl_request_transact(request, release_lock, NULL);
}
