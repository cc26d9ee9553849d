#include "cli/sync/state.h"

#include "base/maths.h"
#include "base/number.h"
#include "base/path.h"
#include "data/documents/fields.h"
#include "hosts/files/files.h"
#include "json/writer.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

/* Only a folder on another branch has version 3, so that a Backlot without branches refuses just that one. */
enum { VERSION_ON_MAIN = 2, VERSION = 3, SHORT_DIGEST = 16, MOST_EARLIER = 8, MOST_PULLS = 6 };
/* In `pulls`, the character after a digest takes the place of its terminating zero. */
enum { DIGEST_ROOM = sizeof(bl_digest), PULL_ROOM = 2 * DIGEST_ROOM };

static const char STATE_FILE[] = "state.json", RECENT_FILE[] = "recent.json";

static const char *const line_endings[] = {"same", "lf", "crlf", NULL};
static const bl_field base_fields[] = {
    {"path", BL_TEXT, BL_AT(bl_base, path), .fallback_text = ""},
    {"sha256", BL_TEXT, BL_AT(bl_base, sha256), .fallback_text = ""},
    {"revision", BL_NUMBER, BL_AT(bl_base, revision), .rules = BL_NOT_NEGATIVE},
    {"mark", BL_TEXT, BL_AT(bl_base, mark), .fallback_text = ""},
    {"earlier", BL_TEXT, BL_AT(bl_base, earlier), .fallback_text = ""},
    {"localOnly", BL_FLAG, BL_AT(bl_base, is_local_only)},
    {"deletionHeld", BL_FLAG, BL_AT(bl_base, is_deletion_held)},
    {"endings", BL_CHOICE, BL_AT(bl_base, endings), .choices = line_endings},
    {"foreignRevision", BL_NUMBER, BL_AT(bl_base, foreign_revision), .rules = BL_NOT_NEGATIVE},
    {"addedByPull", BL_FLAG, BL_AT(bl_base, was_added_by_pull)},
    {"undone", BL_FLAG, BL_AT(bl_base, was_undone)},
    {"pulls", BL_TEXT, BL_AT(bl_base, pulls), .fallback_text = ""},
    {"accepted", BL_TEXT, BL_AT(bl_base, accepted), .fallback_text = ""},
};
static const bl_shape base_shape = {"file", BL_FIELDS(bl_base, base_fields), .open = true};

static const char *own_path(const bl_folder_state *state, const char *name) {
    return bl_arena_print(state->arena, BL_SYNC_FOLDER "/projects/%s/%s", state->project, name);
}

static const char *full_path(const bl_folder_state *state, const char *path) {
    return bl_arena_print(state->arena, "%s/%s", state->folder, path);
}

const char *bl_state_copy_path(const bl_folder_state *state, const char *sha256) {
    return own_path(state, bl_arena_print(state->arena, "bases/%s", sha256));
}

static void note_copy(void *context, const char *name) {
    bl_folder_state *state = context;
    const char *kept = bl_arena_print(state->arena, "%s", name);
    bl_table_claim(&state->copies, kept, kept);
}

static bool is_well_formed(const bl_base *base) {
    if (strlen(base->pulls) % PULL_ROOM != 0 || bl_base_pull_count(base) > MOST_PULLS)
        return false;
    for (int i = 0; i < bl_base_pull_count(base); i++) {
        bl_pull_step step = bl_base_pull_at(base, i);
        if (!bl_is_digest(step.before.hex) || !bl_is_digest(step.after.hex))
            return false;
    }
    return (!*base->sha256 || bl_is_digest(base->sha256)) && !bl_path_fault(base->path) &&
           base->revision <= BL_LARGEST_INTEGER && base->foreign_revision <= BL_LARGEST_INTEGER;
}

static bl_deletion_run read_deletions(const bl_json_value *run) {
    return (bl_deletion_run){(int)bl_clamp(bl_json_number(run, "count", 0), 0, INT32_MAX / 4),
                             bl_json_number(run, "time", 0)};
}

