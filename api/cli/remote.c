#include "cli/remote.h"

#include "base/maths.h"
#include "base/number.h"
#include "base/path.h"
#include "base/url.h"
#include "data/files/conversions.h"
#include "hosts/platform.h"
#include "json/writer.h"

#include <errno.h>
#include <string.h>

enum { LARGEST_REPLY = 1 << 30, WRONG_CONTENT = 422 };

static bool is_cancelled(void *context) {
    (void)context;
    return bl_is_interrupted();
}

int bl_remote_run(const bl_arguments *arguments, int (*work)(const bl_arguments *arguments, bl_remote *remote)) {
    bl_remote remote = {.project = bl_argument(arguments, "project"), .branch = bl_argument(arguments, "branch")};
    remote.client = (bl_client){&remote.address, is_cancelled};
    const char *fault =
        bl_address_read(&remote.arena, bl_argument(arguments, "url"), bl_argument(arguments, "token"), &remote.address);
    if (!fault && remote.project && (strchr(remote.project, '/') || remote.project[0] == '.'))
        fault = "--project takes a project's id, such as \"demo\", and not a path.";
    bl_catch_interrupts();
    int status = fault ? bl_usage_error(arguments, "%s", fault) : work(arguments, &remote);
    bl_client_close(&remote.client);
    bl_arena_free(&remote.arena);
    return status;
}

int bl_remote_complain(const bl_remote *remote) {
    if (bl_is_interrupted())
        return bl_complain("Interrupted.");
    const char *advice = remote->status == 0 ? " Check --url or BACKLOT_URL."
                         : remote->status == 401 && remote->address.token[0]
                             ? " Check --token or BACKLOT_TOKEN, or run `backlot login`."
                             : "";
    return bl_complain("%s%s", remote->fault, advice);
}

bool bl_remote_refused_file(const bl_remote *remote) {
    return remote->status == 413 || remote->status == WRONG_CONTENT;
}

static bool fail(bl_remote *remote, int status, const char *fault) {
    remote->status = status;
    remote->fault = fault;
    return false;
}

static bool fail_to_understand(bl_remote *remote) {
    return fail(remote, 0, bl_arena_print(&remote->arena, "%s does not answer as Backlot does.", remote->address.url));
}

static const char *encoded(bl_arena *arena, const char *text) {
    bl_buffer out = {0};
    bl_percent_encode(&out, text);
    const char *kept = bl_arena_print(arena, "%s", bl_buffer_text(&out));
    arena->failed |= out.failed;
    bl_buffer_free(&out);
    return kept;
}

/** The target of one of the project's routes. */
BL_PRINTF(2, 3) static const char *route(bl_remote *remote, const char *format, ...) {
    va_list values;
    va_start(values, format);
    const char *rest = bl_arena_print_list(&remote->arena, format, values);
    va_end(values);
    if (remote->branch)
        rest = bl_arena_print(&remote->arena, "%s%cbranch=%s", rest, strchr(rest, '?') ? '&' : '?',
                              encoded(&remote->arena, remote->branch));
    if (!remote->project)
        return rest;
    return bl_arena_print(&remote->arena, "/projects/%s%s", encoded(&remote->arena, remote->project), rest);
}

/** Reads the reply, or the problem, into `json`, whose arena is set. */
static bool call(bl_remote *remote, bl_exchange *exchange, bl_json *json) {
    remote->code = "";
    if (remote->arena.failed)
        return fail(remote, 503, "There is not enough memory.");
    exchange->reply.limit = LARGEST_REPLY;
    bool is_done = bl_client_send(&remote->client, exchange);
    const char *text = bl_arena_copy(json->arena, bl_buffer_text(&exchange->reply), exchange->reply.size);
    bool is_json = text && bl_json_read(json, text, exchange->reply.size, 0);
    bl_buffer_free(&exchange->reply);
    remote->status = exchange->status;
    if (is_done)
        return is_json || exchange->on_data || exchange->status == 204 || fail_to_understand(remote);
    const char *code = bl_json_text(json->root, "code");
    remote->code = bl_arena_print(&remote->arena, "%s", code ? code : "");
    return fail(remote, exchange->status, bl_arena_print(&remote->arena, "%s", exchange->fault));
}

