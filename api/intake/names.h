/** Which paths are one name to Windows or macOS, and which Windows can't hold. */
#ifndef BL_INTAKE_NAMES_H
#define BL_INTAKE_NAMES_H

#include "base/memory.h"

/** The path with its accents composed (NFC). One that is not UTF-8 comes back as it is. */
const char *bl_name_composed(bl_arena *arena, const char *path);

/** The same with its letter case folded. Paths that fold alike are one name. The store keeps these in `paths`. */
const char *bl_name_folded(bl_arena *arena, const char *path);

/** For two spellings of one name: "letter case" or "how its accents are encoded". */
const char *bl_name_difference(bl_arena *arena, const char *a, const char *b);

/**
 * Why no new file may have `path`, as the end of a sentence that starts with the path; or NULL. Unlike
 * bl_path_fault(), this doesn't apply to what is stored already.
 */
const char *bl_new_path_fault(bl_arena *arena, const char *path);

#endif
