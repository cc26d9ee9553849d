/** The handlers for sessions, tokens and people, and what they share. Those that return false have replied. */
#ifndef BL_ROUTES_REQUEST_CREDENTIALS_H
#define BL_ROUTES_REQUEST_CREDENTIALS_H

#include "routes/request/request.h"

#define BL_SESSION_COOKIE "backlot_session"

/* access.c */
/** The token in the Authorization header, or NULL. */
const char *bl_request_bearer(const bl_request *request);
/** True when it came by TLS, to this server or to a proxy. */
bool bl_request_is_secure(const bl_request *request);
/** Fills in the identity from a token, a cookie or a ticket. */
bool bl_request_identify(bl_request *request);
/** Refuses what does not come from the server's own pages. */
bool bl_request_check_origin(bl_request *request);
bool bl_reply_bad_token(bl_request *request);
/** Refuses a caller who did not sign in with a password. */
bool bl_request_needs_account(bl_request *request);
void bl_post_ticket(bl_request *request);
/** Reports a text of the body that has more than BL_LONGEST_NAME characters. */
void bl_check_name_length(bl_reader *reader, const char *key, const char *text);
/** The id of the project that the body names, or 0. Reports one that the caller doesn't know of. */
int64_t bl_request_named_project(bl_request *request, bl_reader *reader, const char *name);

/* origins.c */
/** Checks the value of --allow-origin. Returns NULL, or where the first invalid origin starts. */
const char *bl_origins_find_fault(const char *origins);
/** Replies to a browser's preflight request, and returns true if this is one. */
bool bl_request_answer_preflight(bl_request *request);
/** Lets a listed origin read the finished reply. */
void bl_reply_add_cors(bl_request *request);

/* sessions.c */
void bl_get_session(bl_request *request);
void bl_post_session(bl_request *request);
void bl_delete_session(bl_request *request);
void bl_put_password(bl_request *request);

/* tokens.c */
void bl_list_tokens(bl_request *request);
void bl_post_token(bl_request *request);
void bl_delete_token(bl_request *request);
void bl_list_own_tokens(bl_request *request);
void bl_post_own_token(bl_request *request);
void bl_delete_own_token(bl_request *request);

/* people.c */
/** The roles that a person can have, in the order of bl_role. */
extern const char *const bl_person_role_names[];
void bl_list_people(bl_request *request);
void bl_patch_person(bl_request *request);
void bl_delete_person(bl_request *request);
void bl_list_members(bl_request *request);
void bl_put_member(bl_request *request);
void bl_delete_member(bl_request *request);

/* invitations.c */
void bl_list_invitations(bl_request *request);
void bl_post_invitation(bl_request *request);
void bl_delete_invitation(bl_request *request);

/* audit.c */
/** The client's, also behind a proxy; or NULL. */
const char *bl_request_address(bl_request *request);
void bl_list_audit(bl_request *request);

#endif
