/** Drafts: edits that are put aside, outside history. What is found is copied into `arena`; a visitor's strings last
 * only for its call. */
#ifndef BL_STORE_DRAFTS_H
#define BL_STORE_DRAFTS_H

#include "store/people.h"

typedef struct bl_draft {
    int64_t id;
    const char *path;
    int64_t base;
    const char *note;
    const char *author;
    const char *owner;
    int64_t time;
    const char *text; /**< NULL in a list. */
    bl_owner_id owner_id;
    /** The edit of its side file. Without one, and in a list, `text` is NULL. An empty one deletes the file. */
    struct {
        const char *path, *text;
        int64_t base;
    } side;
} bl_draft;

bool bl_db_find_draft(bl_db *db, int64_t project, int64_t id, bl_arena *arena, bl_draft *draft);

/** Lists from the id of `filter` on, and only those with its owner and its path where these are given. */
void bl_db_list_drafts(bl_db *db, int64_t project, const bl_draft *filter,
                       bool (*visit)(void *context, const bl_draft *draft), void *context);

/** Adds it, and fills in its id, when that is 0. */
void bl_db_put_draft(bl_db *db, int64_t project, bl_draft *draft);
void bl_db_remove_draft(bl_db *db, int64_t project, int64_t id);

#endif
