#include "store/proposals.h"
#include "base/text.h"
#include "store/db.h"

#include <stdio.h>

const char *const bl_proposal_states[] = {"open", "closed", "merged", NULL};

#define PROPOSALS                                                                                                      \
    "SELECT id, number, branch, branch_name, title, description, author, created, state, ended_by, ended, merge_seq, " \
    "ifnull(head, '') FROM proposals WHERE "

static bool next_proposal(bl_db *db, sqlite3_stmt *query, bl_arena *arena, bl_proposal *proposal) {
    if (!bl_db_next(db, query))
        return false;
    *proposal = (bl_proposal){
        sqlite3_column_int64(query, 0),  sqlite3_column_int64(query, 1),  sqlite3_column_int64(query, 2),
        bl_column_keep(query, 3, arena), bl_column_keep(query, 4, arena), bl_column_keep(query, 5, arena),
        bl_column_keep(query, 6, arena), sqlite3_column_int64(query, 7),  BL_PROPOSAL_OPEN,
        bl_column_keep(query, 9, arena), sqlite3_column_int64(query, 10), sqlite3_column_int64(query, 11)};
    for (int state = 0; bl_proposal_states[state]; state++)
        if (bl_text_equal(bl_proposal_states[state], bl_column_text(query, 8)))
            proposal->state = (bl_proposal_state)state;
    snprintf(proposal->head.text, sizeof proposal->head.text, "%s", bl_column_text(query, 12));
    if (proposal->state == BL_PROPOSAL_OPEN)
        proposal->head = bl_db_commit_id(db, proposal->branch, bl_db_project_seq(db, proposal->branch));
    return true;
}

bool bl_db_find_proposal(bl_db *db, int64_t project, int64_t number, bl_arena *arena, bl_proposal *proposal) {
    return next_proposal(db, bl_db_query(db, PROPOSALS "project = ? AND number = ?", "pi", project, number), arena,
                         proposal);
}

bool bl_db_find_open_proposal(bl_db *db, int64_t branch, bl_arena *arena, bl_proposal *proposal) {
    return next_proposal(db, bl_db_query(db, PROPOSALS "branch = ? AND state = 'open'", "i", branch), arena, proposal);
}

void bl_db_list_proposals(bl_db *db, int64_t project, int64_t newest, const char *state,
                          bool (*visit)(void *context, const bl_proposal *proposal), void *context) {
    static const char sql[] = PROPOSALS "project = ? AND number <= ? AND state = ifnull(?, state) ORDER BY number DESC";
    sqlite3_stmt *query = bl_db_query(db, sql, "pit", project, newest, state);
    for (bl_proposal proposal; next_proposal(db, query, NULL, &proposal) && visit(context, &proposal);)
        continue;
}

int64_t bl_db_add_proposal(bl_db *db, const bl_proposal *proposal) {
    static const char last[] = "SELECT max(number) FROM proposals WHERE project = ?";
    static const char sql[] =
        "INSERT INTO proposals (project, number, branch, branch_name, title, description, author, "
        "created, state) VALUES (?, ?, ?, ?, ?, ?, ?, ?, 'open')";
    int64_t number = bl_db_integer(db, bl_db_query(db, last, "p", proposal->branch)) + 1;
    bl_db_run(db, bl_db_query(db, sql, "piitttti", proposal->branch, number, proposal->branch, proposal->branch_name,
                              proposal->title, proposal->description, proposal->author, proposal->created));
    return number;
}

void bl_db_update_proposal(bl_db *db, const bl_proposal *proposal) {
    static const char sql[] = "UPDATE proposals SET title = ?, description = ?, state = ?, ended_by = ?, ended = ?, "
                              "head = ?, merge_seq = ? WHERE id = ?";
    const char *head = proposal->state == BL_PROPOSAL_OPEN ? NULL : proposal->head.text;
    bl_db_run(db, bl_db_query(db, sql, "ttttntni", proposal->title, proposal->description,
                              bl_proposal_states[proposal->state], proposal->ended_by, proposal->ended, head,
                              proposal->merge_seq, proposal->id));
}

/** Visits the authors of the work that `source` has, and both main and `target` lack. A name may come more than once.
 */
static void list_authors(bl_db *db, bl_point source, bl_point target, void (*visit)(void *context, const char *name),
                         void *context) {
    /* The branch itself, those that it was made from, and those that were merged into it. */
    static const char parts[] = "SELECT ?1, ?2 UNION ALL SELECT other, max(other_seq) FROM ancestry "
                                "WHERE branch = ?1 AND seq <= ?2 AND other != ?3 GROUP BY other";
    static const char authors[] =
        "SELECT name FROM branch_authors WHERE branch = ?1 AND seq > max(?2, ?3) AND seq <= ?4 "
        "UNION SELECT name FROM contributors WHERE branch = ?1 AND seq > max(?2, ?3) AND seq <= ?4";
    int64_t main = bl_db_main_of(db, source.project);
    bl_point main_head = {main, bl_db_project_seq(db, main)};
    sqlite3_stmt *each = bl_db_query(db, parts, "iii", source.project, source.seq, main);
    while (bl_db_next(db, each)) {
        bl_point part = {sqlite3_column_int64(each, 0), sqlite3_column_int64(each, 1)};
        int64_t in_main = bl_db_newest_contained(db, main_head, part.project);
        int64_t in_target = bl_db_newest_contained(db, target, part.project);
        sqlite3_stmt *query = bl_db_query(db, authors, "iiii", part.project, in_main, in_target, part.seq);
        while (bl_db_next(db, query))
            visit(context, bl_column_text(query, 0));
    }
}

