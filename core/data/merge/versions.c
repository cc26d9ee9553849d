#include "data/merge/compare.h"

#include "base/path.h"
#include "data/documents/kind_table.h"

#include <string.h>

bool bl_path_may_merge(const char *path) {
    return bl_path_may_be_document(path);
}

const bl_merge_rule *bl_rules_for(const char *path, const bl_kind *kind) {
    return kind ? kind->merge_rules : path && bl_path_is_side_file(path) ? bl_side_file_merge_rules : NULL;
}

bool bl_versions_equal(bl_version a, bl_version b) {
    if (a.digest && b.digest)
        return strcmp(a.digest, b.digest) == 0;
    if (a.bytes && b.bytes)
        return a.size == b.size && memcmp(a.bytes, b.bytes, a.size) == 0;
    return !bl_version_exists(a) && !bl_version_exists(b);
}

static void take_root(bl_arena *arena, bl_parsed_version *parsed, bool upgrades, size_t nesting) {
    const bl_document *document = parsed->document;
    const bl_json *json = &document->json;
    if (!document->is_json)
        return;
    if (upgrades && document->is_legacy) {
        parsed->upgraded = (bl_json){.arena = arena, .syntax = json->syntax};
        if (!bl_json_read(&parsed->upgraded, document->current_text, document->current_size, nesting))
            return;
        json = &parsed->upgraded;
    }
    parsed->root = (bl_value){json, json->root};
}

const bl_kind *bl_versions_parse(bl_arena *arena, const bl_merge_options *options, const bl_version *versions,
                                 bl_parsed_version *parsed, int count) {
    bl_document_options reading = {options->path, options->kind, options->limits, arena->allocator};
    bool any_is_current = false;
    for (int i = 0; i < count; i++) {
        parsed[i] = (bl_parsed_version){0};
        if (!versions[i].bytes || (options->path && !bl_path_may_merge(options->path)))
            continue;
        bl_document *document = bl_document_read(versions[i].bytes, versions[i].size, &reading);
        parsed[i].document = document;
        arena->failed |= !document;
        any_is_current |= document && !document->is_legacy;
        if (document && !reading.kind)
            reading.kind = document->kind;
    }
    /* A file that everybody keeps in a legacy form stays in it. */
    for (int i = 0; i < count; i++)
        if (parsed[i].document)
            take_root(arena, &parsed[i], any_is_current, options->limits.nesting);
    return reading.kind;
}

void bl_versions_free(bl_parsed_version *parsed, int count) {
    for (int i = 0; i < count; i++)
        bl_document_destroy(parsed[i].document);
}
