/*
 * A backup is a SQLite database and then a trailer: "\nBacklot backup 1 ", the SHA-256 of all before it, and "\n".
 * SQLite ignores what follows its last page, so any of its tools can read one.
 */
#include "base/text.h"
#include "hosts/platform.h"
#include "store/db.h"
#include "store/maintenance.h"
#include "store/people.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define TITLE "\nBacklot backup "
#define TRAILER_START TITLE "1 "

enum { DIGEST_AT = sizeof TRAILER_START - 1, TRAILER_SIZE = DIGEST_AT + 64 + 1 };

static bool refuse_file(bl_store_fault *fault, const char *path, const char *verb) {
    int error = errno;
    bl_store_refuse(fault, "%.300s can't be %s: %s.", path, verb, strerror(error));
    fault->disk_is_full = error == ENOSPC || error == EDQUOT;
    return false;
}

/** Hashes the first `size` bytes, and copies them too when there is a `copy`. Gives "" on a failure. */
static bl_digest hash_file(FILE *file, off_t size, FILE *copy) {
    char block[64 << 10];
    bl_hasher hasher = {.failed = fseeko(file, 0, SEEK_SET) != 0};
    for (size_t part; size > 0 && !hasher.failed; size -= (off_t)part) {
        part = size < (off_t)sizeof block ? (size_t)size : sizeof block;
        hasher.failed = fread(block, 1, part, file) != part || (copy && fwrite(block, 1, part, copy) != part);
        bl_hasher_add(&hasher, block, part);
    }
    return bl_hasher_finish(&hasher);
}

static off_t size_of(FILE *file) {
    return fseeko(file, 0, SEEK_END) == 0 ? ftello(file) : -1;
}

static bool add_trailer(const char *path, bl_store_fault *fault) {
    FILE *file = fopen(path, "r+be");
    if (!file)
        return refuse_file(fault, path, "written");
    bl_digest digest = hash_file(file, size_of(file), NULL);
    bool is_added =
        digest.hex[0] && size_of(file) > 0 && fprintf(file, TRAILER_START "%s\n", digest.hex) == TRAILER_SIZE;
    return (fclose(file) == 0 && is_added) || refuse_file(fault, path, "written");
}

bool bl_backup_write(const char *database, const char *path, const atomic_bool *is_cancelled, bl_store_fault *fault) {
    bl_db *db = bl_db_open_standalone(database, is_cancelled, fault);
    if (!db)
        return false;
    /* This is one read of the database, however long it takes, and leaves out the space that pruning freed. */
    bl_db_run(db, bl_db_query(db, "PRAGMA query_only = OFF", ""));
    bl_db_run(db, bl_db_query(db, "VACUUM INTO ?", "t", path));
    bool is_copied = !db->fault.happened ||
                     bl_store_refuse(fault, "%.200s could not be copied: %.200s.", database, db->fault.message);
    fault->disk_is_full = db->fault.disk_is_full;
    bl_db_close(db);
    return is_copied && add_trailer(path, fault);
}

const char *bl_store_database(const bl_store *store) {
    return store->database_path;
}

int bl_store_back_up(bl_store *store, const atomic_bool *is_cancelled, bl_store_fault *fault) {
    bl_arena arena = {0};
    const char *path = bl_arena_print(&arena, "%s/" BL_UNFINISHED_BACKUP, store->folder);
    int file = open(path, O_RDWR | O_CREAT | O_TRUNC | O_CLOEXEC, 0600);
    if (file < 0) {
        refuse_file(fault, path, "written");
    } else if (!bl_backup_write(store->database_path, path, is_cancelled, fault)) {
        close(file);
        file = -1;
    }
    unlink(path);
    bl_arena_free(&arena);
    return file;
}

static bool check_trailer(FILE *file, const char *path, FILE *copy, bl_store_fault *fault) {
    char trailer[TRAILER_SIZE + 1] = "";
    off_t size = size_of(file) - TRAILER_SIZE;
    if (size <= 0 || fseeko(file, size, SEEK_SET) != 0 || fread(trailer, 1, TRAILER_SIZE, file) != TRAILER_SIZE ||
        !bl_text_starts_with(trailer, TITLE))
        return bl_store_refuse(fault, "%.300s is not a Backlot backup, or its end is missing.", path);
    if (!bl_text_starts_with(trailer, TRAILER_START))
        return bl_store_refuse(fault, "%.300s is in a format that this Backlot doesn't know. Upgrade Backlot.", path);
    bl_digest digest = hash_file(file, size, copy);
    if (!digest.hex[0])
        return refuse_file(fault, path, copy ? "copied" : "read");
    return (memcmp(digest.hex, trailer + DIGEST_AT, 64) == 0 && trailer[TRAILER_SIZE - 1] == '\n') ||
           bl_store_refuse(fault, "%.300s is damaged: it does not match its checksum.", path);
}

