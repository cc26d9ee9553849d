/** The system's notifications of changes in a folder. They are hints: some changes never get one. */
#ifndef BL_HOSTS_NOTIFIER_H
#define BL_HOSTS_NOTIFIER_H

#include <backlot/base.h>

typedef struct bl_notifier bl_notifier;

/** NULL when the system has none to give, or when other machines may change the folder, as on a network share. */
bl_notifier *bl_notifier_create(const char *root);

/** Takes NULL. */
void bl_notifier_destroy(bl_notifier *notifier);

/** Covers the folder `path` inside the root too. False, on the same terms, when changes there will get none. */
bool bl_notifier_add(bl_notifier *notifier, const char *path);

/**
 * Calls `visit` with the path, from the root, of each file or folder that has changed since the last call. It never
 * waits. False when notifications were dropped, and the notifier is then of no more use.
 */
bool bl_notifier_read(bl_notifier *notifier, void (*visit)(void *context, const char *path), void *context);

#endif
