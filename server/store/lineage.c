/* Which branch was made from which, and so where a branch's files and commits are stored. */
#include "store/db.h"

bl_fork bl_db_fork(bl_db *db, int64_t project) {
    bl_fork unknown = {project, project};
    if (!db)
        return unknown;
    bl_fork *known = &db->forks[(uint64_t)project % BL_FORK_SLOTS];
    if (known->id == project)
        return *known;
    sqlite3_stmt *query =
        bl_db_query(db, "SELECT ifnull(main, id), parent, fork FROM projects WHERE id = ?", "i", project);
    if (!bl_db_next(db, query))
        return unknown;
    *known = (bl_fork){project, sqlite3_column_int64(query, 0), sqlite3_column_int64(query, 1),
                       sqlite3_column_int64(query, 2)};
    return *known;
}

int64_t bl_db_main_of(bl_db *db, int64_t project) {
    return bl_db_fork(db, project).main;
}

bl_points bl_db_lineage(bl_db *db, bl_point at) {
    bl_points lineage = {{at}, 1};
    for (bl_fork fork; (fork = bl_db_fork(db, at.project)).parent && lineage.count < BL_LONGEST_LINEAGE;) {
        at = (bl_point){fork.parent, at.seq < fork.seq ? at.seq : fork.seq};
        lineage.items[lineage.count++] = at;
    }
    return lineage;
}

int64_t bl_db_owner_of(bl_db *db, int64_t project, int64_t seq) {
    for (bl_fork fork; (fork = bl_db_fork(db, project)).parent && seq <= fork.seq;)
        project = fork.parent;
    return project;
}

/** How far a lineage has come in one branch, or -1 when that is not in it. */
static int64_t seq_in(const bl_points *lineage, int64_t project) {
    for (int i = 0; i < lineage->count; i++)
        if (lineage->items[i].project == project)
            return lineage->items[i].seq;
    return -1;
}

bool bl_db_descends_from(bl_db *db, int64_t branch, int64_t other) {
    bl_points lineage = bl_db_lineage(db, (bl_point){branch});
    return branch != other && seq_in(&lineage, other) >= 0;
}

void bl_db_list_diverged(bl_db *db, bl_point a, bl_point b, void (*visit)(void *context, const char *path),
                         void *context) {
    bl_points sides[] = {bl_db_lineage(db, a), bl_db_lineage(db, b)};
    for (int side = 0; side < 2; side++) {
        for (const bl_point *layer = sides[side].items; layer < sides[side].items + sides[side].count; layer++) {
            sqlite3_stmt *query =
                bl_db_query(db, "SELECT path FROM revisions WHERE project = ? AND seq > ? AND seq <= ?", "iii",
                            layer->project, seq_in(&sides[!side], layer->project), layer->seq);
            while (bl_db_next(db, query))
                visit(context, bl_column_text(query, 0));
        }
    }
}
