/* Deleting what has expired. */
#include "store/db.h"
#include "support/clock.h"

static bool sweep_rows(bl_db *db, void *context) {
    (void)context;
    bl_db_run(db, bl_db_query(db, "DELETE FROM sessions WHERE expires < ?", "i", bl_now()));
    bl_db_run(db, bl_db_query(db, "DELETE FROM invitations WHERE expires < ?", "i", bl_now()));
    bl_db_run(db, bl_db_query(db, "DELETE FROM guesses WHERE time < ?", "i", bl_now() - BL_DAY));
    bl_db_run(db, bl_db_query(db, "DELETE FROM known_addresses WHERE time < ?", "i", bl_now() - 90 * BL_DAY));
    /* Those of a paused webhook wait for as long as it is paused. */
    bl_db_run(db, bl_db_query(db, "DELETE FROM deliveries WHERE created < ? AND next_attempt IS NULL", "i",
                              bl_now() - 7 * BL_DAY));
    return true;
}

static bool sweep(bl_db *db, void *context) {
    bool *found = context;
    *found =
        bl_db_run(db, bl_db_query(db, "DELETE FROM blobs WHERE id IN (SELECT id FROM blobs WHERE expires < ? LIMIT 1)",
                                  "i", bl_now()));
    return true;
}

void bl_store_sweep(bl_store *store) {
    bl_store_purge_branches(store);
    bool found = bl_store_write(store, sweep_rows, NULL, NULL);
    while (found && bl_store_write(store, sweep, &found, NULL))
        continue;
}
