/** What an administrator requires before main changes or a channel moves. */
#ifndef BL_STORE_PROTECTION_H
#define BL_STORE_PROTECTION_H

#include "store/people.h"

/** All zero, as in a new project, requires nothing. */
typedef struct bl_protection {
    bool requires_proposal;
    int approvals;
    bool requires_checks;
} bl_protection;

bl_protection bl_db_protection(bl_db *db, int64_t project);

/** It also takes the protection off every channel. */
void bl_db_reset_protection(bl_db *db, int64_t project, bl_protection protection);

/** Lets nobody move a channel, which need not be there yet, until movers are added. */
void bl_db_protect_channel(bl_db *db, int64_t project, const char *channel);

/** `name` is a person's, or that of tokens which are nobody's own. Returns false when it is neither. */
bool bl_db_add_mover(bl_db *db, int64_t project, const char *channel, const char *name);

bool bl_db_may_move(bl_db *db, int64_t project, const char *channel, bl_owner_id who);

/** Visits each protected channel with NULL for `name`, and then with each of its movers. `only` may be NULL for all. */
void bl_db_list_movers(bl_db *db, int64_t project, const char *only,
                       void (*visit)(void *context, const char *channel, const char *name), void *context);

#endif
