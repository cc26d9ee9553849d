/* A running character, when its graph is renamed or deleted. */
#include "data/library/library.h"
#include "link/link.h"
#include "support/allocator.h"
#include "support/documents.h"
#include "support/memory_host.h"

typedef struct game {
    memory_host host;
    bl_link *link;
    bl_character *hero;
    const char *log;
} game;

static const char runner[] =
    "{'inputs':[{'name':'speed','type':'float'}],'sets':[{'name':'a','animations':{'clip':'clips/run.glb'}}],"
    "'root':{'name':'root','type':'stateMachine','blendLength':0,'children':["
    "{'name':'idle','type':'simple','animations':[{'slot':'clip'}],'transitions':[{'to':'run','condition':'speed>1'}]},"
    "{'name':'run','type':'simple','animations':[{'slot':'clip'}]}]}}";
static const char door[] = "{'root':{'name':'root','type':'stateMachine','children':[{'name':'shut','type':'empty'}]}}";

static memory_file graph(const char *path, const char *text) {
    return (memory_file){path, "graphs", text ? quoted(text) : NULL, text ? strlen(text) : 0};
}

#define COMMIT(self, ...)                                                                                              \
    memory_host_commit_all(&(self)->host, (memory_file[]){__VA_ARGS__},                                                \
                           sizeof((memory_file[]){__VA_ARGS__}) / sizeof(memory_file))

static void keep_log(void *context, const char *message) {
    game *self = context;
    self->log = text_of("%s%s\n", self->log, message);
}

/** Runs until the game has the newest commit, and returns the path of the hero's graph. */
static const char *catch_up(game *self) {
    self->host.is_down = false;
    for (int frames = 0; bl_link_revision(self->link) != self->host.seq; frames++) {
        if (frames == 1000)
            fail_msg("The game stays at revision %d. It logged: %s", (int)bl_link_revision(self->link), self->log);
        memory_host_run(&self->host, self->link, 1);
    }
    return self->hero ? bl_document_path(bl_session_document(self->hero->session)) : NULL;
}

static const char *step(game *self, double speed) {
    bl_animator_set(bl_character_animator(self->hero), "speed", speed);
    bl_character_update(self->hero, 0.1);
    return bl_animator_frame(bl_character_animator(self->hero))->active[0].path;
}

/** The hero is in `run`, which a character that started anew at a speed of 0 would not be. */
static void start(game *self) {
    self->log = "";
    COMMIT(self, graph("hero.graph", runner));
    bl_host hooks = memory_host_hooks(&self->host);
    self->link = bl_link_create_with_host(&(bl_link_options){"demo", .on_log = keep_log, .context = self}, &hooks);
    catch_up(self);
    self->hero = bl_character_create(self->link, &(bl_character_options){.id = "hero", .graph = "hero"});
    step(self, 2);
    assert_string_equal(step(self, 2), "root/run");
}

static void end_on(game *self, const char *path) {
    assert_string_equal(catch_up(self), path);
    assert_string_equal(step(self, 0), "root/run");
    bl_link_destroy(self->link);
    memory_host_free(&self->host);
}

static const char *edited(int speed) {
    return replaced(runner, "speed>1", text_of("speed>%d", speed));
}

TEST(follows_one_rename_after_another) {
    game self = {0};
    start(&self);
    COMMIT(&self, graph("hero.graph", NULL), graph("a.graph", runner));
    assert_string_equal(catch_up(&self), "a.graph");
    COMMIT(&self, graph("a.graph", NULL), graph("b.graph", edited(5)), graph("door.graph", door));
    assert_string_equal(catch_up(&self), "b.graph");
    assert_null(strstr(self.log, "gone"));
    end_on(&self, "b.graph");
}

