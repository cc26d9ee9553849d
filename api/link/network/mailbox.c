#include "link/network/mailbox.h"

#include <string.h>

bl_mail *bl_mail_create(const bl_allocator *allocator, const char *text, size_t size) {
    bl_mail *mail = bl_allocate(allocator, 1, sizeof *mail + size + 1);
    if (mail) {
        mail->size = size;
        memcpy(mail->text, text, size);
    }
    return mail;
}

bl_mail *bl_mail_discard(const bl_allocator *allocator, bl_mail *mail) {
    bl_mail *next = mail->next;
    bl_free(allocator, mail);
    return next;
}

void bl_mail_discard_all(const bl_allocator *allocator, bl_mail *first) {
    while (first)
        first = bl_mail_discard(allocator, first);
}

bool bl_mailbox_post(bl_mailbox *box, const char *text, size_t size) {
    bool has_room = atomic_fetch_add(&box->size, size) + size <= box->limit;
    bl_mail *mail = has_room ? bl_mail_create(&box->allocator, text, size) : NULL;
    if (!mail) {
        atomic_fetch_sub(&box->size, size);
        return false;
    }
    /* A failed exchange puts the present newest in `next`. */
    while (!atomic_compare_exchange_weak(&box->newest, &mail->next, mail))
        continue;
    return true;
}

bl_mail *bl_mailbox_take(bl_mailbox *box) {
    bl_mail *oldest = NULL, *mail = atomic_load(&box->newest) ? atomic_exchange(&box->newest, NULL) : NULL;
    for (bl_mail *older; mail; mail = older) {
        atomic_fetch_sub(&box->size, mail->size);
        older = mail->next;
        mail->next = oldest;
        oldest = mail;
    }
    return oldest;
}

void bl_mailbox_clear(bl_mailbox *box) {
    bl_mail_discard_all(&box->allocator, bl_mailbox_take(box));
}
