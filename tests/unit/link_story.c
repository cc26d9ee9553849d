/* A game's whole life with a debugger, on libbacklot-runtime.a alone: the host is in memory and has no threads. */
#include "support/allocator.h"
#include "support/memory_host.h"
#include "wire/frame.h"
#include "json/writer.h"

#include <backlot/pose.h>

#define GRAPH "graphs/fighter.graph"
#define SOUND "sounds/swish.wav"

typedef struct game {
    memory_host host;
    bl_link *link;
    bl_character *hero;
    int edits;
    const char *log;
} game;

static void count_edit(void *context, const bl_library *library) {
    (void)library;
    ((game *)context)->edits++;
}

static void keep_log(void *context, const char *message) {
    game *self = context;
    self->log = text_of("%s%s\n", self->log ? self->log : "", message);
}

static void start(game *self, bl_allocator allocator) {
    bl_host hooks = memory_host_hooks(&self->host);
    self->hero = NULL;
    self->link = bl_link_create_with_host(
        &(bl_link_options){"demo", .on_edit = count_edit, .on_log = keep_log, .context = self, .allocator = allocator},
        &hooks);
}

/** The hero walks at a speed of 1.5 all the while. */
static void play(game *self, int frames) {
    for (; frames > 0; frames--) {
        if (self->hero) {
            bl_animator_set(bl_character_animator(self->hero), "speed", 1.5);
            bl_character_update(self->hero, 1.0 / 60);
        }
        memory_host_run(&self->host, self->link, 1);
    }
}

static void add_hero(game *self) {
    self->hero = bl_character_create(self->link, &(bl_character_options){.id = "hero", .graph = "fighter"});
}

static void end(game *self) {
    bl_link_destroy(self->link);
    memory_host_free(&self->host);
}

static const bl_json_value *expect(game *self, const char *type) {
    const bl_json_value *message = memory_host_next(&self->host, type);
    if (!message)
        fail_msg("The link sent no \"%s\". It logged: %s", type, self->log);
    return message;
}

static const bl_json_value *ask(game *self, const char *type, const char *fields) {
    memory_host_tell(&self->host, text_of("{'type':'%s','game':'g','instance':'hero','request':'r'%s}", type, fields));
    play(self, 1);
    return expect(self, "reply");
}

/** A graph that leaves `idle` on this condition. */
static memory_file graph_with(const char *condition) {
    const char *text = quoted(text_of(
        "{'rig':'models/mannequin.glb','inputs':[{'name':'speed','type':'float'}],"
        "'sets':[{'name':'a','animations':{'idle':'models/mannequin.glb#idle','run':'models/mannequin.glb#run'}}],"
        "'root':{'name':'root','type':'stateMachine','blendLength':0,'children':["
        "{'name':'idle','type':'simple','animations':[{'slot':'idle'}],'transitions':[{'to':'run','condition':'%s'}]},"
        "{'name':'run','type':'simple','animations':[{'slot':'run'}],"
        "'transitions':[{'to':'idle','condition':'not (%s)'}]}]}}",
        condition, condition));
    return (memory_file){GRAPH, "graphs", text, strlen(text)};
}

static void try_graph(game *self, const char *condition) {
    bl_buffer message = {0};
    bl_buffer_add(&message, quoted("{'type':'try','game':'g','request':'t','files':["));
    if (condition) {
        bl_write_object(&message, NULL);
        bl_write_text(&message, "path", GRAPH);
        bl_write_text(&message, "text", graph_with(condition).bytes);
        bl_write_object_end(&message);
    }
    bl_buffer_add(&message, "]}");
    memory_host_tell(&self->host, take_text(&message));
}

static const char *state_of(game *self) {
    return bl_animator_frame(bl_character_animator(self->hero))->active[0].path;
}

static int64_t step_of(game *self) {
    return bl_animator_frame(bl_character_animator(self->hero))->step;
}

/** Counts the binary frames that were sent since the last message that was expected, up to the next JSON one. */
static int count_frames(game *self, unsigned past) {
    int count = 0;
    bl_packed_frame frame;
    for (bl_queued sent = self->host.read; bl_queue_next(&self->host.sent, &sent) && sent.is_binary; count++) {
        assert_null(bl_frame_open(&frame, sent.bytes, sent.size));
        assert_int_equal(frame.flags, past | BL_FRAME_HAS_POSE);
    }
    return count;
}

