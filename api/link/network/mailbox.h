/** Texts that any thread posts and one thread takes. It needs no lock, so a game's poll never waits for a host. */
#ifndef BL_LINK_NETWORK_MAILBOX_H
#define BL_LINK_NETWORK_MAILBOX_H

#include "base/memory.h"

#include <stdatomic.h>

typedef struct bl_mail {
    struct bl_mail *next;
    size_t size;
    char text[]; /**< A NUL follows it. */
} bl_mail;

/** Start from all zero, with the first two set. */
typedef struct bl_mailbox {
    bl_allocator allocator;
    size_t limit; /**< On the bytes that it holds. */
    atomic_size_t size;
    _Atomic(bl_mail *) newest;
} bl_mailbox;

/** Returns NULL when out of memory. */
bl_mail *bl_mail_create(const bl_allocator *allocator, const char *text, size_t size);

/** Frees one, and returns the one after it. */
bl_mail *bl_mail_discard(const bl_allocator *allocator, bl_mail *mail);
void bl_mail_discard_all(const bl_allocator *allocator, bl_mail *first);

/** Returns false, having posted nothing, when there is no room or memory. */
bool bl_mailbox_post(bl_mailbox *box, const char *text, size_t size);

/** Empties it. Returns what it held, oldest first, for the caller to discard. */
bl_mail *bl_mailbox_take(bl_mailbox *box);

void bl_mailbox_clear(bl_mailbox *box);

#endif
