#include "intake/screen.h"

#include "base/path.h"
#include "data/documents/examine.h"

#include <stdio.h>
#include <string.h>

bool bl_path_is_media(const char *path) {
    static const char extensions[] =
        ".glb.gltf.vrm.vrma.fbx.bvh.obj.mtl.dae.3ds.stl.ply.abc.usd.usda.usdc.usdz.blend.dff.txd.col.j3o.g3db.g3dj"
        ".png.jpg.jpeg.webp.gif.bmp.tga.tif.tiff.dds.ktx.ktx2.basis.exr.hdr.svg.psd.avif"
        ".wav.ogg.oga.opus.mp3.flac.aif.aiff.m4a.aac.wma.mid.midi.";
    char dotted[16];
    const char *dot = strrchr(bl_path_name(path), '.');
    return dot && snprintf(dotted, sizeof dotted, "%s.", dot) < (int)sizeof dotted && strcasestr(extensions, dotted);
}

bool bl_screen_vouches_for(const bl_screen *screen, const char *path) {
    const bl_pattern *pattern = bl_patterns_match(screen->own, path, bl_path_name(path), false);
    return pattern && pattern->is_exception && bl_pattern_is_exact(pattern);
}

/** A line that takes back every folder is only the way to list files in git's syntax, and says nothing of them. */
static bool is_taken_back(const bl_screen *screen, const char *path) {
    for (const char *name = path;; name = strchr(name, '/') + 1) {
        bool is_folder = strchr(name, '/') != NULL;
        const bl_pattern *pattern = bl_patterns_match(screen->own, path, name, is_folder);
        if (pattern && pattern->is_exception && (!is_folder || bl_pattern_is_exact(pattern)))
            return true;
        if (!is_folder)
            return false;
    }
}

/** Tools keep their passwords in JSON too, and teams keep those files out of git. */
static bool is_wanted_document(const char *path) {
    static const char *const words[] = {"secret",    "credential", "password",        "token",
                                        "apikey",    "api_key",    "api-key",         "account",
                                        "auth.json", ".local.",    "google-services", "appsettings"};
    for (int i = 0; i < BL_COUNT(words) && !bl_kind_of_path(path); i++)
        if (strcasestr(bl_path_name(path), words[i]))
            return false;
    return bl_path_may_be_document(path);
}

static const bl_patterns *gitignore_of(bl_screen *screen, const char *path, size_t size) {
    static const bl_patterns none;
    bl_arena *arena = screen->gitignores.arena = screen->arena;
    const char *folder = bl_arena_print(arena, "%.*s", (int)size, path);
    bl_patterns *patterns = bl_table_get(&screen->gitignores, folder);
    if (!patterns && (patterns = bl_arena_take(arena, 1, sizeof *patterns)) != NULL) {
        screen->read_gitignore(screen, folder, patterns);
        bl_table_put(&screen->gitignores, folder, patterns);
    }
    return patterns ? patterns : &none;
}

/** Git judges each part from the top down, by the nearest file that has a line for it, and enters no ignored folder. */
static size_t ignored_by_git(bl_screen *screen, const char *path) {
    int depth = 0, most = 1;
    for (const char *at = path; *at; at++)
        most += *at == '/';
    struct level {
        const bl_patterns *patterns;
        const char *below;
    } *levels = bl_arena_take(screen->arena, (size_t)most, sizeof *levels);
    for (const char *name = path; levels && depth < most;) {
        levels[depth] = (struct level){gitignore_of(screen, path, (size_t)(name - path)), name};
        bool is_folder = ++depth < most;
        const bl_pattern *pattern = NULL;
        for (int i = depth - 1; i >= 0 && !pattern; i--)
            pattern = bl_patterns_match(levels[i].patterns, levels[i].below, name, is_folder);
        name += strcspn(name, "/") + is_folder;
        if (pattern && !pattern->is_exception)
            return (size_t)(name - path);
    }
    return 0;
}

size_t bl_screen_doubts(bl_screen *screen, const char *path) {
    if (bl_path_is_media(path) || is_wanted_document(path) || strcmp(path, BL_IGNORE_FILE) == 0)
        return 0;
    size_t size = ignored_by_git(screen, bl_arena_print(screen->arena, "%s%s", screen->prefix, path));
    if (!size || is_taken_back(screen, path))
        return 0;
    return size > strlen(screen->prefix) ? size - strlen(screen->prefix) : strlen(path);
}

void bl_screen_note_uses(bl_screen *screen, const bl_source *source, const char *path, const bl_limits *limits) {
    /* A recording may be large, and refers only to a graph. */
    if (!bl_path_is_examined(path) || bl_path_may_be_document(path) != bl_path_is_for_games(path))
        return;
    bl_examined file = bl_examine(source, &(bl_document_options){path, .limits = *limits});
    screen->used.arena = screen->arena;
    for (int i = 0; file.document && i < file.document->reference_count; i++)
        if (bl_examined_uses(file, &file.document->references[i]))
            bl_table_claim(&screen->used, bl_arena_print(screen->arena, "%s", file.document->references[i].target), "");
    bl_document_destroy(file.document);
}