/** Frees `body`. */
static bool post(bl_remote *remote, const char *target, bl_buffer *body, bl_json *json) {
    remote->arena.failed |= body->failed;
    bl_exchange exchange = {"POST", target, "application/json", .body = body->bytes, .body_size = body->size};
    bool is_done = call(remote, &exchange, json);
    bl_buffer_free(body);
    return is_done;
}

bool bl_remote_ask(bl_remote *remote, const char *method, const char *rest, bl_buffer *body, bl_json *reply) {
    bl_exchange exchange = {.target = route(remote, "%s", rest)};
    if (body) {
        remote->arena.failed |= body->failed;
        exchange = (bl_exchange){method, exchange.target, "application/json", .body = bl_buffer_text(body),
                                 .body_size = body->size};
    }
    *reply = (bl_json){&remote->arena};
    bool is_done = call(remote, &exchange, reply);
    if (body)
        bl_buffer_free(body);
    return is_done;
}

bool bl_remote_download(bl_remote *remote, const char *rest, FILE *out) {
    bl_exchange exchange = {.target = route(remote, "%s", rest), .on_data = bl_client_write_to_stream, .context = out};
    return call(remote, &exchange, &(bl_json){&remote->arena}) ||
           (ferror(out) && fail(remote, WRONG_CONTENT, "The file can't be written. Is the disk full?"));
}

const char *bl_remote_cause(const bl_json *reply) {
    return bl_json_text(bl_json_first(bl_json_member(reply->root, "diagnostics")), "message");
}

const char *bl_remote_escape(bl_remote *remote, const char *text) {
    return encoded(&remote->arena, text);
}

const char *bl_remote_text(const bl_json_value *object, const char *key) {
    const char *text = bl_json_text(object, key);
    return text ? text : "";
}

static int64_t count_in(const bl_json_value *object, const char *key) {
    return (int64_t)bl_clamp(bl_json_number(object, key, 0), 0, BL_LARGEST_INTEGER);
}

bool bl_remote_find_project(bl_remote *remote) {
    return call(remote, &(bl_exchange){.target = route(remote, "%s", "")}, &(bl_json){&remote->arena});
}

/** The query parameter that makes a request fail on a history without that commit; "" for NULL. */
static const char *known_parameter(bl_remote *remote, const char *separator, const char *known) {
    return known ? bl_arena_print(&remote->arena, "%sknown=%s", separator, encoded(&remote->arena, known)) : "";
}

bool bl_remote_read_project(bl_remote *remote, const char *known, bl_remote_project *project) {
    bl_json json;
    bool is_done = bl_remote_ask(remote, "GET", known_parameter(remote, "?", known), NULL, &json);
    *project =
        (bl_remote_project){count_in(json.root, "oldest"), bl_text_equal(bl_json_text(json.root, "role"), "game")};
    return is_done;
}

/** Ends and frees `body`. */
static bool create(bl_remote *remote, const char *target, bl_buffer *body) {
    bl_json json = {&remote->arena};
    bl_write_object_end(body);
    if (post(remote, target, body, &json))
        return true;
    const char *cause = bl_remote_cause(&json);
    return fail(remote, remote->status, cause ? cause : remote->fault);
}

bool bl_remote_create_project(bl_remote *remote) {
    bl_buffer body = {0};
    bl_write_object(&body, NULL);
    bl_write_text(&body, "id", remote->project);
    return create(remote, "/projects", &body);
}

bool bl_remote_create_branch(bl_remote *remote, const char *name, const char *from) {
    bl_buffer body = {0};
    bl_write_object(&body, NULL);
    bl_write_text(&body, "name", name);
    bl_write_optional_text(&body, "from", from);
    bl_arena *arena = &remote->arena;
    return create(remote, bl_arena_print(arena, "/projects/%s/branches", encoded(arena, remote->project)), &body);
}

const char *bl_remote_path(const bl_remote *remote, const char *path) {
    return remote->spellings ? bl_spelling(&remote->spellings->in_project, path) : path;
}

