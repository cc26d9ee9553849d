/** The arena's command line. */
#ifndef ARENA_SETTINGS_H
#define ARENA_SETTINGS_H

typedef struct settings {
    const char *project, *folder, *bundle, *channel, *branch, *url, *published, *token, *name, *graph, *cache, *control;
    double characters, seed;
    double seconds, steps; /**< Negative for no end. */
} settings;

/** Returns -1 to go on, or else the status to exit with, having printed help or what is wrong. */
int settings_read(settings *out, int count, char **words);

#endif
