/** Knowing keys, passwords and backups, which a project must not hand to its players. */
#ifndef BL_INTAKE_SECRETS_H
#define BL_INTAKE_SECRETS_H

#include <stddef.h>

/** How much of the start of a file is looked at. */
enum { BL_SECRET_WINDOW = 64 << 10 };

/**
 * Why the file is a secret, as a sentence; or NULL. `start` holds its first `size` bytes. With NULL for `start`, it is
 * judged only by a name that no content would clear.
 */
const char *bl_secret_reason(const char *path, const char *start, size_t size);

#endif
