/* A graph from a server or a bundle is baked when it is first used. It is then what a folder's would be. */
#include "data/library/bundle.h"
#include "kinds/kinds.h"
#include "link/link.h"
#include "support/allocator.h"
#include "support/documents.h"
#include "support/memory_host.h"
#include "support/models.h"

#include <backlot/pose.h>

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum { FILE_COUNT = 5, RACERS = 4 };

/** Each of its clips is another part of the sample's. */
static const char *graph_text(int clip_count, double to) {
    const char *clips = "";
    for (int i = 0; i < clip_count; i++)
        clips = text_of("%s%s'c%d':{'clip':'m/clips.gltf','to':%g}", clips, i ? "," : "", i, to - i * 0.01);
    return quoted(text_of("{'rig':'m/rig.gltf','sets':[{'name':'a','animations':{%s}}],"
                          "'root':{'name':'root','type':'simple','animations':[{'slot':'c0'}]}}",
                          clips));
}

static memory_file text_file(const char *path, const char *kind, const char *text) {
    return (memory_file){path, kind, text, text ? strlen(text) : 0};
}

/** The keys are in a buffer that nothing but baking reads. They are sorted by path. */
static const memory_file *project(int clip_count) {
    const char *clips = replaced(replaced(SAMPLE_MODEL, "a%20b.bin", "keys.bin"), "'SCALAR', 'count': 2}",
                                 "'SCALAR', 'count': 2, 'min': [0], 'max': [2]}");
    memory_file files[FILE_COUNT] = {
        text_file("a.graph", "graphs", graph_text(clip_count, 1.5)),
        {"m/a b.bin", NULL, (const char *)SAMPLE_NUMBERS, sizeof SAMPLE_NUMBERS},
        text_file("m/clips.gltf", NULL, quoted(replaced(clips, ", 'inverseBindMatrices': 6", ""))),
        {"m/keys.bin", NULL, (const char *)SAMPLE_NUMBERS, sizeof SAMPLE_NUMBERS},
        text_file("m/rig.gltf", NULL, quoted(SAMPLE_MODEL))};
    return (const memory_file *)bl_arena_copy(scratch(), files, sizeof files);
}

/** The sample's root moves along X at 1 a second. */
static void assert_moves(bl_animator *animator) {
    assert_non_null(animator);
    bl_animator_update(animator, 0.5);
    assert_near(bl_animator_local_pose(animator)[0].translation[0], 0.5, 1e-3);
}

typedef struct game {
    memory_host host;
    bl_link *link;
    const bl_document *offered; /**< The graph as the last edit brought it, before the poll could bake it. */
    const char *name;
} game;

static const char *note_offer(void *context, const bl_library *library) {
    game *self = context;
    self->offered = bl_stub_whole(bl_library_peek(library, &bl_graphs_kind, self->name));
    return NULL;
}

static void open_link(game *self, bl_limits limits) {
    bl_host hooks = memory_host_hooks(&self->host);
    self->name = "a";
    self->link = bl_link_create_with_host(
        &(bl_link_options){"demo", .check_edit = note_offer, .context = self, .limits = limits}, &hooks);
}

static void catch_up(game *self) {
    for (int frames = 0; bl_link_revision(self->link) != self->host.seq; frames++) {
        assert_true(frames < 1000);
        memory_host_run(&self->host, self->link, 1);
    }
}

static void start(game *self, int clip_count, bl_limits limits) {
    memory_host_commit_all(&self->host, project(clip_count), FILE_COUNT);
    open_link(self, limits);
    catch_up(self);
}

static void end(game *self) {
    bl_link_destroy(self->link);
    memory_host_free(&self->host);
}

static bool is_baked(const game *self) {
    return bl_stub_whole(bl_library_peek(bl_link_library(self->link), &bl_graphs_kind, self->name));
}

static void assert_plays(const game *self) {
    bl_character *hero = bl_character_create(self->link, &(bl_character_options){.id = "hero", .graph = self->name});
    assert_non_null(hero);
    assert_moves(bl_character_animator(hero));
    bl_character_destroy(hero);
}

TEST(an_unused_graph_can_be_used_with_the_server_gone_and_from_the_cache) {
    game self = {0};
    start(&self, 1, (bl_limits){0});
    memory_host_go_down(&self.host);
    for (int run = 0; run < 2; run++) {
        memory_host_run(&self.host, self.link, 10);
        catch_up(&self);
        assert_false(is_baked(&self));
        assert_plays(&self);
        assert_true(is_baked(&self));
        bl_link_destroy(self.link);
        open_link(&self, (bl_limits){0});
    }
    end(&self);
}

