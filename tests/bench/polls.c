/* The longest that a debugger or an edit holds up a game's poll, and how a reload and a restore grow with layers. */
#include "base/buffer.h"
#include "support/measure.h"

#include <backlot/host.h>
#include <backlot/pose.h>
#include <backlot/snapshot.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#define DEMO "examples/demo/project/"

enum { CHARACTERS = 1000, VIEWERS = 100, EDITS = 9, HISTORY_STEPS = 700 };

static const double BUDGET = 0.002;

static void require(bool holds, const char *what) {
    if (holds)
        return;
    fprintf(stderr, "%s\n", what);
    exit(1);
}

static double processor_time(void *context) {
    (void)context;
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

/** A host whose socket leads nowhere. */
typedef struct wire {
    bl_host_socket *socket;
    int histories; /**< That the link has sent to their end. */
} wire;

static void tell(const wire *own, const char *message) {
    bl_host_socket_received(own->socket, message, strlen(message));
}

static void open_socket(void *context, bl_host_socket *socket) {
    ((wire *)context)->socket = socket;
    bl_host_socket_opened(socket);
    tell(context, "{\"type\":\"welcome\",\"id\":\"game\",\"seq\":0,\"role\":\"game\"}");
}

static void send_message(void *context, const void *bytes, size_t size, bool is_binary) {
    (void)size;
    ((wire *)context)->histories += !is_binary && strstr(bytes, "history.end");
}

static void close_socket(void *context) {
    (void)context;
}

static bl_buffer read_file(const char *path) {
    bl_buffer bytes = {0};
    char part[4096];
    FILE *file = fopen(path, "rb");
    require(file, "Run this from the top of the checkout.");
    for (size_t size; (size = fread(part, 1, sizeof part, file)) > 0;)
        bl_buffer_append(&bytes, part, size);
    fclose(file);
    return bytes;
}

static bl_library *with_file(const bl_library *old, const char *path, const bl_buffer *bytes) {
    bl_library *library = bl_library_change(old, &(bl_file){path, bytes->bytes, bytes->size}, 1);
    require(library && !bl_library_error(library), "A graph can't be read.");
    return library;
}

static bl_library *library_of(const bl_buffer *graph) {
    bl_buffer model = read_file(DEMO "models/mannequin.glb");
    bl_library *empty = bl_library_create(NULL), *models = with_file(empty, "models/mannequin.glb", &model);
    bl_library *library = with_file(models, "graphs/a.graph", graph);
    bl_library_destroy(models);
    bl_library_destroy(empty);
    return library;
}

typedef struct game {
    wire wire;
    bl_link *link;
    bl_character *characters[CHARACTERS];
    int count;
} game;

static void run_frame(const game *own) {
    for (int i = 0; i < own->count; i++) {
        bl_character_update(own->characters[i], 1.0 / 60);
        bl_animator_model_pose(bl_character_animator(own->characters[i]));
    }
}

static void start_game(game *own, const bl_buffer *graph, int count) {
    *own = (game){.count = count};
    own->link = bl_link_create_with_host(&(bl_link_options){"demo", .library = library_of(graph)},
                                         &(bl_host){&own->wire, .clock = processor_time, .open_socket = open_socket,
                                                    .send = send_message, .close_socket = close_socket});
    require(own->link, "The link can't be made.");
    bl_link_poll(own->link);
    for (int i = 0; i < count; i++) {
        char id[24];
        snprintf(id, sizeof id, "%d", i);
        own->characters[i] = bl_character_create(own->link, &(bl_character_options){.id = id, .graph = "a"});
        require(own->characters[i], "A character can't be made.");
    }
    for (int step = 0; step < HISTORY_STEPS; step++)
        run_frame(own);
    bl_link_poll(own->link);
}

static int ascending(const void *left, const void *right) {
    return (*(const double *)left > *(const double *)right) - (*(const double *)left < *(const double *)right);
}

static void measure_viewers(const bl_buffer *graph, const char *pose, const char *what) {
    static game own;
    start_game(&own, graph, 1);
    tell(&own.wire, "{\"type\":\"debugger.attached\",\"game\":\"g\",\"instance\":\"0\"}");
    for (int i = 0; i < VIEWERS; i++) {
        char message[128];
        snprintf(message, sizeof message,
                 "{\"type\":\"history.wanted\",\"instance\":\"0\",\"editor\":\"%d\",\"pose\":%s}", i, pose);
        tell(&own.wire, message);
    }
    double longest = 0;
    int polls = 0;
    for (; own.wire.histories < VIEWERS; polls++) {
        require(polls < 100000, "The histories never came.");
        run_frame(&own);
        double start = processor_time(NULL);
        bl_link_poll(own.link);
        double seconds = processor_time(NULL) - start;
        longest = seconds > longest ? seconds : longest;
    }
    print_ratio(what, longest / BUDGET, 1);
    printf("    %.2f ms, and %.1f polls for each history\n", longest * 1e3, (double)polls / VIEWERS);
    bl_link_destroy(own.link);
}

/** The game brings the library, which makes it do just what a poll does with one that the loader has built. */
static void measure_edits(bl_buffer *graph, const char *what) {
    static game own;
    double seconds[EDITS];
    start_game(&own, graph, CHARACTERS);
    for (int i = 0; i < EDITS; i++) {
        bl_buffer_add(graph, " ");
        bl_library *library = with_file(bl_link_library(own.link), "graphs/a.graph", graph);
        double start = processor_time(NULL);
        require(bl_link_use_library(own.link, library, i + 1) == BL_STATUS_OK, "An edit was refused.");
        seconds[i] = processor_time(NULL) - start;
        run_frame(&own);
        bl_link_poll(own.link);
    }
    double first = seconds[0];
    qsort(seconds, EDITS, sizeof *seconds, ascending);
    print_ratio(what, seconds[EDITS / 2] / BUDGET, 1);
    printf("    %.2f ms, and %.2f ms for the first edit\n", seconds[EDITS / 2] * 1e3, first * 1e3);
    bl_link_destroy(own.link);
}

/** Each child has a window that is open. */
static bl_buffer wide_graph(const char *type, int count, bool is_reversed) {
    bl_buffer text = {0};
    bl_buffer_print(&text, "{\"root\":{\"type\":\"%s\",\"children\":[", type);
    for (int i = 0; i < count; i++)
        bl_buffer_print(&text,
                        "%s{\"name\":\"%d\",\"type\":\"simple\",\"animations\":[{\"slot\":\"s\"}],"
                        "\"events\":[{\"name\":\"w\",\"time\":0,\"until\":0.9}]}",
                        i ? "," : "", is_reversed ? count - 1 - i : i);
    bl_buffer_add(&text, "]}}");
    return text;
}

typedef struct stack {
    bl_library *libraries[2];
    bl_animator *animator;
    bl_buffer snapshot;
    int turn;
} stack;

static void reload(void *context) {
    stack *own = context;
    require(bl_animator_reload(own->animator, bl_library_graph(own->libraries[++own->turn % 2], "a")),
            "A reload failed.");
}

static void restore(void *context) {
    const stack *own = context;
    require(bl_animator_restore(own->animator, own->snapshot.bytes, own->snapshot.size) == BL_RESTORED,
            "A restore failed.");
}

static void measure_layers(void) {
    stack stacks[2] = {0};
    for (int i = 0; i < 2; i++) {
        for (int order = 0; order < 2; order++) {
            bl_buffer text = wide_graph("layers", i ? 3000 : 300, order);
            stacks[i].libraries[order] = library_of(&text);
        }
        stacks[i].animator = bl_animator_create(bl_library_graph(stacks[i].libraries[0], "a"), NULL);
        bl_animator_update(stacks[i].animator, 0.1);
        bl_animator_save(stacks[i].animator, &stacks[i].snapshot);
    }
    contender all[] = {{reload, &stacks[0]}, {reload, &stacks[1]}, {restore, &stacks[0]}, {restore, &stacks[1]}};
    measure(all, 4);
    print_ratio("A reload that reverses 3,000 layers, over one of 300", all[1].seconds / all[0].seconds, 20);
    print_ratio("A restore of 3,000 layers, over one of 300", all[3].seconds / all[2].seconds, 20);
}

int main(void) {
    bl_buffer fighter = read_file(DEMO "graphs/fighter.graph"), states = wide_graph("stateMachine", 3000, false);
    measure_viewers(&fighter, "false", "The longest poll as 100 viewers ask for a history, over 2 ms");
    measure_viewers(&fighter, "true", "The same with poses");
    measure_edits(&fighter, "Moving 1,000 posed characters to an edited graph, over 2 ms");
    measure_edits(&states, "The same with a machine of 3,000 states");
    measure_layers();
    return 0;
}
