/** For the migration that frees files which were taken for a kind on too little evidence. */
#ifndef BL_STORE_MISJUDGED_H
#define BL_STORE_MISJUDGED_H

#include <sqlite3.h>

/** is_misjudged(path, kind, content): NULL for content that is missing or not JSON, which shows nothing either way. */
void bl_sql_is_misjudged(sqlite3_context *call, int count, sqlite3_value **values);

#endif