static void load(game *self) {
    memory_host_add_demo(&self->host);
    memory_host_commit(&self->host, graph_with("speed > 2"));
    start(self, (bl_allocator){0});
    assert_false(bl_link_wait(self->link, 10));
    assert_int_equal(bl_link_error(self->link)->status, BL_STATUS_PENDING);
    play(self, 20);
    assert_true(bl_link_wait(self->link, 10));
    assert_int_equal(bl_json_number(expect(self, "applied"), "seq", 0), self->host.seq);
    add_hero(self);
    assert_true(bl_equipment_equip(bl_character_equipment(self->hero), BL_SLOT_RIGHT_HAND, "sword", NULL));
    assert_true(bl_graph_joint_count(bl_library_graph(bl_link_library(self->link), "fighter")) > 20);
}

static void attach_late_and_ask_why(game *self) {
    play(self, 120);
    assert_string_equal(bl_json_text(expect(self, "instance.added"), "path"), GRAPH);
    assert_string_equal(bl_json_text(expect(self, "weapon.attached"), "weapon"), "sword");
    memory_host_tell(&self->host, "{'type':'debugger.attached','game':'g','instance':'hero','pose':true}");
    memory_host_tell(&self->host, "{'type':'history.wanted','instance':'hero','editor':'e','pose':true}");
    play(self, 6);
    assert_int_equal(bl_json_number(expect(self, "history"), "last", 0), 120);
    expect(self, "layout");
    assert_int_equal(count_frames(self, BL_FRAME_IS_PAST), 121);
    expect(self, "history.end");
    expect(self, "layout");
    assert_int_equal(count_frames(self, 0), 5);
    const bl_json_value *answers = bl_json_member(ask(self, "why-not", ",'step':30,'to':'root/run'"), "answers");
    assert_string_equal(bl_json_text(bl_json_first_item(answers), "sentence"),
                        "`speed > 2` was false because `speed` was 1.5.");
}

static void pause_override_and_record(game *self) {
    assert_null(bl_json_text(ask(self, "control", ",'action':'pause'"), "refusal"));
    int64_t paused_at = step_of(self);
    play(self, 5);
    assert_int_equal(step_of(self), paused_at);
    ask(self, "control", ",'action':'input','name':'speed','value':3");
    ask(self, "control", ",'action':'step'");
    play(self, 5);
    assert_int_equal(step_of(self), paused_at + 1);
    assert_string_equal(state_of(self), "root/run");
    ask(self, "control", ",'action':'reset'");
    play(self, 2);
    assert_string_equal(state_of(self), "root/idle");

    bl_buffer text = {0};
    for (const bl_json_value *part = ask(self, "record", ""); bl_json_text(part, "text"); part = expect(self, "reply"))
        bl_buffer_add(&text, bl_json_text(part, "text"));
    bl_document *recording = bl_document_read(text.bytes, text.size, &(bl_document_options){"bug.recording"});
    assert_true(bl_document_is_valid(recording) && text.size > 100);
    bl_document_destroy(recording);
    bl_buffer_free(&text);
    ask(self, "script", ",'text':'hero.weapon = empty'");
    assert_null(bl_character_equipment(self->hero)->slots[BL_SLOT_RIGHT_HAND].weapon);
}

static void try_edit_and_refuse(game *self) {
    try_graph(self, "speed > 1");
    play(self, 3);
    assert_null(bl_json_text(expect(self, "reply"), "refusal"));
    assert_string_equal(state_of(self), "root/run");
    try_graph(self, NULL);
    play(self, 3);
    assert_string_equal(state_of(self), "root/idle");

    memory_host_commit(&self->host, graph_with("speed >"));
    play(self, 4);
    assert_contains(bl_json_text(expect(self, "rejected"), "reason"), GRAPH ":1:");
    assert_int_equal(bl_link_revision(self->link), self->host.seq - 1);
    int requests = self->host.request_count;
    memory_host_commit(&self->host, graph_with("speed > 1"));
    play(self, 4);
    assert_int_equal(bl_json_number(expect(self, "applied"), "seq", 0), self->host.seq);
    assert_string_equal(state_of(self), "root/run");
    assert_int_equal(self->host.request_count, requests + 1);
}

static void lose_the_server_and_capture(game *self) {
    ask(self, "control", ",'action':'pause'");
    memory_host_go_down(&self->host);
    play(self, 1);
    int64_t lost_at = step_of(self);
    play(self, 300);
    assert_false(bl_link_is_connected(self->link));
    assert_int_equal(step_of(self), lost_at + 300);
    assert_contains(self->log, "The connection to memory://server was lost.\nNo server answers at memory://server.\n");
    assert_true(bl_link_capture(self->link, "Stuck"));

    memory_host_commit(&self->host, graph_with("speed > 5"));
    self->host.is_down = false;
    play(self, 130);
    expect(self, "instance.added");
    assert_int_equal(bl_link_revision(self->link), self->host.seq);
    assert_string_equal(state_of(self), "root/idle");
    assert_contains(self->host.last_post, "\"note\":\"Stuck\"");
    const memory_file *file;
    for (size_t cursor = 0; (file = bl_table_next(&self->host.cache, &cursor)) != NULL;)
        assert_false(bl_text_starts_with(file->path, "captures/"));
}

