/* The C game's frame, which Frames.cs times beside its own. It runs on the same native library as C# does. */
#include <backlot/bundle.h>
#include <backlot/host.h>
#include <backlot/pose.h>

#include <stdio.h>
#include <time.h>

enum { COUNT = 500 };

static bl_link *game;
static bl_character *characters[COUNT];
static bl_animator *animators[COUNT];

/** This thread's processor time, in seconds. */
double frame_clock(void *context) {
    (void)context;
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

/** Returns the number of characters, or 0 when it fails. */
int frame_start(const void *bundle, int size) {
    bl_link_options options = {.library = bl_library_read_bundle(bundle, (size_t)size, NULL, NULL)};
    game = bl_link_create_with_host(&options, &(bl_host){.clock = frame_clock});
    for (int i = 0; i < COUNT; i++) {
        char id[16];
        snprintf(id, sizeof id, "%d", i);
        characters[i] = game ? bl_character_create(game, &(bl_character_options){.id = id, .graph = "blend"}) : NULL;
        if (!characters[i])
            return 0;
        animators[i] = bl_character_animator(characters[i]);
    }
    return COUNT;
}

/** Returns the sum of the heights of one joint. */
float frame_run(int joint) {
    for (int i = 0; i < COUNT; i++)
        bl_animator_set(animators[i], "speed", 2 + i / 512.0);
    bl_link_poll(game);
    for (int i = 0; i < COUNT; i++)
        bl_character_update(characters[i], 1.0 / 60);
    bl_crowd_pose(animators, COUNT);
    float sum = 0;
    for (int i = 0; i < COUNT; i++)
        sum += bl_animator_model_pose(animators[i])[joint].m[13];
    return sum;
}