void bl_db_list_contributors(bl_db *db, const bl_proposal *proposal, void (*visit)(void *context, const char *name),
                             void *context) {
    visit(context, proposal->author);
    list_authors(db, (bl_point){proposal->branch, bl_commit_id_seq(proposal->head.text)},
                 (bl_point){bl_db_main_of(db, proposal->branch)}, visit, context);
}

typedef struct merge_commit {
    bl_db *db;
    bl_point at;
} merge_commit;

static void add_contributor(void *context, const char *name) {
    const merge_commit *merge = context;
    bl_db_run(merge->db, bl_db_query(merge->db, "INSERT OR IGNORE INTO contributors VALUES (?, ?, ?)", "iit",
                                     merge->at.project, merge->at.seq, name));
}

void bl_db_add_contributors(bl_db *db, bl_point at, bl_point source) {
    if (bl_db_fork(db, at.project).parent)
        list_authors(db, source, at, add_contributor, &(merge_commit){db, at});
}

void bl_db_add_comment(bl_db *db, int64_t proposal, bl_comment *comment) {
    bl_db_run(db, bl_db_query(db, "INSERT INTO comments VALUES (NULL, ?, ?, ?, ?)", "itit", proposal, comment->author,
                              comment->time, comment->text));
    comment->id = sqlite3_last_insert_rowid(db->handle);
}

int64_t bl_db_count_comments(bl_db *db, int64_t proposal) {
    return bl_db_integer(db, bl_db_query(db, "SELECT count(*) FROM comments WHERE proposal = ?", "i", proposal));
}

void bl_db_list_comments(bl_db *db, int64_t proposal, int64_t from,
                         bool (*visit)(void *context, const bl_comment *comment), void *context) {
    static const char sql[] = "SELECT id, author, time, text FROM comments WHERE proposal = ? AND id >= ? ORDER BY id";
    sqlite3_stmt *query = bl_db_query(db, sql, "ii", proposal, from);
    while (bl_db_next(db, query) &&
           visit(context, &(bl_comment){sqlite3_column_int64(query, 0), bl_column_text(query, 1),
                                        sqlite3_column_int64(query, 2), bl_column_text(query, 3)}))
        continue;
}

void bl_db_put_approval(bl_db *db, int64_t proposal, bl_owner_id owner, const bl_approval *approval) {
    /* Two tokens may have one name, and commits know only names. So a name approves once. */
    bl_db_run(db,
              bl_db_query(db, "DELETE FROM approvals WHERE proposal = ? AND name = ?", "it", proposal, approval->name));
    bl_db_run(db, bl_db_query(db, "REPLACE INTO approvals VALUES (?, ?, ?, ?, ?)", "ittit", proposal, owner.text,
                              approval->name, approval->time, approval->head));
}

bool bl_db_remove_approval(bl_db *db, int64_t proposal, bl_owner_id owner) {
    static const char sql[] = "DELETE FROM approvals WHERE proposal = ? AND owner_id = ?";
    return bl_db_run(db, bl_db_query(db, sql, "it", proposal, owner.text)) > 0;
}

void bl_db_remove_approvals_by(bl_db *db, bl_owner_id owner, int64_t project) {
    static const char sql[] = "DELETE FROM approvals WHERE owner_id = ?1 AND proposal IN "
                              "(SELECT id FROM proposals WHERE state != 'merged' AND ?2 IN (0, project))";
    bl_db_run(db, bl_db_query(db, sql, "ti", owner.text, project));
}

int64_t bl_db_next_approved_project(bl_db *db, bl_owner_id owner, int64_t after) {
    static const char sql[] = "SELECT min(project) FROM proposals JOIN approvals ON proposal = id "
                              "WHERE owner_id = ? AND project > ?";
    return bl_db_integer(db, bl_db_query(db, sql, "ti", owner.text, after));
}

void bl_db_list_approvals(bl_db *db, int64_t proposal, void (*visit)(void *context, const bl_approval *approval),
                          void *context) {
    static const char sql[] = "SELECT name, time, head FROM approvals WHERE proposal = ? ORDER BY time, name";
    sqlite3_stmt *query = bl_db_query(db, sql, "i", proposal);
    while (bl_db_next(db, query))
        visit(context,
              &(bl_approval){bl_column_text(query, 0), sqlite3_column_int64(query, 1), bl_column_text(query, 2)});
}