static void start_again_from_the_cache(game *self) {
    bl_link_destroy(self->link);
    self->host.is_down = true;
    start(self, (bl_allocator){0});
    play(self, 20);
    assert_true(bl_link_wait(self->link, 10));
    assert_int_equal(bl_link_revision(self->link), self->host.seq);
    add_hero(self);
    play(self, 1);
    assert_non_null(bl_animator_model_pose(bl_character_animator(self->hero)));
}

TEST(a_game_is_loaded_debugged_edited_and_cut_off) {
    game self = {0};
    load(&self);
    attach_late_and_ask_why(&self);
    pause_override_and_record(&self);
    try_edit_and_refuse(&self);
    lose_the_server_and_capture(&self);
    start_again_from_the_cache(&self);
    end(&self);
}

static const char *read_text(game *self, const char *path) {
    bl_buffer bytes = {0};
    bl_status status = bl_link_read_file(self->link, path, &bytes);
    const char *text = take_text(&bytes);
    return status == BL_STATUS_OK ? text : bl_status_name(status);
}

TEST(any_file_comes_when_asked_for_and_then_with_each_commit) {
    game self = {0};
    load(&self);
    const bl_graph *graph = bl_library_graph(bl_link_library(self.link), "fighter");
    uint64_t version = bl_library_file_version(bl_link_library(self.link), SOUND);
    assert_string_equal(read_text(&self, "missing.png"), "not-found");
    assert_contains(read_text(&self, GRAPH), "speed > 2");
    assert_string_equal(read_text(&self, SOUND), "pending");
    assert_string_equal(read_text(&self, "models/mannequin.glb"), "pending");
    play(&self, 5);
    assert_memory_equal(read_text(&self, SOUND), "RIFF", 4);
    assert_memory_equal(read_text(&self, "models/mannequin.glb"), "glTF", 4);
    assert_ptr_equal(bl_library_graph(bl_link_library(self.link), "fighter"), graph);
    assert_int_equal(bl_library_file_version(bl_link_library(self.link), SOUND), version);

    /* A plain file that looks like a broken document is still only bytes. */
    memory_host_commit(&self.host, (memory_file){"a.json", NULL, "{\"cues\": [,", 11});
    memory_host_commit(&self.host, (memory_file){SOUND, NULL, "new", 3});
    for (int frames = 0; bl_link_revision(self.link) < self.host.seq; play(&self, 1))
        assert_true(frames++ < 10);
    assert_string_equal(read_text(&self, SOUND), "new");
    assert_int_not_equal(bl_library_file_version(bl_link_library(self.link), SOUND), version);
    read_text(&self, "a.json");
    play(&self, 5);
    assert_string_equal(read_text(&self, "a.json"), "{\"cues\": [,");

    /* With the server away, what the cache has is given, and what it lacks holds up nothing else. */
    memory_host_commit(&self.host, (memory_file){"unread.png", NULL, "png", 3});
    play(&self, 5);
    start_again_from_the_cache(&self);
    for (self.edits = 0; self.host.now < 10; play(&self, 1)) {
        read_text(&self, SOUND);
        assert_string_equal(read_text(&self, "unread.png"), "pending");
    }
    assert_string_equal(read_text(&self, SOUND), "new");
    assert_int_equal(self.edits, 1);
    self.host.is_down = false;
    play(&self, 130);
    assert_string_equal(read_text(&self, "unread.png"), "png");
    end(&self);
}

static void add_weapons(game *self, int count) {
    for (int i = 0; i < count; i++) {
        const char *text = quoted(text_of("{'id':'w%d','postures':[{'id':'a','name':'A'}]}", i));
        memory_host_commit(&self->host, (memory_file){text_of("w%d.smweapon", i), "weapons", text, strlen(text)});
    }
}

