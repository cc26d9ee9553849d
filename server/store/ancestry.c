/* Which commits of other branches a branch contains. A merge starts from the newest that both sides have. */
#include "store/db.h"

int64_t bl_db_newest_contained(bl_db *db, bl_point at, int64_t other) {
    static const char sql[] =
        "SELECT other_seq + 1 FROM ancestry WHERE branch = ? AND other = ? AND seq <= ? ORDER BY seq DESC LIMIT 1";
    return other == at.project ? at.seq : bl_db_integer(db, bl_db_query(db, sql, "iii", at.project, other, at.seq)) - 1;
}

static void inherit(bl_db *db, bl_point at, bl_point source, int64_t other) {
    int64_t seq = bl_db_newest_contained(db, source, other);
    if (seq > bl_db_newest_contained(db, at, other))
        bl_db_run(db,
                  bl_db_query(db, "INSERT INTO ancestry VALUES (?, ?, ?, ?)", "iiii", at.project, other, at.seq, seq));
}

void bl_db_inherit_lineage(bl_db *db, bl_point at, bl_point source, int64_t branch) {
    bl_points lineage = bl_db_lineage(db, (bl_point){branch});
    for (int i = 0; i < lineage.count; i++)
        inherit(db, at, source, lineage.items[i].project);
}

/** A branch needs to know only of those that it can be merged with: its ancestors and its descendants. */
void bl_db_add_ancestry(bl_db *db, bl_point at, bl_point source) {
    static const char next[] = "SELECT min(other) FROM ancestry WHERE branch = ? AND other > ?";
    inherit(db, at, source, source.project);
    bl_db_inherit_lineage(db, at, source, at.project);
    for (int64_t other = 0; (other = bl_db_integer(db, bl_db_query(db, next, "ii", source.project, other))) != 0;)
        if (bl_db_descends_from(db, other, at.project))
            inherit(db, at, source, other);
}

bl_points bl_db_merge_bases(bl_db *db, bl_point a, bl_point b) {
    bl_points common = bl_db_lineage(db, bl_db_descends_from(db, a.project, b.project) ? a : b), newest = {0};
    bl_point *end = common.items + common.count;
    for (bl_point *each = common.items; each < end; each++) {
        int64_t in_a = bl_db_newest_contained(db, a, each->project);
        int64_t in_b = bl_db_newest_contained(db, b, each->project);
        each->seq = in_a < in_b ? in_a : in_b;
    }
    for (const bl_point *each = common.items; each < end; each++) {
        bool is_newest = each->seq >= 0;
        for (const bl_point *other = common.items; is_newest && other < end; other++)
            is_newest =
                other == each || other->seq < 0 || bl_db_newest_contained(db, *other, each->project) < each->seq;
        if (is_newest)
            newest.items[newest.count++] = *each;
    }
    return newest;
}

bool bl_db_is_kept_whole(bl_db *db, bl_point at) {
    return bl_db_integer(db, bl_db_query(db,
                                         "SELECT 1 FROM projects WHERE parent = ?1 AND fork = ?2 UNION ALL "
                                         "SELECT 1 FROM merge_bases WHERE project = ?1 AND seq = ?2",
                                         "ii", at.project, at.seq));
}

bool bl_db_is_whole(bl_db *db, bl_point at) {
    at.project = bl_db_owner_of(db, at.project, at.seq);
    bl_points lineage = bl_db_lineage(db, at);
    for (bl_point *each = lineage.items; each < lineage.items + lineage.count; each++) {
        each->seq = bl_db_newest_contained(db, at, each->project);
        if (each->seq < bl_db_project_oldest(db, each->project) && !bl_db_is_kept_whole(db, *each))
            return false;
    }
    return true;
}
