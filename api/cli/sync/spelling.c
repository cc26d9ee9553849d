#include "cli/sync/spelling.h"

#include "base/path.h"
#include "hosts/files/files.h"
#include "intake/names.h"

#include <string.h>

/** Files, and their folders with a "/" at the end. */
typedef struct names {
    bl_table exact;
    bl_table folded; /**< To the first spelling. Only the project's are looked up so. */
} names;

typedef struct speller {
    bl_sync *sync;
    bl_arena *arena;
    names project, disk, bases;
    bl_table folders; /**< From the project's spelling to the folder's. */
    bl_spellings *files;
    /** Names that were found to be the folder's own spelling, one a line: before this pass, and in it. */
    bl_table remembered, noted;
    bl_buffer record;
} speller;

static void add_names(speller *s, names *to, const char *path) {
    for (const char *name = path; *name && !bl_table_claim(&to->exact, name, name);) {
        if (to == &s->project)
            bl_table_claim(&to->folded, bl_name_folded(s->arena, name), name);
        int size = (int)strlen(name) - 1;
        while (size && name[size - 1] != '/')
            size--;
        name = bl_arena_print(s->arena, "%.*s", size, name);
    }
}

static bool has(const names *among, const char *name) {
    return bl_table_get(&among->exact, name) != NULL;
}

/** With its "/", if it has one. */
static const char *last_part(const char *name) {
    const char *part = name + strlen(name) - 1;
    while (part > name && part[-1] != '/')
        part--;
    return part;
}

typedef enum difference { TWO_SPELLINGS, RENAMED_HERE, RENAMED_THERE } difference;

/** `own` is a name in the folder, and `other` what it would be with its last part as the project spells it. */
static difference explain(speller *s, const char *own, const char *other) {
    if (bl_table_get(&s->remembered, own) || !(has(&s->bases, own) || has(&s->bases, other)) ||
        strcmp(bl_name_composed(s->arena, own), bl_name_composed(s->arena, other)) == 0)
        return TWO_SPELLINGS;
    if (has(&s->bases, own))
        return RENAMED_THERE;
    /* Where letter case doesn't count, the disk still has the old name, and may have kept it through a pull. */
    return bl_entry_at(bl_arena_print(s->arena, "%s/%s", s->sync->options->folder, other), false).type ? TWO_SPELLINGS
                                                                                                       : RENAMED_HERE;
}

static void pair_folders(speller *s, const char *own, const char *spelled) {
    if (has(&s->disk, own) && !has(&s->disk, spelled))
        bl_table_claim(&s->folders, spelled, own);
    /* A request to rename a folder names it with no "/". */
    bl_table_claim(&s->files->in_project, bl_arena_print(s->arena, "%.*s", (int)strlen(own) - 1, own),
                   bl_arena_print(s->arena, "%.*s", (int)strlen(spelled) - 1, spelled));
}

static const char *in_project(speller *s, const char *path) {
    bl_arena *arena = s->arena;
    const char *spelled = "";
    for (const char *part = path, *end; *part; part = end) {
        end = part + strcspn(part, "/") + (strchr(part, '/') != NULL);
        const char *own = bl_arena_print(arena, "%.*s", (int)(end - path), path), *above = spelled;
        spelled = bl_arena_print(arena, "%s%.*s", above, (int)(end - part), part);
        const char *known =
            has(&s->project, spelled) ? NULL : bl_table_get(&s->project.folded, bl_name_folded(arena, spelled));
        if (known && strcmp(last_part(known), last_part(own)) != 0) {
            difference why =
                explain(s, own, bl_arena_print(arena, "%.*s%s", (int)(part - path), path, last_part(known)));
            /* A rename is carried out as any other is. What no pull is about to move goes by the new name already. */
            if (why == RENAMED_HERE || (why == RENAMED_THERE && s->sync->options->pulls && has(&s->bases, path)))
                continue;
            spelled = bl_arena_print(arena, "%s%s", above, last_part(known));
            if (why == RENAMED_THERE)
                continue;
            if (!bl_table_claim(&s->noted, own, own))
                bl_buffer_print(&s->record, "%s\n", own);
        }
        if (*end && strcmp(spelled, own) != 0)
            pair_folders(s, own, spelled);
    }
    return spelled;
}

