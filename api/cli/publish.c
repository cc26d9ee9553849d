/* `backlot publish`: a channel's release as static files. */
#include "base/number.h"
#include "cli/commands.h"
#include "cli/local.h"
#include "cli/print.h"
#include "cli/remote.h"
#include "hosts/files/files.h"
#include "wire/pointer.h"
#include "json/writer.h"

#include <errno.h>
#include <string.h>

typedef struct publishing {
    bl_remote *remote;
    const char *folder, *pointer_path;
    bl_manifest manifest;
    int written_count;
} publishing;

static bool cannot_write(const publishing *p, const char *path) {
    bl_complain("Can't write %s/%s: %s.", p->folder, path, strerror(errno));
    return false;
}

/** Takes no release's own name, since only a promotion runs the checks. */
static bool read_channel(publishing *p, const char *channel) {
    bl_remote *remote = p->remote;
    bl_json release;
    if (!bl_remote_ask(remote, "GET", bl_arena_print(&remote->arena, "/releases/%s", bl_remote_escape(remote, channel)),
                       NULL, &release))
        return !bl_remote_complain(remote);
    BL_JSON_EACH (each, bl_json_member(release.root, "channels"))
        if (bl_json_is(each, BL_JSON_STRING) && bl_text_equal_ignoring_case(each->text, channel))
            return bl_remote_read_release(remote, bl_remote_text(release.root, "name"), &p->manifest) ||
                   !bl_remote_complain(remote);
    return !bl_complain("\"%s\" is a release, not a channel. Promote it to one, and publish that.", channel);
}

/** Reads the pointer that is there, if any. Returns false when replacing it would cut off the games that follow it. */
static bool read_old_pointer(const publishing *p, bl_buffer *text, bl_pointer *old) {
    bl_stream_read(bl_file_open_beneath(p->folder, p->pointer_path), text);
    bool is_read = bl_pointer_read(&p->remote->arena, bl_buffer_text(text), text->size, old);
    if (old->is_later)
        return !bl_complain("%s/%s is from a later Backlot. Publish with that one.", p->folder, p->pointer_path);
    if (is_read && strcmp(old->project, p->remote->project) != 0)
        return !bl_complain("%s/%s is of the project \"%s\". Give each project its own folder.", p->folder,
                            p->pointer_path, old->project);
    return true;
}

/** Content that is there is hashed again, so that publishing mends a damaged folder. */
static bool is_there(const publishing *p, const char *path, const char *sha256) {
    bl_digest digest;
    return bl_local_hash(bl_file_open_beneath(p->folder, path), &digest) && strcmp(digest.hex, sha256) == 0;
}

static bool write_content(publishing *p, const bl_listed_file *listed) {
    const char *path = bl_arena_print(&p->remote->arena, BL_PUBLISHED_CONTENT "%s", listed->sha256);
    if (is_there(p, path, listed->sha256))
        return true;
    bl_new_file file;
    if (!bl_new_file_open(&file, p->folder, path))
        return cannot_write(p, path);
    if (!bl_remote_fetch(p->remote, &p->manifest, listed, file.stream, NULL)) {
        bl_new_file_drop(&file);
        return !bl_complain("%s: %s", listed->path, p->remote->fault);
    }
    p->written_count++;
    bl_new_file_flush(&file);
    return bl_new_file_keep(&file) || cannot_write(p, path);
}

static bool write_text(const publishing *p, const char *path, const bl_buffer *text) {
    errno = ENOMEM;
    return (!text->failed && bl_file_write_beneath(p->folder, path, text->bytes, text->size, true)) ||
           cannot_write(p, path);
}

