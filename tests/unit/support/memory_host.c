#include "memory_host.h"

#include "base/url.h"
#include "wire/digest.h"
#include "wire/pointer.h"
#include "json/writer.h"

#include <stdio.h>

#define PROJECT "/api/v1/projects/demo"
#define POINTER "/pointers/live.json"

static const char *digest_of(const memory_file *file) {
    bl_sha256 hash = {0};
    bl_sha256_add(&hash, file->bytes, file->size);
    return text_of("%s", bl_sha256_finish(&hash).hex);
}

static void keep(bl_table *table, memory_file file) {
    memory_file *kept = bl_arena_take(scratch(), 1, sizeof *kept);
    *kept =
        (memory_file){text_of("%s", file.path), file.kind, bl_arena_copy(scratch(), file.bytes, file.size), file.size};
    assert_true(bl_table_put(table, kept->path, kept));
}

static void write_listing(bl_buffer *out, const memory_file *file) {
    bl_write_object(out, NULL);
    bl_write_text(out, "path", file->path);
    bl_write_text(out, "op", file->bytes ? "put" : "delete");
    bl_write_optional_text(out, "kind", file->kind);
    bl_write_optional_text(out, "sha256", file->bytes ? digest_of(file) : NULL);
    bl_write_integer(out, "size", (int64_t)file->size);
    bl_write_object_end(out);
}

static void deliver(memory_host *host, const char *text) {
    if (host->is_open)
        bl_host_socket_received(host->socket, text, strlen(text));
}

void memory_host_tell(memory_host *host, const char *message) {
    deliver(host, quoted(message));
}

void memory_host_commit_all(memory_host *host, const memory_file *files, size_t count) {
    bl_buffer changes = {0};
    bl_write_array(&changes, NULL);
    for (const memory_file *file = files; file < files + count; file++) {
        if (file->bytes)
            keep(&host->files, *file);
        else
            bl_table_remove(&host->files, file->path);
        write_listing(&changes, file);
    }
    bl_write_array_end(&changes);
    deliver(host, text_of("{\"type\":\"commit\",\"seq\":%d,\"changes\":%s}", (int)++host->seq, take_text(&changes)));
}

void memory_host_commit(memory_host *host, memory_file file) {
    memory_host_commit_all(host, &file, 1);
}

void memory_host_add_demo(memory_host *host) {
    static const memory_file files[] = {{"graphs/fighter.graph", "graphs"},
                                        {"resources/weapons/sword.smweapon", "weapons"},
                                        {"resources/weapons/sword.backlot.json"},
                                        {"models/mannequin.glb"},
                                        {"models/sword.glb"},
                                        {"sounds/swish.wav"}};
    static char bytes[1 << 20];
    EACH (file, files) {
        FILE *stream = fopen(text_of("examples/demo/project/%s", file->path), "rb");
        assert_non_null(stream);
        memory_host_commit(host, (memory_file){file->path, file->kind, bytes, fread(bytes, 1, sizeof bytes, stream)});
        assert_true(feof(stream));
        fclose(stream);
    }
}

/* The hooks. */

static double read_clock(void *context) {
    memory_host *host = context;
    return host->now += host->tick;
}

static void open_socket(void *context, bl_host_socket *socket) {
    memory_host *host = context;
    assert_null(host->socket);
    host->socket = socket;
}

static void send_message(void *context, const void *bytes, size_t size, bool is_binary) {
    bl_queue_append(&((memory_host *)context)->sent, bytes, size, is_binary);
}

static size_t measure_backlog(void *context) {
    return ((memory_host *)context)->backlog;
}

static void close_socket(void *context) {
    memory_host *host = context;
    bl_host_socket *socket = host->socket;
    host->socket = NULL;
    host->is_open = false;
    if (socket)
        bl_host_socket_closed(socket, false, NULL);
}

static void start_request(void *context, bl_host_request *request, const char *method, const char *target,
                          const void *body, size_t size) {
    memory_host *host = context;
    assert_true(host->waiting < BL_COUNT(host->requests));
    host->requests[host->waiting++] = (memory_request){request, method, target, body, size};
    host->most_at_once = host->waiting > host->most_at_once ? host->waiting : host->most_at_once;
}

/** As a browser's cache does, it answers later. */
static void read_cache(void *context, bl_host_request *request, const char *name) {
    start_request(context, request, NULL, name, NULL, 0);
}

static bool write_cache(void *context, const char *name, const void *bytes, size_t size, bl_error *error) {
    (void)error;
    keep(&((memory_host *)context)->cache, (memory_file){name, NULL, bytes, size});
    return true;
}

static void remove_from_cache(void *context, const char *name) {
    bl_table_remove(&((memory_host *)context)->cache, name);
}

static void list_cache(void *context, const char *folder, bl_host_name_visitor visit, void *visitor) {
    const bl_table *cache = &((memory_host *)context)->cache;
    const char **names = bl_arena_take(scratch(), cache->count, sizeof *names), *start = text_of("%s/", folder);
    int count = 0;
    const memory_file *file;
    for (size_t cursor = 0; (file = bl_table_next(cache, &cursor)) != NULL;)
        if (bl_text_starts_with(file->path, start))
            names[count++] = file->path + strlen(start);
    for (int i = 0; i < count; i++)
        visit(visitor, names[i]);
}

static void stop(void *context) {
    memory_host *host = context;
    host->socket = NULL;
    host->is_open = false;
    host->waiting = 0;
}

