#include "cli/sync/state.h"

#include "base/number.h"
#include "base/path.h"
#include "data/documents/fields.h"
#include "hosts/files/files.h"
#include "hosts/hasher.h"
#include "json/writer.h"

#include <errno.h>
#include <string.h>

enum { VERSION = 1, SHORT_DIGEST = 16, MOST_EARLIER = 8 };

static const bl_field base_fields[] = {
    {"path", BL_TEXT, BL_AT(bl_base, path), .fallback_text = ""},
    {"sha256", BL_TEXT, BL_AT(bl_base, sha256), .fallback_text = ""},
    {"revision", BL_NUMBER, BL_AT(bl_base, revision), .rules = BL_NOT_NEGATIVE},
    {"mark", BL_TEXT, BL_AT(bl_base, mark), .fallback_text = ""},
    {"earlier", BL_TEXT, BL_AT(bl_base, earlier), .fallback_text = ""},
};
static const bl_shape base_shape = {"file", BL_FIELDS(bl_base, base_fields), .open = true};

static const char *own_path(const bl_folder_state *state, const char *name) {
    return bl_arena_print(state->arena, BL_SYNC_FOLDER "/projects/%s/%s", state->project, name);
}

const char *bl_state_copy_path(const bl_folder_state *state, const char *sha256) {
    return own_path(state, bl_arena_print(state->arena, "bases/%s", sha256));
}

static void note_copy(void *context, const char *name) {
    bl_folder_state *state = context;
    const char *kept = bl_arena_print(state->arena, "%s", name);
    bl_table_claim(&state->copies, kept, kept);
}

static bool understand(bl_folder_state *state, bl_json *json) {
    const bl_json_value *files = bl_json_member(json->root, "files");
    double seq = bl_json_number(json->root, "seq", -1);
    int count;
    if (json->error_count || !bl_json_is(files, BL_JSON_ARRAY) || seq < 0 || seq > BL_LARGEST_INTEGER)
        return false;
    bl_base *bases = bl_read_items(&(bl_reader){.json = json}, files, &base_shape, &count);
    for (int i = 0; i < count; i++)
        if (json->error_count || !bl_is_digest(bases[i].sha256) || bl_path_fault(bases[i].path))
            return false;
    state->epoch = bl_json_text(json->root, "epoch");
    state->seq = (int64_t)seq;
    state->bases = bases;
    state->count = state->epoch ? count : 0;
    return state->epoch != NULL;
}

const char *bl_state_read(bl_folder_state *state) {
    bl_arena *arena = state->arena;
    *state = (bl_folder_state){arena, state->folder, state->project, .copies = {arena}};
    const char *path = own_path(state, "state.json");
    bl_buffer bytes = {0};
    bool is_read = bl_stream_read(bl_file_open_beneath(state->folder, path), &bytes);
    int cause = errno;
    bl_json json = {arena};
    state->text = bl_arena_print(arena, "%s", bl_buffer_text(&bytes));
    bl_buffer_free(&bytes);
    if (!is_read)
        return cause == ENOENT ? NULL
                               : bl_arena_print(arena, "Can't read %s/%s: %s.", state->folder, path, strerror(cause));
    bl_json_read(&json, state->text, strlen(state->text), 0);
    double version = bl_json_number(json.root, "version", 0);
    if (version > VERSION)
        return bl_arena_print(arena, "%s/%s is from a later Backlot. Upgrade this one.", state->folder, path);
    state->is_damaged = version != VERSION || !understand(state, &json);
    bl_folder_list(bl_arena_print(arena, "%s/%s", state->folder, own_path(state, "bases")), note_copy, state);
    return NULL;
}

static void write_base(bl_buffer *out, const bl_base *base) {
    bl_write_object(out, NULL);
    bl_write_text(out, "path", base->path);
    bl_write_text(out, "sha256", base->sha256);
    bl_write_number(out, "revision", base->revision);
    bl_write_optional_text(out, "mark", *base->mark ? base->mark : NULL);
    bl_write_optional_text(out, "earlier", *base->earlier ? base->earlier : NULL);
    bl_write_object_end(out);
}

static void drop_unused_copies(bl_folder_state *state) {
    for (int i = 0; i < state->count; i++)
        bl_table_remove(&state->copies, state->bases[i].sha256);
    size_t cursor = 0;
    for (const char *name; (name = bl_table_next(&state->copies, &cursor)) != NULL;)
        bl_file_remove_beneath(state->folder, bl_state_copy_path(state, name));
}

bool bl_state_write(bl_folder_state *state) {
    bl_buffer out = {0};
    bl_write_object(&out, NULL);
    bl_write_integer(&out, "version", VERSION);
    bl_write_text(&out, "epoch", state->epoch);
    bl_write_integer(&out, "seq", state->seq);
    bl_write_array(&out, "files");
    for (int i = 0; i < state->count; i++)
        write_base(&out, &state->bases[i]);
    bl_write_array_end(&out);
    bl_write_object_end(&out);
    bl_buffer_add_byte(&out, '\n');
    const char *path = own_path(state, "state.json");
    errno = ENOMEM;
    bool is_stored = !out.failed && !state->arena->failed &&
                     (bl_text_equal(bl_buffer_text(&out), state->text) ||
                      bl_file_write_beneath(state->folder, path, out.bytes, out.size, true));
    int cause = errno;
    bl_buffer_free(&out);
    if (is_stored)
        drop_unused_copies(state);
    errno = cause;
    return is_stored;
}

void bl_state_keep_copy(bl_folder_state *state, const char *sha256, const char *bytes, size_t size) {
    if (!bl_table_get(&state->copies, sha256) &&
        bl_file_write_beneath(state->folder, bl_state_copy_path(state, sha256), bytes, size, false))
        note_copy(state, sha256);
}

void bl_base_advance(bl_arena *arena, bl_base *base, const char *sha256, double revision) {
    base->revision = revision;
    if (strcmp(base->sha256, sha256) == 0)
        return;
    if (*base->sha256)
        base->earlier = bl_arena_print(arena, "%.*s %.*s", SHORT_DIGEST, base->sha256,
                                       (MOST_EARLIER - 1) * (SHORT_DIGEST + 1), base->earlier);
    base->sha256 = bl_arena_print(arena, "%s", sha256);
    base->mark = "";
}

bool bl_base_once_had(const bl_base *base, const char *sha256) {
    char start[SHORT_DIGEST + 1];
    snprintf(start, sizeof start, "%.*s", SHORT_DIGEST, sha256);
    return *start && strstr(base->earlier, start);
}
