/** Locks on files. One that has expired is never found, and letter case in a path doesn't count. What is found is
 * copied into `arena`; a visitor's strings last only for its call. */
#ifndef BL_STORE_LOCKS_H
#define BL_STORE_LOCKS_H

#include "store/people.h"

typedef struct bl_lock {
    const char *path;
    const char *owner;
    const char *note;
    int64_t created;
    int64_t expires;
    bl_owner_id owner_id;
} bl_lock;

bool bl_db_find_lock(bl_db *db, int64_t project, const char *path, bl_arena *arena, bl_lock *lock);
void bl_db_list_locks(bl_db *db, int64_t project, const char *from, bool (*visit)(void *context, const bl_lock *lock),
                      void *context);
void bl_db_put_lock(bl_db *db, int64_t project, const bl_lock *lock);
void bl_db_remove_lock(bl_db *db, int64_t project, const char *path);
void bl_db_remove_locks_of(bl_db *db, bl_owner_id owner);

#endif