static const char *folder_path(const bl_remote *remote, const char *path) {
    return remote->spellings ? bl_spelling(&remote->spellings->in_folder, path) : path;
}

void bl_remote_respell(bl_remote *remote, bl_manifest *manifest) {
    if (!remote->spellings || !remote->spellings->in_folder.count)
        return;
    manifest->by_path = (bl_table){&remote->arena};
    for (int i = 0; i < manifest->count; i++) {
        bl_listed_file *file = (bl_listed_file *)&manifest->files[i];
        file->path = folder_path(remote, file->path);
        bl_table_claim(&manifest->by_path, file->path, file);
    }
}

static bool read_manifest(bl_remote *remote, const char *query, bool hides_drafts, bl_manifest *manifest) {
    bl_json json = {&remote->arena};
    *manifest = (bl_manifest){.by_path.arena = &remote->arena};
    if (!call(remote, &(bl_exchange){.target = route(remote, "/manifest%s", query)}, &json))
        return false;
    const bl_json_value *items = bl_json_member(json.root, "items");
    if (!bl_json_is(items, BL_JSON_ARRAY))
        return fail_to_understand(remote);
    manifest->seq = count_in(json.root, "seq");
    manifest->commit = bl_json_text(json.root, "commit");
    manifest->epoch = bl_remote_text(json.root, "epoch");
    manifest->release = bl_json_text(json.root, "release");
    manifest->query = manifest->release
                          ? bl_arena_print(&remote->arena, "at=%s", encoded(&remote->arena, manifest->release))
                          : bl_arena_print(&remote->arena, "at=%lld%s", (long long)manifest->seq,
                                           hides_drafts ? "&channel=head" : "");
    manifest->files = bl_read_items(&(bl_reader){.json = &json}, items, &bl_listed_file_shape, &manifest->count);
    for (int i = 0; i < manifest->count && !json.error_count; i++) {
        const bl_listed_file *file = &manifest->files[i];
        if (!file->sha256 || !bl_is_digest(file->sha256) || file->revision < 0 || file->revision > BL_LARGEST_INTEGER)
            return fail_to_understand(remote);
        bl_table_claim(&manifest->by_path, file->path, file);
    }
    if (!json.error_count)
        bl_remote_respell(remote, manifest);
    return (!json.error_count && !remote->arena.failed) || fail_to_understand(remote);
}

bool bl_remote_read_manifest(bl_remote *remote, bool hides_drafts, bl_manifest *manifest) {
    return read_manifest(remote, hides_drafts ? "?channel=head" : "", hides_drafts, manifest);
}

bool bl_remote_read_release(bl_remote *remote, const char *name, bl_manifest *manifest) {
    const char *query = bl_arena_print(&remote->arena, "?at=%s", encoded(&remote->arena, name));
    return read_manifest(remote, query, false, manifest) && (manifest->release || fail_to_understand(remote));
}

bool bl_remote_stage(bl_remote *remote, const char *path, FILE *stream, const char *bytes, size_t size,
                     const bl_digest *digest) {
    const char *ending = bl_path_is_converted(path) ? strrchr(path, '.') : NULL;
    bl_exchange exchange = {
        "PUT",
        route(remote, "/blobs/%s%s%s", digest->hex, ending ? "?path=source" : "", ending ? ending : ""),
        "application/octet-stream",
        .body = bytes,
        .body_stream = stream,
        .body_size = size};
    return call(remote, &exchange, &(bl_json){&remote->arena});
}

static void read_diagnostics(bl_remote *remote, const bl_json_value *list, bl_remote_commit *commit) {
    bl_remote_diagnostic *all = bl_arena_take(&remote->arena, (size_t)bl_json_count(list), sizeof *all);
    commit->diagnostics = all;
    commit->diagnostic_count = 0;
    BL_JSON_EACH (item, all ? list : NULL) {
        bl_severity severity = BL_ERROR;
        while (severity > BL_INFO && strcmp(bl_severity_name(severity), bl_remote_text(item, "severity")) != 0)
            severity--;
        all[commit->diagnostic_count++] = (bl_remote_diagnostic){
            folder_path(remote, bl_remote_text(item, "path")),
            {severity, bl_remote_text(item, "code"), bl_remote_text(item, "message"), bl_remote_text(item, "pointer"),
             (int)count_in(item, "line"), (int)count_in(item, "column")}};
    }
}