TEST(a_game_bakes_from_its_own_revision_while_the_loader_has_moved_on) {
    game self = {0};
    start(&self, 1, (bl_limits){0});
    static const float still[BL_COUNT(SAMPLE_NUMBERS)] = {0, 2};
    memory_host_commit(&self.host, (memory_file){"m/keys.bin", NULL, (const char *)still, sizeof still});
    self.link->options.check_edit = NULL;
    self.host.tick = 1;
    for (int requests = self.host.request_count, frames = 0; frames<3; frames += self.host.request_count> requests)
        memory_host_run(&self.host, self.link, 1);
    assert_int_not_equal(bl_link_revision(self.link), self.host.seq);
    assert_plays(&self);
    end(&self);
}

TEST(the_loader_bakes_the_edits_and_renames_of_a_graph_in_use_and_no_other) {
    game self = {0};
    start(&self, 1, (bl_limits){0});
    memory_host_commit(&self.host, text_file("a.graph", "graphs", graph_text(2, 1.6)));
    catch_up(&self);
    assert_false(is_baked(&self));
    assert_plays(&self);
    memory_host_commit(&self.host, text_file("a.graph", "graphs", graph_text(2, 1.7)));
    catch_up(&self);
    assert_non_null(self.offered);

    self.name = "b";
    memory_file renamed[] = {text_file("a.graph", "graphs", NULL), text_file("b.graph", "graphs", graph_text(2, 1.7))};
    memory_host_commit_all(&self.host, renamed, BL_COUNT(renamed));
    catch_up(&self);
    assert_non_null(self.offered);
    assert_plays(&self);
    end(&self);
}

TEST(an_unused_graph_keeps_its_last_version_that_was_within_the_limits) {
    game self = {0};
    start(&self, 1, (bl_limits){.document = 4000});
    memory_host_commit(&self.host, text_file("a.graph", "graphs", graph_text(150, 1.9)));
    memory_host_run(&self.host, self.link, 20);
    memory_host_commit(&self.host, text_file("m/keys.bin", NULL, NULL));
    catch_up(&self);
    assert_contains(bl_library_warning(bl_link_library(self.link), 0), "a.graph");
    assert_plays(&self);
    end(&self);
}

TEST(preparing_takes_several_polls_and_needs_no_server) {
    game self = {0};
    start(&self, 40, (bl_limits){0});
    memory_host_go_down(&self.host);
    assert_int_equal(bl_link_prepare_graph(self.link, "none"), BL_STATUS_NOT_FOUND);
    self.host.tick = 1;
    int polls = 0;
    for (; bl_link_prepare_graph(self.link, "a") == BL_STATUS_PENDING; polls++) {
        assert_true(polls < 1000);
        bl_link_poll(self.link);
    }
    assert_true(polls > 3 && is_baked(&self));
    assert_plays(&self);
    end(&self);
}

/** The rig's buffer, with more after it than a link keeps to spare. */
static memory_file large_meshes(void) {
    enum { SIZE = 17 << 20 };
    char *bytes = bl_arena_take(scratch(), SIZE, 1);
    memcpy(bytes, SAMPLE_NUMBERS, sizeof SAMPLE_NUMBERS);
    return (memory_file){"m/a b.bin", NULL, bytes, SIZE};
}

/** With nothing in the cache, each file that the edit needs is a request. */
static int count_downloads(game *self, memory_file edit) {
    bl_table_free(&self->host.cache);
    int before = self->host.request_count;
    memory_host_commit(&self->host, edit);
    catch_up(self);
    return self->host.request_count - before;
}

TEST(large_meshes_are_dropped_until_an_edit_reads_their_file_again) {
    game self = {0};
    start(&self, 1, (bl_limits){0});
    assert_int_equal(count_downloads(&self, large_meshes()), 1);
    assert_int_equal(count_downloads(&self, text_file("a.graph", "graphs", graph_text(2, 1.6))), 1);
    assert_plays(&self);
    assert_int_equal(count_downloads(&self, text_file("m/rig.gltf", NULL, text_of("%s ", quoted(SAMPLE_MODEL)))), 2);
    assert_int_equal(count_downloads(&self, text_file("m/rig.gltf", NULL, quoted(SAMPLE_MODEL))), 1);
    assert_plays(&self);
    end(&self);
}

TEST(a_game_can_read_a_file_that_was_dropped) {
    game self = {0};
    start(&self, 1, (bl_limits){0});
    memory_file meshes = large_meshes();
    count_downloads(&self, meshes);
    bl_buffer read = {0};
    for (int frames = 0; bl_link_read_file(self.link, meshes.path, &read) == BL_STATUS_PENDING; frames++) {
        assert_true(frames < 1000);
        memory_host_run(&self.host, self.link, 1);
    }
    assert_int_equal(read.size, meshes.size);
    assert_memory_equal(read.bytes, meshes.bytes, meshes.size);
    bl_buffer_free(&read);
    end(&self);
}