bl_host memory_host_hooks(memory_host *host) {
    return (bl_host){host,
                     "memory://server",
                     read_clock,
                     .stop = stop,
                     .open_socket = open_socket,
                     .send = send_message,
                     .backlog = measure_backlog,
                     .close_socket = close_socket,
                     .start_request = start_request,
                     .read_cache = read_cache,
                     .write_cache = write_cache,
                     .remove_from_cache = remove_from_cache,
                     .list_cache = list_cache};
}

void memory_host_free(memory_host *host) {
    bl_table_free(&host->files);
    bl_table_free(&host->published);
    bl_table_free(&host->cache);
    bl_buffer_free(&host->sent);
}

/* The server. */

static void answer_with(bl_host_request *request, const memory_file *file) {
    if (file)
        bl_host_request_receive(request, file->bytes, file->size);
    bl_host_request_finish(request, file ? 200 : 404, 0, NULL);
}

static memory_file manifest_of(const memory_host *host) {
    bl_buffer text = {0};
    bl_write_object(&text, NULL);
    bl_write_integer(&text, "seq", host->seq);
    bl_write_array(&text, "items");
    const memory_file *file;
    for (size_t cursor = 0; (file = bl_table_next(&host->files, &cursor)) != NULL;)
        write_listing(&text, file);
    bl_write_array_end(&text);
    bl_write_object_end(&text);
    size_t size = text.size;
    return (memory_file){.bytes = take_text(&text), .size = size};
}

static void publish_content(memory_host *host, const memory_file *file) {
    keep(&host->published, (memory_file){text_of("/content/%s", digest_of(file)), NULL, file->bytes, file->size});
}

void memory_host_publish(memory_host *host, const char *lacking) {
    const memory_file *file, manifest = manifest_of(host);
    for (size_t cursor = 0; (file = bl_table_next(&host->files, &cursor)) != NULL;)
        if (!bl_text_equal(file->path, lacking))
            publish_content(host, file);
    publish_content(host, &manifest);
    bl_buffer text = {0};
    bl_pointer_write(&text, &(bl_pointer){"demo", "v", digest_of(&manifest), (double)manifest.size, 60});
    keep(&host->published, (memory_file){POINTER, NULL, text.bytes, text.size});
    bl_buffer_free(&text);
}

static void answer_poll(memory_host *host, bl_host_request *request) {
    const memory_file *pointer = bl_table_get(&host->published, POINTER);
    const char *etag = digest_of(pointer);
    bl_host_request_set_etag(request, etag, strlen(etag));
    if (bl_text_equal(bl_host_request_condition(request), etag)) {
        host->unchanged_count++;
        bl_host_request_finish(request, 304, 0, NULL);
    } else {
        answer_with(request, pointer);
    }
}

static void answer(memory_host *host, const memory_request *request) {
    static const char files[] = PROJECT "/files/";
    host->request_count += request->method != NULL;
    host->poll_count += bl_text_equal(request->target, POINTER);
    if (!request->method) {
        answer_with(request->handle, bl_table_get(&host->cache, request->target));
    } else if (host->is_down || host->refusals > 0) {
        host->refusals -= !host->is_down;
        bl_host_request_finish(request->handle, host->is_down ? 0 : 429, 1, NULL);
    } else if (bl_text_equal(request->target, POINTER)) {
        answer_poll(host, request->handle);
    } else if (host->published.count > 0) {
        answer_with(request->handle, bl_table_get(&host->published, request->target));
    } else if (bl_text_equal(request->method, "POST")) {
        assert_string_equal(request->target, PROJECT "/captures");
        host->last_post = bl_arena_copy(scratch(), request->body, request->size);
        bl_host_request_finish(request->handle, 201, 0, NULL);
    } else if (bl_text_starts_with(request->target, files)) {
        const char *path = request->target + sizeof files - 1;
        answer_with(request->handle,
                    bl_table_get(&host->files, bl_percent_decode(scratch(), path, strcspn(path, "?"))));
    } else {
        assert_string_equal(request->target, PROJECT "/manifest?channel=head");
        memory_file manifest = manifest_of(host);
        answer_with(request->handle, &manifest);
    }
}

/** It keeps no history, so a game that resumes from an older commit gets a reset, as after pruning. */
static void accept_socket(memory_host *host) {
    bl_buffer_clear(&host->sent);
    host->read = (bl_queued){0};
    host->is_open = true;
    host->connection_count++;
    bl_host_socket_opened(host->socket);
    const bl_json_value *hello = memory_host_next(host, "hello");
    if (!hello)
        return;
    int seq = (int)host->seq;
    memory_host_tell(host, text_of("{'type':'welcome','id':'g','seq':%d,'epoch':'e','role':'game'}", seq));
    if (bl_json_number(hello, "since", seq) != seq)
        memory_host_tell(host, text_of("{'type':'reset','seq':%d}", seq));
}

void memory_host_go_down(memory_host *host) {
    host->is_down = true;
    close_socket(host);
}

void memory_host_run(memory_host *host, bl_link *link, int frames) {
    for (; frames > 0; frames--) {
        host->now += 1.0 / 60;
        if (host->is_down)
            close_socket(host);
        else if (host->socket && !host->is_open)
            accept_socket(host);
        /* The last that was asked is answered first: a link must take them in any order. */
        while (host->waiting > 0)
            answer(host, &host->requests[--host->waiting]);
        bl_link_poll(link);
    }
}

const bl_json_value *memory_host_next(memory_host *host, const char *type) {
    while (bl_queue_next(&host->sent, &host->read)) {
        if (host->read.is_binary)
            continue;
        bl_json json = {.arena = scratch()};
        bl_message message;
        assert_null(bl_message_read(&json, text_of("%s", host->read.bytes), host->read.size, &message));
        if (bl_text_equal(bl_message_type_name(message.type), type))
            return json.root;
    }
    return NULL;
}
