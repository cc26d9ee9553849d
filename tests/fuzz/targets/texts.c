/* Targets for JSON, its patches and merges, and the small languages. */
#include "targets.h"

#include "animation/graphs/expression.h"
#include "base/path.h"
#include "base/url.h"
#include "data/merge/diff.h"
#include "hosts/address.h"
#include "json/diagnostics.h"
#include "json/edit.h"
#include "json/encoding.h"
#include "json/patch.h"
#include "json/writer.h"

#include <backlot/script.h>

#include <string.h>

static const char *text_in(const fuzz_run *run) {
    return bl_arena_copy(run->arena, run->parts[0].bytes, run->parts[0].size);
}

static const bl_syntax *const syntaxes[] = {&bl_commented_json, &bl_libgdx_json, &bl_org_json, &bl_3dandreas_json};

static bool read_in(const fuzz_run *run, const bl_syntax *syntax, const char *text, size_t size, bl_json *json) {
    *json = (bl_json){run->arena, .syntax = syntax};
    return bl_json_read_within(json, text, size, &fuzz_limits);
}

/** What any syntax reads can be written as strict JSON. */
static void fuzz_syntaxes(const fuzz_run *run) {
    for (int i = 0; i < BL_COUNT(syntaxes); i++) {
        bl_json json;
        bl_buffer out = {0};
        if (!read_in(run, syntaxes[i], run->parts[0].bytes, run->parts[0].size, &json))
            continue;
        bl_json_write(&out, NULL, &json, json.root);
        fuzz_require_json(run, &out);
    }
}

/** What is read is printed back byte for byte, and what is refused has an error with a place. */
bool fuzz_json(const fuzz_run *run) {
    bl_buffer out = {0};
    if (bl_encoding_convert(run->parts[0].bytes, run->parts[0].size, &out))
        bl_json_read(&(bl_json){.arena = run->arena}, bl_buffer_text(&out), out.size, 0);
    bl_buffer_clear(&out);
    fuzz_syntaxes(run);
    bl_json json;
    bl_editor editor;
    bool is_json = fuzz_read_json(run, 0, &json);
    bl_diagnostics_finish(&json);
    if (is_json) {
        REQUIRE(bl_editor_start(&editor, run->arena, &json, fuzz_limits.nesting) && bl_editor_print(&editor, &out));
        REQUIRE(out.size == json.size && memcmp(out.bytes, json.text, out.size) == 0);
        bl_buffer_clear(&out);
        bl_json_print_indented(&json, &out);
    } else {
        REQUIRE(bl_diagnostics_first(&json, BL_ERROR)->line > 0);
        bl_write_array(&out, NULL);
        bl_diagnostics_write(&out, &json, NULL);
        bl_write_array_end(&out);
    }
    fuzz_require_json(run, &out);
    return is_json;
}

/** A document, then a patch of either form. The result is in the document's syntax. */
bool fuzz_patch(const fuzz_run *run) {
    bl_json document, patch;
    bool is_applied = false;
    for (int i = -1; i < BL_COUNT(syntaxes) && fuzz_read_json(run, 1, &patch); i++) {
        const bl_syntax *syntax = i < 0 ? NULL : syntaxes[i];
        if (!read_in(run, syntax, run->parts[0].bytes, run->parts[0].size, &document))
            continue;
        bl_buffer out = {0};
        bl_patch_form form = bl_json_is(patch.root, BL_JSON_ARRAY) ? BL_JSON_PATCH : BL_MERGE_PATCH;
        is_applied = bl_patch_apply(&document, &patch, form, &fuzz_limits, &out) == BL_PATCH_APPLIED;
        REQUIRE(!is_applied || bl_json_read(&(bl_json){run->arena, .syntax = syntax}, out.bytes, out.size, SIZE_MAX));
        bl_buffer_free(&out);
    }
    return is_applied;
}

