/** Who may use the server, and what they did. Secrets are known only by their hashes. An `expires` of 0 is never. */
#ifndef BL_STORE_PEOPLE_H
#define BL_STORE_PEOPLE_H

#include "store/store.h"

typedef enum bl_role { BL_ROLE_ADMIN, BL_ROLE_EDITOR, BL_ROLE_VIEWER, BL_ROLE_GAME, BL_ROLE_NONE } bl_role;

/** Indexed by bl_role. BL_ROLE_NONE has NULL, which ends the list. */
extern const char *const bl_role_names[];

/** BL_ROLE_NONE for NULL, and for any other name. */
bl_role bl_role_named(const char *name);

enum { BL_NAME_SIZE = BL_LONGEST_NAME * 4 + 1 };

/** Who holds a lock or a draft, which a name can't say. A person's own tokens have the person's. "" is nobody. */
typedef struct bl_owner_id {
    char text[32];
} bl_owner_id;

/** With neither a person nor a token, it is that of BACKLOT_ADMIN_TOKEN. */
bl_owner_id bl_owner_id_of(int64_t person, int64_t token);

bool bl_owner_id_equal(bl_owner_id one, bl_owner_id other);

/** Ends the locks, approvals and invitations of a person or a token that is being removed. */
void bl_db_forget_owner(bl_db *db, bl_owner_id owner);

/* proposals.c */

/** In one project, or with 0 in all. Those of merged proposals stay, as the record of what happened. */
void bl_db_remove_approvals_by(bl_db *db, bl_owner_id owner, int64_t project);

/** The lowest id above `after` of a project in which they have approved something, or 0. */
int64_t bl_db_next_approved_project(bl_db *db, bl_owner_id owner, int64_t after);

/* tokens.c */

typedef struct bl_token {
    int64_t id;
    const char *name;
    bl_role role;
    int64_t project; /**< 0 for all. */
    const char *project_name;
    int64_t created;
    int64_t expires;
    int64_t person; /**< Whom it acts as, or 0. */
    const char *person_name;
    const char *channel; /**< Of a game's token, and may be "head". One that names none reads the head. */
    const char *branch;  /**< The one whose head a game's token reads, or NULL for main. */
} bl_token;

typedef bool (*bl_token_visitor)(void *context, const bl_token *token);

/** These two pass over a token that has expired. */
void bl_db_find_token(bl_db *db, const bl_digest *hash, bl_token_visitor visit, void *context);
bool bl_db_has_token(bl_db *db, int64_t id);

/** With a `person`, only theirs. */
void bl_db_list_tokens(bl_db *db, int64_t person, int64_t from, bl_token_visitor visit, void *context);

/** Fills in the token's id and time. */
void bl_db_add_token(bl_db *db, const bl_digest *hash, bl_token *token);

/** The locks and the open invitations of a token that is nobody's own go with it. */
void bl_db_remove_token(bl_db *db, int64_t id);

/** True when a token or an account can administer the whole server. */
bool bl_db_has_admin(bl_db *db);

/** It stands for either a token or a person. */
typedef struct bl_session {
    bl_digest token_hash;
    int64_t person;
    int64_t expires;
} bl_session;

bool bl_db_find_session(bl_db *db, const bl_digest *hash, bl_session *session);
void bl_db_add_session(bl_db *db, const bl_digest *hash, const bl_session *session);
void bl_db_remove_session(bl_db *db, const bl_digest *hash);

/* people.c */

typedef struct bl_password_hash {
    char text[160];
} bl_password_hash;

typedef struct bl_person {
    int64_t id;
    bl_role role; /**< For every project. */
    int64_t created;
    int64_t last_sign_in;
    char name[BL_NAME_SIZE];
    bl_password_hash password;
} bl_person;

/** Names are the same in any letter case. */
bool bl_db_find_person(bl_db *db, const char *name, bl_person *person);
bool bl_db_read_person(bl_db *db, int64_t id, bl_person *person);
void bl_db_list_people(bl_db *db, const char *from, bool (*visit)(void *context, const bl_person *person),
                       void *context);

/** Fills in the id. Returns false when a person, or a token that is nobody's own, has the name. */
bool bl_db_add_person(bl_db *db, bl_person *person);

/** Their locks and their open invitations go too. Their drafts stay, for an administrator to hand over. */
void bl_db_remove_person(bl_db *db, int64_t id);
bool bl_db_has_admin_account(bl_db *db);
void bl_db_note_sign_in(bl_db *db, int64_t person);

/** Also ends the person's sessions but for `kept_session`, and withdraws the links that would set their password. */
void bl_db_set_password(bl_db *db, int64_t person, const bl_password_hash *password, const bl_digest *kept_session);

/** Ends what somebody who knew the password could have left: the person's tokens, invitations and known addresses. */
void bl_db_end_delegations(bl_db *db, int64_t person);

/** With 0 for `project`, these two are about the role for every project. */
bl_role bl_db_own_role(bl_db *db, int64_t person, int64_t project);
void bl_db_set_role(bl_db *db, int64_t person, int64_t project, bl_role role);

void bl_db_list_roles(bl_db *db, int64_t person, void (*visit)(void *context, const char *project, bl_role role),
                      void *context);

typedef struct bl_guesses {
    int64_t count;
    int64_t time;
} bl_guesses;

bl_guesses bl_db_find_guesses(bl_db *db, const bl_digest *key);
void bl_db_put_guesses(bl_db *db, const bl_digest *key, bl_guesses guesses);
void bl_db_forget_guesses(bl_db *db, const bl_digest *key);

/** An address that the person has signed in from. It is forgotten after 90 days. */
bool bl_db_is_known_address(bl_db *db, int64_t person, const char *address);
void bl_db_add_known_address(bl_db *db, int64_t person, const char *address);

/* invitations.c. Those that have expired are not found. */

typedef struct bl_invitation {
    int64_t id;
    bl_role role;
    int64_t project;
    int64_t person;
    int64_t expires;
    /* These last only until the next call on the store. */
    const char *project_name;
    const char *person_name;
    const char *note;
    const char *author;
} bl_invitation;

bool bl_db_find_invitation(bl_db *db, const bl_digest *hash, bl_invitation *invitation);
void bl_db_list_invitations(bl_db *db, int64_t from, bool (*visit)(void *context, const bl_invitation *invitation),
                            void *context);
/** Fills in the id. */
void bl_db_add_invitation(bl_db *db, const bl_digest *hash, bl_owner_id author, bl_invitation *invitation);
void bl_db_remove_invitations_by(bl_db *db, bl_owner_id author);
bool bl_db_remove_invitation(bl_db *db, int64_t id);

/* audit.c */

typedef struct bl_audit_entry {
    int64_t id;
    int64_t time;
    const char *actor;
    const char *address; /**< May be NULL, and so may `project`. */
    const char *action;
    const char *project;
    const char *detail;
} bl_audit_entry;

void bl_db_add_audit(bl_db *db, const bl_audit_entry *entry);

/** Visits entries from `like->id` back. Where `like` has them, the actor and the project must be equal, and the action
 * must start with its action. */
void bl_db_list_audit(bl_db *db, const bl_audit_entry *like, bool (*visit)(void *context, const bl_audit_entry *entry),
                      void *context);

#endif