/** Frees `body`. */
static bool post_commit(bl_remote *remote, const char *name, bl_buffer *body, bl_remote_commit *commit) {
    bl_json json = {&remote->arena};
    const char *target = route(remote, "/%s%s%s", name, commit->is_forced ? "?force=true" : "",
                               known_parameter(remote, commit->is_forced ? "&" : "?", commit->known));
    bool is_done = post(remote, target, body, &json);
    const bl_json_value *user = bl_json_first(bl_json_member(json.root, "usedBy"));
    commit->seq = count_in(json.root, "seq");
    commit->id = bl_json_text(json.root, "commit");
    commit->used_by = bl_json_is(user, BL_JSON_STRING) ? user->text : "";
    read_diagnostics(remote, bl_json_member(json.root, "diagnostics"), commit);
    return is_done;
}

bool bl_remote_send_commit(bl_remote *remote, bl_remote_commit *commit) {
    bl_buffer body = {0};
    bl_write_object(&body, NULL);
    bl_write_text(&body, "message", commit->message);
    bl_write_array(&body, "changes");
    for (int i = 0; i < commit->change_count; i++) {
        const bl_remote_change *change = &commit->changes[i];
        bl_write_object(&body, NULL);
        bl_write_text(&body, "op", change->digest.hex[0] ? "put" : "delete");
        bl_write_text(&body, "path", bl_remote_path(remote, change->path));
        if (change->digest.hex[0])
            bl_write_text(&body, change->text ? "text" : "sha256", change->text ? change->text : change->digest.hex);
        bl_write_integer(&body, "ifRevision", change->if_revision);
        if (change->digest.hex[0] && change->allows_secret)
            bl_write_flag(&body, "allowSecret", true);
        if (change->digest.hex[0] && change->allows_unreadable)
            bl_write_flag(&body, "allowUnreadable", true);
        bl_write_object_end(&body);
    }
    bl_write_array_end(&body);
    bl_write_object_end(&body);
    return post_commit(remote, "commits", &body, commit);
}

bool bl_remote_send_rename(bl_remote *remote, const char *from, const char *to, bl_remote_commit *commit) {
    bl_buffer body = {0};
    bl_write_object(&body, NULL);
    bl_write_text(&body, "path", bl_remote_path(remote, from));
    bl_write_text(&body, "to", bl_remote_path(remote, to));
    bl_write_optional_text(&body, "message", commit->message);
    bl_write_object_end(&body);
    return post_commit(remote, "renames", &body, commit);
}

typedef struct download {
    FILE *out;
    bl_buffer *bytes;
    bl_hasher hasher;
    int error;
} download;

static bool take_data(void *context, const void *bytes, size_t size) {
    download *d = context;
    bl_hasher_add(&d->hasher, bytes, size);
    if (!d->out)
        bl_buffer_append(d->bytes, bytes, size);
    if (d->out ? fwrite(bytes, 1, size, d->out) != size : d->bytes->failed)
        d->error = d->out ? errno : EFBIG;
    return !d->error;
}

bool bl_remote_fetch(bl_remote *remote, const bl_manifest *manifest, const bl_listed_file *file, FILE *out,
                     bl_buffer *bytes) {
    download d = {out, bytes};
    const char *target =
        route(remote, "/files/%s?%s", encoded(&remote->arena, bl_remote_path(remote, file->path)), manifest->query);
    bool is_done =
        call(remote, &(bl_exchange){.target = target, .on_data = take_data, .context = &d}, &(bl_json){&remote->arena});
    bl_digest digest = bl_hasher_finish(&d.hasher);
    if (d.error)
        return fail(remote, WRONG_CONTENT,
                    bl_arena_print(&remote->arena, "It can't be written: %s.", strerror(d.error)));
    return is_done && (strcmp(digest.hex, file->sha256) == 0 ||
                       fail(remote, WRONG_CONTENT, "What came does not have the SHA-256 that the manifest lists."));
}