/** A text that is not yet downloaded keeps the loader folding commits, so the game never sees those between. */
TEST(follows_renames_in_commits_that_it_skips) {
    game self = {0};
    start(&self);
    const char *rewritten = replaced(replaced(door, "shut", "run"), "'root':{", "'inputs':[{'name':'speed'}],'root':{");
    COMMIT(&self, graph("hero.graph", edited(2)));
    COMMIT(&self, graph("hero.graph", NULL), graph("a.graph", edited(2)));
    COMMIT(&self, graph("a.graph", NULL), graph("b.graph", edited(2)));
    COMMIT(&self, graph("b.graph", rewritten), graph("copy.graph", runner));
    end_on(&self, "b.graph");

    self = (game){0};
    start(&self);
    COMMIT(&self, graph("hero.graph", NULL), graph("a.graph", edited(2)));
    COMMIT(&self, graph("a.graph", NULL), graph("b.graph", edited(2)));
    COMMIT(&self, graph("copy.graph", runner));
    end_on(&self, "b.graph");
}

TEST(follows_only_the_same_content_when_it_knows_no_commits) {
    const char *const texts[] = {runner, replaced(runner, "clips/", "../clips/"), edited(2)};
    for (int i = 0; i < BL_COUNT(texts); i++) {
        game self = {0};
        start(&self);
        memory_host_go_down(&self.host);
        COMMIT(&self, graph("hero.graph", NULL), graph("new/a.graph", texts[i]));
        end_on(&self, i < 2 ? "new/a.graph" : "hero.graph");
    }
}

TEST(takes_no_other_graph_for_its_own) {
    for (int way = 0; way < 3; way++) {
        game self = {0};
        start(&self);
        if (way == 0) {
            COMMIT(&self, graph("hero.graph", NULL), graph("door.graph", door));
        } else if (way == 1) {
            COMMIT(&self, graph("hero.graph", NULL), graph("a.graph", edited(2)), graph("b.graph", edited(3)));
        } else {
            COMMIT(&self, graph("goblin.graph", edited(2)));
            COMMIT(&self, graph("hero.graph", NULL));
        }
        end_on(&self, "hero.graph");
        assert_contains(self.log, "hero.graph is gone");
    }
}

TEST(runs_on_without_its_graph_and_takes_it_when_it_is_back) {
    game self = {0};
    start(&self);
    COMMIT(&self, graph("hero.graph", NULL));
    catch_up(&self);
    COMMIT(&self, graph("door.graph", door));
    catch_up(&self);
    assert_string_equal(step(&self, 0), "root/run");
    assert_null(strstr(strstr(self.log, "is gone") + 1, "is gone"));
    COMMIT(&self, graph("hero.graph", edited(2)));
    catch_up(&self);
    assert_ptr_equal(bl_animator_graph(bl_character_animator(self.hero)),
                     bl_library_graph(bl_link_library(self.link), "hero"));
    end_on(&self, "hero.graph");
}

static bool rename_in_a_library(bl_allocator allocator, const void *context) {
    (void)context;
    const bl_file files[] = {
        {"a.graph", quoted(runner), strlen(runner)}, {"a.graph"}, {"b.graph", quoted(edited(2)), strlen(runner)}};
    bl_library *empty = bl_library_create(&(bl_library_options){.allocator = allocator});
    bl_library *old = empty ? bl_library_change(empty, files, 1) : NULL;
    bl_library *renamed = old ? bl_library_change(old, files + 1, 2) : NULL;
    bool was_made = renamed != NULL;
    if (was_made)
        assert_string_equal(bl_document_path(bl_library_follow(old, "a.graph", renamed)), "b.graph");
    bl_library_destroy(renamed);
    bl_library_destroy(old);
    bl_library_destroy(empty);
    return was_made;
}

TEST(follows_a_rename_between_libraries_or_fails_cleanly) {
    fail_each_allocation(rename_in_a_library, NULL);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(follows_one_rename_after_another),
        cmocka_unit_test(follows_renames_in_commits_that_it_skips),
        cmocka_unit_test(follows_only_the_same_content_when_it_knows_no_commits),
        cmocka_unit_test(takes_no_other_graph_for_its_own),
        cmocka_unit_test(runs_on_without_its_graph_and_takes_it_when_it_is_back),
        cmocka_unit_test(follows_a_rename_between_libraries_or_fails_cleanly),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