/** The base, mine and theirs. A text that the merge puts together can be read. */
bool fuzz_merge(const fuzz_run *run) {
    bl_version versions[3];
    for (int i = 0; i < 3; i++)
        versions[i] = (bl_version){run->parts[i].size ? run->parts[i].bytes : NULL, run->parts[i].size};
    const char *base = text_in(run);
    const char *path = strstr(base, "BacklotGraph") ? "a.graph" : strstr(base, "postures") ? "a.smweapon" : "a.json";
    bl_merge_options options = {path, .limits = fuzz_limits, .prefer = (bl_side)(versions[1].size % 3)};
    bl_merge merge;
    bl_diff diff;
    REQUIRE(bl_merge_versions(run->arena, versions[0], versions[1], versions[2], &options, &merge));
    REQUIRE(bl_diff_versions(run->arena, versions[0], versions[1], &options, &diff));
    bl_buffer out = {0};
    bl_write_object(&out, NULL);
    bl_diff_write(&out, &diff);
    bl_write_array(&out, "conflicts");
    bl_conflicts_write(&out, merge.conflicts, merge.conflict_count);
    bl_write_array_end(&out);
    bl_write_object_end(&out);
    fuzz_require_json(run, &out);
    if (merge.whole != BL_NEITHER_SIDE || !merge.result.bytes)
        return false;
    bool is_readable = false;
    for (int i = 0; i < BL_COUNT(syntaxes); i++)
        is_readable |= bl_json_read(&(bl_json){run->arena, .syntax = syntaxes[i]}, merge.result.bytes,
                                    merge.result.size, SIZE_MAX);
    REQUIRE(is_readable);
    return true;
}

bool fuzz_expression(const fuzz_run *run) {
    bl_symbol symbols[] = {{"speed", false, 0}, {"armed", true, 1}, {"WALK", false, -1, 0.2}};
    bl_scope scope = {symbols, BL_COUNT(symbols), {run->arena}};
    for (int i = 0; i < BL_COUNT(symbols); i++)
        bl_table_put(&scope.by_name, symbols[i].name, &symbols[i]);
    bl_buffer quoted = {0};
    bl_write_text(&quoted, NULL, text_in(run));
    bl_json json = {.arena = run->arena};
    REQUIRE(bl_json_read(&json, quoted.bytes, quoted.size, 0));
    bl_expression condition = bl_condition_compile(&(bl_reader){&json, fuzz_limits}, &scope, json.root);
    bl_diagnostics_finish(&json);
    if (!json.error_count) {
        bl_condition_holds(&condition, (const double[]){1.5, 1});
        for (int i = 0; i < condition.count; i++)
            REQUIRE(condition.spans[i].start <= condition.spans[i].end &&
                    condition.spans[i].end <= strlen(condition.text));
    }
    bl_buffer_free(&quoted);
    return !json.error_count;
}

static bl_equipment *find_nobody(void *context, const char *character) {
    (void)context, (void)character;
    return NULL;
}

bool fuzz_script(const fuzz_run *run) {
    bl_script *script = bl_script_create(&(bl_script_options){find_nobody});
    bl_script_result checked = bl_script_check(text_in(run)), result = bl_script_run(script, text_in(run));
    REQUIRE(checked.is_done || (!result.is_done && result.statements == 0));
    REQUIRE(result.is_done || (result.line > 0 && result.error.message[0]));
    bl_script_destroy(script);
    return checked.is_done;
}

/** Only the text is read: nothing is looked up or called. */
bool fuzz_address(const fuzz_run *run) {
    const char *text = text_in(run), *decoded = bl_percent_decode(run->arena, run->parts[0].bytes, run->parts[0].size);
    if (!bl_path_fault(decoded)) {
        REQUIRE(decoded[0] != '/' && !strstr(bl_arena_print(run->arena, "/%s/", decoded), "/../"));
        bl_buffer encoded = {0};
        bl_percent_encode(&encoded, decoded);
        REQUIRE(strcmp(bl_percent_decode(run->arena, encoded.bytes, encoded.size), decoded) == 0);
        bl_buffer_free(&encoded);
    }
    bl_address address;
    return !bl_address_read(run->arena, text, NULL, &address);
}
