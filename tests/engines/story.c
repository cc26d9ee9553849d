/* The story's game in C, on the platform's own host. story.ts says what it must do. */
#include <backlot/link.h>
#include <backlot/pose.h>
#include <backlot/snapshot.h>

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#ifdef _WIN32
#include <windows.h>
#define REST() Sleep(10)
#else
#include <unistd.h>
#define REST() usleep(10000)
#endif

static void print_log(void *context, const char *message) {
    (void)context;
    fprintf(stderr, "%s\n", message);
}

static bl_character *create(bl_link *link, const char *id) {
    bl_character *character = bl_character_create(link, &(bl_character_options){.id = id, .graph = "story", .seed = 7});
    if (!character)
        exit(1);
    return character;
}

/** Returns how many of the update's events have this name. */
static int count_events(const bl_animator *animator, const char *name) {
    int count, found = 0;
    const bl_event *events = bl_animator_events(animator, &count);
    for (int i = 0; i < count; i++)
        found += strcmp(events[i].name, name) == 0;
    return found;
}

static void print_state(bl_link *link) {
    bl_character *probe = create(link, "probe");
    bl_animator *animator = bl_character_animator(probe);
    int footsteps = 0;
    for (int step = 0; step < 240; step++) {
        bl_animator_set(animator, "speed", step / 64.0);
        bl_character_update(probe, 1.0 / 64);
        footsteps += count_events(animator, "footstep");
    }
    int hand = bl_graph_find_joint(bl_animator_graph(animator), "mixamorig:RightHand");
    const float *place = bl_animator_model_pose(animator)[hand].m + 12;
    bl_buffer snapshot = {0};
    bl_animator_save(animator, &snapshot);
    printf("state %" PRId64 " %d %f %f %f %.*s\n", bl_link_revision(link), footsteps, place[0], place[1], place[2],
           (int)snapshot.size, snapshot.bytes);
    bl_buffer_free(&snapshot);
    bl_character_destroy(probe);
}

static void play(bl_link *link) {
    bl_character *hero = NULL;
    bool was_connected = false;
    for (int64_t revision = -1;; REST()) {
        bl_link_poll(link);
        if (was_connected != bl_link_is_connected(link))
            puts((was_connected = !was_connected) ? "connected" : "disconnected");
        if (revision != bl_link_revision(link)) {
            revision = bl_link_revision(link);
            hero = hero ? hero : create(link, "hero");
            print_state(link);
        }
        fflush(stdout);
        if (!hero)
            continue;
        bl_animator *animator = bl_character_animator(hero);
        bl_animator_set(animator, "speed", 1.5);
        bl_character_update(hero, 1.0 / 64);
        if (count_events(animator, "capture") && !bl_link_capture(link, "story"))
            exit(1);
        if (count_events(animator, "quit"))
            return;
    }
}

int main(void) {
    const char *bundle = getenv("STORY_BUNDLE");
    bl_link *link = bl_link_create(&(bl_link_options){.project = getenv("STORY_PROJECT"),
                                                      .cache = getenv("STORY_CACHE"),
                                                      .published = getenv("STORY_PUBLISHED"),
                                                      .bundle = bundle,
                                                      .name = "story",
                                                      .on_log = print_log});
    if (!link)
        return 1;
    (bundle ? print_state : play)(link);
    bl_link_destroy(link);
    return 0;
}
