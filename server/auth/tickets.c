#include "auth/auth.h"
#include "hosts/platform.h"

#include <stdlib.h>
#include <string.h>

typedef struct bl_ticket {
    bl_digest hash;
    double deadline;
    bl_identity identity;
} bl_ticket;

bool bl_auth_add_ticket(bl_auth *auth, const bl_identity *identity, bl_secret *ticket) {
    if (!bl_secret_create(ticket))
        return false;
    pthread_mutex_lock(&auth->tickets_lock);
    if (!auth->tickets)
        auth->tickets = calloc((size_t)2 * BL_MOST_TICKETS, sizeof *auth->tickets);
    bool has_room = auth->tickets != NULL;
    /* A game's token is public, and must not be able to push the team's tickets out. */
    int ring = bl_identity_is_game(identity), *next = &auth->next_ticket[ring];
    if (has_room)
        auth->tickets[ring * BL_MOST_TICKETS + *next] =
            (bl_ticket){ticket->hash, bl_clock() + BL_TICKET_SECONDS, *identity};
    *next = (*next + 1) % BL_MOST_TICKETS;
    pthread_mutex_unlock(&auth->tickets_lock);
    return has_room;
}

bool bl_auth_by_ticket(bl_auth *auth, bl_db *db, const char *ticket, bl_identity *identity) {
    bl_digest hash = bl_secret_hash(ticket);
    double now = bl_clock();
    bool found = false;
    pthread_mutex_lock(&auth->tickets_lock);
    for (int i = 0; auth->tickets && i < 2 * BL_MOST_TICKETS && !found; i++) {
        bl_ticket *kept = &auth->tickets[i];
        found = kept->deadline > now && strcmp(kept->hash.hex, hash.hex) == 0;
        if (found) {
            *identity = kept->identity;
            kept->deadline = 0;
        }
    }
    pthread_mutex_unlock(&auth->tickets_lock);
    return found && bl_identity_is_current(db, identity);
}
