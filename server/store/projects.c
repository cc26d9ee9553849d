#include "store/db.h"
#include "support/clock.h"

#include <stdio.h>
#include <string.h>

#define PROJECTS "SELECT " BL_PROJECT_COLUMNS " FROM projects WHERE main IS NULL AND "

bool bl_db_next_project(bl_db *db, sqlite3_stmt *query, bl_project *project) {
    const char *name = bl_db_next(db, query) ? bl_column_text(query, 3) : NULL;
    if (!name)
        return false;
    *project = (bl_project){.id = sqlite3_column_int64(query, 0),
                            .seq = sqlite3_column_int64(query, 1),
                            .created = sqlite3_column_int64(query, 2),
                            .oldest = sqlite3_column_int64(query, 4),
                            .last_plain_etag = sqlite3_column_int64(query, 5),
                            .main = sqlite3_column_int64(query, 6)};
    int size = (int)strcspn(name, "@");
    snprintf(project->name, sizeof project->name, "%.*s", size, name);
    snprintf(project->branch, sizeof project->branch, "%s", name[size] ? name + size + 1 : BL_MAIN);
    return true;
}

bool bl_db_find_project(bl_db *db, const char *name, bl_project *project) {
    return bl_db_next_project(db, bl_db_query(db, PROJECTS "name = ?", "t", name), project) &&
           strcmp(project->name, name) == 0;
}

int64_t bl_db_project_seq(bl_db *db, int64_t project) {
    return bl_db_integer(db,
                         bl_db_query(db, "SELECT seq + 1 FROM projects WHERE id = ? AND NOT deleted", "i", project)) -
           1;
}

int64_t bl_db_project_oldest(bl_db *db, int64_t project) {
    int64_t whole = INT64_MAX;
    for (bl_fork fork;; project = fork.parent) {
        fork = bl_db_fork(db, project);
        int64_t oldest = bl_db_integer(db, bl_db_query(db, "SELECT oldest FROM projects WHERE id = ?", "i", project));
        if (!fork.parent || oldest > fork.seq)
            return oldest < whole ? oldest : whole;
        whole = fork.seq < whole ? fork.seq : whole;
    }
}

void bl_db_list_projects(bl_db *db, const char *from, bool (*visit)(void *context, const bl_project *project),
                         void *context) {
    sqlite3_stmt *query = bl_db_query(db, PROJECTS "name >= ? ORDER BY name", "t", from);
    bl_project project;
    while (bl_db_next_project(db, query, &project) && visit(context, &project))
        continue;
}

bool bl_db_add_project(bl_db *db, const char *name, bl_project *project) {
    return bl_db_run(db, bl_db_query(db, "INSERT OR IGNORE INTO projects (name, created) VALUES (?, ?)", "ti", name,
                                     bl_now())) &&
           bl_db_find_project(db, name, project);
}
