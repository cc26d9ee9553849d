/* What being debuggable costs a game that nobody watches, and the size of a frame. It starts a server of its own. */
#include "animation/animator/animator.h"
#include "base/maths.h"
#include "support/measure.h"
#include "wire/frame.h"
#include "json/writer.h"

#include <backlot/link.h>
#include <backlot/pose.h>

#include <ftw.h>
#include <malloc.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#define TOKEN "the-benchmarks-own-admin-token"

enum { CHARACTERS = 1000, STEPS_A_MOVE = 90, WARM_STEPS = 700, TIMED_STEPS = 900, SIZED_STEPS = 36000 };

static const double STEP = 1.0 / 60;

static char folder[] = "/tmp/backlot-bench-XXXXXX";
static pid_t server;

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *place) {
    (void)status, (void)type, (void)place;
    return remove(path);
}

static void stop_server(void) {
    kill(server, SIGTERM);
    waitpid(server, NULL, 0);
    nftw(folder, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
}

static void require(bool holds, const char *what) {
    if (holds)
        return;
    fprintf(stderr, "%s\n", what);
    exit(1);
}

static const char *start_server(void) {
    static char line[256];
    int ends[2];
    require(mkdtemp(folder) && pipe(ends) == 0, "There is no room for a server.");
    server = fork();
    require(server >= 0, "The server can't be started.");
    if (server == 0) {
        dup2(ends[1], STDOUT_FILENO);
        setenv("BACKLOT_ADMIN_TOKEN", TOKEN, 1);
        execl("build/bin/backlot", "backlot", "serve", "--data", folder, "--listen", "127.0.0.1:0", "--demo", NULL);
        _exit(1);
    }
    atexit(stop_server);
    close(ends[1]);
    require(read(ends[0], line, sizeof line - 1) > 0 && strstr(line, "http://"), "The server did not start.");
    line[strcspn(line, "\n")] = '\0';
    return strstr(line, "http://");
}

/** New inputs, as a player might give. */
static void make_move(bl_animator *animator, uint64_t *random) {
    for (int i = 0; i < animator->graph->input_count; i++) {
        double roll = bl_random(random);
        bl_animator_set_at(animator, i,
                           animator->graph->inputs[i].type >= BL_INPUT_BOOL          ? roll < 0.25
                           : bl_text_equal(animator->graph->inputs[i].name, "speed") ? roll * 4
                                                                                     : roll);
    }
}

typedef struct crowd {
    bl_link *link; /**< NULL for bare animators. */
    bl_character *characters[CHARACTERS];
    bl_animator *animators[CHARACTERS];
    bool has_poses;
    uint64_t random;
    int step;
} crowd;

static void run_frame(crowd *all) {
    for (int i = all->step++ % STEPS_A_MOVE; i < CHARACTERS; i += STEPS_A_MOVE)
        make_move(all->animators[i], &all->random);
    for (int i = 0; i < CHARACTERS; i++) {
        if (all->link)
            bl_character_update(all->characters[i], STEP);
        else
            bl_animator_update(all->animators[i], STEP);
    }
    if (all->has_poses)
        bl_crowd_pose(all->animators, CHARACTERS);
    if (all->link)
        bl_link_poll(all->link);
}

/** In this thread's processor time. */
static double time_frame(crowd *all) {
    struct timespec start, end;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &start);
    run_frame(all);
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &end);
    return (double)(end.tv_sec - start.tv_sec) + (double)(end.tv_nsec - start.tv_nsec) / 1e9;
}

static size_t memory_in_use(void) {
    struct mallinfo2 now = mallinfo2();
    return now.uordblks + now.hblkhd;
}

/** Returns the bytes that each takes. */
static double fill(crowd *all, const bl_graph *graph) {
    size_t before = memory_in_use();
    for (int i = 0; i < CHARACTERS; i++) {
        char id[24];
        snprintf(id, sizeof id, "%d", i);
        if (all->link)
            all->characters[i] = bl_character_create(
                all->link, &(bl_character_options){.id = id, .graph = "fighter", .seed = (uint64_t)i});
        all->animators[i] = all->characters[i] ? bl_character_animator(all->characters[i])
                                               : bl_animator_create(graph, &(bl_animator_options){.seed = (uint64_t)i});
        require(all->animators[i] && !all->link == !all->characters[i], "A character could not be made.");
    }
    for (int step = 0; step < WARM_STEPS; step++)
        run_frame(all);
    return (double)(memory_in_use() - before) / CHARACTERS;
}

static int ascending(const void *left, const void *right) {
    return (*(const double *)left > *(const double *)right) - (*(const double *)left < *(const double *)right);
}

static double median(double *values) {
    qsort(values, TIMED_STEPS, sizeof *values, ascending);
    return values[TIMED_STEPS / 2];
}

static void compare(crowd *bare, crowd *linked, bool has_poses, const char *what, double most) {
    bare->has_poses = linked->has_poses = has_poses;
    /* They take turns frame by frame, since the difference is smaller than the machine's drift over a round. */
    double seconds[TIMED_STEPS], ratios[TIMED_STEPS];
    for (int step = 0; step < TIMED_STEPS; step++) {
        seconds[step] = time_frame(bare);
        ratios[step] = time_frame(linked) / seconds[step];
    }
    print_ratio(what, median(ratios), most);
    printf("    a bare character takes %.0f ns a frame\n", median(seconds) / CHARACTERS * 1e9);
}

static void measure_frames(const bl_graph *graph) {
    bl_animator *animator = bl_animator_create(graph, &(bl_animator_options){0});
    bl_buffer binary = {0}, text = {0};
    uint64_t random = 1;
    for (int step = 0; animator && step < SIZED_STEPS; step++) {
        if (step % STEPS_A_MOVE == 0)
            make_move(animator, &random);
        bl_animator_update(animator, STEP);
        bl_frame_pack(&binary, animator, CHARACTERS, 0);
        bl_frame_write(&text, bl_animator_frame(animator));
    }
    require(animator && !binary.failed && !text.failed, "There is not enough memory.");
    print_ratio("Bytes in a binary frame with no pose, on average", (double)binary.size / SIZED_STEPS, 100);
    print_ratio("The same, over the bytes of its JSON", (double)binary.size / (double)text.size, 0);
    bl_buffer_free(&binary);
    bl_buffer_free(&text);
    bl_animator_destroy(animator);
}

int main(void) {
    static crowd bare, linked;
    linked.link = bl_link_create(&(bl_link_options){.project = "demo", .url = start_server(), .token = TOKEN});
    require(linked.link && bl_link_wait(linked.link, 30), "The link did not load the demo.");
    const bl_graph *graph = bl_library_graph(bl_link_library(linked.link), "fighter");
    double bare_bytes = fill(&bare, graph), linked_bytes = fill(&linked, graph);
    compare(&bare, &linked, true, "1,000 posed characters on a link, over bare animators", 1.05);
    compare(&bare, &linked, false, "The same with logic alone", 0);
    printf("    %.1f KiB a character, against %.1f KiB\n", linked_bytes / 1024, bare_bytes / 1024);
    require(bl_link_is_connected(linked.link), "The link lost its server.");
    measure_frames(graph);
    for (int i = 0; i < CHARACTERS; i++)
        bl_animator_destroy(bare.animators[i]);
    bl_link_destroy(linked.link);
    return 0;
}