/** Of two files in the folder that are one name, the second is left for the server to refuse. */
static void pair(speller *s, const char *own, const char *spelled) {
    if (strcmp(own, spelled) != 0 && !has(&s->disk, spelled) && !bl_table_claim(&s->files->in_folder, spelled, own))
        bl_table_put(&s->files->in_project, own, spelled);
}

/** A file that only the project has goes into the folder that is there for it. */
static void place(speller *s, const char *path) {
    for (int size = (int)(bl_path_name(path) - path); size > 0; size--) {
        const char *own =
            path[size - 1] == '/' ? bl_table_get(&s->folders, bl_arena_print(s->arena, "%.*s", size, path)) : NULL;
        if (!own)
            continue;
        own = bl_arena_print(s->arena, "%s%s", own, path + size);
        if (!has(&s->disk, own) && !bl_table_get(&s->sync->manifest.by_path, own))
            pair(s, own, path);
        return;
    }
}

/** A base follows its file to the spelling that is on the disk. With no file, it says what was deleted. */
static void follow(speller *s, bl_base *base) {
    const char *spelled = in_project(s, base->path);
    pair(s, base->path, spelled);
    const char *own = bl_spelling(&s->files->in_folder, spelled);
    if (!has(&s->bases, own))
        base->path = own;
}

static const char *recall(speller *s, const char *path) {
    bl_buffer bytes = {0};
    bl_stream_read(bl_file_open_beneath(s->sync->options->folder, path), &bytes);
    const char *text = bl_buffer_keep(&bytes, s->arena);
    for (const char *line = text, *end; (end = strchr(line, '\n')) != NULL; line = end + 1)
        bl_table_claim(&s->remembered, bl_arena_print(s->arena, "%.*s", (int)(end - line), line), s);
    return text;
}

void bl_sync_respell(bl_sync *sync, const bl_found *found, int count) {
    bl_arena *arena = sync->arena;
    const bl_table empty = {arena};
    const bl_manifest *manifest = &sync->manifest;
    speller s = {sync,  arena, {empty, empty}, {empty}, {empty}, empty, bl_arena_take(arena, 1, sizeof *s.files),
                 empty, empty};
    if (!s.files)
        return;
    *s.files = (bl_spellings){empty, empty};
    const char *record_path = bl_arena_print(arena, BL_SYNC_FOLDER "/projects/%s/spellings", sync->remote->project);
    const char *old_record = recall(&s, record_path);
    for (int i = 0; i < manifest->count; i++)
        add_names(&s, &s.project, manifest->files[i].path);
    for (int i = 0; i < count; i++)
        add_names(&s, &s.disk, found[i].path);
    for (int i = 0; i < sync->state.count; i++)
        if (*sync->state.bases[i].sha256)
            add_names(&s, &s.bases, sync->state.bases[i].path);

    for (int i = 0; i < count; i++) {
        if (bl_table_get(&manifest->by_path, found[i].path) || bl_path_fault(found[i].path))
            continue;
        const char *spelled = in_project(&s, found[i].path);
        pair(&s, found[i].path, spelled);
        add_names(&s, &s.project, spelled);
    }
    for (int i = 0; i < sync->state.count; i++)
        if (*sync->state.bases[i].sha256 && !has(&s.disk, sync->state.bases[i].path))
            follow(&s, &sync->state.bases[i]);
    for (int i = 0; s.folders.count && i < manifest->count; i++)
        place(&s, manifest->files[i].path);
    sync->remote->spellings = s.files;
    bl_remote_respell(sync->remote, &sync->manifest);

    /* Without the record, the next pass takes a difference for a rename in the project, and a pull follows that. */
    const char *record = bl_buffer_keep(&s.record, arena);
    if (sync->keeps_state && !arena->failed && strcmp(record, old_record) != 0)
        bl_file_write_beneath(sync->options->folder, record_path, record, strlen(record), true);
}