bool bl_remote_read_history(bl_remote *remote, const char *path, bl_path_history *history) {
    bl_arena *arena = &remote->arena, page = {0};
    bl_json json = {&page};
    const char *target = route(remote, "/commits?path=%s%s%s", encoded(arena, bl_remote_path(remote, path)),
                               history->cursor ? "&cursor=" : "", history->cursor ? history->cursor : "");
    bool is_done = call(remote, &(bl_exchange){.target = target}, &json);
    BL_JSON_EACH (commit, bl_json_member(json.root, "items")) {
        bl_path_revision *items = bl_arena_grow(arena, history->items, history->count, sizeof *items);
        if (!items)
            break;
        bl_path_revision *item = &items[history->count++];
        history->items = items;
        item->seq = count_in(commit, "seq");
        snprintf(item->digest.hex, sizeof item->digest.hex, "%s",
                 bl_remote_text(bl_json_first(bl_json_member(commit, "changes")), "sha256"));
    }
    const char *next = bl_json_text(json.root, "next");
    history->cursor = next ? encoded(arena, next) : NULL;
    history->is_complete = !next;
    bl_arena_free(&page);
    return is_done;
}

static void add_path(bl_table *paths, const bl_json_value *item) {
    const char *path = bl_remote_text(item, "path");
    if (!bl_table_get(paths, path))
        bl_table_put(paths, bl_arena_print(paths->arena, "%s", path), paths);
}

static bool add_deleted(bl_remote *remote, const bl_json_value *commit, bl_table *paths) {
    const bl_json_value *changes = bl_json_member(commit, "changes");
    BL_JSON_EACH (change, changes)
        if (bl_text_equal(bl_json_text(change, "op"), "delete"))
            add_path(paths, change);
    if (count_in(commit, "changeCount") <= bl_json_count(changes))
        return true;
    /* A large commit is listed only in part, so it may have deleted any file that was there before it. */
    bl_arena arena = {0};
    bl_json before = {&arena};
    const char *target = route(remote, "/manifest?at=%lld", (long long)count_in(commit, "seq") - 1);
    bool is_done = call(remote, &(bl_exchange){.target = target}, &before);
    BL_JSON_EACH (file, bl_json_member(before.root, "items"))
        add_path(paths, file);
    bl_arena_free(&arena);
    return is_done;
}

bool bl_remote_list_deleted(bl_remote *remote, bl_table *paths) {
    const char *first = route(remote, "/commits?limit=%d", BL_COMMITS_PER_PAGE);
    bool is_done = true;
    for (const char *target = first; is_done && target;) {
        bl_arena page = {0};
        bl_json json = {&page};
        is_done = call(remote, &(bl_exchange){.target = target}, &json);
        BL_JSON_EACH (commit, bl_json_member(json.root, "items"))
            is_done = is_done && add_deleted(remote, commit, paths);
        const char *next = bl_json_text(json.root, "next");
        target = next ? bl_arena_print(&remote->arena, "%s&cursor=%s", first, encoded(&page, next)) : NULL;
        bl_arena_free(&page);
    }
    return is_done;
}

bool bl_remote_test(bl_remote *remote, const char *at, const char *prefix, bl_json *report) {
    const char *target = route(remote, "/tests?at=%s&prefix=%s", encoded(&remote->arena, at ? at : "head"),
                               encoded(&remote->arena, prefix ? prefix : ""));
    return call(remote, &(bl_exchange){.target = target}, report) &&
           (bl_json_is(bl_json_member(report->root, "results"), BL_JSON_ARRAY) || fail_to_understand(remote));
}

bool bl_remote_accept(bl_remote *remote, const char *path) {
    const char *target =
        route(remote, "/recordings/%s/accepted?path=%s", encoded(&remote->arena, bl_path_stem(&remote->arena, path)),
              encoded(&remote->arena, path));
    bl_exchange exchange = {"PUT", target, "application/json", .body = "{}", .body_size = 2};
    return call(remote, &exchange, &(bl_json){&remote->arena});
}