TEST(loading_goes_in_slices_and_downloads_go_side_by_side) {
    /* Each step of the loader reads the clock once, so by this clock it takes a tenth of a millisecond. */
    game self = {.host.tick = 1e-4};
    add_weapons(&self, 300);
    start(&self, (bl_allocator){0});
    int polls = 0;
    for (; bl_link_revision(self.link) < 0; polls++) {
        double before = self.host.now;
        play(&self, 1);
        assert_true(self.host.now - before < 1.0 / 60 + 0.003 && polls < 1000);
        assert_true(bl_link_revision(self.link) >= 0 || !bl_library_at(bl_link_library(self.link), 0));
    }
    assert_true(polls > 600 / 20);
    assert_non_null(bl_library_weapon(bl_link_library(self.link), "w299"));
    assert_int_equal(self.host.most_at_once, 8);
    end(&self);
}

TEST(requests_over_the_rate_cap_wait_as_they_are_told) {
    game self = {.host.refusals = 2};
    add_weapons(&self, 1);
    start(&self, (bl_allocator){0});
    play(&self, 115);
    assert_int_equal(self.host.request_count, 2);
    play(&self, 25);
    assert_int_equal(bl_link_revision(self.link), 1);
    assert_string_equal(self.log, "Connected to the project \"demo\" at memory://server.\n");
    end(&self);
}

TEST(a_slow_socket_costs_frames_and_nothing_else) {
    game self = {0};
    load(&self);
    memory_host_tell(&self.host, "{'type':'debugger.attached','game':'g','instance':'hero','pose':true}");
    play(&self, 2);
    self.host.backlog = 1 << 20;
    size_t before = self.host.sent.size;
    play(&self, 2000);
    bl_equipment_unequip(bl_character_equipment(self.hero), BL_SLOT_RIGHT_HAND);
    assert_int_equal(self.host.sent.size, before);
    self.host.backlog = 0;
    play(&self, 1);
    assert_in_range(self.host.sent.size - before, 1 << 20, (1 << 20) + 10000);
    expect(&self, "weapon.detached");
    end(&self);
}

/** Whichever allocation fails, the game ends up on the newest commit, with the file that it asked for. */
TEST(any_allocation_may_fail_and_the_link_recovers) {
    allocations counts = {0};
    do {
        counts = (allocations){.failing = counts.failing + 1};
        game self = {0};
        const char *graph = quoted("{'sets':[{'name':'a','animations':{'a':{'length':1}}}],"
                                   "'root':{'name':'root','type':'simple','animations':[{'slot':'a'}]}}");
        memory_host_commit(&self.host, (memory_file){GRAPH, "graphs", graph, strlen(graph)});
        memory_host_commit(&self.host, (memory_file){SOUND, NULL, "wav", 3});
        start(&self, counting_allocator(&counts));
        for (int frame = 0; self.link && frame < 60; frame++) {
            if (!self.hero && bl_link_revision(self.link) >= 0)
                add_hero(&self);
            if (frame == 10) {
                add_weapons(&self, 1);
                memory_host_tell(&self.host, "{'type':'debugger.attached','game':'g','instance':'hero'}");
                memory_host_tell(&self.host, "{'type':'history.wanted','instance':'hero','editor':'e'}");
                memory_host_tell(&self.host,
                                 "{'type':'control','game':'g','instance':'hero','action':'breakWhen','name':'1 > 9'}");
                memory_host_tell(&self.host, "{'type':'why-not','game':'g','instance':'hero'}");
                memory_host_tell(&self.host, "{'type':'record','game':'g','instance':'hero'}");
                memory_host_tell(&self.host, "{'type':'script','game':'g','text':'a = \\'w0\\''}");
                try_graph(&self, NULL);
                bl_link_capture(self.link, NULL);
            }
            read_text(&self, SOUND);
            play(&self, 1);
        }
        if (self.link) {
            assert_true(bl_link_is_connected(self.link) && self.hero);
            assert_non_null(bl_library_weapon(bl_link_library(self.link), "w0"));
            assert_string_equal(read_text(&self, SOUND), "wav");
            assert_null(memory_host_next(&self.host, "none, so that each message is read and checked"));
        }
        end(&self);
        assert_int_equal(counts.live, 0);
    } while (counts.made >= counts.failing);
    assert_true(counts.failing > 100);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_game_is_loaded_debugged_edited_and_cut_off),
        cmocka_unit_test(any_file_comes_when_asked_for_and_then_with_each_commit),
        cmocka_unit_test(loading_goes_in_slices_and_downloads_go_side_by_side),
        cmocka_unit_test(requests_over_the_rate_cap_wait_as_they_are_told),
        cmocka_unit_test(a_slow_socket_costs_frames_and_nothing_else),
        cmocka_unit_test(any_allocation_may_fail_and_the_link_recovers),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
