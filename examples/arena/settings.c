#include "settings.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct option {
    const char *flag, *value, *help;
    size_t offset;
    double most; /**< 0 for text. */
} option;

#define AT(member) offsetof(settings, member)

static const option options[] = {
    {"--project", "P", "Follows this project on the server.", AT(project)},
    {"--dir", "DIR", "Runs on the files in this folder, and needs no server.", AT(folder)},
    {"--bundle", "FILE", "Runs on this exported release, and needs no server.", AT(bundle)},
    {"--channel", "NAME", "Default: head. A game's token has its own.", AT(channel)},
    {"--branch", "NAME", "Default: main, or the one that a game's token has.", AT(branch)},
    {"--url", "URL", "Default: $BACKLOT_URL, else http://127.0.0.1:7480.", AT(url)},
    {"--published", "URL", "In place of the server: a folder that `backlot publish` wrote.", AT(published)},
    {"--token", "TOKEN", "Default: $BACKLOT_TOKEN.", AT(token)},
    {"--name", "NAME", "What editors call this game. Default: arena.", AT(name)},
    {"--graph", "NAME", "Default: the first by path.", AT(graph)},
    {"--cache", "DIR", "Keeps files and captures here. SIGUSR1, or Ctrl+Break, makes a capture.", AT(cache)},
    {"--control", "yes|no", "Whether editors may control it. Default: yes.", AT(control)},
    {"--characters", "N", "Default: 4.", AT(characters), 1e6},
    {"--seconds", "S", "Ends after this long.", AT(seconds), 1e9},
    {"--steps", "N", "Ends after this many steps of 1/60 s, and prints the hash of its state.", AT(steps), 1e15},
    {"--seed", "S", "Default: 0.", AT(seed), 9e15},
    {NULL},
};

static int print_usage(FILE *stream, int status) {
    fputs("Usage: arena --project P | --dir DIR | --bundle FILE [options]\n\n", stream);
    for (const option *each = options; each->flag; each++)
        fprintf(stream, "  %s %-*s%s\n", each->flag, 17 - (int)strlen(each->flag), each->value, each->help);
    return status;
}

static bool set(settings *out, const option *which, const char *text) {
    void *place = (char *)out + which->offset;
    if (which->most == 0) {
        *(const char **)place = text;
        return true;
    }
    char *end;
    double number = *(double *)place = strtod(text, &end);
    return end > text && !*end && number >= 0 && number <= which->most &&
           (place == &out->seconds || number == (double)(long long)number);
}

int settings_read(settings *out, int count, char **words) {
    *out = (settings){.name = "arena", .characters = 4, .seconds = -1, .steps = -1};
    for (int i = 1; i < count; i += 2) {
        const option *which = options;
        while (which->flag && strcmp(which->flag, words[i]) != 0)
            which++;
        if (strcmp(words[i], "--help") == 0 || strcmp(words[i], "-h") == 0)
            return print_usage(stdout, 0);
        if (!which->flag)
            fprintf(stderr, "arena: There is no option %s.\n", words[i]);
        else if (i + 1 == count)
            fprintf(stderr, "arena: %s needs a value.\n", which->flag);
        else if (!set(out, which, words[i + 1]))
            fprintf(stderr, "arena: %s takes a %snumber from 0 to %.0f.\n", which->flag,
                    which->offset == AT(seconds) ? "" : "whole ", which->most);
        else
            continue;
        return print_usage(stderr, 2);
    }
    if (out->control && strcmp(out->control, "yes") != 0 && strcmp(out->control, "no") != 0)
        return print_usage(stderr, 2);
    return out->project || out->folder || out->bundle ? -1 : print_usage(stderr, 2);
}
