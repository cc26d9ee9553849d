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

void bl_db_list_contributors(bl_db *db, const bl_proposal *proposal, void (*visit)(void *context, const char *name),
                             void *context) {
    /* The branch itself, those that it was made from, and those that were merged into it. */
    static const char sources[] = "SELECT ?1, ?2 UNION ALL SELECT other, max(other_seq) FROM ancestry "
                                  "WHERE branch = ?1 AND seq <= ?2 AND other != ?3 GROUP BY other";
    static const char authors[] =
        "SELECT DISTINCT author FROM commits own WHERE project = ?1 AND seq > ?2 AND seq <= ?3 AND NOT EXISTS "
        "(SELECT 1 FROM ancestry WHERE branch = ?1 AND other = ?4 AND seq = own.seq)";
    int64_t main = bl_db_main_of(db, proposal->branch);
    bl_point main_head = {main, bl_db_project_seq(db, main)};
    visit(context, proposal->author);
    sqlite3_stmt *each = bl_db_query(db, sources, "iii", proposal->branch, bl_commit_id_seq(proposal->head.text), main);
    while (bl_db_next(db, each)) {
        bl_point source = {sqlite3_column_int64(each, 0), sqlite3_column_int64(each, 1)};
        int64_t merged = bl_db_newest_contained(db, main_head, source.project);
        sqlite3_stmt *query = bl_db_query(db, authors, "iiii", source.project, merged, source.seq, main);
        while (bl_db_next(db, query))
            visit(context, bl_column_text(query, 0));
    }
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

void bl_db_remove_approvals_by(bl_db *db, bl_owner_id owner) {
    static const char sql[] =
        "DELETE FROM approvals WHERE owner_id = ? AND proposal IN (SELECT id FROM proposals WHERE state != 'merged')";
    bl_db_run(db, bl_db_query(db, sql, "t", owner.text));
}

void bl_db_list_approvals(bl_db *db, int64_t proposal, void (*visit)(void *context, const bl_approval *approval),
                          void *context) {
    static const char sql[] = "SELECT name, time, head FROM approvals WHERE proposal = ? ORDER BY time, name";
    sqlite3_stmt *query = bl_db_query(db, sql, "i", proposal);
    while (bl_db_next(db, query))
        visit(context,
              &(bl_approval){bl_column_text(query, 0), sqlite3_column_int64(query, 1), bl_column_text(query, 2)});
}