static bool parse(bl_folder_state *state, bl_json *json, double version) {
    const bl_json_value *files = bl_json_member(json->root, "files");
    double seq = bl_json_number(json->root, "seq", -1);
    int count;
    if (json->error_count || !bl_json_is(files, BL_JSON_ARRAY) || seq < 0 || seq > BL_LARGEST_INTEGER)
        return false;
    bl_base *bases = bl_read_items(&(bl_reader){.json = json}, files, &base_shape, &count);
    for (int i = 0; i < count; i++) {
        if (json->error_count || !is_well_formed(&bases[i]))
            return false;
        /* Version 1 does not say who made a base, so each is taken for somebody else's. */
        if (version == 1)
            bases[i].foreign_revision = bases[i].revision;
    }
    state->commit = bl_json_text(json->root, "commit");
    state->branch = bl_json_text(json->root, "branch");
    state->git_move = bl_json_text(json->root, "gitMove");
    state->deletions = read_deletions(bl_json_member(json->root, "deletions"));
    state->epoch = bl_json_text(json->root, "epoch");
    state->seq = (int64_t)seq;
    state->bases = bases;
    state->count = state->epoch ? count : 0;
    return state->epoch != NULL;
}

/** Gives "" for a file that is not there, and NULL with the cause in errno for one that can't be read. */
static const char *read_text(const bl_folder_state *state, const char *name, bool *is_there) {
    bl_buffer bytes = {0};
    *is_there = bl_stream_read(bl_file_open_beneath(state->folder, own_path(state, name)), &bytes);
    int cause = errno;
    const char *text = bl_buffer_keep(&bytes, state->arena);
    errno = cause;
    return *is_there || cause == ENOENT ? text : NULL;
}

static const char *fault_of_reading(const bl_folder_state *state, const char *name) {
    const char *cause = strerror(errno);
    return bl_arena_print(state->arena, "Can't read %s/%s: %s.", state->folder, own_path(state, name), cause);
}

static bl_digest digest_of_text(const char *text) {
    return bl_digest_of(text, strlen(text));
}

/** A recent.json that is damaged, or was written over another state.json, counts as a pass that was killed. */
static void add_recent(bl_folder_state *state, const char *text) {
    bl_json json = {state->arena};
    bl_folder_state recent = *state;
    bl_json_read(&json, text, strlen(text), 0);
    double version = bl_json_number(json.root, "version", 0);
    if (version < VERSION_ON_MAIN || version > VERSION ||
        !bl_text_equal(bl_json_text(json.root, "over"), digest_of_text(state->text).hex) ||
        !parse(&recent, &json, version))
        return;
    bl_table replaced = {state->arena};
    bl_base *bases = bl_arena_take(state->arena, (size_t)state->count + (size_t)recent.count, sizeof *bases);
    int count = 0;
    for (const bl_base *base = recent.bases; bases && base < recent.bases + recent.count; base++)
        if (!bl_table_claim(&replaced, base->path, base) && bl_base_is_worth_keeping(base))
            bases[count++] = *base;
    for (const bl_base *base = state->bases; bases && base < state->bases + state->count; base++)
        if (!bl_table_get(&replaced, base->path))
            bases[count++] = *base;
    *state = recent;
    state->bases = bases;
    state->count = count;
}

const char *bl_state_read(bl_folder_state *state) {
    bl_arena *arena = state->arena;
    *state = (bl_folder_state){arena, state->folder, state->project, .copies = {arena}};
    bool has_recent, is_there;
    /* In this order, a reader without the lock gets a state that there was, also while a pass replaces both. */
    const char *recent = read_text(state, RECENT_FILE, &has_recent);
    if (!recent)
        return fault_of_reading(state, RECENT_FILE);
    state->text = read_text(state, STATE_FILE, &is_there);
    if (!is_there)
        return state->text ? NULL : fault_of_reading(state, STATE_FILE);
    bl_json json = {arena};
    bl_json_read(&json, state->text, strlen(state->text), 0);
    double version = bl_json_number(json.root, "version", 0);
    if (version > VERSION)
        return bl_arena_print(arena, "%s/%s is from a later Backlot. Upgrade this one.", state->folder,
                              own_path(state, STATE_FILE));
    state->is_damaged = version < 1 || !parse(state, &json, version);
    if (has_recent && !state->is_damaged)
        add_recent(state, recent);
    bl_folder_list(full_path(state, own_path(state, "bases")), note_copy, state);
    return NULL;
}

static void write_unless_empty(bl_buffer *out, const char *key, const char *text) {
    bl_write_optional_text(out, key, *text ? text : NULL);
}

static void write_if_set(bl_buffer *out, const char *key, bool flag) {
    if (flag)
        bl_write_flag(out, key, true);
}

