#include "store/db.h"
#include "support/clock.h"

#include <stdio.h>
#include <string.h>

#define COLUMNS "id, seq, created, name, oldest, last_plain_etag"

static bool next_project(bl_db *db, sqlite3_stmt *query, bl_project *project) {
    if (!bl_db_next(db, query))
        return false;
    *project =
        (bl_project){sqlite3_column_int64(query, 0), sqlite3_column_int64(query, 1), sqlite3_column_int64(query, 2)};
    snprintf(project->name, sizeof project->name, "%s", bl_column_text(query, 3));
    project->oldest = sqlite3_column_int64(query, 4);
    project->last_plain_etag = sqlite3_column_int64(query, 5);
    return true;
}

bool bl_db_find_project(bl_db *db, const char *name, bl_project *project) {
    return next_project(db, bl_db_query(db, "SELECT " COLUMNS " FROM projects WHERE name = ?", "t", name), project) &&
           strcmp(project->name, name) == 0;
}

int64_t bl_db_project_seq(bl_db *db, int64_t project) {
    return bl_db_integer(db, bl_db_query(db, "SELECT seq FROM projects WHERE id = ?", "i", project));
}

int64_t bl_db_project_oldest(bl_db *db, int64_t project) {
    return bl_db_integer(db, bl_db_query(db, "SELECT oldest FROM projects WHERE id = ?", "i", project));
}

void bl_db_list_projects(bl_db *db, const char *from, bool (*visit)(void *context, const bl_project *project),
                         void *context) {
    sqlite3_stmt *query = bl_db_query(db, "SELECT " COLUMNS " FROM projects WHERE name >= ? ORDER BY name", "t", from);
    bl_project project;
    while (next_project(db, query, &project) && visit(context, &project))
        continue;
}

bool bl_db_add_project(bl_db *db, const char *name, bl_project *project) {
    return bl_db_run(db, bl_db_query(db, "INSERT OR IGNORE INTO projects (name, created) VALUES (?, ?)", "ti", name,
                                     bl_now())) &&
           bl_db_find_project(db, name, project);
}