static bool read_backup(const char *path, FILE *copy, bl_store_fault *fault) {
    FILE *file = bl_file_open(path);
    if (!file)
        return refuse_file(fault, path, "read");
    bool is_whole = check_trailer(file, path, copy, fault);
    fclose(file);
    return is_whole;
}

bool bl_backup_is_whole(const char *path, bl_store_fault *fault) {
    return read_backup(path, NULL, fault);
}

static bool unpack(const char *backup, const char *path, bl_store_fault *fault) {
    FILE *copy = fopen(path, "wbxe");
    if (!copy)
        return refuse_file(fault, path, "written");
    bool is_copied = (fchmod(fileno(copy), 0600) == 0 || refuse_file(fault, path, "made private")) &&
                     read_backup(backup, copy, fault) &&
                     ((fflush(copy) == 0 && fsync(fileno(copy)) == 0) || refuse_file(fault, path, "written"));
    fclose(copy);
    return is_copied;
}

/** A restored copy must not call the original's webhooks, or revive sessions that ended after the backup. */
static bool isolate_copy(bl_db *db, void *context) {
    bl_restoration *restoration = context;
    bl_db_run(db, bl_db_query(db, "UPDATE settings SET value = lower(hex(randomblob(6))) WHERE name = 'epoch'", ""));
    bl_db_run(db, bl_db_query(db, "DELETE FROM settings WHERE name = 'run'", ""));
    bl_db_run(db, bl_db_query(db, "DELETE FROM runs", ""));
    bl_db_run(db, bl_db_query(db, "DELETE FROM sessions", ""));
    bl_db_run(db, bl_db_query(db, "DELETE FROM invitations", ""));
    bl_db_run(db, bl_db_query(db, "DELETE FROM deliveries WHERE next_attempt IS NOT NULL", ""));
    restoration->paused_webhooks = bl_db_run(db, bl_db_query(db, "UPDATE webhooks SET active = 0 WHERE active", ""));
    bl_db_add_audit(db, &(bl_audit_entry){.actor = "", .action = "backup.restored", .detail = restoration->backup});
    return true;
}

static bool prepare(bl_restoration *restoration, const char *folder, const char *database, bl_store_fault *fault) {
    if (!unpack(restoration->backup, database, fault))
        return false;
    bl_store *store = bl_store_open(folder, fault);
    bool is_ready = store && bl_database_check(database, &restoration->integrity, fault) &&
                    (!restoration->integrity.fault_count || restoration->accepts_damage ||
                     bl_store_refuse(fault, "The database was damaged when it was backed up. "
                                            "To restore it as it is, add --accept-damage.")) &&
                    bl_store_write(store, isolate_copy, restoration, fault) && bl_store_checkpoint(store, fault);
    bl_store_close(store);
    return is_ready;
}

static void clear(bl_arena *arena, const char *folder) {
    static const char *const names[] = {"db", "db-wal", "db-shm", "db-journal", "lock"};
    for (int i = 0; i < BL_COUNT(names); i++)
        unlink(bl_arena_print(arena, "%s/backlot.%s", folder, names[i]));
    rmdir(folder);
}

bool bl_backup_restore(bl_restoration *restoration, bl_store_fault *fault) {
    bl_arena *arena = restoration->integrity.arena;
    const char *folder = restoration->folder, *staging = bl_arena_print(arena, "%s/restoring", folder);
    const char *staged = bl_arena_print(arena, "%s/backlot.db", staging);
    const char *database = bl_arena_print(arena, "%s/backlot.db", folder);
    const char *log = bl_arena_print(arena, "%s-wal", database);
    if (arena->failed)
        return bl_store_refuse(fault, "There is not enough memory.");
    int lock = bl_folder_lock(folder, fault);
    if (lock < 0)
        return false;
    bool is_restored = false;
    clear(arena, staging);
    /* SQLite would replay a log that was left behind over the restored database. */
    if (access(database, F_OK) == 0 || access(log, F_OK) == 0)
        bl_store_refuse(fault, "%.300s has a database already, which was left as it is. Restore into an empty folder.",
                        folder);
    else if (mkdir(staging, 0700) != 0)
        refuse_file(fault, staging, "made");
    else if (prepare(restoration, staging, staged, fault))
        is_restored = bl_file_rename(staged, database) || refuse_file(fault, database, "written");
    clear(arena, staging);
    close(lock);
    return is_restored;
}