/** It has only what games need, so it names no author, and a release always gives the same bytes. */
static bool write_manifest(const publishing *p, bl_pointer *pointer) {
    bl_buffer text = {0};
    bl_write_object(&text, NULL);
    bl_write_integer(&text, "seq", p->manifest.seq);
    bl_write_array(&text, "items");
    for (const bl_listed_file *file = p->manifest.files; file < p->manifest.files + p->manifest.count; file++) {
        bl_write_object(&text, NULL);
        bl_write_text(&text, "path", file->path);
        bl_write_optional_text(&text, "kind", file->kind);
        bl_write_text(&text, "sha256", file->sha256);
        bl_write_number(&text, "size", file->size);
        bl_write_object_end(&text);
    }
    bl_write_array_end(&text);
    bl_write_object_end(&text);
    bl_digest digest = bl_digest_of(text.bytes, text.size);
    pointer->manifest = bl_arena_print(&p->remote->arena, "%s", digest.hex);
    pointer->size = (double)text.size;
    const char *path = bl_arena_print(&p->remote->arena, BL_PUBLISHED_CONTENT "%s", digest.hex);
    bool is_written = is_there(p, path, digest.hex) || write_text(p, path, &text);
    bl_buffer_free(&text);
    return is_written;
}

static bool write_pointer(const publishing *p, const bl_pointer *pointer, const bl_buffer *old_text) {
    bl_buffer text = {0};
    bl_pointer_write(&text, pointer);
    bool is_same = !text.failed && strcmp(bl_buffer_text(&text), bl_buffer_text(old_text)) == 0;
    /* nginx and rsync know a file by its size and its time in seconds, so no two pointers may share a second. */
    bl_entry old = bl_entry_at(bl_arena_print(&p->remote->arena, "%s/%s", p->folder, p->pointer_path), false);
    if (!is_same && old.type == BL_ENTRY_FILE && old.age >= 0 && old.age < 1.1)
        bl_sleep(1.1 - old.age);
    bool is_written = is_same || write_text(p, p->pointer_path, &text);
    bl_buffer_free(&text);
    return is_written;
}

static int publish(const bl_arguments *arguments, bl_remote *remote) {
    const char *channel = arguments->operands[0], *interval = bl_argument(arguments, "poll-seconds");
    int64_t seconds = 0;
    if (interval && (!bl_integer_parse(interval, &seconds) || seconds < 1 || seconds > BL_MOST_POLL_SECONDS))
        return bl_usage_error(arguments, "--poll-seconds takes a whole number from 1 to %d.", BL_MOST_POLL_SECONDS);
    bl_buffer path = {0}, old_text = {.limit = BL_LARGEST_POINTER};
    bl_pointer_write_path(&path, channel);
    publishing p = {remote, arguments->operands[1], bl_buffer_keep(&path, &remote->arena)};
    bl_pointer old = {0};
    bool is_done = read_channel(&p, channel) && read_old_pointer(&p, &old_text, &old) &&
                   (bl_make_folders(p.folder) || cannot_write(&p, ""));
    for (int i = 0; is_done && i < p.manifest.count; i++)
        is_done = write_content(&p, &p.manifest.files[i]);
    bl_pointer pointer = {remote->project, p.manifest.release,
                          .poll_seconds = interval ? (double)seconds : old.poll_seconds};
    is_done = is_done && write_manifest(&p, &pointer) && write_pointer(&p, &pointer, &old_text);
    bl_buffer_free(&old_text);
    if (is_done)
        bl_print_line(stdout, "Published %s as %s in %s: %s, %d newly written.", pointer.release, channel, p.folder,
                      bl_counted(&remote->arena, p.manifest.count, "file"), p.written_count);
    return is_done ? BL_EXIT_DONE : BL_EXIT_FAILED;
}

static int run(const bl_arguments *arguments) {
    return bl_remote_run(arguments, publish);
}

static const bl_option options[] = {
    BL_PROJECT_OPTIONS,
    {"poll-seconds", "N", "How often games look for a new release. By default as before in DIR, or else 60."},
};

const bl_command bl_publish_command = {
    "publish",
    "CHANNEL DIR",
    2,
    2,
    "Writes a channel's release as static files, for any web server, bucket or CDN.",
    "Only what DIR lacks is written, and the channel's pointer last. Nothing is deleted.",
    options,
    BL_COUNT(options),
    .run = run,
};