static void write_base(bl_buffer *out, const bl_base *base) {
    bl_write_object(out, NULL);
    bl_write_text(out, "path", base->path);
    bl_write_text(out, "sha256", base->sha256);
    bl_write_number(out, "revision", base->revision);
    write_unless_empty(out, "mark", base->mark);
    write_unless_empty(out, "earlier", base->earlier);
    write_if_set(out, "localOnly", base->is_local_only);
    write_if_set(out, "deletionHeld", base->is_deletion_held);
    bl_write_optional_text(out, "endings", base->endings ? line_endings[base->endings] : NULL);
    if (base->foreign_revision > 0)
        bl_write_number(out, "foreignRevision", base->foreign_revision);
    write_if_set(out, "addedByPull", base->was_added_by_pull);
    write_if_set(out, "undone", base->was_undone);
    write_unless_empty(out, "pulls", base->pulls);
    write_unless_empty(out, "accepted", base->accepted);
    bl_write_object_end(out);
}

static void write_deletions(bl_buffer *out, const bl_deletion_run *run) {
    bl_write_object(out, "deletions");
    bl_write_integer(out, "count", run->count);
    bl_write_exact(out, "time", run->time);
    bl_write_object_end(out);
}

static void drop_unused_copies(bl_folder_state *state) {
    for (const bl_base *base = state->bases; base < state->bases + state->count; base++) {
        bl_table_remove(&state->copies, base->sha256);
        for (int i = 0; i < bl_base_pull_count(base); i++) {
            bl_pull_step step = bl_base_pull_at(base, i);
            bl_table_remove(&state->copies, step.before.hex);
            bl_table_remove(&state->copies, step.after.hex);
        }
    }
    size_t cursor = 0;
    for (const char *name; (name = bl_table_next(&state->copies, &cursor)) != NULL;)
        bl_file_remove_beneath(state->folder, bl_state_copy_path(state, name));
}

/** `over` is NULL for state.json. */
static const char *state_text(const bl_folder_state *state, const char *over) {
    bl_buffer out = {0};
    bl_write_object(&out, NULL);
    bl_write_integer(&out, "version", state->branch ? VERSION : VERSION_ON_MAIN);
    bl_write_optional_text(&out, "over", over);
    bl_write_optional_text(&out, "branch", state->branch);
    bl_write_text(&out, "epoch", state->epoch);
    bl_write_integer(&out, "seq", state->seq);
    bl_write_optional_text(&out, "commit", state->commit);
    bl_write_optional_text(&out, "gitMove", state->git_move);
    if (state->deletions.count)
        write_deletions(&out, &state->deletions);
    bl_write_array(&out, "files");
    for (int i = 0; i < state->count; i++)
        write_base(&out, &state->bases[i]);
    bl_write_array_end(&out);
    bl_write_object_end(&out);
    bl_buffer_add_byte(&out, '\n');
    return bl_buffer_keep(&out, state->arena);
}

static bool write_text(const bl_folder_state *state, const char *name, const char *text, bool is_flushed) {
    const char *path = own_path(state, name);
    errno = ENOMEM;
    return !state->arena->failed && bl_file_write_beneath(state->folder, path, text, strlen(text), is_flushed);
}

static uint64_t whole_mark(const bl_folder_state *state) {
    return bl_entry_at(full_path(state, own_path(state, STATE_FILE)), false).mark;
}

bool bl_state_write(bl_folder_state *state) {
    const char *text = state_text(state, NULL);
    if (((state->arena->failed || !bl_text_equal(text, state->text)) && !write_text(state, STATE_FILE, text, true)) ||
        (!bl_file_remove_beneath(state->folder, own_path(state, RECENT_FILE)) && errno != ENOENT))
        return false;
    drop_unused_copies(state);
    state->text = text;
    state->copied_size = 0;
    return true;
}

bool bl_state_write_recent(bl_folder_state *state) {
    bl_stored_state *stored = &state->stored;
    if (!state->is_partial)
        *stored = (bl_stored_state){digest_of_text(state->text), .mark = whole_mark(state)};
    const char *text = state_text(state, stored->whole.hex);
    bl_digest before = stored->recent;
    stored->recent = digest_of_text(text);
    /* After a whole pass it adds nothing to state.json, and is only there for the next command to remove. */
    return (*before.hex && strcmp(before.hex, stored->recent.hex) == 0) ||
           write_text(state, RECENT_FILE, text, state->is_partial);
}

bool bl_state_is_current(const bl_folder_state *state) {
    bool is_there;
    const char *recent = read_text(state, RECENT_FILE, &is_there);
    return is_there && strcmp(digest_of_text(recent).hex, state->stored.recent.hex) == 0 &&
           whole_mark(state) == state->stored.mark;
}

bool bl_state_has_copy(const bl_folder_state *state, const char *sha256) {
    return bl_table_get(&state->copies, sha256) ||
           (state->is_partial &&
            bl_entry_at(full_path(state, bl_state_copy_path(state, sha256)), false).type == BL_ENTRY_FILE);
}

