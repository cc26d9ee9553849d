/* A game with one character, which waits for its project however long that takes. It then idles until it is ended. */
#include <backlot/link.h>

#include <stdio.h>
#include <string.h>
#include <unistd.h>

enum { LOADING_SECONDS = 600 };

int main(int count, char **words) {
    const char *bundle = count > 2 && strcmp(words[1], "--bundle") == 0 ? words[2] : NULL;
    bl_link *link = bl_link_create(&(bl_link_options){.project = bundle ? NULL : "bench", .bundle = bundle});
    bool is_running = link && bl_link_wait(link, LOADING_SECONDS) &&
                      bl_character_create(link, &(bl_character_options){.id = "hero", .graph = "character0"});
    if (is_running) {
        puts("Running");
        fflush(stdout);
        pause();
    }
    bl_link_destroy(link);
    return !is_running;
}