static bl_buffer bundle_of(const memory_file *files) {
    bl_buffer bundle = {0}, ending = {0};
    bl_bundled_file listed[FILE_COUNT];
    bl_bundle_write_header(&bundle);
    for (int i = 0; i < FILE_COUNT; i++) {
        const memory_file *file = &files[i];
        listed[i] = (bl_bundled_file){file->path,  file->kind, "",
                                      bundle.size, file->size, bl_crc32(0, file->bytes, file->size)};
        bl_buffer_append(&bundle, file->bytes, file->size);
    }
    bl_bundle_write_end(&ending, &(bl_bundle_index){"demo", "v1", 1, listed, FILE_COUNT});
    bl_buffer_append(&bundle, ending.bytes, ending.size);
    bl_buffer_free(&ending);
    return bundle;
}

static bool bake_bundle(bl_allocator allocator, const void *context) {
    const bl_buffer *bundle = context;
    bl_library *library =
        bl_library_read_bundle(bundle->bytes, bundle->size, &(bl_library_options){.allocator = allocator}, NULL);
    bool has_graph = library && bl_library_graph(library, "a");
    /* A failure leaves nothing behind that would stop the next attempt. */
    bl_animator *animator = library ? bl_animator_create(bl_library_graph(library, "a"), NULL) : NULL;
    if (library)
        assert_moves(animator);
    bl_animator_destroy(animator);
    bl_library_destroy(library);
    return has_graph;
}

TEST(any_allocation_may_fail) {
    bl_buffer bundle = bundle_of(project(1));
    fail_each_allocation(bake_bundle, &bundle);
    bl_buffer_free(&bundle);
}

static void *look_up(void *library) {
    return (void *)bl_library_graph(library, "a");
}

TEST(threads_that_ask_at_once_get_the_same_graph) {
    bl_buffer bundle = bundle_of(project(100));
    bl_library *library = bl_library_read_bundle(bundle.bytes, bundle.size, NULL, NULL);
    pthread_t threads[RACERS];
    EACH (thread, threads)
        assert_int_equal(pthread_create(thread, NULL, look_up, library), 0);
    EACH (thread, threads) {
        void *graph;
        assert_int_equal(pthread_join(*thread, &graph), 0);
        assert_non_null(graph);
        assert_ptr_equal(graph, bl_document_graph(bl_library_at(library, 0)));
    }
    bl_library_destroy(library);
    bl_buffer_free(&bundle);
}

static void save_bundle(const char *path, int clip_count) {
    bl_buffer bundle = bundle_of(project(clip_count));
    FILE *file = fopen(path, "wb");
    assert_int_equal(fwrite(bundle.bytes, 1, bundle.size, file), bundle.size);
    assert_int_equal(fclose(file), 0);
    bl_buffer_free(&bundle);
}

TEST(a_graph_is_first_used_after_its_bundle_was_replaced_and_removed) {
    char path[] = "/tmp/backlot-bundle-XXXXXX";
    assert_int_equal(close(mkstemp(path)), 0);
    save_bundle(path, 1);
    game self = {.link = bl_link_create(&(bl_link_options){.bundle = path}), .name = "a"};
    save_bundle(path, 2);
    /* Other bytes are now at the rig's offset, and must not be taken for it. */
    bl_buffer rig = {0};
    assert_int_equal(bl_library_read_file(bl_link_library(self.link), "m/rig.gltf", &rig, NULL), BL_STATUS_IO);
    bl_buffer_free(&rig);
    assert_int_equal(unlink(path), 0);
    assert_plays(&self);
    end(&self);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_unused_graph_can_be_used_with_the_server_gone_and_from_the_cache),
        cmocka_unit_test(a_game_bakes_from_its_own_revision_while_the_loader_has_moved_on),
        cmocka_unit_test(the_loader_bakes_the_edits_and_renames_of_a_graph_in_use_and_no_other),
        cmocka_unit_test(an_unused_graph_keeps_its_last_version_that_was_within_the_limits),
        cmocka_unit_test(preparing_takes_several_polls_and_needs_no_server),
        cmocka_unit_test(large_meshes_are_dropped_until_an_edit_reads_their_file_again),
        cmocka_unit_test(a_game_can_read_a_file_that_was_dropped),
        cmocka_unit_test(any_allocation_may_fail),
        cmocka_unit_test(threads_that_ask_at_once_get_the_same_graph),
        cmocka_unit_test(a_graph_is_first_used_after_its_bundle_was_replaced_and_removed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
