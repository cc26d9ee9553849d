/** What the handlers for sessions, tokens, people and invitations share. */
#ifndef BL_ROUTES_TEAM_ACCOUNTS_H
#define BL_ROUTES_TEAM_ACCOUNTS_H

#include "routes/request/request.h"

/** The roles that a person can have, in the order of bl_role. */
extern const char *const bl_person_role_names[];

/** Returns false, having replied, unless the caller signed in with a password. */
bool bl_request_needs_account(bl_request *request);

/** Reports a text of the body that has more than BL_LONGEST_NAME characters. */
void bl_check_name_length(bl_reader *reader, const char *key, const char *text);
/** The id of the project that the body names, or 0. Reports one that the caller doesn't know of. */
int64_t bl_request_named_project(bl_request *request, bl_reader *reader, const char *name);

/** Makes a token that acts as the person who has just given their password, and replies with it. */
bool bl_add_login_token(bl_request *request, bl_db *db);

#endif