void bl_state_keep_copy(bl_folder_state *state, const char *sha256, const char *bytes, size_t size) {
    if (bl_state_has_copy(state, sha256) ||
        !bl_file_write_beneath(state->folder, bl_state_copy_path(state, sha256), bytes, size, false))
        return;
    note_copy(state, sha256);
    state->copied_size += size;
}

bl_base bl_base_none(const char *path) {
    return (bl_base){.path = path, .sha256 = "", .mark = "", .earlier = "", .pulls = "", .accepted = ""};
}

bool bl_base_is_worth_keeping(const bl_base *base) {
    return *base->sha256 || base->revision > 0 || base->was_undone;
}

bool bl_base_update(bl_arena *arena, bl_base *base, const bl_base *other) {
    bool differs = false;
    for (const bl_field *field = base_fields; field < base_fields + BL_COUNT(base_fields); field++) {
        void *to = (char *)base + field->offset;
        const void *from = (const char *)other + field->offset;
        size_t size = field->type == BL_NUMBER ? sizeof(double)
                      : field->type == BL_FLAG ? sizeof(bool)
                                               : sizeof(bl_line_endings);
        if (field->type == BL_TEXT ? strcmp(*(const char **)to, *(const char *const *)from) == 0
                                   : memcmp(to, from, size) == 0)
            continue;
        differs = true;
        if (field->type == BL_TEXT)
            *(const char **)to = bl_arena_copy_text(arena, *(const char *const *)from);
        else
            memcpy(to, from, size);
    }
    return differs;
}

/** The length of the first `count` words of `list`, with the space after each. */
static int size_of_words(const char *list, int count) {
    int size = 0;
    for (; list[size] && count > 0; size++)
        count -= list[size] == ' ';
    return size;
}

void bl_base_advance(bl_arena *arena, bl_base *base, const char *sha256, double revision) {
    if (strcmp(base->sha256, sha256) != 0) {
        if (*base->sha256)
            base->earlier =
                bl_arena_print(arena, "%.*s@%lld %.*s", SHORT_DIGEST, base->sha256, (long long)base->revision,
                               size_of_words(base->earlier, MOST_EARLIER - 1), base->earlier);
        base->sha256 = bl_arena_print(arena, "%s", sha256);
        base->mark = base->accepted = "";
        base->was_undone = false;
    }
    base->revision = revision;
    base->is_local_only = false;
    if (!*sha256) {
        base->pulls = "";
        base->was_added_by_pull = false;
    }
}

/** A full list joins its two oldest steps if one follows the other, as an editor may have been open since before both.
 */
static void add_pull(bl_arena *arena, bl_base *base, const char *sha256) {
    const char *kept = base->pulls;
    if (bl_base_pull_count(base) == MOST_PULLS) {
        bl_pull_step first = bl_base_pull_at(base, 0), second = bl_base_pull_at(base, 1);
        kept = strcmp(first.after.hex, second.before.hex) == 0
                   ? bl_arena_print(arena, "%s>%s", first.before.hex, kept + PULL_ROOM + DIGEST_ROOM)
                   : kept + PULL_ROOM;
    }
    base->pulls = bl_arena_print(arena, "%s%s>%s ", kept, base->sha256, sha256);
}

void bl_base_take_foreign(bl_arena *arena, bl_base *base, const char *sha256, double revision) {
    if (strcmp(base->sha256, sha256) != 0) {
        base->foreign_revision = revision;
        if (*sha256 && *base->sha256)
            add_pull(arena, base, sha256);
    }
    bl_base_advance(arena, base, sha256, revision);
}

double bl_base_find_earlier(const bl_base *base, const char *sha256) {
    char start[SHORT_DIGEST + 1];
    snprintf(start, sizeof start, "%.*s", SHORT_DIGEST, sha256);
    const char *entry = *start ? strstr(base->earlier, start) : NULL;
    return !entry ? -1 : entry[SHORT_DIGEST] == '@' ? (double)strtoll(entry + SHORT_DIGEST + 1, NULL, 10) : 0;
}

int bl_base_pull_count(const bl_base *base) {
    return (int)(strlen(base->pulls) / PULL_ROOM);
}

bl_pull_step bl_base_pull_at(const bl_base *base, int index) {
    bl_pull_step step = {{""}, {""}};
    const char *text = base->pulls + (size_t)index * PULL_ROOM;
    memcpy(step.before.hex, text, DIGEST_ROOM - 1);
    memcpy(step.after.hex, text + DIGEST_ROOM, DIGEST_ROOM - 1);
    return step;
}
