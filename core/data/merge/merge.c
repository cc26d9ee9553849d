/* The merge of whole files, and its conflicts. */
#include "base/limits.h"
#include "data/documents/kind.h"
#include "data/merge/faults.h"
#include "data/merge/merger.h"
#include "json/comments.h"
#include "json/writer.h"

#include <string.h>

/* Theirs comes first, as it gives the file its kind. */
enum { THEIRS, MINE, BASE, VERSIONS };

bl_side bl_side_named(const char *name) {
    return bl_text_equal(name, "mine") ? BL_MINE : bl_text_equal(name, "theirs") ? BL_THEIRS : BL_NEITHER_SIDE;
}

/** Reads one "ID:side" and the comma after it. */
static bl_side read_choice(const char **at, size_t *id_size) {
    *id_size = strcspn(*at, ":,");
    const char *colon = *at + *id_size;
    size_t size = strcspn(colon, ",");
    *at = colon + size + (colon[size] == ',');
    if (size == 5 && bl_text_starts_with(colon, ":mine"))
        return BL_MINE;
    return size == 7 && bl_text_starts_with(colon, ":theirs") ? BL_THEIRS : BL_NEITHER_SIDE;
}

bool bl_resolve_is_valid(const char *resolve) {
    for (size_t id_size; resolve && *resolve;)
        if (!read_choice(&resolve, &id_size) || !id_size)
            return false;
    return true;
}

bl_side bl_merger_settle(bl_merger *merger, bl_conflict conflict, uint64_t mine, uint64_t theirs) {
    bl_arena *arena = merger->comparison.arena;
    conflict.path = merger->options->path ? merger->options->path : "";
    const char *facts = bl_arena_print(arena, "%s\n%s\n%s\n%llx\n%llx", conflict.path, conflict.pointer,
                                       conflict.reason, (unsigned long long)mine, (unsigned long long)theirs);
    conflict.id = bl_arena_print(arena, "%012llx", (unsigned long long)(bl_hash_bytes(0, facts, strlen(facts)) >> 16));
    for (const char *at = merger->options->resolve; at && *at;) {
        const char *id = at;
        size_t id_size;
        bl_side side = read_choice(&at, &id_size);
        if (side && id_size == strlen(conflict.id) && memcmp(id, conflict.id, id_size) == 0)
            return side;
    }
    if (merger->options->prefer)
        return merger->options->prefer;
    bl_merge *merge = merger->merge;
    bl_conflict *conflicts = bl_arena_grow(arena, merge->conflicts, merge->conflict_count, sizeof conflict);
    if (conflicts) {
        merge->conflicts = conflicts;
        conflicts[merge->conflict_count++] = conflict;
    }
    return BL_NEITHER_SIDE;
}

static uint64_t hash_of(bl_version version) {
    if (version.digest)
        return bl_hash_bytes(0, version.digest, strlen(version.digest));
    return version.bytes ? bl_hash_bytes(0, version.bytes, version.size) : 0;
}

static const char *whole_value(bl_arena *arena, bl_version version, const bl_parsed_version *parsed) {
    if (parsed->root.node)
        return bl_value_text(arena, parsed->root);
    return version.digest ? bl_arena_print(arena, "\"%s\"", version.digest) : NULL;
}

static void take_whole(bl_merge *merge, const bl_version *versions, bl_side side) {
    merge->whole = side == BL_MINE ? BL_MINE : BL_THEIRS;
    merge->result = versions[side == BL_MINE ? MINE : THEIRS];
}

static void clash_whole(bl_merger *merger, const bl_version *versions, const bl_parsed_version *parsed,
                        const char *reason, const char *message) {
    bl_arena *arena = merger->comparison.arena;
    bl_conflict conflict = {.pointer = "",
                            .label = merger->options->path ? merger->options->path : "",
                            .reason = reason,
                            .message = message,
                            .base = whole_value(arena, versions[BASE], &parsed[BASE]),
                            .mine = whole_value(arena, versions[MINE], &parsed[MINE]),
                            .theirs = whole_value(arena, versions[THEIRS], &parsed[THEIRS])};
    take_whole(merger->merge, versions,
               bl_merger_settle(merger, conflict, hash_of(versions[MINE]), hash_of(versions[THEIRS])));
}

static void clash_as_invalid(bl_merger *merger, const bl_version *versions, const bl_parsed_version *parsed,
                             const char *fault) {
    clash_whole(merger, versions, parsed, "invalid",
                bl_arena_print(
                    merger->comparison.arena,
                    "Each edit is sound, but together they are not. %s A choice takes that side's whole file.", fault));
}

static void clash_as_unmergeable(bl_merger *merger, const bl_version *versions, const bl_parsed_version *parsed) {
    merger->merge->is_unmergeable = true;
    clash_whole(merger, versions, parsed, "unmergeable",
                "You both changed this file, and only JSON documents can be merged.");
}

/** What is wrong with the merged text and was not with either side's, or NULL. */
static const char *new_fault(bl_merger *merger, const bl_kind *kind, const bl_parsed_version *parsed, bl_version text) {
    bl_arena *arena = merger->comparison.arena;
    if (!merger->comparison.rules && !kind)
        return NULL;
    bl_document_options options = {merger->options->path, kind, merger->options->limits, arena->allocator};
    bl_document *document = bl_document_read(text.bytes, text.size, &options);
    arena->failed |= !document;
    if (!document)
        return NULL;
    const bl_json *merged = &document->json, *mine = &parsed[MINE].document->json,
                  *theirs = &parsed[THEIRS].document->json;
    const bl_diagnostic *fault = bl_new_fault(arena, merged, mine, theirs);
    const char *message = fault ? bl_arena_print(arena, "%s", fault->message)
                                : bl_new_dangling_name(&merger->comparison, merged->root, mine->root, theirs->root);
    bl_document_destroy(document);
    return message;
}

