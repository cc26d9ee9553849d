/* Captures from playtests. A game's token may send them, so they can only add recordings, in one folder, up to a cap.
 */
#include "routes/content/writes.h"
#include "routes/games/games.h"
#include "hosts/hasher.h"

#include <string.h>

#define FOLDER "captures/"
#define PLAIN "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-"

enum { LONGEST_PART = 64, LONGEST_NOTE = 400 };

typedef struct recording_form {
    const bl_json_value *source;
    const char *instance;
    const bl_json_value *recording;
} recording_form;

typedef struct capture_form {
    const bl_json_value *source;
    const char *version, *id, *note;
    const recording_form *recordings;
    int recording_count;
} capture_form;

static const bl_field recording_fields[] = {
    {"instance", BL_TEXT, BL_AT(recording_form, instance), .rules = BL_REQUIRED},
    {"recording", BL_OPEN, BL_AT(recording_form, recording), .rules = BL_REQUIRED},
};
static const bl_shape recording_shape = {"recording", BL_FIELDS(recording_form, recording_fields)};

static const bl_field capture_fields[] = {
    {"schemaVersion", BL_TEXT, BL_AT(capture_form, version), .rules = BL_REQUIRED},
    {"id", BL_TEXT, BL_AT(capture_form, id), .rules = BL_REQUIRED},
    {"note", BL_TEXT, BL_AT(capture_form, note), .fallback_text = ""},
    {"recordings", BL_LIST, BL_LIST_AT(capture_form, recordings, recording_count), .rules = BL_REQUIRED,
     .shape = &recording_shape},
};
static const bl_shape capture_shape = {"capture", BL_FIELDS(capture_form, capture_fields)};

static bool is_plain(const char *name) {
    return strlen(name) <= LONGEST_PART && !name[strspn(name, PLAIN)];
}

/** A name that is not plain and in lower case is made so, and gets part of its hash to keep it apart from others. */
static const char *path_of(bl_arena *arena, const char *id, const char *instance) {
    char name[LONGEST_PART + 1] = "";
    for (int i = 0; i < LONGEST_PART && instance[i]; i++)
        name[i] = (char)(!strchr(PLAIN, instance[i])                ? '_'
                         : instance[i] >= 'A' && instance[i] <= 'Z' ? instance[i] + ('a' - 'A')
                                                                    : instance[i]);
    if (strcmp(name, instance) == 0)
        return bl_arena_print(arena, FOLDER "%s/%s.recording", id, name);
    return bl_arena_print(arena, FOLDER "%s/%s-%.8s.recording", id, name, bl_digest_of(instance, strlen(instance)).hex);
}

typedef struct tally {
    size_t files, bytes;
} tally;

static bool count_file(void *context, const bl_stored_file *file) {
    tally *total = context;
    total->files++;
    total->bytes += file->content.size;
    return true;
}

static bool has_room(bl_request *request, bl_project_state head, tally total) {
    bl_db_list_files(bl_request_db(request), head, &(bl_file_filter){.prefix = FOLDER}, count_file, &total);
    const bl_caps *caps = &request->server->caps;
    return ((int64_t)total.files <= caps->captures && (int64_t)total.bytes <= caps->capture_mebibytes << 20) ||
           bl_reply_problem(request, 413, "limit",
                            "The folder " FOLDER " is full, at %lld files (max-captures) or %lld MiB "
                            "(max-captures-mib). Delete old captures.",
                            (long long)caps->captures, (long long)caps->capture_mebibytes);
}

void bl_post_capture(bl_request *request) {
    bl_reader reader;
    capture_form form;
    /* Either would let it store what is no recording, or change one that is there. */
    if (bl_request_query(request, "draft") || bl_request_query(request, "merge")) {
        bl_reply_problem(request, 400, "bad-query", "A capture is neither a draft nor merged.");
        return;
    }
    if (!bl_body_read(request, &reader, &capture_shape, &form))
        return;
    bl_check_schema_version(&reader, form.version, BL_ERROR);
    if (form.id && !is_plain(form.id))
        bl_fault(&reader, "bad-value", bl_field_place(form.source, "id"),
                 "An id has up to 64 letters, digits, \"-\" and \"_\".");
    bl_commit_request commit = {.changes = bl_reader_take(&reader, form.recording_count, sizeof(bl_change)),
                                .change_count = form.recording_count};
    if (!bl_body_is_valid(request, &reader) || !commit.changes)
        return;
    commit.message = bl_arena_print(&request->arena, "Capture %s%s%s", form.id, *form.note ? ": " : "",
                                    strlen(form.note) <= LONGEST_NOTE ? form.note : "see its note");
    bl_project_state head = {request->project.id, request->project.seq, true};
    for (int i = 0; i < form.recording_count; i++) {
        bl_change *change = &commit.changes[i];
        *change = (bl_change){
            path_of(&request->arena, form.id, form.recordings[i].instance),
            .content = bl_content_of(reader.json->text + form.recordings[i].recording->start,
                                     form.recordings[i].recording->end - form.recordings[i].recording->start),
            .if_revision = BL_NO_FILE};
        /* A game that missed the answer sends the same again. */
        bl_stored_file sent;
        if (bl_db_find_file(bl_request_db(request), head, change->path, &request->arena, &sent) &&
            strcmp(sent.content.digest.hex, change->content.digest.hex) == 0)
            change->if_revision = sent.revision;
    }
    if (has_room(request, head, (tally){(size_t)form.recording_count, reader.json->size}))
        bl_request_commit_and_reply(request, &commit);
}
