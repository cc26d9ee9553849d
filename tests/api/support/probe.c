/*
 * A game for the tests of the link.
 *
 *     probe PROJECT          prints each revision's documents, and refuses one with a weapon called "cursed"
 *     probe PROJECT CACHE    starts over and over, failing each of its allocations in turn
 */
#include <backlot/link.h>
#include <backlot/pose.h>

#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <threads.h>

static atomic_int made, live;
static int failing;

static void *resize(void *context, void *memory, size_t size) {
    (void)context;
    if (size == 0) {
        live -= memory != NULL;
        free(memory);
        return NULL;
    }
    if (++made == failing)
        return NULL;
    live += memory == NULL;
    return realloc(memory, size);
}

static void pause_briefly(void) {
    thrd_sleep(&(struct timespec){.tv_nsec = 2000000}, NULL);
}

/** It ends once it has taken the trial that the test sends to each game, or else once it has recovered. */
static bool play_failing(const char *project, const char *cache) {
    made = 0;
    bl_link *link = bl_link_create(&(bl_link_options){.project = project, .cache = cache, .allocator = {resize}});
    bool has_loaded = !link || bl_link_wait(link, 30) || bl_link_wait(link, 30) || made >= failing;
    for (int i = 0; link && bl_link_revision(link) < 0 && i < 15000; i++, pause_briefly())
        bl_link_poll(link);
    has_loaded &= !link || bl_link_revision(link) >= 0;
    bl_character *hero =
        link ? bl_character_create(link, &(bl_character_options){.id = "hero", .graph = "hero"}) : NULL;
    for (int spare = 10; hero && spare && !bl_library_weapon(bl_link_library(link), "tried");
         spare -= made >= failing) {
        bl_character_update(hero, 0.1);
        bl_link_poll(link);
        pause_briefly();
    }
    bl_link_destroy(link);
    return has_loaded;
}

static int fail_each(const char *project, const char *cache) {
    do {
        failing++;
        if (!play_failing(project, cache) || live) {
            printf("Failing allocation %d left it unloaded, or leaked %d.\n", failing, live);
            return 1;
        }
    } while (made >= failing);
    printf("Failed %d allocations.\n", failing - 1);
    return 0;
}

static const char *check_edit(void *context, const bl_library *library) {
    (void)context;
    return bl_library_weapon(library, "cursed") ? "The game has no such model." : NULL;
}

static void print_edit(void *context, const bl_library *library) {
    printf("revision %lld:", (long long)bl_link_revision(*(bl_link **)context));
    const bl_document *document;
    for (int i = 0; (document = bl_library_at(library, i)) != NULL; i++)
        printf(" %s (%s)", bl_kind_name(bl_document_kind(document)), bl_document_summary(document));
    const bl_graph *graph = bl_library_graph(library, "hero");
    printf(" joints %d\n", graph ? bl_graph_joint_count(graph) : 0);
    fflush(stdout);
}

int main(int count, char **words) {
    if (count > 2)
        return fail_each(words[1], words[2]);
    bl_link *link;
    link = bl_link_create(
        &(bl_link_options){.project = words[1], .check_edit = check_edit, .on_edit = print_edit, .context = &link});
    for (;; pause_briefly())
        bl_link_poll(link);
}