/** The merged text started as theirs, so it lacks what only I did to comments. Returns false when it no longer fits. */
static bool add_my_comments(bl_arena *arena, const bl_parsed_version *parsed, const bl_limits *limits,
                            bl_buffer *text) {
    const bl_json *mine = parsed[MINE].root.json,
                  *base = parsed[BASE].root.node ? parsed[BASE].root.json : &(bl_json){0};
    bl_json merged = {arena, .syntax = parsed[THEIRS].root.json->syntax};
    if (!mine->is_relaxed && !base->is_relaxed)
        return true;
    if (!bl_json_read(&merged, text->bytes, text->size, limits->nesting))
        return false;
    bl_buffer out = {.limit = limits->document, .allocator = arena->allocator};
    bl_comments_merge(&merged, base, mine, &out);
    bl_buffer_free(text);
    *text = out;
    return !out.full;
}

static void merge_documents(bl_merger *merger, const bl_kind *kind, const bl_version *versions,
                            const bl_parsed_version *parsed) {
    bl_arena *arena = merger->comparison.arena;
    bl_limits limits = bl_limits_resolve(&merger->options->limits);
    if (!bl_editor_start(&merger->editor, arena, parsed[THEIRS].root.json, limits.nesting))
        return;
    bl_merger_run(merger, (bl_three_values){parsed[BASE].root, parsed[MINE].root, parsed[THEIRS].root});
    bl_buffer out = {.limit = limits.document, .allocator = arena->allocator};
    bool fits = bl_editor_is_ok(&merger->editor) && bl_editor_print(&merger->editor, &out) && !out.full &&
                add_my_comments(arena, parsed, &limits, &out);
    arena->failed |= out.failed && !out.full;
    bl_version text = {fits ? bl_arena_copy(arena, out.bytes, out.size) : NULL, out.size};
    bl_buffer_free(&out);
    if (arena->failed)
        return;
    const bl_json *theirs = parsed[THEIRS].root.json;
    bool is_theirs = fits && bl_versions_equal(text, (bl_version){theirs->text, theirs->size});
    if (is_theirs)
        take_whole(merger->merge, versions, BL_THEIRS);
    else
        merger->merge->result = text;
    if (fits && merger->merge->conflict_count)
        return;
    const char *fault = !fits       ? "They are beyond the limits of a document."
                        : is_theirs ? NULL
                                    : new_fault(merger, kind, parsed, text);
    if (!fault)
        fault = bl_contested_move(&merger->comparison, parsed[BASE].root.node, parsed[MINE].root.node,
                                  parsed[THEIRS].root.node);
    if (fault)
        clash_as_invalid(merger, versions, parsed, fault);
}

bool bl_merge_versions(bl_arena *arena, bl_version base, bl_version mine, bl_version theirs,
                       const bl_merge_options *options, bl_merge *merge) {
    const bl_version versions[VERSIONS] = {theirs, mine, base};
    *merge = (bl_merge){0};
    bool mine_adds_nothing = bl_versions_equal(mine, base) || bl_versions_equal(mine, theirs);
    if (mine_adds_nothing || (bl_versions_equal(theirs, base) && !options->fault)) {
        take_whole(merge, versions, mine_adds_nothing ? BL_THEIRS : BL_MINE);
        return true;
    }
    bl_parsed_version parsed[VERSIONS];
    const bl_kind *kind = bl_versions_parse(arena, options, versions, parsed, VERSIONS);
    bl_merger merger = {{arena, bl_rules_for(options->path, kind)}, options, merge};
    if (options->fault)
        clash_as_invalid(&merger, versions, parsed, options->fault);
    else if (!bl_version_exists(mine))
        clash_whole(&merger, versions, parsed, "deleted", "You deleted this file, and they changed it.");
    else if (!bl_version_exists(theirs))
        clash_whole(&merger, versions, parsed, "deleted", "You changed this file, and they deleted it.");
    else if (!parsed[MINE].root.node || !parsed[THEIRS].root.node ||
             (bl_version_exists(base) && !parsed[BASE].root.node &&
              !bl_values_equal(parsed[MINE].root, parsed[THEIRS].root)))
        clash_as_unmergeable(&merger, versions, parsed);
    else
        merge_documents(&merger, kind, versions, parsed);
    bl_versions_free(parsed, VERSIONS);
    return !arena->failed;
}

static void write_value(bl_buffer *out, const char *key, const char *json) {
    if (json)
        bl_write_raw(out, key, json, strlen(json));
}

void bl_conflicts_write(bl_buffer *out, const bl_conflict *conflicts, int count) {
    for (int i = 0; i < count; i++) {
        const bl_conflict *conflict = &conflicts[i];
        bl_write_object(out, NULL);
        bl_write_text(out, "id", conflict->id);
        bl_write_text(out, "path", conflict->path);
        bl_write_text(out, "pointer", conflict->pointer);
        bl_write_text(out, "label", conflict->label);
        bl_write_text(out, "reason", conflict->reason);
        bl_write_text(out, "message", conflict->message);
        write_value(out, "base", conflict->base);
        write_value(out, "mine", conflict->mine);
        write_value(out, "theirs", conflict->theirs);
        bl_write_object_end(out);
    }
}
