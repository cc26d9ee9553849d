/** The handlers for people, sessions, tokens, invitations, drafts and locks. */
#ifndef BL_ROUTES_TEAM_TEAM_H
#define BL_ROUTES_TEAM_TEAM_H

#include "routes/request/request.h"

/* drafts.c */
void bl_list_drafts(bl_request *request);
void bl_get_draft(bl_request *request);
void bl_post_draft(bl_request *request);
void bl_patch_draft(bl_request *request);
void bl_delete_draft(bl_request *request);
void bl_commit_draft(bl_request *request);

/* invitations.c */
void bl_list_invitations(bl_request *request);
void bl_post_invitation(bl_request *request);
void bl_delete_invitation(bl_request *request);

/* locks.c */
void bl_list_locks(bl_request *request);
void bl_put_lock(bl_request *request);
void bl_delete_lock(bl_request *request);

/* people.c */
void bl_list_people(bl_request *request);
void bl_list_members(bl_request *request);
void bl_patch_person(bl_request *request);
void bl_delete_person(bl_request *request);
void bl_put_member(bl_request *request);
void bl_delete_member(bl_request *request);

/* sessions.c */
void bl_get_session(bl_request *request);
void bl_post_session(bl_request *request);
void bl_post_login(bl_request *request);
void bl_delete_login(bl_request *request);
void bl_check_invitation(bl_request *request);
void bl_delete_session(bl_request *request);
void bl_put_password(bl_request *request);

/* tokens.c */
void bl_list_tokens(bl_request *request);
void bl_post_token(bl_request *request);
void bl_delete_token(bl_request *request);
void bl_list_own_tokens(bl_request *request);
void bl_post_own_token(bl_request *request);
void bl_delete_own_token(bl_request *request);
void bl_post_ticket(bl_request *request);

#endif
