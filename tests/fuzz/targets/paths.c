/* Targets for what decides about a folder's files: patterns, backlot.json, and the rules for names and secrets. */
#include "targets.h"

#include "base/accents.h"
#include "base/glob.h"
#include "base/path.h"
#include "intake/names.h"
#include "intake/secrets.h"
#include "kinds/settings/kind.h"

#include <fnmatch.h>
#include <string.h>

enum { LONGEST_GLOB = 64 };

/** The second part, or NULL when no project could have such a file. */
static const char *path_in(const fuzz_run *run) {
    const char *path = bl_arena_copy(run->arena, run->parts[1].bytes, run->parts[1].size);
    return bl_path_fault(path) ? NULL : path;
}

/** An ignore file, then a path. Without brackets, which git reads in its own way, a glob matches as the C library's. */
bool fuzz_patterns(const fuzz_run *run) {
    const char *path = path_in(run), *glob = bl_arena_copy(run->arena, run->parts[0].bytes, run->parts[0].size);
    bl_patterns patterns = {0};
    bl_patterns_add(run->arena, &patterns, run->parts[0].bytes, run->parts[0].size);
    for (int i = 0; i < patterns.count; i++)
        bl_pattern_is_exact(&patterns.items[i]);
    if (!path)
        return false;
    if (strlen(glob) <= LONGEST_GLOB && !strchr(glob, '['))
        REQUIRE(bl_glob_matches(glob, path, false) == (fnmatch(glob, path, 0) == 0));
    bool is_covered = bl_patterns_cover(&patterns, path);
    REQUIRE(!is_covered || bl_patterns_last(&patterns, path));
    return is_covered;
}

/** backlot.json, then a path to rule on. */
bool fuzz_settings(const fuzz_run *run) {
    bl_source source = fuzz_project(&(fuzz_run){run->target, run->arena});
    bl_document *document =
        bl_document_read_among(run->parts[0].bytes, run->parts[0].size,
                               &(bl_document_options){BL_SETTINGS_PATH, &bl_settings_kind, fuzz_limits}, &source);
    const bl_settings *settings = bl_document_content(document, &bl_settings_kind);
    const char *path = path_in(run);
    if (settings && path) {
        bl_ruling ruling = bl_settings_rule(settings, path);
        REQUIRE(ruling.is_given || !ruling.kind);
        REQUIRE(bl_settings_follow_move(settings, path, path));
        bl_settings_ship(settings, path);
    }
    bl_document_destroy(document);
    return settings != NULL;
}

/** A file's bytes, then its path. The runtime's own two spellings of the path are the same name to utf8proc. */
bool fuzz_intake(const fuzz_run *run) {
    const char *path = path_in(run);
    if (!path)
        return false;
    const char *name = bl_name_composed(run->arena, path);
    REQUIRE(strcmp(bl_name_composed(run->arena, bl_text_composed(run->arena, path)), name) == 0);
    REQUIRE(strcmp(bl_name_composed(run->arena, bl_text_decomposed(run->arena, path)), name) == 0);
    return !bl_secret_reason(path, run->parts[0].bytes, run->parts[0].size) && !bl_new_path_fault(run->arena, path);
}
