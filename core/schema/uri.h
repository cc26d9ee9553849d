/** URI references, by RFC 3986. */
#ifndef BL_SCHEMA_URI_H
#define BL_SCHEMA_URI_H

#include "base/memory.h"

bool bl_uri_has_scheme(const char *reference);

/** Resolves `reference` against `base`, and leaves out the fragment. NULL when it climbs above the base's root. */
const char *bl_uri_resolve(bl_arena *arena, const char *base, const char *reference);

#endif
