/** Backups, the integrity check and pruning. Reads and writes go on during each. */
#ifndef BL_STORE_MAINTENANCE_H
#define BL_STORE_MAINTENANCE_H

#include "store/store.h"

#include <stdatomic.h>

/* integrity.c */

enum { BL_MOST_FAULTS = 100 };

typedef struct bl_integrity {
    bl_arena *arena;
    const atomic_bool *is_cancelled; /**< May be NULL. */

    /* Results. */
    int64_t contents, bytes;
    const char *faults[BL_MOST_FAULTS];
    int fault_count;
} bl_integrity;

/** Checks a database, which may be in use. Returns false when it could not be checked; damage goes into `integrity`. */
bool bl_database_check(const char *path, bl_integrity *integrity, bl_store_fault *fault);

/* backup.c */

const char *bl_store_database(const bl_store *store);

/** Writes a backup of a database, which may be in use, over the empty file `path`. */
bool bl_backup_write(const char *database, const char *path, const atomic_bool *is_cancelled, bl_store_fault *fault);

/** Makes a backup in the data folder, and returns the descriptor of that nameless file, or -1. One at a time. */
int bl_store_back_up(bl_store *store, const atomic_bool *is_cancelled, bl_store_fault *fault);

/** Returns false unless the file is a backup with every byte as it was written. */
bool bl_backup_is_whole(const char *path, bl_store_fault *fault);

typedef struct bl_restoration {
    const char *backup;
    const char *folder;
    bool accepts_damage; /**< That was in the database when it was backed up. */
    bl_integrity integrity;
    int paused_webhooks;
} bl_restoration;

/** Makes a data folder's database, which must not exist, from a backup. It is there whole, or not at all. */
bool bl_backup_restore(bl_restoration *restoration, bl_store_fault *fault);

/* prune.c */

typedef struct bl_pruning {
    int64_t project;
    int64_t oldest;

    /* Results. */
    int64_t revisions, bytes;
} bl_pruning;

/** The newest commit that was made by `time`, or 0. */
int64_t bl_db_seq_at_time(bl_db *db, int64_t project, int64_t time);

void bl_db_estimate_pruning(bl_db *db, bl_pruning *pruning);

/** Call it before bl_store_prune(), so that nobody reads a commit that is partly deleted. */
void bl_db_set_oldest(bl_db *db, int64_t project, int64_t oldest);

/** Deletes the revisions that only commits before `oldest` need, in short writes. If it is interrupted, the next
 * pruning finishes the work. */
bool bl_store_prune(bl_store *store, bl_pruning *pruning, const atomic_bool *is_cancelled, bl_store_fault *fault);

#endif
