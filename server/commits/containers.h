/** Whether a sound, a picture or a model ends where its own headers say. Nothing is decoded. */
#ifndef BL_COMMITS_CONTAINERS_H
#define BL_COMMITS_CONTAINERS_H

#include "store/store.h"

typedef enum bl_wholeness {
    BL_BROKEN,  /**< Empty or cut short. */
    BL_UNCLEAR, /**< Nothing shows that it is cut short, but Backlot doesn't know it or can't read it. */
    BL_WHOLE
} bl_wholeness;

/** The content's signature decides its format, since files are often misnamed. */
bl_wholeness bl_container_check(bl_db *db, const bl_content *content);

#endif
