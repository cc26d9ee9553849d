/* A small game with no window. It uses only Backlot's public headers, as yours would. */
#include "fighter.h"
#include "scenery.h"
#include "settings.h"

#include <backlot/hull.h>
#include <backlot/pose.h>

#include <inttypes.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#ifdef _WIN32
#include <windows.h>
#define CAPTURE_SIGNAL SIGBREAK /* Ctrl+Break */
#else
#define CAPTURE_SIGNAL SIGUSR1
#endif

enum { LOADING_SECONDS = 15 };

static volatile sig_atomic_t is_interrupted, wants_capture;

static void note_capture_key(int number) {
    wants_capture = number;
    signal(number, note_capture_key);
}

static void note_interrupt(int number) {
    is_interrupted = number;
}

static void print_log(void *context, const char *message) {
    (void)context;
    fputs("arena: ", stderr);
    for (; *message; message++)
        fputc((unsigned char)*message < ' ' ? '?' : *message, stderr);
    fputc('\n', stderr);
}

typedef struct game {
    bl_link *link;
    fighter *fighters; /**< NULL while nobody plays. */
    int count;
} game;

static void print_revision(const bl_link *link) {
    printf("running revision %" PRId64 "\n", bl_link_revision(link));
    fflush(stdout);
}

static void take_edit(void *context, const bl_library *library) {
    const game *self = context;
    for (int i = 0; i < self->count; i++)
        sparring_use(&self->fighters[i].sparring, library);
    if (self->fighters)
        print_revision(self->link);
}

#ifdef _WIN32
static double now(void) {
    LARGE_INTEGER count, rate;
    QueryPerformanceCounter(&count);
    QueryPerformanceFrequency(&rate);
    return (double)count.QuadPart / (double)rate.QuadPart;
}

static void rest(double seconds) {
    Sleep((DWORD)(seconds * 1000));
}
#else
static double now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}

static void rest(double seconds) {
    nanosleep(&(struct timespec){.tv_nsec = (long)(seconds * 1e9)}, NULL);
}
#endif

/** Sleeps until the next step is due. After a stall it goes on from now, and doesn't race to catch up. */
static void keep_pace(double *due) {
    *due += 1.0 / STEPS_A_SECOND;
    double left = *due - now();
    if (left > 0)
        rest(left);
    else if (left < -0.25)
        *due = now();
}

static void play(bl_link *link, scenery *around, fighter *fighters, bl_animator **animators, int count,
                 const settings *given) {
    /* With nobody to watch it, a counted run goes as fast as it can. */
    bool is_paced = given->project || given->steps < 0;
    double due = now(), end = due + given->seconds;
    for (int64_t step = 0; step != (int64_t)given->steps && !is_interrupted && (given->seconds < 0 || now() < end);
         step++) {
        for (int i = 0; i < count; i++)
            fighter_step(&fighters[i]);
        /* A game with a window would now draw each from bl_animator_model_pose(). */
        bl_crowd_pose(animators, count);
        bl_link_poll(link);
        scenery_step(around, bl_link_library(link), 1.0 / STEPS_A_SECOND);
        if (wants_capture) {
            wants_capture = 0;
            if (bl_link_capture(link, "A tester pressed the key."))
                print_log(NULL, "The last seconds are captured.");
        }
        if (is_paced)
            keep_pace(&due);
    }
}

static const char *first_graph(const bl_library *library) {
    const bl_document *document;
    for (int i = 0; (document = bl_library_at(library, i)) != NULL; i++)
        if (bl_document_graph(document))
            return bl_document_name(document);
    print_log(NULL, "The project has no graph to run.");
    return NULL;
}

static bool run(game *self, const settings *given) {
    bl_link *link = self->link;
    const char *graph = given->graph ? given->graph : first_graph(bl_link_library(link));
    int count = (int)given->characters;
    fighter *fighters = calloc((size_t)count + 1, sizeof *fighters);
    bl_animator **animators = calloc((size_t)count + 1, sizeof(bl_animator *));
    bool is_ready = graph && fighters && animators;
    for (int i = 0; is_ready && i < count; i++)
        is_ready = fighter_start(&fighters[i], link, graph, i + 1, (uint64_t)given->seed);
    for (int i = 0; is_ready && i < count; i++)
        animators[i] = bl_character_animator(fighters[i].character);
    scenery around = {0};
    if (is_ready) {
        signal(SIGINT, note_interrupt);
        signal(SIGTERM, note_interrupt);
        signal(CAPTURE_SIGNAL, note_capture_key);
        /* After the handlers, so that a script that has read this line can signal the game. */
        if (bl_link_revision(link) >= 0)
            print_revision(link);
        *self = (game){link, fighters, count};
        play(link, &around, fighters, animators, count, given);
        *self = (game){link};
    }
    uint64_t hash = scenery_end(&around, bl_link_library(link));
    for (int i = 0; is_ready && i < count; i++)
        hash = fighter_hash(&fighters[i], hash);
    if (is_ready && given->steps >= 0)
        printf("hash %016" PRIx64 "\n", hash);
    for (int i = 0; fighters && i < count; i++)
        sparring_end(&fighters[i].sparring);
    free(animators);
    free(fighters);
    return is_ready;
}

int main(int count, char **words) {
    settings given;
    int status = settings_read(&given, count, words);
    if (status >= 0)
        return status;
    game self = {0};
    bl_link *link = self.link =
        bl_link_create(&(bl_link_options){.project = given.project,
                                          .url = given.url,
                                          .published = given.published,
                                          .token = given.token,
                                          .name = given.name,
                                          .channel = given.channel,
                                          .branch = given.branch,
                                          .folder = given.folder,
                                          .bundle = given.bundle,
                                          .hull_volume = bl_hull_volume,
                                          .cache = given.cache,
                                          .refuses_control = given.control && strcmp(given.control, "no") == 0,
                                          .on_edit = take_edit,
                                          .on_log = print_log,
                                          .context = &self});
    bool is_loaded = link && (given.folder || given.bundle || bl_link_wait(link, LOADING_SECONDS));
    if (link && !is_loaded)
        print_log(NULL, "The project could not be loaded.");
    status = is_loaded && run(&self, &given) ? 0 : 1;
    bl_link_destroy(link);
    return status;
}
